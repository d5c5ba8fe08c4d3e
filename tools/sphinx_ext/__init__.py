"""The book's Sphinx extension, which _config.yml loads. docs/site.md describes it."""

from sphinx.application import Sphinx

PARTS = "assets body directives downloads finishing launch outputs reference search"


def setup(app: Sphinx) -> None:
    for part in PARTS.split():
        app.setup_extension(f"{__name__}.{part}")
