"""One page on a design: ports, registers, numbers and time."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from neurogas.boards.cycles import (
    WORST_CASES,
    cycles_per_pattern,
    fifo_depths,
    worst_case_cycles,
    worst_cases,
)
from neurogas.export.fill import fill
from neurogas.golden import Config, Settings
from neurogas.golden.bounds import Bounds
from neurogas.golden.config import ALGORITHMS
from neurogas.golden.design import Design
from neurogas.golden.pipeline import Pipeline
from neurogas.golden.registers import EDGE_FIELDS, RESTARTS, Register, commands
from neurogas.hdl.convert import WAIVERS
from neurogas.hdl.export import ports
from neurogas.host.scale import Scale

_HANDSHAKE = "A word passes on each clock on which both are high"
_FLUSH = "Apply all pending moves after this pattern"
_INVALID = "Drop this point"
_HEAD = "a node's slot and any class, or an edge's ends, 16 bits each; at the end, patterns learnt"
_WORDS = "32 bits an axis: a node's weights; at the end, first the number of the frame learnt"
_KIND = "0 node, 1 edge, 2 end of the net"
_FOUND = "The net has two nodes; else all is 0"
#: By the start of a port's name. Neighbours with one meaning share a row.
_MEANINGS = {
    ("clk", "aclk"): "The only clock",
    ("rst",): "Synchronous reset, active high, for at least one clock",
    ("aresetn",): "Synchronous reset, active low, for at least one clock",
    ("pattern_valid", "pattern_ready", "winner_valid", "winner_ready"): _HANDSHAKE,
    ("net_valid", "net_ready", "s_axis_tvalid", "s_axis_tready"): _HANDSHAKE,
    ("m_axis_tvalid", "m_axis_tready"): _HANDSHAKE,
    ("pattern_data",): "The pattern, axis 0 lowest",
    ("pattern_label",): "Its class",
    ("pattern_flush",): _FLUSH,
    ("pattern_invalid",): _INVALID,
    ("pattern_last",): "The frame's last point",
    ("winner_found",): _FOUND,
    ("winner_first", "winner_second"): "The nearest node and the next",
    ("winner_distance",): "The squared distance to the nearest",
    ("net_kind",): _KIND,
    ("net_head",): _HEAD.capitalize(),
    ("net_words",): _WORDS,
    (
        "bus_",
    ): "Registers, by word address. Hold a request until `bus_ready`, which brings the answer",
    (
        "done",
    ): "The net is final: the deadline is near, or a stop was met. Also bit 2 of the causes",
    ("idle",): "Every pattern has been applied",
    (
        "s_axis_tdata",
    ): "16 bits an axis, axis 0 lowest; then any class. Too large a value is cut and counted",
    ("s_axis_tuser",): _FLUSH,
    ("s_axis_tlast", "m_axis_tlast"): "Carried from each pattern to its winners",
    ("m_axis_tdata",): "Bits 15:0 the nearest node, 31:16 the next, then the squared distance",
    ("m_axis_tuser",): _FOUND,
    ("s_axi_",): "AXI4-Lite, whole aligned words only. A refused access gets SLVERR",
    ("irq",): "High while an enabled cause is pending: bit 0, a last word has left; bit 1, clipped",
}
_WITH_SAMPLER = {
    ("s_axis_tuser",): _INVALID,
    ("s_axis_tlast",): "The frame's last point",
    ("m_axis_tdata",): f"Bits 31:0: {_HEAD}. Then {_WORDS}",
    ("m_axis_tuser",): _KIND,
    ("m_axis_tlast",): "The end of the net",
}


def text(
    design: Design, name: str, scale: Scale, clock_mhz: float, sensor_mhz: float | None
) -> str:
    config, latency = design.config, Pipeline(design.config).winner_latency
    settings = design.settings or Settings.of(config)
    cycles = config.fold if design.frozen else cycles_per_pattern(config, settings)
    notes = [] if design.frozen else _learning(config)
    notes += [fill("sampler.md", size=f"{design.sampler:,}")] if design.sampler else []
    notes += [_real_time(config)] if config.real_time else []
    worst = latency + config.fold - 1 if design.frozen else worst_case_cycles(config)
    return fill(
        "datasheet.md",
        name=name,
        job="Finds the winners in a fixed net of"
        if design.frozen
        else f"{ALGORITHMS[config.algorithm]} with up to",
        nodes=f"{config.nodes:,}",
        dimensions=config.dimensions,
        lanes=config.built_lanes,
        start=f"a trained net of {len(design.state.nodes):,} nodes" if design.state else "no nodes",
        ports=_table(["Port", "In or out", "Bits", "Meaning"], _port_rows(design)),
        registers=_table(
            ["Offset", "Word", "Register", "Access", "Values", "After reset", "Meaning"],
            (_register_row(design, register) for register in design.registers.values()),
        )
        if design.registers
        else "None: every access is refused.",
        notes="\n".join(notes),
        input_bits=config.input_bits,
        weight_bits=config.weight_bits,
        fraction_bits=config.fraction_bits,
        distance_bits=config.distance_bits,
        low=", ".join(f"{low:.9g}" for low in scale.low),
        step=", ".join(f"{step:.9g}" for step in scale.steps),
        clock=f"{clock_mhz:g}",
        fold=config.fold,
        cycles=f"{cycles:.3f}",
        rate=f"{clock_mhz / cycles:.4g}",
        latency=latency,
        latency_ns=f"{1000 * latency / clock_mhz:.4g}",
        worst=f"{worst:,}",
        worst_ns=f"{1000 * worst / clock_mhz:,.0f}",
        bounds="" if design.frozen else _bounds(config, settings, clock_mhz, sensor_mhz),
        diagram=_diagram(config.fold, latency),
        waivers="; ".join(f"{code}, {why}" for code, why in WAIVERS.items()),
    )


def _learning(config: Config) -> list[str]:
    known = ", ".join(f"{command.value} {command.name}" for command in commands(config))
    fields = ", ".join(f"{k} {low + bits - 1}:{low}" for k, (low, bits) in EDGE_FIELDS.items())
    notes = [fill("learning.md", commands=known, seeds=config.seeds)]
    notes += [fill("edges.md", fields=fields)] * config.has_edges
    notes += [fill("simplices.md", corners=config.corners)] * config.has_simplices
    notes += [fill("schedule.md")] * (not config.grows)
    return notes + [fill("grid.md", **config.map_grid._asdict())] * config.has_grid


def _real_time(config: Config) -> str:
    none, one = (Bounds(config, config.max_lag, batch).reserve for batch in range(2))
    if not config.grows:
        return fill("deadline.md", reserve=f"{one:,}")
    return fill("real_time.md", reserve=f"{none:,}", insertion=f"{one - none:,}")


def _bounds(config: Config, settings: Settings, mhz: float, sensor_mhz: float | None) -> str:
    cases = (
        (WORST_CASES[name], f"{clocks:,}", f"{1000 * clocks / mhz:,.0f}")
        for name, clocks in worst_cases(config).items()
    )
    depths = (
        (f"{fifo['patterns_per_s']:,}", fifo["depth"] or "None is sure to be enough")
        for fifo in fifo_depths(config, settings, mhz, sensor_mhz)
    )
    return fill(
        "bounds.md",
        cases=_table(["At worst", "Clocks", "ns"], cases),
        depths=_table(["Sensor, patterns/s", "FIFO depth"], depths),
    )


def _table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def _port_rows(design: Design) -> Iterable[Sequence[object]]:
    meanings = [*(_WITH_SAMPLER.items() if design.sampler else ()), *_MEANINGS.items()]
    found = ports(design)

    def meaning(port: str) -> str:
        return next(words for starts, words in meanings if port.startswith(starts))

    for words, group in groupby(found, meaning):
        names = list(group)
        ways = ("in" if found[port][0] else "out" for port in names)
        columns = ((f"`{port}`" for port in names), ways, (str(found[port][1]) for port in names))
        yield *(", ".join(column) for column in columns), words


def _register_row(design: Design, register: Register) -> Sequence[object]:
    values = register.values
    span = f"{values[0]}–{values[-1]}" if isinstance(values, range) else ", ".join(map(str, values))
    loaded = design.settings.values if design.settings else {}
    loaded = {**loaded, **{RESTARTS[key]: loaded[key] for key in RESTARTS if key in loaded}}
    loaded |= design.state.counters if design.state else {}
    scratch = register.name.startswith(
        ("command", "node", "alive", "edge", "error", "utility", "weight", "factor", "label", "pin")
    )
    scratch &= register.name not in ("node_limit", "error_target", "utility_shift")
    return (
        f"0x{4 * register.address:03X}",
        register.address,
        f"`{register.name}`",
        "R" * register.readable + "W" * register.writable,
        span,
        "" if scratch else loaded.get(register.name, register.reset),
        register.meaning,
    )


def _diagram(fold: int, latency: int) -> str:
    """Two patterns at the full rate. Clocks on which nothing happens are left out."""
    taken, given = {0: "A", fold: "B"}, {latency: "A", latency + fold: "B"}
    clocks: list[int | None] = []
    for clock in sorted({event + later for event in (*taken, *given) for later in (0, 1)}):
        clocks += [clock] if not clocks or clocks[-1] == clock - 1 else [None, clock]
    rows: dict[str, Callable[[int], str]] = {
        "clock": str,
        "input valid": lambda clock: "‾‾‾‾‾" if clock <= fold else "_____",
        "input ready": lambda clock: "‾‾‾‾‾" if clock % fold == 0 else "_____",
        "input data": lambda clock: "A" if clock == 0 else "B" if clock <= fold else "",
        "winner valid": lambda clock: "‾‾‾‾‾" if clock in given else "_____",
        "winner data": lambda clock: given.get(clock, ""),
    }
    lines = (
        title.ljust(13) + "".join(("..." if c is None else cell(c)).center(5) for c in clocks)
        for title, cell in rows.items()
    )
    return "\n".join(line.rstrip() for line in lines)
