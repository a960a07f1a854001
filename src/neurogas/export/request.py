"""From a user's choices to what is exported."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from neurogas.errors import InputError
from neurogas.golden import Config, Settings
from neurogas.golden.config import MAX_TABLE_NODES, OWNERS
from neurogas.golden.design import Design
from neurogas.golden.device import Node, State, empty_state
from neurogas.golden.ramps import DEFAULT_SCHEDULE, Course
from neurogas.host.net import Net
from neurogas.host.prepare import range_box, rescheduled
from neurogas.host.refit import refitted
from neurogas.host.scale import Scale
from neurogas.host.sizing import able_to_hold, resized

#: Behind a sampler, a net is ready after this many clocks: 21 ms at 100 MHz, within one frame.
_FILLING_CLOCKS = 2**21


def trained(
    design: Design, net: Net, changes: Mapping[str, int], course: Mapping[str, Any]
) -> Design:
    """`design`, going on from `net` with `changes` to its settings, and any new `course`."""
    settings, config = (
        replace(net.settings, **changes),
        able_to_hold(design.config, changes, course),
    )
    net = refitted(net, config, settings, net.scale)
    net = rescheduled(net, DEFAULT_SCHEDULE, course) if course else net
    return replace(design, config=config, settings=net.settings, state=_without_gaps(net.state))


def frozen(design: Design, net: Net) -> Design:
    if net.config.adaptive:
        raise InputError("a --frozen core has the plain distance, and this net's is adaptive")
    nodes = tuple(Node(node.slot, node.weights, 0) for node in _without_gaps(net.state).nodes)
    # It has no edges, so neighbour lists must not set its rate.
    neighbours = len(nodes) - 1 if len(nodes) <= MAX_TABLE_NODES else None
    plain = replace(
        design.config, algorithm="gng", **{name: vars(Config())[name] for name in OWNERS}
    )
    config = replace(resized(plain, nodes=len(nodes)), neighbours=neighbours)
    state = State(nodes, (), empty_state(config, Settings.of(config)).counters | {"seeded": 2})
    return replace(design, config=config, state=state, frozen=True)


def _without_gaps(state: State) -> State:
    """Winners are then rows of the saved `nodes`."""
    rows = {node.slot: row for row, node in enumerate(state.nodes)}
    nodes = tuple(node._replace(slot=rows[node.slot]) for node in state.nodes)
    edges = tuple(edge._replace(low=rows[edge.low], high=rows[edge.high]) for edge in state.edges)
    simplices = tuple(tuple(rows[corner] for corner in corners) for corners in state.simplices)
    return State(nodes, edges, state.counters, simplices)


def untrained(design: Design, changes: Mapping[str, int], course: Mapping[str, Any]) -> Design:
    config, usual = design.config, {}
    if design.sampler and config.grows:
        in_time = max(1, _FILLING_CLOCKS // (config.fold * config.nodes))
        usual["insert_every"] = min(Settings.of(config).values["insert_every"], in_time)
    elif design.sampler or course:
        patterns = (
            min(DEFAULT_SCHEDULE, _FILLING_CLOCKS // config.fold)
            if design.sampler
            else DEFAULT_SCHEDULE
        )
        usual = replace(Course.usual(config, patterns), **course).settings
    if not usual and not changes:
        return design
    return replace(design, settings=Settings.of(config, **{**usual, **changes}))


def scale_of(config: Config, bounds: Sequence[tuple[float, float]] | None) -> Scale:
    """Without bounds, a value is its own fixed-point number."""
    bounds = bounds or [(0, 2**config.input_bits - 1)]
    return Scale.covering(*range_box(bounds, config.dimensions, "the core"), config.input_bits)
