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


def ply(encoding, vertices, lists, element="face", extra=""):
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    header = f"ply\nformat {encoding} 1.0\nelement vertex {len(vertices)}\n{axes}{extra}"
    header += (
        f"element {element} {len(lists)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    if encoding == "ascii":
        rows = [*vertices, *([len(row), *row] for row in lists)]
        return (header + "".join(" ".join(map(str, row)) + "\n" for row in rows)).encode()
    order = ">" if "big" in encoding else "<"
    packed = b"".join(struct.pack(f"{order}B{len(row)}i", len(row), *row) for row in lists)
    return header.encode() + np.array(vertices, f"{order}f4").tobytes() + packed


@pytest.mark.parametrize("kind", ["ascii", "binary_little_endian", "binary_big_endian", "obj"])
def test_concave_faces_of_mixed_lengths(tmp_path, kind):
    """An L of area 19, and above it a triangle of area 1/2."""
    corners = [[10, 0, 0], [10, 1, 0], [1, 1, 0], [1, 10, 0], [0, 10, 0], [0, 0, 0]]
    corners += [[0, 0, 1], [1, 0, 1], [0, 1, 1]]
    obj = (
        "".join("\tv {} {} {}\n".format(*c) for c in corners) + "f 1 2 3 \\\n4 5 6\nf -3 -2/1 -1\n"
    )
    path = tmp_path / ("a.obj" if kind == "obj" else "a.ply")
    path.write_bytes(obj.encode() if kind == "obj" else ply(kind, corners, [range(6), range(6, 9)]))
    x, y, z = load(path).points.T
    assert np.minimum(x, y).max() <= 1 + 1e-9
    assert (z == 1).mean() == pytest.approx(0.5 / 19.5, rel=0.05)


def test_ply_elements_that_are_not_faces(tmp_path):
    path, binary = tmp_path / "a.ply", "binary_little_endian"
    path.write_bytes(ply(binary, POINTS, [[0], [], [1]], "range_grid", "element face 0\n"))
    assert load(path).points.tolist() == POINTS.tolist()
    path.write_bytes(ply(binary, MESH.vertices, [[0, 1, 2, -1, 3, 4, 5]], "tristrips"))
    assert (load(path).points[:, 2] == 5).mean() == pytest.approx(0.75, abs=0.01)


def test_a_ply_cut_in_its_last_face_is_refused(tmp_path):
    (tmp_path / "a.ply").write_bytes(ply("ascii", MESH.vertices.tolist(), MESH.faces.tolist())[:-3])
    with pytest.raises(InputError, match="truncated"):
        load(tmp_path / "a.ply")


def test_pcd_as_other_programs_write_it(tmp_path):
    header = "FIELDS Gain_(dB) x y z\nSIZE 4 4 4 4\nTYPE F F F F\nWIDTH 3\nDATA ascii\n"
    text = header + "0 1 2 3\n0 -nan(ind) 0 0\n0 4 5 6\n"
    (tmp_path / "a.pcd").write_text(text)
    assert load(tmp_path / "a.pcd").points.tolist() == [[1, 2, 3], [4, 5, 6]]
    (tmp_path / "a.pcd").write_text(text + "0 7 8 9\n")
    with pytest.raises(InputError, match="but 4 follow"):
        load(tmp_path / "a.pcd")


def test_named_axes_of_an_xyz_file(tmp_path):
    (tmp_path / "a.xyz").write_text("time X Y Z\n0 1 2 3\n1 4 5 6\n")
    assert load(tmp_path / "a.xyz").points.tolist() == [[1, 2, 3], [4, 5, 6]]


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
