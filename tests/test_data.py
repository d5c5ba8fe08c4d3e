import gzip
import hashlib
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import helpers

PACKAGED = Path(helpers.__file__).with_name("mnist")
IMAGES, LABELS = "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"


def idx(array):
    return struct.pack(f">{1 + array.ndim}I", 0x800 + array.ndim, *array.shape) + array.tobytes()


def blank(*shape):
    return idx(np.zeros(shape, np.uint8))


@pytest.fixture
def folder(tmp_path):
    for prefix, count in [("train", 5003), ("t10k", 4)]:
        numbers = np.arange(count).astype(np.uint8)
        images = np.broadcast_to(numbers[:, None, None], (count, 28, 28))
        (tmp_path / f"{prefix}-images-idx3-ubyte").write_bytes(idx(images))
        (tmp_path / f"{prefix}-labels-idx1-ubyte").write_bytes(idx(numbers % 10))
    return tmp_path


def test_the_posts_split(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mnist = helpers.load_mnist()
    for split, count in zip(mnist, [55_000, 5_000, 10_000], strict=True):
        assert split.images.shape == (count, 28, 28, 1) and split.images.dtype == np.float32
        assert (split.images.min(), split.images.max()) == (0, 1)
        assert split.labels.shape == (count,) and split.labels.dtype.kind == "i"
    assert [split.labels[:3].tolist() for split in mnist] == [[7, 3, 4], [5, 0, 4], [7, 2, 1]]


def test_packaged_files_have_the_published_checksums():
    credit = (PACKAGED / "README.md").read_text(encoding="utf-8")
    digests = [
        f"{hashlib.sha256(gzip.decompress(file.read_bytes())).hexdigest()}  {file.stem}"
        for file in PACKAGED.glob("*.gz")
    ]
    assert len(digests) == 4 and all(line in credit for line in digests)


def test_loading_data_does_not_import_tensorflow():
    code = "import sys, helpers; helpers.load_mnist(); sys.exit('tensorflow' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", [IMAGES, f"{IMAGES}.gz", "t10k-images.idx3-ubyte"])
def test_files_as_people_save_them(folder, name, pack):
    file = (folder / IMAGES).rename(folder / name)
    file.write_bytes(pack(file.read_bytes()))
    mnist = helpers.load_mnist(str(folder))
    assert [len(split.labels) for split in mnist] == [3, 5000, 4]
    np.testing.assert_allclose(mnist.test.images[:, 0, 0, 0], np.arange(4) / 255)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (IMAGES, b"", "truncated"),
        (IMAGES, blank(4, 28, 28)[:-1], "truncated"),
        (IMAGES, gzip.compress(blank(4, 28, 28))[:-6], "truncated"),
        (IMAGES, blank(4, 28, 28) + b"x", "extra bytes"),
        (IMAGES, b"<html>404 Not Found</html>", "not an IDX file of images"),
        (IMAGES, blank(4, 32, 32), "32×32"),
        (IMAGES, struct.pack(">4I", 0x803, 2**31, 28, 28), "limit"),
        (LABELS, blank(4, 28, 28), "not an IDX file of labels"),
        (LABELS, blank(5), "5 labels"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else value,
)
def test_a_bad_file_is_named_with_its_fault(folder, name, content, cause):
    (folder / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        helpers.load_mnist(folder)


def test_a_missing_file_is_named(folder):
    (folder / LABELS).unlink()
    with pytest.raises(FileNotFoundError, match=f"{LABELS} is missing"):
        helpers.load_mnist(folder)


def test_too_few_images_to_split(folder):
    (folder / "train-images-idx3-ubyte").write_bytes(blank(9, 28, 28))
    (folder / "train-labels-idx1-ubyte").write_bytes(blank(9))
    with pytest.raises(ValueError, match="at least 5001"):
        helpers.load_mnist(folder)


def test_first_refuses_more_than_there_is(folder):
    with pytest.raises(ValueError, match="from 1 to 4"):
        helpers.load_mnist(folder).test.first(5)


def test_raw_mnist_is_the_same_digits_as_integers():
    (images, labels), (test_images, _) = helpers.load_raw_mnist()
    assert (images.shape, test_images.shape) == ((60_000, 28, 28), (10_000, 28, 28))
    assert images.dtype == labels.dtype == np.uint8 and images.flags.writeable
    assert np.allclose(images[:5000] / 255, helpers.load_mnist().validation.images[..., 0])


@pytest.mark.parametrize("place", ["{name}", "MNIST/raw"], ids=["Kaggle", "torchvision"])
def test_files_in_inner_folders_are_found(folder, tmp_path_factory, place):
    root = tmp_path_factory.mktemp("download")
    for file in folder.iterdir():
        (root / place.format(name=file.name)).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, root / place.format(name=file.name))
    assert helpers.load_mnist(root).test.labels.tolist() == [0, 1, 2, 3]


def test_two_sets_in_one_folder_are_not_guessed_between(folder, tmp_path_factory):
    root = tmp_path_factory.mktemp("download")
    for name in ("MNIST", "FashionMNIST"):
        shutil.copytree(folder, root / name / "raw")
    with pytest.raises(ValueError, match="several data sets.*FashionMNIST"):
        helpers.load_mnist(root)


def test_a_set_sorted_by_class_gets_a_typical_validation_set(folder):
    labels = np.repeat(np.arange(10, dtype=np.uint8), 1000)
    images = np.broadcast_to(labels[:, None, None], (len(labels), 28, 28))
    (folder / "train-images-idx3-ubyte").write_bytes(idx(images))
    (folder / "train-labels-idx1-ubyte").write_bytes(idx(labels))
    validation = helpers.load_mnist(folder).validation
    assert np.bincount(validation.labels, minlength=10).min() > 400
    assert np.allclose(255 * validation.images[:, 0, 0, 0], validation.labels)


@pytest.mark.parametrize("name", ["mnist.npz", "train.csv"])
def test_other_formats_are_sent_to_their_page(tmp_path, name):
    (tmp_path / name).touch()
    for path in (tmp_path, tmp_path / name):
        with pytest.raises((ValueError, FileNotFoundError), match="Your own data"):
            helpers.load_mnist(path)
