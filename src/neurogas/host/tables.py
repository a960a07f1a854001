"""The user's table written again, with new columns beside their own."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, islice
from pathlib import Path

from neurogas.readers import Dataset, loader, table
from neurogas.readers.cells import is_number

_BLOCK_ROWS = 512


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
        lines = data.places.tolist()
    else:
        names, separator = [*data.columns] or [""] * data.points.shape[1], ","
        rows = enumerate(data.points.tolist())
        lines = list(range(len(data.points)))
    if order is not None:
        by_line = dict(rows)
        rows = ((lines[point], by_line[lines[point]]) for point in order)

    header = [name or f"column {number}" for number, name in enumerate(names, 1)]
    for name in columns:
        spellings = chain([name], (f"{name}_{number}" for number in count(2)))
        header.append(next(s for s in spellings if s.casefold() not in map(str.casefold, header)))
    added = dict(zip(lines, zip(*columns.values(), strict=True), strict=True))
    blank = ("",) * len(columns)
    body = ((*cells, *added.get(line, blank)) for line, cells in rows)
    return written(chain([header], body), "," if separator == " " else separator)


def written(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    # Looking at each cell takes far longer than writing it, and few blocks have any need of it.
    between = re.escape(separator)
    plain_number = rf"[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?[{between}\r]"
    suspect = re.compile(rf'"|[{between}\n]\s*([=+@]|-(?!{plain_number}))')
    rows, parts = iter(rows), []
    while block := list(islice(rows, _BLOCK_ROWS)):
        part = _as_csv(block, separator)
        if suspect.search(f"\n{part}"):
            part = _as_csv((map(_inert, row) for row in block), separator)
        parts.append(part)
    text = "".join(parts)
    content = text.encode(errors="surrogateescape")
    # By that mark a spreadsheet knows UTF-8. Bytes that were not UTF-8 stay as they were.
    marked = not content.isascii() and content == text.encode(errors="replace")
    return b"\xef\xbb\xbf" * marked + content


def _as_csv(rows: Iterable[Iterable[object]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if (
        isinstance(cell, str)
        and cell.lstrip().startswith(("=", "+", "-", "@"))
        and not is_number(cell)
    ):
        return f"'{cell}"
    return cell
