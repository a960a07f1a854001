"""A core that stands alone on a board: with a store of samples, a serial link and a self-test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from neurogas.errors import InputError
from neurogas.golden.config import ALGORITHMS, MAX_NODES, OWNERS, Config, require
from neurogas.golden.design import FIRST_WRAPPER_ADDRESS, MAX_SAMPLES
from neurogas.golden.grid import GRIDS
from neurogas.golden.registers import DATA_BITS

#: Changes whenever a host and a bitstream of different releases would misunderstand each other.
VERSION = 1
MAX_REPLAYED = 2 ** (DATA_BITS - 1)
#: A replay's count starts this far below its patterns, so that its sign bit marks the last.
COUNT_OFFSET = 2
_SAMPLES_PER_NODE, _LEAST_SAMPLES, _MOST_SAMPLES = 64, 16, 16_384
_IDENTITY_BITS = 16


class Address(IntEnum):
    """A station's own registers. None can be written during a replay."""

    #: Write: empties the store.
    EMPTY = FIRST_WRAPPER_ADDRESS
    #: Write: the generator's state.
    DRAW = FIRST_WRAPPER_ADDRESS + 1
    #: Write: the highest word of a pattern, which joins the store.
    SAMPLE = FIRST_WRAPPER_ADDRESS + 2
    #: Write: one of its other words, the lowest first.
    SAMPLE_PART = FIRST_WRAPPER_ADDRESS + 3
    #: Write: starts a replay, which ends with a flush. See `COUNT_OFFSET`.
    #: Read, with a real-time core: the patterns that it has taken. Wraps.
    COUNT = FIRST_WRAPPER_ADDRESS + 4
    #: Read: the clocks of all replays, each from its first pattern until the core is idle. Wraps.
    CYCLES = FIRST_WRAPPER_ADDRESS + 5
    #: Read: from here on, the words of `Station.identity`.
    IDENTITY = FIRST_WRAPPER_ADDRESS + 16


_FIELDS = (
    *("nodes", "dimensions", "input_bits", "fraction_bits", "max_lag"),
    *("age_bits", "stamp_bits", "error_headroom"),
)
#: The digits of one word, the lowest first, each with the values that it stands for.
_OPTIONS: dict[str, Sequence[Any]] = {
    "pins": (False, True),
    "adaptive": (False, True),
    "simplex": (None, 1, 2, 3),
    "grid": (None, *GRIDS),
    "grid_width": (None, *range(1, MAX_NODES + 1)),
}
IDENTITY_WORDS = len(_FIELDS) + 8


def default_samples(config: Config) -> int:
    """Enough that a net follows the shape, and not the samples."""
    wanted = 1 << (_SAMPLES_PER_NODE * config.nodes - 1).bit_length()
    return min(wanted, _MOST_SAMPLES)


@dataclass(frozen=True)
class Station:
    config: Config
    #: The size of the store.
    samples: int
    #: Yosys's `ram_style` for the store.
    store_style: str = "block"

    def __post_init__(self) -> None:
        require("the store's size", self.samples, _LEAST_SAMPLES, MAX_SAMPLES)
        if self.samples.bit_count() != 1:
            raise InputError(f"the store's size must be a power of two, not {self.samples}")

    @property
    def identity(self) -> list[int]:
        config = self.config
        rates = divmod(sum(1 << shift for shift in config.rate_shifts), 2**_IDENTITY_BITS)
        sizes = [config.built_lanes, config.list_length, self.samples.bit_length() - 1]
        kind = 2 * list(ALGORITHMS).index(config.algorithm) + config.real_time
        options = 0
        for name, values in reversed(_OPTIONS.items()):
            options = options * len(values) + values.index(getattr(config, name))
        fields = (getattr(config, name) for name in _FIELDS)
        return [VERSION, *sizes, *rates, *fields, kind, options]

    @classmethod
    def identified(cls, identity: Sequence[int]) -> Station:
        """The station that reported `identity`, but for what its squares and store are made of."""
        version, lanes, neighbours, sample_bits, high, low, *fields, kind, options = identity
        if version != VERSION or kind // 2 >= len(ALGORITHMS):
            raise InputError(
                f"the bitstream has link version {version}, and this neurogas has {VERSION}; "
                "build it again"
            )
        rates = high << _IDENTITY_BITS | low
        algorithm, chosen = (
            list(ALGORITHMS)[kind // 2],
            dict[str, Any](zip(_FIELDS, fields, strict=True)),
        )
        for name, values in _OPTIONS.items():
            options, digit = divmod(options, len(values))
            chosen[name] = values[digit]
        config = Config(
            algorithm=algorithm,
            real_time=bool(kind % 2),
            lanes=lanes,
            neighbours=neighbours if algorithm in OWNERS["neighbours"] else None,
            rate_shifts=tuple(shift for shift in range(rates.bit_length()) if rates >> shift & 1),
            **chosen,
        )
        if neighbours == replace(config, neighbours=None).list_length:
            config = replace(config, neighbours=None)
        return cls(config, 2 ** min(sample_bits, DATA_BITS))
