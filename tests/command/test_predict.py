"""--model and `glcluster predict`."""

import json
from pathlib import Path

import numpy as np
from support import ENGINES, PAIRS, CommandTest, main


class Predict(CommandTest):
    def save(self, table, *options):
        self.kmeans(self.write("fit.csv", table), "-k", 2, "--init", "first", "--model", "m",
                    *options)

    def predict(self, table, *options, **more):
        return self.glcluster("predict", "m", self.write("new.csv", table), "--engine", "cpu",
                              *options, **more)

    def declines(self, table, status, *words, options=()):
        self.refuses(["predict", "m", self.write("new.csv", table), "--engine", "cpu", *options],
                     status, *words)

    def test_the_fits_labels_come_back_on_every_engine(self):
        rng = np.random.default_rng(2)
        rows = rng.random((6000, 3)) * [40, 1, 30] + [1.7e9, 0, 0]
        rows[rng.random(rows.shape) < 0.01] = np.nan
        np.savetxt("in.csv", rows, "%.17g", ",", header="t,x,y", comments="")
        for options in (["--missing", "drop"], ["--missing", "mean", "--scale", "zscore"],
                        ["--missing", "drop", "--scale", "minmax"]):
            fit = self.fit("in.csv", "-k", 40, "--model", "m", "--labels", "fit.npy", *options)
            for engine in ENGINES:
                with self.subTest(engine=engine, options=options):
                    self.need(engine)
                    done = self.glcluster("predict", "m", "-", "--engine", engine, "--json",
                                          "--labels", "new.npy", input=self.read("in.csv"))
                    np.testing.assert_array_equal(np.load("new.npy"), np.load("fit.npy"))
                    report = json.loads(done.stdout)
                    self.assertEqual(report["engine"], engine)
                    for key in ("n", "k", "sizes", "dropped", "columns"):
                        self.assertEqual(report[key], fit[key])

    def test_columns_are_found_by_name(self):
        self.save("x,y\n0,10\n10,0\n")
        done = self.predict("id;Y;note;X\n7;9,5;a;1\n8;0,5;b;9\n")
        self.assertEqual(done.stdout, "0\n1\n")
        self.assertRegex(done.stderr, "Left out +id, note\n")
        self.declines("x,z\n1,2\n", 1, "'y'")
        self.declines("y,x,id\n1,2,3\n", 2, "'y'", "'x'", options=["--ignore", "id"])
        self.declines("a,b,c\n1,2,3\n", 2, "3 columns", options=["--columns", "1-3"])
        renamed = self.predict("a,b\n9,1\n", "--columns", "b,a", "-q")
        self.assertEqual(renamed.stdout, "0\n")
        self.assertIn("warning", renamed.stderr)

    def test_without_a_header_the_match_is_told(self):
        self.save("7,0,10\n8,10,0\n", "--ignore", 1)
        for table, words in [("5,9,1\n6,1,9\n", "numbers"), ("9,1\n1,9\n", "position")]:
            done = self.predict(table, "-q")
            self.assertEqual(done.stdout, "1\n0\n")
            self.assertRegex(done.stderr, f"warning: .*{words}")
        self.declines("1\n2\n", 1, "new.csv")

    def test_missing_values(self):
        self.save(PAIRS)
        self.declines("x,y\n1,NA\n", 1, "line 2", "--missing")
        self.assertEqual(self.predict("x,y\n1,NA\n9,9\n", "--missing", "drop").stdout, "-1\n1\n")
        self.save(PAIRS, "--missing", "drop")
        self.declines("x,y\n1,NA\n", 1, "line 2", options=["--missing", "error"])

    def test_truth(self):
        self.save(PAIRS)
        done = self.predict("x,y,kind\n0,0,a\n1,1,a\n2,2,b\n9,9,b\n", "--truth", "kind", "--json")
        self.assertEqual(json.loads(done.stdout)["scores"]["purity"], 0.75)

    def test_bad_models(self):
        self.save(PAIRS)
        whole = Path("m").read_bytes()
        for contents in (b"", PAIRS.encode(), whole[:-1], whole[:20], whole[:-9] + b"?" * 9):
            self.write("m", contents)
            self.declines(PAIRS, 1, "model")
        self.write("m", whole[:8] + b"\x63" + whole[9:])
        self.declines(PAIRS, 1, "m: ", "99")
        self.refuses(["predict", "fit.csv"], 2, "MODEL FILE", "glcluster predict")
        self.refuses(["predict", "m", "fit.csv", "--labels", "m"], 2, "overwrite")
        self.refuses(["kmeans", "fit.csv", "-k", 2, "--model", "m.json"], 2, ".json")

    def test_a_late_bad_row_leaves_no_files(self):
        self.save(PAIRS)
        self.declines("x,y\n" + "1,2\n" * 300000 + "1,oops\n", 1, "line 300002",
                      options=["--labels", "l.npy", "--annotate", "a.csv"])


if __name__ == "__main__":
    main()
