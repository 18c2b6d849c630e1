"""Delimited text as people save it gives the right values, or an error whose advice works."""

import re
import shlex

import numpy as np

from support import CommandTest, main

POINTS = [[0.5, 1.25, 7], [0.75, 1.5, 3], [9.25, 8.5, 4], [9.5, 8.25, 6]]
SHOPS = [[1203, 15.5, 31], [1377, 16.25, 44], [208, 1.75, 12], [251, 2.5, 9], [640, 7.25, 20]]


def lines(rows, separator=",", named=False):
    """With `named`, each row starts with a name."""
    return "".join(separator.join([f"r{i}"] * named + [str(value) for value in row]) + "\n"
                   for i, row in enumerate(rows))


class LayoutTest(CommandTest):
    def reads(self, text, rows, *options):
        done = self.glcluster("convert", self.write("t.txt", text), "-o", "t.npy", *options)
        np.testing.assert_array_equal(np.load("t.npy"), np.array(rows, np.float32), text[:300])
        return done.stderr

    def fails(self, text, *words, options=()):
        done = self.glcluster("convert", self.write("t.txt", text), "-o", "t.npy", *options,
                              status=1)
        message = done.stderr.split("error: ")[1]
        for word in words:
            self.assertIn(word, message)
        return message

    def follows_advice(self, text, rows):
        advice = re.findall(r", use (--\w+ \S+?)\.?(?:\s|$)", self.fails(text))
        self.assertEqual(len(advice), 1, advice)
        self.reads(text, rows, *shlex.split(advice[0]))

    def labels(self, text, *options):
        done = self.kmeans(self.write("t.txt", text), "-k", 2, "--init", "first", "--labels", "-",
                           *options)
        return [int(word) for word in done.stdout.split()]


class Rows(LayoutTest):
    def test_a_row_of_empty_cells_keeps_its_place(self):
        for mark in ",;\t|":
            text = "a,b\n0,0.5\n,\n\n9,9.5\n,\n,\n1,0.5\n\n8,9.5\n,\n\n,\n".replace(",", mark)
            for rule in ([], ["--missing", "drop"], ["--missing", "mean"]):
                self.assertEqual(self.labels(text, *rule), [0, -1, 1, -1, -1, 0, 1])
        self.assertEqual(self.labels('a\n""\n0\n9\n""\n1\n'), [-1, 0, 1, -1, 0])
        self.assertEqual(self.labels("n,a,b\nu,0,0\nv,9,9\nw,NA,\n"), [0, 1, -1])

    def test_empty_rows_outlast_a_batch(self):
        gap = ",\n" * 40000
        self.assertEqual(self.labels(f"a,b\n0,0\n9,9\n{gap}1,0\n{gap}"),
                         [0, 1] + [-1] * 40000 + [0])

    def test_text_below_the_table_is_passed_over(self):
        for mark, footer in [("\t", "!series_matrix_table_end\n"), (",", "(4 rows)\n"),
                             (",", "\nSource: a bank, 2020\n"),
                             (";", ";;;\nSource: a survey;;;\n"), (" ", "\nEnd of the list\nEOF")]:
            text = mark.join("nxyz") + "\n" + lines(POINTS, mark, True) + footer
            self.assertIn("below the table", self.reads(text, POINTS))
            self.fails(text.replace(";;;", "") + "\n" + lines(POINTS, mark, True), "line")

    def test_a_damaged_last_row_is_no_footer(self):
        for last in ("r4,1.5", "r4;1.5;2;3", "r4,a,b,c", "\nr4,1.5", "Smith, J, Jr, Dr,7,1,2"):
            text = "n,x,y,z\n" + lines(POINTS, ",", True) + last
            self.fails(text, f"line {len(text.splitlines())}")
        for last in ("New York 7 1 2", "r4 7 1O 2O"):
            self.fails(lines(POINTS, " ", True) + "\n" + last, "line 6")
        self.reads(lines(POINTS, " ", True) + "\nr4 NA NA NA\n", POINTS + [[np.nan] * 3])
        self.fails("x\n1\n2\noops\n", "line 4")

    def test_stray_quotes_swallow_no_rows(self):
        for mark in ",\t;":
            text = lines(POINTS, mark, True).replace("r0", '"Big one').replace("r2", 'screen 7"')
            self.fails(text, "line 1: a quote opens")
            self.follows_advice(text, POINTS)
        self.reads(lines(POINTS, ",", True).replace("r1", '"two, or\nmore lines"'), POINTS)


