"""Score `load_digits` and `quick` on folders of labelled pictures.

A file's name ends with its digits, and a dash parts the rows: `note_2026-314.jpg`.
"""

import argparse
from pathlib import Path

import helpers
from helpers.photo.scoring import score
from tools.cells import run_cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0], help="of the networks")
    options = parser.parse_args()
    scope = run_cells("going_further", "setup", "quick")
    models = [run.model for run in helpers.repeat(scope["train_quick"], seeds=options.seeds)]
    for folder in options.folders:
        pages = {path: _rows(path) for path in sorted(folder.iterdir())}
        for seed, model in zip(options.seeds, models, strict=True):
            correct = total = 0
            for path, rows in pages.items():
                answers = ["".join(map(str, model(row).numpy().argmax(axis=1))) for row in rows]
                result = score(answers, path.stem.rpartition("_")[2].split("-"))
                correct, total = correct + result.correct, total + result.total
                if result.correct < result.total:
                    print(f"  {path.name} was read as {'-'.join(answers) or 'nothing'}")
            print(f"{folder}, seed {seed}: {correct} of {total} read correctly")


def _rows(path: Path) -> list:
    try:
        return helpers.load_digits(path)
    except ValueError as error:
        print(f"  {error}")
        return []


if __name__ == "__main__":
    main()
