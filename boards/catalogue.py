"""The boards that the open tools can place and route for."""

from collections.abc import Mapping
from dataclasses import dataclass

from neurogas.boards.families import ECP5, GOWIN, ICE40, Family


@dataclass(frozen=True)
class Board:
    name: str
    part: str
    family: Family
    #: How much of each resource the part has, counting only what a timing report can cover.
    capacity: Mapping[str, int]
    #: The options that name the part to nextpnr.
    device: tuple[str, ...]
    #: The harness's pins as Gowin constraints. The other families choose their own.
    pins: str = ""


_ECP5_85F = {"luts": 83_640, "flip_flops": 83_640, "block_rams": 208, "multipliers": 156}
_GW1NR_9 = "GW1NR-LV9QN88PC6/I5"

BOARDS = {
    board.name: board
    for board in (
        Board(
            "ecp5-evn",
            "LFE5UM5G-85F-8BG381C",
            ECP5,
            _ECP5_85F,
            ("--um5g-85k", "--speed", "8", "--package", "CABGA381"),
        ),
        Board(
            "ulx3s-85f",
            "LFE5U-85F-6BG381C",
            ECP5,
            _ECP5_85F,
            ("--85k", "--speed", "6", "--package", "CABGA381"),
        ),
        Board(
            "icebreaker",
            "iCE40UP5K-SG48",
            ICE40,
            {"luts": 5280, "block_rams": 30, "multipliers": 8},
            ("--up5k", "--package", "sg48"),
        ),
        Board(
            "tang-nano-9k",
            _GW1NR_9,
            GOWIN,
            {"luts": 8640, "flip_flops": 6480, "block_rams": 26, "multipliers": 0},
            ("--device", _GW1NR_9, "--vopt", "family=GW1N-9C", "--vopt", "cst=pins.cst"),
            pins='IO_LOC "clk" 52;\nIO_LOC "serial_in" 18;\nIO_LOC "serial_out" 17;\n',
        ),
    )
}
