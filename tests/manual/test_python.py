"""Runs the Python of the README and the guide, with whichever glcluster package Python finds.

A page's blocks run in order and share their names. A text block right below one is its output.
"""

import contextlib
import io
import os
import re
import tempfile
import unittest
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import stand_ins
from pages import FENCE, GUIDE, main, markdown, pattern_of


def has_packages():
    return (all(map(find_spec, ("pandas", "PIL", "sklearn")))
            and tuple(map(int, version("scikit-learn").split(".")[:2])) >= (1, 6))


def scripts_of(page):
    """Pairs of a block and the output that the page shows for it, or None."""
    for block in FENCE.finditer(page):
        if block[1] == "python":
            below = FENCE.match(page[block.end():].lstrip("\n"))
            yield block[2], below[2] if below and below[1] == "text" else None


class Python(unittest.TestCase):
    @unittest.skipUnless(has_packages(), "needs the packages of ./dev python")
    def test_every_block_runs(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        stand_ins.make(Path(scratch.name))
        os.chdir(scratch.name)

        ran = 0
        for path, page in markdown().items():
            names = {}
            for script, shown in scripts_of(page) if re.match(GUIDE, path) else ():
                with self.subTest(page=path, script=script):
                    with contextlib.redirect_stdout(io.StringIO()) as printed:
                        exec(compile(script, path, "exec"), names)
                    if shown is not None:
                        self.assertRegex(printed.getvalue(), pattern_of(shown))
                    ran += 1
        print(f"{ran} blocks ran")
        self.assertGreater(ran, 5)


if __name__ == "__main__":
    main()
