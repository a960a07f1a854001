"""Whether the core on a board would learn the net that was asked for."""

from dataclasses import replace

from neurogas.errors import InputError
from neurogas.golden import PRESETS, Config
from neurogas.golden.registers import check_settings
from neurogas.host.net import Net
from neurogas.host.sizing import like

#: With the neighbours, these decide a net. Lanes do not, and a larger core serves a smaller net.
_DECIDING = ("algorithm", "dimensions", "input_bits", "fraction_bits", "error_headroom", "adaptive")


def described(config: Config) -> str:
    size = f"{config.nodes:,} nodes × {config.dimensions}"
    size += f", {config.algorithm}" * (config.algorithm != "gng")
    for name, preset in PRESETS.items():
        if replace(config, lanes=preset.lanes) == like(config, preset):
            return f"the preset {name}, {size}"
    return size


def check_core(wanted: Config, built: Config) -> None:
    faults = [f"{wanted.nodes:,} nodes"] * (wanted.nodes > built.nodes)
    faults += [
        f"{name.replace('_', ' ')} {getattr(wanted, name)}, not {getattr(built, name)}"
        for name in _DECIDING
        if getattr(wanted, name) != getattr(built, name)
    ]
    faults += ["a core built with --real-time"] * (wanted.real_time and not built.real_time)
    faults += ["a core built with --pins"] * (wanted.pins and not built.pins)
    if wanted.algorithm == built.algorithm:
        if wanted.has_grid and (grid := wanted.map_grid) != built.map_grid:
            faults.append(f"a {grid.kind} grid of {grid.width}x{grid.height}")
        if wanted.has_simplices and wanted.corners != built.corners:
            faults.append(f"--simplex {wanted.corners - 1}")
    lists = ["all" if config.has_table else config.list_length for config in (wanted, built)]
    faults += [f"neighbours {lists[0]}, not {lists[1]}"] * (lists[0] != lists[1])
    if faults:
        raise _mismatch(built, f"this run needs {'; '.join(faults)}")


def check_net(net: Net, built: Config) -> None:
    check_core(net.config, built)
    try:
        check_settings(built, net.settings)
    except InputError as error:
        raise _mismatch(built, f"on it, {error}") from error


def _mismatch(built: Config, cause: str) -> InputError:
    return InputError(
        f"the board holds a bitstream of another configuration ({described(built)}): {cause}"
    )
