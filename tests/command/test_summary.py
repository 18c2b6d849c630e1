"""What the summary and --json say that each cluster is, against NumPy."""
import json
import re
import unicodedata

import numpy as np

from support import CommandTest, main


def table(names, rows):
    lines = [",".join(names)]
    lines += [",".join("" if cell != cell else str(cell) for cell in row) for row in rows]
    return "\n".join(lines) + "\n"


def blobs(n=90, d=6):
    """Three groups, of which the first is most of the rows. The last column tells nothing."""
    x = np.random.default_rng(1).normal(100, 1, (n, d))
    x[-20:-10, :2] += 9, -7
    x[-10:, 2:4] += 12, 6
    return x


def columns_of(line):
    return sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line)


class ProfileTest(CommandTest):
    def run_on(self, x, *arguments, command="kmeans", names="abcdefw"):
        """The JSON and the labels. The table comes through a pipe, which cannot be read twice."""
        done = self.glcluster(command, "-", "--engine", "cpu", "--json", "--labels", "labels.npy",
                              *arguments, input=table(names[:x.shape[1]], x.tolist()))
        return json.loads(done.stdout), np.load("labels.npy")

    def check(self, report, x, labels, weights=None):
        """Each profile has the strongest columns, with the figures of the values observed."""
        weights = np.ones(len(x)) if weights is None else weights
        known = ~np.isnan(x)

        def mean(values, rows):
            return np.nansum(values[rows] * weights[rows, None], 0) / (weights[rows] @ known[rows])

        everyone = np.ones(len(x), bool)
        overall = mean(x, everyone)
        deviation = np.sqrt(mean((x - overall) ** 2, everyone))
        self.assertEqual([p["cluster"] for p in report["profiles"]], list(range(report["k"])))
        for profile in report["profiles"]:
            own = labels == profile["cluster"]
            self.assertEqual(profile["rows"], own.sum())
            self.assertAlmostEqual(profile["share"], own.mean())
            self.assertAlmostEqual(profile["weight_share"], weights[own].sum() / weights.sum())
            effect = (mean(x, own) - mean(x, ~own)) / deviation
            strength = abs(effect) * np.sqrt(known[own].mean(0))
            best = [j for j in np.argsort(-strength)[:5] if strength[j] >= 0.5]
            self.assertTrue(best)
            self.assertEqual([t["column"] for t in profile["traits"]],
                             [report["columns"][j] for j in best])
            for t, j in zip(profile["traits"], best):
                np.testing.assert_allclose(
                    [t["mean"], t["overall"], t["others"], t["effect"], t["observed"]],
                    [mean(x, own)[j], overall[j], mean(x, ~own)[j], effect[j], known[own, j].sum()],
                    rtol=1e-4)

    def test_every_method_is_described_by_its_rows(self):
        x = blobs()
        for command, *arguments in (["kmeans", "--scale", "zscore"], ["kmedoids"], ["gmm"], ["hac"],
                                    ["kmeans", "--metric", "cosine"],
                                    ["kmeans", "--metric", "pearson"]):
            with self.subTest(command=command, arguments=arguments):
                report, labels = self.run_on(x, "-k", 3, "--centers", "centers.npy", *arguments,
                                             command=command)
                self.check(report, x, labels)
                self.assertEqual(report["centers"], np.load("centers.npy").tolist())

    def test_filled_values_do_not_count(self):
        x = blobs()
        x[::2, 0] = x[1::3, 2] = np.nan
        for rule in "mean", "median":
            report, labels = self.run_on(x, "-k", 3, "--missing", rule)
            self.check(report, x, labels)
        summary = self.kmeans(self.write("x.csv", table("abcdef", x.tolist())), "-k", 3,
                              "--missing", "mean").stdout
        self.assertRegex(summary, r"a [\d.]+ \(all: [\d.]+; others: [\d.]+\), known for 36 rows")

    def test_weights(self):
        x = blobs()
        weights = np.arange(len(x)) % 4.0
        report, labels = self.run_on(np.c_[x, weights], "-k", 3, "--weights", "w")
        self.check(report, x, labels, weights)

    def test_noise_is_part_of_the_whole_and_dropped_rows_are_not(self):
        x = blobs()
        x[0], x[1, 3] = 140, np.nan
        report, labels = self.run_on(x, "--eps", 4.5, "--missing", "drop", command="dbscan")
        self.assertEqual(labels[:2].tolist(), [-1, -1])
        self.check(report, np.delete(x, 1, 0), np.delete(labels, 1))

    def test_many_rows_take_the_centers_for_means(self):
        x = np.tile(blobs(), (8000, 1)).astype(np.float32)
        np.save("x.npy", x)
        report = self.fit("x.npy", "-k", 3, "--labels", "labels.npy")
        self.check(report, x.astype(float), np.load("labels.npy"))

    def test_a_category_takes_one_place(self):
        rows = [(kind, i % 2) for i, kind in enumerate("a" * 20 + "bcde" * 5)]
        self.write("x.csv", table(["kind", "size"], [(k, i + 10 * (k == "a")) for k, i in rows]))
        summary = self.kmeans("x.csv", "-k", 2, "--categories", "onehot").stdout
        self.assertEqual(sorted(re.findall("kind is .*", summary)),
                         ["kind is a in 0% (all: 50%)", "kind is a in 100% (all: 50%)"])

    def test_digits_suit_the_column(self):
        rows = [(1700000000 + 10 * big + i, (1 + big) * 1.25e-25, 3000 + 2152 * big, 1990 + big)
                for big in (0, 1) for i in (-1, 0, 1)]
        self.write("x.csv", table(["when", "charge", "mass", "year"], rows))
        summary = self.kmeans("x.csv", "-k", 2, "--scale", "zscore").stdout
        for text in ("when 1,700,000,010.0 (all: 1,700,000,005.0)", "mass 5,152 (all: 4,076)",
                     "charge 2.50e-25 (all: 1.8", "year 1991.00 (all: 1990.50)"):
            self.assertIn(text, summary)

    def test_a_cluster_like_the_rest_is_said_to_be_so(self):
        self.write("x.csv", table("x", [[v] for v in (-11, -10, -9, -1, 0, 1, 9, 10, 11)]))
        summary = self.kmeans("x.csv", "-k", 3).stdout
        self.assertEqual(summary.count("no column differs much"), 1)

    def test_long_names_stay_within_the_width(self):
        names = ["満足度" * 30, "How often " * 12 + "then?", "c", "d", "e", "f"]
        self.write("x.csv", table(names, blobs().tolist()))
        profiles = self.kmeans("x.csv", "-k", 3).stdout.split("\n\n")[1]
        self.assertLessEqual(max(map(columns_of, profiles.splitlines())), 100)
        self.assertIn("満足度", profiles)
        self.assertIn("then?", profiles)

    def test_of_many_clusters_the_largest_are_shown(self):
        np.save("x.npy", np.random.default_rng(2).normal(size=(700, 500)))
        sizes = self.fit("x.npy", "-k", 40)["sizes"]
        summary = self.kmeans("x.npy", "-k", 40).stdout
        shown = re.findall(r"^ +(\d+) +(\d+) +[\d.]+%", summary, re.M)
        self.assertEqual([int(rows) for _, rows in shown], sorted(sizes)[::-1][:10])
        self.assertTrue(all(sizes[int(cluster)] == int(rows) for cluster, rows in shown))
        report = self.fit("x.npy", "-k", 501, "--init", "random", "--max-iter", 1)
        self.assertIsNone(report["centers"])
        self.assertEqual(len(report["profiles"]), 501)

    def test_distances_are_no_columns(self):
        x = blobs(30)
        np.save("d.npy", np.linalg.norm(x[:, None] - x, axis=2))
        done = self.glcluster("kmedoids", "d.npy", "--precomputed", "-k", 3, "--engine", "cpu")
        self.assertEqual(done.stdout.split("\n\n")[1].split()[:6],
                         ["Cluster", "Rows", "Share", "0", "10", "33%"])

    def test_blurred_rows_are_warned_of_once(self):
        times = [0, 1.7e9, 1.7e9 + 1, 1.7e9 + 1500, 1.7e9 + 1501]
        self.write("x.csv", table("t", [[t] for t in times]))
        done = self.kmeans("x.csv", "-k", "2:3")
        self.assertEqual(done.stderr.count("is blurred"), 1)


if __name__ == "__main__":
    main()
