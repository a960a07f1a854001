"""`neurogas track`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from neurogas.cli import cores, learning, options
from neurogas.cli.clocks import clock_of
from neurogas.cli.output import counted, progress, report, say
from neurogas.errors import InputError
from neurogas.golden.limits import MAX_DEADLINE
from neurogas.host.engines import Engine

if TYPE_CHECKING:
    from neurogas.host.tracking import Tracked

_ANIMATION = "track.gif"


def track(
    context: Context,
    source: Annotated[
        Path,
        Argument(metavar="FRAMES", help="A folder of images or clouds, or an animated image."),
    ],
    *,
    deadline: Annotated[str, Option(metavar="T", help="The time for each frame.")] = "1ms",
    clock: options.Clock = None,
    engine: options.Engine = Engine.RTL,
    port: options.Port = None,
    samples: options.Samples = None,
    core: cores.CoreOptions,
    board: options.Board = None,
    rules: learning.Rules,
    start: learning.Start,
    reading: learning.Reading,
    out: options.Out = Path(),
    as_json: options.Json = False,
) -> None:
    """Follow a moving shape: one net, with a deadline for each frame.

    Writes net-0001.json and so on, and track.gif.
    """
    notes: list[str] = []
    if rules.schedule is not None:
        raise InputError("a schedule is as long as a frame's --deadline; drop --schedule")
    if source.is_dir() and out.is_dir() and out.samefile(source):
        raise InputError(f"{_ANIMATION} would become a frame; choose another --out")
    attached = learning.attached_board(context, engine, port)
    if core.algorithm is None:
        core = replace(core, algorithm=attached.config.algorithm if attached else "gng-u")
    as_built = attached and not core.sizes and attached.config.algorithm == core.algorithm
    base = core.config(
        replace(attached.config, pins=False) if attached and as_built else None, real_time=True
    )
    timing = clock_of(clock, core.preset, board, port, base.algorithm)
    cycles, fixed_bits = (
        timing.cycles(deadline),
        core.input_bits is not None or attached is not None,
    )
    request = start.request(
        base, rules, MAX_DEADLINE, notes, keep_input_bits=fixed_bits, paced=False
    )

    from neurogas.host import files, matching, netfile, prepare, tracking
    from neurogas.host.animation import MOST_PICTURES, Animation
    from neurogas.readers.frames import frames as list_frames

    frames, remarks = list_frames(source, **reading.of(base))
    frames = [tracking.at_unit_length(frame) if start.unit_length else frame for frame in frames]
    names = [
        f"net-{number:0{max(4, len(str(len(frames))))}}.json"
        for number in range(1, len(frames) + 1)
    ]
    files.check_writable(out, [names[0], _ANIMATION], [source])
    first = tracking.first_data(frames)
    dimensions = core.dimensions_of(first)
    span = request.bounds
    box = (
        prepare.range_box(span, dimensions, first.name) if span else tracking.extent(frames, first)
    )
    net, started = prepare.start(
        first, replace(base, dimensions=dimensions), replace(request, room=box)
    )
    config, timing = timing.with_core(cores.fitted(net.config, board), core.preset)
    net = replace(net, config=config)
    if attached:
        matching.check_net(net, attached.config)
    with timing.naming_the_shortest(deadline):
        built = attached.config if attached else net.config
        net = tracking.paced(net, built, cycles, rules.insert_every is not None, request.course)
    notes += [*remarks, *first.notes, *started]
    notes += prepare.sampled(net, first, samples, attached.samples if attached else None).notes
    for note in (*notes, f"The clock is {timing}."):
        say(note)

    device = attached or engine.simulate(net.config, say)
    animation, stride = Animation(*box, bool(first.image_size)), len(frames) // MOST_PICTURES + 1
    rows: list[dict[str, Any]] = []
    written: list[str] = []
    try:
        with progress(f"Tracking on {engine}", len(frames)) as done:
            for step in tracking.track(net, frames, cycles, device, samples):
                if step.data is None:
                    say(f"{step.frame.name} has fewer than two points; the net stays as it is.")
                if step.net:
                    saved = {names[len(rows)]: netfile.dumps(step.net).encode()}
                    written += files.write_files(out, saved)
                if len(rows) % stride == 0:
                    points = step.data.points if step.data else None
                    animation.add(points, step.net, str(len(rows) + 1))
                rows.append(_row(step, written[-1] if step.net else None))
                done(len(rows))
    except InputError as error:
        kept = f"; kept {counted(len(written), 'net')} from the frames before it"
        raise InputError(f"{error}{kept * bool(written)}") from error
    finally:
        if written:
            written += files.write_files(out, {_ANIMATION: animation.gif()})
            ours = {Path(path).name for path in written}
            if stale := sorted(p.name for p in out.glob("net-*.json") if p.name not in ours):
                notes.append(f"Not of this run: {counted(len(stale), 'net')}, from {stale[0]}.")
                say(notes[-1])

    empty = [row["name"] for row in rows if row["empty"]]
    fields = {
        "engine": engine,
        "algorithm": base.algorithm,
        "deadline_cycles": cycles,
        **timing.fields,
    }
    fields |= {"insert_every": net.settings.insert_every, "core": cores.described(device.config)}
    fields |= {"frames": rows, "empty_frames": empty, "notes": notes, "files": written}
    lines = [
        f"Core    {cores.in_words(device.config)}",
        f"Frames  {len(rows):,}, {len(empty):,} of them empty; at most "
        f"{max(row['cycles'] for row in rows):,} of {cycles:,} clocks each",
        f"Wrote   {written[0]} to {Path(written[-2]).name}",
        f"Wrote   {written[-1]}",
    ]
    report(fields, lines, as_json)


def _row(step: Tracked, file: str | None) -> dict[str, Any]:
    from neurogas.host import results

    net, data = step.net, step.data
    return {
        "name": step.frame.name,
        "empty": data is None,
        "file": file,
        "nodes": len(net.nodes) if net else 0,
        "edges": len(net.edges) if net else 0,
        "patterns": step.patterns,
        "cycles": step.cycles,
        "mse": results.fit(net, data.points).mse if data and net else None,
    }
