"""How long each command and estimator takes as a user meets it, on small and large inputs."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from neurogas.errors import ToolError
from neurogas.evidence.peers import seconds

#: Rows of a table, and the side of an image.
_SIZES = {"small": (1000, 128), "large": (1_000_000, 2000)}
_MAIN = "from neurogas.cli import main; raise SystemExit(main())"
#: A process inherits its parent's peak of memory, so a small one starts each command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""
_ONCE = ("--help", "plan --deadline 1ms", "generate", "run square", "run square --engine model")
_AT_EACH_SIZE = (
    "run cloud.pcd --preset scene",
    "run table.csv --algorithm som",
    "track frames",
    "cluster table.csv",
    "classify table.csv --label kind",
    "quantise photo.png",
    "segment photo.png",
    "tour cities.csv",
)


def _blobs(rows: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    kinds = rng.integers(5, size=rows)
    return rng.normal(size=(rows, 3)) + 12 * rng.normal(size=(5, 3))[kinds], kinds


def _write_inputs(folder: Path, rows: int, side: int) -> None:
    (points, kinds), rng = _blobs(rows), np.random.default_rng(0)
    table = np.column_stack([points, kinds])
    np.savetxt(folder / "table.csv", table, "%.6g", ",", header="a,b,c,kind", comments="")
    np.savetxt(folder / "cities.csv", rng.random((min(rows // 5, 2000), 2)), "%.6g", ",")
    header = f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH {rows}\nHEIGHT 1\nDATA binary\n"
    (folder / "cloud.pcd").write_bytes(header.encode() + points.astype(np.float32).tobytes())
    patches = Image.fromarray(rng.integers(256, size=(8, 8, 3), dtype=np.uint8))
    patches.resize((side, side), Image.Resampling.BICUBIC).save(folder / "photo.png")
    (folder / "frames").mkdir(exist_ok=True)
    for number in range(10):
        np.save(folder / "frames" / f"{number}.npy", points[number::10] + number)


def _timed(command: str, size: str, folder: Path) -> dict[str, Any]:
    arguments = [sys.executable, "-c", _LAUNCHER, sys.executable, "-c", _MAIN, *command.split()]
    ended = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, errors="replace")
    if ended.returncode:
        raise ToolError(f"`{command}` failed: {ended.stderr.strip()[-200:]}")
    taken, peak = map(float, ended.stdout.split()[-2:])
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return {"call": command, "input": size, "seconds": taken, "peak_mb": round(megabytes)}


def commands() -> Iterator[dict[str, Any]]:
    """Each is first run once on small input, so that nothing is timed while it compiles."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for size, (rows, side) in _SIZES.items():
            _write_inputs(folder, rows, side)
            calls = [f"{command} --engine model" for command in _AT_EACH_SIZE]
            for command in [*_ONCE * (size == "small"), *calls]:
                if size == "small":
                    _timed(command, size, folder)
                yield _timed(command, "" if command in _ONCE else size, folder)


def estimators() -> Iterator[dict[str, Any]]:
    from neurogas.estimators.saved import KINDS

    for kind in KINDS:
        for size, (rows, _) in _SIZES.items():
            estimator, (points, kinds) = kind(random_state=0), _blobs(rows)
            for method, data in (("fit", (points, kinds)), ("predict", (points,))):
                taken = seconds(getattr(estimator, method), *data)
                yield {
                    "call": f"{kind.__name__}.{method}",
                    "input": size,
                    "seconds": taken,
                    "peak_mb": None,
                }
