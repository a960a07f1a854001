import struct
import tracemalloc

import laspy
import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from pypcd4 import Encoding, PointCloud

from neurogas.errors import InputError
from neurogas.readers import load

POINTS = np.random.default_rng(0).integers(-400, 400, (200, 3)) / 4
#: Two triangles, of areas 1/2 and 3/2.
MESH = trimesh.Trimesh(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 5], [3, 0, 5], [0, 1, 5]], [[0, 1, 2], [3, 4, 5]]
)
CLOUDS = ["ascii.pcd", "binary.pcd", "binary_compressed.pcd", "ascii.ply", "binary.ply", "a.las"]
MESHES = ["mesh.stl", "text.stl", "mesh.obj", "mesh.ply", "text.ply"]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clouds")
    for encoding in (Encoding.ASCII, Encoding.BINARY, Encoding.BINARY_COMPRESSED):
        PointCloud.from_xyz_points(POINTS).save(folder / f"{encoding.value}.pcd", encoding)
    for encoding in ("ascii", "binary"):
        trimesh.PointCloud(POINTS).export(folder / f"{encoding}.ply", encoding=encoding)
    survey = laspy.create()
    survey.x, survey.y, survey.z = POINTS.T
    survey.write(folder / "a.las")
    np.savetxt(folder / "a.xyz", np.column_stack([POINTS, POINTS]))
    for suffix in ("stl", "obj", "ply"):
        MESH.export(folder / f"mesh.{suffix}")
    MESH.export(folder / "text.stl", "stl_ascii")
    MESH.export(folder / "text.ply", encoding="ascii")
    return folder


@pytest.mark.parametrize("name", [*CLOUDS, "a.xyz"])
def test_clouds(files, name):
    assert load(files / name).points.tolist() == POINTS.tolist()


@pytest.mark.parametrize("name", MESHES)
def test_meshes_are_sampled_by_area(files, name):
    x, y, z = load(files / name).points.T
    assert (z == 5).mean() == pytest.approx(0.75, abs=0.01)
    assert x[z == 5].mean() == pytest.approx(1, abs=0.01)
    assert (x[z == 0] + y[z == 0]).max() <= 1


@given(st.sampled_from([*CLOUDS, "mesh.stl", "text.stl", "mesh.ply"]), st.floats(0.01, 0.9))
def test_a_truncated_file_is_refused_in_one_line(files, tmp_path_factory, name, share):
    content, path = (files / name).read_bytes(), tmp_path_factory.mktemp("cut") / name
    path.write_bytes(content[: int(len(content) * share)])
    with pytest.raises(InputError, match=r"^[^\n]*(truncated|damaged)[^\n]*$"):
        load(path)


@pytest.mark.parametrize("name", [*CLOUDS, "mesh.stl"])
def test_a_header_s_promise_is_not_allocated(files, tmp_path, name):
    content = bytearray((files / name).read_bytes())
    if name in ("a.las", "mesh.stl"):
        struct.pack_into("<I", content, 107 if name == "a.las" else 80, 40_000_000)
    else:
        content = content.replace(b" 200\n", b" 40000000\n")
    (tmp_path / name).write_bytes(content)
    load(files / name)
    tracemalloc.start()
    with pytest.raises(InputError, match="promises"):
        load(tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**22


def test_a_cloud_with_no_finite_point(tmp_path):
    PointCloud.from_xyz_points(POINTS * np.nan).save(tmp_path / "a.pcd")
    with pytest.raises(InputError, match="no finite point"):
        load(tmp_path / "a.pcd")


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("bunny.pcd", (397, 3)),
        ("lamppost.pcd", (1771, 3)),
        ("milk.pcd", (13_704, 3)),
        ("table_scene_mug_stereo_textured.pcd", (209_280, 3)),
        ("simple.las", (1065, 3)),
        ("sphere.ply", (2**18, 3)),
        ("octagonal_pocket.ply", (2**18, 3)),
        ("torus.STL", (2**18, 3)),
        ("tube.obj", (2**18, 3)),
        ("iris.csv", (150, 4)),
        ("wine.csv", (178, 13)),
        ("chainlink.csv", (1000, 3)),
        ("hepta.csv", (212, 3)),
    ],
)
def test_public_data_loads(shared_data, name, shape):
    assert load(shared_data / name).points.shape == shape
