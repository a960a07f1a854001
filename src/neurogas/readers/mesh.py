"""Turn a mesh into points spread evenly over its surface."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.readers.dataset import Dataset, make_dataset
from neurogas.readers.sampling import Floats, sample_surface

Faces = Sequence[Sequence[int]] | NDArray[np.integer]


def read_polygons(vertices: Floats, faces: Faces, name: str) -> Dataset:
    """Sample the faces, or take the vertices if there are none."""
    if not len(faces):
        return make_dataset(vertices, name, "vertex {}")
    alike = [faces] if isinstance(faces, np.ndarray) else _by_length(faces)
    triangles: list[Floats] = []
    for corners in alike:
        if corners.shape[1] < 3:
            raise InputError("a face is truncated: it has fewer than three corners")
        if corners.min() < 0 or corners.max() >= len(vertices):
            raise InputError("a face names a vertex that the file does not hold")
        triangles += _triangles(vertices[corners])
    return read_triangles(np.concatenate(triangles), name)


def read_triangles(triangles: Floats, name: str) -> Dataset:
    finite = np.flatnonzero(np.isfinite(triangles).all(axis=(1, 2)))
    if not len(finite):
        raise InputError("there is no finite point: every face has a NaN or infinite corner")
    points, chosen = sample_surface(triangles[finite])
    dataset = make_dataset(points, name, "triangle {}", finite[chosen] + 1)
    return replace(dataset, skipped=len(triangles) - len(finite))


def _by_length(faces: Sequence[Sequence[int]]) -> list[NDArray[np.integer]]:
    return [np.array(list(group)) for _, group in groupby(sorted(faces, key=len), len)]


def _triangles(polygons: Floats) -> Iterator[Floats]:
    """A fan from the first corner, unless it folds over itself and so leaves the polygon."""
    fans = [(0, corner, corner + 1) for corner in range(1, polygons.shape[1] - 1)]
    spokes = polygons[:, 1:] - polygons[:, :1]
    normals = np.cross(spokes[:, :-1], spokes[:, 1:])
    normal = normals.sum(axis=1)
    folded = ((normals * normal[:, None]).sum(axis=2) < 0).any(axis=1)
    yield polygons[~folded][:, fans].reshape(-1, 3, 3)
    for polygon, across in zip(
        polygons[folded], np.abs(normal[folded]).argmax(axis=1), strict=True
    ):
        from mapbox_earcut import triangulate_float64

        flat = np.ascontiguousarray(np.delete(polygon, across, axis=1))
        yield polygon[triangulate_float64(flat, np.array([len(flat)], np.uint32))].reshape(-1, 3, 3)
