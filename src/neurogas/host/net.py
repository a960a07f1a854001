"""A net between runs."""

from dataclasses import dataclass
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

    @cached_property
    def nodes(self) -> Floats:
        """The live nodes, in the input's units."""
        weights = np.array([node.weights for node in self.state.nodes], np.int64)
        return self.scale.places(
            weights.reshape(-1, self.config.dimensions), self.config.fraction_bits
        )

    @cached_property
    def edges(self) -> NDArray[np.intp]:
        """Pairs of rows of `nodes`."""
        ends = np.array([(edge.low, edge.high) for edge in self.state.edges]).reshape(-1, 2)
        return np.searchsorted([node.slot for node in self.state.nodes], ends)
