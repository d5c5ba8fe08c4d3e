"""Run the stages that lead from a picture to its rows of digits."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from helpers.photo.digits import find_digits
from helpers.photo.marks import MAX_MARKS, Mark, find_marks, has_clear_outline, typical
from helpers.photo.mnist_form import is_mnist_image
from helpers.photo.paper import find_ink, margin_for
from helpers.photo.rows import in_rows
from helpers.photo.ruling import erase_lines

SIDE = 480  # a picture is first searched at this size
MOST_ZOOM = 2  # but a small one is only enlarged this much, or its lines would grow thick
SMALLEST_SIDE = 120
LARGEST_SIDE = 1600  # small writing is searched again, at up to this size
LARGEST_AREA = 1600 * 1200  # or longer, if it is a strip
CLEAR_HEIGHT = 48  # pixels that a digit needs for its strokes to stand apart
SMALLEST_HEIGHT = 14  # pixels; a smaller mark is a speck even in the closer search
CRAMPED_HEIGHT = 22  # pixels; below this, some of many digits run together or break up
SURROUNDINGS = SIDE // 10  # paper kept around the writing in the closer search
WRITING_SIZE = 0.5  # of the typical mark; smaller ones do not widen the closer search
RIM_HEIGHT = 0.25  # share of the picture's height that writing needs if all of it touches the rim
SLIVER = 0.08  # a strip of table at the rim comes in less than this share of its height
MAX_DIGITS = MAX_MARKS // 2

NO_DIGIT = "no digit found. The page looks blank, or the writing is too faint, small or wide."


@dataclass
class Page:
    ink: np.ndarray  # of the whole picture
    rows: list[list[Mark]]
    origin: np.ndarray  # the row and column in the picture where the marks' own page starts
    scale: float  # pixels of the picture to one of the marks' page
    is_mnist: bool = False  # if so, the ink needs no cleaning

    def box(self, digit: Mark) -> np.ndarray:
        """The left, top, right and bottom of a digit, in pixels of the picture."""
        return (self.origin + self.scale * np.array([digit.start, digit.stop]))[:, ::-1].ravel()


def read_page(grey: Image.Image) -> Page:
    """The digits in a picture, or a ValueError if there are none."""
    if is_mnist_image(grey):
        ink = np.asarray(grey, np.float32) / 255
        return Page(ink, [[Mark(np.argwhere(ink), ink)]], np.zeros(2), 1, is_mnist=True)
    margin, paper = margin_for(grey)
    grey = ImageOps.expand(grey, margin, paper)
    side = _first_side(grey)
    origin, scale = np.zeros(2), max(grey.size) / side
    ink, light, marks = _search(grey, side)
    if marks and side >= SIDE and (model := typical(marks)).height < CLEAR_HEIGHT:
        writing = [mark for mark in marks if mark.size > WRITING_SIZE * model.height]
        start = np.min([mark.start for mark in writing], axis=0) - SURROUNDINGS
        stop = np.max([mark.stop for mark in writing], axis=0) + SURROUNDINGS
        origin, end = (scale * np.array([start, stop])).clip(0, grey.size[::-1]).round()
        close_up = grey.crop((origin[1], origin[0], end[1], end[0]))
        zoom = min(CLEAR_HEIGHT / model.height / scale, MOST_ZOOM)
        side = min(_largest_side(close_up), round(zoom * max(close_up.size)))
        height, scale = model.height * scale, max(close_up.size) / side
        _, light, marks = _search(close_up, side, height / scale)
    found = find_digits(marks)
    digits = [digit for digit in found if digit.height >= SMALLEST_HEIGHT]
    if not any(_is_surely_writing(digit, light, grey.height / scale) for digit in digits):
        raise ValueError(NO_DIGIT)
    if side >= LARGEST_SIDE and len(found) > 1 and typical(found).height < CRAMPED_HEIGHT:
        raise ValueError("its writing is too small for so much of it. Crop it to fewer digits.")
    if len(digits) > MAX_DIGITS:
        raise ValueError(f"it holds more than {MAX_DIGITS} digits or marks. Crop it to fewer.")
    return Page(ink, in_rows(digits), origin - margin, scale)


def _is_surely_writing(digit: Mark, light: np.ndarray, picture_height: float) -> bool:
    """On a blank page the least bad mark sets the standard, so one must meet a fixed one."""
    is_scrap = digit.height < RIM_HEIGHT * picture_height or digit.reach < SLIVER * digit.height
    return not (digit.touches_rim and is_scrap) and has_clear_outline(digit, light)


def _first_side(grey: Image.Image) -> int:
    """A long strip needs more than SIDE to leave its digits tall enough."""
    short, long = sorted(grey.size)
    wanted = np.clip(CLEAR_HEIGHT * long / short, SIDE, _largest_side(grey))
    return int(np.clip(MOST_ZOOM * long, SMALLEST_SIDE, wanted))


def _largest_side(grey: Image.Image) -> int:
    return max(LARGEST_SIDE, int((LARGEST_AREA * max(grey.size) / min(grey.size)) ** 0.5))


def _search(
    grey: Image.Image, side: int, height: float = np.inf
) -> tuple[np.ndarray, np.ndarray, list[Mark]]:
    ink, light = find_ink(grey, side)
    ink = erase_lines(ink, height)
    return ink, light, find_marks(ink, light)
