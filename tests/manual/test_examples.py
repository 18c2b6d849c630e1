"""Runs the examples of the manual and of --help.

GLC_EXAMPLES=all adds the slower ones, and GLC_PAGES is a regular expression that chooses the pages.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import stand_ins
from pages import BINARY, FENCE, FLAG, GUIDE, helps, main, markdown, pattern_of
from support import usable_engines

ALL = os.environ.get("GLC_EXAMPLES") == "all"
CHOSEN = os.environ.get("GLC_PAGES", "")

# Of a command that is left out, only the flags are checked.
NEVER = {
    r"^(\./dev|cmake|sudo|mpicc)\b|\bctest\b": "builds, installs or tests the project",
    r"pkg-config": "needs an installed library, as in tests/install",
    r"^micromamba|\bpip\b|\bvenv\b|fetch-kdd|GLC_DATA": "needs the network",
    r"^python3 bench/": "takes minutes, and needs the peers",
    r"glcluster (reproduce|bench)(?!.*--quick)": "takes a minute or more",
    r"NAME\.": "has a name to fill in",
}
# The README and the guide run these all the same.
SLOW = {
    r"glcluster (reproduce|bench|verify)": "takes seconds, and has tests of its own",
}
OF_THE_BUILD = {
    r"^mpirun|build/tests/": "takes seconds, and needs more of the build than the command",
}
SHRUNK = {
    r"--shape \w+": r"\g<0> -n 2000",
    r"--endless": "-n 20000",
    r"tail (-n \+1 )?-f": "cat",
}
# What a page takes for granted.
BEFORE = {
    "help predict": "glcluster kmeans data.csv -k 3 --engine cpu --model clusters.model",
    "help verify": "cp -r shaders mine",
}
ENVIRONMENT = {"EDITOR": "touch",
               "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
               "OMPI_MCA_rmaps_base_oversubscribe": "1"}


def commands(script):
    """A script's commands, each of which may span lines."""
    command = ""
    for line in script.splitlines():
        command += line.strip()
        try:
            words = shlex.split(command, comments=True)
        except ValueError:  # an open quote, or a backslash
            command = command.rstrip("\\") + " "
            continue
        if words[-1:] != ["|"]:
            if words:
                yield command
            command = ""


def examples_of(page):
    """Pairs of a command and the output that the page shows for it, or None."""
    found, script_end = [], None
    for block in FENCE.finditer(page):
        language, body = block.groups()
        if language == "sh":
            found += [(command, None) for command in commands(body)]
            script_end = block.end()
        elif body.startswith("$ "):
            found.append(tuple(body[2:].split("\n", 1)))
        elif language == "text" and script_end in (block.start(), block.start() - 1):
            found[-1] = (found[-1][0], body)
    return found


def all_examples():
    pages = {path: examples_of(text) for path, text in markdown().items()}
    for name, text in helps().items():
        script = re.search(r"^Examples:\n(.*?)(?=^\S|\Z)", text, re.MULTILINE | re.DOTALL)[1]
        pages[f"help {name}"] = [(command, None) for command in commands(script)]
    return {name: examples for name, examples in pages.items()
            if examples and re.search(CHOSEN, name)}


def on_cpu(command):
    """Opening OpenGL would take most of the test's time."""
    if re.search("--engine|--profile|--shaders", command):
        return command
    names = "|".join(name for name, text in helps().items() if "\n  --engine " in text)
    return re.sub(rf"glcluster ({names})\b", r"\g<0> --engine cpu", command)


def left_out_of(page):
    slow = {} if re.match(GUIDE, page) else SLOW
    return "|".join(NEVER if ALL else {**NEVER, **OF_THE_BUILD, **slow})


class Examples(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        stand_ins.make(self.scratch / "stand-ins")

    def folder(self, name):
        """The project's root as a page expects it, with files of its own to overwrite."""
        folder = self.scratch / name.replace("/", " ")
        folder.mkdir()
        for path in (self.scratch / "stand-ins").iterdir():
            if path.is_dir():
                (folder / path.name).symlink_to(path)
            else:
                shutil.copy(path, folder)
        (folder / "build").symlink_to(Path(BINARY).parent)
        return folder

    def check(self, folder, command, shown):
        for large, small in SHRUNK.items():
            command = re.sub(large, small, command)
        if not ALL and shown is None:
            command = on_cpu(command)
        command = command.replace("cp -r ", "cp -rL ")  # a page's folders are links
        path = f"{Path(BINARY).parent}:{os.environ['PATH']}"
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, timeout=280,
                              env={**os.environ, **ENVIRONMENT, "PATH": path}, encoding="utf-8",
                              errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
        fails = "error: " in (shown or "") or re.search("verify.*--profile 2007", command)
        self.assertEqual(done.returncode != 0, bool(fails), done.stdout[-1000:])
        if shown is not None:
            self.assertRegex(done.stdout, pattern_of(shown))

    def check_flags(self, command):
        for name, rest in re.findall(r"glcluster ([a-z]+)([^|#]*)", command):
            self.assertLessEqual(set(FLAG.findall(rest)), set(FLAG.findall(helps()[name])))

    def test_every_example_runs(self):
        if not {"raster", "compute"} <= usable_engines():
            self.skipTest("some examples need OpenGL 4.3")
        ran = []
        for name, examples in all_examples().items():
            folder = self.folder(name)
            before = [(BEFORE[name], None)] if name in BEFORE else []
            for command, shown in before + examples:
                with self.subTest(page=name, command=command):
                    if re.search(left_out_of(name), command):
                        self.check_flags(command)
                    else:
                        ran.append(shown)
                        self.check(folder, command, shown)
        print(f"{len(ran)} commands ran, {len(ran) - ran.count(None)} with their output compared")
        if not CHOSEN:
            self.assertGreater(len(ran), 100)
            self.assertTrue(any(ran))


if __name__ == "__main__":
    main()
