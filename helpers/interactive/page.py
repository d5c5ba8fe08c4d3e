"""Join a figure's scripts, styles, layout and data into one piece of HTML."""

import html
import json
import re
from pathlib import Path
from string import Template
from typing import Any

from IPython.display import HTML

STATIC = Path(__file__).with_name("static")
IMPORT = re.compile(r'^import [^;]*"\./(\w+)\.js";', re.MULTILINE)


def figure(name: str, data: dict[str, Any], layout: str | None = None) -> HTML:
    """The figure that static/NAME.js builds. Each module brings the style sheet of its name."""
    sheets = [f"{module}.css" for module in _modules(name)]
    markup = Template(_read(f"{layout or name}.html")).substitute(drawing=_read("drawing.html"))
    page = Template(_read("figure.html")).substitute(
        name=name,
        data=html.escape(json.dumps(data, separators=(",", ":"))),
        style="".join(_read(sheet) for sheet in sheets if (STATIC / sheet).exists()),
        layout=markup,
        script=script(name),
    )
    return HTML(page)


def script(name: str) -> str:
    """A module and its imports as one script: a page opened from a file may not import modules."""
    joined = "".join(_read(f"{module}.js") for module in _modules(name))
    return re.sub(r"^export ", "", IMPORT.sub("", joined), flags=re.MULTILINE)


def _modules(name: str) -> list[str]:
    """Each module after those that it imports."""
    imported = IMPORT.findall(_read(f"{name}.js"))
    return [*dict.fromkeys(module for other in imported for module in _modules(other)), name]


def _read(file: str) -> str:
    return (STATIC / file).read_text(encoding="utf-8")
