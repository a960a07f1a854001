"""A clock of a trace as values on the exported core's ports."""

from collections.abc import Iterable, Iterator

from neurogas.golden.clocked import Outputs
from neurogas.golden.config import Config, packed
from neurogas.sim.trace import Clock


def vectors(
    config: Config, clocks: Iterable[Clock]
) -> Iterator[tuple[dict[str, int], dict[str, int]]]:
    return ((_driven(config, clock), _expected(clock.outputs)) for clock in clocks)


def _driven(config: Config, clock: Clock) -> dict[str, int]:
    """Ports that are left out may keep their value."""
    pattern, access = clock.pattern, clock.access
    pins = {
        "rst": int(clock.reset),
        "pattern_valid": int(pattern is not None),
        "winner_ready": int(clock.winner_ready),
        "bus_valid": int(access is not None),
    }
    if pattern:
        pins["pattern_data"] = packed(pattern.x[: config.dimensions], config.input_bits)
        pins |= {"pattern_label": pattern.x[-1]} if config.has_labels else {}
        pins["pattern_flush"] = int(pattern.flush)
    if access:
        pins["bus_address"] = access.address
        pins["bus_write"] = int(access.value is not None)
        pins["bus_write_data"] = int(access.value or 0)
    return pins


def _expected(outputs: Outputs) -> dict[str, int]:
    """Ports that are left out mean nothing on this clock."""
    pins = {
        "pattern_ready": int(outputs.pattern_ready),
        "winner_valid": int(outputs.winners is not None),
        "bus_ready": int(outputs.reply is not None),
        "idle": int(outputs.idle),
    }
    if outputs.done is not None:
        pins["done"] = int(outputs.done)
    if outputs.winners:
        pins |= {f"winner_{name}": value for name, value in outputs.winners._asdict().items()}
    if outputs.reply:
        pins |= {"bus_refused": int(outputs.reply.refused), "bus_read_data": outputs.reply.data}
    return pins
