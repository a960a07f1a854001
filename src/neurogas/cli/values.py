"""Option values that have a syntax of their own."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from neurogas.errors import InputError
from neurogas.golden.config import LEAST_MHZ, MOST_MHZ

NANOSECONDS = {"ns": 1, "us": 10**3, "μs": 10**3, "ms": 10**6, "s": 10**9}


def bounds(text: str) -> list[tuple[float, float]]:
    try:
        pairs = [axis.split(":") for axis in text.split(",")]
        return [(float(low), float(high)) for low, high in pairs]
    except ValueError:
        raise InputError(
            f"--range must be LOW:HIGH for each axis, as in 0:640,0:480, not {text!r}"
        ) from None


def intrinsics(text: str) -> tuple[float, float, float, float]:
    try:
        fx, fy, cx, cy = map(float, text.split(","))
    except ValueError:
        raise InputError(f"--intrinsics must be four numbers, FX,FY,CX,CY, not {text!r}") from None
    return fx, fy, cx, cy


def wholes(option: str, text: str) -> list[int]:
    parts = [part.strip() for part in text.split(",")]
    if not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise InputError(f"{option} must be whole numbers, as in 1,2,3, not {text!r}")
    return list(dict.fromkeys(map(int, parts)))


def seconds(text: str) -> Fraction:
    # Folding the case also makes the micro sign a mu.
    found = re.fullmatch(r"(\d{1,15}\.?\d{0,15}|\.\d{1,15}) ?(\w+)", text.strip().casefold())
    if not found or found[2] not in NANOSECONDS or not Fraction(found[1]):
        raise InputError(
            f"--deadline must be a time above 0 with a unit (ns, us, ms or s), not {text!r}"
        )
    return Fraction(found[1]) * NANOSECONDS[found[2]] / 10**9


def megahertz(text: str, option: str = "--clock") -> float:
    found = re.fullmatch(r"(\d+\.?\d*) ?([kmg]?)hz", text.strip().lower())
    mhz = float(found[1]) * {"": 1e-6, "k": 1e-3, "m": 1, "g": 1e3}[found[2]] if found else 0
    if not LEAST_MHZ <= mhz <= MOST_MHZ:
        raise InputError(f"{option} must be from 1kHz to 2GHz, as in 100MHz, not {text!r}")
    return mhz


def _fraction(text: str) -> float:
    """NaN for what is neither a decimal nor a fraction."""
    numerator, slash, denominator = text.partition("/")
    try:
        return float(numerator) / float(denominator if slash else 1)
    except ValueError, ZeroDivisionError:
        return math.nan


def numbers(option: str, text: str, separator: str = ",") -> list[float]:
    parts = [_fraction(part) for part in text.split(separator)]
    if not all(map(math.isfinite, parts)):
        raise InputError(f"{option} must be numbers with {separator!r} between them, not {text!r}")
    return parts


def whole(option: str, text: str | None) -> int | None:
    if text is not None and not re.fullmatch(r" *[-+]?[0-9]{1,18} *", text):
        raise InputError(f"{option} must be a whole number, not {text!r}")
    return None if text is None else int(text)


def span(option: str, text: str | None) -> tuple[float, float] | None:
    """One number is both."""
    if text is None:
        return None
    ends = numbers(option, text, ":")
    if len(ends) > 2:
        raise InputError(f"{option} must be FIRST:LAST, or one number, not {text!r}")
    return ends[0], ends[-1]


def by_node(option: str, texts: Sequence[str] | None, usual: str = "") -> dict[int, list[float]]:
    found: dict[int, list[float]] = {}
    for text in texts or ():
        node, equals, rest = text.partition("=")
        number = whole(f"the node of {option}", node) or 0
        if number in found:
            raise InputError(f"{option} names node {number} twice")
        found[number] = numbers(f"what follows NODE= in {option}", rest if equals else usual)
    return found


def names(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",")]


def grid(text: str) -> tuple[int, int]:
    found = re.fullmatch(r" *([1-9][0-9]{0,8}) *[xX×] *([1-9][0-9]{0,8}) *", text)
    if not found:
        raise InputError(f"--grid must be WIDTHxHEIGHT, as in 12x7, not {text!r}")
    return int(found[1]), int(found[2])


def number(option: str, text: str) -> float:
    if not math.isfinite(value := _fraction(text)):
        raise InputError(f"{option} must be a number, as in 0.25 or 1/4, not {text!r}")
    return value


def link_pins(text: str) -> tuple[str, str]:
    found = re.fullmatch(
        r" *([A-Z]{1,2}[0-9]{1,2}|[0-9]{1,3}) *, *([A-Z]{1,2}[0-9]{1,2}|[0-9]{1,3}) *", text.upper()
    )
    if not found or found[1] == found[2]:
        raise InputError(f"--link-pins must be two pins of the FPGA, as in C6,C7, not {text!r}")
    return found[1], found[2]
