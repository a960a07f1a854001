"""Find the header of a text table, and where its numbers begin."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import mode

from neurogas.errors import EmptyInput, InputError
from neurogas.readers.cells import is_missing, is_number
from neurogas.readers.columns import is_label
from neurogas.readers.dialect import COMMENT, Dialect, Row, find_dialect

_HEAD_LINES = 200
_UNIT = re.compile(r"[\[(].*[\])]|-*|%|°[CF]?|[kcmµμn]?(m|g|s|V|A|Hz|Pa)(/s)?|px|deg|rad|ft|in")


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    first_line: int
    names: list[str]
    """One for each column; empty where the file gives none."""
    least_cells: int
    """A row may leave off the text at its end, but none of its numbers."""
    notes: list[str]


def find_layout(lines: Iterable[str]) -> Layout:
    """Work the layout out from the first lines of a file."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    head = dict(islice(filled, _HEAD_LINES))
    if any("\0" in line for line in head.values()):
        raise InputError("this is not UTF-8 text; in a spreadsheet, save it as CSV UTF-8")
    dialect = find_dialect([line for line in head.values() if not COMMENT.match(line)])
    width, numeric = _usual_row(_split(head, dialect))
    dialect = dialect if 0 in numeric else replace(dialect, numbers=tuple(numeric))
    rows = _split(head, dialect)

    body = next((i for i, (_, cells) in enumerate(rows) if _is_data(cells, numeric)), len(rows) - 1)
    if _has_numbered_header(rows[body:]):
        header: Row | None = rows[body]
    else:
        header = _find_header(rows[:body], rows[body:], width, numeric, dialect)

    # Whatever might be a damaged row is read as one, and so refused with its line and value.
    if header:
        below = (n for n, cells in rows if n > header[0] and not _is_units(cells))
        first_line = next(below, header[0] + 1)
        names = header[1]
    else:
        first_line = next((n for n, cells in rows if _may_be_data(cells, width)), rows[body][0])
        names = _commented_names(head, first_line, width, dialect)
        if not names and dialect.separator == ",":
            _check_not_one_column(rows, first_line, width)

    titles = [n for n, _ in rows if n < first_line and not (header and n == header[0])]
    notes = [f"Passed over the titles; the numbers begin on line {first_line}."] if titles else []
    names = names + [""] * (width - len(names))
    return Layout(dialect, first_line, names, numeric[-1] + 1, notes)


def _split(head: dict[int, str], dialect: Dialect) -> list[Row]:
    return [(number, cells) for number, line in head.items() if (cells := dialect.split(line))]


def _usual_row(rows: Sequence[Row]) -> tuple[int, list[int]]:
    """Return how many cells most rows of numbers have, and which of them hold the numbers."""
    found = [
        (len(cells), numbers)
        for _, cells in rows
        if (numbers := [i for i, cell in enumerate(cells) if is_number(cell)])
    ]
    if not found:
        # One row can be a header.
        raise (InputError if rows[1:] else EmptyInput)(
            "there are no rows of numbers"
            + (f"; line {rows[-1][0]} begins with {rows[-1][1][0][:40]!r}" if rows else "")
        )
    width = mode(length for length, _ in found)
    counts = Counter(i for length, numbers in found if length == width for i in numbers)
    return width, sorted(i for i, count in counts.items() if 2 * count >= max(counts.values()))


def _is_data(cells: list[str], numeric: list[int]) -> bool:
    if len(cells) <= numeric[-1]:
        return False
    given = [cells[i] for i in numeric if not is_missing(cells[i])]
    return bool(given) and all(map(is_number, given))


def _may_be_data(cells: list[str], width: int) -> bool:
    """Tell a damaged row from a title, a "Samples, 100" or a lone count of the points."""
    if len(cells) == width:
        return any(map(is_number, cells))
    return len(cells) > 1 and is_number(cells[0])


def _is_units(cells: list[str]) -> bool:
    return all(map(_UNIT.fullmatch, cells))


def _is_names(cells: list[str]) -> bool:
    """Whether these are distinct single words, which a title with a comma in it is not."""
    words = {cell for cell in cells if cell and " " not in cell and not is_number(cell)}
    return len(words) == len(cells) > 1


def _has_numbered_header(rows: Sequence[Row]) -> bool:
    """pandas heads unnamed columns 0, 1, 2, and writes floats below them as 0.0, 1.0, 2.0."""
    cells = rows[0][1]
    indexed = not cells[0]
    if len(rows) < 2 or cells[indexed:] != [str(i) for i in range(len(cells) - indexed)]:
        return False
    return indexed or all("." in cell for _, below in rows[1:] for cell in below)


def _find_header(
    above: Sequence[Row], body: Sequence[Row], width: int, numeric: list[int], dialect: Dialect
) -> Row | None:
    spaced = dialect.separator == " "

    def names_the_columns(cells: list[str]) -> bool:
        if len(cells) <= numeric[-1] or (spaced and len(cells) != width):
            return False
        names = [cells[i] for i in numeric if not is_missing(cells[i])]
        if any(map(is_number, names)):
            return any(map(is_label, names))  # as in "id, 2023, 2024"
        return 2 * len(names) + (not cells[0]) > len(numeric)

    headers = [row for row in above if names_the_columns(row[1])]
    if headers:
        *others, last = [row for row in headers if not _is_units(row[1])] or headers[:1]
        # Of two headers in a row, the second is text among the numbers.
        if others and others[-1][0] == last[0] - 1 and _is_names(others[-1][1]) and not spaced:
            return others[-1]
        return last

    if not above or not _is_names(above[-1][1]):
        return None
    line, cells = above[-1]
    # R gives its row names no heading.
    if len(cells) == width - 1 and (
        0 not in numeric or all(row[0] == str(i) for i, (_, row) in enumerate(body, 1))
    ):
        return line, ["", *cells]
    if spaced:
        return None
    raise InputError(
        f"line {line} names {len(cells)} columns, but line {body[0][0]} has {len(body[0][1])}; "
        "if the numbers have decimal commas, separate them with semicolons"
    )


def _commented_names(
    head: dict[int, str], first_line: int, width: int, dialect: Dialect
) -> list[str]:
    """NumPy writes its header as "# x y z", and CloudCompare as "//X,Y,Z"."""
    line = head.get(first_line - 1, "")
    cells = dialect.split(line.lstrip("#/ ")) if line.startswith(("#", "//")) else []
    return cells if len(cells) == width and _is_names(cells) else []


def _check_not_one_column(rows: Sequence[Row], first_line: int, width: int) -> None:
    """Refuse rows such as "1,5" where something hints that each is a single number."""
    texts = [",".join(cells) for line, cells in rows if line >= first_line]
    if width != 2 or not all(re.fullmatch(r"-?\d+(,\d+)?", text) for text in texts):
        return
    headed = rows[0][0] < first_line and len(rows[-len(texts) - 1][1]) == 1
    if headed or any(re.search(r"^-0,|,0\d", text) for text in texts):
        raise InputError(
            f"line {first_line}: {texts[0]!r} could be two columns, or one with a decimal comma; "
            "add a header that names both columns, or use decimal points"
        )
