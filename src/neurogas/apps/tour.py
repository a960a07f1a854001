"""A travelling salesman's tour, read off a ring of nodes."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden.config import MAX_NODES
from neurogas.host import winners
from neurogas.host.net import Net
from neurogas.host.scale import Floats
from neurogas.readers import Dataset

MAX_CITIES = 100_000
#: The last rate is high, so that nodes end on the cities and not between them.
RATE = (0.5, 0.1)
_PATTERNS_PER_NODE, _NODES_PER_CITY, _LEAST_NODES = 500, 2.5, 12
#: For 2,000 cities, four times as many shorten the tour by half a per cent.
_MOST_PATTERNS = 500_000
_EARTH_KM, _TSPLIB_EARTH_KM, _TSPLIB_PI = 6371.0, 6378.388, 3.141592
_LATITUDE, _LONGITUDE = (
    re.compile(rf"(?i)(?<![a-z])({words})(?![a-z])")
    for words in ("lat|latitude", "lon|lng|long|longitude")
)


def usual_nodes(cities: int) -> int:
    return min(max(_LEAST_NODES, round(_NODES_PER_CITY * cities)), MAX_NODES)


def usual_patterns(nodes: int) -> int:
    return min(_PATTERNS_PER_NODE * nodes, _MOST_PATTERNS)


def coordinates(names: Sequence[str]) -> list[str] | None:
    """Those of a table's columns, by number, that their names show to be a city's place."""
    north, east = _on_earth(names)
    plain = [i for axis in "xyz" for i, name in enumerate(names) if name.casefold() == axis]
    found = north + east if len(north) == len(east) == 1 else plain
    return [str(index + 1) for index in found] if len(found) > 1 else None


def _on_earth(names: Sequence[str]) -> tuple[list[int], list[int]]:
    north, east = (
        [i for i, name in enumerate(names) if word.search(name)] for word in (_LATITUDE, _LONGITUDE)
    )
    return north, east


def cities_of(data: Dataset, chosen: bool) -> Dataset:
    """With the metric that its columns imply. They may have been `chosen` by their names."""
    if data.skipped:
        raise InputError(f"{data.name}: the city on {data.first_skipped} lacks a coordinate")
    if len(data.points) > MAX_CITIES:
        raise InputError(f"{data.name} has more than the limit of {MAX_CITIES:,} cities")
    (north, east), axes = _on_earth(data.columns), data.points.shape[1]
    if data.metric:
        return data
    if len(north) == len(east) == 1:
        if axes > 2:
            raise InputError("beside a latitude and a longitude, a tour takes no other column")
        if (wrong := np.abs(data.points[:, north[0]]) > 90).any():
            raise InputError(
                f"{data.name}: {data.locate(int(wrong.argmax()))} has a latitude beyond 90"
            )
        return replace(data.along(north + east), metric="degrees")
    if not chosen and axes > (2 if any(data.columns) else 3):
        raise InputError(f"{data.name}: not all columns look like coordinates; give --columns")
    return data


def places(cities: Dataset) -> Floats:
    """Where the ring learns them: on a sphere, if they are on the earth."""
    if cities.metric not in ("degrees", "GEO"):
        return cities.points
    whole = np.trunc(cities.points)
    # TSPLIB writes degrees and minutes, and has a π of its own.
    in_tsplib = _TSPLIB_PI * (whole + (cities.points - whole) * 5 / 3) / 180
    north, east = (in_tsplib if cities.metric == "GEO" else np.radians(cities.points)).T
    return np.column_stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    )


def order(net: Net, points: Floats) -> NDArray[np.intp]:
    """Every row once, from row 0. Those of one node go by how far along the ring they lie."""
    won, nodes = winners.nearest(net, points)[:, 0], net.scale.in_steps(net.nodes)
    tangents = np.roll(nodes, -1, axis=0) - np.roll(nodes, 1, axis=0)
    along = ((net.scale.in_steps(points) - nodes[won]) * tangents[won]).sum(axis=1)
    rows = np.lexsort([along, won])
    return np.roll(rows, -int(rows.argmin()))


def length(cities: Dataset, rows: NDArray[np.intp]) -> float:
    """Back to the start. TSPLIB rounds each leg in its own ways; degrees give kilometres."""
    stops = places(cities)[rows]
    legs = np.hypot.reduce(stops - np.roll(stops, 1, axis=0), axis=1, initial=0)
    angles = 2 * np.arcsin(np.minimum(legs / 2, 1))
    measured = {
        None: legs,
        "degrees": _EARTH_KM * angles,
        "GEO": np.floor(_TSPLIB_EARTH_KM * angles + 1),
        "CEIL_2D": np.ceil(legs),
        "ATT": np.ceil(legs / np.sqrt(10)),
    }
    return float(measured.get(cities.metric, np.floor(legs + 0.5)).sum())
