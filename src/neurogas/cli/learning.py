"""The options that say how to read and to learn, and the way from them to a request."""

from contextlib import closing
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

from neurogas.cli import options, values
from neurogas.errors import InputError
from neurogas.golden.config import GROWING, SCHEDULED, Config, require_owner
from neurogas.golden.settings import half_life, rate_shift, utility_shift
from neurogas.host.engines import Engine, connect
from neurogas.host.sizing import given

if TYPE_CHECKING:
    from neurogas.boards.device import BoardDevice
    from neurogas.host.prepare import Request

#: The options that only some algorithms have.
_OWNERS = {
    **dict.fromkeys(("insert_every", "winner_rate", "neighbour_rate", "decay"), GROWING),
    **dict.fromkeys(("variation", "until_full", "until_error", "batch"), GROWING),
    **dict.fromkeys(("schedule", "rate", "place", "pin"), SCHEDULED),
    **dict.fromkeys(("radius", "neighbourhood"), ("som",)),
    "age_limit": ("gng", "gng-u", "ng"),
    "utility_factor": ("gng-u", "gcs"),
    "ranks": ("ng",),
    "label": ("lvq",),
}


def check_owners(config: Config, **chosen: object) -> None:
    for name, value in chosen.items():
        owners = _OWNERS.get(name, (config.algorithm,))
        require_owner(f"--{name.replace('_', '-')}", value, owners, config.algorithm)


def _text(metavar: str, words: str) -> Any:
    return Option(metavar=metavar, help=words)


@dataclass(frozen=True)
class Reading:
    columns: options.Columns = None
    label: Annotated[str | None, _text("COLUMN", "lvq: the table's column of classes.")] = None
    case_weights: Annotated[
        str | None, _text("COLUMN", "A table's column of how often to present each row.")
    ] = None
    intrinsics: options.Intrinsics = None
    depth_scale: options.DepthScale = None

    def of(self, config: Config) -> dict[str, Any]:
        """The options of `readers.load`."""
        check_owners(config, label=self.label)
        if config.has_labels and self.label is None:
            raise InputError("lvq learns from labels: name a table's column with --label")
        return given(
            columns=values.names(self.columns),
            label=self.label,
            case_weights=self.case_weights,
            intrinsics=None if self.intrinsics is None else values.intrinsics(self.intrinsics),
            depth_scale=self.depth_scale,
        )


@dataclass(frozen=True)
class Rules:
    """What a core's registers are set to."""

    insert_every: Annotated[
        int | None, _text("N", "Patterns per new node.  [default: a full net in time]")
    ] = None
    winner_rate: Annotated[str | None, _text("R", "How far the winner moves.  [default: 1/16]")] = (
        None
    )
    neighbour_rate: Annotated[
        str | None, _text("R", "How far its neighbours move.  [default: 1/1024]")
    ] = None
    age_limit: Annotated[
        str | None, _text("N", "Older edges are deleted.  [default: 250; ng: 20:200]")
    ] = None
    decay: Annotated[str | None, _text("R", "Error lost per pattern.  [default: 0.05 / nodes]")] = (
        None
    )
    utility_factor: options.UtilityFactor = None
    schedule: Annotated[
        int | None, _text("N", "The patterns over which rates fall.  [default: the run's]")
    ] = None
    rate: Annotated[
        str | None,
        _text("FIRST:LAST", "The winner's rate.  [default: 0.5:0.005; lvq: 1/32:1/1024]"),
    ] = None
    radius: Annotated[
        str | None, _text("FIRST:LAST", "som: σ, in nodes.  [default: by the grid; 3:0.5]")
    ] = None
    neighbourhood: Annotated[
        options.Neighbourhood | None, Option(help="som.  [default: gaussian]")
    ] = None
    ranks: Annotated[
        str | None,
        _text("FIRST:LAST", "ng: λ, the ranks over which the rate falls.  [default: 10:0.01]"),
    ] = None

    def of(self, config: Config, notes: list[str]) -> tuple[dict[str, int], dict[str, Any]]:
        """Fields of `Settings`, and of `Course`."""
        check_owners(config, **{field.name: getattr(self, field.name) for field in fields(self)})
        decay = None if self.decay is None else half_life(values.number("--decay", self.decay))
        settings = given(
            insert_every=self.insert_every,
            age_limit=values.whole("--age-limit", self.age_limit) if config.grows else None,
            winner_shift=_rate_shift("--winner-rate", self.winner_rate, notes),
            neighbour_shift=_rate_shift("--neighbour-rate", self.neighbour_rate, notes),
            half_life=decay,
            utility_shift=_utility_shift(self.utility_factor, notes),
            bubble=self.neighbourhood and int(self.neighbourhood is options.Neighbourhood.BUBBLE),
        )
        course = given(
            patterns=self.schedule,
            rate=values.span("--rate", self.rate),
            radius=values.span("--radius", self.radius),
            ranks=values.span("--ranks", self.ranks),
            age=None if config.grows else values.span("--age-limit", self.age_limit),
        )
        return settings, course


@dataclass(frozen=True)
class Start:
    """How the data is taken, and what a net starts from."""

    seed: options.Seed = None
    lag: options.Lag = None
    bounds: options.Range = None
    allow_coarse: options.AllowCoarse = False
    scale: options.Scale = False
    scales: Annotated[str | None, _text("A,B,...", "Multiply each column by its own number.")] = (
        None
    )
    unit_length: Annotated[
        bool, Option("--unit-length", help="Learn the directions of the points.")
    ] = False
    place: Annotated[
        list[str] | None, _text("NODE=X,Y,...", "Where a node starts. Repeatable.")
    ] = None
    pin: Annotated[
        list[str] | None,
        _text("NODE[=SHARE]", "Hold a node, or give it a share of the rate. Repeatable."),
    ] = None

    def request(
        self, config: Config, rules: Rules, patterns: int, notes: list[str], **others: Any
    ) -> Request:
        check_owners(config, place=self.place or None, pin=self.pin or None)
        settings, course = rules.of(config, notes)
        bounds = None if self.bounds is None else values.bounds(self.bounds)
        scales = None if self.scales is None else values.numbers("--scales", self.scales)
        places, pins = values.by_node("--place", self.place), values.by_node("--pin", self.pin, "0")
        if any(len(share) != 1 for share in pins.values()):
            raise InputError("--pin takes one share of the rate for a node, as in 3=1/16")

        from neurogas.host.controls import Controls
        from neurogas.host.prepare import Request

        shares = {node: share for node, (share,) in pins.items()}
        return Request(
            patterns,
            self.seed,
            settings | given(lag=self.lag),
            bounds,
            allow_coarse=self.allow_coarse,
            course=course,
            controls=Controls(self.scale, scales, self.unit_length, places, shares),
            **others,
        )


def attached_board(context: Context, engine: Engine, port: str | None) -> BoardDevice | None:
    """It is let go when the command ends."""
    engine.check_port(port)
    return None if port is None else context.with_resource(closing(connect(port)))


def _rate_shift(option: str, text: str | None, notes: list[str]) -> int | None:
    if text is None:
        return None
    rate = values.number(option, text)
    shift = rate_shift(option, rate)
    if rate != 2.0**-shift:
        notes.append(f"Using {option} 1/{2**shift}, the power of two nearest to {text}.")
    return shift


def _utility_shift(factor: float | None, notes: list[str]) -> int | None:
    if factor is None:
        return None
    shift = utility_shift("--utility-factor", factor)
    if factor != 2**shift:
        notes.append(f"Using --utility-factor {2**shift}, the power of two nearest to {factor:g}.")
    return shift
