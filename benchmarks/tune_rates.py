"""Repeat the search behind the constant learning rates of chapter 1."""

import helpers
from tools.cells import run_cells

FACTORS = (0.25, 0.5, 1, 2, 4)


def main() -> None:
    scope = run_cells("01_init_adam_decay", "setup", "recipe", "ladder")
    recipes = scope["starts"] | {"He, Adam": next(iter(scope["adams"].values()))}
    print("Mean validation mistakes over three seeds, by learning rate")
    for name, recipe in recipes.items():
        scores = []
        for rate in (factor * recipe["rate"] for factor in FACTORS):
            runs = helpers.repeat(scope["train"], **(recipe | {"rate": rate}))
            wrong = helpers.mistakes(runs, scope["mnist"].validation)
            scores.append(f"{rate:g}: {wrong.mean():.0f}")
        print(name, *scores, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
