"""`run --engine board` against simulated boards."""

import json
import random
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from marks import cases
from serial_lines import Noise, port_to, served

from neurogas.boards import line
from neurogas.boards.catalogue import BOARDS
from neurogas.boards.device import BoardDevice
from neurogas.boards.line import Line, Request
from neurogas.boards.top import simulated_verilog
from neurogas.golden import Config
from neurogas.golden.link import END, Flag, Kind, Replies, request
from neurogas.golden.registers import Refused, register_map
from neurogas.golden.station import Address, Station
from neurogas.host.emulation import switched_on
from neurogas.sim.emulator import SimulatedBoard

#: It draws serially, with no clock to spare.
SMALL = Station(Config(nodes=10, lanes=2), 256)
OF_SMALL = ("--nodes", 10, "--lanes", 2)


@pytest.fixture
def terminal():
    with served(switched_on(SMALL, BOARDS["tang-nano-9k"])) as served_board:
        yield served_board


@pytest.fixture
def same_as_model(neurogas, tmp_path):
    def compare(port, source, *options):
        on_board = neurogas("run", source, *options, "--engine", "board", "--port", port)
        options += ("--samples", on_board["samples"], "--out", "model")
        on_model = neurogas("run", source, *options, "--engine", "model")
        assert (tmp_path / "net.json").read_text() == (tmp_path / "model/net.json").read_text()
        assert on_board["cycles"] == on_model["cycles"]
        return on_board

    return compare


def test_the_commands_give_the_models_net_on_a_noisy_line(same_as_model):
    command = [sys.executable, "-c", "from neurogas.cli import main; raise SystemExit(main())"]
    command += ["emulate", "--board", "icebreaker"]
    # A shell's background job inherits an ignored SIGINT.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=heed) as emulator:
        try:
            path, noise = emulator.stdout.readline().strip(), Noise(1000)
            options = ("--preset", "tiny", "--board", "icebreaker", "--patterns", 30_000)
            with port_to(noise, path) as port:
                result = same_as_model(port, "ring", *options)
        finally:
            emulator.send_signal(signal.SIGINT)
    assert emulator.returncode == 130
    assert len(noise.faults) == 6 and min(noise.faults.values()) > 20
    assert (result["nodes"], result["samples"]) == (40, 4096)
    assert any("a random 4,096 of" in note for note in result["notes"])


@pytest.mark.parametrize(
    ("config", "board"),
    [
        pytest.param(Config(nodes=6, dimensions=7), "ecp5-evn", marks=pytest.mark.slow),
        pytest.param(Config(nodes=12, dimensions=3, lanes=4), "ulx3s-85f", marks=pytest.mark.slow),
        (Config(nodes=30, dimensions=1, lanes=3, neighbours=4), "arty-a7"),
    ],
    ids=["wide", "folded", "lists"],
)
def test_every_kind_of_core_replays_in_the_models_order(same_as_model, tmp_path, config, board):
    options = ["--nodes", config.nodes, "--lanes", config.built_lanes]
    options += ["--neighbours", config.neighbours] if config.neighbours else []
    with served(switched_on(Station(config, 128), BOARDS[board])) as terminal:
        for rows in (99, 500):
            np.save(tmp_path / "in.npy", np.random.default_rng(0).random((rows, config.dimensions)))
            same_as_model(terminal.path, "in.npy", *options, "--patterns", 5000, "--allow-coarse")


@pytest.mark.parametrize(
    ("fields", "options"),
    [
        ({"algorithm": "lvq", "pins": True}, ("--label", 4)),
        pytest.param({"algorithm": "gcs", "lanes": 2}, ("--lanes", 2), marks=pytest.mark.slow),
        pytest.param(
            {"algorithm": "som", "grid": "ring", "real_time": True},
            ("--topology", "ring", "--deadline", "50us", "--clock", "100MHz"),
            marks=pytest.mark.slow,
        ),
    ],
    ids=["lvq", "gcs", "som"],
)
def test_the_relatives_learn_on_a_board(same_as_model, neurogas, tmp_path, fields, options):
    config = Config(nodes=8, dimensions=3, **fields)
    rows = np.random.default_rng(0).random((200, 4)) * (1, 1, 1, 5) // (0.01, 0.01, 0.01, 1)
    np.savetxt(tmp_path / "in.txt", rows[:, : config.columns])
    board = switched_on(Station(config, 128), BOARDS["ecp5-evn"])
    with served(board) as terminal:
        size = ("--algorithm", config.algorithm, "--nodes", 8, "--patterns", 5000)
        same_as_model(terminal.path, "in.txt", *size, *options)
        on_board = ("--engine", "board", "--port", terminal.path, "--algorithm", "ng")
        assert "another configuration" in neurogas("run", "in.txt", *on_board, status=2)


