"""A grid of cores: the quality, area and speed of each."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed, parallel_config

from neurogas.boards import timing
from neurogas.boards.catalogue import board_named
from neurogas.boards.cycles import cycles_per_pattern
from neurogas.boards.fit import fit
from neurogas.errors import InputError, ToolError
from neurogas.golden import Config, Settings
from neurogas.golden.design import Design
from neurogas.host import files, prepare, results
from neurogas.host.learner import Learner
from neurogas.host.sizing import able_to_hold, resized
from neurogas.readers import Dataset
from neurogas.tools import sha256

Row = dict[str, Any]
_QUALITY_SEEDS, _CONNECT_SECONDS = 3, 5


class Point(NamedTuple):
    """`None` lanes are the most that fit."""

    lanes: int | None
    input_bits: int
    lag: int
    seed: int


class Study(NamedTuple):
    """What all points share."""

    config: Config
    board: str
    data: Dataset
    patterns: int

    def core(self, point: Point) -> Config:
        sized = resized(self.config, lanes=point.lanes, input_bits=point.input_bits)
        return able_to_hold(sized, {"lag": point.lag})

    def key(self) -> str:
        """A kept result serves only the same study."""
        arrays = (self.data.points, self.data.labels, self.data.weights)
        contents = [
            None if a is None else sha256(np.ascontiguousarray(a).tobytes().hex()) for a in arrays
        ]
        return repr((self.config, self.board, self.patterns, contents, version("neurogas")))


def measured(study: Study, point: Point) -> Row:
    """Whatever goes wrong is this point's result, and stops no other."""
    try:
        board = board_named(study.board)
        config = fit(study.core(point), board)
        report = timing.measure(Design(config, "stream"), board, seeds=[point.seed])
        request = prepare.Request(
            study.patterns, settings={"lag": point.lag}, keep_input_bits=True, allow_coarse=True
        )
        nets = (
            Learner().new(study.data, config, replace(request, seed=seed))
            for seed in range(_QUALITY_SEEDS)
        )
        cycles = cycles_per_pattern(config, Settings.of(config, lag=point.lag))
        return point._asdict() | {
            "lanes": config.built_lanes,
            "mse": fmean(results.fit(net, study.data.points).mse or 0 for net in nets),
            "fmax_mhz": report["fmax_mhz"],
            "patterns_per_s": round(report["fmax_mhz"] * 1e6 / cycles),
            **report["resources"],
            "error": None,
        }
    except Exception as error:
        return point._asdict() | {"error": str(error) or type(error).__name__}


def _measured_in_turn(study: Study, points: list[Point]) -> list[tuple[Point, Row]]:
    return [(point, measured(study, point)) for point in points]


@contextmanager
def _workers(scheduler: str | None, jobs: int) -> Iterator[None]:
    if scheduler is None:
        with parallel_config(n_jobs=jobs):
            yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ToolError("--scheduler needs Dask: install neurogas[dask]") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler} ({error})") from error
    with client, parallel_config("dask", n_jobs=-1):
        yield


def sweep(
    study: Study,
    points: Sequence[Point],
    kept: Path,
    scheduler: str | None,
    jobs: int,
    progress: Callable[[int], None],
) -> list[Row]:
    """Each result is in `kept` as soon as it is known. Those that failed are tried again."""
    key = study.key()
    names = {point: f"{sha256(key + repr(point))[:24]}.json" for point in points}
    rows = {
        point: json.loads((kept / name).read_bytes())
        for point, name in names.items()
        if (kept / name).exists()
    }

    # Points that differ only in lag share a routed core, so one worker takes them all.
    def routed(point: Point) -> str:
        return repr(
            (point.lanes, point.input_bits, point.seed, max(point.lag, study.config.max_lag))
        )

    left = sorted((point for point in names if point not in rows), key=routed)
    batches = (delayed(_measured_in_turn)(study, list(some)) for _, some in groupby(left, routed))
    with _workers(scheduler, jobs):
        for batch in Parallel(return_as="generator_unordered", batch_size=1)(batches):
            for point, row in batch:
                rows[point] = row
                if not row["error"]:
                    files.write_files(kept, {names[point]: json.dumps(row).encode()})
            progress(len(rows))
    return [rows[point] for point in names]


def picture(rows: Sequence[Row]) -> bytes:
    from matplotlib.figure import Figure

    from neurogas.host.plot import png

    figure = Figure(figsize=(12, 4), dpi=120, layout="constrained")
    titles = {
        "luts": "LUTs",
        "patterns_per_s": "patterns/s, from static timing",
        "mse": "MSE, simulated",
    }
    pairs = [("luts", "patterns_per_s"), ("luts", "mse"), ("patterns_per_s", "mse")]
    good = sorted(
        (row for row in rows if not row["error"]), key=lambda r: (r["input_bits"], r["lag"])
    )
    for axes, (x, y) in zip(figure.subplots(1, 3), pairs, strict=True):
        for (bits, lag), some in groupby(good, lambda row: (row["input_bits"], row["lag"])):
            axes.scatter(
                *np.transpose([(row[x], row[y]) for row in some]), label=f"{bits} bits, lag {lag}"
            )
        axes.set(xlabel=titles[x], ylabel=titles[y])
    if good:
        figure.axes[0].legend(fontsize="small")
    return png(figure)
