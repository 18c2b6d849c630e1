"""glcluster documents, and predict with its models."""

import csv
import gzip
import io
import json
import os
import re
import statistics
import tarfile
import unicodedata
from pathlib import Path

import numpy as np

from support import ENGINES, CommandTest, main

ARTICLES = {
    "food/1.txt": "The bakers are baking bread, and the bread is in the oven.",
    "food/2.txt": "Baking a cake; it's flour, butter and sugar in a hot oven.",
    "food/3.txt": 'She said "bread needs flour" to the baker at the oven.',
    "space/1.txt": "The rockets carried satellites into orbit around the planet.",
    "space/2.txt": "A rocket, with its satellite, has left the planet for an orbit.",
    "space/old/3.txt": "Rockets and more rockets: they are all in orbit.",
    "sport/1.txt": "The teams played football, and our team scored two goals.",
    "sport/2.txt": "A late goal won the football match for the team.",
    "sport/3.txt": "Goals are what the football players of that team want.",
}
ROWS = [(name, name.split("/")[0], text) for name, text in ARTICLES.items()]
JAPANESE = ("新しいカメラを買いました。|このカメラは軽いです。|古いカメラのレンズを探す。|"
            "駅前のホテルに泊まりました。|そのホテルは静かです。|安いホテルを予約する。")

# Counts of ant, bee, cat and dog.
COUNTED = "ant ant ant bee\nbee cat cat\nant dog dog dog dog bee\ncat dog\n"
COUNTS = np.array([[3, 1, 0, 0], [0, 1, 2, 0], [1, 1, 0, 4], [0, 0, 1, 1]], float)


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class DocumentsTest(CommandTest):
    def folder(self, name="articles", encode=str.encode):
        for path, text in ARTICLES.items():
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            self.write(f"{name}/{path}", encode(text))
        return name

    def documents(self, path, *arguments, k=3, engine="cpu", **options):
        return self.glcluster("documents", path, "-k", k, "--engine", engine, *arguments, **options)

    def topics(self, *arguments, **options):
        return json.loads(self.documents(*arguments, "--json", **options).stdout)

    def labels(self, name):
        header, *rows = csv.reader(io.StringIO(self.read(name)))
        self.assertEqual(header, ["document", "cluster"])
        return {document: int(cluster) for document, cluster in rows}

    def terms(self, text, *arguments):
        report = self.topics(self.write("in.txt", text), "--top", 99, *arguments, k=1)
        return sorted(report["topics"][0]["terms"])


class Weights(DocumentsTest):
    def check(self, expected, *arguments):
        """With a cluster for each document, the centers are the vectors at length 1."""
        self.documents(self.write("in.txt", COUNTED), "--init", "first", "--centers", "c.csv",
                       *arguments, k=4)
        self.assertEqual(self.read("c.csv").splitlines()[0].replace('"', ""), "ant,bee,cat,dog")
        np.testing.assert_allclose(np.loadtxt("c.csv", delimiter=",", skiprows=1),
                                   expected / np.linalg.norm(expected, axis=1)[:, None], atol=1e-6)

    def test_the_tfidf_of_the_thesis(self):
        idf = np.log(4 / np.array([2, 3, 2, 2]))
        self.check(COUNTS / COUNTS.max(axis=1)[:, None] * idf, "--weighting", "tfidf")

    def test_sublinear(self):
        idf = 1 + np.log(5 / np.array([3, 4, 3, 3]))
        self.check((COUNTS > 0) * (1 + np.log(np.maximum(COUNTS, 1))) * idf)

    def test_tf_icf_takes_its_frequencies_from_the_reference(self):
        self.write("other.txt", "ant\nant bee\nant ant cat\nelk bee\nelk\nfox\n")
        self.glcluster("documents", "other.txt", "--save-reference", "r.json")
        self.check(np.log(1 + COUNTS) * np.log(7 / np.array([4, 3, 2, 1])), "--reference", "r.json")
        fit = ["documents", "in.txt", "-k", 2, "--reference"]
        self.refuses([*fit, "r.json", "--language", "german"], 2, "r.json", "stemmed as none")
        self.refuses([*fit, "other.txt"], 1, "other.txt", "--save-reference")

    def test_frequency_limits(self):
        text = "ant bee cat\nant bee\nant dog\nant elk elk\n"
        self.assertEqual(self.terms(text, "--min-df", 2), ["ant", "bee"])
        self.assertEqual(self.terms(text, "--min-df", "0.5", "--max-df", "75%"), ["bee"])
        self.assertEqual(self.terms(text, "--max-terms", 3), ["ant", "bee", "cat"])
        self.refuses(["documents", "in.txt", "-k", 1, "--min-df", 5], 1, "in.txt", "--min-df")
        self.refuses(["documents", "in.txt", "-k", 1, "--max-df", 1.5], 2, "--max-df", "share")


