"""--checkpoint and --resume of the fits: signals, kills, strangers and damage."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np

from support import BINARY, CommandTest, limit, main

SAVING = ("--checkpoint", "c", "--resume")
LONG = ("kmeans", "x.npy", "-k", 40, "--tol", 0, "--restarts", 3, "--threads", 1)
SHORT = ("x.npy", "-k", 3, "--max-iter", 4, "--engine", "cpu", "--threads", 1)


class Checkpoints(CommandTest):
    def setUp(self):
        super().setUp()
        self.x = np.random.default_rng(1).random((6000, 4), np.float32)
        np.save("x.npy", self.x)

    def outcome(self, *arguments, **options):
        result = json.loads(self.glcluster(*arguments, "--json", **options).stdout)
        return [result[key] for key in ("hash", "iterations", "inertia")]

    def signal_when(self, ready, number, *arguments):
        process = self.start(*arguments, "--engine", "cpu", "--labels", "labels.npy", *SAVING,
                             stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        while process.poll() is None and not ready():
            time.sleep(0.001)
        process.send_signal(number)
        self.assertEqual(process.wait(), -number)
        self.assertFalse(os.path.exists("labels.npy"))
        return process.stderr.read()

    def kill(self):
        self.signal_when(lambda: os.path.exists("c"), signal.SIGKILL, *LONG,
                         "--checkpoint-every", 0)

    def test_a_fit_keeps_other_runs_from_its_checkpoint(self):
        process = self.start(*LONG, "--restarts", 10 ** 6, "--engine", "cpu", *SAVING,
                             "--checkpoint-every", 0, stderr=subprocess.DEVNULL)
        while process.poll() is None and not os.path.exists("c"):
            time.sleep(0.001)
        second = self.glcluster(*LONG, "--engine", "cpu", *SAVING, status=1)
        self.assertIn("c is in use by another run", second.stderr)
        process.terminate()
        process.wait()
        self.assertEqual(sorted(os.listdir()), ["c", "x.npy"])

    def test_kill_and_resume_on_another_budget(self):
        self.kill()
        self.assertEqual(self.outcome(*LONG, *SAVING, "--engine", "cpu", "--memory", "64K"),
                         self.outcome(*LONG, "--engine", "cpu"))

    def test_kill_and_resume_on_three_ranks(self):
        if not shutil.which("mpirun") or not any(Path(BINARY).parent.glob("*mpi*.so")):
            self.skipTest("needs mpirun and the MPI module")
        self.kill()
        allowing = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
                    "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_mpi_yield_when_idle": "1",
                    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
                    "ASAN_OPTIONS": "detect_leaks=0"}
        self.assertEqual(self.outcome(*LONG, *SAVING, "--engine", "cpu", env=os.environ | allowing,
                                      wrapper=("mpirun", "-n", "3")),
                         self.outcome(*LONG, "--engine", "cpu"))

    def test_a_signal_saves_and_stops(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            # Before the fit has begun, a signal just ends the process.
            for wait in (0.15, 0.6, 2.4, 10):
                then = time.monotonic() + wait
                said = self.signal_when(lambda: time.monotonic() > then, number, *LONG,
                                        "--restarts", 100000, "--checkpoint-every", 1e6)
                if os.path.exists("c"):
                    break
            self.assertIn("interrupted; the fit so far is in c", said)
            self.assertEqual(sorted(self.files()), ["c", "x.npy"])
            os.remove("c")

    def test_an_input_that_is_cut_short_is_an_error(self):
        process = self.start(*LONG, "--restarts", 100000, "--engine", "cpu", "--labels", "l.npy",
                             *SAVING, "--checkpoint-every", 0, stderr=subprocess.PIPE, text=True)
        while process.poll() is None and not os.path.exists("c"):
            time.sleep(0.001)
        os.truncate("x.npy", 0)
        self.assertEqual(process.wait(), 1)
        self.assertIn("x.npy was cut short", process.stderr.read())
        self.assertEqual(sorted(self.files()), ["c", "x.npy"])

    def test_a_finished_fit_is_not_repeated(self):
        for method in ("kmeans", "fcm", "gmm"):
            plain = self.outcome(method, *SHORT)
            self.assertEqual(self.outcome(method, *SHORT, *SAVING), plain)
            saved = os.stat("c")
            self.assertEqual(self.outcome(method, *SHORT, *SAVING), plain)
            self.assertEqual(os.stat("c").st_mtime_ns, saved.st_mtime_ns)
            os.remove("c")

    def test_refusals(self):
        run = ("kmeans", *SHORT)
        self.refuses((*run, "--resume"), 2, "--resume needs --checkpoint")
        self.refuses((*run, "--checkpoint-every", 5), 2, "--checkpoint-every needs --checkpoint")
        self.refuses(("kmeans", "x.npy", "-k", "2:4", *SAVING), 2, "cannot be a range")
        self.refuses((*run, "--checkpoint", "x.npy", "--resume"), 2, "x.npy")
        self.refuses((*run, *SAVING), 1, "cannot write c",
                     preexec_fn=limit(resource.RLIMIT_FSIZE, 100))
        self.glcluster(*run, "--checkpoint", "c")
        self.refuses((*run, "--checkpoint", "c"), 2, "exists already; add --resume")
        self.refuses((*run, *SAVING, "--scale", "zscore"), 2, "c: ", "saved with --scale none")
        self.refuses(("fcm", *SHORT, *SAVING), 2, "the method kmeans", "the method fcm")
        whole = Path("c").read_bytes()
        for damaged, words in ((whole[:-9], "damaged"), (b"", "not a"), (b"x,y\n1,2\n", "not a")):
            self.write("c", damaged)
            self.refuses((*run, *SAVING), 1, "c: ", words)
        self.write("c", whole)
        swapped = self.x[[1, 0, *range(2, 6000)]]
        for other, words in ((self.x[1:], "5999 rows"), (swapped, "fingerprint")):
            np.save("x.npy", other)
            self.refuses((*run, *SAVING), 1, "c: ", words, "give the same data")


if __name__ == "__main__":
    main()
