"""The options and JSON keys that commands share mean the same in each."""

import json

import numpy as np
from support import CommandTest, main

FITS = {"kmeans": "-k 2", "fcm": "-k 2", "gmm": "-k 2", "kmedoids": "-k 2", "kcenters": "-k 2",
        "som": "-k 2 --last-width 0", "dbscan": "--eps 2", "stream": "-k 2", "hac": "-k 2",
        "hdbscan": "", "cast": "--radius 3"}
UNWEIGHTED = ("hac", "hdbscan", "cast", "neighbors")
DROPPED = [3, 7]  # a row with a missing value, and an empty one
WEIGHTLESS = 10


class Agreement(CommandTest):
    def setUp(self):
        super().setUp()
        self.rows = np.random.RandomState(1).uniform(size=(40, 2))
        self.rows[1::2] += 20
        self.weights = 1. + np.arange(40) % 3
        self.save()

    def save(self):
        lines = [f"{x:.17g},{y:.17g},{w}" for (x, y), w in zip(self.rows, self.weights)]
        lines[DROPPED[0]], lines[DROPPED[1]] = "NA,1,1", ",,"
        self.write("t.csv", "x,y,w\n" + "\n".join(lines) + "\n")

    def run_on_table(self, name, arguments):
        weights = "--ignore" if name in UNWEIGHTED else "--weights"
        return self.glcluster(name, "t.csv", *arguments.split(), weights, "w", "--missing", "drop",
                              "--engine", "cpu")

    def check_input(self, report):
        self.assertEqual(
            [report[key] for key in ("n", "d", "k", "dropped", "columns", "left_out", "engine")],
            [40, 2, 2, len(DROPPED), ["x", "y"], ["w"], "cpu"])
        self.assertEqual(max(report["seconds"], key=report["seconds"].get), "total")

    def test_every_fit_describes_its_labels_in_the_same_way(self):
        for name, arguments in FITS.items():
            with self.subTest(name):
                fit = json.loads(self.run_on_table(
                    name, f"{arguments} --json --quiet --labels l.npy --centers c.npy").stdout)
                self.check_input(fit)
                labels = np.load("l.npy").ravel()
                kept = labels >= 0
                self.assertEqual(list(np.flatnonzero(~kept)), DROPPED)
                self.assertEqual(fit["sizes"], list(np.bincount(labels[kept])))
                self.assertEqual(fit["centers"], np.load("c.npy").tolist())
                squares = ((self.rows - np.load("c.npy")[labels]) ** 2).sum(axis=1)
                weights = 1 if name in UNWEIGHTED else self.weights
                self.assertAlmostEqual(fit["inertia"], (weights * squares)[kept].sum(), places=3)
                if "center_indices" in fit:
                    np.testing.assert_allclose(self.rows[fit["center_indices"]], fit["centers"],
                                               atol=1e-5)

    def test_standard_output_quiet_and_threads(self):
        for name, arguments in FITS.items():
            with self.subTest(name):
                loud = self.run_on_table(name, f"{arguments} --labels - --seed 3 --threads 1")
                quiet = self.run_on_table(name, f"{arguments} --labels - --seed 3 --threads 2 -q")
                self.assertEqual(len(loud.stdout.split()), 40)
                self.assertEqual(loud.stdout, quiet.stdout)
                self.assertIn("Engine ", loud.stderr)
                self.assertEqual(quiet.stderr, "")

    def test_predict_score_and_neighbors_agree_with_the_fit(self):
        fit = json.loads(self.run_on_table("kmeans", "-k 2 --json --model m --labels l.csv").stdout)
        predicted = json.loads(self.glcluster("predict", "m", "t.csv", "--json", "--labels",
                                              "p.csv", "--engine", "cpu").stdout)
        scored = json.loads(self.run_on_table("score", "l.csv --json").stdout)
        near = json.loads(self.run_on_table("neighbors", "-k 2 --json --indices i.npy").stdout)
        for report in (predicted, scored, near):
            self.check_input(report)
        self.assertEqual((self.read("p.csv"), predicted["sizes"]),
                         (self.read("l.csv"), fit["sizes"]))
        self.assertAlmostEqual(scored["scores"]["inertia"], fit["inertia"], places=4)
        distances = np.linalg.norm(self.rows[:, None] - self.rows, axis=2)
        distances[:, DROPPED] = np.inf
        expected = distances.argsort(axis=1)[:, 1:3]
        expected[DROPPED] = -1
        np.testing.assert_array_equal(np.load("i.npy"), expected)

    def test_a_row_of_weight_zero_is_labelled_except_by_a_stream(self):
        self.weights[WEIGHTLESS] = 0
        self.save()
        for name in FITS.keys() - UNWEIGHTED:
            with self.subTest(name):
                fit = json.loads(
                    self.run_on_table(name, f"{FITS[name]} --json --labels l.npy").stdout)
                labels = np.load("l.npy").ravel()
                self.assertEqual(labels[WEIGHTLESS], -1 if name == "stream" else labels[0])
                self.assertEqual(fit["dropped"], (labels < 0).sum())


if __name__ == "__main__":
    main()
