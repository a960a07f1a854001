"""Read PLY clouds and meshes, binary and ASCII."""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset, check_complete, check_size, make_dataset
from neurogas.readers.files import (
    bytes_left,
    count_lines_left,
    find_axes,
    read_header,
    read_text_points,
)
from neurogas.readers.mesh import read_mesh

_BITS = {"char": 8, "short": 16, "int": 32, "float": 32, "double": 64}


@dataclass
class _Element:
    count: int
    properties: list[list[str]] = field(default_factory=list)

    @property
    def least_bytes(self) -> int:
        """The size of the binary element if each of its lists has three entries."""
        bits = sum(
            _bits(types[1]) + 3 * _bits(types[2]) if types[0] == "list" else _bits(types[0])
            for types in self.properties
        )
        return self.count * bits // 8


def read(path: Path) -> Dataset:
    with path.open("rb") as file:
        header = read_header(file, "end_header")
        # Comments may be in any encoding and any place; trimesh takes neither.
        header = [words for words in header if words[0] not in ("comment", "obj_info")]
        elements = _elements(header)
        vertex = elements.get("vertex")
        if not vertex or not vertex.count:
            raise InputError("the file holds no points")
        axes = find_axes([words[-1] for words in vertex.properties])
        if "ascii" not in header[1]:
            promised = sum(element.least_bytes for element in elements.values())
            check_complete(promised, bytes_left(file), "bytes")
        elif next(iter(elements)) == "vertex" and not elements.get("face", _Element(0)).count:
            # trimesh makes an array of every line, which takes a gigabyte for a large cloud.
            return make_dataset(read_text_points(file, vertex.count, axes), path.name, "vertex {}")
        else:
            promised = sum(element.count for element in elements.values())
            check_complete(promised, count_lines_left(file), "lines")
        check_size(vertex.count, 3)
        text = "".join(" ".join(words) + "\n" for words in header)
        return read_mesh(io.BytesIO(text.encode() + file.read()), path)


def _elements(header: list[list[str]]) -> dict[str, _Element]:
    elements: dict[str, _Element] = {}
    for keyword, *values in header:
        if keyword == "element":
            element = elements[values[0]] = _Element(int(values[1]))
        elif keyword == "property" and elements:
            element.properties.append(values)
    return elements


def _bits(type_name: str) -> int:
    sized = re.search(r"\d+", type_name)
    return int(sized[0]) if sized else _BITS[type_name.removeprefix("u")]
