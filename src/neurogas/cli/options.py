"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from neurogas.golden import PRESETS
from neurogas.golden.config import ALGORITHMS
from neurogas.golden.grid import GRIDS
from neurogas.golden.settings import UTILITY_SHIFTS
from neurogas.host import engines


class Interface(StrEnum):
    AXI = "axi"
    STREAM = "stream"


class Neighbourhood(StrEnum):
    GAUSSIAN = "gaussian"
    BUBBLE = "bubble"


Preset = Annotated[
    str | None,
    Option(metavar="P", help=f"A named core: {', '.join(PRESETS)}. Other options override it."),
]
Algorithm = Annotated[
    str | None,
    Option(metavar="A", help=f"{', '.join(ALGORITHMS)}.  [default: gng; for track, gng-u]"),
]
RealTime = Annotated[
    bool, Option("--real-time", help="Add the deadline counter, the policies and the stops.")
]
Nodes = Annotated[int | None, Option(metavar="N", help="The most nodes.  [default: 100]")]
Dimensions = Annotated[
    int | None, Option(metavar="N", help="Numbers in a pattern.  [default: the input's, or 2]")
]
Lanes = Annotated[
    int | None,
    Option(metavar="N", help="Nodes searched per clock. Changes speed and area, never the net."),
]
LargestLag = Annotated[
    int | None, Option(metavar="N", help="The largest lag that the core can be set to.")
]
InputBits = Annotated[
    int | None, Option(metavar="N", help="Bits per number in a pattern, 4 to 16.  [default: 10]")
]
Neighbours = Annotated[
    int | None, Option(metavar="N", help="The most edges at one node.  [default: by size]")
]
Grid = Annotated[
    str | None, Option(metavar="WxH", help="som: its width and height.  [default: the squarest]")
]
Topology = Annotated[
    str | None, Option(metavar="T", help=f"som: {', '.join(GRIDS)}.  [default: {GRIDS[0]}]")
]
Simplex = Annotated[
    int | None, Option(metavar="K", help="gcs: 1 lines, 2 triangles, 3 tetrahedra.  [default: 2]")
]
Adaptive = Annotated[
    bool, Option("--adaptive", help="Each node learns how much each axis counts in its distance.")
]
Pins = Annotated[bool, Option("--pins", help="Add what it takes to slow or hold single nodes.")]
Board = Annotated[
    str | None, Option(metavar="B", help="Fit the core to this board, with the most lanes.")
]
Out = Annotated[Path, Option(metavar="DIR", help="Where files go.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seeds = Annotated[
    str, Option("--seed", metavar="N,...", help="Placements to try; the best is taken.")
]
Tight = Annotated[
    bool, Option("--tight", help="ECP5: move registers next to their multipliers before routing.")
]
Store = Annotated[
    int | None,
    Option(metavar="N", help="Points in the board's store, a power of two.  [default: by size]"),
]
SensorRate = Annotated[
    str | None, Option(metavar="F", help="Size the input FIFO for this rate, as in 25MHz.")
]

# Of the commands that learn or plan.
Engine = Annotated[
    engines.Engine,
    Option(help="The compiled Verilog, the golden model or a board. All give the same net."),
]
Port = Annotated[
    str | None, Option(metavar="P", help="The serial port of the board, or of `emulate`.")
]
Samples = Annotated[
    int | None,
    Option(metavar="N", help="Learn from a random N of the points.  [default: all that fit]"),
]
Deadline = Annotated[str | None, Option(metavar="T", help="The time to learn in, as in 250us.")]
Clock = Annotated[
    str | None,
    Option(metavar="F", help="The core's clock, as in 100MHz.  [default: the preset's report]"),
]
Seed = Annotated[
    int | None, Option(metavar="N", help="Sets the order of the patterns.  [default: 0]")
]
Lag = Annotated[
    int | None,
    Option(metavar="N", help="Patterns searched before a move; 0 is exact.  [default: 48]"),
]
UtilityFactor = Annotated[
    float | None,
    Option(
        metavar="K",
        help="A lower K removes nodes sooner.  [default: "
        + "; ".join(f"{name}: {2**shift}" for name, shift in UTILITY_SHIFTS.items())
        + "]",
    ),
]
Range = Annotated[
    str | None, Option("--range", metavar="LOW:HIGH,...", help="The span of each axis, or of all.")
]
AllowCoarse = Annotated[
    bool, Option("--allow-coarse", help="Learn even if rounding will spoil the net.")
]
Scale = Annotated[bool, Option("--scale", help="Divide each column by its standard deviation.")]
Columns = Annotated[
    str | None, Option(metavar="A,B,...", help="A table's columns, by name or number from 1.")
]
Intrinsics = Annotated[
    str | None, Option(metavar="FX,FY,CX,CY", help="The camera of a depth image, in pixels.")
]
DepthScale = Annotated[
    float | None, Option(metavar="S", help="The length of one step of a depth image.")
]
