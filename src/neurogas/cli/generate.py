"""`neurogas generate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from neurogas.cli import cores, options
from neurogas.cli.output import report


def generate(
    preset: options.Preset = None,
    algorithm: options.Algorithm = "gng",
    nodes: options.Nodes = None,
    dimensions: options.Dimensions = None,
    lanes: options.Lanes = None,
    lag: options.LargestLag = None,
    input_bits: options.InputBits = None,
    neighbours: options.Neighbours = None,
    board: options.Board = None,
    name: Annotated[
        str, Option("--name", metavar="NAME", help="The top module, and the prefix of the rest.")
    ] = "neurogas",
    out: options.Out = Path(),
    as_json: options.Json = False,
) -> None:
    """Write the core as Verilog."""
    config = cores.chosen(algorithm, preset, nodes, dimensions, lanes, lag, input_bits, neighbours)
    config = cores.fitted(config, board)

    from neurogas.hdl.export import rtl_sha256
    from neurogas.host.export import exported
    from neurogas.host.files import check_writable
    from neurogas.host.manifest import write_export

    check_writable(out, [])
    files, digest = exported(config, name), rtl_sha256(config)
    paths = write_export(out, name, files)
    fields = {"top": name, "files": paths, "rtl_sha256": digest, "core": cores.described(config)}
    lines = [f"Core   {cores.in_words(config)}", *(f"Wrote  {path}" for path in paths)]
    report(fields, lines, as_json)
