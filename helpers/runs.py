"""Repeat a training recipe over seeds."""

import gc
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, product
from operator import index
from typing import Any

import keras
from keras.callbacks import History

from helpers.checks import require_own_weights
from helpers.progress import Bar, shared_bar

SEEDS = (0, 1, 2)
_unfinished: dict[Any, list[History]] = {}


def repeat(
    train: Callable[..., History], seeds: Iterable[int] = SEEDS, **options: Any
) -> list[History]:
    """Call `train(**options)` once for each seed, and return the *runs*: a `History` for each.

    `train` must build a new model and return what `fit` does.
    """
    return compare(train, {"only": options}, seeds)["only"]


def compare(
    train: Callable[..., History],
    variants: Mapping[Any, dict],
    seeds: Iterable[int] = SEEDS,
    **shared: Any,
) -> dict[Any, list[History]]:
    """Call `train(**options)` for each of `{name: options}` in `variants`, once for each seed.

    `train` must build a new model and return what `fit` does. Keras's seed is set before each call.
    Every call also gets the `shared` options, unless its own have the same name.
    Returns the *results*, `{name: runs}`, with a `History` for each seed::

        results = compare(train, {"slow": {"rate": 0.001}, "fast": {"rate": 0.1}}, epochs=5)
    """
    _unfinished.clear()
    jobs = list(product(variants, map(index, seeds)))
    results: dict[Any, list[History]] = {name: [] for name in variants}
    bar = Bar(runs=len(jobs))
    token = shared_bar.set(bar)
    try:
        for name, seed in jobs:
            keras.utils.set_random_seed(seed)
            run = train(**shared | variants[name])
            if not isinstance(run, History):
                raise TypeError("The training function must end with `return model.fit(...)`.")
            require_own_weights(chain([run], *results.values()))
            results[name].append(run)
            # Traced graphs and the data they hold outweigh the model; Keras remakes them on demand.
            run.model.train_function = run.model.test_function = None
            gc.collect()
            bar.finished += 1
            bar.advance()
    except BaseException as error:
        if bar.finished:
            _unfinished.update({name: runs for name, runs in results.items() if runs})
            error.add_note("helpers.finished_runs() returns the runs that had finished.")
        raise
    finally:
        shared_bar.reset(token)
        bar.close()
    return results


def finished_runs() -> dict[Any, list[History]]:
    """`{name: runs}` so far, if the latest `compare` or `repeat` was interrupted or failed."""
    return dict(_unfinished)
