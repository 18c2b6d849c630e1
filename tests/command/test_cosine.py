"""--metric cosine and --choose."""

import json
from pathlib import Path

import numpy as np
from support import ENGINES, CommandTest, main

IRIS = Path(__file__).resolve().parents[2] / "datasets" / "iris.csv"
ROWS = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4))
COSINE = ("--metric", "cosine")

# Iris, cut into four by sepal length.
# From scikit-learn 1.9.0; the last three from NumPy, in float64.
EXPECTED = {
    "silhouette": -0.03789483773,
    "calinski_harabasz": 74.59331547,
    "davies_bouldin": 9.873685275,
    "dunn": 1.126570263e-05,
    "inertia": 1.327804184,
}


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def spherical_kmeans(rows, k):
    rows = unit(rows)
    centers, labels = rows[:k], None
    while True:
        before, labels = labels, (rows @ centers.T).argmax(axis=1)
        if np.array_equal(before, labels):
            return labels, centers
        centers = unit(np.array([rows[labels == c].sum(axis=0) for c in range(k)]))


class Cosine(CommandTest):
    def test_against_float64_on_every_engine(self):
        labels, centers = spherical_kmeans(ROWS, 3)
        hashes = set()
        for engine in ENGINES:
            self.need(engine)
            hashes.add(self.fit(IRIS, "-k", 3, *COSINE, "--init", "first", "--tol", 0, "--labels",
                                "labels.npy", "--centers", "centers.npy", engine=engine)["hash"])
            np.testing.assert_array_equal(np.load("labels.npy"), labels)
            np.testing.assert_allclose(np.load("centers.npy"), centers, atol=2e-7)
        self.assertEqual(len(hashes), 1)

    def test_scores(self):
        np.save("labels.npy", np.digitize(ROWS[:, 0], [5.25, 5.95, 6.65]))
        done = self.glcluster("score", IRIS, "labels.npy", *COSINE, "--engine", "cpu", "--json")
        scores = json.loads(done.stdout)["scores"]
        for key, value in EXPECTED.items():
            # Dunn rests on one distance near 1e-6, which float32 knows to 1e-7.
            self.assertAlmostEqual(scores[key] / value, 1, delta=0.1 if key == "dunn" else 1e-4,
                                   msg=key)

    def test_dropped_rows_in_fit_and_model(self):
        self.write("a.csv", "x,y\n4,0\n0,0\n0,4\n,3\n2,2\n4,1\n")
        for options, expected in [(("--missing", "drop"), [0, -1, 1, -1, 0, 0]),
                                  (("--missing", "mean"), [0, -1, 1, 1, 0, 0])]:
            done = self.kmeans("a.csv", "-k", 2, *COSINE, "--init", "first", *options, "--labels",
                               "labels.npy", "--model", "m", "--json")
            self.assertIn("has no direction", done.stderr)
            self.assertEqual(json.loads(done.stdout)["dropped"], expected.count(-1))
            self.assertEqual(np.load("labels.npy").tolist(), expected)
            done = self.glcluster("predict", "m", "a.csv", "--engine", "cpu", "--labels", "new.npy")
            self.assertIn("compared by cosine", done.stdout)
            self.assertEqual(np.load("new.npy").tolist(), expected)

    def test_scaling_comes_first(self):
        self.write("a.csv", "x,y,w\n11,10,1\n,5,1\n10,10,0\n9,10,3\n10,11,1\n10,9,0\n")
        self.kmeans("a.csv", "-k", 1, *COSINE, "--scale", "zscore", "--missing", "drop",
                    "--weights", "w", "--labels", "labels.npy", "--centers", "centers.npy")
        self.assertEqual(np.load("labels.npy").tolist(), [0, -1, -1, 0, 0, 0])
        np.testing.assert_allclose(np.load("centers.npy"),
                                   10 + 0.4**0.5 * unit(np.array([[-2, 1]])))

    def test_choose(self):
        """Each criterion wins by its own score, on restarts where the three disagree."""
        found = {name: self.fit(IRIS, "-k", 7, *COSINE, "--restarts", 20, "--choose", name,
                                "--sample", "all")["scores"]
                 for name in ("objective", "dunn", "davies-bouldin")}
        for name, key, sign in [("objective", "inertia", 1), ("dunn", "dunn", -1),
                                ("davies-bouldin", "davies_bouldin", 1)]:
            for other in found.keys() - {name}:
                self.assertLess(sign * found[name][key], sign * found[other][key], (name, other))

    def test_refusals(self):
        self.write("a.csv", "1,2\n0,0\n2,1\n")
        fit = ["kmeans", "a.csv", *COSINE, "--engine", "cpu"]
        self.refuses([*fit, "-k", 3], 2, "1..2", "not all zeros")
        self.refuses([*fit, "--init", self.write("s.csv", "1,1\n0,0\n")], 1, "row 2", "all zeros")
        self.refuses([*fit, "-k", 2, "--shift", "1,1"], 2, "--shift")
        self.refuses(["stream", "a.csv", "-k", 2, *COSINE], 2, "--metric")
        self.need("raster")
        self.refuses([*fit, "-k", 2, "--engine", "raster", "--profile", 2007], 1, "2007")


if __name__ == "__main__":
    main()
