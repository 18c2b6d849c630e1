"""glcluster kmedoids, against the kmedoids package and against every swap tried in float64."""

import json
from pathlib import Path

import numpy as np
from support import ENGINES, CommandTest, main

DATASETS = Path(__file__).resolve().parents[2] / "datasets"
WINE, DIGITS = DATASETS / "wine.csv", DATASETS / "digits.csv"
ROWS = np.loadtxt(WINE, delimiter=",", skiprows=1, usecols=range(13))

# Medoids, loss and swaps of fasterpam() from the first rows: kmedoids 0.5.3.1, on SciPy's cdist().
PEER_WINE = {
    "euclidean": ([135, 50, 72], 16375.88913421, 19),
    "manhattan": ([161, 2, 91], 19435.363999, 19),
    "chebyshev": ([135, 50, 127], 16035.8, 21),
    "cosine": ([140, 126, 48], 0.0543148, 23),
    "pearson": ([140, 126, 48], 0.05285274, 22),
}
PEER_DIGITS = {
    "euclidean": ([1039, 186, 1417, 1696, 1387, 345, 360, 983, 1327, 1075], 51194.69981634, 53),
    "manhattan": ([642, 186, 345, 1740, 1387, 326, 272, 624, 102, 826], 235109.0, 50),
    "chebyshev": ([877, 1026, 1417, 1696, 983, 345, 1040, 360, 1502, 1075], 20020.0, 54),
    "cosine": ([396, 493, 1568, 345, 1539, 1736, 1482, 983, 823, 1417], 188.3995799, 56),
    "pearson": ([396, 493, 1417, 345, 1539, 1740, 1482, 983, 823, 1075], 316.38921983, 68),
}
PEER_WINE_MEDOID_SILHOUETTE = 0.6819209649


def distances(a, b):
    return np.linalg.norm(a[:, None] - b[None], axis=2)


def blobs(n, seed=0):
    corners = np.array([[0, 0], [12, 0], [0, 12], [12, 12]])
    return corners[np.arange(n) % 4] + np.random.default_rng(seed).normal(size=(n, 2))


