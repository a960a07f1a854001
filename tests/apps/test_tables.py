"""`cluster`, `classify` and `tour`."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from neurogas.errors import InputError
from neurogas.readers import load

MODEL = ("--engine", "model")


@pytest.mark.parametrize(("name", "count"), [("hepta.csv", 7), ("chainlink.csv", 2)])
@pytest.mark.parametrize("seed", range(5))
def test_cluster_finds_the_published_clusters(neurogas, shared_data, name, count, seed):
    assert neurogas("cluster", shared_data / name, "--seed", seed, *MODEL)["clusters"] == count
    table = pd.read_csv("clusters.csv")
    assert adjusted_rand_score(table["label"], table["cluster"]) >= 0.99


@pytest.mark.parametrize(
    "made",
    [
        make_moons(400, noise=0.05, random_state=1),
        make_blobs(45, centers=[(0, 0), (12, 0), (0, 12)], random_state=1),
        make_blobs(20_000, 5, centers=4, random_state=1),
    ],
    ids=["moons", "few", "many"],
)
def test_cluster_on_other_shapes(neurogas, made):
    np.save("in.npy", made[0])
    neurogas("cluster", "in.npy", *MODEL)
    assert adjusted_rand_score(made[1], pd.read_csv("clusters.csv")["cluster"]) >= 0.99


def test_the_users_columns_come_back_as_text(neurogas):
    names = [b"=1+1", b"@x", b"-fir", b" +x", b"M\xfcller", b'"a;b"', b"-", b"plain"] * 5
    rows = [b"%s;%d,%02d;-%d,5" % (name, 90 * (i % 2), i, i % 7) for i, name in enumerate(names)]
    Path("t.csv").write_bytes(
        b"\n".join([b"A survey", b"", b"cluster;=x;y", *rows, b"", b"none;;1,5"])
    )
    assert neurogas("cluster", "t.csv", *MODEL)["sizes"] == [20, 20]
    with open("clusters.csv", encoding="latin-1", newline="") as file:
        header, *body = csv.reader(file, delimiter=";")
    assert header == ["cluster", "'=x", "y", "cluster_2"]
    assert [row[0] for row in body[:7]] == ["'=1+1", "'@x", "'-fir", "'+x", "Müller", "a;b", "'-"]
    assert (body[1][1:], body[-1]) == (["90,01", "-1,5", "1"], ["none", "", "1,5", ""])
    assert "overwrite the input" in neurogas("cluster", "clusters.csv", *MODEL, status=2)


@pytest.mark.parametrize("options", [(), ("--layer", "delta"), ("--algorithm", "som")], ids=str)
@pytest.mark.parametrize("name", ["iris.csv", "wine.csv"])
def test_classify_is_accurate(neurogas, shared_data, name, options):
    result = neurogas("classify", shared_data / name, "--label", "label", *options, *MODEL)
    table = pd.read_csv("classified.csv")
    assert result["accuracy"] == (table["label"] == table["predicted"]).mean() >= 0.93


def test_accuracy_is_of_rows_that_were_not_learnt(neurogas):
    rng = np.random.default_rng(0)
    pd.DataFrame(rng.random((100, 4))).assign(kind=rng.integers(2, size=100)).add_prefix(
        "c"
    ).to_csv("t.csv", index=False)
    assert (
        neurogas("classify", "t.csv", "--label", "ckind", "--nodes", 80, *MODEL)["accuracy"] < 0.65
    )


def test_new_rows_go_by_their_column_names_and_may_lie_anywhere(neurogas):
    points, labels = make_blobs(60, centers=[(0, 0), (9, 0)], random_state=0)
    pd.DataFrame({"a": points[:, 0], "b": 1000 * points[:, 1], "kind": labels}).to_csv(
        "t.csv", index=False
    )
    Path("new.csv").write_text("note,b,a\nfar,0,500\n")
    options = ("classify", "t.csv", "--label", "kind", "--predict", "new.csv", "--patterns", 3000)
    results = [neurogas(*options, "--engine", engine) for engine in ("model", "rtl")]
    assert Path("predictions.csv").read_text() == "note,b,a,predicted\nfar,0,500,1\n"
    assert results[0] | {"engine": "rtl", "notes": 0} == results[1] | {"notes": 0}
    Path("new.csv").write_text("b,c\n0,500\n")
    assert "no column 'a'" in neurogas(*options, *MODEL, status=2)


def two_opt(distances, start):
    """From the nearest-neighbour tour, until no reversal helps."""
    tour, left = [start], set(range(len(distances))) - {start}
    while left:
        tour.append(min(left, key=distances[tour[-1]].__getitem__))
        left.remove(tour[-1])
    tour = np.array(tour)
    while True:
        following = np.roll(tour, -1)
        legs = distances[tour, following]
        joined = distances[np.ix_(tour, tour)] + distances[np.ix_(following, following)]
        gains = np.triu(legs[:, None] + legs - joined, 2)
        i, j = np.unravel_index(gains.argmax(), gains.shape)
        if gains[i, j] < 1e-12:
            return legs.sum()
        tour[i + 1 : j + 1] = tour[j:i:-1].copy()


@pytest.mark.parametrize("seed", range(3))
def test_a_tour_of_200_cities_is_near_two_opt(neurogas, seed):
    cities = np.random.default_rng(seed).random((200, 2))
    np.savetxt("c.csv", cities, delimiter=",")
    result, distances = neurogas("tour", "c.csv", *MODEL), cdist(cities, cities)
    order = result["order"]
    assert sorted(order) == list(range(200))
    assert result["length"] == pytest.approx(distances[order, np.roll(order, 1)].sum())
    assert result["length"] <= 1.08 * min(two_opt(distances, start) for start in range(10))
    assert pd.read_csv("tour.csv").to_numpy()[:, :2] == pytest.approx(cities[order])


def problem(metric, *cities, count=None):
    rows = "".join(f" {i} {city}\n" for i, city in enumerate(cities, 1))
    head = f"NAME: t\nTYPE : TSP\nDIMENSION:{count or len(cities)}\nEDGE_WEIGHT_TYPE : {metric}\n"
    return f"{head}NODE_COORD_SECTION\n{rows}EOF\n"


SQUARE = ("0 0", "10.4 10.4", "0 1.04e1", "10.4 0", "0 0")


@pytest.mark.parametrize(
    ("name", "text", "length"),
    [
        ("c.tsp", problem("EUC_2D", *SQUARE), 40),
        ("c.tsp", problem("CEIL_2D", *SQUARE), 44),
        ("c.tsp", problem("ATT", *SQUARE), 16),
        # A degree and a half of the equator, 166.99 km, there and back.
        ("c.tsp", problem("GEO", "0 0", "0 1.30"), 2 * 167),
        ("c.csv", "city,lon,lat\n7,179,0\n8,-179,0\n", 4 * 111.195),
        ("c.csv", "no,x,y,people\n1,0,0,70\n2,3,4,9000\n3,3,0,12\n", 12),
    ],
)
def test_lengths_follow_the_files_metric(neurogas, name, text, length):
    Path(name).write_text(text)
    assert neurogas("tour", name, *MODEL)["length"] == pytest.approx(length, rel=1e-5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (problem("MAN_2D", *SQUARE), "EDGE_WEIGHT_TYPE is MAN_2D"),
        (
            "TYPE: TSP\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_SECTION\n0 1\n",
            "no NODE_COORD_SECTION",
        ),
        (problem("EUC_2D", *SQUARE).replace(": TSP", ": CVRP"), "TYPE is CVRP"),
        (problem("EUC_2D", *SQUARE, count=9), "truncated"),
        (problem("EUC_2D", *SQUARE, count=3), "line 9 is one city more"),
        (problem("EUC_2D", "0 0", "1 nan"), "line 7 is not"),
    ],
)
def test_bad_problems_are_refused_by_name(neurogas, text, cause):
    Path("c.tsp").write_text(text)
    assert cause in neurogas("tour", "c.tsp", *MODEL, status=2)


@given(
    st.lists(
        st.tuples(st.integers(0, 130), st.integers(0, 3), st.text(" \n:.-09eE_x", max_size=3)),
        max_size=4,
    )
)
def test_a_damaged_problem_is_read_or_refused_by_our_own_checks(tmp_path_factory, edits):
    path, text = tmp_path_factory.getbasetemp() / "fuzz.tsp", problem("EUC_2D", *SQUARE)
    for start, length, new in edits:
        text = text[:start] + new + text[start + length :]
    path.write_text(text)
    try:
        assert np.isfinite(load(path).points).all()
    except InputError as error:
        assert "damaged" not in str(error)


@pytest.mark.parametrize("text", ["9,0\n", "9,0,?\n", "x,y\n0,9\n"])
def test_new_rows_with_no_header_are_in_the_sources_order(neurogas, text):
    rows = (f"{9 * (i % 2) + i / 99},{9 - 9 * (i % 2)},{'ab'[i % 2]}" for i in range(20))
    Path("t.csv").write_text("\n".join(["y,x,kind", *rows]))
    Path("new.csv").write_text(text)
    assert neurogas("classify", "t.csv", "--label", "kind", "--predict", "new.csv", *MODEL)[
        "predictions"
    ] == ["b"]


def test_a_running_number_is_no_measurement(neurogas):
    noise = np.random.default_rng(0).random(100)
    pd.DataFrame({"customer": range(1000, 1100), "a": noise, "kind": np.arange(100) // 50}).to_csv(
        "t.csv", index=False
    )
    assert neurogas("classify", "t.csv", "--label", "kind", *MODEL)["accuracy"] < 0.7


@pytest.mark.parametrize("rows", [9, 15, 600])
def test_cluster_takes_tiny_tables_and_whole_numbers(neurogas, rows):
    points, labels = make_blobs(rows, centers=[(0, 0), (12, 0), (0, 12)], random_state=0)
    np.save("in.npy", points.round())
    neurogas("cluster", "in.npy", *MODEL)
    assert adjusted_rand_score(labels, pd.read_csv("clusters.csv")["cluster"]) == 1


def test_a_tour_keeps_every_city_and_takes_only_its_place(neurogas):
    Path("c.csv").write_text("name,x,y,people\n#1 Main St,0,0,\n# a note\nB,3,4,5\n#c,3,0,7\n")
    assert neurogas("tour", "c.csv", *MODEL)["length"] == 12
    Path("c.csv").write_text("x,y\n－１．５,0\n3,\n3,4\n")
    assert "line 3 lacks a coordinate" in neurogas("tour", "c.csv", *MODEL, status=2)
    Path("c.csv").write_text("east,north,people\n0,0,70\n3,4,9000\n")
    assert "give --columns" in neurogas("tour", "c.csv", *MODEL, status=2)
    Path("c.tsp").write_text(problem("EUC_2D", *SQUARE))
    order = neurogas("tour", "c.tsp", *MODEL)["order"]
    assert (pd.read_csv("tour.csv")["city"] - 1).tolist() == order
