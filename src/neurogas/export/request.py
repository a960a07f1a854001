"""From a user's choices to what is exported."""

from collections.abc import Sequence
from dataclasses import replace

from neurogas.golden import Config, Settings
from neurogas.golden.design import Design
from neurogas.golden.device import State
from neurogas.host.net import Net
from neurogas.host.prepare import range_box
from neurogas.host.refit import refitted
from neurogas.host.scale import Scale
from neurogas.host.sizing import resized

#: Behind a sampler, a net is full after this many clocks: 21 ms at 100 MHz, within one frame.
_FILLING_CLOCKS = 2**21


def trained(design: Design, net: Net, frozen: bool, insert_every: int | None) -> Design:
    """`design`, starting from `net`."""
    settings = replace(
        net.settings, **{} if insert_every is None else {"insert_every": insert_every}
    )
    design = replace(design, settings=settings)
    if not frozen:
        return replace(design, state=refitted(net, design.config, settings, net.scale).state)
    nodes = tuple(node._replace(slot=row) for row, node in enumerate(net.state.nodes))
    config = resized(design.config, nodes=len(nodes))
    state = State(nodes, (), net.state.counters | {"given_up": 0})
    return replace(design, config=config, settings=Settings.of(config), state=state, frozen=True)


def untrained(design: Design, insert_every: int | None) -> Design:
    config = design.config
    if insert_every is None and design.sampler:
        in_time = max(1, _FILLING_CLOCKS // (config.fold * config.nodes))
        insert_every = min(Settings.of(config).insert_every, in_time)
    if insert_every is None:
        return design
    return replace(design, settings=Settings.of(config, insert_every=insert_every))


def scale_of(config: Config, bounds: Sequence[tuple[float, float]] | None) -> Scale:
    """Without bounds, a value is its own fixed-point number."""
    bounds = bounds or [(0, 2**config.input_bits - 1)]
    return Scale.covering(*range_box(bounds, config.dimensions, "the core"), config.input_bits)
