"""One progress bar with the time remaining, which disappears when the work is done."""

import time
from contextvars import ContextVar
from typing import Any

import keras
from IPython import get_ipython
from IPython.display import DisplayHandle

SECONDS_BETWEEN_UPDATES = 1.0


class Bar:
    """Progress through `runs` training runs. Silent outside a notebook."""

    def __init__(self, runs: int) -> None:
        self.runs, self.finished = runs, 0
        self.started = self.updated = time.monotonic()
        self.handle: DisplayHandle | None = None

    def advance(self, part_of_run: float = 0.0) -> None:
        now = time.monotonic()
        if get_ipython() is None or now - self.updated < SECONDS_BETWEEN_UPDATES:
            return
        done = (self.finished + part_of_run) / self.runs
        text = f"{done:.0%} trained, about {(now - self.started) * (1 - done) / done:.0f} s left"
        bundle = {"text/plain": text, "text/html": f'<progress value="{done}"></progress> {text}'}
        if self.handle:
            self.handle.update(bundle, raw=True)
        else:
            self.handle = DisplayHandle()
            self.handle.display(bundle, raw=True)
        self.updated = now

    def close(self) -> None:
        if self.handle:
            self.handle.update({}, raw=True)


shared_bar: ContextVar[Bar | None] = ContextVar("shared_bar", default=None)


class Progress(keras.callbacks.Callback):
    """Shows how long a `fit` has left: `callbacks=[Progress()]`. In `compare` it moves that bar."""

    def on_train_begin(self, logs: Any = None) -> None:
        self.bar = shared_bar.get() or Bar(runs=1)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self.epoch = epoch

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        if steps := self.params["steps"]:
            self.bar.advance((self.epoch + (batch + 1) / steps) / self.params["epochs"])

    def on_train_end(self, logs: Any = None) -> None:
        if self.bar is not shared_bar.get():
            self.bar.close()
