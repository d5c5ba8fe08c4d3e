"""Erase straight lines that are not writing: ruling, borders, boxes, underlines and creases."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage as ndi
from skimage import measure

# Lengths are in pixels of the picture as it is searched.
RUN_STEPS = (1, 2, 4, 8, 16)  # a run of ink is straight for at least the sum of these
SLOPES = np.linspace(-0.3, 0.3, 11)
FAINTEST_LINE = 0.02
WIDEST_LINE = 15
SLENDER = 25  # a drawn line is this many times as long as it is wide
STRAIGHT = 12  # and this many times as long as it is wide with its bends
SPANNING = 0.9  # share of the picture that a line crosses from side to side
UNDERLINE = 2  # a run this many times as long as its mark is tall is no part of a digit
MANY_LINES = 5  # no digit has this many long, level strokes
DARKER = 1.3  # how much darker than its usual shade a line can get
REGROWTH = 5  # strokes grow back this much, where a line crossed them


@dataclass(eq=False)
class Run:
    """Ink that runs along the rows of an array."""

    pixels: tuple[np.ndarray, np.ndarray]
    length: int
    shade: float
    is_slender: bool
    is_straight: bool


def erase_lines(ink: np.ndarray) -> np.ndarray:
    """The ink without its level and upright lines. Strokes that cross them stay whole."""
    (level_ink, level), (upright_ink, upright) = _find_runs(ink), _find_runs(ink.T)
    box_sides = _box_sides(level, upright, ink.shape)
    level_lines = box_sides | _ruling(level, ink) | _underlines(level, ink)
    upright_lines = box_sides | _ruling(upright, ink.T)
    ink = _erase(ink, level_ink, [run for run in level if run in level_lines])
    return _erase(ink.T, upright_ink, [run for run in upright if run in upright_lines]).T


def _find_runs(ink: np.ndarray) -> tuple[np.ndarray, list[Run]]:
    """The ink that lies in thin runs along the rows, and those runs."""
    straight = _straight_ink(ink)
    thin = ndi.white_tophat(straight, (WIDEST_LINE + 2, 1))
    runs = []
    for region in measure.regionprops(measure.label(straight > FAINTEST_LINE), thin):
        shades = region.image_intensity.max(axis=0)
        length, shade = len(shades), float(np.median(shades))
        if shade > FAINTEST_LINE:
            core = region.image_intensity > shade / 2
            width = np.median(core.sum(axis=0)) - 2
            is_straight = length > STRAIGHT * (region.axis_minor_length - 4)
            pixels = region.coords[:, 0], region.coords[:, 1]
            runs.append(Run(pixels, length, shade, length > SLENDER * width, is_straight))
    return thin, runs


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
    long = {run for run in runs if run.length > max(longest / 2, ink.shape[1] / 3)}
    slender = {run for run in long if run.is_slender and run.is_straight}
    if len(slender) >= MANY_LINES:
        shade = DARKER * np.median([run.shade for run in slender])
        if longest > SPANNING * ink.shape[1] or sum(r.shade < shade for r in slender) >= MANY_LINES:
            return long
    spanning = {run for run in runs if run.length > SPANNING * ink.shape[1]}
    return spanning if len(spanning) > 2 else spanning & slender


def _underlines(runs: list[Run], ink: np.ndarray) -> set[Run]:
    """Runs that are much longer than the mark that they belong to is tall."""
    labels = measure.label(ink > FAINTEST_LINE)
    heights = [0] + [rows.stop - rows.start for rows, _ in ndi.find_objects(labels)]
    tallest = {run: np.take(heights, labels[run.pixels]).max() for run in runs}
    return {
        run
        for run, height in tallest.items()
        if run.is_slender and run.length > UNDERLINE * max(height, sum(RUN_STEPS) * 2)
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
            row[index] = run.shade < DARKER**2 * level[index].shade
    # Two upright runs close a rectangle if they meet the same two level ones.
    shared = meets @ meets.T
    np.fill_diagonal(shared, 0)
    corners = meets * ((shared >= 2) @ meets) > 0
    is_side = [*corners.any(axis=1), *corners.any(axis=0)]
    return {run for run, chosen in zip(upright + level, is_side, strict=True) if chosen}


def _erase(ink: np.ndarray, run_ink: np.ndarray, lines: list[Run]) -> np.ndarray:
    if not lines:
        return ink
    ruling = np.zeros_like(ink)
    for line in lines:  # what is darker than the line is a stroke that lies on it
        ruling[line.pixels] = np.minimum(run_ink[line.pixels], DARKER * line.shade)
    rest = ndi.maximum_filter(ink - DARKER * ndi.maximum_filter(ruling, 3), (REGROWTH, 3))
    return np.minimum(ink, ndi.grey_closing(rest, (WIDEST_LINE // 2, 1))).clip(0)
