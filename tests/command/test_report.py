"""--report: what the page says, and what it must never hold. tests/lab/web has it in a browser."""

import gzip
import os
import re
import struct
import subprocess
import zlib
from html.parser import HTMLParser
from pathlib import Path

import numpy as np

from support import CommandTest, main

MARKUP = "<script>alert(1)</script><img src=x onerror='\"'>&amp;{}"
TAGS = set("""html head meta title style body main nav a h1 h2 h3 p strong b i q span small ul li
    div section figure figcaption table caption thead tr th td details summary dl dt dd pre code svg
    bdi desc defs g symbol path use rect line circle polygon clippath image""".split())


class Page(HTMLParser):
    """A page's tags and attributes, its text under each heading, and the rows of its tables."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.attributes = html, set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def section(self, title):
        return re.search(f"<h2[^>]*>{re.escape(title)}</h2>(.*?)(<h2|</main)", self.html, re.S)[1]

    def text(self, title):
        return text_of(self.section(title))

    def rows(self, title):
        return [[text_of(cell) for cell in re.findall("<t[hd][ >].*?</t[hd]>", row, re.S)]
                for row in re.findall("<tr>.*?</tr>", self.section(title), re.S)]


def text_of(html):
    pieces = []
    parser = HTMLParser()
    parser.handle_data = pieces.append
    parser.feed(html.replace("<small>", " "))
    parser.close()
    return " ".join("".join(pieces).split())


class Report(CommandTest):
    def setUp(self):
        """30 small cats and 20 large dogs. Row 7 is a very heavy cat."""
        super().setUp()
        random = np.random.default_rng(1)
        self.x = np.repeat([[4, 25, 50], [30, 60, 50]], [30, 20], 0) + random.normal(size=(50, 3))
        self.x[6, 0] = 12
        self.x = self.x.round(2)
        lines = [f"{a},{b},{c},{'cat' if i < 30 else 'dog'},{'barn' if i >= 27 else 'flat'},"
                 f"secret{i % 2},{987000 + i % 3}" for i, (a, b, c) in enumerate(self.x)]
        self.write("pets.csv", "\n".join(["mass,height,age,kind,home,owner,pin", *lines]) + "\n")
        self.write("start.csv", "4,25,50\n30,60,50\n")

    def page(self, *arguments, **options):
        self.glcluster(*arguments, "--engine", "cpu", "--report", "out.html", **options)
        self.assertLess(os.path.getsize("out.html"), 5_000_000)
        page = Page(self.read("out.html"))
        self.assertLessEqual(page.tags, TAGS)
        for name, value in page.attributes:
            self.assertFalse(name.startswith("on") or name == "src")
            if name.endswith("href"):
                self.assertRegex(value, "^(#|data:image/png)")
        self.assertIn("default-src 'none'", page.html)
        return page

    def pets(self, *arguments):
        return self.page("kmeans", "pets.csv", "--ignore", "owner,pin", *arguments)

    def test_the_page_describes_the_clusters(self):
        page = self.pets("--init", "start.csv", "--truth", "kind")
        found = page.text("What was found")
        self.assertIn("Cluster 0 30 rows · 60%", found)
        self.assertIn(f"mass is higher ({self.x[30:, 0].mean():.1f}, against "
                      f"{self.x[:, 0].mean():.1f} overall)", found)
        self.assertNotIn("age is", found)
        heights = [row[1].split()[0] for row in page.rows("Each cluster") if row[0] == "height"]
        self.assertEqual(heights, [f"{part[:, 1].mean():.1f}" for part in np.split(self.x, [30])])
        self.assertIn(["flat", "90% all: 54%"], page.rows("Text columns"))
        self.assertEqual(page.rows("Known classes")[1:], [["cat", "30", "0"], ["dog", "0", "20"]])
        typical, farthest = [row[1] for row in page.rows("Typical and farthest rows")
                             if row[0] == "Row"][:2]
        nearest = np.linalg.norm(self.x[:30] - self.x[:30].mean(0), axis=1).argmin()
        self.assertEqual((typical, farthest), (str(nearest + 1), "7"))

    def test_the_axes_are_those_of_the_singular_vectors(self):
        page = self.pets("-k", "2", "--scale", "zscore")
        _, values, vectors = np.linalg.svd((self.x - self.x.mean(0)) / self.x.std(0))
        share = values[0] ** 2 / (values ** 2).sum()
        self.assertIn(f"Left to right {share:.0%} of the variation", page.text("The plot"))
        self.assertIn(["mass", "on the right", f"{vectors[0, 0] ** 2:.0%}"],
                      page.rows("The plot"))

    def test_the_shares_of_the_axes_add_up_as_printed(self):
        spreads = np.diag(np.sqrt([55.4, 24.4, 20.2]))
        np.save("t.npy", np.vstack([spreads, -spreads]))
        plot = self.page("kmeans", "t.npy", "-k", "2").text("The plot")
        self.assertEqual(re.findall(r"(\d+)% of the variation", plot), ["79", "55", "24"])

    def test_the_plot_has_the_colors_of_the_page(self):
        page = self.pets("-k", "12")
        drawn = re.findall(r'rgb\(([\d.]+)%, ?([\d.]+)%, ?([\d.]+)%\)[^>]*opacity[:="]+0.85',
                           page.section("The plot"))
        plotted = ["%02x%02x%02x" % tuple(round(float(v) * 2.55) for v in rgb) for rgb in drawn]
        listed = re.findall(r'fill="#(\w+)">.*?Cluster \d+.*?(\d+) rows? ',
                            page.section("What was found"))
        self.assertEqual(sorted(plotted), sorted(c for c, n in listed for _ in range(int(n))))

    def test_every_method_hides_the_ignored_columns(self):
        for method, *options in (("kmeans", "-k", "2:4"), ("fcm", "-k", "2"), ("gmm", "-k", "1:3"),
                                 ("kmedoids", "-k", "2"), ("som", "-k", "4"), ("hac", "-k", "2"),
                                 ("kcenters", "-k", "2"), ("dbscan", "--eps", "4"), ("hdbscan",),
                                 ("cast", "--radius", "15")):
            with self.subTest(method):
                page = self.page(method, "pets.csv", "--columns", "1-3", *options)
                self.assertIn("mass", page.text("What was found"))
                self.assertNotRegex(text_of(page.html), r"owner|secret|\bpin\b|987,?00|barn")

    def test_an_ignored_column_cannot_come_back_as_the_truth_or_the_weights(self):
        run = ["pets.csv", "-k", "2", "--engine", "cpu", "--ignore", "owner-pin"]
        for method, flag, name in (("kmeans", "--truth", "owner"), ("kmeans", "--weights", "pin"),
                                   ("stream", "--weights", "pin")):
            self.refuses([method, *run, flag, name, "--report", "out.html"], 2, name, flag)
            self.glcluster(method, *run, flag, name)

    def test_awkward_columns_are_described_truly(self):
        """A middle cluster, a constant, dates that follow the clusters, and weights."""
        self.write("t.csv", "x,fixed,day,kind,w\n" + "".join(
            f"{i % 3 * 10},7,day {i % 48},k{i % 3 * (i % 5 > 0)},{1 + (i % 3 == 1)}\n"
            for i in range(240)))
        page = self.page("kmeans", "t.csv", "-k", "3", "--weights", "w")
        self.assertIn("33% It is near the average in every column. It has 50% of the weight",
                      page.text("What was found"))
        self.assertIn(["fixed", "7 always 7", "7"], [row[:3] for row in page.rows("Each cluster")])
        self.assertRegex(page.text("Text columns"), "kind .* day, where no value is common")

    def test_a_histogram_of_whole_numbers_ends_at_one(self):
        self.write("t.csv", "n\n" + "1\n2\n3\n" * 100 + "40\n")
        self.assertEqual(self.page("kmeans", "t.csv", "-k", "1").rows("Each cluster")[1][3], "1≥3")

    def test_a_mean_shows_no_digit_that_float32_lost(self):
        self.write("t.csv", "at\n1600000070\n1700000000\n1700000150\n")
        rows = self.page("kmeans", "t.csv", "-k", "2").rows("Each cluster")
        self.assertIn(["at", "1,700,000,000 1,700,000,000 to 1,700,000,150", "1,666,667,000"],
                      [row[:3] for row in rows])

    def test_the_quartiles_of_a_long_stream_use_its_sample(self):
        np.save("t.npy", np.random.default_rng(3).uniform(0, 100, (1000000, 4)).astype("f4"))
        page = self.page("stream", "t.npy", "-k", "1")
        self.assertIn("sample of at most 4,096 rows", page.text("Each cluster"))
        ranges = [row[1].split()[1::2] for row in page.rows("Each cluster")[1:]]
        np.testing.assert_allclose(np.array(ranges, float), [[25, 75]] * 4, atol=2.5)

    def test_a_range_of_k_and_what_was_done(self):
        table = self.read("pets.csv") + ",30,50,cat,flat,a,1\n"
        page = self.page("kmeans", "-", "-k", "2:4", "--columns", "1-3", "--missing", "drop",
                         "--scale", "minmax", input=table)
        chosen = re.search(r"<h1>(\d) clusters in standard input", page.html)[1]
        self.assertIn(f"{chosen} (chosen)", page.text(f"Why {chosen} clusters?"))
        done = page.text("What was done to the data")
        self.assertIn("1 row with a missing value", done)
        self.assertIn("from 0 to 1", done)

    def test_other_inputs(self):
        self.write("t.csv.gz", gzip.compress(b"gene,a,b,c,d\nup,1,2,8,9\ndown,9,8,1,2\n"))
        page = self.page("kmeans", "t.csv.gz", "--transpose", "-k", "2")
        self.assertIn("up is higher (8.50, against 5.00 overall)", page.text("What was found"))
        np.savetxt("far.csv", np.linalg.norm(self.x[:, None] - self.x, axis=2), delimiter=",")
        for method in "kmedoids", "hac":
            page = self.page(method, "far.csv", "--precomputed", "-k", "2")
            self.assertIn("30 rows · 60% It holds row 1, row 2,", page.text("What was found"))
        self.write("fiji.csv", "lat,lon\n" + "-17,179.99\n" * 7 + "-17,-179.97\n")
        page = self.page("dbscan", "fiji.csv", "--metric", "haversine", "--eps", "9")
        self.assertIn("around lat -17.000 and lon 179.990", page.text("What was found"))
        page = self.page("dbscan", "pets.csv", "--columns", "1-3", "--eps", "0.001")
        self.assertIn("No cluster 50 rows", page.text("What was found"))

    def test_a_picture_shows_its_palette(self):
        def chunk(kind, body):
            return struct.pack(f">I4s{len(body)}sI", len(body), kind, body, zlib.crc32(kind + body))
        pixels = bytes.fromhex("00" + "c81432" * 3 + "0a5afa")
        self.write("p.png", b"\x89PNG\r\n\x1a\n"
                   + chunk(b"IHDR", struct.pack(">IIBB3x", 4, 1, 8, 2))
                   + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b""))
        page = self.page("kmeans", "p.png", "-k", "2")
        self.assertEqual(sorted(re.findall(r'fill="#(\w+)"><rect.*?(\d) pixel',
                                           page.section("What was found"))),
                         [("0a5afa", "1"), ("c81432", "3")])

    def test_text_stays_text_and_the_command_can_be_pasted(self):
        cell = '"' + MARKUP.replace('"', '""') + '"'
        self.write("t.csv", f"{cell},y,kind\n" + f"0,0,{cell}\n9,9,b\x01\u202e\n" * 5)
        words = ["t.csv", "-k", "2", "--na", MARKUP + " $HOME `id` \\", "--labels", "a\tb\udcff'\\"]
        page = self.page("kmeans", *words)
        self.assertIn(MARKUP + " is higher", page.text("What was found"))
        self.assertIn(MARKUP, page.text("Text columns"))
        self.assertNotRegex(page.html, "[\x00-\x09\u202e]")
        line = text_of(re.search("<pre>.*</pre>", page.html)[0])
        pasted = subprocess.run(["bash", "-c", "printf '%s\\0' " + line], capture_output=True)
        self.assertEqual(os.fsdecode(pasted.stdout).split("\0")[2:2 + len(words)], words)

    def test_the_size_is_bounded(self):
        random = np.random.default_rng(2)
        names = [f"{'&' * 150}{j}" for j in range(70)]
        lines = [",".join([*map(str, row[:50]), *(f"{'&' * 60}{v % 9}" for v in row[50:])])
                 for row in random.integers(100, size=(500, 70))]
        self.write("t.csv", "\n".join([",".join(names), *lines]))
        page = self.page("kmeans", "t.csv", "-k", "300", "--restarts", "1")
        self.assertIn("the largest 256 of the 300 clusters", page.text("What was found"))
        self.assertIn("of the 300 clusters", page.text("Each cluster"))
        self.assertIn("glcluster kmeans", page.text("The command"))

    def test_a_failure_leaves_no_page_and_spares_the_input(self):
        Path("pets.csv").rename("pets.html")
        run = ["kmeans", "pets.html", "--engine", "cpu", "--columns", "1-3", "--report"]
        self.refuses([*run, "pets.html", "-k", "2"], 2, "--report")
        self.refuses([*run, "out.pdf", "-k", "2"], 2, "--report", ".html")
        self.refuses([*run, "out.html", "-k", "99"], 2, "99")


if __name__ == "__main__":
    main()
