"""Timing reports: a routed core's clock, and what the cycle model makes of it."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from neurogas.boards import flow
from neurogas.boards.board import Board, Pin
from neurogas.boards.cycles import cycles_per_pattern, fifo_depths, worst_case_cycles, worst_cases
from neurogas.boards.estimate import estimate
from neurogas.boards.families import Family
from neurogas.boards.paths import longest_paths
from neurogas.errors import InputError, ToolError
from neurogas.golden import Config, Settings
from neurogas.golden.config import OWNERS
from neurogas.golden.design import Design
from neurogas.golden.pipeline import Pipeline
from neurogas.hdl.export import design_verilog, rtl_sha256
from neurogas.tools import sha256

_METHOD = (
    "The clock is from static timing after place and route, with a register on every port. "
    "Cycle counts are from the cycle model, over insert_every patterns for each node, or "
    "over a million where a schedule has none. "
    "Rates and times are derived from the two. Nothing here was measured on a board."
)


def measure(
    design: Design,
    board: Board,
    *,
    preset: str | None = None,
    seeds: Sequence[int] = (1,),
    tight: bool = False,
    sensor_mhz: float | None = None,
    progress: Callable[[str], None] = lambda message: None,
) -> dict[str, Any]:
    """The report of the best seed. `design` is already fitted to `board`."""
    if not board.family.nextpnr:
        raise InputError(f"only Vivado can time {board.name}; `build` writes a project for it")
    progress("Synthesising")
    synthesised = flow.synthesise_design(design, board.family)
    clock, _ = routed_clock(synthesised, board, seeds, tight, progress)
    return {
        "preset": preset,
        "board": board.name,
        "interface": design.interface,
        **rates(design.config, board, clock["fmax_mhz"], sensor_mhz),
        **clock,
        "estimate": estimate(design.config, board.family),
        **hashes(design),
        "method": _METHOD,
    }


def rates(
    config: Config, board: Board, mhz: float, sensor_mhz: float | None = None
) -> dict[str, Any]:
    """The part of a report that follows from a clock."""
    settings = Settings.of(config)
    cycles = cycles_per_pattern(config, settings)
    exact = cycles_per_pattern(config, replace(settings, lag=0))
    latency = Pipeline(config).winner_latency
    return {
        "part": board.part,
        "algorithm": config.algorithm,
        "real_time": config.real_time,
        "nodes": config.nodes,
        **{name: getattr(config, name) for name in OWNERS if getattr(config, name)},
        "dimensions": config.dimensions,
        "lanes": config.built_lanes,
        "lag": settings.lag,
        "insert_every": settings.insert_every,
        "cycles_per_pattern": round(cycles, 4),
        "patterns_per_s": round(mhz * 1e6 / cycles),
        "cycles_per_pattern_lag_0": round(exact, 4),
        "patterns_per_s_lag_0": round(mhz * 1e6 / exact),
        "winner_latency_cycles": latency,
        "winner_latency_ns": round(latency * 1000 / mhz, 1),
        "worst_case_cycles": worst_case_cycles(config),
        "worst_cases": {
            name: {"cycles": clocks, "ns": round(clocks * 1000 / mhz, 1)}
            for name, clocks in worst_cases(config).items()
        },
        "fifo_depths": fifo_depths(config, settings, mhz, sensor_mhz),
        "config": asdict(config),
    }


def routed_clock(
    synthesised: Path,
    board: Board,
    seeds: Sequence[int],
    tight: bool,
    progress: Callable[[str], None],
    pins: Mapping[str, Pin] | None = None,
) -> tuple[dict[str, Any], Path]:
    """The part of a report that place and route decides, and the best seed's folder."""
    family = board.family
    _check_modes(synthesised, family)
    for name, used in flow.resources(flow.pack(synthesised, board, pins), family).items():
        if used > board.capacity[name]:
            raise ToolError(
                f"the core needs {used:,} {name.replace('_', ' ')}, and {board.name} has "
                f"{board.capacity[name]:,}; give fewer --lanes"
            )
    results = []
    for seed in seeds:
        progress(f"Placing and routing with seed {seed}; a full ECP5 85F takes 15 minutes or more")
        routed = flow.route(synthesised, board, seed, pins, tight)
        progress("Timing every path")
        path, *others = longest_paths(flow.delays(routed), family.bounds)
        for other in others:
            if other.ns > 1000 / board.oscillator_mhz:
                raise ToolError(f"the path from {other.start} is too slow for the oscillator")
        # Beside the core's clock there is at most the UART's, whose paths are far shorter.
        claimed = min(clock["achieved"] for clock in flow.report(routed)["fmax"].values())
        # Rounded down, so that no report is faster than its design.
        mhz = int(100 * min(claimed, 1000 / path.ns)) / 100
        results.append((mhz, seed, claimed, path, routed))
    mhz, seed, claimed, path, routed = max(results)
    return {
        "fmax_mhz": mhz,
        "nextpnr_fmax_mhz": round(claimed, 2),
        "seed": seed,
        "tight": tight,
        "fmax_mhz_by_seed": {str(result[1]): result[0] for result in results},
        "critical_path": {"ns": path.ns, "from": path.start, "to": path.end},
        "timed_endpoints": path.endpoints,
        "multipliers": family.multipliers,
        "bounds": [bound._asdict() for bound in family.bounds],
        "resources": flow.resources(routed, family),
        "capacity": dict(board.capacity),
        "tools": flow.tool_versions(family),
        "tool_seconds": round(flow.seconds(routed)),
    }, routed


def hashes(design: Design) -> dict[str, str]:
    wrapped = {} if design.is_bare else {"wrapped_sha256": sha256(design_verilog(design))}
    return {"rtl_sha256": rtl_sha256(design.config), **wrapped}


def _check_modes(synthesised: Path, family: Family) -> None:
    if not family.modes:
        return
    modules = json.loads((synthesised / flow.NETLIST).read_bytes())["modules"]
    for cell in (cell for module in modules.values() for cell in module["cells"].values()):
        for kind, parameter, timed in family.modes:
            for name, value in cell["parameters"].items() if cell["type"] == kind else ():
                if re.fullmatch(parameter, name) and value.strip().lstrip("0") != timed:
                    raise ToolError(f"a {kind} has {name} = {value}, which nextpnr does not time")
