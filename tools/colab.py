"""Imitate Colab: run each reader's copy alone in an empty folder, on Colab's library versions.

`helpers` is not installed. The notebook's first cell has to fetch it, from a local git URL or
from an uploaded wheel, and to leave every other package as it was.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat

from tools import ROOT
from tools.environment import ensure, python_in
from tools.execute import nbmake
from tools.machine import job_pool
from tools.notebooks import reader_copy, select

ENVIRONMENT = ROOT / ".venv-colab"
RESULTS = ROOT / "build" / "colab"
PACKAGE = "mnist-book-helpers"


def output(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def pip(*arguments: str) -> str:
    # Away from the checkout, whose .egg-info folder would pass for an installed package.
    return output(python_in(ENVIRONMENT), "-I", "-m", "pip", *arguments, cwd=ENVIRONMENT)


def installed() -> dict[str, str]:
    return {item["name"]: item["version"] for item in json.loads(pip("list", "--format=json"))}


def snapshot(repository: Path) -> str:
    """Commit the checkout, as it is now, to a new repository. Returns the address for pip."""
    for name in output("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-c", "user.name=Snapshot", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        output(*git, *step, cwd=repository)
    return f"{repository.as_uri()}@{output(*git, 'rev-parse', 'HEAD', cwd=repository).strip()}"


def use_colab_kernel(folder: Path) -> dict[str, str]:
    """Environment variables under which the kernel `python3` is the imitation's."""
    argv = [str(python_in(ENVIRONMENT)), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = folder / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": argv, "display_name": "Colab", "language": "python"}))
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return inherited | {"JUPYTER_PATH": str(folder)}


def runs_alone(copy: Path, env: dict[str, str]) -> bool:
    pip("uninstall", "--yes", PACKAGE)
    before = installed()
    print(f"Running {copy.name}", flush=True)
    passed = nbmake(copy, env)
    shutil.copy(copy, RESULTS)
    changed = {name for name, _ in before.items() ^ installed().items()}
    if passed and changed != {PACKAGE}:
        print(f"{copy.name} should install {PACKAGE} alone, but changed: {sorted(changed)}")
        return False
    pip("check")  # the ranges in pyproject.toml admit Colab's versions
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", help="such as 02_dropout; all by default")
    parser.add_argument("--python", default="python3.13", help="creates the environment")
    parser.add_argument("--wheel", action="store_true", help="upload a wheel; give no address")
    arguments = parser.parse_args()
    notebooks = select(arguments.notebooks)
    ensure(ENVIRONMENT, arguments.python, ROOT / "tools" / "colab-requirements.txt")
    RESULTS.mkdir(parents=True, exist_ok=True)
    failed = []
    with tempfile.TemporaryDirectory() as name, job_pool(1) as pool:
        scratch = Path(name)
        package, uploads = snapshot(scratch / "repository"), scratch / "uploads"
        uploads.mkdir()
        if arguments.wheel:
            build = [sys.executable, "-m", "build", "--wheel", "--outdir", str(uploads)]
            output(*build, cwd=scratch / "repository")
            package = ""
        env = use_colab_kernel(scratch)
        for notebook in notebooks:
            copy = shutil.copytree(uploads, scratch / notebook.stem) / notebook.name
            nbformat.write(reader_copy(notebook, package), copy)
            if not pool.submit(runs_alone, copy, env).result():
                failed.append(notebook.name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}. The outputs are in {RESULTS}.")
    print(f"Passed on Colab's versions. The outputs are in {RESULTS}.")


if __name__ == "__main__":
    main()
