"""Every board in `platforms`, by name."""

from importlib import import_module
from pkgutil import iter_modules

from neurogas.boards import platforms
from neurogas.boards.board import Board
from neurogas.errors import named

_MODULES = (
    import_module(f"{platforms.__name__}.{m.name}") for m in iter_modules(platforms.__path__)
)
BOARDS: dict[str, Board] = {module.BOARD.name: module.BOARD for module in _MODULES}


def board_named(name: str) -> Board:
    return named("board", name, BOARDS)
