"""Redraw MNIST digits as people photograph, scan and paint them."""

from dataclasses import dataclass, replace

import numpy as np
from digit_layouts import write_digits, write_in_cells, write_rows
from picture_effects import add_clutter, blend, noise, photograph, polygon, put_in_axes, rule
from PIL import ExifTags, Image, ImageDraw, ImageOps

import helpers

DIGITS = helpers.load_mnist().test


@dataclass(frozen=True)
class Style:
    frame: tuple = (480, 360)
    height: tuple = (0.3, 0.65)  # range of the digit's size, as a share of the shorter side
    place: tuple = (0.05, 0.95)  # range of its position, as a share of the free room
    pen: float | None = None  # stroke width as a share of the digit's size; None keeps MNIST's
    ink: tuple = (0, 0, 0)
    paper: tuple = (255, 255, 255)
    effects: str = ""  # words that `draw` looks for
    mode: str = "RGB"
    suffix: str = "png"

    def plus(self, effects, **changes):
        return replace(self, effects=f"{self.effects} {effects}", **changes)


PAINT = Style()
PHOTO = Style(ink=(35, 35, 85), paper=(215, 208, 195), effects="camera", suffix="jpg")
BALLPOINT = PHOTO.plus("pressure", pen=0.025)
PENCIL = BALLPOINT.plus("grainy", ink=(125, 122, 118), pen=0.035)
KINDS = {
    "paint": PAINT,
    "chalk": PHOTO.plus("grainy", ink=(235, 235, 230), paper=(35, 55, 45)),
    "black on transparent": PAINT.plus("transparent"),
    "white on transparent": PAINT.plus("transparent", ink=(255, 255, 255)),
    "palette on transparent": PAINT.plus("transparent", ink=(200, 30, 30), suffix="gif"),
    "opaque screenshot": Style(ink=(230, 230, 230), paper=(30, 30, 30), mode="RGBA"),
    "red pen": Style(ink=(230, 25, 25), suffix="webp"),
    "palette": Style(mode="P", suffix="gif"),
    "one bit": Style(mode="1", suffix="bmp"),
    "sixteen bit": Style(ink=(40, 40, 40), paper=(230, 230, 230), mode="I;16"),
    "cmyk": Style(mode="CMYK", suffix="jpg"),
    "faint": Style(ink=(205, 205, 205), paper=(245, 245, 245)),
    "specks": PAINT.plus("specks"),
    "tight crop": PAINT.plus("cropped"),
    "photo": PHOTO,
    "dim photo": PHOTO.plus("", ink=(15, 15, 30), paper=(85, 78, 66)),
    "turned by exif": PHOTO.plus("exif"),
    "ballpoint": BALLPOINT,
    "pencil": PENCIL,
    "marker": PHOTO.plus("", pen=0.18, height=(0.5, 0.9)),
    "fills the frame": PHOTO.plus("", height=(0.95, 1), frame=(400, 400)),
    "touches the edge": BALLPOINT.plus("edge"),
    "lifted pen": BALLPOINT.plus("lifted"),
    "blurred": PHOTO.plus("blur"),
    "tiny": BALLPOINT.plus("", frame=(1600, 1200), height=(0.03, 0.08), pen=0.05),
    "shadow": BALLPOINT.plus("shadow"),
    "table": BALLPOINT.plus("table", height=(0.2, 0.4)),
    "squared": PHOTO.plus("squared"),
    "ballpoint, squared": BALLPOINT.plus("squared"),
    "ballpoint, ruled": BALLPOINT.plus("ruled"),
    "pencil, squared": PENCIL.plus("squared"),
    "pencil, shadow, specks": PENCIL.plus("shadow specks"),
    "everything": BALLPOINT.plus("squared shadow table specks exif", height=(0.2, 0.4)),
    "ballpoint, tight crop": PAINT.plus("cropped", pen=0.025, height=(0.8, 1)),
    "pencil, bent ruled page": PENCIL.plus("ruled bent"),
    "note on a table": BALLPOINT.plus("table note", height=(0.12, 0.2), frame=(800, 600)),
    "chalk, shadow": PHOTO.plus("grainy shadow", ink=(220, 220, 215), paper=(50, 70, 60), pen=0.06),
    "marker, ruled, shadow": PHOTO.plus("ruled shadow", pen=0.12),
    "thumbnail": PAINT.plus("", frame=(28, 28), height=(0.6, 0.95)),
    "16×16 crop": PAINT.plus("cropped 16×16"),
    "16×16 crop, on black": Style(ink=(255,) * 3, paper=(0,) * 3, effects="cropped 16×16 square"),
    "box": BALLPOINT.plus("box", height=(0.25, 0.45), place=(0.4, 0.6)),
    "cell of a form": Style(
        (90, 140), (0.5, 0.8), (0.3, 0.7), 0.06, (40, 70, 190), effects="border"
    ),
    "plot": Style((28, 28), (0.7, 0.72), (0.4, 0.6), None, (255,) * 3, (0,) * 3, "axes"),
    "plot, on white": Style((28, 28), (0.7, 0.72), (0.4, 0.6), effects="axes"),
    "pen nearby": BALLPOINT.plus("pen", height=(0.2, 0.4), place=(0.3, 0.7)),
    "underlined": BALLPOINT.plus("underline", height=(0.2, 0.4), place=(0.3, 0.7)),
    "crease": BALLPOINT.plus("crease"),
    "marker, box, shadow": PHOTO.plus("box shadow", height=(0.25, 0.45), place=(0.4, 0.6), pen=0.1),
}
BLANK_KINDS = {
    kind: KINDS[kind]
    for kind in ["table", "note on a table", "shadow", "chalk, shadow", "crease", "everything"]
}
SHEET = BALLPOINT.plus("", frame=(1000, 750), height=(0.06, 0.09), pen=0.05)
# A style, and how many rows and columns of digits to write in it.
PAGE_KINDS = {
    "drawn number": (PAINT.plus("", frame=(700, 250), height=(0.3, 0.36)), 1, 5),
    "rows": (SHEET, 4, 8),
    "uneven spacing": (SHEET.plus("uneven", height=(0.05, 0.07)), 3, 7),
    "close spacing": (SHEET.plus("close"), 3, 8),
    "sloping rows": (SHEET.plus("sloping"), 3, 8),
    "one column": (SHEET, 5, 1),
    "lifted pen": (SHEET.plus("lifted"), 3, 8),
    "ruled": (SHEET.plus("ruled"), 3, 8),
    "squared, shadow": (SHEET.plus("squared shadow"), 3, 8),
    "cells of a form": (SHEET.plus("cells", height=(0.06, 0.08)), 3, 8),
    "on a table, pen nearby": (SHEET.plus("table pen", height=(0.05, 0.06)), 3, 6),
    "chalk rows": (SHEET.plus("grainy", ink=(235, 235, 230), paper=(35, 55, 45), pen=0.08), 3, 8),
    "pencil rows, crease": (SHEET.plus("grainy crease", ink=PENCIL.ink), 3, 8),
    "small on a large page": (SHEET.plus("", frame=(2000, 1500), height=(0.015, 0.025)), 3, 10),
}
# What a camera stores for each EXIF orientation: the inverse of what a viewer must do.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def likeness(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


