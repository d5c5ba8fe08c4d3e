"""Tell ink from paper, whatever the colours, the lighting and the grain."""

import numpy as np
from PIL import Image
from scipy import ndimage as ndi
from skimage import filters, measure, segmentation

from helpers.photo.arrays import background, edges, resize, sides

# Lengths are in pixels of the picture as it is searched.
BLUR = 0.7  # evens out the camera's noise
DARKEST_PAPER = 0.25  # dividing by less light than this would turn noise into ink
# Pen widths to try, at half size, and the trust in each. The widest may be a whole sheet.
PEN_TRUST = {3: 1, 7: 1, 15: 0.8, 31: 0.5, 63: 0.02}
SHARPNESS_POWER = 2.5  # makes a few sharp edges count for more than many soft ones
CORNER_SHARE = 0.55  # of a corner's edges that go at one width, the share gone at the one before
PAPER_PENS = 5  # a dark patch wider than about this many pens is shadow
GRAIN_WIDTH = 13  # grain is narrower than this
GRAIN_PEAK = 2.5  # the darkest grain, as a multiple of the median
INK_SHARE = 0.35  # a stroke ends where it is this much as dark as the writing
MOST_CUTS = 3  # strokes that one side of a crop can cut; more are ruled lines
BORDER_BAND = 0.1  # share of the picture at its rim where a cell's border lies
SCANT = 0.1  # share of the ink that is too little to count
MARGIN = 1 / 6
DARK_RIM = 0.42  # of the range of greys. Under a half, because light paper is more common
THUMBNAIL = 20  # a picture this small is always a crop


def margin_for(grey: Image.Image) -> tuple[int, int]:
    """The width and grey level of the margin that a drawing lost if it was cropped to its ink.

    Such a drawing has flat paper, and ink at the top and the bottom. So has a cell cut from a
    form, but there the ink at the rim is a border, apart from the digit.
    """
    levels = np.asarray(grey).astype(int)
    rim, middle = np.concatenate(sides(levels)), (levels.min() + levels.max()) / 2
    is_light = rim.mean() >= levels.min() + DARK_RIM * np.ptp(levels)
    paper = int(np.bincount(levels[(levels >= middle) == is_light]).argmax())
    margin = round(MARGIN * max(grey.size))
    if max(grey.size) <= THUMBNAIL:
        return margin, paper
    contrast = abs(levels - paper)
    ink = contrast > INK_SHARE * contrast.max()
    strokes_cut = [measure.label(side).max() for side in sides(ink)]
    if not all(strokes_cut[:2]) or max(strokes_cut) > MOST_CUTS:
        return 0, paper
    inner = segmentation.clear_border(ink)
    band = round(BORDER_BAND * min(grey.size)) + 1
    is_border = (ink & ~inner)[band:-band, band:-band].sum() < SCANT * ink.sum()
    has_line = inner.sum() > SCANT * ink.sum() and (is_border or not all(strokes_cut))
    is_flat = np.median(contrast[~ink]) <= 1
    return (margin if is_flat and not has_line else 0), paper


def find_ink(grey: Image.Image, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The share of the paper's light that each pixel takes away, and the picture with dark ink.

    Both have `side` pixels along their longer side.
    """
    light = resize(np.asarray(grey.reduce(max(grey.size) // side or 1)) / 255, side)
    light = filters.gaussian(light, BLUR)
    is_light_ink, pen = _choose_pen(resize(light, side // 2))
    light = 1 - light if is_light_ink else light
    paper = _paint_over(light, PAPER_PENS * (pen + 2))
    ink = (paper - light) / np.maximum(paper, DARKEST_PAPER)
    grain = GRAIN_PEAK * background(ndi.white_tophat(ink, GRAIN_WIDTH))
    return (ink - grain).clip(0), light


def _choose_pen(light: np.ndarray) -> tuple[bool, int]:
    """Whether the ink is lighter than the paper, and how wide its strokes are.

    Paint over ever wider marks and measure the edges that go. A stroke goes all at once. The
    corner of a shadow or a sheet goes in proportion to the width, and cancels.
    """
    gone = np.array(
        [
            [np.sum(edges(_paint_over(view, pen) - view) ** SHARPNESS_POWER) for pen in PEN_TRUST]
            for view in (light, 1 - light)
        ]
    )
    gone_next = np.column_stack([gone[:, 1:], gone[:, -1]])
    fit = (gone - CORNER_SHARE * gone_next) * list(PEN_TRUST.values())
    is_light_ink, best = np.unravel_index(fit.argmax(), fit.shape)
    return bool(is_light_ink), list(PEN_TRUST)[best]


def _paint_over(light: np.ndarray, width: int) -> np.ndarray:
    """The picture without the dark marks that are narrower than `width`."""
    reach = width // 2  # the padding makes a dark border wide, so that it stays
    return ndi.grey_closing(np.pad(light, reach, "edge"), width)[reach:-reach, reach:-reach]
