"""An image as its pixels, where it is no silhouette."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.readers import image, loader


class Photo(NamedTuple):
    #: Rows × columns × 1 or 3 channels, of 8 or 16 bits.
    pixels: NDArray[np.unsignedinteger]
    alpha: NDArray[np.uint8] | None
    #: The colour profile, if it still describes `pixels`.
    profile: bytes | None
    notes: list[str]


def read(path: Path) -> Photo:
    with loader.naming(path), loader.guarded(loader.IMAGE):
        if loader.checked(path, {}).title != loader.IMAGE:
            raise InputError("this is not an image")
        with image.opened(path) as file:
            notes = ["Read only the first frame."] * getattr(file, "is_animated", False)
            picture = image.decoded(file)
            if picture.mode.startswith(("I", "F")):
                levels = np.asarray(picture)
                if picture.mode == "F" or not 0 <= levels.min() <= levels.max() < 2**16:
                    raise InputError("its pixels are not whole numbers of 8 or 16 bits")
                return Photo(levels.astype(np.uint16)[..., None], None, None, notes)
            channels = np.asarray(picture.convert("RGBA"))
    pixels, alpha = channels[..., :3], channels[..., 3]
    grey = (pixels == pixels[..., :1]).all()
    profile = (
        picture.info.get("icc_profile") if picture.mode.startswith("RGB") and not grey else None
    )
    return Photo(
        pixels[..., :1] if grey else pixels, alpha if alpha.min() < 255 else None, profile, notes
    )
