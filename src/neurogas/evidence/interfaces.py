"""How long each command and estimator takes as a user meets it, on small and large inputs."""

import os
import subprocess
import sys
import tempfile
import time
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
    start = time.perf_counter()
    arguments = [sys.executable, "-c", _MAIN, *command.split()]
    with subprocess.Popen(
        arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        said = process.stderr.read() if process.stderr else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise ToolError(f"`{command}` failed: {said.decode(errors='replace').strip()[-200:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {
        "call": command,
        "input": size,
        "seconds": time.perf_counter() - start,
        "peak_mb": round(megabytes),
    }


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
