"""Small inputs whose answers are known, on every engine."""

import json

import numpy as np
from support import CommandTest, main

TWO_GROUPS = np.array([0, 1, 2, 50, 51, 52], np.float64)


class Cases:
    def cluster(self, rows, *arguments):
        """The JSON, each row's center, and standard error."""
        self.need(self.engine)
        np.savetxt("in.csv", rows, "%.17g", ",")
        done = self.kmeans("in.csv", *arguments, "--json", "--quiet", "--labels", "labels.npy",
                           "--centers", "centers.npy", engine=self.engine)
        result = json.loads(done.stdout)
        self.assertEqual(result["engine"], self.engine)
        return result, np.load("centers.npy")[np.load("labels.npy"), 0].tolist(), done.stderr

    def test_fewer_distinct_rows_than_k(self):
        for rows, k, sizes in [([1, 1, 2, 2], 3, [2, 2]), ([5, 5, 5], 2, [3])]:
            result, centers, messages = self.cluster(rows, "-k", k)
            self.assertEqual((result["k"], result["sizes"]), (k - 1, sizes))
            self.assertEqual((centers, result["inertia"]), (rows, 0))
            self.assertRegex(messages, "warning: .*distinct")

    def test_a_row_of_weight_zero_attracts_no_center(self):
        result, centers, _ = self.cluster([[0, 1], [4, 1], [900, 0]], "-k", 2, "--weights", 2)
        self.assertEqual((centers, result["inertia"]), ([0, 4, 4], 0))

    def test_timestamps(self):
        result, centers, _ = self.cluster(1.7e9 + TWO_GROUPS, "-k", 2)
        self.assertEqual(centers, [1.7e9 + 1] * 3 + [1.7e9 + 51] * 3)
        self.assertEqual(result["inertia"], 4)

    def test_tiny_and_huge_units(self):
        for unit in (1e-25, 1e25):
            result, centers, _ = self.cluster(TWO_GROUPS * unit, "-k", 2)
            np.testing.assert_allclose(centers, np.repeat([unit, 51 * unit], 3), rtol=1e-6)
            self.assertAlmostEqual(result["inertia"] / unit**2, 4, delta=1e-4)

    def test_more_rows_than_a_float_can_count(self):
        self.need(self.engine)
        np.save("in.npy", np.tile(np.float32([[0], [2]]), (8_500_000, 1)))
        result = self.fit("in.npy", "-k", 1, "--init", "first", "--centers", "centers.csv",
                          engine=self.engine)
        self.assertEqual((result["sizes"], result["inertia"]), ([17_000_000], 17e6))
        self.assertEqual(self.read("centers.csv"), "1\n")


class Cpu(Cases, CommandTest):
    engine = "cpu"


class Raster(Cases, CommandTest):
    engine = "raster"


class Compute(Cases, CommandTest):
    engine = "compute"


if __name__ == "__main__":
    main()
