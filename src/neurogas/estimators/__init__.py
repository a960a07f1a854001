"""The algorithms as scikit-learn estimators."""

from neurogas.estimators.fixed import LVQ, CompetitiveLearning, NeuralGas, SelfOrganisingMap
from neurogas.estimators.growing import GrowingCellStructures, GrowingNeuralGas
from neurogas.estimators.saved import load

__all__ = [
    "LVQ",
    "CompetitiveLearning",
    "GrowingCellStructures",
    "GrowingNeuralGas",
    "NeuralGas",
    "SelfOrganisingMap",
    "load",
]
