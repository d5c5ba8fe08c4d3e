"""What all of the book's Matplotlib figures share."""

import textwrap
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

WIDTH = 5.6  # inches; any wider, and the text is too small on a phone


def plain(text: Any) -> str:
    """Matplotlib would read what lies between two dollar signs as maths."""
    return str(text).replace("$", r"\$")


def finish(figure: Figure, title: str) -> None:
    figure.suptitle("\n".join(textwrap.fill(line, 52) for line in plain(title).splitlines()))
    plt.show()
