"""What is read from a self-organising map, and its picture."""

from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from numpy.typing import NDArray

from neurogas.host import winners
from neurogas.host.net import Net
from neurogas.host.scale import Floats


def u_matrix(net: Net) -> Floats:
    """Rows × columns of the grid: each node's mean distance from its neighbours there."""
    ends = (net.nodes * (net.scale.factors or 1))[net.edges]
    lengths = np.hypot.reduce(ends[:, 0] - ends[:, 1], axis=1, initial=0)
    degrees = np.bincount(net.edges.ravel())
    shares = np.repeat(lengths, 2) / degrees[net.edges.ravel()]
    return _as_grid(net, np.bincount(net.edges.ravel(), shares))


def hits(net: Net, points: Floats) -> NDArray[np.intp]:
    """Rows × columns of the grid: the points that each node wins."""
    return _as_grid(net, np.bincount(winners.nearest(net, points)[:, 0], minlength=len(net.nodes)))


def _as_grid(net: Net, values: NDArray[Any]) -> NDArray[Any]:
    return values.reshape(-1, net.config.map_grid.width)


def figure(net: Net, points: Floats) -> Figure:
    grid = net.config.map_grid
    picture = Figure(figsize=(11, 5), dpi=120, layout="constrained")
    centres = np.array([grid.place(node) for node in range(len(net.nodes))], float)
    sides = 6 if grid.staggered else 4
    turns = np.pi * (2 * np.arange(sides) + 1) / sides
    outline = np.column_stack([np.cos(turns), np.sin(turns)]) * 0.5 / np.cos(np.pi / sides)
    centres *= (0.5, 0.75**0.5) if grid.staggered else 1
    panels = {"U-matrix": (u_matrix(net), "bone_r"), "Hits": (hits(net, points), "viridis")}
    for axes, (title, (values, colours)) in zip(
        picture.subplots(1, 2), panels.items(), strict=True
    ):
        axes.set_title(title)
        if grid.height == 1:
            axes.bar(range(grid.width), values[0], width=1)
            axes.set_xlabel("node")
            continue
        cells = PolyCollection(list(centres[:, None] + outline), array=values.ravel(), cmap=colours)
        picture.colorbar(axes.add_collection(cells), ax=axes, shrink=0.8)
        axes.autoscale()
        axes.set(aspect="equal", xticks=[], yticks=[], yinverted=True, frame_on=False)
    return picture
