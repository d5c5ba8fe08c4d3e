"""Find and read the book's notebooks, and make the copies that readers take away."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx_external_toc.parsing import parse_toc_yaml

from tools import ROOT
from tools.address import Address

BLANK = 'REPOSITORY = ""'
PAGE_LINK = re.compile(r"\[([^\[\]]*)\]\(([\w-]+)\.(ipynb|md|py)(#[^)\s]*)?\)")


def pages() -> list[str]:
    """The book's pages in reading order, such as "book/intro"."""
    return list(parse_toc_yaml(ROOT / "_toc.yml"))


def select(names: Sequence[str] = ()) -> list[Path]:
    """The notebooks with these stems or paths; by default, all that are in the contents."""
    paths = [ROOT / f"{page}.ipynb" for page in pages()]
    known = {path.stem: path for path in paths if path.exists()}
    for name in names:
        if Path(name).stem not in known:
            sys.exit(f"No notebook is called {name}. There are: {', '.join(known)}.")
    return [known[Path(name).stem] for name in names] or list(known.values())


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        sys.exit(f"{path} is not a readable notebook. {str(error).splitlines()[0]}")


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Those with something to run."""
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def reader_copy(path: Path, package: str, address: Address | None = None) -> NotebookNode:
    """The notebook without outputs, installing `helpers` from the git URL `package`."""
    notebook = read(path)
    filled = f"REPOSITORY = {json.dumps(package, ensure_ascii=False)}"
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if tagged(cell, "install"):
            cell.source = cell.source.replace(BLANK, filled, 1)
        if cell.cell_type == "markdown":
            cell.source = PAGE_LINK.sub(lambda link: portable(link, address), cell.source)
    return notebook


def portable(link: re.Match[str], address: Address | None) -> str:
    """A link for a copy that travels without the site. Other notebooks may be saved beside it."""
    text, stem, suffix, anchor = link.groups("")
    if address:
        return f"[{text}]({absolute(stem, suffix, anchor, address)})"
    return link[0] if suffix == "ipynb" else text


def absolute(stem: str, suffix: str, anchor: str, address: Address) -> str:
    if suffix == "ipynb":
        return address.colab(stem)
    # The build makes the scripts, and fills in the Markdown pages, so the repository has neither.
    owner, name = address.name.split("/")
    host = f"{owner.lower()}.github.io"
    site = host if name.lower() == host else f"{host}/{name}"
    return f"https://{site}/book/{stem}.{'html' if suffix == 'md' else suffix}{anchor}"
