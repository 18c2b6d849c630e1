"""kcenters, against farthest-first traversal in float64."""

import json
from pathlib import Path

import numpy as np
from distances import DISTANCES, kabsch, silhouette
from support import ENGINES, CommandTest, main

WINE = Path(__file__).resolve().parents[2] / "datasets" / "wine.csv"

# The wines' z-scores, k = 6 from row 1: a plain loop over SciPy's cdist.
EXPECTED = {
    "euclidean": ([1, 147, 116, 122, 60, 159], 6.09971737),
    "manhattan": ([1, 138, 116, 60, 122, 111], 17.3744187),
    "chebyshev": ([1, 74, 90, 60, 124, 131], 3.22312243),
    "cosine": ([1, 137, 68, 80, 159, 66], 0.849903961),
    "pearson": ([1, 138, 107, 97, 69, 42], 0.804021105),
}


def farthest_first(rows, k, metric):
    centers, apart = [0], [DISTANCES[metric](rows, rows[0])]
    while len(centers) < k:
        centers.append(int(np.min(apart, axis=0).argmax()))
        apart.append(DISTANCES[metric](rows, rows[centers[-1]]))
    return [c + 1 for c in centers], np.argmin(apart, axis=0), np.min(apart, axis=0)


def tumbled(shapes, random):
    """Rows of the shapes, each turned and moved at random."""
    turns = np.linalg.qr(random.normal(size=(len(shapes), 3, 3)))[0]
    turns *= np.linalg.det(turns)[:, None, None]
    return (shapes @ turns + random.normal(size=(len(shapes), 1, 3))).reshape(len(shapes), -1)


def conformations(n, atoms, noise=0.3):
    random = np.random.default_rng(atoms)
    folds = random.normal(size=(5, atoms, 3)).cumsum(axis=1)
    shapes = folds[random.integers(5, size=n)] + noise * random.normal(size=(n, atoms, 3))
    return tumbled(shapes, random)


