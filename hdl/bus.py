"""Two hosts on one register bus."""

from typing import Any

from amaranth import Module, Mux, Value


def share(m: Module, target: Any, usual: Any, other: Any, other_has_it: Value) -> None:
    """`other_has_it` may change only between accesses. The host without the bus waits."""
    for name in ("valid", "address", "write", "write_data"):
        chosen = Mux(other_has_it, getattr(other, name), getattr(usual, name))
        m.d.comb += getattr(target, name).eq(chosen)
    for host, has_it in ((usual, ~other_has_it), (other, other_has_it)):
        m.d.comb += [
            host.ready.eq(target.ready & has_it),
            host.read_data.eq(target.read_data),
            host.refused.eq(target.refused),
        ]
