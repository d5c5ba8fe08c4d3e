"""Figures made of images: digits, filters, feature maps and the confusion matrix."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.canvas import WIDTH, finish, plain
from helpers.checks import as_labels


def show_images(
    images: Sequence[np.ndarray], captions: Sequence[Any], title: str, columns: int = 10
) -> None:
    """A grid of images, with a caption above each."""
    if not 0 < len(images) <= len(captions):
        raise ValueError(f"There are {len(images)} images and {len(captions)} captions.")
    columns = min(columns, len(images))
    rows = -(-len(images) // columns)
    lines = 1 + max(str(caption).count("\n") for caption in captions)
    height = 0.5 + rows * (min(WIDTH / columns, 2) + 0.22 * lines)
    figure, grid = plt.subplots(rows, columns, figsize=(WIDTH, height), squeeze=False)
    for axes in grid.flat[len(images) :]:
        axes.set_visible(False)
    for axes, image, caption in zip(grid.flat, images, captions, strict=False):
        _draw(axes, np.squeeze(image))
        axes.set_title(plain(caption), pad=3)
    finish(figure, title)


def show_rows(rows: Mapping[str, np.ndarray], title: str) -> None:
    """One labelled strip for each of `{name: images}`."""
    heights = [0.85 * WIDTH / len(images) for images in rows.values()]
    size = WIDTH, 0.55 + sum(heights) + 0.08 * len(rows)
    figure, grid = plt.subplots(len(rows), figsize=size, height_ratios=heights, squeeze=False)
    for axes, (name, images) in zip(grid.flat, rows.items(), strict=True):
        stack = np.reshape(images, np.shape(images)[:3])
        # One wide image draws several times faster than an axes for each.
        _draw(axes, np.hstack(list(stack)))
        edges = stack.shape[2] * np.arange(1, len(stack)) - 0.5
        for colour, width in (("grey", 4), ("white", 2.4)):
            axes.vlines(edges, -0.5, stack.shape[1] - 0.5, color=colour, linewidth=width)
        axes.set_ylabel(plain(name), rotation=0, ha="right", va="center")
    finish(figure, title)


def plot_confusion(labels: ArrayLike, guesses: ArrayLike, title: str) -> None:
    """Count each pair of true and predicted digit. Only the mistakes are shaded."""
    labels, guesses = as_labels(labels), as_labels(guesses)
    if len(labels) != len(guesses):
        raise ValueError(f"There are {len(labels):,} labels but {len(guesses):,} guesses.")
    classes = max(10, labels.max() + 1, guesses.max() + 1)
    counts = np.bincount(classes * labels + guesses, minlength=classes**2).reshape(classes, -1)
    wrong = counts * (1 - np.eye(classes))
    figure, axes = plt.subplots(figsize=(WIDTH, WIDTH))
    axes.imshow(wrong, cmap="Oranges", vmin=0, vmax=1.6 * max(wrong.max(), 1))
    for true, guess in np.argwhere(counts):
        axes.text(guess, true, str(counts[true, guess]), ha="center", va="center")
    ticks = range(classes)
    axes.set(xticks=ticks, yticks=ticks, xlabel="Predicted digit", ylabel="True digit")
    axes.grid(False)
    finish(figure, title)


def _draw(axes: Axes, image: np.ndarray) -> None:
    """Ink is dark. Where there are negative values, they are blue and positive ones red."""
    peak, signed = float(np.abs(image).max()) or 1.0, image.min() < 0
    axes.imshow(image, cmap="RdBu_r" if signed else None, vmin=-peak if signed else 0, vmax=peak)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="grey")
