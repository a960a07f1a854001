"""From data and the user's wishes to a net that is ready for the driver."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden import Config, Settings
from neurogas.golden.config import INSERT_EVERY_BITS, ceil_div, require
from neurogas.golden.device import State, empty_state
from neurogas.golden.draw import first_state
from neurogas.golden.grid import GRIDS
from neurogas.golden.ramps import MAX_SCHEDULE, Course, patterns_left
from neurogas.golden.registers import check_settings, restarts
from neurogas.golden.sampler import subset
from neurogas.host import controls
from neurogas.host.controls import Controls
from neurogas.host.net import Net
from neurogas.host.refit import refitted
from neurogas.host.resolution import bits_needed, too_coarse
from neurogas.host.scale import LARGEST, Floats, Scale
from neurogas.host.sizing import able_to_hold, resized
from neurogas.readers import Dataset

MAX_PATTERNS = 2**48
MAX_SEED = 2**53 - 1
COARSE = "The inputs are too coarse for this data, so the net may be worse than a float one."


@dataclass(frozen=True)
class Request:
    """What the user chose. Whatever is absent comes from the saved net or from the defaults."""

    patterns: int
    seed: int | None = None
    #: Fields of `Settings`.
    settings: Mapping[str, int] = field(default_factory=dict)
    #: Low and high for each axis, or once for all.
    bounds: Sequence[tuple[float, float]] | None = None
    keep_input_bits: bool = False
    allow_coarse: bool = False
    #: Whether the default λ follows from `patterns`.
    paced: bool = True
    #: Without `bounds`: lows and highs that the scale must cover beside the data.
    room: tuple[Floats, Floats] | None = None
    #: Fields of `Course`. With any of them, a saved net starts a new schedule.
    course: Mapping[str, Any] = field(default_factory=dict)
    controls: Controls = field(default_factory=Controls)

    def __post_init__(self) -> None:
        require("patterns", self.patterns, 1, MAX_PATTERNS)
        require("the seed", self.seed or 0, 0, MAX_SEED)


def default_insert_every(patterns: int, config: Config, batch: int = 1) -> int:
    """The λ that fills the net after 90 % of the patterns. The seeds are nodes already.

    Growing Cell Structures takes 70 %, which leaves time to replace the nodes that it removes.
    """
    growing = patterns * (7 if config.has_simplices else 9) // 10 - config.seeds
    rounds = max(1, ceil_div(config.nodes - config.seeds, batch))
    return min(max(1, growing // rounds), 2**INSERT_EVERY_BITS - 1)


def check_seeds(config: Config, patterns: int) -> None:
    if config.grows and patterns < config.seeds:
        raise InputError(f"a new net needs at least {config.seeds} patterns")


def start(data: Dataset, config: Config, request: Request) -> tuple[Net, list[str]]:
    """A new net for `data`, and what the user should be told about it.

    `data` must be at unit length already, if that is wanted.
    """
    check_seeds(config, request.patterns)
    wishes, config = request.controls, _able(config, request.settings, request)
    paced = request.paced and config.grows
    defaults = {"insert_every": default_insert_every(request.patterns, config)} if paced else {}
    settings = Settings.of(config, **{**defaults, **request.settings})
    check_settings(config, settings)

    box, bits, notes = _box(data, request.bounds), config.input_bits, []
    box = request.room or box
    if wishes.places and wishes.unit_length:
        places = Dataset(
            np.array([*wishes.places.values()], float), "--place", place_format="place {}"
        )
        directions = controls.at_unit_length(places).points.tolist()
        wishes = replace(wishes, places=dict(zip(wishes.places, directions, strict=True)))
    if wishes.places and not request.bounds:
        corners = np.vstack([*box, *wishes.places.values()])
        box = corners.min(axis=0), corners.max(axis=0)
    mapping = controls.factors(data.points, wishes), wishes.unit_length
    scale = Scale.covering(*box, bits, *mapping)
    needed = bits_needed(data.points, scale, bits, config.nodes)
    if needed and needed > bits and not (request.keep_input_bits or request.bounds):
        config = resized(config, input_bits=needed)
        notes.append(f"Using {needed}-bit inputs, since {bits} bits are too coarse for this data.")
    else:
        notes += _accept_bits(data, config, scale, needed, request)

    scale, seed = Scale.covering(*box, config.input_bits, *mapping), request.seed or 0
    net = Net(config, settings, scale, empty_state(config, settings), seed, first_state(seed))
    net = replace(net, columns=data.columns if all(data.columns) else ())
    if config.grows:
        return net, notes
    grid = config.map_grid
    if (
        config.has_grid
        and not config.grid_width
        and grid.kind in GRIDS[:2]
        and grid.width > 3 * grid.height
    ):
        notes.append(f"{config.nodes} nodes fill no squarer grid than {grid.width}x{grid.height}.")
    nodes = controls.pinned(
        controls.first_nodes(data, config, scale, seed, wishes.places), wishes.pins
    )
    state = State(nodes, (), net.state.counters | {"seeded": config.nodes})
    net = replace(net, state=state, classes=data.classes if config.has_labels else ())
    return rescheduled(net, request.patterns, request.course), notes


def rescheduled(net: Net, patterns: int, course: Mapping[str, Any]) -> Net:
    """At the start of a schedule of so many `patterns`, changed by `course`: the usual one for a
    new net, and else its own."""
    usual = Course.of(net.config, net.settings.values) if net.patterns else Course.usual(net.config)
    usual = replace(usual, patterns=min(patterns, MAX_SCHEDULE))
    return restarted(
        replace(net, settings=net.settings.changed(**replace(usual, **course).settings))
    )


def hurried(net: Net, patterns: int) -> Net:
    """With what is left of its schedule over within so many patterns."""
    settings, counters = net.settings.values, net.state.counters
    if patterns_left(settings, counters) <= patterns:
        return net
    from_here = settings | {key: counters[name] for key, name in restarts(net.config).items()}
    return rescheduled(replace(net, settings=Settings(**from_here)), patterns, {})


def aligned(net: Net, data: Dataset) -> Dataset:
    """With its columns in the net's order, if they have the net's names."""
    names, wanted = ([name.casefold() for name in some] for some in (data.columns, net.columns))
    if names == wanted or sorted(names) != sorted(set(wanted)):
        return data
    return data.along([names.index(name) for name in wanted])


def restarted(net: Net) -> Net:
    """At the start of its schedule."""
    fresh = {name: net.settings.values[key] for key, name in restarts(net.config).items()}
    return replace(net, state=replace(net.state, counters=net.state.counters | fresh))


def _able(config: Config, settings: Mapping[str, int], request: Request) -> Config:
    if config.grows and (request.course or request.controls.places):
        raise InputError(f"{config.algorithm} has no schedule and no first nodes to choose")
    controls.check_places(config, request.controls.places)
    config = replace(config, pins=config.pins or bool(request.controls.pins))
    return able_to_hold(config, settings, request.course)


def resume(net: Net, data: Dataset, config: Config, request: Request) -> tuple[Net, list[str]]:
    """`net` on the core `config`, ready for `data`, and what the user should be told about it."""
    _check_dimensions(net, data)
    wishes = request.controls
    other_scales = not net.scale.factors or (
        not wishes.standardise and controls.factors(data.points, wishes) != net.scale.factors
    )
    for option, differs in {
        "--scale": wishes.standardise and other_scales,
        "--scales": wishes.scales is not None and other_scales,
        "--unit-length": wishes.unit_length and not net.scale.unit_length,
        "--place": wishes.places,
    }.items():
        if differs:
            raise InputError(
                f"a saved net keeps its scales and its nodes; {option} is for a new one"
            )
    changes = net.settings.values
    if config.nodes != net.config.nodes and config.grows:
        changes["node_limit"] = config.nodes
        if net.settings.half_life == Settings.of(net.config).half_life:
            changes["half_life"] = Settings.of(config).values["half_life"]
    changes |= request.settings
    config, settings = _able(config, changes, request), Settings(**changes)

    box, bits = _box(data, request.bounds), config.input_bits
    if request.bounds:
        scale = Scale.covering(*box, bits, net.scale.factors, net.scale.unit_length)
    else:
        scale = replace(net.scale, step=net.scale.step * 2.0 ** (net.config.input_bits - bits))
        _require_all(
            data,
            scale.holds(data.points, bits),
            "lies outside the saved net's range; a wider --range rescales the net",
        )
    net = refitted(net, config, settings, scale)
    needed = bits_needed(data.points, scale, bits, config.nodes)
    notes = _accept_bits(data, config, scale, needed, request)
    if request.seed is not None and request.seed != net.seed:
        net = replace(net, seed=request.seed, draw=first_state(request.seed))
    if config.grows:
        return net, notes
    nodes = controls.pinned(net.state.nodes, request.controls.pins)
    net = replace(net, state=replace(net.state, nodes=nodes))
    return rescheduled(net, request.patterns, request.course) if request.course else net, notes


def check_within(net: Net, data: Dataset, fault: str) -> None:
    """Name the first point that the net's scale cannot hold."""
    _check_dimensions(net, data)
    _require_all(data, net.scale.holds(data.points, net.config.input_bits), fault)