def save(folder, digits, style, rng, stacked=False, orientation=1):
    """Write a picture of no, one or several MNIST `digits`, and return its path."""
    return _store(folder, draw(digits, style, rng, stacked), style, rng, orientation)


def save_page(folder, rows, style, rng):
    """Write a picture of `rows` of MNIST digits. Return its path and the digits' centres."""
    cover, centres = (write_in_cells if "cells" in style.effects else write_rows)(rows, style, rng)
    return _store(folder, _paint(cover, style, rng), style, rng), centres


def _store(folder, picture, style, rng, orientation=1):
    if "exif" in style.effects:
        orientation = int(rng.integers(1, 9))
    options = {"quality": int(rng.integers(60, 95)), "compress_level": 1}
    if orientation != 1:
        picture = picture.transpose(STORED_AS[orientation])
        options["exif"] = Image.Exif()
        options["exif"][ExifTags.Base.Orientation] = orientation
    path = folder / f"picture.{style.suffix}"
    picture.save(path, **options)
    return path


def draw(digits, style, rng, stacked=False):
    return _paint(write_digits(digits, style, rng, stacked), style, rng)


def _paint(cover, style, rng):
    effects = style.effects.split()
    if "cropped" in effects:
        cover = cover.crop(cover.getbbox())
    if "16×16" in effects:
        cover = (ImageOps.pad if "square" in effects else ImageOps.contain)(cover, (16, 16))
    if "transparent" in effects:
        picture = Image.new("RGBA", cover.size, style.ink)
        picture.putalpha(cover.point(lambda v: 255 * (v > 127)) if style.suffix == "gif" else cover)
        return picture
    size = cover.size
    alpha = np.asarray(cover, np.float32) / 255
    if "pressure" in effects:
        alpha *= np.clip(0.85 + 0.12 * noise(size, min(size) / 12, rng), 0.5, 1)
    if "grainy" in effects:
        alpha *= np.clip(0.85 + 0.2 * noise(size, 2, rng), 0, 1)
    page = Image.new("RGB", size, style.paper)
    if "squared" in effects or "ruled" in effects:
        page = rule(page, "squared" in effects, 0.08 * ("bent" in effects), rng)
    if "specks" in effects:
        for x, y, radius in rng.uniform((0, 0, 0.5), (*size, 2.5), (8, 3)):
            ImageDraw.Draw(page).circle((x, y), radius, (30, 30, 30))
    if {"box", "border", "underline", "crease", "pen"}.intersection(effects):
        add_clutter(page, effects, cover.getbbox() or (0, 0, *size), rng)
    pixels = blend(np.asarray(page, np.float32), style.ink, alpha)
    if "table" in effects:
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        inset = (0.22, 0.3) if "note" in effects else (0, 0.17)
        corners = abs(corners - rng.uniform(*inset, (4, 2))) * size
        wood = rng.uniform(0.3, 1.2) * (1 + 0.15 * noise(size, (60, 3), rng))
        pixels = blend(pixels, wood[..., None] * (120, 85, 55), 1 - polygon(size, corners, 0.7))
    if "shadow" in effects:  # a phone or a hand reaching in from one side
        angle = rng.uniform(0, 2 * np.pi)
        along = np.array([np.cos(angle), np.sin(angle)])
        across = along[::-1] * (1, -1) * rng.uniform(0.15, 0.6)
        tip = rng.uniform(0.3, 0.7, 2)
        corners = [tip + across, tip - across, tip - across + 2 * along, tip + across + 2 * along]
        shade = polygon(size, np.array(corners) * size, rng.choice([1.5, 5, 20]))
        pixels *= 1 - rng.uniform(0.25, 0.55) * shade[..., None]
    if "camera" in effects:
        pixels = photograph(pixels, 3 if "blur" in effects else rng.uniform(0.4, 0.9), rng)
    if style.mode == "I;16":
        return Image.fromarray((pixels.mean(axis=2) * 257).astype(np.uint16))
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).convert(style.mode)
    return put_in_axes(picture) if "axes" in effects else picture
