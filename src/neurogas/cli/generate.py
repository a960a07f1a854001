"""`neurogas generate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from neurogas.cli import cores, learning, options, values
from neurogas.cli.output import report, say
from neurogas.errors import InputError
from neurogas.host.sizing import able_to_hold, given


def generate(
    core: cores.HardwareOptions,
    *,
    board: options.Board = None,
    interface: Annotated[
        options.Interface, Option(help="AXI4-Stream and AXI4-Lite, or the bare core's ports.")
    ] = options.Interface.AXI,
    sampler: Annotated[
        int | None, Option(metavar="N", help="Take a sensor's frames, and keep N points of each.")
    ] = None,
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="Start from the net in this net.json.")
    ] = None,
    frozen: Annotated[
        bool, Option("--frozen", help="With --weights: a smaller core that only finds winners.")
    ] = False,
    rules: learning.Rules,
    bounds: Annotated[
        str | None,
        Option("--range", metavar="LOW:HIGH,...", help="The C header's span of each axis."),
    ] = None,
    clock: Annotated[
        str, Option(metavar="F", help="For the constraints and the datasheet.")
    ] = "100MHz",
    sensor_rate: options.SensorRate = None,
    name: Annotated[
        str, Option("--name", metavar="NAME", help="The top module, and the prefix of the rest.")
    ] = "neurogas",
    out: options.Out = Path(),
    as_json: options.Json = False,
) -> None:
    """Write the core as Verilog, with all that is needed to use it."""
    mhz, span = values.megahertz(clock), None if bounds is None else values.bounds(bounds)
    sensor = None if sensor_rate is None else values.megahertz(sensor_rate, "--sensor-rate")

    from neurogas.export import folder, request
    from neurogas.export.manifest import write_export
    from neurogas.golden.config import require
    from neurogas.golden.design import MAX_SAMPLES, Design
    from neurogas.hdl.export import check_name, rtl_sha256
    from neurogas.host import netfile
    from neurogas.host.files import check_writable

    check_name(name)
    if sampler is not None:
        require("--sampler", sampler, 2, MAX_SAMPLES)
    notes: list[str] = []
    if weights:
        for option in core.sizes + [
            f"--{key}" for key in given(dimensions=core.dimensions, range=span)
        ]:
            raise InputError(f"{option} comes from the net in --weights")
        net = netfile.load(weights)
        if core.algorithm not in (None, net.config.algorithm):
            raise InputError(
                f"the net in --weights is of {net.config.algorithm}, not {core.algorithm}"
            )
        config = core.config(replace(net.config, lanes=None) if board else net.config, max_lag=None)
        changes, course = rules.of(config, notes)
        design, changes = (
            Design(config, interface.value, sampler or 0),
            changes | given(lag=core.lag),
        )
        if frozen and (changes or course):
            raise InputError(
                "a --frozen core does not learn, so it has no --insert-every, --lag or rates"
            )
        design = (
            request.frozen(design, net) if frozen else request.trained(design, net, changes, course)
        )
        design, scale = cores.fitted_design(design, board), net.scale
    else:
        config = core.config()
        changes, course = rules.of(config, notes)
        config = able_to_hold(config, changes, course)
        design = cores.fitted_design(
            Design(config, interface.value, sampler or 0, frozen=frozen), board
        )
        design, scale = request.untrained(design, changes, course), request.scale_of(config, span)

    check_writable(out, [])
    for line in (*notes, "Writing the Verilog"):
        say(line)
    paths = write_export(
        out, name, folder.contents(design, name, scale, mhz, sensor, net.labels if weights else ())
    )
    fields = {
        "top": name,
        "files": paths,
        "rtl_sha256": rtl_sha256(design.config, design.state if design.frozen else None),
        "core": cores.described(design.config),
    }
    lines = [f"Core   {cores.in_words(design.config)}", *(f"Wrote  {path}" for path in paths)]
    report(fields, lines, as_json)
