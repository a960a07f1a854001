"""Check the exported Verilog against the golden model, under cocotb."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from neurogas.errors import ToolError
from neurogas.golden.config import Config, require
from neurogas.hdl.export import verilog
from neurogas.sim.icarus import Compiled, compiled, simulate

MAX_PATTERNS = 10**8


@dataclass(frozen=True)
class Verdict:
    cycles_checked: int
    #: How often each rare case occurred.
    reached: dict[str, int]
    #: The first clock on which the core and the model differ, in words.
    failure: str | None

    @property
    def passed(self) -> bool:
        return self.failure is None


def default_patterns(config: Config) -> int:
    """Icarus's time for a pattern grows with the number of weights."""
    return min(2000, max(200, 200_000 // (config.capacity * config.dimensions)))


def verify(
    config: Config,
    *,
    seed: int = 0,
    patterns: int | None = None,
    source: str | None = None,
    progress: Callable[[str], None] = lambda message: None,
) -> Verdict:
    """Directed cases, then random ones up to `patterns`. `source` replaces the core's Verilog."""
    patterns = default_patterns(config) if patterns is None else patterns
    require("patterns", patterns, 1, MAX_PATTERNS)
    request = {"config": asdict(config), "seed": seed, "patterns": patterns}
    source = source or verilog(config)
    with tempfile.TemporaryDirectory(prefix="neurogas-") as scratch:
        design = compiled(source, "neurogas", Path(scratch), progress)
        progress(f"Checking every clock of at least {patterns:,} patterns in Icarus Verilog")
        return run_bench(design, "neurogas.sim.bench", request)


def run_bench(design: Compiled, bench: str, request: dict[str, Any]) -> Verdict:
    """Of a cocotb module that reads `request.json`, and writes `verdict.json`."""
    with tempfile.TemporaryDirectory(prefix="neurogas-") as scratch:
        folder = Path(scratch)
        (folder / "request.json").write_text(json.dumps(request), encoding="utf-8")
        log = simulate(design, bench, folder)
        if not (folder / "verdict.json").exists():
            causes = [line.strip() for line in log.splitlines() if "Error" in line]
            raise ToolError(f"the bench gave no verdict: {causes[-1] if causes else log[-200:]}")
        return Verdict(**json.loads((folder / "verdict.json").read_bytes()))
