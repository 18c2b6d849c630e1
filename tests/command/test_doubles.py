"""What float32 cannot hold is decided from the doubles, or refused by the column's name."""

import json

import numpy as np

from support import ENGINES, CommandTest, main

TIMESTAMPS = "time\n1700000000\n1600000000\n1700000050\n"
TWINS = "1,1,2\n1,1,2\n1,2,3\n3,6,9\n0.3,0.7,0.1\n0.3,0.7,0.1\n"
LINKAGES = ("single", "complete", "average", "centroid", "ward")


def renumbered(labels):
    numbers = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def components(near):
    """Labels by first rows, from a square of who is near whom."""
    labels = np.full(len(near), -1)
    for seed in range(len(near)):
        reached = np.array([seed] if labels[seed] < 0 else [], int)
        while len(reached):
            labels[reached] = seed
            reached = np.flatnonzero(near[reached].any(axis=0) & (labels < 0))
    return renumbered(labels)


def squared_distances(x):
    return sum((column[:, None] - column) ** 2 for column in x.T)


class Doubles(CommandTest):
    def labels(self, *arguments, engine="cpu"):
        done = self.glcluster(*arguments, "--engine", engine, "--labels", "-", "--quiet")
        return list(map(int, done.stdout.split()))

    def tree(self, *arguments, engine="cpu"):
        self.glcluster("hac", *arguments, "--engine", engine, "--tree", "tree.npy")
        return np.load("tree.npy")

    def test_timestamps_keep_their_seconds(self):
        self.write("t.csv", TIMESTAMPS)
        for engine in ENGINES:
            self.need(engine)
            for eps, labels in ((10, [-1] * 3), (49.99, [-1] * 3), (50, [0, -1, 0])):
                self.assertEqual(self.labels("dbscan", "t.csv", "--eps", eps, "--min-points", 2,
                                             engine=engine), labels)
            for linkage in LINKAGES:
                tree = self.tree("t.csv", "--linkage", linkage, engine=engine)
                self.assertEqual(tree[0].tolist(), [0, 2, 50, 2])

    def test_the_knee_is_in_seconds_too(self):
        times = np.concatenate([1.6e9 + 3 * np.arange(30), 1.7e9 + 3 * np.arange(30), [1.65e9]])
        np.save("t.npy", times[:, None])
        done = self.glcluster("dbscan", "t.npy", "--min-points", 2, "--engine", "cpu", "--json")
        self.assertEqual(json.loads(done.stdout)["eps"], 3)

    def test_a_large_tree_of_timestamps(self):
        random = np.random.default_rng(0)
        times = 1.6e9 + 1e6 * random.integers(100, size=5000) + random.uniform(0, 900, 5000)
        np.save("t.npy", times[:, None])
        tree = self.tree("t.npy", "--linkage", "single")
        gaps = np.sort(np.diff(np.sort(times)))
        np.testing.assert_array_equal(tree[gaps < 900, 2], gaps[gaps < 900])
        np.testing.assert_allclose(tree[:, 2], gaps, atol=256)
        # Half the squares of Ward's heights add up to the inertia of the clusters that they make.
        labels = np.array(self.labels("hac", "t.npy", "--height", 40, "--tree", "tree.npy"))
        heights = np.load("tree.npy")[:, 2]
        inertia = sum(np.var(times[labels == c]) * np.sum(labels == c) for c in set(labels))
        self.assertAlmostEqual(np.sum(heights[heights <= 40] ** 2) / 2 / inertia, 1, places=6)

    def test_a_pair_at_the_height_or_the_radius_is_within_it(self):
        self.write("h.csv", "x\n0\n0.1\n5\n9\n")
        for linkage in LINKAGES:
            self.assertEqual(self.labels("hac", "h.csv", "--linkage", linkage, "--height", 0.1),
                             [0, 0, 1, 2])
        for engine in ENGINES:
            self.need(engine)
            for radius, labels in ((0.1, [0, 0, 2, 1]), (0.09999999999, [0, 3, 2, 1])):
                self.assertEqual(self.labels("kcenters", "h.csv", "--radius", radius,
                                             "--first-row", 1, engine=engine), labels)

    def test_single_linkage_of_many_rows_that_float32_blurs(self):
        random = np.random.default_rng(0)
        x = np.append(random.normal(size=12000), 1e9)[:, None] + 1e7
        x[::3] -= 2e7  # two groups, which no shift brings near zero together
        np.save("x.npy", x)
        order = np.argsort(x[:, 0])
        gaps = np.diff(x[order, 0])
        for linkage in (["single"], ["genie", "--gini", 0.9999999]):
            tree = self.tree("x.npy", "--linkage", *linkage)
            np.testing.assert_array_equal(tree[:-2, 2], np.sort(gaps)[:-2])
            np.testing.assert_allclose(tree[-2:, 2], np.sort(gaps)[-2:], rtol=1e-6)  # not in doubt
        for height in np.sort(gaps)[[100, -100]]:
            runs = np.append(0, np.cumsum(gaps > height))[np.argsort(order)]
            self.assertEqual(self.labels("hac", "x.npy", "--linkage", "single", "--height", height),
                             renumbered(runs))

    def test_single_linkage_of_many_close_angles(self):
        random = np.random.default_rng(0)
        angles = random.uniform(0, 1, 6000)
        np.save("x.npy", np.c_[np.cos(angles), np.sin(angles)] * random.uniform(1, 9, (6000, 1)))
        tree = self.tree("x.npy", "--linkage", "single", "--metric", "cosine")
        np.testing.assert_allclose(tree[:, 2], np.sort(1 - np.cos(np.diff(np.sort(angles)))),
                                   rtol=0, atol=3e-15)

    def test_decimals_tie_as_in_float64(self):
        for n, width in ((400, 3), (4200, 10)):
            x = np.round(np.random.default_rng(n).uniform(0, width, (n, 2)), 1)
            x[:2, 0] = 999999999999.9  # a mark for missing values, which float32 rounds coarsely
            x = x if n == 400 else x[2:]
            np.save("x.npy", x)
            dist2 = squared_distances(x)
            by_squares = components(dist2 <= 0.1 * 0.1)
            by_roots = components(np.sqrt(dist2) <= 0.1)
            for engine in ENGINES if n == 400 else ["cpu"]:
                self.need(engine)
                self.assertEqual(self.labels("dbscan", "x.npy", "--eps", 0.1, "--min-points", 1,
                                             engine=engine), by_squares)
                self.assertEqual(self.labels("hac", "x.npy", "--height", 0.1, "--linkage", "single",
                                             engine=engine), by_roots)

    def test_dropped_filled_and_scaled_rows(self):
        self.write("t.csv", "time,y\n1700000000,0\n,0\n1600000000,0\n1700000050,0\n1700000055,0\n")
        near = ("dbscan", "t.csv", "--min-points", 2)
        for missing in ("drop", "mean"):
            self.assertEqual(self.labels(*near, "--eps", 10, "--missing", missing),
                             [-1, -1, -1, 0, 0])
        self.assertEqual(self.labels(*near, "--eps", 1e-7, "--missing", "drop", "--scale",
                                     "minmax"), [-1, -1, -1, 0, 0])

    def test_rows_of_one_direction_are_at_distance_zero(self):
        self.write("w.csv", TWINS)
        for engine in ENGINES:
            self.need(engine)
            for metric in ("cosine", "pearson"):
                common = ("w.csv", "--metric", metric)
                for command in (("dbscan", "--eps", 0, "--min-points", 2),
                                ("hac", "--height", 0, "--linkage", "average"),
                                ("kcenters", "--radius", 0)):
                    self.assertEqual(renumbered(self.labels(*command, *common, engine=engine)),
                                     [0, 0, 1, 1, 2, 2])
                tree = self.tree(*common, "--linkage", "single", engine=engine)
                self.assertEqual(tree[:3, 2].tolist(), [0, 0, 0])

    def test_centers_that_float32_cannot_tell_apart_are_refused(self):
        self.write("t.csv", TIMESTAMPS)
        for job in (("kmeans", "-k", 3), ("kmeans", "-k", 3, "--init", "first"), ("fcm", "-k", 3),
                    ("gmm", "-k", 3), ("kcenters", "-k", 3), ("kcenters", "--radius", 10),
                    ("cast", "--radius", 10)):
            self.refuses((*job, "t.csv", "--engine", "cpu"), 1, 'column "time"', "float32")
        self.assertEqual(renumbered(self.labels("kcenters", "t.csv", "--radius", 50)), [0, 1, 0])

    def test_clusters_as_close_as_the_rounding_are_refused(self):
        times = [start + second for second in range(40) for start in (1.6e9, 1.7e9, 1.7e9 + 50)]
        self.write("t.csv", "time\n" + "".join(f"{time:.0f}\n" for time in times))
        for command in ("kmeans", "kmedoids"):
            self.refuses((command, "t.csv", "-k", 3, "--engine", "cpu"), 1, 'column "time"')
            self.assertEqual(renumbered(self.labels(command, "t.csv", "-k", 2)), [0, 1, 1] * 40)
        self.assertEqual(self.labels("hac", "t.csv", "-k", 3), [0, 1, 2] * 40)

    def test_true_copies_only_get_a_warning(self):
        self.write("c.csv", f"x\n0.3\n7.1\n{0.1 + 0.2!r}\n7.1\n")
        self.assertIn("only 2 distinct rows", self.kmeans("c.csv", "-k", 3).stderr)


if __name__ == "__main__":
    main()
