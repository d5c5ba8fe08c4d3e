"""Open a picture, whatever its format, as a person would see it."""

import io
import os
import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageStat, UnidentifiedImageError

MAX_MEGAPIXELS = 80
KEPT_SIDE = 1500  # larger pictures shrink by a whole factor, but not below this

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO


def open_picture(source: Source) -> Image.Image:
    """The picture as upright, opaque RGB. The ValueError leaves naming the file to the caller."""
    given = _path_or_file(source)
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            # Given a name, Pillow maps a raw TIFF into memory, and scrambles one that is turned.
            given.open("rb") if isinstance(given, Path) else nullcontext(given) as stream,
            Image.open(stream) as file,
        ):
            if file.width * file.height > MAX_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError
            shrink = max(1, max(file.size) // KEPT_SIDE)
            file.draft(None, (file.width // shrink or 1, file.height // shrink or 1))
            file.load()
            orientation = file.getexif().get(ExifTags.Base.Orientation, 1)
            picture = _to_rgb(file)
    except Image.DecompressionBombError as error:
        too_large = f"it has more than {MAX_MEGAPIXELS} megapixels. Crop or shrink it."
        raise ValueError(too_large) from error
    except UnidentifiedImageError as error:
        raise ValueError(
            "it is not an image that Pillow can open. If it is a HEIC photo from a phone, "
            "export it as JPEG (on a Mac: Preview, File, Export)."
        ) from error
    except Exception as error:  # each of Pillow's decoders has errors of its own for a broken file
        cause = getattr(error, "strerror", None) or f"it is truncated or damaged ({error})"
        raise ValueError(f"{cause}.") from error
    # Pillow writes the other tags back after turning, and fails on any that break the standard.
    picture.info.clear()
    picture.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(picture)


def _path_or_file(source: Source) -> Path | BinaryIO:
    if isinstance(source, str | os.PathLike):
        if (path := Path(source).expanduser()).is_dir():  # Windows would say "Permission denied"
            raise ValueError("it is a folder. Name one picture in it.")
        return path
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if not hasattr(source, "read"):
        kind = type(source).__name__
        raise TypeError(f"Give the picture as a file name, bytes or an open file, not as {kind}.")
    if isinstance(source, io.TextIOBase) or getattr(source, "closed", False):
        raise ValueError('the file must be open in binary mode, as by open(name, "rb").')
    return source


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # convert() would clip 16-bit levels at 255
        levels = np.asarray(image, np.float32)
        image = Image.fromarray((levels * (255 / (levels.max() or 1))).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image = image.reduce(max(1, max(image.size) // KEPT_SIDE))
    if mode == "RGB":
        return image
    # Light ink needs a dark backdrop to show, and dark ink a light one.
    is_light = ImageStat.Stat(image.convert("L"), image.getchannel("A")).median[0] > 127
    backdrop = Image.new("RGB", image.size, "black" if is_light else "white")
    backdrop.paste(image, mask=image)
    return backdrop
