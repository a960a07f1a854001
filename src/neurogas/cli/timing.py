"""`neurogas timing`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from neurogas.cli import cores, options, values
from neurogas.cli.output import json_file, report, stages
from neurogas.errors import InputError


def timing(
    core: cores.HardwareOptions,
    board: options.Board = None,
    interface: Annotated[
        options.Interface, Option(help="Time the bare core, or the core in its AXI wrapper.")
    ] = options.Interface.STREAM,
    seeds: options.Seeds = "1",
    tight: options.Tight = False,
    sensor_rate: options.SensorRate = None,
    check: Annotated[
        bool, Option("--check", help="Only name the shipped reports whose core has changed.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Also save the report as PRESET-BOARD.json.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Place and route the core; report its clock, latency and rate."""
    if check:
        return _check(as_json)
    if board is None:
        raise InputError("timing needs --board, or --check")
    check_tight(tight, board)
    config = core.config()
    sensor = None if sensor_rate is None else values.megahertz(sensor_rate, "--sensor-rate")
    unchanged = cores.preset_of(config, core.preset)
    placements, config = values.wholes("--seed", seeds), cores.fitted(config, board)

    from neurogas.boards.timing import measure
    from neurogas.golden.design import Design
    from neurogas.host.files import check_writable, write_files

    name = f"{cores.file_stem(config, unchanged, board)}{'-axi' * (interface == 'axi')}.json"
    if out:
        check_writable(out, [name])
    design = Design(config, interface.value)
    with stages() as stage:
        fields = measure(
            design,
            cores.board_named(board),
            preset=unchanged,
            seeds=placements,
            tight=tight,
            sensor_mhz=sensor,
            progress=stage,
        )
    lines = [f"Core     {cores.in_words(config)}", *summary(fields)]
    if out:
        (path,) = write_files(out, {name: json_file(fields)})
        lines.append(f"Wrote    {path}")
    report(fields, lines, as_json)


def check_tight(tight: bool, board: str) -> None:
    if tight and cores.board_named(board).family.name != "ecp5":
        raise InputError(f"--tight is for an ECP5, which {board} does not have")


def _check(as_json: bool) -> None:
    from neurogas.boards.shipped import stale_reports

    verdicts = stale_reports()
    stale = [name for name, changed in verdicts.items() if changed]
    lines = [f"{'STALE' if name in stale else 'Fresh'}  {name}" for name in verdicts]
    report({"passed": not stale, "stale": stale, "checked": list(verdicts)}, lines, as_json)
    if stale:
        raise Exit(1)


def summary(fields: dict[str, Any]) -> list[str]:
    from neurogas.boards.cycles import WORST_CASES

    worst = (
        f"Worst    {WORST_CASES[name]}: {case['cycles']:,} clocks, {case['ns']:,} ns"
        for name, case in fields["worst_cases"].items()
    )
    depths = (
        f"{fifo['depth'] or 'none is enough'} at {fifo['patterns_per_s'] / 1e6:.3g} M patterns/s"
        for fifo in fields["fifo_depths"]
    )
    used = (
        f"{count:,} of {fields['capacity'][name]:,} {name.replace('_', ' ')}"
        for name, count in fields["resources"].items()
    )
    return [
        f"Clock    {fields['fmax_mhz']} MHz on {fields['part']}, from static timing",
        f"Rate     {fields['patterns_per_s'] / 1e6:.2f} M patterns/s at lag {fields['lag']}, "
        f"{fields['patterns_per_s_lag_0'] / 1e6:.2f} M at lag 0",
        f"Winner   {fields['winner_latency_cycles']} clocks, {fields['winner_latency_ns']} ns; "
        f"at worst {fields['worst_case_cycles']:,} clocks",
        *worst,
        f"FIFO     {', '.join(depths)}",
        f"Uses     {', '.join(used)}",
    ]
