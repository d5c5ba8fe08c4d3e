"""Run the notebooks that have no current outputs, side by side under nbmake, and cache them."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from pathlib import Path

from tools import ROOT, cache
from tools.machine import claim_build_folder, job_count, job_pool, thread_limits
from tools.notebooks import code_cells, read, select

COPIES = ROOT / "build" / "executed"  # nbmake ignores everything under _build
# The long notebooks start first, so that the short ones fill the gaps at the end.
LONGEST_FIRST = [
    "03_cnn",
    "02_dropout",
    "01_init_adam_decay",
    "going_further",
    "your_own_data",
    "adapting",
    "debugging",
    "using_your_network",
]
SECONDS_BETWEEN_REPORTS = 20


def say(line: str) -> None:
    print(f"{line}\n", end="", flush=True)  # in one piece, or two threads' lines could mix


def longest_first(notebooks: Sequence[Path]) -> list[Path]:
    return sorted(notebooks, key=lambda path: [*LONGEST_FIRST, path.stem].index(path.stem))


def nbmake(notebook: Path, env: Mapping[str, str]) -> bool:
    """Run a notebook and write the outputs into it. True if every cell passed."""
    options = ["-c", "pyproject.toml", "--nbmake", "--overwrite", "--quiet", "--show-capture=no"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, str(notebook)],
        cwd=ROOT,
        env={**env, "PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode not in (0, 2):  # 2 is an interruption
        sys.stdout.buffer.write(done.stdout)
    return done.returncode == 0


class Run:
    """One execution of a copy of a notebook, watched by kernel_probe.py."""

    def __init__(self, source: Path) -> None:
        self.name = source.stem
        self.copy = Path(shutil.copy(source, COPIES))
        self.cell_count = len(code_cells(read(source)))
        self.log = self.copy.with_suffix(".log")
        self.log.write_bytes(b"")

    def logged(self) -> list[str]:
        return self.log.read_text(encoding="utf-8").splitlines()

    def progress(self) -> str:
        return f"{self.name}: {self.logged().count('cell')} of {self.cell_count} cells done"

    def execute(self, jobs: int) -> bool:
        say(f"Running {self.name}")
        started = time.time()
        probe = {
            "PYTHONSTARTUP": str(Path(__file__).with_name("kernel_probe.py")),
            "PYTHONPATH": str(ROOT),
            "BOOK_LOG": str(self.log),
        }
        passed = nbmake(self.copy, os.environ | thread_limits(jobs) | probe)
        verdict = "passed" if passed else "FAILED"
        say(f"{self.name} {verdict} after {time.time() - started:.0f} s")
        return passed and self.store()

    def store(self) -> bool:
        if "cell" not in self.logged() and self.cell_count:
            say(f"{self.name} was not cached: its kernel did not run tools/kernel_probe.py.")
            return False
        read_files = [line.split(" ", 1) for line in self.logged() if line != "cell"]
        inputs = {name: digest for digest, name in read_files}
        if changed := cache.changed(inputs):
            say(f"{self.name} was not cached: {', '.join(changed)} changed while it ran.")
            return False
        cache.store(self.copy, inputs)
        return True


def run_side_by_side(runs: Sequence[Run]) -> list[str]:
    """Returns the names of those that failed."""
    jobs, started = min(job_count(), len(runs)), time.monotonic()
    say(f"Notebooks to run: {len(runs)}, {jobs} at a time (JOBS= changes that).")
    with job_pool(jobs) as pool:
        waiting = futures = {pool.submit(run.execute, jobs): run for run in runs}
        while waiting := {future: run for future, run in waiting.items() if not future.done()}:
            if not wait(waiting, SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED).done:
                minutes, seconds = divmod(round(time.monotonic() - started), 60)
                states = [run.progress() for future, run in waiting.items() if future.running()]
                queued = f"{len(waiting) - len(states)} waiting"
                say(f"  {minutes}:{seconds:02} {'; '.join([*states, queued])}")
    return [run.name for future, run in futures.items() if not future.result()]


def bring_up_to_date(notebooks: Sequence[Path]) -> None:
    claim_build_folder()
    cache.drop_runs_of_removed_notebooks()
    stale = [path for path in notebooks if cache.with_outputs(path) is None]
    if current := [path.stem for path in notebooks if path not in stale]:
        print(f"Not run again, as nothing changed since they passed: {', '.join(current)}.")
    if not stale:
        return
    # Build Matplotlib's font cache now, or its notice lands among the first notebook's outputs.
    import matplotlib.font_manager  # noqa: F401

    COPIES.mkdir(parents=True, exist_ok=True)
    if failed := run_side_by_side([Run(path) for path in longest_first(stale)]):
        sys.exit(f"Failed: {', '.join(failed)}. The outputs are in {COPIES}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", help="such as 02_dropout; all by default")
    bring_up_to_date(select(parser.parse_args().notebooks))
