"""glcluster documents --method flock."""

import json
import random
import tarfile
import xml.etree.ElementTree as ElementTree

from support import ENGINES, CommandTest, main

TOPICS = ("goal match striker referee league coach stadium penalty",
          "oven flour butter dough sugar recipe pastry yeast",
          "orbit comet planet telescope galaxy rocket nebula crater")


class Flock(CommandTest):
    def setUp(self):
        super().setUp()
        chance = random.Random(1)
        rows = [f"t{i % 3},{' '.join(chance.sample(TOPICS[i % 3].split(), 5))}" for i in range(45)]
        self.write("posts.csv", "\n".join(["topic,text", *rows, "t0,..."]) + "\n")
        self.arguments = ["documents", "posts.csv", "--columns", "text", "-k", 3]

    def flock(self, *arguments):
        return self.glcluster(*self.arguments, "--method", "flock", *arguments)

    def test_flocks_are_the_topics_on_every_engine(self):
        hashes = set()
        for engine in ENGINES:
            self.need(engine)
            done = self.flock("--engine", engine, "--truth", "topic", "--steps", 100, "--json")
            report = json.loads(done.stdout)
            self.assertEqual((report["method"], report["engine"]), ("flock", engine))
            self.assertEqual((report["sizes"], report["dropped"]), ([15, 15, 15], 1))
            self.assertEqual(report["iterations"], 100)
            self.assertAlmostEqual(report["scores"]["normalized_mutual_information"], 1)
            hashes.add(report["hash"])
        self.assertEqual(len(hashes), 1)

    def test_summary_and_plot(self):
        done = self.flock("--plot", "flocks.svg", "--labels", "flown.csv")
        self.assertIn("after flocking for 200 steps", done.stdout)
        picture = ElementTree.parse("flocks.svg").getroot()
        self.assertIn("45 rows, 3 columns, 3 clusters", "".join(picture.itertext()))
        self.assertTrue(self.read("flown.csv").endswith(",-1\n"))

    def test_a_document_without_kin_is_in_no_flock(self):
        self.write("posts.csv", self.read("posts.csv") + "t0,zebra crossing\n")
        report = json.loads(self.flock("--engine", "cpu", "--json").stdout)
        self.assertEqual((report["sizes"], report["empty"]), ([15, 15, 15], ["46", "47"]))

    def test_a_sweep_finds_k(self):
        self.assertEqual(json.loads(self.flock("-k", "2:4", "--json").stdout)["k"], 3)

    def test_refusals(self):
        self.refuses([*self.arguments, "--method", "flock", "--model", "m"], 2, "--model")
        self.refuses([*self.arguments, "--method", "flock", "--restarts", 2], 2, "--restarts")
        self.refuses([*self.arguments, "--steps", 5], 2, "--method flock")
        self.refuses([*self.arguments, "--method", "birch"], 2, "kmeans or flock")
        self.write("posts.csv", "text\n" + "".join(f"{TOPICS[i % 3]}\n" for i in range(20001)))
        self.refuses([*self.arguments, "--method", "flock"], 2, "at most 20,000", "20,001")

    def test_flocks_follow_the_bbc_topics(self):
        with tarfile.open(self.data("text/bbc.tar.gz")) as archive:
            lines = [json.dumps({"topic": file.name.split("/")[1],
                                 "text": archive.extractfile(file).read().decode()})
                     for file in archive if file.name.endswith(".txt")]
        self.write("bbc.jsonl", "\n".join(lines))
        done = self.glcluster("documents", "bbc.jsonl", "--columns", "text", "--truth", "topic",
                              "-k", 5, "--method", "flock", "--json")
        self.assertGreater(json.loads(done.stdout)["scores"]["normalized_mutual_information"], 0.75)


if __name__ == "__main__":
    main()
