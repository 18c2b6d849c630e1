"""What the options of `glcluster kmeans` do, and what it reports."""

import csv
import gzip
import json

import numpy as np
from support import PAIRS, CommandTest, main

FIRST_TWO = ("-k", 2, "--init", "first")


def noise(n=500, d=3):
    return np.random.default_rng(1).random((n, d), np.float32)


class Results(CommandTest):
    def test_update_on_the_cpu(self):
        path = self.write("in.csv", "".join(f"{i % 7},{i * i % 11}\n" for i in range(50)))
        for engine in ("raster", "cpu", "fastest"):
            self.refuses(["kmeans", path, "-k", 3, "--engine", engine, "--update", "cpu"], 2,
                         "--update", "--engine compute")
        self.need("compute")
        self.assertEqual(self.fit(path, "-k", 3, "--update", "cpu", engine="compute")["hash"],
                         self.fit(path, "-k", 3)["hash"])

    def test_update_in_textures(self):
        path = self.write("in.csv", "".join(f"{i % 7},{i * i % 11}\n" for i in range(50)))
        for engine in ("cpu", "fastest"):
            self.refuses(["kmeans", path, "-k", 3, "--engine", engine, "--update", "gpu"], 2,
                         "--update gpu", "--engine raster")
        for engine in ("raster", "compute"):
            self.need(engine)
            self.assertEqual(self.fit(path, "-k", 3, "--update", "gpu", engine=engine)["hash"],
                             self.fit(path, "-k", 3)["hash"])

    def test_files_agree_with_numpy_and_with_each_other(self):
        rows = noise(40000)
        np.save("in.npy", rows)
        result = self.fit("in.npy", "-k", 12, "--labels", "l.npy", "--centers", "c.NPY")
        self.fit("in.npy", "-k", 12, "--labels", "l.csv", "--centers", "c.csv")
        labels, centers = np.load("l.npy"), np.load("c.NPY")
        self.assertEqual((labels.dtype, labels.shape), (np.int32, (40000,)))
        self.assertEqual((centers.dtype, centers.shape), (np.float64, (12, 3)))
        np.testing.assert_array_equal(np.loadtxt("l.csv", int), labels)
        np.testing.assert_array_equal(np.loadtxt("c.csv", delimiter=","), centers)
        distances = ((rows[:, None] - centers) ** 2).sum(axis=2)
        own = distances[np.arange(len(rows)), labels]
        np.testing.assert_allclose(own, distances.min(axis=1), rtol=1e-6)
        self.assertAlmostEqual(result["inertia"] / own.sum(), 1, delta=1e-6)
        self.assertEqual(result["sizes"], np.bincount(labels).tolist())

    def test_crowded_cells_change_no_label(self):
        """Most rows, and so most centers, are equal or lie in one tight clump."""
        for scale in (0, 1e-6):
            rows = np.random.default_rng(1).standard_normal((270000, 3), np.float32)
            rows[np.arange(len(rows)) % 10 < 7] *= scale
            np.save("in.npy", rows)
            job = ("in.npy", "-k", 256, "--init", "first", "--empty", "keep", "--tol", 0,
                   "--max-iter", 8)
            self.assertEqual(self.fit(*job)["hash"], self.fit(*job, "--prune", "off")["hash"])

    def test_json(self):
        result = self.fit(self.write("in.csv", PAIRS), *FIRST_TWO)
        seconds = result.pop("seconds")
        self.assertRegex(result.pop("hash"), "^[0-9a-f]{16}$")
        self.assertTrue(result.pop("renderer"))
        self.assertGreaterEqual(result.pop("assignments"), 2)
        self.assertEqual([profile["rows"] for profile in result.pop("profiles")], [2, 2])
        self.assertEqual(result, {"n": 4, "d": 2, "k": 2, "columns": ["x", "y"], "dropped": 0,
                                  "streamed_bytes": 0, "ranks": 1,
                                  "left_out": [], "engine": "cpu", "iterations": 2,
                                  "converged": True, "inertia": 4, "sizes": [2, 2],
                                  "centers": [[0, 1], [10, 11]]})
        self.assertLessEqual({"read", "setup", "upload", "init", "fit", "total"}, set(seconds))
        self.assertTrue(all(0 <= part <= seconds["total"] for part in seconds.values()))

    def test_an_inertia_beyond_a_double_is_null(self):
        self.assertIsNone(self.fit(self.write("in.csv", "1e200\n3e200\n"), "-k", 1)["inertia"])

    def test_summary(self):
        self.write("in.csv", "x,kind,y\n0,a,0\n10,b,10\n0,a,2\n10,b,12\n5,c,NA\n")
        done = self.kmeans("in.csv", *FIRST_TWO, "--missing", "drop")
        for pattern in ["in.csv: 5 rows, 2 columns", "Columns +x, y\n", "Dropped +1 row ",
                        "Engine +cpu on ", "2 clusters, inertia 4, converged after 2 iterations",
                        "Time ", r"\n +1 +2 +50% +x 10.0 \(all: 5.00\)\n",
                        "\n +0 +0.0 +1.0\n +1 +10.0 +11.0\n"]:
            self.assertRegex(done.stdout, pattern)
        self.assertRegex(done.stderr, "note: .*kind")
        done = self.kmeans("in.csv", *FIRST_TWO, "--missing", "drop", "--quiet")
        self.assertEqual((done.stdout, done.stderr), ("", ""))

    def test_the_summary_of_a_large_result_stays_short(self):
        np.save("in.npy", noise(200, 300))
        for k in (3, 100):
            summary = self.kmeans("in.npy", "-k", k, "--ignore", "2,9").stdout
            self.assertIn("1, 3-8, 10-300\n", summary)
            self.assertLess(len(summary), 2500)

    def test_names_stay_text(self):
        self.write("in.csv", '=1+1,@a,"say ""b"", c",größe\n1,2,3,4\n')
        self.assertEqual(self.fit("in.csv", "-k", 1, "--centers", "c.csv")["columns"],
                         ["=1+1", "@a", 'say "b", c', "größe"])
        self.assertEqual(list(csv.reader(self.read("c.csv").splitlines())),
                         [["'=1+1", "'@a", 'say "b", c', "größe"], ["1", "2", "3", "4"]])

    def test_names_that_are_not_utf8(self):
        self.write("in.csv", "größe,y\n1,2\n".encode("latin1"))
        self.refuses(["kmeans", "in.csv", "-k", 1, "--json"], 1, "line 1", "--encoding")
        self.assertEqual(self.fit("in.csv", "-k", 1, "--encoding", "latin1")["columns"][0], "größe")


