"""Other programs' k-means, each at its best settings."""

import os
import time
from dataclasses import dataclass

import numpy as np
import sklearn
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_info, threadpool_limits

from .checks import Clustering, Rows


@dataclass(frozen=True)
class PeerFit:
    clustering: Clustering
    iterations: int
    seconds: float


class ScikitLearn:
    """Lloyd's algorithm in float32, with no copy of the data and no scan for NaN."""

    def __init__(self, threads: int) -> None:
        # Without the variable scikit-learn stops at the number of physical cores.
        os.environ["OMP_NUM_THREADS"] = str(threads)
        threadpool_limits(threads)
        sklearn.set_config(assume_finite=True)
        warm_up = np.random.default_rng(0).random((50_000, 8), dtype=np.float32)
        self.fit(warm_up, warm_up[:8], 3)

    def describe(self) -> str:
        """Names the BLAS kernel too: OPENBLAS_CORETYPE can force a slow one."""
        blas = {f"{pool['internal_api']} {pool['version']} ({pool.get('architecture', 'any')})"
                for pool in threadpool_info() if pool["user_api"] == "blas"}
        forced = " forced by OPENBLAS_CORETYPE" if os.environ.get("OPENBLAS_CORETYPE") else ""
        return f"scikit-learn {sklearn.__version__} on {', '.join(sorted(blas))}{forced}"

    def fit(self, rows: Rows, start: Rows, iterations: int) -> PeerFit:
        model = KMeans(len(start), init=start.copy(), n_init=1, max_iter=iterations, tol=0,
                       algorithm="lloyd", copy_x=False)
        scratch = rows.copy()  # the fit centers it in place, which changes last bits for good
        began = time.perf_counter()
        model.fit(scratch)
        seconds = time.perf_counter() - began
        clustering = Clustering(model.labels_, model.cluster_centers_.astype(np.float64))
        return PeerFit(clustering, model.n_iter_, seconds)
