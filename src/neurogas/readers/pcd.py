"""Read the Point Cloud Library's PCD files: ASCII, binary and compressed."""

import io
import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np
from pypcd4 import Encoding, MetaData, PointCloud

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset, check_complete, check_size, make_dataset
from neurogas.readers.files import (
    bytes_left,
    count_lines_left,
    find_axes,
    read_header,
    read_text_points,
)

_LZF_MOST_GROWTH = 88  # three bytes can stand for 264
_MAX_VALUES_PER_POINT = 2**16


def read(path: Path) -> Dataset:
    with path.open("rb") as file:
        header = _read_metadata(file)
        axes = [sum(header.count[:field]) for field in find_axes(header.fields)]
        if header.data == Encoding.ASCII:
            if (held := count_lines_left(file)) > header.points:
                raise InputError(
                    f"the header counts {header.points:,} points, but {held:,} follow it"
                )
            points = read_text_points(file, header.points, axes)
        else:
            _check_length(file, header)
            check_size(header.points, 3)
            modern = io.BytesIO(header.compose_header().encode() + file.read())
            records = PointCloud.from_fileobj(io.BufferedReader(modern)).pc_data
            names = records.dtype.names or ()
            points = np.column_stack([records[names[axis]] for axis in axes])
    return make_dataset(points, path.name, "point {}")


def _read_metadata(file: BinaryIO) -> MetaData:
    """pypcd4 takes only version 0.7, so fill in what older headers may leave out."""
    entries = {key: values for key, *values in read_header(file, "DATA")}
    for key in ("FIELDS", "SIZE", "TYPE", "WIDTH"):
        if not entries.get(key):
            raise InputError(f"the header has no {key} line")
    # It also misreads names with brackets, and only x, y and z matter.
    entries["FIELDS"] = [
        name if name.lower() in ("x", "y", "z") else f"other{index}"
        for index, name in enumerate(entries["FIELDS"])
    ]
    entries["VERSION"] = ["0.7"]
    entries.setdefault("COUNT", ["1"] * len(entries["FIELDS"]))
    grid = int(entries["WIDTH"][0]) * int(entries.get("HEIGHT", ["1"])[0])
    entries.setdefault("POINTS", [str(grid)])
    header = MetaData.parse_header([" ".join([key, *values]) for key, values in entries.items()])
    if not len(header.fields) == len(header.size) == len(header.type) == len(header.count):
        raise InputError("the header's FIELDS, SIZE, TYPE and COUNT differ in length")
    if sum(header.count) > _MAX_VALUES_PER_POINT:
        raise InputError(f"the header gives each point more than {_MAX_VALUES_PER_POINT:,} values")
    return header


def _check_length(file: BinaryIO, header: MetaData) -> None:
    """pypcd4 allocates whatever the header claims."""
    point_bytes = header.build_dtype().itemsize
    held = bytes_left(file)
    if header.data != Encoding.BINARY and header.points:
        check_complete(8, held, "bytes")
        packed, unpacked = struct.unpack("<II", file.read(8))
        file.seek(-8, io.SEEK_CUR)
        check_complete(packed, held - 8, "compressed bytes")
        if unpacked > packed * _LZF_MOST_GROWTH:
            raise InputError(f"{packed:,} compressed bytes cannot hold the {unpacked:,} promised")
        held = unpacked
    check_complete(header.points, held // point_bytes, "points")