def _check_dimensions(net: Net, data: Dataset) -> None:
    if (found := data.points.shape[1]) != net.config.dimensions:
        raise InputError(
            f"the net has {net.config.dimensions} dimensions, but {data.name} has {found}"
        )


class Sample(NamedTuple):
    points: Floats
    #: Their positions in the net's classes, if it has any.
    labels: controls.Rows | None
    notes: list[str]


def sampled(net: Net, data: Dataset, samples: int | None = None, room: int | None = None) -> Sample:
    """Each point to learn from, as often as its weight says. A board has `room` for some."""
    if samples is not None:
        require("--samples", samples, 2, MAX_PATTERNS)
    labels = controls.class_numbers(data, net.classes) if net.config.has_labels else None
    rows, notes = controls.weighted_rows(data), []
    count = len(data.points if rows is None else rows)
    size = min(count, samples or room or count)
    if room and size > room:
        raise InputError(
            f"the board's store holds {room:,} points; lower --samples, or build with more"
        )
    if size < count:
        kept, noun = subset(count, size, net.seed), "points" if rows is None else "weighted copies"
        rows = kept if rows is None else rows[kept]
        cause = (
            "" if samples else f", all that the board holds; --samples {size} does so on any engine"
        )
        notes.append(f"Learning from a random {size:,} of the {count:,} {noun}{cause}.")
    if rows is None:
        return Sample(data.points, labels, notes)
    return Sample(data.points[rows], None if labels is None else labels[rows], notes)


