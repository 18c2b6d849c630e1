"""A stream's checkpoints, signals and bad rows."""

import fcntl
import json
import os
import signal
import subprocess
import termios
import time
from pathlib import Path

import numpy as np

from streaming import METHODS, StreamTest, lines_of, make_rows
from support import TIMEOUT, main

SAVING = ["--checkpoint", "saved"]
RESUMING = [*SAVING, "--resume"]


def heed_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it


class FaultTest(StreamTest):
    def setUp(self):
        super().setUp()
        self.lines = lines_of(make_rows(9000))
        self.table("in.csv", self.lines)


class Checkpoints(FaultTest):
    def test_a_refusal_says_how_to_get_the_saved_rows(self):
        run = ("stream", "t.csv", "-k", 2, "--engine", "cpu", *RESUMING)
        self.write("t.csv", "id,x\n1,0\n2,0.5\n3,9\n")
        self.glcluster(*run, "--columns", "id,x")
        self.refuses(run, 1, "2 columns", "--columns")
        self.write("t.csv", "id,x\n1,0\n,\n2,0.5\n3,9\n")
        self.refuses((*run, "--columns", "id,x"), 1, "does not start with", "--continue")

    def test_resuming_after_kill_9(self):
        runs = {name: self.live("--method", name, "--checkpoint", name) for name in METHODS}
        for process in runs.values():
            self.send(process, "x,y\n" + "".join(self.lines[:8500]) + "3.")
        for name, process in runs.items():
            self.await_checkpoint(name, 8500)
            process.kill()
            process.wait()
            resumed = self.report("in.csv", "--method", name, "--checkpoint", name, "--resume")
            self.assertEqual(resumed, self.report("in.csv", "--method", name))

    def test_resuming_starts_afresh_and_is_harmless_at_the_end(self):
        self.assertIn("starts afresh", self.stream("in.csv", *RESUMING).stderr)
        self.assertEqual(self.report("in.csv", *RESUMING), self.report("in.csv"))

    def test_continuing_with_new_rows_and_resuming_those(self):
        self.stream(self.table("start.csv", self.lines[:1234]), *SAVING)
        self.stream("-", *SAVING, "--continue", input="".join(self.lines[1234:5000]))
        resumed = self.report("-", *RESUMING, input="".join(self.lines[1234:]))
        self.assertEqual((resumed["rows"], resumed["hash"]), (9000, self.report("in.csv")["hash"]))

    def test_a_checkpoint_for_something_else_is_refused(self):
        self.stream("in.csv", *SAVING)
        self.refuses(self.arguments("in.csv", *SAVING), 2, "exists already", "--resume")
        for flag, then, now in [("-k", 3, 4), ("--method", "stream", "birch"), ("--seed", 0, 1),
                                ("--scale", "none", "zscore"), ("--unit", "left out", 2)]:
            self.refuses(self.arguments("in.csv", *RESUMING, flag, now), 2, f"{flag} {then}",
                         f"{flag} {now}")
        self.refuses(self.arguments("in.csv", *RESUMING, "--columns", "y,x"), 1, "'x'", "'y'")
        self.refuses(self.arguments("in.csv", *RESUMING, "--columns", "x"), 1, "2 columns")
        for lines in (self.lines[:100], ["1,1\n"] + self.lines[1:]):
            self.refuses(self.arguments(self.table("other.csv", lines), *RESUMING), 1,
                         "does not start with the 9,000 rows", "--continue")

    def test_one_run_at_a_time_has_the_checkpoint(self):
        os.symlink("saved", "link")
        process = self.live(*SAVING, "--continue", "--every", 100, "--checkpoint-every", 0)
        for rows in (100, 200):  # across saves, which replace the file
            self.send(process, "".join(self.lines[rows - 100:rows]))
            self.await_checkpoint("saved", rows)
            for name in ("saved", "link"):
                self.refuses(self.arguments("in.csv", "--checkpoint", name, "--continue"), 1,
                             f"{name} is in use")
        self.refuses(["kmeans", "in.csv", "-k", 3, "--engine", "cpu", *RESUMING], 1, "in use")
        process.kill()
        process.wait()
        self.assertEqual(self.report("in.csv", *SAVING, "--continue")["rows"], 9200)
        self.assertEqual(sorted(os.listdir()), ["in.csv", "link", "saved"])

    def test_a_damaged_checkpoint_is_refused(self):
        self.stream("in.csv", *SAVING)
        whole = Path("saved").read_bytes()
        for contents in (b"", b"x,y\n1,2\n", whole[:50], whole[:-1],
                         whole.replace(b'"format_version": 1', b'"format_version": 2')):
            self.write("saved", contents)
            self.refuses(self.arguments("in.csv", *RESUMING), 1, "saved")


