"""The host's end of the serial link: requests carried out once each and in order, come what may."""

import os
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import serial

from neurogas.errors import BoardError
from neurogas.golden import link
from neurogas.golden.link import END, Flag, Kind, Reply, request
from neurogas.golden.registers import DATA_BITS, Refused

#: A board that gives no sign of life for this long is gone.
PATIENCE_S = 2.0
#: After this long without a byte, what is still missing is taken as lost.
_QUIET_S = 0.05
_SEQUENCES = 2**link.SEQUENCE_BITS
#: The requests that are sent ahead. After damage they are fewer, since all behind it are wasted.
_LEAST_WINDOW, _MOST_WINDOW = 4, _SEQUENCES - 1
#: With its last request, a burst stays under the 4 KiB that a port buffers.
_BURST_BYTES, _MOST_WAITING_BYTES = 2048, 1024
#: So many rounds in a row with nothing carried out are no longer bad luck.
_MOST_IDLE_ROUNDS = 50


class Request(NamedTuple):
    address: int
    #: `None` to read.
    value: int | None
    #: The most clocks that the board needs for it. Too few cost only a retry.
    clocks: int = 0


class Line:
    """Opens the board at `port`, which resets its core. `flags` are those of the latest reply."""

    def __init__(self, port: str) -> None:
        self.port, self.flags = port, Flag(0)
        try:
            self._serial = serial.Serial(
                port, link.BAUD, timeout=_QUIET_S, write_timeout=PATIENCE_S, exclusive=True
            )
        except (serial.SerialException, ValueError) as error:
            raise BoardError(f"cannot open the port {port}: {_cause(error)}") from error
        # FTDI's bridges otherwise hold the last bytes back for 16 ms. Few other ports offer this.
        with suppress(AttributeError, NotImplementedError, ValueError):
            self._serial.set_low_latency_mode(True)
        self._replies, self._window, self._opened = link.Replies(), _MOST_WINDOW, False
        self._last_byte = self._last_reply = time.monotonic()
        #: Bytes since the last undamaged reply, and how many of them a busy board may cause.
        self._unexplained, self._excused = 0, 0
        try:
            self._expected = self._open()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._serial.close()

    def carry_out(self, requests: Sequence[Request]) -> list[int | None]:
        """The word that each read; `None` where it was carried out but its reply was lost."""
        # Silence counts only while something is asked.
        self._last_byte = self._last_reply = time.monotonic()
        words: list[int | None] = [None] * len(requests)
        done, idle_rounds, started = 0, 0, time.monotonic()
        while done < len(requests):
            frames, first = self._frames(requests[done : done + self._window]), done
            for reply in self._round(b"".join(frames), Kind.POLL, secrets.randbits(DATA_BITS)):
                done += (reply.expected - self._expected) % _SEQUENCES
                self._expected = reply.expected
                if done + (Flag.REFUSED in reply.flags) > len(requests):
                    raise BoardError(f"the board at {self.port} is out of step with this program")
                if Flag.REFUSED in reply.flags:
                    address, value, _ = requests[done]
                    wanted = "read" if value is None else f"set to {value}"
                    raise Refused(f"the board's register {address} cannot be {wanted}")
                if Flag.ANSWERED in reply.flags and done:
                    words[done - 1] = reply.word
                if done >= first + len(frames):
                    break
            window = 2 * self._window if done >= first + len(frames) else len(frames) // 2
            self._window = min(max(window, _LEAST_WINDOW), _MOST_WINDOW)
            idle_rounds = 0 if done > first else idle_rounds + 1
            started = started if idle_rounds else time.monotonic()
            if idle_rounds > _MOST_IDLE_ROUNDS and time.monotonic() - started > PATIENCE_S:
                raise BoardError(f"the board at {self.port} answers, but carries nothing out")
        return words

    def _open(self) -> int:
        """Returns the sequence number that the board expects."""
        started = time.monotonic()
        while time.monotonic() - started < PATIENCE_S:
            reply = self._synchronise()
            if Flag.FAILED in reply.flags:
                raise BoardError(
                    f"the board at {self.port} failed its self-test; "
                    "build it again with a lower --clock"
                )
            if reply.flags & (Flag.OPENED | Flag.REFUSED | Flag.REPLAYING) == Flag.OPENED:
                self._opened = True
                return reply.expected
        raise BoardError(f"the board at {self.port} does not finish its self-test")

    def _frames(self, requests: Sequence[Request]) -> list[bytes]:
        """Each is followed by as many more ends as it takes to carry it out."""
        frames, size = [], 0
        for offset, (address, value, clocks) in enumerate(requests):
            kind = Kind.READ if value is None else Kind.WRITE
            waiting = clocks // link.BYTE_CLOCKS
            self._excused = max(self._excused, waiting)
            frame = request(kind, value or 0, address, self._expected + offset)
            frames.append(frame + END * min(waiting, _MOST_WAITING_BYTES))
            size += len(frames[-1])
            if size > _BURST_BYTES:
                break
        return frames

    def _synchronise(self) -> Reply:
        """Sends `OPEN` until one returns. All before that may be left from another program."""
        marks = set()
        while True:
            marks.add(mark := secrets.randbits(DATA_BITS))
            for reply in self._round(b"", Kind.OPEN, mark):
                if reply.word in marks:
                    return reply
            if len(marks) > _MOST_IDLE_ROUNDS and self.flags:
                raise BoardError(f"the board at {self.port} is out of step with this program")

    def _round(self, frames: bytes, kind: Kind, mark: int) -> Iterator[Reply]:
        """Sends `frames`, and yields replies until the `mark` behind them is back, or quiet."""
        try:
            self._serial.write(END + frames + request(kind, mark) * 3)
            while received := self._receive():
                replies = self._replies.take(received)
                for reply in replies:
                    self._heard(reply)
                    yield reply
                if any(reply.word == mark for reply in replies):
                    return
        except serial.SerialTimeoutException as error:
            raise BoardError(f"the device at {self.port} takes no more bytes") from error
        except OSError as error:
            raise BoardError(f"lost the port {self.port}; was the board unplugged?") from error

    def _heard(self, reply: Reply) -> None:
        self.flags, self._last_reply, self._unexplained = reply.flags, time.monotonic(), 0
        if self._opened and Flag.OPENED not in reply.flags:
            raise BoardError(f"the board at {self.port} was reset in mid-run, and lost its net")

    def _receive(self) -> bytes:
        received, now = self._serial.read(max(1, self._serial.in_waiting)), time.monotonic()
        self._last_byte = now if received else self._last_byte
        self._unexplained += len(received)
        if now - self._last_byte > PATIENCE_S:
            cause = "has stopped answering; was it unplugged or switched off?"
            cause = cause if self._opened else "is silent; is the board programmed and powered?"
            raise BoardError(f"the device at {self.port} {cause}")
        if now - self._last_reply > PATIENCE_S and self._unexplained > self._excused:
            raise BoardError(
                f"the device at {self.port} sends bytes but no replies; "
                "it is no neurogas bitstream, or the line is bad"
            )
        return received


def _cause(error: Exception) -> str:
    number = getattr(error, "errno", None)
    if "exclusively lock" in str(error):
        return "another program is using it"
    return os.strerror(number) if number else "it is not a serial port"
