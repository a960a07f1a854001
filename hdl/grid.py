"""The self-organising map: how far each node is from the winner, on the grid."""

from amaranth import Cat, Const, Mux, Signal, Value

from neurogas.golden import ramps
from neurogas.hdl.block import Block


def grid_levels(block: Block, winner: Value) -> list[Value]:
    """From the winner, held at `Pipeline.order`, to each lane's levels at `Pipeline.levels`."""
    config, grid = block.config, block.config.map_grid
    column_bits, row_bits = (grid.width - 1).bit_length(), (grid.height - 1).bit_length()
    x_bits = column_bits + grid.staggered
    table = [x | y << x_bits for x, y in map(grid.place, range(config.nodes))]
    places = block.to_lanes(block.look_up(table, [winner], "place")[0], "place")

    offset = block.pipeline.order + 2
    addresses = []
    for lane, start in enumerate(block.to_lanes(block.slots.first(offset - 1), "start")):
        column, row = _walk(block, lane, start, column_bits, row_bits)
        x = Cat(row[:1] if row_bits else 0, column) if grid.staggered else column
        across = abs(x - places[lane][:x_bits])[grid.staggered : x_bits]
        down = abs(row - places[lane][x_bits:])[:row_bits]
        addresses.append(block.reg(Cat(across, down), f"apart_{lane}"))
    return block.look_up(ramps.levels(config), addresses, "level")


def _walk(block: Block, lane: int, start: Value, column_bits: int, row_bits: int) -> list[Value]:
    """The column and the row of each of a lane's nodes in turn, from the clock after `start`."""
    config, width = block.config, block.config.map_grid.width
    first_row, first_column = divmod(lane * config.fold, width)
    column: Value = Const(first_column, column_bits)
    row: Value = Const(first_row, row_bits)
    if config.fold > 1:
        column = Signal(column_bits, name=f"column_{lane}", reset_less=True)
        following = Mux(column == width - 1, 0, column + 1)
        block.m.d.sync += column.eq(Mux(start, first_column, following))
    if first_column + config.fold > width:
        row = Signal(row_bits, name=f"row_{lane}", reset_less=True)
        block.m.d.sync += row.eq(Mux(start, first_row, row + (column == width - 1)))
    return [column, row]