class Signals(FaultTest):
    def test_an_idle_pipe_reports_and_saves(self):
        expected = self.report(self.table("start.csv", self.lines[:600]))
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.live("--every", 600, "--checkpoint", number.name, "--centers", "c.npy",
                                preexec_fn=heed_interrupts)
            self.send(process, "x,y\n" + "".join(self.lines[:600]) + "1,2")
            self.next_line(process)
            process.send_signal(number)
            last = self.next_line(process)
            self.assertEqual(process.wait(TIMEOUT), -number)
            self.assertEqual((last["rows"], last["final"], last["interrupted"]), (600, True, True))
            self.assertEqual(np.load("c.npy").tolist(), expected["centers"])
            self.await_checkpoint(number.name, 600)
            self.assertEqual(self.report("in.csv", "--checkpoint", number.name, "--resume"),
                             self.report("in.csv"))

    def test_an_interrupt_cuts_long_work_short_and_keeps_its_rows(self):
        for method in METHODS:  # with restarts that would never end
            with self.subTest(method):
                process = self.start(
                    *self.arguments("in.csv", "--method", method, "--restarts", 10 ** 8, "--json",
                                    "--checkpoint", method, "--checkpoint-every", 0),
                    stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)
                self.await_checkpoint(method, 3500)
                process.terminate()
                last = self.next_line(process)
                self.assertEqual(process.wait(TIMEOUT), -signal.SIGTERM)
                self.assertEqual((last["k"], last["interrupted"]), (3, True))
                self.assertEqual(last["clustered"], last["rows"])
                self.assertIn(b"rough", process.stderr.read())
                self.await_checkpoint(method, last["rows"])

    def test_a_second_signal_ends_a_run_that_is_stuck(self):
        os.mkfifo("unread")
        process = self.start(*self.arguments("in.csv", "--every", 1, "--centers", "unread"),
                             stdout=subprocess.PIPE, bufsize=0)
        self.next_line(process)
        process.terminate()
        with self.assertRaises(subprocess.TimeoutExpired):
            process.wait(0.3)
        process.terminate()
        self.assertEqual(process.wait(TIMEOUT), -signal.SIGTERM)

    def test_a_signal_before_the_first_row(self):
        process = self.live(*SAVING)
        self.send(process, "x,y\n")
        while fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4)) != bytes(4):
            time.sleep(0.01)
        process.terminate()
        self.assertEqual(process.wait(TIMEOUT), -signal.SIGTERM)
        self.assertFalse(os.path.exists("saved"))


