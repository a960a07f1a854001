"""The fixed grid of a self-organising map. Nodes are numbered along its rows."""

import math
from typing import NamedTuple

GRIDS = ("rectangular", "hexagonal", "line", "ring")


def squarest_width(nodes: int) -> int:
    return next(w for w in range(math.isqrt(nodes - 1) + 1, nodes + 1) if nodes % w == 0)


class Grid(NamedTuple):
    kind: str
    width: int
    height: int

    @property
    def staggered(self) -> bool:
        """Odd rows lie half a node to the right, and places count in halves."""
        return self.kind == "hexagonal"

    def place(self, node: int) -> tuple[int, int]:
        row, column = divmod(node, self.width)
        return (2 * column + row % 2 if self.staggered else column), row

    def squared_distance(self, across: int, down: int) -> int:
        """Between nodes so many whole columns and rows apart; 1 for neighbours."""
        if self.staggered:
            return ((2 * across + down % 2) ** 2 + 3 * down**2) // 4
        across = min(across, self.width - across) if self.kind == "ring" else across
        return across**2 + down**2

    def edges(self, diagonals: bool = False) -> list[tuple[int, int]]:
        """The pairs of neighbours, the lower node first. Only a rectangle has `diagonals`."""
        nodes, width = self.width * self.height, self.width

        def adjacent(a: int, b: int) -> bool:
            (ax, ay), (bx, by) = self.place(a), self.place(b)
            return self.squared_distance(abs(ax - bx) >> self.staggered, by - ay) <= 1 + diagonals

        steps = sorted({1, width - 1, width, width + 1} - {0})
        pairs = ((a, a + step) for a in range(nodes) for step in steps)
        return [(a, b) for a, b in pairs if b < nodes and adjacent(a, b)]
