"""The nets of a fixed size, whose rates follow a schedule."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from neurogas.errors import InputError
from neurogas.estimators.base import Design, NetEstimator
from neurogas.golden.config import DEFAULT_LAG
from neurogas.golden.ramps import Course, Span
from neurogas.host import controls
from neurogas.host.net import Net
from neurogas.host.scale import Floats
from neurogas.readers import Dataset


class _Scheduled(NetEstimator):
    n_nodes: int | None
    rate: Span
    adaptive: bool
    places: Mapping[int, Sequence[float]] | None
    pins: Mapping[int, float] | None

    def _with(
        self, core: dict[str, Any], settings: dict[str, int] | None = None, **spans: Any
    ) -> Design:
        course = {name: _span(name, span) for name, span in {"rate": self.rate, **spans}.items()}
        core = {"algorithm": self.algorithms[0], "adaptive": self.adaptive, **core}
        return Design(core, settings or {}, course, {"places": self.places, "pins": self.pins})

    @classmethod
    def _parameters(cls, net: Net) -> dict[str, Any]:
        course = Course.of(net.config, net.settings.values)
        pins = {
            node.slot: 2.0**-node.pin * (node.pin < controls.HELD)
            for node in net.state.nodes
            if node.pin
        }
        own = {"rate": course.rate, "adaptive": net.config.adaptive, "pins": pins or None}
        own |= {"radius": course.radius} if net.config.has_grid else {"n_nodes": net.config.nodes}
        own |= {"ranks": course.ranks, "age_limit": course.age} if net.config.has_ranks else {}
        return super()._parameters(net) | own | {"n_patterns": course.patterns}


def _span(name: str, span: Any) -> Span | None:
    if span is None:
        return None
    if np.shape(span) not in ((), (2,)):
        raise InputError(f"{name} must be one number, or a first and a last, not {span!r}")
    first, last = np.broadcast_to(np.asarray(span, float), 2).tolist()
    return first, last


class CompetitiveLearning(_Scheduled):
    """Vector quantisation: only the winner moves. `NetEstimator` has the shared parameters.

    Parameters
    ----------
    n_nodes : the size of the codebook.
    rate : its first and last value, over `n_patterns`.
    adaptive : each node learns how much each column counts in its distance.
    places : by node, where it starts.
    pins : by node, its share of the rate; 0 holds it still.
    """

    algorithms = ("competitive",)

    def __init__(
        self,
        n_nodes: int = 100,
        *,
        rate: Span = (0.5, 0.005),
        adaptive: bool = False,
        places: Mapping[int, Sequence[float]] | None = None,
        pins: Mapping[int, float] | None = None,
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
        return self._with({"nodes": self.n_nodes})


class NeuralGas(_Scheduled):
    """Every node moves by its rank. See also `CompetitiveLearning` and `NetEstimator`.

    Parameters
    ----------
    ranks : λ, the ranks over which the rate falls by e; first and last.
    age_limit : older edges are deleted; first and last.
    """

    algorithms = ("ng",)
    ranks: Span
    age_limit: Span

    def __init__(
        self,
        n_nodes: int = 100,
        *,
        ranks: Span = (10, 0.01),
        age_limit: Span = (20, 200),
        rate: Span = (0.5, 0.005),
        adaptive: bool = False,
        places: Mapping[int, Sequence[float]] | None = None,
        pins: Mapping[int, float] | None = None,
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
        return self._with({"nodes": self.n_nodes}, ranks=self.ranks, age=self.age_limit)


class SelfOrganisingMap(_Scheduled):
    """Nodes on a fixed grid, numbered along its rows. See also `CompetitiveLearning` and
    `NetEstimator`.

    Parameters
    ----------
    n_nodes, grid : the size, or (width, height); by default the squarest grid of 100 nodes.
    topology : "rectangular", "hexagonal", "line" or "ring".
    neighbourhood : "gaussian" or "bubble".
    radius : σ in nodes, first and last; by default from 0.3 of the longer side to 0.5.
    """

    algorithms = ("som",)
    grid: tuple[int, int] | None
    topology: str
    neighbourhood: str
    radius: Span | None

    def __init__(
        self,
        n_nodes: int | None = None,
        *,
        grid: tuple[int, int] | None = None,
        topology: str = "rectangular",
        neighbourhood: str = "gaussian",
        radius: Span | None = None,
        rate: Span = (0.5, 0.005),
        adaptive: bool = False,
        places: Mapping[int, Sequence[float]] | None = None,
        pins: Mapping[int, float] | None = None,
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
        if self.neighbourhood not in ("gaussian", "bubble"):
            raise InputError(f"neighbourhood is gaussian or bubble, not {self.neighbourhood!r}")
        core: dict[str, Any] = {"nodes": self.n_nodes}
        if self.grid is not None:
            if np.shape(self.grid) != (2,) or self.n_nodes not in (None, math.prod(self.grid)):
                raise InputError("grid must be (width, height), and n_nodes their product or None")
            core = {"nodes": math.prod(self.grid), "grid_width": self.grid[0]}
        core["grid"] = None if self.topology == "rectangular" else self.topology
        return self._with(core, {"bubble": int(self.neighbourhood == "bubble")}, radius=self.radius)

    @classmethod
    def _parameters(cls, net: Net) -> dict[str, Any]:
        kind, *size = net.config.map_grid
        shape = "bubble" if net.settings.bubble else "gaussian"
        return super()._parameters(net) | {
            "grid": tuple(size),
            "topology": kind,
            "neighbourhood": shape,
        }

    def u_matrix(self) -> Floats:
        """Height × width: each node's mean distance from its neighbours on the grid."""
        from neurogas.host import maps

        check_is_fitted(self)
        return maps.u_matrix(self.net_)

    def hits(self, X: ArrayLike) -> NDArray[np.intp]:
        """Height × width: the rows that each node wins."""
        from neurogas.host import maps

        points = self._points(X)
        return maps.hits(self.net_, points)


