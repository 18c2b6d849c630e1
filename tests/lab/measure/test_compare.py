"""`glcluster compare`, on made-up results whose ratios are known."""

import csv
import io
import json

from support import CommandTest, main

HASH = "0123456789abcdef"


def passed(seconds):
    return {"status": "passed", "runs": 3, "gpu": None,
            "wall": {"median": seconds, "min": seconds * .99, "max": seconds * 1.01}}


def result(seconds=0.4, amount=1e9, **fit):
    """A file of format 1, which every later glcluster has to read."""
    return {"format": "glcluster-bench", "format_version": 1, "glcluster": "0.1.0", "quick": False,
            "edited_shaders": False, "cpu": "SSE, 1 thread", "timer_fault": None,
            "device": {"renderer": "Test", "vendor": "None", "version": "4.6", "context": "egl",
                       "software": False, "exact": True},
            "rates": [{"name": "upload", "version": 1, "unit": "B", "amount": amount,
                       **passed(0.5)}],
            "fits": [{"name": "tiny", "version": 1, "n": 4096, "d": 8, "k": 8, "iterations": 5,
                      "engine": "raster", "hash": HASH, **passed(seconds), **fit}]}


def report(*failed, **more):
    """What verify of release 1.0.0 prints."""
    checks = [{"stage": "labels", "property": name, "passed": name not in failed, "compared": 9,
               "wrong": int(name in failed), "meaning": "a guess", "example": "row 3"}
              for name in ("ties", "wide rows")]
    return {"glcluster": "1.0.0", "passed": not failed, "engines": [
        {"engine": "raster", "renderer": "Test", "version": "4.6", "passed": not failed,
         "checks": checks, **more}, {"engine": "compute", "skipped": "too old"}]}


