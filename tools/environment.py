"""Create .venv if it is missing, and install into it if it is half installed or out of date.

Runs before anything is installed, and must get as far as its message on any Python 3.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

from tools import ROOT

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SUPPORTED = f"Python {PYTHONS[0]} to {PYTHONS[-1]}"
# Where TensorFlow has wheels.
MACHINES = ("Linux x86_64", "Linux aarch64", "Darwin arm64", "Windows AMD64")


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def version_of(python: str) -> str:
    """Such as "3.13"; empty if it does not run."""
    ask = "import platform; print('.'.join(platform.python_version_tuple()[:2]))"
    try:
        return subprocess.check_output([python, "-c", ask]).decode().strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def require_supported(python: str) -> None:
    """Stop with one sentence, rather than minutes later with pip's."""
    version = version_of(python)
    if not version:
        sys.exit(f"Could not run {python}: give the path of a working Python instead.")
    if version not in PYTHONS:
        sys.exit(
            f"This book needs {SUPPORTED}, not {version}: "
            f"name another, as in `make book PYTHON=python{PYTHONS[-1]}`."
        )
    machine = f"{platform.system()} {platform.machine()}"
    if machine not in MACHINES:
        sys.exit(f"TensorFlow has no build for {machine}: run the notebooks on Colab instead.")


def ensure(folder: Path, python: str, requirements: Path) -> None:
    """Make `folder` a virtual environment that holds `requirements`. Never deletes anything."""
    stamp, own_python = folder / "installed.txt", python_in(folder)
    place = os.fsencode(folder) + b"\n"
    wanted = place + requirements.read_bytes()
    found = stamp.read_bytes() if stamp.exists() else b""
    if found == wanted and own_python.exists():
        return
    start_again = f"Delete the folder {folder}, then run the same command again."
    if found and not found.startswith(place):  # its scripts hold absolute paths
        sys.exit(f"{folder.name} was moved or copied here, which breaks it. {start_again}")
    if folder.is_dir() and any(folder.iterdir()):
        version = version_of(str(own_python))
        if version not in PYTHONS:
            state = f"has Python {version}" if version else "has no working Python"
            sys.exit(f"{folder.name} {state}, and this book needs {SUPPORTED}. {start_again}")
    else:
        require_supported(python)
        if subprocess.call([python, "-m", "venv", str(folder)]):
            sys.exit(f"Could not create {folder.name}: see the message above.")
    stamp.write_bytes(place)  # until the install is whole
    print(f"Installing {requirements.name} into {folder.name}: a few minutes.", flush=True)
    pip = [str(own_python), "-m", "pip", "--disable-pip-version-check"]
    has_pip = subprocess.run([*pip, "--version"], capture_output=True).returncode == 0
    if not has_pip and subprocess.call([str(own_python), "-m", "ensurepip"]):
        sys.exit(f"{folder.name} has no pip: see the message above. {start_again}")
    if subprocess.call([*pip, "install", "--quiet", "-r", str(requirements)], cwd=str(ROOT)):
        sys.exit("The install failed: see pip's message above, then run the same command again.")
    stamp.write_bytes(wanted)


if __name__ == "__main__":
    ensure(ROOT / ".venv", sys.executable, ROOT / "requirements.txt")
