"""Turn a picture of one handwritten digit into MNIST's form. docs/photos.md has the method."""

import os

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage as ndi

from helpers.photo.image_file import open_picture

SIDE = 480  # pictures are searched at this size; the lengths below are in its pixels
THIN = 13  # ruled lines and grain are narrower than this
FAINTEST = 0.03  # anything that takes away less of the paper's light is not ink
NO_DIGIT = "no digit found. The page looks blank, or the writing is too faint or too small."


def load_digit(path: str | os.PathLike[str]) -> np.ndarray:
    """The digit in an image file as a float32 28×28×1 array, or a ValueError that says why not."""
    return digit_stages(path)["As in MNIST"][..., None]


def digit_stages(path: str | os.PathLike[str]) -> dict[str, np.ndarray]:
    """Each step of `load_digit` by title: an RGB picture, then ink maps from 0 to 1."""
    try:
        picture = open_picture(path)
        grey = picture.convert("L")
        left, top, right, bottom = grey.getbbox() or (0, 0, 0, 0)
        if grey.size == (28, 28) and max(right - left, bottom - top) == 20:  # MNIST's own form
            ink = digit = strokes = fitted = np.asarray(grey, np.float32) / 255
        else:
            ink, digit = _find_digit(_with_margin(grey))
            strokes = _even_strokes(digit)
            fitted = _resize(strokes, 20, Image.Resampling.BOX)
    except ValueError as error:
        raise ValueError(f"Can't read {path}: {error}") from error
    padded = np.pad(fitted.clip(0, 1), 28)
    top, left = np.round(ndi.center_of_mass(padded)).astype(int) - 14
    return {
        "Your picture": np.asarray(picture.reduce(max(picture.size) // SIDE or 1)),
        "Paper removed": ink / ink.max(),
        "Digit cut out": digit / digit.max(),
        "Strokes evened": strokes,
        "As in MNIST": padded[top : top + 28, left : left + 28],
    }


def _with_margin(grey: Image.Image) -> Image.Image:
    """A drawing on flat paper that was cropped to its ink gets a margin back."""
    levels = np.asarray(grey)
    paper = int(np.bincount(_rim(levels)).argmax())
    edges = levels[0], levels[-1], levels[:, 0], levels[:, -1]
    if all((edge != paper).any() for edge in edges) and np.mean(_rim(levels) == paper) > 0.5:
        return ImageOps.expand(grey, max(grey.size) // 6, paper)
    return grey


def _find_digit(grey: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """The ink of the whole picture, and that of the digit alone."""
    ink = page_ink = _find_ink(grey)
    mask, has_rival = _pick_strokes(ink)
    if 4 < max(_crop(mask).shape) < SIDE / 8:  # too few pixels: look again, closer
        y, x = ndi.center_of_mass(mask)
        box = (np.array([x, y, x, y]) / SIDE + np.array([-1, -1, 1, 1]) / 8) * max(grey.size)
        ink = _find_ink(grey.crop(tuple(np.ceil(box).clip(0, grey.size * 2))))
        mask, has_close_rival = _pick_strokes(ink)
        has_rival |= has_close_rival
    digit = _crop(ink * mask)
    height, width = digit.shape
    fatness = ndi.distance_transform_edt(np.pad(digit, 1)).max() / max(height, width)
    # Scraps of shadow and table come in from the rim, so a mark there has more to prove.
    shortest, fattest = (SIDE / 5, 0.17) if _rim(mask).any() else (SIDE / 20, 0.23)
    off_centre = np.abs(np.divide(ndi.center_of_mass(mask), mask.shape) - 0.5).max()
    faintest = 0.3 if _rim(mask).any() and off_centre > 0.35 else 2 * FAINTEST
    if height < shortest or fatness > fattest or np.median(ink[mask]) < faintest:
        raise ValueError(NO_DIGIT)
    if has_rival or width > 1.8 * height:
        raise ValueError("it seems to hold several digits or marks. Crop it to one upright digit.")
    return page_ink, digit


def _find_ink(grey: Image.Image) -> np.ndarray:
    """How much each pixel stands out from the paper, without shadows, ruling or grain."""
    light = _resize(np.asarray(grey.reduce(max(grey.size) // SIDE or 1)) / 255, SIDE)
    light = ndi.gaussian_filter(light, 0.7)
    # Dark ink or light, and how wide? Paint over ever wider marks and measure the edges that go.
    # A stroke goes all at once. The corner of a shadow or a page goes in proportion, and cancels.
    small, widths = _resize(light, SIDE // 2), np.array([3, 7, 15, 31, 63])
    gone = [[np.sum(_edges(_paper(x, w) - x) ** 2.5) for w in widths] for x in (small, 1 - small)]
    fit = np.array(gone) - 0.55 * np.pad(gone, ((0, 0), (0, 1)), "edge")[:, 1:]
    fit *= [1, 1, 0.8, 0.5, 0.02]  # the widest may be a whole page, so it is a last resort
    is_light_ink, best = np.unravel_index(fit.argmax(), fit.shape)
    light = 1 - light if is_light_ink else light
    paper = _paper(light, 5 * widths[best] + 10)
    ink = (paper - light) / np.maximum(paper, 0.25)

    thin = ndi.white_tophat(ink, THIN)
    across, down = _ruled_lines(thin), _ruled_lines(thin.T).T
    ruling = np.maximum(across, down)
    line_count = ndi.label(across[:, ink.shape[1] // 2])[1] + ndi.label(down[len(ink) // 2])[1]
    if line_count < 3 and ruling.max() > 0.7 * ink.max():
        ruling[:] = 0  # the straight strokes of a closely cropped digit
    # Grain, and any lines that were missed, turn up in most tiles; a digit only in a few.
    tiles = ndi.maximum_filter(thin - ruling, SIDE // 12)[:: SIDE // 12, :: SIDE // 12]
    grain = ndi.percentile_filter(tiles, 35, size=9).clip(0)
    grain = ndi.zoom(grain, np.divide(ink.shape, grain.shape), order=1)
    ink -= 1.2 * grain
    # Strokes grow back a little, over the gaps where lines crossed them.
    return np.minimum(ink, ndi.maximum_filter(ink - 1.3 * ruling, 5)).clip(0)


def _paper(light: np.ndarray, width: int) -> np.ndarray:
    """The picture with every dark mark narrower than `width` painted over."""
    reach = width // 2  # the padding makes a dark border wide, so that it stays
    return ndi.grey_closing(np.pad(light, reach, "edge"), width)[reach:-reach, reach:-reach]


def _ruled_lines(ink: np.ndarray) -> np.ndarray:
    """The ink of lines that run from side to side, each with its own slope and slight bend."""
    (height, width), margin = ink.shape, SIDE // 5
    x = np.arange(width) - width / 2
    slopes, bends = np.meshgrid(
        np.linspace(-0.3, 0.3, 121), np.array([0, -1, 1, -2, 2, -3, 3]) / 25
    )
    rises = (np.outer(slopes, x) + np.outer(bends, x**2 / SIDE)).round().astype(int) + margin
    padded = np.full((height + 2 * margin, width), np.nan, np.float32)
    padded[margin:-margin] = ndi.maximum_filter1d(ink, 5, axis=0)
    lines, probes = np.zeros_like(padded), np.linspace(0, width - 1, 20).astype(int)
    noise = FAINTEST / 2 + 2 * np.median(ink)
    middle = padded[margin:-margin, max(0, width // 2 - 3) : width // 2 + 4]
    for row in np.flatnonzero(middle.max(axis=1) > noise):
        samples = np.sort(padded[row + rises[:, probes], probes])
        best = np.fmax(samples[:, 1], 0).argmax()  # all probes but one must meet ink
        if samples[best, 1] > noise:
            np.maximum.at(lines, (row + rises[best], range(width)), np.nanmedian(samples[best]))
    return ndi.maximum_filter1d(lines, 3, axis=0)[margin:-margin]


def _pick_strokes(ink: np.ndarray) -> tuple[np.ndarray, bool]:
    """A mask of the main mark with its loose strokes, and whether another mark rivals it."""
    labels, scores = _marks(ink, FAINTEST)
    labels, scores = _marks(ink, 0.35 * np.percentile(ink[labels == scores.argmax()], 95))
    main, *others = np.argsort(-scores)[: min(30, np.sum(scores > 0.03 * scores.max()))]
    mask, has_rival = labels == main, False
    distance = ndi.distance_transform_cdt(~mask)
    for label in sorted(others, key=lambda label: distance[labels == label].min()):
        piece = labels == label
        own, its, joint = (np.array(_crop(part).shape) for part in (mask, piece, mask | piece))
        shared_rows, shared_columns = (own + its - joint) / max(*own, *its)
        is_near = ndi.maximum_filter(mask, int(0.6 * own.max()) + 1)[piece].any()
        if scores[label] > 0.22 * scores[main] and its[0] > 0.6 * max(own[0], its[1]):
            is_beside, is_stacked = shared_rows > 0.7 and shared_columns < 0.15, shared_rows < -0.12
            has_rival |= is_beside or is_stacked or not is_near
        is_speck = its.max() < 0.12 * own.max() < 2 * distance[piece].min()
        mask |= piece & (is_near and not is_speck)
    return mask, has_rival


def _marks(ink: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """Connected marks, and a score for each label that grows with its length and sharpness."""
    labels = ndi.label(ndi.maximum_filter(ink, 5) > threshold)[0] * (ink > threshold)
    scores = np.bincount(labels.ravel(), (_edges(ink) ** 1.5 * (labels > 0)).ravel())
    if not scores.any():
        raise ValueError(NO_DIGIT)
    scores[_rim(labels)] *= 0.2  # what runs out of the frame is usually clutter
    return labels, scores


def _even_strokes(digit: np.ndarray) -> np.ndarray:
    """The digit at five times MNIST's size, with its stroke width brought into MNIST's range."""
    mask = np.pad(_resize(np.sign(digit), 100) > 0.35, 10)
    width = 2 * mask.sum() / _edges(mask.astype(float)).sum()
    distance = ndi.distance_transform_edt(~mask) - ndi.distance_transform_edt(mask)
    return _crop(distance < max(-3, (np.clip(width, 12, 16) - width) / 2)).astype(np.float32)


def _resize(array: np.ndarray, side: int, method: int = Image.Resampling.BILINEAR) -> np.ndarray:
    height, width = (max(2, round(n * side / max(array.shape))) for n in array.shape)
    return np.array(Image.fromarray(array.astype(np.float32)).resize((width, height), method))


def _crop(array: np.ndarray) -> np.ndarray:
    return array[ndi.find_objects((array > 0).astype(np.uint8))[0]]


def _edges(array: np.ndarray) -> np.ndarray:
    return np.hypot(*np.gradient(array))


def _rim(array: np.ndarray) -> np.ndarray:
    return np.concatenate([array[0], array[-1], array[:, 0], array[:, -1]])
