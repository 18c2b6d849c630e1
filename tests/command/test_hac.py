"""The hac command: SciPy's heights and cuts, its files, and its pictures."""

import json
import re
import struct
from pathlib import Path

import numpy as np
from support import ENGINES, CommandTest, main

WINE = [Path(__file__).resolve().parents[2] / "datasets" / "wine.csv", "--ignore", "cultivar",
        "--scale", "zscore"]
FILES = {"cho": ["genes/cho.txt", "--ignore", "1,2"], "iyer": ["genes/iyer.txt", "--ignore", "1,2"],
         "spellman": ["genes/Spellman.csv.gz", "--transpose"],
         "aggregation": ["benchmark/aggregation.arff", "--columns", "1,2"],
         "s1": ["benchmark/s1.data.gz"], "t4": ["benchmark/cluto-t4-8k.arff", "--columns", "1,2"],
         "letter": ["classic/letter-recognition.data"]}

# From SciPy's linkage(), and for letter fastcluster's: the sum of the heights, the last height, and
# the sizes of the last four clusters. Chebyshev and letter distances tie, which makes the heights
# of all but single linkage depend on the order of the rows, in SciPy too.
EXPECTED = [
    ("wine", "single", "euclidean", 342.81286, 4.00344965, [173, 3, 1, 1]),
    ("wine", "complete", "euclidean", 517.593959, 11.2114961, [58, 57, 51, 12]),
    ("wine", "average", "euclidean", 433.871788, 6.78153858, [170, 4, 3, 1]),
    ("wine", "centroid", "euclidean", 382.364144, 5.89126834, [172, 3, 2, 1]),
    ("wine", "ward", "euclidean", 619.172031, 35.4015338, [64, 56, 30, 28]),
    ("wine", "average", "manhattan", 1221.89264, 19.4328322, [124, 51, 2, 1]),
    ("wine", "single", "chebyshev", 182.50852, 2.30286477, None),
    ("wine", "average", "cosine", 45.9691287, 1.25663383, [58, 56, 52, 12]),
    ("wine", "average", "pearson", 45.9997792, 1.29370759, [58, 56, 54, 10]),
    ("cho", "average", "pearson", 74.7313013, 1.20331163, [178, 145, 53, 10]),
    ("cho", "ward", "euclidean", 798.437421, 34.3926239, [126, 125, 106, 29]),
    ("iyer", "complete", "pearson", 101.474783, 1.9850654, [151, 147, 125, 94]),
    ("iyer", "centroid", "euclidean", 755.676256, 97.7284564, [511, 4, 1, 1]),
    ("spellman", "average", "pearson", 1062.10813, 1.13049419, [1742, 1725, 788, 126]),
    ("aggregation", "single", "euclidean", 502.88819, 4.66315344, [341, 232, 170, 45]),
    ("s1", "ward", "euclidean", 202426370, 21602209.3, [2051, 1657, 655, 637]),
    ("t4", "single", "euclidean", 19802.0378, 25.6539759, [7997, 1, 1, 1]),
    ("letter", "single", "euclidean", 39280.2335, 5.74456265, None),
]
LINE = "name,x\nant,0\nbee,10\ncat,1\ndog,14\n"


