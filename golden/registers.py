"""The register map. The model, the hardware and the driver all take it from here."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from enum import IntEnum
from functools import cache

from neurogas.errors import InputError
from neurogas.golden.config import (
    EPOCHS,
    GIVEN_UP_BITS,
    HALF_LIFE_BITS,
    INSERT_EVERY_BITS,
    SHIFT_BITS,
    Config,
)
from neurogas.golden.limits import ENDLESS, Limits, Rule, Stop
from neurogas.golden.ramps import (
    FINE_BITS,
    RAMP_BITS,
    RAMPS,
    STEP_BITS,
    STEP_EVERY_BITS,
    last_value,
)
from neurogas.golden.settings import Settings

ADDRESS_BITS = 7
DATA_BITS = 32
FIRST_WEIGHT_ADDRESS, FIRST_FACTOR_ADDRESS = 32, 64

#: The fields of the `edge` register, as name: (lowest bit, width).
EDGE_FIELDS = {"partner": (0, 12), "life": (12, 12), "position": (24, 7), "found": (31, 1)}
#: Writing the first of a pair restarts the second from the same value.
RESTARTS = {
    "insert_every": "until_insertion",
    "half_life": "until_halving",
    "steps": "steps_left",
    "step_every": "until_step",
    **{f"first_{name}": name for name in RAMPS},
}
#: The registers that learning changes, beside the net. They are part of a saved state.
_COUNTERS = ("seeded", *RESTARTS.values(), "epoch", "given_up", "dither")
#: A factor's register: its signed logarithm, above the mean deviation on its axis.
FACTOR_BITS, DEVIATION_BITS = 12, 20


class Command(IntEnum):
    #: Only the barrier that every access makes.
    FLUSH = 0
    #: Empty the net and restart the counters. Settings stay.
    CLEAR = 1
    #: Give `node` the weights and all else in the window, and make it alive.
    PLACE = 2
    #: Join `node` to the partner in `edge`, with that life, at or after that list position.
    JOIN = 3
    #: Copy `node` into the window, and rewind `edge`.
    READ_NODE = 4
    #: Copy the next edge from `node` to a higher node into `edge`; zero when there is none.
    NEXT_EDGE = 5
    #: Make `node` the next corner of a new simplex. The last adds it, if there is room.
    ADD_CORNER = 6
    #: Copy the corner that `corner` names into `node`; zero when there is none.
    READ_CORNER = 7


def commands(config: Config) -> list[Command]:
    absent = [Command.JOIN, Command.NEXT_EDGE] * (not config.has_edges)
    absent += [Command.ADD_CORNER, Command.READ_CORNER] * (not config.has_simplices)
    return [command for command in Command if command not in absent]


class Refused(InputError):
    """The core answered an access with an error, and changed nothing."""


@dataclass(frozen=True)
class Register:
    name: str
    meaning: str
    #: The values that it holds.
    values: Sequence[int]
    readable: bool = True
    writable: bool = True
    address: int = 0
    reset: int = 0

    @property
    def bits(self) -> int:
        return max(1, self.values[-1].bit_length())


def _words(bits: int) -> range:
    return range(2 ** max(0, min(bits, DATA_BITS)))


@cache
def register_map(config: Config) -> dict[str, Register]:
    """The registers by name. Addresses count words, and follow from the algorithm alone."""
    by_address = _of_all(config) | (_of_growth if config.grows else _of_schedule)(config)
    by_address |= _of_edges(config) | _of_simplices(config) | _of_limits(config)
    for axis in range(config.dimensions):
        by_address[FIRST_WEIGHT_ADDRESS + axis] = Register(
            f"weight_{axis}", f"The node's place on axis {axis}", _words(config.weight_bits)
        )
        if config.adaptive:
            by_address[FIRST_FACTOR_ADDRESS + axis] = Register(
                f"factor_{axis}",
                f"From bit {DEVIATION_BITS}, the signed log₂ of the node's factor on axis {axis}, "
                "times 1024; below, its mean deviation",
                _words(DATA_BITS),
            )
    resets = Settings.of(config).values | asdict(Limits())
    resets |= {RESTARTS[name]: resets[name] for name in RESTARTS.keys() & resets.keys()}
    return {
        register.name: replace(register, address=address, reset=resets.get(register.name, 0))
        for address, register in sorted(by_address.items())
    }


def _of_all(config: Config) -> dict[int, Register]:
    known = commands(config)
    words = range(len(known)) if config.has_edges else tuple(map(int, known))
    least = config.seeds if config.grows else config.nodes if config.has_grid else 2
    return {
        0: Register("command", "Starts a command", words, readable=False),
        1: Register("hold", "1 admits no patterns", range(2)),
        2: Register("learning", "0 only finds winners", range(2)),
        5: Register("lag", "Patterns searched before a move is applied", range(config.max_lag + 1)),
        7: Register(
            "node_limit", "New nodes use the slots below this", range(least, config.nodes + 1)
        ),
        10: Register("seeded", "How many of the first nodes are placed", range(config.seeds + 1)),
        15: Register("node", "The node that commands act on", range(config.nodes)),
        16: Register("alive", "1 if the node last read is in use", range(2), writable=False),
    }


def _of_growth(config: Config) -> dict[int, Register]:
    intervals, half_lives = range(1, 2**INSERT_EVERY_BITS), range(1, 2**HALF_LIFE_BITS)
    registers = {
        3: Register("winner_shift", "The winner's rate is 2 to the minus this", config.rate_shifts),
        4: Register("neighbour_shift", "The same for its neighbours", config.rate_shifts),
        8: Register("insert_every", "Patterns between insertions", intervals),
        9: Register("half_life", "Patterns between halvings of all errors", half_lives),
        11: Register("until_insertion", "Patterns left before the next insertion", intervals),
        12: Register("until_halving", "Patterns left before the next halving", half_lives),
        13: Register("epoch", "Errors are stored times 2 to the power of this", range(EPOCHS)),
    }
    for address, name in zip((18, 21), tallies(config), strict=False):
        for word, half in enumerate(("low", "high")):
            values = _words(config.error_bits - word * DATA_BITS)
            registers[address + word] = Register(
                f"{name}_{half}", f"The node's {name}, {half} word", values
            )
    if config.ages:
        ages = _words(config.age_bits)[1:]
        registers[6] = Register("age_limit", "The age that a refreshed edge may reach", ages)
    if config.has_utility:
        rival = (
            "the wins of the node that is split exceed its own"
            if config.has_simplices
            else "the largest error exceeds its utility"
        )
        registers[20] = Register(
            "utility_shift", f"A node goes if {rival} times 2 to the power of this", range(16)
        )
    return registers


def _of_schedule(config: Config) -> dict[int, Register]:
    steps, intervals = _words(STEP_BITS), _words(STEP_EVERY_BITS)[1:]
    registers = {
        8: Register("step_every", "Patterns between steps of the schedule", intervals),
        9: Register("steps", "The steps of the whole schedule", steps),
        11: Register("until_step", "Patterns left before the next step", intervals),
        12: Register("steps_left", "After the last step, all stays as it is", steps),
        13: Register("dither", "Counts patterns; it rounds the rates by turns", _words(FINE_BITS)),
    }
    ramps = [((3, 4, 6), "rate", "1 over the winner's rate")]
    ramps += [((18, 19, 20), "reach", "256 σ²")] * config.has_grid
    ramps += [
        ((18, 19, 20), "reach", "256 λ"),
        ((21, 22, 23), "age", "the age limit"),
    ] * config.has_ranks
    for (first, step, now), name, meaning in ramps:
        words = _words(RAMPS[name])
        registers[now] = Register(name, f"log₂ of {meaning}, times 2^{RAMP_BITS}", words)
        registers[first] = Register(f"first_{name}", f"Where `{name}` starts", words)
        registers[step] = Register(f"{name}_step", f"What a step adds to `{name}`, signed", words)
    if config.has_grid:
        registers[24] = Register(
            "bubble", "1: all nodes within σ move alike. 0: Gaussian", range(2)
        )
    if config.has_labels:
        registers[25] = Register("label", "The node's class", _words(config.label_bits))
    if config.pins:
        meaning = "The node's rate is halved so many times; the largest holds it still"
        registers[26] = Register("pin", meaning, _words(SHIFT_BITS))
    return registers


def _of_edges(config: Config) -> dict[int, Register]:
    edge = Register(
        "edge", "An edge of the node: partner, life, position, found", _words(DATA_BITS)
    )
    given_up = Register(
        "given_up",
        "New edges that found no room in the lists; stops at its largest value",
        _words(0 if config.has_table else GIVEN_UP_BITS),
    )
    return ({17: edge} if config.has_edges else {}) | ({14: given_up} if config.ages else {})


def _of_simplices(config: Config) -> dict[int, Register]:
    room = config.simplices_per_node * config.nodes
    registers = {
        6: Register("corner", "4 times a simplex's number, plus its corner's", range(4 * room)),
        14: Register("simplices", "How many simplices there are", range(room + 1), writable=False),
    }
    return registers if config.has_simplices else {}


def _of_limits(config: Config) -> dict[int, Register]:
    batches = range(1, config.nodes + 1)
    rules, causes = (", ".join(f"{f.value} {f.name}" for f in flags) for flags in (Rule, Stop))
    of_growth = {
        23: Register("batch", "Insertions in a round, which comes every `insert_every`", batches),
        24: Register("last_batch", "Insertions in the last round", batches),
        25: Register("rounds", "Rounds left; the largest value is endless", range(ENDLESS + 1)),
        26: Register("rules", f"The sum of: {rules}", _words(len(Rule))),
        27: Register(
            "error_target",
            "Stop when the mean squared distance between two rounds is below this",
            _words(config.distance_bits),
        ),
        30: Register(
            "stopped", f"The sum of the stops met: {causes}", _words(len(Stop)), writable=False
        ),
    }
    registers = {
        28: Register(
            "deadline",
            "Clocks from the next pattern until `done`; 0 is none. Writing it clears `done`",
            _words(DATA_BITS),
        ),
        29: Register(
            "start", "1 starts the deadline now, with no pattern", range(1, 2), readable=False
        ),
    }
    return registers | (of_growth if config.grows else {}) if config.real_time else {}


def counters(config: Config) -> list[str]:
    return [name for name in _COUNTERS if name in register_map(config)]


def restarts(config: Config) -> dict[str, str]:
    return {name: counter for name, counter in RESTARTS.items() if name in register_map(config)}


def tallies(config: Config) -> list[str]:
    """The numbers of a node that each have a low and a high register."""
    return ["error"] * config.grows + ["utility"] * config.has_utility


def tags(config: Config) -> list[str]:
    """The numbers of a node that only the host or its seed sets."""
    return ["label"] * config.has_labels + ["pin"] * config.pins


def per_axis(config: Config) -> list[str]:
    """The registers that hold a node's weights, and then its factors."""
    kinds = ["weight", *["factor"] * config.adaptive]
    return [f"{kind}_{axis}" for kind in kinds for axis in range(config.dimensions)]