def range_box(
    bounds: Sequence[tuple[float, float]], dimensions: int, owner: str
) -> tuple[Floats, Floats]:
    if len(bounds) not in (1, dimensions):
        raise InputError(f"--range has {len(bounds)} axes, but {owner} has {dimensions}")
    if not all(-LARGEST <= low <= high <= LARGEST for low, high in bounds):
        raise InputError(f"--range needs LOW at most HIGH, both within ±{LARGEST:g}")
    if all(low == high for low, high in bounds):
        raise InputError("--range needs HIGH above LOW on some axis")
    lows, highs = np.broadcast_to(np.array(bounds, np.float64), (dimensions, 2)).T
    return lows, highs


def _box(data: Dataset, bounds: Sequence[tuple[float, float]] | None) -> tuple[Floats, Floats]:
    """The lows and highs that the scale must cover."""
    points, dimensions = data.points, data.points.shape[1]
    _require_all(data, np.abs(points) <= LARGEST, f"has a value beyond ±{LARGEST:g}")
    if not bounds:
        return points.min(axis=0), points.max(axis=0)
    lows, highs = range_box(bounds, dimensions, data.name)
    _require_all(data, (lows <= points) & (points <= highs), "lies outside --range")
    return lows, highs


def _require_all(data: Dataset, good: NDArray[np.bool_], fault: str) -> None:
    """Name the first point that is not `good`, which has a flag per point or per value."""
    if not good.all():
        row = np.unravel_index(good.argmin(), good.shape)[0]
        raise InputError(f"{data.name}: {data.locate(int(row))} {fault}")


def _accept_bits(
    data: Dataset, config: Config, scale: Scale, needed: int | None, request: Request
) -> list[str]:
    bits, nodes = config.input_bits, config.nodes
    if needed == bits:
        return []
    if request.bounds and not request.allow_coarse:
        own = Scale.covering(data.points.min(axis=0), data.points.max(axis=0), bits, scale.factors)
        if bits_needed(data.points, own, bits, nodes) == bits:
            wider = f", give --input-bits {needed}" if needed else ""
            raise InputError(
                f"--range is too wide for {data.name} with {bits}-bit inputs; narrow it{wider}, "
                "or accept a worse net with --allow-coarse"
            )
    if not request.allow_coarse:
        raise too_coarse(data, bits, needed)
    return [COARSE]
