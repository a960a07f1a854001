"""A Voronoi quantiser for images: a codebook, and an index for each pixel or block."""

import math

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.readers.dataset import MAX_DIMENSIONS

Pixels = NDArray[np.unsignedinteger]


def to_blocks(pixels: Pixels, side: int) -> Pixels:
    """Rows × columns of blocks, each one vector. The image's last row and column fill the rest."""
    height, width, channels = pixels.shape
    if not 1 <= side <= (most := math.isqrt(MAX_DIMENSIONS // channels)):
        kind = "colour" if channels > 1 else "grey"
        raise InputError(f"--block must be from 1 to {most} for a {kind} image, not {side}")
    padded = np.pad(pixels, ((0, -height % side), (0, -width % side), (0, 0)), "edge")
    rows, columns = padded.shape[0] // side, padded.shape[1] // side
    tiles = padded.reshape(rows, side, columns, side, channels)
    return tiles.swapaxes(1, 2).reshape(rows, columns, -1)


def decoded(
    codebook: Pixels, indices: NDArray[np.integer], side: int, shape: tuple[int, ...]
) -> Pixels:
    tiles = codebook[indices].reshape(*indices.shape, side, side, -1).swapaxes(1, 2)
    return tiles.reshape(len(indices) * side, -1, shape[2])[: shape[0], : shape[1]]


def psnr_db(original: Pixels, copy: Pixels) -> float | None:
    """There is none for an exact copy."""
    rows = (np.square(a.astype(np.int64) - b).sum() for a, b in zip(original, copy, strict=True))
    mse = sum(map(int, rows)) / original.size
    return 10 * math.log10(np.iinfo(original.dtype).max ** 2 / mse) if mse else None
