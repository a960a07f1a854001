"""The script that ships with an export."""

from dataclasses import replace
from itertools import count as count_from

import numpy as np
from numpy.typing import NDArray

from neurogas.export.script import Action, Script, Step
from neurogas.golden import Settings
from neurogas.golden.design import Design, Interrupt
from neurogas.golden.device import (
    State,
    empty_state,
    plain_node,
    read_state,
    write_limits,
    write_settings,
    write_state,
)
from neurogas.golden.draw import draw, first_state
from neurogas.golden.limits import Limits, Rule
from neurogas.golden.ramps import Course

#: Limits that keep a large core's bench short enough for Icarus.
_MOST_NODES, _MOST_READ, _MOST_POINTS = 128, 16, 5000


def self_test(design: Design) -> Script:
    script = Script(design)
    if design.has_wrapper_registers:
        script.expect(design.registers["interrupt_enable"].address, Interrupt.LAST)
    if design.sampler:
        _frames(script)
    else:
        # With the settings and the net that follow a reset.
        script.feed(_points(design, 0, 2 * min(design.config.nodes, _MOST_NODES) + 60), flush=True)
        if not design.frozen:
            _learning(script)
    mapped = {register.address for register in design.registers.values()}
    script.expect(
        next(address for address in count_from(31) if address not in mapped), None, refused=True
    )
    if design.has_wrapper_registers:
        _wrapper(script)
    return script


def _points(design: Design, seed: int, count: int, bits: int = 0) -> NDArray[np.int64]:
    """From the core's own generator, so that the vectors are the same with every NumPy."""
    config = design.config
    values = np.empty((count, config.dimensions if bits else config.columns), np.int64)
    draw(first_state(seed), 2 ** (bits or config.input_bits), values.ravel())
    values[:, config.dimensions :] %= 2**config.label_bits
    return values


def _hurried(script: Script, insert_every: int) -> None:
    """Within a few hundred patterns, edges expire, errors decay and schedules end."""
    config = script.config
    changes = {"insert_every": insert_every, "age_limit": min(4, config.max_age), "half_life": 20}
    changes |= {"neighbour_shift": config.rate_shifts[0], "winner_shift": config.rate_shifts[-1]}
    changes |= replace(Course.usual(config, 10 * insert_every), age=(2, 4)).settings
    script.perform(write_settings(config, Settings.of(config).changed(**changes)))


def _learning(script: Script) -> None:
    design, config = script.design, script.config
    _hurried(script, insert_every=9)
    script.feed(_points(design, 1, 150), flush=False)
    _read(script)

    # Then a net with a node in every lane.
    count = min(config.nodes, _MOST_NODES)
    weights = _points(design, 2, count, config.weight_bits).tolist()
    slots = (i * (config.nodes - 1) // (count - 1) for i in range(count))
    nodes = [
        plain_node(config, slot, weights[i], error=i, utility=i, label=i, pin=i % 3)
        for i, slot in enumerate(slots)
    ]
    simplices = (
        tuple(node.slot for node in nodes[i : i + config.corners])
        for i in range(count - config.corners + 1)
    )
    settings = Settings.of(config).changed(insert_every=101)
    counters = empty_state(config, settings).counters | {"seeded": config.seeds}
    script.perform(write_settings(config, settings))
    script.perform(
        write_state(State(tuple(nodes), (), counters, tuple(simplices) * config.has_simplices))
    )
    script.feed(_points(design, 3, 3 * count + 150), flush=True)
    _read(script)
    if config.real_time:
        script.perform(
            write_limits(config, Limits(batch=2, last_batch=1, rounds=2, rules=Rule.SETTLE))
        )
        _hurried(script, insert_every=9)
        script.feed(_points(design, 4, 40), flush=True)
        _read(script)
    script.access(design.registers["node_limit"].address, 1)


def _read(script: Script) -> None:
    alive = script.model.net.alive.nonzero()[0].tolist()
    script.perform(read_state(script.config, alive[:: 1 + len(alive) // _MOST_READ]))


def _frames(script: Script) -> None:
    design = script.design
    script.set_budget(120)
    if not design.state:
        _hurried(script, insert_every=17)
    for seed, count in enumerate((min(3 * design.sampler, _MOST_POINTS), 30, 1)):
        script.frame(_points(design, seed, count), np.arange(count) % 7 == 3)
        script.steps.append(Step(Action.AWAIT, len(script.outputs)))
        script.steps.append(Step(Action.PAUSE, script.cycles + 100))


def _wrapper(script: Script) -> None:
    address = {name: register.address for name, register in script.design.registers.items()}
    sent = sum(step.action == Action.SEND for step in script.steps)
    script.steps.append(Step(Action.AWAIT_IRQ))
    script.expect(address["patterns"], None, sent)
    script.expect(address["patterns"], 0, refused=True)
    script.expect(address["interrupt_pending"], Interrupt.LAST)
    script.expect(address["interrupt_pending"], None, 0)
