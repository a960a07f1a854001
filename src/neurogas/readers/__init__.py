"""Turn a user's file, or the name of a built-in shape, into points to learn from."""

from neurogas.readers.dataset import Dataset
from neurogas.readers.loader import load
from neurogas.readers.shapes import SHAPES

__all__ = ["SHAPES", "Dataset", "load"]
