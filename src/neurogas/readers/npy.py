"""Read NumPy arrays: a row for each point, or a record with a field for each axis."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.lib import format as npy_format

from neurogas.errors import EmptyInput, InputError
from neurogas.readers.columns import choose_columns, left_out_notes
from neurogas.readers.dataset import Dataset, check_complete, check_size, make_dataset
from neurogas.readers.files import bytes_left

_REAL_KINDS = "biuf"
_MAX_COLUMNS = 2**16


def read(path: Path, columns: Sequence[str] | None = None, any_rows: bool = False) -> Dataset:
    array = _map(path)
    if array.ndim != 1 and (array.ndim != 2 or array.dtype.names):
        raise InputError(f"the array has shape {array.shape}; reshape it to points × dimensions")
    if array.dtype.names:
        names = list(array.dtype.names)
        fields = [array[name] for name in names]
    else:
        array = array.reshape(len(array), -1)
        if array.shape[1] > _MAX_COLUMNS:
            check_size(*array.shape)
        names, fields = [""] * array.shape[1], list(array.T)

    chosen, left_out = choose_columns(names, columns)
    notes = left_out_notes(names, left_out, len(chosen))
    check_size(len(array), len(chosen))
    points = np.empty((len(array), len(chosen)))
    for axis, index in enumerate(chosen):
        if fields[index].dtype.kind not in _REAL_KINDS or fields[index].ndim != 1:
            raise InputError(
                f"column {index + 1} holds {fields[index].dtype.name} values, not real numbers"
            )
        points[:, axis] = fields[index]
    data = make_dataset(points, path.name, "row {}", notes=notes, any_rows=any_rows)
    return replace(data, columns=tuple(names[i] for i in chosen), sources=tuple(chosen))


def _map(path: Path) -> np.ndarray:
    with path.open("rb") as file:
        if npy_format.read_magic(file) == (1, 0):
            shape, _, dtype = npy_format.read_array_header_1_0(file)
        else:
            shape, _, dtype = npy_format.read_array_header_2_0(file)
        if dtype.hasobject:
            raise InputError("the array holds pickled objects, which are never loaded")
        size = math.prod(shape) * dtype.itemsize
        check_complete(size, bytes_left(file), "bytes")
    if size == 0:
        raise EmptyInput("the file holds no points")
    return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
