"""The bounds of a small core and wires into it, as Verilog for `properties.sv`."""

import re

from neurogas.golden.bounds import Bounds
from neurogas.golden.jobs import COMMAND_JOBS, LEARNING_JOBS, Job, job_slots, programs, steps_slots
from neurogas.golden.pipeline import Pipeline
from neurogas.golden.registers import register_map
from neurogas.hdl.sequencer import SCANS

#: By block, the registers that keep their names.
NAMED = {
    "admission": "accepted learnt released booked room pending no_pending no_queued overdue",
    "registers": "lag hold",
    "upkeep": "seeded",
    "winner_fifo": "inner_level",
    "sequencer": "cursor "
    + " ".join(f"due_{job.name.lower()}" for job in Job if "CORNER" not in job.name),
}
REAL_TIME = {
    "registers": "batch last_batch",
    "timer": "rounds repeats ahead started rearming starting armed running left reserve "
    "closing ended",
}


def constants(config):
    bounds, pipeline = Bounds.of(config), Pipeline(config)
    # The way from a release to the weights has no control in it, and is simulated.
    applying = pipeline.weights + config.fold
    addresses = {name.upper(): r.address for name, r in register_map(config).items()}
    return {
        "FOLD": config.fold,
        "MAX_LAG": config.max_lag,
        "WINNER": bounds.winner,
        "RELEASE": bounds.release_to_move - applying,
        "FLUSH": bounds.flush_to_move - applying,
        "STALL": bounds.stall,
        "SOONER": 0,
        "RESERVE": Bounds(config, config.max_lag, batch=0).reserve,
        "CREDITS": pipeline.winner_credits,
        "LOOP": pipeline.loop_slots,
        "SETTLE": pipeline.settle_slots,
        **{j.name: 1 + job_slots(config, j, config.nodes - 1) for j in LEARNING_JOBS},
        **{name: addresses.get(name, 0) for name in ("DEADLINE", "START")},
    }


def _registers(verilog, block, pattern, initial=r"\w+"):
    """Declarations of wires, and their names, for the registers that match, in order of making.

    Flattening joins a wire to the one of its name, and takes the starting value from it.
    """
    module = f"neurogas_core_{block}".rstrip("_")
    body = re.search(rf"module {module}\(.*?endmodule", verilog, re.DOTALL)[0]
    register = rf"reg (?:signed )?(\[\d+:0\] )?\\?({pattern}) += (\d+'[hd]{initial});"
    found = sorted(re.findall(register, body), key=lambda register: (len(register[1]), register[1]))
    paths = [f"\\dut.core.{block}.{name} ".replace("..", ".") for _, name, _ in found]
    return [
        (f"(* hierconn, init = {start} *) wire {width}{path};", width, path)
        for (width, _, start), path in zip(found, paths, strict=True)
    ]


def _probe(verilog, block, name, pattern=None, initial=r"\w+"):
    ((declaration, width, path),) = _registers(verilog, block, pattern or name, initial)
    return f"{declaration}\nwire {width}{name} = {path};"


def _line(verilog, block, name, first, stem):
    """A delay line of flags, the youngest lowest."""
    stages = [stage for stage in _registers(verilog, block, rf"{stem}(?:\$\d+)?") if not stage[1]]
    joined = ", ".join([*(path for _, _, path in reversed(stages)), first])
    return "\n".join([*(s[0] for s in stages), f"wire [{len(stages)}:0] {name} = {{{joined}}};"])


def probes(config, verilog, changes):
    values = {name: value + changes.get(name, 0) for name, value in constants(config).items()}
    lines = [f"localparam {name} = {value};" for name, value in values.items()]
    for block, names in (*NAMED.items(), *(REAL_TIME.items() if config.real_time else ())):
        lines += [_probe(verilog, block, name) for name in names.split()]
    lines += [
        _probe(verilog, "admission", "queued", r"(?<=\] \\)queued\$\d+"),
        _line(verilog, "", "pattern_line", "accepted", "accepted"),
        _line(verilog, "admission", "move_line", "learnt", "queued"),
        _probe(verilog, "sequencer", "resting", r"port\S+", initial="1"),
        _probe(verilog, "sequencer", "step_end", "end"),
        _probe(verilog, "slots", "core_phase", "phase")
        if config.fold > 1
        else "wire core_phase = 0;",
    ]

    jobs, remaining, bounded = programs(config), [], []
    for job, steps in jobs.items():
        lengths = [steps_slots(config, [step], config.nodes - 1) for step in steps]
        for index, (step, length) in enumerate(zip(steps, lengths, strict=True)):
            here, pace = f"in_{step.name}", config.fold if step.name in SCANS else 1
            lines.append(_probe(verilog, "sequencer", here))
            last = (length - 1) * pace
            bounded.append(
                f"(!{here} || $signed(step_end) <= {last} "
                f"&& cursor <= {last} && cursor % {pace} == 0)"
            )
            if job in LEARNING_JOBS:
                remaining.append(f"{here} ? {sum(lengths[index:])} - cursor / {pace} :")

    def during(*chosen):
        return [f"in_{step.name}" for job in chosen for step in jobs[job]]

    wires = {
        "in_one_step": f"{' + '.join(during(*jobs))} + resting == 6'd1",
        "steps_are_bounded": " && ".join(bounded),
        "[7:0] job_slots": f"{' '.join(remaining)} 0",
        "working": " || ".join([*during(*LEARNING_JOBS), "due_sweep", "due_seed", "due_insert"]),
        "growing_now": " || ".join(during(Job.SEED, Job.INSERT)),
        "reserving": " || ".join(during(Job.INSERT)[:-1]),
        "serving": " || ".join(during(Job.SERVE)),
        "commanding": " || ".join(during(*(job for job in COMMAND_JOBS.values() if job in jobs))),
    }
    return "\n".join([*lines, *(f"wire {name} = {value};" for name, value in wires.items())]) + "\n"
