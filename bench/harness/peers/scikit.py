"""scikit-learn's KMeans."""

import os
import time
from typing import Any

import numpy as np
import sklearn
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_info, threadpool_limits

from ..checks import Clustering, Rows
from . import WARM_UP_ITERATIONS, PeerFit


def timed_fit(model: Any, rows: Rows) -> PeerFit:
    began = time.perf_counter()
    model.fit(rows)
    seconds = time.perf_counter() - began
    clustering = Clustering(model.labels_, model.cluster_centers_.astype(np.float64))
    return PeerFit(clustering, int(model.n_iter_), seconds)


class ScikitLearn:
    """Lloyd's or Elkan's algorithm in float32, with no copy of the data and no scan for NaN."""

    estimator = KMeans

    def __init__(self, threads: int, algorithm: str = "lloyd") -> None:
        # Without the variable scikit-learn stops at the number of physical cores.
        os.environ["OMP_NUM_THREADS"] = str(threads)
        threadpool_limits(threads)
        sklearn.set_config(assume_finite=True)
        self._algorithm = algorithm

    def describe(self) -> str:
        """Names the BLAS kernel too: OPENBLAS_CORETYPE can force a slow one."""
        blas = {f"{pool['internal_api']} {pool['version']} ({pool.get('architecture', 'any')})"
                for pool in threadpool_info() if pool["user_api"] == "blas"}
        forced = " forced by OPENBLAS_CORETYPE" if os.environ.get("OPENBLAS_CORETYPE") else ""
        return f"scikit-learn {sklearn.__version__} on {', '.join(sorted(blas))}{forced}"

    def warm_up(self, rows: Rows, start: Rows) -> None:
        self.fit(rows[:50_000], start, WARM_UP_ITERATIONS)

    def fit(self, rows: Rows, start: Rows, iterations: int) -> PeerFit:
        model = self.estimator(len(start), init=start.copy(), n_init=1, max_iter=iterations, tol=0,
                               algorithm=self._algorithm, copy_x=False)
        return timed_fit(model, rows.copy())  # it centers them in place, which changes last bits

    def default_fit(self, rows: Rows, k: int, seed: int) -> PeerFit:
        return timed_fit(self.estimator(k, n_init=1, random_state=seed), rows)
