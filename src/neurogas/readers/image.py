"""Open an image, and tell a silhouette from a depth image."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset, make_dataset
from neurogas.readers.depth import Intrinsics, unproject
from neurogas.readers.silhouette import find_shape

MAX_PIXELS = 2**26
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_PLACE = "pixel ({}, {})"


def read(
    path: Path, intrinsics: Intrinsics | None = None, depth_scale: float | None = None
) -> Dataset:
    if depth_scale is not None and intrinsics is None:
        raise InputError("--depth-scale applies only to a depth image, with --intrinsics")
    image, notes = _open(path)
    deep = image.mode.startswith(("I", "F"))
    if intrinsics is not None:
        if not deep:
            raise InputError("--intrinsics applies only to a depth image with one 16-bit channel")
        depth = np.asarray(image)
        pixels = _pixels(np.isfinite(depth) & (depth > 0))
        points = unproject(depth, pixels, intrinsics, 1.0 if depth_scale is None else depth_scale)
        dataset = make_dataset(points, path.name, _PLACE, pixels, notes=notes)
        return replace(dataset, skipped=depth.size - len(dataset.points))

    shape, shape_notes = find_shape(_two_tone(image) if deep else image)
    pixels = _pixels(shape)
    notes += shape_notes
    return make_dataset(pixels, path.name, _PLACE, pixels, notes=notes, image_size=image.size)


def _open(path: Path) -> tuple[Image.Image, list[str]]:
    too_large = InputError(f"the image has more than the limit of {MAX_PIXELS:,} pixels")
    try:
        with Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            notes = ["Read only the first frame."] if getattr(image, "is_animated", False) else []
            # Pillow stretches a PGM's values to 16 bits, which would stretch its depths.
            stretched = image.format == "PPM" and image.mode == "I" and image.tile[0].args
            if isinstance(stretched, tuple):
                levels = np.rint(np.asarray(image) * (stretched[-1] / (2**16 - 1)))
                return Image.fromarray(levels.astype(np.int32)), notes
            return ImageOps.exif_transpose(image), notes
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise InputError("it is damaged, or is not an image") from None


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
