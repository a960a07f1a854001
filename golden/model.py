"""The golden model as a device: the same registers and streams as the core."""

import numpy as np
from numpy.typing import NDArray

from neurogas.golden import adaptive, learning, schedule
from neurogas.golden.config import Config
from neurogas.golden.device import check_patterns
from neurogas.golden.jobs import COMMAND_JOBS
from neurogas.golden.net import CASES, LABELS, NONE, PINS, SCALARS, empty_net, empty_scratch, join
from neurogas.golden.registers import (
    DATA_BITS,
    RESTARTS,
    Command,
    Refused,
    Register,
    edge_limits,
    pack_edge,
    per_axis,
    register_map,
    restarts,
    tags,
    tallies,
    unpack_edge,
)
from neurogas.golden.settings import Settings
from neurogas.golden.streaming import StreamingDevice

_IN_NET = frozenset(SCALARS.names or ())
_TAG_ROWS = {"label": LABELS, "pin": PINS}


class Model(StreamingDevice):
    """A core just after reset.

    Learning uses the window (`node`, `edge`, and the registers of that node) as scratch space
    in the hardware, and not here: after a pattern, it means nothing until written or filled.
    """

    def __init__(self, config: Config) -> None:
        self.config = config
        self.net = empty_net(config)
        self.schedule = schedule.after_reset(config, Settings.of(config).lag)
        #: Clocks from the first pattern of the last flushed run until the core was idle.
        self.cycles = 0
        self._registers = {r.address: r for r in register_map(config).values()}
        self._values: dict[str, int] = {}
        self._scratch = empty_scratch(config.nodes)
        #: Of the simplex that the host is adding.
        self._corners: list[int] = []
        self._resting = False
        self._first_slot: int | None = None
        for register in self._registers.values():
            self._set(register.name, register.reset)

    def feed(self, patterns: NDArray[np.integer], flush: bool) -> int:
        if not len(patterns):
            return 0
        if self._values["hold"]:
            raise Refused("the core takes no patterns while it is on hold")
        rows = self._rows(patterns)
        taken, first_slot = schedule.offer(self.net, self.schedule, rows, flush, self._scratch)
        if self._first_slot is None and taken:
            self._first_slot = first_slot
        if flush or taken < len(rows):
            self.cycles = schedule.finish_run(self.schedule, self._first_slot)
            self._first_slot = None
        return taken

    def access(self, address: int, value: int | None = None) -> int:
        """Read a register, or write `value` to it. Either is a barrier."""
        # At rest, and with no deadline to count it, an access that starts no job takes no time.
        register = self._registers.get(address)
        if self._resting and register and register.name not in ("command", "hold"):
            return self._carry_out(register, value)
        schedule.ask(self.schedule)
        try:
            return self.serve(address, value)
        finally:
            schedule.finish(self.schedule)
            self._resting = not self.config.real_time

    def present(
        self, patterns: NDArray[np.integer], flush: bool
    ) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        """The winners (found, s1, s2, distance) and events of `patterns`, outside time."""
        winners = np.empty((len(patterns), 4), np.int64)
        events = np.empty(len(patterns), np.uint8)
        learning.present_all(self.net, self._rows(patterns), flush, self._scratch, winners, events)
        return winners, events

    def _rows(self, patterns: NDArray[np.integer]) -> NDArray[np.int32]:
        check_patterns(self.config, patterns)
        self._resting = False
        return np.ascontiguousarray(patterns, np.int32)

    def serve(self, address: int, value: int | None) -> int:
        """The effect of an access that the schedule has just noticed."""
        if self.net.scalars["pending"][0]:
            learning.barrier(self.net)
        self.schedule.scalars["command"] = 0
        register = self._registers.get(address)
        if register is None:
            raise Refused(f"no register has address {address}")
        return self._carry_out(register, value)

    def _carry_out(self, register: Register, value: int | None) -> int:
        name = register.name
        if value is None:
            if not register.readable:
                raise Refused(f"{name} cannot be read")
            return self._get(name)
        if not register.writable or value not in register.values or not self._fits(name, value):
            raise Refused(f"{name} cannot be set to {value}")
        if name == "command":
            self._run(Command(value))
        else:
            self._set(name, value)
            if name in RESTARTS:
                self._set(RESTARTS[name], value)
            if name in ("deadline", "insert_every", "until_insertion"):
                self._set("excess", 0)
            if name == "deadline":
                self._set("stopped", 0)
                self.schedule.scalars["rearming"] = 1
        return 0

    def reached(self) -> dict[str, int]:
        """How often each rare case has occurred."""
        cases = {case: int(self.net.scalars[case][0]) for case in CASES}
        return cases | {"swept": int(self.schedule.scalars["sweeps"][0])}

    def _get(self, name: str) -> int:
        if name in self._values:
            return self._values[name]
        return int(self.net.scalars[name][0])

    def _set(self, name: str, value: int) -> None:
        if name in _IN_NET:
            self.net.scalars[name] = value
        else:
            self._values[name] = int(value)
        if name in ("lag", "hold", "batch", "last_batch", "rounds", "deadline", "start"):
            self.schedule.scalars[name] = value

    def _fits(self, name: str, value: int) -> bool:
        if name == "edge":
            limits = edge_limits(self.config)
            return all(field <= limits[key] for key, field in unpack_edge(value).items())
        if name == "command" and value == Command.JOIN:
            return unpack_edge(self._get("edge"))["partner"] != self._get("node")
        return True

    def _run(self, command: Command) -> None:
        if command in COMMAND_JOBS:
            self.schedule.scalars["command"] = 1 << COMMAND_JOBS[command]
        node = self._get("node")
        if command == Command.CLEAR:
            self._clear()
        elif command == Command.PLACE:
            self._place(node)
        elif command == Command.JOIN:
            edge = unpack_edge(self._get("edge"))
            join(self.net, node, edge["partner"], edge["life"], edge["position"])
        elif command == Command.READ_NODE:
            self._read_node(node)
        elif command == Command.NEXT_EDGE:
            self._set("edge", self._next_edge(node, unpack_edge(self._get("edge"))))
        elif command == Command.ADD_CORNER:
            self._add_corner(node)
        elif command == Command.READ_CORNER:
            simplex, corner = divmod(self._get("corner"), 4)
            exists = simplex < self._get("simplices") and corner < self.config.corners
            self._set("node", self.net.corners[simplex, corner] if exists else 0)

    def _clear(self) -> None:
        net, config = self.net, self.config
        for array in (net.weights, net.alive, net.tallies, net.used, net.factors):
            array.fill(0)
        net.tags[[LABELS, PINS]] = 0
        net.partners.fill(NONE)
        self._corners.clear()
        counts = ("seeded", "epoch", "given_up", "highest_used", "excess", "dither", "simplices")
        for name in (*counts, *per_axis(config), *tags(config)):
            self._set(name, 0)
        for setting, counter in restarts(config).items():
            self._set(counter, self._get(setting))

    def _place(self, node: int) -> None:
        net, config = self.net, self.config
        words = [self._get(name) for name in per_axis(config)]
        net.weights[:, node] = words[: config.dimensions]
        net.factors[:, :, node] = adaptive.unpacked(words[config.dimensions :])
        for row, name in enumerate(tallies(config)):
            high, low = self._get(f"{name}_high"), self._get(f"{name}_low")
            net.tallies[row, node] = high << DATA_BITS | low
        for name in tags(config):
            net.tags[_TAG_ROWS[name], node] = self._get(name)
        net.alive[node] = True

    def _read_node(self, node: int) -> None:
        net, config = self.net, self.config
        for row, name in enumerate(tallies(config)):
            high, low = divmod(int(net.tallies[row, node]), 2**DATA_BITS)
            self._values |= {f"{name}_high": high, f"{name}_low": low}
        words = net.weights[:, node].tolist() + adaptive.words(net.factors[:, :, node])
        self._values.update(zip(per_axis(config), words, strict=True))
        self._values |= {name: int(net.tags[_TAG_ROWS[name], node]) for name in tags(config)}
        self._values.update(alive=int(net.alive[node]), edge=0)

    def _add_corner(self, node: int) -> None:
        self._corners.append(node)
        if len(self._corners) == self.config.corners:
            if (count := self._get("simplices")) < len(self.net.corners):
                self.net.corners[count] = self._corners
                self._set("simplices", count + 1)
            self._corners.clear()

    def _next_edge(self, node: int, previous: dict[str, int]) -> int:
        table = self.config.has_table
        order = "partner" if table else "position"
        edges = [
            {
                "partner": int(self.net.partners[node, position]),
                "life": int(self.net.lives[node, position]),
                "position": 0 if table else position,
            }
            for position in np.flatnonzero(self.net.partners[node] > node).tolist()
        ]
        later = [edge for edge in edges if not previous["found"] or edge[order] > previous[order]]
        return pack_edge(found=1, **min(later, key=lambda edge: edge[order])) if later else 0
