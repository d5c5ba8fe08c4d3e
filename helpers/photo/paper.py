"""Tell ink from paper, whatever the colours, the lighting and the grain."""

import numpy as np
from PIL import Image
from scipy import ndimage as ndi
from skimage import filters, measure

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
FLAT_PAPER = 12  # grey levels within which a drawing's background stays
ONE_PIECE = 0.9  # a mark with this share of all the ink stands alone


def margin_for(grey: Image.Image) -> tuple[int, int]:
    """The width and grey level of the margin that a drawing lost if it was cropped to its ink."""
    levels = np.asarray(grey).astype(int)
    corners = levels[[0, 0, -1, -1], [0, -1, 0, -1]]
    rim = np.concatenate(sides(levels))
    paper = int(np.median(np.concatenate([rim, corners.repeat(len(rim) // 8)])))
    contrast = abs(levels - paper)
    ink = contrast > max(FLAT_PAPER, contrast.max() / 3)
    inked = np.array([side.mean() for side in sides(ink)])
    is_flat = np.median(contrast[~ink]) <= FLAT_PAPER / 4
    if not (is_flat and (inked[:2].all() or inked[2:].all())):
        return 0, paper
    areas = np.bincount(measure.label(ink).ravel())[1:]
    has_border = inked.max() > ONE_PIECE or not inked.all()
    if has_border and (areas.max() < ONE_PIECE * areas.sum() or ink.mean() < 0.05):
        return 0, paper
    return max(grey.size) // 6, paper


def find_ink(grey: Image.Image, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The share of the paper's light that each pixel takes away, and the picture's own edges.

    Both have `side` pixels along their longer side.
    """
    light = resize(np.asarray(grey.reduce(max(grey.size) // side or 1)) / 255, side)
    light = filters.gaussian(light, BLUR)
    is_light_ink, pen = _choose_pen(resize(light, side // 2))
    light = 1 - light if is_light_ink else light
    paper = _paint_over(light, PAPER_PENS * (pen + 2))
    brightness = np.maximum(paper, DARKEST_PAPER)
    ink = (paper - light) / brightness
    grain = GRAIN_PEAK * background(ndi.white_tophat(ink, GRAIN_WIDTH))
    return (ink - grain).clip(0), edges(light) / brightness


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
