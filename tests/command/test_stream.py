"""The stream command's results, outputs and options."""

import json
import os
import select
import subprocess

import numpy as np

from streaming import MEANS, METHODS, StreamTest, essence, lines_of, make_rows
from support import ENGINES, TIMEOUT, main


class Results(StreamTest):
    def setUp(self):
        super().setUp()
        self.rows = make_rows(9000)
        self.table("in.csv", lines_of(self.rows))

    def assert_describes(self, report, rows):
        """The clouds are far apart, so every method must find just them."""
        cloud = ((rows[:, None] - MEANS) ** 2).sum(2).argmin(1)
        self.assertEqual((report["clustered"], report["k"]), (len(rows), 3))
        for center, size, radius in zip(report["centers"], report["sizes"], report["radii"]):
            members = rows[cloud == ((MEANS - center) ** 2).sum(1).argmin()]
            self.assertEqual(size, len(members))
            np.testing.assert_allclose(center, members.mean(0), atol=1e-4)
            np.testing.assert_allclose(radius, members.var(0).sum() ** 0.5, rtol=1e-4)

    def test_odd_columns_get_one_warning(self):
        self.assertEqual(self.stream("in.csv", "-q").stderr, "")
        for n in (100, 9000):  # judged at the end, and on the way
            np.save("ids.npy", np.column_stack([np.arange(n), self.rows[:n]]))
            self.assertEqual(self.stream("ids.npy", "-q").stderr.count("row number"), 1)
            np.save("units.npy", self.rows[:n] * [1, 1000])
            self.assertEqual(self.stream("units.npy", "-q").stderr.count("column 2 holds 99"), 1)
            self.assertEqual(self.stream("units.npy", "-q", "--scale", "zscore").stderr, "")

    def test_every_method_finds_the_clouds(self):
        for method in METHODS:
            with self.subTest(method):
                report = self.report("in.csv", "--method", method)
                self.assertEqual((report["method"], report["rows"]), (method, 9000))
                self.assert_describes(report, self.rows)

    def test_the_recent_past(self):
        self.assert_describes(self.report("in.csv", "--method", "window", "--window", 500),
                              self.rows[-500:])
        recent = self.report("in.csv", "--method", "clustream", "--horizon", 3000, "--block", 1)
        self.assertEqual(recent["block"], 1)
        self.assertTrue(1000 < recent["clustered"] <= 3000, recent["clustered"])

    def test_engines_and_write_sizes_give_the_same_lines(self):
        text = self.read("in.csv").encode()
        for method in ("stream", "clustream", "window"):
            options = ["--method", method, "--every", 4000, "--restarts", 2]
            whole = self.stream("in.csv", *options).stdout.splitlines()
            expected = [essence(json.loads(line)) for line in whole]
            self.assertEqual([(line["rows"], line["final"]) for line in expected],
                             [(4000, False), (8000, False), (9000, True)])
            for engine, size in zip(ENGINES, (7, 1021, 4093)):
                with self.subTest(method=method, engine=engine):
                    self.need(engine)
                    process = self.live(*options, engine=engine)
                    for start in range(0, len(text), size):
                        self.send(process, text[start:start + size])
                    process.stdin.close()
                    self.assertEqual([essence(self.next_line(process)) for _ in whole], expected)

    def test_a_line_is_the_result_of_the_rows_so_far(self):
        lines = self.stream("in.csv", "--every", 4500).stdout.splitlines()
        start = self.table("start.csv", lines_of(self.rows[:4500]))
        self.assertEqual([json.loads(line)["hash"] for line in lines],
                         [self.report(start)["hash"]] + 2 * [self.report("in.csv")["hash"]])

    def test_outputs(self):
        report = self.report("in.csv", "--method", "clustream", "--beta", 4, "--centers", "c.npy",
                             "--model", "m", "--summaries", "s.csv")
        self.assertEqual(np.load("c.npy").tolist(), report["centers"])
        labels = self.glcluster("predict", "m", "in.csv", "--engine", "cpu").stdout.split()
        self.assertEqual(np.bincount(np.array(labels, int)).tolist(), report["sizes"])
        self.assertTrue(self.read("s.csv").startswith('"x","y","summary_rows","summary_radius"\n'))
        micro = np.loadtxt("s.csv", delimiter=",", skiprows=1)
        self.assertEqual((len(micro), micro[:, 2].sum()), (12, 9000))
        squares = micro[:, 2] @ (micro[:, 3] ** 2 + (micro[:, :2] ** 2).sum(1))
        np.testing.assert_allclose(squares, (self.rows ** 2).sum(), rtol=1e-5)
        self.assertIn("3 clusters of 9,000 rows", self.stream("in.csv").stdout)

    def test_weights_and_missing_values(self):
        self.write("w.csv", "x,w\n0,1\n4,3\n,1\n")
        report = self.report("w.csv", "-k", 1, "--weights", "w", "--missing", "drop")
        self.assertEqual((report["centers"], report["dropped"], report["rows"]), ([[3]], 1, 3))

    def test_a_row_of_empty_cells_is_dropped_under_every_rule(self):
        lines = lines_of(self.rows)
        self.table("gaps.csv", lines[:5] + [",\n"] + lines[5:6000] + [",\n"] + lines[6000:])
        for more in (["--missing", "error"], ["--missing", "drop"], ["--missing", "mean"],
                     ["--scale", "zscore"], ["--bad-rows", "skip"]):
            report = self.report("gaps.csv", *more)
            self.assertEqual([report[key] for key in ("rows", "dropped", "skipped", "hash")],
                             [9002, 2, 0, self.report("in.csv", *more)["hash"]], more)

    def test_fewer_clusters_than_asked_get_a_warning_with_the_cause(self):
        done = self.stream("in.csv", "-q", "--method", "birch", "--threshold", 100)
        self.assertRegex(done.stderr, "warning: .* 1 cluster, .* 3: --threshold 100")
        self.table("two.csv", 3000 * ["1,2\n", "2,1\n"])
        for method in METHODS:
            self.assertRegex(self.stream("two.csv", "-q", "--method", method).stderr,
                             "warning: .* 2 clusters, .* distinct")

    def test_mistakes(self):
        for more, words in [(["--beta", 5], "clustream"), (["--horizon", 5], "clustream"),
                            (["--window", 5], "window"), (["--threshold", 1], "birch"),
                            (["--block", 5, "--method", "birch"], "birch"),
                            (["--method", "clustream", "--horizon", 100, "--block", 99], "eighth"),
                            (["-k", "2:3"], "range"), (["--resume"], "--checkpoint"),
                            (["--every", 5, "--centers", "-"], "standard output"),
                            (["--checkpoint", "-"], "plain file"),
                            (["--centers", "in.csv"], "overwrite")]:
            self.refuses(self.arguments("in.csv", *more), 2, words)
        self.refuses(["stream", "in.csv"], 2, "-k 3")

    def test_a_closed_output_ends_the_run_with_a_checkpoint(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = self.stream("in.csv", "--every", 100, "--checkpoint", "c", stdout=writer, status=1)
        os.close(writer)
        self.assertIn("cannot write standard output", done.stderr)
        self.await_checkpoint("c", 100)


class SlowPipes(StreamTest):
    def test_each_row_gets_its_line_while_the_pipe_is_open(self):
        rows = make_rows(5).astype("<f4")
        np.save("rows.npy", rows)
        with open("rows.npy", "rb") as file:
            header = file.read()[:-rows.nbytes]
        text = [line.encode() for line in lines_of(rows)]
        arff = b"@relation r\n@attribute x real\n@attribute y real\n@data\n"
        for head, pieces in [(b"x,y\n", text), (arff, text), (header, list(map(bytes, rows)))]:
            process = self.live("--every", 1)
            self.send(process, head + pieces[0] + pieces[1] + pieces[2][:3])
            self.assertEqual([self.next_line(process)["rows"] for _ in range(2)], [1, 2])
            for count, rest in [(3, pieces[2][3:]), (4, pieces[3])]:
                self.send(process, rest)
                self.assertEqual(self.next_line(process)["rows"], count)

    def test_a_row_that_contradicts_a_hasty_guess_is_never_skipped(self):
        for first, later, remedy in [("x,y\n1,off\n2,off\n", "3,4\n", "--columns"),
                                     ("x,y,z\n1,,1\n2,,1\n", "3,4,1\n", "--columns"),
                                     ("1\n7\n", "1,5\n", "--decimal ,"),
                                     ("7,5\n2,5\n", "3,05\n", "--separator ,")]:
            process = self.live("--every", 2, "--bad-rows", "skip")
            self.send(process, first)
            self.assertEqual(self.next_line(process)["rows"], 2)
            message = process.communicate(later.encode())[1].decode()
            self.assertEqual(process.returncode, 1, later)
            self.assertIn(f"line {len(first.splitlines()) + 1}, ", message)
            self.assertIn(remedy, message)

    def test_a_warning_about_a_column_comes_while_the_pipe_is_open(self):
        process = self.live("-q")
        self.send(process, "x,y\n" + "".join(lines_of(make_rows(100) * [1, 1000])))
        self.assertTrue(select.select([process.stderr], [], [], TIMEOUT)[0], "no warning came")
        self.assertIn(b"column 2 (y)", process.stderr.readline())

    def test_libsvm_needs_a_file(self):
        self.refuses(self.arguments("-"), 1, "LIBSVM", "give a file", input="1 1:2\n1 2:3\n")

    def test_an_endless_generator_ends_with_its_reader(self):
        maker = self.start("generate", "--endless", "--npy", "--drift", 100, stdout=subprocess.PIPE)
        taker = self.start(*self.arguments("-", "--every", 3000), stdin=maker.stdout,
                           stdout=subprocess.PIPE, bufsize=0)
        maker.stdout.close()
        self.glcluster("generate", "-n", 3000, "--drift", 100, "-o", "rows.npy")
        self.assertEqual(self.next_line(taker)["hash"], self.report("rows.npy")["hash"])
        taker.kill()
        self.assertEqual(maker.wait(), 0)


if __name__ == "__main__":
    main()
