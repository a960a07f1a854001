"""The devices that the driver can run on. Each is imported only when it is chosen."""

from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING

from neurogas.errors import InputError
from neurogas.golden import Config

if TYPE_CHECKING:
    from neurogas.boards.device import BoardDevice
    from neurogas.golden.device import Device


class Engine(StrEnum):
    RTL = "rtl"
    MODEL = "model"
    BOARD = "board"

    def check_port(self, port: str | None) -> None:
        if (self is Engine.BOARD) != (port is not None):
            raise InputError("--engine board and --port go together")

    def simulate(self, config: Config, say: Callable[[str], None]) -> Device:
        if self is Engine.MODEL:
            from neurogas.golden.model import Model

            return Model(config)
        from neurogas.sim.compiled import CompiledCore

        return CompiledCore(config, say)


def connect(port: str) -> BoardDevice:
    """A board is asked for its core, where a simulator is given one."""
    from neurogas.boards.device import BoardDevice

    return BoardDevice(port)
