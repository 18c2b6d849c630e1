"""What the command's tests share. GLCLUSTER names the binary, and GLC_DATA the larger data."""

import functools
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

if "GLCLUSTER" not in os.environ:
    sys.exit("Set GLCLUSTER to the path of the glcluster binary.")

# Under a shell's `&` it is ignored, and the commands that we interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

BINARY = os.path.abspath(os.environ["GLCLUSTER"])
DATA = Path(os.environ["GLC_DATA"]).resolve() if os.environ.get("GLC_DATA") else None
CPU_ONLY = "GLC_TEST_CPU_ONLY" in os.environ
ENGINES = ("cpu",) if CPU_ONLY else ("cpu", "raster", "compute")
TIMEOUT = 280

# With `--init first -k 2`: labels 0 1 0 1, and centers (0, 1) and (10, 11).
PAIRS = "x,y\n0,0\n10,10\n0,2\n10,12\n"


def command(*arguments):
    return [BINARY, *map(str, arguments)]


def limit(kind, size):
    """A preexec_fn that lowers a resource limit."""
    return lambda: resource.setrlimit(kind, (size, size))


@functools.lru_cache(maxsize=None)
def usable_engines():
    listing = subprocess.run(command("devices", "--json"), stdout=subprocess.PIPE, check=True)
    return {"cpu"}.union(*(device["engines"] for device in json.loads(listing.stdout)["devices"]))


class CommandTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def write(self, name, contents):
        Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def read(self, name):
        return Path(name).read_text(encoding="utf-8")

    def files(self):
        """Every file in the folder, hidden ones too, with its contents."""
        return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def need(self, engine):
        if CPU_ONLY and engine != "cpu":
            self.skipTest("the GPU engines are left to the run without sanitizers")
        if engine not in usable_engines():
            self.skipTest(f"no OpenGL device can run the {engine} engine")

    def data(self, name):
        if not DATA or not (DATA / name).exists():
            self.skipTest(f"set GLC_DATA to a folder that holds {name}")
        return DATA / name

    def glcluster(self, *arguments, status=0, wrapper=(), **options):
        options.setdefault("stdout", subprocess.PIPE)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run([*wrapper, *command(*arguments)], stderr=subprocess.PIPE,
                              encoding="utf-8", errors="replace", timeout=TIMEOUT, **options)
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stderr}")
        return done

    def start(self, *arguments, **options):
        """A running command, which ends with the test at the latest."""
        process = subprocess.Popen(command(*arguments), **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def kmeans(self, *arguments, engine="cpu", **options):
        return self.glcluster("kmeans", "--engine", engine, *arguments, **options)

    def fit(self, *arguments, **options):
        return json.loads(self.kmeans(*arguments, "--json", **options).stdout)

    def refuses(self, arguments, status, *words, **options):
        """The command fails with an error that holds all the words, and changes no file."""
        before = self.files()
        done = self.glcluster(*arguments, status=status, **options)
        self.assertIn("glcluster: error: ", done.stderr)
        message = done.stderr.split("glcluster: error: ")[1].splitlines()[0]
        for word in words:
            self.assertIn(word, message)
        self.assertFalse(done.stdout)
        self.assertEqual(self.files(), before)


def main():
    """Exits with 77, which CTest shows as a skip, when a test could not run and none failed."""
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