class Words(DocumentsTest):
    def test_spellings_meet_under_the_commonest(self):
        text = "Straße STRASSE Straße cafe\u0301 café café ﬁsh fish fish Ost\u00adsee Ostsee Ostsee"
        self.assertEqual(self.terms(text + " ΟΔΟΣ οδος οδος 2024 x mp3 猫犬", "--language", "none"),
                         sorted(["Straße", "café", "fish", "Ostsee", "οδος", "mp3",
                                 "猫", "犬", "猫犬"]))

    def test_stems_and_stop_words(self):
        text = "The ponies and the pony are with the ponies, which weren't running"
        self.assertEqual(self.terms(text), ["ponies", "running"])
        self.assertEqual(self.terms(text, "--no-stem", "--without", "Running"), ["ponies", "pony"])
        self.write("stop.txt", "\ufeffTHE\r\nand\r\nweren't\r\n")
        self.assertEqual(self.terms(text, "--stop-words", "stop.txt"),
                         ["are", "ponies", "running", "which", "with"])
        self.assertEqual(self.terms("Die Häuser und das Haus für die Häuser"), ["Häuser"])
        self.refuses(["documents", "in.txt", "-k", 1, "--language", "elvish"], 2, "french")

    def groups(self, lines, *arguments):
        self.documents(self.write("in.txt", "\n".join(lines)), "--labels", "l.csv", "--model", "m",
                       *arguments, k=2)
        self.assertEqual(self.glcluster("predict", "m", "in.txt").stdout, self.read("l.csv"))
        labels = list(self.labels("l.csv").values())
        return [label if label < 0 else int(label != labels[0]) for label in labels]

    def test_scripts_without_blanks_give_ngrams(self):
        for text, terms in [("iPhoneのカメラを2台", "iPhone カメ メラ 台"), ("北京市", "北 京 市 北京 京市"),
                            ("서울에서 집", "서울 울에 에서 집"), ("ที่นี่ดีมาก", "ที่นี่ดี นี่ดีม ดีมา มาก"),
                            ("ລາວwifiງ່າຍ", "ລາວ wifi ງ່າຍ"), ("ကလေးမ", "ကလေးမ"),
                            ("ภาษา", "ภาษ าษา"), ("កខគឃ", "កខគ ខគឃ"), ("ကခဂဃ", "ကခဂ ခဂဃ"),
                            ("ガス ガス ｶﾞｽ カ\u3099ス", "ガス"),
                            ("서울 서울 " + unicodedata.normalize("NFD", "서울"), "서울")]:
            self.assertEqual(self.terms(text), sorted(terms.split()), text)

    def test_such_texts_find_their_topics(self):
        for text in (JAPANESE,
                     "카메라를 샀다|카메라가 가볍다|카메라의 렌즈|호텔에 묵었다|호텔은 조용하다|호텔을 예약",
                     "ซื้อกล้องใหม่|กล้องนี้เบา|หาเลนส์กล้องเก่า|"
                     "พักที่โรงแรม|โรงแรมนั้นเงียบ|จองโรงแรมถูก"):
            self.assertEqual(self.groups(text.split("|")), [0, 0, 0, 1, 1, 1], text)

    def test_the_dotted_and_the_dotless_i(self):
        lines = ["İSTANBUL KIRMIZI", "istanbul kırmızı", "IŞIK I\u0307ZMİR", "ışık izmir"]
        for language in ("turkish", "auto"):
            self.assertEqual(self.groups(lines, "--language", language), [0, 0, 1, 1])
            self.assertEqual(len(self.terms(" ".join(lines), "--language", language)), 4)
        self.assertEqual(self.terms("KIR kır KİR kir", "--language", "turkish"), ["kir", "kır"])

    def test_a_reference_of_whole_words_keeps_its_terms(self):
        """So does a model that is made with it."""
        def reference(*terms):
            return self.write("r.json", json.dumps({
                "format": "glcluster reference corpus", "format_version": 1, "language": "none",
                "stemmer": "none", "documents": 9, "frequencies": dict.fromkeys(terms, 2)}))
        self.assertEqual(self.terms("カメラ", "--reference", reference("ant")), ["カメ", "メラ"])
        self.assertEqual(self.terms("カメラ 北京", "--reference", reference("カメラ")), ["カメラ", "京", "北"])
        self.assertEqual(self.groups(["カメラ", "カメラ", "ホテル"], "--reference", "r.json"), [0, 0, 1])


