"""glcluster fcm, against scikit-fuzzy's values and the textbook formulas in float64."""

import json
from pathlib import Path

import numpy as np

from support import ENGINES, PAIRS, CommandTest, main

DATASETS = Path(__file__).resolve().parents[2] / "datasets"
IRIS = np.loadtxt(DATASETS / "iris.csv", delimiter=",", skiprows=1, usecols=range(4))
WINE = np.loadtxt(DATASETS / "wine.csv", delimiter=",", skiprows=1, usecols=range(13))

# skfuzzy.cmeans 0.5.0 on iris, from the memberships that rows 1, 51 and 101 give as centers:
# for each m, the objective, the partition coefficient and the centers' first column.
SCIKIT_FUZZY = {
    2: (60.505711, 0.7833975, [5.003966, 5.888932, 6.775011]),
    1.5: (74.382184, 0.9190202, [5.006009, 5.888719, 6.827288]),
}


def norm_matrix(x, covariance):
    raised = covariance + np.diag(1e-5 * np.diag(covariance) + 1e-8 * x.var(axis=0))
    return np.linalg.det(raised) ** (1 / x.shape[1]) * np.linalg.inv(raised)


def reference(x, centers, m, steps, distance="euclidean", weights=None, unit=False):
    """The centers, memberships and objective after so many steps."""
    weights = np.ones(len(x)) if weights is None else weights
    norms = [np.eye(x.shape[1])] * len(centers)
    if distance == "mahalanobis":
        norms = [norm_matrix(x, np.cov(x.T, aweights=weights, bias=True))] * len(centers)
    for step in range(steps + 1):
        dist2 = np.stack([((x - c) @ a * (x - c)).sum(axis=1) for c, a in zip(centers, norms)], 1)
        dist2 = np.maximum(dist2, 1e-60)
        u = (dist2.min(axis=1, keepdims=True) / dist2) ** (1 / (m - 1))
        u /= u.sum(axis=1, keepdims=True)
        shares = weights[:, None] * u ** m
        if step == steps:
            return centers, u, (shares * dist2).sum() / (2 if unit else 1)
        centers = shares.T @ x / shares.sum(axis=0)[:, None]
        if unit:
            centers /= np.linalg.norm(centers, axis=1, keepdims=True)
        if distance == "gk":
            norms = [norm_matrix(x, np.cov(x.T, aweights=s, bias=True)) for s in shares.T]


