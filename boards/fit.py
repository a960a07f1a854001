"""The fastest form of a core that a board can hold."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from neurogas.boards.catalogue import Board
from neurogas.boards.estimate import estimate, estimate_frozen, estimate_wrapper
from neurogas.boards.families import Family
from neurogas.errors import InputError
from neurogas.golden.config import MAX_TABLE_SQUARE_BITS, Config, ceil_div
from neurogas.golden.design import Design

_NAMES = {"luts": "LUTs", "flip_flops": "flip-flops", "block_rams": "block RAMs"}
_LOGIC = ("luts", "flip_flops")


def fit(
    config: Config,
    board: Board,
    room: Mapping[str, int] | None = None,
    estimator: Callable[[Config, Family], dict[str, int]] = estimate,
) -> Config:
    """`config` with the most lanes that fit, or with its own if it states them."""
    folds = range(1, config.nodes + 1)
    counts = [config.lanes] if config.lanes else [ceil_div(config.nodes, fold) for fold in folds]
    counts = sorted({replace(config, lanes=n).built_lanes for n in set(counts)}, reverse=True)
    room, misses = room or usable(board), []
    for lanes in counts:
        for form in forms(replace(config, lanes=lanes), board):
            needs = estimator(form, board.family)
            short = max(_NAMES.keys() & room.keys(), key=lambda name: needs[name] / room[name])
            if needs[short] <= room[short]:
                return form
            misses.append((needs[short] / room[short], lanes, short, needs[short]))
    _, lanes, short, needed = min(misses)
    cure = "--lanes" if config.lanes and lanes > 1 else "--nodes or --dimensions"
    cure += "" if room == usable(board) else ", or any --sampler"
    raise InputError(
        f"this core does not fit {board.name}: {'with' if config.lanes else 'at best, with'} "
        f"{lanes:,} lane{'s' * (lanes > 1)} it needs about {needed:,} {_NAMES[short]}, "
        f"and {room[short]:,} can be used; lower {cure}"
    )


def fit_design(design: Design, board: Board) -> Design:
    """The core gets what the sampler and the start-up ROM leave."""
    extra = estimate_wrapper(design, board.family)
    room = {name: max(1, count - extra.get(name, 0)) for name, count in usable(board).items()}
    config = fit(design.config, board, room, estimate_frozen if design.frozen else estimate)
    return replace(design, config=config)


def usable(board: Board) -> dict[str, int]:
    return {
        name: int(count * board.family.fill) if name in _LOGIC else count
        for name, count in board.capacity.items()
    }


def forms(config: Config, board: Board) -> Iterator[Config]:
    """The ways to square on this board, the one with the least logic first."""
    hard = board.capacity["multipliers"] if config.input_bits in board.family.multiplied_bits else 0
    if config.squarers <= hard:
        yield replace(config, multipliers=None, soft_squares="logic")
        return
    # Block RAMs that come with LUT RAM also have the two ports that a table needs.
    if board.family.has_lut_ram and config.input_bits <= MAX_TABLE_SQUARE_BITS:
        yield replace(config, multipliers=hard, soft_squares="table")
    yield replace(config, multipliers=hard, soft_squares="logic")
