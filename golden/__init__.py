"""What the core computes and when: the reference that the hardware is held to."""

from neurogas.golden.config import PRESETS, Config
from neurogas.golden.settings import Settings

__all__ = ["PRESETS", "Config", "Settings"]
