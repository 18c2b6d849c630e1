"""--categories onehot, from the reader to the model and back."""

import csv
import gzip
import json
import select
import subprocess

import numpy as np

from support import CommandTest, main

ONEHOT = ("--categories", "onehot")
COLORS = ["red", "green", "blue"]


def shop(n=60):
    random = np.random.default_rng(1)
    return [[round(random.normal(50 * (i % 2), 20), 1), COLORS[random.integers(3)],
             ["Male", "Female"][(i % 2) ^ (i % 7 == 0)]] for i in range(n)]


def text_of(rows, header="spend,color,sex"):
    return "".join(f"{line}\n" for line in [header] * bool(header) +
                   [",".join(map(str, row)) for row in rows])


def indicators(cells):
    return np.equal.outer(np.array(cells, object), sorted(set(cells) - {""})).astype(float)


class Categories(CommandTest):
    def coded(self, name, *arguments, **options):
        self.glcluster("convert", name, "-o", "out.npy", "--type", "float64", *arguments, **options)
        return np.load("out.npy")

    def features(self, name, *arguments):
        done = self.kmeans(name, "-k", 2, "--centers", "centers.csv", *arguments)
        return next(csv.reader(self.read("centers.csv").splitlines())), done.stderr

    def predict(self, text, *arguments):
        done = self.glcluster("predict", "m.model", "-", "--engine", "cpu", *arguments, input=text)
        return [int(label) for label in done.stdout.split()], done.stderr


