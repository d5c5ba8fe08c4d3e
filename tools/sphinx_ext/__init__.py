"""The book's Sphinx extension, which _config.yml loads. docs/site.md describes it."""

from sphinx.application import Sphinx

from tools.sphinx_ext import assets, body, directives, downloads, launch, outputs, reference, search


def setup(app: Sphinx) -> None:
    for part in (assets, body, directives, downloads, launch, outputs, reference, search):
        part.setup(app)
