"""cast, against Ben-Dor's method on a full matrix of float64 similarities."""

import json
import zlib

import numpy as np
from distances import DISTANCES
from support import ENGINES, CommandTest, main


def full_matrix_cast(similarity, threshold):
    """Returns the labels and the number of removals."""
    labels, removals = np.full(len(similarity), -1), 0
    while (labels < 0).any():
        free, members = labels < 0, np.zeros(len(labels), bool)
        affinity, changed = np.zeros(len(labels)), True
        while changed:
            changed = False
            best = np.where(free, affinity, -np.inf).argmax()
            if free[best] and affinity[best] >= threshold * members.sum():
                free[best], members[best], changed = False, True, True
                affinity += similarity[best]
            worst = np.where(members, affinity, np.inf).argmin()
            if affinity[worst] < threshold * members.sum():
                free[worst], members[worst], changed = True, False, True
                affinity -= similarity[worst]
                removals += 1
        labels[members] = labels.max() + 1
    return labels, removals


class CastTest(CommandTest):
    def cast(self, *arguments, engine="cpu"):
        self.need(engine)
        done = self.glcluster("cast", *arguments, "--engine", engine, "--labels", "labels.npy",
                              "--json")
        return json.loads(done.stdout), np.load("labels.npy")

    def check(self, rows, metric, limit, engines=("cpu",)):
        np.save("rows.npy", rows)
        similar = metric in ("pearson", "cosine")
        if metric == "pearson":
            similarity = np.corrcoef(rows)
        else:
            similarity = 1 - np.array([DISTANCES[metric](rows, row) for row in rows])
        expected, removals = full_matrix_cast(similarity, limit if similar else 1 - limit)
        hashes = set()
        for engine in engines:
            report, labels = self.cast("rows.npy", "--metric", metric,
                                       "--threshold" if similar else "--radius", limit,
                                       engine=engine)
            np.testing.assert_array_equal(labels, expected, f"{metric} on {engine}")
            self.assertEqual((report["additions"], report["removals"]),
                             (len(rows) + removals, removals))
            hashes.add(report["hash"])
        self.assertEqual(len(hashes), 1)
        return report["k"], removals

    def test_every_metric(self):
        rows = np.random.default_rng(1).normal(size=(300, 5))
        for metric, limit in (("pearson", 0.5), ("cosine", 0.5), ("euclidean", 2.3),
                              ("manhattan", 4), ("chebyshev", 1.6)):
            engines = ENGINES if metric in ("pearson", "euclidean") else ("cpu",)
            self.assertGreater(self.check(rows, metric, limit, engines)[1], 0)

    def test_later_rounds_and_sums_beyond_a_word(self):
        rows = np.random.default_rng(2).normal(size=(1400, 5))
        self.check(rows, "euclidean", 3.2, ("cpu", "compute"))

    def test_ties_go_to_the_lowest_row(self):
        rows = np.random.default_rng(3).integers(6, size=(600, 2)).astype(float)
        self.check(rows, "manhattan", 2, ENGINES)

    def test_any_unit(self):
        rows = np.random.default_rng(1).normal(size=(100, 3))
        np.save("plain.npy", rows)
        expected = self.cast("plain.npy", "--radius", 1.5)[1]
        for unit in (2.0 ** -100, 2.0 ** 100):
            np.save("far.npy", rows * unit)
            np.testing.assert_array_equal(self.cast("far.npy", "--radius", 1.5 * unit)[1], expected)

    def test_genes(self):
        cho = np.loadtxt(self.data("genes/cho.txt"))[:, 2:]
        iyer = np.loadtxt(self.data("genes/iyer.txt"))[:, 2:]
        spellman = np.loadtxt(self.data("genes/Spellman.csv.gz"), delimiter=",", skiprows=1)
        found = [self.check(cho, "pearson", 0.6), self.check(iyer, "pearson", 0.8),
                 self.check(spellman[:, 1:].T.copy(), "pearson", 0.5)]
        self.assertEqual(found, [(46, 10), (94, 46), (242, 737)])

    def test_shapes_and_letters(self):
        shapes = np.loadtxt(self.data("benchmark/aggregation.arff"), delimiter=",",
                            comments=("@", "%"), usecols=(0, 1))
        s1 = np.loadtxt(self.data("benchmark/s1.data.gz"))[::3]
        letters = np.loadtxt(self.data("classic/letter-recognition.data"), delimiter=",",
                             usecols=range(1, 17), max_rows=2000)
        found = [self.check(shapes, "euclidean", 7), self.check(s1, "euclidean", 1e5),
                 self.check(letters, "manhattan", 28)]
        self.assertEqual(found, [(10, 60), (36, 9), (69, 199)])

    def test_all_letters(self):
        """The values are full_matrix_cast's, which takes too long to run here."""
        report, labels = self.cast(self.data("classic/letter-recognition.data"), "--radius", 28,
                                   "--metric", "manhattan")
        self.assertEqual((report["k"], report["removals"], zlib.crc32(labels.tobytes())),
                         (108, 4902, 2406185711))

    def test_a_constant_row_is_left_out(self):
        self.write("a.csv", "1,2,3\n5,5,5\n2,4,7\n3,2,1\n")
        report, labels = self.cast("a.csv")
        self.assertEqual((labels.tolist(), report["dropped"]), ([0, -1, 0, 1], 1))
        self.assertIn("1 row with only equal values, labelled -1",
                      self.glcluster("cast", "a.csv", "--engine", "cpu").stdout)
        self.write("b.csv", "5,5,5\n1,1,1\n")
        self.refuses(["cast", "b.csv", "--engine", "cpu"], 1, "constant")

    def test_the_strictest_limits_join_only_copies(self):
        np.save("a.npy", np.tile(np.random.default_rng(4).normal(size=(40, 7)), (3, 1)))
        for limit in (("--threshold", 1), ("--radius", 0)):
            self.assertEqual(self.cast("a.npy", *limit)[1].tolist(), list(range(40)) * 3)
        self.assertEqual(self.cast("a.npy", "--radius", 1e300)[0]["k"], 1)
        self.assertEqual(self.cast(self.write("one.csv", "1,2,4\n"))[0]["k"], 1)

    def test_refusals(self):
        self.write("a.csv", "x,y,z,w\n1,2,3,1\n2,4,7,2\n")
        for options, word in ((["--threshold", 1.5], "0 to 1"),
                              (["--threshold", 0.5, "--radius", 1], "not both"),
                              (["--metric", "manhattan"], "--radius"),
                              (["--metric", "cosine", "--radius", 1], "--threshold"),
                              (["--metric", "rmsd", "--radius", 1, "--ignore", "w"], "rmsd"),
                              (["--weights", "w"], "weights")):
            self.refuses(["cast", "a.csv", "--engine", "cpu", *options], 2, word)


if __name__ == "__main__":
    main()
