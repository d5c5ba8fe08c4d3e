"""Read the data that ships with the book, or another set in MNIST's IDX format."""

import gzip
import json
import math
import os
import struct
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

PACKAGED = Path(__file__).with_name("mnist")
VALIDATION_SIZE = 5_000
MAX_IMAGES = 1_000_000  # EMNIST's largest split has about 700,000
OTHER_FORMS = 'For an .npz, a CSV or pictures, see the page "Your own data".'

Pair = tuple[np.ndarray, np.ndarray]


class Split(NamedTuple):
    """Images and their labels. From `load_mnist`, images are float32, N×28×28×1, from 0 to 1.

    A plain `(images, labels)` tuple also serves as a split. Float pixels are used as given, in any
    shape and range. Integer pixels raise a `ValueError`, as only you know what your model takes.
    """

    images: np.ndarray
    labels: np.ndarray

    def first(self, count: int) -> "Split":
        """The first `count` examples."""
        if not 0 < count <= len(self.labels):
            raise ValueError(f"Asked for {count} examples; choose from 1 to {len(self.labels)}.")
        return Split(self.images[:count], self.labels[:count])


class Mnist(NamedTuple):
    train: Split
    validation: Split
    test: Split


def load_mnist(folder: str | os.PathLike[str] | None = None) -> Mnist:
    """MNIST as `.train` (55,000), `.validation` (5,000) and `.test` (10,000), each a `Split`.

    `folder` holds another 28×28 set under MNIST's four file names, compressed or not, up to two
    folders down. A file may list up to 1,000,000 items. A missing file raises `FileNotFoundError`,
    and a damaged or mismatched one `ValueError`.

    The validation set is the first 5,000 training images. If those are not typical, as in a set
    that is sorted by class, the images are first shuffled, in the same way every time.
    """
    root = PACKAGED if folder is None else Path(folder).expanduser()
    if root.is_file() or root.suffix.lower() in (".npz", ".csv"):
        raise ValueError(f"{root} is not a folder of IDX files. {OTHER_FORMS}")
    pixels, labels = _typical_first(*_read_split(root, "train", at_least=VALIDATION_SIZE + 1))
    return Mnist(
        train=_scaled(pixels[VALIDATION_SIZE:], labels[VALIDATION_SIZE:]),
        validation=_scaled(pixels[:VALIDATION_SIZE], labels[:VALIDATION_SIZE]),
        test=_scaled(*_read_split(root, "t10k")),
    )


def load_raw_mnist() -> tuple[Pair, Pair]:
    """What `keras.datasets.mnist.load_data()` returns, with no download.

    That is (images, labels) for 60,000 training and 10,000 test digits. Images are N×28×28
    integers from 0 to 255.
    """
    return _read_split(PACKAGED, "train"), _read_split(PACKAGED, "t10k")


def load_clothes() -> Pair:
    """3,000 pictures of clothes from Fashion-MNIST, 300 of each of ten kinds.

    Returns `(images, labels)`. Images are 3000×28×28 integers from 0 to 255, light on black, and
    each label is a name such as `"sandal"`.
    """
    with np.load(Path(__file__).with_name("fashion") / "sample.npz") as sample:
        return sample["images"], sample["labels"]


def load_tf1_runs() -> dict[str, Any]:
    """Accuracies, from 0 to 1, recorded from the three posts' own code on TensorFlow 1.15.5.

    - `["post1"]` has "test_accuracy": for each run, a list with a value at each "step".
    - `["post2"]` has "test_accuracy" and "train_accuracy" in the same form, at each "epoch".
    - `["post3"]` has "final_test_accuracy": one value for each run.
    """
    return json.loads((Path(__file__).with_name("reference") / "tf1_runs.json").read_bytes())


def _read_split(root: Path, prefix: str, at_least: int = 1) -> Pair:
    image_path, label_path = _find(root, f"{prefix}-images", 3), _find(root, f"{prefix}-labels", 1)
    pixels, labels = _read_idx(image_path, (28, 28)), _read_idx(label_path, ())
    if len(pixels) != len(labels):
        raise ValueError(
            f"{image_path} has {len(pixels)} images, but {label_path} has {len(labels)} labels."
        )
    if len(pixels) < at_least:
        raise ValueError(f"{image_path} has {len(pixels)} images; at least {at_least} are needed.")
    return pixels, labels


def _typical_first(pixels: np.ndarray, labels: np.ndarray) -> Pair:
    everywhere = np.bincount(labels) / len(labels)
    first = np.bincount(labels[:VALIDATION_SIZE], minlength=len(everywhere)) / VALIDATION_SIZE
    if np.abs(first - everywhere).sum() < 0.2:  # chance alone gives about 0.04 with ten classes
        return pixels, labels
    order = np.random.default_rng(0).permutation(len(labels))
    return pixels[order], labels[order]


def _scaled(pixels: np.ndarray, labels: np.ndarray) -> Split:
    return Split(np.divide(pixels[..., None], 255, dtype=np.float32), labels.astype(np.int32))


def _find(root: Path, stem: str, rank: int) -> Path:
    # Some unpackers write "train-images.idx3-ubyte", with a dot.
    names = [f"{stem}{joint}idx{rank}-ubyte{end}" for joint in "-." for end in ("", ".gz")]
    # Kaggle gives each file a folder, and torchvision keeps them in MNIST/raw.
    for depth in ("", "*/", "*/*/"):
        found = [path for name in names for path in root.glob(depth + name) if path.is_file()]
        if len(folders := sorted({str(path.parent) for path in found})) > 1:
            raise ValueError(f"{root} holds several data sets. Name one of: {', '.join(folders)}.")
        if found:
            return found[0]
    raise FileNotFoundError(f"{root / names[0]} is missing, with or without .gz. {OTHER_FORMS}")


def _read_idx(path: Path, item_shape: tuple[int, ...]) -> np.ndarray:
    rank = 1 + len(item_shape)
    with path.open("rb") as raw:
        # Browsers unpack downloads and keep the .gz, so the name says nothing.
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        try:
            magic, count, *shape = struct.unpack(f">{1 + rank}I", file.read(4 + 4 * rank))
            if magic != 0x800 + rank:
                raise ValueError(f"{path} is not an IDX file of {'images' if shape else 'labels'}.")
            if tuple(shape) != item_shape:
                raise ValueError(f"{path} holds images of {shape[0]}×{shape[1]}, not 28×28.")
            if count > MAX_IMAGES:
                raise ValueError(f"{path} lists {count:,} items; the limit is {MAX_IMAGES:,}.")
            size = count * math.prod(shape)
            body = file.read(size + 1)
        except (EOFError, struct.error, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"{path} is truncated or damaged: {error}") from error
    if len(body) != size:
        fault = "is truncated" if len(body) < size else "has extra bytes"
        raise ValueError(f"{path} {fault}: its header promises {size:,} bytes of data.")
    return np.frombuffer(body, np.uint8).reshape(count, *shape).copy()  # which can be written to
