"""Check the chapters' learning rates: run each recipe at its own, at half and at twice that."""

import argparse
from typing import Any

import helpers
from tools.cells import run_cells

FACTORS = (0.5, 1, 2)
# For each notebook, its training functions and the names of their recipes.
CONTESTS = {
    "01_init_adam_decay": {
        "run_gaussian": "gaussians",
        "run_deep": "deep_starts",
        "run": "optimizers",
        "run_hard": "hard_cases",
        "run_wide": "extras",
    },
    "02_dropout": {"run_clean": "remedies"},
    "03_cnn": {"run": "contest"},
}


def tune(scope: dict[str, Any], function: str, recipes: str) -> None:
    for name, recipe in scope[recipes].items():
        scores = []
        for rate in (factor * recipe["rate"] for factor in FACTORS):
            runs = helpers.repeat(scope[function], **(recipe | {"rate": rate}))
            scores.append(f"{rate:g}: {helpers.spread(runs, scope['mnist'].validation)}")
        print(name, *scores, sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", help="such as optimizers; all by default")
    chosen = parser.parse_args().recipes
    print("Validation mistakes over three seeds, by learning rate")
    for notebook, contests in CONTESTS.items():
        scope = run_cells(notebook, "setup", "recipe")
        for function, recipes in contests.items():
            if recipes in chosen or not chosen:
                tune(scope, function, recipes)


if __name__ == "__main__":
    main()
