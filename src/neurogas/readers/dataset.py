"""What every reader returns, and the checks that every input must pass."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import EmptyInput, InputError

MAX_DIMENSIONS = 64
MAX_VALUES = 2**27  # 1 GiB of float64


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite points in the input's own units, and where each came from."""

    points: NDArray[np.float64]
    name: str
    skipped: int = 0
    """Rows left out for NaN, infinity or no reading."""
    image_size: tuple[int, int] | None = None
    """Width and height of a silhouette. Its y is the row, so plots flip y."""
    notes: tuple[str, ...] = ()
    place_format: str = field(default="row {}", repr=False)
    places: NDArray[np.integer] | None = field(default=None, repr=False)
    """For each point, the numbers that fill `place_format`. None counts from 1."""
    classes: tuple[Hashable, ...] = ()
    labels: NDArray[np.intp] | None = field(default=None, repr=False)
    """For each point, the position of its class in `classes`."""
    weights: NDArray[np.float64] | None = field(default=None, repr=False)
    """For each point, how often it is presented, compared with the others."""
    columns: tuple[str, ...] = ()
    """A table's names for the axes; an unnamed one has an empty name."""
    first_skipped: str = ""
    """Where the first row that was left out is."""
    sources: tuple[int, ...] = ()
    """The column of the table or array, from 0, that each axis came from."""
    spellings: tuple[str, ...] = ()
    """Each class as the table first has it; or TSPLIB's number for each city."""
    metric: str | None = None
    """How a tour's length is measured, if not by plain distance."""

    @property
    def remarks(self) -> list[str]:
        """What the user should be told."""
        noun = "point" if self.skipped == 1 else "points"
        skipped = f"Left out {self.skipped:,} {noun} with a missing, NaN or infinite value."
        return [*self.notes, *[skipped] * bool(self.skipped)]

    def along(self, axes: Sequence[int]) -> Dataset:
        columns = tuple(self.columns[axis] for axis in axes if self.columns)
        sources = tuple(self.sources[axis] for axis in axes if self.sources)
        return replace(self, points=self.points[:, axes], columns=columns, sources=sources)

    def only(self, rows: NDArray[np.intp]) -> Dataset:
        places = np.arange(1, len(self.points) + 1) if self.places is None else self.places
        labels = None if self.labels is None else self.labels[rows]
        weights = None if self.weights is None else self.weights[rows]
        return replace(
            self, points=self.points[rows], places=places[rows], labels=labels, weights=weights
        )

    def locate(self, index: int) -> str:
        """Say where `points[index]` is in the user's file, as in "line 17"."""
        if self.places is None:
            return self.place_format.format(range(1, len(self.points) + 1)[index])
        return self.place_format.format(*np.atleast_1d(self.places[index]))


def check_size(rows: int, dimensions: int) -> None:
    """Refuse what is too large. Readers call this before they allocate."""
    if dimensions > MAX_DIMENSIONS:
        raise InputError(
            f"{dimensions:,} dimensions is more than the limit of {MAX_DIMENSIONS}; "
            "each row must be one point, and --columns picks some of its columns"
        )
    if rows * dimensions > MAX_VALUES:
        raise InputError(
            f"{rows:,} points of {dimensions} dimensions is more than the limit of "
            f"{MAX_VALUES:,} numbers"
        )


def check_complete(promised: int, held: int, unit: str) -> None:
    """Refuse a file that holds less than its header says."""
    if held < promised:
        raise InputError(
            f"the file is truncated: its header promises {promised:,} {unit}, "
            f"but it holds {max(held, 0):,}"
        )


def make_dataset(
    rows: NDArray,
    name: str,
    place_format: str,
    places: NDArray[np.integer] | None = None,
    *,
    notes: Sequence[str] = (),
    image_size: tuple[int, int] | None = None,
    any_rows: bool = False,
) -> Dataset:
    """Leave out the rows that are not finite, and refuse what cannot be learnt.

    Rows that are only to be classified can be `any_rows`, even a single one.
    """
    check_size(*rows.shape)
    if rows.size == 0:
        raise EmptyInput("the file holds no points")
    points = np.ascontiguousarray(rows, dtype=np.float64)
    finite = np.isfinite(points).all(axis=1)
    if not finite.any():
        raise EmptyInput("there is no finite point: every one has a missing, NaN or infinite value")
    first_skipped = ""
    if not finite.all():
        first_skipped = Dataset(points, name, place_format=place_format, places=places).locate(
            int(finite.argmin())
        )
        points = points[finite]
        places = np.flatnonzero(finite) + 1 if places is None else places[finite]
    if not any_rows and (points == points[0]).all():
        raise EmptyInput("there are fewer than two distinct points")
    skipped = len(rows) - len(points)
    return Dataset(
        points,
        name,
        skipped,
        image_size,
        tuple(notes),
        place_format,
        places,
        first_skipped=first_skipped,
    )
