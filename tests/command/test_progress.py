"""The progress bar: on long work, on a terminal, and gone afterwards."""

import os
import pty
import select
import subprocess
import time

from support import PAIRS, CommandTest, main

PAUSE = 0.7  # seconds; the bar waits for half of one


class Progress(CommandTest):
    def on_terminal(self, *arguments, **options):
        """Starts the command with a terminal for its standard error."""
        self.screen, terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        process = self.start(*arguments, stdout=subprocess.DEVNULL, stderr=terminal, **options)
        os.close(terminal)
        return process

    def watch(self, until=None):
        """What the terminal shows, up to the text `until` or to the command's end."""
        shown = ""
        deadline = time.monotonic() + 60
        while not (until and until in shown):
            self.assertTrue(select.select([self.screen], [], [], deadline - time.monotonic())[0])
            try:
                more = os.read(self.screen, 4096)
            except OSError:
                break
            if not more:
                break
            shown += more.decode()
        return shown

    def feed_slowly(self, processes):
        for process in processes:
            process.stdin.write(b"1,2\n3,4\n" * 150000)  # more than a pipe holds: it is running
        time.sleep(PAUSE)
        for process in processes:
            process.stdin.write(b"5,6\n")
            process.stdin.close()

    def test_reading(self):
        fit = ("kmeans", "-", "-k", 2, "--engine", "cpu")
        piped = self.start(*fit, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                           stderr=subprocess.PIPE)
        quiet = self.on_terminal(*fit, "--quiet", stdin=subprocess.PIPE)
        quiet_screen = self.screen
        loud = self.on_terminal(*fit, stdin=subprocess.PIPE)
        self.feed_slowly([piped, quiet, loud])
        self.assertRegex(self.watch(), r"(?s)\rreading +[\d,]+ rows.*\r +\r$")
        self.screen = quiet_screen
        self.assertEqual(self.watch(), "")
        self.assertNotIn(b"\r", piped.stderr.read())

    def test_seeding_and_iterations(self):
        self.glcluster("generate", "-n", 20000, "-d", 8, "--sigma", 1, "-o", "in.npy")
        for stage, options in [("seeding", ["--max-iter", 1]), ("iteration", ["--init", "random"])]:
            process = self.on_terminal("kmeans", "in.npy", "-k", 64, "--engine", "cpu",
                                       "--restarts", 1000000, *options)
            shown = self.watch(until=stage)
            process.kill()
            self.assertRegex(shown, stage + r" +\[[# ]{24}\] [\d,]+ of ")

    def test_none_for_short_work(self):
        started = time.monotonic()
        self.on_terminal("kmeans", self.write("in.csv", PAIRS), "-k", 2, "--engine", "cpu")
        shown = self.watch()
        self.assertTrue(shown == "" or time.monotonic() - started > 0.5, shown)


if __name__ == "__main__":
    main()
