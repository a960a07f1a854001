"""Numbers as people and spreadsheets write them in a table's cells."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError

_MISSING = frozenset(("", "na", "n/a", "#n/a", "<na>", "null", "none", "?"))
_NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity)", re.IGNORECASE)
_BOOKKEEPERS_NEGATIVE = re.compile(r"\(([\d.,].*)\)|([\d.,].*)-")
_WITH_UNIT = re.compile(r"[-+−]?[$€£¥]? ?[-+−]?[\d.,]*\d\s?([%°$€£¥]|[^\W\d_]){0,4}")
_SPACES = " '’\u00a0\u202f"
#: The minus sign, and the wide forms that East Asian keyboards type.
_ASCII = {ord("−"): ord("-")} | {0xFF00 + code: 0x20 + code for code in range(1, 0x5F)}
_GROUPING = {".": "," + _SPACES, ",": "." + _SPACES}
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(([1-9]\d{{0,2}}([{grouping}]\d{{3}})+|\d+)([{mark}]\d+|\.(?<=[{mark}]))?"
        rf"|[{mark}]\d+)([eE][+-]?\d+)?"
    )
    for mark, grouping in _GROUPING.items()
}
_TO_PYTHON = {mark: str.maketrans(mark, ".", grouping) for mark, grouping in _GROUPING.items()}


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in _MISSING


def parse(cell: str, mark: str) -> float | None:
    """Read a cell whose decimal mark is `mark`. A missing value gives NaN, and text None."""
    cell = cell.translate(_ASCII).strip()
    if negative := _BOOKKEEPERS_NEGATIVE.fullmatch(cell):
        cell = "-" + (negative[1] or negative[2])
    if _NUMBER[mark].fullmatch(cell):
        return float(cell.translate(_TO_PYTHON[mark]))
    if _NOT_FINITE.fullmatch(cell):
        return float(cell)
    return math.nan if is_missing(cell) else None


def parse_plain(cells: Sequence[str], mark: str) -> NDArray[np.float64] | None:
    """Read many cells at once, as `parse` would, or return None if any needs its care."""
    joined = "\0".join(cells)
    # Python reads "1_2" as twelve.
    if "_" in joined or (mark == "," and "." in joined):
        return None
    if mark == ",":
        if ",\0" in joined + "\0":
            return None
        cells = joined.replace(",", ".").split("\0")
    try:
        return np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        return None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark. NaN counts; a missing value not."""
    return not is_missing(cell) and any(parse(cell, mark) is not None for mark in _NUMBER)


def resembles_number(cell: str) -> bool:
    """Whether text such as "12 kg" is a measurement, which must not pass for a label."""
    return is_number(cell) or _WITH_UNIT.fullmatch(cell.strip()) is not None


def find_decimal_mark(cells: Iterable[tuple[int, str]], separator: str) -> str:
    """Take the mark from the first of the (line, cell) pairs that reads only one way."""
    doubtful = None
    for line, cell in cells:
        if "." not in cell and "," not in cell:
            continue
        marks = [mark for mark in _NUMBER if parse(cell, mark) is not None]
        if len(marks) == 1:
            return marks[0]
        # 1.234 is in doubt only between semicolons, which go with decimal commas.
        if marks and not doubtful and ("," in cell or separator == ";"):
            doubtful = line, cell.strip()
    if doubtful:
        raise InputError(
            "line {}: {!r} could have a decimal mark or a thousands separator; write the numbers "
            "without thousands separators, or with a fourth decimal".format(*doubtful)
        )
    return "."
