"""Outputs appear whole and together or not at all, and a failed write is a failure."""

import os
import resource
import signal
import stat
import subprocess
import time
from pathlib import Path

from support import PAIRS, CommandTest, limit, main

FIT = ("kmeans", "in.csv", "--engine", "cpu", "-k", 2, "--init", "first")
LABELS = "0\n1\n0\n1\n"
CENTERS = '"x","y"\n0,1\n10,11\n'


class OutputTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.csv", PAIRS)
        self.write("old.csv", "from an earlier run\n")


class Places(OutputTest):
    def test_files_are_replaced_and_nothing_else_is_left(self):
        self.glcluster(*FIT, "--labels", "old.csv", "--centers", "new.csv")
        self.assertEqual((self.read("old.csv"), self.read("new.csv")), (LABELS, CENTERS))
        self.assertEqual(sorted(os.listdir()), ["in.csv", "new.csv", "old.csv"])

    def test_standard_output_holds_the_data_alone(self):
        for name in ("-", "/dev/stdout"):
            done = self.glcluster(*FIT, "--labels", name)
            self.assertEqual(done.stdout, LABELS)
            self.assertIn("2 clusters", done.stderr)

    def test_appending_through_standard_output(self):
        with open("old.csv", "a") as log:
            self.glcluster(*FIT, "--labels", "/dev/stdout", stdout=log)
        self.assertEqual(self.read("old.csv"), "from an earlier run\n" + LABELS)

    def test_the_null_device_takes_everything(self):
        self.glcluster(*FIT, "--labels", os.devnull, "--centers", os.devnull, "--json",
                       stdout=subprocess.DEVNULL)
        self.assertTrue(Path(os.devnull).is_char_device())

    def test_a_named_pipe_stays_one(self):
        os.mkfifo("pipe")
        process = self.start(*FIT, "--labels", "pipe", "--quiet")
        self.assertEqual(self.read("pipe"), LABELS)
        self.assertEqual(process.wait(), 0)
        self.assertTrue(Path("pipe").is_fifo())

    def test_symbolic_links_are_followed(self):
        os.mkdir("links")
        os.symlink("../old.csv", "links/labels.csv")
        os.symlink("../new.csv", "links/centers.csv")
        self.glcluster(*FIT, "--labels", "links/labels.csv", "--centers", "links/centers.csv")
        self.assertEqual((self.read("old.csv"), self.read("new.csv")), (LABELS, CENTERS))
        self.assertTrue(all(path.is_symlink() for path in Path("links").iterdir()))

    def test_permissions_are_kept_or_follow_the_umask(self):
        os.chmod("old.csv", 0o604)
        self.glcluster(*FIT, "--labels", "old.csv", "--centers", "new.csv",
                       preexec_fn=lambda: os.umask(0o027))
        modes = [stat.S_IMODE(os.stat(name).st_mode) for name in ("old.csv", "new.csv")]
        self.assertEqual(modes, [0o604, 0o640])


class Refusals(OutputTest):
    def test_bad_paths_are_found_before_the_input_is_read(self):
        os.mkdir("folder")
        os.symlink("loop", "loop")
        for name, status, word in [("absent/l.csv", 1, "does not exist"), ("folder", 1, "folder"),
                                   ("loop", 1, "symbolic"), ("x" * 300, 1, "too long"),
                                   ("l.xlsx", 2, ".tsv or .npy"), ("l.csv.gz", 2, ".gz")]:
            self.refuses(["kmeans", "unread.csv", "-k", 2, "--labels", name], status, name, word)

    def test_an_input_is_never_overwritten(self):
        os.symlink("in.csv", "soft.csv")
        os.link("in.csv", "hard.csv")
        for name in ("in.csv", "./in.csv", "soft.csv", "hard.csv"):
            self.refuses([*FIT, "--labels", name], 2, "overwrite the input in.csv")
        self.refuses([*FIT, "--init", self.write("c.csv", CENTERS), "--centers", "c.csv"], 2,
                     "overwrite the input c.csv")
        with open("in.csv") as file:
            self.refuses(["kmeans", "-", "-k", 2, "--labels", "in.csv"], 2, "overwrite", stdin=file)

    def test_two_outputs_in_one_place(self):
        os.symlink("new.csv", "link.csv")
        for first, second in [("old.csv", "./old.csv"), ("new.csv", "link.csv"), ("-", "-")]:
            self.refuses([*FIT, "--labels", first, "--centers", second], 2, "both")
        self.refuses([*FIT, "--labels", "-", "--json"], 2, "both")
        self.refuses(["generate", "--labels", "-"], 2, "both")


class Failures(OutputTest):
    def test_a_full_disk_under_the_second_output_keeps_the_first_back(self):
        self.refuses([*FIT, "--labels", "old.csv", "--centers", "/dev/full"], 1,
                     "/dev/full", "No space")

    def test_a_file_size_limit(self):
        for name in ("old.csv", "new.npy"):
            self.refuses(["generate", "-o", name], 1, name, "too large",
                         preexec_fn=limit(resource.RLIMIT_FSIZE, 4096))

    def test_standard_output_that_fails(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open("/dev/full", "w") as full, open(writer, "w") as broken:
            for how in ({"stdout": full}, {"stdout": broken}, {"preexec_fn": lambda: os.close(1)}):
                for arguments in ([*FIT, "--labels", "old.csv"], [*FIT, "--json"], ["--help"],
                                  ["--version"], ["generate", "--labels", "new.csv"]):
                    self.refuses(arguments, 1, "cannot write standard output", **how)

    def test_a_failed_rename_puts_the_earlier_output_back(self):
        for name in ("old.csv", "new.csv"):
            before = self.files()
            process = self.start("kmeans", "-", "--engine", "cpu", "-k", 1, "-q", "--labels", name,
                                 "--centers", "c.csv", stdin=subprocess.PIPE,
                                 stderr=subprocess.PIPE)
            process.stdin.write(b"1,2\n" * 300000)  # more than a pipe holds: the checks are over
            os.mkdir("c.csv")
            self.assertIn(b"cannot write c.csv", process.communicate()[1])
            os.rmdir("c.csv")
            self.assertEqual((process.returncode, self.files()), (1, before))

    def stall_while_writing(self, number, disposition):
        """Starts a run that has written its labels and waits for a reader of its centers."""
        process = self.start(*FIT, "-q", "--labels", "old.csv", "--centers", "pipe",
                             preexec_fn=lambda: signal.signal(number, disposition))
        deadline = time.monotonic() + 60
        while not any(self.holds_labels(path) for path in Path().glob(".glcluster-*")):
            self.assertTrue(process.poll() is None and time.monotonic() < deadline)
            time.sleep(0.005)
        return process

    def holds_labels(self, path):
        try:
            return path.read_text() == LABELS
        except FileNotFoundError:
            return False

    def test_signals_leave_no_trace(self):
        os.mkfifo("pipe")
        before = self.files()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            process = self.stall_while_writing(number, signal.SIG_DFL)
            process.send_signal(number)
            self.assertEqual((process.wait(60), self.files()), (-number, before))

    def test_nohup_is_respected(self):
        os.mkfifo("pipe")
        process = self.stall_while_writing(signal.SIGHUP, signal.SIG_IGN)
        process.send_signal(signal.SIGHUP)
        self.addCleanup(os.close, os.open("pipe", os.O_RDONLY | os.O_NONBLOCK))
        self.assertEqual((process.wait(60), self.read("old.csv")), (0, LABELS))


if __name__ == "__main__":
    main()
