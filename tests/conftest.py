import json
from pathlib import Path

import pytest
from hypothesis import settings

from neurogas.cli import main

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
        return err.splitlines()[-1] if status == 2 else json.loads(out)

    return call
