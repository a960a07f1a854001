"""The fastest form of a core that a board can hold."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from neurogas.boards.board import Board
from neurogas.boards.estimate import estimate, estimate_frozen, estimate_station, estimate_wrapper
from neurogas.errors import InputError
from neurogas.golden.config import MAX_TABLE_SQUARE_BITS, Config, ceil_div
from neurogas.golden.design import Design
from neurogas.golden.station import Station, default_samples

_NAMES = {
    "luts": "LUTs",
    "flip_flops": "flip-flops",
    "block_rams": "block RAMs",
    "large_rams": "large RAMs",
}
_LOGIC = ("luts", "flip_flops")


def fit(config: Config, board: Board) -> Config:
    return fit_design(Design(config), board).config


def fit_design(design: Design, board: Board) -> Design:
    """`design` with the most lanes that fit, or with its own if it states them.

    The core gets what the sampler and the start-up ROM leave.
    """
    extra = estimate_wrapper(design, board.family)
    room = {name: max(1, count - extra.get(name, 0)) for name, count in usable(board).items()}
    estimator = estimate_frozen if design.frozen else estimate
    cure = ", or any --sampler" if any(extra.values()) else ""
    config = _fastest(design.config, board, room, lambda form: estimator(form, board.family), cure)
    return replace(design, config=config)


def fit_station(config: Config, board: Board, samples: int | None = None) -> Station:
    """As `fit`, with room for the link and a store of `samples`."""
    size = default_samples(config) if samples is None else samples
    station = Station(config, size, board.family.store_style)

    def needs(form: Config) -> dict[str, int]:
        return estimate_station(replace(station, config=form), board.family)

    def within(fill: float | None) -> Station:
        room = usable(board, fill)
        return replace(station, config=_fastest(config, board, room, needs, ", or --samples"))

    if not config.has_table and not config.lanes:
        with suppress(InputError):
            return within(board.family.lists_fill)
    return within(None)


def _fastest(
    config: Config,
    board: Board,
    room: dict[str, int],
    estimator: Callable[[Config], dict[str, int]],
    other_cure: str,
) -> Config:
    folds = range(1, config.nodes + 1)
    counts = [config.lanes] if config.lanes else [ceil_div(config.nodes, fold) for fold in folds]
    if config.has_ranks and not config.lanes:
        # Each lane adds a comparator for every node. More would fit long before they would route.
        counts = [min(count, config.built_lanes) for count in counts]
    counts = sorted({replace(config, lanes=n).built_lanes for n in set(counts)}, reverse=True)
    misses = []
    for lanes in counts:
        for form in forms(replace(config, lanes=lanes), board):
            needs = estimator(form)
            short = max(_NAMES.keys() & room.keys(), key=lambda name: needs[name] / room[name])
            if needs[short] <= room[short]:
                return form
            misses.append((needs[short] / room[short], lanes, short, needs[short]))
    _, lanes, short, needed = min(misses)
    cure = "--lanes" if config.lanes and lanes > 1 else "--nodes or --dimensions"
    raise InputError(
        f"this core does not fit {board.name}: {'with' if config.lanes else 'at best, with'} "
        f"{lanes:,} lane{'s' * (lanes > 1)} it needs about {needed:,} {_NAMES[short]}, "
        f"and {room[short]:,} can be used; lower {cure}{other_cure}"
    )


def usable(board: Board, fill: float | None = None) -> dict[str, int]:
    return {
        name: int(count * (fill or board.family.fill)) if name in _LOGIC else count
        for name, count in board.capacity.items()
    }


def forms(config: Config, board: Board) -> Iterator[Config]:
    """The ways to square on this board, the one with the least logic first."""
    hard = board.capacity["multipliers"] if config.root_bits in board.family.multiplied_bits else 0
    if config.squarers <= hard:
        yield replace(config, multipliers=None, soft_squares="logic")
        return
    # Block RAMs that come with LUT RAM also have the two ports that a table needs.
    if board.family.has_lut_ram and config.root_bits <= MAX_TABLE_SQUARE_BITS:
        yield replace(config, multipliers=hard, soft_squares="table")
    yield replace(config, multipliers=hard, soft_squares="logic")
