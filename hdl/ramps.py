"""The schedule of a net of fixed size; see `golden.scheduled.prepare`."""

from amaranth import Cat, Mux, Signal, Value

from neurogas.golden.ramps import FINE_BITS, RAMP_BITS, RAMPS
from neurogas.golden.registers import restarts
from neurogas.hdl.block import Block
from neurogas.hdl.countdown import countdown
from neurogas.hdl.registers import Registers

_COARSE_BITS = RAMP_BITS - FINE_BITS


class Ramps:
    """Each pattern's `rate`, `reach` and edge `life`, held at `Pipeline.winners`.

    It advances just before they are needed, so that they need no delay line.
    """

    def __init__(self, block: Block, registers: Registers, learnt: Value) -> None:
        m, config, offset = block.m, block.config, block.pipeline.winners - 2
        learns = block.at(learnt, 1, offset, "learnt", reset=True) & block.slots.first(offset)
        now = {counter: registers.own(m, counter) for counter in restarts(config).values()}
        for setting, counter in restarts(config).items():
            with m.If(registers.written(setting)):
                m.d.sync += now[counter].eq(registers.data)
        every = registers["step_every"]
        last = countdown(block, now["until_step"], every, learns, registers.forgetting)

        ramps = [name for name in RAMPS if name in now]
        with m.If(learns & last & now["steps_left"].any()):
            m.d.sync += now["steps_left"].eq(now["steps_left"] - 1)
            m.d.sync += [now[name].eq(now[name] + registers[f"{name}_step"]) for name in ramps]
        with m.If(registers.forgetting):
            m.d.sync += now["steps_left"].eq(registers["steps"])
            m.d.sync += [now[name].eq(registers[f"first_{name}"]) for name in ramps]
        dither: Signal = registers.own(m, "dither")
        with m.If(learns):
            m.d.sync += dither.eq(dither + 1)

        def taken(value: Value, name: str) -> Value:
            return block.reg(block.capture(value, offset, name), name)

        self.rate = taken(now["rate"][_COARSE_BITS:] + dither[::-1], "rate")
        if "reach" in now:
            self.reach = taken(now["reach"][_COARSE_BITS:], "reach")
        if "age" in now:
            mantissa, octave = now["age"][_COARSE_BITS:RAMP_BITS], now["age"][RAMP_BITS:]
            life = block.capture((Cat(mantissa, 1) << octave)[FINE_BITS:], offset, "life")
            cut = Mux(life[config.age_bits :].any(), config.max_age, life[: config.age_bits])
            self.life = block.reg(cut, "life")
