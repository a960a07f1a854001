"""Step 4: the nodes' weights, and the one place where they move."""

from collections.abc import Sequence
from typing import Any

from amaranth import Cat, Mux, Signal, Value

from neurogas.golden.config import Config
from neurogas.golden.limits import Rule
from neurogas.golden.pipeline import FAN
from neurogas.hdl.block import RAM_DELAY_CLOCKS, Block
from neurogas.hdl.factors import Turn, factor_rings
from neurogas.hdl.layouts import Move, NodeView, shift_layout, top_bits
from neurogas.hdl.movers import at_any_rate, at_set_rates
from neurogas.hdl.registers import Registers


def ring_clocks(config: Config) -> int:
    """A ring that may be a RAM has a register ahead of it, to keep the adder's path short."""
    return config.fold - (config.fold >= RAM_DELAY_CLOCKS)


class NodeBank:
    """Each lane shows its nodes in turn from `Pipeline.weights`, as they are before that slot's
    move. `moves` come a clock earlier, and the `goal` that they move towards is held at 2.

    With one mover for all, a move is only whether to take the goal, and comes with the node.
    """

    def __init__(
        self, block: Block, registers: Registers, moves: Sequence[Value], goal: Value, visit: Any
    ) -> None:
        self.block = block
        config, pipeline = block.config, block.pipeline
        lanes, bits = range(config.built_lanes), config.weight_bits * config.dimensions
        self.weights = [Signal(bits, name=f"weights_{lane}") for lane in lanes]
        self.alive = [Signal(name=f"alive_{lane}") for lane in lanes]

        placing = block.reg(visit.place, "placing")
        rotation = config.rate_shifts[0] * config.grows
        placed = Cat(
            registers.weights.word_select(axis, config.weight_bits).rotate_left(rotation)
            for axis in range(config.dimensions)
        )
        target = block.reg(Mux(placing, placed, goal), "target")
        target = block.reg(target, "target", pipeline.weights - pipeline.to_lanes - 3)
        targets = block.to_lanes(target, "target")

        rates, keeps = self._set_rates(registers) if config.grows else ([], None)

        moved, living, shown, turns = [], [], [], []
        for lane, lane_visit in enumerate(self._visits(visit)):
            here = block.wire(lane_visit.node == lane * config.fold, f"here_{lane}")
            load, move = here & lane_visit.place, moves[lane]
            wipe = block.reg(here & lane_visit.wipe, f"wipe_{lane}")
            node = block, lane, self.weights[lane], targets[lane]
            if config.grows:
                weights = at_set_rates(*node, move, rates[lane], load)
                touched = block.reg(load | move.any(), f"touched_{lane}")
                joined = move != Move.LAST
                stays = block.reg(joined | keeps[lane] if keeps else joined, f"stays_{lane}")
                living.append(~wipe & Mux(touched, stays, self.alive[lane]))
            elif config.has_one_mover:
                load = block.reg(load, f"load_{lane}")
                weights = Mux(move | load, targets[lane], self.weights[lane])
                living.append(~wipe & (load | self.alive[lane]))
            else:
                move = shift_layout(config)(move)
                weights, load = at_any_rate(*node, move, load), block.reg(load, f"load_{lane}")
                living.append(~wipe & (load | self.alive[lane]))
            moved.append(Mux(wipe, 0, weights))
            shown.append(block.reg(here & lane_visit.look, f"shown_{lane}"))
            if config.adaptive:
                ends = (top_bits(config, place) for place in (targets[lane], self.weights[lane]))
                wins = block.reg(move.wins, f"wins_{lane}")
                turns.append(Turn(list(zip(*ends, strict=True)), wins, load, wipe))
        #: Empty, unless the distance is adaptive.
        self.factors = (
            factor_rings(block.child("factors"), turns, registers.factors) if turns else []
        )

        ahead = config.fold - ring_clocks(config)
        moved = [block.reg(weights, "moved", ahead) for weights in moved]
        block.rings(self.weights, moved, ring_clocks(config), "weight_ring")
        block.rings(self.alive, living, config.fold, "alive_ring")

        nodes = [Cat(1, self.alive[n], self.weights[n], *self.factors[n : n + 1]) for n in lanes]
        view = block.pick(nodes, shown, "view")
        self.view = NodeView(view[0], view[1], view[2 : 2 + bits], view[2 + bits :])

    def _set_rates(self, registers: Registers) -> tuple[list[Value], list[Value] | None]:
        """For each lane: the two rates with a bit for each choice, and whether nodes are kept."""
        block, config = self.block, self.block.config
        chosen = Cat(
            registers[rate] == shift
            for rate in ("winner_shift", "neighbour_shift")
            for shift in config.rate_shifts
        )
        rates = block.to_lanes(block.reg(chosen, "rates"), "rates", FAN * FAN)
        if not config.real_time or not config.ages:
            return rates, None
        return rates, block.to_lanes(registers.rule(Rule.KEEP_NODES), "keeps", FAN * FAN)

    def _visits(self, visit: Any) -> list[Any]:
        block, pipeline = self.block, self.block.pipeline
        stepped = Signal.like(visit, reset_less=True)
        block.m.d.sync += [
            stepped.eq(visit),
            stepped.node.eq(Mux(visit.scan, visit.node, block.lane_base(visit.node, 1))),
        ]
        early = pipeline.weights - pipeline.to_lanes - 3
        return block.to_lanes(block.reg(stepped, "visit", early), "visit")
