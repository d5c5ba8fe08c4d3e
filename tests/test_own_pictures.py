"""The cells that read pictures, and train_pictures.py, on folders as people have them."""

import re
import struct
import subprocess
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image

import helpers
from tools.cells import run_cells
from tools.script import script_text

RAW, LABELS = helpers.load_raw_mnist()[1]
SEVEN = Image.fromarray(255 - RAW[0]).resize((90, 120))


@pytest.fixture(scope="module")
def cells():
    return run_cells("your_own_data", "setup", "folders")


def turned(path, exif=None):
    if exif is None:
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = 6
    SEVEN.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)


def turned_beside_a_faulty_tag(path):
    tags = struct.pack("<HHIHH", 274, 3, 1, 6, 0) + struct.pack("<HHI4s", 282, 2, 3, b"72")
    turned(path, b"Exif\0\0II*\0\x08\0\0\0\2\0" + tags + bytes(4))


def on_nothing(path):
    ink = SEVEN.point(lambda level: 255 - level)
    Image.merge("LA", [Image.new("L", SEVEN.size), ink]).save(path, "PNG")


SAVERS = {
    "large.JPG": SEVEN.resize((3000, 2000)).convert("RGB").save,
    "print.jpg": SEVEN.convert("CMYK").save,
    "palette.gif": SEVEN.save,
    "deep.png": Image.fromarray(257 * np.uint16(SEVEN)).save,
    "really a transparent png.jpg": on_nothing,
    "turned.jpg": turned,
    "turned.tiff": turned,
    "faulty tag.jpg": turned_beside_a_faulty_tag,
}


@pytest.mark.parametrize("name", SAVERS)
def test_each_kind_of_file_gives_the_clean_picture(cells, tmp_path, name):
    SAVERS[name](tmp_path / name)
    image = cells["read_picture"](tmp_path / name, 32)
    assert (image.shape, image.dtype) == ((32, 32, 3), np.float32)
    assert np.abs(image - np.array(SEVEN.resize((32, 32)))[..., None] / 255).mean() < 0.01


def test_a_folder_of_the_wrong_layout_is_explained(cells, tmp_path):
    SEVEN.save(tmp_path / "loose.png")
    for folder in (tmp_path, tmp_path / "missing"):
        with pytest.raises(ValueError, match="no pictures in"):
            cells["load_folder"](folder, 32)
    (tmp_path / "train" / "cats").mkdir(parents=True)
    with pytest.raises(ValueError, match="cats is a folder"):
        cells["load_folder"](tmp_path, 32)


@pytest.mark.slow
def test_the_script_trains_on_a_small_untidy_folder(tmp_path):
    folder, names = tmp_path / "my [1] pictures", {0: "0", 1: "one", 7: "七"}
    for digit, name in names.items():
        (folder / name / ".ipynb_checkpoints").mkdir(parents=True)
        (folder / name / ".DS_Store").touch()
        for n, pixels in enumerate(RAW[digit == LABELS][:10]):
            picture = Image.fromarray(pixels).resize((40 + 9 * n, 50)).convert(["L", "RGB"][n % 2])
            picture.save(folder / name / f"{n}.{['png', 'JPG', 'bmp'][n % 3]}")
    (folder / "one" / "cut.png").write_bytes((folder / "one" / "0.png").read_bytes()[:99])
    (folder / "notes.txt").touch()
    script = script_text("train_pictures.py")
    assert "helpers" not in script
    (tmp_path / "train_pictures.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "train_pictures.py", folder]
    lines = subprocess.check_output(command, cwd=tmp_path, errors="replace").splitlines()
    (skipped,) = [line for line in lines if line.startswith("Skipped")]
    assert "cut.png" in skipped
    assert float(re.fullmatch(r"Test accuracy: (\d+\.\d)%", lines[-1])[1]) >= 60
    assert (tmp_path / "class_names.txt").read_text("utf-8").split() == list(names.values())


def test_drawings_take_their_labels_from_the_folders_names(tmp_path, capsys):
    for n in range(3):  # 7, 2 and 1, so there is no folder 0
        (tmp_path / str(LABELS[n])).mkdir()
        Image.fromarray(255 - RAW[n]).resize((112, 112)).save(tmp_path / str(LABELS[n]) / "a.png")
    Image.new("L", (112, 112), 255).save(tmp_path / "7" / "blank.png")
    adapting = run_cells("adapting", "setup", "mine")
    images, labels = adapting["from_drawings"](tmp_path)
    assert images.shape == (3, 28, 28, 1) and labels.tolist() == [1, 2, 7]
    assert "blank.png" in capsys.readouterr().out
    with pytest.raises(ValueError, match=r"have \[1\] digits, but you gave \[2\]"):
        adapting["from_page"](tmp_path / "7" / "a.png", ["77"])
