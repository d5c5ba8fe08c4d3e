"""Redraw MNIST digits as people photograph, scan and paint them."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageFilter
from scipy import ndimage as ndi
from skimage.morphology import skeletonize


@dataclass(frozen=True)
class Style:
    frame: tuple = (480, 360)
    height: tuple = (0.3, 0.65)  # range of the digit's size, as a share of the shorter side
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


def save(folder, digits, style, rng, stacked=False, orientation=1):
    """Write a picture of no, one or several MNIST `digits`, and return its path."""
    picture = draw(digits, style, rng, stacked)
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
    effects = style.effects.split()
    cover = _layout(digits, style, rng, stacked)
    if "cropped" in effects:
        cover = cover.crop(cover.getbbox())
    if "transparent" in effects:
        picture = Image.new("RGBA", cover.size, style.ink)
        picture.putalpha(cover.point(lambda v: 255 * (v > 127)) if style.suffix == "gif" else cover)
        return picture
    size = cover.size
    alpha = np.asarray(cover, np.float32) / 255
    if "pressure" in effects:
        alpha *= np.clip(0.85 + 0.12 * _noise(size, min(size) / 12, rng), 0.5, 1)
    if "grainy" in effects:
        alpha *= np.clip(0.85 + 0.2 * _noise(size, 2, rng), 0, 1)
    page = Image.new("RGB", size, style.paper)
    if "squared" in effects or "ruled" in effects:
        page = _rule(page, "squared" in effects, 0.08 * ("bent" in effects), rng)
    if "specks" in effects:
        for x, y, radius in rng.uniform((0, 0, 0.5), (*size, 2.5), (8, 3)):
            ImageDraw.Draw(page).circle((x, y), radius, (30, 30, 30))
    pixels = _blend(np.asarray(page, np.float32), style.ink, alpha)
    if "table" in effects:
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        inset = (0.22, 0.3) if "note" in effects else (0, 0.17)
        corners = abs(corners - rng.uniform(*inset, (4, 2))) * size
        wood = rng.uniform(0.3, 1.2) * (1 + 0.15 * _noise(size, (60, 3), rng))
        pixels = _blend(pixels, wood[..., None] * (120, 85, 55), 1 - _polygon(size, corners, 0.7))
    if "shadow" in effects:  # a phone or a hand reaching in from one side
        angle = rng.uniform(0, 2 * np.pi)
        along = np.array([np.cos(angle), np.sin(angle)])
        across = along[::-1] * (1, -1) * rng.uniform(0.15, 0.6)
        tip = rng.uniform(0.3, 0.7, 2)
        corners = [tip + across, tip - across, tip - across + 2 * along, tip + across + 2 * along]
        shade = _polygon(size, np.array(corners) * size, rng.choice([1.5, 5, 20]))
        pixels *= 1 - rng.uniform(0.25, 0.55) * shade[..., None]
    if "camera" in effects:
        pixels = _photograph(pixels, 3 if "blur" in effects else rng.uniform(0.4, 0.9), rng)
    if style.mode == "I;16":
        return Image.fromarray((pixels.mean(axis=2) * 257).astype(np.uint16))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).convert(style.mode)


def _layout(digits, style, rng, stacked):
    cover = Image.new("L", style.frame)
    size = int(min(style.frame) * rng.uniform(*style.height) / max(1, len(digits)))
    glyphs = [_glyph(digit, size, style, rng) for digit in digits]
    if not glyphs:
        return cover
    axis, gap = int(stacked), int(size * rng.uniform(0.15, 0.5))
    extent = np.max([glyph.size for glyph in glyphs], axis=0)
    extent[axis] = sum(glyph.size[axis] + gap for glyph in glyphs) - gap
    place = rng.uniform(*((0.4, 0.6) if "table" in style.effects else (0.05, 0.95)), 2)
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


def _rule(page, squared, bend, rng):
    """Blue or grey lines, a little rotated and in perspective; ruled paper has a red margin."""
    side = max(page.size)
    y, x = np.mgrid[: page.height, : page.width].astype(np.float32) / side - 0.45
    angle, (tilt_x, tilt_y) = rng.uniform(-0.15, 0.15), rng.uniform(-0.15, 0.15, 2)
    depth = 1 + tilt_x * x + tilt_y * y
    across = side * (x * np.cos(angle) + y * np.sin(angle)) / depth
    down = side * (y * np.cos(angle) - x * np.sin(angle) + bend * x**2) / depth
    spacing, width = side * rng.uniform(0.04, 0.16), side * rng.uniform(0.002, 0.004)
    distance = np.min([abs(v % spacing - spacing / 2) for v in (down, across)[: 1 + squared]], 0)
    colour = rng.choice([(110, 140, 190), (130, 130, 130)])
    alpha = rng.uniform(0.4, 1) * np.clip(width / 2 + 0.5 - distance, 0, 1)
    pixels = _blend(np.asarray(page, np.float32), colour, alpha)
    if not squared:
        distance = abs(across + side * rng.uniform(0.1, 0.35))
        pixels = _blend(pixels, (200, 70, 80), np.clip(width / 2 + 0.5 - distance, 0, 1))
    return Image.fromarray(pixels.astype(np.uint8))


def _photograph(pixels, blur, rng):
    height, width = pixels.shape[:2]
    x, y = np.linspace(-1, 1, width), np.linspace(-1, 1, height)[:, None]
    slope_x, slope_y = rng.uniform(-0.2, 0.2, 2)
    light = (0.9 + slope_x * x + slope_y * y) * (1 - rng.uniform(0, 0.18) * (x**2 + y**2))
    light *= 1 + 0.012 * _noise((width, height), 3, rng)
    lit = Image.fromarray((pixels * light[..., None]).clip(0, 255).astype(np.uint8))
    seen = lit.filter(ImageFilter.GaussianBlur(blur)).filter(ImageFilter.UnsharpMask(2, 50))
    return np.asarray(seen) + rng.uniform(1, 5) * rng.standard_normal(pixels.shape, np.float32)


def _noise(size, scale, rng):
    columns, rows = np.ceil(np.divide(size, scale)).astype(int)
    coarse = Image.fromarray(rng.standard_normal((rows, columns), np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


def _polygon(size, corners, blur):
    mask = Image.new("L", size)
    ImageDraw.Draw(mask).polygon(corners.ravel().tolist(), 255)
    return np.asarray(mask.filter(ImageFilter.GaussianBlur(float(blur))), np.float32) / 255


def _blend(pixels, colour, alpha):
    return pixels + (np.asarray(colour, np.float32) - pixels) * alpha[..., None]
