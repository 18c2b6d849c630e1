"""Which rows and columns of a table count, and what a model remembers of them."""

import gzip
import json
import os
import subprocess

import numpy as np

from support import CommandTest, main

FIRST = ("-k", 2, "--init", "first")


class ColumnTest(CommandTest):
    def labels(self, *arguments, **options):
        done = self.glcluster(*arguments, "--engine", "cpu", "--labels", "-", **options)
        return [int(label) for label in done.stdout.split()]


class RowsWithoutValues(ColumnTest):
    def test_means_do_not_stand_for_a_whole_row(self):
        rows = np.array([[0, 0], [np.nan] * 2, [10, 12], [0, 2], [11, np.nan]])
        np.save("a.npy", rows)
        self.write("a.csv", "x,y\n0,0\nNA,NA\n10,12\n0,2\n11,\n")
        for name in ("a.npy", "a.csv"):
            for scale in ("none", "minmax"):
                fit = self.fit(name, *FIRST, "--missing", "mean", "--scale", scale, "--model", "m",
                               "--centers", "c.npy")
                self.assertEqual((fit["sizes"], fit["dropped"]), ([2, 2], 1))
                np.testing.assert_allclose(np.load("c.npy"), [[0, 1], [10.5, (12 + 14 / 3) / 2]],
                                           atol=1e-5)
                self.assertEqual(self.labels("predict", "m", name), [0, -1, 1, 0, 1])

    def test_a_line_of_empty_cells_keeps_its_place(self):
        self.write("a.csv", "x,y,w,kind\n0,0,1,a\n,,,\n,,,\n10,10,1,b\n0,4,3,a\n,,,\n10,12,1,b\n")
        expected = [0, -1, -1, 1, 0, -1, 1]
        for rule in ("error", "drop", "mean"):
            given = ("--weights", "w", "--truth", "kind", "--missing", rule)
            done = self.kmeans("a.csv", *FIRST, *given, "--json", "--centers", "c.npy", "--model",
                               "m", "--annotate", "out.csv", "--labels", "l.csv")
            fit = json.loads(done.stdout)
            self.assertIn("a.csv, line 3: the row has no values", done.stderr)
            self.assertEqual((fit["n"], fit["dropped"], fit["sizes"]), (7, 3, [2, 2]))
            self.assertEqual(fit["scores"]["adjusted_rand"], 1)
            self.assertEqual(np.load("c.npy").tolist(), [[0, 3], [10, 11]])
            self.assertEqual(self.read("out.csv").splitlines()[2:5],
                             [",,,,-1", ",,,,-1", "10,10,1,b,1"])
            self.assertEqual(self.labels("dbscan", "a.csv", "--columns", "x,y", "--missing", rule,
                                         "--eps", 4, "--min-points", 2), expected)
            self.assertEqual(self.labels("predict", "m", "a.csv"), expected)
            score = self.glcluster("score", "a.csv", "l.csv", *given, "--engine", "cpu", "--json")
            self.assertAlmostEqual(json.loads(score.stdout)["scores"]["inertia"], 14)
        self.glcluster("convert", "a.csv", "-o", "a.npy")
        self.assertEqual(np.isnan(np.load("a.npy")).all(axis=1).tolist(), [i < 0 for i in expected])

    def test_an_empty_row_does_not_excuse_other_gaps(self):
        self.write("a.csv", "x,y\n0,0\n,\n10,10\n0,2\n")
        self.write("gap.csv", "x,y\n0,0\n,\n10,\n0,2\n")
        self.kmeans("a.csv", *FIRST, "--model", "m")
        self.refuses(["kmeans", "gap.csv", "-k", 2], 1, "line 4", "missing value")
        self.refuses(["predict", "m", "gap.csv"], 1, "line 4", "missing value")


GROUPED = "x\ty\n1.000\t10\n1.100\t11\n9.000\t0\n9.100\t0\n"


