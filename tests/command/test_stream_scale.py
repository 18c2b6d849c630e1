"""A stream's scale, means and unit when its first rows are not typical."""

import json
from pathlib import Path

import numpy as np

from streaming import METHODS, StreamTest, lines_of
from support import main

N, QUIET = 12000, 5000
SAVING = ["--checkpoint", "saved"]


def quiet_start(noise=0.001):
    """x holds two clusters. y holds none, and is quiet at first."""
    random = np.random.default_rng(3)
    truth = random.integers(2, size=N)
    y = random.normal(size=N) * np.where(np.arange(N) < QUIET, noise, 50)
    return np.column_stack([10 * truth + random.normal(size=N) / 2, y]).round(6), truth


class Scale(StreamTest):
    def setUp(self):
        super().setUp()
        self.rows, self.truth = quiet_start()
        self.lines = lines_of(self.rows)
        self.table("in.csv", self.lines)

    def agreement(self, source, truth):
        labels = self.glcluster("predict", "m", source, "--engine", "cpu").stdout.split()
        same = np.mean(np.array(labels, int)[-len(truth):] == truth)
        return max(same, 1 - same)

    def test_a_file_is_scaled_by_all_its_rows(self):
        for noise in (0.001, 0):
            rows, truth = quiet_start(noise)
            self.table("in.csv", lines_of(rows))
            for method in METHODS:
                with self.subTest(method, noise=noise):
                    self.stream("in.csv", "-k", 2, "--scale", "zscore", "--model", "m",
                                "--method", method)
                    self.assertGreater(self.agreement("in.csv", truth), 0.99)

    def test_the_figures_are_those_of_float64_at_any_magnitude(self):
        for factors in ([1, 1], [1e200, 1e-200]):
            np.save("x.npy", self.rows * factors)
            for scale, width in [("zscore", self.rows.std(0)), ("minmax", np.ptp(self.rows, 0))]:
                report = self.report("x.npy", "-k", 1, "--scale", scale)
                np.testing.assert_allclose(report["inertia"], N * (self.rows / width).var(0).sum(),
                                           rtol=1e-5)

    def test_a_pipe_stops_where_the_scale_no_longer_fits(self):
        for scale in ("zscore", "minmax"):
            saving = ["--scale", scale, "--checkpoint", scale, "--resume"]
            done = self.stream("-", *saving, "--bad-rows", "skip", input=self.read("in.csv"),
                               status=1)
            self.assertRegex(done.stderr, f'line {QUIET + 2}: .* column "y" spreads .* one file')
            start = "x,y\n" + "".join(self.lines[:QUIET])
            self.assertEqual(self.report("-", *saving, input=start),
                             self.report("-", "--scale", scale, input=start))

    def test_a_window_follows_the_scale_of_a_pipe(self):
        report = self.report("-", "-k", 2, "--scale", "zscore", "--method", "window", "--window",
                             9000, "--model", "m", input=self.read("in.csv"))
        self.assertGreater(self.agreement("in.csv", self.truth), 0.99)
        means = [self.rows[-9000:][self.truth[-9000:] == c].mean(0) for c in (0, 1)]
        np.testing.assert_allclose(sorted(report["centers"]), means, atol=0.1)

    def test_new_rows_that_do_not_fit_leave_the_checkpoint_alone(self):
        options = ["--scale", "zscore", *SAVING]
        self.stream(self.table("a.csv", self.lines[:4500]), *options)
        self.stream(self.table("b.csv", self.lines[4500:QUIET]), *options, "--continue")
        before = Path("saved").read_bytes()
        self.table("c.csv", self.lines[QUIET:])
        self.refuses(self.arguments("c.csv", *options, "--continue"), 1, 'column "y" spreads')
        self.assertEqual(Path("saved").read_bytes(), before)

    def test_a_run_that_stopped_in_the_quiet_rows_resumes_to_the_same_result(self):
        options = ["--scale", "zscore", "--block", 500]
        with open("/dev/full", "w") as full:
            self.stream("in.csv", *options, *SAVING, "--every", 1000, stdout=full, status=1)
        self.assertEqual(json.loads(Path("saved").read_bytes().split(b"\n")[0])["input_rows"], 1000)
        self.assertEqual(self.report("in.csv", *options, *SAVING, "--resume"),
                         self.report("in.csv", *options))

    def test_mending_a_bad_row_gives_the_clean_result(self):
        options = ["--scale", "zscore", *SAVING, "--resume"]
        self.table("bad.csv", self.lines[:9000] + ["1,oops\n"] + self.lines[9001:])
        self.refuses(self.arguments("bad.csv", *options), 1, "line 9002")
        skipping = self.report("bad.csv", "--scale", "zscore", "--bad-rows", "skip")
        self.assertEqual(skipping["clustered"], N - 1)
        self.assertEqual(self.report("in.csv", *options), self.report("in.csv", *options[:2]))

    def test_missing_values_get_the_mean_of_all_rows(self):
        y = np.where(np.arange(N) < QUIET, 0, 100) + self.rows[:, 0]
        y[::7] = np.nan
        self.table("gaps.csv", lines_of(np.column_stack([self.truth, y])))
        report = self.report("gaps.csv", "-k", 1, "--missing", "mean")
        np.testing.assert_allclose(report["centers"][0][1], np.nanmean(y), rtol=1e-6)
        self.refuses(self.arguments("-", "--missing", "mean"), 1, 'missing values of column "y"',
                     input=self.read("gaps.csv"))

    def test_values_too_small_for_the_unit_of_the_first_rows(self):
        np.save("x.npy", np.where(np.arange(N) < QUIET, 0, 1e-15 * (1 + self.truth))[:, None])
        self.refuses(self.arguments("x.npy"), 1, "column 1", "unit 2e-15")
        np.testing.assert_allclose(sorted(self.report("x.npy", "--unit", 2e-15)["centers"]),
                                   [[0], [1e-15], [2e-15]], rtol=1e-6)

    def test_rows_too_large_for_the_unit_are_not_all_skipped(self):
        np.save("x.npy", np.where(np.arange(N) < QUIET, 1e-20, 1)[:, None] * self.rows)
        self.assertRegex(self.stream("x.npy", "--bad-rows", "skip", status=1).stderr,
                         "error: x.npy, row 5101, column .* --unit")
        self.assertEqual(self.report("x.npy", "--unit", 1)["clustered"], N)

    def test_a_shift_that_blurs_the_later_rows_stops_the_run(self):
        np.save("x.npy", np.where(np.arange(N) < QUIET, 1e9 + self.rows[:, 1], self.rows[:, 0]))
        self.refuses(self.arguments("x.npy"), 1, "column 1", "--shift none")
        np.testing.assert_allclose(sorted(self.report("x.npy", "--shift", "none")["centers"]),
                                   [[0], [10], [1e9]], atol=0.1)

    def test_distinct_rows_that_float32_merges_are_not_fewer_clusters(self):
        self.write("t.csv", "t\n0\n1700000000\n1700000001\n")
        self.refuses(self.arguments("t.csv"), 1, 'column "t"', "float32")


if __name__ == "__main__":
    main()
