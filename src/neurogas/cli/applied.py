"""What the five applications share: an engine, a net, and a report of both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from neurogas.cli import cores, options
from neurogas.cli.output import counted, progress, report, say
from neurogas.golden import Config
from neurogas.host.engines import Engine
from neurogas.host.sizing import given, resized

if TYPE_CHECKING:
    from neurogas.host.learner import Learner
    from neurogas.host.net import Net
    from neurogas.readers import Dataset

#: A simulated core takes as long for a pattern with few lanes, and compiles far sooner.
_SQUARERS = 32
#: In fewer rows, a measurement may rise by one from each to the next.
_LEAST_COUNTED = 10


@dataclass
class Job:
    engine: options.Engine = Engine.RTL
    port: options.Port = None
    patterns: Annotated[
        int | None, Option(metavar="N", help="How long to learn.  [default: by size]")
    ] = None
    seed: options.Seed = None
    lag: options.Lag = None
    lanes: options.Lanes = None
    input_bits: options.InputBits = None
    allow_coarse: options.AllowCoarse = False
    out: options.Out = Path()
    as_json: options.Json = False

    def __post_init__(self) -> None:
        self._notes: list[str] = []

    @cached_property
    def _learner(self) -> Learner:
        from neurogas.host.learner import Learner

        return Learner(self.engine, self.port, self.note, progress)

    def note(self, *notes: str) -> None:
        for note in notes:
            if note not in self._notes:
                self._notes.append(note)
                say(note)

    def read(self, source: str | Path, **reading: Any) -> Dataset:
        import numpy as np

        from neurogas import readers

        data = readers.load(source, **given(**reading))
        self.note(*data.remarks)
        if reading.get("columns") or reading.get("any_rows") or len(data.points) < _LEAST_COUNTED:
            return data
        counting = (np.abs(np.diff(data.points, axis=0)) == 1).all(axis=0) & (
            np.ptp(data.points, axis=0) == len(data.points) - 1
        )
        if counting.all() or not data.sources:
            return data
        for axis in np.flatnonzero(counting):
            name = repr(data.columns[axis]) if data.columns[axis] else data.sources[axis] + 1
            self.note(f"Left out column {name} (it counts the rows); --columns chooses otherwise.")
        return data.along(np.flatnonzero(~counting).tolist())

    def check_writable(self, names: Sequence[str], *inputs: Path) -> None:
        from neurogas.host.files import check_writable

        check_writable(self.out, [*names, "net.json"], [path for path in inputs if path.exists()])

    def learn(
        self, data: Dataset, config: Config, patterns: int, scale: bool = False, **others: Any
    ) -> Net:
        """`patterns` is the default. `others` are fields of a `Request`."""
        from neurogas.host.controls import Controls
        from neurogas.host.prepare import Request

        usual = min(config.nodes, max(1, _SQUARERS // data.points.shape[1]))
        lanes = usual if self.lanes is None else self.lanes
        request = Request(
            patterns if self.patterns is None else self.patterns,
            self.seed,
            given(lag=self.lag),
            keep_input_bits=self.input_bits is not None,
            controls=Controls(standardise=scale),
            **others,
        )
        request = replace(request, allow_coarse=request.allow_coarse or self.allow_coarse)
        return self._learner.new(
            data, resized(config, lanes=lanes, input_bits=self.input_bits), request
        )

    def finish(
        self,
        net: Net,
        fields: Mapping[str, Any],
        lines: Sequence[str],
        contents: Mapping[str, bytes],
    ) -> None:
        from neurogas.host import files, netfile

        paths = files.write_files(self.out, {**contents, "net.json": netfile.dumps(net).encode()})
        cycles = int(self._learner.cycles)
        fields = {
            **fields,
            "engine": self.engine,
            "algorithm": net.config.algorithm,
            "nodes": len(net.nodes),
            "patterns": net.patterns,
            "cycles": cycles,
            "core": cores.described(net.config),
            "notes": self._notes,
            "files": paths,
        }
        size = f"{net.config.algorithm}, {counted(len(net.nodes), 'node')}"
        run = f"Net       {size}; {cycles:,} clocks on {self.engine}"
        report(fields, [*lines, run, *(f"Wrote     {path}" for path in paths)], self.as_json)
