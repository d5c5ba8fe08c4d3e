"""Make digits of marks: join loose strokes, part digits that touch, and drop the rest."""

import numpy as np
from scipy import ndimage as ndi
from scipy.spatial import KDTree

from helpers.photo.marks import BOLD, WIDEST, Mark, typical

# Shares are of a digit's size unless they say otherwise.
CROWD = 4  # this many full-sized marks show how large a digit is
FULL_SIZED = 0.6
HAIRLINE = 0.03  # a gap that is only a flaw in a stroke
CLOSE = 0.15  # a gap between the two strokes of a 4
FARTHEST = 0.3  # a gap between a 5 and its flag
SPECK = 0.12
TOP = 1 / 3  # a short mark beside a digit and below its top is a point or a dash
LEVEL = 0.75  # share of their rows that two digits side by side have in common
OVERLAP = 0.15  # and the most of their columns
TALLEST_JOIN = 1.4
TOUCHING = 1.6  # a mark this many times as wide as the other digits may be two
WIDE = 1.2  # but only if it is this much wider than tall
NARROWEST = 0.3  # width of a part
OFF_CENTRE = 4  # strokes that are worth cutting to move a cut one digit's height from the side
STEM = 2  # cutting along a stem costs as much as cutting this many more strokes
HEIGHTS = (0.4, 2.5)  # of a digit, against the typical one
RIM_HEIGHTS = (0.7, 1.4)  # scraps of shadow and table come in from the rim, so be stricter there
FATTEST = 0.32  # stroke width of a bold digit; a faint, fat mark is a shadow
PATCH = 3.2  # pens across the thickest place in a digit
LONGEST_LINE = 6  # an 8 takes about 3
FAINTEST_DIGIT = 0.09  # share of the paper's light; JPEG's blocks can take away a little less
FAINTER = 0.5  # shade of a digit, against the typical one


def find_digits(marks: list[Mark]) -> list[Mark]:
    """One mark for each digit, in no order."""
    if not marks:
        return []
    marks = _join_strokes(marks)
    model = typical(marks)
    full_sized = _full_sized(marks, model)
    widths = [mark.width / mark.height for mark in full_sized if not mark.is_bar]
    widest = np.clip(TOUCHING * np.median(widths), WIDE, WIDEST) if len(widths) > 1 else WIDEST
    parts = [part for mark in marks for part in _part(mark, widest, model.height)]
    return [part for part in parts if _is_digit(part, model)]


def only_digit(digits: list[Mark]) -> Mark:
    """The one digit among smaller marks, or a ValueError if there are several."""
    digit, *others = _full_sized(digits, typical(digits))
    if others:
        raise ValueError(
            "it seems to hold several digits or marks. Read them all with helpers.load_digits, "
            "or crop the picture to one upright digit."
        )
    return digit


def _full_sized(marks: list[Mark], model: Mark) -> list[Mark]:
    return [mark for mark in marks if mark.height > FULL_SIZED * model.height]


def _join_strokes(marks: list[Mark]) -> list[Mark]:
    """Join the closest marks first, for as long as the result could be one digit."""
    model = typical(marks)
    is_crowd = len(_full_sized(marks, model)) >= CROWD
    joined = {mark: mark for mark in marks}
    for gap, first, second in _neighbours(marks, model.size):
        one, other = joined[first], joined[second]
        if one is not other and _belong_together(one, other, gap, model.height * is_crowd):
            whole = one + other
            joined = {key: whole if old in (one, other) else old for key, old in joined.items()}
    return list(dict.fromkeys(joined.values()))


def _neighbours(marks: list[Mark], size: int) -> list[tuple[float, Mark, Mark]]:
    """Pairs of marks that are near each other, with the gap between them, closest first."""
    starts, stops = np.array([(mark.start, mark.stop) for mark in marks]).transpose(1, 0, 2)
    box_gaps = np.maximum(starts[:, None] - stops, starts - stops[:, None]).max(axis=2)
    outlines = [KDTree(mark.outline) for mark in marks]
    pairs = [
        (outlines[i].query(outlines[j].data)[0].min() - 1, marks[i], marks[j])
        for i, j in np.argwhere(np.triu(box_gaps < FARTHEST * size, 1))
    ]
    return sorted(pairs, key=lambda pair: pair[0] + CLOSE * size * _is_flag_before(*pair[1:]))


