"""An estimator from a net.json of any algorithm."""

from os import PathLike
from pathlib import Path

from neurogas.estimators.base import NetEstimator
from neurogas.estimators.fixed import LVQ, CompetitiveLearning, NeuralGas, SelfOrganisingMap
from neurogas.estimators.growing import GrowingCellStructures, GrowingNeuralGas
from neurogas.host import netfile

KINDS = (
    GrowingNeuralGas,
    GrowingCellStructures,
    NeuralGas,
    SelfOrganisingMap,
    CompetitiveLearning,
    LVQ,
)


def load(path: str | PathLike[str]) -> NetEstimator:
    """Fitted, from what `save` or any command wrote."""
    net = netfile.load(Path(path))
    return next(kind for kind in KINDS if net.config.algorithm in kind.algorithms).from_net(net)