class Compare(CommandTest):
    def against(self, *others):
        """The arguments that compare others with the usual result."""
        return ["compare"] + [
            self.write(f"{i}.json", r if isinstance(r, str) else json.dumps(r))
            for i, r in enumerate((result(), *others), 1)]

    def verdict(self, *others):
        return json.loads(self.glcluster(*self.against(*others), "--json").stdout)

    def test_ratios_are_speeds_over_the_first(self):
        others = result(0.1, 3e9), result(0.8, 1e8)
        screen = self.glcluster(*self.against(*others)).stdout
        self.assertRegex(screen, r"upload, GB/s +2.00 ±0.03 +6.00 ±0.07 \(3.00x\) "
                                 r"+0.200 ±0.003 \(0.100x\) +-\n")
        self.assertRegex(screen, r"tiny raster, ms +400 ±4 +100 ±1 \(4.00x\) "
                                 r"+800 ±8 \(0.50x\) +agree\n")
        self.assertIn("The bits agree", screen)
        self.assertEqual(self.verdict(*others)["tests"][1]["ratios"], [1, 4, 0.5])

    def test_a_failed_check_has_no_ratio_even_if_it_has_times(self):
        wrong = result(status="failed", reason="wrong", hash="f" * 16)
        self.assertRegex(self.glcluster(*self.against(wrong)).stdout, r"±4 +FAILED +DIFFER\n")
        self.assertEqual(self.verdict(wrong)["tests"][1]["ratios"], [1, None])

    def test_a_difference_within_the_uncertainty_is_a_tie(self):
        noisy = result(wall={"median": 0.00164, "min": 0.00061, "max": 0.00269})
        close, lone = result(0.405), result(0.8, runs=1)
        screen = self.glcluster(*self.against(noisy, close, lone)).stdout
        self.assertRegex(screen, r"400 ±4 +1.6 \[0.61, 2.7\] \(200x\) +405 ±5 \(tie\) "
                                 r"+800 ±\? +agree")
        self.assertEqual(self.verdict(noisy, close, lone)["tests"][1]["outcomes"],
                         [None, "faster", "tie", None])

    def test_a_slow_rate_gets_a_smaller_prefix(self):
        for amount, unit, cells in ((6e4, "MB/s", r"2,000 ±30 +0.120 ±0.002"),
                                    (14400, "kB/s", r"2,000,000 ±30,000 +28.8 ±0.3")):
            arguments = self.against(result(amount=amount))
            screen = self.glcluster(*arguments, "-o", "p.html").stdout
            self.assertRegex(screen, f"upload, {unit} +{cells} ")
            self.assertNotIn("GB/s", self.read("p.html"))
        row = self.table(*arguments)[2]
        self.assertEqual((row["unit"], float(row["median"])), ("GB/s", 28.8e-6))

    def test_an_uncertainty_never_reaches_zero(self):
        for median, low, high, cell in ((2.1, 1.89, 4.81, "2.1 [1.8, 4.9]"),
                                        (0.52, 0.5, 2.4, "0.52 [0.50, 2.4]"),
                                        (5, 4, 9.5, "5.0 [4.0, 9.5]"), (5, 4, 9, "5 ±4")):
            noisy = result(wall={"median": median / 1e3, "min": low / 1e3, "max": high / 1e3})
            self.assertIn(f"  {cell} (", self.glcluster(*self.against(noisy)).stdout)

    def test_a_ratio_that_is_no_tie_is_not_rounded_to_one(self):
        def steady(seconds):
            return result(wall={"median": seconds, "min": seconds, "max": seconds})
        _, _, *files = self.against(*map(steady, (1, 0.998, 1.0002, 1)))
        self.assertRegex(self.glcluster("compare", *files).stdout,
                         r"\(1\.002x\) .*\(0\.9998x\) .*\(tie\) +agree")

    def table(self, *arguments):
        self.glcluster(*arguments, "-o", "t.csv")
        return list(csv.DictReader(io.StringIO(self.read("t.csv"))))

    def test_the_interval_of_raw_samples(self):
        """The ranks are those of the sign test's tables."""
        for runs, rank in ((5, 1), (8, 1), (9, 2), (15, 4), (25, 8)):
            sampled = result(runs=runs, wall={"median": (runs + 1) / 2, "min": 1, "max": runs},
                             wall_samples=list(range(runs, 0, -1)), gpu_samples=None)
            sampled.update(format_version=2, build="", suite="quick", suite_version=1, device=None,
                           system=None, processor=None, memory=None, rates=[], designs=[])
            path = self.write("2.json", json.dumps(sampled))
            row = next(row for row in self.table("compare", path, path) if row["kind"] == "fit")
            self.assertEqual((float(row["low"]), float(row["high"])),
                             (1e3 * rank, 1e3 * (runs + 1 - rank)))

    def test_the_matrix_of_checks_and_arithmetic(self):
        others = report(), report("ties"), report(arithmetic={"rounding": "toward zero"})
        screen = self.glcluster(*self.against(*others), "-o", "p.html").stdout
        self.assertRegex(screen, r"Check +#2 +#3 +#4\nlabels: ties +ok +FAILED raster +ok\n")
        self.assertRegex(screen, r"sums round +not probed +not probed +toward zero\n")
        self.assertIn("row 3", self.read("p.html"))
        self.assertNotIn("a guess", self.read("p.html"))

    def test_the_baseline_is_the_first_file_with_times(self):
        _, first, checks, other = self.against(report(), result(0.1))
        verdict = json.loads(self.glcluster("compare", checks, first, other, "--json").stdout)
        self.assertEqual(verdict["tests"][1]["ratios"], [None, 1, 4])

    def test_it_reads_what_verify_prints(self):
        path = self.write("v.json", self.glcluster("verify", "--engine", "cpu", "--json").stdout)
        verdict = json.loads(self.glcluster("compare", path, path, "--json").stdout)
        self.assertEqual({tuple(row["outcomes"]) for row in verdict["checks"]}, {("ok", "ok")})

    def test_equal_hashes_do_not_hide_a_browsers_failed_check(self):
        browser = {**result(), "verify": report("ties")}
        screen = self.glcluster(*self.against(browser), "-o", "p.html").stdout
        for text in (screen, self.read("p.html")):
            self.assertIn("Checks FAILED: 1 in #2", text)
            self.assertNotIn("bits agree", text)
        self.assertIs(self.verdict(browser)["bits_agree"], False)
        self.assertIs(self.verdict({**result(), "verify": report()})["bits_agree"], True)

    def test_csv_keeps_names_as_text(self):
        other = {**result(0.1), "verify": report("ties", engine="@SUM(1)")}
        other["device"]["renderer"] = '=1+1,"x"'
        rows = self.table(*self.against(other))
        self.assertEqual([rows[3][key] for key in ("device", "median", "ratio", "outcome")],
                         ["'=1+1,\"x\"", "100", "4", "faster"])
        self.assertEqual((rows[4]["engine"], rows[4]["status"]), ("'@SUM(1)", "failed"))

    def test_bits(self):
        for other, agree in ((result(), True), (result(hash="f" * 16), False),
                             (result(engine="cpu"), True),
                             (result(engine="cpu", hash="f" * 16), False),
                             (result(status="skipped", reason="slow", hash=None), None)):
            self.assertIs(self.verdict(other)["bits_agree"], agree)

    def test_engines_that_differ_within_one_file(self):
        other = result()
        other["fits"] += result(name="small")["fits"]
        other["fits"] += result(name="small", engine="cpu", hash="f" * 16)["fits"]
        self.assertIs(self.verdict(other)["bits_agree"], False)

    def test_unlike_workloads(self):
        for key in ("version", "n", "d", "k", "iterations"):
            self.refuses(self.against(result(), result(**{key: 2})), 1, "unlike", "'tiny'",
                         "3.json")
        self.refuses(self.against({**result(name="other"), "rates": []}), 1, "in common")

    def test_damaged_and_foreign_files(self):
        twice = {**result(), "fits": result()["fits"] * 2}
        for other, words in ((json.dumps(result())[:-9], "line 1"), ("", "line 1"),
                             ("[]", "not from"), (" " * 2**21, "1 MiB"),
                             ({**result(), "format_version": 9}, "format version 9"),
                             ({**result(), "fits": 3}, "fits"), (result(0), "fits[0].wall"),
                             (result(hash=None), "fits[0].hash"), (result(n=1.5), "fits[0].n"),
                             (result(status="ok"), "fits[0].status"), (twice, "fits[1].name"),
                             (result(amount="1"), "rates[0].amount"),
                             ({**result(), "verify": None}, "engines"),
                             ({**report(), "passed": False}, "passed"),
                             (report(checks=[{}]), "engines[0]")):
            self.refuses([*self.against(other), "-o", "p.html"], 1, "2.json", words)

    def test_a_file_that_an_editor_saved(self):
        saved = "\ufeff" + json.dumps({**result(), "later": 1}, indent=2).replace("\n", "\r\n")
        self.assertEqual(self.verdict(saved), self.verdict(result()))

    def test_text_stays_text(self):
        markup = "<script>alert(1)</script>\x1b[2J"
        other = result(engine=markup)
        other["device"]["renderer"] = other["cpu"] = markup
        screen = self.glcluster(*self.against(other), "-o", "p.html").stdout
        self.assertNotIn("\x1b", screen)
        page = self.read("p.html")
        self.assertNotIn("<script", page)
        self.assertIn("&lt;script&gt;", page)
        self.assertEqual(page.count("<svg"), 2)

    def test_the_number_of_files(self):
        self.refuses(self.against(), 2, "needs")
        self.assertEqual(len(self.verdict(*[result()] * 11)["files"]), 12)
        self.refuses(self.against(*[result()] * 12), 2, "at most 12")


if __name__ == "__main__":
    main()
