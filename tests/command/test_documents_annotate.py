"""--annotate for documents and as JSON Lines, and documents that come down a slow pipe."""

import csv
import gzip
import io
import json
import signal
import subprocess
import threading
from pathlib import Path

from support import PAIRS, TIMEOUT, CommandTest, main

TEXTS = ["The bakers bake bread, with flour.", "A rocket, and its satellite, in orbit.",
         'She said "bread needs flour"\nto the baker.', "=HYPERLINK(rocket) orbit satellite",
         "the and of", "Bread and flour for the bakers", "Rockets carry satellites to orbit"]
LABELS = [0, 1, 0, 1, -1, 0, 1]
LINES = [text.replace("\n", " ") for text in TEXTS]
FIT = ("-k", 2, "--init", "first", "--engine", "cpu")
PREDICT = ("predict", "m", "--engine", "cpu")


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def parsed(text, **dialect):
    return list(csv.reader(io.StringIO(text), **dialect))


def guarded(text):
    return "'" + text if text.startswith("=") else text


class Annotate(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("lines.txt", "\n".join(LINES) + "\n")
        self.glcluster("documents", "lines.txt", *FIT, "--model", "m")

    def both(self, path, out="-", **options):
        """What the fit writes, which predict must write too."""
        written = []
        for job in (("documents", *FIT, "--language", "english"), PREDICT):
            done = self.glcluster(*job, path, "--annotate", out, **options)
            written.append(done.stdout if out == "-" else self.read(out))
        self.assertEqual(*written)
        return written[0]

    def test_a_table_comes_back_as_kmeans_writes_it(self):
        rows = [["x", "text", "cluster", "note"]]
        rows += [[str(10 * abs(label)), text, "old", "@a;b"] for text, label in zip(TEXTS, LABELS)]
        rows.insert(3, [""] * 4)
        text = table(rows, delimiter=";")
        self.write("t.csv", text)
        ours = self.both("t.csv", "out.csv")
        found = parsed(ours, delimiter=";")
        self.assertEqual([row[-1] for row in found], "cluster_2 0 1 -1 0 1 -1 0 1".split())
        self.assertEqual([row[1] for row in found], [guarded(row[1]) for row in rows])
        numbers = self.kmeans("t.csv", *FIT[:4], "--columns", "x", "--annotate", "-").stdout
        self.assertEqual(ours.replace("of;old;\"'@a;b\";-1", "of;old;\"'@a;b\";1"), numbers)
        self.write("t.csv.gz", gzip.compress(text.encode("utf-8-sig")))
        self.write("wide.csv", text.encode("utf-16"))
        for path in "t.csv.gz", "wide.csv":
            self.assertEqual(self.both(path), ours)
        self.assertEqual(self.both("-", input=text), ours)

    def test_json_lines_keep_their_spelling(self):
        lines = [f'{{"n": 1.10, "text": {json.dumps(text)}, "tags": ["é"]}}' for text in TEXTS]
        lines += ["{ }", '{"text": "bread", "cluster": 7}']
        labels = LABELS + [-1, 0]
        self.write("d.jsonl", "\r\n".join(lines))
        for out in "-", "out.jsonl":
            found = self.both("d.jsonl", out).splitlines()
            self.assertEqual([json.loads(line) for line in found],
                             [{**json.loads(a), "cluster_2": b} for a, b in zip(lines, labels)])
            self.assertTrue(found[0].startswith(lines[0][:-1]))
        found = parsed(self.both("-", "out.csv", input="\n".join(lines)))
        self.assertEqual(found[0], ["n", "text", "tags", "cluster", "cluster_2"])
        self.assertEqual(found[4], ["1.10", guarded(TEXTS[3]), '["é"]', "", "1"])
        self.assertEqual(found[-1], ["", "bread", "", "7", "0"])
        objects = [json.loads(line) for line in lines]
        self.write("d.json", json.dumps(objects, indent=2))
        self.assertEqual([json.loads(line) for line in self.both("d.json").splitlines()],
                         [{**one, "cluster_2": label} for one, label in zip(objects, labels)])
        self.write("w.json", json.dumps({"status": "ok", "posts": objects}))
        self.refuses(["documents", "w.json", *FIT], 1, "inside field 'posts'")
        self.refuses(["documents", "d.jsonl", *FIT, "--annotate", "out.json"], 2, ".jsonl")

    def test_lines_and_folders(self):
        self.assertEqual(parsed(self.both("lines.txt")), [["text", "cluster"]] +
                         [[guarded(text), str(label)] for text, label in zip(LINES, LABELS)])
        Path("all").mkdir()
        for i, text in enumerate(TEXTS):
            self.write(f"all/{i}.txt", text)
        self.assertEqual([json.loads(line) for line in self.both("all", "o.jsonl").splitlines()],
                         [{"document": f"{i}.txt", "cluster": n} for i, n in enumerate(LABELS)])

    def test_batches_stay_in_step(self):
        # The first batch has more new words than predict remembers.
        rows = [(i, text + "".join(f" w{i}x{j}" for j in range(70 * (i < 4096))))
                for i, text in enumerate(TEXTS * 1300)]
        self.write("t.csv", table([["id", "text"], *rows]))
        found = parsed(self.both("t.csv"))[1:]
        self.assertEqual([(int(row[0]), int(row[2])) for row in found],
                         list(enumerate(LABELS * 1300)))

    def test_a_table_of_numbers_as_json_lines(self):
        self.write("t.csv", "x;zip\n1,5;007\n;008\n90;009\n")
        self.kmeans("t.csv", *FIT[:4], "--columns", "x", "--missing", "drop",
                    "--annotate", "o.jsonl")
        self.assertEqual([list(json.loads(line).items())
                          for line in self.read("o.jsonl").splitlines()],
                         [[("x", x), ("zip", z), ("cluster", n)]
                          for x, z, n in ((1.5, "007", 0), (None, "008", -1), (90, "009", 1))])
        self.write("t.csv", PAIRS.replace("y", "x"))
        self.refuses(["kmeans", "t.csv", *FIT, "--annotate", "o.jsonl"], 1, "two columns", "'x'")

    def test_json_of_numbers_comes_back_as_it_was(self):
        lines = ['{"at": [0, 1.50], "cluster": {"a": "b"}, "n": "007"}', '{"at":[9, 9e1]}']
        written = (lines[0][:-1] + ',"cluster_2":0}\n', lines[1][:-1] + ',"cluster_2":1}\n')
        self.write("t.json", "[" + ",\n".join(lines) + "]")
        done = self.kmeans("t.json", *FIT[:4], "--columns", "at", "--annotate", "-", "--model", "m")
        self.assertEqual(done.stdout, "".join(written))
        done = self.glcluster("stream", "t.json", "-k", 1, "--engine", "cpu", "--columns", "at",
                              "--annotate", "-")
        self.assertEqual(done.stdout, "".join(written).replace(":1}", ":0}"))
        self.assertEqual(0, self.converse(["--annotate", "-"],
                                          *zip([line + "\n" for line in lines], written)))
        self.assertEqual(1, self.converse(
            ["--labels", "-", "--annotate", "lossy.csv"], ('{"at":[0,1]}\n', "0\n"),
            ('{"at":[0,1],"late":"text"}\n', "")))
        self.assertFalse(Path("lossy.csv").exists())
        self.write("t.json", '{"rows": [{"x": 1, "t": "a"}, {"x": 5, "t": "b"}]}')
        self.assertEqual(self.kmeans("t.json", *FIT[:4], "--annotate", "-").stdout,
                         '{"x":1,"t":"a","cluster":0}\n{"x":5,"t":"b","cluster":1}\n')

    def converse(self, options, *turns, interrupt=False):
        """Each answer must come while the pipe is still open."""
        process = self.start(*PREDICT, "-", *options, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                             stderr=subprocess.DEVNULL, encoding="utf-8")
        watchdog = threading.Timer(TIMEOUT / 10, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        for said, answer in turns:
            process.stdin.write(said)
            process.stdin.flush()
            self.assertEqual(process.stdout.read(len(answer)), answer)
        if interrupt:
            process.send_signal(signal.SIGINT)
        else:
            process.stdin.close()
        return process.wait()

    def test_a_slow_pipe_is_answered_line_by_line(self):
        self.assertEqual(0, self.converse(
            [], ("Well, bread\n", "document,cluster\n1,0\n"), ("So, a rocket\nbre", "2,1\n"),
            ("ad\n", "3,0\n")))
        self.assertEqual(0, self.converse(
            ["--annotate", "-"], ("id,text\na,bread\n", "id,text,cluster\na,bread,0\n"),
            ('b,"in\norbit"\n', 'b,"in\norbit",1\n')))
        self.converse(["--labels", "-", "--annotate", "kept.csv"],
                      ("in orbit\n", "document,cluster\n1,1\n"), interrupt=True)
        self.assertEqual(list(Path().glob("*kept.csv*")), [])
        # A late field of the label's name stops the run, and is not overwritten.
        self.assertEqual(1, self.converse(
            ["--annotate", "-"], ('{"text":"orbit"}\n', '{"text":"orbit","cluster":1}\n'),
            ('{"text":"flour"}\n', '{"text":"flour","cluster":0}\n'),
            ('{"text":"flour","cluster":5}\n', "")))


if __name__ == "__main__":
    main()
