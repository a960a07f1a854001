"""The longest path of a routed design, and the proof that no path was left out.

nextpnr skips the pins that it has no figure for, and says nothing. So its delays are read back,
a family's bounds fill the gaps, and any gap that remains is an error.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from neurogas.boards.families import Bound, Family
from neurogas.errors import ToolError


class Pin(NamedTuple):
    cell: str
    name: str


@dataclass
class Delays:
    """In ns. `wires` and `arcs` give, for a pin, the pins that lead to it."""

    types: dict[str, str] = field(default_factory=dict)
    wires: dict[Pin, dict[Pin, float]] = field(default_factory=dict)
    arcs: dict[Pin, dict[Pin, float]] = field(default_factory=lambda: defaultdict(dict))
    #: For a register's input, its clock pin and setup time.
    setups: dict[Pin, tuple[Pin, float]] = field(default_factory=dict)
