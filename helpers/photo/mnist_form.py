"""Give a digit that has been cut out the stroke width, size and position of MNIST's digits."""

import numpy as np
from PIL import Image
from scipy import ndimage as ndi
from skimage import measure

from helpers.photo.arrays import resize, stroke_width

FRAME = 28
BOX = 20  # the longer side of an MNIST digit
ZOOM = 5  # strokes are evened at this many times MNIST's size
STROKE_WIDTHS = (12, 16)  # the usual range in MNIST, at that size
MOST_THINNING = 3  # more would break the thin parts of an uneven stroke
COVERED = 0.35  # share of a pixel that ink must cover after resizing


def is_mnist_image(grey: Image.Image) -> bool:
    """Whether the picture is on black, and has the frame and the box of MNIST."""
    left, top, right, bottom = grey.getbbox() or (0, 0, 0, 0)
    return grey.size == (FRAME, FRAME) and max(right - left, bottom - top) == BOX


def even_strokes(ink: np.ndarray) -> np.ndarray:
    """The digit enlarged, in zeros and ones, with its stroke width in MNIST's range."""
    mask = resize(ink > 0, ZOOM * BOX)
    mask = np.pad(mask > COVERED * mask.max(), max(STROKE_WIDTHS))
    width = stroke_width(mask)
    distance = ndi.distance_transform_edt(~mask) - ndi.distance_transform_edt(mask)
    growth = max(-MOST_THINNING, (np.clip(width, *STROKE_WIDTHS) - width) / 2)
    return measure.regionprops((distance < growth).astype(np.uint8))[0].image.astype(np.float32)


def fit_box(strokes: np.ndarray) -> np.ndarray:
    return resize(strokes, BOX, Image.Resampling.BOX).clip(0, 1)


def centre(digit: np.ndarray) -> np.ndarray:
    """The digit in MNIST's frame, with its centre of mass in the middle."""
    padded = np.pad(digit, FRAME)
    top, left = np.round(measure.centroid(padded)).astype(int) - FRAME // 2
    return padded[top : top + FRAME, left : left + FRAME]
