"""Score trained runs, and set the scores out as tables."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from IPython.display import HTML

from helpers.checks import checked
from helpers.data import Mnist, Split

Runs = Any  # Keras History objects, one for each seed; or a single one
BATCH = 250


def as_runs(runs: Runs) -> list[Any]:
    return [runs] if hasattr(runs, "history") else list(runs)


def diverged(run: Any) -> bool:
    return not np.isfinite(run.history.get("loss", [])).all()


def predict(model: Any, images: np.ndarray) -> np.ndarray:
    """The model's outputs for `images` as given, without the wait for `model.predict` to start."""
    starts = range(0, len(images), BATCH)
    return np.concatenate([model(images[at : at + BATCH], training=False) for at in starts])


def mistakes(runs: Runs, split: Split) -> np.ndarray:
    """How many images of `split` each run's model gets wrong."""
    counts = []
    for run in as_runs(runs):
        images, labels = checked(split, run.model)
        counts.append(np.sum(predict(run.model, images).argmax(axis=1) != labels))
    return np.array(counts)


def sound_mistakes(runs: Runs, split: Split) -> tuple[np.ndarray, str]:
    """The mistakes of the runs that did not diverge, and words for those that did."""
    runs = as_runs(runs)
    counts = mistakes([run for run in runs if not diverged(run)], split)
    return counts, divergence(runs)


def divergence(runs: Sequence[Any]) -> str:
    count = sum(map(diverged, runs))
    return "diverged" if count == len(runs) else f"{count} diverged" if count else ""


def curve(runs: Runs, metric: str) -> np.ndarray:
    """A logged metric, as runs × epochs. A run that stopped early is filled out with `nan`."""
    rows = [run.history[metric] for run in as_runs(runs)]
    return np.array([[*row] + [np.nan] * (max(map(len, rows)) - len(row)) for row in rows])


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> HTML:
    """A table of plain text."""

    def line(cells: Sequence[Any], tag: str) -> str:
        # An element of its own stops MathJax from pairing a dollar sign with the next.
        texts = (escape(str(cell)).replace("$", "<span>$</span>") for cell in cells)
        return "".join(f'<{tag} style="text-align:left">{text}</{tag}>' for text in texts)

    body = "".join(f"<tr>{line(row, 'td')}</tr>" for row in rows)
    whole = f"<table><thead><tr>{line(header, 'th')}</tr></thead><tbody>{body}</tbody></table>"
    return HTML(f'<div style="overflow-x:auto">{whole}</div>')


def spread(runs: Runs, split: Split) -> str:
    """The runs' mistakes on `split` as text: the mean, then the range, as in "96 (92 to 101)"."""
    return _in_words(*sound_mistakes(runs, split))


def score_table(results: Mapping[Any, Runs], mnist: Mnist) -> HTML:
    """Validation and test mistakes for each recipe. A diverged run is marked, and not counted."""
    rows = []
    for name, runs in results.items():
        test, lost = sound_mistakes(runs, mnist.test)
        accuracy = f"{1 - test.mean() / len(mnist.test.labels):.2%}" if len(test) else lost
        validation = spread(runs, mnist.validation)
        rows.append([name, len(as_runs(runs)), validation, _in_words(test, lost), accuracy])
    counted = [
        f"Validation mistakes in {len(mnist.validation.labels):,}",
        f"Test mistakes in {len(mnist.test.labels):,}",
    ]
    return table(["Recipe", "Seeds", *counted, "Test accuracy"], rows)


def _in_words(counts: np.ndarray, lost: str) -> str:
    mean = f"{counts.mean():,.0f}" if len(counts) else ""
    extremes = f" ({counts.min():,} to {counts.max():,})" if len(counts) > 1 else ""
    return "; ".join(filter(None, [mean + extremes, lost]))
