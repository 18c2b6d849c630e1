"""What the installation tests share. Each also runs by hand, with GLC_BUILD_DIR set."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GLC_BUILD_DIR", SOURCE / "build")).resolve()
VERSION = re.search(r'GLC_VERSION "(.*)"', (SOURCE / "include/glcluster/base.h").read_text())[1]
SONAME = "libglcluster.so." + VERSION.split(".")[0]


def run(*command, env=None, **options):
    """The standard output of a command that must succeed. `env` adds to the environment."""
    done = subprocess.run([str(word) for word in command], env={**os.environ, **(env or {})},
                          capture_output=True, text=True, **options)
    if done.returncode != 0:
        raise AssertionError(f"{done.args} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def command_names():
    return re.findall(r"^  ([a-z]+)  ", run(BUILD / "glcluster", "--help"), re.MULTILINE)


def flags_in(help_text):
    spellings = re.findall(r"^  (-[\w-]+)(?:, (-[\w-]+))?", help_text, re.MULTILINE)
    return {flag for pair in spellings for flag in pair if flag}


class InstallTest(unittest.TestCase):
    """The tests of a class share `folder`, which is outside the checkout."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="glcluster-"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)

    @classmethod
    def copy_consumer(cls):
        consumer = shutil.copytree(SOURCE / "tests/install/consumer", cls.folder / "consumer")
        shutil.copy(SOURCE / "examples/kmeans.c", consumer)
        return consumer

    def check_program(self, program, env=None):
        self.assertRegex(run(program, cwd=self.folder, env=env),
                         r"^(0 0 0 1 1 1|1 1 1 0 0 0) inertia 2\.667 on ")

    def check_command(self, command):
        """The best three clusters of the iris flowers are well known."""
        shutil.copy(SOURCE / "datasets/iris.csv", self.folder)
        fit = json.loads(run(command, "kmeans", "iris.csv", "-k", 3, "--restarts", 10, "--json",
                             "--labels", "labels.csv", cwd=self.folder))
        self.assertEqual((fit["engine"], sorted(fit["sizes"])), ("raster", [38, 50, 62]))
        self.assertAlmostEqual(fit["inertia"], 78.851, places=2)
        self.assertTrue((self.folder / "labels.csv").exists())


def main(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing:
        print("skipped: this needs", ", ".join(missing))
        sys.exit(77)
    unittest.main()