@pytest.mark.parametrize("samples", [2, 3, 85, 171, 255, 256])
def test_any_number_of_samples_is_drawn_alike(terminal, same_as_model, samples):
    options = ("--patterns", 2000, "--samples", samples, "--lag", samples % 49, "--seed", samples)
    same_as_model(terminal.path, "hand", *OF_SMALL, *options)


@pytest.mark.parametrize("lanes", cases([10, 2], slow=[10]))
def test_a_real_time_board_meets_deadlines_and_stops(same_as_model, neurogas, lanes):
    config = Config(nodes=10, lanes=lanes, algorithm="gng-u", real_time=True)
    core = ("ring", "--nodes", 10, "--lanes", lanes, "--algorithm", "gng-u")
    with served(switched_on(Station(config, 64), BOARDS["ecp5-evn"])) as terminal:
        assert same_as_model(terminal.path, *core, "--until-full", "--insert-every", 90)[
            "stopped_by"
        ]
        timed = same_as_model(terminal.path, *core, "--deadline", "300us", "--clock", "100MHz")
        assert 29_000 < timed["cycles"] <= 30_000
        same_as_model(terminal.path, *core, "--patterns", 500)


def test_a_resumed_net_survives_a_very_bad_line(terminal, same_as_model, neurogas):
    neurogas("run", "ring", *OF_SMALL, "--engine", "model", "--patterns", 900, "--out", "first")
    with port_to(Noise(300), terminal.path) as port:
        for patterns in (1, 3000):
            same_as_model(port, "ring", "--resume", "first/net.json", "--patterns", patterns)


def test_the_boards_core_is_the_default_and_serves_smaller_nets(terminal, neurogas, tmp_path):
    on_board = ("run", "ring", "--engine", "board", "--port", terminal.path, "--patterns", 3000)
    assert neurogas(*on_board)["nodes"] == 10
    neurogas(*on_board, "--nodes", 7)
    on_model = ("--engine", "model", "--samples", 256, "--out", "model")
    neurogas("run", "ring", "--patterns", 3000, "--nodes", 7, *on_model)
    nets = [json.loads((tmp_path / path).read_text()) for path in ("net.json", "model/net.json")]
    assert nets[0] == nets[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--preset", "shape"), "another configuration (10 nodes × 2): this run needs 100 nodes"),
        (("--preset", "tiny", "--nodes", 10), "fraction bits 6, not 8"),
        (("--nodes", 10, "--neighbours", 4), "neighbours 4, not all"),
        (("--until-full",), "built with --real-time"),
        (("--nodes", 10, "--algorithm", "gng-u"), "algorithm gng-u, not gng"),
        (("--lag", 100), "lag must be from 0 to 63"),
        (("--samples", 257), "holds 256 points"),
        (("--patterns", 2**31 + 1), "patterns in one run"),
    ],
)
def test_what_the_bitstream_cannot_do_is_refused(terminal, neurogas, tmp_path, options, cause):
    on_board = ("run", "ring", "--engine", "board", "--port", terminal.path)
    assert cause in neurogas(*on_board, *options, status=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("event", "cause"), [("button", "was reset"), ("stop", "unplugged")])
def test_a_fault_in_mid_run_is_named(terminal, neurogas, tmp_path, monkeypatch, event, cause):
    def await_end(*arguments, original=BoardDevice._await_end):
        threading.Timer(0.1, getattr(terminal, event).set).start()
        original(*arguments)

    monkeypatch.setattr(BoardDevice, "_await_end", await_end)
    on_board = ("run", "ring", "--engine", "board", "--port", terminal.path)
    assert cause in neurogas(*on_board, "--patterns", 10**9, status=2)
    assert not list(tmp_path.iterdir())


def test_a_host_may_pause(terminal, monkeypatch):
    with closing(BoardDevice(terminal.path)) as device:
        later = time.monotonic
        monkeypatch.setattr(line.time, "monotonic", lambda: later() + 60)
        monkeypatch.setattr(type(device._line._serial), "in_waiting", 0)
        assert device.take_turns([[("lag", None)]] * 9) == [[48]] * 9


