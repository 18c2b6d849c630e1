"""`glcluster compare`, on made-up results whose ratios are known."""

import json

from support import CommandTest, main

HASH = "0123456789abcdef"


def passed(seconds):
    return {"status": "passed", "runs": 3, "gpu": None,
            "wall": {"median": seconds, "min": seconds / 2, "max": seconds * 2}}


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
        self.assertRegex(screen, r"upload, GB/s +2.00 +6.00 \(3.00x\) +0.200 \(0.100x\) +-\n")
        self.assertRegex(screen, r"tiny raster, ms +400 +100 \(4.00x\) +800 \(0.500x\) +agree\n")
        self.assertIn("The bits agree", screen)
        self.assertEqual(self.verdict(*others)["tests"][1]["ratios"], [1, 4, 0.5])

    def test_a_failed_check_has_no_ratio_even_if_it_has_times(self):
        wrong = result(status="failed", reason="wrong", hash="f" * 16)
        self.assertRegex(self.glcluster(*self.against(wrong)).stdout, r"400 +FAILED +DIFFER\n")
        self.assertEqual(self.verdict(wrong)["tests"][1]["ratios"], [1, None])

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
                             ({**result(), "format_version": 2}, "format version 2"),
                             ({**result(), "fits": 3}, "fits"), (result(0), "fits[0].wall"),
                             (result(hash=None), "fits[0].hash"), (result(n=1.5), "fits[0].n"),
                             (result(status="ok"), "fits[0].status"), (twice, "fits[1].name"),
                             (result(amount="1"), "rates[0].amount")):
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
