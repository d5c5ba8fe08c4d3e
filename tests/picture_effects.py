"""What paper, a desk and a camera add to a picture of writing."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter


def rule(page, squared, bend, rng):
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
    pixels = blend(np.asarray(page, np.float32), colour, alpha)
    if not squared:
        distance = abs(across + side * rng.uniform(0.1, 0.35))
        pixels = blend(pixels, (200, 70, 80), np.clip(width / 2 + 0.5 - distance, 0, 1))
    return Image.fromarray(pixels.astype(np.uint8))


def photograph(pixels, blur, rng):
    height, width = pixels.shape[:2]
    x, y = np.linspace(-1, 1, width), np.linspace(-1, 1, height)[:, None]
    slope_x, slope_y = rng.uniform(-0.2, 0.2, 2)
    light = (0.9 + slope_x * x + slope_y * y) * (1 - rng.uniform(0, 0.18) * (x**2 + y**2))
    light *= 1 + 0.012 * noise((width, height), 3, rng)
    lit = Image.fromarray((pixels * light[..., None]).clip(0, 255).astype(np.uint8))
    seen = lit.filter(ImageFilter.GaussianBlur(blur)).filter(ImageFilter.UnsharpMask(2, 50))
    return np.asarray(seen) + rng.uniform(1, 5) * rng.standard_normal(pixels.shape, np.float32)


def noise(size, scale, rng):
    columns, rows = np.ceil(np.divide(size, scale)).astype(int)
    coarse = Image.fromarray(rng.standard_normal((rows, columns), np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


def polygon(size, corners, blur):
    mask = Image.new("L", size)
    ImageDraw.Draw(mask).polygon(corners.ravel().tolist(), 255)
    return np.asarray(mask.filter(ImageFilter.GaussianBlur(float(blur))), np.float32) / 255


def blend(pixels, colour, alpha):
    return pixels + (np.asarray(colour, np.float32) - pixels) * alpha[..., None]


def add_clutter(page, effects, writing, rng):
    """Draw the lines and objects that `effects` names around the box `writing`."""
    pen, side = ImageDraw.Draw(page), max(page.size)
    left, top, right, bottom = writing
    size = bottom - top
    line = {"fill": (int(rng.integers(0, 90)),) * 3, "width": int(rng.integers(1, 3 + side // 400))}
    if "box" in effects:
        x, y = (left + right) / 2, (top + bottom) / 2
        half = max(size, right - left) * rng.uniform(0.56, 0.85, 2)
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * half
        turn = rng.uniform(-0.05, 0.05)
        pen.line((corners @ [[1, turn], [-turn, 1]] + (x, y)).ravel().tolist(), **line)
    if "border" in effects:  # a cell cut from a form, with one to three of its sides
        for edge in rng.choice(4, rng.integers(1, 4), replace=False):
            ends = np.array([(0.0, 0), (0, 1)])
            ends[:, 0] = abs(edge % 2 - rng.uniform(0, 0.04) - rng.uniform(0, 0.015, 2))
            pen.line((ends[:, :: 1 if edge < 2 else -1] * page.size).ravel().tolist(), **line)
    if "underline" in effects:
        y, extra = bottom + size * rng.uniform(-0.02, 0.2), size * rng.uniform(0.8, 1.5)
        pen.line([left - extra, y, right + extra, y + rng.uniform(-3, 3)], **line)
    if "crease" in effects:
        ends = np.array([(rng.uniform(0.3, 0.7), 0), (0, 1)])
        ends[1, 0] = ends[0, 0] + rng.uniform(-0.1, 0.1)
        shade = np.multiply(page.getpixel((0, 0)), rng.uniform(0.6, 0.9)).astype(int)
        ends = ends[:, :: rng.choice([1, -1])] * page.size
        pen.line(ends.ravel().tolist(), tuple(shade.tolist()), line["width"])
    if "pen" in effects:  # lying beside the writing, on any side
        angle = rng.uniform(0, 2 * np.pi)
        away = np.array([np.cos(angle), np.sin(angle)])
        reach = abs(away) @ (right - left, size) / 2 + side * rng.uniform(0.05, 0.12)
        middle = np.array([left + right, top + bottom]) / 2 + reach * away
        along = away[::-1] * (1, -1) * side * rng.uniform(0.2, 0.35)
        ends = [*(middle - along), *(middle + along)]
        pen.line(ends, (25, 25, 40), int(side * rng.uniform(0.025, 0.04)))


def put_in_axes(picture):
    """The picture as `imshow` would save it: on a white figure, with a frame and numbered ticks."""
    figure = Image.new("RGB", (640, 480), "white")
    figure.paste(picture.resize((370, 370), Image.Resampling.NEAREST), (143, 58))
    pen = ImageDraw.Draw(figure)
    pen.rectangle((143, 58, 513, 428), outline="black")
    for tick in range(0, 28, 5):
        x, y = np.array([143, 58]) + (tick + 0.5) * 370 / 28
        pen.line((x, 428, x, 433), "black")
        pen.line((138, y, 143, y), "black")
        pen.text((x, 438), str(tick), "black", anchor="mt", font_size=14)
        pen.text((134, y), str(tick), "black", anchor="rm", font_size=14)
    return figure
