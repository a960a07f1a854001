"""Read Wavefront OBJ meshes and clouds.

trimesh misses lines that are indented or use tabs, and cuts concave faces wrongly.
"""

from array import array
from pathlib import Path

import numpy as np

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset
from neurogas.readers.files import open_text
from neurogas.readers.mesh import read_polygons


def read(path: Path) -> Dataset:
    coordinates, faces, begun = array("d"), [], ""
    with open_text(path) as file:
        for line in file:
            if line.endswith("\\\n"):
                begun += line[:-2] + " "
                continue
            line, begun = begun + line.strip(), ""
            keyword, *values = line.partition("#")[0].split() or [""]
            if keyword in ("v", "f") and len(values) < 3:
                raise InputError(f"{line[:60]!r} is truncated: it needs three values")
            if keyword == "v":
                coordinates.extend(map(float, values[:3]))
            elif keyword == "f":
                corners = (int(value.partition("/")[0]) for value in values)
                faces.append([i + len(coordinates) // 3 if i < 0 else i - 1 for i in corners])
    return read_polygons(np.array(coordinates).reshape(-1, 3), faces, path.name)
