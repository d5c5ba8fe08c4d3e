"""Find the separate marks in the ink, and keep those that look like one person's writing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage as ndi
from skimage import measure

from helpers.photo.arrays import background, edges, stroke_width

FAINTEST_INK = 0.03  # anything that takes away less of the paper's light is not ink
INK_SHARE = 0.35  # a stroke ends where it is this much as dark as the writing
STROKE_REACH = 7  # pixels within which a darker stroke raises that threshold
MAX_MARKS = 2000
SMALLEST_AREA = 6  # pixels
REAL_OUTLINE = 0.75  # share of a stroke's outline that shows in the picture; a shadow's has less
STANDS_OUT = 5  # a stroke's edges are this much sharper than the texture around it
BOLD = 0.5  # or else it is this dark
FATTEST = 0.3  # stroke width as a share of a mark's size; more makes a blot
WIDEST = 1.8  # a digit's width as a multiple of its height
BAR = 4.5  # a mark this many times as long as wide is a 1, or else a pen or a line
DOUBT = 0.2  # weight of a mark for each sign of clutter
ALIKE = 1.6  # marks within this factor in height and in shade vouch for each other
THICKER = 2.5  # a mark this many times as thick as the writing is an object, such as a pen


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

    @property
    def size(self) -> int:
        return max(self.height, self.width)

    @cached_property
    def ink(self) -> np.ndarray:
        """The mark cut out, with nothing else in its box."""
        ink = np.zeros((self.height, self.width), np.float32)
        ink[*(self.points - self.start).T] = self.page[*self.points.T]
        return ink

    @cached_property
    def shade(self) -> float:
        return np.percentile(self.page[*self.points.T], 90)

    @cached_property
    def pen(self) -> float:
        return stroke_width(self.ink > 0)

    @cached_property
    def is_bar(self) -> bool:
        across, along = np.linalg.eigvalsh(np.cov(self.points.T))
        return along > BAR**2 * across and 12 * across < (2 * self.pen) ** 2

    @property
    def touches_rim(self) -> bool:
        return self.start.min() == 0 or (self.stop == self.page.shape).any()

    @cached_property
    def weight(self) -> float:
        """How much writing the mark seems to be: long, sharp strokes and no sign of clutter."""
        doubts = [
            self.touches_rim,
            self.is_bar,
            self.width > WIDEST * self.height,
            self.pen > FATTEST * self.size,
        ]
        sharpness = np.sum(edges(np.pad(self.ink, 1)) ** 1.5)
        return sharpness * self.height**0.5 * DOUBT ** sum(doubts)


def find_marks(ink: np.ndarray, picture_edges: np.ndarray) -> list[Mark]:
    """The marks that could be writing or pieces of it."""
    ink_edges = edges(ink)
    real_edges = np.minimum(ink_edges, picture_edges)
    texture = background(picture_edges)
    nearby = INK_SHARE * ndi.maximum_filter(ink, STROKE_REACH)

    def stands_out(mark: Mark) -> bool:
        sharpest = np.percentile(real_edges[*mark.points.T], 90)
        return mark.shade > BOLD or sharpest > STANDS_OUT * texture[*mark.points.T].mean()

    def marks_above(threshold: float) -> list[Mark]:
        labels = measure.label(ink > np.maximum(nearby, threshold))
        area, outline, real = (
            np.bincount(labels.ravel(), weights)[1:]
            for weights in (None, ink_edges.ravel(), real_edges.ravel())
        )
        is_stroke = (area >= SMALLEST_AREA) & (real > REAL_OUTLINE * outline)
        strongest = np.argsort(-outline * is_stroke)[: min(MAX_MARKS, is_stroke.sum())]
        regions = measure.regionprops(labels)
        marks = [Mark(regions[index].coords, ink) for index in strongest]
        return _without_pens([mark for mark in marks if stands_out(mark)])

    if not (marks := marks_above(FAINTEST_INK)):
        return []
    if not (marks := marks_above(max(FAINTEST_INK, INK_SHARE * typical(marks).shade))):
        return []
    model = typical(marks)
    return [mark for mark in marks if mark.pen < THICKER * model.pen]


def _without_pens(marks: list[Mark]) -> list[Mark]:
    """A thick bar is a 1 if it is alone, and a pen if there is finer writing beside it."""

    def is_pen(bar: Mark) -> bool:
        return bar.is_bar and any(
            THICKER * mark.pen < bar.pen < mark.height / THICKER
            and mark.shade > INK_SHARE * bar.shade
            and mark.width < WIDEST * mark.height
            and not mark.touches_rim
            for mark in marks
        )

    return [mark for mark in marks if not is_pen(mark)]


def typical(marks: list[Mark]) -> Mark:
    """The mark that best stands for the writing: the one with most weight in marks like it."""
    looks = np.log([(mark.height, mark.shade) for mark in marks])
    likeness = (1 - abs(looks[:, None] - looks).max(axis=2) / np.log(ALIKE)).clip(0)
    return marks[np.argmax(likeness @ [mark.weight for mark in marks])]