def _is_flag_before(*pair: Mark) -> bool:
    """Whether the left mark is flat. A 5's flag can end nearer to the next digit than to the 5."""
    return min(pair, key=lambda mark: mark.centre[1]).is_flat


def _belong_together(one: Mark, other: Mark, gap: float, known_height: int) -> bool:
    """Whether two marks are strokes of one digit. `known_height` is 0 if there are too few."""
    small, large = sorted((one, other), key=lambda mark: mark.size)
    whole = one + other
    size = known_height or large.size
    if known_height and whole.height > max(TALLEST_JOIN * known_height, large.height):
        return False
    if small.size < SPECK * size:
        return gap < SPECK / 2 * size
    if gap > FARTHEST * size or whole.width > WIDEST * max(whole.height, known_height):
        return False
    shared_columns = (one.width + other.width - whole.width) / size
    if min(one.height, other.height) < FULL_SIZED * max(one.height, other.height, known_height):
        is_high = small.centre[0] < large.start[0] + TOP * large.height
        return gap < SPECK * size or shared_columns >= 0 or is_high
    shared_rows = (one.height + other.height - whole.height) / max(one.height, other.height)
    if shared_rows < 1 - LEVEL:  # one above the other
        return gap < CLOSE * size
    if gap < HAIRLINE * size and whole.width < whole.height:
        return True
    left, right = sorted((one, other), key=lambda mark: mark.centre[1])
    if right.is_bar and not left.is_bar and right.stop[0] - left.stop[0] > (1 - LEVEL) * size:
        return gap < CLOSE * size  # the stem of a 4
    return shared_columns > OVERLAP and gap < CLOSE * size and not known_height


def _part(mark: Mark, widest: float, height: int) -> list[Mark]:
    """Cut a mark that is too wide through the fewest strokes, if that leaves two tall parts."""
    if mark.width <= widest * max(mark.height, height) or mark.is_bar:
        return [mark]
    columns = np.arange(mark.width)
    from_side = np.minimum(columns, columns[::-1]) / mark.height
    strokes = (np.diff((mark.ink > 0).astype(int), axis=0, prepend=0) > 0).sum(axis=0)
    inked = (mark.ink > 0).mean(axis=0)
    cost = strokes + STEM * inked - OFF_CENTRE * from_side.clip(0, FULL_SIZED)
    cut = mark.start[1] + np.where(from_side > NARROWEST, cost, np.inf).argmin()
    is_left = mark.points[:, 1] < cut
    parts = [Mark(mark.points[side], mark.page) for side in (is_left, ~is_left) if side.sum() > 2]
    if len(parts) < 2 or min(part.height for part in parts) < FULL_SIZED * mark.height:
        return [mark]
    return [piece for part in parts for piece in _part(part, widest, height)]


def _is_digit(mark: Mark, model: Mark) -> bool:
    shortest, tallest = RIM_HEIGHTS if mark.touches_rim else HEIGHTS
    return (
        shortest < mark.height / model.height < tallest
        and mark.width <= WIDEST * max(mark.height, model.height)
        and (not mark.is_fat or mark.shade > BOLD and mark.pen < FATTEST * mark.size)
        and mark.shade > max(FAINTEST_DIGIT, FAINTER * model.shade)
        and _is_pen_line(mark)
    )


def _is_pen_line(mark: Mark) -> bool:
    """Whether one pen could have drawn it as a digit: neither a solid patch nor a faint net."""
    thickest = 2 * ndi.distance_transform_edt(np.pad(mark.ink, 1)).max()
    length = len(mark.points) / mark.pen
    return thickest < PATCH * mark.pen and (mark.shade > BOLD or length < LONGEST_LINE * mark.size)
