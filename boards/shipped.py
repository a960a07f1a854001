"""The reports that come with neurogas, and whether they still describe its cores."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from neurogas.boards import build, timing
from neurogas.boards.catalogue import BOARDS
from neurogas.boards.fit import fit, fit_station
from neurogas.golden import PRESETS, Config
from neurogas.golden.config import OWNERS
from neurogas.golden.design import Design

REPORTS = Path(__file__).with_name("reports")
_FEATURES = ("algorithm", "real_time", *OWNERS)


def config_of(report: dict[str, Any]) -> Config:
    """A preset is taken as it is today, so that a change to it makes its reports stale."""
    if report["preset"] is None:
        return Config(**report["config"])
    features = {name: report[name] for name in _FEATURES if name in report}
    return replace(PRESETS[report["preset"]], **features)


def stale_reports(folder: Path = REPORTS) -> dict[str, bool]:
    """For each report of `timing` or `build`, whether its Verilog has changed since."""
    stale = {}
    for path in sorted(folder.rglob("*.json")):
        report = json.loads(path.read_bytes())
        config, board = config_of(report), BOARDS[report["board"]]
        if "samples" in report:
            hashes = build.hashes(fit_station(config, board), board)
        else:
            hashes = timing.hashes(Design(fit(config, board), report["interface"]))
        stale[path.name] = not hashes.items() <= report.items()
    return stale


def report_of(
    preset: str, board: str | None, algorithm: str, real_time: bool = True
) -> dict[str, Any] | None:
    """Of the bare core: as near to what is asked as there is, and with no `board`, the fastest."""
    plain = {"algorithm": "gng", "real_time": False}
    reports = (plain | json.loads(path.read_bytes()) for path in REPORTS.glob(f"{preset}-*.json"))
    found = (r for r in reports if r["interface"] == "stream" and board in (None, r["board"]))
    fitting = (r for r in found if r["algorithm"] in (algorithm, "gng"))
    return max(
        fitting,
        key=lambda r: (
            r["algorithm"] == algorithm,
            r["real_time"] == real_time,
            r["patterns_per_s"],
        ),
        default=None,
    )