class Notation(ColumnTest):
    def setUp(self):
        super().setUp()
        self.write("grouped.tsv", GROUPED)

    def test_a_model_reads_numbers_as_its_fit_did(self):
        fitted = self.labels("kmeans", "grouped.tsv", "-k", 2, "--thousands", ".", "--decimal", ",",
                             "--na", "-9", "--missing", "drop", "--model", "m")
        self.assertEqual(fitted, [fitted[0]] * 2 + [1 - fitted[0]] * 2)
        self.assertEqual(self.labels("predict", "m", "grouped.tsv"), fitted)
        self.assertEqual(self.labels("predict", "m", "-", input=GROUPED + "-9\t1\n"), fitted + [-1])
        self.assertEqual(self.labels("predict", "m", "grouped.tsv", "--decimal", "."),
                         [fitted[0]] * 4)

    def test_a_file_that_shows_another_way_is_read_its_own_way(self):
        fitted = self.labels("kmeans", "grouped.tsv", "-k", 2, "--thousands", ".", "--model", "m")
        self.assertEqual(self.labels("predict", "m", "-", input="x,y\n9.100,0.5\n9100.5,0\n"),
                         [fitted[0], fitted[2]])

    def test_a_bad_row_does_not_change_how_a_feed_is_read(self):
        fitted = self.labels("kmeans", "grouped.tsv", "-k", 2, "--thousands", ".", "--model", "m")
        feed = "x\ty\n1.100\t1\n9.100\toops\n9.100\t1\n"
        self.assertEqual(self.labels("predict", "m", "-", "--bad-rows", "skip", input=feed),
                         [fitted[0], -1, fitted[2]])

    def test_a_guessed_mark_settles_what_a_few_rows_leave_open(self):
        for mark in ".,":
            self.write("a.csv", "x;y\n0.5;1\n900.5;1\n".replace(".", mark))
            self.kmeans("a.csv", *FIRST, "--model", "m")
            self.write("b.csv", "x;y\n1.234;1\n999;1\n".replace(".", mark))
            self.assertEqual(self.labels("predict", "m", "b.csv"), [0, 1])

    def test_a_first_line_of_the_models_names_is_the_header(self):
        self.write("a.csv", "name,2019,2020\nu,0.5,100\nw,100,0\nv,1,101\nx,101,1.5\n")
        self.kmeans("a.csv", *FIRST, "--header", "yes", "--model", "m")
        self.assertEqual(self.labels("predict", "m", "a.csv"), [0, 1, 0, 1])


def with_column(name, values=(70304, 19443, 14278, 74314)):
    rows = zip(values, ("0,0", "10,10", "0,2", "10,12"))
    return f"{name},x,y\n" + "".join(f"{value},{row}\n" for value, row in rows)


