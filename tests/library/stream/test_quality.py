"""The stream methods' quality on real data. It is z-scored here, so that every method is judged on
the same numbers."""

import numpy as np
from support import CommandTest, main

KDD_CONTINUOUS = (1, 5, 6, *range(8, 12), *range(13, 21), *range(23, 42))


def z_scored(rows):
    spread = rows.std(axis=0)
    return ((rows - rows.mean(axis=0)) / np.where(spread > 0, spread, 1)).astype(np.float32)


def dist2(rows, centers):
    """From each row to each center, in float64."""
    table = rows @ (-2 * centers.T)
    table += np.einsum("ij,ij->i", rows, rows)[:, None]
    table += np.square(centers).sum(axis=1)
    return table


def adjusted_rand_index(a, b):
    def pairs(counts):
        return float((counts * (counts - 1) / 2).sum())

    table = np.zeros((a.max() + 1, b.max() + 1))
    np.add.at(table, (a, b), 1)
    in_a, in_b = pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    chance = in_a * in_b / pairs(table.sum())
    return (pairs(table) - chance) / ((in_a + in_b) / 2 - chance)


class Quality(CommandTest):
    def save(self, rows):
        scaled = z_scored(rows)
        np.save("rows.npy", scaled)
        return scaled.astype(np.float64)

    def centers(self, command, *options):
        self.glcluster(command, "rows.npy", "--engine", "cpu", "--threads", 1,
                       "--centers", "centers.npy", *options)
        return np.load("centers.npy").astype(np.float64)

    def test_kdd_is_near_the_best_of_ten_batch_fits(self):
        rows = self.save(np.loadtxt(self.data("streams/kddcup.data_10_percent.gz"), delimiter=",",
                                    usecols=[column - 1 for column in KDD_CONTINUOUS]))
        batch = dist2(rows, self.centers("kmeans", "-k", 5, "--restarts", 10)).min(axis=1).sum()
        for method, limit in (("stream", 1.03), ("local-search", 1.10)):
            for seed in range(5):
                with self.subTest(method, seed=seed):
                    centers = self.centers("stream", "-k", 5, "--method", method, "--seed", seed)
                    self.assertEqual(len(centers), 5)
                    self.assertLessEqual(dist2(rows, centers).min(axis=1).sum() / batch, limit)

    def test_birch_finds_the_grid_of_birch1(self):
        truth = np.loadtxt(self.data("benchmark/birch1.labels0.gz"), dtype=int)
        rows = self.save(np.loadtxt(self.data("benchmark/birch1.data.gz")))
        centers = self.centers("stream", "-k", 100, "--method", "birch", "--threshold", 0.1)
        labels = dist2(rows, centers).argmin(axis=1)
        self.assertGreaterEqual(adjusted_rand_index(truth, labels), 0.74)


if __name__ == "__main__":
    main()
