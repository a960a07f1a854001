"""Read LAS lidar surveys, in the units of their map coordinates."""

import struct
from pathlib import Path

import laspy
import numpy as np

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset, check_complete, check_size, make_dataset

_BLOCK_POINTS = 2**18
_RECORD_HEADER_BYTES = 54


def read(path: Path) -> Dataset:
    size = path.stat().st_size
    _check_header(path, size)
    with laspy.open(path, read_evlrs=False) as reader:
        header = reader.header
        if header.are_points_compressed:
            raise InputError("the points are compressed (LAZ); decompress them to LAS first")
        held = (size - header.offset_to_point_data) // header.point_format.size
        check_complete(header.point_count, held, "points")
        check_size(header.point_count, 3)
        points = np.empty((header.point_count, 3))
        for start in range(0, len(points), _BLOCK_POINTS):
            block = reader.read_points(_BLOCK_POINTS)
            points[start : start + len(block)] = np.column_stack([block.x, block.y, block.z])
    return make_dataset(points, path.name, "point {}")


def _check_header(path: Path, size: int) -> None:
    """laspy reads as many bytes and variable-length records as the header claims."""
    with path.open("rb") as file:
        signature, header_bytes, records = struct.unpack("<4s92xII", file.read(104).ljust(104))
    if signature != b"LASF":
        raise InputError("this is not a LAS file: it does not begin with LASF")
    check_complete(max(header_bytes, records * _RECORD_HEADER_BYTES), size, "bytes of header")