class Kmedoids(CommandTest):
    def medoids(self, *arguments, engine="cpu"):
        done = self.glcluster("kmedoids", "--engine", engine, "--json", *arguments)
        return json.loads(done.stdout)

    def saved(self, rows, name="x.npy"):
        np.save(name, rows)
        return name

    def equals_peer(self, report, expected, tolerance=1e-6):
        self.assertEqual((report["center_indices"], report["swaps"]), (expected[0], expected[2]))
        self.assertAlmostEqual(report["loss"] / expected[1], 1, delta=tolerance)
        self.assertTrue(report["converged"])

    def test_the_peers_swaps_on_every_engine(self):
        for engine in ENGINES:
            self.need(engine)
            for metric, expected in PEER_WINE.items():
                with self.subTest(engine=engine, metric=metric):
                    report = self.medoids(WINE, "-k", 3, "--init", "first", "--metric", metric,
                                          engine=engine)
                    # Wines are nearly parallel, and 1 - cos comes in steps of 2^-24.
                    self.equals_peer(report, expected, 1e-4 if expected[1] < 1 else 1e-6)

    def test_the_peers_swaps_on_digits(self):
        for metric, expected in PEER_DIGITS.items():
            with self.subTest(metric):
                self.equals_peer(self.medoids(DIGITS, "--columns", "1-64", "-k", 10, "--init",
                                              "first", "--metric", metric), expected)

    def test_no_swap_helps_with_weights_and_a_far_outlier(self):
        rows = blobs(60).astype(np.float32).astype(float)
        rows[-1] = 1e11
        weights = np.random.default_rng(1).integers(0, 5, 60) / 3
        weights[-1] = 1
        name = self.saved(np.column_stack([rows, weights]))
        report = self.medoids(name, "--weights", 3, "-k", 6, "--init", "first")
        apart, found = distances(rows, rows), report["center_indices"]
        loss = weights @ apart[:, found].min(axis=1)
        self.assertAlmostEqual(report["loss"] / loss, 1, delta=1e-6)
        self.assertTrue(weights[found].all())
        for m in range(6):
            others = apart[:, np.delete(found, m)].min(axis=1)
            swapped = weights @ np.minimum(others[:, None], apart[:, weights > 0])
            self.assertGreater(swapped.min(), loss * (1 - 1e-6))

    def test_each_medoid_owns_itself(self):
        for init in ("kmeans++", "random", "first"):
            report = self.medoids(self.write("x.csv", "7\n7\n9\n"), "-k", 3, "--init", init,
                                  "--labels", "l.npy")
            self.assertEqual(np.load("l.npy")[report["center_indices"]].tolist(), [0, 1, 2])
            self.assertEqual((report["sizes"], report["loss"]), ([1, 1, 1], 0))

    def test_one_medoid_is_the_median_and_counts_dropped_rows(self):
        report = self.medoids(self.write("x.csv", "x\n1\nNA\n100\nNA\n5\n4\n6\n"), "-k", 1,
                              "--missing", "drop", "--init", "first")
        self.assertEqual((report["center_indices"], report["loss"]), ([4], 101))

    def test_model_and_start_file(self):
        first = self.medoids(WINE, "-k", 4, "--metric", "manhattan", "--scale", "zscore",
                             "--model", "m", "--labels", "fit.csv", "--centers", "c.csv")
        self.glcluster("predict", "m", WINE, "--engine", "cpu", "--labels", "new.csv")
        self.assertEqual(self.read("new.csv"), self.read("fit.csv"))
        again = self.medoids(WINE, "--init", "c.csv", "--metric", "manhattan", "--scale", "zscore")
        self.assertEqual((again["center_indices"], again["swaps"]), (first["center_indices"], 0))

    def test_bic_finds_the_blobs(self):
        rows = blobs(200) * 1e-9
        report = self.medoids(self.saved(rows), "-k", "1:7", "--criterion", "bic",
                              "--plot", "k.svg")
        self.assertEqual((report["k"], report["chosen_by"]), (4, "bic"))
        b = distances(rows, rows[report["center_indices"]]).min(axis=1).mean() / 2
        expected = 400 * (2 * np.log(b) + 2 + np.log(4)) + 4 * 3 * np.log(200)
        self.assertAlmostEqual(report["bic"], expected, delta=0.01)

    def test_bic_counts_copies_and_no_constant_column(self):
        rows, weights = blobs(60), np.arange(60) % 4
        expected = self.medoids(self.saved(rows.repeat(weights, 0)), "-k", 4)["bic"]
        name = self.saved(np.column_stack([rows, np.full(60, 7), weights]))
        self.assertAlmostEqual(self.medoids(name, "--weights", 4, "-k", 4)["bic"], expected,
                               delta=0.01)

    def test_clara_comes_close_and_labels_every_row(self):
        rows = blobs(3000)
        whole = self.medoids(self.saved(rows), "-k", 4)
        report = self.medoids("x.npy", "-k", 4, "--clara-rows", 300, "--labels", "l.npy")
        self.assertEqual((whole["clara_rows"], report["clara_rows"]), (0, 300))
        apart = distances(rows, rows[report["center_indices"]])
        self.assertTrue(np.array_equal(np.load("l.npy"), apart.argmin(axis=1)))
        self.assertAlmostEqual(report["loss"] / apart.min(axis=1).sum(), 1, delta=1e-6)
        self.assertLess(report["loss"], 1.03 * whole["loss"])
        self.assertEqual(self.medoids(self.saved(blobs(30001)), "-k", 4,
                                      "--clara-samples", 1)["clara_rows"], 4160)

    def test_a_precomputed_matrix(self):
        name = self.saved(distances(ROWS, ROWS))
        for engine in ENGINES:
            self.need(engine)
            report = self.medoids(name, "--precomputed", "-k", 3, "--init", "first", "--model", "m",
                                  "--labels", "fit.csv", engine=engine)
            self.equals_peer(report, PEER_WINE["euclidean"])
            self.assertAlmostEqual(report["medoid_silhouette"], PEER_WINE_MEDOID_SILHOUETTE, 6)
        self.glcluster("predict", "m", name, "--engine", "cpu", "--labels", "new.csv")
        self.assertEqual(self.read("new.csv"), self.read("fit.csv"))

    def test_a_matrix_chooses_k_without_coordinates(self):
        name = self.saved(distances(blobs(80), blobs(80)))
        report = self.medoids(name, "--precomputed", "-k", "1:6", "--plot", "k.svg")
        self.assertEqual((report["k"], list(report["scores"])), (4, ["medoid_silhouette"]))

    def test_samples_that_are_not_drawn_get_a_note(self):
        for arguments, noted in (([], False), (["--clara-samples", 2], True),
                                 (["--clara-samples", 2, "--clara-rows", 40], False)):
            done = self.glcluster("kmedoids", WINE, "-k", 3, "--engine", "cpu", *arguments)
            self.assertEqual("--clara-samples had no effect" in done.stderr, noted, arguments)

    def test_refusals(self):
        for text, arguments, status, words in (
                ("0,1,2\n1,0,3\n", ["--precomputed"], 1, ["2 rows of 3", "square"]),
                ("0,1\n-1,0\n", ["--precomputed"], 1, ["row 2, column 1", "negative"]),
                ("1,.5\n.5,1\n", ["--precomputed"], 1, ["row 1, column 1", "similarities"]),
                ("0,1\n1,0\n", ["--precomputed", "--scale", "zscore"], 2, ["--scale"]),
                ("0,1,2\n1,0,3\n", ["--metric", "rmsd"], 2, ["kcenters"]),
                ("0,1\n1,0\n", ["--weights", 2], 2, ["1..1", "positive weight"]),
                ("1\n2\n3\n", ["--clara-rows", 1], 2, ["--clara-rows is 1"])):
            with self.subTest(arguments):
                self.refuses(["kmedoids", self.write("x.csv", text), "-k", 2, "--engine", "cpu",
                              *arguments], status, *words)


if __name__ == "__main__":
    main()