class Reading(Categories):
    def test_a_category_counts_like_one_scaled_number(self):
        rows = shop()
        spend, color, sex = zip(*rows)
        blocks = [np.array(spend)[:, None], indicators(color), indicators(sex)]
        x = np.hstack(blocks)
        scaled = np.hstack([block / np.sqrt(block.var(axis=0).sum()) for block in blocks])
        fit = self.fit(self.write("a.csv", text_of(rows)), "-k", 3, *ONEHOT, "--tol", 0,
                       "--labels", "labels.npy", "--centers", "centers.npy")
        labels = np.load("labels.npy")
        members = [labels == c for c in range(3)]
        np.testing.assert_allclose(np.load("centers.npy"), [x[m].mean(axis=0) for m in members],
                                   atol=1e-5)
        inertia = sum(scaled[m].var(axis=0).sum() * m.sum() for m in members)
        self.assertAlmostEqual(fit["inertia"] / inertia, 1, 5)

    def test_a_share_of_none_or_all_is_exactly_0_or_1(self):
        rows = shop(70)
        x = np.hstack([indicators(cells) for cells in list(zip(*rows))[1:]])
        self.write("a.csv", text_of(rows))
        for scale in ("none", "zscore", "minmax", "robust"):
            fit = self.fit("a.csv", "-k", 6, *ONEHOT, "--scale", scale, "--tol", 0,
                           "--labels", "labels.npy", "--centers", "centers.npy")
            labels = np.load("labels.npy")
            shares = np.array([x[labels == c].mean(axis=0) for c in range(6)])
            whole = np.isin(shares, (0, 1))
            self.assertTrue(whole.any())
            for centers in (np.load("centers.npy"), np.array(fit["centers"])):
                np.testing.assert_array_equal(centers[:, 1:][whole], shares[whole], scale)

    def test_spellings_and_missing_marks_give_the_clean_files_result(self):
        rows = [[1, "Male"], [2, "Male"], [3, "Male"], [4, "Fée"], [5, "Fée"], [6, ""], [7, ""]] * 2
        messy = [[1, " male"], [2, "MALE\u00a0"], [3, '"Male. "'], [4, "FÉE"], [5, "Fe\u0301e"],
                 [6, "NA"], [7, "-"]] + rows[7:]
        self.write("a.csv", text_of(messy, "x,sex"))
        np.testing.assert_array_equal(self.coded("a.csv", *ONEHOT, "--na", "-")[:, 1:],
                                      indicators([row[1] for row in rows]))
        self.assertEqual(self.features("a.csv", *ONEHOT, "--na", "-")[0],
                         ["x", "sex=Fée", "sex=Male"])

    def test_late_values_come_through_pipes_and_gzip(self):
        rows = [[i % 9, "ba"[i % 2], ""] for i in range(40000)] + [[1, "A late", v] for v in "xyxy"]
        text = text_of(rows, "x,early,late")
        expected = np.hstack([indicators([row[j].lower() for row in rows]) for j in (1, 2)])
        self.write("a.gz", gzip.compress(text.encode()))
        np.testing.assert_array_equal(self.coded("a.gz", *ONEHOT)[:, 1:], expected)
        np.testing.assert_array_equal(self.coded("-", *ONEHOT, input=text)[:, 1:], expected)

    def test_what_stays_out_is_named(self):
        rows = [[i % 5, f"Ann {i}", f"S{i % 3}", f"3/{i % 4 + 1}/2024", f"It was day {i % 3}.",
                 f"w{i % 70}", "EU", COLORS[i % 3], "ab"[i % 2]] for i in range(210)]
        self.write("a.csv", text_of(rows, "x,who,store_id,day,seen,word,region,color,class"))
        names, notes = self.features("a.csv", *ONEHOT)
        self.assertEqual(names, ["x", "color=blue", "color=green", "color=red"])
        for words in ("identifiers in column 3 (store_id)", "dates in column 4",
                      "free text in column 5", "2 (who), 6 (word), with more than 60",
                      "7 (region), which is always the same", "classes in column 9"):
            self.assertIn(words, notes)
        self.assertNotIn("warning", notes)
        self.assertEqual(self.coded("a.csv", *ONEHOT, "--columns", "word,x,class").shape[1], 73)
        self.assertIn("--categories onehot", self.features("a.csv")[1])

    def test_refusals(self):
        self.write("a.csv", text_of([[i, f"w{i}", "ab"[i % 2]] for i in range(1200)], "x,word,c"))
        fit = ("kmeans", "a.csv", "-k", 2, "--engine", "cpu")
        self.refuses((*fit, *ONEHOT, "--columns", "x,word"), 2, "2 (word)", "1200", "1000")
        self.refuses((*fit, "--columns", "x,c"), 1, "3 (c)", "--categories onehot")
        self.write("a.csv", "x,c\n" + "1,a\n2,b\n" * 15 + "oops,a\n")
        self.refuses((*fit, *ONEHOT), 1, "line 32", "'oops' is not a number")

    def test_a_table_without_numbers_needs_no_option(self):
        rows = [[COLORS[i % 3], f"size {10 + 2 * (i % 2)}", ["none", "many", "0", "few"][i % 4]]
                for i in range(24)]
        expected = np.hstack([indicators(cells) for cells in zip(*rows)])
        for header in ("color,size,pets", None):
            np.testing.assert_array_equal(self.coded("-", input=text_of(rows, header)), expected)
        self.write("a.csv", text_of([[row[0], row[0]] for row in rows], "a,b"))
        self.assertIn("--categories onehot", self.features("a.csv")[1])
        self.refuses(("kmeans", "a.csv", "-k", 2, "--categories", "none"), 1, "no column holds")

    def test_arff(self):
        head = ("@relation r\n@attribute x numeric\n@attribute 'pay plan' {'by, card', never, cash}"
                "\n@attribute grade {1,2,3}\n@attribute play {yes,no}\n@data\n")
        rows = "1,'by, card',1,yes\n2,cash,3,no\n{0 3, 2 3}\n{1 ?, 3 no}\n"
        self.write("a.arff", head + rows * 2)
        np.testing.assert_array_equal(
            self.coded("a.arff", *ONEHOT),
            [[1, 1, 0, 1, 0], [2, 0, 1, 0, 1], [3, 1, 0, 0, 1], [0, 0, 0, 1, 0]] * 2)
        names, notes = self.features("a.arff", *ONEHOT)
        self.assertEqual(names[1:4], ["pay plan=by, card", "pay plan=cash", "grade=1"])
        self.assertIn("classes in column 4 (play)", notes)
        self.assertEqual(self.fit("a.arff", *ONEHOT, "--init", "centers.csv")["k"], 2)

    def test_missing_answers(self):
        rows = shop()
        rows[3][1] = "?"
        self.write("a.csv", text_of(rows))
        for rule in ((), ("--missing", "median"), ("--missing", "drop")):
            self.kmeans("a.csv", "-k", 2, *ONEHOT, *rule, "--labels", "l.npy", "--model", "m.model")
            self.assertEqual(np.load("l.npy")[3] < 0, "drop" in rule)
            self.assertEqual(self.predict(text_of(rows))[0], list(np.load("l.npy")))
        self.refuses(("kmeans", "a.csv", "-k", 2, *ONEHOT, "--missing", "error"), 1, "line 5")

    def test_every_method(self):
        self.write("a.csv", text_of(shop()))
        for line in ("fcm -k 2", "gmm -k 2", "kmedoids -k 2", "kcenters -k 2", "hac -k 2",
                     "som --grid 2x2", "dbscan --eps 1", "hdbscan", "cast --threshold 0.5"):
            method, *rest = line.split()
            done = self.glcluster(method, "a.csv", *rest, *ONEHOT, "--truth", "sex", "--json",
                                  "--engine", "cpu")
            self.assertEqual(json.loads(done.stdout)["d"], 4, line)

    def test_one_rare_value_does_not_decide_a_mixtures_label(self):
        rows = [[10 * (i % 2) + i % 5 / 4, "ab"[i % 2]] for i in range(40)]
        self.glcluster("gmm", self.write("a.csv", text_of(rows, "x,c")), "-k", 2, *ONEHOT, "--init",
                       "first", "--engine", "cpu", "--model", "m.model")
        low, high, low_b, high_a = self.predict("x,c\n0,a\n10,b\n0,b\n10,a\n")[0]
        self.assertNotEqual(low, high)
        self.assertEqual((low_b, high_a), (low, high))


