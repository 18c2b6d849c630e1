"""Labels for rows as they come, from `predict` and `stream`, and rows far outside a fit.

Nothing here is timed: a test writes a row, and blocks until its answer has come.
"""

import json
import select
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from streaming import MEANS, METHODS, StreamTest, lines_of, make_rows
from support import TIMEOUT, main


def nearest(rows, centers) -> np.ndarray:
    return ((np.asarray(rows)[:, None] - np.asarray(centers)) ** 2).sum(axis=2).argmin(axis=1)


def labels_in(text: str) -> np.ndarray:
    return np.array(text.split(), dtype=int)


class LiveTest(StreamTest):
    def ask(self, process, text):
        self.send(process, text)
        return self.answer(process)

    def answer(self, process, pipe=None):
        pipe = pipe or process.stdout
        self.assertTrue(select.select([pipe], [], [], TIMEOUT)[0], "no answer came")
        return (pipe.readline() or self.fail(process.stderr.read())).decode().strip()

    def side_by_side(self, check, cases):
        """Each case spends most of its time on a silent pipe."""
        with ThreadPoolExecutor(len(cases)) as pool:
            list(pool.map(check, cases))


class PredictOnAPipe(LiveTest):
    def setUp(self):
        super().setUp()
        self.table("fit.csv", lines_of(make_rows(90)))
        self.kmeans("fit.csv", "-k", 3, "--model", "m", "--centers", "centers.csv")
        self.known = nearest(MEANS, np.loadtxt("centers.csv", delimiter=",", skiprows=1))

    def predict(self, *more, model="m"):
        return self.start("predict", model, "-", "--engine", "cpu", *more, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)

    def test_every_output_answers_from_the_first_row_as_for_a_file(self):
        self.glcluster("gmm", "fit.csv", "-k", 3, "--model", "gmm", "--engine", "cpu")

        def check(case):
            number, (model, header, rows, more) = case
            name = self.write(f"{number}.csv", header + "".join(rows))
            expected = self.glcluster("predict", model, name, "--engine", "cpu", *more).stdout
            process = self.predict(*more, model=model)
            self.send(process, header)
            answers = [self.ask(process, rows[0])]
            if "--annotate" in more:
                answers.append(self.answer(process))
            answers += [self.ask(process, row) for row in rows[1:]]
            self.assertEqual(answers, expected.splitlines())

        rows = ["40,1\n", "0.5,39.5\n", "1,0\n"]
        self.side_by_side(check, list(enumerate([
            ("m", "x,y\n", rows, ()), ("m", "", rows, ()),
            ("m", "x,y\n", rows, ("--annotate", "-")),
            ("m", "x,y\n", rows, ("--distances", "-")), ("gmm", "", rows, ("--memberships", "-")),
            ("m", "x,y\n", ["NA,NA\n", "40,1\n"], ()), ("m", "", ["1,5\n", "40,05\n"], ()),
            ("m", "", ["1,\n", "40,1\n", "0,1\n"], ("--missing", "drop")),
            ("m", "x,y\n", ["1\n", "40,1\n", "0,1\n"], ("--bad-rows", "skip")),
            ("m", "x;y\n", ["1;0\n", "39,5;0,5\n", "0,25;40\n"], ()),
            ("m", "x;y\n", ["1;0\n", "1.100;0\n", "39,5;0\n"], ("--bad-rows", "skip")),
            ("m", "x,y\n", ["1,0\n", '1,"0\n', "40,1\n"], ("--bad-rows", "skip")),
            ("m", "note,x,y\n", ["a,1,0\n", '"two\nlines",40,1\n'], ()),
            ("m", "note;y;x\n", ["7;40;1\n", "a b;0;39.5\n"], ()),
            ("m", "x,y\n", ["NA,1\n", "40,1\n"], ("--missing", "drop"))])))

    def test_no_row_waits_for_the_next(self):
        """In a file these could be a total, a footer and the empty rows of a spreadsheet."""
        process = self.predict("--bad-rows", "skip", "--json", "--labels", "/dev/stderr")
        self.send(process, "x,y\n")
        answers = []
        for row in ("40.01,1.01", "41.02,1.12", "39.13,1.23", "120.16,3.36", "sensor down", ",",
                    "1,1e300", "0,40"):
            self.send(process, row + "\n")
            while (line := self.answer(process, process.stderr)).startswith("glcluster"):
                pass
            answers.append(int(line))
        self.assertEqual(answers, [self.known[1]] * 4 + [-1] * 3 + [self.known[2]])
        report = json.loads(process.communicate(timeout=TIMEOUT)[0])
        self.assertEqual([report[key] for key in ("n", "skipped", "dropped")], [8, 2, 1])

    def test_skipped_rows_keep_their_places_in_every_output(self):
        self.write("new.csv", "x,y,kind\n0,0,a\n,,\n1,oops,a\n1e300,0,b\n40,0,b\n")
        self.refuses(["predict", "m", "new.csv", "--labels", "l.csv"], 1, "line 4", "--bad-rows")
        self.glcluster("predict", "m", "new.csv", "--bad-rows", "skip", "--labels", "l.npy",
                       "--distances", "d.npy", "--annotate", "a.csv", "--truth", "kind")
        first, last = self.known[:2]
        self.assertEqual(np.load("l.npy").tolist(), [first, -1, -1, -1, last])
        self.assertEqual(np.isnan(np.load("d.npy")).tolist(), [False, True, True, True, False])
        self.assertEqual(self.read("a.csv").splitlines()[1:],
                         [f"0,0,a,{first}", ",,,-1", ",,,-1", "1e300,0,b,-1", f"40,0,b,{last}"])

    def test_a_model_of_categories_alone_knows_a_row_from_a_header(self):
        self.write("fit.csv", "door,fan\n" + "open,on\nshut,off\n" * 20)
        self.kmeans("fit.csv", "-k", 2, "--model", "words", "--labels", "l.npy")
        for header in "", "door,fan\n":
            process = self.predict(model="words")
            self.send(process, header)
            self.assertEqual([int(self.ask(process, row)) for row in ("Open,on\n", "shut,off\n")],
                             np.load("l.npy")[:2].tolist())
        self.refuses(["predict", "words", self.write("new.csv", "a,b\nopen,on\n")], 1, "'door'")

    def test_libsvm_of_unknown_width_is_still_read(self):
        np.save("fit.npy", make_rows(90))
        self.kmeans("fit.npy", "-k", 3, "--model", "nameless")
        text = "0 1:40 2:1\n0 2:40\n"
        self.assertEqual(
            self.predict(model="nameless").communicate(text.encode(), TIMEOUT)[0].decode(),
            "{}\n{}\n".format(*self.known[1:]))

    def test_an_interrupt_spares_named_files_and_a_far_row_is_told_at_once(self):
        self.write("labels.csv", "earlier\n")
        process = self.predict("--distances", "-", "--labels", "labels.csv")
        self.ask(process, "x,y\n40,0\n")
        self.ask(process, "0,40000\n")
        self.assertIn("line 3, which has 40000 in column y", self.answer(process, process.stderr))
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(TIMEOUT), -signal.SIGINT)
        self.assertEqual(self.read("labels.csv"), "earlier\n")


