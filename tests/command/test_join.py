"""The join's language and its answers. test_join_input.py has its files and pipes."""

import csv
import json
import random
import re
from collections import Counter

from joining import Query, answer, random_query, random_streams, spell
from support import ENGINES, CommandTest, main

# Jiang, Qian and Chen's queries, each with the columns that `*` stands for.
PAPER = [
    ("R, S", "R.a = S.d", 500, "R.a R.b R.c S.e"),
    ("R, S, T", "R.a = S.d and S.e = T.f", 1000, "R.a R.b R.c S.e T.g"),
    ("S, T", "S.e = T.f", 500, "S.d S.e T.g"),
    ("R, S", "R.b = S.e", 1000, "R.a R.b R.c S.d"),
    ("R, S", "R.a = S.d or R.c = S.e", 500, "R.a R.b R.c S.d S.e"),
    ("R, S", "R.a = S.d and R.c = S.e", 1000, "R.a R.b R.c"),
    ("R, S, T", "R.a = S.d or S.e = T.f", 500, "R.a R.b R.c S.d S.e T.f T.g"),
    ("R, S, T", "(R.c = S.e or S.e = T.f) and R.a = S.d", 2000, "R.a R.b R.c S.e T.f T.g"),
]


def is_refused(query):
    """Text meets no numbers but in `mixed`, which is only equated, and only with plain numbers."""
    for left, relation, right in re.findall(r"([\w.+-]+|') ([!<>=]+) ([\w.+-]+|')", query.where):
        sides = {side.split(".")[1] if side[0] in "RSTU" else "'" if side == "'" else "number"
                 for side in (left, right)}
        if "mixed" in sides:
            if relation not in ("=", "!=") or not sides <= {"mixed", "small", "number", "'"}:
                return True
        elif sides & {"text", "'"} and (sides - {"text", "'"}):
            return True
    return False


