"""The practical controls: what the data means, and where a net of fixed size starts."""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden import Config
from neurogas.golden.config import MAX_NODES, SHIFT_BITS, require
from neurogas.golden.device import Node, plain_node
from neurogas.golden.draw import draw, first_state
from neurogas.golden.net import cell_centre
from neurogas.host.resolution import spread
from neurogas.host.scale import LARGEST_FACTOR, Floats, Scale
from neurogas.readers import Dataset

Rows = NDArray[np.intp]
HELD = 2**SHIFT_BITS - 1
#: Weights that are not small whole numbers become this many copies of a row, on average.
_COPIES, _LEAST_COPIES, _MOST_COPIES = 16, 2**16, 2**23
#: The draws for each first node, among which the distinct ones are taken.
_CANDIDATES = 16


@dataclass(frozen=True)
class Controls:
    #: Divide each column by its standard deviation.
    standardise: bool = False
    #: Then multiply it by this.
    scales: Sequence[float] | None = None
    unit_length: bool = False
    #: By node: where it starts, and the share of the rate that it gets.
    places: Mapping[int, Sequence[float]] = field(default_factory=dict)
    pins: Mapping[int, float] = field(default_factory=dict)


def at_unit_length(data: Dataset) -> Dataset:
    largest = np.abs(data.points).max(axis=1, keepdims=True)
    if not largest.all():
        where = data.locate(int(largest.argmin()))
        raise InputError(f"{data.name}: {where} is all zeros, so it has no unit length")
    points = data.points / largest
    # Unlike `sum`, `cumsum` adds in the same order on every machine.
    points /= np.sqrt(np.cumsum(points * points, axis=1)[:, -1:])
    return replace(data, image_size=None, points=points)


def factors(points: Floats, controls: Controls) -> tuple[float, ...] | None:
    """What each axis is multiplied by. The largest is 1."""
    if not controls.standardise and controls.scales is None:
        return None
    chosen = (
        np.ones(points.shape[1]) if controls.scales is None else np.array(controls.scales, float)
    )
    if chosen.shape != points.shape[1:] or not (np.isfinite(chosen) & (chosen > 0)).all():
        raise InputError(
            f"the scales must be {points.shape[1]} numbers above 0, one for each column"
        )
    chosen /= chosen.max()
    if controls.standardise:
        spans = np.ptp(points, axis=0)
        deviations = spans * np.sqrt(
            spread((points - points[0]) / np.where(spans, spans, 1))[1] / len(points)
        )
        least = deviations[deviations > 0].min(initial=math.inf)
        chosen *= np.divide(least, deviations, out=np.ones_like(chosen), where=deviations > 0)
    if not chosen.min() * LARGEST_FACTOR > chosen.max():
        raise InputError(f"the columns' scales differ by more than {LARGEST_FACTOR:g} times")
    return tuple((chosen / chosen.max()).tolist())


