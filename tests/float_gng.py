"""Growing Neural Gas in float64, straight from the published steps. It shares nothing with
`neurogas.golden`, so that it can keep that honest."""

import numpy as np
from numba import njit

NO_EDGE = -1


@njit(cache=True)
def _two_nearest(weights, alive, x):
    s1 = s2 = -1
    d1 = d2 = np.inf
    for node in range(len(alive)):
        if alive[node]:
            d = 0.0
            for axis in range(len(x)):
                d += (x[axis] - weights[node, axis]) ** 2
            if d < d1:
                s1, d1, s2, d2 = node, d, s1, d1
            elif d < d2:
                s2, d2 = node, d
    return s1, s2, d1


@njit(cache=True)
def _adapt(weights, alive, ages, x, s1, s2, winner_rate, neighbour_rate, age_limit):
    # Either may have been deleted since the search.
    alive[s1] = alive[s2] = True
    ages[s1, s2] = ages[s2, s1] = 0
    for node in range(len(alive)):
        if node == s1 or ages[s1, node] != NO_EDGE:
            rate = winner_rate if node == s1 else neighbour_rate
            for axis in range(len(x)):
                weights[node, axis] += rate * (x[axis] - weights[node, axis])
        if ages[s1, node] != NO_EDGE:
            ages[s1, node] = ages[node, s1] = ages[s1, node] + 1
            if ages[s1, node] > age_limit:
                ages[s1, node] = ages[node, s1] = NO_EDGE
                alive[node] = ages[node].max() != NO_EDGE


@njit(cache=True)
def _insert(weights, alive, ages, errors):
    r = np.argmin(alive)
    q = np.argmax(np.where(alive, errors, -1.0))
    f = np.argmax(np.where(ages[q] != NO_EDGE, errors, -1.0))
    weights[r] = (weights[q] + weights[f]) / 2
    alive[r] = True
    ages[q, f] = ages[f, q] = NO_EDGE
    ages[q, r] = ages[r, q] = ages[f, r] = ages[r, f] = 0
    errors[q] /= 2
    errors[f] /= 2
    errors[r] = (errors[q] + errors[f]) / 2


@njit(cache=True)
def _learn(patterns, nodes, insert_every, winner_rate, neighbour_rate, age_limit, decay, lag):
    weights = np.zeros((nodes, patterns.shape[1]))
    alive = np.zeros(nodes, np.bool_)
    ages = np.full((nodes, nodes), NO_EDGE, np.int32)
    errors = np.zeros(nodes)
    winners = np.full((len(patterns), 2), -1)
    distances = np.zeros(len(patterns))
    weights[:2], alive[:2] = patterns[:2], True

    applied = 2
    for t in range(2, len(patterns)):
        winners[t, 0], winners[t, 1], distances[t] = _two_nearest(weights, alive, patterns[t])
        inserting = (t - 1) % insert_every == 0
        barrier = inserting or t == len(patterns) - 1
        while applied <= (t if barrier else t - lag):
            x, (s1, s2) = patterns[applied], winners[applied]
            errors[s1] += distances[applied]
            _adapt(weights, alive, ages, x, s1, s2, winner_rate, neighbour_rate, age_limit)
            if inserting and applied == t and not alive.all():
                _insert(weights, alive, ages, errors)
            errors *= 1 - decay
            applied += 1
    return weights, alive, ages, errors, winners


def float_gng_slots(
    patterns, *, nodes, insert_every, winner_rate, neighbour_rate, age_limit, decay, lag
):
    """By slot: weights, alive, the table of ages (`NO_EDGE` for none) and errors. Then each
    pattern's s1 and s2, which are -1 for the two seeds. α is 1/2."""
    rows = np.ascontiguousarray(patterns, np.float64)
    rates = float(winner_rate), float(neighbour_rate)
    return _learn(rows, nodes, insert_every, *rates, age_limit, float(decay), lag)


def float_gng(patterns, **settings):
    """The living nodes' weights, and the edges as pairs of rows of those, the lower first.

    The settings are those of `float_gng_slots`.
    """
    weights, alive, ages, _, _ = float_gng_slots(patterns, **settings)
    return weights[alive], np.argwhere(np.triu(ages[np.ix_(alive, alive)] != NO_EDGE))
