"""What the core does between patterns, as steps whose lengths never depend on the data."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cache

from neurogas.golden.config import Config, ceil_div
from neurogas.golden.pipeline import Pipeline
from neurogas.golden.registers import Command, commands, tags

#: Clocks from a node or edge being in view until it has been compared with the largest error.
COMPARE_CLOCKS = 6
#: The same for the least utility, and for a limit that was written to become a reserve of time.
_UTILITY_CLOCKS, _LIMIT_SLOTS = COMPARE_CLOCKS + 3, 4


class Job(IntEnum):
    """Lower numbers go first. `BARRIER` and `REPLY` have no steps."""

    SWEEP = 0
    BARRIER = 1
    SEED = 2
    INSERT = 3
    SERVE = 4
    CLEAR = 5
    PLACE = 6
    JOIN = 7
    READ_NODE = 8
    NEXT_EDGE = 9
    ADD_CORNER = 10
    READ_CORNER = 11
    REPLY = 12


LEARNING_JOBS = (Job.SWEEP, Job.SEED, Job.INSERT)
COMMAND_JOBS: dict[Command, Job] = {
    command: Job[command.name] for command in Command if command != Command.FLUSH
}


class Length(Enum):
    """Lengths that follow the highest node slot that can be in use."""

    #: One slot for each lane up to it.
    SCAN = auto()
    #: Two slots for each node up to it.
    SWEEP = auto()
    #: One slot for each node up to it.
    EACH = auto()
    #: One clock for each simplex that so many nodes have room for.
    SIMPLICES = auto()
    #: One slot for each of their `SIDES`.
    SIDES = auto()


#: By the number of corners: the pairs of them that are joined. Every corner comes first in one.
SIDES = {
    2: ((0, 1), (1, 0)),
    3: ((0, 1), (1, 2), (2, 0)),
    4: ((0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (1, 3)),
}
#: From a simplex's turn in a pass until it has been written and counted.
SIMPLEX_CLOCKS = 9


@dataclass(frozen=True)
class Step:
    name: str
    slots: int | Length = 1


@cache
def programs(config: Config) -> dict[Job, list[Step]]:
    """The jobs that this core has."""
    pipeline, fold = Pipeline(config), config.fold
    edge_scan = Length.SCAN if config.has_table else ceil_div(config.list_length, fold)
    # Tags are read as an order, which may have to wait for its clock of the slot.
    tags_read = (pipeline.step_order + COMPARE_CLOCKS) * bool(tags(config))
    nodes_compared = ceil_div(max(pipeline.node_view + COMPARE_CLOCKS, tags_read), fold)
    edges_compared = ceil_div(pipeline.edge_view + COMPARE_CLOCKS, fold)
    patterns_passed = max(1, (pipeline.order - pipeline.step_order) // fold)
    simplices_passed = ceil_div(SIMPLEX_CLOCKS, fold)
    jobs = {
        Job.SWEEP: [
            Step("await_patterns", patterns_passed),
            Step("sweep", Length.SWEEP),
            Step("await_sweep", pipeline.sweep_gap + 1),
        ],
        Job.SEED: [
            Step("take_seed"),
            *[Step("join_seed", config.corners - 1)] * config.has_simplices,
            Step("place_seed"),
        ],
        Job.INSERT: _insertion(config, edge_scan, nodes_compared, edges_compared),
        Job.SERVE: [Step("serve"), *[Step("await_limits", _LIMIT_SLOTS)] * config.real_time],
        # After a reset, forgetting outlasts whatever was still on its way.
        Job.CLEAR: [
            Step("forget", nodes_compared + pipeline.sweep_gap),
            Step("clear", config.capacity),
        ],
        Job.PLACE: [Step("wipe"), Step("place")],
        Job.JOIN: [Step("join")],
        Job.READ_NODE: [Step("read_node"), Step("await_node", nodes_compared)],
        Job.NEXT_EDGE: [
            Step("rewind"),
            Step("scan_edges", edge_scan),
            Step("await_edge", edges_compared),
        ],
        Job.ADD_CORNER: [Step("add_corner"), Step("await_added", simplices_passed)],
        Job.READ_CORNER: [Step("read_corner", simplices_passed + 1)],
    }
    absent = [job for command, job in COMMAND_JOBS.items() if command not in commands(config)]
    absent += [Job.INSERT] * (not config.grows)
    absent += [Job.SWEEP] * (not config.grows and not config.has_stamps)
    return {job: steps for job, steps in jobs.items() if job not in absent}


def _insertion(
    config: Config, edge_scan: int | Length, nodes_compared: int, edges_compared: int
) -> list[Step]:
    """The last step is one slot long."""
    pipeline, fold = Pipeline(config), config.fold
    utilities_compared = ceil_div(pipeline.node_view + _UTILITY_CLOCKS, fold)
    finding_q = [
        Step("scan_nodes", Length.SCAN),
        Step("await_q", utilities_compared if config.has_simplices else nodes_compared),
        Step("split_q"),
        Step("start_r"),
    ]
    placing_r = [
        Step("cut_qf"),
        Step("join_rq"),
        Step("join_rf"),
        Step("await_midpoint", max(1, ceil_div(pipeline.node_view, fold) - 2)),
        Step("place_r"),
    ]
    if config.has_simplices:
        simplices_passed = ceil_div(SIMPLEX_CLOCKS, fold)
        return [
            *finding_q,
            Step("await_place", nodes_compared),
            Step("scan_neighbours", edge_scan),
            Step("await_farthest", ceil_div(pipeline.length_view + COMPARE_CLOCKS, fold)),
            Step("weigh_f"),
            Step("await_f", ceil_div(COMPARE_CLOCKS + 3, fold)),
            Step("copy_simplices", Length.SIMPLICES),
            Step("await_copies", simplices_passed + 1),
            *placing_r,
            Step("prune_simplices", Length.SIMPLICES),
            Step("unjoin", Length.EACH),
            Step("await_pruned", simplices_passed),
            Step("rejoin", Length.SIDES),
            Step("await_sides", simplices_passed + 1),
            Step("bury", Length.EACH),
            Step("await_buried", 2),
            Step("end_insertion"),
        ]
    removal = [
        Step("survey", Length.SCAN),
        Step("await_u", utilities_compared),
        Step("drop_u"),
        Step("cut_u", Length.EACH),
        Step("await_orphans", (pipeline.orphan - pipeline.order + pipeline.step_order) // fold),
    ]
    finding_f = [Step("scan_neighbours", edge_scan), Step("await_f", edges_compared)]
    return [*removal * config.has_utility, *finding_q, *finding_f, *placing_r]


def job_slots(config: Config, job: Job, top: int) -> int:
    return steps_slots(config, programs(config).get(job, []), top)


def steps_slots(config: Config, steps: list[Step], top: int) -> int:
    """Their length while `top` is the highest node slot that can be in use."""
    simplices = config.simplices_per_node * (top + 1)
    lengths = {
        Length.SCAN: top // config.fold + 1,
        Length.SWEEP: 2 * (top + 1),
        Length.EACH: top + 1,
        Length.SIMPLICES: ceil_div(simplices, config.fold),
        Length.SIDES: simplices * len(SIDES[config.corners]),
    }
    return sum(lengths[s.slots] if isinstance(s.slots, Length) else s.slots for s in steps)


def first_top(config: Config) -> int:
    """After a clear, scans cover the seeds and the first free slot. Each insertion adds one."""
    return min(config.seeds, config.nodes - 1)
