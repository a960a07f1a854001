import json
import os
import re
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurogas.boards import flow
from neurogas.boards.build import MARGIN, tuning
from neurogas.boards.catalogue import BOARDS
from neurogas.boards.shipped import REPORTS
from neurogas.tools import run_yosys

SMALL = ("--nodes", 4, "--dimensions", 1, "--input-bits", 6, "--lanes", 1, "--samples", 1024)


@pytest.fixture
def loader(tmp_path, monkeypatch):
    """An openFPGALoader that notes its arguments, and fails if the file `unplugged` exists."""
    script = tmp_path / "bin" / "openFPGALoader"
    script.parent.mkdir()
    script.write_text(
        f'#!/bin/sh\nprintf "%s\\n" "$@" > "{tmp_path}/loaded"\n'
        f'if [ -e "{tmp_path}/unplugged" ]; then echo "Error: no cable found"; exit 1; fi\n'
    )
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path / "loaded"


@pytest.mark.slow
@pytest.mark.parametrize(("options", "preset"), [(SMALL, None), ((), "tiny")])
def test_a_gowin_bitstream_is_built(neurogas, options, preset):
    built = neurogas("build", "--board", "tang-nano-9k", *options)
    assert built["preset"] == preset and built["clock_mhz"] <= MARGIN * built["fmax_mhz"]
    assert "1010010111000011" in Path(built["bitstream"]).read_text()[:2000]


def test_an_ice40_bitstream_is_built_and_loaded(neurogas, loader):
    built = neurogas("build", "--board", "icebreaker", *SMALL, "--program", "--out", "a $b")
    assert 16 <= built["clock_mhz"] <= MARGIN * built["fmax_mhz"]
    assert b"\x7e\xaa\x99\x7e" in Path(built["bitstream"]).read_bytes()[:100]
    assert loader.read_text().splitlines() == ["-b", "ice40_generic", built["bitstream"]]


@pytest.mark.slow
def test_an_ecp5_bitstream_has_the_reported_clock_or_is_not_written(
    neurogas, loader, tmp_path, capsys
):
    options = ("build", "--board", "ulx3s-85f", *SMALL)
    built = neurogas(*options, "--clock", "66MHz")
    family = BOARDS["ulx3s-85f"].family
    flow.run_family_tool(family, "ecpunpack", [Path(built["bitstream"]).name, "text"], tmp_path)
    words = re.findall(r"word: (CLK\w+)_DIV ([01]+)", Path("text").read_text())
    divide = {"CLKI": 1, "CLKFB": 1} | {name: int(bits, 2) + 1 for name, bits in words}
    mhz = 25 / divide["CLKI"] * divide["CLKFB"] * divide["CLKOP"] / divide["CLKOS"]
    assert 65 < mhz == pytest.approx(built["clock_mhz"]) and mhz <= 66

    assert "misses timing" in neurogas(*options, "--clock", "390MHz", "--out", "fast", status=1)
    assert not Path("fast").exists()
    (tmp_path / "unplugged").touch()
    refusal = neurogas(*options, "--program", status=2)
    assert "openFPGALoader failed: Error: no cable found" in refusal
    assert "no cable" in Path(re.search(r"log: (.*)\)", refusal)[1]).read_text()


@pytest.mark.slow
def test_yosys_takes_the_vivado_project(neurogas, tmp_path):
    built = neurogas("build", "--board", "arty-a7", *SMALL)
    assert built["bitstream"] is None and "Only its synthesis with Yosys" in built["notes"][0]
    folder = tmp_path / "custom-arty-a7"
    script = "read_verilog neurogas.v\nsynth_xilinx -flatten -top neurogas\ncheck -assert\n"
    run_yosys(f"{script}write_json net.json", folder)
    top = json.loads((folder / "net.json").read_text())["modules"]["neurogas"]
    placed = re.findall(r"PACKAGE_PIN .*get_ports (\w+)", (folder / "neurogas.xdc").read_text())
    assert sorted(placed) == sorted(top["ports"])
    assert top["cells"]["pll"]["type"] == "PLLE2_BASE"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--board", "icebreaker", "--preset", "shape"), "does not fit"),
        (("--board", "icebreaker", "--samples", 1000), "power of two"),
        (("--board", "icebreaker", "--samples", 65536), "large RAMs"),
        (("--board", "icebreaker", "--clock", "10MHz"), "too slow for the PLL"),
        (("--board", "ecp5-evn", "--clock", "5MHz"), "too slow for the PLL or the link"),
        (("--board", "ecp5-evn", "--link-pins", 'C6,C7"; x'), "two pins"),
        (("--board", "ecp5-evn", "--link-pins", "a10,C7"), "oscillator"),
        (("--board", "ecp5-evn", "--program"), "needs openFPGALoader"),
        (("--board", "arty-a7", "--program"), "only Vivado"),
        (("--board", "nano"), "no board"),
    ],
)
def test_a_build_that_cannot_work_is_refused_at_once(neurogas, monkeypatch, options, cause):
    monkeypatch.setenv("PATH", "")
    assert cause in neurogas("build", *options, status=2)
    assert not os.listdir()


