"""The nets that insert nodes."""

from collections.abc import Sequence
from typing import Any

from neurogas.estimators.base import Design, NetEstimator
from neurogas.golden.config import DEFAULT_LAG
from neurogas.golden.settings import half_life, rate_shift, utility_shift
from neurogas.host.net import Net
from neurogas.readers import Dataset


class _Growing(NetEstimator):
    n_nodes: int
    insert_every: int | None
    winner_rate: float
    neighbour_rate: float
    decay: float | None
    utility_factor: float | None

    def _settings(self) -> dict[str, int | None]:
        factor = self.utility_factor
        return {
            "insert_every": self.insert_every,
            "winner_shift": rate_shift("winner_rate", self.winner_rate),
            "neighbour_shift": rate_shift("neighbour_rate", self.neighbour_rate),
            "half_life": None if self.decay is None else half_life(self.decay),
            "utility_shift": None if factor is None else utility_shift("utility_factor", factor),
        }

    @classmethod
    def _parameters(cls, net: Net) -> dict[str, Any]:
        settings = net.settings.values
        return super()._parameters(net) | {
            "n_nodes": net.config.nodes,
            "insert_every": settings["insert_every"],
            "winner_rate": 2.0 ** -settings["winner_shift"],
            "neighbour_rate": 2.0 ** -settings["neighbour_shift"],
            "decay": 1 - 0.5 ** (1 / settings["half_life"]),
            "utility_factor": 2 ** settings["utility_shift"] if net.config.has_utility else None,
        }


class GrowingNeuralGas(_Growing):
    """Grows a graph with the shape of the data. `NetEstimator` has the shared parameters.

    Parameters
    ----------
    n_nodes : the most nodes.
    age_limit : older edges are deleted.
    utility_factor : if given, it is GNG-U, for data that moves; 32 is usual.
    insert_every : patterns per new node; by default the net is full after 90 % of `n_patterns`.
    winner_rate, neighbour_rate : rounded to powers of two.
    decay : the share of each error that a pattern takes away; by default 0.05 / `n_nodes`.
    """

    algorithms = ("gng", "gng-u")
    age_limit: int

    def __init__(
        self,
        n_nodes: int = 100,
        *,
        age_limit: int = 250,
        utility_factor: float | None = None,
        insert_every: int | None = None,
        winner_rate: float = 1 / 16,
        neighbour_rate: float = 1 / 1024,
        decay: float | None = None,
        n_patterns: int = 1_000_000,
        lag: int = DEFAULT_LAG,
        scale: bool | Sequence[float] = False,
        unit_length: bool = False,
        bounds: Any = None,
        input_bits: int | None = None,
        allow_coarse: bool = False,
        engine: str = "model",
        port: str | None = None,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())

    def _design(self, data: Dataset) -> Design:
        core = {
            "algorithm": self.algorithms[self.utility_factor is not None],
            "nodes": self.n_nodes,
        }
        return Design(core, self._settings() | {"age_limit": self.age_limit})

    @classmethod
    def _parameters(cls, net: Net) -> dict[str, Any]:
        return super()._parameters(net) | {"age_limit": net.settings.age_limit}


class GrowingCellStructures(_Growing):
    """Grows a net of simplices, `simplices_`. See also `GrowingNeuralGas` and `NetEstimator`.

    Parameters
    ----------
    simplex : 1 for lines, 2 for triangles, 3 for tetrahedra; by default 2, or 1 for one column.
    utility_factor : a node goes if the one that is split has this many times its wins.
    """

    algorithms = ("gcs",)
    simplex: int | None

    def __init__(
        self,
        n_nodes: int = 100,
        *,
        simplex: int | None = None,
        utility_factor: float = 128,
        insert_every: int | None = None,
        winner_rate: float = 1 / 16,
        neighbour_rate: float = 1 / 1024,
        decay: float | None = None,
        n_patterns: int = 1_000_000,
        lag: int = DEFAULT_LAG,
        scale: bool | Sequence[float] = False,
        unit_length: bool = False,
        bounds: Any = None,
        input_bits: int | None = None,
        allow_coarse: bool = False,
        engine: str = "model",
        port: str | None = None,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())

    def _design(self, data: Dataset) -> Design:
        core = {"algorithm": "gcs", "nodes": self.n_nodes, "simplex": self.simplex}
        return Design(core, self._settings())

    def _take(self, net: Net) -> None:
        super()._take(net)
        self.simplices_ = net.simplices.copy()

    @classmethod
    def _parameters(cls, net: Net) -> dict[str, Any]:
        return super()._parameters(net) | {"simplex": net.config.simplex}
