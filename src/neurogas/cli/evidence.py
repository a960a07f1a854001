"""`neurogas reproduce`, `bench`, `soak` and `mutate`."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Exit, Option

from neurogas.cli import options, values
from neurogas.cli.output import json_file, progress, report, say, table
from neurogas.errors import InputError, named
from neurogas.evidence import published
from neurogas.golden import PRESETS
from neurogas.golden.config import require
from neurogas.host.engines import Engine

#: What `--only` calls each experiment.
_EXPERIMENTS = {name.split(", ")[-1].lower().replace(" ", "-"): name for name in published.SETTINGS}
_COMPARISON = "comparison"
_CAUGHT_SHARE, _MAX_MUTANTS = 0.95, 10_000


class Part(StrEnum):
    PEERS = "peers"
    ESTIMATORS = "estimators"
    INTERFACES = "interfaces"


def reproduce(
    engine: Annotated[
        Engine, Option(help="The model, or rtl, which takes over an hour.")
    ] = Engine.MODEL,
    seeds: Annotated[int, Option(metavar="N", help="Runs for each cell.")] = 5,
    only: Annotated[
        str | None,
        Option(metavar="A,B,...", help=f"Some of: {', '.join(_EXPERIMENTS)}, {_COMPARISON}."),
    ] = None,
    shapes: Annotated[
        str | None, Option(metavar="A,B,...", help="Some of the built-in shapes.")
    ] = None,
    out: options.Out = Path(),
    as_json: options.Json = False,
) -> None:
    """Rerun the thesis's experiments, and set its results beside ours.

    Writes reproduce.json, and the nets as reproduce.png and comparison.png.
    """
    if engine is Engine.BOARD:
        raise InputError("reproduce needs four different cores, so its engine is model or rtl")
    require("--seeds", seeds, 1, 1000)
    known = _EXPERIMENTS | {_COMPARISON: _COMPARISON}
    wanted = [named("experiment", name, known) for name in values.names(only) or known]
    drawings = {shape: shape for shape in published.SHAPES}
    chosen = dict.fromkeys(
        named("shape", name, drawings) for name in values.names(shapes) or drawings
    )

    from neurogas.evidence import reproduction
    from neurogas.host.files import check_writable, write_files

    check_writable(out, ["reproduce.json", "reproduce.png", "comparison.png"])
    rows = {
        f"{experiment}\n{published.SETTINGS[experiment].format(number)}": reproduction.run_of(
            experiment, number
        )
        for experiment, number in published.PRODUCTS
        if experiment in wanted
    }
    compared = reproduction.COMPARED if _COMPARISON in wanted else {}
    tasks = reproduction.tasks([*rows.values(), *compared.values()], chosen, seeds)
    with progress(f"Learning {len(tasks):,} nets on {engine}", len(tasks)) as done:
        outcomes = reproduction.carry_out(tasks, engine, done)
    cells = [cell for cell in reproduction.cells(outcomes) if cell["experiment"] in wanted]
    comparison = reproduction.comparison(outcomes) if compared else []
    fields = {"engine": engine, "seeds": seeds, "cells": cells, "comparison": comparison}
    fields |= reproduction.verdict(cells)
    pictures = {"reproduce.png": rows, "comparison.png": compared}
    contents = {
        name: png
        for name, some in pictures.items()
        if (png := reproduction.picture(outcomes, some))
    }
    paths = write_files(out, {"reproduce.json": json_file(fields), **contents})
    report(
        fields | {"files": paths},
        [*_reproduced(fields), *(f"Wrote  {path}" for path in paths)],
        as_json,
    )


def _reproduced(fields: dict[str, Any]) -> list[str]:
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for cell in fields["cells"]:
        row = rows.setdefault(
            (cell["experiment"], cell["setting"]),
            {"experiment": cell["experiment"], "setting": cell["setting"]},
        )
        row[cell["shape"]] = f"{cell['ours']:.4f} ({cell['published']:.4f})"
    lines = ["Topographic product: ours, and the thesis's in brackets"] * bool(rows)
    lines += [*table(rows.values()), *table(fields["comparison"])]
    if fields["geometric_mean"] is not None:
        lines.append(
            f"Ratio  ours over theirs on the geometric shapes: {fields['geometric_mean']:.2f} in "
            f"the geometric mean, and at most {fields['largest_ratio']:.2f}"
        )
    lines += [f"MISSED {cell}" for cell in fields["missed"]]
    return lines + [
        f"Trend  of {name} {'holds' if holds else 'FAILS'}"
        for name, holds in fields["trends"].items()
    ]


def bench(
    only: Annotated[Part | None, Option(help="One part.  [default: all]")] = None,
    preset: Annotated[
        str | None, Option(metavar="P", help="The peers at one size.  [default: all]")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Measure the product beside its peers, on this machine. It takes about ten minutes."""
    if preset is not None:
        named("preset", preset, PRESETS)
        if only not in (None, Part.PEERS):
            raise InputError("--preset applies only to the peers")

    from itertools import chain

    from neurogas.evidence import interfaces, peers

    parts: dict[Part, Iterable[dict[str, Any]]] = {
        Part.PEERS: chain.from_iterable(map(peers.learners, [preset] if preset else PRESETS)),
        Part.ESTIMATORS: peers.estimators(),
        Part.INTERFACES: chain(interfaces.commands(), interfaces.estimators()),
    }
    fields: dict[str, list[dict[str, Any]]] = {}
    for part in [only] if only else parts:
        for row in parts[part]:
            fields.setdefault(part, []).append(row)
            say(f"Timed {part}: {', '.join(map(str, list(row.values())[:2]))}")
    report(fields, [line for rows in fields.values() for line in table(rows)], as_json)


