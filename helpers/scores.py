"""Score trained runs, and set the scores out as tables."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import chain
from typing import Any

import numpy as np
from IPython.display import HTML
from numpy.ma import MaskedArray

from helpers.checks import as_labels, checked, require_own_weights
from helpers.data import Mnist, Pair

Runs = Any  # a list of Keras History objects or models, or a single one
BATCH = 250


def as_runs(runs: Runs) -> list[Any]:
    return list(runs) if isinstance(runs, Iterable) else [runs]


def diverged(run: Any) -> bool:
    return not callable(run) and not np.isfinite(run.history.get("loss", [])).all()


def predict(model: Any, images: np.ndarray) -> np.ndarray:
    """The model's outputs for `images` as given, without the wait for `model.predict` to start."""
    starts = range(0, len(images), BATCH)
    return np.concatenate([model(images[at : at + BATCH], training=False) for at in starts])


def mistakes(runs: Runs, split: Pair) -> np.ndarray:
    """How many images of `split` each model gets wrong, as an array with one count for each.

    `runs` is a Keras model, a `History`, or a list of either. A model needs one output for each
    class, and its answer is the largest. `split` is `(images, labels)`: float pixels as the model
    takes them, and class numbers or one-hot rows. Two histories of one model raise a `ValueError`.
    """
    return scores([runs], split)[0].data


def scores(groups: Iterable[Runs], split: Pair) -> list[MaskedArray]:
    """For each group, the mistakes of each run, masked if the run diverged."""
    groups, split = [as_runs(runs) for runs in groups], checked(split)
    # A model stands for its latest training, if it has had any.
    fits = (getattr(run, "history", None) if callable(run) else run for run in chain(*groups))
    require_own_weights({id(fit): fit for fit in fits if fit}.values())
    pairs = ([_score(run, *split) for run in runs] for runs in groups)
    return [MaskedArray(*np.reshape(group, (-1, 2)).T) for group in pairs]


def divergence(lost: Any) -> str:
    return "diverged" if all(lost) else f"{sum(lost)} diverged" if any(lost) else ""


def curve(runs: Runs, metric: str) -> np.ndarray:
    """A logged metric, such as "val_loss", as runs × epochs. A short run is filled with `nan`."""
    rows = [run.history[metric] for run in as_runs(runs)]
    return np.array([[*row] + [np.nan] * (max(map(len, rows)) - len(row)) for row in rows])


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> HTML:
    """A table of plain text: a `header` with a name for each column, then `rows` of cells."""

    def line(cells: Sequence[Any], tag: str) -> str:
        # An element of its own stops MathJax from pairing a dollar sign with the next.
        texts = (escape(str(cell)).replace("$", "<span>$</span>") for cell in cells)
        return "".join(f'<{tag} style="text-align:left">{text}</{tag}>' for text in texts)

    body = "".join(f"<tr>{line(row, 'td')}</tr>" for row in rows)
    whole = f"<table><thead><tr>{line(header, 'th')}</tr></thead><tbody>{body}</tbody></table>"
    return HTML(f'<div style="overflow-x:auto">{whole}</div>')


def spread(runs: Runs, split: Pair) -> str:
    """`mistakes` as text: the mean, then the range, as in "96 (92 to 101)"."""
    return _in_words(scores([runs], split)[0])


def score_table(results: Mapping[Any, Runs], mnist: Mnist) -> HTML:
    """`mistakes` on `mnist.validation` and `mnist.test` for each of `{name: runs or model}`.

    A run whose loss or outputs are `nan` is marked as diverged, and not counted.
    """
    splits = {"Validation": mnist.validation, "Test": mnist.test}
    columns = [scores(results.values(), split) for split in splits.values()]
    rows = []
    for name, validation, test in zip(results, *columns, strict=True):
        accuracy = f"{1 - test.mean() / len(mnist.test[1]):.2%}" if test.count() else "diverged"
        rows.append([name, len(test), _in_words(validation), _in_words(test), accuracy])
    counted = [f"{name} mistakes in {len(split[1]):,}" for name, split in splits.items()]
    return table(["Recipe", "Seeds", *counted, "Test accuracy"], rows)


def _in_words(counts: MaskedArray) -> str:
    mean = f"{counts.mean():,.0f}" if counts.count() else ""
    extremes = f" ({counts.min():,} to {counts.max():,})" if counts.count() > 1 else ""
    return "; ".join(filter(None, [mean + extremes, divergence(counts.mask)]))


def _score(run: Any, images: np.ndarray, labels: np.ndarray) -> tuple[int, bool]:
    outputs = predict(run if callable(run) else run.model, images)
    if outputs.ndim != 2 or outputs.shape[1] < 2:
        raise ValueError(
            f"The model's outputs have the shape {outputs.shape}, but each image needs a row with "
            "one output for each class. For any other kind of model, use `model.evaluate`."
        )
    wrong = outputs.argmax(axis=1) != as_labels(labels, classes=outputs.shape[1])
    return wrong.sum(), diverged(run) or bool(np.isnan(outputs).any())
