"""Patterns a second and the error reached, of ours and of others, on this machine's one core."""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from neurogas.boards.shipped import report_of
from neurogas.errors import ToolError
from neurogas.golden import PRESETS, Config
from neurogas.golden.device import perform, read_state, write_settings
from neurogas.golden.draw import skipped
from neurogas.host import measures, prepare
from neurogas.host.engines import Engine
from neurogas.host.scale import Floats
from neurogas.readers import Dataset
from neurogas.tools import run_tool

Row = dict[str, Any]
#: As in cpu_gng.c: the points of the unit cube, and the patterns for each node.
_POINTS, _PATTERNS_PER_NODE = 2**14, 10_000
#: The Verilog is timed on part of a run; the whole would give the model's net.
_SIMULATED_SQUARES = 4 * 10**7
_PEER_PATTERNS, _ROWS, _QUERIES = 20_000, 10_000, 1_000_000


def seconds(job: Callable[..., object], *arguments: Any, **options: Any) -> float:
    """The least processor time of three tries, since other work only adds to it."""
    times = []
    with threadpool_limits(1):
        for _ in range(3):
            start = time.process_time()
            job(*arguments, **options)
            times.append(time.process_time() - start)
    return min(times)


def minisom(side: tuple[int, int], dimensions: int) -> Any:
    try:
        from minisom import MiniSom
    except ImportError:
        raise ToolError("MiniSom is missing: install neurogas[bench]") from None
    return MiniSom(*side, dimensions, sigma=3, learning_rate=0.5, random_seed=0)


def _baseline(config: Config, batch: int) -> tuple[float, float]:
    compiler = os.environ.get("CC", "cc")
    if not shutil.which(compiler):
        raise ToolError(f"the CPU baseline needs a C compiler, and there is no {compiler!r}")
    sizes = [f"-DN={config.nodes}", f"-DD={config.dimensions}", f"-DBATCH={batch}"]
    source = Path(__file__).with_name("cpu_gng.c")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run_tool("cc", [compiler, "-O3", "-march=native", *sizes, str(source), "-o", "gng"], folder)
        result = json.loads(run_tool("cpu_gng", [str(folder / "gng")], folder))
    return result["patterns_per_s"], result["mse"]


def _ours(
    config: Config, points: Floats, patterns: int, engine: Engine
) -> tuple[float, float | None]:
    net, _ = prepare.start(
        Dataset(points, "cube"), config, prepare.Request(_PATTERNS_PER_NODE * config.nodes)
    )
    device = engine.simulate(net.config, lambda note: None)
    perform(device, write_settings(net.config, net.settings))
    store = net.scale.patterns(points, net.config.input_bits)
    # The model compiles itself on these.
    device.replay(store, net.draw, 2, lambda done: None)
    start = time.process_time()
    device.replay(store, skipped(net.draw, 2), patterns, lambda done: None)
    rate = patterns / (time.process_time() - start)
    if engine is not Engine.MODEL:
        return rate, None
    net = replace(net, state=perform(device, read_state(net.config)))
    return rate, measures.fit(points, net.nodes).mse


def learners(preset: str) -> Iterator[Row]:
    """All learn the unit cube with as many nodes. A ratio is to the faster form of the baseline."""
    config = PRESETS[preset]
    points = np.random.default_rng(0).random((_POINTS, config.dimensions))
    baselines = {batch: _baseline(config, batch) for batch in (1, 16)}

    def row(name: str, rate: float, mse: float | None, known: str = "measured") -> Row:
        ratio = rate / max(rate for rate, _ in baselines.values())
        return {
            "preset": preset,
            "learner": name,
            "patterns_per_s": rate,
            "ratio": ratio,
            "mse": mse,
            "known": known,
        }

    for batch, result in baselines.items():
        yield row(f"CPU, batch {batch}", *result)
    peer = minisom(config.map_grid[1:], config.dimensions)
    rate = _PEER_PATTERNS / seconds(peer.train, points, _PEER_PATTERNS, random_order=True)
    yield row(
        "MiniSom", rate, measures.fit(points, peer.get_weights().reshape(config.nodes, -1)).mse
    )
    rate, mse = _ours(config, points, _PATTERNS_PER_NODE * config.nodes, Engine.MODEL)
    yield row("model", rate, mse)
    part = _SIMULATED_SQUARES // (config.nodes * config.dimensions)
    yield row("rtl", _ours(config, points, part, Engine.RTL)[0], mse, "measured; the model's MSE")
    if report := report_of(preset, None, "gng", real_time=False):
        yield row(
            report["board"], report["patterns_per_s"], mse, "from static timing; the model's MSE"
        )


def estimators() -> Iterator[Row]:
    """A 10 × 10 map beside MiniSom, whose time is the same for each pattern, and beside k-means."""
    from sklearn.cluster import KMeans

    from neurogas.estimators import SelfOrganisingMap

    for dimensions in (2, 13, 64):
        points = np.random.default_rng(0).random((_QUERIES, dimensions))
        data, peer = points[:_ROWS], minisom((10, 10), dimensions)
        theirs = _PEER_PATTERNS / seconds(peer.train, data, _PEER_PATTERNS, random_order=True)
        row: Row = {"dimensions": dimensions, "minisom_patterns_per_s": theirs}
        for name, patterns in (("short_fit_ratio", 100_000), ("fit_ratio", 1_000_000)):
            ours = SelfOrganisingMap(n_patterns=patterns, random_state=0)
            row[name] = patterns / seconds(ours.fit, data) / theirs
        means = KMeans(100, max_iter=2, random_state=0).fit(data)
        yield row | {
            "predict_s": seconds(ours.predict, points),
            "k_means_s": seconds(means.predict, points),
        }
