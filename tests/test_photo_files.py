"""The files that the photo reader opens, and those that it refuses."""

import io
import struct
import zlib

import digit_pictures as pictures
import numpy as np
import pytest
from digit_pictures import DIGITS, PHOTO, likeness
from PIL import Image

from helpers import load_digit, load_digits

pytestmark = pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    "orientation, suffix",
    [*((n, "jpg") for n in range(1, 9)), (6, "png"), (6, "tiff"), (6, "avif")],
)
def test_exif_orientation_is_undone(tmp_path, rng, orientation, suffix):
    style = PHOTO.plus("", suffix=suffix)
    path = pictures.save(tmp_path, DIGITS.images[:1], style, rng, orientation=orientation)
    assert likeness(load_digit(path), DIGITS.images[0]) > 0.8


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_a_turned_grey_tiff_is_read_by_name(tmp_path, rng, orientation):
    style = pictures.PAINT.plus("", mode="L", suffix="tiff")
    path = pictures.save(tmp_path, DIGITS.images[:1], style, rng, orientation=orientation)
    assert likeness(load_digit(path), DIGITS.images[0]) > 0.8


def test_rotation_is_undone_beside_a_tag_of_the_wrong_type(rng):
    orientation = struct.pack("<HHIHH", 274, 3, 1, 6, 0)
    resolution_as_text = struct.pack("<HHI4s", 282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0\x08\0\0\0\2\0" + orientation + resolution_as_text + bytes(4)
    file = io.BytesIO()
    picture = pictures.draw(DIGITS.images[:1], PHOTO, rng).transpose(pictures.STORED_AS[6])
    picture.save(file, "JPEG", exif=exif)
    assert likeness(load_digit(file), DIGITS.images[0]) > 0.8


def test_bytes_and_open_files_give_what_the_path_gives(tmp_path, rng):
    path = pictures.save(tmp_path, DIGITS.images[:1], PHOTO, rng)
    expected, data = load_digit(path), path.read_bytes()
    with path.open("rb") as file:  # given twice, because it must stay open and be read again
        for source in (str(path), data, memoryview(data), io.BytesIO(data), file, file):
            np.testing.assert_array_equal(load_digit(source), expected)


def test_other_sources_are_refused_with_the_cause(tmp_path):
    (tmp_path / "a.png").touch()
    with (tmp_path / "a.png").open() as text, pytest.raises(ValueError, match="a.png: .*binary"):
        load_digit(text)
    with pytest.raises(ValueError, match="^Can't read the picture: it is not an image"):
        load_digits(b"seven")
    with pytest.raises(TypeError, match="file name, bytes or an open file, not as dict"):
        load_digits({"a.png": b""})


def test_damaged_avif_is_refused(tmp_path, rng):
    data = pictures.save(tmp_path, [], PHOTO.plus("", suffix="avif"), rng).read_bytes()
    start = data.index(b"mdat") + 4
    with pytest.raises(ValueError, match="damaged"):
        load_digit(data[:start].ljust(len(data), b"\0"))


def test_unreadable_files_are_named_with_the_cause(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "notes.png").write_text("seven")
    (tmp_path / "phone.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(64))
    causes = {
        "missing.png": "No such file",
        "folder": "is a folder",
        "notes.png": "not an image",
        "phone.heic": "HEIC.*JPEG",
    }
    for name, cause in causes.items():
        with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
            load_digit(tmp_path / name)


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "bmp", "webp"])
def test_truncated_file_is_refused(tmp_path, rng, suffix):
    path = pictures.save(tmp_path, DIGITS.images[:1], PHOTO.plus("", suffix=suffix), rng)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ValueError, match=f"picture.{suffix}: .*truncated"):
        load_digit(path)


def test_fifty_megapixels_work(tmp_path, rng):
    picture = pictures.draw(DIGITS.images[:1], PHOTO, rng)
    picture.resize((8192, 6144), Image.Resampling.NEAREST).save(tmp_path / "large.jpg")
    assert likeness(load_digit(tmp_path / "large.jpg"), DIGITS.images[0]) > 0.8


@pytest.mark.parametrize("side", [9_000, 10_000, 20_000])  # ours, Pillow's warning, Pillow's error
def test_larger_pictures_are_refused_from_the_header_alone(tmp_path, side):
    Image.new("L", (1, 1)).save(tmp_path / "huge.png")
    data = bytearray((tmp_path / "huge.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "huge.png").write_bytes(data)
    with pytest.raises(ValueError, match="more than 80 megapixels"):
        load_digit(tmp_path / "huge.png")
