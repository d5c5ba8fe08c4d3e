"""What `load_digit` and `load_digits` find in generated pictures, judged without a network."""

import subprocess
import sys

import digit_pictures as pictures
import numpy as np
import pytest
from digit_pictures import BALLPOINT, DIGITS, KINDS, PAINT, PHOTO, SHEET, likeness
from PIL import Image, ImageDraw

from helpers import digit_stages, load_digit, load_digits
from tools import ROOT

FIVE_WITH_A_LOOSE_FLAG = [
    [(110, 60), (105, 120), (160, 130), (160, 180), (100, 190)],
    [(128, 58), (185, 52)],
]
FOUR_IN_TWO_STROKES = [[(120, 60), (95, 140), (150, 140)], [(166, 70), (162, 200)]]
ONE = [[(105, 60), (100, 195)]]
RING = [[(145 + 45 * np.cos(t), 128 + 68 * np.sin(t)) for t in np.linspace(0, 2 * np.pi, 40)]]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def drawing(folder, *placed):
    """A file with each list of strokes drawn at its distance from the left."""
    page = Image.new("L", (900, 300), 255)
    for strokes, shift in placed:
        for stroke in strokes:
            ImageDraw.Draw(page).line([(x + shift, y) for x, y in stroke], 0, width=5)
    page.save(folder / "drawing.png")
    return folder / "drawing.png"


def test_tensorflow_is_not_imported():
    code = "import sys, helpers.photo; sys.exit('tensorflow' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_stages_lead_to_a_digit_in_mnist_form(tmp_path, rng):
    path = pictures.save(tmp_path, DIGITS.images[:1], BALLPOINT, rng)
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
    assert digit.sum() == pytest.approx(DIGITS.images[0].sum(), rel=0.35)


def test_mnist_images_come_back_unchanged(tmp_path):
    for image in DIGITS.images[:100]:
        Image.fromarray(np.round(image[..., 0] * 255).astype(np.uint8)).save(tmp_path / "a.png")
        np.testing.assert_allclose(load_digit(tmp_path / "a.png"), image, atol=1e-6)


@pytest.mark.parametrize(
    "strokes",
    [
        FIVE_WITH_A_LOOSE_FLAG,
        FOUR_IN_TWO_STROKES,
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


# Hard cases: twice the grain joins into a digit's shape, and once a sliver of table looks like a 1.
@pytest.mark.parametrize(
    ("kind", "seed"), [("note on a table", 11), ("note on a table", 19), ("table", 142)]
)
def test_a_wooden_table_is_no_digit(tmp_path, kind, seed):
    with pytest.raises(ValueError, match="blank"):
        load_digits(pictures.save(tmp_path, [], KINDS[kind], np.random.default_rng(seed)))


@pytest.mark.parametrize("stacked", [False, True])
@pytest.mark.parametrize("count", [2, 3])
def test_several_digits_are_refused(tmp_path, rng, count, stacked):
    with pytest.raises(ValueError, match="several digits.*load_digits"):
        load_digit(pictures.save(tmp_path, DIGITS.images[:count], PHOTO, rng, stacked))


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (2, 3000), (28, 28)])
def test_degenerate_sizes_are_refused(tmp_path, size):
    Image.new("L", size).save(tmp_path / "a.png")
    with pytest.raises(ValueError, match="no digit found"):
        load_digit(tmp_path / "a.png")


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_tiny_thin_digit_in_twelve_megapixels(tmp_path, rng, suffix):
    style = BALLPOINT if suffix == "jpg" else PAINT
    style = style.plus("", frame=(4000, 3000), height=(0.03, 0.03), pen=0.04)
    path = pictures.save(tmp_path, DIGITS.images[:1], style, rng)
    assert likeness(load_digit(path), DIGITS.images[0]) > 0.7


def test_rows_come_in_reading_order_and_in_mnist_form(tmp_path, rng):
    written = [DIGITS.images[:5], DIGITS.images[10:12], DIGITS.images[20:24]]
    rows = load_digits(pictures.save_page(tmp_path, written, SHEET.plus("sloping"), rng)[0])
    assert [(row.dtype, row.shape) for row in rows] == [(np.float32, w.shape) for w in written]
    assert min(map(likeness, np.concatenate(rows), np.concatenate(written))) > 0.6


