"""The frames of the serial link; docs/link.md explains them.

A board sends one byte for each that it receives. So while a request goes in, a reply comes out,
which tells what became of the request before.
"""

from dataclasses import dataclass
from enum import IntEnum, IntFlag
from functools import cache, reduce
from operator import xor
from typing import NamedTuple

from amaranth.lib import crc

from neurogas.golden.config import packed
from neurogas.golden.registers import ADDRESS_BITS, DATA_BITS

#: The same on every board, so that a host needs to know only the port.
BAUD = 1_000_000
#: The core's clock must be at least this many times the baud rate.
LEAST_BIT_CLOCKS = 6
#: The fewest clocks of a byte, with its start and stop bits.
BYTE_CLOCKS = 10 * LEAST_BIT_CLOCKS
#: A byte whose lowest bit is 1 ends a frame. The others carry seven bits each.
END = b"\xff"
BYTE_BITS = 7
KIND_BITS, SEQUENCE_BITS, CHECK_BITS = 2, 8, 21
BODY_BITS = DATA_BITS + ADDRESS_BITS + KIND_BITS + SEQUENCE_BITS
BODY_BYTES = BODY_BITS // BYTE_BITS
FRAME_BYTES = (BODY_BITS + CHECK_BITS) // BYTE_BITS
_HEAD_BITS = ADDRESS_BITS + KIND_BITS


class Kind(IntEnum):
    #: Does nothing. The next reply returns its word.
    POLL = 0
    #: Resets the core and lets reads and writes in, once the self-test is over. Else as `POLL`.
    OPEN = 1
    READ = 2
    WRITE = 3


class Flag(IntFlag):
    #: The request before was carried out, and the word is what it read.
    ANSWERED = 1
    #: The expected request was refused. Nothing more is carried out before an `OPEN`.
    REFUSED = 2
    #: An `OPEN` has come since the board's reset.
    OPENED = 4
    REPLAYING = 8
    PASSED = 16
    FAILED = 32


@dataclass(frozen=True)
class Direction:
    """Each has its own check, so that a line which only echoes is not taken for a board."""

    initial: int

    @property
    def check(self) -> crc.Parameters:
        """CAN FD's 21-bit polynomial."""
        return crc.Algorithm(
            crc_width=CHECK_BITS,
            polynomial=crc.catalog.CRC21_CAN_FD.polynomial,
            initial_crc=self.initial,
            reflect_input=False,
            reflect_output=False,
            xor_output=0,
        )(data_width=1)

    def encode(self, word: int, head: int, sequence: int) -> bytes:
        """A frame without its `END`."""
        body = word | head << DATA_BITS | sequence % 2**SEQUENCE_BITS << DATA_BITS + _HEAD_BITS
        tables = _check_tables(self)
        checks = (table[body >> i * BYTE_BITS & 127] for i, table in enumerate(tables))
        bits = body | reduce(xor, checks) << BODY_BITS
        return bytes((bits >> i * BYTE_BITS & 127) << 1 for i in range(FRAME_BYTES))

    def decode(self, frame: bytes) -> tuple[int, int, int] | None:
        """What `encode` was given; `None` if the frame is damaged."""
        body = packed((byte >> 1 for byte in frame[:BODY_BYTES]), BYTE_BITS)
        rest, word = divmod(body, 2**DATA_BITS)
        sequence, head = divmod(rest, 2**_HEAD_BITS)
        return (word, head, sequence) if self.encode(word, head, sequence) == frame else None


TO_BOARD, TO_HOST = Direction(2**CHECK_BITS - 1), Direction(0x155555)


@cache
def _check_tables(direction: Direction) -> list[list[int]]:
    """What each byte adds to the check, in the order of sending. The library goes bit by bit."""

    def check(body: int) -> int:
        value = direction.check.compute(body >> bit & 1 for bit in range(BODY_BITS))
        return int(f"{value:0{CHECK_BITS}b}"[::-1], 2)

    of_zero = check(0)
    tables = []
    for first in range(0, BODY_BITS, BYTE_BITS):
        table = [0 if first else of_zero]
        for bit in range(first, first + BYTE_BITS):
            change = check(1 << bit) ^ of_zero
            table += [entry ^ change for entry in table]
        tables.append(table)
    return tables


class Reply(NamedTuple):
    word: int
    flags: Flag
    #: The sequence number of the read or write that the board will take next.
    expected: int


def request(kind: Kind, word: int = 0, address: int = 0, sequence: int = 0) -> bytes:
    return TO_BOARD.encode(word, address | kind << ADDRESS_BITS, sequence) + END


class Replies:
    """Finds the undamaged replies in a stream of bytes."""

    def __init__(self) -> None:
        self._frame = bytearray()

    def take(self, received: bytes) -> list[Reply]:
        replies = []
        for byte in received:
            if byte & 1:
                if self._frame and (fields := TO_HOST.decode(bytes(self._frame))):
                    replies.append(Reply(fields[0], Flag(fields[1]), fields[2]))
                self._frame.clear()
            elif len(self._frame) <= FRAME_BYTES:
                self._frame.append(byte)
        return replies
