"""`neurogas emulate`."""

import os
import signal
import sys
from typing import Annotated

from typer import Option

from neurogas.cli import cores, options
from neurogas.cli.output import report, say
from neurogas.errors import ToolError


def emulate(
    core: cores.HardwareOptions,
    board: Annotated[str, Option(metavar="B", help="The board to simulate.")],
    samples: options.Store = None,
    as_json: options.Json = False,
) -> None:
    """Simulate a board, for `run --engine board`.

    Prints the path of its serial port once it is ready, and serves it until Ctrl-C. The signal USR1
    presses its reset button.
    """
    config = core.config()
    target = cores.board_named(board)
    station, name = cores.station(config, core.preset, target, samples)
    if not hasattr(os, "openpty"):
        raise ToolError("emulate needs pseudo-terminals, which this system lacks")

    from neurogas.host.emulation import switched_on
    from neurogas.sim.terminal import Terminal

    # For a program that reads both outputs, the path must be the first line.
    simulated = switched_on(station, target, say if sys.stderr.isatty() else lambda message: None)
    terminal, (passed, _) = Terminal(simulated), simulated.verdict
    signal.signal(signal.SIGUSR1, lambda number, frame: terminal.button.set())
    fields = {
        "port": terminal.path,
        "board": board,
        "preset": name,
        "self_test_passed": passed,
        "core": cores.described(station.config),
        "samples": station.samples,
    }
    report(fields, [terminal.path], as_json)
    say(f"Simulating {board}: {cores.in_words(station.config)}, {station.samples:,} samples")
    say(f"The self-test has {'passed' if passed else 'FAILED'}. Ctrl-C ends the simulation.")
    terminal.serve()
