"""Bad input gets a message that places it, exit 1 or 2, and no output."""

import gzip
import os
import resource
from pathlib import Path

import numpy as np
from support import BINARY, PAIRS, CommandTest, limit, main


class BadInput(CommandTest):
    def rejects(self, name, *words, status=1, more=(), **options):
        self.write("labels.csv", "from an earlier run\n")
        self.refuses(["kmeans", name, "--engine", "cpu", "-k", 2, "--labels", "labels.csv",
                      "--centers", "centers.npy", *more], status, *words, **options)

    def test_nan_and_infinity_in_text(self):
        for value in ("nan", "inf", "-Infinity", "1e999", ""):
            self.rejects(self.write("in.csv", f"1,2\n3,4\n5,{value}\n7,8\n"),
                         "in.csv", "line 3", "column 2")

    def test_nan_and_infinity_in_npy(self):
        for dtype in (np.float32, np.float64):
            for value in (np.nan, np.inf):
                np.save("in.npy", np.array([[1, 2], [3, 4], [5, value]], dtype))
                self.rejects("in.npy", "in.npy", "row 3", "column 2")

    def test_infinity_is_not_a_missing_value(self):
        self.rejects(self.write("in.csv", "1,2\n3,inf\n5,6\n"), "line 2", "column 2",
                     more=["--missing", "drop"])

    def test_ragged_rows(self):
        for row in ("5", "5,6,7"):
            self.rejects(self.write("in.csv", f"1,2\n3,4\n{row}\n7,8\n"), "in.csv", "line 3")

    def test_no_rows(self):
        self.rejects(self.write("in.csv", ""), "in.csv", "empty")
        self.rejects(self.write("in.csv", "x,y\n"), "in.csv")
        self.rejects("-", "standard input", "empty")
        self.rejects("absent.csv", "absent.csv", "No such file")
        self.rejects(self.write("in.csv", "1,NA\nNA,2\n3,NA\nNA,4\n"), "in.csv",
                     more=["--missing", "drop"])

    def test_k_out_of_range(self):
        self.write("in.csv", PAIRS)
        self.rejects("in.csv", "-k", "from 1", status=2, more=["-k", 0])
        self.rejects("in.csv", "in.csv", "5", "4", status=2, more=["-k", 5])

    def test_start_file_of_the_wrong_shape(self):
        self.write("in.csv", PAIRS)
        for text, words in [("0,0,0\n1,1,1\n", ["3 numeric columns", "the 2 used"]),
                            ("0,0\n1,1\n2,2\n", ["3 rows", "-k is 2"]),
                            ("x,z\n0,0\n1,1\n", ["'y'"]),
                            ("0,0\n1,nan\n", ["line 2", "column 2"]), ("", ["empty"])]:
            self.rejects("in.csv", "start.csv", *words,
                         more=["--init", self.write("start.csv", text)])

    def test_bad_weights(self):
        self.rejects(self.write("in.csv", "x,w\n1,1\n2,-1\n3,1\n"),
                     "in.csv", "line 3", "column 2", "negative", more=["--weights", "w"])
        self.rejects(self.write("in.csv", "x,w\n1,0\n2,0\n"), "in.csv", "weight",
                     more=["--weights", "w"])

    def test_truncated_files(self):
        rows = np.random.default_rng(0).random((3000, 3), np.float32)
        np.save("in.npy", rows)
        whole = Path("in.npy").read_bytes()
        for size in (20, len(whole) - 5):
            self.rejects(self.write("in.npy", whole[:size]), "in.npy", "truncated")
        whole = gzip.compress("".join(f"{x},{y},{z}\n" for x, y, z in rows).encode())
        for size in (len(whole) // 2, len(whole) - 3):
            self.rejects(self.write("in.csv.gz", whole[:size]), "in.csv.gz", "truncated")

    def test_one_stray_word(self):
        for line in (3, 20000):
            rows = ["x,y"] + [f"{i},{i % 9}" for i in range(20000)]
            rows[line - 1] = "1,oops"
            self.rejects(self.write("in.csv", "\n".join(rows)),
                         "in.csv", f"line {line}", "column 2", "oops")

    def test_a_value_beyond_the_frame(self):
        self.rejects(self.write("in.csv", "1\n2\n" * 2500 + "1e30\n"), "in.csv", "5001", "--unit")

    def test_host_memory_runs_out(self):
        shortage = {"preexec_fn": limit(resource.RLIMIT_AS, 200 << 20)}
        if b"__asan_init" in Path(BINARY).read_bytes():  # it needs terabytes of address space
            options = "allocator_may_return_null=1:max_allocation_size_mb=100:soft_rss_limit_mb=200"
            shortage = {"env": {**os.environ, "ASAN_OPTIONS": options}}
        zeros = gzip.compress(bytes(1 << 24), 1)
        with gzip.open("in.npy.gz", "wb") as file:
            np.lib.format.write_array_header_1_0(
                file, {"descr": "<f4", "fortran_order": False, "shape": (1 << 22, 64)})
        self.write("in.npy.gz", Path("in.npy.gz").read_bytes() + zeros * 64)
        self.rejects("in.npy.gz", "memory", more=["--threads", 1], **shortage)

    def test_gpu_memory_runs_out(self):
        np.save("in.npy", np.random.default_rng(0).random((20000, 8), np.float32))
        for engine in ("raster", "compute"):
            self.need(engine)
            self.rejects("in.npy", "memory", more=["--engine", engine, "--memory", "1K"])


if __name__ == "__main__":
    main()
