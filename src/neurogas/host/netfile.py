"""net.json. Loading checks every value, so a device never sees what it cannot hold."""

import json
import math
import sys
from dataclasses import asdict
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

from neurogas.errors import InputError
from neurogas.golden import Config, Settings
from neurogas.golden.config import OWNERS, listed, require
from neurogas.golden.device import Edge, Node, State
from neurogas.golden.draw import MAX_STATE
from neurogas.golden.registers import (
    DATA_BITS,
    check_ramps,
    check_settings,
    counters,
    edge_limits,
    register_map,
    tags,
    tallies,
)
from neurogas.host.net import Net
from neurogas.host.scale import LARGEST, LARGEST_FACTOR, Scale

FORMAT = 1
_MAX_BYTES = 2**26
#: The fields of `Config` that a run depends on. The others only choose between kinds of hardware.
_CORE_FIELDS = (
    *("nodes", "dimensions", "lanes", "input_bits", "fraction_bits", "rate_shifts", "max_lag"),
    *("neighbours", "age_bits", "stamp_bits", "error_headroom"),
)


def dumps(net: Net) -> str:
    """One key a line."""
    config = net.config
    fields = {
        "format": FORMAT,
        "algorithm": net.config.algorithm,
        **_summary(net),
        "patterns": net.patterns,
        "seed": net.seed,
        "draw": net.draw,
        "scale": {name: value for name, value in asdict(net.scale).items() if value},
        "core": {name: getattr(config, name) for name in _CORE_FIELDS}
        | {name: getattr(config, name) for name in OWNERS if getattr(config, name)},
        "settings": net.settings.values,
        "state": {
            "nodes": [[value for value in node if value is not None] for node in net.state.nodes],
            "edges": net.state.edges,
            "counters": net.state.counters,
            **({"simplices": net.state.simplices} if config.has_simplices else {}),
        },
        **({"columns": net.columns} if net.columns else {}),
        **({"classes": net.classes} if config.has_labels else {}),
    }
    lines = (f'  "{key}": {json.dumps(value, allow_nan=False)}' for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _summary(net: Net) -> dict[str, Any]:
    """The keys for other programs, which follow from the rest."""
    summary = {"nodes": net.nodes.tolist(), "edges": net.edges.tolist()}
    summary |= {"simplices": net.simplices.tolist()} if net.config.has_simplices else {}
    summary |= {"grid": net.config.map_grid._asdict()} if net.config.has_grid else {}
    return summary | ({"labels": net.labels} if net.config.has_labels else {})


def load(path: Path) -> Net:
    try:
        with path.open("rb") as file:
            text = file.read(_MAX_BYTES)
    except OSError as error:
        raise InputError(f"{path}: cannot read the saved net ({error.strerror})") from error
    try:
        return loads(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def loads(text: str | bytes) -> Net:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the saved net is damaged, or is not JSON ({error})") from error
    version = fields.get("format") if isinstance(fields, dict) else None
    if type(version) is not int or version < 1:
        raise InputError("this is not a saved net: it has no format number")
    if version > FORMAT:
        raise InputError(
            f"the saved net has format {version}, which is newer than {FORMAT}; upgrade neurogas"
        )
    try:
        return _net(fields)
    except KeyError as error:
        raise InputError(f"the saved net is damaged: it has no {error}") from error
    except InputError as error:
        raise InputError(f"the saved net is damaged: {error}") from error
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError("the saved net is damaged: a value has the wrong form") from error


def _net(fields: dict[str, Any]) -> Net:
    core = {name: fields["core"][name] for name in _CORE_FIELDS}
    core |= {name: fields["core"][name] for name in OWNERS if name in fields["core"]}
    config = Config(**core, algorithm=fields["algorithm"])
    settings = Settings(**fields["settings"])
    _expect(
        all(type(value) is int for value in fields["settings"].values()), "a setting is not whole"
    )
    check_settings(config, settings)
    for name, low, high in (("seed", 0, 2**63), ("draw", 1, MAX_STATE), ("patterns", 1, 2**63)):
        require(name, fields[name], low, high)
    state = State(
        _nodes(fields["state"]["nodes"], config),
        tuple(Edge(*edge) for edge in fields["state"]["edges"]),
        _counters(fields["state"]["counters"], config),
        tuple(map(tuple, fields["state"]["simplices"])) if config.has_simplices else (),
    )
    check_ramps(settings, state.counters)
    _expect(config.grows or settings.node_limit == config.nodes, "its node limit is not its size")
    _check_edges(state, config, settings)
    _check_simplices(state, config)
    run = fields["seed"], fields["draw"], fields["patterns"]
    classes = _classes(fields["classes"], state) if config.has_labels else ()
    columns = fields.get("columns", [])
    named = type(columns) is list and all(type(name) is str for name in columns)
    _expect(named and len(columns) in (0, config.dimensions), "its columns are not one name each")
    net = Net(
        config, settings, _scale(fields["scale"], config), state, *run, classes, tuple(columns)
    )
    for key, value in _summary(net).items():
        _expect(fields[key] == value, f"its {key} and its state disagree")
    return net


def _scale(fields: dict[str, Any], config: Config) -> Scale:
    low, step, factors = fields["low"], fields["step"], fields.get("factors")
    each = [1] * config.dimensions if factors is None else factors
    _expect(len(low) == len(each) == config.dimensions, "the scale has the wrong number of axes")
    _expect(
        all(type(value) in (int, float) and abs(value) <= 4 * LARGEST for value in (*low, step))
        and all(type(value) in (int, float) and 1 / LARGEST_FACTOR < value <= 1 for value in each)
        and sys.float_info.min / 2**16 <= step <= 4 * LARGEST / 2**config.input_bits * min(each),
        "the scale is out of range",
    )
    unit_length = fields.get("unit_length", False)
    _expect(type(unit_length) is bool, "unit_length is neither true nor false")
    return Scale(
        tuple(map(float, low)), float(step), factors and tuple(map(float, factors)), unit_length
    )


def _classes(classes: list[Any], state: State) -> tuple[Any, ...]:
    _expect(
        type(classes) is list and len(set(classes)) == len(classes), "its classes are not distinct"
    )
    for label in classes:
        is_number = type(label) in (int, bool) or (type(label) is float and math.isfinite(label))
        _expect(type(label) is str or is_number, "a class is neither text nor a number")
    _expect(len(classes) <= len(state.nodes), "it has more classes than nodes")
    for node in state.nodes:
        require("a node's class", node.label or 0, 0, len(classes) - 1)
    return tuple(classes)


def _nodes(rows: list[Any], config: Config) -> tuple[Node, ...]:
    require("the number of nodes", len(rows), 2 if config.grows else config.nodes, config.nodes)
    bits = dict.fromkeys(tallies(config), config.error_bits)
    bits |= {name: register_map(config)[name].bits for name in tags(config)}
    bits = (
        {"weights": config.weight_bits} | bits | ({"factors": DATA_BITS} if config.adaptive else {})
    )
    nodes = []
    for slot, *values in rows:
        require("a node's slot", slot, 0, config.nodes - 1)
        _expect(len(values) == len(bits), f"a node of {config.algorithm} has {listed(bits)}")
        fields = dict(zip(bits, values, strict=True))
        for name, value in fields.items():
            if name in ("weights", "factors"):
                _expect(len(value) == config.dimensions, f"a node has the wrong number of {name}")
                fields[name] = tuple(value)
            for word in value if name in ("weights", "factors") else [value]:
                require(f"a node's {name.removesuffix('s')}", word, 0, 2 ** bits[name] - 1)
        nodes.append(Node(slot, **fields))
    _expect(all(a.slot < b.slot for a, b in pairwise(nodes)), "the nodes are out of order")
    return tuple(nodes)


def _counters(fields: dict[str, Any], config: Config) -> dict[str, int]:
    for name in counters(config):
        values = register_map(config)[name].values
        require(name, fields[name], values[0], values[-1])
    _expect(fields["seeded"] == config.seeds, "its first nodes are not marked as placed")
    return {name: fields[name] for name in counters(config)}


def _check_edges(state: State, config: Config, settings: Settings) -> None:
    alive, last_position = {node.slot for node in state.nodes}, edge_limits(config)["position"]
    _expect(config.has_edges or not state.edges, f"{config.algorithm} learns no edges")
    for edge in state.edges:
        require("an edge's low end", edge.low, 0, config.nodes - 2)
        require("an edge's high end", edge.high, edge.low + 1, config.nodes - 1)
        require("an edge's life", edge.life, 0, settings.age_limit or config.max_age)
        require("an edge's position", edge.position, 0, last_position)
        _expect({edge.low, edge.high} <= alive, "an edge ends at no node")
    _expect(all(a[:2] < b[:2] for a, b in pairwise(state.edges)), "the edges are out of order")
    entries = {(end, edge.position) for edge in state.edges for end in edge[:2]}
    _expect(
        config.has_table or len(entries) == 2 * len(state.edges),
        "two edges have one position in a neighbour list",
    )


def _check_simplices(state: State, config: Config) -> None:
    if not config.has_simplices:
        return
    require(
        "the number of simplices", len(state.simplices), 1, config.simplices_per_node * config.nodes
    )
    for corners in state.simplices:
        _expect(len(set(corners)) == len(corners) == config.corners, "a simplex lacks a corner")
        for corner in corners:
            require("a corner", corner, 0, config.nodes - 1)
    sides = {pair for corners in state.simplices for pair in combinations(sorted(corners), 2)}
    _expect(sides == {edge[:2] for edge in state.edges}, "its edges are not those of its simplices")


def _expect(condition: bool, fault: str) -> None:
    if not condition:
        raise InputError(fault)
