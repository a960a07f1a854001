"""Which columns of a table or array are coordinates."""

import re
from collections.abc import Collection, Sequence

from neurogas.errors import InputError

# "sample_id" and "class label" are not measurements, but "refractive index" is one.
_LABEL = re.compile(r"(.*[\W_])?(labels?|class|id)|(row[\W_]?)?(index|idx)|unnamed: \d+|n[or]\.?|#")


def is_label(name: str) -> bool:
    return _LABEL.fullmatch(re.sub("(?<=[a-z])(?=I[Dd]$)", " ", name).casefold()) is not None


def column_title(names: Sequence[str], index: int) -> str:
    """Name a column for the user. An unnamed one goes by its number."""
    return f"column {names[index]!r}" if names[index] else f"column {index + 1}"


def choose_columns(
    names: Sequence[str], wanted: Sequence[str] | None, taken: Collection[int] = ()
) -> tuple[list[int], dict[int, str]]:
    """Return the columns to read, and for each one left out unasked, the reason.

    Those that are `taken` hold labels or weights.
    """
    if wanted is None:
        left_out = {i: "a label or index" for i, name in enumerate(names) if is_label(name)}
        if names and not names[0] and any(names):
            left_out[0] = "an unnamed index"
        kept = [i for i in range(len(names)) if i not in left_out and i not in taken]
        left_out = {i: why for i, why in left_out.items() if i not in taken}
        # Columns called x, y and z come in that order, wherever the file has them.
        axes = [i for i in kept if names[i].casefold() in ("x", "y", "z")]
        places = dict(zip(axes, sorted(axes, key=lambda i: names[i].casefold()), strict=True))
        return [places.get(i, i) for i in kept], left_out

    chosen = [find_column(names, str(key).strip()) for key in wanted]
    if not chosen:
        raise InputError("--columns names no column")
    for index in chosen:
        if index in taken:
            raise InputError(f"{column_title(names, index)} cannot also be one of --columns")
        if chosen.count(index) > 1:
            raise InputError(f"--columns names {column_title(names, index)} twice")
    return chosen, {}


def left_out_notes(names: Sequence[str], left_out: dict[int, str], kept: int) -> list[str]:
    """Tell the user what was left out, and refuse if that is everything."""
    listed = ", ".join(f"{column_title(names, i)} ({why})" for i, why in sorted(left_out.items()))
    if names and not kept:
        cause = f": {listed}; pick some with --columns" if left_out else ""
        raise InputError(f"no column holds coordinates{cause}")
    return [f"Left out {listed}; --columns chooses otherwise."] if left_out else []


def find_column(names: Sequence[str], key: str) -> int:
    matches = [i for i, name in enumerate(names) if key and name == key] or [
        i for i, name in enumerate(names) if key and name.casefold() == key.casefold()
    ]
    if len(matches) > 1:
        raise InputError(f"several columns are called {key!r}; pick one by its number")
    if matches:
        return matches[0]
    if key.isdecimal() and 1 <= int(key) <= len(names):
        return int(key) - 1
    known = ", ".join(repr(name) for name in names[:20] if name)
    raise InputError(
        f"there is no column {key!r}; give a number from 1 to {len(names)}"
        + (f", or a name such as {known}" if known else "")
    )
