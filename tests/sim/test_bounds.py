"""The compiled Verilog against its deadline and its worst cases."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from marks import cases

from neurogas.golden import Config, Settings
from neurogas.golden.bounds import Bounds
from neurogas.golden.device import Node, State, perform, write_limits, write_settings, write_state
from neurogas.golden.limits import NO_LIMITS, Limits, Policy
from neurogas.golden.pipeline import Pipeline
from neurogas.golden.policies import Planner, TooShort
from neurogas.golden.registers import register_map
from neurogas.hdl.export import verilog
from neurogas.sim.compiled import CompiledCore, Inputs

_NARROW = {"dimensions": 1, "age_bits": 8, "stamp_bits": 12, "real_time": True}
CORES = {
    "unfolded": Config(nodes=6, **_NARROW),
    "folded": Config(nodes=13, lanes=5, max_lag=20, **_NARROW),
    "lists": Config(nodes=12, lanes=1, neighbours=4, max_lag=9, **_NARROW),
    "utility": Config(nodes=5, lanes=3, algorithm="gng-u", **_NARROW),
}
compiled = cache(lambda name: CompiledCore(CORES[name]))


def loaded(name, settings, limits=NO_LIMITS, **counters):
    """With two nodes, so that every job has its full length."""
    core, config = compiled(name), CORES[name]
    nodes = tuple(Node(i, (i << 17,), 5, 5 if config.has_utility else None) for i in range(2))
    usual = {"seeded": 2, "epoch": 0, "given_up": 0, "until_halving": settings.half_life}
    state = State(nodes, (), usual | {"until_insertion": settings.insert_every} | counters)
    perform(core, write_limits(core.config, NO_LIMITS))
    perform(core, write_settings(config, settings))
    perform(core, write_state(state))
    perform(core, write_limits(core.config, limits))
    return core, state


def play(core, arrives, flush=False, ready=True, values=None):
    """Starts on a tick, with the core open."""
    config, clocks = core.config, len(arrives)
    quiet = np.zeros(4 * config.fold - 1, bool)
    core.play(np.zeros((0, 1), int), Inputs(quiet, quiet, ~quiet))
    patterns = np.arange(clocks)[:, None] * 37 % 1024 if values is None else values
    levels = (np.broadcast_to(level, clocks) for level in (arrives, flush, ready))
    return core.play(patterns, Inputs(*levels))


def longest_stall(arrives, seen):
    waiting = np.cumsum(arrives) > np.cumsum(seen.taken)
    ends = np.flatnonzero(~waiting | seen.taken)
    return np.diff(ends, prepend=-1, append=len(arrives)).max() - 1


def backlog(arrives, seen):
    return (np.cumsum(arrives) - np.cumsum(seen.taken)).max()


def sensor(period, clocks, first=0, punctual=0):
    """Times are rounded down to clocks, but for the pattern numbered `punctual`."""
    times = (np.arange(clocks) - punctual) * period.numerator // period.denominator
    return np.isin(np.arange(clocks), times - times[0] + first)


def hostile(rng, clocks, fold):
    """Bursts and gaps of every length."""
    lengths = rng.geometric(1 / rng.choice([1, 3 * fold, 60 * fold, clocks]), clocks)
    lengths = lengths[: np.searchsorted(np.cumsum(lengths), clocks) + 1]
    return np.repeat(rng.random(len(lengths)) < rng.choice([0.2, 0.9, 1]), lengths)[:clocks]


@pytest.mark.parametrize("name", cases(CORES, slow=["folded", "lists"]))
def test_no_mix_passes_its_deadline_or_a_bound(name):
    config, policies, latest = CORES[name], set(), []
    for seed in range(260):
        pick, rng = random.Random(seed), np.random.default_rng(seed)
        settings = Settings.of(
            config,
            lag=pick.choice([0, config.max_lag, pick.randint(0, config.max_lag)]),
            insert_every=pick.choice([1, 2, 9, 100]),
            half_life=pick.choice([1, 3, 200]),
            age_limit=pick.choice([1, 250]),
        )
        _, state = loaded(name, settings, epoch=pick.randrange(8))
        policy, deadline = pick.choice(list(Policy)), pick.randrange(1, 3000 * config.fold)
        try:
            plan = Planner(config, settings, state).plan(policy, deadline)
        except TooShort as error:
            plan = Planner(config, settings, state).plan(policy, error.clocks + seed % 3)
        limits = plan.limits
        core, _ = loaded(name, plan.settings, limits, **plan.state.counters)

        clocks, patient = limits.deadline + 50 * config.fold, seed % 2
        arrives = hostile(rng, clocks, config.fold)
        arrives[0] = True
        flush = rng.random(clocks) < pick.choice([0, 0, 0.02, 1])
        ready = patient or hostile(rng, clocks, config.fold)
        values = rng.choice(pick.choice([[0], [0, 1023], range(1024)]), (clocks, 1))
        seen = play(core, arrives, flush, bool(ready) if patient else ready, values)

        taken, done = np.flatnonzero(seen.taken), seen.done.argmax()
        assert seen.done[taken[0] + limits.deadline :].all() and taken[-1] < done
        bounds = Bounds(config, config.max_lag, max(limits.batch, limits.last_batch))
        if patient:
            assert np.array_equal(np.flatnonzero(seen.winner_valid), taken + bounds.winner)
            end = taken[-1] + 1
            before = seen._replace(taken=seen.taken[:end])
            assert longest_stall(arrives[:end], before) <= bounds.stall
        policies.add(policy)
        latest.append(done - taken[0] - limits.deadline)
    assert policies == set(Policy) and max(latest) > -30 * config.fold


@pytest.mark.parametrize("name", CORES)
@pytest.mark.parametrize("batch", [1, 3])
def test_the_worst_pattern_reaches_the_stall_and_the_deadline_exactly(name, batch):
    """It starts a round and a sweep, with the most moves pending, in the last slot that admits."""
    config = CORES[name]
    bounds, settings = (
        Bounds(config, config.max_lag, batch),
        Settings.of(config, lag=config.max_lag),
    )
    count, free = config.max_lag + 1, Limits(batch)
    counters = {"epoch": 7, "until_halving": count, "until_insertion": count}
    arrives = np.ones(count * config.fold + 2 * bounds.reserve, bool)
    core, _ = loaded(name, settings, free, **counters)
    seen = play(core, arrives)
    assert longest_stall(arrives, seen) == bounds.stall

    last = np.diff(np.flatnonzero(seen.taken)[[0, count - 1]]).item()
    deadline = bounds.reserve + last - 3 * config.fold
    for clocks, patterns in ((deadline, count), (deadline - 1, count - 1)):
        seen = play(loaded(name, settings, replace(free, deadline=clocks), **counters)[0], arrives)
        assert seen.taken.sum() == patterns
        assert (seen.done.argmax() - seen.taken.argmax() == clocks) == (patterns == count)


@pytest.mark.parametrize("name", CORES)
def test_a_deadline_that_the_host_starts_expires_with_no_pattern(name):
    core, _ = loaded(name, Settings.of(CORES[name]), Limits(deadline=5000))
    assert not play(core, np.zeros(6000, bool)).done.any()
    core.access(register_map(core.config)["start"].address, 1)
    assert (
        5000 - Bounds.of(core.config).reserve - 200
        < play(core, np.zeros(5000, bool)).done.argmax()
        < 5000
    )


@pytest.mark.parametrize("name", cases(CORES, slow=["lists"]))
def test_a_sensor_fills_its_fifo_exactly(name):
    """The table's sweep, a rescaling and a round fall on neighbouring patterns, in every way."""
    config = CORES[name]
    settings = Settings.of(config, lag=config.max_lag, insert_every=1500, half_life=300)
    bounds, sweep = Bounds(config, settings.lag), config.sweep_every
    for slower in (1, Fraction(3, 2), 9):
        period = (bounds.shortest_period(settings) * slower).limit_denominator(10**6) + Fraction(
            1, 999
        )
        deepest, clocks = 0, int((sweep + 200) * period)
        for rescaling, inserting in ((0, 0), (1, 1), (1, 2), (0, 1)):
            for first in range(config.fold):
                counters = {
                    "until_halving": sweep + rescaling,
                    "until_insertion": sweep + inserting,
                }
                core, _ = loaded(name, settings, epoch=7, **counters)
                arrives = sensor(period, clocks, first, sweep - 1)
                deepest = max(deepest, backlog(arrives, play(core, arrives)))
        assert deepest == bounds.fifo_depth(settings, period)


