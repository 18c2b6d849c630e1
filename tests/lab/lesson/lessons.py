"""What the lesson's tests share."""

import base64
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "command"))
from support import CommandTest, command, main  # noqa: E402, F401


def floats(text):
    return np.frombuffer(base64.b64decode(text), "<f4")


def octets(text):
    return np.frombuffer(base64.b64decode(text), "u1")


def clouds(n, d, seed=1):
    random = np.random.default_rng(seed)
    return (random.normal(size=(4, d))[random.integers(4, size=n)]
            + random.normal(size=(n, d))).astype("f4")


def dist2(x, center):
    return ((x.astype("f8") - center) ** 2).sum(axis=1)


class LessonTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.need("raster")

    def need_2007(self):
        done = subprocess.run(command("kmeans", "-", "-k", 1, "--profile", 2007), input=b"1\n2\n",
                              capture_output=True)
        if done.returncode:
            self.skipTest(done.stderr.decode())

    def explain(self, *arguments, x=None):
        """Writes lesson.html, and returns its recording."""
        if x is not None:
            np.save("x.npy", x)
            arguments = ("x.npy", *arguments)
        self.done = self.glcluster("explain", *arguments, "-o", "lesson.html")
        self.assertLess(os.path.getsize("lesson.html"), 5_000_000)
        page = self.read("lesson.html")
        return json.loads(re.search('"application/json">(.*)</script>', page)[1])
