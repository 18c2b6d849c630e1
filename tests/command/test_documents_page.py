"""documents --report, and what --json offers of it."""

import csv
import json
import re
from collections import Counter
from html.parser import HTMLParser

import numpy as np

from support import CommandTest, main

WORDS = (["bread", "flour", "oven", "cake", "sugar"], ["rocket", "orbit", "planet", "moon", "star"])
MARKUP = "<script>alert(1)</script>"
FIT = ("-k", 2, "--init", "first", "--engine", "cpu", "--no-stem", "--language", "english")


class Page(HTMLParser):
    """Its tags, its text, and the cells of its tables' rows."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.pieces, self.rows, self.in_row = set(), [], [], False
        self.feed(markup)
        self.text = "".join(self.pieces)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
            self.in_row = True

    def handle_endtag(self, tag):
        self.in_row &= tag != "tr"

    def handle_data(self, data):
        self.pieces.append(data)
        if self.in_row and data.strip():
            self.rows[-1].append(data.strip())


class DocumentsPage(CommandTest):
    def setUp(self):
        super().setUp()
        random = np.random.default_rng(1)
        self.posts = [{"id": f"user{i}@mail", "kind": ("food", "space")[i % 2],
                       "region": MARKUP if i % 2 and i % 3 else "north", "secret": f"ward{i % 2}",
                       "text": "<i> " + " ".join(random.choice(WORDS[i % 2], 4))}
                      for i in range(60)]
        with open("t.csv", "w", newline="") as file:
            table = csv.DictWriter(file, self.posts[0])
            table.writeheader()
            table.writerows(self.posts)
        self.write("t.jsonl", "\n".join(map(json.dumps, self.posts)))

    def report(self, *arguments, **options):
        done = self.glcluster("documents", *FIT, *arguments, "--report", "r.html", "--json",
                              **options)
        return Page(self.read("r.html")), json.loads(done.stdout)

    def test_the_numbers_are_those_of_the_texts(self):
        page, found = self.report("-", "--truth", "kind", input=self.read("t.csv"))
        for cluster, topic in enumerate(found["topics"]):
            own = self.posts[cluster::2]
            for word, share, overall in zip(topic["terms"], topic["shares"], topic["overall"]):
                holders = sum(word in post["text"] for post in own)
                self.assertEqual((share, overall), (holders / 30, holders / 60))
                self.assertIn([word, f"{share:.0%}", f"{overall:.0%}"], page.rows)
            center = dict(zip(topic["terms"], topic["weights"]))
            rarity = {w: 1 + np.log(61 / (1 + 60 * s))
                      for w, s in zip(topic["terms"], topic["overall"])}
            cosines = []
            for post in own:
                counts = Counter(post["text"].split()[1:])
                x = np.array([(1 + np.log(n)) * rarity[w] for w, n in counts.items()])
                cosines.append(x @ [center[w] for w in counts] / np.linalg.norm(x))
            self.assertAlmostEqual(topic["farthest"][0]["cosine"], min(cosines))
            for one in topic["farthest"] + topic["typical"]:
                self.assertIn(one["opening"], page.text)
        region = found["mixes"][0]
        self.assertEqual((region["column"], region["values"]), ("region", ["north", MARKUP]))
        self.assertEqual([c["counts"] for c in region["clusters"]], [[30, 0], [10, 20]])
        self.assertEqual([c["counts"] for c in found["classes"]["clusters"]], [[30, 0], [0, 30]])
        self.assertIn(["space", "0", "30"], page.rows)
        self.assertIn(MARKUP, page.text)
        self.assertNotIn("script", page.tags)
        self.assertIn("glcluster documents -k 2", page.text)

    def test_a_missing_mark_is_no_value(self):
        table = self.read("t.csv").replace(MARKUP, "NA").replace("north", "south", 10)
        _, found = self.report("-", "--ignore", "kind", input=table)
        self.assertNotIn("NA", [value for mix in found["mixes"] for value in mix["values"]])
        self.assertEqual([c["missing"] for c in found["mixes"][0]["clusters"]], [0, 20])

    def test_ignored_columns_stay_out(self):
        for path in "t.csv", "t.jsonl":
            page, _ = self.report(path)
            self.assertTrue("ward1" in page.text and "@mail" in page.text)
            page, found = self.report(path, "--ignore", "secret,id")
            self.assertIn("north", page.text)
            self.assertFalse(re.search(r"ward\d|@mail", page.text + json.dumps(found)))
            page, _ = self.report(path, "--columns", "text")
            self.assertFalse(re.search(r"ward\d|@mail|north", page.text))
            self.refuses(["documents", path, *FIT, "--ignore", "text"], 2, "--ignore", "in use")
            self.refuses(["documents", path, *FIT, "--ignore", "secrte"], 2, "--ignore", "secrte")

    def test_one_topic_a_range_and_a_flock(self):
        for options, words in ((["-k", 1], "1 topic"), (["-k", "2:4"], "from 2 to 4"),
                               (["-k", 2, "--method", "flock", "--steps", 20], "flight")):
            self.glcluster("documents", "t.csv", "--engine", "cpu", *options, "--report", "r.html")
            self.assertIn(words, Page(self.read("r.html")).text)


if __name__ == "__main__":
    main()
