"""JSON and JSON Lines give what the same table gives as CSV, or an error that finds the fault."""

import csv
import gzip
import json
import select
import subprocess

import numpy as np
from support import CommandTest, main

NAMES = ["user_id", "kind", "x", "y"]
ROWS = [[7 + 3 * i, "ab"[i % 2], 10 * (i % 2) + i / 7, -i * 1.1e-3] for i in range(12)]
OBJECTS = [dict(zip(NAMES, row)) for row in ROWS]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


class JsonTest(CommandTest):
    def numbers(self, contents, *options):
        """The features' values, with None for a missing one."""
        self.glcluster("convert", self.write("in", contents), "--type", "float64", "-o", "out.npy",
                       *options)
        return [[None if x != x else x for x in row] for row in np.load("out.npy").tolist()]

    def fails(self, contents, *words, options=(), status=1):
        self.refuses(["kmeans", self.write("in", contents), "-k", 2, "--engine", "cpu", *options],
                     status, *words)

    def test_shapes(self):
        columns = {name: {str(2 * i): o[name] for i, o in enumerate(OBJECTS)} for name in NAMES}
        shapes = {
            "lines": lines(OBJECTS),
            "array": json.dumps(OBJECTS),
            "pretty": json.dumps(OBJECTS, indent=2).replace("\n", "\r\n"),
            "concatenated": "".join(json.dumps(o, indent=1) for o in OBJECTS),
            "pages": json.dumps(OBJECTS[:5]) + json.dumps(OBJECTS[5:]),
            "any order": lines(OBJECTS[:1] + [dict(reversed(o.items())) for o in OBJECTS[1:]]),
            "strings": lines({k: str(v) for k, v in o.items()} for o in OBJECTS),
            "marks and gaps": "\ufeff\n" + lines(OBJECTS).replace("\n", "\r\n\r\n").strip(),
            "comments": "// a note\n```json\n" + lines(OBJECTS) + "# end\n```",
            "PowerShell": json.dumps(OBJECTS, indent=4).encode("utf-16"),
            "gzip": gzip.compress(lines(OBJECTS).encode()),
            "wrapped": json.dumps({"total": 12, "hits": {"hits": OBJECTS}, "tags": ["a"]}),
            "header": json.dumps([NAMES] + ROWS),
            "arrays on lines": lines([NAMES] + ROWS),
            "columns": json.dumps(columns),
            "index": json.dumps({f"r{i}": o for i, o in enumerate(OBJECTS)}),
            "split": json.dumps({"columns": NAMES, "index": [*range(5, 17)], "data": ROWS}),
            "lists": json.dumps({name: [o[name] for o in OBJECTS] for name in NAMES}),
            "table": json.dumps({"schema": {"fields": [{"name": "x"}], "primaryKey": ["index"]},
                                 "data": [{"index": 2 * i, **o} for i, o in enumerate(OBJECTS)]})}
        expected = [row[2:] for row in ROWS]
        for name, contents in shapes.items():
            with self.subTest(name):
                self.assertEqual(self.numbers(contents), expected)
        self.assertEqual(self.numbers(json.dumps(expected)), expected)
        self.assertEqual(self.numbers("Title\r\n" + lines(OBJECTS), "--skip", 1), expected)
        self.assertEqual(self.numbers(lines([[1, 2], *expected]), "--header", "yes"), expected)

    def test_tall_objects_of_numbers(self):
        x, y = [*range(7)], [*range(10, 17)]
        expected = [list(row) for row in zip(x, y)]
        for table in ({"x": x, "y": y}, {0: dict(enumerate(x)), 1: dict(enumerate(y))},
                      {0: dict(zip(y, x)), 1: dict(zip(y, y))},
                      {"x": dict(zip("abcdefg", x)), "y": dict(zip("abcdefg", y))}):
            self.assertEqual(self.numbers(json.dumps(table)), expected)
            self.assertEqual(self.numbers(json.dumps(table), "--transpose"), [x, y])
        self.fails(json.dumps({f"word{i}": [i] * 300 for i in range(20)}), "column or a row")

    def test_options_act_as_on_csv(self):
        self.write("t.csv", "\n".join(",".join(map(str, row)) for row in [NAMES] + ROWS))
        options = ["-k", 2, "--truth", "kind", "--weights", "user_id", "--annotate"]
        expected = self.fit("t.csv", *options, "a.csv")
        found = self.fit("-", *options, "b.csv", input=lines(OBJECTS))
        self.assertEqual(found["hash"], expected["hash"])
        self.assertEqual(self.read("b.csv"), self.read("a.csv"))
        self.write("truth.json", json.dumps([row[1] for row in ROWS]))
        self.assertIn("1", self.kmeans("t.csv", "-k", 2, "--truth", "truth.json").stdout)

    def test_vectors_and_nesting(self):
        text = lines([{"v": None, "n": {"a": 1, "b": 2}}] +
                     [{"n": {"b": i, "a": 5}, "v": [i, 2]} for i in (3, 4)])
        self.assertEqual(self.numbers(text, "--ignore", "v"), [[1, 2], [5, 3], [5, 4]])
        self.assertEqual(self.numbers(text, "--columns", "v,n.b"),
                         [[None, None, 2], [3, 2, 3], [4, 2, 4]])
        ragged = text + '{"n": {"a": 1, "b": 1}, "v": [1, 2, 3]}\n'
        self.fails(ragged, "line 4", "'v' has 3 values", options=["--missing", "mean"])
        self.assertEqual(len(self.numbers(ragged, "--ignore", "v")), 4)

    def test_cells_keep_their_spelling(self):
        self.write("in", '{"id": 123456789012345678901234, "x": 1.50, "ok": true, "y": NaN, '
                         '"tags": ["a", {"b": 1e0}]}\n{"id": 2, "x": 9, "y": 2}\n{"x": 8, "y": 3}')
        self.kmeans("in", "-k", 1, "--missing", "mean", "--annotate", "a.csv")
        self.assertEqual(list(csv.reader(self.read("a.csv").splitlines()))[1],
                         ["123456789012345678901234", "1.50", "true", "NaN",
                          '["a",{"b":1e0}]', "0"])

    def test_late_field(self):
        text = lines([{"x": 1, "pad": "p" * 100_000}] * 45 + [{"x": 2, "late": 5}])
        self.fails(text, "line 46", "'late'")
        self.assertEqual(self.numbers(text, "--ignore", "late")[-1], [2])
        self.assertEqual(self.numbers(text, "--columns", "x,late")[-2:], [[1, None], [2, 5]])
        text = lines([{"v": None, "pad": "p" * 100_000}] * 45 + [{"v": [1, 2]}])
        self.assertEqual(self.numbers(text, "--columns", "v")[-1], [1, 2])

    def test_faults(self):
        good = '{"x": 1, "y": 2}\n' * 2
        for contents, *words in [
                (good + '{"x": 1, "y": 2', "line 3", "cut off"),
                (good + '{"x": 1, "x": 2}', "line 3", "duplicate"),
                (good + '{"x": 1, "y": 2, 3}', "line 3"),
                (good + '{"x": 1}', "line 3", "(y)", "missing"),
                (good + '{"x": -Infinity, "y": 1}', "line 3", "(x)", "infinite"),
                (good + '{"x": "1,5", "y": 1}', "line 3", "(x)", "'1,5'"),
                (good + '{"x": true, "y": 1}', "line 3", "(x)", "'true'"),
                (good + '[1, 2]', "line 3", "no object"),
                ('{"a.b": 1, "a": {"b": 2}}\n' * 2, "'a.b'"),
                ('[[1, 2], [3, 4], [5]]', "record 3", "1 value"),
                ('[[1, 2], [3, 4]', "cut off"),
                ('[[1,\n2,\n3 x]]', "line 3"),
                ('[[1, 2]]\n[[3, 4]]', "line 2"),
                ("[" * 100_000 + "]" * 100_000, "nested"),
                ('3]}\n{"v": [1, 2, 3]}\n{"v": [4, 5, 6]}', "line 2", "--skip"),
                ("[]", "no rows"),
                ('{"a": [{"x": 1}], "b": [{"x": 2}]}', "'a', 'b'", "python3 -c"),
                ('{"0": {"0": 1, "1": 2}, "1": {"0": 3, "1": 4}}', "column or a row"),
                ('{"cat": [1, 2], "dog": [3, 4]}', "column or a row")]:
            with self.subTest(contents[:60]):
                self.fails(contents, *words)

    def test_stream_skips_a_torn_line(self):
        text = lines(OBJECTS[:6]) + '{"x": 1, "y": [\nnoise\n' + lines(OBJECTS[6:])
        done = self.glcluster("stream", "-", "-k", 2, "--engine", "cpu", "--bad-rows", "skip",
                              input=text)
        self.assertIn("line 7", done.stderr)
        self.refuses(["stream", "-", "-k", 2, "--engine", "cpu"], 1, "line 1", "JSON",
                     input="{'x': 1}\n" * 3)

    def test_predict_answers_each_line(self):
        self.kmeans(self.write("in", lines({"v": [i, i]} for i in (0, 9, 1, 8))), "-k", 2,
                    "--init", "first", "--model", "m.model")
        process = self.start("predict", "m.model", "-", "--engine", "cpu", bufsize=0,
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for value, label in ((9, b"1"), (0, b"0")):
            process.stdin.write(lines([{"v": [value, value]}]).encode())
            self.assertTrue(select.select([process.stdout], [], [], 20)[0])
            self.assertEqual(process.stdout.read(100).split()[-1], label)

    def test_join(self):
        self.write("a.jsonl", lines([{"k": 2 ** 60 + 1, "s": "one"}, {"s": "two", "k": 2 ** 60}]))
        self.write("b.csv", f"k,n\n{2 ** 60},5\n")
        done = self.glcluster("join", "select * from a, b where a.k = b.k window 9", "a=a.jsonl",
                              "b=b.csv", "--engine", "cpu")
        self.assertEqual(done.stdout.splitlines()[1:], [f"{2 ** 60},two,5,1"])


if __name__ == "__main__":
    main()
