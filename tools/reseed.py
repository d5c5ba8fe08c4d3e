"""Run the notebooks on other seeds, uncached, to see that their claims rest on no lucky ones."""

import argparse
import os
from pathlib import Path

import nbformat

from tools import ROOT
from tools.execute import longest_first, nbmake
from tools.machine import job_count, job_pool, thread_limits
from tools.notebooks import read, select

COPIES = ROOT / "build" / "reseeded"
# Keras's seed also seeds NumPy's global generator, which scikit-learn draws from.
SHIFT_SEEDS = """
import helpers
helpers.set_up()
import keras, numpy
_set_seed, _generator = keras.utils.set_random_seed, numpy.random.default_rng
keras.utils.set_random_seed = lambda seed: _set_seed(seed + {0})
numpy.random.default_rng = lambda seed=None: _generator(seed + {0} if type(seed) is int else seed)
"""


def reseeded(source: Path, shift: int) -> Path:
    notebook = read(source)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(SHIFT_SEEDS.format(shift)))
    nbformat.write(notebook, COPIES / source.name)
    return COPIES / source.name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", help="such as 02_dropout; all by default")
    parser.add_argument("--shift", type=int, default=100, help="is added to every seed")
    arguments = parser.parse_args()
    COPIES.mkdir(parents=True, exist_ok=True)
    copies = [
        reseeded(path, arguments.shift) for path in longest_first(select(arguments.notebooks))
    ]
    jobs = min(job_count(), len(copies))
    with job_pool(jobs) as pool:
        passed = list(pool.map(lambda copy: nbmake(copy, os.environ | thread_limits(jobs)), copies))
    failed = [copy.stem for copy, ok in zip(copies, passed, strict=True) if not ok]
    verdict = f"Failed: {', '.join(failed)}" if failed else "Every claim held"
    parser.exit(bool(failed), f"{verdict}. The outputs are in {COPIES}.\n")


if __name__ == "__main__":
    main()