class Identifiers(ColumnTest):
    def columns(self, text, *arguments):
        return self.fit("-", "-k", 2, *arguments, input=text)["columns"]

    def test_names_that_identify(self):
        for name in ("id", "ID", "customer_id", "customerId", "CustomerID", "userid", "Order ID",
                     "zip", "ZIP Code", "zipcode", "postcode", "postal_code", "Sample Number",
                     "Sample code number", "InvoiceNo", "Serial No.", "ID number", "id_cliente",
                     "Customer #", "No", "store.id"):
            with self.subTest(name):
                self.assertEqual(self.columns(with_column(name)), ["x", "y"])

    def test_counts_and_measurements_stay(self):
        for name in ("number of rooms", "grid", "valid", "n_id_checks", "Atomic Number", "humid",
                     "LIPID", "id_count", "id_checks", "ID (mm)", "visits_per_id", "n_zip", "ids",
                     "num_orders", "number", "has_id", "lines of code", "copy number", "zip size",
                     "population by zip", "id_7", "num_user_id", "cell number", "NO2"):
            with self.subTest(name):
                self.assertEqual(self.columns(with_column(name)), [name, "x", "y"])

    def test_values_can_belie_the_name(self):
        self.assertEqual(self.columns(with_column("ID", (2, 3, 4, 2.5))), ["ID", "x", "y"])
        self.assertEqual(self.columns(with_column("NO", (2, 3, 4, 2))), ["NO", "x", "y"])
        self.assertEqual(self.columns("ID;x\n2,5;1\n3;2\n"), ["ID", "x"])
        self.assertEqual(self.columns(with_column("zip", ("7.0", "", "7.0", "8.0"))), ["x", "y"])

    def test_the_look_ahead_loses_no_row_of_any_format(self):
        n = 40000
        rows = "".join(f"{i * 7919 % 100003},{i % 2 * 10},{i}\n" for i in range(n))
        arff = "@relation r\n" + "".join(f"@attribute {c} numeric\n" for c in ("id", "x", "y"))
        for head in ("id,x,y\n", arff + "@data\n"):
            self.write("a", head + rows)
            self.write("a.gz", gzip.compress((head + rows).encode()))
            for path, pipe in (("a", None), ("a.gz", None), ("-", "a"), ("-", "a.gz")):
                feeder = ("sh", "-c", f'cat {pipe} | "$@"', "sh") if pipe else ()
                done = self.glcluster("convert", path, "-o", "a.npy", wrapper=feeder)
                self.assertEqual(done.stderr.count("left out the identifiers in column"), 1)
                self.assertEqual(np.load("a.npy").tolist(), [[i % 2 * 10, i] for i in range(n)])

    def test_columns_brings_them_back_for_the_model_too(self):
        self.write("a.csv", with_column("zip"))
        self.assertEqual(self.labels("kmeans", "a.csv", *FIRST), [0, 1, 0, 1])
        chosen = ("--columns", "zip,x")
        self.assertEqual(self.labels("kmeans", "a.csv", *FIRST, *chosen, "--model", "m"),
                         [0, 1, 1, 0])
        self.assertEqual(self.labels("predict", "m", "a.csv"), [0, 1, 1, 0])
        self.assertEqual(self.labels("predict", "m", "a.csv", "--ignore", "y"), [0, 1, 1, 0])
        self.write("start.csv", "zip,x\n70000,0\n15000,0\n")
        self.assertEqual(self.labels("kmeans", "a.csv", "--init", "start.csv", *chosen),
                         [0, 1, 1, 0])

    def test_a_table_of_nothing_else_is_refused(self):
        self.write("a.csv", "user_id,zip\n1,5\n2,9\n")
        self.refuses(["kmeans", "a.csv", "-k", 2], 1, "identifiers", "--columns")


class Spreads(ColumnTest):
    def warnings(self, columns, command="kmeans", *arguments):
        np.savetxt("a.csv", np.transpose(list(columns.values())), "%.6g", ",",
                   header=",".join(columns), comments="")
        return self.glcluster(command, "a.csv", "-k", 2, "--engine", "cpu", *arguments).stderr

    def test_several_columns_share_the_dominance(self):
        rng = np.random.default_rng(1)
        columns = {name: rng.normal(0, deviation, 300) for name, deviation in
                   (("age", 9), ("income", 2e4), ("debt", 1.5e4), ("rooms", 2))}
        variances = np.var(list(columns.values()), axis=1)
        share = np.floor(1000 * variances[1:3].sum() / variances.sum()) / 10
        for command in ("kmeans", "stream"):
            self.assertIn(f"column 2 (income) and column 3 (debt) hold {share}% of the variance",
                          self.warnings(columns, command))
        self.assertEqual(self.warnings(columns, "kmeans", "--scale", "zscore"), "")

    def test_like_spreads_get_no_warning(self):
        rng = np.random.default_rng(2)
        for deviations in ((1, 2, 3, 0), (4, 3, 2, 1), [1] * 40):
            columns = {f"c{j}": rng.normal(0, s, 300) for j, s in enumerate(deviations)}
            self.assertEqual(self.warnings(columns), "")

    def test_a_year_column(self):
        rng = np.random.default_rng(3)
        for years in (np.arange(1980, 2020), rng.integers(2010, 2020, 40)):
            columns = {"year": years, "a": rng.normal(size=40), "b": rng.normal(size=40)}
            self.assertIn("column 1 (year) holds", self.warnings(columns))


