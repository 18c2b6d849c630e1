"""`glcluster generate`."""

import numpy as np
from support import CommandTest, main


class Generate(CommandTest):
    def generate(self, *arguments):
        self.glcluster("generate", *arguments, "-o", "rows.npy", "--labels", "labels.npy")
        return np.load("rows.npy"), np.load("labels.npy")

    def test_a_mixture_with_its_true_labels(self):
        rows, labels = self.generate("-n", 400000, "-d", 3, "-k", 4, "--sigma", 0.02)
        self.assertEqual((rows.dtype, rows.shape), (np.float32, (400000, 3)))
        self.assertEqual(set(labels[:100]), {0, 1, 2, 3})
        for cluster in range(4):
            cloud = rows[labels == cluster].astype(np.float64)
            np.testing.assert_allclose(len(cloud), 100000, rtol=0.02)
            np.testing.assert_allclose(cloud.std(axis=0), 0.02, rtol=0.02)
            np.testing.assert_allclose(cloud.mean(axis=0), 0.5, atol=0.501)
        self.assertEqual(len(np.unique(rows.view("V12"))), len(rows), "a piece was repeated")

    def test_uniform_noise(self):
        rows, labels = self.generate("-n", 20000, "--distribution", "uniform")
        self.assertEqual(set(labels), {-1})
        np.testing.assert_allclose(np.quantile(rows, [0, 0.25, 0.5, 1]), [0, 0.25, 0.5, 1],
                                   atol=0.01)

    def test_csv_holds_the_same_floats_as_npy(self):
        for shape in (["-n", 40000, "-d", 7], ["--sigma", 1e3], ["--sigma", 1e9, "-d", 9]):
            rows, labels = self.generate(*shape)
            text = self.glcluster("generate", *shape, "--labels", "labels.csv").stdout
            expected = [",".join("%.9g" % value for value in row) for row in rows.tolist()]
            self.assertTrue(text.splitlines() == expected, shape)
            np.testing.assert_array_equal(np.loadtxt("labels.csv", int), labels)

    def test_the_seed_decides_and_the_threads_do_not(self):
        def text(*arguments):
            return self.glcluster("generate", "-n", 30000, *arguments).stdout
        self.assertTrue(text("--threads", 1) == text("--threads", 3, "--seed", 0))
        self.assertTrue(text() != text("--seed", 1))

    def test_shapes(self):
        for name, d, k in [("kdd", 34, 23), ("narrow", 8, 32), ("paper", 28, 128),
                           ("wide", 2048, 128), ("index", 128, 1024)]:
            self.assertEqual(self.glcluster("generate", "--shape", name, "-n", 9).stdout,
                             self.glcluster("generate", "-d", d, "-k", k, "-n", 9).stdout)
        rows, labels = self.generate("--shape", "kdd", "-d", 1, "-k", 2)
        self.assertEqual((rows.shape, labels.max()), ((494021, 1), 1))

    def test_summary(self):
        self.assertIn("1,000 rows of 2 columns", self.glcluster("generate", "-o", "a.csv").stdout)
        self.assertEqual(self.glcluster("generate", "-o", "a.csv", "--quiet").stdout, "")

    def test_drift_draws_new_means(self):
        self.glcluster("generate", "-n", 25, "-k", 1, "--sigma", 0, "--drift", 10, "-o", "x.npy")
        moves = np.diff(np.load("x.npy"), axis=0).any(axis=1)
        self.assertEqual(np.flatnonzero(moves).tolist(), [9, 19])

    def test_npy_on_standard_output(self):
        self.glcluster("generate", "-o", "named.npy")
        with open("piped", "wb") as piped:
            self.glcluster("generate", "--npy", stdout=piped)
        self.assertEqual(self.files()["piped"], self.files()["named.npy"])

    def test_endless_rows_need_a_pipe(self):
        self.refuses(["generate", "--endless", "-o", "x.npy"], 2, "fill the disk")
        self.refuses(["generate", "--endless", "-n", 5], 2, "-n")


if __name__ == "__main__":
    main()