def test_one_digit_is_the_same_from_both_functions(tmp_path, rng):
    path = pictures.save(tmp_path, DIGITS.images[:1], BALLPOINT, rng)
    np.testing.assert_array_equal(load_digits(path), [[load_digit(path)]])


def test_loose_strokes_stay_with_their_own_digit(tmp_path):
    number = [(FIVE_WITH_A_LOOSE_FLAG, 0), (ONE, 115), (FOUR_IN_TWO_STROKES, 160), (ONE, 260)]
    number += [(ONE, 295), (RING, 335)]
    alone = [load_digit(drawing(tmp_path, digit)) for digit in number]
    (row,) = load_digits(drawing(tmp_path, *number))
    assert len(row) == len(alone)
    assert min(map(likeness, row, alone)) > 0.8


def test_digits_that_touch_are_parted(tmp_path):
    (row,) = load_digits(drawing(tmp_path, *[(RING, shift) for shift in (0, 130, 222, 350)]))
    assert len(row) == 4
    assert min(likeness(digit, row[0]) for digit in row) > 0.7


def mosaic(folder, rows, columns):
    images = DIGITS.images[: rows * columns].reshape(rows, columns, 28, 28)
    Image.fromarray((255 * np.hstack(np.hstack(images))).astype(np.uint8)).save(folder / "a.png")
    return folder / "a.png"


@pytest.mark.parametrize("rows, columns", [(1, 20), (12, 1), (6, 10), (1, 80)])
def test_mosaic_of_mnist_images_keeps_every_digit(tmp_path, rows, columns):
    """In a strip, a 1 is nearly as tall as a ruled line, and it can be as thick as a pen."""
    assert [len(row) for row in load_digits(mosaic(tmp_path, rows, columns))] == [columns] * rows


def test_a_row_that_is_too_long_to_read_whole_is_refused(tmp_path):
    with pytest.raises(ValueError, match="too small.*fewer digits"):
        load_digits(mosaic(tmp_path, 1, 160))


def test_a_small_zero_is_kept(tmp_path):
    small = [[(100 + 0.42 * x, 100 + 0.4 * y) for x, y in RING[0]]]
    (row,) = load_digits(drawing(tmp_path, (RING, 0), (small, 140), (RING, 280)))
    assert len(row) == 3


def test_too_many_digits_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.photo.page.MAX_DIGITS", 2)
    with pytest.raises(ValueError, match="more than 2 digits"):
        load_digits(drawing(tmp_path, (ONE, 0), (RING, 100), (RING, 300)))


def test_flag_nearer_to_the_next_digit_stays_with_the_five(tmp_path):
    five = load_digit(drawing(tmp_path, (FIVE_WITH_A_LOOSE_FLAG, 0)))
    (row,) = load_digits(drawing(tmp_path, (FIVE_WITH_A_LOOSE_FLAG, 0), (ONE, 90)))
    assert len(row) == 2
    assert likeness(row[0], five) > 0.9


def test_points_and_dashes_are_left_out(tmp_path):
    point, dash = [[(100, 190), (100, 196)]], [[(100, 130), (150, 130)]]
    path = drawing(tmp_path, (RING, 0), (point, 115), (RING, 140), (dash, 260), (RING, 340))
    (row,) = load_digits(path)
    assert len(row) == 3
    assert min(likeness(digit, row[0]) for digit in row) > 0.8


@pytest.mark.parametrize(
    "kind",
    ["box", "cell of a form", "plot", "plot, on white", "pen nearby", "underlined", "crease"],
)
def test_clutter_is_left_out(tmp_path, rng, kind):
    path = pictures.save(tmp_path, DIGITS.images[:1], KINDS[kind], rng)
    assert likeness(load_digit(path), DIGITS.images[0]) > 0.7


@pytest.mark.slow
def test_two_hundred_digits_in_twelve_megapixels(tmp_path, rng):
    style = SHEET.plus("", frame=(4000, 3000), height=(0.04, 0.04))
    written = DIGITS.images[:200].reshape(10, 20, 28, 28, 1)
    rows = load_digits(pictures.save_page(tmp_path, written, style, rng)[0])
    assert [len(row) for row in rows] == pytest.approx([20] * 10, abs=1)
