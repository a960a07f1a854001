"""What a station learns after reset, and the checksum that its winners must have.

It fills its store with the generator's states, which in two dimensions are a square, and replays
it. Each winner depends on all that was learnt before, so their checksum covers the whole loop.
"""

import numpy as np
from amaranth.lib import crc

from neurogas.golden.config import Config
from neurogas.golden.draw import advanced, draw, first_state
from neurogas.golden.model import Model
from neurogas.golden.ramps import STEP_BITS
from neurogas.golden.registers import DATA_BITS, register_map
from neurogas.golden.station import Station

FIRST_STATE = first_state(0)
#: The lowest bits of each distance that the checksum takes, beside the winner's number.
DISTANCE_BITS = 2


def patterns(config: Config) -> int:
    return max(8192, 8 * config.nodes)


def pace(config: Config) -> tuple[int, int]:
    """A register's address and value: by the end, the net is full or the schedule over."""
    name, parts = (
        ("insert_every", config.nodes + 1) if config.grows else ("step_every", 2**STEP_BITS)
    )
    return register_map(config)[name].address, patterns(config) // parts


def check(config: Config) -> crc.Parameters:
    return crc.catalog.CRC16_IBM_3740((config.nodes - 1).bit_length() + DISTANCE_BITS)


def checksum(station: Station) -> int:
    config, state, words = station.config, FIRST_STATE, []
    for _ in range(station.samples):
        words.append(state)
        state = advanced(state)
    # A pattern wider than the state repeats it.
    twice = np.array(words, np.uint64)[:, None] * np.uint64(2**DATA_BITS + 1)
    lowest = np.arange(config.columns, dtype=np.uint64) * config.input_bits % DATA_BITS
    widths = [config.input_bits] * config.dimensions + [config.label_bits] * config.has_labels
    store = (twice >> lowest) % 2 ** np.array(widths, np.uint64)

    model, indices = Model(config), np.empty(patterns(config), np.int64)
    model.access(*pace(config))
    draw(state, station.samples, indices)
    winners, _ = model.present(store[indices], flush=True)
    taken = winners[:, 1] << DISTANCE_BITS | winners[:, 3] % 2**DISTANCE_BITS
    return check(config).compute(taken.tolist())