class JoinTest(CommandTest):
    def tables(self, **texts):
        return [f"{name}={self.write(f'{name}.csv', text)}" for name, text in texts.items()]

    def save(self, streams):
        for name, rows in streams.items():
            with open(f"{name}.csv", "w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)
        return [f"{name}={name}.csv" for name in streams]

    def join(self, *arguments, engine="cpu"):
        done = self.glcluster("join", "--json", "--engine", engine, *arguments)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def engines(self, check):
        for engine in ENGINES:
            with self.subTest(engine=engine):
                self.need(engine)
                check(engine)

    def same(self, got, expected, queries):
        """Names the first result that differs, where assertEqual would compare thousands."""
        for ours, theirs in zip(got, expected):
            if ours != theirs:
                self.fail(f"{ours} of {spell(queries[ours['query'] - 1])}\n"
                          f"is not {theirs} of {spell(queries[theirs['query'] - 1])}")
        self.assertEqual(len(got), len(expected))


class Answers(JoinTest):
    def test_worked_example(self):
        files = self.tables(R="a,b,c,p\n4,5,6,0.9\n", S="d,e,p\n3,1,0.5\n4,8,0.8\n7,9,0.6\n",
                            T="f,g,p\n8,1,0.9\n9,2,0.7\n12,3,0.4\n")
        query = "select * from R, S, T where R.a = S.d and S.e = T.f window 3"

        def check(engine):
            [result] = self.join(query, *files, engine=engine)
            self.assertAlmostEqual(result.pop("p"), 0.648, places=15)
            self.assertEqual(list(result.items()),
                             [("R.a", 4), ("R.b", 5), ("R.c", 6), ("S.e", 8), ("T.g", 1)])
        self.engines(check)

    def test_papers_queries(self):
        rng = random.Random(2014)
        streams = {name: [{**{column: rng.randrange(9) for column in columns}, "p": rng.random()}
                          for _ in range(14)]
                   for name, columns in {"R": "abc", "S": "de", "T": "fg"}.items()}
        files = self.save(streams)
        for turn, rows in enumerate(streams.values()):
            for i, row in enumerate(rows):
                row["t"] = 3 * i + turn
        queries = [Query(star.split(), names.split(", "), where, window)
                   for names, where, window, star in PAPER]
        expected = answer(streams, queries)
        self.assertEqual(len({result["query"] for result in expected}), 8)
        for comma in ("", ","):
            printed = [f"select * from {names}{comma} where {where} window {window}"
                       for names, where, window, _ in PAPER]
            self.engines(lambda engine: self.same(self.join(*printed, *files, engine=engine),
                                                  expected, queries))

    def random_case(self, seed):
        rng = random.Random(seed)
        names = ["R", "S", "T", "U"]
        streams = random_streams(rng, names, 60)
        queries = []
        while len(queries) < 40:
            query = random_query(rng, names)
            if not is_refused(query):
                queries.append(query)
        return streams, queries, [*map(spell, queries), *self.save(streams), "--time", "t",
                                  "--text", "text"]

    def test_random_queries_equal_sqlite(self):
        for seed, least in enumerate([0.0, 0.0, 0.25]):
            streams, queries, arguments = self.random_case(seed)
            expected = answer(streams, queries, least)
            self.assertGreater(len({result["query"] for result in expected}), 15)
            with self.subTest(seed=seed):
                self.engines(lambda engine: self.same(
                    self.join(*arguments, "--min-probability", least, engine=engine),
                    expected, queries))

    def test_plain_loops_equal_sqlite(self):
        streams, queries, arguments = self.random_case(0)
        self.same(self.join(*arguments, "--prune", "off", engine="cpu"),
                  answer(streams, queries), queries)

    def test_counts_equal_sqlite(self):
        streams, queries, arguments = self.random_case(100)
        counts = Counter(result["query"] for result in answer(streams, queries))

        def check(engine):
            done = self.glcluster("join", *arguments, "--count", "--engine", engine)
            self.assertEqual(list(map(int, done.stdout.split())),
                             [counts[i + 1] for i in range(len(queries))])
        self.engines(check)

    def test_distances_are_those_of_the_decimals(self):
        cents = [*range(-40, 41), *range(10**12, 10**12 + 41)]
        table = "x\n" + "".join(f"{c / 100}\n" for c in cents)
        files = self.tables(R=table, S=table)
        queries = [f"select * from R, S where abs(R.x - S.x) {relation} 0.1 window 999"
                   for relation in "<=>"]
        gaps = [abs(a - b) for a in cents for b in cents]
        expected = [sum(g < 10 for g in gaps), gaps.count(10), sum(g > 10 for g in gaps)]
        self.engines(lambda engine: self.assertEqual(
            self.join(*queries, *files, "--count", engine=engine)[0]["counts"], expected))

    def test_auto_keeps_only_a_small_join_on_raster(self):
        self.need("raster")
        for rows, on_raster in ((3, True), (50000, False)):
            table = "k\n" + "".join(f"{i}\n" for i in range(rows))
            query = f"select * from R, S where R.k = S.k window {rows}"
            report = json.loads(self.glcluster("join", query, "--count", "--json",
                                               *self.tables(R=table, S=table)).stdout)
            self.assertEqual((report["results"], report["engine"] == "raster"), (rows, on_raster))

    def test_identifiers_beyond_sqlite(self):
        ids = [2**64 - 1, 2**64 - 2, 2**63, 2**63 - 1, -1, -2**63]
        table = "id\n" + "".join(f"{i}\n" for i in ids)
        files = self.tables(R=table, S=table)
        queries = [f"select R.id, S.id from R, S where {where} window 9"
                   for where in ("R.id = S.id", f"R.id > S.id and R.id = {2**64 - 2}")]

        def check(engine):
            results = self.join(*queries, *files, engine=engine)
            self.assertEqual([(r["R.id"], r["S.id"]) for r in results],
                             [(ids[0], ids[0]), (ids[1], ids[1])] +
                             [pair for i in ids[2:] for pair in ((i, i), (ids[1], i))])
        self.engines(check)


class Language(JoinTest):
    def setUp(self):
        super().setUp()
        self.streams = self.tables(R="a,b,p\n1,2,0.5\n2,2,1\n3,1,1\n", S="d,b\n2,2\n1,1\n")

    def pairs(self, where):
        query = f"select R.a, S.d from R, S where {where} window 9"
        return sorted((r["R.a"], r["S.d"]) for r in self.join(query, *self.streams))

    def header(self, query):
        return self.glcluster("join", "--engine", "cpu", query, *self.streams).stdout.split()[0]

    def test_spellings_of_relations(self):
        for spellings, holds in [("= ==", int.__eq__), ("≠ != <>", int.__ne__), ("<", int.__lt__),
                                 ("≤ <=", int.__le__), (">", int.__gt__), ("≥ >=", int.__ge__)]:
            for spelling in spellings.split():
                self.assertEqual(self.pairs(f"R.a{spelling}S.d"),
                                 [(a, d) for a in (1, 2, 3) for d in (1, 2) if holds(a, d)])

    def test_spellings_of_numbers(self):
        for two in ("2", "+2", "002", "2.", ".2e1", "200E-2", "0.02e+2"):
            self.assertEqual(self.pairs(f"a = {two} and d > −1.5"), [(2, 1), (2, 2)], two)

    def test_case_and_spaces(self):
        results = self.join("SELECT\tr.A FROM r,s\nWhere ABS(a-D)>1 AnD\u00a0d=1 WINDOW 9;",
                            *self.streams)
        self.assertEqual(results, [{"R.a": 3, "p": 1}])

    def test_any_names(self):
        files = self.tables(door="from,Größe,x,X\n1,5,6,7\n", window='"a ""b"" (c)",2nd\n1,8\n')
        query = ('select Größe, X, window."2nd" from door, window '
                 'where door.from = "a ""b"" (c)" window 1')
        self.assertEqual(self.join(query, *files),
                         [{"door.Größe": 5, "door.X": 7, "window.2nd": 8, "p": 1}])

    def test_select_list(self):
        for select, where, header in [
                ("*", "", "R.a,R.b,S.d,S.b,p"),
                ("*", "where R.a = S.b and (S.b = S.d and R.b > 0)", "R.a,R.b,p"),
                ("*", "where R.a = 1 and S.d = 1", "R.a,R.b,S.d,S.b,p"),
                ("S.*, a", "where a = d", "S.d,S.b,R.a,p"),
                ('a as first, a as "again"', "", "first,again,p")]:
            self.assertEqual(self.header(f"select {select} from R, S {where} window 2"), header)

    def test_without_where(self):
        results = self.join("select a, d from R, S window 1", *self.streams)
        self.assertEqual([(r["R.a"], r["S.d"]) for r in results], [(1, 2), (2, 2), (2, 1), (3, 1)])

    def test_at_the_limits(self):
        self.assertEqual(self.pairs("(" * 32 + " or ".join(["a = d"] * 64) + ")" * 32),
                         [(1, 1), (2, 2)])

    def points_at(self, marked, words):
        """The query is refused, with a caret under the place that @ marks."""
        before, after = marked.split("@")
        done = self.glcluster("join", "--engine", "cpu", before + after, *self.streams, status=2)
        self.assertFalse(done.stdout)
        lines = done.stderr.splitlines()
        caret = next(i for i, line in enumerate(lines) if line.strip() == "^")
        self.assertIn(f"character {len(before) + 1}:", lines[caret - 2])
        self.assertIn(words, lines[caret - 2])
        column = lines[caret].index("^")
        self.assertTrue(lines[caret - 1][:column].endswith(before[-5:]), done.stderr)
        self.assertTrue(lines[caret - 1][column:].startswith(after[:5]), done.stderr)

    def test_bad_conditions(self):
        for where, words in [
                ("R.a < @= S.d", "a column or a constant"),
                ("R.a ≤ S.d and R.a ≠ 1 @S.d = 2", "`and`, `or` or `window N`"),
                ("R.@z = S.d", "unknown column z; the columns are R.a, R.b"),
                ("R.@p > 0.5", "p is the probability"),
                ("@z = 1", "R.a, R.b, S.d, S.b"),
                ("@b = 1", "ambiguous column b; it could be R.b, S.b"),
                ("@Q.a = 1", "unknown stream Q; the streams are R, S"),
                ("R.@5 = 1", "double quotes"),
                ("a = @'x", "never closed"),
                ("a = @‘x’", "curly"),
                ("a = @5s", "no units"),
                ("a = @1e999", "too large"),
                ("a @+ 1 = d", "only arithmetic"),
                ("a @between 1 and 2", "a condition is made of"),
                ("@sqrt(a) = 1", "only function"),
                ("abs(a@) = 1", "abs(R.x - S.y)"),
                ("abs(a - d) < @R.b", "compared with a number"),
                ("@abs(a - 'x') < 1", "not text"),
                ("@1 = 1", "constants alone"),
                ("(" * 32 + "@" + "(" * 50000, "at most 32 deep"),
                ("a = d or " * 64 + "@a = d", "at most 64 comparisons")]:
            with self.subTest(words=words):
                self.points_at(f"select * from R, S where {where} window 9", words)

    def test_bad_clauses(self):
        for query, words in [
                ("@from R, S window 9", "`select`"),
                ("select @from R, S window 9", "`*` or a column"),
                ("select * @form R, S window 9", "`from`"),
                ("select a, @a from R, S window 9", "already have a column R.a"),
                ("select a as @p from R, S window 9", "already have a column p"),
                ("select * from R @window 9", "a second stream"),
                ("select * from R, S, @R window 9", "named twice"),
                ("select * from R, S where (a = d @window 9", "`)`"),
                ("select * from R, S where a = d@", "the query ends"),
                ("select * from R, S window @0", "from 1 to 16777216"),
                ("select * from R, S window @16777217", "from 1 to 16777216"),
                ("select * from R, S window @2.5", "whole number"),
                ("select * from R, S window 9 @seconds", "number of tuples")]:
            with self.subTest(query=query):
                self.points_at(query, words)

    def test_bad_streams(self):
        wide = ",".join(f"column{i}" for i in range(300))
        self.streams += self.tables(T="f\n1\n", U="g\n1\n", V=f"{wide}\n{'1,' * 299}1\n")
        self.points_at("select * from R, S, T, U, @V window 9", "at most 4 streams")
        self.points_at("select @T.f from R, S window 9", "not among those after `from`")
        self.points_at("select V.@x from R, V window 9", "V.column18 and 281 more")


if __name__ == "__main__":
    main()