class Inputs(DocumentsTest):
    def test_a_folder(self):
        self.write(self.folder() + "/README.md", "Rockets, bread and football.")
        os.symlink("..", "articles/food/up")
        done = self.documents("articles", "--truth", "folder", "--labels", "l.csv")
        self.assertIn("README.md is passed over", done.stderr)
        self.assertRegex(done.stdout, r"Normalized mutual information +1\.0000")
        self.assertRegex(done.stdout, r"3 documents\n  Terms .*rockets.*\n  Typical  space/")
        self.assertEqual(list(self.labels("l.csv")), list(ARTICLES))
        self.refuses(["documents", "articles", "-k", 3, "--labels", "articles/food/1.txt"], 2,
                     "food/1.txt")

    def test_no_link_is_followed_out_of_the_folder(self):
        clean = self.topics(self.folder())
        os.mkdir("articles2")
        self.write("articles2/private.txt", "Secret rockets in orbit")
        os.symlink("../../articles2/private.txt", "articles/space/file.txt")
        os.symlink(os.path.abspath("articles2"), "articles/more")
        os.symlink("space/file.txt", "articles/twice.txt")
        os.symlink("articles", "alias")
        for path in ("articles", "alias", "alias/"):
            done = self.documents(path, "--json")
            self.assertNotRegex(done.stdout + done.stderr, "(?i)secret|private")
            report = json.loads(done.stdout)
            self.assertEqual(report["unreadable"], ["more", "space/file.txt", "twice.txt"])
            self.assertEqual(report["topics"], clean["topics"])
        os.symlink("1.txt", "articles/food/same.txt")
        self.assertEqual(sorted(self.topics("articles")["sizes"]), [3, 3, 4])

    def test_arff(self):
        head = ("% notes\n@relation r\n@attribute id string\n@attribute says string\n"
                "@attribute kind {food,space,sport}\n@data\n")
        rows = [(name[:12], repr(text.replace(" ", "\n", 1)), kind) for name, kind, text in ROWS]
        self.write("in.arff", head + "".join(",".join(row) + "\n% more\n" for row in rows))
        report = self.topics("in.arff", "--truth", "kind", "--labels", "l.csv")
        self.assertEqual(report["hash"], self.topics(self.folder())["hash"])
        self.assertEqual(report["scores"]["purity"], 1)
        self.assertEqual(list(self.labels("l.csv")), [row[0] for row in rows])
        report = self.topics("-", input=head + "a,?,food\n{1 bread}\n", k=1)
        self.assertEqual(report["empty"], ["a"])
        self.refuses(["documents", self.write("in.arff", head + "a,b\n"), "-k", 1], 1, "line 7")

    def test_a_row_of_empty_cells_keeps_its_place(self):
        for count in (1, 5000):  # more than a batch
            self.write("in.csv", "by,text\nx,ant\n\n" + ",\n" * count + "y,bee\n,\n")
            self.documents("in.csv", "--labels", "l.csv", k=1)
            self.assertTrue(list(self.labels("l.csv").values()) == [0, *[-1] * count, 0])

    def test_every_form_gives_the_same_result(self):
        expected = self.topics(self.folder())["hash"]
        named = [("id", "topic", "text"), *ROWS]
        lines = "".join(json.dumps(dict(zip(("n", "t", "says"), row))) + "\r\n" for row in ROWS)
        forms = {"a.csv": table(named),
                 "b.csv": "\ufeff" + table(ROWS, delimiter=";", quotechar="'"),
                 "c.tsv": "".join("\t".join(row) + "\n" for row in named).encode("utf-16"),
                 "d.csv.gz": gzip.compress(table([("News",), (), *named, ("", "", "")]).encode()),
                 "e.csv": table([(n, t, text.replace(" ", "\n", 2)) for n, t, text in named]),
                 "f.csv": table([row[2:] for row in named]),
                 "g.jsonl": lines + "\n",
                 "i.csv": "sep=;\n" + table(ROWS, delimiter=";"),
                 "h.txt": "\n".join(ARTICLES.values()) + "\n\n  \n"}
        for name, contents in forms.items():
            self.assertEqual(self.topics(self.write(name, contents))["hash"], expected, name)
        self.assertEqual(self.topics("-", input=table(named))["hash"], expected)
        for encode in (lambda t: t.encode("utf-16"), lambda t: gzip.compress(t.encode())):
            self.assertEqual(self.topics(self.folder(encode=encode))["hash"], expected)

    def test_guesses_lose_no_text_and_add_none(self):
        texts = list(ARTICLES.values())
        expected = self.topics(self.folder())["hash"]
        forms = {"a.csv": table([("text", ""), *((t, "") for t in texts)]),
                 "b.csv": table([(texts[0], ""), *((t, "x") for t in texts[1:])]),
                 "c.csv": table([("News", ""), ("text", "by"), *((t, "x") for t in texts)]),
                 "d.csv": table([("body", "2020"), *((t, 1) for t in texts)]),
                 "e.csv": table([("link", "Text"), *(("a/" * 50, t) for t in texts)]),
                 "f.jsonl": "\n".join(json.dumps({"document": "a.txt", "text": t}) for t in texts),
                 "g.jsonl": "\n".join(json.dumps({"document": 1, "says": t}) for t in texts)}
        for name, contents in forms.items():
            self.assertEqual(self.topics(self.write(name, contents))["hash"], expected, name)

    def test_a_year_names_a_column_unless_years_follow(self):
        for first, cell, n in ((("name", "review", "2020"), 4, 9),
                               (("name", "remarks", "2020-01"), "yes", 9),
                               (("ann", "bread", "2020"), 2019, 10),
                               (("ann", "bread", "5"), 4, 10)):
            self.write("in.csv", table([first, *(("bob", t, cell) for t in ARTICLES.values())]))
            self.assertEqual(self.topics("in.csv")["n"], n, first)

    def test_an_empty_document_gets_one_note(self):
        self.write("in.txt", "\n".join(ARTICLES.values()).replace("\n", "\n\n", 1))
        for done in (self.documents("in.txt", "--model", "m"),
                     self.glcluster("predict", "m", "in.txt")):
            self.assertEqual(len(re.findall("note: .* -1", done.stderr)), 1, done.stderr)

    def test_columns_name_and_class_the_documents(self):
        self.write("in.csv", table([("Key", "Kind", "Body"), *ROWS, ("=1+1", "food", "bread")]))
        report = self.topics("in.csv", "--columns", "body", "--id", "key", "--truth", "kind",
                             "--labels", "l.csv")
        self.assertEqual(report["scores"]["purity"], 1)
        self.assertEqual(list(self.labels("l.csv")), [*ARTICLES, "'=1+1"])
        self.documents("in.csv", "--labels", "l.tsv")
        self.assertEqual(self.read("l.tsv").splitlines()[0], "document\tcluster")
        self.assertGreater(self.topics("in.csv", "--columns", "kind,3")["d"], report["d"])

    def test_a_column_of_classes_wins_over_a_file(self):
        self.write("in.csv", table([("id", "kind", "text"), *ROWS]))
        self.write("in.jsonl", "\n".join(json.dumps({"kind": k, "text": t}) for _, k, t in ROWS))
        for path, name in (("in.csv", "kind"), ("in.jsonl", "kind"), (self.folder(), "folder")):
            self.write(name, "0\n1\n2\n" * 3)
            self.assertEqual([round(3 * self.topics(path, "--truth", truth)["scores"]["purity"])
                              for truth in (name, f"./{name}")], [3, 1])

    def test_files_without_a_vector_are_named(self):
        clean = self.topics(self.folder())
        odd = {"a.png": b"\x89PNG\r\n\x1a\n\0\0", "empty.txt": b"", "stop.txt": b"and the"}
        for name, contents in odd.items():
            self.write(f"articles/{name}", contents)
        os.symlink("nowhere", "articles/link.txt")
        os.mkfifo("articles/pipe")
        done = self.documents("articles", "--labels", "l.csv", "--json")
        for name in (*odd, "link.txt", "pipe"):
            self.assertIn(name, done.stderr)
            self.assertEqual(self.labels("l.csv")[name], -1)
        report = json.loads(done.stdout)
        self.assertEqual(report["unreadable"], ["a.png", "link.txt", "pipe"])
        self.assertEqual(report["empty"], ["empty.txt", "stop.txt"])
        self.assertEqual(report["topics"], clean["topics"])

    def test_another_encoding_is_never_misread(self):
        self.write("in.txt", "Brot\nKäse".encode("latin1"))
        self.refuses(["documents", "in.txt", "-k", 1], 1, "line 2", "--encoding")
        self.write(self.folder() + "/food/4.txt", "Käse oven".encode("latin1"))
        self.assertEqual(self.topics("articles")["unreadable"], ["food/4.txt"])
        self.assertEqual(self.terms("Käse".encode("latin1"), "--encoding", "latin1"), ["Käse"])

    def test_bad_input(self):
        os.mkdir("none")
        for name, contents, more, status, words in [
                ("a.csv", "id,text\n1,red\n2,red, green\n3,blue\n", [], 1, ["line 3", "3 fields"]),
                ("b.csv", "id,text\n1,red\n", ["--columns", "txt"], 2,
                 ["'txt'", "1 (id), 2 (text)"]),
                ("c.jsonl", '{"text": "red"}\n{"text": \n', [], 1, ["line 2"]),
                ("g.jsonl", 'notes\n{"text": "red"}\n', [], 1, ["line 1"]),
                ("d.jsonl", '{"text": "red"}\n', ["--truth", "kind"], 2, ["'kind'", "text"]),
                ("h.csv", "text\nred, green\nblue, pink\n", [], 1, ["line 2", "in quotes"]),
                ("j.csv", "opinion\nred, green\nblue, pink\n", [], 1, ["line ", "in quotes"]),
                ("i.json", '[\n["red"]]\n', [], 1, ["line 2", "an array"]),
                ("e.txt", "red\n", ["-k", 2], 2, ["only 1 document"]),
                ("f.txt", "", [], 1, ["no documents"])]:
            self.refuses(["documents", self.write(name, contents), "-k", 1, *more], status, name,
                         *words)
        self.refuses(["documents", "none", "-k", 1], 1, "no documents")


