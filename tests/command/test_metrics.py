"""Manhattan, Chebyshev and Pearson, in k-means and the scores."""

import json
import os
from pathlib import Path

import numpy as np
from distances import centered, silhouette
from support import ENGINES, CommandTest, main

WINE = Path(__file__).resolve().parents[2] / "datasets" / "wine.csv"
ROWS = np.loadtxt(WINE, delimiter=",", skiprows=1, usecols=range(13))
LABELS = np.arange(len(ROWS)) // 60


class Metrics(CommandTest):
    def score(self, metric, engine="cpu", rows=ROWS, **options):
        np.save("x.npy", rows)
        np.save("labels.npy", LABELS.astype(np.int32))
        done = self.glcluster("score", "x.npy", "labels.npy", "--metric", metric, "--engine",
                              engine, "--json", **options)
        return json.loads(done.stdout)["scores"]

    def test_scores_match_float64_on_every_engine(self):
        for metric in ("manhattan", "chebyshev", "pearson"):
            scores = self.score(metric)
            self.assertAlmostEqual(scores["silhouette"], silhouette(ROWS, LABELS, metric), 4)
            self.assertEqual(scores["calinski_harabasz"] is None, metric != "pearson")
            self.assertEqual(self.score(metric, env={**os.environ, "GLC_ISA": "scalar"}), scores)
            for engine in ENGINES[1:]:
                with self.subTest(metric=metric, engine=engine):
                    self.need(engine)
                    self.assertEqual(self.score(metric, engine), scores)

    def test_manhattan_inertia_is_a_length_in_any_unit(self):
        exact = sum(np.abs(ROWS[LABELS == c] - ROWS[LABELS == c].mean(axis=0)).sum()
                    for c in range(3))
        for unit in (1, 1e30, 1e-30):
            inertia = self.score("manhattan", rows=ROWS * unit)["inertia"]
            self.assertAlmostEqual(inertia / unit / exact, 1, 5)

    def test_pearson_is_cosine_on_centered_rows(self):
        rows = np.random.default_rng(1).normal(size=(200, 6))
        np.save("centered.npy", centered(rows))
        np.save("x.npy", rows * np.arange(1, 201)[:, None] + 1e9)
        self.kmeans("centered.npy", "-k", 4, "--metric", "cosine", "--labels", "cosine.csv")
        self.kmeans("x.npy", "-k", 4, "--metric", "pearson", "--labels", "fit.csv", "--model", "m")
        self.glcluster("predict", "m", "x.npy", "--engine", "cpu", "--labels", "again.csv")
        self.assertEqual(self.read("fit.csv"), self.read("cosine.csv"))
        self.assertEqual(self.read("fit.csv"), self.read("again.csv"))

    def test_a_constant_row_has_no_correlation(self):
        self.write("x.csv", "1,2,3\n0.1,0.1,0.1\n3,2,1\n10,20,30\n")
        for more in ((), ("--missing", "mean")):
            done = self.kmeans("x.csv", "-k", 2, "--metric", "pearson", "--init", "first",
                               "--labels", "labels.npy", *more)
            self.assertEqual(np.load("labels.npy").tolist(), [0, -1, 1, 0])
            self.assertIn("constant", done.stderr)
        self.write("flat.csv", "1,1\n2,2\n")
        self.refuses(["kmeans", "flat.csv", "-k", 1, "--metric", "pearson", "--engine", "cpu"], 1,
                     "every row is constant")

    def test_kmeans_refuses_metrics_without_means(self):
        self.write("x.csv", "1,2,3\n3,2,1\n")
        for metric in ("manhattan", "chebyshev", "rmsd"):
            self.refuses(["kmeans", "x.csv", "-k", 1, "--metric", metric, "--engine", "cpu"], 2,
                         metric, "kcenters")


if __name__ == "__main__":
    main()
