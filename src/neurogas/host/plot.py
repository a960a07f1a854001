"""net.png: the net over its data."""

import io
import math
import warnings
from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Line3DCollection, Poly3DCollection

from neurogas.host.animation import COLOURS
from neurogas.host.controls import class_numbers
from neurogas.host.net import Net
from neurogas.host.scale import Floats
from neurogas.host.topology import Edges
from neurogas.host.winners import nearest
from neurogas.readers import Dataset

_MOST_POINTS = 60_000
_DATA, _EDGE, _NODE = COLOURS
_FACES: dict[str, Any] = {"facecolors": _EDGE, "alpha": 0.15, "linewidths": 0}


class _Scene(NamedTuple):
    points: Floats
    nodes: Floats
    edges: Edges
    labels: list[str]
    #: The triangles among the simplices, as rows of `nodes`.
    faces: Edges
    point_colours: Any
    node_colours: Any
    #: The axes have one unit.
    even: bool = True

    def along(self, *axes: int) -> _Scene:
        labels = [self.labels[axis] for axis in axes]
        return self._replace(points=self.points[:, axes], nodes=self.nodes[:, axes], labels=labels)

    @property
    def thickness(self) -> float:
        """Of lines and dots: thinner in a crowded net."""
        return min(1.0, (100 / len(self.nodes)) ** 0.35)


def figure(
    data: Dataset,
    net: Net,
    groups: tuple[Edges, Edges] | None = None,
    make: Callable[..., Figure] = Figure,
) -> Figure:
    """`groups` colour the points and the nodes; by default, their classes do."""
    if net.config.has_labels and not groups:
        labels = net.class_numbers
        known = data.labels is not None
        groups = (
            class_numbers(data, net.classes) if known else labels[nearest(net, data.points)[:, 0]],
            labels,
        )
    scene = _scene(data, net.nodes, net.edges, net.simplices, groups)
    title = f"{data.name}: {len(net.nodes):,} nodes" + f", {len(net.edges):,} edges" * bool(
        len(net.edges)
    )
    return _drawn(data, scene, title, np.array(net.scale.factors or 1), make)


def round_trip(cities: Dataset, order: Edges) -> Figure:
    legs = np.column_stack([order, np.roll(order, 1)])
    scene = _scene(cities, cities.points, legs, legs[:0], None)
    return _drawn(cities, scene, f"{cities.name}: {len(order):,} cities", np.ones(1), Figure)


def thumbnail(axes: Axes, data: Dataset, net: Net) -> None:
    """Of a net of two dimensions, with no scales."""
    _plane(axes, _scene(data, net.nodes, net.edges, net.simplices, None), 0.4)
    axes.set(xlabel="", ylabel="", xticks=[], yticks=[], frame_on=False)


def _drawn(
    data: Dataset, scene: _Scene, title: str, factors: Floats, make: Callable[..., Figure]
) -> Figure:
    dimensions = scene.nodes.shape[1]
    if dimensions <= 3 and np.ptp(factors):
        scene = scene._replace(even=False)
    sizes = {1: (9, 4), 3: (13, 9)}
    picture = make(figsize=sizes.get(dimensions, (8, 7.5)), dpi=120, layout="constrained")
    picture.suptitle(title.encode(errors="replace").decode(), parse_math=False)
    if dimensions == 1:
        _line(picture.add_subplot(), scene)
    elif dimensions == 2:
        axes = picture.add_subplot()
        _plane(axes, scene)
        axes.yaxis.set_inverted(data.image_size is not None)
    elif dimensions == 3:
        grid = picture.add_gridspec(3, 3)
        _space(picture.add_subplot(grid[:, :2], projection="3d", computed_zorder=False), scene)
        for row, pair in enumerate([(0, 1), (0, 2), (1, 2)]):
            _plane(picture.add_subplot(grid[row, 2]), scene.along(*pair), 0.5)
    else:
        _plane(picture.add_subplot(), _projected(scene, factors))
    return picture


def png(picture: Figure) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The font lacks some of the letters that a file's name can have.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        picture.savefig(buffer, format="png")
    return buffer.getvalue()


def _scene(
    data: Dataset, nodes: Floats, edges: Edges, simplices: Edges, groups: tuple[Edges, Edges] | None
) -> _Scene:
    """Matplotlib draws nothing at 1e300, 1e-300 or 1e15 + 1: move those, and say so on the axes."""
    points = data.points
    low, span = points.min(axis=0), float(np.ptp(points, axis=0).max()) or 1
    unit = 1.0 if 1e-4 <= span <= 1e6 else 10.0 ** math.floor(math.log10(span))
    origin = np.where(np.abs(low) / 1e6 > span, low, 0.0)
    labels = []
    for axis, start in enumerate(origin.tolist()):
        label = "xyz"[axis % 3] + (f" {'−' if start > 0 else '+'} {abs(start)!r}" if start else "")
        labels.append(label if unit == 1 else f"{label}, in units of {unit:g}")
    rows = np.arange(len(points))
    if len(points) > _MOST_POINTS:
        rows = np.random.default_rng(0).choice(len(points), _MOST_POINTS, replace=False)
    colours: tuple[Any, Any] = _DATA, _NODE
    if groups:
        palette = colormaps["tab20"]
        colours = palette(groups[0][rows] % 10 * 2 + 1), palette(groups[1] % 10 * 2)
    triples = list(combinations(range(simplices.shape[1]), 3))
    faces = (
        np.unique(np.sort(simplices[:, triples].reshape(-1, 3)), axis=0)
        if triples
        else np.empty((0, 3), np.intp)
    )
    return _Scene(
        (points[rows] - origin) / unit,
        (nodes - origin) / unit,
        edges,
        labels,
        faces,
        *colours,
    )


