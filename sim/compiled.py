"""The `rtl` engine: the exported Verilog, turned into C++ by CXXRTL and compiled."""

import ctypes
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden.bounds import Bounds
from neurogas.golden.config import Config, ceil_div
from neurogas.golden.device import check_patterns
from neurogas.golden.registers import ADDRESS_BITS, DATA_BITS, Refused
from neurogas.golden.streaming import StreamingDevice
from neurogas.hdl.export import verilog
from neurogas.sim.library import load

_NO_ANSWER, _REFUSED = -1, -2


class Inputs(NamedTuple):
    #: A pattern joins those that wait to be offered.
    arrives: NDArray[np.bool_]
    flush: NDArray[np.bool_]
    winner_ready: NDArray[np.bool_]


class Outputs(NamedTuple):
    taken: NDArray[np.bool_]
    winner_valid: NDArray[np.bool_]
    idle: NDArray[np.bool_]
    done: NDArray[np.bool_]


class CompiledCore(StreamingDevice):
    """Its reader of winners is always ready."""

    def __init__(self, config: Config, say: Callable[[str], None] = lambda message: None) -> None:
        self.config = config
        self.cycles = 0
        self._first_clock: int | None = None
        # More than the longest pause, which is a round that inserts every node.
        self._patience = ctypes.c_uint64(2 * Bounds(config, config.max_lag, config.nodes).reserve)
        self._library, self._core = load(verilog(config), "harness.cc", self, say)
        library = self._library
        for function in (library.feed, library.finish, library.access_register):
            function.restype = ctypes.c_int64

    def feed(self, patterns: NDArray[np.integer], flush: bool) -> int:
        check_patterns(self.config, patterns)
        if not len(patterns):
            return 0
        words, first = _packed(patterns, self.config), ctypes.c_int64()
        count = ctypes.c_uint64(len(words))
        taken = self._call("feed", words.ctypes, count, flush, ctypes.byref(first))
        if self._first_clock is None and taken:
            self._first_clock = first.value
        if flush or taken < len(words):
            idle = self._call("finish")
            self.cycles = 0 if self._first_clock is None else idle - self._first_clock
            self._first_clock = None
        return taken

    def play(self, patterns: NDArray[np.integer], inputs: Inputs) -> Outputs:
        """Any timing of the streams, one entry for each clock. `patterns` arrive in order."""
        check_patterns(self.config, patterns)
        if len(patterns) < np.count_nonzero(inputs.arrives):
            raise InputError("more patterns arrive than were given")
        levels = np.packbits(np.column_stack(inputs), axis=1, bitorder="little")
        seen, words = np.empty_like(levels), _packed(patterns, self.config)
        arrays = words.ctypes, levels.ctypes, seen.ctypes
        self._library.play(self._core, *arrays, ctypes.c_uint64(len(levels)))
        return Outputs(*np.unpackbits(seen, axis=1, count=4, bitorder="little").T.astype(bool))

    def access(self, address: int, value: int | None = None) -> int:
        if not (0 <= address < 2**ADDRESS_BITS and 0 <= (value or 0) < 2**DATA_BITS):
            raise Refused(f"address {address} and value {value} do not fit the bus")
        word = ctypes.c_uint32(value or 0)
        answer = self._call("access_register", address, value is not None, word)
        if answer == _REFUSED:
            wanted = "read" if value is None else f"set to {value}"
            raise Refused(f"the register at address {address} cannot be {wanted}")
        return answer

    def _call(self, function: str, *arguments: object) -> int:
        result = getattr(self._library, function)(self._core, *arguments, self._patience)
        if result == _NO_ANSWER:
            raise Refused("the core does not answer; it takes no patterns while it is on hold")
        return result


def _packed(patterns: NDArray[np.integer], config: Config) -> NDArray[np.uint32]:
    """Each row as the 32-bit words of `pattern_data`, axis 0 lowest, and then any class."""
    bits, (patterns, labels) = config.input_bits, np.hsplit(patterns, [config.dimensions])
    count = ceil_div(patterns.shape[1] * bits, 32)
    words = np.zeros((len(patterns), count + 1), np.uint64)
    for axis, column in enumerate(patterns.T.astype(np.uint64)):
        word, shift = divmod(axis * bits, 32)
        words[:, word] |= column << shift
    words[:, 1:] |= words[:, :-1] >> 32
    return np.ascontiguousarray(
        np.hstack([words[:, :count], labels], dtype=np.uint32, casting="unsafe")
    )
