"""How rows reach a join and its results leave it: files, times, pipes and faults."""

import csv
import datetime
import gzip
import io
import json
import os
import random
import select
import signal
import subprocess

from support import CommandTest, main

EQUAL = "select * from R, S where R.k = S.k window 10"
PAIRS = "select R.id, S.id from R, S where R.id != S.id window 1"
FILES = ("R=r.csv", "S=s.csv")
CPU = ("--engine", "cpu")


class JoinTest(CommandTest):
    def streams(self, r, s):
        self.write("r.csv", r)
        self.write("s.csv", s)

    def join(self, *arguments, **options):
        return self.glcluster("join", *CPU, *arguments, **options)

    def rows(self, *arguments, **options):
        return self.join(*arguments, **options).stdout.splitlines()[1:]

    def fails(self, arguments, status, *words):
        self.refuses(["join", *CPU, *arguments], status, *words)


class Files(JoinTest):
    def test_as_people_save_them(self):
        clean = "k,x,p\n1,2.5,0.5\n2,-3.25,1\n"
        forms = [clean, "\ufeff" + clean.replace("\n", "\r\n"), clean.replace(",", "\t"),
                 clean.replace(",", ";").replace(".", ","), clean.replace(",", "   "),
                 "Sensor log 2024\n\n" + clean, "sep=|\n" + clean.replace(",", "|"),
                 clean.replace("\n", ",,\n\n"), "# " + clean,
                 ",k,x,p\n0,1,2.5,0.5\n1,2,-3.25,1", gzip.compress(clean.encode())]
        for form in forms:
            self.streams(form, "k\n2\n1\n")
            self.assertEqual(self.join(EQUAL, *FILES).stdout,
                             "R.k,R.x,p\n2,-3.25,1\n1,2.5,0.5\n", form)

    def test_text_alone(self):
        clean = "k,room\nann,Room 12 A\n#bob,Room 13 B\n"
        for form in (clean, clean.replace(",", ";"), "Guests of 2024\n\n" + clean,
                     "Guests,\n,\n" + clean, "# who, where\n" + clean):
            self.streams(form, "k\nann\n#bob\n")
            self.assertEqual(self.rows(EQUAL, *FILES), ["ann,Room 12 A,1", '"#bob",Room 13 B,1'],
                             form)
        self.streams("k\nRoom 12\nRoom 13\n", "k\nRoom 13\n")
        self.assertEqual(self.rows(EQUAL, *FILES), ["Room 13,1"])

    def test_no_rows_or_no_header(self):
        self.streams("k,x\n", "k\n1\n")
        self.assertEqual(self.join(EQUAL, *FILES).stdout, "R.k,R.x,p\n")
        self.streams("a,b\n", "b,c\n")
        query = "select * from R, S where R.c2 = S.c1 window 1"
        self.assertEqual(self.rows(query, *FILES, "--header", "no"), ["a,b,c,1"])

    def test_faults_name_their_place(self):
        for row, words in [("3,1.5", ["(p)", "'1.5'", "0 to 1"]), ("3,-0.1", ["'-0.1'"]),
                           ("3,", ["missing"]), ("3,high", ["'high'"]), ("3", ["1 field"]),
                           ('"1,234",1', ["--thousands"]), ("inf,1", ["infinite"]),
                           ("\xe9,1", ["--encoding"])]:
            self.streams(f"k,p\n1,0.5\n2,1\n{row}\n".encode("latin1"), "k\n1\n")
            self.fails([EQUAL, *FILES, "-o", "out.csv"], 1, "r.csv, line 4", *words)
        self.streams("k\n1\n2\n", "k\n1\n\nERR\n")
        self.fails(["select * from R, S where abs(R.k - S.k) < 1 window 5", *FILES], 1,
                   "s.csv, line 4", "abs")

    def test_a_total_is_no_row(self):
        rows = "k,x,y\na,1.5,20\nb,2.25,31\nc,4,47\n"
        for last in ("Total,7.75,98\n", "Yhteensä,7.75,98\n\n,,\n"):
            self.streams(rows + last, "k\na\n")
            self.fails([EQUAL, *FILES, "--count"], 1, "r.csv, line 5", "total")
            self.assertEqual(self.rows(EQUAL, "R=-", "S=s.csv", input=rows + last), ["a,1.5,20,1"])

    def test_usage(self):
        self.streams("k\n1\n", "k\n1\n")
        for arguments, word in [(FILES, "a query"), ([EQUAL, "r.csv", "s.csv"], "NAME=FILE"),
                                ([EQUAL, "R=-", "S=-"], "standard input"),
                                ([EQUAL, *FILES, "R=s.csv"], "twice"),
                                ([EQUAL, "r.csv"], "--stream"),
                                ([EQUAL, *FILES, "--text", "kk"], "columns are k"),
                                ([EQUAL, *FILES, "--time", "R.k"], "s.csv"),
                                ([EQUAL, *FILES, "--min-probability", 2], "0 to 1"),
                                ([EQUAL, *FILES, "-o", "s.csv"], "overwrite"),
                                ([EQUAL, *FILES, "-o", "out.npy"], ".jsonl")]:
            self.fails(arguments, 2, word)
        self.fails([EQUAL, "R=r.csv", "S=none.csv"], 1, "none.csv")


