"""Refit the estimate's costs to synthesis: `python -m neurogas.boards.calibrate [BOARD...]`.

Run it after a change to the hardware or to Yosys. It takes about 45 minutes.
"""

import json
import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import nnls

from neurogas.boards import flow
from neurogas.boards.board import Board
from neurogas.boards.catalogue import BOARDS
from neurogas.boards.estimate import COSTS, terms
from neurogas.boards.fit import forms
from neurogas.boards.inventory import relatives_sizes
from neurogas.golden.config import PRESETS, Config

Costs = dict[str, dict[str, float]]
_SAMPLES = 30
_RELATIVES: list[dict[str, Any]] = [
    *({"algorithm": name} for name in ("ng", "gcs", "som", "lvq") * 2),
    {"algorithm": "gng-u"},
    {"algorithm": "competitive"},
    {"algorithm": "competitive", "adaptive": True},
    {"algorithm": "lvq", "adaptive": True},
]
#: The presets are what most people build, so they count for more.
_PRESET_WEIGHT = 5
_PRESET_LANES = {
    "ecp5-evn": {"shape": 100, "cloud": 86, "scene": 103, "tiny": 4},
    "icebreaker": {"tiny": 4},
    "tang-nano-9k": {"tiny": 4},
}
_LARGE = {"ecp5-evn": ("som", "lvq", "gcs", "ng")}


def samples(board: Board, seed: int, count: int) -> Iterator[Config]:
    """Cores of every kind that synthesise in under a minute."""
    rng = random.Random(seed)
    for index in range(count):
        nodes = rng.choice([4, 8, 12, 24, 40, 64, 100, 200, 300, 1000])
        dimensions = rng.choice([1, 2, 2, 3, 3, 4, 8])
        lanes = min(nodes, rng.choice([1, 2, 4, 8, 12, 24]), 32 // dimensions)
        config = replace(
            rng.choice(list(PRESETS.values())),
            nodes=nodes,
            dimensions=dimensions,
            lanes=lanes,
            input_bits=rng.choice([6, 8, 10, 10, 10, 12, 16]),
            neighbours=rng.choice([None, None, 8] if nodes <= 256 else [8, 16, 24]),
        )
        config = rng.choice(list(forms(config, board)))
        # Small cores never use up a large part's multipliers, and would leave other squares free.
        yield replace(config, multipliers=0) if index % 6 == 5 else config


def relatives(board: Board, seed: int) -> Iterator[Config]:
    rng = random.Random(seed)
    for fields in _RELATIVES:
        nodes = rng.choice([12, 24, 40] if fields["algorithm"] == "ng" else [24, 40, 100])
        sizes: dict[str, Any] = {
            "nodes": nodes,
            "dimensions": rng.choice([1, 2, 3]),
            "lanes": rng.choice([2, 4, 8]),
        }
        yield next(forms(replace(PRESETS["shape"], **sizes, **fields), board))


def _fitted(board: Board, presets: dict[str, int]) -> Costs:
    configs = [next(forms(replace(PRESETS[p], lanes=n), board)) for p, n in presets.items()]
    weights = [_PRESET_WEIGHT] * len(configs) + [1] * _SAMPLES
    costs = _extended(board, [*configs, *samples(board, 0, _SAMPLES)], weights, {})
    return _with_relatives(board, costs)


def _with_relatives(board: Board, costs: Costs) -> Costs:
    large = [replace(PRESETS["shape"], algorithm=name) for name in _LARGE.get(board.name, ())]
    configs = [*(next(forms(config, board)) for config in large), *relatives(board, 0)]
    return _extended(board, configs, [_PRESET_WEIGHT] * len(large) + [1] * len(_RELATIVES), costs)


def _extended(board: Board, configs: list[Config], weights: list[int], known: Costs) -> Costs:
    """With `known` costs, only the parts that GNG lacks are fitted, to what those leave over."""
    amounts = [terms(config, board.family) for config in configs]
    names = list(relatives_sizes(configs[0]) if known else amounts[0])
    used = [flow.synthesised_resources(config, board) for config in configs]
    matrix, costs = np.array([[row[name] for name in names] for row in amounts]), {}
    for resource in sorted({"luts", "flip_flops"} & board.capacity.keys()):
        old = known.get(resource, {})
        counts = np.array([row[resource] for row in used])
        left = counts - [sum(cost * row[name] for name, cost in old.items()) for row in amounts]
        scale = weights / counts
        solution, _ = nnls(matrix * scale[:, None], left * scale)
        costs[resource] = old | {t: round(c, 3) for t, c in zip(names, solution, strict=True) if c}
    return costs


def main() -> None:
    costs = json.loads(COSTS.read_bytes())
    for name in sys.argv[1:] or _PRESET_LANES:
        costs[BOARDS[name].family.costs] = _fitted(BOARDS[name], _PRESET_LANES[name])
    COSTS.write_text(json.dumps(costs, indent=2) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
