"""`neurogas plan`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from neurogas.cli import cores, options
from neurogas.cli.clocks import Clock, clock_of
from neurogas.cli.learning import check_owners
from neurogas.cli.output import counted, report
from neurogas.errors import InputError
from neurogas.golden import Config, Settings
from neurogas.golden.bounds import Bounds
from neurogas.golden.config import require
from neurogas.golden.limits import DEFAULT_POLICY, MAX_DEADLINE, Limits, Policy
from neurogas.host.sizing import able_to_hold, given

if TYPE_CHECKING:
    from neurogas.golden.policies import Plan

Result = tuple[dict[str, Any], list[str]]


def plan(
    core: cores.CoreOptions,
    deadline: options.Deadline = None,
    variation: Annotated[
        Policy | None, Option(help="Plan only this policy.  [default: all four]")
    ] = None,
    patterns: Annotated[
        int | None, Option(metavar="N", help="The reverse: how long these take.")
    ] = None,
    insert_every: Annotated[int | None, Option(metavar="N", help="λ, as in `run`.")] = None,
    batch: Annotated[
        int | None, Option(metavar="K", help="With --patterns: insertions at a time.")
    ] = None,
    clock: options.Clock = None,
    lag: options.Lag = None,
    board: options.Board = None,
    as_json: options.Json = False,
) -> None:
    """Say what a new net can learn in a given time, or how long given settings take."""
    if (deadline is None) == (patterns is None):
        raise InputError("plan needs either --deadline or --patterns")
    if (variation and deadline is None) or (batch is not None and patterns is None):
        raise InputError("--variation goes with --deadline, and --batch with --patterns")
    config, changes = core.config(), given(lag=lag, insert_every=insert_every)
    check_owners(config, insert_every=insert_every, variation=variation, batch=batch)
    source = clock_of(clock, core.preset, board, None, config.algorithm)
    config, source = source.with_core(
        cores.fitted(able_to_hold(config, changes), board), core.preset
    )

    from neurogas.golden.registers import check_settings
    from neurogas.host.prepare import default_insert_every

    if patterns is not None:
        require("patterns", patterns, config.seeds if config.grows else 1, MAX_DEADLINE)
        require("--batch", 1 if batch is None else batch, 1, config.nodes)
        if config.grows:
            changes.setdefault("insert_every", default_insert_every(patterns, config, batch or 1))
    settings = Settings.of(config, **changes)
    check_settings(config, settings)
    if not config.grows:
        fields, lines = _schedule(config, settings, source, deadline, patterns)
    elif deadline is not None:
        check_policy(variation, insert_every)
        fields, lines = _policies(config, settings, source, deadline, variation)
    else:
        fields, lines = _duration(config, settings, source, patterns or 0, batch)
    fields = {**source.fields, "core": cores.described(config), "lag": settings.lag, **fields}
    report(fields, [f"Core   {cores.in_words(config)}", f"Clock  {source}", *lines], as_json)


def check_policy(policy: Policy | None, insert_every: int | None) -> None:
    if policy is Policy.FEWER_PATTERNS and insert_every is not None:
        raise InputError(f"{policy} chooses λ itself; drop --insert-every or choose a --variation")


def described(plan: Plan) -> dict[str, Any]:
    limits = plan.limits
    return {
        "variation": plan.policy,
        "insert_every": plan.settings.insert_every,
        "batch": limits.batch,
        "last_batch": limits.last_batch,
        "rounds": limits.rounds,
        "rules": limits.rules,
        "nodes": plan.nodes,
        "patterns": plan.patterns,
        "cycles": plan.cycles,
    }


def _policies(
    config: Config, settings: Settings, clock: Clock, deadline: str, chosen: Policy | None
) -> Result:
    from neurogas.golden.device import empty_state
    from neurogas.golden.policies import Planner, TooShort

    planner, cycles = (
        Planner(config, settings, empty_state(config, settings)),
        clock.cycles(deadline),
    )
    plans: dict[str, Any] = {}
    lines = [f"Time   {deadline}, {counted(cycles, 'clock')}", ""]
    lines.append(
        f"{'Policy':20}{'Nodes':>6}{'λ':>11}{'At a time':>11}{'Patterns':>15}{'Clocks':>15}"
    )
    for policy in [chosen] if chosen else Policy:
        title = f"{policy}{' *' * (policy is DEFAULT_POLICY)}"
        try:
            row = plans[policy] = described(planner.plan(policy, cycles))
        except TooShort as error:
            plans[policy] = {"variation": policy, "shortest_cycles": error.clocks}
            lines.append(f"{title:20} needs at least {clock.time(error.clocks)}")
            continue
        batch = f"1, {row['last_batch']}" if policy is Policy.FILL else row["batch"]
        lines.append(
            f"{title:20}{row['nodes']:6,}{row['insert_every']:11,}{batch:>11}"
            f"{row['patterns']:15,}{row['cycles']:15,}"
        )
    lines += ["", "* the default of `run --deadline`"] * (DEFAULT_POLICY in plans)
    main = plans[chosen or DEFAULT_POLICY]
    if "shortest_cycles" in main:
        others = [name for name, row in plans.items() if "shortest_cycles" not in row]
        advice = f"In this time, --variation can be {' or '.join(others)}. " * bool(others)
        with clock.naming_the_shortest(deadline, advice):
            raise TooShort(main["variation"], main["shortest_cycles"])
    return {"deadline_cycles": cycles, **main, "policies": plans}, lines


def _duration(
    config: Config, settings: Settings, clock: Clock, patterns: int, batch: int | None
) -> Result:
    from neurogas.golden.stopwatch import timed

    limits = Limits(batch=batch or 1)
    pauses = (
        patterns
        // settings.values["insert_every"]
        * Bounds(config, settings.lag, limits.batch).stall
    )
    _check_length(patterns * config.fold + pauses)
    _, cycles, rounds = timed(config, settings, patterns, limits)
    nodes = min(config.nodes, config.seeds + rounds * limits.batch)
    fields = {"patterns": patterns, "insert_every": settings.insert_every, "batch": limits.batch}
    fields |= {"nodes": nodes, "cycles": cycles}
    line = (
        f"Run    {patterns:,} patterns with λ = {settings.insert_every:,} give {nodes:,} nodes "
        f"in {cycles:,} clocks, {clock.time(cycles)}"
    )
    return fields | {"time_s": float(cycles / clock.mhz / 10**6)}, [line]


def _schedule(
    config: Config, settings: Settings, clock: Clock, deadline: str | None, patterns: int | None
) -> Result:
    """Of a net of fixed size, whose nodes the host has placed."""
    from neurogas.golden.device import State, empty_state
    from neurogas.golden.policies import Planner
    from neurogas.golden.stopwatch import timed

    state = State((), (), empty_state(config, settings).counters | {"seeded": config.nodes})
    fields: dict[str, Any] = {"nodes": config.nodes}
    if deadline is not None:
        fields["deadline_cycles"] = clock.cycles(deadline)
        with clock.naming_the_shortest(deadline):
            planned = Planner(config, settings, state).plan(Policy.CUT_OFF, clock.cycles(deadline))
        patterns, cycles = planned.patterns, planned.cycles
    else:
        _check_length((patterns or 0) * config.fold)
        patterns, cycles, _ = timed(config, settings, patterns or 0, state=state)
    fields |= {"patterns": patterns, "cycles": cycles, "time_s": float(cycles / clock.mhz / 10**6)}
    return fields, [
        f"Run    a schedule of {patterns:,} patterns takes {cycles:,} clocks, {clock.time(cycles)}"
    ]


def _check_length(clocks: int) -> None:
    if clocks > MAX_DEADLINE:
        raise InputError(f"plan times runs of up to about {MAX_DEADLINE:,} clocks; this is longer")
