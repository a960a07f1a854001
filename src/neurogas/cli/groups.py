"""Options that belong together reach a command as one dataclass."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any


def expanded(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as Typer must see it: with a parameter for each field of such a class."""
    signature, parameters = inspect.signature(command), list[inspect.Parameter]()
    groups: dict[str, Any] = {}
    for name, parameter in signature.parameters.items():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(groups[name]).parameters.values()
        else:
            parameters.append(parameter)

    @functools.wraps(command)
    def call(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{f.name: values.pop(f.name) for f in dataclasses.fields(group)})
        command(**values)

    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    call.__signature__ = signature.replace(parameters=keywords)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return call