class FarRows(LiveTest):
    def count(self, fitted, new, *more):
        np.save("fit.npy", fitted)
        np.save("new.npy", new)
        self.kmeans("fit.npy", "-k", 3, "--model", "m", *more)
        done = self.glcluster("predict", "m", "new.npy", "--json", "--engine", "cpu")
        return json.loads(done.stdout), done.stderr

    def test_values_in_another_unit_are_counted_and_the_first_is_named(self):
        rows = np.random.default_rng(0).normal([44, 4200], [5, 500], size=(400, 2)).round()
        new = rows[200:].copy()
        new[[6, 50, 70], [1, 1, 0]] = 375000, 3.75, 440
        report, warnings = self.count(rows[:200], new, "--scale", "zscore")
        self.assertEqual(report["far"], 3)
        self.assertEqual(report["first_far"], {
            "row": 7, "line": None, "column": "2", "value": 375000,
            "least": rows[:200, 1].min(), "greatest": rows[:200, 1].max()})
        self.assertEqual(warnings.count("3 rows lie far outside"), 1)
        self.assertIn("Far       3 rows", self.glcluster("predict", "m", "new.npy").stderr)

    def test_long_tails_and_constant_columns_are_ordinary(self):
        random = np.random.default_rng(1)
        rows = np.c_[random.lognormal(0, 2, (4000, 3)), -random.lognormal(0, 2, 4000),
                     np.zeros(4000), np.full(4000, 2024)]
        rows[300:, 4:] += 1
        self.assertGreater((rows[300:, :3] / rows[:300, :3].max(axis=0)).max(), 4)
        report, warnings = self.count(rows[:300], rows[300:], "--scale", "zscore")
        self.assertEqual((report["far"], report["first_far"], warnings), (0, None, ""))

    def test_a_model_of_directions_cannot_tell(self):
        report, _ = self.count(make_rows(50), 1000 * make_rows(50), "--metric", "cosine")
        self.assertIsNone(report["far"])


