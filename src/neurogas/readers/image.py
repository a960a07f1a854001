"""Open an image, and tell a silhouette from a depth image."""

from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset, make_dataset
from neurogas.readers.depth import Intrinsics, unproject
from neurogas.readers.silhouette import find_shape

MAX_PIXELS = 2**26
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_TOO_LARGE = f"the image has more than the limit of {MAX_PIXELS:,} pixels"
_PLACE = "pixel ({}, {})"


def read(
    path: Path, intrinsics: Intrinsics | None = None, depth_scale: float | None = None
) -> Dataset:
    with opened(path) as image:
        notes = ("Read only the first frame.",) * getattr(image, "is_animated", False)
        dataset = points_of(image, path.name, intrinsics, depth_scale)
    return replace(dataset, notes=notes + dataset.notes)


def points_of(
    file: ImageFile.ImageFile,
    name: str,
    intrinsics: Intrinsics | None = None,
    depth_scale: float | None = None,
) -> Dataset:
    """Of the frame that `file` is at."""
    if depth_scale is not None and intrinsics is None:
        raise InputError("--depth-scale applies only to a depth image, with --intrinsics")
    image = decoded(file)
    deep = image.mode.startswith(("I", "F"))
    if intrinsics is not None:
        if not deep:
            raise InputError("--intrinsics applies only to a depth image with one 16-bit channel")
        depth = np.asarray(image)
        pixels = _pixels(np.isfinite(depth) & (depth > 0))
        points = unproject(depth, pixels, intrinsics, 1.0 if depth_scale is None else depth_scale)
        dataset = make_dataset(points, name, _PLACE, pixels)
        return replace(dataset, skipped=depth.size - len(dataset.points))

    shape, notes = find_shape(_two_tone(image) if deep else image)
    pixels = _pixels(shape)
    return make_dataset(pixels, name, _PLACE, pixels, notes=notes, image_size=image.size)


def opened(file: Path | BinaryIO) -> ImageFile.ImageFile:
    try:
        return Image.open(file, formats=_FORMATS)
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise InputError("it is damaged, or is not an image") from None


def decoded(image: ImageFile.ImageFile) -> Image.Image:
    if image.width * image.height > MAX_PIXELS:
        raise InputError(_TOO_LARGE)
    # Pillow stretches a PGM's values to 16 bits, which would stretch its depths.
    stretched = image.format == "PPM" and image.mode == "I" and image.tile and image.tile[0].args
    if isinstance(stretched, tuple):
        levels = np.rint(np.asarray(image) * (stretched[-1] / (2**16 - 1)))
        return Image.fromarray(levels.astype(np.int32))
    return ImageOps.exif_transpose(image)


def _pixels(mask: np.ndarray) -> np.ndarray:
    """List the column and row of each pixel that is set."""
    return np.argwhere(mask)[:, ::-1].astype(np.int32)


def _two_tone(image: Image.Image) -> Image.Image:
    """Reduce a 16-bit silhouette to one bit, and refuse what may be depth."""
    levels = np.nan_to_num(np.asarray(image))
    low, high = float(levels.min()), float(levels.max())
    between = np.count_nonzero((levels > low) & (levels < high))
    smaller_tone = min(np.count_nonzero(levels == low), np.count_nonzero(levels == high))
    soft_edges = (low, high) == (0, 2**16 - 1) and 4 * between <= smaller_tone
    if between and not soft_edges:
        raise InputError(
            "this looks like a depth image: give --intrinsics FX,FY,CX,CY, "
            "or save a silhouette with 8 bits"
        )
    return Image.fromarray(levels > (low + high) / 2)
