import asyncio
import json
import os
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from neurogas.cli import main
from neurogas.sim.icarus import icarus_prefix, install
from neurogas.tools import cache_root

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Other people's data, which lives beside the checkout and is never part of it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture
def neurogas(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder. Gives its JSON, or the line that refuses it."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        ended = main([*map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        assert ended == status, err
        assert "Traceback" not in err
        return json.loads(out) if out else err.splitlines()[-1]

    return call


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