def soak(
    patterns: Annotated[
        int, Option(metavar="N", help="Shared out among eight small cores.")
    ] = 100_000_000,
    seed: Annotated[int, Option(metavar="N", help="Sets the patterns and the settings.")] = 0,
    as_json: options.Json = False,
) -> None:
    """Run hostile input through the Verilog and the model for long, and compare whole states."""
    require("patterns", patterns, 100, 2**48)
    require("the seed", seed, 0, 2**32 - 1)

    from neurogas.evidence import soak as soaking
    from neurogas.golden.config import ceil_div

    cores = {}
    for name, (config, share) in soaking.CORES.items():
        with progress(f"Soaking {name}", count := ceil_div(patterns * share, 100)) as done:
            cores[name] = soaking.soak(config, count, seed, done)._asdict()
    faults = [
        f"FAILED {name}: {core['difference']}" for name, core in cores.items() if core["difference"]
    ]
    total = sum(core["patterns"] for core in cores.values())
    rows = (
        {"core": name, "patterns": core["patterns"], "states": core["states_compared"]}
        for name, core in cores.items()
    )
    lines = [*table(rows), *(faults or [f"Passed {total:,} patterns with no difference"])]
    report({"passed": not faults, "patterns": total, "cores": cores}, lines, as_json)
    if faults:
        raise Exit(1)


def mutate(
    mutants: Annotated[int, Option(metavar="N", help="Shared out among eight small cores.")] = 500,
    seed: Annotated[int, Option(metavar="N", help="Chooses the mutations.")] = 0,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Mutants at a time.  [default: one for each CPU]")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Break the hardware one gate at a time, and count the faults that verify's bench catches.

    It fails below 95 %, and takes up to an hour on one CPU.
    """
    require("--mutants", mutants, 1, _MAX_MUTANTS)
    require("the seed", seed, 0, 2**30)
    require("--jobs", 1 if jobs is None else jobs, 1, 1024)

    from neurogas.evidence import mutation

    found: list[dict[str, Any]] = []
    rows = []
    for index, (name, config) in enumerate(mutation.CORES.items()):
        if not (count := len(range(index, mutants, len(mutation.CORES)))):
            break
        fates = dict.fromkeys(get_args(mutation.Fate), 0)
        with progress(f"Mutating {name}", count) as done:
            for mutant in mutation.mutants(config, count, seed, jobs or -1, say):
                found.append({"core": name, **mutant._asdict()})
                fates[mutant.fate] += 1
                done(sum(fates.values()))
        say(f"{fates['caught']} of {count} were caught")
        rows.append({"core": name, **fates})
    survivors = [mutant for mutant in found if mutant["fate"] != "caught"]
    caught = mutants - len(survivors)
    passed = caught >= _CAUGHT_SHARE * mutants
    lines = [*table(rows), *table(survivors)]
    lines.append(f"{'Passed' if passed else 'FAILED'} {caught:,} of {mutants:,} were caught")
    report({"passed": passed, "caught": caught, "cores": rows, "mutants": found}, lines, as_json)
    if not passed:
        raise Exit(1)
