"""Check a page's learning rates: run it, and try each compared recipe at half and twice its own."""

import argparse
from collections.abc import Callable, Mapping
from typing import Any
from unittest import mock

import matplotlib

import helpers
from tools.notebooks import code_cells, read, select, tagged

RATE_OPTIONS = ("rate", "learning_rate")


def tune(notebook: str) -> None:
    helpers.set_up()
    compare, validation = helpers.compare, helpers.load_mnist().validation

    def compare_at_three_rates(train: Callable, variants: Mapping, **shared: Any) -> dict:
        results = compare(train, variants, **shared)
        for name, runs in results.items():
            options = shared | variants[name]
            for key in options.keys() & RATE_OPTIONS:
                rate = options[key]
                tries = compare(train, {r: {key: r} for r in (rate / 2, rate * 2)}, **options)
                tries[rate] = runs
                scores = [f"{r:g}: {helpers.spread(tries[r], validation)}" for r in sorted(tries)]
                print(name, *scores, sep=" | ", flush=True)
        return results

    scope: dict[str, Any] = {}
    with mock.patch.object(helpers, "compare", compare_at_three_rates):
        for cell in code_cells(read(select([notebook])[0])):
            if tagged(cell, "post"):  # the posts keep their own rates
                break
            exec(cell.source, scope)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapter", help="such as 02_dropout")
    matplotlib.use("Agg")
    tune(parser.parse_args().chapter)
