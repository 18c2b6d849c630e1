"""dbscan, against the paper's algorithm in float64 and against scikit-learn's labels."""

import json
import zlib
from pathlib import Path

import numpy as np
from distances import DISTANCES
from support import ENGINES, CommandTest, main

# scikit-learn's DBSCAN in float64: clusters, core rows, and the CRC-32 of its labels as int32.
EXPECTED = [
    ("benchmark/aggregation.arff", "1-2", "euclidean", 1.52, 8, 7, 688, 0xADB4ABA0),
    ("benchmark/cluto-t4-8k.arff", "1-2", "euclidean", 10, 20, 6, 6345, 0x5BF0986E),
    ("benchmark/cluto-t7-10k.arff", "1-2", "euclidean", 10, 12, 10, 8578, 0x3BD83127),
    ("benchmark/s1.data.gz", "1-2", "euclidean", 25000, 20, 15, 4070, 0x4DE4D8F5),
    ("genes/cho.txt", "3-18", "euclidean", 1.1, 4, 4, 147, 0xBF44C7B3),
    ("genes/cho.txt", "3-18", "pearson", 0.1, 5, 5, 109, 0xCA28F2C2),
    ("genes/iyer.txt", "3-14", "cosine", 0.01, 4, 8, 202, 0x6E684355),
    ("classic/letter-recognition.data", "2-17", "euclidean", 3, 5, 152, 15187, 0x5093B73B),
    ("classic/letter-recognition.data", "2-17", "euclidean", 2, 10, 135, 3456, 0x83542DBE),
]


def haversine(rows, row):
    (lat, lon), (lat0, lon0) = np.radians(rows.T), np.radians(row)
    half = np.sin((lat - lat0) / 2)**2 + np.cos(lat) * np.cos(lat0) * np.sin((lon - lon0) / 2)**2
    return 2 * 6371.0088 * np.arcsin(np.sqrt(half))


def pairwise(rows, metric="euclidean"):
    distance = haversine if metric == "haversine" else DISTANCES[metric]
    return np.array([distance(rows, row) for row in rows])


def grow_clusters(near, min_points, weights=1):
    """The labels and the number of core rows."""
    core = (near * weights).sum(axis=1) >= min_points
    labels = np.full(len(near), -1)
    for first in np.flatnonzero(core):
        if labels[first] >= 0:
            continue
        cluster, seeds = labels.max() + 1, [first]
        while seeds:
            reached = np.flatnonzero(near[seeds.pop()] & (labels < 0))
            labels[reached] = cluster
            seeds.extend(reached[core[reached]])
    return labels.tolist(), core.sum()


def blobs(n, d):
    random = np.random.default_rng(d)
    return 4 * random.normal(size=(6, d))[random.integers(6, size=n)] + random.normal(size=(n, d))


