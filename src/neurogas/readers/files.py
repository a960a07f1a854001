"""Reading that several formats share."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.readers.dataset import check_complete

_MAX_HEADER_LINES = 10_000
_MAX_HEADER_LINE_BYTES = 2**16


def open_text(path: Path) -> TextIO:
    # A byte that is not UTF-8 keeps labels apart, and is written back as it came.
    return path.open(encoding="utf-8-sig", errors="surrogateescape")


def read_header(file: BinaryIO, last_keyword: str) -> list[list[str]]:
    """Return the words of each line, through the one that begins with `last_keyword`."""
    lines = []
    for _ in range(_MAX_HEADER_LINES):
        if words := file.readline(_MAX_HEADER_LINE_BYTES).decode(errors="replace").split():
            lines.append(words)
            if words[0] == last_keyword:
                return lines
    raise InputError(f"the header is truncated or missing: there is no {last_keyword} line")


def bytes_left(file: BinaryIO) -> int:
    return Path(file.name).stat().st_size - file.tell()


def count_lines_left(file: BinaryIO) -> int:
    """Count the lines that are not blank, and go back to the first."""
    start = file.tell()
    count = sum(not line.isspace() for line in file)
    file.seek(start)
    return count


def read_text_points(file: BinaryIO, count: int, columns: Sequence[int]) -> NDArray[np.float64]:
    """Read `count` lines of numbers between spaces, keeping `columns`."""
    check_complete(count, count_lines_left(file), "points")
    # Windows prints some NaNs as -nan(ind).
    lines = islice((line.replace(b"(ind)", b"") for line in file if not line.isspace()), count)
    return np.loadtxt(lines, usecols=columns, ndmin=2)


def find_axes(fields: Sequence[str]) -> list[int]:
    """Say which of a cloud's fields are x, y and z."""
    names = [field.lower() for field in fields]
    if missing := [axis for axis in "xyz" if axis not in names]:
        raise InputError(f"the points have no {missing[0]} coordinate")
    return [names.index(axis) for axis in "xyz"]
