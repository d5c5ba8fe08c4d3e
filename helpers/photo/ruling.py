"""Erase straight lines that are not writing: ruling, borders, boxes, underlines and creases."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage as ndi
from skimage import measure

from helpers.photo.paper import INK_SHARE

# Lengths are in pixels of the picture as it is searched.
RUN_STEPS = (1, 2, 4, 8, 16)  # a run of ink is straight for at least the sum of these
SLOPES = np.linspace(-0.3, 0.3, 11)
FAINTEST_LINE = 0.02
WIDEST_LINE = 19
SLENDER = 20  # a drawn line is this many times as long as it is wide
WOBBLE = 0.006  # and strays from straight by this share of its length, or by a pixel
BARE_PERCENTILE = 35  # of a line's shades and widths: low, because strokes on it add to both
SPANNING = 0.97  # share of the picture that a line crosses from side to side
LONG = 1 / 3  # share of the picture that the lines of a sheet on a table cross
DWARFED = 5  # an upright run this many times the size of the writing is no part of it
UNDERLINE = 2  # a run this many times as long as its mark is tall is no part of a digit
OVERLONG = 2.5  # nor is one this many times as long as the writing is tall
MANY_LINES = 5  # no digit has this many long, level strokes
DARKER = 1.3  # how much darker than its usual shade a line can get
HEAVIER = 1.6  # how much two lines of one box or sheet can differ; a stroke differs more
BLURRED = 2  # how much wider than usual a line can get
FRINGE = 0.5  # the most of its shade that a line has at that width


@dataclass(eq=False)
class Run:
    """Ink that runs along the rows of an array."""

    pixels: tuple[np.ndarray, np.ndarray]
    length: int
    width: int
    shade: float
    is_straight: bool

    @property
    def heaviness(self) -> float:
        return self.shade * (self.width + 1)

    @property
    def is_slender(self) -> bool:
        return self.length > SLENDER * self.width


def erase_lines(ink: np.ndarray, writing_height: float) -> np.ndarray:
    """The ink without its level and upright lines. Strokes that cross them stay whole.

    `writing_height` is infinite if it is not known yet.
    """
    (level_ink, level), (upright_ink, upright) = _find_runs(ink), _find_runs(ink.T)
    known = _box_sides(level, upright, ink.shape)
    known |= {r for r in level + upright if r.is_slender and r.length > OVERLONG * writing_height}
    level_lines = known | _ruling(level, ink) | _underlines(level, ink)
    ink = _erase(ink, level_ink, [run for run in level if run in level_lines])
    upright_lines = known | _ruling(upright, ink.T) | _margins(upright, ink.T)
    return _erase(ink.T, upright_ink, [run for run in upright if run in upright_lines]).T


def _find_runs(ink: np.ndarray) -> tuple[np.ndarray, list[Run]]:
    """The ink that lies in thin runs along the rows, and those runs."""
    straight = _straight_ink(ink)
    thin = ndi.white_tophat(straight, (WIDEST_LINE + 2, 1))
    runs = []
    for region in measure.regionprops(measure.label(straight > FAINTEST_LINE), thin):
        shades = region.image_intensity.max(axis=0)
        if len(shades) <= sum(RUN_STEPS) or not shades.any():
            continue
        shade = np.percentile(shades[shades > 0], BARE_PERCENTILE)
        core = (region.image_intensity > shade / 2).astype(int)
        # _straight_ink has added a pixel on each side.
        width = max(1, int(np.percentile(core.sum(axis=0)[core.any(axis=0)], BARE_PERCENTILE)) - 2)
        is_straight = any(_is_straight(side.argmax(axis=0)) for side in (core, core[::-1]))
        pixels = region.coords[:, 0], region.coords[:, 1]
        runs.append(Run(pixels, len(shades), width, shade, is_straight))
    return thin, runs


def _is_straight(rows: np.ndarray) -> bool:
    """Whether most of these rows, one for each column, lie on one line."""
    half = len(rows) // 2
    offsets = rows - np.median(rows[half:] - rows[:-half]) / half * np.arange(len(rows))
    return np.median(abs(offsets - np.median(offsets))) < max(1, WOBBLE * len(rows))


def _straight_ink(ink: np.ndarray) -> np.ndarray:
    """A morphological opening by short lines of every slope, one pixel thicker on each side.

    Shifts that double in length do this a hundred times faster than a footprint.
    """
    pad = sum(RUN_STEPS)
    thick = np.pad(ndi.maximum_filter1d((255 * ink).astype(np.uint8), 3, axis=0), pad)
    straight = np.zeros_like(thick)
    for slope in SLOPES:
        opened = thick
        for combine, sign in ((np.minimum, 1), (np.maximum, -1)):
            for step in RUN_STEPS:
                shift = sign * round(slope * step), sign * step
                opened = combine(opened, np.roll(opened, shift, (0, 1)))
        straight = np.maximum(straight, opened)
    return straight[pad:-pad, pad:-pad] / np.float32(255)


def _ruling(runs: list[Run], ink: np.ndarray) -> set[Run]:
    """Runs that cross the whole picture, or that are among many long ones."""
    longest = max((run.length for run in runs), default=0)
    long = {run for run in runs if run.length > max(longest / 2, LONG * max(ink.shape))}
    slender = {run for run in long if run.is_slender}
    if len(slender) >= MANY_LINES:
        darkest, widest = HEAVIER * np.median([(r.shade, r.width + 1) for r in slender], axis=0)
        return {
            run
            for run in long
            if (run.shade < darkest and run.width < widest)
            or (run.is_straight and run.length > SPANNING * longest)
        }
    spanning = {run for run in runs if run.length > SPANNING * ink.shape[1]}
    return spanning if len(spanning) > 2 else {run for run in spanning & slender if run.is_straight}


def _underlines(runs: list[Run], ink: np.ndarray) -> set[Run]:
    """Runs that are much longer than the mark that they belong to is tall."""
    labels = measure.label(ink > FAINTEST_LINE)
    heights = [0] + [rows.stop - rows.start for rows, _ in ndi.find_objects(labels)]
    tallest = {run: np.take(heights, labels[run.pixels]).max() for run in runs}
    return {
        run
        for run, height in tallest.items()
        if run.is_slender
        and run.is_straight
        and run.length > UNDERLINE * max(height, sum(RUN_STEPS) * 2)
    }


def _margins(runs: list[Run], ink: np.ndarray) -> set[Run]:
    """Long runs that dwarf the writing beside them. Without such writing, they may be a 1."""
    long = {r for r in runs if r.is_slender and r.is_straight and r.length > LONG * ink.shape[1]}
    if not long:
        return long
    rest = ink.copy()
    for run in long:
        rest[run.pixels] = 0
    regions = measure.regionprops(measure.label(rest > INK_SHARE * rest.max()), rest)
    masses = np.array([np.sum(region.image_intensity**2) for region in regions])
    sizes = np.array([max(region.image.shape) for region in regions])
    return {
        run
        for run in long
        if masses[sizes < run.length / DWARFED].sum()
        > max(masses.sum(), np.sum(ink[run.pixels] ** 2)) / 2
    }


def _box_sides(level: list[Run], upright: list[Run], shape: tuple[int, ...]) -> set[Run]:
    """Straight runs of one shade that close a rectangle, as in a form, a table or a plot."""
    level, upright = ([run for run in runs if run.is_straight] for runs in (level, upright))
    owner = np.full(shape, -1)
    for index, run in enumerate(level):
        owner[run.pixels] = index
    meets = np.zeros((len(upright), len(level)), np.float32)
    for row, run in zip(meets, upright, strict=True):
        for index in set(owner.T[run.pixels].tolist()) - {-1}:
            is_squarish = run.is_slender and run.length > level[index].length / 2
            leeway = HEAVIER**2 if is_squarish else HEAVIER  # two 1s between ruled lines are not
            row[index] = run.heaviness < leeway * level[index].heaviness
    # Two upright runs close a rectangle if they meet the same two level ones.
    shared = meets @ meets.T
    np.fill_diagonal(shared, 0)
    corners = meets * ((shared >= 2) @ meets) > 0
    is_side = np.concatenate([corners.any(axis=1), corners.any(axis=0)])
    return {run for run, chosen in zip(upright + level, is_side, strict=True) if chosen}


def _erase(ink: np.ndarray, run_ink: np.ndarray, lines: list[Run]) -> np.ndarray:
    """Where a line is darker or thicker than usual, a stroke lies on it, and that stays."""
    for width in sorted({line.width for line in lines}):
        ruling = np.zeros_like(ink)
        for line in (line for line in lines if line.width == width):
            ruling[line.pixels] = DARKER * np.minimum(run_ink[line.pixels], line.shade)
        ruling = ndi.maximum_filter(ruling, 3)
        darker = ndi.maximum_filter(ink - ruling, 3)
        is_thicker = ndi.grey_opening(ink, (width + BLURRED, 1)) > FRINGE * ruling
        ink = np.where(is_thicker, ink, np.minimum(ink, darker).clip(0))
    return ink