class Results(DocumentsTest):
    def test_engines_agree(self):
        expected = self.topics(self.folder(), "--restarts", 2)["hash"]
        for engine in ENGINES[1:]:
            self.need(engine)
            self.assertEqual(self.topics("articles", "--restarts", 2, engine=engine)["hash"],
                             expected)

    def test_threads_and_batches_change_nothing(self):
        words = np.random.default_rng(1).integers(300, size=(5000, 6))
        self.write("in.txt", "".join(" ".join(f"{'wW'[w % 2]}{w // 2}" for w in row) + "\n"
                                     for row in words))
        one, three = (self.topics("in.txt", "--threads", n, "--restarts", 1, "--max-iter", 3)
                      for n in (1, 3))
        self.assertEqual((one["n"], one["d"]), (5000, 150))
        self.assertEqual((one["hash"], one["topics"]), (three["hash"], three["topics"]))

    def test_a_model_labels_new_documents(self):
        self.documents(self.folder(), "--model", "m", "--labels", "fit.csv", "--without", "bakers")
        self.assertEqual(self.glcluster("predict", "m", "articles").stdout, self.read("fit.csv"))
        self.write("new.txt", "ORBITING satellite\nbaked cakes\nzebra\n\nbakers\n")
        self.glcluster("predict", "m", "new.txt", "--labels", "new.csv")
        fit = self.labels("fit.csv")
        self.assertEqual(list(self.labels("new.csv").values()),
                         [fit["space/1.txt"], fit["food/1.txt"], -1, -1, -1])
        self.refuses(["predict", "m", "new.txt", "--missing", "drop"], 2, "model of documents")

    def test_a_range_and_a_plot(self):
        self.assertEqual(self.topics(self.folder(), k="2:5")["k"], 3)
        self.write("articles/empty.txt", "")
        self.documents("articles", "--plot", "p.svg", k=2)
        self.assertIn("cosine with cluster 1", self.read("p.svg"))

    def test_the_examples_run(self):
        self.folder()
        self.write("posts.csv", table([("id", "title", "body"), *ROWS]))
        page = self.glcluster("help", "documents").stdout
        lines = re.findall(r"^  glcluster (.*)$", page, re.MULTILINE)
        self.assertGreater(len(lines), 5)
        for line in lines:
            self.glcluster(*line.split(), "--engine", "cpu")