def _frequencies(family, mhz, d):
    """The phase detector's, the VCO's and the output's, with the limits of the first two."""
    if family == "ecp5":
        seen = Fraction(mhz, d["CLKI_DIV"])
        vco = seen * d["CLKOP_DIV"]
        return seen >= 10 and 400 <= vco <= 800, vco / d["CLKOS_DIV"]
    if family == "ice40":
        seen = Fraction(mhz, d["DIVR"] + 1)
        vco = seen * (d["DIVF"] + 1)
        return seen >= 10 and 533 <= vco <= 1066, vco / 2 ** d["DIVQ"]
    if family == "gowin":
        seen = Fraction(mhz, d["IDIV_SEL"] + 1)
        output = seen * (d["FBDIV_SEL"] + 1)
        return seen >= 3 and 400 <= output * d["ODIV_SEL"] <= 1200, output
    seen = Fraction(mhz, d["DIVCLK_DIVIDE"])
    vco = seen * d["CLKFBOUT_MULT"]
    return seen >= 19 and 800 <= vco <= 1600, vco / d["CLKOUT0_DIVIDE"]


@given(st.sampled_from(sorted(BOARDS)), st.floats(25, 200))
def test_a_pll_stays_in_its_limits_and_just_below_the_clock(name, mhz):
    board = BOARDS[name]
    chosen = tuning(board, mhz)
    assert _frequencies(board.family.name, board.oscillator_mhz, chosen.dividers) == (
        True,
        chosen.mhz,
    )
    assert 0.88 * mhz < chosen.mhz <= mhz


@pytest.mark.parametrize(
    ("name", "platform"),
    [
        ("ecp5-evn", "ecp5_5g_evn.ECP55GEVNPlatform"),
        ("ulx3s-85f", "ulx3s.ULX3S_85F_Platform"),
        ("icebreaker", "icebreaker.ICEBreakerPlatform"),
        ("tang-nano-9k", "tang_nano_9k.TangNano9kPlatform"),
        ("arty-a7", "arty_a7.ArtyA7_100Platform"),
    ],
)
def test_the_pins_agree_with_amaranth_boards(name, platform):
    module, kind = platform.split(".")
    theirs, board = getattr(import_module(f"amaranth_boards.{module}"), kind), BOARDS[name]

    def pins(*names):
        found = (r.ios[0] for r in theirs.resources if r.name in names)
        return {(pin.names[0], pin.invert) for pin in found}

    clock = next(r for r in theirs.resources if r.name == theirs.default_clk)
    assert clock.ios[0].names == [board.oscillator.site]
    assert clock.clock.frequency == board.oscillator_mhz * 1e6
    uart = next(r for r in theirs.resources if r.name == "uart")
    assert {io.name: io.ios[0].names[0] for io in uart.ios[:2]} == board.links[0]._asdict()
    assert {led[:2] for led in board.leds} <= pins("led")
    assert board.button[:2] in pins("button", "button_fire")


def test_the_shipped_builds_meet_timing():
    reports = [json.loads(path.read_bytes()) for path in REPORTS.glob("builds/*.json")]
    routable = {name for name, board in BOARDS.items() if board.family.nextpnr}
    assert {report["board"] for report in reports} == routable
    for report in reports:
        assert report["clock_mhz"] == float(
            tuning(BOARDS[report["board"]], MARGIN * report["fmax_mhz"]).mhz
        )
