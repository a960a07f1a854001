"""Carry a learnt net over to another core, other settings or another range."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from neurogas.errors import InputError
from neurogas.golden import Config, Settings
from neurogas.golden.device import Node, State, node_for, perform, read_state, write_state
from neurogas.golden.model import Model
from neurogas.golden.registers import check_settings, restarts, tallies
from neurogas.host.net import Net
from neurogas.host.resolution import MAX_BITS, bits_needed
from neurogas.host.scale import LARGEST, Scale
from neurogas.host.sizing import resized
from neurogas.readers import Dataset


def refitted(net: Net, config: Config, settings: Settings, scale: Scale) -> Net:
    """Where the three are the net's own, this changes no bit."""
    slots = net.state.nodes[-1].slot + 1
    if config.nodes < slots:
        raise InputError(f"the saved net needs a core of at least {slots} nodes")
    if config.nodes != slots and not config.grows:
        raise InputError(f"a net of {config.algorithm} keeps its size, which is {slots} nodes")
    if (config.map_grid, config.adaptive) != (
        net.config.map_grid,
        net.config.adaptive,
    ) and not config.grows:
        raise InputError("a saved net keeps its grid and its kind of distance")
    if config.has_simplices and config.corners != net.config.corners:
        raise InputError(f"the saved net has --simplex {net.config.corners - 1}")
    check_settings(config, settings)
    if len(net.state.simplices) > config.simplices_per_node * config.nodes:
        raise InputError("the saved net's simplices need a core of more nodes")
    # An edge stores the age limit less its age.
    more_life = (settings.age_limit or 0) - (net.settings.age_limit or 0)
    same_positions = not config.has_table and config.list_length >= net.config.list_length
    edges = tuple(
        edge._replace(
            life=min(max(0, edge.life + more_life), config.max_age),
            position=edge.position if same_positions else 0,
        )
        for edge in net.state.edges
    )
    counters = dict(net.state.counters)
    for name, counter in restarts(config).items() if config.grows else ():
        counters[counter] = min(counters[counter], getattr(settings, name))
    if config.has_stamps:
        counters["given_up"] = 0
    state = State(_rescaled_nodes(net, config, scale), edges, counters, net.state.simplices)
    if not (config.has_table or same_positions):
        state = _in_lists(state, config)
    return replace(net, config=config, settings=settings, scale=scale, state=state)


def widened(net: Net, data: Dataset, keep_bits: bool, allow_coarse: bool) -> Net:
    """With a range that also holds `data`. Up to 16 bits, the cells stay as fine."""
    old, bits = net.scale, net.config.input_bits
    if old.holds(data.points, bits).all():
        return net
    if not (np.abs(data.points) <= LARGEST / 4).all():
        raise InputError(f"{data.name} has a value beyond ±{LARGEST / 4:g}")
    both = np.vstack([net.nodes, data.points.min(axis=0), data.points.max(axis=0)])
    lows, highs = both.min(axis=0), both.max(axis=0)
    # With room to spare, so that data which drifts does not rescale the net on every call.
    box = lows - (highs - lows) / 8, highs + (highs - lows) / 8
    growth = Scale.covering(*box, bits, old.factors).step / old.step
    wider = (
        bits
        if keep_bits
        else min(MAX_BITS, bits + math.ceil(math.log2(max(1, min(growth, 2**MAX_BITS)))))
    )
    scale = Scale.covering(*box, wider, old.factors, old.unit_length)
    coarse = scale.step > old.step and bits_needed(net.nodes, scale, wider, len(net.nodes)) != wider
    if coarse and not allow_coarse:
        farthest = int(np.abs(old.in_steps(data.points)).max(axis=1).argmax())
        raise InputError(
            f"{data.name}: {data.locate(farthest)} lies so far from the net that {wider} bits "
            "are too coarse for both; remove any outliers, fit anew, or set allow_coarse"
        )
    return refitted(net, resized(net.config, input_bits=wider), net.settings, scale)


def _in_lists(state: State, config: Config) -> State:
    model = Model(config)
    perform(model, write_state(state))
    listed = perform(model, read_state(config))
    if lost := len(state.edges) - len(listed.edges):
        raise InputError(
            f"lists of {config.list_length} neighbours have no room for {lost:,} of the saved "
            "net's edges; raise --neighbours"
        )
    return listed


def _rescaled_nodes(net: Net, config: Config, scale: Scale) -> tuple[Node, ...]:
    weights = [node.weights for node in net.state.nodes]
    if (scale, config.fraction_bits) != (net.scale, net.config.fraction_bits):
        weights = scale.weights(net.nodes, config)
    growth = (Fraction(net.scale.step) / Fraction(scale.step)) ** 2

    def rescaled(node: Node, row: tuple[int, ...]) -> Node:
        # The wins of Growing Cell Structures have no unit.
        names = tallies(config)[: 1 + config.has_margin]
        most = 2**config.error_bits - 1
        sums = {name: min(int(getattr(node, name) * growth), most) for name in names}
        return node_for(config, node, weights=row, **sums)

    return tuple(map(rescaled, net.state.nodes, weights, strict=True))
