"""--annotate, and what the summary says of the columns."""

import numpy as np
from support import CommandTest, main


class Annotate(CommandTest):
    def check(self, table, expected):
        """From a file and from a pipe, by kmeans and by predict."""
        self.write("in.txt", table)
        for source in ("in.txt", "-"):
            fit = self.kmeans(source, "-k", 2, "--init", "first", "--missing", "drop", "--model",
                              "m", "--annotate", "-", input=table)
            again = self.glcluster("predict", "m", source, "--engine", "cpu", "--annotate", "-",
                                   input=table)
            self.assertEqual((fit.stdout, again.stdout), (expected, expected))

    def test_the_inputs_own_dialect_and_its_dropped_rows(self):
        self.check('name;x\r\n"a;b";-1,50\r\nc;NA\r\nd;2,0e1\r\n',
                   'name;x;cluster\n"a;b";-1,50;0\nc;NA;-1\nd;2,0e1;1\n')
        self.check("1\t2\n8\t9\n", "1\t2\t0\n8\t9\t1\n")
        self.check('  "a b"   2.5\n  c   9.5\n', '"a b" 2.5 0\nc 9.5 1\n')

    def test_text_stays_text(self):
        self.check('=a,x\n=1+1,-1.5\n"@b ""c""",+9\n-2-3,-1e-2\n',
                   '"\'=a",x,cluster\n"\'=1+1",-1.5,0\n"\'@b ""c""",+9,1\n"\'-2-3",-1e-2,0\n')

    def test_the_new_columns_name_is_free(self):
        self.check("Cluster,cluster_2\n1,1\n9,9\n", "Cluster,cluster_2,cluster_3\n1,1,0\n9,9,1\n")

    def test_a_header_that_starts_with_a_hash(self):
        self.check("# of rooms,area\n1,1\n9,9\n", "# of rooms,area,cluster\n1,1,0\n9,9,1\n")
        self.assertEqual(self.fit("in.txt", "-k", 1, "--columns", "# of rooms")["d"], 1)
        self.write("swapped.csv", "area,# of rooms\n8,9\n")
        self.assertEqual(self.glcluster("predict", "m", "swapped.csv").stdout, "1\n")

    def test_rows_that_start_with_a_hash(self):
        self.check("n,x\na,1\n# 1 store,9\n", 'n,x,cluster\na,1,0\n"# 1 store",9,1\n')
        run = ["kmeans", self.write("de.csv", "a;x\n1;1,5\n#NV;1,5\n3;5,5\n"), "-k", 1]
        self.refuses(run, 1, "line 3", "#NV")
        self.assertEqual(self.fit(*run[1:], "--na", "#NV", "--missing", "drop")["dropped"], 1)
        struck = self.kmeans(self.write("s.csv", "a,x\n1,1\n#1002,2\n3,5\n"), "-k", 1)
        self.assertIn("passed over line 3", struck.stderr)

    def test_predict_reads_the_fits_own_tables(self):
        """With the fit's marks for missing values, repeated names and shielded ones."""
        self.write("in.csv", "x,x,-y\n0,0,0\n9,9,9\n-200,9,9\n0,1,-NaN\n")
        fit = self.kmeans("in.csv", "-k", 2, "--init", "first", "--na", -200, "--missing", "mean",
                          "--model", "m", "--annotate", "out.csv", "--labels", "-")
        self.assertEqual(fit.stdout, "0\n1\n1\n0\n")
        for table in ("in.csv", "out.csv"):
            self.assertEqual(self.glcluster("predict", "m", table).stdout, fit.stdout)
        again = self.kmeans("out.csv", "-k", 1, "--missing", "drop", "--na", "0, -200")
        self.assertIn("column 4 (cluster) is clustered as a measurement", again.stderr)
        self.assertIn("left out 3 of the 4 rows", again.stderr)

    def test_the_warning_of_dropped_rows_names_the_emptiest_column(self):
        self.write("in.csv", "a,b,c\n1,2,3\n4,NA,NA\n7,NA,9\n2,NA,5\n")
        fit = self.kmeans("in.csv", "-k", 1, "--missing", "drop")
        self.assertIn("the emptiest columns, such as column 2 (b),", fit.stderr)

    def test_a_file_of_labels_shares_the_encoding_and_the_marks(self):
        self.write("in.csv", "x\n0\n1\n5\n9\n")
        self.write("classes", b"M\xfc\nM\xfc\n-9\nb\n")
        scores = self.fit("in.csv", "-k", 2, "--init", "first", "--truth", "classes", "--na", -9,
                          "--encoding", "windows-1252")["scores"]
        self.assertEqual(scores["adjusted_rand"], 1)

    def test_libsvm_written_again_has_a_header(self):
        self.write("in.svm", "+1 1:0.5 2:1\n-1 1:9.5\n+1 2:2\n")
        fit = self.kmeans("in.svm", "-k", 2, "--model", "m", "--annotate", "a.csv", "--labels", "-")
        self.assertEqual(self.glcluster("predict", "m", "a.csv").stdout, fit.stdout)

    def test_many_batches(self):
        table = "".join(f"r{i},{i % 2}.5\n" for i in range(200000))
        self.check(table, "".join(f"r{i},{i % 2}.5,{i % 2}\n" for i in range(200000)))

    def test_refusals(self):
        run = ["kmeans", self.write("in.csv", "1\n2\n"), "-k", 1, "--annotate"]
        self.refuses([*run, "in.csv"], 2, "overwrite")
        self.refuses([*run, "out.xlsx"], 2, ".csv")


