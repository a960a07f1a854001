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
    estimator = estimate_frozen if design.frozen else estimate
    cure = ", or any --sampler" if any(extra.values()) else ""

    def within(fill: float | None) -> Config:
        room = {name: max(1, n - extra.get(name, 0)) for name, n in usable(board, fill).items()}
        return _fastest(design.config, board, room, lambda f: estimator(f, board.family), cure)

    dense = None if design.frozen else _dense_fill(design.config, board)
    return replace(design, config=_routable(design.config, within, dense))


def fit_station(config: Config, board: Board, samples: int | None = None) -> Station:
    """As `fit`, with room for the link and a store of `samples`."""
    size = default_samples(config) if samples is None else samples
    station = Station(config, size, board.family.store_style)

    def needs(form: Config) -> dict[str, int]:
        return estimate_station(replace(station, config=form), board.family)

    def within(fill: float | None) -> Config:
        return _fastest(config, board, usable(board, fill), needs, ", or --samples")

    dense = _dense_fill(config, board) if config.has_table else board.family.lists_fill
    return replace(station, config=_routable(config, within, dense))


def _dense_fill(config: Config, board: Board) -> float | None:
    return None if config.grows or config.has_one_mover else board.family.shifters_fill


def _routable(
    config: Config, within: Callable[[float | None], Config], dense: float | None
) -> Config:
    """Dense logic fits long before it routes. So it gets less room, if the lanes are not stated."""
    if dense and not config.lanes:
        with suppress(InputError):
            return within(dense)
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
