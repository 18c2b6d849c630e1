"""glcluster som."""

import json
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy as np
from support import ENGINES, CommandTest, main

DATASETS = Path(__file__).resolve().parents[2] / "datasets"
IRIS = DATASETS / "iris.csv"
ROWS = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4))
WINE = np.loadtxt(DATASETS / "wine.csv", delimiter=",", skiprows=1, usecols=range(13))
SCHEDULE = ("--grid", "4x5", "--epochs", 12, "--first-width", 2, "--last-width", 0.75)

# MiniSom 2.3.6, train_batch_offline at learning rate 1 with SCHEDULE, from every seventh row: the
# quantization error, the rows in topographic error, and the first row of distance_map("mean").
MINISOM = [
    (ROWS, "rectangular", 0.4059103939, 5, [0.275741, 0.689094, 0.705107, 0.339982]),
    (ROWS, "hexagonal", 0.4244074857, 12, [0.827217, 1, 0.510717, 0.31291]),
    (WINE, "rectangular", 31.71368130, 32, [0.581247, 0.935673, 0.947864, 0.992518]),
    (WINE, "hexagonal", 33.24033058, 20, [0.644972, 0.628133, 0.478003, 0.342833]),
]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def batch_map(rows, weights, nodes, metric):
    """SCHEDULE on a rectangular grid, row by row in float64: the nodes, and the two errors."""
    angular = metric in ("cosine", "pearson")
    if metric == "pearson":
        rows, nodes = (x - x.mean(axis=1, keepdims=True) for x in (rows, nodes))
    if angular:
        rows, nodes = unit(rows), unit(nodes)

    def distances():
        order = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}.get(metric)
        return 1 - rows @ nodes.T if angular else np.linalg.norm(rows[:, None] - nodes, order, 2)

    places = np.stack(np.divmod(np.arange(20), 4), axis=1)
    squares = np.square(places[:, None] - places).sum(axis=2)
    for width in np.linspace(2, 0.75, 12):
        pull = np.exp(-squares[:, distances().argmin(axis=1)] / (2 * width**2)) * weights
        nodes = unit(pull @ rows) if angular else pull @ rows / pull.sum(axis=1, keepdims=True)
    first, second = distances().argsort(axis=1).T[:2]
    return (nodes, np.average(distances().min(axis=1), weights=weights),
            np.average(squares[first, second] > 2, weights=weights))


