"""Bring a reader's images and labels into the form that a network needs, or say why not."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.data import Split

SHAPE = (28, 28, 1)
# Scaled or standardised pixels stay far below this, and raw ones go far above it.
LARGEST_SCALED_PIXEL = 32


def checked(split: Split, model: Any = None) -> Split:
    """Float32 images in the shape and range that `model` takes, and one integer label for each."""
    images, labels = np.asarray(split[0]), as_labels(split[1])
    if len(images) != len(labels):
        raise ValueError(f"There are {len(images):,} images but {len(labels):,} labels.")
    outputs = getattr(model, "output_shape", [None])[-1]
    if outputs and labels.max() >= outputs:
        raise ValueError(
            f"A label is {labels.max()}, but the model has outputs for 0 to {outputs - 1} only."
        )
    return Split(_scaled(_shaped(images, model), model), labels)


def as_labels(values: ArrayLike) -> np.ndarray:
    """A flat array of class numbers, from a list, a column or one-hot rows."""
    labels = np.asarray(values)
    if labels.size == 0:
        raise ValueError("There are no labels.")
    if labels.ndim == 2:
        labels = labels.argmax(axis=1) if is_one_hot(labels) else labels[:, 0]
    is_numbers = labels.ndim == 1 and labels.dtype.kind in "biuf"
    if not is_numbers or (labels != np.abs(labels.round())).any():
        raise ValueError("Labels must be whole numbers from 0 up, or one-hot rows, one an image.")
    return labels.astype(np.int32)


def is_one_hot(labels: ArrayLike) -> bool:
    return np.ndim(labels) == 2 and np.shape(labels)[1] > 1


def _shaped(images: np.ndarray, model: Any) -> np.ndarray:
    given, wanted = images.shape[1:], getattr(model, "input_shape", ())[1:]
    if not wanted or None in wanted:  # any size will do, or we can't tell
        return images.reshape(-1, *SHAPE) if given in ((28, 28), (784,)) else images
    sides, wanted_sides = ([side for side in shape if side > 1] for shape in (given, wanted))
    is_flat = 1 in (len(sides), len(wanted_sides))
    if sides != wanted_sides and not (is_flat and math.prod(given) == math.prod(wanted)):
        raise ValueError(f"Each image has the shape {given}, but the model takes {wanted}.")
    return images.reshape(-1, *wanted)


def _scaled(images: np.ndarray, model: Any) -> np.ndarray:
    is_whole, peak = images.dtype.kind in "iu", images.max()
    if not np.isfinite(peak):
        raise ValueError("Some pixels are nan or infinite.")
    if peak <= (1 if is_whole else LARGEST_SCALED_PIXEL) or _scales_its_input(model):
        return images.astype(np.float32, copy=False)
    if not is_whole or peak > 255:
        raise ValueError(
            f"The pixels are {images.dtype} values up to {peak:g}. Give floats from 0 to 1 "
            "(divide by the largest possible value), or integers from 0 to 255."
        )
    return np.divide(images, 255, dtype=np.float32)


def _scales_its_input(model: Any) -> bool:
    """Whether a raw pixel is small by the time that it meets the first learnt weights."""
    if not hasattr(model, "input_shape"):
        return False
    import keras

    first = next((layer for layer in model.layers if layer.trainable_weights), model.layers[-1])
    # The `input` of a model within the model is its own, so take the output of the layer before.
    is_nested, at = isinstance(first, keras.Model), model.layers.index(first)
    arriving = (
        (model.layers[at - 1].output if at else model.inputs[0]) if is_nested else first.input
    )
    front = keras.Function(model.inputs[0], arriving)
    raw = np.full([side or 28 for side in (1, *model.input_shape[1:])], 255, np.float32)
    return np.abs(front(raw)).max() <= LARGEST_SCALED_PIXEL or _scales_its_input(first)
