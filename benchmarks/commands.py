"""Time the commands as a user meets them: `uv run python benchmarks/commands.py`.

It starts with an empty cache, so it takes some minutes.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

NEUROGAS = str(Path(sys.executable).with_name("neurogas"))


def timed(title: str, folder: Path, *arguments: str) -> None:
    start = time.perf_counter()
    with subprocess.Popen(
        [NEUROGAS, *arguments],
        cwd=folder,
        env=os.environ | {"NEUROGAS_CACHE": str(folder / "cache")},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{title} failed")
    line = f"{title:44}{time.perf_counter() - start:7.2f} s {usage.ru_maxrss / 1024:6.0f} MB"
    if "wall_s" in (fields := json.loads(output) if "--json" in arguments else {}):
        line += f"  learning {fields['patterns'] / fields['wall_s'] / 1e6:6.3f} M patterns/s"
    print(line, flush=True)


def write_cloud(path: Path, count: int) -> None:
    points = np.random.default_rng(0).normal(size=(count, 3)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    if path.suffix == ".xyz":
        np.savetxt(path, points, "%.6f")
        return
    header = f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH {count}\nHEIGHT 1\nDATA binary\n"
    path.write_bytes(header.encode() + points.tobytes())


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, model = Path(scratch), ("--engine", "model", "--json")
        reference = ("run", "square", "--insert-every", "10000")
        timed("--help", folder, "--help")
        for _ in range(2):
            timed("reference run, model", folder, *reference, *model)
        timed("reference run, rtl, with compilation", folder, *reference, "--json")
        timed("reference run, rtl", folder, *reference, "--json")
        timed("generate, Verilog cached", folder, "generate")
        for suffix in ("pcd", "xyz"):
            for count in (300_000, 3_000_000):
                write_cloud(folder / (name := f"{count}.{suffix}"), count)
                timed(f"scene on {name}, model", folder, "run", name, "--preset", "scene", *model)


if __name__ == "__main__":
    main()
