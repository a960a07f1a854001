"""`quantise` and `segment`."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics import confusion_matrix

MODEL = ("--engine", "model")


def psnr(a, b, peak=255):
    return 10 * np.log10(peak**2 / np.square(np.asarray(a, float) - np.asarray(b)).mean())


def test_64_colours_are_as_good_as_k_means(neurogas, shared_data):
    result = neurogas("quantise", shared_data / "chelsea.png", *MODEL)
    pixels = np.asarray(Image.open(shared_data / "chelsea.png"))
    assert result["psnr_db"] == pytest.approx(psnr(pixels, Image.open("decoded.png")))
    rows = pixels.reshape(-1, 3).astype(float)
    means = KMeans(64, random_state=0).fit(rows)
    assert result["psnr_db"] > psnr(rows, means.cluster_centers_[means.labels_]) - 0.5


@pytest.mark.parametrize(
    ("shape", "kind", "block"), [((21, 30, 3), "u1", 4), ((17, 9), "u2", 8), ((9, 9, 4), "u1", 1)]
)
def test_the_codebook_and_the_indices_give_the_decoded_image(neurogas, shape, kind, block):
    pixels = np.random.default_rng(0).integers(np.iinfo(kind).max, size=shape, dtype=kind)
    Image.fromarray(pixels).save("in.png")
    neurogas("quantise", "in.png", "--block", block, "--colours", 5, "--patterns", 5000, *MODEL)
    codebook, indices = np.loadtxt("codebook.csv", delimiter=","), np.load("indices.npy")
    decoded = np.atleast_3d(np.asarray(Image.open("decoded.png")))
    assert decoded.shape[:2] == shape[:2] and len(codebook) == 5
    for y, x in np.ndindex(shape[:2]):
        tile = codebook[indices[y // block, x // block]].reshape(block, block, -1)
        assert (tile[y % block, x % block] == decoded[y, x, :3]).all()
    assert (decoded[..., 3:] == np.atleast_3d(pixels)[..., 3:]).all()


def test_few_colours_are_copied_exactly(neurogas):
    colours = np.array([(0, 0, 0), (255, 3, 77), (9, 200, 255)], "u1")
    Image.fromarray(colours[np.minimum(np.arange(10_000).reshape(100, 100), 2)]).save("in.png")
    assert neurogas("quantise", "in.png", *MODEL)["psnr_db"] is None


def mosaic(side, name):
    y, x = np.mgrid[:side, :side]
    noise = np.random.default_rng(0).normal(size=x.shape).clip(-2, 2) / 2
    if name == "quarters":
        textures = [x // 4 % 2 * 2 - 1, y // 4 % 2 * 2 - 1, (x // 4 + y // 4) % 2 * 2 - 1, noise]
        truth = 2 * (2 * y // side) + 2 * x // side
    elif name == "flat":
        textures, truth = (
            [0 * x, (x + y) % 2 * 2 - 1, np.sin(x / 3), np.sin((x + y) / 2)],
            2 * (2 * y // side) + 2 * x // side,
        )
    else:
        textures, truth = (
            [np.sin(x), np.sin(x / 2.5)],
            (np.hypot(x - side / 2, y - side / 2) < side / 3) * 1,
        )
    grey = np.choose(truth, textures)[..., None] * 60 + (150, 120, 90)
    Image.fromarray(grey.astype("u1")).save("in.png")
    return truth


def share_right(truth):
    matches = confusion_matrix(truth.ravel(), np.ravel(Image.open("labels.png")))
    return matches[linear_sum_assignment(-matches)].sum() / truth.size


@pytest.mark.parametrize(
    ("side", "name"),
    [(256, "quarters"), (128, "quarters"), (256, "flat"), (128, "flat"), (300, "disc")],
)
@pytest.mark.parametrize("by", ["texture", "both"])
def test_textures_of_equal_mean_colour_are_told_apart(neurogas, side, name, by):
    truth = mosaic(side, name)
    neurogas("segment", "in.png", "--by", by, *MODEL)
    assert share_right(truth) >= 0.9


@pytest.mark.parametrize("by", ["colour", "both"])
def test_colours_are_told_apart(neurogas, by):
    truth = np.arange(150)[None].repeat(100, axis=0) // 50
    noise = np.random.default_rng(0).normal(0, 6, (100, 150, 3))
    colours = np.array([(200, 40, 40), (40, 200, 40), (60, 60, 180)])
    Image.fromarray((colours[truth] + noise).astype("u1")).save("in.png")
    assert neurogas("segment", "in.png", "--by", by, *MODEL)["segments"] == 3
    assert share_right(truth) >= 0.97


@pytest.mark.parametrize("command", ["quantise", "segment"])
def test_bad_images_are_refused(neurogas, command):
    Image.new("RGB", (9, 9), "red").save("flat.png")
    Path("bad.png").write_bytes(Path("flat.png").read_bytes()[:50])
    assert "one colour" in neurogas(command, "flat.png", *MODEL, status=2)
    assert "damaged" in neurogas(command, "bad.png", *MODEL, status=2)
    assert not Path("net.json").exists()


def test_transparent_pixels_are_in_no_segment(neurogas):
    pixels = np.zeros((30, 60, 4), "u1")
    pixels[:, :10], pixels[:, 10:20] = (200, 200, 0, 255), (200, 180, 0, 255)
    Image.fromarray(pixels).save("in.png")
    assert neurogas("segment", "in.png", "--by", "colour", *MODEL)["sizes"] == [300, 300]
    assert (np.asarray(Image.open("labels.png"))[:, 20:] == 255).all()


def test_a_small_patch_is_a_segment(neurogas):
    pixels = np.full((200, 200, 3), 200, "u1")
    pixels[80:110, 60:90] = (200, 0, 0)
    Image.fromarray(pixels).save("in.png")
    assert neurogas("segment", "in.png", *MODEL)["segments"] == 2
    assert share_right((pixels[..., 1] == 0) * 1) > 0.98
