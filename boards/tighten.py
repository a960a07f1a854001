"""Move the registers on either side of each ECP5 multiplier next to it, after placement.

A design that uses every multiplier gets some far from their logic. nextpnr leaves their registers
with the logic, so that one clock pays for both long wires and for the product.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

Cell = dict[str, Any]
Tile = tuple[int, int]

_FLIP_FLOP, _LUT, _MULTIPLIER = "TRELLIS_FF", "TRELLIS_COMB", "MULT18X18D"
_SITES = [(letter, f"SLICE{letter}.FF{number}") for letter in "ABCD" for number in range(2)]
#: In tiles. A register that is nearer gains nothing, and none is searched for beyond the reach.
_NEAR, _REACH = 4, 12


class _Controls(NamedTuple):
    """What the flip-flops of a tile, and those of a slice, must have in common."""

    of_tile: tuple[object, ...]
    of_slice: tuple[object, ...]

    @classmethod
    def of(cls, cell: Cell) -> _Controls:
        def values(*names: str) -> tuple[object, ...]:
            return tuple(
                cell["parameters"].get(n) or cell["connections"].get(n) or None for n in names
            )

        return cls(values("CLK", "LSR", "CLKMUX", "LSRMUX", "SRMODE"), values("CE", "CEMUX", "GSR"))


def tighten(module: dict[str, Any]) -> None:
    """Changes nextpnr's placed netlist in place, into one whose every cell is constrained.

    nextpnr must place that once more, which checks each site. Read as already placed, it would
    take carry chains for plain LUTs, and let the router exchange their inputs.
    """
    cells: list[Cell] = list(module["cells"].values())
    for cell in cells:
        cell["attributes"]["BEL"] = cell["attributes"].pop("NEXTPNR_BEL")
    _gather(cells)
    for cell in cells:
        # An empty port would be lost on reading, and with it the constant that it is tied to.
        cell["connections"] = {port: nets or ["x"] for port, nets in cell["connections"].items()}
    module["settings"] |= {"placer": "sa", "placer1/startTemp": "0.0"}


def _gather(cells: list[Cell]) -> None:
    tiles: dict[Tile, dict[str, Cell]] = defaultdict(dict)
    for cell in cells:
        if cell["type"] == _FLIP_FLOP:
            tiles[_tile(cell)][_site(cell)] = cell
    usable = _plain_tiles(cells)
    pairs = [(_apart(_tile(cell), target), cell, target) for cell, target in _registers(cells)]
    for apart, cell, (x, y) in sorted(pairs, key=lambda pair: -pair[0]):
        if apart <= _NEAR:
            break
        reach, controls = min(apart - 1, _REACH), _Controls.of(cell)
        around = product(range(x - reach, x + reach + 1), range(y - reach, y + reach + 1))
        for distance, tile in sorted((_apart(t, (x, y)), t) for t in around if t in usable):
            if distance <= reach and (site := _free_site(tiles[tile], controls)):
                del tiles[_tile(cell)][_site(cell)]
                cell["attributes"]["BEL"] = f"X{tile[0]}/Y{tile[1]}/{site}"
                tiles[tile][site] = cell
                break


def _tile(cell: Cell) -> Tile:
    x, y = re.findall(r"\d+", cell["attributes"]["BEL"])[:2]
    return int(x), int(y)


def _site(cell: Cell) -> str:
    return cell["attributes"]["BEL"].rpartition("/")[2]


def _apart(a: Tile, b: Tile) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def _plain_tiles(cells: list[Cell]) -> set[Tile]:
    """Logic lies in whole rows and columns. A RAM or a wide LUT takes inputs from flip-flops."""
    luts = [cell for cell in cells if cell["type"] == _LUT]
    columns, rows = map(set, zip(*map(_tile, luts), strict=True))
    special = (
        lut
        for lut in luts
        if lut["parameters"].get("MODE", "LOGIC") not in ("LOGIC", "CCU2")
        or lut["connections"].get("M")
    )
    return set(product(columns, rows)) - set(map(_tile, special))


def _registers(cells: list[Cell]) -> Iterator[tuple[Cell, Tile]]:
    """Each flip-flop at a multiplier, and that one's tile. One behind a LUT has no input M."""
    tile_of = {
        net: _tile(cell)
        for cell in cells
        if cell["type"] == _MULTIPLIER
        for port, nets in cell["connections"].items()
        if re.fullmatch(r"[ABP]\d+", port)
        for net in nets
    }
    for cell in cells:
        wires = cell["connections"]
        if cell["type"] == _FLIP_FLOP and wires.get("M"):
            for net in [net for net in (*wires["M"], *wires["Q"]) if net in tile_of][:1]:
                yield cell, tile_of[net]


def _free_site(taken: dict[str, Cell], wanted: _Controls) -> str | None:
    others = {site: _Controls.of(cell) for site, cell in taken.items()}
    if any(controls.of_tile != wanted.of_tile for controls in others.values()):
        return None
    clashing = {letter for letter, site in _SITES if others.get(site, wanted) != wanted}
    free = (site for letter, site in _SITES if site not in taken and letter not in clashing)
    return next(free, None)
