"""What `run` prints."""

from typing import Any

from neurogas.cli.output import counted


def summary(fields: dict[str, Any], core: str) -> list[str]:
    parts = (counted(fields[f"{noun}s"], noun) for noun in ("node", "edge", "component"))
    mse = "beyond a float" if fields["mse"] is None else f"{fields['mse']:.4g}"
    lines = [
        f"Net    {', '.join(parts)}",
        f"Error  mean distance {fields['quantisation_error']:.4g}, MSE {mse}, "
        f"topographic product {fields['topographic_product']:.4f}",
        f"Core   {core}",
        f"Run    {counted(fields['patterns'], 'pattern')} at lag {fields['lag']} in "
        f"{fields['cycles']:,} clocks; {fields['wall_s']:.2f} s on {fields['engine']}",
    ]
    if "u_matrix" in fields:
        lines.insert(2, f"Map    topographic error {fields['topographic_error']:.4f}")
    if "zrehen" in fields:
        titles = {
            "topographic_error": "topographic error",
            "spearman": "Spearman's ρ",
            "zrehen": "Zrehen",
            "c_measure": "C",
        }
        shown = [
            f"{title} {fields[key]:.4g}" for key, title in titles.items() if fields[key] is not None
        ]
        lines.insert(2, f"Order  {', '.join(shown)}, Φ(0) {fields['topographic_function'][0]:.4g}")
    if "classes" in fields:
        right = f"{fields['training_accuracy']:.1%} of its own rows are right"
        lines.insert(2, f"Labels {fields['classes']:,} in all; {right}")
    if "deadline_cycles" in fields:
        lines.append(
            f"Time   {fields.get('variation', 'the schedule')}, "
            f"within {fields['deadline_cycles']:,} clocks at "
            f"{fields['clock_mhz']:g} MHz, from {fields['clock_source']}"
        )
    causes = {"full": "the net is full", "error": "the error is below --until-error"}
    lines += [f"Stop   {causes[cause]}" for cause in fields["stopped_by"]]
    if given_up := fields["edges_given_up"]:
        lines.append(
            f"Lists  had no room for a new edge {counted(given_up, 'time')}; "
            "--neighbours makes them longer"
        )
    return [*lines, *(f"Wrote  {path}" for path in fields["files"])]
