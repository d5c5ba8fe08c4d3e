"""The files that readers save: notebooks, the script, and the wheel with its requirements."""

import json
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from tools import ROOT, script
from tools.address import find_address
from tools.notebooks import reader_copy
from tools.sphinx_ext.wheel import current_wheel, requirements

WHEEL = "helpers.whl"  # as pages link to it; pip needs the full name, which holds the version
MADE_TEXTS = {script.NAME: script.script_text, "requirements.txt": lambda: requirements(ROOT)}


def link_made_files(app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx would look for these files among the sources, and warn."""
    for link in list(doctree.findall(addnodes.pending_xref)):
        name = link["reftarget"]
        if name == WHEEL or name in MADE_TEXTS:
            file = current_wheel(ROOT).name if name == WHEEL else name
            link.replace_self(nodes.reference("", "", *link[0].children, refuri=file, made=name))


def source_copy(source: Path) -> str:
    if source.suffix != ".ipynb":
        return source.read_text(encoding="utf-8")
    address = find_address(ROOT)
    return nbformat.writes(reader_copy(source, address.package if address else "", address)) + "\n"


def offer_files(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Write what the page offers, and put each text in the page too, for downloads.js."""
    if doctree is None:
        return
    folder = (app.outdir / page).parent
    made = {link.get("made") for link in doctree.findall(nodes.reference)}
    if page == script.PAGE:
        made.add(script.NAME)
    if WHEEL in made:
        write(folder / current_wheel(ROOT).name, current_wheel(ROOT).read_bytes())
    texts = {name: make() for name, make in MADE_TEXTS.items() if name in made}
    texts[f"../_sources/{context['sourcename']}"] = source_copy(Path(app.env.doc2path(page)))
    for name, text in texts.items():
        write((folder / name).resolve(), text.encode())
    data = json.dumps(texts, ensure_ascii=False).replace("<", r"\u003c")
    context["body"] += f'<script type="application/json" id="downloads">{data}</script>'
    context["sourcename"] = ""  # or Sphinx would copy the source over the reader's copy


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", link_made_files)
    app.connect("html-page-context", offer_files, priority=600)  # after the theme's buttons
