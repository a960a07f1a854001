"""The thesis's experiments, on any simulated engine."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from statistics import fmean, geometric_mean
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from neurogas.evidence import published
from neurogas.evidence.published import CUT_OFF, FEWER, FILL, GEOMETRIC, GNG, NG, SEVERAL, SHAPES
from neurogas.golden import Config
from neurogas.golden.config import ceil_div
from neurogas.golden.limits import NO_LIMITS, Limits, Rule
from neurogas.golden.policies import SETTLING_PER_NODE
from neurogas.host import driver, measures, prepare, topology
from neurogas.host.engines import Engine
from neurogas.host.net import Net
from neurogas.readers import load

_NODES, _INSERT_EVERY, _PATTERNS = 100, 10_000, 1_000_000
#: No cell of a geometric shape may be more than this times the thesis's.
MOST_ABOVE = 1.25


class Run(NamedTuple):
    algorithm: str
    patterns: int
    insert_every: int | None = None
    limits: Limits = NO_LIMITS


class Outcome(NamedTuple):
    net: Net
    product: float
    mse: float
    cycles: int


def run_of(experiment: str, number: int) -> Run:
    """As in the reference run, two more intervals follow the round that fills the net."""
    missing, keep = _NODES - 2, int(Rule.KEEP_NODES)
    if experiment == NG:
        return Run("ng", number)
    if experiment == FEWER:
        return Run("gng", _NODES * number, number, Limits(rounds=missing, rules=keep))
    if experiment == SEVERAL:
        rounds = ceil_div(missing, number)
        limits = Limits(number, missing - (rounds - 1) * number, rounds, keep)
        return Run("gng", (rounds + 2) * _INSERT_EVERY, _INSERT_EVERY, limits)
    patterns = _PATTERNS * number // 100
    if experiment == FILL:
        rounds = patterns // _INSERT_EVERY
        limits = Limits(1, missing - rounds + 1, rounds, keep | Rule.SETTLE)
        return Run("gng", 2 + patterns + SETTLING_PER_NODE * _NODES, _INSERT_EVERY, limits)
    return Run("gng", patterns, _INSERT_EVERY)


COMPARED = {name: Run(name, _PATTERNS) for name in published.SECONDS} | {"gng": run_of(GNG, 100)}
_shape = cache(load)


def outcome(run: Run, shape: str, seed: int, engine: Engine) -> Outcome:
    # One core serves all of GNG's experiments.
    config, data = Config(algorithm=run.algorithm, real_time=run.algorithm == "gng"), _shape(shape)
    settings = {"insert_every": run.insert_every} if run.insert_every else {}
    net, _ = prepare.start(data, config, prepare.Request(run.patterns, seed, settings))
    device = engine.simulate(net.config, lambda note: None)
    net = driver.learn(net, data.points, run.patterns, device, limits=run.limits)
    product = topology.topographic_product(net.nodes, net.edges)
    mse = measures.fit(data.points, net.nodes).mse
    return Outcome(net, product, mse or math.inf, int(device.cycles))


Outcomes = dict[tuple[Run, str], list[Outcome]]


def tasks(runs: Iterable[Run], shapes: Iterable[str], seeds: int) -> list[tuple[Run, str, int]]:
    return [
        (run, shape, seed)
        for run in dict.fromkeys(runs)
        for shape in shapes
        for seed in range(seeds)
    ]


def carry_out(
    wanted: list[tuple[Run, str, int]], engine: Engine, progress: Callable[[int], None]
) -> Outcomes:
    """The first run of each kind comes alone, so that what it compiles is compiled once."""
    firsts = list({task[0].algorithm: task for task in wanted}.values())
    found = {task: outcome(*task, engine) for task in firsts}
    others = [task for task in wanted if task not in found]
    results = Parallel(-1, return_as="generator")(
        delayed(outcome)(*task, engine) for task in others
    )
    for task, result in zip(others, results, strict=True):
        found[task] = result
        progress(len(found))
    outcomes: Outcomes = {}
    for run, shape, seed in wanted:
        outcomes.setdefault((run, shape), []).append(found[run, shape, seed])
    return outcomes


def cells(outcomes: Outcomes) -> list[dict[str, Any]]:
    """Ours is the mean over the seeds."""
    return [
        {
            "experiment": experiment,
            "setting": published.SETTINGS[experiment].format(number),
            "number": number,
            "shape": shape,
            "published": theirs,
            "ours": fmean(seed.product for seed in found),
            "by_seed": [seed.product for seed in found],
        }
        for (experiment, number), products in published.PRODUCTS.items()
        for shape, theirs in zip(SHAPES, products, strict=True)
        if (found := outcomes.get((run_of(experiment, number), shape)))
    ]


def verdict(table: list[dict[str, Any]]) -> dict[str, Any]:
    """Over the geometric shapes. A trend holds if the first setting and the last are in order."""
    geometric = [cell for cell in table if cell["shape"] in GEOMETRIC]
    ratios = [cell["ours"] / cell["published"] for cell in geometric]
    trends = {}
    for experiment in (NG, CUT_OFF, FEWER, SEVERAL, FILL):
        rows: dict[int, list[float]] = {}
        for cell in geometric:
            if cell["experiment"] == experiment:
                rows.setdefault(cell["number"], []).append(cell["ours"])
        if rows:
            first, *_, last = map(geometric_mean, rows.values())
            trends[experiment] = first < last if experiment == SEVERAL else last < first
    mean = geometric_mean(ratios) if ratios else None
    missed = [cell for cell, ratio in zip(geometric, ratios, strict=True) if ratio > MOST_ABOVE]
    return {
        "geometric_mean": mean,
        "largest_ratio": max(ratios, default=None),
        "trends": trends,
        "missed": [f"{cell['experiment']}, {cell['setting']}, {cell['shape']}" for cell in missed],
        "passed": not missed and (mean or 0) <= 1 and all(trends.values()),
    }


def comparison(outcomes: Outcomes) -> list[dict[str, Any]]:
    """Means over the shapes and seeds. A time is derived from a report's routed clock."""
    from neurogas.boards.shipped import report_of

    rows = []
    for name, run in COMPARED.items():
        found = [seed for (key, _), seeds in outcomes.items() if key == run for seed in seeds]
        if not found:
            continue
        report, cycles = report_of("shape", None, name), fmean(seed.cycles for seed in found)
        timed = (
            report
            and report["algorithm"] == name
            and report["lanes"] == found[0].net.config.built_lanes
        )
        rows.append(
            {
                "algorithm": name,
                "mse": fmean(seed.mse for seed in found),
                "topographic_product": fmean(seed.product for seed in found),
                "cycles": round(cycles),
                "derived_s": cycles / report["fmax_mhz"] / 1e6 if report and timed else None,
                "published_s": published.SECONDS[name],
            }
        )
    return rows


def picture(outcomes: Outcomes, rows: dict[str, Run]) -> bytes | None:
    """The first seed's net of each of `rows`, on each shape."""
    from matplotlib.figure import Figure

    from neurogas.host import plot

    shapes = [shape for shape in SHAPES if any(key == shape for _, key in outcomes)]
    rows = {title: run for title, run in rows.items() if (run, shapes[0]) in outcomes}
    if not rows:
        return None
    figure = Figure(figsize=(2 * len(shapes) + 0.5, 2 * len(rows)), dpi=100)
    grid = figure.subplots(
        len(rows),
        len(shapes),
        squeeze=False,
        gridspec_kw={
            "left": 0.6 / figure.get_figwidth(),
            "right": 1,
            "top": 1,
            "bottom": 0,
            "wspace": 0,
            "hspace": 0,
        },
    )
    for (title, run), line in zip(rows.items(), grid, strict=True):
        for shape, axes in zip(shapes, line, strict=True):
            data = _shape(shape)
            plot.thumbnail(
                axes, replace(data, points=data.points[:4000]), outcomes[run, shape][0].net
            )
        line[0].set_ylabel(title)
    return plot.png(figure)
