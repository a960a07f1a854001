"""Turn a mesh into points spread evenly over its surface."""

from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import trimesh

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset, make_dataset
from neurogas.readers.sampling import sample_surface


def read_mesh(file: IO, path: Path) -> Dataset:
    """Sample the faces in `file`, or take its vertices if it has none."""
    scene = trimesh.load(
        file, path.suffix[1:].lower(), force="scene", process=False, skip_materials=True
    )
    assert isinstance(scene, trimesh.Scene)
    parts = list(scene.geometry.values())
    meshes = [part for part in parts if len(getattr(part, "faces", ()))]
    if not meshes:
        vertices = np.concatenate([np.empty((0, 3)), *(part.vertices for part in parts)])
        return make_dataset(vertices, path.name, "vertex {}")

    for mesh in meshes:
        if mesh.faces.min() < 0 or mesh.faces.max() >= len(mesh.vertices):
            raise InputError("a face names a vertex that the file does not hold")
    triangles = np.concatenate([mesh.vertices[mesh.faces] for mesh in meshes])
    finite = np.flatnonzero(np.isfinite(triangles).all(axis=(1, 2)))
    if not len(finite):
        raise InputError("there is no finite point: every face has a NaN or infinite corner")
    points, chosen = sample_surface(triangles[finite])
    dataset = make_dataset(points, path.name, "triangle {}", finite[chosen] + 1)
    return replace(dataset, skipped=len(triangles) - len(finite))