class Input(CommandTest):
    def test_every_way_in_gives_the_same_result(self):
        rows = noise()
        np.save("single.npy", rows)
        np.save("double.npy", rows.astype(np.float64))
        np.savetxt("in.csv", rows, "%.17g", ",")
        self.write("in.csv.gz", gzip.compress(self.read("in.csv").encode()))
        hashes = {self.fit(name, "-k", 5)["hash"]
                  for name in ("single.npy", "double.npy", "in.csv", "in.csv.gz")}
        hashes.add(self.fit("-", "-k", 5, "--threads", 3, input=self.read("in.csv"))["hash"])
        self.assertEqual(len(hashes), 1)

    def centers(self, *arguments):
        self.kmeans(*arguments, "--centers", "centers.npy")
        return np.load("centers.npy").tolist()

    def test_text_options(self):
        self.write("in.csv", "1|2|3\n7|8\n'1.000,5'|-200\n2,5|4\n")
        self.assertEqual(self.centers("in.csv", "-k", 1, "--skip", 1, "--header", "yes",
                                      "--separator", "|", "--decimal", ",", "--thousands", ".",
                                      "--quote", "'", "--na", "-200", "--missing", "mean"),
                         [[501.5, 4]])

    def test_columns_and_weights_of_a_mapped_file(self):
        np.save("in.npy", np.float32([[0, 7, 3], [4, 9, 1]]))
        self.assertEqual(self.centers("in.npy", "-k", 1, "--columns", "2-3"), [[8, 2]])
        self.assertEqual(self.centers("in.npy", "-k", 1, "--ignore", 2, "--weights", 3), [[1]])

    def test_dropped_rows_keep_their_place(self):
        np.save("in.npy", np.float32([[0], [np.nan], [9], [1]]))
        result = self.fit("in.npy", *FIRST_TWO, "--missing", "drop", "--labels", "l.csv")
        self.assertEqual((result["n"], result["dropped"], result["sizes"]), (4, 1, [2, 1]))
        self.assertEqual(self.read("l.csv"), "0\n-1\n1\n0\n")

    def test_scaling_changes_the_distances_but_not_the_centers_units(self):
        self.write("in.csv", "0,100\n2,500\n")
        for scale, inertia in [("none", 80002), ("zscore", 4), ("minmax", 1)]:
            result = self.fit("in.csv", "-k", 1, "--scale", scale, "--centers", "c.npy")
            self.assertAlmostEqual(result["inertia"], inertia, delta=1e-5)
            np.testing.assert_allclose(np.load("c.npy"), [[1, 300]], rtol=1e-6)

    def test_the_frame_can_be_set(self):
        self.write("in.csv", "1700000001\n1700000003\n")
        self.assertEqual(self.centers("in.csv", "-k", 1, "--shift", "1.7e9"), [[1700000002]])
        self.assertEqual(self.centers("in.csv", "-k", 1, "--shift", "none"), [[1700000000]])
        self.write("in.csv", "1\n2\n" * 2500 + "1e20\n")
        self.assertEqual(sorted(self.fit("in.csv", "-k", 3, "--unit", "1e6")["sizes"]),
                         [1, 2500, 2500])


