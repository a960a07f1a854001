"""A learnt net as an export, in one call."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from neurogas.boards.catalogue import board_named
from neurogas.boards.fit import fit_design
from neurogas.errors import InputError
from neurogas.export import folder, request
from neurogas.export.manifest import write_export
from neurogas.golden.config import LEAST_MHZ, MOST_MHZ
from neurogas.golden.design import Design
from neurogas.hdl.export import check_name
from neurogas.host.net import Net


def export_net(
    net: Net,
    out: Path,
    name: str,
    interface: Any,
    frozen: bool,
    board: str | None,
    clock_mhz: float,
) -> list[str]:
    check_name(name)
    if interface not in ("axi", "stream"):
        raise InputError(f"the interface is axi or stream, not {interface!r}")
    if not LEAST_MHZ <= clock_mhz <= MOST_MHZ:
        raise InputError(f"the clock must be from {LEAST_MHZ} to {MOST_MHZ} MHz, not {clock_mhz:g}")
    design = Design(replace(net.config, lanes=None) if board else net.config, interface)
    design = request.frozen(design, net) if frozen else request.trained(design, net, {}, {})
    design = fit_design(design, board_named(board)) if board else design
    return write_export(
        out, name, folder.contents(design, name, net.scale, clock_mhz, labels=net.labels)
    )
