"""A long run of changing and hostile input through the Verilog and the model."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.golden import Config
from neurogas.golden.config import GIVEN_UP_BITS
from neurogas.golden.device import perform, read_state, write_settings, write_state
from neurogas.golden.model import Model
from neurogas.golden.ramps import Course
from neurogas.sim.choices import Choices
from neurogas.sim.compiled import CompiledCore

#: With the presets' number formats, and each with its per cent of the patterns.
CORES = {
    "gng": (Config(nodes=8), 50),
    "gng-u, folded": (Config(nodes=9, lanes=5, algorithm="gng-u", real_time=True), 8),
    "gng, lists": (Config(nodes=10, lanes=1, neighbours=3), 2),
    "gcs": (Config(nodes=8, algorithm="gcs"), 9),
    "ng": (Config(nodes=6, algorithm="ng"), 10),
    "som": (Config(nodes=6, algorithm="som", grid="hexagonal", pins=True), 10),
    "lvq": (Config(nodes=5, algorithm="lvq"), 10),
    "competitive, adaptive": (Config(nodes=4, algorithm="competitive", adaptive=True), 1),
}
#: Long enough for one node's wins to wrap twice.
_EPISODE = 150_000


class Soaked(NamedTuple):
    patterns: int
    states_compared: int
    reached: dict[str, int]
    #: The first, in words.
    difference: str | None


def _hostile(config: Config, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    top, shape = 2**config.input_bits - 1, (count, config.dimensions)
    places = rng.integers(top + 1, size=(3, config.dimensions))
    kinds: list[Callable[[], NDArray[np.int64]]] = [
        lambda: rng.integers(top + 1, size=shape),
        lambda: top * rng.integers(2, size=shape),
        lambda: top // 3 * rng.integers(4, size=shape),
        lambda: places[(rng.random(count) < 1e-4).astype(int)],
        lambda: places[np.arange(count) // rng.integers(1, 5000) % 3],
        lambda: np.arange(count)[:, None] // (top + 1) ** (np.arange(shape[1]) % 2) % (top + 1),
        lambda: (np.cumsum(rng.integers(-9, 10, size=shape), axis=0) + places[0]) % (top + 1),
    ]
    labels = rng.integers(2**config.label_bits, size=(count, config.columns - config.dimensions))
    return np.hstack([kinds[rng.integers(len(kinds))](), labels])


def soak(config: Config, patterns: int, seed: int, progress: Callable[[int], None]) -> Soaked:
    """The whole state and the clocks are compared after every episode."""
    devices = model, _ = Model(config), CompiledCore(config)
    chance, rng = random.Random(seed), np.random.default_rng(seed)
    choices, done, compared, reached = Choices(config, chance), 0, 0, Counter[str]()
    learnt = 0
    while done < patterns:
        count = min(
            patterns - done, chance.choice([_EPISODE, _EPISODE, 1 + chance.randrange(3000)])
        )
        # Frequent jobs and a short lag would spend the clocks, so they get the short episodes.
        settings = choices.settings()
        if count == _EPISODE:
            slow = {
                "insert_every": chance.choice([3000, 10**6]),
                "half_life": chance.choice([900, 10**6]),
            }
            settings = settings.changed(
                lag=config.max_lag, learning=1, **slow, **Course.usual(config, count).settings
            )
        state = (
            perform(model, read_state(config)) if chance.random() < 0.03 or compared == 1 else None
        )
        if state and not config.has_table:
            state = replace(state, counters=state.counters | {"given_up": 2**GIVEN_UP_BITS - 3})
        rows, results = _hostile(config, count, rng), []
        for device in devices:
            if state:
                perform(device, write_state(state))
            perform(device, write_settings(config, settings))
            device.feed(rows, flush=True)
            results.append((device.cycles, perform(device, read_state(config))))
        done, compared = done + count, compared + 1
        if results[0] != results[1]:
            return Soaked(
                done,
                compared,
                {},
                f"after {done:,} patterns, the model has {results[0]} and the Verilog {results[1]}",
            )
        counters = results[0][1].counters
        reached["given_up_saturated"] += counters.get("given_up") == 2**GIVEN_UP_BITS - 1
        # Among so many patterns since a clear, some node has won often enough.
        learnt = (0 if state else learnt) + count * settings.learning
        reached["wins_wrapped"] += config.has_stamps and learnt > config.nodes << config.stamp_bits
        progress(done)
    return Soaked(done, compared, dict(+(reached + Counter(model.reached()))), None)
