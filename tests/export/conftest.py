import asyncio
import os
import subprocess

import pytest
from filelock import FileLock

from neurogas.sim.icarus import icarus_prefix, install
from neurogas.tools import cache_root


@pytest.fixture(scope="session")
def tools(tmp_path_factory):
    """Runs a shell command with Icarus and Verilator at hand."""
    icarus, verilator = icarus_prefix(print), cache_root() / "verilator" / "5"
    verilator.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(verilator.parent / "lock"):
        if not (verilator / "complete").exists():
            asyncio.run(install("verilator 5.*", verilator))
            (verilator / "complete").touch()
    shims = tmp_path_factory.mktemp("shims")
    for program, option in (("iverilog", "-B"), ("vvp", "-M")):
        command = f'exec "{icarus}/bin/{program}" {option} "{icarus}/lib/ivl" "$@"'
        (shims / program).write_text(f"#!/bin/sh\n{command}\n")
        (shims / program).chmod(0o755)
    path = os.pathsep.join([str(shims), os.environ["PATH"], str(verilator / "bin")])

    def run(command, check=True):
        result = subprocess.run(
            command,
            shell=True,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (result.returncode == 0) == check, result.stdout[-3000:]
        return result.stdout

    return run
