"""Read STL meshes, binary and ASCII."""

import io
from pathlib import Path

import numpy as np
import trimesh

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset, check_complete
from neurogas.readers.files import open_text
from neurogas.readers.mesh import read_triangles

_HEADER_BYTES = 84
_TRIANGLE_BYTES = 50


def read(path: Path) -> Dataset:
    with path.open("rb") as file:
        start = file.read(512)
        # A binary file may begin with "solid" too, but only it holds zero bytes.
        if b"\0" in start or b"solid" not in start.lower():
            check_complete(_HEADER_BYTES, len(start), "bytes")
            count = int.from_bytes(start[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
            held = (path.stat().st_size - _HEADER_BYTES) // _TRIANGLE_BYTES
            check_complete(count, held, "triangles")
            if held and not count:
                raise InputError(f"the header counts no triangles, but {held:,} follow it")
            # Some writers pad the file, which trimesh takes for a sign of ASCII.
            file.seek(0)
            return _parsed(file.read(_HEADER_BYTES + count * _TRIANGLE_BYTES), path)

    with open_text(path) as text_file:
        text = text_file.read().rstrip()
    if "endsolid" not in text[text.rfind("\n") + 1 :].lower():
        raise InputError("the file is truncated: it does not end with endsolid")
    return _parsed(text.encode(), path)


def _parsed(content: bytes, path: Path) -> Dataset:
    scene = trimesh.load_scene(io.BytesIO(content), "stl", process=False)
    parts = [mesh.vertices[mesh.faces] for mesh in scene.geometry.values() if len(mesh.faces)]
    if not parts:
        raise InputError("the file holds no triangles")
    return read_triangles(np.concatenate(parts), path.name)