class Totals(LayoutTest):
    def test_sums_and_means_in_any_language(self):
        sums, means = np.sum(SHOPS, 0), np.mean(SHOPS, 0)
        for total in (sums, sums.round(), means, means.round(1), [sums[0], means[1], sums[2]]):
            last = lines([total])
            self.fails("a,b,c\n" + lines(SHOPS) + last, "line 7", "total")
            for label in ("", "合計", "Итого", "Yhteensä", "ok"):
                self.fails("n,a,b,c\n" + lines(SHOPS, ",", True) + f"{label},{last}", "line 7",
                           "total")

    def test_round_totals(self):
        self.fails("a,b\n120,1500\n130,1600\n20,100\n270,3200\n", "line 5", "total")
        self.fails("n,a,b\nA,1,2\nB,3,4\nC,8,9\nMoyenne,4,5\n", "line 5", "total")

    def test_a_total_above_a_mean_or_a_footer(self):
        table = "n,a,b,c\n" + lines(SHOPS, ",", True) + "Suma," + lines([np.sum(SHOPS, 0)])
        self.fails(table + "Media," + lines([np.mean(SHOPS, 0)]), "line 7", "total")
        self.fails(table + "\nPrinted on Monday\n", "line 7", "total")

    def test_a_total_of_many_rounded_rows(self):
        x = np.random.default_rng(1).uniform(0, 50, (30000, 2))
        self.fails(lines(x.round(1)) + lines([x.sum(0).round(1)]), "line 30001", "total")

    def test_an_honest_last_row_is_a_point(self):
        for rows in ([[1, 1], [2, 2], [3, 3]], [[1], [2], [3], [6]], [[0, 0], [10, 10], [5, 5]],
                     [[0, 0], [0, 1], [100, 100], [100, 101]], [[10, 20], [20, 40], [30, 60]],
                     [[0, 0], [0.1, 0.1], [10, 10], [10.1, 10.1]], [[1, 2], [3, 4], [5, 6], [3, 4]],
                     [[0, 0], [100, 0], [0, 100], [100, 100], [50, 50]], SHOPS,
                     [[1234.567], [-1234.567], [1234.567], [1234.567]]):
            self.reads(lines(rows), rows)
            self.reads(lines(rows, ",", True), rows)


class Headers(LayoutTest):
    def test_a_series_outside_the_columns_is_a_question(self):
        for names in ("s,400.5,401.0,401.5", "s,3999.6,3997.7,3990.1", "s,0,30,120"):
            text = names + "\n" + lines(POINTS, ",", True)
            self.fails(text, "line 1", "--header yes or --header no")
            self.reads(text, POINTS, "--header", "yes")
        rising = [[i, i + 1, 2 * i + 2] for i in range(5)]
        self.reads(lines(rising), rising)

    def test_a_row_of_mostly_words_is_a_header(self):
        for names in ("gene\t0\t10min\t2h", "id\tx\t2020\tz"):
            self.reads(names + "\n" + lines(POINTS, "\t", True), POINTS)

    def test_years_above_empty_columns(self):
        text = ('"Source","Made up",\n\n"Name","Code","1960","1961","1962","1963","1964",\n'
                + "".join(f'"A","B","","{x}","{y}","{z}","",\n' for x, y, z in POINTS))
        self.assertIn("empty columns 3 (1960), 7 (1964)", self.reads(text, POINTS))

    def test_years_among_years_are_a_question(self):
        below = [[1890, 1920, 1960], [1960, 1990, 2020], [2300, 2100, 1800]]
        for first in ("Ann,1950,1972,2010\n", "h,1950,2000,2050\n"):
            self.fails(first + lines(below, ",", True), "--header yes or --header no")
        self.reads("n,2000,2005,2010\n" + lines(below, ",", True), below)

    def test_a_model_knows_its_names(self):
        self.write("t.csv", "n,2019,2020,7\n" + lines(POINTS, ",", True))
        fit = self.kmeans("t.csv", "-k", 2, "--header", "yes", "--model", "m", "--labels", "-")
        again = self.glcluster("predict", "m", "t.csv", "--engine", "cpu", "--labels", "-")
        self.assertEqual(again.stdout, fit.stdout)

    def test_an_identifier_is_no_point_when_transposed(self):
        self.reads("gene_id,a,b\n9,1,2\n3,4,5\n", [[1, 4], [2, 5]], "--transpose")

    def test_eisens_weights_are_no_gene(self):
        text = "ID\tGWEIGHT\ta\tb\tc\nEWEIGHT\t\t1\t1\t1\n" + lines(
            [[1] + row for row in POINTS], "\t", True)
        self.reads(text, POINTS)
        self.reads(text, POINTS, "--ignore", "GWEIGHT")

    def test_word_vectors(self):
        text = "".join(f"{word} " + lines([row], " ")
                       for word, row in zip(["the", '"', "#", ","], POINTS))
        self.reads(text, POINTS)
        self.reads("4 3\n" + text, POINTS)

    def test_advice_works_at_once(self):
        cloud = ("# .PCD v0.7\nVERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\n"
                 "WIDTH 4\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 4\nDATA ascii\n")
        self.follows_advice(cloud + lines(POINTS, " "), POINTS)
        self.follows_advice(cloud + lines(POINTS * 400, " "), POINTS * 400)
        self.follows_advice("4\n" + lines(POINTS), POINTS)
        self.follows_advice("x,y,z\ncm,kg,s\n" + lines(POINTS), POINTS)
        self.follows_advice(lines(POINTS, ",", True).replace("r2", "'a,b'"), POINTS)

    def test_advice_loses_no_rows(self):
        self.assertNotIn("--skip", self.fails(lines(POINTS) + "x,y,z\n" + lines(POINTS), "line 5"))
        self.assertNotIn("--skip", self.fails("n;x;y\nA;1 234,5;2\nB;2 234,5;3\nC;934,1;4\n"))

    def test_a_meshs_faces_are_no_points(self):
        self.fails("ply\nformat ascii 1.0\nelement vertex 4\nelement face 1\nend_header\n"
                   + lines([row + [1] for row in POINTS], " ") + "3 0 1 2\n", "PLY mesh")

    def test_geos_details_are_no_rows(self):
        details = '!Series_title\t"A 5" disk"\n\n' + '!Sample_channel_count\t"1"\t"1"\t"1"\n' * 70
        self.reads(details + '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\n'
                   + lines(POINTS, "\t", True) + "!series_matrix_table_end\n", POINTS)


