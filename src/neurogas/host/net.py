"""A net between runs."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from neurogas.golden import Config, Settings
from neurogas.golden.device import State
from neurogas.host.scale import Floats, Scale


@dataclass(frozen=True)
class Net:
    """All that is needed to go on learning bit for bit, on any engine, and to map new data."""

    config: Config
    settings: Settings
    scale: Scale
    state: State
    seed: int
    #: The state of the generator that draws the patterns.
    draw: int
    #: The patterns of all runs so far.
    patterns: int = 0
    #: What LVQ's labels stand for.
    classes: tuple[Hashable, ...] = ()
    #: The names of a data frame's columns.
    columns: tuple[str, ...] = ()

    @cached_property
    def nodes(self) -> Floats:
        """The live nodes, in the input's units."""
        weights = np.array([node.weights for node in self.state.nodes], np.int64)
        return self.scale.places(
            weights.reshape(-1, self.config.dimensions), self.config.fraction_bits
        )

    @cached_property
    def edges(self) -> NDArray[np.intp]:
        """Pairs of rows of `nodes`. A map's are those of its grid."""
        pairs = [(edge.low, edge.high) for edge in self.state.edges]
        return self._rows(self.config.map_grid.edges() if self.config.has_grid else pairs, 2)

    @property
    def neighbours(self) -> NDArray[np.intp]:
        """The pairs that are no topographic error: on a rectangular grid, diagonals too."""
        if not self.config.has_grid:
            return self.edges
        return np.array(self.config.map_grid.edges(diagonals=True))

    @cached_property
    def simplices(self) -> NDArray[np.intp]:
        return self._rows(self.state.simplices, self.config.corners)

    @property
    def class_numbers(self) -> NDArray[np.intp]:
        """Each node's position in `classes`."""
        return np.array(
            [node.label for node in self.state.nodes if node.label is not None], np.intp
        )

    @property
    def labels(self) -> list[Hashable]:
        """Each node's class."""
        return [self.classes[number] for number in self.class_numbers]

    def only(self, rows: Iterable[int]) -> Net:
        """Just those nodes, to search among."""
        nodes = tuple(self.state.nodes[row] for row in rows)
        return replace(self, state=State(nodes, (), self.state.counters))

    def _rows(self, slots: Sequence[Sequence[int]], width: int) -> NDArray[np.intp]:
        in_use = [node.slot for node in self.state.nodes]
        return np.searchsorted(in_use, np.array(slots).reshape(-1, width))
