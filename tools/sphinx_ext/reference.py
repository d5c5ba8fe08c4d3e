"""Settings for the reference to `helpers`, which autodoc makes from the docstrings."""

from sphinx.application import Sphinx

import helpers


def start_tensorflow_quietly(app: Sphinx, page: str, source: list[str]) -> None:
    if page == "book/helpers":
        helpers.set_up()


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.config.default_role = "code"
    app.config.autodoc_typehints = "none"
    app.config.toc_object_entries_show_parents = "hide"
    app.connect("source-read", start_tensorflow_quietly)
