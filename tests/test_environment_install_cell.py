"""The notebooks' first cell, run by a Python that lacks `helpers` or has another version."""

import re
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import lazy_loader
import pytest

import helpers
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


def test_the_package_the_changelog_and_the_cell_name_one_version():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert f'VERSION = "{helpers.__version__}"' in install_cell(select()[0]).source
    assert re.findall(r"^## (\S+)", changelog, re.MULTILINE)[0] == helpers.__version__


@pytest.mark.parametrize(("version", "stops"), [(None, True), ("1.10.0", True), ("10.0.0", False)])
def test_an_older_helpers_stops_it_with_the_way_to_upgrade(monkeypatch, version, stops):
    monkeypatch.setattr(helpers, "__version__", version)
    if version is None:  # as in 1.0.0
        monkeypatch.delattr(helpers, "__version__")
    upgrade = rf"found {version or '1.0.0'}\..*delete runtime.*pip install -r"
    with pytest.raises(RuntimeError, match=upgrade) if stops else nullcontext():
        exec(install_cell(select()[0]).source, {})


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
    # Colab has lazy_loader, which is all that `import helpers` needs.
    libraries = next((tmp_path / "env").rglob("site-packages"))
    shutil.copytree(Path(lazy_loader.__file__).parent, libraries / "lazy_loader")
    installed = Path(run_cell(python, folder).stdout.strip()).parent
    assert installed.parent == libraries
    assert (libraries / f"mnist_book_helpers-{helpers.__version__}.dist-info").exists()
    assert files_in(installed) == files_in(ROOT / "helpers")  # the data and the scripts too
    assert not (libraries / "numpy").exists()

    next(folder.glob("*.whl")).write_text("not a wheel, and not needed any more")
    assert run_cell(python, folder, missing).returncode == 0
