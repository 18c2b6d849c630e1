"""Rows beyond the host's budget, and `convert`."""

import gzip
import json
import os
import resource
import signal
import sys
from pathlib import Path

import numpy as np

from support import BINARY, CommandTest, main

PEAK = (sys.executable, "-I", "-S", Path(__file__).resolve().parents[2] / "bench/harness/peak.py")


def scratch(folder):
    return {**os.environ, "TMPDIR": os.path.abspath(folder)}


def save_fvecs(name, x):
    lengths = np.full((len(x), 1), x.shape[1], np.int32).view(np.float32)
    np.hstack([lengths, x]).tofile(name)


class Budget(CommandTest):
    def setUp(self):
        super().setUp()
        random = np.random.default_rng(1)
        self.x = (random.normal(size=(40000, 3)) + 6 * random.integers(3, size=(40000, 1)))
        np.save("wide.npy", self.x)
        np.save("x.npy", self.x.astype(np.float32))
        os.mkdir("tmp")

    def test_a_budget_changes_no_result(self):
        gaps = np.column_stack([self.x, np.arange(40000) % 3])
        gaps[::4, 1] = np.nan
        np.save("gaps.npy", gaps)
        np.savetxt("start.csv", [[0, 0, 0], [6, 6, 6], [1e3, 0, 0]], delimiter=",")
        for job in (["kmeans", "x.npy", "-k", 12, "--restarts", 2, "--sample", 100],
                    ["kmeans", "x.npy", "--init", "start.csv"],  # which leaves a cluster empty
                    ["kmeans", "wide.npy", "-k", 3, "--scale", "zscore", "--metric", "cosine"],
                    ["kmeans", "gaps.npy", "-k", 3, "--weights", 4, "--missing", "drop"],
                    ["fcm", "wide.npy", "-k", 3], ["gmm", "wide.npy", "-k", 3]):
            found = []
            for budget in ([], ["--memory", "64K"], ["--memory", "700K"]):
                done = self.glcluster(*job, *budget, "--engine", "cpu", "--max-iter", 5, "--json",
                                      "--labels", "labels.npy", env=scratch("tmp"))
                found.append((json.loads(done.stdout)["hash"], Path("labels.npy").read_bytes()))
            self.assertEqual(len(set(found)), 1, job)
            self.assertEqual(os.listdir("tmp"), [])

    def test_tiles_leave_room_for_the_soft_methods(self):
        self.need("raster")
        np.save("soft.npy", np.random.default_rng(3).random((30000, 5), np.float32))
        np.savetxt("start.csv", np.load("soft.npy")[:3], delimiter=",")
        for method in ("fcm", "gmm"):
            job = [method, "soft.npy", "--init", "start.csv", "--max-iter", 1, "--memberships"]
            self.glcluster(*job, "cpu.npy", "--engine", "cpu")
            self.glcluster(*job, "raster.npy", "--engine", "raster", "--memory", "1M")
            np.testing.assert_allclose(np.load("raster.npy"), np.load("cpu.npy"), atol=1e-4)

    def test_only_what_does_not_fit_needs_the_disk(self):
        job = ["kmeans", "wide.npy", "-k", 3, "--engine", "cpu", "--labels", "labels.npy"]
        self.refuses([*job, "--memory", "64K"], 1, "absent", "TMPDIR", env=scratch("absent"))
        self.glcluster(*job, "--memory", "8M", env=scratch("absent"))

    def test_a_full_disk_is_an_error(self):
        def fill_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))
        self.refuses(["kmeans", "wide.npy", "-k", 3, "--engine", "cpu", "--memory", "64K"], 1,
                     "temporary file", "TMPDIR", env=scratch("tmp"), preexec_fn=fill_disk)

    def test_fvecs_needs_no_copy_and_is_still_checked(self):
        x = np.tile(self.x[:10000].astype(np.float32), 4)
        np.save("y.npy", x)
        save_fvecs("y.fvecs", x)
        options = ("-k", 3, "--init", "first", "--memory", "64K")
        self.assertEqual(self.fit("y.fvecs", *options, env=scratch("absent"))["hash"],
                         self.fit("y.npy", *options)["hash"])
        words = np.fromfile("y.fvecs", np.int32)
        words[13 * 9000] = 11
        words.tofile("y.fvecs")
        self.refuses(["kmeans", "y.fvecs", "-k", 3, "--engine", "cpu"], 1, "row 9001")

    def test_the_resident_set_keeps_near_the_budget(self):
        if sys.platform != "linux" or b"__asan_init" in Path(BINARY).read_bytes():
            return  # pages are given back on Linux alone, and the sanitizer keeps a shadow
        np.save("big.npy", np.tile(self.x.astype(np.float32), (16, 24)))  # 176 MiB

        def peak(method, *options):
            return int(self.glcluster(method, "big.npy", "-k", 3, "--max-iter", 1, "--quiet",
                                      "--engine", "cpu", *options, wrapper=PEAK).stdout) >> 20
        whole = peak("kmeans")
        # Many threads map pages faster than one other thread can give them back.
        for method, threads in ("kmeans", 1), ("kmeans", 16), ("fcm", 16):
            self.assertLess(peak(method, "--threads", threads, "--memory", "16M"), whole - 80,
                            (method, threads))
        # Every pass that changes the rows must give their pages back too.
        self.assertLess(peak("kmeans", "--memory", "16M", "--scale", "minmax", "--missing", "mean",
                             "--metric", "cosine"), whole - 80)