class Columns(CommandTest):
    def warnings(self, *columns, options=()):
        np.savetxt("in.csv", np.transpose(columns), "%.17g", ",", header="a,b", comments="")
        return self.kmeans("in.csv", "-k", 2, "-q", *options).stderr

    def test_warnings(self):
        rng = np.random.default_rng(3)
        x, y = rng.random((2, 200))
        self.assertEqual(self.warnings(x, y), "")
        self.assertEqual(self.warnings(np.sort(x), rng.integers(0, 2, 200)), "")
        self.assertRegex(self.warnings(x, 100 * y), r"column 2 \(b\) holds 99.9% .*--scale")
        self.assertEqual(self.warnings(x, 100 * y, options=["--scale", "zscore"]), "")
        for index in (np.arange(200), rng.permutation(200), np.sort(rng.permutation(250)[:200])):
            for options in ([], ["--scale", "zscore"]):
                self.assertRegex(self.warnings(index, y, options=options),
                                 r"^[^\n]*column 1 \(a\) looks like a row number.*--ignore 1\n$")

    def test_marks_for_missing_values(self):
        x, y = np.random.default_rng(3).random((2, 200))
        for mark, rows, warned in [(-200, 5, True), (9999, 2, True), (-200, 1, False),
                                   (-200.5, 5, False), (500, 5, False)]:
            marked = np.where(np.arange(200) < rows, mark, y)
            said = self.warnings(x, marked, options=["--scale", "zscore"])
            self.assertRegex(said, rf"column 2 \(b\) repeats .*--na {mark} " if warned else "^$")
        self.warnings(x, np.where(np.arange(200) < 5, -200, y))
        done = self.kmeans("in.csv", "-k", 2, "--na", -200, "--missing", "mean")
        self.assertEqual(done.stderr, "")
        self.assertIn("Filled    5 of 400 values\n", done.stdout)

    def test_one_column_of_codes_may_hold_classes(self):
        x, y = np.random.default_rng(3).random((2, 200))
        codes = np.arange(200) % 3
        for columns, said in [((x, y, codes), "--truth 3"), ((x, codes, codes), "^$"),
                              ((x, y, codes + 207), "^$")]:
            np.save("in.npy", np.transpose(columns))
            self.assertRegex(self.kmeans("in.npy", "-k", 2).stderr, said)

    def test_left_out_and_dropped_are_always_told(self):
        self.write("in.csv", "id,x,kind\n1,2,a\n2,4,b\n")
        self.assertEqual(self.fit("in.csv", "-k", 1, "--ignore", "ID")["left_out"], ["id", "kind"])
        self.assertRegex(self.kmeans("in.csv", "-k", 1).stdout,
                         "Left out +id, kind\nDropped +no rows")

    def test_transpose(self):
        self.write("in.csv", "0,1,9\n0,1,9\n")
        done = self.kmeans("in.csv", "-k", 2, "--transpose", "--labels", "-")
        self.assertIn(done.stdout, ("0\n0\n1\n", "1\n1\n0\n"))
        self.assertNotIn("--transpose", self.kmeans("in.csv", "-k", 2).stderr)
        np.save("wide.npy", np.eye(2, 100))
        self.assertIn("--transpose", self.kmeans("wide.npy", "-k", 2).stderr)


if __name__ == "__main__":
    main()
