"""Feed a split to Keras in batches, distorted if asked."""

import sys
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from helpers.checks import SHAPE, checked, is_one_hot
from helpers.data import Split


def batches(
    split: Split, size: int, distortion: float = 0.0, model: keras.Model | None = None
) -> tf.data.Dataset:
    """Endless training batches, shuffled anew on each pass; the Keras seed fixes the order.

    At a `distortion` of 1, each image is stretched and slanted by up to 20% on each axis, and
    shifted by up to 2 pixels. That needs 28×28 images.

    Integer pixels, flat images and one-hot labels are converted to suit `model`: by default, the
    calling code's variable of that name, or its only Keras model. Where there is none, pixels run
    from 0 to 1, images are 28×28×1, and one-hot labels stay one-hot.
    """
    if size < 1:
        raise ValueError(f"The batch size must be at least 1, not {size}.")
    all_images, all_labels = _ready(split, model)
    shape = all_images.shape[1:]
    if distortion and shape not in (SHAPE, (28, 28), (784,)):
        raise ValueError(f"Distortion needs grey images of 28×28, not of the shape {shape}.")

    # Fetching a batch at once beats shuffling single images, and doing so in NumPy spares
    # TensorFlow a copy of the whole split for each run.
    def take(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return all_images[rows], all_labels[rows]

    @tf.autograph.experimental.do_not_convert
    def fetch(rows: tf.Tensor, seed: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        types = [all_images.dtype, all_labels.dtype]
        images, labels = tf.numpy_function(take, [rows], types, stateful=False)
        if distortion:
            images = _distort(tf.reshape(images, (size, *SHAPE)), distortion, seed)
        labels.set_shape((size, *all_labels.shape[1:]))
        return tf.reshape(images, (size, *shape)), labels

    count = len(all_labels)
    rows = tf.data.Dataset.range(count).shuffle(count).repeat().batch(size, drop_remainder=True)
    return _untuned(tf.data.Dataset.zip(rows, tf.data.Dataset.random()).map(fetch).prefetch(2))


def in_order(split: Split, size: int = 500, model: keras.Model | None = None) -> tf.data.Dataset:
    """One pass over a split, for `validation_data`. It suits `model` as `batches` does."""
    ready = tuple(_ready(split, model))
    return _untuned(tf.data.Dataset.from_tensor_slices(ready).batch(size).cache())


def _ready(split: Split, model: keras.Model | None) -> Split:
    images, labels = np.asarray(split[0]), np.asarray(split[1])
    is_usual = images.shape[1:] == SHAPE and images.dtype.kind == "f" and images.max(initial=0) <= 1
    is_usual = is_usual and labels.ndim == 1 and np.isin(labels, range(10)).all()
    if model is None and not is_usual:
        # A dataset can't see what it feeds, and only the model shows what such data should become.
        model = _model_among(sys._getframe(2).f_locals)
    clean = checked(Split(images, labels), model)
    loss = getattr(model, "loss", None)
    if is_one_hot(labels) and "sparse" not in str(getattr(loss, "name", loss)).lower():
        return Split(clean.images, labels.astype(np.float32, copy=False))
    return clean


def _model_among(variables: dict[str, Any]) -> keras.Model | None:
    models = {name: value for name, value in variables.items() if isinstance(value, keras.Model)}
    return next(iter(models.values())) if len(models) == 1 else models.get("model")


def _untuned(dataset: tf.data.Dataset) -> tf.data.Dataset:
    # The tuning thread sleeps for ever longer, and `fit` cannot return until it wakes.
    options = tf.data.Options()
    options.autotune.enabled = False
    return dataset.with_options(options)


def _distort(images: tf.Tensor, strength: float, seed: tf.Tensor) -> tf.Tensor:
    """Turn, stretch, slant and shift each image by its own random affine map."""
    limits = strength * np.array([0.2, 0.2, 2.0, 0.2, 0.2, 2.0], np.float32)
    draws = tf.random.stateless_uniform([images.shape[0], 6], [seed, 0], -1, 1)
    xx, xy, right, yx, yy, down = tf.unstack(draws * limits, axis=1)
    centre, zero = 13.5, tf.zeros_like(xx)
    maps = [1 + xx, xy, right - centre * (xx + xy), yx, 1 + yy, down - centre * (yx + yy)]
    return tf.raw_ops.ImageProjectiveTransformV3(
        images=images,
        transforms=tf.stack([*maps, zero, zero], axis=1),
        output_shape=[28, 28],
        fill_value=0.0,
        interpolation="BILINEAR",
    )
