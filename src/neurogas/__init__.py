"""An FPGA core generator and simulator for Growing Neural Gas and its relatives."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neurogas.estimators import (
        LVQ,
        CompetitiveLearning,
        GrowingCellStructures,
        GrowingNeuralGas,
        NeuralGas,
        SelfOrganisingMap,
        load,
    )

__all__ = [
    "LVQ",
    "CompetitiveLearning",
    "GrowingCellStructures",
    "GrowingNeuralGas",
    "NeuralGas",
    "SelfOrganisingMap",
    "load",
]


def __getattr__(name: str) -> Any:
    """scikit-learn takes a second to load, which the command line must not pay."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("neurogas.estimators"), name)
