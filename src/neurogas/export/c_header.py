"""The registers and number formats for C and C++."""

import re
from collections.abc import Mapping, Sequence

from neurogas.export.fill import fill
from neurogas.golden.design import Design, interrupts
from neurogas.golden.limits import Rule, Stop
from neurogas.golden.registers import EDGE_FIELDS, commands
from neurogas.golden.sampler import Kind
from neurogas.host.scale import Scale


def text(design: Design, name: str, scale: Scale, labels: Sequence[object] = ()) -> str:
    config, prefix = design.config, name.upper()

    def defines(title: str, values: Mapping[str, object]) -> str:
        lines = (f"#define {prefix}_{key.upper()} {value}\n" for key, value in values.items())
        return f"/* {title} */\n{''.join(lines)}" if values else ""

    sizes = ("nodes", "dimensions", "input_bits", "fraction_bits")
    registers = {
        f"reg_{key}": f"0x{4 * r.address:03X}u /* {r.meaning} */"
        for key, r in design.registers.items()
    }
    fields = {}
    for field, (low, width) in EDGE_FIELDS.items():
        fields[f"edge_{field}_shift"] = str(low)
        fields[f"edge_{field}_mask"] = f"0x{2**width - 1 << low:08X}u"
    limits = {f"{type(f).__name__}_{f.name}": f"{f.value}u" for f in (*Rule, *Stop)}
    learns, wrapped = not design.frozen, design.has_wrapper_registers
    sections = [
        defines("The size of this core.", {size: getattr(config, size) for size in sizes}),
        defines("Registers, as offsets in bytes. Access whole 32-bit words.", registers),
        defines(
            "For `command`.",
            {f"command_{c.name}": f"{c.value}u" for c in commands(config) if learns},
        ),
        defines("The fields of `edge`.", fields if learns and config.has_edges else {}),
        defines(
            "Causes.", {f"interrupt_{i.name}": f"{i.value}u" for i in interrupts(config) if wrapped}
        ),
        defines("For `rules` and `stopped`.", limits if config.real_time and config.grows else {}),
        defines("A net's records.", {f"record_{k.name}": k.value for k in Kind if design.sampler}),
    ]
    stretched = ""
    if scale.factors:
        stretched = f" * {name}_factors[axis]"
        sections.append(
            "/* What each axis is multiplied by, before it is cut into cells. */\n"
            f"static const double {name}_factors[] = {{{', '.join(map(repr, scale.factors))}}};\n"
        )
    if labels:
        sections.append(
            "/* The class of each node of the trained net. */\n"
            f"static const char *const {name}_classes[] = {{{', '.join(map(_quoted, labels))}}};\n"
        )
    if scale.unit_length:
        sections.append("/* Bring each point to unit length before you convert it. */\n")
    return fill(
        "header.h",
        name=name,
        NAME=prefix,
        defines="\n".join(filter(None, sections)),
        low=", ".join(map(repr, scale.low)),
        stretched=stretched,
        shrunk=stretched.replace("*", "/"),
        step=repr(scale.step),
    )


def _quoted(label: object) -> str:
    """Anything but a letter, a digit or a space is an octal escape, so that it stays text."""
    encoded = str(label).encode(errors="backslashreplace")
    return (
        '"' + re.sub(rb"[^A-Za-z0-9 ]", lambda byte: b"\\%03o" % byte[0][0], encoded).decode() + '"'
    )
