"""`neurogas sweep`."""

from dataclasses import replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from neurogas.cli import cores, learning, options, values
from neurogas.cli.output import progress, report, say, table
from neurogas.errors import InputError
from neurogas.golden import Settings
from neurogas.golden.config import require

_MOST_POINTS = 10_000
_KEPT = "sweep-points"


def _axis(words: str) -> Any:
    return Option(metavar="N,...", help=words)


def sweep(
    board: Annotated[str, Option(metavar="B", help="The board to place and route for.")],
    *,
    lanes: Annotated[str | None, _axis("[default: the most that fit]")] = None,
    input_bits: Annotated[str | None, _axis("[default: the preset's]")] = None,
    lag: Annotated[str | None, _axis("[default: 48]")] = None,
    seeds: Annotated[str, Option("--seed", metavar="N,...", help="Placements.")] = "1",
    preset: options.Preset = None,
    algorithm: options.Algorithm = None,
    nodes: options.Nodes = None,
    source: Annotated[
        str, Option("--input", metavar="INPUT", help="What the quality is measured on.")
    ] = "hand",
    patterns: Annotated[int, Option(metavar="N", help="How long to learn it.")] = 1_000_000,
    reading: learning.Reading,
    jobs: Annotated[
        int | None,
        Option(metavar="N", help="Points at a time; a large core needs 2 GB.  [default: 1]"),
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Send the points to a Dask cluster.")
    ] = None,
    out: options.Out = Path(),
    as_json: options.Json = False,
) -> None:
    """Measure quality, area and speed over a grid of cores.

    Writes sweep.csv and sweep.png. Run it again to go on after an interruption or a failure.
    """
    config = cores.CoreOptions(preset, algorithm, nodes).config()
    if not cores.board_named(board).family.nextpnr:
        raise InputError(f"only Vivado can time {board}")
    if scheduler is not None and jobs is not None:
        raise InputError("a cluster has its own workers; drop --jobs")
    require("--jobs", 1 if jobs is None else jobs, 1, 1024)
    axes: list[list[Any]] = [
        [usual] if text is None else values.wholes(option, text)
        for option, text, usual in (
            ("--lanes", lanes, None),
            ("--input-bits", input_bits, config.input_bits),
            ("--lag", lag, Settings.of(config).lag),
            ("--seed", seeds, 1),
        )
    ]
    require("the points of a sweep", prod(map(len, axes)), 1, _MOST_POINTS)

    from neurogas import readers
    from neurogas.evidence import sweep as sweeping
    from neurogas.host import files, prepare, tables

    data = readers.load(source, **reading.of(config))
    for note in data.remarks:
        say(note)
    study = sweeping.Study(replace(config, dimensions=data.points.shape[1]), board, data, patterns)
    points = [sweeping.Point(*point) for point in product(*axes)]
    prepare.start(data, study.config, prepare.Request(patterns, allow_coarse=True))
    for point in points:
        study.core(point)
    files.check_writable(
        out, ["sweep.csv", "sweep.png"], [Path(source)] * (source not in readers.SHAPES)
    )
    with progress("Sweeping", len(points)) as done:
        rows = sweeping.sweep(study, points, out / _KEPT, scheduler, jobs or 1, done)
    columns = max((list(row) for row in rows), key=len)
    sheet = tables.written([columns, *([row.get(name) for name in columns] for row in rows)])
    paths = files.write_files(out, {"sweep.csv": sheet, "sweep.png": sweeping.picture(rows)})
    failed = sum(bool(row["error"]) for row in rows)
    lines = table({name: row.get(name) for name in columns} for row in rows)
    report(
        {"points": rows, "failed": failed, "files": paths},
        [*lines, *(f"Wrote  {path}" for path in paths)],
        as_json,
    )
    if failed:
        raise Exit(1)
