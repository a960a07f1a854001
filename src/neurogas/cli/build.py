"""`neurogas build`."""

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from neurogas.cli import cores, options, values
from neurogas.cli.output import json_file, report, say, stages
from neurogas.cli.timing import check_tight, summary
from neurogas.errors import InputError

if TYPE_CHECKING:
    from neurogas.boards.board import Board
    from neurogas.golden.station import Station

Result = tuple[dict[str, Any], list[str]]


def build(
    core: cores.HardwareOptions,
    board: Annotated[str, Option(metavar="B", help="The board to build for.")],
    program: Annotated[
        bool, Option("--program", help="Then load the bitstream, with openFPGALoader.")
    ] = False,
    samples: options.Store = None,
    clock: Annotated[
        str | None,
        Option(metavar="F", help="At most this, as in 100MHz.  [default: what timing allows]"),
    ] = None,
    link_pins: Annotated[
        str | None, Option(metavar="RX,TX", help="The FPGA's pins for the serial link.")
    ] = None,
    seeds: options.Seeds = "1",
    tight: options.Tight = False,
    out: options.Out = Path(),
    as_json: options.Json = False,
) -> None:
    """Make a bitstream: the core with a serial link, a store and a self-test."""
    check_tight(tight, board)
    config = core.config()
    target, placements = cores.board_named(board), values.wholes("--seed", seeds)
    mhz = None if clock is None else values.megahertz(clock)
    if link_pins is not None:
        target = _relinked(target, link_pins)
    station, name = cores.station(config, core.preset, target, samples)
    stem = cores.file_stem(config, name, board)
    fields: dict[str, Any] = {"preset": name, "board": board, "samples": station.samples}
    if target.family.nextpnr:
        fields, lines = _bitstream(
            station, target, fields, out / stem, mhz, placements, tight, program
        )
    elif program:
        raise InputError(f"--program needs a bitstream, and only Vivado makes one for {board}")
    elif placements != [1]:
        raise InputError(f"--seed is for nextpnr, which does not know {board}")
    else:
        fields, lines = _project(station, target, fields, out / stem, mhz)
    size = f"Core     {cores.in_words(station.config)}, {station.samples:,} samples"
    report(fields, [size, *lines, *(f"Wrote    {path}" for path in fields["files"])], as_json)


def _bitstream(
    station: Station,
    board: Board,
    fields: dict[str, Any],
    stem: Path,
    mhz: float | None,
    seeds: list[int],
    tight: bool,
    program: bool,
) -> Result:
    from neurogas.boards import build
    from neurogas.boards.bitstream import PACKERS
    from neurogas.host.files import check_writable, write_files

    started = time.monotonic()
    names = [stem.name + PACKERS[board.family.name].suffix, f"{stem.name}-build.json"]
    check_writable(stem.parent, names)
    if program:
        build.require_loader()
    try:
        with stages() as stage:
            built, packed = build.build(
                station, board, mhz=mhz, seeds=seeds, tight=tight, progress=stage
            )
    except build.MissedTiming as error:
        say(f"neurogas: {error}")
        raise Exit(1) from error
    fields = fields | built
    files = write_files(stem.parent, {names[0]: packed, names[1]: json_file(fields)})
    if program:
        say(f"Loading {files[0]}")
        build.program(board, Path(files[0]))
    fields |= {"bitstream": files[0], "files": files, "programmed": program}
    fields["total_s"] = time.monotonic() - started
    timing, *others = summary(fields)
    return fields, [timing, f"PLL      {fields['clock_mhz']:g} MHz", *others]


def _project(
    station: Station, board: Board, fields: dict[str, Any], folder: Path, mhz: float | None
) -> Result:
    from neurogas.boards import vivado
    from neurogas.boards.build import tuning
    from neurogas.export.manifest import write_export
    from neurogas.host.files import check_writable

    chosen = tuning(board, mhz or board.family.goal_mhz)
    check_writable(folder, [vivado.SCRIPT])
    files = write_export(folder, "neurogas", vivado.project(station, board, chosen))
    fields = fields | {"bitstream": None, "clock_mhz": float(chosen.mhz), "fmax_mhz": None}
    fields |= {"files": files, "notes": [vivado.UNTRIED]}
    return fields, [
        f"Project  for {fields['clock_mhz']:g} MHz. {vivado.UNTRIED}",
        f"Next     {vivado.COMMAND}",
    ]


def _relinked(board: Board, text: str) -> Board:
    from neurogas.boards.board import Serial

    link = Serial(*values.link_pins(text))
    if any(site.isdecimal() != board.oscillator.site.isdecimal() for site in link):
        raise InputError(f"--link-pins: {board.name}'s pins have names like {board.links[0].rx}")
    for pin in (board.oscillator, board.button, *board.leds):
        if pin.site in link:
            raise InputError(f"--link-pins: {pin.site} is {board.name}'s oscillator, button or LED")
    return replace(board, links=(link,))
