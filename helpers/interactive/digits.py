"""Choose the images that a figure carries, and pack them as static/packed.js expects."""

import base64
import gzip
from typing import Any

import numpy as np

from helpers.checks import GREY_28_BY_28, as_labels, checked
from helpers.data import Mnist, Pair, Split

PLAYGROUND_IMAGES = {"train": 10_000, "validation": 2_000}


def typical_digits(samples: Split) -> list[dict[str, Any]]:
    """For each class, the image nearest to its average: the test set's first 5 looks like a 6."""
    images, labels = _rows(samples, "samples", at_least=1)
    examples = []
    for digit in np.unique(labels).tolist():
        group = images[labels == digit]
        typical = group[np.linalg.norm(group - group.mean(0), axis=1).argmin()]
        examples.append({"digit": digit, "pixels": (255 * typical).round().astype(int).tolist()})
    return examples


def pack_digits(mnist: Mnist) -> dict[str, dict[str, str]]:
    """The playground's images, in random order, at 16 levels of grey and two pixels to a byte."""
    if not all(hasattr(mnist, name) for name in PLAYGROUND_IMAGES):
        raise ValueError("The playground needs all that load_mnist returns, not one split.")
    packed = {}
    for name, count in PLAYGROUND_IMAGES.items():
        images, labels = _rows(getattr(mnist, name), f"mnist.{name}", at_least=count, classes=10)
        chosen = np.random.default_rng(0).permutation(len(labels))[:count]
        levels = (15 * images[chosen]).round().astype(np.uint8)
        pairs = 16 * levels[:, ::2] + levels[:, 1::2]
        packed[name] = {
            "images": as_text(gzip.compress(pairs.tobytes(), compresslevel=6, mtime=0)),
            "labels": as_text(labels[chosen].astype(np.uint8).tobytes()),
        }
    return packed


def as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _rows(split: Split, name: str, at_least: int, classes: int | None = None) -> Pair:
    """The images as N×784 values from 0 to 1, and their N labels."""
    images, labels = checked(split)
    if images.shape[1:] not in GREY_28_BY_28:
        raise ValueError(f"The images of {name} must be 28×28, but have the shape {images.shape}.")
    if len(images) < at_least:
        raise ValueError(f"{name} has {len(images):,} images; the figure needs {at_least:,}.")
    if not (images.min() >= 0 and images.max() <= 1):
        raise ValueError(f"The pixels of {name} must be from 0 to 1.")
    return images.reshape(-1, 784), as_labels(labels, classes)
