"""Time our recipes and their peers, one run at a time, and write _build/bench.json."""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from statistics import mean, median

from benchmarks.rows import ROWS, measure
from tools import ROOT

RESULTS = ROOT / "_build" / "bench.json"
RIVALS = {"quick": "keras_io", "sprint": "record", "best": "post3"}


def take_turns(names: list[str]) -> dict[str, dict[str, float]]:
    """Measure rows in turn, seed by seed, so that a slow spell of the machine falls on them all."""
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in names}
    with ExitStack() as stack:
        # A fresh process for each row, so that none inherits another's caches.
        processes = {
            name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for name in names
        }
        turns = [(seed, name) for name in names for seed in range(ROWS[name].seeds)]
        for seed, name in sorted(turns):
            seconds, accuracy = processes[name].submit(measure, name, seed).result()
            print(f"  {name}, seed {seed}: {seconds:.2f} s, {accuracy:.2%}", flush=True)
            runs[name].append((seconds, accuracy))
    return {
        name: {"seconds": median(s for s, _ in row), "accuracy": mean(a for _, a in row)}
        for name, row in runs.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; all by default")
    names = parser.parse_args().rows or list(ROWS)
    if unknown := set(names) - set(ROWS):
        parser.error(f"no row {', '.join(sorted(unknown))}; choose from {', '.join(ROWS)}")

    contests: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        contests.setdefault(RIVALS.get(name, name), []).append(name)

    results: dict[str, dict[str, float]] = {}
    RESULTS.parent.mkdir(exist_ok=True)
    for contest in contests.values():
        results |= take_turns(contest)
        RESULTS.write_text(json.dumps(results, indent=2))

    print(f"\n{'Row':<16}{'Seconds':>9}{'Accuracy':>10}  Speed")
    for name, result in results.items():
        rival = results.get(RIVALS.get(name, ""))
        speed = f"{rival['seconds'] / result['seconds']:.2f}× {RIVALS[name]}" if rival else ""
        print(f"{name:<16}{result['seconds']:>9.2f}{result['accuracy']:>10.2%}  {speed}")


if __name__ == "__main__":
    main()
