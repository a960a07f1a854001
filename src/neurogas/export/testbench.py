"""A script as a Verilog bench and its file of vectors."""

from collections.abc import Iterable, Mapping

from neurogas.export.fill import fill
from neurogas.export.script import Action, Script
from neurogas.golden.config import ceil_div
from neurogas.golden.design import Design
from neurogas.golden.registers import ADDRESS_BITS, DATA_BITS
from neurogas.hdl.export import ports
from neurogas.hdl.loader import start_up_words

_ACCESS_BITS = DATA_BITS + ADDRESS_BITS + 2


def files(design: Design, name: str, script: Script) -> tuple[str, str]:
    widths = {port: width for port, (_, width) in ports(design).items()}
    inputs = next(step.value for step in script.steps if isinstance(step.value, dict))
    outputs = script.outputs[0]
    in_bits, out_bits = (sum(widths[port] for port in word) for word in (inputs, outputs))
    digits = ceil_div(max(in_bits, out_bits, _ACCESS_BITS), 4)

    def packed(value: int | Mapping[str, int]) -> int:
        word = 0
        for port, field in value.items() if isinstance(value, Mapping) else ():
            word = word << widths[port] | field
        return word if isinstance(value, Mapping) else value

    steps = [action << 4 * digits | packed(value) for action, value in script.steps]
    expected = [packed(word) for word in script.outputs]
    actions = ", ".join(f"{action.value} {action.name}" for action in Action)
    lines = [f"// Steps. The first digit is the action: {actions}."]
    lines += [f"{word:0{digits + 1}x}" for word in steps]
    lines += [f"// The words that must come out: {_joined(outputs)}."]
    lines += [f"{word:0{digits + 1}x}" for word in expected]

    config, axi = design.config, design.interface == "axi"
    source, sink = next(iter(inputs)), next(iter(outputs))
    clock, reset, *others = widths
    bench = fill(
        "bench.v",
        name=name,
        bits=4 * digits + 4,
        steps=len(steps),
        outputs=len(expected),
        checksum=f"{4 * digits + 4}'h{sum(steps + expected) % 16 ** (digits + 1):x}",
        actions=", ".join(f"{action.name} = {action.value}" for action in Action),
        # Reading a whole net or loading one may pass with no step done.
        patience=config.fold * (200 * (config.nodes + 64) + 20 * len(start_up_words(design))),
        never_stalls=int(bool(design.sampler)),
        wires="\n".join(f"  wire [{widths[port] - 1}:0] {port};" for port in others),
        connections=",\n".join(f"    .{port}({port})" for port in others),
        clock=clock,
        reset=f".{reset}({'!' * axi}reset)",
        inputs=_joined(inputs),
        outputs_joined=_joined(outputs),
        source=source[: source.rindex("_") + 1 + axi],
        sink=sink[: sink.rindex("_") + 1 + axi],
        irq="irq" if "irq" in widths else "0",
        bus=fill("bench_axi.v" if axi else "bench_bus.v"),
    )
    return bench, "\n".join(lines) + "\n"


def _joined(ports: Iterable[str]) -> str:
    return f"{{{', '.join(ports)}}}"