def test_a_line_that_is_cut_is_named(terminal, neurogas, monkeypatch):
    monkeypatch.setattr(line, "PATIENCE_S", 0.5)
    passed = []

    def cut(data, to_host):
        passed.extend(data)
        return data if len(passed) < 3000 else b""

    with port_to(cut, terminal.path) as port:
        refusal = neurogas("run", "ring", "--engine", "board", "--port", port, status=2)
    assert "stopped answering" in refusal


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda data, to_host: b"", "is silent"),
        (lambda data, to_host: data, "no neurogas bitstream"),
        (lambda data, to_host: random.Random(data).randbytes(len(data)), "no neurogas bitstream"),
    ],
    ids=["silent", "echo", "noise"],
)
def test_another_device_is_named(neurogas, monkeypatch, answer, cause):
    monkeypatch.setattr(line, "PATIENCE_S", 0.5)
    with port_to(answer) as port:
        assert cause in neurogas("run", "ring", "--engine", "board", "--port", port, status=2)


def test_a_port_that_cannot_be_had_is_named(neurogas, terminal, tmp_path):
    def refusal(*options):
        return neurogas("run", "ring", *options, status=2)

    (tmp_path / "file").write_text("kept")
    assert "No such file" in refusal("--engine", "board", "--port", "absent")
    assert "not a serial port" in refusal("--engine", "board", "--port", "file")
    assert (tmp_path / "file").read_text() == "kept"
    assert "go together" in refusal("--engine", "board") and "go" in refusal("--port", "file")
    with closing(Line(terminal.path)):
        assert "another program" in refusal("--engine", "board", "--port", terminal.path)


def test_a_host_takes_over_from_one_that_left_in_mid_run(terminal, same_as_model):
    with closing(Line(terminal.path)) as first:
        first.carry_out([Request(Address.SAMPLE, 0), Request(Address.COUNT, 2**30)])
        with pytest.raises(Refused, match="cannot be set"):
            first.carry_out([Request(Address.SAMPLE, 0)])
    same_as_model(terminal.path, "ring", *OF_SMALL, "--patterns", 1000)


def test_a_request_counts_once_however_often_it_comes():
    board, lag = switched_on(SMALL, BOARDS["tang-nano-9k"]), register_map(SMALL.config)["lag"]

    def last_reply(*frames):
        padded = b"".join(frame + END * 9 for frame in (*frames, request(Kind.POLL)))
        return Replies().take(board.send(padded))[-1]

    first, second = (request(Kind.WRITE, 5 + n, lag.address, n) for n in range(2))
    assert last_reply(first).expected == 0
    assert last_reply(request(Kind.OPEN), second).expected == 0
    read = request(Kind.READ, 0, lag.address, 2)
    answered = Flag.ANSWERED | Flag.OPENED | Flag.PASSED
    assert last_reply(first, first, second, first, read) == (6, answered, 3)
    appends = [request(Kind.WRITE, 0, Address.SAMPLE, 3 + n) for n in range(257)]
    assert Flag.REFUSED not in last_reply(*(f for f in appends[:256] for _ in range(2))).flags
    assert Flag.REFUSED in last_reply(appends[256]).flags


def test_garbage_changes_nothing_on_the_board():
    board, lag = switched_on(SMALL, BOARDS["tang-nano-9k"]), register_map(SMALL.config)["lag"]
    rng, write = random.Random(0), request(Kind.WRITE, 5, lag.address, 0)
    board.send(request(Kind.OPEN) + END * 99)
    for _ in range(300):
        cut, other = rng.randrange(len(write) - len(END)), rng.randrange(1, 256)
        damaged = write[:cut] + bytes([write[cut] ^ other]) + write[cut + 1 :]
        board.send(rng.choice([rng.randbytes(rng.randrange(40)), write[:cut], damaged]) + END)
    frames = request(Kind.READ, 0, lag.address, 0), request(Kind.POLL)
    replies = Replies().take(board.send(b"".join(END * 9 + frame + END * 9 for frame in frames)))
    assert [reply.word for reply in replies if Flag.ANSWERED in reply.flags] == [48]


def test_a_wrong_core_fails_its_self_test(neurogas):
    board = replace(BOARDS["ulx3s-85f"], name="broken")
    verilog = simulated_verilog(SMALL, board)
    broken = verilog.replace("until_insertion - 1'h1", "until_insertion - 2'h2")
    assert broken != verilog
    simulated = SimulatedBoard(broken, (False, False, False))
    assert simulated.verdict == (False, False)
    with served(simulated) as terminal:
        while simulated.busy:
            time.sleep(0.05)
        assert simulated.verdict == (False, True)
        on_board = ("run", "ring", "--engine", "board", "--port", terminal.path)
        assert "failed its self-test" in neurogas(*on_board, status=2)
