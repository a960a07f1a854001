"""The core in Amaranth."""

from neurogas.hdl.core import Core

__all__ = ["Core"]
