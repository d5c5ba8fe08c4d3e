"""Each notebook's Colab button, which opens the copy that the site offers for download."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from tools import ROOT
from tools.address import find_address


def add_colab_button(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if context.get("page_source_suffix") == ".ipynb" and (address := find_address(ROOT)):
        url = address.colab(Path(page).name)
        button = {"type": "link", "url": url, "text": "Open in Colab", "label": "colab"}
        context["header_buttons"].insert(0, button)


def setup(app: Sphinx) -> None:
    find_address(ROOT)  # a bad setting should fail now, not after the training
    app.connect("html-page-context", add_colab_button, priority=600)  # after the theme's own