class KCenters(CommandTest):
    def cover(self, rows, *arguments, engine="cpu"):
        np.save("x.npy", np.asarray(rows, dtype=float))
        done = self.glcluster("kcenters", "x.npy", "--engine", engine, "--json", "--labels",
                              "labels.npy", *arguments)
        fit = json.loads(done.stdout)
        return {**fit, "labels": np.load("labels.npy").tolist(), "warnings": done.stderr,
                "center_rows": [row + 1 for row in fit["center_indices"]]}  # as --first-row counts

    def same_everywhere(self, rows, *arguments):
        plain = self.cover(rows, *arguments, "--prune", "off", "--threads", 1)
        for engine in ENGINES:
            with self.subTest(engine=engine, arguments=arguments):
                self.need(engine)
                fit = self.cover(rows, *arguments, engine=engine)
                for key in ("center_rows", "radius", "inertia", "hash"):
                    self.assertEqual(fit[key], plain[key], key)
        return plain

    def test_wine_matches_scipy(self):
        rows = np.loadtxt(WINE, delimiter=",", skiprows=1, usecols=range(13))
        for metric, (centers, radius) in EXPECTED.items():
            fit = self.cover(rows, "-k", 6, "--first-row", 1, "--scale", "zscore",
                             "--metric", metric)
            self.assertEqual(fit["center_rows"], centers)
            self.assertAlmostEqual(fit["radius"] / radius, 1, 5)

    def test_every_metric_matches_float64_on_every_engine(self):
        blobs = np.random.default_rng(0).normal(size=(2500, 3)) + np.arange(2500)[:, None] % 4 * 3
        for metric in DISTANCES:
            rows = conformations(2500, 7) if metric == "rmsd" else np.c_[blobs, blobs[::-1, :2]]
            fit = self.same_everywhere(rows, "-k", 20, "--first-row", 1, "--metric", metric)
            centers, labels, apart = farthest_first(rows, 20, metric)
            self.assertEqual((fit["center_rows"], fit["labels"]), (centers, labels.tolist()))
            self.assertAlmostEqual(fit["radius"] / apart.max(), 1, 4)
            power = 2 if metric in ("euclidean", "rmsd") else 1
            self.assertAlmostEqual(fit["inertia"] / (apart ** power).sum(), 1, 4)

    def test_ties_and_weights_in_wide_rows(self):
        random = np.random.default_rng(2)
        rows = np.c_[random.integers(3, size=700), random.integers(2, size=(700, 70))]
        fit = self.same_everywhere(rows, "-k", 30, "--weights", 1, "--metric", "manhattan")
        self.assertTrue(all(rows[row - 1, 0] > 0 for row in fit["center_rows"]))

    def test_screens_pass_deviations_below_float_precision(self):
        rows = conformations(300, 7, noise=1e-3)
        fit = self.same_everywhere(rows, "-k", 40, "--first-row", 1, "--metric", "rmsd")
        self.assertAlmostEqual(fit["radius"] / farthest_first(rows, 40, "rmsd")[2].max(), 1, 2)

    def test_rmsd_of_awkward_shapes_matches_kabsch(self):
        random = np.random.default_rng(3)
        tetrahedron = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1.0]])
        line = np.outer([0, 1, 2, 5], [1, 0, 0.0])
        flat = random.normal(size=(4, 3)) * [1, 1, 0]
        for a, b in ((tetrahedron, -tetrahedron), (line, 1.001 * line), (line, flat), (flat, -flat),
                     (line, line), (0 * line, flat), (line[:2], flat[:2]), (line[:1], flat[:1])):
            rows = tumbled(np.array([a, b]), random)
            for unit in (1, 1e30):
                radius = self.cover(rows * unit, "-k", 1, "--metric", "rmsd")["radius"] / unit
                self.assertAlmostEqual(radius, kabsch(rows, rows[0])[1], delta=1e-6)

    def test_rmsd_models_and_scores(self):
        rows = conformations(150, 7)
        fit = self.cover(rows, "-k", "4:6", "--metric", "rmsd", "--first-row", 1, "--model", "m")
        best, k = max((silhouette(rows, farthest_first(rows, k, "rmsd")[1], "rmsd"), k)
                      for k in (4, 5, 6))
        self.assertEqual(fit["k"], k)
        self.assertAlmostEqual(fit["scores"]["silhouette"], best, 5)
        np.save("turned.npy", tumbled(rows.reshape(150, 7, 3), np.random.default_rng(4)))
        for engine in ENGINES:
            self.need(engine)
            self.glcluster("predict", "m", "turned.npy", "--engine", engine, "--labels", "new.npy")
            self.assertEqual(np.load("new.npy").tolist(), fit["labels"])

    def test_a_radius_ends_the_run(self):
        rows = [[0], [1], [4], [8]]
        for radius, centers in ((8, [1]), (4, [1, 4]), (3.9, [1, 4, 3]), (0, [1, 4, 3, 2])):
            fit = self.cover(rows, "--radius", radius, "--first-row", 1)
            self.assertEqual((fit["center_rows"], fit["converged"]), (centers, True))
        fit = self.cover(rows, "--radius", 1, "-k", 2, "--first-row", 1)
        self.assertEqual((fit["radius"], fit["converged"]), (4, False))
        self.assertIn("radius is still 4", fit["warnings"])

    def test_copies_are_never_two_centers(self):
        for metric in ("euclidean", "cosine", "pearson", "rmsd"):
            fit = self.cover([[7, 1, 3], [7, 1, 3], [9, 2, 11]], "-k", 3, "--metric", metric)
            self.assertEqual(fit["k"], 1 if metric == "rmsd" else 2)
            self.assertIn("distinct", fit["warnings"])

    def test_rows_keep_their_numbers_among_dropped_ones(self):
        rows = [[np.nan, 1], [0, 1], [np.nan, 1], [np.nan, 1], [3, 1], [100, 0], [9, 1]]
        options = ["-k", 2, "--missing", "drop", "--weights", 2]
        fit = self.cover(rows, *options, "--first-row", 5)
        self.assertEqual((fit["center_rows"], fit["radius"]), ([5, 7], 3))
        self.assertEqual(fit["labels"], [-1, 0, -1, -1, 0, 1, 1])
        for first, words in ((3, "was dropped"), (6, "weight 0"), (8, "1..7")):
            self.refuses(["kcenters", "x.npy", "--engine", "cpu", *options, "--first-row", first],
                         2,
                         words)

    def test_refusals(self):
        self.write("x.csv", "1,2,3,4\n4,3,2,1\n")
        rmsd = ["-k", 1, "--metric", "rmsd"]
        for arguments, words in (([], "--radius"), (["-k", 3], "1..2"), (rmsd, "x, y and z"),
                                 (["-k", "1:2", "--radius", 1], "range"),
                                 ([*rmsd, "--ignore", 4, "--scale", "zscore"], "--scale"),
                                 ([*rmsd, "--ignore", 4, "--shift", "1,2,3"], "--shift")):
            self.refuses(["kcenters", "x.csv", "--engine", "cpu", *arguments], 2, words)

    def test_rows_beyond_the_gpu_memory(self):
        self.need("compute")
        rows = np.random.default_rng(2).integers(6, size=(40000, 8)).astype("f4")
        rows[[10, 39000]] = 50  # a tie between a row that stays on the GPU and one that does not
        rows[39500] = -40
        np.save("big.npy", rows)
        job = ["kcenters", "big.npy", "-k", 12, "--json", "--sample", 100, "--engine"]
        whole = json.loads(self.glcluster(*job, "cpu").stdout)
        streamed = json.loads(self.glcluster(*job, "compute", "--memory", "1M").stdout)
        for key in ("center_indices", "radius", "inertia", "hash"):
            self.assertEqual(streamed[key], whole[key])
        self.assertEqual(streamed["center_indices"][1:3], [10, 39500])


if __name__ == "__main__":
    main()
