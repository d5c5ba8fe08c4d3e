"""What each row of the benchmark runs, and how it is timed."""

import gc
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import helpers
from tools.cells import run_cells


class Row(NamedTuple):
    notebook: str
    tag: str
    # Without a call of the notebook's cells, peers.py has a function of the row's name.
    train: Callable[[dict[str, Any]], Any] | None = None
    seeds: int = 5


ROWS = {
    "post1": Row("01_init_adam_decay", "post", lambda cells: cells["train_post"]()),
    "post2": Row("02_dropout", "post", lambda cells: cells["train_post"](epochs=30), seeds=1),
    "post3": Row("03_cnn", "post", lambda cells: cells["train_post"](), seeds=1),
    "quick": Row("going_further", "quick", lambda cells: cells["train_quick"]()),
    "keras_io": Row("going_further", "quick", seeds=1),
    "sprint": Row("going_further", "quick", lambda cells: cells["train_quick"](**cells["sprint"])),
    "record": Row("going_further", "quick"),
    "best": Row("going_further", "quick best", lambda cells: cells["train_best"]()),
}


def warm_up(cells: dict[str, Any]) -> None:
    """Pay the costs of a process's first `fit`, with a model that is no row's."""
    keras, layers = cells["keras"], cells["layers"]
    stack = [keras.Input((28, 28, 1)), layers.Conv2D(2, 7), layers.Flatten(), layers.Dense(10)]
    model = keras.Sequential(stack)
    model.compile("adam", "sparse_categorical_crossentropy", steps_per_execution=2)
    model.fit(helpers.batches(cells["mnist"].train, 8), steps_per_epoch=4, shuffle=False, verbose=0)
    model.fit(*cells["mnist"].train.first(64), verbose=0)


@cache
def warm_cells(name: str) -> dict[str, Any]:
    row = ROWS[name]
    cells = run_cells(row.notebook, "setup", *row.tag.split())
    warm_up(cells)
    return cells


def measure(name: str, seed: int) -> tuple[float, float]:
    """The seconds to build, trace and train a row's model, and its test accuracy."""
    cells = warm_cells(name)
    train = ROWS[name].train or getattr(import_module("benchmarks.peers"), name)  # after `set_up`
    gc.collect()
    cells["keras"].utils.set_random_seed(seed)
    started = time.perf_counter()
    run = train(cells)
    seconds = time.perf_counter() - started
    test = cells["mnist"].test
    return seconds, 1 - float(helpers.mistakes([run], test)[0]) / len(test.labels)
