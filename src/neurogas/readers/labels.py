"""A column of classes: any text, or numbers."""

import math
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.readers.cells import is_missing, parse

#: Among words, "NA" and "none" can be classes. These cannot.
_NO_LABEL = frozenset(("", "nan", "#n/a", "<na>", "?"))


def classes_of(
    cells: Sequence[str], codes: NDArray[np.intp], mark: str, locate: Callable[[int], str]
) -> tuple[tuple[Hashable, ...], NDArray[np.intp], tuple[str, ...]]:
    """From distinct `cells` and each row's position among them, to the same for classes in order.

    Where all are numbers, 1 and 1.0 are one class. Last come the classes as they were typed.
    """
    used, codes = np.unique(codes, return_inverse=True)
    texts = [cells[code].strip() for code in used]
    numbers = [_number(text, mark) for text in texts]
    numeric = all(n is not None or is_missing(text) for text, n in zip(texts, numbers, strict=True))
    numeric &= any(number is not None for number in numbers)
    # 1.1 and 1.10 are sections or versions.
    fractions = {text: n for text, n in zip(texts, numbers, strict=True) if isinstance(n, float)}
    numeric &= len(set(fractions.values())) == len(fractions)
    labels: list = numbers if numeric else [None if t.casefold() in _NO_LABEL else t for t in texts]
    if None in labels:
        missing = np.array([label is None for label in labels])[codes]
        raise InputError(f"{locate(int(missing.argmax()))} has no label")
    classes = sorted(set(labels))
    positions = {label: position for position, label in enumerate(classes)}
    typed = dict(zip(labels[::-1], texts[::-1], strict=True))
    of_rows = np.array([positions[label] for label in labels], np.intp)[codes]
    return tuple(classes), of_rows, tuple(typed[label] for label in classes)


def _number(text: str, mark: str) -> float | None:
    """Codes such as 007, and those too long for a float, are text."""
    value = parse(text, mark)
    if value is None or not math.isfinite(value) or abs(value) >= 2**53:
        return None
    if text[:1] == "0" and text[1:2].isdecimal():
        return None
    return int(value) if value.is_integer() else value
