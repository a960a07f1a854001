"""The templates beside this file. Their fields are written @like_this."""

from pathlib import Path
from string import Template


class _Template(Template):
    delimiter = "@"


def fill(template: str, **fields: object) -> str:
    text = (Path(__file__).with_name("templates") / template).read_text(encoding="utf-8")
    return _Template(text).substitute(fields)