class FuzzyTest(CommandTest):
    def fcm(self, x, *arguments, engine="cpu", start=None):
        self.need(engine)
        np.save("x.npy", np.asarray(x, dtype=float).reshape(len(x), -1))
        if start is not None:
            np.save("start.npy", start)
            arguments += ("--init", "start.npy")
        done = self.glcluster("fcm", "x.npy", "--engine", engine, "--json", "--centers", "c.npy",
                              "--memberships", "u.npy", "--labels", "l.npy", *arguments)
        return json.loads(done.stdout), np.load("c.npy"), np.load("u.npy")

    def check(self, found, expected, x):
        """The tolerances of docs/reference/center-methods.md."""
        report, centers, u = found
        np.testing.assert_array_less(np.abs(centers - expected[0]) / x.std(axis=0), 1e-4)
        np.testing.assert_array_less(np.abs(u - expected[1]), 1e-4)
        self.assertAlmostEqual(report["objective"] / expected[2], 1, delta=1e-5)
        np.testing.assert_array_equal(np.load("l.npy"), u.argmax(axis=1))

    def test_iris_as_scikit_fuzzy_has_it(self):
        for engine in ENGINES:
            for m, (objective, coefficient, column) in SCIKIT_FUZZY.items():
                report, centers, _ = self.fcm(IRIS, "-m", m, "--tol", 1e-13, engine=engine,
                                              start=IRIS[::50])
                self.assertAlmostEqual(report["objective"], objective, delta=1e-4)
                self.assertAlmostEqual(report["partition_coefficient"], coefficient, delta=1e-5)
                np.testing.assert_allclose(centers[:, 0], column, atol=1e-5)

    def test_covariances_on_wine(self):
        x, start = WINE[:, 6:], WINE[::60, 6:]
        for distance in ("mahalanobis", "gk"):
            expected = reference(x, start, 1.7, 12, distance)
            for engine in ENGINES:
                with self.subTest(distance=distance, engine=engine):
                    found = self.fcm(x, "--distance", distance, "-m", 1.7, "--max-iter", 12,
                                     "--model", "model", engine=engine, start=start)
                    self.check(found, expected, x)
            self.glcluster("predict", "model", "x.npy", "--engine", "cpu", "--labels", "l2.npy",
                           "--memberships", "u2.npy")
            np.testing.assert_array_equal(np.load("l2.npy"), np.load("l.npy"))
            np.testing.assert_array_equal(np.load("u2.npy"), np.load("u.npy"))

    def test_weighted_rows_in_many_batches_repeat_their_bits(self):
        random = np.random.default_rng(1)
        x = random.normal(size=(20011, 3)) + 4 * random.integers(0, 3, (20011, 3))
        weights = random.integers(0, 4, len(x)) * 1000.0
        expected = reference(x, x[:20], 2, 3, weights=weights)
        for engine in ENGINES:
            found = [self.fcm(np.c_[x, weights], "--weights", 4, "--max-iter", 3, "--memory", "2M",
                              "--threads", threads, engine=engine, start=x[:20])
                     for threads in (1, 3)]
            self.check(found[1], expected, x)
            self.assertEqual(found[0][0]["hash"], found[1][0]["hash"])

    def test_rows_beyond_the_memory(self):
        random = np.random.default_rng(2)
        x = random.normal(size=(150001, 5)) + 4 * random.integers(0, 2, (150001, 5))
        x[100000:] += 3  # so that no block can stand in for another
        weights = random.integers(0, 4, len(x)) * (1.0 + np.arange(len(x)) // 40000)
        expected = reference(x, x[::50001], 2, 2, "gk", weights)
        for engine in ENGINES:
            with self.subTest(engine=engine):
                self.check(self.fcm(np.c_[x, weights], "--weights", 6, "--max-iter", 2, "--memory",
                                    "4M", "--distance", "gk", engine=engine, start=x[::50001]),
                           expected, x)

    def test_compute_needs_little_memory(self):
        self.check(self.fcm(IRIS, "--max-iter", 2, "--memory", "64K", engine="compute",
                            start=IRIS[::50]), reference(IRIS, IRIS[::50], 2, 2), IRIS)

    def test_directions(self):
        for metric, x in ("cosine", IRIS), ("pearson", IRIS - IRIS.mean(axis=1, keepdims=True)):
            x = x / np.linalg.norm(x, axis=1, keepdims=True)
            self.check(self.fcm(IRIS, "--metric", metric, "--max-iter", 4, start=IRIS[::50]),
                       reference(x, x[::50], 2, 4, unit=True), x)

    def test_a_row_on_a_center_belongs_to_it_alone(self):
        for engine in ENGINES:
            report, centers, u = self.fcm([7, 7, 9], "-k", 3, "--init", "first", engine=engine)
            self.assertEqual(centers.tolist(), [[7], [9]])
            self.assertEqual(u.tolist(), [[1, 0], [1, 0], [0, 1]])
            self.assertEqual(report["objective"], 0)
            self.assertIsNotNone(report["mdl"])

    def test_a_fuzzifier_near_one_gives_k_means(self):
        for engine in ENGINES:
            _, centers, u = self.fcm(IRIS, "-m", 1.001, engine=engine, start=IRIS[::50])
            np.testing.assert_allclose(u.sum(axis=1), 1, atol=1e-6)
            self.kmeans("x.npy", "--init", "start.npy", "--tol", 0, "--centers", "hard.npy")
            np.testing.assert_allclose(centers, np.load("hard.npy"), atol=1e-3)

    def test_flat_clusters_keep_finite_shapes(self):
        x = np.c_[IRIS[:, 2], 2 * IRIS[:, 2], np.full(150, 5)]
        for distance in ("mahalanobis", "gk"):
            for rows in (x, x[[0, 0, 60, 60]], x[[0, 0]]):
                _, centers, u = self.fcm(rows, "-k", 2, "--distance", distance)
                np.testing.assert_allclose(u.sum(axis=1), 1, atol=1e-6)
                np.testing.assert_allclose(centers[:, 1], 2 * centers[:, 0], rtol=1e-6)

    def test_description_length_chooses_k(self):
        random = np.random.default_rng(2)
        x = random.normal(size=(400, 2)) + 9 * random.integers(0, 2, (400, 2))
        for distance in ("euclidean", "gk"):
            report = self.fcm(x, "-k", "1:7", "--criterion", "mdl", "--distance", distance)[0]
            self.assertEqual((report["k"], report["chosen_by"]), (4, "mdl"))
        self.assertEqual(self.fcm(random.normal(size=(400, 2)), "-k", "1:4")[0]["k"], 1)
        report, centers, u = self.fcm(x, "-k", 4)
        labels = u.argmax(axis=1)
        variance = np.square(x - centers[labels]).mean()
        bits = (-np.log2(np.bincount(labels)[labels] / 400).sum()
                + 400 * np.log2(2 * np.pi * np.e * variance) + 12 / 2 * np.log2(400))
        self.assertAlmostEqual(report["mdl"], bits, delta=0.01)

    def test_restarts_keep_the_least_objective(self):
        found = [self.fcm(IRIS, "-k", 9, "-m", 1.2, "--init", "random", "--restarts", runs)[0]
                 for runs in (1, 4, 12)]
        objectives = [report["objective"] for report in found]
        self.assertEqual(objectives, sorted(objectives, reverse=True))
        self.assertLess(objectives[2], objectives[0])

    def test_merged_centers_get_a_warning(self):
        done = self.glcluster("fcm", DATASETS / "digits.csv", "-k", 10, "--engine", "cpu")
        self.assertIn("--fuzzifier nearer to 1", done.stderr)

    def test_refusals(self):
        fcm = ["fcm", self.write("pairs.csv", PAIRS), "-k", 2, "--engine", "cpu"]
        for m in (1, 0.5, 0):
            self.refuses([*fcm, "-m", m], 2, "--fuzzifier", "more than 1")
        self.refuses([*fcm, "-m", 101], 2, "fuzzifier", "at most 100")
        self.refuses([*fcm, "--metric", "manhattan"], 2, "manhattan", "euclidean")
        self.refuses([*fcm, "--metric", "cosine", "--distance", "gk"], 2, "--distance", "cosine")
        np.save("wide.npy", np.eye(257))
        self.refuses(["fcm", "wide.npy", *fcm[2:], "--distance", "gk"], 2, "at most 256")


if __name__ == "__main__":
    main()