class ChangedInput(ColumnTest):
    """The run waits at a named pipe, with its input open, while the test rewrites that input."""

    def fails_after(self, change, name, *arguments):
        os.mkfifo("pause")
        process = self.start(*arguments, "--engine", "cpu", "--truth", "pause", "--labels", "l.csv",
                             stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
        with open("pause", "w") as pause:
            before = os.stat(name)
            with open(name, "r+b") as file:
                change(file)
            os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns + 10**9))
            self.assertEqual(os.stat(name).st_size, before.st_size)
            pause.write("0\n1\n0\n1\n")
        printed, said = process.communicate()
        os.remove("pause")
        self.assertEqual((process.returncode, printed), (1, ""), said)
        self.assertIn(f"{name} changed during the run", said)
        self.assertEqual(set(self.files()) - {"m"}, {name})

    def test_text_rewritten_at_the_same_length(self):
        self.write("a.csv", "x,y\n0,0\n9,9\n0,2\n9,8\n")
        self.kmeans("a.csv", *FIRST, "--model", "m")
        for arguments in (("kmeans", "a.csv", *FIRST, "--annotate", "out.csv"),
                          ("predict", "m", "a.csv")):
            self.fails_after(lambda file: file.write(b"x,y\n9,9\n0,0\n"), "a.csv", *arguments)

    def test_a_change_after_the_rows_were_read(self):
        np.save("a.npy", np.float32([[0, 0], [9, 9], [0, 2], [9, 8]]))
        for name in ("labels", "centers"):
            os.mkfifo(name)
        process = self.start("kmeans", "a.npy", *FIRST, "--engine", "cpu", "--labels", "labels",
                             "--centers", "centers", "--model", "m", stdout=subprocess.PIPE,
                             stderr=subprocess.PIPE, encoding="utf-8")
        self.read("labels")
        with open("a.npy", "ab") as file:
            file.write(b"more")
        self.read("centers")
        printed, said = process.communicate()
        self.assertEqual((process.returncode, printed, set(self.files())), (1, "", {"a.npy"}))
        self.assertIn("a.npy changed during the run", said)

    def test_a_mapped_array_overwritten_with_nan(self):
        def spoil(file):
            file.seek(-8, os.SEEK_END)
            file.write(np.float32([np.nan] * 2).tobytes())

        np.save("a.npy", np.float32([[0, 0], [9, 9], [0, 2], [9, 8]]))
        self.fails_after(spoil, "a.npy", "kmeans", "a.npy", *FIRST)


class ColumnOrFile(ColumnTest):
    TABLE = "x,y,class,found\n0,0,a,p\n10,10,b,q\n0,2,a,p\n10,12,b,q\n"

    def setUp(self):
        super().setUp()
        self.write("a.csv", self.TABLE)
        for name in ("class", "found", "other"):
            self.write(name, "0\n0\n1\n1\n")

    def rand(self, *arguments, **options):
        done = self.glcluster(*arguments, "--engine", "cpu", "--json", **options)
        return json.loads(done.stdout)["scores"]["adjusted_rand"]

    def test_the_column_wins_and_a_path_reaches_the_file(self):
        self.kmeans("a.csv", *FIRST, "--model", "m")
        for command in (("kmeans", "a.csv", *FIRST), ("kmeans", "-", *FIRST),
                        ("predict", "m", "a.csv"), ("score", "a.csv", "found")):
            for truth, expected in (("class", 1), ("./class", -0.5), ("other", -0.5)):
                self.assertAlmostEqual(self.rand(*command, "--truth", truth, input=self.TABLE),
                                       expected, msg=f"{command} {truth}")

    def test_a_pipe_cannot_give_two_columns(self):
        self.refuses(["score", "-", "found", "--truth", "class"], 2, "./class", input=self.TABLE)


class Separators(ColumnTest):
    def test_the_name_decides(self):
        self.write("a.csv", 'x,y,name\n0,0,"a,b"\n10,10,c\n')
        self.kmeans("a.csv", *FIRST, "--annotate", "out.tsv", "--centers", "c.tsv", "--model", "m")
        self.assertEqual(self.read("out.tsv"),
                         'x\ty\tname\tcluster\n0\t0\t"a,b"\t0\n10\t10\tc\t1\n')
        self.assertEqual(self.read("c.tsv"), '"x"\t"y"\n0\t0\n10\t10\n')
        self.assertEqual(self.labels("kmeans", "a.csv", "--init", "c.tsv"), [0, 1])
        self.write("b.tsv", "x\ty\n0.5\t1\n")
        self.glcluster("predict", "m", "b.tsv", "--engine", "cpu", "--annotate", "out.csv")
        self.assertEqual(self.read("out.csv"), "x,y,cluster\n0.5,1,0\n")


if __name__ == "__main__":
    main()
