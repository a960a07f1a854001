"""When each value is where. The hardware is built to these numbers, and the model counts with them.

Time is cut into slots of `fold` clocks. A slot's first clock is its tick, the only clock on which
a pattern is accepted. An offset is the clocks from a tick until a value is in its register.
"""

from dataclasses import dataclass

from neurogas.golden.config import Config, ceil_div

#: The loads on one copy of a broadcast register, and the inputs of one stage of a gathering tree.
FAN = 4
#: The clocks that the adaptive distance takes to stretch a difference by its factor.
STRETCH_CLOCKS = 3


def tree_depth(leaves: int, fan: int) -> int:
    depth = 0
    while fan**depth < leaves:
        depth += 1
    return depth


def broadcast_depth(loads: int) -> int:
    return min(2, max(0, tree_depth(loads, FAN) - 1))


def gather_depth(sources: int) -> int:
    return max(1, tree_depth(sources, FAN))


def merge_clocks(lanes: int) -> list[int]:
    """The clocks of each level of the two-smallest tree. Upper levels span the chip."""
    depth = tree_depth(lanes, 2)
    return [2 if 3 <= level < depth else 1 for level in range(1, depth + 1)]


@dataclass(frozen=True)
class Pipeline:
    config: Config

    # From the tick on which a pattern is accepted or a move is released.

    @property
    def to_lanes(self) -> int:
        return broadcast_depth(self.config.built_lanes)

    @property
    def from_lanes(self) -> int:
        return gather_depth(self.config.built_lanes)

    @property
    def queue_address(self) -> int:
        return 1 + (self.to_lanes > 1)

    @property
    def weights(self) -> int:
        """A lane's first node meets the pattern and, just after it, the released move."""
        return self.queue_address + 3

    @property
    def distances(self) -> int:
        return self.weights + STRETCH_CLOCKS * self.config.adaptive + self.summed_squares

    @property
    def summed_squares(self) -> int:
        return 3 + tree_depth(self.config.dimensions, 2)

    @property
    def merged(self) -> int:
        return self.distances + sum(merge_clocks(self.config.built_lanes))

    @property
    def _over_slot(self) -> int:
        """What it takes to accumulate over the clocks of a slot, and hold the result."""
        return 0 if self.config.fold == 1 else self.config.fold + 1

    @property
    def winners(self) -> int:
        return self.merged + self._over_slot

    @property
    def order(self) -> int:
        """The winners have become an order to the edge store and the errors."""
        return self.winners + 1

    @property
    def ranks(self) -> int:
        """Each lane has its first node's rank."""
        capacity = self.config.capacity
        compared = self.distances + self.config.fold + broadcast_depth(capacity) + 2
        return compared + gather_depth(capacity)

    @property
    def levels(self) -> int:
        """Each lane has the logarithm of that, or of its distance from the winner on the grid."""
        if self.config.has_ranks:
            return max(self.ranks + 2, self.order + self.to_lanes)
        return self.order + self.to_lanes + 5

    @property
    def exponents(self) -> int:
        """Each lane knows how much longer than the winner's its first node's shift is."""
        if self.config.has_ranks or self.config.has_grid:
            return max(self.levels + 4, self.order + self.to_lanes + 5)
        return self.order + self.to_lanes + 5

    @property
    def queue_write(self) -> int:
        with_edges = self.order + self.rows + 2 if self.config.has_edges else 0
        return with_edges if self.config.grows else max(with_edges, self.exponents + 2)

    @property
    def orphan(self) -> int:
        """A cut is known to have left a node alone, in time for the visit of some later slot."""
        known = self.order + self.rows + self.from_lanes + self.config.fold + 2
        return known + (1 - known) % self.config.fold

    # From an order.

    @property
    def table_address(self) -> int:
        return 4 + self.to_lanes

    @property
    def to_banks(self) -> int:
        return broadcast_depth(self.config.list_length)

    @property
    def rows(self) -> int:
        """Each lane knows whether its node was and stays a neighbour, and the winner's degree."""
        if self.config.has_table:
            return self.table_address + 4 + self.from_lanes + self._over_slot + self.to_lanes
        return self.to_banks + 9 + max(3, gather_depth(self.config.list_length) + self.to_lanes)

    @property
    def probed(self) -> int:
        """The edge store shows the first edge that a probe asked for."""
        if self.config.has_table:
            return self.table_address + 4 + self.from_lanes
        return self.to_banks + 3 + gather_depth(self.config.list_length)

    @property
    def sweep_gap(self) -> int:
        """Slots from reading a table row to erasing its expired entries. It is odd, so that the
        write falls between two reads."""
        return ceil_div(4, self.config.fold) | 1

    # From the tick on which a step of the sequencer starts.

    @property
    def step_order(self) -> int:
        return 3 + (self.order - 3) % self.config.fold

    @property
    def node_view(self) -> int:
        return self.weights + 1 + self.from_lanes

    @property
    def edge_view(self) -> int:
        return self.step_order + self.probed

    @property
    def length_view(self) -> int:
        """Both a node's distance from the window, and whether it is joined to it."""
        return max(self.node_view + self.summed_squares, self.edge_view)

    # What users see.

    @property
    def winner_latency(self) -> int:
        """Clocks from accepting a pattern to offering its winners."""
        return self.winners + 2

    @property
    def winner_credits(self) -> int:
        """The winners that may be on their way or waiting: enough never to slow a ready reader."""
        return ceil_div(self.winner_latency + 1, self.config.fold) + 1

    @property
    def loop_slots(self) -> int:
        """Slots from accepting a pattern until its move can be released."""
        return ceil_div(self.queue_write + 1 - self.queue_address, self.config.fold)

    @property
    def settle_slots(self) -> int:
        """Quiet slots after which the last released move has reached every weight."""
        return ceil_div(self.weights + 1, self.config.fold)
