"""Draw a network's answers on the picture that it read."""

from collections.abc import Iterable
from string import digits as DIGITS

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from helpers.canvas import WIDTH
from helpers.photo.image_file import Source
from helpers.photo.reading import read_picture
from helpers.photo.scoring import Score, score

TALLEST = 8  # inches
LINE_HEIGHT = 0.25  # inches for a line of text
FONT_SIZE = 11
BOX_MARGIN = 0.06  # share of a digit's height
RIGHT, WRONG = "#0072B2", "#B84A00"

Rows = Iterable[str | Iterable[int]]


def show_answers(path: Source, answers: Rows, truth: Rows | None = None) -> None:
    """Show a picture with a box and an answer on each digit that `load_digits` finds in it.

    `path` is as for `load_digit`. `answers` has one sequence of digits for each row that
    `load_digits(path)` returns, as integers or as a string: `[[2, 0, 2, 6]]` or `["2026"]`.

    `truth`, if given, has one string for each row as you wrote it. Spaces are ignored. A wrong
    answer then gets a cross and a dashed box, and the title gives the score. A digit that was not
    found counts as a mistake, and so does a mark that was taken for a digit: a note says how many.

    Raises a `ValueError` if the picture cannot be read, if `answers` does not have one answer for
    each digit found, or if `answers` or `truth` holds anything but digits.
    """
    read = _as_text(answers, "answers")
    written = read if truth is None else _as_text(truth, "truth")
    picture, page = read_picture(path)
    found, given = [len(row) for row in page.rows], [len(row) for row in read]
    if found != given:
        raise ValueError(
            f"The picture's rows have {found} digits, but the rows of `answers` have {given}. "
            "Give one answer for each digit that load_digits returns."
        )
    result = score(read, written)
    notes = _notes(result, len(read), len(written))
    title = f"{result.correct} of {result.total} read correctly"
    if truth is None:
        title = f"{_count(result.total, 'digit')} found and read"

    boxes = np.array([page.box(digit) for row in page.rows for digit in row])
    room = np.median(boxes[:, 3] - boxes[:, 1])  # show the writing large, not the empty paper
    left, top = np.maximum(boxes[:, :2].min(axis=0) - room, 0)
    right, bottom = np.minimum(boxes[:, 2:].max(axis=0) + room, picture.size)
    height = min(WIDTH * (bottom - top) / (right - left), TALLEST, 2 * len(found))
    height += LINE_HEIGHT * (2 + len(notes))
    figure, axes = plt.subplots(figsize=(WIDTH, height), layout="constrained")
    axes.imshow(picture, extent=(0, picture.width, picture.height, 0))
    axes.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[], frame_on=False)
    for box, guess, digit in zip(boxes, "".join(read), result.expected, strict=True):
        _draw_answer(axes, box, guess, is_right=guess == digit)
    figure.suptitle(title, fontsize=FONT_SIZE + 1)
    figure.supxlabel("\n".join(notes), fontsize=FONT_SIZE, fontweight="normal")
    plt.show()


def _as_text(rows: Rows, name: str) -> list[str]:
    """Each row as a string of digits. One string alone is taken as a row on each line."""
    texts = []
    for row in rows.splitlines() if isinstance(rows, str) else rows:
        if not isinstance(row, Iterable):
            raise ValueError(f'`{name}` must be a list of rows, such as ["2026"], not of numbers.')
        text = "".join("".join(str(np.asarray(digit)) for digit in row).split())
        if others := text.strip(DIGITS):
            raise ValueError(f"`{name}` must hold only the digits 0 to 9, but has {others[0]!r}.")
        texts.append(text)
    return [text for text in texts if text]


def _notes(result: Score, rows_found: int, rows_typed: int) -> list[str]:
    wrong = "and counted as wrong"
    notes = {
        "A cross and a dashed box mark a wrong answer.": result.correct < len(result.expected),
        f"Found {_count(rows_found, 'row')}, but you typed {rows_typed}.": rows_found != rows_typed,
        f"Not found, {wrong}: {_count(result.missed, 'digit')}.": result.missed,
        f"Found but not typed, {wrong}: {_count(result.invented, 'mark')}.": result.invented,
    }
    return [note for note, applies in notes.items() if applies]


def _draw_answer(axes: Axes, box: np.ndarray, guess: str, is_right: bool) -> None:
    margin = BOX_MARGIN * (box[3] - box[1])
    left, top, right, bottom = box + margin * np.array([-1, -1, 1, 1])
    colour, line = (RIGHT, "-") if is_right else (WRONG, "--")
    size = right - left, bottom - top
    axes.add_patch(Rectangle((left, top), *size, fill=False, color=colour, linestyle=line))
    axes.text(
        (left + right) / 2,
        top - margin,
        guess if is_right else f"{guess}✗",
        ha="center",
        va="bottom",
        color=colour if is_right else "white",
        fontsize=FONT_SIZE,
        fontweight="bold",
        bbox={"boxstyle": "square,pad=0.04", "color": "white" if is_right else colour},
    )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
