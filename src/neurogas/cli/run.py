"""`neurogas run`."""

import math
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from neurogas.cli import cores, learning, options
from neurogas.cli.clocks import clock_of
from neurogas.cli.output import progress, report, say
from neurogas.cli.plan import check_policy
from neurogas.cli.summary import summary
from neurogas.errors import InputError
from neurogas.golden import Config
from neurogas.golden.config import require
from neurogas.golden.limits import DEFAULT_POLICY, MAX_DEADLINE, Limits, Policy, Rule
from neurogas.host.engines import Engine
from neurogas.host.sizing import given, like, resized

if TYPE_CHECKING:
    from neurogas.host.net import Net

_PATTERNS = 1_000_000


def run(
    context: Context,
    source: Annotated[
        str,
        Argument(
            metavar="INPUT",
            help="An image, table, point cloud or mesh; "
            "or square, circle, ring, four-squares or hand.",
        ),
    ],
    *,
    engine: options.Engine = Engine.RTL,
    port: options.Port = None,
    samples: options.Samples = None,
    resume: Annotated[Path | None, Option(metavar="FILE", help="Go on from a net.json.")] = None,
    patterns: Annotated[
        int | None,
        Option(metavar="N", help="How long to learn.  [default: 1000000, or until the deadline]"),
    ] = None,
    deadline: options.Deadline = None,
    clock: options.Clock = None,
    variation: Annotated[
        Policy | None, Option(help=f"How to meet the deadline.  [default: {DEFAULT_POLICY}]")
    ] = None,
    until_full: Annotated[
        bool, Option("--until-full", help="Stop at the insertion that fills the net.")
    ] = False,
    until_error: Annotated[
        float | None, Option(metavar="MSE", help="Stop at an insertion if the MSE is below this.")
    ] = None,
    core: cores.CoreOptions,
    board: options.Board = None,
    rules: learning.Rules,
    start: learning.Start,
    reading: learning.Reading,
    measures: Annotated[
        bool, Option("--measures", help="Report all measures of topology.")
    ] = False,
    animate: Annotated[
        bool, Option("--animate", help="Also write net.gif, of the net as it learns.")
    ] = False,
    out: options.Out = Path(),
    as_json: options.Json = False,
) -> None:
    """Learn a net from a file or a built-in shape.

    Writes net.json and net.png, net.ply for 3-D data, and map.png for a map.
    """
    started = time.perf_counter()
    notes: list[str] = []
    if deadline is None and given(clock=clock, variation=variation):
        raise InputError("--clock and --variation apply only with a --deadline")
    if deadline is not None and rules.schedule is not None:
        raise InputError("--deadline chooses the length of the schedule; drop --schedule")
    attached = learning.attached_board(context, engine, port)

    from neurogas import readers
    from neurogas.golden.policies import Planner
    from neurogas.golden.station import MAX_REPLAYED
    from neurogas.host import controls, driver, files, growing, matching, netfile, prepare, results

    saved = netfile.load(resume) if resume else None
    base = _base(core, saved, attached.config if attached else None, notes)
    # Until the input is read, its dimensions are not known. One suits every core.
    config = core.config(base, dimensions=1)
    learning.check_owners(
        config, variation=variation, until_full=until_full, until_error=until_error
    )
    usual = DEFAULT_POLICY if config.grows else Policy.CUT_OFF
    policy = None if deadline is None else variation or usual
    check_policy(policy, rules.insert_every)
    if rules.utility_factor is not None and policy not in (None, Policy.CUT_OFF):
        raise InputError(
            f"{policy} removes no nodes, so --utility-factor needs --variation cut-off"
        )
    timing = (
        None if deadline is None else clock_of(clock, core.preset, board, port, config.algorithm)
    )
    cycles = timing.cycles(deadline) if timing and deadline is not None else 0
    count = patterns if patterns is not None else MAX_DEADLINE if policy else _PATTERNS
    fixed_bits = core.input_bits is not None or attached is not None
    request = start.request(
        config, rules, count, notes, keep_input_bits=fixed_bits, paced=not policy
    )

    data = readers.load(source, **reading.of(config))
    found = core.dimensions_of(data)
    data = prepare.aligned(saved, data) if saved else data
    if saved.scale.unit_length if saved else start.unit_length:
        data = controls.at_unit_length(data)
    real_time = bool(policy or until_full or until_error is not None)
    config = replace(config, dimensions=found, real_time=real_time)
    config = replace(config, lanes=core.lanes) if board else config
    if attached:
        matching.check_core(config, attached.config)
    net, remarks = (
        prepare.resume(saved, data, config, request)
        if saved
        else prepare.start(data, config, request)
    )
    net, limits = replace(net, config=cores.fitted(net.config, board)), Limits()
    if attached:
        matching.check_net(net, attached.config)
        if given(lanes=core.lanes, board=board) and net.config.fold != attached.config.fold:
            notes.append("The board has other lanes, which changes the clocks and not the net.")
    if timing and policy and deadline:
        config, timing = timing.with_core(net.config, core.preset)
        net = replace(net, config=config)
        planner = Planner(attached.config if attached else net.config, net.settings, net.state)
        with timing.naming_the_shortest(deadline):
            plan = planner.plan(policy, cycles, count)
        net = replace(net, settings=plan.settings, state=plan.state)
        limits, count = plan.limits, plan.patterns
        if not net.config.grows:
            anew = request.course or not saved
            net = (
                prepare.rescheduled(net, count, request.course)
                if anew
                else prepare.hurried(net, count)
            )
    if attached:
        require("the patterns in one run on a board", count, 1, MAX_REPLAYED)
    limits = _with_stops(limits, net, until_full, until_error)
    points, labels, chosen = sample = prepare.sampled(
        net, data, samples, attached.samples if attached else None
    )
    inputs = [] if source in readers.SHAPES else [Path(source)]
    names = results.file_names(net) + ["net.gif"] * animate
    files.check_writable(out, names, inputs)

    notes += [*data.remarks, *remarks, *chosen]
    for name, owner in {
        "net.ply": "3-D nets",
        "map.png": "maps",
        "net.gif": "animated runs",
    }.items():
        if name not in names and (out / name).exists():
            notes.append(f"{out / name} is not of this run: only {owner} have one.")
    for note in notes:
        say(note)
    device = attached or engine.simulate(net.config, say)
    # The model would only share the interpreter with it.
    if engine is not Engine.MODEL:
        results.prepare_meanwhile()
    with progress(f"Learning on {engine}", count) as done:
        learning_started, first = time.perf_counter(), net
        net = driver.learn(net, points, count, device, done, limits, labels)
        wall_s = time.perf_counter() - learning_started

    stops = driver.stops_met(device)
    if (until_full or until_error is not None) and not stops:
        notes.append("The run ended before --until-full or --until-error was met.")
        say(notes[-1])
    contents = results.contents(net, data)
    if animate:
        contents["net.gif"] = growing.gif(
            replace(first, config=device.config), data, sample, count, limits
        )
    fields = {
        "engine": engine,
        "algorithm": net.config.algorithm,
        "patterns": net.patterns - first.patterns,
        "cycles": int(device.cycles),
        **({"deadline_cycles": cycles, **timing.fields} if timing else {}),
        **({"variation": policy} if policy and net.config.grows else {}),
        "stopped_by": stops,
        **results.figures(net, data, measures),
        "samples": len(points),
        "core": cores.described(device.config),
        "notes": notes,
        "files": files.write_files(out, contents),
        "wall_s": wall_s,
        "total_s": time.perf_counter() - started,
    }
    report(fields, summary(fields, cores.in_words(device.config)), as_json)


