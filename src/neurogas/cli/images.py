"""`neurogas quantise` and `segment`: the applications for images."""

import io
import math
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from neurogas.cli.applied import Job
from neurogas.cli.output import counted
from neurogas.errors import InputError
from neurogas.golden import Config
from neurogas.golden.config import require

if TYPE_CHECKING:
    from neurogas.readers import Dataset

Source = Annotated[Path, Argument(metavar="IMAGE", help="A PNG, JPEG or other image.")]
_CODEBOOK_PATTERNS_PER_NODE, _LEAST_PATTERNS, _MOST_PATTERNS = 4000, 100_000, 2_000_000
_SEGMENT_NODES, _MOST_SEGMENTS = 32, 255
#: The label of a transparent pixel.
_UNSEEN = _MOST_SEGMENTS
#: A net learns as well from this many pixels as from more.
_LEARNT_PIXELS = 2**19


class Quantiser(StrEnum):
    COMPETITIVE = "competitive"
    NG = "ng"
    GNG = "gng"


class Features(StrEnum):
    COLOUR = "colour"
    TEXTURE = "texture"
    BOTH = "both"


def quantise(
    source: Source,
    *,
    nodes: Annotated[
        int, Option("--colours", "--nodes", metavar="N", help="The size of the codebook.")
    ] = 64,
    block: Annotated[
        int, Option(metavar="N", help="Code blocks of N × N pixels, not single colours.")
    ] = 1,
    algorithm: Annotated[
        Quantiser, Option(help="What learns the codebook.")
    ] = Quantiser.COMPETITIVE,
    job: Job,
) -> None:
    """Reduce an image to a codebook and an index for each pixel or block.

    Writes codebook.csv, indices.npy, decoded.png and net.json.
    """
    import numpy as np

    from neurogas.apps import quantise as app
    from neurogas.host import tables, winners
    from neurogas.readers import photo

    config, (pixels, alpha, profile, notes) = (
        Config(algorithm=algorithm.value, nodes=nodes),
        photo.read(source),
    )
    job.note(*notes)
    job.check_writable(["codebook.csv", "indices.npy", "decoded.png"], source)
    blocks = app.to_blocks(pixels, block)
    vectors = blocks.reshape(-1, blocks.shape[2])
    # What cannot be seen deserves no colours.
    seen = (
        vectors
        if alpha is None
        else vectors[app.to_blocks(alpha[..., None], block).any(axis=2).ravel()]
    )
    patterns = min(max(_CODEBOOK_PATTERNS_PER_NODE * nodes, _LEAST_PATTERNS), _MOST_PATTERNS)
    net = job.learn(_sample(seen, source), config, patterns, allow_coarse=True)

    codebook = np.rint(net.nodes).clip(0, np.iinfo(pixels.dtype).max).astype(pixels.dtype)
    indices = winners.nearest(net, vectors)[:, 0].reshape(blocks.shape[:2])
    indices = indices.astype(np.min_scalar_type(len(codebook) - 1))
    copy = app.decoded(codebook, indices, block, pixels.shape)
    psnr = (
        app.psnr_db(pixels, copy)
        if alpha is None
        else app.psnr_db(pixels[alpha > 0][None], copy[alpha > 0][None])
    )
    saved = io.BytesIO()
    np.save(saved, indices)
    contents = {
        "codebook.csv": tables.written(codebook.tolist()),
        "indices.npy": saved.getvalue(),
        "decoded.png": _png(copy if alpha is None else np.dstack([copy, alpha]), profile),
    }
    bits = math.log2(len(codebook)) / block**2
    quality = "an exact copy" if psnr is None else f"PSNR {psnr:.2f} dB"
    line = f"Image     {quality}, at {bits:.3g} bits a pixel beside the codebook"
    job.finish(net, {"psnr_db": psnr, "bits_per_pixel": bits, "block": block}, [line], contents)


def segment(
    source: Source,
    *,
    by: Annotated[Features, Option(help="What tells segments apart.")] = Features.BOTH,
    segments: Annotated[
        int | None, Option(metavar="N", help="How many.  [default: the best of 2 to 8]")
    ] = None,
    nodes: Annotated[
        int | None, Option(metavar="N", help="The size of the net.  [default: by the segments]")
    ] = None,
    job: Job,
) -> None:
    """Divide an image into segments, by colour, by texture or by both.

    Writes labels.png, in which a pixel's value is its segment, segments.png and net.json.
    """
    import numpy as np
    from matplotlib import colormaps

    from neurogas.apps import segment as app
    from neurogas.readers import photo

    if segments is not None:
        require("--segments", segments, 2, _MOST_SEGMENTS)
        if nodes is not None and nodes < segments:
            raise InputError(f"{segments} segments need at least as many --nodes")
    usual = max(_SEGMENT_NODES, 4 * (segments or 0))
    config, (pixels, alpha, _, notes) = (
        Config(algorithm="ng", nodes=usual if nodes is None else nodes),
        photo.read(source),
    )
    job.note(*notes)
    job.check_writable(["labels.png", "segments.png"], source)
    _check_varied(
        pixels.reshape(-1, pixels.shape[2]) if alpha is None else pixels[alpha > 0], source
    )
    planes, stride = app.features(pixels, by is not Features.TEXTURE, by is not Features.COLOUR)
    seen = np.ones(planes.shape[:2], bool) if alpha is None else alpha[::stride, ::stride] > 0
    net = job.learn(
        _sample(points := planes[seen], source), config, _LEAST_PATTERNS, allow_coarse=True
    )

    labels = np.full(seen.shape, _UNSEEN, np.uint8)
    labels[seen] = app.segments(net, points, segments)
    labels = labels.repeat(stride, axis=0).repeat(stride, axis=1)[: len(pixels), : pixels.shape[1]]
    tints = colormaps["tab10"](np.arange(_UNSEEN + 1) % 10, bytes=True)[:, :3]
    faded = (pixels >> 8 * pixels.itemsize - 7).astype(np.uint8)
    contents = {
        "labels.png": _png(labels[..., None]),
        "segments.png": _png(faded + tints[labels] // 2),
    }
    sizes = np.bincount(labels[labels != _UNSEEN]).tolist()
    shares = ", ".join(f"{size / sum(sizes):.0%}" for size in sizes[:12])
    line = f"Found     {counted(len(sizes), 'segment')}: {shares}{', ...' * (len(sizes) > 12)}"
    job.finish(net, {"segments": len(sizes), "sizes": sizes}, [line], contents)


def _check_varied(vectors: Any, source: Path) -> None:
    if not len(vectors) or (vectors == vectors[0]).all():
        raise InputError(f"{source}: it is all one colour, or one block")


def _sample(vectors: Any, source: Path) -> Dataset:
    from neurogas.golden.sampler import subset
    from neurogas.readers import Dataset

    points = vectors[subset(len(vectors), _LEARNT_PIXELS, 0)].astype(float)
    _check_varied(points, source)
    return Dataset(points, source.name, place_format="sampled pixel {}")


def _png(pixels: Any, profile: bytes | None = None) -> bytes:
    from PIL import Image

    buffer = io.BytesIO()
    Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(
        buffer, "PNG", icc_profile=profile
    )
    return buffer.getvalue()