def edge_limits(config: Config) -> dict[str, int]:
    """The largest value of each field that a write to `edge` may carry."""
    last_position = 0 if config.has_table else config.list_length - 1
    return {
        "partner": config.nodes - 1,
        "life": config.max_age,
        "position": last_position,
        "found": 1,
    }


def pack_edge(**fields: int) -> int:
    return sum(value << EDGE_FIELDS[name][0] for name, value in fields.items())


def unpack_edge(word: int) -> dict[str, int]:
    return {name: word >> low & 2**width - 1 for name, (low, width) in EDGE_FIELDS.items()}


def check_settings(config: Config, settings: Settings) -> None:
    """Name the first setting that this core would refuse."""
    for name in sorted(settings.values.keys() ^ Settings.of(config).values.keys()):
        verb = "has no" if name in settings.values else "needs a"
        raise InputError(f"{config.algorithm} {verb} setting {name.replace('_', ' ')}")
    for name, value in settings.values.items():
        values = register_map(config)[name].values
        if not isinstance(value, int) or value not in values:
            allowed = (
                f"from {values[0]} to {values[-1]}"
                if isinstance(values, range)
                else f"one of {', '.join(map(str, values))}"
            )
            raise InputError(f"{name.replace('_', ' ')} must be {allowed}, not {value!r}")
    check_ramps(settings, {RESTARTS[name]: settings.values[name] for name in restarts(config)})


def check_ramps(settings: Settings, counters: Mapping[str, int]) -> None:
    """Refuse a schedule that would wrap on its way from `counters`."""
    for name in RAMPS.keys() & counters.keys():
        step, steps = settings.values[f"{name}_step"], counters["steps_left"]
        if last_value(name, counters[name], step, steps) not in _words(RAMPS[name]):
            raise InputError(f"the schedule takes its {name} out of range")