class BadRows(FaultTest):
    def test_mending_and_resuming_gives_the_clean_result(self):
        clean = self.report("in.csv")
        for place, row in [(1, "1,oops\n"), (700, "1\n"), (5000, "1,\n"), (8000, "1e300,1\n")]:
            self.table("bad.csv", self.lines[:place] + [row] + self.lines[place + 1:])
            done = self.stream("bad.csv", *SAVING, "--centers", "c.csv", status=1)
            self.assertIn(f"bad.csv, line {place + 2}, column", done.stderr)
            self.assertIn(f"saved holds the {place:,} row", done.stderr)
            self.assertFalse(os.path.exists("c.csv"))
            self.assertEqual(self.report("in.csv", *RESUMING), clean)
            os.remove("saved")

    def test_skipping_counts_and_names_them_across_a_resume(self):
        lines = list(self.lines)
        for place in (8000, 7000, 6000, 5000):
            lines[place:place] = ["1e300,1\n", "a,b\n"]
        lines[:0] = ["1,oops\n", "1,2,3\n"]
        skipping = ["--bad-rows", "skip", "--json"]
        done = self.stream(self.table("bad.csv", lines), *skipping)
        report = json.loads(done.stdout)
        self.assertEqual((report["rows"], report["skipped"], report["hash"]),
                         (9010, 10, self.report("in.csv")["hash"]))
        self.assertEqual([line.split(", ")[1] for line in done.stderr.splitlines()[:-1]],
                         ["line 2", "line 3", "line 5004", "line 5005", "line 6006"])
        self.assertIn("not named", done.stderr)
        self.stream(self.table("start.csv", lines[:6500]), *skipping, *SAVING)
        self.assertEqual(self.report("bad.csv", *skipping, *RESUMING),
                         self.report("bad.csv", *skipping))

    def test_skipping_never_takes_good_rows_along(self):
        for first, at_2002, later, words in [("a", '"a', "a", "quote"), ("", "7", "7", "left out"),
                                             ("-", "7", "7", "left out")]:
            cells = 2000 * [first] + [at_2002] + 500 * [later]
            self.write("bad.csv", "z,x,y\n" + "".join(map(",".join, zip(cells, self.lines))))
            self.refuses(self.arguments("-", "--bad-rows", "skip"), 1, "line 2002", words,
                         input=self.read("bad.csv"))

    def test_a_line_comes_at_a_bad_row_and_before_any_good_one(self):
        self.write("bad.csv", "x,y\n1,\n1,2\n3,4\n")
        lines = self.stream("bad.csv", "--bad-rows", "skip", "--every", 1).stdout.splitlines()
        self.assertEqual([(line["rows"], line["k"]) for line in map(json.loads, lines)],
                         [(1, 0), (2, 1), (3, 2), (3, 2)])

    def test_other_formats(self):
        rows = make_rows(50).astype("<f4")
        np.save("clean.npy", np.delete(rows, [0, 20, 49], 0))
        clean = self.report("clean.npy")["hash"]
        rows[[0, 20, 49], 1] = np.nan
        np.save("c.npy", rows)
        np.save("fortran.npy", np.asfortranarray(rows))
        self.write("rows.fvecs", b"".join(b"\2\0\0\0" + bytes(row) for row in rows))
        self.write("rows.arff", "@relation r\n@attribute x real\n@attribute y real\n@data\n"
                   + "".join(lines_of(rows)))
        for name, place in [("c.npy", "row 21"), ("fortran.npy", "row 21"),
                            ("rows.fvecs", "row 21"), ("rows.arff", "line 25")]:
            done = self.stream(name, "--bad-rows", "skip", "--json")
            report = json.loads(done.stdout)
            self.assertEqual((report["rows"], report["skipped"], report["hash"]), (50, 3, clean))
            self.assertIn(place, done.stderr)

    def test_a_last_row_of_totals_is_not_taken(self):
        text = "name,x\na,1\nb,2\nTotal,3\n"
        for ending, rows, skipped in [("", 3, 1), ("\n\n", 3, 1), ("c,4\n", 4, 0),
                                      ("\nc,4\n", 4, 0)]:
            report = self.report(self.write("t.csv", text + ending), "--bad-rows", "skip")
            self.assertEqual((report["rows"], report["skipped"]), (rows, skipped), repr(ending))


if __name__ == "__main__":
    main()
