import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from neurogas.host import tables
from neurogas.readers.cells import is_number

CELLS = st.text('=+-@ \t\n",;1.e', max_size=5) | st.sampled_from(["-1", "-1.5e3", "-1,5", "a"])


@settings(max_examples=1000)
@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), max_size=2), st.sampled_from(",;\t|"))
def test_formulas_and_nothing_else_get_an_apostrophe(rows, separator):
    text = io.StringIO(tables.written(rows, separator).decode(), newline="")
    for row, back in zip(rows, csv.reader(text, delimiter=separator), strict=True):
        runs = [cell.strip()[:1] in set("=+-@") and not is_number(cell) for cell in row]
        assert back == ["'" * risky + cell for risky, cell in zip(runs, row, strict=True)]
