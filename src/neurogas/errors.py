"""The failures that users are told about in one line, with no traceback."""

from collections.abc import Mapping


class InputError(ValueError):
    """Bad data or an impossible request. The message names the cause."""


class ToolError(RuntimeError):
    """An outside program is missing or failed. The message says what to do about it."""


class BoardError(ToolError):
    """A board cannot be reached, or failed in mid-run."""


class EmptyInput(InputError):
    """An input that is well formed, but has nothing to learn from."""


def named[T](kind: str, name: str, choices: Mapping[str, T]) -> T:
    if name not in choices:
        raise InputError(f"there is no {kind} {name!r}; choose from {', '.join(choices)}")
    return choices[name]
