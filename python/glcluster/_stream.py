"""k-means of rows that arrive in pieces."""

from ctypes import byref, c_void_p, sizeof
from numbers import Real
from typing import Any, ClassVar

from sklearn.utils._param_validation import Interval, StrOptions

from . import _c
from ._base import seed
from ._centers import COUNT, Centers, check_enough_rows
from ._context import options, save
from ._input import Array, address, blocks, check_weights, matrix
from ._library import lib

_METHODS = {"stream": _c.STREAM_METHOD_STREAM, "clustream": _c.STREAM_METHOD_CLUSTREAM,
            "window": _c.STREAM_METHOD_WINDOW, "local-search": _c.STREAM_METHOD_LOCAL_SEARCH,
            "birch": _c.STREAM_METHOD_BIRCH}
_METHOD_OF_PARAMETER = {"window": "window", "horizon": "clustream", "beta": "clustream",
                        "threshold": "birch"}


class StreamKMeans(Centers):
    """k-means of a summary of bounded size. The centers do not depend on how the rows are cut up.

    Every call clusters the summary anew, so pieces of many thousand rows are the most efficient.
    A cluster keeps its number from one partial_fit to the next, so the order of the centers does
    depend on the pieces.

    Parameters
    ----------
    n_clusters, n_init, random_state, engine : as for KMeans.
    method : "stream", "local-search", "clustream", "birch" or "window".
    block : the rows that are summarized at a time. None leaves it to the method.
    window : for "window", the latest rows that count. None is 10,000.
    horizon : for "clustream", about how many of the latest rows count. None is all.
    beta : for "clustream", the micro-clusters for each cluster. None is 10.
    threshold : for "birch", a subcluster's greatest radius. None is the least that fits.

    Attributes
    ----------
    labels_ : of the rows of the latest call.
    inertia_ : of all rows that the summary stands for.
    n_samples_seen_ : the rows so far.
    cluster_centers_, engine_ : as for KMeans. There are no more centers than rows so far.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **Centers._parameter_constraints,
        "n_clusters": COUNT,
        "method": [StrOptions(set(_METHODS))],
        "n_init": COUNT,
        "block": [*COUNT, None],
        "window": [*COUNT, None],
        "horizon": [*COUNT, None],
        "beta": [*COUNT, None],
        "threshold": [Interval(Real, 0, None, closed="left"), None],
    }

    def __init__(self, n_clusters: int = 8, *, method: str = "stream", n_init: int = 10,
                 block: int | None = None, window: int | None = None, horizon: int | None = None,
                 beta: int | None = None, threshold: float | None = None, random_state: Any = None,
                 engine: str = "fastest") -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.n_init = n_init
        self.block = block
        self.window = window
        self.horizon = horizon
        self.beta = beta
        self.threshold = threshold
        self.random_state = random_state
        self.engine = engine

    def _settings(self) -> dict[str, Any]:
        """The stream's options, but for the seed."""
        values = {"k": self.n_clusters, "method": _METHODS[self.method], "restarts": self.n_init,
                  "block": self.block or 0}
        for name, method in _METHOD_OF_PARAMETER.items():
            if getattr(self, name) is not None:
                if self.method != method:
                    raise ValueError(f"{name} is for method={method!r}, not {self.method!r}")
                values[name] = getattr(self, name)
        return values

    def _feed(self, rows: Array, sample_weight: Any, checkpoint: bytes | None) -> "StreamKMeans":
        """The checkpoint is replaced last, so a piece that fails leaves no trace."""
        weights = check_weights(sample_weight, len(rows))
        if checkpoint is None and weights is not None and not weights.any():
            raise ValueError("a stream cannot begin with rows whose weights are all zero")
        settings = self._settings()
        with self._session() as s:
            stream = s.own(lib.glc_stream_destroy, c_void_p())
            if checkpoint is None:
                chosen = options("stream", seed=seed(self.random_state), **settings)
                s.check(lib.glc_stream_create(s.handle, rows.shape[1], None, byref(chosen),
                                              byref(stream)))
            else:
                self._current_model(s)  # refuses edited centers
                s.check(lib.glc_stream_load(s.handle, checkpoint, len(checkpoint), byref(stream)))
            for place, block in blocks(rows):
                s.check(lib.glc_stream_feed(stream, byref(block),
                                            None if weights is None else address(weights[place])))
            query = _c.StreamQuery(size=sizeof(_c.StreamQuery), horizon=self.horizon or 0)
            result = s.result(lib.glc_stream_clusters, stream, byref(query))
            if checkpoint is not None:
                s.check(lib.glc_stream_renumber(stream, byref(matrix(self.cluster_centers_)),
                                                byref(result)))
            self.labels_ = s.predict(save(lib.glc_model_save, result.model), rows)
            self._keep_centers(result, rows)
            self.inertia_: float = result.inertia
            self.n_samples_seen_: int = lib.glc_stream_describe(stream).contents.rows
            self._checkpoint, self._fitted_settings = save(lib.glc_stream_save, stream), settings
        return self

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "StreamKMeans":
        """Starts a new stream with the rows of X. `y` is there for pipelines."""
        rows = self._fit_rows(X)
        check_enough_rows(rows, self.n_clusters)
        return self._feed(rows, sample_weight, None)

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "StreamKMeans":
        """Adds the rows of X to the stream."""
        if not hasattr(self, "_checkpoint"):
            return self._feed(self._fit_rows(X), sample_weight, None)
        self._validate_params()
        if self._settings() != self._fitted_settings:
            raise ValueError("a stream keeps the parameters that it began with; call fit to start "
                             "a new one")
        return self._feed(self._new_rows(X), sample_weight, self._checkpoint)
