"""Split the lines of a text table into cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import clevercsv

from neurogas.errors import InputError
from neurogas.readers.cells import is_missing, is_number

# A row may also begin with a spreadsheet's #N/A or #DIV/0!, or with a colour such as #ff8800.
COMMENT = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?]|[0-9a-fA-F]{6}\b)|//|```|sep=.$)")
_SEPARATORS = ",;\t| "
_SAMPLE_LINES = 20
_SAMPLE_CHARACTERS = 2000

Row = tuple[int, list[str]]
"""A line number, and the cells of the row that ends there."""


@dataclass(frozen=True)
class Dialect:
    separator: str
    """A space stands for any run of spaces and tabs."""
    quote: str = '"'
    numbers: tuple[int, ...] = ()
    """Where rows begin with text: the numbers' columns, which tell "#1 Main St" from a comment."""

    def _is_row(self, line: str) -> bool:
        """Although it starts like a comment."""
        if not (self.numbers and re.match(r"#[^\s#]", line)):
            return False
        cells = replace(self, numbers=()).split(line[1:])
        given = [cells[i] for i in self.numbers if i < len(cells) and not is_missing(cells[i])]
        return len(cells) > self.numbers[-1] and bool(given) and all(map(is_number, given))

    def rows(self, lines: Iterable[str], first_line: int = 1, strict: bool = True) -> Iterator[Row]:
        """Split lines, passing over comments and empty rows."""
        lines = ("" if COMMENT.match(line) and not self._is_row(line) else line for line in lines)
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            skipinitialspace=True,
            strict=strict,
        )
        line = first_line - 1
        try:
            for cells in reader:
                line = first_line - 1 + reader.line_num
                if "".join(cells).strip():
                    yield line, cells
        except csv.Error as error:
            raise InputError(f"line {line + 1}: a quotation mark is unmatched ({error})") from None

    def split(self, line: str) -> list[str]:
        """Split one line by itself, so that a stray quotation mark harms no other."""
        return [cell.strip() for _, cells in self.rows([line], strict=False) for cell in cells]


def find_dialect(lines: Sequence[str]) -> Dialect:
    """Judge by the last of `lines`, since titles come first."""
    sample = [line[:_SAMPLE_CHARACTERS] for line in lines[-_SAMPLE_LINES:]]
    candidates = [Dialect(separator) for separator in _SEPARATORS]
    # CleverCSV takes only true text.
    text = "".join(sample).encode(errors="replace").decode()
    detected = clevercsv.Detector().detect(text, delimiters=list(_SEPARATORS))
    if detected and detected.delimiter and detected.delimiter != " ":
        candidates.insert(0, Dialect(detected.delimiter, detected.quotechar or '"'))

    # Between tabs, the 7 of "item 7" is part of a name.
    between_tabs = [cell.split() for line in sample for cell in line.split("\t")]
    if all("\t" in line.strip() for line in sample[len(sample) // 2 :]) and not any(
        len(words) > 1 and all(map(is_number, words)) for words in between_tabs
    ):
        candidates.remove(Dialect(" "))

    def length_of_numbers(dialect: Dialect) -> int:
        cells = (cell for line in sample for cell in dialect.split(line))
        return sum(len(cell) + 1 for cell in cells if is_number(cell))

    # CleverCSV splits "1,5 2,5" at the commas, so a dialect that finds more numbers overrules it.
    return max(candidates, key=length_of_numbers)