def _base(
    core: cores.CoreOptions, saved: Net | None, built: Config | None, notes: list[str]
) -> Config | None:
    """What the options override, if not their preset."""
    from neurogas.host import matching

    if saved:
        if core.algorithm not in (None, saved.config.algorithm):
            raise InputError(f"the saved net is of {saved.config.algorithm}, not {core.algorithm}")
        if saved.config.has_grid and core.topology not in (None, saved.config.map_grid.kind):
            raise InputError(f"the saved net keeps its grid, which is {saved.config.map_grid.kind}")
        if core.preset is None:
            return saved.config
        preset = like(saved.config, cores.CoreOptions(core.preset).config())
        kept = (
            {}
            if saved.config.grows
            else {"nodes": saved.config.nodes, "grid_width": saved.config.grid_width}
        )
        return resized(preset, input_bits=saved.config.input_bits, **kept)
    if built and not core.sizes and core.algorithm in (None, built.algorithm):
        notes.append(f"Using the board's core: {matching.described(built)}.")
        return replace(built, pins=False)
    return None


def _with_stops(limits: Limits, net: Net, until_full: bool, mse: float | None) -> Limits:
    target = 0
    if mse is not None:
        if net.scale.factors:
            raise InputError("--until-error is in the input's units, so it goes with no scales")
        # The core sums whole squared steps.
        steps = mse / net.scale.step / net.scale.step
        if not 1 <= steps < math.inf:
            least = net.scale.step * net.scale.step
            raise InputError(f"--until-error must be at least {least:.3g}, one step of the inputs")
        target = min(int(steps), 2 ** min(net.config.distance_bits, 32) - 1)
    return replace(
        limits, rules=limits.rules | Rule.STOP_WHEN_FULL * until_full, error_target=target
    )
