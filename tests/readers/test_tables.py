import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurogas.errors import InputError
from neurogas.readers import load

ROWS = [[1.5, -2.25], [1234.5, 4.0], [0.125, 7.75]]


def saved(folder, text, name="data.csv"):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2.25\n1234.5,4\n0.125,7.75",
        "\ufeffX,Y\r\n1.5,-2.25\r\n\r\n1234.5,4\r\n,\r\n0.125,7.75\r\n",
        "x;y\n1,5;-2,25\n1.234,5;4\n0,125;7,75\n",
        "My survey\n\nx\ty\n1.5\t-2.25\n1234.5\t4\n0.125\t7.75\n",
        "# x y\n 1.5  -2.25\n1.2345e3 4\n.125 7.75\n",
        'id,x,y,label\n1,1.5,(2.25),0\n2,"1,234.5",4,1\n3,0.125,7.75,0\n',
        ",0,1\n0,1.5,-2.25\n1,1234.5,4.0\n2,0.125,7.75\n",
        "name\tx\ty\nitem 1\t1.5\t-2.25\nitem 2\t1234.5\t4\nitem 3\t0.125\t7.75\n",
        "y,x\n-2.25,1.5\n4,1234.5\n7.75,0.125\n",
        "part,x,y\na,1.5,-2.25\nb,1234.5,4\nc,0.125,7.75\nTotal,1236.125,9.5\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    assert load(saved(tmp_path, text, "DATA.CSV")).points.tolist() == ROWS


@given(
    st.lists(
        st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 3),
        min_size=2,
        max_size=8,
        unique=True,
    ),
    st.sampled_from([",", "\t", " ", "|"]),
)
def test_any_floats_come_back_exactly(tmp_path_factory, rows, separator):
    lines = [separator.join(map(str, row)) for row in [("a", "b", "c"), *rows]]
    path = saved(tmp_path_factory.mktemp("table"), "\n".join(lines))
    assert load(path).points.tolist() == [list(row) for row in rows]


def test_rows_that_are_not_finite_are_counted(tmp_path):
    data = load(saved(tmp_path, "x,y\n1,2\nnan,3\n4,inf\n5,\n6,7\n"))
    assert (data.points.tolist(), data.skipped, data.locate(1)) == ([[1, 2], [6, 7]], 3, "line 6")


def test_columns_by_name_and_number(tmp_path):
    data = load(saved(tmp_path, "a,b,c\n1,2,3\n4,5,6\n"), columns=["C", "1"])
    assert data.points.tolist() == [[3, 1], [6, 4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no rows of numbers"),
        ("x,y\n1,2\n3,oops\n4,5\n", "line 3, column 'y': 'oops'"),
        ("x,y\n1,2\n3\n4,5\n", "line 3 has 1 of 2"),
        ("1,2\n1,2\n", "two distinct"),
        ("x;y\n1.234;2\n3;4\n", "thousands"),
        ("x,y\nnan,1\n2,nan\n", "no finite point"),
        (",".join(["1.5"] * 65) + "\n" + ",".join(["2.5"] * 65), "limit of 64"),
    ],
)
def test_bad_tables_name_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        load(saved(tmp_path, text))


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "f2"])
def test_arrays(tmp_path, dtype):
    np.save(tmp_path / "a.npy", np.asfortranarray([[1, 2], [3, 4.5]], dtype))
    assert load(tmp_path / "a.npy").points.tolist() == [[1, 2], [3, 4.5]]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([{}, {}]), "pickled"),
        (np.ones((2, 2, 2)), "reshape"),
        (np.array([1j, 2j]), "not real"),
        (np.empty((0, 2)), "no points"),
    ],
)
def test_bad_arrays_name_the_cause(tmp_path, array, cause):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "a.npy")
