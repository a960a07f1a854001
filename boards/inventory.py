"""What a core is made of, counted from its configuration without building it."""

from collections.abc import Iterator
from typing import NamedTuple

from neurogas.golden import ramps
from neurogas.golden.config import SHIFT_BITS, Config, ceil_div
from neurogas.golden.pipeline import FAN, Pipeline
from neurogas.golden.registers import DATA_BITS, tags
from neurogas.hdl.bank import ring_clocks
from neurogas.hdl.block import delay_is_ram, groups
from neurogas.hdl.layouts import move_bits, tags_layout
from neurogas.hdl.queue import lanes_per_ram

#: Yosys makes a smaller table of squares from logic.
_LEAST_TABLE_BITS = 8


class Ram(NamedTuple):
    width: int
    depth: int
    copies: int = 1
    #: It has two read ports, or reads the word being written.
    dual: bool = False
    #: A ROM, whose second port needs a second copy where block RAMs have only one.
    table: bool = False


def _delays(config: Config) -> Iterator[tuple[int, int]]:
    """The width and the clocks of each of a lane's delay lines."""
    pipeline, fold = Pipeline(config), config.fold
    yield config.dimensions * config.weight_bits, ring_clocks(config)
    yield 1, fold
    if config.grows and config.ages:
        yield config.list_length.bit_length(), fold
    if config.has_stamps:
        yield config.stamp_bits, fold
        yield 1, pipeline.sweep_gap * fold - 4
    if config.grows and config.has_table:
        yield 2, pipeline.rows - pipeline.table_address - 4
    if config.pins and not config.has_one_mover:
        yield SHIFT_BITS, fold
    if config.adaptive:
        yield config.dimensions * DATA_BITS, fold - config.factor_clocks + 1
    if not config.grows and not config.has_one_mover:
        yield move_bits(config), pipeline.queue_write - 2 - pipeline.exponents


def rams(config: Config) -> Iterator[Ram]:
    lanes, pending = range(config.built_lanes), config.max_lag + 1
    for width, clocks in _delays(config):
        if delay_is_ram(width, clocks, len(lanes)):
            yield from (Ram(width * len(group), clocks) for group in groups(lanes, FAN))
    if config.has_edges and config.has_table:
        entry = config.stamp_bits * config.ages + 1
        yield Ram(entry, config.capacity * config.fold, len(lanes), dual=True)
        yield Ram(config.stamp_bits, config.nodes, 2 * config.ages)
    elif config.has_edges:
        yield Ram(1 + config.index_bits + config.age_bits, config.nodes, config.list_length)
    yield Ram(config.error_bits, config.nodes, config.grows + config.has_utility)
    if config.has_one_mover:
        node = config.dimensions * config.weight_bits
        yield from (Ram(node, config.nodes), Ram(1 + config.index_bits + node, pending))
    else:
        yield Ram(config.dimensions * config.input_bits, pending)
        for some in groups(lanes, lanes_per_ram(config)):
            yield Ram(move_bits(config) * len(some), pending * config.fold)
    winners = 1 + 2 * (config.nodes - 1).bit_length() + config.distance_bits
    yield Ram(winners, Pipeline(config).winner_credits - 1)
    if config.soft_squares == "table" and config.root_bits >= _LEAST_TABLE_BITS:
        tables = ceil_div(config.squarers - config.hard_squarers, 2)
        yield Ram(2 * config.root_bits - 2, 2**config.root_bits, tables, dual=True)
    yield from _of_relatives(config)


def _of_relatives(config: Config) -> Iterator[Ram]:
    if config.has_simplices:
        yield Ram(config.corners * config.index_bits, config.simplices_per_node * config.nodes)
        yield Ram(1, config.capacity)
    if tags(config):
        yield Ram(tags_layout(config).size, config.capacity)
    if config.has_grid:
        yield Ram(config.index_bits + 2, config.nodes, table=True)
    if config.has_grid or config.has_ranks:
        levels = len(ramps.levels(config)) if config.has_grid else 2 << config.index_bits
        for width, depth in ((10, levels), (8, len(ramps.exponents(config)))):
            yield Ram(width, depth, ceil_div(config.built_lanes, 2), dual=True, table=True)


def _moved_bits(config: Config) -> int:
    movers = 1 if config.has_one_mover else config.built_lanes
    return movers * config.dimensions * config.weight_bits


def relatives_sizes(config: Config) -> dict[str, int]:
    """As `sizes`, for the parts that Growing Neural Gas does not have."""
    lanes, axes, scheduled = config.built_lanes, config.dimensions, not config.grows
    weights, keys = _moved_bits(config), config.capacity * config.distance_bits
    return {
        "ramps": scheduled * (1 + config.has_grid + 2 * config.has_ranks),
        "shift_bits": weights * scheduled,
        "repelled_bits": weights * config.has_labels,
        "loaded_bits": lanes * weights * config.has_one_mover,
        "waiting_bits": axes * config.input_bits * config.has_one_mover,
        "exponent_lanes": lanes * (config.has_grid or config.has_ranks),
        "ranked_bits": keys * config.has_ranks,
        "compared_bits": keys * lanes * config.has_ranks,
        "factor_axes": lanes * axes * config.adaptive,
        "utility_bits": config.error_bits * config.has_utility,
        "corner_bits": config.corners * config.index_bits * config.has_simplices,
        "length_bits": axes * config.input_bits**2 * config.has_simplices,
    }


def sizes(config: Config) -> dict[str, int]:
    """Numbers that the logic of some part of the core is proportional to."""
    lanes, axes, bits = config.built_lanes, config.dimensions, config.root_bits
    weights, folded = lanes * axes * config.weight_bits, config.fold > 1
    soft, in_tables = config.squarers - config.hard_squarers, config.soft_squares == "table"
    table_lanes, banks = (
        (lanes * config.has_edges, 0) if config.has_table else (0, config.list_length)
    )
    delays = [(w, c) for w, c in _delays(config) if not delay_is_ram(w, c, lanes)]
    return {
        "control": 1,
        "window_bits": axes * config.weight_bits,
        "error_bits": config.error_bits * config.grows,
        "index_bits": config.index_bits,
        "lanes": lanes,
        "weight_bits": _moved_bits(config),
        "folded_weight_bits": weights * folded,
        "rate_bits": config.grows
        * lanes
        * axes
        * sum(config.weight_bits - k for k in config.rate_shifts[1:]),
        "broadcast_bits": ceil_div(lanes, FAN) * (lanes > FAN) * axes * config.weight_bits,
        "delay_bits": lanes * sum(width * clocks for width, clocks in delays),
        "hard_square_bits": config.hard_squarers * bits,
        "table_square_bits": soft * bits * in_tables,
        "logic_square_bits": soft * bits * bits * (not in_tables),
        "sum_bits": lanes * (axes - 1) * config.distance_bits,
        "tree_bits": (lanes - 1) * config.distance_bits,
        "slot_bits": folded * config.distance_bits,
        "stamp_bits": table_lanes * config.stamp_bits * config.ages,
        "address_bits": table_lanes * (config.capacity * config.fold).bit_length(),
        "bank_bits": banks * (config.index_bits + config.age_bits),
        "crossings": banks * lanes,
        "decoders": banks * min(lanes, 2 ** ceil_div(config.index_bits, 2)),
    }
