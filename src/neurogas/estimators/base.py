"""What all estimators share. Each only says how its parameters make a core and its settings."""

# Without it, `inspect.signature` fails on a type that is imported only for checking.
from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from neurogas.errors import InputError
from neurogas.golden import Config
from neurogas.golden.config import MAX_DIMENSIONS, require
from neurogas.host import controls, files, netfile, prepare, results, winners
from neurogas.host.engines import Engine
from neurogas.host.learner import Learner
from neurogas.host.net import Net
from neurogas.host.refit import widened
from neurogas.host.scale import Floats
from neurogas.host.sizing import given, resized
from neurogas.readers.dataset import Dataset, check_size

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from networkx import Graph

#: A call of `partial_fit` draws each row this often, up to this share of a whole run.
_DRAWS_PER_ROW, _CALLS_PER_RUN = 100, 10


#: These may change between calls of `partial_fit`.
_FREE = ("n_patterns", "bounds", "input_bits", "allow_coarse", "engine", "port", "random_state")
_TERMS = {
    "--range": "bounds",
    "--input-bits ": "input_bits=",
    "--allow-coarse": "allow_coarse",
    "--place": "places",
    "--engine board and --port": "the engine board and a port",
}


@contextmanager
def _in_own_terms() -> Iterator[None]:
    """Refusals are worded for the command line."""
    try:
        yield
    except InputError as error:
        raise InputError(
            re.sub("|".join(_TERMS), lambda flag: _TERMS[flag[0]], str(error))
        ) from None


class Design(NamedTuple):
    """Fields of `Config`, `Settings`, `Course` and `Controls`. `None` is the default."""

    core: Mapping[str, Any]
    settings: Mapping[str, Any] = {}
    course: Mapping[str, Any] = {}
    controls: Mapping[str, Any] = {}


class NetEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """With the same data, settings and seed, it learns the net of `neurogas run`, bit for bit.

    Parameters
    ----------
    n_patterns : how many rows `fit` draws, at random.
    lag : patterns that are searched before a move; 0 is the exact algorithm.
    scale : True divides each column by its standard deviation; numbers multiply each.
    unit_length : learn only the directions of the rows.
    bounds : (low, high) for each column or for all; by default, those of the data.
    input_bits : 4 to 16; by default 10, or as many as the data needs.
    allow_coarse : learn even if rounding will spoil the net.
    engine, port : "model", "rtl", or "board" on that serial port.
    random_state : the seed.

    Attributes
    ----------
    nodes_, edges_ : the nodes in the data's units, and pairs of their rows.
    net_ : all that is needed to go on.
    cycles_ : the clocks that the last call took in the core.
    """

    algorithms: ClassVar[tuple[str, ...]]
    n_patterns: int
    lag: int
    scale: Any
    unit_length: bool
    bounds: Any
    input_bits: int | None
    allow_coarse: bool
    engine: str
    port: str | None
    random_state: Any
    net_: Net

    def _keep(self, arguments: dict[str, Any]) -> None:
        """scikit-learn wants each parameter in the signature, and stored as it came."""
        self.__dict__.update({name: value for name, value in arguments.items() if name != "self"})

    def _design(self, data: Dataset) -> Design:
        raise NotImplementedError

    @classmethod
    def _parameters(cls, net: Net) -> dict[str, Any]:
        """Those that would learn such a net again."""
        return {
            "lag": net.settings.lag,
            "scale": net.scale.factors or False,
            "unit_length": net.scale.unit_length,
            "random_state": net.seed,
            "n_patterns": net.patterns,
        }

    def fit(self, X: ArrayLike, y: Any = None, *, case_weights: ArrayLike | None = None) -> Self:
        """Learn a new net. A row of twice the weight is drawn twice as often."""
        self.__dict__.pop("net_", None)
        return self._learn(self._dataset(X, y, case_weights), self.n_patterns)

    def partial_fit(
        self,
        X: ArrayLike,
        y: Any = None,
        *,
        case_weights: ArrayLike | None = None,
        n_patterns: int | None = None,
    ) -> Self:
        """Go on with more rows: by default 100 draws for each, up to a tenth of `self.n_patterns`.

        Rows outside the net's range widen it, unless `bounds` was given.
        """
        return self._learn_some(self._dataset(X, y, case_weights), n_patterns)

    def _learn_some(self, data: Dataset, patterns: int | None) -> Self:
        require("n_patterns", self.n_patterns, 1, prepare.MAX_PATTERNS)
        usual = min(_DRAWS_PER_ROW * len(data.points), max(4, self.n_patterns // _CALLS_PER_RUN))
        return self._learn(data, usual if patterns is None else patterns)

    def _deciding(self) -> dict[str, str]:
        """The parameters that a net keeps for life."""
        return {key: repr(value) for key, value in self.get_params().items() if key not in _FREE}

    @_in_own_terms()
    def _learn(self, data: Dataset, patterns: int) -> Self:
        if self.__sklearn_is_fitted__() and (
            changed := self._deciding().items() - self._made_with.items()
        ):
            raise InputError(f"{min(changed)[0]} has changed since the net was made; fit anew")
        require("n_patterns", patterns, 1, prepare.MAX_PATTERNS)
        if self.engine not in list(Engine):
            raise InputError(f"engine is one of {', '.join(Engine)}, not {self.engine!r}")
        learner = Learner(Engine(self.engine), self.port)
        if self.port:
            learner.say = lambda note: warnings.warn(note, stacklevel=2)
        if not self.__sklearn_is_fitted__():
            net = self._first_net(data)
        elif self.bounds is None:
            net = widened(
                self.net_, data, self.input_bits is not None or bool(self.port), self.allow_coarse
            )
        else:
            prepare.check_within(net := self.net_, data, "lies outside bounds")
        prepare.check_seeds(net.config, net.patterns + patterns)
        self._take(learner.more(net, data, int(patterns)))
        self.cycles_ = learner.cycles
        return self

    def _first_net(self, data: Dataset) -> Net:
        if self.bounds is None and not np.ptp(data.points, axis=0).any():
            raise InputError(f"{len(data.points)} sample(s) in one place give no range; set bounds")
        design = self._design(data)
        core = given(**design.core, dimensions=data.points.shape[1], input_bits=self.input_bits)
        is_flag = isinstance(self.scale, bool | np.bool_)
        scales = {"standardise": bool(self.scale)} if is_flag else {"scales": self.scale}
        request = prepare.Request(
            _plain(self.n_patterns),
            self._seed(),
            {name: _plain(value) for name, value in given(**design.settings, lag=self.lag).items()},
            None if self.bounds is None else np.reshape(self.bounds, (-1, 2)).tolist(),
            keep_input_bits=self.input_bits is not None or bool(self.port),
            allow_coarse=self.allow_coarse,
            course=given(**design.course),
            controls=controls.Controls(
                unit_length=bool(self.unit_length), **scales, **given(**design.controls)
            ),
        )
        config = resized(Config(), **{name: _plain(value) for name, value in core.items()})
        columns = tuple(getattr(self, "feature_names_in_", ()))
        return replace(prepare.start(data, config, request)[0], columns=columns)

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _take(self, net: Net) -> None:
        self.net_, self.nodes_, self.edges_ = net, net.nodes.copy(), net.edges.copy()
        self._n_features_out, self._made_with = len(net.nodes), self._deciding()

    def __sklearn_is_fitted__(self) -> bool:
        return "net_" in vars(self)

    def _dataset(self, X: ArrayLike, y: Any = None, weights: ArrayLike | None = None) -> Dataset:
        fitted = self.__sklearn_is_fitted__()
        points = validate_data(self, X, reset=not fitted, dtype=np.float64, order="C")
        require("the columns of X", points.shape[1], 1, MAX_DIMENSIONS)
        check_size(1 if fitted else len(points), points.shape[1])
        if weights is not None and np.shape(weights := np.asarray(weights, float)) != (
            len(points),
        ):
            raise InputError(f"case_weights must have one number for each of {len(points):,} rows")
        data = Dataset(points, "X", places=range(len(points)), weights=weights)  # type: ignore[arg-type]
        unit_length = self.net_.scale.unit_length if fitted else self.unit_length
        return controls.at_unit_length(data) if unit_length else data

    def _points(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return NetEstimator._dataset(self, X).points

    def winners(self, X: ArrayLike) -> NDArray[np.intp]:
        """For each row, its nearest row of `nodes_`. Rows may lie anywhere."""
        points = self._points(X)
        return winners.nearest(self.net_, points)[:, 0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """For each row, its nearest row of `nodes_`. Rows may lie anywhere."""
        return self.winners(X)

    def fit_predict(self, X: ArrayLike, y: Any = None, **options: Any) -> NDArray[Any]:
        return self.fit(X, y, **options).predict(X)

    def transform(self, X: ArrayLike) -> Floats:
        """Each row's distance from each node, as the net measures it."""
        points = self._points(X)
        return winners.distances(self.net_, points)

    def score(self, X: ArrayLike, y: Any = None) -> float:
        """Minus the mean squared distance to the winner, so that more is better."""
        points = self._points(X)
        mse = results.fit(self.net_, points).mse
        return -np.inf if mse is None else -mse

    def measures(self, X: ArrayLike) -> dict[str, Any]:
        """The errors, and all measures of how well the net keeps the topology of `X`."""
        points = self._points(X)
        return results.measured(self.net_, points, every=True)

    def save(self, path: str | PathLike[str]) -> None:
        """As net.json, which the commands take too."""
        check_is_fitted(self)
        files.write_files(Path(path).parent, {Path(path).name: netfile.dumps(self.net_).encode()})

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls.from_net(netfile.load(Path(path)))

    @classmethod
    def from_net(cls, net: Net) -> Self:
        if net.config.algorithm not in cls.algorithms:
            raise InputError(f"the saved net is of {net.config.algorithm}; neurogas.load takes any")
        estimator = cls(**cls._parameters(net))
        estimator.n_features_in_ = net.config.dimensions
        if net.columns:
            estimator.feature_names_in_ = np.array(net.columns, object)
        estimator._take(net)
        return estimator

    def to_networkx(self) -> Graph:
        """Nodes have their `pos`, and any `label`; edges have their length as `weight`."""
        import networkx

        check_is_fitted(self)
        net, graph = self.net_, networkx.Graph()
        graph.add_nodes_from(
            (row, {"pos": tuple(place)}) for row, place in enumerate(net.nodes.tolist())
        )
        networkx.set_node_attributes(graph, dict(enumerate(net.labels)), "label")
        lengths = np.hypot.reduce(np.diff(net.nodes[net.edges], axis=1)[:, 0], axis=1, initial=0)
        graph.add_weighted_edges_from(zip(*net.edges.T.tolist(), lengths.tolist(), strict=True))
        return graph

    def plot(self, X: ArrayLike | None = None) -> Figure:
        """The net, over `X` if that is given."""
        from matplotlib import pyplot

        from neurogas.host import plot

        check_is_fitted(self)
        data = Dataset(self.net_.nodes if X is None else self._points(X), type(self).__name__)
        return plot.figure(data, self.net_, make=pyplot.figure)

    def generate(
        self,
        folder: str | PathLike[str],
        *,
        name: str = "neurogas",
        interface: str = "axi",
        frozen: bool = False,
        board: str | None = None,
        clock_mhz: float = 100,
    ) -> list[str]:
        """Export a core that starts from this net. Returns the files of `generate --weights`."""
        from neurogas.export.trained import export_net

        check_is_fitted(self)
        return export_net(self.net_, Path(folder), name, interface, frozen, board, clock_mhz)


def _plain(value: Any) -> Any:
    """A search over NumPy's numbers must give a net that JSON can hold."""
    return value.item() if isinstance(value, np.generic) else value
