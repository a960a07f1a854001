"""The resources that synthesis will give a core, in milliseconds."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from neurogas.boards.families import Family
from neurogas.boards.inventory import Ram, rams, relatives_sizes, sizes
from neurogas.golden.config import MAX_TABLE_NODES, Config, ceil_div
from neurogas.golden.design import Design
from neurogas.golden.registers import ADDRESS_BITS, DATA_BITS
from neurogas.golden.station import Station
from neurogas.hdl.block import BLOCK_RAM_DEPTH, ram_depth
from neurogas.hdl.loader import start_up_words
from neurogas.hdl.replay import draws_serially

#: For each family and kind of logic, what one of each of `terms` costs. `calibrate` writes it.
COSTS = Path(__file__).with_name("costs.json")
#: Without RAM in its LUTs, Yosys takes a block RAM to be worth this many flip-flops.
_FLIP_FLOPS_PER_BLOCK = 64
#: Mostly its two multipliers in logic.
_SAMPLER_LOGIC = 3000
#: Less the winners' queue and the harness, which the estimate of a core includes.
_STATION_LOGIC, _MULTIPLIER_ROW_LOGIC = 300, 65
_LARGE_RAM_WORDS = 16_384


def estimate(config: Config, family: Family) -> dict[str, int]:
    amounts = terms(config, family)
    logic = {
        resource: round(sum(cost * amounts[term] for term, cost in costs.items()))
        for resource, costs in _costs()[family.costs].items()
    }
    blocks = sum(ram.copies * _blocks(ram, family) for ram in rams(config))
    hard = {"block_rams": blocks, "multipliers": config.hard_squarers}
    return dict.fromkeys(family.cells, 0) | logic | hard


def estimate_wrapper(design: Design, family: Family) -> dict[str, int]:
    """What a sampler and a start-up ROM add. AXI's logic is within the error of `estimate`."""
    config, memories = design.config, []
    if design.sampler:
        depth = 2 * ram_depth(design.sampler)
        memories.append(Ram(config.pattern_bits, depth))
    if design.state and not design.frozen:
        memories.append(Ram(ADDRESS_BITS + DATA_BITS, len(start_up_words(design))))
    logic = _SAMPLER_LOGIC + 12 * config.dimensions * config.input_bits if design.sampler else 0
    blocks = sum(_blocks(ram, family) for ram in memories)
    return {"luts": logic, "flip_flops": logic, "block_rams": blocks}


def estimate_station(station: Station, family: Family) -> dict[str, int]:
    needs, store = (
        estimate(station.config, family),
        Ram(station.config.pattern_bits, station.samples),
    )
    logic = _STATION_LOGIC + 3 * store.width
    logic += 0 if draws_serially(station) else _MULTIPLIER_ROW_LOGIC * station.samples.bit_length()
    for resource in needs.keys() & {"luts", "flip_flops"}:
        needs[resource] += logic
    if station.store_style == "block":
        needs["block_rams"] += _blocks(store, family)
    else:
        needs["large_rams"] = ceil_div(store.width, 16) * ceil_div(store.depth, _LARGE_RAM_WORDS)
    return needs


def estimate_frozen(config: Config, family: Family) -> dict[str, int]:
    """An upper bound: the logic of a learning core with one node to a lane, and the ROMs."""
    lanes = min(max(2, config.built_lanes), MAX_TABLE_NODES)
    needs = estimate(replace(config, nodes=lanes, lanes=lanes, neighbours=lanes - 1), family)
    rom = Ram(1 + config.dimensions * config.input_bits, config.fold)
    blocks = _blocks(rom, family) if config.fold >= BLOCK_RAM_DEPTH else 0
    needs["luts"] += 0 if blocks else lanes * rom.width * ceil_div(config.fold, 8)
    tables = ceil_div(config.squarers - config.hard_squarers, 2) * (config.soft_squares == "table")
    return needs | {"block_rams": config.built_lanes * blocks + tables}


def terms(config: Config, family: Family) -> dict[str, int]:
    small = [ram for ram in rams(config) if not _blocks(ram, family) and not ram.table]
    large = [ram for ram in rams(config) if _blocks(ram, family)]
    rows = 16 if family.has_lut_ram else 1
    return (
        sizes(config)
        | relatives_sizes(config)
        | {
            "small_ram_bits": sum(
                r.copies * r.width * ceil_div(ram_depth(r.depth), rows) for r in small
            ),
            "small_ram_width": sum(ram.copies * ram.width for ram in small),
            "block_ram_width": sum(ram.copies * ram.width for ram in large),
            # Words that span several blocks in depth need a multiplexer.
            "deep_ram_bits": sum(
                r.copies * r.width * (ram_depth(r.depth) // family.ram_bits) for r in large
            ),
        }
    )


def _blocks(ram: Ram, family: Family) -> int:
    """0 for a RAM that is made of logic."""
    depth = ram_depth(ram.depth)
    widths = family.ram_widths[: -1 if ram.dual and family.has_lut_ram else None]
    blocks = min(
        ceil_div(ram.width * ceil_div(depth, family.ram_bits >> level), width)
        for level, width in enumerate(widths)
    )
    if depth >= BLOCK_RAM_DEPTH:
        return blocks * (2 if ram.table and ram.dual and not family.has_lut_ram else 1)
    # Reading the word being written takes logic around such a block.
    saved = ram.width * (ram.depth - 2 * ram.dual)
    worth_it = not family.has_lut_ram and saved > _FLIP_FLOPS_PER_BLOCK * blocks
    return blocks if worth_it else 0


@cache
def _costs() -> dict[str, dict[str, dict[str, float]]]:
    return json.loads(COSTS.read_bytes())