class Convert(CommandTest):
    def convert(self, *arguments, **options):
        done = self.glcluster("convert", *arguments, "-o", "out.npy", **options)
        return np.load("out.npy"), done.stderr

    def check(self, found, expected, dtype):
        self.assertEqual(found.dtype, dtype)
        np.testing.assert_array_equal(found, np.array(expected, dtype))

    def test_text_as_people_save_it(self):
        text = "id;name;x;y\r\n1;a;0,1;2\r\n2;b;;4,5\r\n3;c;-7,25;6\r\n"
        self.write("in.csv.gz", gzip.compress(text.encode()))
        expected = [[0.1, 2], [np.nan, 4.5], [-7.25, 6]]
        found, notes = self.convert("in.csv.gz", "--ignore", "id")
        self.check(found, expected, np.float32)
        self.assertIn("1 missing value became NaN", notes)
        self.check(self.convert("-", "--columns", "x,y", "--type", "float64", input=text)[0],
                   expected, np.float64)

    def test_many_batches(self):
        x = np.random.default_rng(2).normal(size=(300000, 2)).astype(np.float32)
        save_fvecs("in.fvecs", x)
        self.check(self.convert("in.fvecs")[0], x, np.float32)

    def test_precision_is_never_lost_in_silence(self):
        for column in ([1700000001, 1730000003], [48.123456, 48.123999], [1e-60, 3e-60]):
            self.write("in.csv", "t\n" + "".join(f"{value}\n" for value in column))
            found, notes = self.convert("in.csv")
            self.check(found[:, 0], column, np.float64)
            self.assertIn("column t", notes)
            self.assertIn("warning: float32 moved", self.convert("in.csv", "--type", "float32")[1])
        np.save("late.npy", np.append(np.zeros(2000000), 1700000001)[:, None])
        self.assertIn("warning: float32 moved", self.convert("late.npy")[1])

    def test_refusals_leave_the_old_output(self):
        self.write("out.npy", "old")
        self.write("in.csv", "x,y\n1,2\n3,1e60\n")
        self.refuses(["convert", "in.csv"], 2, "-o", ".npy")
        self.refuses(["convert", "in.csv", "-o", "out.npy", "--type", "float32"], 1, "column y")
        self.write("in.csv", "x,y\n" + "1,2\n" * 300000 + "3,oops\n")
        self.refuses(["convert", "in.csv", "-o", "out.npy"], 1, "line 300002")
        np.save("out.npy", np.eye(2))
        self.refuses(["convert", "out.npy", "-o", "out.npy"], 2, "out.npy")


if __name__ == "__main__":
    main()
