"""Refuse data or runs that could give a wrong score. Nothing here guesses what was meant."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.data import Pair, Split

GREY_28_BY_28 = ((28, 28, 1), (28, 28), (784,))


def checked(split: Pair) -> Split:
    """The split as arrays, with its shapes, pixel values and labels as given."""
    images, labels = np.asarray(split[0]), np.asarray(split[1])
    if not 0 < len(images) == len(labels):
        raise ValueError(f"There are {len(images):,} images and {len(labels):,} labels.")
    if images.dtype.kind != "f":
        raise ValueError(
            f"The pixels are {images.dtype}, but must be floats. For a model that takes 0 to 1, "
            'give `images / 255`. For one that takes 0 to 255, give `images.astype("float32")`.'
        )
    if not np.isfinite(images).all():
        raise ValueError("Some pixels are nan or infinite.")
    return Split(images.astype(np.float32, copy=False), labels)


def as_labels(values: ArrayLike, classes: int | None = None) -> np.ndarray:
    """Class numbers, from a list or a column, or from one-hot rows with a place for each class."""
    labels = np.asarray(values)
    if labels.size == 0 or labels.dtype.kind not in "biuf" or labels.min() < 0:
        raise ValueError("Labels must be whole numbers from 0 up.")
    if labels.shape[1:] == (1,):
        labels = labels[:, 0]
    elif labels.shape[1:] == (classes,) and np.allclose(labels.sum(axis=1), 1, atol=0.01):
        labels = labels.argmax(axis=1)
    if labels.ndim != 1 or (labels % 1).any():
        rows = f", or one-hot rows of {classes}" if classes else ""
        raise ValueError(f"Labels must be whole numbers{rows}. These have shape {labels.shape}.")
    if classes and labels.max() >= classes:
        raise ValueError(f"A label is {labels.max()}, but classes run from 0 to {classes - 1}.")
    return labels.astype(int)


def require_own_weights(runs: Iterable[Any]) -> None:
    """A `History` holds no weights: it points to a model, which later training changes."""
    parts = [id(part) for run in runs for part in (run.model, *run.model.trainable_weights)]
    if len(set(parts)) < len(parts):
        raise ValueError(
            "Two runs trained the same weights, so both would get the last run's score. Build the "
            "model and its layers inside the training function, or score before the next `fit`."
        )