class Values(JoinTest):
    def matches(self, left, right, *options):
        self.streams(f"id,k\n1,{left}\n", f"id,k\n2,{right}\n")
        return self.join(EQUAL, *FILES, "--count", *options).stdout == "1\n"

    def test_what_is_equal(self):
        for left, right in [("007", 7), ("1e5", 100000), ("+7", "7.0"), ("-0", 0),
                            (-2**63, -2**63), (10**25, 10**25), ("192.168.100.200",) * 2]:
            self.assertTrue(self.matches(left, right), left)
        for left, right in [(2**53, 2**53 + 1), (2**64 - 1, 2**64 - 2), (2**64 - 1, -1),
                            (2**64, 0), (10**25, 10**25 + 1), ("1e999", "2e999"), ("NA", "NA"),
                            ("", ""), ("a", "A")]:
            self.assertFalse(self.matches(left, right), left)

    def test_options_change_it(self):
        self.assertFalse(self.matches("007", 7, "--text", "k"))
        self.assertTrue(self.matches("NA", "NA", "--text", "R.k,S.k"))
        self.assertFalse(self.matches(-200, -200, "--na", "-200"))
        self.assertTrue(self.matches('"1,234"', 1234, "--thousands", ","))

    def test_leading_zeros_are_noted(self):
        self.streams("k\n007\n008\n", "k\n7\n8\n")
        notes = self.join(EQUAL, *FILES).stderr
        self.assertRegex(notes, r"r.csv, line 2.*'007'.*--text")
        self.assertNotIn("008", notes)

    def test_stray_words_are_never_ordered_against_numbers(self):
        for cells, line, word in [("1\n2\n#DIV/0!", 4, "#DIV/0!"), ("12%\n13%", 2, "12%"),
                                  ("ERR\nERR\n3", 2, "ERR")]:
            self.streams("id,k\n" + "".join(f"0,{cell}\n" for cell in cells.split()), "k\n5\n")
            for test in ("R.k > S.k", "S.k <= R.k", "R.k >= 1", "1 < R.k"):
                query = f"select * from S, R where {test} window 5"
                self.fails([query, *FILES], 1, f"r.csv, line {line}", "(k)", word, "--text")

    def test_codes_among_text_never_match_by_value(self):
        for r, s in [("1.10 A7", "1.1"), ("A7 1.10", "1.1"), ("1.1 1.2.3", "1.10"), ("007", "7 X")]:
            self.streams(*("k\n" + "\n".join(cells.split()) for cells in (r, s)))
            self.fails([EQUAL, *FILES, "--count"], 1, "(k)", "--text", "--na")
            self.assertEqual(self.rows(EQUAL, *FILES, "--text", "k"), [])
        self.streams("k\nERR\n1.10\n", "k\n1.1\n")
        self.assertEqual(self.rows(EQUAL, *FILES, "--na", "ERR"), ["1.10,1"])
        self.streams("k\nA7\n1.1\n12\n", "k\n12\nA7\n1.1\n")
        self.assertEqual(self.rows(EQUAL, *FILES), ["A7,1", "12,1", "1.1,1"])
        self.fails([EQUAL, *FILES, "--text", "R.k"], 1, "S.k", "both columns")

    def test_a_quoted_number_is_refused_against_numbers(self):
        self.streams("k\n1.5\n", "k\n1\n")
        for test in ("R.k = '1.5'", "R.k > '1'"):
            query = f"select * from R, S where {test} window 1"
            self.fails([query, *FILES], 2, "R.k", "without quotes", "--text")
            self.join(query, *FILES, "--text", "R.k")

    def pair(self, left, right):
        self.streams(f'id,k\n1,"{left}"\n', f'id,k\n2,"{right}"\n')

    def test_dates_times_and_amounts_compare_as_such(self):
        for left, relation, right in [
                ("9:30", "<", "10:15"), ("12:05 AM", "<", "1:00 am"), ("1:15 PM", "=", "13:15:00"),
                ("$9", "<", "$10"), ("-$9", "<", "$-1"), ("$1,200.50", ">", "$999"),
                ("5,50 €", "=", "€5.5"), ("9.125%", "<", "12%"),
                ("2024-03-01T12:00+02:00", "<", "2024-03-01T11:00Z"),
                ("2024-03-01 13:00+01:00", "=", "2024-03-01T12:00:00Z"),
                ("2024-03-01T12:00:00Z", "<", "2024-03-01T12:00:00.5Z"),
                ("2024-03-01", "=", "2024/03/01 00:00"),
                ("2024-03-01T9:30", "<", "2024-03-01 10:00"),
                ("2023-12", "<", "2024-01"), ("A12", "<", "B07"), ("ann", "<", "bob")]:
            self.pair(left, right)
            queries = [f"select R.k from R, S where R.k {test} {side} window 1"
                       for side in ("S.k", f"'{right}'") for test in "<=>"]
            first = "<=>".index(relation) + 1
            results = self.join(*queries, *FILES, "--json").stdout.splitlines()
            self.assertEqual(list(map(json.loads, results)),
                             [{"query": q, "R.k": left, "p": 1} for q in (first, first + 3)], left)
        self.pair("$9", "$10.50")
        query = "select S.k from R, S where abs(R.k - S.k) < 2 and R.k > 8 window 1"
        self.assertEqual(self.rows(query, *FILES), ["$10.50,1"])

    def test_accents_are_equal_however_they_are_encoded(self):
        self.pair("Mu\u0308ller", "M\u00fcller")
        for side in ("S.k", "'M\u00fcller'", "'Mu\u0308ller'"):
            self.assertEqual(self.rows(f"select R.k from R, S where R.k = {side} window 1", *FILES),
                             ["Mu\u0308ller,1"])

    def test_other_dates_can_be_equal(self):
        for left, right, equal in [("1/5/2024", "01/05/2024", True), ("1/5/24", "5/1/24", False),
                                   ("5 January 2024", "05 JAN 2024", True),
                                   ("31.12.2023", "1.1.2024", False), ("1.02.3", "1.2.3", False)]:
            self.assertEqual(self.matches(left, right), equal, left)

    def test_what_cannot_be_compared_is_refused(self):
        for left, relation, right, word in [
                ("12/31/2023", "<", "01/15/2024", "ISO"), ("31.12.23", "<", "01.01.24", "ISO"),
                ("Dec 31, 2023", "<", "Jan 15, 2024", "ISO"), ("Q4 2023", "<", "Q1 2024", "ISO"),
                ("2024-9", "<", "2024-10", "alike"), ("Jan24", "<", "Feb24", "alphabet"),
                ("9:30+02:00", "<", "8:30Z", "ISO"), ("9 kg", "<", "10 kg", "plain number"),
                ("$9", "<", "€10", "unit"), ("$9", "=", "£9", "unit"),
                ("$1,234", "<", "$5", "--decimal"), ("2024-03-01", "<", "soon", "--na"),
                ("2024-03-01", "=", "03/01/2024", "alike"),
                ("2024-03-01", "=", "1 Mar 2024", "alike"),
                ("13/1/2024", "=", "1/13/2024", "day first"), ("1/3/24", "=", "1/3/2024", "alike"),
                ("2024-03-01 12:00", "=", "2024-03-01 12:00Z", "zone"), ("12%", "=", 0.12, "unit"),
                (1700000000, ">", "2024-01-01", "alike"), ("5 kg", "=", 5, "alike")]:
            self.pair(left, right)
            query = f"select * from R, S where R.k {relation} S.k window 1"
            self.fails([query, *FILES, "--count"], 1, "line 2", "(k)", word)
            self.join(query, *FILES, "--text", "k")
        self.fails([query.replace("S.k", "'$5'"), *FILES], 1, "r.csv", "the query")
        self.pair("$1,234", "$5")
        self.assertEqual(len(self.rows(query.replace("=", ">"), *FILES, "--decimal", ".")), 1)

    def test_text_columns_keep_their_constants_as_spelled(self):
        self.streams("k,t\n9:30,9:30\n", "k\n1\n")
        query = "select R.k from R, S where R.k > '10:15' and '10:15' > R.t window 1"
        self.assertEqual(self.rows(query, *FILES, "--text", "R.k"), ["9:30,1"])

    def test_rows_of_empty_cells_take_no_place_in_a_window(self):
        self.streams("k,p\n1,0.5\n,\n2,1\n", "k\n0\n1\n2\n")
        self.assertEqual(self.rows(EQUAL.replace("10", "2"), *FILES), ["1,0.5", "2,1"])

    def test_abs_says_what_it_needs(self):
        query = "select * from R, S where abs(R.k - S.k) < 5 window 1"
        self.streams("k\n2024-03-01 12:00\n", "k\n2024-03-01 12:00\n")
        self.fails([query, *FILES], 1, "r.csv, line 2", "column of seconds")
        self.streams("k\n1\n", "k\n1\n")
        self.fails([query, *FILES, "--text", "k"], 1, "out of --text")

    def test_streams_that_play_no_part_get_a_warning(self):
        self.streams("k\n1\n", "k\n1\n")
        self.assertEqual(self.join(EQUAL, *FILES, "-q").stderr, "")
        self.assertIn("names the stream T", self.join(EQUAL, *FILES, "T=s.csv", "-q").stderr)
        self.write("all.csv", "stream,k\nR,1\nQ,1\n")
        self.assertIn("no row of the stream S", self.join(EQUAL, "all.csv", "-q").stderr)

    def test_the_probability_is_the_column_that_is_meant(self):
        def printed(*options):
            done = self.join(EQUAL, *FILES, *options)
            return done.stdout, "taken from R.p;" in done.stderr
        self.streams("k,P\n1,0.5\n", "k,q\n1,0.25\n")
        self.fails([EQUAL, *FILES], 2, "r.csv", "--probability P", "--probability none")
        self.assertEqual(printed("--probability", "P"), ("R.k,S.q,p\n1,0.25,0.5\n", False))
        self.assertEqual(printed("--probability", "R.P,S.q"), ("R.k,p\n1,0.125\n", False))
        self.assertEqual(printed("--probability", "none"), ("R.k,R.P,S.q,p\n1,0.5,0.25,1\n", False))
        self.fails([EQUAL, *FILES, "--probability", "trust"], 2, "--probability", "'trust'")
        self.streams("k,P,p\n1,1013,0.5\n", "k\n1\n")
        self.assertEqual(printed(), ("R.k,R.P,p\n1,1013,0.5\n", True))

    def test_ids_may_begin_with_a_hash(self):
        for ids, options in [(["#12", "#13"], []), (["12", "#13", "14"], ["--text", "k"])]:
            table = "k,x\n" + "".join(f"{k},1\n" for k in ids)
            self.streams(table, table)
            self.assertEqual(self.join(EQUAL, *FILES, "--count", *options).stdout, f"{len(ids)}\n")

    def test_no_alias_hides_the_number_of_the_query(self):
        self.streams("k\n1\n", "k\n1\n")
        query = "select R.k as query from R, S window 1"
        self.assertEqual(self.join(query, *FILES).stdout, "query,p\n1,1\n")
        self.fails([query, EQUAL, *FILES], 2, "column query")

    def test_a_bare_date_gets_advice(self):
        self.streams("k\n1\n", "k\n1\n")
        query = "select * from R, S where R.k > 2025-01-31 window 1"
        self.assertIn("a date needs single", self.join(query, *FILES, status=2).stderr)

    def test_a_syntax_error_names_its_query(self):
        self.streams("k\n1\n", "k\n1\n")
        self.assertIn("query 2, at character",
                      self.join(EQUAL, EQUAL.replace("=", "?"), *FILES, status=2).stderr)