class Cells(LayoutTest):
    def test_two_separators(self):
        for mark, name in [("\t", "tabs"), (";", "semicolons"), (" ", "spaces")]:
            self.fails("".join(f"id{mark}" + lines([row]) for row in POINTS), name, "commas")
        self.fails(lines(POINTS).replace("\n", "\tclass\n"), "tabs", "commas")
        self.reads("".join(f"Room {i}," + lines([row]) for i, row in enumerate(POINTS)), POINTS)

    def test_a_header_shows_a_second_separator_to_be_text(self):
        for mark, name in [("\t", "A1BG|1"), ("\t", "chr1,10"), (",", "Dose 0.")]:
            rows = lines(POINTS, mark, True).replace("r", name)
            self.reads(mark.join("nxyz") + "\n" + rows, POINTS)
        self.fails("n;w,x,y,z\n" + lines(POINTS, ",", True).replace("r", "a;"), "semicolons")
        self.fails("w,x,y,z\n" + lines(POINTS, ",", True).replace("r", "a\t"), "tabs")

    def test_points_beside_integers_may_group_digits(self):
        for mark in "\t|, ":
            text = "n,x,y\nA,1.234,800\nB,12.345,7.100\nC,999,640\n".replace(",", mark)
            self.fails(text, "'1.234'", "--decimal . or --thousands .")
            self.reads(text, [[1234, 800], [12345, 7100], [999, 640]], "--thousands", ".")
        self.reads("x\ty\n3.600\t79\n1.800\t54\n", [[3.6, 79], [1.8, 54]])

    def test_percent_and_currency(self):
        rows = [[0.12, 5.5], [-0.085, -6]]
        self.reads("a,b\n12%,$5.50\n-8.5%,-$6\n", rows)
        self.reads("a;b\n12 %;5,50\u00a0€\n-8,5 %;-6 €\n", rows)
        self.reads('a,b\n12%,"£1,205.50"\n0.5,£-6\n', [[0.12, 1205.5], [0.5, -6]],
                   "--thousands", ",")
        self.fails("a,b\n1,$5\n2,€5\n", "line 3, column 2 (b)", "another unit")

    def test_marks_do_not_make_a_column_text(self):
        for mark, count in [("-", 600), ("-", 1500), ("n.d.", 1500)]:
            text = "x,y\n" + f"1,{mark}\n" * count + "2,7\n" * 2400
            self.fails(text, f"line {count + 2}, column 2 (y)", f"'{mark}'", "--na")
            self.assertEqual(
                self.labels("x,y\n" + f"1,{mark}\n" * count + "2,7\n9,9\n", f"--na={mark}",
                            "--columns", "x,y", "--missing", "drop"), [-1] * count + [0, 1])


if __name__ == "__main__":
    main()
