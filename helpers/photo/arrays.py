"""Small operations on 2-D arrays that several stages share."""

import numpy as np
from PIL import Image
from skimage import filters, measure, morphology

TILE = 24  # the texture of paper is measured in squares of this many pixels


def resize(array: np.ndarray, side: int, method: int = Image.Resampling.BILINEAR) -> np.ndarray:
    """The array in float32, scaled so that its longer side is `side`."""
    height, width = (max(2, round(n * side / max(array.shape))) for n in array.shape)
    return np.array(Image.fromarray(array.astype(np.float32)).resize((width, height), method))


def edges(array: np.ndarray) -> np.ndarray:
    """How fast the values change at each pixel."""
    down, across = np.gradient(array)
    return np.sqrt(down**2 + across**2)


def background(array: np.ndarray, percentile: float = 50) -> np.ndarray:
    """The usual value around each pixel. Writing covers too little of a tile to change it."""
    padded = np.pad(array, [(0, -length % TILE) for length in array.shape], "reflect")
    tiles = measure.block_reduce(padded, TILE, np.percentile, func_kwargs={"q": percentile})
    tiles = morphology.dilation(filters.median(tiles))
    return resize(tiles, max(padded.shape))[: array.shape[0], : array.shape[1]]


def sides(array: np.ndarray) -> list[np.ndarray]:
    """The outermost rows and columns."""
    return [array[0], array[-1], array[:, 0], array[:, -1]]


def stroke_width(mask: np.ndarray) -> float:
    """The mean width of the strokes in a mask: twice their area over their outline."""
    return 2 * mask.sum() / edges(np.pad(mask, 2).astype(np.float32)).sum()
