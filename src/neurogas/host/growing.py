"""A run as an animation.

The pictures are of the model, whose nodes can be seen without a barrier. So watching changes
nothing, and since all engines learn the same net, they are of any engine's run.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.limits import Limits
from neurogas.golden.model import Model
from neurogas.golden.net import NONE
from neurogas.host import driver
from neurogas.host.animation import Animation
from neurogas.host.net import Net
from neurogas.host.prepare import Sample
from neurogas.host.scale import Floats
from neurogas.readers import Dataset

_PICTURES, _HELD, _MOST_POINTS = 60, 15, 200_000


class Glimpse(NamedTuple):
    nodes: Floats
    edges: NDArray[np.intp]


def gif(net: Net, data: Dataset, sample: Sample, patterns: int, limits: Limits) -> bytes:
    """Of `net` while it learns so many patterns."""
    model, points = Model(net.config), data.points
    animation = Animation(points.min(axis=0), points.max(axis=0), data.image_size is not None)
    shown = points[:: len(points) // _MOST_POINTS + 1]
    model.chunk = max(1, min(patterns // _PICTURES, 2**20))
    moments = list(np.linspace(patterns, 0, _PICTURES, endpoint=False))

    def look(done: int) -> None:
        if moments and done >= moments[-1]:
            moments[:] = [moment for moment in moments if moment > done]
            animation.add(shown, _glimpse(net, model), f"{done:,} patterns")

    last = driver.learn(net, sample.points, patterns, model, look, limits, sample.labels)
    for _ in range(_HELD):
        animation.add(shown, last, f"{last.patterns - net.patterns:,} patterns")
    return animation.gif()


def _glimpse(net: Net, model: Model) -> Glimpse:
    alive, partners = model.net.alive, model.net.partners
    nodes = net.scale.places(model.net.weights.T[alive].astype(np.int64), net.config.fraction_bits)
    if net.config.has_grid:
        return Glimpse(nodes, net.edges)
    ends, positions = np.nonzero(partners != NONE)
    return Glimpse(
        nodes, (np.cumsum(alive) - 1)[np.column_stack([ends, partners[ends, positions]])]
    )
