"""The last run that each notebook passed.

A run stays current while its code, the libraries and all that it read stay the same.
"""

import re
import sys
import tomllib
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools import ROOT
from tools.notebooks import code_cells, read, select, tagged
from tools.sources import digest, hash_of

CACHE = ROOT / "_build" / "runs"


def key(notebook: NotebookNode) -> str:
    """Stands for this code on the installed libraries."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    libraries = [version(re.split(r"[^\w.-]", line)[0]) for line in project["dependencies"]]
    code = [
        (cell.source, tagged(cell, "raises-exception"), tagged(cell, "skip-execution"))
        for cell in code_cells(notebook)
    ]
    return hash_of([sys.version_info[:2], libraries, code])


def changed(inputs: Mapping[str, str]) -> list[str]:
    return [name for name, seen in inputs.items() if digest(ROOT / name) != seen]


def store(executed: Path, inputs: Mapping[str, str]) -> None:
    run = read(executed)
    run.metadata.update(key=key(run), inputs=inputs)
    CACHE.mkdir(parents=True, exist_ok=True)
    nbformat.write(run, CACHE / executed.name)


def drop_runs_of_removed_notebooks() -> None:
    for path in set(CACHE.glob("*.ipynb")) - {CACHE / source.name for source in select()}:
        path.unlink()


def with_outputs(source: Path) -> NotebookNode | None:
    """The notebook as it is now, with the outputs of a current run; None if there is none."""
    notebook = read(source)
    try:
        run = nbformat.read(CACHE / source.name, as_version=4)
    except (FileNotFoundError, ValueError):  # never run, or interrupted while being stored
        return None
    if run.metadata.key != key(notebook) or changed(run.metadata.inputs):
        return None
    for cell, ran in zip(code_cells(notebook), code_cells(run), strict=True):
        cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
    notebook.metadata.language_info = run.metadata.language_info
    return notebook
