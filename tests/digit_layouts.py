"""Write MNIST digits with a pen of any width: alone, or in rows."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage as ndi
from skimage.morphology import skeletonize


def write_digits(digits, style, rng, stacked):
    cover = Image.new("L", style.frame)
    size = int(min(style.frame) * rng.uniform(*style.height) / max(1, len(digits)))
    glyphs = [_glyph(digit, size, style, rng) for digit in digits]
    if not glyphs:
        return cover
    axis, gap = int(stacked), int(size * rng.uniform(0.15, 0.5))
    extent = np.max([glyph.size for glyph in glyphs], axis=0)
    extent[axis] = sum(glyph.size[axis] + gap for glyph in glyphs) - gap
    place = rng.uniform(*((0.4, 0.6) if "table" in style.effects else style.place), 2)
    if "edge" in style.effects:
        place[rng.integers(2)] = rng.integers(2)
    corner = (place * (style.frame - extent)).astype(int)
    for glyph in glyphs:
        cover.paste(glyph, tuple(corner))
        corner[axis] += glyph.size[axis] + gap
    return cover


def _glyph(digit, size, style, rng):
    large = Image.fromarray(digit[..., 0]).resize((140, 140), Image.Resampling.BICUBIC)
    mask = np.asarray(large) > 0.45
    if style.pen:
        line = skeletonize(mask)
        if "lifted" in style.effects:
            y, x = rng.choice(np.argwhere(line))
            line[max(0, y - 4) : y + 5, max(0, x - 4) : x + 5] = False
        mask = ndi.distance_transform_edt(~line) < 50 * style.pen + 0.5
    glyph = Image.fromarray(mask.astype(np.uint8) * 255)
    glyph = glyph.crop(glyph.getbbox())
    shape = [max(1, round(side * size / max(glyph.size))) for side in glyph.size]
    return glyph.resize(shape, Image.Resampling.BILINEAR)


def write_rows(rows, style, rng):
    """The ink of a page, and the centre of each digit in reading order."""
    effects, cover, centres = style.effects.split(), Image.new("L", style.frame), []
    size = int(min(style.frame) * rng.uniform(*style.height))
    gaps = (0.1, 1.3) if "uneven" in effects else (0.08, 0.2) if "close" in effects else (0.2, 0.5)
    slope = rng.choice([-1, 1]) * rng.uniform(0.1, 0.2) if "sloping" in effects else 0
    placed, pitch = [], size * rng.uniform(1.5, 2)
    for number, row in enumerate(rows):
        x, row_slope = size * rng.uniform(0, 0.3), slope + rng.uniform(-0.01, 0.01)
        for digit in row:
            glyph = _glyph(digit, int(size * rng.uniform(0.85, 1.1)), style, rng)
            y = number * pitch + row_slope * x + size * rng.uniform(-0.08, 0.08)
            placed.append((glyph, np.array([x, y - glyph.height / 2])))
            x += glyph.width + size * rng.uniform(*gaps)
    start = np.min([corner for _, corner in placed], axis=0)
    extent = np.max([corner + glyph.size for glyph, corner in placed], axis=0) - start
    assert (extent < style.frame).all(), "the rows do not fit the frame"
    offset = rng.uniform(0.35, 0.65, 2) * (style.frame - extent) - start
    for glyph, corner in placed:
        cover.paste(255, tuple((corner + offset).astype(int)), glyph)
        centres.append(corner + offset + np.divide(glyph.size, 2))
    return cover, np.array(centres)


def write_in_cells(rows, style, rng):
    """As `write_rows`, with each digit in a cell of a printed table."""
    cover, centres = Image.new("L", style.frame), []
    size = int(min(style.frame) * rng.uniform(*style.height))
    cell = int(size * rng.uniform(1.3, 1.8))
    start = (style.frame - cell * np.array([len(rows[0]), len(rows)])) // 2
    for y, x in np.ndindex(len(rows), len(rows[0])):
        corner = start + cell * np.array([x, y])
        ImageDraw.Draw(cover).rectangle([*corner, *(corner + cell)], outline=230, width=1)
        glyph = _glyph(rows[y][x], size, style, rng)
        centres.append(corner + cell / 2 + size * rng.uniform(-0.12, 0.12, 2))
        cover.paste(255, tuple((centres[-1] - np.divide(glyph.size, 2)).astype(int)), glyph)
    return cover, np.array(centres)
