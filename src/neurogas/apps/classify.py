"""A classifier: a net, and a linear layer from its winner to the classes."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden.draw import draw, first_state
from neurogas.golden.net import called
from neurogas.host import winners
from neurogas.host.net import Net
from neurogas.host.scale import Floats
from neurogas.readers import Dataset

Labels = NDArray[np.intp]
_STEPS_PER_NODE, _FIRST_RATE, _LAST_RATE = 1000, 0.1, 0.005
#: On a map, the nodes around the winner are active too, by a Gaussian of their distance.
_ACTIVE_REACH, _ACTIVE_NODES = 1.0, 25


class Classifier(NamedTuple):
    net: Net
    #: The class that the layer gives when each node wins.
    of_nodes: Labels

    def predict(self, points: Floats) -> Labels:
        return self.of_nodes[winners.nearest(self.net, points)[:, 0]]


def with_layer(net: Net, data: Dataset, trained: bool) -> Classifier:
    """LVQ's layer starts as ones and zeros. The delta rule, which is LMS, then `trained` it."""
    nodes = len(net.nodes)
    layer = np.zeros((nodes, len(data.classes)))
    if net.config.has_labels:
        layer[np.arange(nodes), net.class_numbers] = 1
    active, shares = _activity(net)
    if trained:
        assert data.labels is not None
        rows = np.empty(_STEPS_PER_NODE * nodes, np.int64)
        draw(first_state(net.seed), len(data.points), rows)
        won = winners.nearest(net, data.points)[rows, 0]
        rates = np.geomspace(_FIRST_RATE, _LAST_RATE, len(rows))
        _delta_rule(layer, active, shares, won, data.labels[rows], rates)
    outputs = (weights @ layer[some] for some, weights in zip(active, shares, strict=True))
    of_nodes = np.array([output.argmax() for output in outputs])
    if net.config.has_labels:
        # The saved net, and a core made from it, then classify as this does.
        pairs = zip(net.state.nodes, of_nodes.tolist(), strict=True)
        relabelled = tuple(node._replace(label=label) for node, label in pairs)
        net = replace(net, state=replace(net.state, nodes=relabelled))
    return Classifier(net, of_nodes)


def _activity(net: Net) -> tuple[Labels, Floats]:
    """For each winner: the active nodes, and how active each is."""
    from scipy.spatial import KDTree

    nodes = len(net.nodes)
    if not net.config.has_grid:
        return np.arange(nodes)[:, None], np.ones((nodes, 1))
    places = np.array([net.config.map_grid.place(node) for node in range(nodes)])
    apart, active = KDTree(places).query(places, min(_ACTIVE_NODES, nodes))
    shares = np.exp(-np.square(apart / _ACTIVE_REACH) / 2)
    return active, shares / np.linalg.norm(shares, axis=1, keepdims=True)


@called
def _delta_rule(
    layer: Floats, active: Labels, shares: Floats, won: Labels, labels: Labels, rates: Floats
) -> None:
    for step in range(len(won)):
        nodes, weights = active[won[step]], shares[won[step]]
        for label in range(layer.shape[1]):
            error = 1.0 if label == labels[step] else 0.0
            for k in range(len(nodes)):
                error -= weights[k] * layer[nodes[k], label]
            for k in range(len(nodes)):
                layer[nodes[k], label] += rates[step] * error * weights[k]


def cross_validated(
    data: Dataset, train: Callable[[Dataset], Classifier], folds: int, seed: int
) -> Labels:
    """Each row's class, from a classifier that has not seen it. Folds share out every class."""
    assert data.labels is not None
    if len(data.classes) < 2:
        raise InputError(f"{data.name} has only one class, {data.classes[0]!r}")
    if not 2 <= folds <= len(data.points):
        raise InputError(f"--folds must be from 2 to the {len(data.points):,} rows, not {folds}")
    lots = np.empty(len(data.points), np.int64)
    draw(first_state(seed), 2**30, lots)
    fold_of = np.argsort(np.lexsort([lots, data.labels])) % folds
    predicted = np.empty_like(data.labels)
    for fold in range(folds):
        held = fold_of == fold
        predicted[held] = train(data.only(np.flatnonzero(~held))).predict(data.points[held])
    return predicted
