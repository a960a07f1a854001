"""From the options to a core."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from neurogas.cli import options, values
from neurogas.cli.output import counted
from neurogas.errors import InputError, named
from neurogas.golden import PRESETS, Config
from neurogas.golden.config import ALGORITHMS, OWNERS, require_owner
from neurogas.host.sizing import like, resized

if TYPE_CHECKING:
    from neurogas.boards.board import Board
    from neurogas.golden.design import Design
    from neurogas.golden.station import Station
    from neurogas.readers import Dataset

DEFAULT_PRESET, SMALLEST_PRESET = "shape", "tiny"


@dataclass(frozen=True)
class CoreOptions:
    preset: options.Preset = None
    algorithm: options.Algorithm = None
    nodes: options.Nodes = None
    dimensions: options.Dimensions = None
    lanes: options.Lanes = None
    input_bits: options.InputBits = None
    neighbours: options.Neighbours = None
    grid: options.Grid = None
    topology: options.Topology = None
    simplex: options.Simplex = None
    adaptive: options.Adaptive = False

    @property
    def sizes(self) -> list[str]:
        """The options given that decide a net, beside its algorithm."""
        names = ("preset", "nodes", "input_bits", "neighbours", "grid", "topology", "simplex")
        chosen = [name for name in names if getattr(self, name) is not None]
        return [f"--{name.replace('_', '-')}" for name in chosen + ["adaptive"] * self.adaptive]

    def dimensions_of(self, data: Dataset) -> int:
        if self.dimensions not in (None, found := data.points.shape[1]):
            raise InputError(
                f"{data.name} has {counted(found, 'dimension')}, not {self.dimensions}"
            )
        return found

    def config(self, base: Config | None = None, **changes: Any) -> Config:
        """`base` or the preset, overridden by whatever is not `None`."""
        base = base or named(
            "preset", DEFAULT_PRESET if self.preset is None else self.preset, PRESETS
        )
        algorithm = base.algorithm if self.algorithm is None else self.algorithm
        named("algorithm", algorithm, ALGORITHMS)
        for name in ("neighbours", "grid", "topology", "simplex", "adaptive"):
            owners = OWNERS.get(name, OWNERS["grid"])
            require_owner(f"--{name}", getattr(self, name), owners, algorithm)
        nodes, width = self.nodes, None
        if self.grid is not None:
            width, height = values.grid(self.grid)
            if nodes not in (None, width * height):
                raise InputError(f"--grid {self.grid} has {width * height:,} nodes, not {nodes:,}")
            if self.topology in ("line", "ring") and height != 1:
                raise InputError(f"a {self.topology} has one row, and --grid {self.grid} has more")
            nodes = width * height
        chosen = {
            "algorithm": algorithm,
            "nodes": nodes,
            "grid": self.topology,
            "grid_width": width,
            "adaptive": self.adaptive or None,
        }
        names = ("dimensions", "lanes", "input_bits", "neighbours", "simplex")
        return resized(base, **chosen | {name: getattr(self, name) for name in names} | changes)


@dataclass(frozen=True)
class HardwareOptions(CoreOptions):
    """For the commands that make a core without running it."""

    lag: options.LargestLag = None
    real_time: options.RealTime = False
    pins: options.Pins = False

    def config(self, base: Config | None = None, **changes: Any) -> Config:
        extras = {"max_lag": self.lag, "real_time": self.real_time, "pins": self.pins or None}
        return super().config(base, **extras | changes)


def fitted(config: Config, board: str | None) -> Config:
    """`config` as it would be built on `board`. Lanes that it states are kept."""
    from neurogas.golden.design import Design

    return fitted_design(Design(config), board).config


def fitted_design(design: Design, board: str | None) -> Design:
    if board is None:
        return design
    from neurogas.boards.fit import fit_design

    return fit_design(design, board_named(board))


def board_named(name: str) -> Board:
    from neurogas.boards import catalogue

    return catalogue.board_named(name)


def station(
    config: Config, preset: str | None, board: Board, samples: int | None
) -> tuple[Station, str | None]:
    """`config` as it stands alone on `board`, and its preset if it is one.

    Where nothing was chosen and the default does not fit, that is the smallest preset.
    """
    from neurogas.boards.fit import fit_station

    name = preset_of(config, preset)
    try:
        return fit_station(config, board, samples), name
    except InputError:
        if preset or not name:
            raise
    return fit_station(like(config, PRESETS[SMALLEST_PRESET]), board, samples), SMALLEST_PRESET


def preset_of(config: Config, preset: str | None) -> str | None:
    """The chosen preset, unless other options have changed it."""
    name = preset or DEFAULT_PRESET
    return name if config == like(config, PRESETS[name]) else None


def file_stem(config: Config, preset: str | None, board: str) -> str:
    features = [config.algorithm] * (config.algorithm != "gng")
    features += [config.grid or "", f"k{config.simplex}" if config.simplex else ""]
    flags = ("pins", "adaptive", "real_time")
    features += [name.replace("_", "-") for name in flags if getattr(config, name)]
    return "-".join(filter(None, [preset or "custom", board, *features]))


def described(config: Config) -> dict[str, int]:
    return {
        "nodes": config.nodes,
        "dimensions": config.dimensions,
        "lanes": config.built_lanes,
        "input_bits": config.input_bits,
        "clocks_per_pattern": config.fold,
    }


def in_words(config: Config) -> str:
    return (
        f"{config.nodes:,} nodes × {config.dimensions} of {config.input_bits} bits, "
        f"{counted(config.built_lanes, 'lane')}, {counted(config.fold, 'clock')} a pattern"
    )
