import numpy as np
import pytest
from PIL import Image

from neurogas.errors import InputError
from neurogas.readers import SHAPES, load

MASK = np.zeros((20, 30), bool)
MASK[4:9, 10:25] = True


def saved(folder, pixels, dtype=np.uint8):
    Image.fromarray(np.asarray(pixels, dtype)).save(folder / "picture.png")
    return folder / "picture.png"


@pytest.mark.parametrize(
    "pixels",
    [
        np.where(MASK, 10, 240),
        np.where(MASK, 240, 10),
        MASK,
        np.where(MASK[..., None], [255, 255, 255, 255], [255, 255, 255, 0]),
        np.where(MASK[..., None], [255, 0, 0], [0, 130, 0]),
    ],
    ids=["dark", "light", "mask", "alpha", "colour"],
)
def test_a_silhouette_is_its_columns_and_rows(tmp_path, pixels):
    assert load(saved(tmp_path, pixels)).points.tolist() == np.argwhere(MASK)[:, ::-1].tolist()


@pytest.mark.parametrize(("frame", "width"), [([0, 0, 0, 255], 1), ([0, 0, 0, 0], 5)])
def test_a_frame_is_not_the_background(tmp_path, frame, width):
    mask = np.pad(MASK, 30)
    pixels = np.tile(frame, (*np.add(mask.shape, 2 * width), 1))
    pixels[width:-width, width:-width] = np.where(mask[..., None], [0, 0, 0, 255], 255)
    expected = np.argwhere(mask)[:, ::-1] + width
    assert load(saved(tmp_path, pixels)).points.tolist() == expected.tolist()


def test_a_12_bit_pgm_keeps_its_depths(tmp_path):
    (tmp_path / "d.pgm").write_bytes(b"P5 2 1 4095\n" + np.array([501, 4094], ">u2").tobytes())
    assert load(tmp_path / "d.pgm", intrinsics=(1, 1, 0, 0)).points[:, 2].tolist() == [501, 4094]


@pytest.mark.parametrize("pixel", [[255] * 3, [0] * 4])
def test_a_blank_image_is_refused(tmp_path, pixel):
    with pytest.raises(InputError, match="blank"):
        load(saved(tmp_path, np.tile(pixel, (8, 8, 1))))


def test_depth_goes_through_the_camera_and_zero_is_no_reading(tmp_path):
    path = saved(tmp_path, [[0, 1000], [2000, 4000]], np.uint16)
    data = load(path, intrinsics=(2, 4, 1, 0), depth_scale=0.001)
    assert (data.points.tolist(), data.skipped) == ([[0, 0, 1], [-1, 0.5, 2], [0, 1, 4]], 1)
    with pytest.raises(InputError, match="--intrinsics"):
        load(path)


@pytest.mark.parametrize("name", SHAPES)
def test_shapes_fill_the_unit_square(name):
    points = load(name).points
    assert points.min() >= 0
    assert points.max() <= 1
    assert np.ptp(points, axis=0).max() > 0.95