class RealCorpora(DocumentsTest):
    def median_nmi(self, path, truth, k, n):
        reports = [self.topics(path, "--truth", truth, "--sample", 0, "--seed", seed, k=k)
                   for seed in range(5)]
        self.assertEqual(reports[0]["n"], n)
        return statistics.median(r["scores"]["normalized_mutual_information"] for r in reports)

    def test_bbc(self):
        with tarfile.open(self.data("text/bbc.tar.gz")) as archive:
            archive.extractall()
        self.assertGreaterEqual(self.median_nmi("bbc", "folder", 5, 2225), 0.85)

    def test_german_news(self):
        path = self.data("text/10kgnad-test.csv.gz")
        self.assertGreaterEqual(self.median_nmi(path, 1, 9, 1028), 0.34)


class StrayQuotes(CommandTest):
    def test_they_swallow_no_documents(self):
        job = ("documents", "d.tsv", "-k", 2, "--engine", "cpu", "--labels", "-")
        text = 'id\ttext\n1\t"cats purr\n2\tcats meow\n3\tstocks fall 5"\n4\tstocks up\n5\tcats\n'
        self.write("d.tsv", text)
        self.refuses(job, 1, "line 2", "--quote none")
        self.assertEqual(len(self.glcluster(*job, "--quote", "none").stdout.split()), 1 + 5)
        self.write("d.tsv", text.replace("2\t", "").replace("3\t", ""))
        self.assertEqual(len(self.glcluster(*job).stdout.split()), 1 + 3)


if __name__ == "__main__":
    main()