class Models(Categories):
    def test_the_coding_comes_back_in_any_column_order(self):
        rows = shop()
        for header in ("spend,color,sex", None):
            self.kmeans(self.write("a.csv", text_of(rows, header)), "-k", 4, *ONEHOT,
                        "--labels", "l.npy", "--model", "m.model")
            labels = list(np.load("l.npy"))
            self.assertEqual(self.predict(text_of(rows[:3], header))[0], labels[:3])
            turned = [[sex.upper(), "x", spend, color] for spend, color, sex in rows]
            chosen = () if header else ("--columns", "3,4,1")
            self.assertEqual(self.predict(text_of(turned, header and "Sex,other,spend,color"),
                                          *chosen)[0], labels)

    def test_an_unseen_value_favors_no_cluster(self):
        # Zeros would favor the mixed cluster, which is also the one that the shares would favor.
        rows = [[i % 2, "abc"[i % 3]] for i in range(90)] + [[10 + i % 2, "d"] for i in range(10)]
        self.write("start.csv", "x,c=a,c=b,c=c,c=d\n0,.3,.3,.3,0\n10,0,0,0,1\n")
        self.kmeans(self.write("a.csv", text_of(rows, "x,c")), *ONEHOT, "--init", "start.csv",
                    "--model", "m.model", "--missing", "drop")
        labels, notes = self.predict("x,c\n5.45,new\n5.55,new\n5.55,Other\n5.55,a\n")
        self.assertEqual(labels, [0, 1, 1, 0])
        self.assertRegex(notes, r"column 2 \(c\): 3 rows .* not seen.*'new' and 'Other'")

    def test_a_slow_pipe_of_words_is_answered_row_by_row(self):
        self.kmeans(self.write("a.csv", "a,b\n" + "x,y\nu,v\n" * 4), "-k", 2, "--init", "first",
                    "--model", "m.model")
        process = self.start("predict", "m.model", "-", "--engine", "cpu", "-q", text=True,
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        for line, label in (("b,a\nv,u\n", "1\n"), ("y,new\n", "0\n")):
            process.stdin.write(line)
            process.stdin.flush()
            self.assertTrue(select.select([process.stdout], [], [], 60)[0])
            self.assertEqual(process.stdout.readline(), label)

    def test_queries_are_coded_like_the_data(self):
        rows = shop()
        self.write("q.csv", text_of([row[::-1] for row in rows[5:7]], "sex,color,spend"))
        self.glcluster("neighbors", self.write("a.csv", text_of(rows)), "-k", 1, *ONEHOT,
                       "--queries", "q.csv", "--indices", "i.npy", "--engine", "cpu")
        self.assertEqual(list(np.load("i.npy").ravel()), [5, 6])

    def test_numbers_as_categories(self):
        kids, stores = ["0", "1", "2", "3+"] * 6, ["101", "205", "330"] * 8
        rows = [[i % 5, kid, store] for i, (kid, store) in enumerate(zip(kids, stores))]
        self.write("t.csv", text_of(rows, "x,kids,store"))
        self.refuses(["kmeans", "t.csv", "-k", 2, *ONEHOT], 1, "'3+'", "--nominal")
        np.testing.assert_array_equal(self.coded("t.csv", "--nominal", "kids,3")[:, 1:],
                                      np.hstack([indicators(kids), indicators(stores)]))
        self.kmeans("t.csv", "-k", 3, "--nominal", "kids,store", "--model", "m.model",
                    "--labels", "l.npy")
        again = text_of([[f"{store}.0", kid, x] for x, kid, store in rows], "store,kids,x")
        labels, notes = self.predict(again)
        self.assertEqual(labels, np.load("l.npy").tolist())
        self.assertNotIn("not seen", notes)
        self.refuses(["kmeans", "t.csv", "-k", 2, "--nominal", 2, "--categories", "none"], 2,
                     "--nominal")

    def test_mostly_nominal_arff_needs_no_option(self):
        head = ("@relation r\n@attribute a {u,v}\n@attribute n {1,2}\n"
                "%s@attribute class {y,n}\n@data\n")
        self.write("t.arff", head % "@attribute b {p,q}\n" + "u,1,p,y\nv,2,q,n\n" * 4)
        self.assertEqual(self.features("t.arff")[0], ["a=u", "a=v", "n=1", "n=2", "b=p", "b=q"])
        self.write("t.arff", head % "" + "u,1,y\nv,2,n\n" * 4)
        self.assertEqual(self.features("t.arff")[0], ["n"])

    def test_words_beside_pandas_index(self):
        self.write("t.csv", text_of([[i, *row[1:]] for i, row in enumerate(shop())], ",color,sex"))
        self.assertEqual(self.features("t.csv")[0],
                         ["color=blue", "color=green", "color=red", "sex=Female", "sex=Male"])

    def test_starts(self):
        rows = shop()
        self.write("t.csv", text_of(rows))
        hashes = [self.fit("t.csv", "-k", 8, *ONEHOT, *more)["hash"]
                  for more in ([], ["--restarts", 20], ["--restarts", 1])]
        self.assertEqual(hashes[0], hashes[1])
        self.assertNotEqual(hashes[0], hashes[2])
        self.write("start.csv", text_of([row[::-1] for row in rows[:2]], "sex,color,spend"))
        self.assertEqual(self.fit("t.csv", *ONEHOT, "--init", "start.csv")["hash"],
                         self.fit("t.csv", *ONEHOT, "-k", 2, "--init", "first")["hash"])
        self.write("start.csv", text_of([rows[0], [1, "pink", "Male"]]))
        self.refuses(["kmeans", "t.csv", *ONEHOT, "--init", "start.csv"], 1, "start.csv", "lacks")

    def test_summary_wraps_the_columns(self):
        names = [f"a-rather-long-name-{i}" for i in range(12)]
        self.write("t.csv", text_of([[word] * 12 for word in COLORS * 4], ",".join(names)))
        listed = self.kmeans("t.csv", "-k", 2).stdout.split("Columns   ")[1].split("Left out")[0]
        self.assertEqual(listed.replace(",", " ").split(), names)
        self.assertLessEqual(max(map(len, listed.splitlines())), 100)


if __name__ == "__main__":
    main()
