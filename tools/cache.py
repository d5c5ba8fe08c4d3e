"""The cache of executed notebooks. `python -m tools.cache FILE...` adds executed copies to it.

A run stays current while its code, the libraries and each file that it read stay the same.
"""

import argparse
import hashlib
import re
import sys
import tomllib
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools import ROOT
from tools.notebooks import code_cells, read, tagged

CACHE = ROOT / "_build" / "runs"


def entry(notebook: NotebookNode) -> Path:
    """Where a run of this code, on the installed libraries, is kept."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    libraries = [version(re.split(r"[^\w.-]", line)[0]) for line in project["dependencies"]]
    code = [
        (cell.source, tagged(cell, "raises-exception"), tagged(cell, "skip-execution"))
        for cell in code_cells(notebook)
    ]
    key = repr([sys.version_info[:2], libraries, code]).encode()
    return CACHE / f"{hashlib.sha256(key).hexdigest()[:16]}.ipynb"


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "missing"


def store(executed: NotebookNode, inputs: Iterable[Path]) -> None:
    executed.metadata.inputs = {path.relative_to(ROOT).as_posix(): digest(path) for path in inputs}
    CACHE.mkdir(parents=True, exist_ok=True)
    nbformat.write(executed, entry(executed))


def with_outputs(source: Path) -> NotebookNode | None:
    """The notebook as it is now, with the outputs of a current run; None if there is none."""
    notebook = read(source)
    try:
        run = nbformat.read(entry(notebook), as_version=4)
    except (FileNotFoundError, ValueError):  # never run, or interrupted while being stored
        return None
    if any(digest(ROOT / name) != seen for name, seen in run.metadata.inputs.items()):
        return None
    for cell, ran in zip(code_cells(notebook), code_cells(run), strict=True):
        cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
    notebook.metadata.language_info = run.metadata.language_info
    return notebook


def adopt(path: Path) -> None:
    """Cache a copy that ran to its end elsewhere, and so may have read any file of `helpers`."""
    notebook = read(path)
    for cell in code_cells(notebook):
        raised = any(output.output_type == "error" for output in cell.outputs)
        skipped = cell.execution_count is None and not tagged(cell, "skip-execution")
        if skipped or (raised and not tagged(cell, "raises-exception")):
            sys.exit(f"{path} was not cached: a cell failed or never ran.")
    store(notebook, (file for file in (ROOT / "helpers").rglob("*.*") if file.suffix != ".pyc"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executed", nargs="+", type=Path)
    for copy in parser.parse_args().executed:
        adopt(copy)
