"""Read Wavefront OBJ meshes and clouds."""

import io
from pathlib import Path

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset
from neurogas.readers.files import open_text
from neurogas.readers.mesh import read_mesh


def read(path: Path) -> Dataset:
    # trimesh silently misses lines that are indented or use tabs, and counts a negative index
    # from the end of the file. So it gets only the geometry, in its plainest form.
    geometry = io.StringIO()
    vertices = 0
    with open_text(path) as file:
        lines = file.read().replace("\\\n", " ").split("\n")
    for line in lines:
        keyword, *values = line.partition("#")[0].split() or [""]
        if keyword in ("v", "f") and len(values) < 3:
            raise InputError(f"{line[:60]!r} is truncated: it needs three values")
        if keyword == "v":
            vertices += 1
            print("v", *values[:3], file=geometry)
        elif keyword == "f":
            corners = [int(value.partition("/")[0]) for value in values]
            corners = [index + vertices + 1 if index < 0 else index for index in corners]
            if not 1 <= min(corners) <= max(corners) <= vertices:
                raise InputError(f"{line[:60]!r} names a vertex that no earlier line gives")
            print("f", *corners, file=geometry)
    geometry.seek(0)
    return read_mesh(geometry, path)
