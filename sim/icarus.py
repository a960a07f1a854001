"""Icarus Verilog from conda-forge, kept in the cache, so that verifying needs no root."""

import asyncio
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from neurogas.errors import ToolError
from neurogas.tools import cached, run_tool

PACKAGE = "iverilog 13.*"


async def install(package: str, prefix: Path) -> None:
    """`package` from conda-forge, with all that it needs."""
    import rattler

    downloads = prefix.parent / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [package],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)


def icarus_prefix(progress: Callable[[str], None]) -> Path:
    """The folder that holds `bin/iverilog` and `bin/vvp`.

    It is renamed after installation, so the paths built into those programs are wrong: give them
    `lib/ivl` with `-B` and `-M`.
    """

    def fetch(prefix: Path) -> None:
        progress("Fetching Icarus Verilog from conda-forge")
        try:
            asyncio.run(install(PACKAGE, prefix))
        except Exception as error:
            raise ToolError(f"cannot fetch Icarus Verilog from conda-forge: {error}") from error

    return cached("icarus", PACKAGE, fetch)


class Compiled(NamedTuple):
    prefix: Path
    program: Path
    top: str


def compiled(verilog: str, top: str, folder: Path, progress: Callable[[str], None]) -> Compiled:
    """It lives in `folder`."""
    if not (find_spec("cocotb") and find_spec("rattler")):
        raise ToolError("verifying needs the verify extra: pip install 'neurogas[verify]'")
    prefix = icarus_prefix(progress)
    (folder / "design.v").write_text(verilog, encoding="ascii")
    # As SystemVerilog, which cocotb's runner would choose, logic stays unknown after reset.
    options = ["-g2005", "-B", f"{prefix}/lib/ivl", "-s", top, "-o", "design.vvp", "design.v"]
    run_tool("iverilog", [f"{prefix}/bin/iverilog", *options], folder)
    return Compiled(prefix, folder.absolute() / "design.vvp", top)


def simulate(design: Compiled, bench: str, folder: Path) -> str:
    """Run the cocotb module `bench` in `folder`, and return its log, whatever its verdict."""
    from cocotb_tools import config
    from find_libpython import find_libpython

    (prefix, program, top), libpython = design, find_libpython()
    if libpython is None:
        raise ToolError("cocotb needs a Python with a shared library (Debian: libpython3-dev)")
    environment = {k: v for k, v in os.environ.items() if not k.startswith("COCOTB_")} | {
        "COCOTB_TEST_MODULES": bench,
        "COCOTB_TOPLEVEL": top,
        # Otherwise pytest parses every module that is imported, NumPy and Numba too.
        "COCOTB_REWRITE_ASSERTION_FILES": "",
        "GPI_USERS": f"{libpython};{config.pygpi_entry_point()}",
        "PYGPI_PYTHON_BIN": sys.executable,
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    options = ["-n", "-M", f"{prefix}/lib/ivl", "-m", config.lib_entry("vpi", "icarus")]
    return run_tool(
        "vvp", [f"{prefix}/bin/vvp", *options, str(program), "-none"], folder, environment
    )
