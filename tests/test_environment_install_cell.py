"""The notebooks' first cell, run by a Python that lacks `helpers`."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tools import ROOT
from tools.environment import python_in
from tools.notebooks import code_cells, read, reader_copy, select, tagged


def install_cell(notebook, package=""):
    return next(cell for cell in reader_copy(notebook, package).cells if tagged(cell, "install"))


def run_cell(python, folder, package=""):
    code = install_cell(select()[0], package).source + "\nimport importlib.util"
    code += "\nprint(importlib.util.find_spec('helpers').origin)"
    return subprocess.run([python, "-I", "-c", code], cwd=folder, capture_output=True, text=True)


def files_in(folder):
    names = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {name for name in names if not any(p.startswith((".", "__pyc")) for p in name.parts)}


@pytest.mark.maintainer
def test_every_notebook_starts_with_the_same_tagged_cell():
    cells = [code_cells(read(notebook))[0] for notebook in select()]
    assert all("install" in cell.metadata.tags for cell in cells)
    assert len({cell.source for cell in cells}) == 1


@pytest.mark.slow
def test_it_explains_then_installs_an_uploaded_wheel_then_does_nothing(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    python, source, folder = python_in(tmp_path / "env"), tmp_path / "source", tmp_path / "empty"
    folder.mkdir()
    assert "upload the .whl file" in run_cell(python, folder).stderr.splitlines()[-1]
    missing = (tmp_path / "missing").as_uri()
    assert f"Could not install git+{missing}" in run_cell(python, folder, missing).stderr

    shutil.copytree(ROOT / "helpers", source / "helpers")
    shutil.copy(ROOT / "pyproject.toml", source)
    build = ["build", "--wheel", "--no-isolation", "--outdir", folder]
    subprocess.run([sys.executable, "-m", *build], cwd=source, check=True)
    installed = Path(run_cell(python, folder).stdout.strip()).parent
    assert installed.is_relative_to(tmp_path / "env")
    assert files_in(installed) == files_in(ROOT / "helpers")  # the data and the scripts too
    assert not (installed.parent / "numpy").exists()

    next(folder.glob("*.whl")).write_text("not a wheel, and not needed any more")
    assert run_cell(python, folder, missing).returncode == 0
