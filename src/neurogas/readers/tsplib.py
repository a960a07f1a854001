"""Read the cities of a TSPLIB problem."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset, check_complete, check_size, make_dataset
from neurogas.readers.files import open_text

#: The supported kinds of distance, and the coordinates of a city in each.
METRICS = {"EUC_2D": 2, "EUC_3D": 3, "CEIL_2D": 2, "ATT": 2, "GEO": 2}
_SECTION = "NODE_COORD_SECTION"

Lines = Iterator[tuple[int, str]]


def read(path: Path) -> Dataset:
    with open_text(path) as file:
        lines = ((number, line.strip()) for number, line in enumerate(file, 1) if line.strip())
        metric, count = _header(lines)
        check_size(count, METRICS[metric])
        numbers, rows, names = _cities(lines, METRICS[metric], count)
    check_complete(count, len(rows), "cities")
    data = make_dataset(np.array(rows), path.name, "line {}", np.array(numbers))
    axes = ("latitude", "longitude") if metric == "GEO" else tuple("xyz"[: METRICS[metric]])
    return replace(data, metric=metric, columns=axes, spellings=tuple(names))


def _header(lines: Lines) -> tuple[str, int]:
    fields = {}
    for _, line in lines:
        key, *value = line.upper().replace(":", " ", 1).split() or [""]
        fields[key] = value[0] if value else ""
        if key == _SECTION:
            break
    kind, metric = fields.get("TYPE", "TSP"), fields.get("EDGE_WEIGHT_TYPE")
    if kind != "TSP":
        raise InputError(f"its TYPE is {kind[:40]}, and only TSP is supported")
    if _SECTION not in fields:
        stated = f"; its EDGE_WEIGHT_TYPE is {metric[:40]}" if metric else ""
        raise InputError(f"it has no {_SECTION}, so its cities have no coordinates{stated}")
    if metric not in METRICS:
        raise InputError(
            f"its EDGE_WEIGHT_TYPE is {(metric or 'missing')[:40]}; "
            f"supported are {', '.join(METRICS)}"
        )
    if "FIXED_EDGES_SECTION" in fields:
        raise InputError("its FIXED_EDGES_SECTION is not supported")
    count = fields.get("DIMENSION", "")
    if not (count.isdecimal() and len(count) < 18):
        raise InputError(f"its DIMENSION must be the number of cities, not {count[:40]!r}")
    return metric, int(count)


def _cities(lines: Lines, axes: int, count: int) -> tuple[list[int], list[list[float]], list[str]]:
    """Their lines, coordinates and numbers, in the file's order."""
    numbers, rows, names = [], list[list[float]](), dict[str, str]()
    for number, line in lines:
        name, *words = line.upper().split()
        if name == "FIXED_EDGES_SECTION":
            raise InputError("its FIXED_EDGES_SECTION is not supported")
        if name == "EOF" or name.rstrip(":").endswith("_SECTION"):
            break
        try:
            row = [float(word) for word in words]
        except ValueError:
            row = []
        if not name.isdecimal() or len(row) != axes or not all(map(math.isfinite, row)):
            raise InputError(
                f"line {number} is not a city's number and {axes} coordinates: {line[:60]!r}"
            )
        if name.lstrip("0") in names:
            raise InputError(f"line {number} gives city {name[:40]} a second time")
        if len(rows) == count:
            raise InputError(f"line {number} is one city more than its DIMENSION of {count:,}")
        names[name.lstrip("0")] = name
        numbers.append(number)
        rows.append(row)
    return numbers, rows, list(names.values())