class Order(JoinTest):
    def timed(self, r, s):
        self.streams(*("id,t\n" + "".join(f"{name}{i},{t}\n" for i, t in enumerate(times))
                       for name, times in (("r", r), ("s", s))))

    def test_in_turn(self):
        self.timed([0, 0, 0, 0], [0, 0])
        self.assertEqual(self.rows(PAIRS, *FILES),
                         ["r0,s0,1", "r1,s0,1", "r1,s1,1", "r2,s1,1", "r3,s1,1"])

    def test_ties_go_to_the_file_named_first(self):
        self.timed([1, 1], [1, "1.0"])
        self.assertEqual(self.rows(PAIRS, *FILES, "--time", "t"), ["r1,s0,1", "r1,s1,1"])
        self.assertEqual(self.rows(PAIRS, *FILES[::-1], "--time", "t"), ["r0,s1,1", "r1,s1,1"])

    def test_the_least_difference_counts(self):
        for early, late in [(2**62, 2**62 + 1), (-2**62 - 1, -2**62), (2**64 - 2, 2**64 - 1),
                            ("2024-02-29", "2024-02-29 00:00:00.000000001"),
                            ("2016-12-31T23:59:60.5Z", "2017-01-01T01:00+0100")]:
            self.timed([late, late], [early])
            self.assertEqual(self.rows(PAIRS, *FILES, "--time", "t"), ["r0,s0,1", "r1,s0,1"], late)

    def test_dates_arrive_as_their_seconds_do(self):
        draw = random.Random(1)
        turns = [datetime.datetime(year, month, 1, tzinfo=datetime.timezone.utc).timestamp()
                 for year in (1900, 1901, 2000, 2001, 2023, 2024, 2025) for month in range(1, 13)]
        times = [sorted(int(turn) + draw.randrange(-9999, 9999) for turn in turns * 4)
                 for _ in "rs"]
        self.timed(*times)
        expected = self.rows(PAIRS, *FILES, "--time", "t")
        self.assertGreater(len(expected), 600)

        def spell(seconds):
            zone = datetime.timezone(datetime.timedelta(minutes=15 * draw.randrange(-48, 56)))
            return datetime.datetime.fromtimestamp(seconds, zone).isoformat(draw.choice("T "))
        self.timed(*(map(spell, stream) for stream in times))
        self.assertEqual(self.rows(PAIRS, *FILES, "--time", "t"), expected)

    def test_each_file_may_have_its_own_name(self):
        self.streams("id,sent\nr0,5\nr1,6\n", "id,seen\ns0,7\n")
        for names in ("R.sent,S.seen", "seen,SENT"):
            self.assertEqual(self.rows(PAIRS, *FILES, "--time", names), ["r1,s0,1"])

    def test_bad_times(self):
        day = "2024-03-01"
        for r, s, words in [([1], [1, 3, 2], ["line 4", "out of order", "line 3"]),
                            ([1], [1, ""], ["line 3", "missing"]),
                            ([day], ["2023-02-29"], ["line 2", "no time"]),
                            ([day], ["01/03/2024"], ["ISO"]), ([day], [5], ["a number", "r.csv"]),
                            ([day], [day + "T00:00Z"], ["with a zone", "without"])]:
            self.timed(r, s)
            self.fails([PAIRS, *FILES, "--time", "t"], 1, "s.csv", *words)

    def test_one_file_of_all_streams(self):
        rows = "who,R.a,S.d,S.e,p\nS,,4,8,0.8\nX,4,4,4,1\nr,4,,,0.9\n"
        done = self.join("select * from R, S where R.a = S.d window 3", "-", "--stream", "who",
                         input=rows)
        self.assertEqual(done.stdout, "R.a,S.e,p\n4,8,0.72\n")
        self.assertRegex(done.stderr, "line 3.*'X'")