class Fit(CommandTest):
    def setUp(self):
        super().setUp()
        np.save("in.npy", noise())

    def test_seed_and_init(self):
        runs = [["--seed", 1], ["--seed", 2], ["--init", "random"], ["--init", "first"]]
        hashes = [self.fit("in.npy", "-k", 20, *run)["hash"] for run in runs + runs[:1]]
        self.assertEqual(len(set(hashes)), len(runs))
        self.assertEqual(hashes[0], hashes[-1])

    def test_restarts(self):
        once, often = (self.fit("in.npy", "-k", 20, "--restarts", n) for n in (1, 20))
        self.assertLessEqual(often["inertia"], once["inertia"])
        self.assertGreater(often["assignments"], 20 + once["assignments"])

    def test_stopping(self):
        cut = self.fit("in.npy", "-k", 20, "--max-iter", 2)
        self.assertEqual((cut["iterations"], cut["converged"]), (2, False))
        self.assertIn("--max-iter", self.kmeans("in.npy", "-k", 20, "--max-iter", 2).stdout)
        loose, tight = (self.fit("in.npy", "-k", 20, "--tol", tol) for tol in (1, 0))
        self.assertLess(loose["iterations"], tight["iterations"])

    def test_empty_clusters(self):
        self.write("start.csv", "0,0,0\n99,99,99\n")
        kept = self.fit("in.npy", "--init", "start.csv", "--empty", "keep")
        self.assertEqual(kept["sizes"], [500, 0])
        self.assertGreater(min(self.fit("in.npy", "--init", "start.csv")["sizes"]), 0)

    def test_raster_is_the_default_and_fastest_names_its_choice(self):
        self.assertIn(self.fit("in.npy", "-k", 2, engine="fastest")["engine"], ("cpu", "compute"))
        self.need("raster")
        result = json.loads(self.glcluster("kmeans", "in.npy", "-k", 2, "--json").stdout)
        self.assertEqual(result["engine"], "raster")
        self.assertLessEqual({"assign", "readback", "update"}, set(result["seconds"]))


if __name__ == "__main__":
    main()
