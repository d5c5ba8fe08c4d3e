"""Turn a picture of one handwritten digit, or of rows of them, into MNIST's form."""

from os import PathLike

import numpy as np
from PIL import Image

from helpers.photo.digits import only_digit
from helpers.photo.image_file import Source, open_picture
from helpers.photo.marks import Mark
from helpers.photo.mnist_form import centre, even_strokes, fit_box
from helpers.photo.page import SIDE, Page, read_page


def load_digit(path: Source) -> np.ndarray:
    """Read a picture of one handwritten digit, and return it in MNIST's form.

    `path` is the name of an image file, the bytes of one, or a file open in binary mode. It can be
    a photo, a scan or a drawing of up to 80 megapixels, with dark or light ink. The digit must be
    upright. Shadows, ruled lines and a box around the digit are removed.

    The result is a float32 array of shape 28×28×1, with 0 for paper and 1 for ink. A model takes a
    batch, so give it `load_digit(path)[None]`.

    Raises a `ValueError` that says why if the file cannot be read, holds no digit or holds
    several. For several digits, use `load_digits`.
    """
    return digit_stages(path)["As in MNIST"][..., None]


def load_digits(path: Source) -> list[np.ndarray]:
    """Read a picture of a number, or of rows of digits, and return each digit in MNIST's form.

    `path` is as for `load_digit`. The digits must be upright and of about one size. Rows may slope
    a little. Leave a gap between digits, because two that touch can be taken for one. Points and
    dashes that stand apart are left out, but a letter or a sign such as + is taken for a digit.

    The result is a list with one array for each row, from top to bottom. A row of N digits is a
    float32 array of shape N×28×28×1, from left to right, which a model takes as it is.

    Raises a `ValueError` that says why if the file cannot be read, holds no digit, or holds more
    than 1,000, or so many that they are too small to tell apart, as in a row of over 100.
    """
    _, page = read_picture(path)
    return [np.stack([_steps(digit, page)[-1] for digit in row])[..., None] for row in page.rows]


def digit_stages(path: Source) -> dict[str, np.ndarray]:
    """Return a picture of each step that `load_digit` takes, to see why a digit was misread.

    `path` and the errors are as for `load_digit`. The result maps a title to an image, in order:
    "Your picture" in RGB, then "Paper removed", "Digit cut out", "Strokes evened" and
    "As in MNIST", each with 0 for paper and 1 for ink. The last is what the network sees.
    """
    picture, page = read_picture(path, only_one=True)
    cut_out, strokes, centred = _steps(page.rows[0][0], page)
    return {
        "Your picture": np.asarray(picture.reduce(max(picture.size) // SIDE or 1)),
        "Paper removed": page.ink / page.ink.max(),
        "Digit cut out": cut_out / cut_out.max(),
        "Strokes evened": strokes,
        "As in MNIST": centred,
    }


def read_picture(path: Source, only_one: bool = False) -> tuple[Image.Image, Page]:
    try:
        picture = open_picture(path)
        page = read_page(picture.convert("L"))
        if only_one:
            page.rows = [[only_digit([digit for row in page.rows for digit in row])]]
    except ValueError as error:
        name = path if isinstance(path, str | PathLike) else getattr(path, "name", "the picture")
        raise ValueError(f"Can't read {name}: {error}") from error
    return picture, page


def _steps(digit: Mark, page: Page) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if page.is_mnist:
        return page.ink, page.ink, centre(page.ink)
    strokes = even_strokes(cut_out := digit.with_faint_strokes())
    return cut_out, strokes, centre(fit_box(strokes))