class Results(JoinTest):
    def test_csv_keeps_spelling_and_runs_no_formula(self):
        self.streams('k,zip,note\n1,01234,=1+1\n1,-1.50,"a ""b"",\nc"\n', "k\n1\n")
        rows = list(csv.reader(io.StringIO(self.join(EQUAL, *FILES).stdout)))
        self.assertEqual(rows[1:], [["1", "01234", "'=1+1", "1"], ["1", "-1.50", 'a "b",\nc', "1"]])

    def test_json_lines(self):
        self.streams(f'k,x,y,z,p\n{2**64 - 1},.1,,"=""é",0.25\n', f"k\n{2**64 - 1}\n")
        self.join(EQUAL, *FILES, "-o", "out.jsonl")
        self.assertEqual(json.loads(self.read("out.jsonl")),
                         {"R.k": 2**64 - 1, "R.x": 0.1, "R.y": None, "R.z": '="é', "p": 0.25})
        self.assertEqual(self.join(EQUAL, *FILES, "--json").stdout, self.read("out.jsonl"))

    def test_several_queries(self):
        self.streams("k,x\n1,;\n", "k,y,p\n1,b,0.5\n")
        queries = ["select R.k, R.x from R, S where R.x = ';' window 1",
                   "select S.y, R.k from S, R where R.k = S.k window 1"]
        for given in (queries, ["; ".join(queries) + ";"]):
            self.assertEqual(self.join(*given, *FILES).stdout,
                             'query,R.k,R.x,S.y,p\n1,1,";",,0.5\n2,1,,b,0.5\n')
        for least, counts in ((0.5, [1, 1]), (0.51, [0, 0])):
            done = self.join(*queries, *FILES, "--count", "--json", "--min-probability", least)
            self.assertEqual(json.loads(done.stdout)["counts"], counts)

    def test_long_streams_keep_the_right_rows(self):
        n, pad = 9000, "x" * 1200  # more than is remembered between flushes
        self.streams(*("k,id,pad\n" + "".join(f"{i + lag},{name}{i},{pad}\n" for i in range(n))
                       for name, lag in (("r", 0), ("s", -99))))
        rows = self.rows("select R.id, S.id from R, S where R.k = S.k window 100", *FILES)
        self.assertTrue(rows == [f"r{i},s{i + 99},1" for i in range(n - 99)])


