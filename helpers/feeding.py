"""Feed a split to Keras in batches, distorted if asked."""

import numpy as np
import tensorflow as tf

from helpers.checks import GREY_28_BY_28, checked
from helpers.data import Pair


def batches(split: Pair, size: int, distortion: float = 0.0) -> tf.data.Dataset:
    """Endless batches of `size` examples, shuffled anew on each pass, as the Keras seed decides.

    `split` is `(images, labels)`, with float pixels. Both are passed on as given. Give `fit` a
    `steps_per_epoch`, or end the batches with `.take(steps)`.

    At a `distortion` of 1, each image is stretched and slanted by up to 20% on each axis, and
    shifted by up to 2 pixels. That needs grey 28×28 images.
    """
    if size < 1:
        raise ValueError(f"The batch size must be at least 1, not {size}.")
    all_images, all_labels = checked(split)
    shape = all_images.shape[1:]
    if distortion and shape not in GREY_28_BY_28:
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
            images = _distort(tf.reshape(images, (size, 28, 28, 1)), distortion, seed)
        labels.set_shape((size, *all_labels.shape[1:]))
        return tf.reshape(images, (size, *shape)), labels

    count = len(all_labels)
    rows = tf.data.Dataset.range(count).shuffle(count).repeat().batch(size, drop_remainder=True)
    return _untuned(tf.data.Dataset.zip(rows, tf.data.Dataset.random()).map(fetch).prefetch(2))


def in_order(split: Pair, size: int = 500) -> tf.data.Dataset:
    """One pass over `(images, labels)`, as given, in batches of `size`, for `validation_data`."""
    return _untuned(tf.data.Dataset.from_tensor_slices(tuple(checked(split))).batch(size).cache())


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