class LVQ(ClassifierMixin, _Scheduled):
    """A classifier: the winner moves towards rows of its own class, `node_labels_`, and away from
    others. See also `CompetitiveLearning` and `NetEstimator`.

    Parameters
    ----------
    n_nodes : by default three for each class, or the root of the rows up to 100 if that is more.
    """

    algorithms = ("lvq",)

    def __init__(
        self,
        n_nodes: int | None = None,
        *,
        rate: Span = (1 / 32, 1 / 1024),
        adaptive: bool = False,
        places: Mapping[int, Sequence[float]] | None = None,
        pins: Mapping[int, float] | None = None,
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
        return self._with(
            {"nodes": controls.usual_prototypes(data) if self.n_nodes is None else self.n_nodes}
        )

    def _dataset(self, X: ArrayLike, y: Any = None, weights: ArrayLike | None = None) -> Dataset:
        if y is None:
            raise InputError("LVQ requires y to be passed, but the target y is None")
        data, y = super()._dataset(X, None, weights), column_or_1d(y, warn=True)
        check_consistent_length(data.points, y)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        plain = (label.item() if isinstance(label, np.generic) else label for label in classes)
        return replace(data, classes=tuple(plain), labels=labels)

    def partial_fit(
        self,
        X: ArrayLike,
        y: Any = None,
        classes: ArrayLike | None = None,
        *,
        case_weights: ArrayLike | None = None,
        n_patterns: int | None = None,
    ) -> Self:
        """The first call places the nodes, so it must have a row of each of the `classes`."""
        data = self._dataset(X, y, case_weights)
        known = self.net_.classes if self.__sklearn_is_fitted__() else data.classes
        if classes is not None and (odd := set(np.asarray(classes).tolist()) ^ set(known)):
            raise InputError(f"classes and the first call's y must agree, and differ in {odd}")
        return self._learn_some(data, n_patterns)

    def _take(self, net: Net) -> None:
        super()._take(net)
        self.classes_ = np.array(net.classes)
        self.node_labels_ = self.classes_[net.class_numbers]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row's nearest node."""
        rows = self.winners(X)
        return self.node_labels_[rows]
