"""From a station to a bitstream whose clock its timing allows, and into the board."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from neurogas.boards import flow, timing, top
from neurogas.boards.bitstream import bitstream
from neurogas.boards.board import Board
from neurogas.boards.pll import Tuning
from neurogas.errors import InputError, ToolError
from neurogas.golden.design import Design
from neurogas.golden.link import BAUD, LEAST_BIT_CLOCKS
from neurogas.golden.station import Station
from neurogas.tools import run_tool, sha256

#: The share of the routed clock that is used. nextpnr allows nothing for a PLL's jitter.
MARGIN = 0.98
LOADER = "openFPGALoader"
_METHOD = (
    "fmax_mhz is from static timing after place and route of the whole bitstream, and clock_mhz is "
    "what its PLL is set to. Cycle counts are from the cycle model, over insert_every patterns for "
    "each node. Rates and times are derived from those and clock_mhz. It has not run on a board."
)


class MissedTiming(ToolError):
    """The design is too slow for the clock that was asked for."""


def tuning(board: Board, most_mhz: float) -> Tuning:
    """The PLL's fastest clock up to `most_mhz`."""
    found = board.family.pll.fastest(board.oscillator_mhz, most_mhz)
    if found is None or found.mhz * 10**6 < LEAST_BIT_CLOCKS * BAUD:
        raise InputError(f"{most_mhz:g} MHz is too slow for the PLL or the link of {board.name}")
    return found


def hashes(station: Station, board: Board) -> dict[str, str]:
    top_hash = {"top_sha256": sha256(_source(station, board))}
    return timing.hashes(Design(station.config, "stream")) | top_hash


def build(
    station: Station,
    board: Board,
    *,
    mhz: float | None = None,
    seeds: Sequence[int] = (1,),
    tight: bool = False,
    progress: Callable[[str], None] = lambda message: None,
) -> tuple[dict[str, Any], bytes]:
    """The report and the bitstream of the best seed. Without `mhz`, as fast as timing allows."""
    wanted = tuning(board, mhz) if mhz else None
    flow.tool_versions(board.family)
    progress("Writing the Verilog")
    source = _source(station, board)
    progress("Synthesising")
    synthesised = flow.synthesise(source, top.TOP, board.family)
    clock, routed = timing.routed_clock(synthesised, board, seeds, tight, progress, top.pins(board))
    allowed = MARGIN * clock["fmax_mhz"]
    chosen = wanted or tuning(board, allowed)
    if chosen.mhz > allowed:
        raise MissedTiming(
            f"{float(chosen.mhz):g} MHz misses timing, which allows {allowed:.2f} MHz, "
            "so no bitstream was written; lower --clock or leave it out"
        )
    progress(f"Packing the bitstream for {float(chosen.mhz):g} MHz")
    packed = bitstream(flow.layout(routed), board, chosen)
    report = {
        "clock_mhz": float(chosen.mhz),
        "pll": chosen.dividers,
        **timing.rates(station.config, board, float(chosen.mhz)),
        **clock,
        **hashes(station, board),
        "method": _METHOD,
    }
    return report, packed


def require_loader() -> None:
    if not shutil.which(LOADER):
        raise ToolError(
            f"--program needs {LOADER}, which is not installed "
            "(Debian, Ubuntu: apt install openfpgaloader; macOS: brew install openfpgaloader)"
        )


def program(board: Board, path: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run_tool(LOADER, [LOADER, "-b", board.loader, str(path.absolute())], Path(scratch))


def _source(station: Station, board: Board) -> str:
    return top.board_verilog(station, board, tuning(board, board.family.goal_mhz))
