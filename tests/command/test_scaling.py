"""--scale robust and --missing median, against NumPy."""

import json

import numpy as np

from support import CommandTest, main

ROBUST = ("--scale", "robust", "--missing", "median")


def filled(rows):
    return np.where(np.isnan(rows), np.nanmedian(rows, axis=0), rows)


def scaled(rows):
    lower, median, upper = np.percentile(rows, [25, 50, 75], axis=0)
    return (rows - median) / np.where(upper > lower, upper - lower, rows.std(0))


class Scaling(CommandTest):
    def setUp(self):
        super().setUp()
        draw = np.random.default_rng(1)
        n = 5001
        self.rows = np.column_stack([draw.lognormal(8, 1, n), 1e9 + draw.normal(size=n),
                                     draw.normal(size=n) * (draw.random(n) < 0.1)])
        self.rows[:, :2][draw.random((n, 2)) < 0.1] = np.nan
        np.save("rows.npy", self.rows)

    def run_kmeans(self, name, *options):
        done = self.kmeans(name, "-k", 4, "--tol", 0, "--json", "--labels", "l.npy", *options)
        return json.loads(done.stdout), np.load("l.npy")

    def test_a_fit_is_that_of_the_filled_and_scaled_rows(self):
        result, labels = self.run_kmeans("rows.npy", *ROBUST, "--centers", "c.npy")
        rows = filled(self.rows)
        inertia = sum(scaled(rows)[labels == c].var(0).sum() * sum(labels == c) for c in range(4))
        self.assertAlmostEqual(result["inertia"] / inertia, 1, delta=1e-5)
        np.testing.assert_allclose(np.load("c.npy"), [rows[labels == c].mean(0) for c in range(4)],
                                   rtol=1e-5, atol=1e-5)

    def test_the_unit_of_a_mostly_zero_column_does_not_matter(self):
        np.save("other.npy", self.rows * [1, 1, 1024])
        np.testing.assert_array_equal(self.run_kmeans("rows.npy", *ROBUST)[1],
                                      self.run_kmeans("other.npy", *ROBUST)[1])

    def test_predict_fills_as_the_fit_did_or_says_why_not(self):
        _, labels = self.run_kmeans("rows.npy", *ROBUST, "--model", "median.model")
        predict = ["predict", "median.model", "rows.npy", "--engine", "cpu", "--labels", "p.npy"]
        complete = ~np.isnan(self.rows).any(axis=1)
        for rule, expected in [([], labels), (["--missing", "median"], labels),
                               (["--missing", "drop"], np.where(complete, labels, -1))]:
            self.glcluster(*predict, *rule)
            np.testing.assert_array_equal(np.load("p.npy"), expected)
        self.refuses([*predict, "--missing", "mean"], 2, "no column means", "use --missing median")
        for fitted in ("mean", "drop"):
            self.run_kmeans("rows.npy", "--missing", fitted, "--model", "median.model")
            self.refuses([*predict, "--missing", "median"], 2, "no column medians",
                         f"use --missing {fitted}")

    def test_a_checkpoint_tells_medians_from_means(self):
        options = ["rows.npy", "-k", 3, "--engine", "cpu", "--checkpoint", "fit.checkpoint"]
        self.glcluster("kmeans", *options, *ROBUST)
        self.glcluster("kmeans", *options, *ROBUST, "--resume")
        self.refuses(["kmeans", *options, "--scale", "robust", "--missing", "mean", "--resume"], 2,
                     "--missing median")

    def test_a_stream_names_what_it_can_do(self):
        stream = ["stream", "rows.npy", "--engine", "cpu", "-k", 3]
        self.refuses([*stream, "--scale", "robust"], 2, "--scale robust", "use --scale zscore")
        self.refuses([*stream, "--missing", "median"], 2, "--missing median", "use --missing mean")


if __name__ == "__main__":
    main()
