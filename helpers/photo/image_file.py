"""Open a picture, whatever its format, as a person would see it."""

import os
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

MAX_MEGAPIXELS = 80
KEPT_SIDE = 1500  # larger pictures shrink by a whole factor, but not below this


def open_picture(path: str | os.PathLike[str]) -> Image.Image:
    """The picture as upright, opaque RGB. The ValueError leaves naming the file to the caller."""
    too_large = f"it has more than {MAX_MEGAPIXELS} megapixels. Crop or shrink it."
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(Path(path).expanduser()) as file,
        ):
            if file.width * file.height > MAX_MEGAPIXELS * 1e6:
                raise ValueError(too_large)
            shrink = max(1, max(file.size) // KEPT_SIDE)
            file.draft(None, (file.width // shrink or 1, file.height // shrink or 1))
            ImageOps.exif_transpose(file, in_place=True)
            return _to_rgb(file)
    except Image.DecompressionBombError as error:
        raise ValueError(too_large) from error
    except UnidentifiedImageError as error:
        raise ValueError(
            "it is not an image that Pillow can open. If it is a HEIC photo from a phone, "
            "export it as JPEG (on a Mac: Preview, File, Export)."
        ) from error
    except (OSError, SyntaxError) as error:  # Pillow reports a broken PNG as a SyntaxError
        cause = getattr(error, "strerror", None) or f"it is truncated or damaged ({error})"
        raise ValueError(f"{cause}.") from error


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
