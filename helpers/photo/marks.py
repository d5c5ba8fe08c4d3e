"""Find the separate marks in the ink, and keep those that look like one person's writing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage as ndi
from skimage import measure

from helpers.photo.arrays import background, edges, stroke_width
from helpers.photo.paper import DARKEST_PAPER, INK_SHARE

FAINTEST_INK = 0.03  # anything that takes away less of the paper's light is not ink
FAINT_SHARE = 0.18  # within a digit's box, a stroke may fade to this share of its shade
STROKE_REACH = 7  # pixels within which a darker stroke raises that threshold
FIRST_REACH = 31  # the same, before the shade of the writing is known
MAX_MARKS = 2000  # only this many of the heaviest are looked at
SMALLEST_AREA = 6  # pixels
LARGE = 0.25  # or this share of the picture tall, since a thick stroke of chalk is rough itself
UNEVEN = 16  # as STANDS_OUT, if the paper around it varies by as much as its contrast
PAPER_AROUND = 0.75  # share of a stroke's surroundings that is lighter than its edge
LIGHTER = 0.2  # by this share of its shade
CLEARLY_LIGHTER = 0.3  # as LIGHTER, for the best digit in a picture; a clean stroke has about 0.5
CALM_PERCENTILE = 35  # of the steps between pixels: low enough to pass over a fine grid
STANDS_OUT = 12  # a stroke's shade, against the usual step between pixels around it
BOLD = 0.5  # or else it is this dark
FAT = 0.22  # stroke width as a share of a mark's size, above which it may be a blot
WIDEST = 1.8  # a digit's width as a multiple of its height
BAR = 4.5  # a mark this many times as long as wide is a 1, or else a pen or a line
SCRAP = 0.2  # a mark that keeps this near the rim, against the writing's height, is a border
SHARPNESS_POWER = 1.5  # makes dark strokes weigh more than long, faint ones
DOUBT = 0.2  # weight of a mark for each sign of clutter
ALIKE = 1.6  # marks within this factor in height and in shade vouch for each other
THICKER = 2.5  # a mark this many times as thick as the writing is an object
PEN_THICKER = 1.8  # for a straight bar, this is enough


@dataclass(eq=False)
class Mark:
    """Pixels of ink that belong together."""

    points: np.ndarray  # the row and column of each pixel
    page: np.ndarray  # the ink of the whole picture

    def __add__(self, other: "Mark") -> "Mark":
        return Mark(np.concatenate([self.points, other.points]), self.page)

    @cached_property
    def start(self) -> np.ndarray:
        return self.points.min(axis=0)

    @cached_property
    def stop(self) -> np.ndarray:
        return self.points.max(axis=0) + 1

    @property
    def centre(self) -> np.ndarray:
        return (self.start + self.stop) / 2

    @property
    def height(self) -> int:
        return self.stop[0] - self.start[0]

    @property
    def width(self) -> int:
        return self.stop[1] - self.start[1]

    @cached_property
    def size(self) -> int:
        return max(self.height, self.width)

    @cached_property
    def ink(self) -> np.ndarray:
        """The mark cut out, with nothing else in its box."""
        ink = np.zeros((self.height, self.width), np.float32)
        ink[*(self.points - self.start).T] = self.page[*self.points.T]
        return ink

    @cached_property
    def outline(self) -> np.ndarray:
        return self.start + np.argwhere((self.ink > 0) & ~ndi.binary_erosion(self.ink > 0))

    def with_faint_strokes(self) -> np.ndarray:
        """As `ink`, with the parts of its strokes where the pen was pressed lightly."""
        box = self.page[self.start[0] : self.stop[0], self.start[1] : self.stop[1]]
        floor = np.maximum(FAINT_SHARE * self.shade, ndi.maximum_filter(box, STROKE_REACH) / 2)
        is_faint = (floor < box) & (box < self.shade / 2)
        return box * ndi.binary_propagation(self.ink > 0, np.ones((3, 3)), is_faint)

    @cached_property
    def shade(self) -> float:
        return np.percentile(self.page[*self.points.T], 90)

    @cached_property
    def pen(self) -> float:
        return stroke_width(self.ink > 0)

    @cached_property
    def is_bar(self) -> bool:
        across, along = np.linalg.eigvalsh(np.cov(self.points.T))
        thickness = np.sqrt(12 * max(across, 0))  # of a solid bar with this variance
        return along > BAR**2 * across and thickness < 2 * self.pen

    @property
    def is_fat(self) -> bool:
        return self.pen > FAT * self.size

    @property
    def is_flat(self) -> bool:
        return self.width > WIDEST * self.height

    @property
    def touches_rim(self) -> bool:
        return self.start.min() == 0 or (self.stop == self.page.shape).any()

    @property
    def reach(self) -> int:
        """How far into the picture the mark comes from the nearest side."""
        return min(*self.stop, *(self.page.shape - self.start))

    @cached_property
    def weight(self) -> float:
        """How much writing the mark seems to be: long, sharp strokes and no sign of clutter."""
        doubts = [self.touches_rim, self.is_bar, self.is_flat, self.is_fat]
        sharpness = np.sum(edges(np.pad(self.ink, 1)) ** SHARPNESS_POWER)
        return sharpness * np.sqrt(self.height) * DOUBT ** sum(doubts)


def find_marks(ink: np.ndarray, light: np.ndarray) -> list[Mark]:
    """The marks that could be writing or pieces of it. `light` is the picture, with dark ink."""
    texture = background(edges(light) / np.maximum(light, DARKEST_PAPER), CALM_PERCENTILE)

    def marks_above(threshold: float, reach: int) -> list[Mark]:
        nearby = INK_SHARE * ndi.maximum_filter(ink, reach)
        labels = measure.label(ink > np.maximum(nearby, threshold))
        masses = np.bincount(labels.ravel(), ink.ravel())[1:]
        regions = measure.regionprops(labels)
        marks = [Mark(regions[index].coords, ink) for index in np.argsort(-masses)[:MAX_MARKS]]
        marks = [mark for mark in marks if len(mark.points) >= SMALLEST_AREA]
        return _without_pens([mark for mark in marks if _is_stroke(mark, light, texture)])

    if not (marks := marks_above(FAINTEST_INK, FIRST_REACH)):
        return []
    threshold = max(FAINTEST_INK, INK_SHARE * typical(marks).shade)
    if not (marks := marks_above(threshold, STROKE_REACH)):
        return []
    model = typical(marks)
    return [
        mark
        for mark in marks
        if mark.pen < THICKER * model.pen
        and (model.touches_rim or mark.reach > SCRAP * model.height)
    ]


def _is_stroke(mark: Mark, light: np.ndarray, texture: np.ndarray) -> bool:
    """A stroke has calm, even paper on every side.

    The corner of a shadow is open on one side. Wood grain lies among more of the same, and where
    it meets the sheet, one side is far lighter than the other.
    """
    roughness = texture[*mark.points.T].mean()
    is_large = mark.height > max(LARGE * max(light.shape), mark.width / WIDEST)
    stands_out = is_large or mark.shade > min(BOLD, STANDS_OUT * roughness)
    if not stands_out:
        return False
    around, steps = _across_outline(mark, light)
    if not _is_surrounded(steps, LIGHTER * mark.shade):
        return False
    if np.percentile(steps, 90) < mark.shade:  # a shadow that crosses a stroke darkens it too
        return True
    dim, bright = np.percentile(around, [25, 90])
    contrast = max(FAINTEST_INK, dim - np.median(light[*mark.points.T]))
    return mark.shade > UNEVEN * roughness * (bright - dim) / contrast


def has_clear_outline(mark: Mark, light: np.ndarray) -> bool:
    """A stricter test than each piece gets. Scraps of grain or shadow, once joined, fail it."""
    return _is_surrounded(_across_outline(mark, light)[1], CLEARLY_LIGHTER * mark.shade)


def _is_surrounded(steps: np.ndarray, least: float) -> bool:
    return int(np.sum(steps > least)) > PAPER_AROUND * len(steps)


def _across_outline(mark: Mark, light: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The light on a ring just outside the mark, and the share of it lost at the mark's edge."""
    core = Mark(mark.points[mark.page[*mark.points.T] > mark.shade / 2], mark.page)
    gap = int(core.pen / 2) + 2
    outside = ~ndi.binary_fill_holes(np.pad(core.ink, gap))
    distance, nearest = ndi.distance_transform_edt(outside, return_indices=True)
    is_ring = np.ceil(distance) == gap
    ring, inside = (p + core.start - gap for p in (np.argwhere(is_ring), nearest[:, is_ring].T))
    is_seen = ((ring >= 0) & (ring < light.shape)).all(axis=1)
    around, within = light[*ring[is_seen].T], light[*inside[is_seen].T]
    return around, (around - within) / np.maximum(around, DARKEST_PAPER)


def _without_pens(marks: list[Mark]) -> list[Mark]:
    """A thick bar is a 1, unless most of the writing beside it is far finer. Then it is a pen."""
    writing = [m for m in marks if not (m.is_fat or m.touches_rim or m.is_flat)]

    def is_pen(bar: Mark) -> bool:
        votes = (
            mark.size if PEN_THICKER * mark.pen < bar.pen else -mark.size
            for mark in writing
            if mark is not bar and mark.shade > INK_SHARE * bar.shade and mark.size > bar.pen
        )
        return sum(votes) > bar.size / BAR

    return [mark for mark in marks if not (mark.is_bar and is_pen(mark))]


def typical(marks: list[Mark]) -> Mark:
    """The mark that best stands for the writing: the one with most weight in marks like it."""
    looks = np.log([(mark.height, mark.shade) for mark in marks])
    likeness = (1 - abs(looks[:, None] - looks).max(axis=2) / np.log(ALIKE)).clip(0)
    return marks[np.argmax(likeness @ [mark.weight for mark in marks])]
