"""Segments of an image: its pixels' colour and texture, grouped by way of a net."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from neurogas.errors import InputError
from neurogas.host import winners
from neurogas.host.net import Net
from neurogas.host.scale import Floats

#: In pixels, and the directions for each.
_PERIODS, _DIRECTIONS = (1.7, 3, 5.5, 10, 20), 4
#: Texture is averaged over this share of the image's side, and at least so many pixels.
_WINDOW, _LEAST_WINDOW = 1 / 48, 4
#: A contrast well below this share of the full range is as good as none.
_FAINT = 0.1
_COLOUR_WEIGHT = 3
#: The blends along borders can pass for a segment, with a silhouette only this much better.
_NEARLY = 0.97
_MOST_GROUPS, _JUDGED_ROWS, _MOST_CELLS = 8, 2000, 2**20


def features(
    pixels: NDArray[np.unsignedinteger], colour: bool, texture: bool
) -> tuple[Floats, int]:
    """Rows × columns × features, for every so manieth pixel of a large image."""
    image = np.divide(pixels, np.iinfo(pixels.dtype).max, dtype=np.float32)
    stride = 1 + int((image[..., 0].size / _MOST_CELLS) ** 0.5) if texture else 1
    window = max(_LEAST_WINDOW, _WINDOW * image[..., 0].size ** 0.5)
    parts = [_texture(image, window, stride)] if texture else []
    if colour:
        # Beside texture, colour is a mean over its longest period, or stripes would split.
        wide = max(window, _PERIODS[-1] / 2.5)
        parts += [_averaged(image, wide, stride) * _COLOUR_WEIGHT if texture else image]
    return np.concatenate(parts, axis=2, dtype=np.float64), stride


def _averaged(planes: NDArray[np.float32], window: float, stride: int) -> NDArray[np.float32]:
    means = ndimage.uniform_filter(planes, (stride, stride, 0))[::stride, ::stride]
    return ndimage.gaussian_filter(means, (window / stride, window / stride, 0))


def _texture(image: NDArray[np.float32], window: float, stride: int) -> NDArray[np.float32]:
    """The contrast that each of a bank of Gabor filters finds, in any channel."""
    margin = 2 * int(max(_PERIODS))
    padded = np.pad(image, ((margin, margin), (margin, margin), (0, 0)), "reflect")
    size = [fft.next_fast_len(side) for side in padded.shape[:2]]
    spectra = [fft.fft2(plane - plane.mean(), size) for plane in np.moveaxis(padded, 2, 0)]
    down, across = (fft.fftfreq(side).astype(np.float32) for side in size)
    inside = slice(margin, margin + image.shape[0]), slice(margin, margin + image.shape[1])
    planes = []
    for period in _PERIODS:
        for angle in np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS:
            # A Gaussian about the filter's frequency, an octave wide. Frequencies wrap.
            bells = (
                np.exp(
                    -np.square(((axis - float(centre) / period + 0.5) % 1 - 0.5) * period / 0.3) / 2
                )
                for axis, centre in ((down, np.sin(angle)), (across, np.cos(angle)))
            )
            response = np.outer(*bells)
            response[0, 0] = 0
            power = sum(np.square(np.abs(fft.ifft2(s * response)[inside])) for s in spectra)
            contrast = np.log1p(np.sqrt(power / len(spectra)) / _FAINT)
            planes.append(_averaged(contrast[..., None], window, stride))
    return np.concatenate(planes, axis=2)


def segments(net: Net, points: Floats, count: int | None) -> NDArray[np.intp]:
    """Each point's segment, the largest first. k-means groups the nodes, weighed by their hits.

    With no `count`, it is the least of up to 8 whose silhouette is nearly the best.
    """
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    won = winners.nearest(net, points)[:, 0]
    hits = np.bincount(won, minlength=len(net.nodes))
    nodes, hits = net.nodes[hits > 0], hits[hits > 0]
    if count is not None and count > len(nodes):
        raise InputError(
            f"the image has only {len(nodes)} kinds of pixel, too few for {count} segments"
        )
    judged = points[np.random.default_rng(0).integers(len(points), size=_JUDGED_ROWS)]

    def quality(groups: KMeans) -> float:
        labels = groups.predict(judged)
        return silhouette_score(judged, labels) if np.ptp(labels) else -1

    counts = [count] if count else range(min(2, len(nodes)), min(_MOST_GROUPS, len(nodes)) + 1)
    tries = [KMeans(k, n_init=10, random_state=0).fit(nodes, sample_weight=hits) for k in counts]
    qualities = np.array([quality(groups) for groups in tries])
    labels = tries[int((qualities >= _NEARLY * qualities.max()).argmax())].predict(points)
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
