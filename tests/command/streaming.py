"""What the tests of `glcluster stream` share. Nothing here depends on how long a step takes."""

import json
import os
import select
import subprocess
import time

import numpy as np

from support import TIMEOUT, CommandTest

METHODS = ("stream", "clustream", "window", "local-search", "birch")
MEANS = np.array([[0, 0], [40, 0], [0, 40]])


def make_rows(n, seed=0):
    random = np.random.default_rng(seed)
    return (MEANS[random.integers(3, size=n)] + random.normal(size=(n, 2))).round(3)


def lines_of(rows):
    return [f"{x},{y}\n" for x, y in rows.tolist()]


def essence(report):
    """Without what may differ between equal runs, such as the clusters' numbers."""
    order = sorted(range(report["k"]), key=report["centers"].__getitem__)
    ordered = {key: [report[key][c] for c in order] for key in ("centers", "sizes", "radii")}
    return {key: report[key] for key in report.keys() - {"engine", "renderer", "seconds"}} | ordered


class StreamTest(CommandTest):
    def arguments(self, source, *more, engine="cpu"):
        return ["stream", source, "-k", 3, "--engine", engine, "--threads", 1, *more]

    def table(self, name, lines):
        return self.write(name, "x,y\n" + "".join(lines))

    def stream(self, source, *more, **options):
        return self.glcluster(*self.arguments(source, *more), **options)

    def report(self, source, *more, **options):
        return essence(json.loads(self.stream(source, "--json", *more, **options).stdout))

    def live(self, *more, engine="cpu", **options):
        """A run on a pipe that stays open until the test closes it."""
        options.setdefault("stdout", subprocess.PIPE)
        return self.start(*self.arguments("-", *more, engine=engine), stdin=subprocess.PIPE,
                          stderr=subprocess.PIPE, bufsize=0, **options)

    def send(self, process, contents):
        rest = memoryview(contents.encode() if isinstance(contents, str) else contents)
        while rest:
            rest = rest[process.stdin.write(rest):]

    def next_line(self, process):
        self.assertTrue(select.select([process.stdout], [], [], TIMEOUT)[0], "no line came")
        return json.loads(process.stdout.readline() or self.fail(process.stderr.read()))

    def await_checkpoint(self, name, rows):
        def saved_rows():
            with open(name, "rb") as file:
                return json.loads(file.readline())["input_rows"]

        deadline = time.monotonic() + TIMEOUT
        while not (os.path.exists(name) and saved_rows() >= rows):
            self.assertLess(time.monotonic(), deadline, "no checkpoint came")
            time.sleep(0.02)
