"""What all of the book's Matplotlib figures share."""

import textwrap
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

WIDTH = 5.6  # inches; any wider, and the text is too small on a phone


def plain(text: Any, line_length: int = 52) -> str:
    """Wrapped text. Matplotlib would read what lies between two dollar signs as maths."""
    lines = (textwrap.fill(line, line_length) for line in str(text).splitlines())
    return "\n".join(lines).replace("$", r"\$")


def finish(figure: Figure, title: str) -> None:
    figure.suptitle(plain(title))
    plt.show()
