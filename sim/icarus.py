"""Icarus Verilog from conda-forge, kept in the cache, so that verifying needs no root."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from neurogas.errors import ToolError
from neurogas.tools import cached

PACKAGE = "iverilog 13.*"


async def _install(prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = prefix.parent / "downloads"
    records = await solve(
        ["conda-forge"],
        [PACKAGE],
        gateway=Gateway(cache_dir=downloads),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=downloads, show_progress=False)


def icarus_prefix(progress: Callable[[str], None]) -> Path:
    """The folder that holds `bin/iverilog` and `bin/vvp`.

    It is renamed after installation, so the paths built into those programs are wrong: give them
    `lib/ivl` with `-B` and `-M`.
    """

    def fetch(prefix: Path) -> None:
        progress("Fetching Icarus Verilog from conda-forge")
        try:
            asyncio.run(_install(prefix))
        except Exception as error:
            raise ToolError(f"{error}") from error

    return cached("icarus", PACKAGE, fetch)
