"""The user's table written again, with new columns beside their own."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path

import numpy as np

from neurogas.readers import Dataset, loader, table
from neurogas.readers.cells import is_number


def beside(
    path: Path,
    data: Dataset,
    columns: Mapping[str, Sequence[object]],
    order: Sequence[int] | None = None,
) -> bytes:
    """`columns` have a value for each point, and rows that gave no point get none. With an
    `order`, it is just those points. An input that is no table gives its coordinates."""
    rows: Iterable[tuple[int, Sequence[object]]]
    if loader.kind_of(path) == loader.TABLE and data.places is not None:
        names, separator, rows = table.cells(path)
        point_of = {line: point for point, line in enumerate(data.places.tolist())}
    else:
        names, separator = [*data.columns] or [""] * data.points.shape[1], ","
        rows = enumerate(data.points.tolist())
        point_of = {point: point for point in range(len(data.points))}
    if order is not None:
        by_point = {point_of[line]: (line, cells) for line, cells in rows if line in point_of}
        rows = (by_point[point] for point in order)

    header = [name or f"column {number}" for number, name in enumerate(names, 1)]
    for name in columns:
        spellings = chain([name], (f"{name}_{number}" for number in count(2)))
        header.append(next(s for s in spellings if s.casefold() not in map(str.casefold, header)))
    body = (
        [
            *cells,
            *(values[point_of[line]] if line in point_of else "" for values in columns.values()),
        ]
        for line, cells in rows
    )
    return written(chain([header], body), "," if separator == " " else separator)


def written(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_inert, row) for row in rows)
    content = text.getvalue().encode(errors="surrogateescape")
    # By that mark a spreadsheet knows UTF-8. Bytes that were not UTF-8 stay as they were.
    marked = not content.isascii() and content == text.getvalue().encode(errors="replace")
    return b"\xef\xbb\xbf" * marked + content


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if (
        isinstance(cell, str)
        and cell.lstrip().startswith(("=", "+", "-", "@"))
        and not is_number(cell)
    ):
        return f"'{cell}"
    return cell.item() if isinstance(cell, np.generic) else cell
