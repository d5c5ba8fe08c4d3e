"""Figures made of images: digits, filters, feature maps and the confusion matrix."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.textpath import TextPath
from numpy.typing import ArrayLike

from helpers.canvas import WIDTH, finish, plain
from helpers.checks import as_labels

MOST_IMAGES = 60


def show_images(
    images: Sequence[np.ndarray], captions: Sequence[Any], title: str, columns: int = 10
) -> None:
    """A grid of the first 60 images, each under its caption. Long captions get fewer `columns`.

    An image is H×W, H×W×1 or, in colour, H×W×3, with any values. In a grey one the largest value
    is black; if any is negative, negative values are blue and positive ones red.
    """
    if not 0 < len(images) <= len(captions):
        raise ValueError(f"There are {len(images)} images and {len(captions)} captions.")
    if len(images) > MOST_IMAGES:
        title += f"\n(the first {MOST_IMAGES} of {len(images):,})"
    images = [_picture(image) for image in images[:MOST_IMAGES]]
    captions = [plain(caption, 20) for caption in captions[: len(images)]]
    (width, lines), asked = _extent(captions), min(columns, len(images))
    size = 11 if asked * (11 * width + 8) < 72 * WIDTH else 9
    columns = min(asked, int(72 * WIDTH / (size * width + 8)))
    rows, aspect = -(-len(images) // columns), max(len(i) / i.shape[1] for i in images)
    tallest = min(aspect * WIDTH / columns, 2 if columns == asked else 0.9)
    height = 0.5 + rows * (tallest + 0.02 * size * lines)
    figure = plt.figure(figsize=(WIDTH, height))
    for place, (image, caption) in enumerate(zip(images, captions, strict=True), 1):
        _draw(figure.add_subplot(rows, columns, place), image).set_title(caption, pad=3, size=size)
    finish(figure, title)


def show_rows(rows: Mapping[str, np.ndarray], title: str) -> None:
    """A strip for each of `{name: images of one size}`, drawn as in `show_images`."""
    # One wide image draws several times faster than an axes for each.
    strips = [np.hstack([_picture(image) for image in images]) for images in rows.values()]
    heights = [min(0.85 * WIDTH * len(strip) / strip.shape[1], 2) for strip in strips]
    size = WIDTH, 0.55 + sum(heights) + 0.08 * len(rows)
    figure, grid = plt.subplots(len(rows), figsize=size, height_ratios=heights, squeeze=False)
    for axes, strip, (name, images) in zip(grid.flat, strips, rows.items(), strict=True):
        _draw(axes, strip).set_ylabel(plain(name, 20), rotation=0, ha="right", va="center")
        edges = np.linspace(0, strip.shape[1], len(images) + 1)[1:-1] - 0.5
        for colour, width in (("grey", 4), ("white", 2.4)):
            axes.vlines(edges, -0.5, len(strip) - 0.5, color=colour, linewidth=width)
    finish(figure, title)


def plot_confusion(
    labels: ArrayLike, guesses: ArrayLike, title: str, names: Sequence[str] | None = None
) -> None:
    """Count each pair of true and predicted class number. Only the mistakes are shaded.

    `names[n]` is shown for class `n`. Where the counts would not fit, a colour bar replaces them.
    """
    known = None if names is None else len(names)
    labels, guesses = as_labels(labels, known), as_labels(guesses, known)
    if len(labels) != len(guesses):
        raise ValueError(f"There are {len(labels):,} labels but {len(guesses):,} guesses.")
    shown = range(1 + max(labels.max(), guesses.max())) if names is None else names
    ticks, classes = [plain(name, 16 if len(shown) <= 12 else 52) for name in shown], len(shown)
    counts = np.bincount(classes * labels + guesses, minlength=classes**2).reshape(classes, -1)
    wrong = counts * (1 - np.eye(classes))
    # The names and the grid share about 360 points, and a name is no higher than its row.
    width, lines = _extent(ticks)
    size = min(11, 360 / (width + 1.25 * lines * classes))
    count_size = min(11, (360 - size * width) / classes / (0.7 * len(str(counts.max()))))
    figure, axes = plt.subplots(figsize=(WIDTH, WIDTH + 0.7 * (count_size < 6)))
    shades = axes.imshow(wrong, cmap="Oranges", vmin=0, vmax=1.6 * max(wrong.max(), 1))
    if count_size < 6:
        bar = figure.colorbar(shades, location="top", aspect=40, label="Mistakes")
        bar.ax.locator_params("x", integer=True)
    else:
        for true, guess in np.argwhere(counts):
            axes.text(guess, true, counts[true, guess], ha="center", va="center", size=count_size)
    axes.set_xticks(range(classes), ticks, size=size, rotation=90 * (width > 1.1 * lines))
    axes.set_yticks(range(classes), ticks, size=size)
    axes.set(xlabel="Predicted label", ylabel="True label")
    axes.grid(False)
    finish(figure, title)


def _extent(texts: list[str]) -> tuple[float, int]:
    """The width of the widest line, in font sizes, and the most lines in a text."""
    lines = {line for text in texts for line in text.splitlines() if line.strip()}
    widths = [TextPath((0, 0), line, size=1).vertices[:, 0].max() for line in lines]
    return max(widths, default=0), 1 + max(text.count("\n") for text in texts)


def _picture(image: ArrayLike) -> np.ndarray:
    pixels = np.squeeze(image) if np.ndim(image) > 2 else np.asarray(image)
    if pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,), (4,)):
        raise ValueError(f"An image must be H×W, H×W×1 or H×W×3, not {np.shape(image)}.")
    return pixels / (255 if pixels.dtype == np.uint8 else 1)


def _draw(axes: Axes, image: np.ndarray) -> Axes:
    finite = image[np.isfinite(image)]
    low, peak = finite.min(initial=0), np.abs(finite).max(initial=0) or 1
    if image.ndim == 3:  # colours outside 0 to 1 are squeezed to fit
        image = (image - low) / (finite.max(initial=1) - low)
    axes.imshow(image, cmap="RdBu_r" if low else None, vmin=-peak if low else 0, vmax=peak)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="grey")
    return axes