@pytest.mark.parametrize("name", CORES)
def test_no_sensor_overflows_its_fifo(name):
    config = CORES[name]
    for seed in range(40):
        pick = random.Random(seed)
        settings = Settings.of(
            config,
            lag=pick.choice([0, config.max_lag, pick.randint(0, config.max_lag)]),
            insert_every=pick.choice([1, 3, 40, 700]),
            half_life=pick.choice([1, 5, 100]),
        )
        bounds = Bounds(config, settings.lag)
        period = bounds.shortest_period(settings) * pick.choice([1, 1, 2, 30])
        arrives = sensor(period, 30_000, seed)
        seen = play(loaded(name, settings)[0], arrives)
        assert backlog(arrives, seen) <= bounds.fifo_depth(settings, period)


_WATCH = """
module bench;
  reg clk = 0, rst = 1, flush = 0;
  integer clock = 0, taken = 0, at = 0, moved = 0;
  reg [17:0] old [0:`FOLD - 1];
  wire ready;
  wire valid = !rst && taken < `COUNT;
  neurogas dut(.clk(clk), .rst(rst), .pattern_valid(valid), .pattern_ready(ready),
    .pattern_data(taken < 2 ? 10'd500 * taken[9:0] : 10'd1000),
    .pattern_flush(`FLUSH && taken == `COUNT - 1),
    .winner_ready(1'b1), .bus_valid(1'b0));
  always #1 clk = !clk;
  always @(posedge clk) begin
    rst <= 0;
    clock <= clock + 1;
    if (valid && ready) {taken, at} <= {taken + 32'd1, clock};
    old[clock % `FOLD] <= `WEIGHTS;
    if (old[clock % `FOLD] !== `WEIGHTS) moved <= clock;
    if (clock == 3000) begin $display("%0d", moved - at); $finish; end
  end
endmodule
"""


