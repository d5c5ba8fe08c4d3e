"""Collect the book's text for search.js, passage by passage.

Sphinx's own search knows only pages, and fetches its excerpts, which file:// forbids.
"""

import json
import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from tools.notebooks import pages

HEADINGS = ("h1", "h2", "h3", "h4")
PASSAGES = ", ".join([*HEADINGS, "p", "pre", "tr", "summary"])
# Repeated on every page, shown elsewhere too, inside another passage, or not shown at all.
LEFT_OUT = ".tag_install, .run-figure, .ways-to-start, details.hide > summary, td, th, template"

sections: dict[str, list[dict[str, Any]]] = {}  # by page


def index(name: str, page: BeautifulSoup) -> None:
    """Record the page's passages, and give each an id for a result to link to."""
    left_out = {
        id(inner) for outer in page.select(LEFT_OUT) for inner in (outer, *outer.find_all())
    }
    found = sections[name] = []
    for number, passage in enumerate(page.select(PASSAGES)):
        if id(passage) in left_out or not (text := plain_text(passage)):
            continue
        if passage.name in HEADINGS or not found:
            found.append({"page": f"{name}.html", "passages": []})
            found[-1]["title"] = found[0].get("title", text)
        block = passage.find_parent(class_="highlight")  # the copy button replaces a <pre>'s id
        anchor = (block or passage).attrs.setdefault("id", f"passage-{number}")
        found[-1]["passages"].append({"id": anchor, "text": text, "code": bool(block)})


def plain_text(passage: Tag) -> str:
    if passage.name == "tr":
        return " · ".join(map(plain_text, passage.find_all(["th", "td"])))
    pieces = []
    for string in passage.strings:
        classes = string.parent.get_attribute_list("class") if string.parent else []
        if "math" in classes:  # TeX is readable only while it has no commands
            pieces.append(re.sub(r".*[\\{].*", "…", string.strip()[2:-2], flags=re.DOTALL))
        elif "headerlink" not in classes:
            pieces.append(string)
    return " ".join("".join(pieces).split())


def replace_sphinx_search(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False


def write_index(app: Sphinx, error: Exception | None) -> None:
    in_order = [section for page in pages() for section in sections.get(page, [])]
    text = json.dumps(in_order, ensure_ascii=False, separators=(",", ":"))
    (app.outdir / "sections.js").write_text(f"globalThis.bookSections = {text};\n", "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", replace_sphinx_search)
    app.connect("build-finished", write_index)