class Som(CommandTest):
    def som(self, *arguments, engine="cpu"):
        return json.loads(self.glcluster("som", *arguments, "--engine", engine, "--json").stdout)

    def test_against_minisom(self):
        for rows, topology, quantization, apart, heights in MINISOM:
            np.save("rows.npy", rows)
            np.save("start.npy", rows[::7][:20])
            fit = self.som("rows.npy", *SCHEDULE, "--topology", topology, "--init", "start.npy",
                           "--u-matrix", "u.npy")
            self.assertEqual(fit["grid"], {"columns": 4, "rows": 5, "topology": topology})
            self.assertAlmostEqual(fit["quantization_error"] / quantization, 1, delta=1e-6)
            self.assertAlmostEqual(fit["topographic_error"] * len(rows), apart)
            u_matrix = np.load("u.npy")
            np.testing.assert_allclose(u_matrix[0] / u_matrix.max(), heights, atol=1e-5)

    def test_metrics_and_weights_against_float64(self):
        random = np.random.default_rng(1)
        rows, weights = random.normal(size=(200, 5)), random.integers(0, 4, 200)
        np.save("rows.npy", np.column_stack([rows, weights]))
        np.save("start.npy", rows[:20])
        for metric in ("euclidean", "manhattan", "chebyshev", "cosine", "pearson"):
            with self.subTest(metric):
                fit = self.som("rows.npy", *SCHEDULE, "--weights", 6, "--metric", metric,
                               "--init", "start.npy", "--centers", "nodes.npy")
                nodes, quantization, topographic = batch_map(rows, weights, rows[:20], metric)
                np.testing.assert_allclose(np.load("nodes.npy"), nodes, atol=1e-6)
                self.assertAlmostEqual(fit["quantization_error"], quantization, delta=1e-6)
                self.assertAlmostEqual(fit["topographic_error"], topographic)

    def test_same_bits_with_and_without_pruning(self):
        random = np.random.default_rng(2)
        np.save("rows.npy", random.normal(size=(40000, 6)).astype(np.float32))
        fits = set()
        for engine, prune in [("cpu", "off")] + [(engine, "on") for engine in ENGINES]:
            self.need(engine)
            fit = self.som("rows.npy", "--grid", "7x5", "--topology", "hexagonal", "--epochs", 4,
                           "--prune", prune, engine=engine)
            fits.add((fit["hash"], fit["quantization_error"], fit["topographic_error"]))
        self.assertEqual(len(fits), 1)

    def test_width_zero_is_kmeans(self):
        fit = self.som(IRIS, "-k", 3, "--init", "first", "--first-width", 1e-9, "--last-width", 0)
        lloyd = self.fit(IRIS, "-k", 3, "--init", "first", "--tol", 0)
        self.assertEqual(fit["sizes"], lloyd["sizes"])
        self.assertAlmostEqual(fit["inertia"], lloyd["inertia"], delta=1e-4)

    def test_errors_are_in_the_inputs_units(self):
        fits = []
        for factor in (1, 2.0**200):
            np.save("rows.npy", ROWS * factor)
            fit = self.som("rows.npy", "--grid", "2x1", "--u-matrix", "u.npy")
            fits.append([fit["quantization_error"] / factor, np.load("u.npy")[0, 0] / factor])
        np.testing.assert_allclose(*fits, rtol=1e-5)

    def test_more_nodes_than_rows_and_one_node(self):
        self.write("a.csv", "x\n7\n7\n9\n")
        fit = self.som("a.csv", "--centers", "nodes.npy")
        self.assertEqual((fit["k"], sorted(fit["sizes"])[-3:]), (100, [0, 1, 2]))
        self.assertEqual((np.load("nodes.npy").min(), np.load("nodes.npy").max()), (7, 9))
        fit = self.som("a.csv", "--grid", "1X1", "--plot", "one.svg")
        self.assertAlmostEqual(fit["quantization_error"], 8 / 9, delta=1e-6)
        self.assertEqual(fit["topographic_error"], 0)

    def test_k_restarts_and_ranges(self):
        once = self.som(IRIS, "-k", 12)
        self.assertEqual((once["grid"]["columns"], once["grid"]["rows"]), (4, 3))
        self.assertLess(self.som(IRIS, "-k", 12, "--restarts", 8)["inertia"], once["inertia"])
        self.assertEqual([step["k"] for step in self.som(IRIS, "-k", "2:4")["sweep"]], [2, 3, 4])

    def test_model_and_plot(self):
        self.write("a<b.csv", IRIS.read_text() + ",1,1,1,setosa\n")
        self.som("a<b.csv", "--missing", "drop", "--scale", "zscore", "--labels", "fit.csv",
                 "--model", "m", "--plot", "map.svg")
        labels = self.glcluster("predict", "m", "a<b.csv", "--engine", "cpu").stdout
        self.assertEqual(labels, self.read("fit.csv"))
        self.assertEqual(labels.split()[-1], "-1")
        text = "".join(ElementTree.parse("map.svg").getroot().itertext())
        self.assertIn("a<b.csv", text)
        self.assertIn("U-matrix of 10 x 10 nodes", text)
        self.refuses(["predict", "m", IRIS, "--engine", "cpu", "--memberships", "u.csv"], 2,
                     "fcm or gmm")

    def test_a_small_grid_gets_a_note_whose_cure_works(self):
        places = 10 * np.stack(np.divmod(np.arange(120) % 6, 2), axis=1)
        np.save("x.npy", places + np.random.default_rng(0).normal(size=places.shape))
        som = ["som", "x.npy", "--engine", "cpu", "--json"]
        self.assertIn("--last-width 0.5", self.glcluster(*som, "-k", 6).stderr)
        self.assertNotIn("--last-width", self.glcluster(*som).stderr)
        cured = self.glcluster(*som, "-k", 6, "--last-width", 0.5)
        self.assertNotIn("--last-width", cured.stderr)
        self.assertEqual(json.loads(cured.stdout)["sizes"], [20] * 6)

    def test_refusals(self):
        som = ["som", IRIS, "--engine", "cpu"]
        for grid in ("4", "0x3", "3x", "3x3x3", "300x300", "4294967296x4294967296"):
            self.refuses([*som, "--grid", grid], 2, "--grid", "12x8")
        self.refuses([*som, "--grid", "2x2", "-k", 4], 2, "--grid and -k")
        self.refuses([*som, "--first-width", 0.5], 2, "grow from 0.5 to 1")
        self.refuses([*som, "--columns", "1-3", "--metric", "rmsd"], 2, "kcenters")
        np.save("start.npy", ROWS[:5])
        self.refuses([*som, "--grid", "2x2", "--init", "start.npy"], 2, "5 rows")


if __name__ == "__main__":
    main()
