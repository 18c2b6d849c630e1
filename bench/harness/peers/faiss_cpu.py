"""Faiss's k-means on the CPU."""

import time

import faiss
import numpy as np

from ..checks import Clustering, Rows
from . import WARM_UP_ITERATIONS, PeerFit


class Faiss:
    """Trained on all rows. Training gives no labels, so one search for them is part of the fit."""

    def __init__(self, threads: int) -> None:
        faiss.omp_set_num_threads(threads)

    def describe(self) -> str:
        return f"Faiss {faiss.__version__} ({faiss.get_compile_options().strip()})"

    def warm_up(self, rows: Rows, start: Rows) -> None:
        self.fit(rows[:50_000], start, WARM_UP_ITERATIONS)

    def fit(self, rows: Rows, start: Rows, iterations: int) -> PeerFit:
        model = faiss.Kmeans(rows.shape[1], len(start), niter=iterations,
                             min_points_per_centroid=1, max_points_per_centroid=len(rows),
                             check_input_data_for_NaNs=False)
        began = time.perf_counter()
        model.train(rows, init_centroids=start)
        _, labels = model.assign(rows)
        seconds = time.perf_counter() - began
        clustering = Clustering(labels.astype(np.int32), model.centroids.astype(np.float64))
        return PeerFit(clustering, len(model.obj), seconds)