def _principal_axes(points: Floats) -> tuple[Floats, Floats]:
    """The variances and, as columns, their directions, the largest first."""
    variances, directions = np.linalg.eigh(np.cov(points.T))
    return variances[::-1], directions[:, ::-1]


def _projected(scene: _Scene, factors: Floats) -> _Scene:
    scene = scene._replace(points=scene.points * factors, nodes=scene.nodes * factors)
    variances, directions = _principal_axes(scene.points)
    points, nodes = ((cloud - scene.points.mean(axis=0)) @ directions[:, :2] for cloud in scene[:2])
    shares = variances / (variances.sum() or 1)
    labels = [f"principal component {k + 1} ({shares[k]:.0%} of the variance)" for k in range(2)]
    return scene._replace(points=points, nodes=nodes, labels=labels)


def _dot_area(scene: _Scene) -> float:
    return float(np.clip(150_000 / len(scene.points), 4, 30))


def _line(axes: Axes, scene: _Scene) -> None:
    """A histogram, with the net along its foot."""
    heights, _, _ = axes.hist(scene.points[:, 0], bins=100, color=_DATA)
    nodes = np.column_stack([scene.nodes, np.full(len(scene.nodes), -0.05 * np.max(heights))])
    _net(axes, scene._replace(nodes=nodes), scene.thickness)
    axes.set(xlabel=scene.labels[0], yticks=[])


def _plane(axes: Axes, scene: _Scene, size: float = 1) -> None:
    x, y = scene.points.T
    axes.scatter(x, y, s=_dot_area(scene) * size, color=scene.point_colours, linewidths=0)
    _net(axes, scene, scene.thickness * size)
    axes.set(xlabel=scene.labels[0], ylabel=scene.labels[1])
    axes.set_aspect("equal" if scene.even else "auto", adjustable="datalim")


def _net(axes: Axes, scene: _Scene, thickness: float) -> None:
    axes.add_collection(PolyCollection(list(scene.nodes[scene.faces]), **_FACES))
    lines = list(scene.nodes[scene.edges])
    axes.add_collection(LineCollection(lines, colors=_EDGE, linewidths=1.1 * thickness))
    x, y = scene.nodes.T
    axes.scatter(x, y, s=20 * thickness**2, color=scene.node_colours, linewidths=0, zorder=3)


def _space(axes: Any, scene: _Scene) -> None:
    """Seen from a little beside the data's broadest face, with near edges darker than far ones."""
    normal = _principal_axes(scene.points)[1][:, 2]
    x, y, z = normal if normal[2] >= 0 else -normal
    elevation = np.clip(math.asin(min(z, 1)), math.radians(20), math.radians(50))
    azimuth = math.atan2(y, x) + math.radians(25)
    axes.view_init(math.degrees(elevation), math.degrees(azimuth))
    towards_eye = [math.cos(azimuth), math.sin(azimuth), math.tan(elevation)]

    axes.scatter(
        *scene.points.T,
        s=_dot_area(scene) / 2,
        color=scene.point_colours,
        linewidths=0,
        depthshade=False,
    )
    if len(scene.faces):
        axes.add_collection3d(Poly3DCollection(scene.nodes[scene.faces], **_FACES))
    if len(scene.edges):
        lines = scene.nodes[scene.edges]
        lines = lines[np.argsort(lines.sum(axis=1) @ towards_eye)]
        alphas = np.linspace(0.3, 1, len(lines))
        axes.add_collection3d(
            Line3DCollection(lines, colors=_EDGE, alpha=alphas, linewidths=1.1 * scene.thickness)
        )
    axes.scatter(
        *scene.nodes.T, s=16 * scene.thickness**2, color=scene.node_colours, linewidths=0, zorder=3
    )

    # Equal units on all axes, in a box that flat data does not collapse.
    both = np.concatenate(scene[:2])
    low, high = both.min(axis=0), both.max(axis=0)
    sides = np.maximum(high - low, (high - low).max() / 5 or 1)
    sides = sides if scene.even else np.where(high > low, high - low, 1)
    for name, label, middle, side in zip("xyz", scene.labels, (low + high) / 2, sides, strict=True):
        axes.set(**{f"{name}label": label, f"{name}lim": (middle - side / 2, middle + side / 2)})
        axes.locator_params(name, nbins=max(2, round(6 * side / sides.max()) if scene.even else 5))
    axes.set_box_aspect(sides / sides.max() if scene.even else None)