class Dbscan(CommandTest):
    def dbscan(self, source, *options, engine="cpu"):
        if isinstance(source, np.ndarray):
            np.save("rows.npy", source)
            source = "rows.npy"
        done = self.glcluster("dbscan", source, "--engine", engine, "--labels", "labels.npy",
                              "--json", *options)
        return json.loads(done.stdout), np.load("labels.npy")

    def check(self, rows, eps, min_points, metric="euclidean", engines=ENGINES):
        expected, core = grow_clusters(pairwise(rows, metric) <= eps, min_points)
        self.assertTrue(0 < core < len(rows))
        reports = []
        for engine in engines:
            self.need(engine)
            report, labels = self.dbscan(rows, "--eps", eps, "--min-points", min_points,
                                         "--metric", metric, engine=engine)
            self.assertEqual((labels.tolist(), report["core"]), (expected, core), engine)
            self.assertEqual(report["noise"], expected.count(-1))
            reports.append(report)
        self.assertEqual(len({(report["hash"], report["inertia"]) for report in reports}), 1)
        return reports[0]

    def test_the_summary_says_that_scores_leave_noise_out(self):
        self.write("in.csv", "x,kind\n0,a\n0.1,a\n5,b\n5.1,b\n20,a\n")
        job = ("dbscan", "in.csv", "--engine", "cpu", "--min-points", 2, "--truth", "kind", "--eps")
        self.assertIn("leave out 1 row", self.glcluster(*job, 1).stdout)
        self.assertNotIn("leave out", self.glcluster(*job, 30).stdout)

    def test_every_metric_on_every_engine(self):
        for metric, d in (("euclidean", 21), ("manhattan", 3), ("chebyshev", 3), ("cosine", 5)):
            with self.subTest(metric):
                rows = blobs(701, d)
                self.check(rows, np.quantile(pairwise(rows, metric), 0.0071), 5, metric)

    def test_pairs_exactly_at_eps_are_neighbors(self):
        rows = np.random.default_rng(0).integers(24, size=(900, 3)).astype(float)
        for eps in (2, 3**0.5):
            self.check(rows, eps, 4)

    def test_pairs_just_beyond_eps_are_not(self):
        for engine in ENGINES:
            self.need(engine)
            rows = np.array([[0, 0, 0], [1 + 2.0**-22, 0, 0], [0, 1, 0]])
            _, labels = self.dbscan(rows, "--eps", 1, "--min-points", 2, engine=engine)
            self.assertEqual(labels.tolist(), [0, -1, 0])

    def test_pairs_that_outgrow_their_room_are_measured_again(self):
        rows = np.random.default_rng(0).normal(size=(1500, 3))
        self.assertEqual(self.check(rows, 2, 950)["iterations"], 3)

    def test_a_shared_border_row_joins_the_first_cluster(self):
        rows = np.array([[0, 4, 3, 4, 2, -4, -3, -4, -2]], dtype=float).T
        for order in (rows, -rows):
            report, labels = self.dbscan(order, "--eps", 2, "--min-points", 4)
            self.assertEqual(labels.tolist(), [0, 0, 0, 0, 0, 1, 1, 1, 1])
            self.assertEqual(report["border"], 1)

    def test_weights_and_means(self):
        rows, weights = blobs(600, 2), np.random.default_rng(0).integers(7, size=600) / 2
        expected, core = grow_clusters(pairwise(rows) <= 0.5, 9, weights)
        report, labels = self.dbscan(np.c_[rows, weights], "--weights", 3, "--eps", 0.5,
                                     "--min-points", 9, "--centers", "centers.npy")
        self.assertEqual((labels.tolist(), report["core"]), (expected, core))
        means = np.array([np.average(rows[labels == c], 0, weights[labels == c])
                          for c in range(report["k"])])
        np.testing.assert_allclose(np.load("centers.npy"), means, atol=1e-5)
        inertia = (weights * np.square(rows - means[labels]).sum(axis=1))[labels >= 0].sum()
        self.assertAlmostEqual(report["inertia"] / inertia, 1, 5)

    def test_haversine_across_the_date_line_and_the_pole(self):
        random = np.random.default_rng(1)
        pacific = np.c_[random.normal(-17, 1, 200), random.normal(0, 1, 200) % 360 - 180]
        arctic = np.c_[90 - random.exponential(1, 200), random.uniform(-180, 180, 200)]
        report = self.check(np.r_[pacific, arctic], 40, 5, "haversine")
        self.assertEqual(report["metric"], "haversine")

    def test_places_get_no_advice_to_scale(self):
        self.write("rows.csv", "lat,lon\n0,179.999\n1,-179.999\n")
        for metric, advised in (("euclidean", True), ("haversine", False)):
            done = self.glcluster("dbscan", "rows.csv", "--engine", "cpu", "--eps", 1,
                                  "--metric", metric)
            self.assertEqual("--scale" in done.stderr, advised)

    def test_the_k_distance_legend_is_whole(self):
        self.dbscan(np.ones((9, 2)), "--eps", 1.23456e-5, "--k-distances", "knee.svg")
        self.assertIn("eps 1.23456e-05: about 100% core<", self.read("knee.svg"))

    def test_large_offsets_and_odd_units(self):
        for rows, eps in (([500000, 500001, 500009], 2), ([0, 1e-25, 9e-25], 2e-25)):
            _, labels = self.dbscan(np.array([rows], float).T, "--eps", eps, "--min-points", 1)
            self.assertEqual(labels.tolist(), [0, 0, 1])

    def test_identical_rows_take_one_pass(self):
        report, _ = self.dbscan(np.ones((100_000, 2)), "--eps", 1)
        self.assertEqual((report["sizes"], report["iterations"]), ([100_000], 1))

    def test_all_noise_still_gives_every_output(self):
        self.write("rows.csv", "x,y,kind\n0,0,a\n5,5,b\n,1,a\n")
        options = ("--eps", 1, "--missing", "drop", "--truth", "kind", "--plot", "plot.svg",
                   "--centers", "centers.csv", "--annotate", "annotated.csv")
        report, labels = self.dbscan("rows.csv", *options)
        self.assertEqual((report["k"], report["noise"], labels.tolist()), (0, 2, [-1, -1, -1]))
        summary = self.glcluster("dbscan", "rows.csv", "--engine", "cpu", *options).stdout
        self.assertIn("raise --eps", summary)

    def test_without_eps_the_knee_is_taken(self):
        rows = blobs(700, 2)
        curve = np.sort(np.sort(pairwise(rows))[:, 4])
        knee = curve[np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve)]
        report, _ = self.dbscan(rows, "--k-distances", "knee.svg")
        self.assertTrue(knee <= report["eps"] <= 1.01 * knee)
        self.assertEqual(report["core"], (curve <= report["eps"]).sum())
        self.assertIn("<svg", Path("knee.svg").read_text())

    def test_refusals(self):
        self.write("rows.csv", "u,v,z\n10,50,0\n120,40,0\n")
        run = ("dbscan", "rows.csv", "--engine", "cpu")
        globe = (*run, "--eps", 1, "--metric", "haversine")
        self.refuses(globe, 2, "2 columns")
        self.refuses((*globe, "--ignore", "z"), 1, "row 2", '"u"', "latitude comes first")
        self.refuses((*globe, "--ignore", "z", "--scale", "zscore"), 2, "--scale")
        self.refuses((*run, "--eps", -1), 2, "--eps")
        self.refuses((*run, "--profile", "modern"), 2, "no option --profile")
        self.refuses((*run, "--k-distances", "knee.txt"), 2, "--k-distances")
        self.refuses(run, 1, "--min-points")

    def test_real_data_gets_scikit_learns_labels(self):
        for name, columns, metric, eps, min_points, *expected in EXPECTED:
            with self.subTest(name=name, metric=metric, eps=eps):
                report, labels = self.dbscan(self.data(name), "--columns", columns, "--metric",
                                             metric, "--eps", eps, "--min-points", min_points)
                self.assertEqual([report["k"], report["core"], zlib.crc32(labels.tobytes())],
                                 expected)


if __name__ == "__main__":
    main()
