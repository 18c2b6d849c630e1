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

    def test_left_out_and_dropped_are_always_told(self):
        self.write("in.csv", "id,x,kind\n1,2,a\n2,4,b\n")
        self.assertEqual(self.fit("in.csv", "-k", 1, "--ignore", "ID")["left_out"], ["id", "kind"])
        self.assertRegex(self.kmeans("in.csv", "-k", 1).stdout, "Left out +kind\nDropped +no rows")

    def test_transpose(self):
        self.write("in.csv", "0,1,9\n0,1,9\n")
        done = self.kmeans("in.csv", "-k", 2, "--transpose", "--labels", "-")
        self.assertIn(done.stdout, ("0\n0\n1\n", "1\n1\n0\n"))
        self.assertNotIn("--transpose", self.kmeans("in.csv", "-k", 2).stderr)
        np.save("wide.npy", np.eye(2, 100))
        self.assertIn("--transpose", self.kmeans("wide.npy", "-k", 2).stderr)


if __name__ == "__main__":
    main()
