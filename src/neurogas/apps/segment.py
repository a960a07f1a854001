"""Segments of an image: its pixels' colour and texture, grouped by way of a net."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from neurogas.errors import InputError
from neurogas.golden.config import ceil_div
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
_MOST_GROUPS, _JUDGED_ROWS, _MOST_CELLS = 8, 2000, 2**18


def features(
    pixels: NDArray[np.unsignedinteger], colour: bool, texture: bool
) -> tuple[Floats, int]:
    """Rows × columns × features, for every so manieth pixel of a large image."""
    image = np.divide(pixels, np.iinfo(pixels.dtype).max, dtype=np.float32)
    halvings = max(0, math.ceil(math.log2(image[..., 0].size / _MOST_CELLS) / 2))
    stride = 2**halvings if texture else 1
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
    margin = stride * ceil_div(2 * int(max(_PERIODS)), stride)
    padded = np.pad(image, ((margin, margin), (margin, margin), (0, 0)), "reflect")
    size = [stride * fft.next_fast_len(ceil_div(side, stride)) for side in padded.shape[:2]]
    spectra = [fft.fft2(plane - plane.mean(), size) for plane in np.moveaxis(padded, 2, 0)]
    down, across = (fft.fftfreq(side).astype(np.float32) for side in size)
    planes = []
    for period in _PERIODS:
        # Contrast changes little within a period, so it is worked out for every `step`th pixel.
        step = min(stride, 2 ** int(math.log2(period)))
        rows, columns = (slice(margin // step, ceil_div(margin + n, step)) for n in image.shape[:2])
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
            waves = (_every(step, spectrum * response)[rows, columns] for spectrum in spectra)
            power = sum(np.square(wave.real) + np.square(wave.imag) for wave in waves)
            contrast = np.log1p(np.sqrt(power / len(spectra)) / _FAINT)
            planes.append(_averaged(contrast[..., None], window / step, stride // step))
    return np.concatenate(planes, axis=2)


def _every(step: int, spectrum: NDArray[np.complex64]) -> NDArray[np.complex64]:
    """Every so manieth row and column of its image, which is the image of its folds' mean."""
    if step > 1:
        rows = spectrum.reshape(step, -1, spectrum.shape[1]).sum(axis=0)
        spectrum = rows.reshape(len(rows), step, -1).sum(axis=1) / step**2
    return fft.ifft2(spectrum, overwrite_x=True)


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
