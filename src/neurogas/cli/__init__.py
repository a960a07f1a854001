"""The `neurogas` command.

`--help` loads every module here, so they import NumPy and all else that is slow inside functions.
"""

from neurogas.cli.app import main

__all__ = ["main"]