class StreamLabels(LiveTest):
    def test_each_row_of_a_slow_feed_is_answered(self):
        rows = np.r_[MEANS, make_rows(20)]

        def check(method):
            process = self.live("--method", method, "--labels", "-", "--bad-rows", "skip")
            self.send(process, "x,y\n")
            labels = [int(self.ask(process, line)) for line in lines_of(rows) + ["1,oops\n"]]
            self.assertEqual(labels, nearest(rows, MEANS).tolist() + [-1], method)

        self.side_by_side(check, METHODS)

    def test_labels_lines_and_the_model_agree_on_the_numbers(self):
        rows = make_rows(9000)
        self.table("rows.csv", lines_of(rows))
        for method in METHODS:
            with self.subTest(method):
                done = self.stream("rows.csv", "--method", method, "--every", 1500, "--labels",
                                   "labels.npy", "--model", "m")
                lines = [json.loads(line) for line in done.stdout.splitlines()]
                for line in lines:
                    np.testing.assert_allclose(line["centers"], lines[0]["centers"], atol=0.5)
                expected = nearest(rows, lines[-1]["centers"])
                np.testing.assert_array_equal(np.load("labels.npy"), expected)
                np.testing.assert_array_equal(lines[-1]["sizes"], np.bincount(expected))
                predicted = self.glcluster("predict", "m", "rows.csv", "--engine", "cpu").stdout
                np.testing.assert_array_equal(labels_in(predicted), expected)

    def test_a_new_cluster_takes_only_the_number_that_became_free(self):
        """The assignment of least cost would pass all three numbers along the line."""
        noise = np.random.default_rng(0).normal(size=(2400, 1))
        places = np.r_[np.tile([0, 100, 200], 400), np.tile([300, 100, 200], 400)]
        np.save("rows.npy", places[:, None] + noise)
        labels = labels_in(self.stream("rows.npy", "--method", "window", "--window", 120,
                                       "--labels", "-").stdout)
        self.assertEqual(sorted(labels[:3]), [0, 1, 2])
        np.testing.assert_array_equal(labels[-900:], np.tile(labels[:3], 300))

    def test_a_file_has_the_categories_that_kmeans_finds(self):
        """The last value comes after the rows that would settle a pipe's scale."""
        kinds = np.r_[np.arange(5000) % 2, np.full(2000, 2)]
        lines = [f"{1000 * kind + i % 7},{'abc'[kind]}\n" for i, kind in enumerate(kinds)]
        onehot = ("--categories", "onehot")
        fit = self.glcluster("kmeans", self.table("a.csv", lines), "-k", 3, *onehot, "--json",
                             "--engine", "cpu")
        self.table("b.csv", lines[:3000] + ["oops,d\n"] + lines[3000:])
        options = (*onehot, "--bad-rows", "skip", "--checkpoint", "c")
        report = self.report("b.csv", *options, "--model", "m")
        self.assertAlmostEqual(report["inertia"] / json.loads(fit.stdout)["inertia"], 1, 3)
        labels = labels_in(self.glcluster("predict", "m", "a.csv", "--engine", "cpu").stdout)
        np.testing.assert_array_equal(labels, labels[[0, 1, -1]][kinds])
        self.assertEqual(self.report("b.csv", *options, "--resume")["hash"], report["hash"])
        self.refuses(self.arguments("b.csv", *options, "--continue"), 2, "--continue")
        self.assertIn(b"not for a pipe", self.live(*onehot).communicate(b"", TIMEOUT)[1])

    def test_a_sorted_table_is_warned_of(self):
        rows = make_rows(15000)
        for table, count in ((rows, 0), (rows[nearest(rows, MEANS).argsort()], 1)):
            np.save("rows.npy", table)
            warnings = self.stream("rows.npy", "--labels", "l.npy").stderr
            self.assertEqual(warnings.count("the clusters moved"), count)

    def test_checkpoints_keep_the_numbers_and_every_input_row_gets_a_label(self):
        rows = make_rows(6000)
        lines = lines_of(rows)
        lines[10], lines[4500], lines[5500] = "1,oops\n", "1e300,0\n", "1\n"
        options = ("--checkpoint", "c", "--bad-rows", "skip")
        done = self.stream(self.table("a.csv", lines[:5000]), *options, "--json")
        centers = json.loads(done.stdout)["centers"]
        expected = nearest(rows, centers)
        expected[[10, 4500, 5500]] = -1
        done = self.stream(self.table("a.csv", lines), *options, "--resume", "--annotate", "-")
        written = [line.rsplit(",", 1) for line in done.stdout.splitlines()[1:]]
        self.assertEqual([int(label) for _, label in written], expected.tolist())
        self.assertEqual(written[-1][0] + "\n", lines[-1])
        for seed in range(1, 4):
            new = make_rows(3000, seed)
            done = self.stream(self.table("b.csv", lines_of(new)), *options, "--continue",
                               "--labels", "-")
            np.testing.assert_array_equal(labels_in(done.stdout), nearest(new, centers))

    def test_labels_leave_the_hash_and_n_counts_the_input(self):
        self.table("rows.csv", lines_of(make_rows(5000)) + ["1,\n"])
        options = ("--method", "window", "--window", 1000, "--missing", "drop")
        plain = self.report("rows.csv", *options)
        self.assertEqual((plain["n"], plain["clustered"]), (5001, 1000))
        self.assertEqual(self.report("rows.csv", *options, "--labels", "l.npy")["hash"],
                         plain["hash"])
        self.assertEqual(np.load("l.npy")[-1], -1)
        self.refuses(self.arguments("rows.csv", "--labels", "-", "--every", 5), 2, "--every")


if __name__ == "__main__":
    main()
