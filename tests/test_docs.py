"""Every example in the README and the manual runs."""

import re
import shlex
import sys
from contextlib import ExitStack
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from amaranth import Fragment, Module
from marks import cases
from PIL import Image
from serial_lines import served
from sklearn.datasets import load_iris

from neurogas.boards.catalogue import BOARDS
from neurogas.cli import main
from neurogas.golden import Config
from neurogas.golden.station import Station
from neurogas.host.emulation import switched_on

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCKS = [
    (page.name, language, text)
    for page in PAGES
    for language, text in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text())
]
#: `.ci/run` is one of the README's two commands, and the other ends in one of ours.
SET_UP = "python3 -m pip install uv && python3 -m uv run "
SHELL = [text.replace(SET_UP, "") for _, language, text in BLOCKS if language == "sh"]
OURS = [text for text in SHELL if all(line.startswith("neurogas ") for line in text.splitlines())]
COMMANDS = sorted(
    {shlex.join(shlex.split(line, comments=True)) for text in OURS for line in text.splitlines()}
)
#: What is added, so that a command takes seconds. The last of an option counts.
MODEL, SMALL = ("--engine", "model"), ("--nodes", "4")
SOONER = {
    **dict.fromkeys(("run", "track", "cluster", "classify", "quantise", "segment", "tour"), MODEL),
    **dict.fromkeys(("generate", "timing", "build"), SMALL),
    "reproduce": ("--only", "ng", "--shapes", "ring", "--seeds", "1"),
    "bench": ("--only", "peers", "--preset", "tiny"),
    "mutate": ("--mutants", "1"),
    "soak": ("--patterns", "100000"),
    "sweep": ("--nodes", "4", "--lanes", "1", "--input-bits", "6"),
    "verify": ("--nodes", "4", "--patterns", "100"),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Those that the examples name."""
    monkeypatch.chdir(tmp_path)
    rng, iris = np.random.default_rng(0), load_iris(as_frame=True)
    iris.data.assign(label=iris.target_names[iris.target]).to_csv("iris.csv", index=False)
    iris.data[::40].to_csv("new.csv", index=False)
    np.savetxt("cities.csv", rng.random((30, 2)), delimiter=",")
    Image.fromarray(rng.integers(256, size=(40, 60, 3), dtype=np.uint8)).save("photo.png")
    Path("frames").mkdir()
    np.save("frames/1.npy", rng.random((999, 2)))
    head = "VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH 999\nHEIGHT 1\n"
    np.savetxt(
        "scan.pcd", rng.random((999, 3)), header=f"{head}POINTS 999\nDATA ascii", comments=""
    )
    Path("examples").symlink_to(ROOT / "examples")


def is_slow(command):
    return command.split()[1] in ("timing", "build", "bench", "soak", "sweep", "mutate")


@pytest.mark.parametrize("command", cases(COMMANDS, slow=list(filter(is_slow, COMMANDS))))
def test_a_command(command, tmp_path, monkeypatch):
    words = shlex.split(command)[1:]
    (tmp_path / "openFPGALoader").write_text("#!/bin/sh\n")
    (tmp_path / "openFPGALoader").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    with ExitStack() as stack:
        if "--port" in words:
            board = switched_on(Station(Config(nodes=10, lanes=2), 256), BOARDS["tang-nano-9k"])
            words += ["--port", stack.enter_context(served(board)).path, "--patterns", "2000"]
        elif "--check" not in words:
            words += SOONER.get(words[0], ())
        assert main(words) == 0


@pytest.mark.parametrize(
    "text",
    [text for text in SHELL if text not in OURS and text != "pytest\n"],
    ids=lambda text: text.split()[0],
)
@pytest.mark.slow
def test_a_script(tools, text):
    assert tools(f'set -e; export PATH="{Path(sys.executable).parent}:$PATH"\n{text}')


@pytest.mark.parametrize(
    "text", [pytest.param(text, id=page) for page, language, text in BLOCKS if language == "python"]
)
def test_python(text):
    matplotlib.use("agg")
    names = {"m": Module()}
    exec(text, names)
    Fragment.get(names["m"], None)


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)$", path.read_text())
                assert anchor in (
                    re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles
                )