@pytest.mark.parametrize("lanes", [2, 1])
@pytest.mark.parametrize("lag", [0, 48])
def test_the_last_weight_moves_exactly_at_the_bound(tools, tmp_path, lanes, lag):
    config = Config(nodes=2, dimensions=1, lanes=lanes, max_lag=lag)
    bounds = Bounds.of(config)
    assert (lag > Pipeline(config).loop_slots) == bool(lag)
    (tmp_path / "all.v").write_text(verilog(config) + _WATCH)
    options = f"-DFOLD={config.fold} -DCOUNT={3 + lag} -DFLUSH={int(lag > 0)}"
    options += f" -DWEIGHTS=dut.core.bank.{'weights_0' if lanes == 1 else 'weight_ring_1'}"
    shown = tools(f"cd '{tmp_path}' && iverilog -g2005 {options} -s bench all.v && vvp a.out")
    # A lane shows a node again one slot after it began to move it.
    applied = int(shown.split()[0]) - (config.fold - 1)
    assert applied == (bounds.flush_to_move if lag else bounds.release_to_move)


@pytest.mark.slow
def test_a_long_deadline_is_counted_to_the_clock():
    """Its count borrows from bits that no short one has."""
    config, clocks = CORES["utility"], 2**23 + 2**12
    core, _ = loaded("utility", Settings.of(config), Limits(deadline=clocks))
    seen = play(core, np.arange(clocks) == 0, values=np.zeros((1, 1), int))
    assert 0 < clocks - seen.done.argmax() <= Bounds.of(config).reserve
