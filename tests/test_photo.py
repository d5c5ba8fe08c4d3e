"""`load_digit` on generated pictures. Set PHOTOS_PER_KIND for the figures in docs/photos.md."""

import os
import struct
import zlib

import digit_pictures as pictures
import numpy as np
import pytest
from digit_pictures import BALLPOINT, KINDS, PAINT, PHOTO
from PIL import Image, ImageDraw

import helpers
from helpers.photo import digit_stages, load_digit
from tools.cells import run_cells

PER_KIND = int(os.environ.get("PHOTOS_PER_KIND", 3))
pytestmark = pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")


@pytest.fixture(scope="module")
def digits():
    return helpers.load_mnist().test


@pytest.fixture(scope="module")
def classify():
    scope = run_cells("going_further", "setup", "quick")
    model = helpers.repeat(scope["train_quick"], seeds=[0])[0].model
    return lambda image: np.argmax(model.predict_on_batch(image[None]))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def likeness(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


def test_every_kind_is_read(tmp_path, digits, classify):
    misses = dict.fromkeys(KINDS, 0)
    for kind, style in KINDS.items():
        rng = np.random.default_rng(list(kind.encode()))
        refused = bare_misses = 0
        for index in rng.choice(len(digits.labels), PER_KIND, replace=False):
            image, label = digits.images[index], digits.labels[index]
            bare_misses += classify(image) != label
            try:
                path = pictures.save(tmp_path, [image], style, rng)
                misses[kind] += classify(load_digit(path)) != label
            except ValueError:
                refused += 1
        misses[kind] += refused
        print(f"{kind}: {misses[kind]} missed, {refused} of them refused; bare {bare_misses}")
    # A few pictures of each can only show a broken kind, or a broad decline from 96%.
    assert max(misses.values()) <= 0.7 * PER_KIND, misses
    assert sum(misses.values()) <= 0.08 * PER_KIND * len(KINDS), misses


def test_stages_lead_to_a_digit_in_mnist_form(tmp_path, digits, rng):
    path = pictures.save(tmp_path, digits.images[:1], BALLPOINT, rng)
    picture, *maps = digit_stages(path).values()
    assert (picture.dtype, picture.shape) == (np.uint8, (360, 480, 3))
    assert all(ink.ndim == 2 and ink.min() == 0 and ink.max() == 1 for ink in maps)
    digit = load_digit(path)
    assert (digit.dtype, digit.shape) == (np.float32, (28, 28, 1))
    np.testing.assert_array_equal(digit[..., 0], maps[-1])
    rows, columns = np.nonzero(maps[-1])
    assert max(np.ptp(rows), np.ptp(columns)) + 1 == 20
    centre = np.average([rows, columns], axis=1, weights=maps[-1][rows, columns])
    assert centre == pytest.approx([14, 14], abs=0.5)
    assert digit.sum() == pytest.approx(digits.images[0].sum(), rel=0.35)


def test_mnist_images_come_back_unchanged(tmp_path, digits):
    for image in digits.images[:100]:
        Image.fromarray(np.round(image[..., 0] * 255).astype(np.uint8)).save(tmp_path / "a.png")
        np.testing.assert_allclose(load_digit(tmp_path / "a.png"), image, atol=1e-6)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_undone(tmp_path, digits, rng, orientation):
    path = pictures.save(tmp_path, digits.images[:1], PHOTO, rng, orientation=orientation)
    assert likeness(load_digit(path), digits.images[0]) > 0.8


@pytest.mark.parametrize(
    "strokes",
    [
        [[(110, 60), (105, 120), (160, 130), (160, 180), (100, 190)], [(128, 58), (185, 52)]],
        [[(120, 60), (95, 140), (150, 140)], [(166, 70), (162, 200)]],
    ],
    ids=["five with a loose flag", "four in two strokes"],
)
def test_loose_strokes_are_kept_and_specks_dropped(tmp_path, strokes):
    page = Image.new("L", (480, 360), 255)
    pen = ImageDraw.Draw(page)
    for stroke in strokes:
        pen.line(stroke, 0, width=5)
    left, top, right, bottom = page.point(lambda level: 255 - level).getbbox()
    pen.circle((400, 300), 4, 0)
    page.save(tmp_path / "a.png")
    cut_out = digit_stages(tmp_path / "a.png")["Digit cut out"]
    assert cut_out.shape == pytest.approx((bottom - top, right - left), abs=3)


@pytest.mark.parametrize(
    "kind", ["paint", "black on transparent", "dim photo", "shadow", "table", "squared", "specks"]
)
def test_blank_page_is_refused(tmp_path, rng, kind):
    with pytest.raises(ValueError, match=r"picture\..*blank"):
        load_digit(pictures.save(tmp_path, [], KINDS[kind], rng))


@pytest.mark.parametrize("stacked", [False, True])
@pytest.mark.parametrize("count", [2, 3])
def test_several_digits_are_refused(tmp_path, digits, rng, count, stacked):
    with pytest.raises(ValueError, match="several digits"):
        load_digit(pictures.save(tmp_path, digits.images[:count], PHOTO, rng, stacked))


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (2, 3000), (28, 28)])
def test_degenerate_sizes_are_refused(tmp_path, size):
    Image.new("L", size).save(tmp_path / "a.png")
    with pytest.raises(ValueError, match="no digit found"):
        load_digit(tmp_path / "a.png")


def test_unreadable_files_are_named_with_the_cause(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "notes.png").write_text("seven")
    (tmp_path / "phone.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(64))
    causes = {
        "missing.png": "No such file",
        "folder": "directory",
        "notes.png": "not an image",
        "phone.heic": "HEIC.*JPEG",
    }
    for name, cause in causes.items():
        with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
            load_digit(tmp_path / name)


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "bmp", "webp"])
def test_truncated_file_is_refused(tmp_path, digits, rng, suffix):
    path = pictures.save(tmp_path, digits.images[:1], PHOTO.plus("", suffix=suffix), rng)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ValueError, match=f"picture.{suffix}: .*truncated"):
        load_digit(path)


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_tiny_thin_digit_in_twelve_megapixels(tmp_path, digits, rng, suffix):
    style = BALLPOINT if suffix == "jpg" else PAINT
    style = style.plus("", frame=(4000, 3000), height=(0.03, 0.03), pen=0.04)
    path = pictures.save(tmp_path, digits.images[:1], style, rng)
    assert likeness(load_digit(path), digits.images[0]) > 0.7


def test_fifty_megapixels_work(tmp_path, digits, rng):
    picture = pictures.draw(digits.images[:1], PHOTO, rng)
    picture.resize((8192, 6144), Image.Resampling.NEAREST).save(tmp_path / "large.jpg")
    assert likeness(load_digit(tmp_path / "large.jpg"), digits.images[0]) > 0.8


@pytest.mark.parametrize("side", [9_000, 10_000, 20_000])  # ours, Pillow's warning, Pillow's error
def test_larger_pictures_are_refused_from_the_header_alone(tmp_path, side):
    Image.new("L", (1, 1)).save(tmp_path / "huge.png")
    data = bytearray((tmp_path / "huge.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "huge.png").write_bytes(data)
    with pytest.raises(ValueError, match="more than 80 megapixels"):
        load_digit(tmp_path / "huge.png")
