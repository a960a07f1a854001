"""The relatives of Growing Neural Gas in float64, straight from their published steps. They share
nothing with `neurogas.golden`."""

from itertools import combinations

import numpy as np
from numba import njit

NG, SOM, BUBBLE, COMPETITIVE, LVQ = range(5)


@njit(cache=True, fastmath=True)
def _distances(nodes, x, into):
    into[:] = 0
    for axis in range(len(x)):
        for node in range(len(into)):
            into[node] += (x[axis] - nodes[axis, node]) ** 2


@njit(cache=True, fastmath=True)
def _scheduled(kind, nodes, patterns, rates, reaches, apart, classes, labels, lag):
    count, distances = len(patterns), np.empty(nodes.shape[1])
    shares = np.zeros((lag + 1, len(distances)))
    for t in range(count + lag):
        if t < count:
            _distances(nodes, patterns[t], distances)
            row, winner = shares[t % (lag + 1)], np.argmin(distances)
            row[:] = 0
            if kind == NG:
                for rank in range(min(len(row), 1 + int(20 * reaches[t]))):
                    node = np.argmin(distances)
                    row[node], distances[node] = np.exp(-rank / reaches[t]), 1e300
            elif kind == SOM:
                for node in range(len(row)):
                    exponent = apart[winner, node] / (2 * reaches[t] ** 2)
                    row[node] = np.exp(-exponent) if exponent < 20 else 0
            elif kind == BUBBLE:
                row[:] = apart[winner] <= reaches[t] ** 2
            else:
                row[winner] = -1 if kind == LVQ and classes[winner] != labels[t] else 1
        if t >= lag:
            row = shares[(t - lag) % (lag + 1)]
            for axis in range(len(nodes)):
                for node in range(len(row)):
                    gap = patterns[t - lag, axis] - nodes[axis, node]
                    nodes[axis, node] += rates[t - lag] * row[node] * gap


def float_scheduled(
    kind, first, patterns, *, rate, lag, reach=(1, 1), apart=None, classes=(), labels=()
):
    """The nodes that `first` become. `apart` holds the squared distances on a map's grid."""
    nodes = np.array(first.T, order="C")
    rates, reaches = (
        a * (b / a) ** (np.arange(len(patterns)) / len(patterns)) for a, b in (rate, reach)
    )
    apart = np.zeros((0, 0)) if apart is None else apart
    classes, labels = np.array(classes, np.int64), np.array(labels, np.int64)
    _scheduled(kind, nodes, patterns, rates, reaches, apart, classes, labels, lag)
    return nodes.T


def grid_distances(kind, width, height):
    rows, columns = np.divmod(np.arange(width * height), width)
    if kind == "hexagonal":
        columns, rows = columns + rows % 2 / 2, rows * 0.75**0.5
    across = np.abs(columns[:, None] - columns)
    across = np.minimum(across, width - across) if kind == "ring" else across
    return np.round(across**2 + (rows[:, None] - rows) ** 2, 9).astype(float)


@njit(cache=True, fastmath=True)
def _between_insertions(nodes, alive, joined, errors, wins, patterns, rates, decay, lag):
    winners, distances = np.empty(len(patterns), np.int64), np.empty(len(alive))
    for t in range(len(patterns) + lag):
        if t < len(patterns):
            _distances(nodes, patterns[t], distances)
            winner = winners[t] = np.argmin(np.where(alive, distances, 1e300))
            errors[winner] += distances[winner]
            wins[winner] += 1
            errors *= 1 - decay
            wins *= 1 - decay
        if t >= lag:
            for node in range(len(alive)):
                is_winner = node == winners[t - lag]
                if is_winner or joined[winners[t - lag], node]:
                    rate = rates[0] if is_winner else rates[1]
                    for axis in range(len(nodes)):
                        nodes[axis, node] += rate * (patterns[t - lag, axis] - nodes[axis, node])


def float_gcs(patterns, *, k, nodes, insert_every, rates, decay, factor, lag):
    """The living nodes, and the simplices as sets of slots."""
    places, (errors, wins) = np.zeros((patterns.shape[1], nodes)), np.zeros((2, nodes))
    places[:, : k + 1], simplices = patterns[: k + 1].T, [set(range(k + 1))]

    def graph():
        joined = np.zeros((nodes, nodes), bool)
        a, b = np.transpose([pair for corners in simplices for pair in combinations(corners, 2)])
        joined[a, b] = joined[b, a] = True
        return joined.any(axis=0), joined

    for start in range(k + 1, len(patterns), insert_every):
        (alive, joined), some = graph(), patterns[start : start + insert_every]
        _between_insertions(places, alive, joined, errors, wins, some, rates, decay, lag)
        if len(some) < insert_every:
            break
        q, u = np.where(alive, errors, -1).argmax(), np.where(alive, wins, np.inf).argmin()
        useless = wins[q] > factor * wins[u] and any(u not in corners for corners in simplices)
        useless &= 2 * alive.sum() > nodes
        if not alive.all():
            lengths = np.square(places - places[:, [q]]).sum(axis=0)
            f, r = np.where(joined[q], lengths, -1).argmax(), alive.argmin()
            places[:, r] = (places[:, q] + places[:, f]) / 2
            for tally in (errors, wins):
                tally[[q, f]] /= 2
                tally[r] = tally[[q, f]].mean()
            split = [corners for corners in simplices if {q, f} <= corners]
            simplices = [corners for corners in simplices if corners not in split]
            simplices += [corners - {end} | {r} for corners in split for end in (q, f)]
        simplices = [corners for corners in simplices if not (useless and u in corners)]
    return places.T[graph()[0]], simplices
