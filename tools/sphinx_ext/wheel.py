"""The `helpers` wheel, for readers who have the site but not the repository."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from sphinx.errors import ExtensionError

from tools.sources import fingerprint


def current_wheel(checkout: Path) -> Path:
    """Built again only when `helpers` or pyproject.toml has changed."""
    folder = checkout / "_build" / "wheel" / fingerprint(checkout, ["helpers", "pyproject.toml"])
    if not any(folder.glob("*.whl")):
        shutil.rmtree(folder.parent, ignore_errors=True)
        build(checkout, folder)
    return next(folder.glob("*.whl"))


def build(checkout: Path, folder: Path) -> None:
    # In a copy, because setuptools leaves files behind and packs them into later wheels.
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(checkout / "helpers", Path(copy, "helpers"))
        shutil.copy(checkout / "pyproject.toml", copy)
        options = ["--wheel", "--no-isolation", "--skip-dependency-check", "--outdir", str(folder)]
        done = subprocess.run(
            [sys.executable, "-m", "build", *options], cwd=copy, capture_output=True
        )
    if done.returncode:
        log = (done.stdout + done.stderr).decode(errors="replace")
        raise ExtensionError(f"The helpers wheel could not be built:\n{log}")


def requirements(checkout: Path) -> str:
    """The wheel, and the tested versions of what runs a notebook."""
    groups = (checkout / "requirements.txt").read_text(encoding="utf-8").split("\n\n")
    pins = {group.partition("\n")[0]: group for group in groups}["# Running the notebooks"]
    return f"{pins}\n./{current_wheel(checkout).name}\n"
