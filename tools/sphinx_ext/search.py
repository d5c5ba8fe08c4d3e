"""Collect the book's text for search.js, passage by passage.

Sphinx's own search knows only pages, and fetches its excerpts, which file:// forbids.
"""

import json
import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.search.en import SearchEnglish

from tools.notebooks import pages

HEADINGS = "h1, h2, h3, h4, dt.sig"  # the last is an entry of the reference
PASSAGES = f"{HEADINGS}, p, pre, tr, summary"
# Repeated on every page, shown elsewhere too, inside another passage, or not shown at all.
LEFT_OUT = ".tag_install, .run-figure, .ways-to-start, details.hide > summary, td, th, template"
ANSWERS = "details:has(> summary:-soup-contains-own(Hint, Solution))"
MINOR = ".highlight *, #exercises *, dl.py *"  # code, exercises and the reference rank last
GLOSSARY = "book/glossary"

sections: dict[str, dict[str, dict[str, Any]]] = {}  # by page, then by anchor
terms: list[Tag] = []  # the glossary's rows


def index(name: str, page: BeautifulSoup) -> None:
    """Record the page's passages, and give each an id for a result to link to."""
    hidden = page.select(f"{LEFT_OUT}, {ANSWERS}")
    left_out = {id(inner) for outer in hidden for inner in (outer, *outer.find_all())}
    found = sections[name] = {}
    for number, passage in enumerate(page.select(PASSAGES)):
        if id(passage) in left_out or not (text := plain_text(passage)):
            continue
        block = passage.find_parent(class_="highlight")  # the copy button replaces a <pre>'s id
        anchor = (block or passage).attrs.setdefault("id", f"passage-{number}")
        if passage.css.match(HEADINGS) or not found:
            home = passage if passage.name == "dt" else passage.find_parent("section") or page
            heading = anchor if passage.name == "dt" else text
            section: dict[str, Any] = {"page": f"{name}.html", "names": [heading], "passages": []}
            found[str(home.get("id"))] = section
        section["passages"].append({"id": anchor, "text": text, "minor": passage.css.match(MINOR)})
    if name == GLOSSARY:
        terms[:] = page.select("tbody tr")


def lend_terms_to_lessons() -> None:
    """A section goes by the glossary's terms that link to it too, in English and in Chinese."""
    for row in terms:
        for link in row.select("td:first-child a"):
            page, _, anchor = str(link["href"]).partition(".html#")
            if lesson := sections.get(f"book/{page}", {}).get(anchor):
                lesson["names"] += [plain_text(cell) for cell in row.select("td")[:2]]
                lesson["passages"].append({**lesson["passages"][0], "text": plain_text(row)})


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
    lend_terms_to_lessons()
    in_order = [list(sections[page].values()) for page in pages() if page in sections]
    text = json.dumps(in_order, ensure_ascii=False, separators=(",", ":"))
    (app.outdir / "sections.js").write_text(f"globalThis.bookPages = {text};\n", "utf-8")


def setup(app: Sphinx) -> None:
    app.add_js_file(None, body=SearchEnglish.js_stemmer_code)
    app.connect("builder-inited", replace_sphinx_search)
    app.connect("build-finished", write_index)
