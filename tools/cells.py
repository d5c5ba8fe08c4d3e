"""Run a notebook's tagged cells, so that tests and benchmarks write no recipe again."""

from typing import Any

from nbformat import NotebookNode

from tools.notebooks import read, select


def read_cells(notebook: str) -> list[NotebookNode]:
    return read(select([notebook])[0]).cells


def run_cells(notebook: str, *tags: str) -> dict[str, Any]:
    """Run the cells that carry any of `tags`, in the notebook's order, and return their names."""
    scope: dict[str, Any] = {}
    missing = set(tags)
    for cell in read_cells(notebook):
        if found := set(tags).intersection(cell.metadata.get("tags", [])):
            exec(cell.source, scope)
            missing -= found
    if missing:
        raise LookupError(f"{notebook} has no cell tagged {', '.join(sorted(missing))}.")
    return scope
