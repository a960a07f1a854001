"""The list of commands, and the exit status for each way that one can end."""

import sys
from collections.abc import Sequence

import typer

from neurogas.cli.build import build
from neurogas.cli.emulate import emulate
from neurogas.cli.evidence import bench, mutate, reproduce, soak
from neurogas.cli.generate import generate
from neurogas.cli.groups import expanded
from neurogas.cli.images import quantise, segment
from neurogas.cli.plan import plan
from neurogas.cli.run import run
from neurogas.cli.sweep import sweep
from neurogas.cli.tables import classify, cluster, tour
from neurogas.cli.timing import timing
from neurogas.cli.track import track
from neurogas.cli.verify import verify
from neurogas.errors import InputError, ToolError

REFUSED, INTERRUPTED = 2, 130
APPLICATIONS = (cluster, classify, quantise, segment, tour)
EVIDENCE = (reproduce, bench, sweep, soak, mutate)

app = typer.Typer(
    help="Generate, simulate and build an FPGA core that learns Growing Neural Gas or a relative.",
    add_completion=False,
    # Loading rich would double the time that --help takes.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    run,
    track,
    plan,
    generate,
    verify,
    timing,
    build,
    emulate,
    *APPLICATIONS,
    *EVIDENCE,
):
    app.command()(expanded(command))


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        status = typer.main.get_command(app).main(
            arguments or ["--help"], "neurogas", standalone_mode=False
        )
    except typer.TyperException as error:
        return _end(error.format_message(), REFUSED)
    except (InputError, ToolError, OSError) as error:
        return _end(str(error), REFUSED)
    except MemoryError:
        return _end("there is not enough memory", REFUSED)
    # Typer has turned Ctrl-C into this status.
    return _end("interrupted", status) if status == INTERRUPTED else status or 0


def _end(cause: str, status: int) -> int:
    print("neurogas:", *(line.strip() for line in cause.splitlines()), file=sys.stderr)
    return status