class HacTest(CommandTest):
    def hac(self, *arguments, engine="cpu", **options):
        self.need(engine)
        return json.loads(self.glcluster("hac", *arguments, "--engine", engine, "--json",
                                         **options).stdout)

    def test_heights_and_cuts_are_scipys(self):
        for name, linkage, metric, total, last, sizes in EXPECTED:
            with self.subTest(data=name, linkage=linkage, metric=metric):
                source = WINE if name == "wine" else [self.data(FILES[name][0]), *FILES[name][1:]]
                report = self.hac(*source, "--linkage", linkage, "--metric", metric, "-k", 4,
                                  "--tree", "tree.npy")
                heights = np.load("tree.npy")[:, 2]
                np.testing.assert_allclose([heights.sum(), heights[-1]], [total, last], rtol=2e-6)
                self.assertEqual(report["next_height"], heights[-3])
                if sizes:
                    self.assertEqual(sorted(report["sizes"], reverse=True), sizes)

    def test_engines_write_the_same_tree(self):
        for engine in ENGINES:
            self.hac(*WINE, "--tree", f"{engine}.csv", engine=engine)
            self.assertEqual(self.read(f"{engine}.csv"), self.read("cpu.csv"))

    def test_the_matrix_and_both_cuts(self):
        line = [self.write("a.csv", LINE), "--linkage", "complete"]
        for name, load in (("t.csv", lambda name: np.loadtxt(name, delimiter=",")),
                           ("t.npy", np.load)):
            self.hac(*line, "--tree", name)
            self.assertEqual(load(name).tolist(), [[0, 2, 1, 2], [1, 3, 4, 2], [4, 5, 14, 4]])
        for cut, labels in ((("-k", 2), [0, 1, 0, 1]), (("--height", 4), [0, 1, 0, 1]),
                            (("--height", 3.9), [0, 1, 0, 2]), (("--height", 0), [0, 1, 2, 3])):
            self.hac(*line, *cut, "--labels", "labels.npy")
            self.assertEqual(np.load("labels.npy").tolist(), labels)

    def test_a_height_cuts_as_fcluster_does_where_merges_step_down(self):
        found = [self.hac(*WINE, "--linkage", "centroid", "--height", h)["k"] for h in (2, 3, 4)]
        self.assertEqual(found, [83, 27, 9])

    def test_a_range_gives_each_ks_own_cut(self):
        report = self.hac(*WINE, "-k", "2:5", "--tree", "range.csv")
        self.assertEqual(report["k"], 3)
        for step in report["sweep"]:
            self.assertEqual(self.hac(*WINE, "-k", step["k"], "--tree", "t.csv")["hash"],
                             step["hash"])
        self.assertEqual(self.read("range.csv"), self.read("t.csv"))

    def picture(self, text, *options):
        self.hac("-", *options, "t.svg", input=text)
        return self.read("t.svg")

    def test_pictures_follow_names_values_and_cuts(self):
        plain = self.picture(LINE, "--dendrogram")
        self.assertIn("<desc>4 rows; ward linkage; euclidean distance</desc>", plain)
        self.assertNotIn("<image", plain)
        self.assertNotIn("stroke-dasharray", plain)
        self.assertNotEqual(self.picture(LINE.replace("dog", "<&>"), "--dendrogram"), plain)
        self.assertIn("stroke-dasharray", self.picture(LINE, "-k", 2, "--dendrogram"))
        images = [re.search("data:image/png[^\"]*", self.picture(text, "--heat-map"))[0]
                  for text in (LINE, LINE.replace("14", "13"))]
        self.assertNotEqual(*images)

    def test_pictures_of_few_equal_and_dropped_rows(self):
        for text in ("x,y\n1,2\n", "x,y\n1,1\n1,1\n", "name,x,y\na,1,\nb,2,3\nc,4,4\n"):
            self.hac(self.write("a.csv", text), "--missing", "drop", "-k", 1, "--heat-map", "m.png",
                     "--tree", "t.npy")
            self.assertGreater(min(struct.unpack(">II", Path("m.png").read_bytes()[16:24])), 400)
        self.assertEqual(np.load("t.npy")[:, [0, 1, 3]].tolist(), [[0, 1, 2]])

    def test_a_large_tree_makes_a_small_picture(self):
        np.save("a.npy", np.random.default_rng(0).normal(size=(6000, 2)))
        self.hac("a.npy", "--linkage", "single", "-k", 5, "--dendrogram", "t.svg")
        self.assertLess(self.read("t.svg").count("<path"), 3000)

    def test_refusals(self):
        self.write("a.csv", LINE)
        for options, words in (([], ["-k 3", "--tree"]),
                               (["-k", 2, "--height", 1], ["one of them"]),
                               (["--tree", "t.csv", "--labels", "l.csv"], ["--labels", "-k 3"]),
                               (["-k", 2, "--metric", "pearson"], ["ward", "--linkage average"]),
                               (["-k", 2, "--heat-map", "m.pdf"], ["--heat-map", ".svg"]),
                               (["-k", 5], ["1..4"])):
            self.refuses(["hac", "a.csv", "--engine", "cpu", *options], 2, *words)
        self.refuses(["hac", "a.csv", "--tree", "a.csv"], 2, "--tree")
        self.refuses(["hac", *WINE, "-k", 2, "--linkage", "average", "--memory", "1K", "--engine",
                      "cpu"], 1, "memory")


if __name__ == "__main__":
    main()
