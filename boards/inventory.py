"""What a core is made of, counted from its configuration without building it."""

from collections.abc import Iterator
from typing import NamedTuple

from neurogas.golden.config import Config, ceil_div
from neurogas.golden.pipeline import FAN, Pipeline
from neurogas.hdl.bank import ring_clocks
from neurogas.hdl.block import delay_is_ram, groups
from neurogas.hdl.queue import LANES_PER_RAM

#: Yosys makes a smaller table of squares from logic.
_LEAST_TABLE_BITS = 8


class Ram(NamedTuple):
    width: int
    depth: int
    copies: int = 1
    #: It has two read ports, or reads the word being written.
    dual: bool = False


def _delays(config: Config) -> Iterator[tuple[int, int]]:
    """The width and the clocks of each of a lane's delay lines."""
    pipeline, fold = Pipeline(config), config.fold
    yield config.dimensions * config.weight_bits, ring_clocks(config)
    yield 1, fold
    yield config.list_length.bit_length(), fold
    if config.has_table:
        yield config.stamp_bits, fold
        yield 1, pipeline.sweep_gap * fold - 4
        yield 2, pipeline.rows - pipeline.table_address - 4


def rams(config: Config) -> Iterator[Ram]:
    lanes, pending = range(config.built_lanes), config.max_lag + 1
    for width, clocks in _delays(config):
        if delay_is_ram(width, clocks, len(lanes)):
            yield from (Ram(width * len(group), clocks) for group in groups(lanes, FAN))
    if config.has_table:
        yield Ram(config.stamp_bits + 1, config.capacity * config.fold, len(lanes), dual=True)
        yield Ram(config.stamp_bits, config.nodes, 2)
    else:
        yield Ram(1 + config.index_bits + config.age_bits, config.nodes, config.list_length)
    yield Ram(config.error_bits, config.nodes)
    yield Ram(config.dimensions * config.input_bits, pending)
    yield from (Ram(2 * len(some), pending * config.fold) for some in groups(lanes, LANES_PER_RAM))
    winners = 1 + 2 * (config.nodes - 1).bit_length() + config.distance_bits
    yield Ram(winners, Pipeline(config).winner_credits - 1)
    if config.soft_squares == "table" and config.input_bits >= _LEAST_TABLE_BITS:
        tables = ceil_div(config.squarers - config.hard_squarers, 2)
        yield Ram(2 * config.input_bits - 2, 2**config.input_bits, tables, dual=True)


def sizes(config: Config) -> dict[str, int]:
    """Numbers that the logic of some part of the core is proportional to."""
    lanes, axes, bits = config.built_lanes, config.dimensions, config.input_bits
    weights, folded = lanes * axes * config.weight_bits, config.fold > 1
    soft, in_tables = config.squarers - config.hard_squarers, config.soft_squares == "table"
    table_lanes, banks = (lanes, 0) if config.has_table else (0, config.list_length)
    delays = [(w, c) for w, c in _delays(config) if not delay_is_ram(w, c, lanes)]
    return {
        "control": 1,
        "window_bits": axes * config.weight_bits,
        "error_bits": config.error_bits,
        "index_bits": config.index_bits,
        "lanes": lanes,
        "weight_bits": weights,
        "folded_weight_bits": weights * folded,
        "rate_bits": lanes * axes * sum(config.weight_bits - k for k in config.rate_shifts[1:]),
        "broadcast_bits": ceil_div(lanes, FAN) * (lanes > FAN) * axes * config.weight_bits,
        "delay_bits": lanes * sum(width * clocks for width, clocks in delays),
        "hard_square_bits": config.hard_squarers * bits,
        "table_square_bits": soft * bits * in_tables,
        "logic_square_bits": soft * bits * bits * (not in_tables),
        "sum_bits": lanes * (axes - 1) * config.distance_bits,
        "tree_bits": (lanes - 1) * config.distance_bits,
        "slot_bits": folded * config.distance_bits,
        "stamp_bits": table_lanes * config.stamp_bits,
        "address_bits": table_lanes * (config.capacity * config.fold).bit_length(),
        "bank_bits": banks * (config.index_bits + config.age_bits),
        "crossings": banks * lanes,
        "decoders": banks * min(lanes, 2 ** ceil_div(config.index_bits, 2)),
    }
