"""Keep the outputs on the pages current and tidy."""

import sys
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from tools.cache import with_outputs


def add_outputs(app: Sphinx, page: str, source: list[str]) -> None:
    path = Path(app.env.doc2path(page))
    if path.suffix == ".ipynb":
        notebook = with_outputs(path) or sys.exit(f"{path.name} changed meanwhile: build again.")
        source[0] = nbformat.writes(notebook)


def notebooks_first(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """{run-figure} takes its figure from a notebook that has been read."""
    pages.sort(key=lambda page: not env.doc2path(page).endswith(".ipynb"))


def drop_empty_outputs(app: Sphinx, doctree: nodes.document) -> None:
    """A finished progress display leaves an output box with nothing in it."""
    for box in list(doctree.findall(nodes.container)):
        if box.get("nb_element") == "cell_code_output" and not box.children:
            box.parent.remove(box)


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_outputs)
    app.connect("env-before-read-docs", notebooks_first)
    app.connect("doctree-read", drop_empty_outputs)
