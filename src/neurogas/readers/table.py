"""Read CSV, TSV, TXT and XYZ tables, a block of rows at a time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import EmptyInput, InputError
from neurogas.readers.cells import (
    find_decimal_mark,
    is_number,
    parse,
    parse_plain,
    resembles_number,
)
from neurogas.readers.columns import choose_columns, column_title, find_column, left_out_notes
from neurogas.readers.dataset import Dataset, check_size, make_dataset
from neurogas.readers.dialect import Row
from neurogas.readers.files import open_text
from neurogas.readers.labels import classes_of
from neurogas.readers.layout import Layout, find_layout
from neurogas.readers.loader import TABLE, checked, guarded, naming

_BLOCK_ROWS = 512
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


class _Column:
    """Gathers a column's numbers, and refuses text as soon as it is known to lie among them."""

    def __init__(self, title: str, mark: str, required: bool, option: str = "--columns") -> None:
        self.option = option
        self.title = title
        self.mark = mark
        self.numeric = required
        self.blank = True
        self.first_text: tuple[int, str] | None = None
        self.blocks: list[NDArray[np.float64]] = []

    def extend(self, lines: Sequence[int], cells: Sequence[str]) -> None:
        values = parse_plain(cells, self.mark)
        if values is None:
            parsed = {cell: parse(cell, self.mark) for cell in dict.fromkeys(cells)}
            text = next((cell for cell, value in parsed.items() if value is None), None)
            if text is not None and not self.first_text:
                self.first_text = lines[cells.index(text)], text.strip()
                self.numeric |= resembles_number(text)
            values = np.array([parsed[cell] for cell in cells], dtype=np.float64)
        self.blank = self.blank and not "".join(cells).strip()
        self.numeric = self.numeric or bool(np.isfinite(values).any())
        if not self.first_text:
            self.blocks.append(values)
        elif self.numeric:
            line, text = self.first_text
            raise InputError(
                f"line {line}, {self.title}: {text[:40]!r} is not a number"
                + (f" with the decimal mark {self.mark!r}" if is_number(text) else "")
                + f"; correct it, or pick other columns with {self.option}"
            )


class _Labels:
    """Gathers a column of any text."""

    numeric = False

    def __init__(self) -> None:
        self.cells: dict[str, int] = {}
        self.blocks: list[NDArray[np.intp]] = []

    def extend(self, lines: Sequence[int], cells: Sequence[str]) -> None:
        known = self.cells
        self.blocks.append(
            np.array([known.setdefault(cell, len(known)) for cell in cells], np.intp)
        )


def read(
    path: Path,
    columns: Sequence[str] | None = None,
    label: str | None = None,
    case_weights: str | None = None,
    any_rows: bool = False,
) -> Dataset:
    with open_text(path) as file:
        layout = find_layout(file)
        labelled, weighing = (
            [] if key is None else [find_column(layout.names, key.strip())]
            for key in (label, case_weights)
        )
        if labelled and labelled == weighing:
            raise InputError("the labels and the weights cannot be one column")
        chosen, left_out = choose_columns(layout.names, columns, labelled + weighing)
        cells = ((line, row[i]) for line, row in _rows(file, layout) for i in chosen + weighing)
        mark = find_decimal_mark(cells, layout.dialect.separator)
        found = {i: _Column(column_title(layout.names, i), mark, bool(columns)) for i in chosen}
        weights = {
            i: _Column(column_title(layout.names, i), mark, True, "--case-weights")
            for i in weighing
        }
        labels = {i: _Labels() for i in labelled}
        lines, last_row = _gather(_rows(file, layout), {**found, **weights, **labels})

    for index, column in found.items():
        if column.first_text or (column.blank and not columns):
            left_out[index] = "text" if column.first_text else "empty"
    kept = [i for i in chosen if i not in left_out]
    if path.suffix.lower() == ".xyz" and not columns:
        named = [i for i in kept if layout.names[i].casefold() in ("x", "y", "z")]
        axes = named if len(named) == 3 else kept[:3]
        left_out |= {i: "not x, y or z" for i in kept if i not in axes}
        kept = axes
    notes = layout.notes + left_out_notes(layout.names, left_out, len(kept))
    # A class may have such a name too, but then in other rows as well.
    is_class = (
        0 in labels and (np.concatenate(labels[0].blocks) == labels[0].cells[last_row[0]]).sum() > 1
    )
    if _SUMMARY.fullmatch(last_row[0].strip()) and not is_class:
        notes.append(f"Left out line {lines[-1]}, which sums up the others.")
        lines = lines[:-1]

    points = np.empty((len(lines), len(kept)))
    for axis, index in enumerate(kept):
        points[:, axis] = np.concatenate(found.pop(index).blocks)[: len(lines)]
    data = make_dataset(points, path.name, "line {}", lines, notes=notes, any_rows=any_rows)
    data = replace(data, columns=tuple(layout.names[index] for index in kept), sources=tuple(kept))
    rows = np.flatnonzero(np.isfinite(points).all(axis=1)) if weights or labels else None
    for column in weights.values():
        data = replace(data, weights=np.concatenate(column.blocks)[rows])
    for text in labels.values():
        classes, codes, spellings = classes_of(
            list(text.cells), np.concatenate(text.blocks)[rows], mark, data.locate
        )
        data = replace(data, classes=classes, labels=codes, spellings=spellings)
    return data


def names(path: Path) -> list[str]:
    with naming(path), guarded(TABLE):
        checked(path, {})
        with open_text(path) as file:
            return find_layout(file).names


def cells(path: Path) -> tuple[list[str], str, Iterator[Row]]:
    """Of a table that has been read: its names, its separator, and its rows as they were typed."""

    def rows() -> Iterator[Row]:
        with open_text(path) as file:
            yield from _rows(file, layout)

    with open_text(path) as file:
        layout = find_layout(file)
    return layout.names, layout.dialect.separator, rows()


def _rows(file: TextIO, layout: Layout) -> Iterator[Row]:
    """Go through the table's body from the start, with every row at the table's width."""
    file.seek(0)
    width = len(layout.names)
    body = islice(file, layout.first_line - 1, None)
    for line, cells in layout.dialect.rows(body, layout.first_line):
        if len(cells) != width:
            if len(cells) < layout.least_cells or "".join(cells[width:]).strip():
                raise InputError(
                    f"line {line} has {len(cells)} of {width} columns: "
                    f"{layout.dialect.separator.join(cells)[:60]!r}"
                )
            cells = (cells + [""] * width)[:width]
        yield line, cells


def _gather(
    rows: Iterator[Row], found: Mapping[int, _Column | _Labels]
) -> tuple[NDArray[np.int32], list[str]]:
    """Feed the columns. Return each row's line number, and the cells of the last row."""
    numbers: list[NDArray[np.int32]] = []
    while block := list(islice(rows, _BLOCK_ROWS)):
        lines, cells = zip(*block, strict=True)
        by_column = list(zip(*cells, strict=True))
        for index, column in found.items():
            column.extend(lines, by_column[index])
        size = len(numbers) * _BLOCK_ROWS + len(block)
        check_size(size, sum(column.numeric for column in found.values()))
        numbers.append(np.array(lines, dtype=np.int32))
    if not numbers:
        raise EmptyInput("there are no rows of numbers")
    return np.concatenate(numbers), cells[-1]
