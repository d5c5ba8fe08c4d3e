"""The files that readers save: notebooks, the scripts, and the wheel with its requirements."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from tools import ROOT
from tools.address import find_address
from tools.notebooks import reader_copy
from tools.script import SCRIPTS, script_text
from tools.sphinx_ext.wheel import current_wheel, requirements

WHEEL = "helpers.whl"  # as pages link to it; pip needs the full name, which holds the version
SOURCE_BUTTON = "download-source-button"
MADE_TEXTS = {
    "requirements.txt": partial(requirements, ROOT),
    **{name: partial(script_text, name) for name in SCRIPTS},
}


def link_made_files(app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx would look for these files among the sources, and warn."""
    for link in list(doctree.findall(addnodes.pending_xref)):
        name = link["reftarget"]
        if name == WHEEL or name in MADE_TEXTS:
            file = current_wheel(ROOT).name if name == WHEEL else name
            link.replace_self(nodes.reference("", "", *link[0].children, refuri=file, made=name))


def notebook_copy(source: Path) -> str:
    address = find_address(ROOT)
    return nbformat.writes(reader_copy(source, address.package if address else "", address)) + "\n"


def drop_source_button(header_buttons: list[dict[str, Any]]) -> None:
    menu = next(button for button in header_buttons if button["label"] == "download-buttons")
    menu["buttons"] = [item for item in menu["buttons"] if item["label"] != SOURCE_BUTTON]


def offer_files(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Write what the page offers, and put each text in the page too, for downloads.js."""
    if doctree is None:
        return
    folder = (app.outdir / page).parent
    made = {link.get("made") for link in doctree.findall(nodes.reference)}
    made |= {name for name, home in SCRIPTS.items() if home == page}
    if WHEEL in made:
        write(folder / current_wheel(ROOT).name, current_wheel(ROOT).read_bytes())
    texts = {name: make() for name, make in MADE_TEXTS.items() if name in made}
    source = Path(app.env.doc2path(page))
    if source.suffix == ".ipynb":
        texts[f"../_sources/{context['sourcename']}"] = notebook_copy(source)
    else:  # a Markdown page's source is full of directives
        drop_source_button(context["header_buttons"])
    for name, text in texts.items():
        write((folder / name).resolve(), text.encode())
    data = json.dumps(texts, ensure_ascii=False).replace("<", r"\u003c")
    context["body"] += f'<script type="application/json" id="downloads">{data}</script>'
    context["sourcename"] = ""  # or Sphinx would publish the source as it is


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", link_made_files)
    app.connect("html-page-context", offer_files, priority=600)  # after the theme's buttons
