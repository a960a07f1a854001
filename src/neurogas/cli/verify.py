"""`neurogas verify`."""

from typing import Annotated

from typer import Exit, Option

from neurogas.cli import cores, options
from neurogas.cli.output import report, say
from neurogas.golden.config import require


def verify(
    core: cores.HardwareOptions,
    board: options.Board = None,
    patterns: Annotated[
        int | None, Option(metavar="N", help="How long to check.  [default: by size]")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Sets the patterns and the stalls.")] = 0,
    as_json: options.Json = False,
) -> None:
    """Check the Verilog against the golden model on every clock."""
    config = core.config()
    require("the seed", seed, 0, 2**32 - 1)
    config = cores.fitted(config, board)

    from neurogas.sim.verify import verify as check

    verdict = check(config, seed=seed, patterns=patterns, progress=say)
    fields = {
        "passed": verdict.passed,
        "cycles_checked": verdict.cycles_checked,
        "reached": verdict.reached,
        "failure": verdict.failure,
        "seed": seed,
        "core": cores.described(config),
    }
    reached = (f"{case.replace('_', ' ')} {count:,}" for case, count in verdict.reached.items())
    lines = [
        f"Core     {cores.in_words(config)}",
        f"Reached  {', '.join(reached)}",
        f"Passed   {verdict.cycles_checked:,} clocks agree with the model"
        if verdict.passed
        else f"FAILED   {verdict.failure}",
    ]
    report(fields, lines, as_json)
    if not verdict.passed:
        raise Exit(1)
