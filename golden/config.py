"""Everything that is fixed when a core is generated."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from neurogas.errors import InputError, named
from neurogas.golden.grid import GRIDS, Grid, squarest_width

#: A bitstream reports its algorithm by the position here.
ALGORITHMS = {
    "gng": "Growing Neural Gas",
    "gng-u": "Growing Neural Gas with utility",
    "ng": "Neural Gas",
    "gcs": "Growing Cell Structures",
    "som": "Self-organising map",
    "competitive": "Competitive learning",
    "lvq": "Learning vector quantisation",
}
GROWING = ("gng", "gng-u", "gcs")
SCHEDULED = ("ng", "som", "competitive", "lvq")
#: The fields of `Config` that only some algorithms have.
OWNERS = {
    "neighbours": ("gng", "gng-u", "ng"),
    "grid": ("som",),
    "grid_width": ("som",),
    "simplex": ("gcs",),
    "pins": SCHEDULED,
    "adaptive": SCHEDULED,
}
MAX_NODES = 4096
MAX_DIMENSIONS = 64
DEFAULT_LAG = 48
#: The clocks that an export or a deadline may be for.
LEAST_MHZ, MOST_MHZ = 0.001, 2000

#: Cores up to this size keep an entry for every pair of nodes, unless told otherwise.
TABLE_NODES = 256
MAX_TABLE_NODES = 1024
MAX_NEIGHBOURS = 128
#: The clocks that neighbour lists need to read, decide and write for one pattern.
LIST_CLOCKS = 10
#: The squarers that a core gets when nobody chooses its lanes: what a large ECP5 can hold.
DEFAULT_SQUARERS = 320
#: The same for the comparators that rank Neural Gas's nodes: one for each node and lane.
DEFAULT_COMPARATORS = 1024
#: A table of squares fits one block RAM up to this input width.
MAX_TABLE_SQUARE_BITS = 10

#: Errors decay lazily: new error counts double after each half-life, and after this many
#: doublings all errors are shifted back.
EPOCHS = 8
INSERT_EVERY_BITS = 24
HALF_LIFE_BITS = 20
GIVEN_UP_BITS = 32
#: A scheduled rate is a shift of this width.
SHIFT_BITS = 4
#: The adaptive distance stretches an axis by less than 2 to the power of this.
STRETCH_BITS = 2
MAX_ADAPTIVE_DIMENSIONS = 32
#: For each k: the simplices that Growing Cell Structures has room for, for each node.
SIMPLICES_PER_NODE = {1: 1, 2: 2, 3: 8}


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def packed(values: Iterable[int], bits: int) -> int:
    """One word with `bits` for each value, the first lowest."""
    return sum(int(value) << index * bits for index, value in enumerate(values))


def require(name: str, value: int, low: int, high: int) -> None:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}")


def require_owner(name: str, value: object, owners: Sequence[str], algorithm: str) -> None:
    """An option that was given must be one that the algorithm has."""
    if value is not None and value is not False and algorithm not in owners:
        raise InputError(f"{name} is for {listed(owners)}, not for {algorithm}")


@dataclass(frozen=True)
class Config:
    """The size and number formats of a core. `None` asks for the default of that size.

    `lanes`, `multipliers` and `soft_squares` trade area for speed and never change a result.
    """

    nodes: int = 100
    dimensions: int = 2
    #: The most nodes searched per clock.
    lanes: int | None = None
    input_bits: int = 10
    #: The bits that a weight has below the input's last.
    fraction_bits: int = 8
    #: The rates that a growing net can be set to: k stands for 2**-k. A schedule has them all.
    rate_shifts: tuple[int, ...] = (2, 4, 7, 10)
    max_lag: int = 63
    #: The length of a node's neighbour list. `nodes - 1` or more gives the full edge table.
    neighbours: int | None = None
    age_bits: int = 12
    #: The width of the edge table's win counters, which wrap.
    stamp_bits: int = 16
    #: The bits that an error has above one distance, before it saturates.
    error_headroom: int = 18
    #: How many squares may use a hard multiplier; `None` is all of them.
    multipliers: int | None = None
    #: What the other squares are made of.
    soft_squares: Literal["logic", "table"] = "logic"
    algorithm: str = "gng"
    #: It has a deadline counter, and the rest of `golden.limits`.
    real_time: bool = False
    #: A map's kind of grid, and the nodes in one of its rows.
    grid: str | None = None
    grid_width: int | None = None
    #: The k of Growing Cell Structures: 1 for lines, 2 for triangles, 3 for tetrahedra.
    simplex: int | None = None
    #: Each node can be slowed or held in its place.
    pins: bool = False
    #: Each node learns a factor for each axis of its distance.
    adaptive: bool = False

    def __post_init__(self) -> None:
        named("algorithm", self.algorithm, ALGORITHMS)
        require("nodes", self.nodes, 2, MAX_NODES)
        require("dimensions", self.dimensions, 1, MAX_DIMENSIONS)
        if self.lanes is not None:
            require("lanes", self.lanes, 1, self.nodes)
        require("input bits", self.input_bits, 4, 16)
        require("fraction bits", self.fraction_bits, 1, 14)
        object.__setattr__(self, "rate_shifts", tuple(sorted(set(self.rate_shifts))))
        require("the number of rates", len(self.rate_shifts), 1, 8)
        for shift in self.rate_shifts:
            require("a rate's shift", shift, 1, self.weight_bits - 1)
        require("the largest lag", self.max_lag, 0, 1023)
        if self.neighbours is not None:
            require("neighbours", self.neighbours, min(2, self.nodes - 1), MAX_NODES)
            if not self.has_table:
                require("the length of a neighbour list", self.neighbours, 2, MAX_NEIGHBOURS)
        if self.has_stamps and self.nodes > MAX_TABLE_NODES:
            raise InputError(
                f"a full edge table holds at most {MAX_TABLE_NODES} nodes; "
                f"choose at most {MAX_NEIGHBOURS} neighbours"
            )
        require("age bits", self.age_bits, 1, 12)
        require("stamp bits", self.stamp_bits, self.age_bits + 1, 24)
        require("error headroom", self.error_headroom, EPOCHS - 1, 24)
        if self.multipliers is not None:
            require("multipliers", self.multipliers, 0, MAX_NODES * MAX_DIMENSIONS)
        if self.soft_squares not in ("logic", "table"):
            raise InputError(f"soft squares are 'logic' or 'table', not {self.soft_squares!r}")
        if self.soft_squares == "table":
            require("input bits with squares in tables", self.root_bits, 4, MAX_TABLE_SQUARE_BITS)
        self._check_family()

    def _check_family(self) -> None:
        for name, owners in OWNERS.items():
            require_owner(name.replace("_", " "), getattr(self, name), owners, self.algorithm)
        for name in ("real_time", "pins", "adaptive"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} is true or false, not {getattr(self, name)!r}")
        if self.grid not in (None, *GRIDS):
            raise InputError(f"the grid is one of {', '.join(GRIDS)}, not {self.grid!r}")
        if self.grid_width is not None:
            require("the grid's width", self.grid_width, 1, self.nodes)
            rows = 1 if self.grid in ("line", "ring") else self.nodes // self.grid_width
            if rows * self.grid_width != self.nodes:
                raise InputError(f"{self.nodes} nodes fill no grid that is {self.grid_width} wide")
        if self.simplex is not None:
            require("k, the dimension of a simplex,", self.simplex, 1, 3)
        if self.has_simplices:
            require("the nodes of gcs", self.nodes, self.corners, MAX_TABLE_NODES)
        if self.adaptive:
            most = MAX_ADAPTIVE_DIMENSIONS
            require("the dimensions of an adaptive distance", self.dimensions, 1, most)

    @property
    def grows(self) -> bool:
        """Nodes collect error, and are inserted. Otherwise a schedule lowers the rates."""
        return self.algorithm in GROWING

    @property
    def has_utility(self) -> bool:
        """Each node has a second number beside its error, by which it may be removed."""
        return self.algorithm in ("gng-u", "gcs")

    @property
    def has_margin(self) -> bool:
        """That number is what the winner's distance saves over the second's."""
        return self.algorithm == "gng-u"

    @property
    def ages(self) -> bool:
        """The two winners are joined, and old edges deleted."""
        return self.algorithm in ("gng", "gng-u", "ng")

    @property
    def has_edges(self) -> bool:
        return self.ages or self.has_simplices

    @property
    def has_simplices(self) -> bool:
        return self.algorithm == "gcs"

    @property
    def has_ranks(self) -> bool:
        return self.algorithm == "ng"

    @property
    def has_grid(self) -> bool:
        return self.algorithm == "som"

    @property
    def has_labels(self) -> bool:
        return self.algorithm == "lvq"

    @property
    def has_one_mover(self) -> bool:
        """Only the winner moves, and no lane needs to see that happen."""
        return self.algorithm in ("competitive", "lvq") and not self.adaptive

    @property
    def has_stamps(self) -> bool:
        """Ages are kept as counts of wins, which wrap."""
        return self.ages and self.has_table

    @property
    def map_grid(self) -> Grid:
        whole = self.grid in ("line", "ring")
        width = self.grid_width or (self.nodes if whole else squarest_width(self.nodes))
        return Grid(self.grid or GRIDS[0], width, self.nodes // width)

    @property
    def corners(self) -> int:
        """Of a simplex."""
        return 1 + (self.simplex or min(2, self.dimensions))

    @property
    def simplices_per_node(self) -> int:
        return SIMPLICES_PER_NODE[self.corners - 1] if self.has_simplices else 0

    @property
    def seeds(self) -> int:
        """The first patterns, which become nodes. A node limit lowers a scheduled net's."""
        return self.corners if self.has_simplices else 2 if self.grows else self.nodes

    @property
    def list_length(self) -> int:
        """The most neighbours that a node can have."""
        if self.neighbours is not None:
            return min(self.neighbours, self.nodes - 1)
        if self.nodes <= TABLE_NODES or not self.ages:
            return self.nodes - 1
        return {1: 16, 2: 16, 3: 24, 4: 48}.get(self.dimensions, 96)

    @property
    def has_table(self) -> bool:
        return self.list_length == self.nodes - 1

    @property
    def fold(self) -> int:
        """Nodes per lane, which is also clocks per pattern: the length of a slot."""
        lanes = DEFAULT_SQUARERS // self.dimensions
        lanes = min(lanes, DEFAULT_COMPARATORS // self.nodes) if self.has_ranks else lanes
        least = max(1 if self.has_table else LIST_CLOCKS, self.adaptive * self.factor_clocks)
        return max(ceil_div(self.nodes, self.lanes or max(1, lanes)), least)

    @property
    def factor_clocks(self) -> int:
        """What a winner's factors take to change. Two sums over its axes are part of it."""
        return 10 + 2 * (self.dimensions - 1).bit_length()

    @property
    def built_lanes(self) -> int:
        """Lanes that would not shorten the slot are left out."""
        return ceil_div(self.nodes, self.fold)

    @property
    def capacity(self) -> int:
        """Nodes plus the padding of the last lane. Lane j holds nodes j * fold onwards."""
        return self.built_lanes * self.fold

    @property
    def squarers(self) -> int:
        return self.built_lanes * self.dimensions

    @property
    def hard_squarers(self) -> int:
        return self.squarers if self.multipliers is None else min(self.multipliers, self.squarers)

    @property
    def index_bits(self) -> int:
        return (self.capacity - 1).bit_length()

    @property
    def weight_bits(self) -> int:
        return self.input_bits + self.fraction_bits

    @property
    def label_bits(self) -> int:
        """There may be as many classes as nodes."""
        return (self.nodes - 1).bit_length() * self.has_labels

    @property
    def columns(self) -> int:
        """Of a pattern: its axes, and then its class if it has one."""
        return self.dimensions + self.has_labels

    @property
    def pattern_bits(self) -> int:
        return self.dimensions * self.input_bits + self.label_bits

    @property
    def root_bits(self) -> int:
        """Of a number that the search squares."""
        return self.input_bits + STRETCH_BITS * self.adaptive

    @property
    def distance_bits(self) -> int:
        return (self.dimensions * (2**self.root_bits - 1) ** 2).bit_length()

    @property
    def error_bits(self) -> int:
        return self.distance_bits + self.error_headroom

    @property
    def max_age(self) -> int:
        return 2**self.age_bits - 1 if self.ages else 0

    @property
    def sweep_every(self) -> int:
        """The most patterns between sweeps of the edge table: any more, and a wrapped win count
        could make an expired edge look young."""
        return 2 ** (self.stamp_bits - 1) - 1


PRESETS = {
    "shape": Config(nodes=100, dimensions=2),
    "tiny": Config(
        nodes=40,
        dimensions=2,
        fraction_bits=6,
        rate_shifts=(4, 10),
        max_lag=DEFAULT_LAG,
        age_bits=9,
        stamp_bits=13,
        error_headroom=15,
    ),
    "cloud": Config(nodes=256, dimensions=3, fraction_bits=6, rate_shifts=(4, 10)),
    "scene": Config(nodes=1024, dimensions=3, fraction_bits=6, rate_shifts=(4, 10)),
}