class Pipes(JoinTest):
    def begin(self, *arguments):
        return self.start("join", *CPU, *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, bufsize=0)

    def expect(self, pipe, *lines):
        for line in lines:
            self.assertTrue(select.select([pipe], [], [], 60)[0], f"waited in vain for {line}")
            self.assertIn(line, pipe.readline().decode())

    def test_results_come_while_the_pipe_is_open(self):
        process = self.begin(EQUAL, "-")
        process.stdin.write(b"stream,k\nR,a\nS,a\nR,")
        self.expect(process.stdout, "R.k,p", "a,1")
        process.stdin.write(b"b\nS,b\n")
        self.expect(process.stdout, "b,1")
        process.stdout.close()
        process.stdin.write(b"R,a\n")
        self.expect(process.stderr, "cannot write standard output")
        self.assertEqual(process.wait(60), 1)

    def test_named_pipes_opened_in_any_order(self):
        os.mkfifo("r.csv")
        os.mkfifo("s.csv")
        process = self.begin(EQUAL, *FILES)
        with open("s.csv", "wb", 0) as s, open("r.csv", "wb", 0) as r:
            s.write(b"k\n1\n")
            r.write(b"k\n1\n")
            self.expect(process.stdout, "R.k,p", "1,1")
            r.write(b"1\n")
            self.expect(process.stdout, "1,1")
        self.assertEqual(process.wait(60), 0)

    def test_an_interrupt_keeps_the_results_so_far(self):
        process = self.begin(EQUAL, "-", "-o", "out.csv")
        process.stdin.write(b"stream,k\nR,1\nS,1\nX,1\nS,1")  # the last row is torn
        self.expect(process.stderr, "'X'")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), -signal.SIGINT)
        self.assertEqual(self.files(), {"out.csv": b"R.k,p\n1,1\n"})

    def test_rows_before_a_fault_get_their_results(self):
        done = self.join(EQUAL, "-", input="stream,k,p\nR,1,1\nS,1,1\nS,1,2\n", status=1)
        self.assertEqual(done.stdout, "R.k,p\n1,1\n")
        self.assertIn("standard input, line 4", done.stderr)


if __name__ == "__main__":
    main()