def weighted_rows(data: Dataset) -> Rows | None:
    """Each row's number, as often as its weight says. `None` where all weigh the same."""
    if data.weights is None:
        return None
    weights = data.weights
    if not (good := np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            f"{data.name}: {data.locate(int(good.argmin()))} needs a weight of 0 or more"
        )
    if not weights.any():
        raise InputError(f"{data.name}: every weight is zero")
    copies = max(min(_COPIES * len(weights), _MOST_COPIES), _LEAST_COPIES, 2 * len(weights))
    if (weights % 1).any() or weights.max() > copies or weights.sum() > copies:
        sums = np.cumsum(weights / weights.max())
        weights = np.diff(np.rint(sums * (copies / sums[-1])), prepend=0)
    counts = weights.astype(np.int64)
    return np.repeat(np.arange(len(counts)), counts // np.gcd.reduce(counts))


def class_numbers(data: Dataset, classes: Sequence[Hashable]) -> Rows:
    """For each point, the position of its label in `classes`."""
    if data.labels is None:
        raise InputError("lvq learns from labels: give a table, and name their column with --label")
    # A 1 is text in a table that also has words for classes, and a number in one that has not.
    known = {key: number for number, label in enumerate(classes) for key in (str(label), label)}
    found = [known.get(label, known.get(str(label), -1)) for label in data.classes]
    numbers = np.array(found, np.intp)[data.labels]
    if numbers.min() < 0:
        row = int(numbers.argmin())
        label = data.classes[data.labels[row]]
        raise InputError(
            f"{data.name}: {data.locate(row)} has the class {label!r}, which the net lacks"
        )
    return numbers


def usual_prototypes(data: Dataset) -> int:
    """The nodes for LVQ."""
    return min(max(3 * len(data.classes), min(100, math.isqrt(len(data.points)))), MAX_NODES)


def first_nodes(
    data: Dataset, config: Config, scale: Scale, seed: int, places: Mapping[int, Sequence[float]]
) -> list[Node]:
    """On distinct patterns, so that none is dead. Every class gets at least one."""
    rows = weighted_rows(data)
    rows = np.arange(len(data.points)) if rows is None else rows
    labels = (
        class_numbers(data, data.classes)[rows]
        if config.has_labels
        else np.zeros(len(rows), np.intp)
    )
    if config.has_labels and len(data.classes) > config.nodes:
        raise InputError(
            f"{data.name} has {len(data.classes):,} classes, so lvq needs at least as many nodes, "
            f"not {config.nodes:,}"
        )
    sizes = np.bincount(labels)
    members = np.split(rows[np.argsort(labels, kind="stable")], np.cumsum(sizes)[:-1])
    state, nodes = first_state(-2 - 2**53 - seed), list[Node]()
    for label, count in _shares(sizes, config.nodes).items():
        drawn = np.empty(_CANDIDATES * count, np.int64)
        state = draw(state, len(members[label]), drawn)
        distinct = _distinct(scale.patterns(data.points[members[label][drawn]], config.input_bits))
        if len(distinct) < count:
            every = scale.patterns(data.points[np.unique(members[label])], config.input_bits)
            distinct = _distinct(np.vstack([distinct, every]))
        for x in distinct[np.arange(count) % len(distinct)].tolist():
            weights = (cell_centre.py_func(value, config.fraction_bits) for value in x)
            nodes.append(plain_node(config, len(nodes), weights, label=label))
    cells = scale.in_steps(data.points[rows]) if places and config.has_labels else None
    for node, place in places.items():
        if cells is not None:
            offsets = cells - scale.in_steps(np.array(place))
            _give_class(nodes, node, int(labels[np.square(offsets).sum(axis=1).argmin()]), places)
        nodes[node] = nodes[node]._replace(weights=scale.weights(np.array([place]), config)[0])
    return nodes


def _distinct(patterns: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """In their order."""
    whole_rows = np.ascontiguousarray(patterns).view(f"V{patterns[0].nbytes}")
    return patterns[np.sort(np.unique(whole_rows, return_index=True)[1])]


def _give_class(nodes: list[Node], node: int, label: int, placed: Collection[int]) -> None:
    """Its old class keeps a node: in exchange for one that is free to change, if need be."""
    old, counts = nodes[node], Counter(other.label for other in nodes)
    nodes[node] = old._replace(label=label)
    if old.label == label:
        return
    done = list(placed)[: list(placed).index(node) + 1]
    free = [other for other in nodes if other.slot not in done]
    others = [o for o in free if o.label == label] or [o for o in free if counts[o.label] > 1]
    if others:
        nodes[others[0].slot] = old._replace(slot=others[0].slot)
    elif counts[old.label] == 1:
        raise InputError(
            "a placed node takes the class of its nearest row; that leaves a class none"
        )


def _shares(sizes: Rows, nodes: int) -> dict[int, int]:
    """One for each class, and then always one more for that with the most rows to a node."""
    shares = {label: 1 for label, size in enumerate(sizes) if size}
    crowded = sorted((-float(sizes[label]), label) for label in shares)
    for _ in range(nodes - len(shares)):
        label = crowded[0][1]
        shares[label] += 1
        heapq.heapreplace(crowded, (-sizes[label] / shares[label], label))
    return shares


def check_places(config: Config, places: Mapping[int, Sequence[float]]) -> None:
    for node, place in places.items():
        require("a placed node", node, 0, config.nodes - 1)
        if len(place) != config.dimensions or not np.isfinite(place).all():
            raise InputError(f"the place of node {node} must be {config.dimensions} finite numbers")


def pinned(nodes: Sequence[Node], pins: Mapping[int, float]) -> tuple[Node, ...]:
    """A share of the rate is rounded to a power of two."""
    shifts = {}
    for node, share in pins.items():
        require("a pinned node", node, 0, len(nodes) - 1)
        if not 0 <= share <= 1:
            raise InputError(f"node {node}'s share of the rate must be from 0 to 1, not {share:g}")
        shifts[node] = min(HELD, round(-math.log2(share))) if share else HELD
    return tuple(node._replace(pin=shifts.get(node.slot, node.pin)) for node in nodes)
