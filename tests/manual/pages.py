"""The manual's Markdown pages, and the command's help pages."""

import functools
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "command"))

from support import BINARY, main  # noqa: E402, F401

FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```\n", re.MULTILINE | re.DOTALL)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*[a-z]")
GUIDE = r"README\.md|docs/guide/"


def markdown():
    """Each page's text, by its path in the project."""
    paths = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"),
             ROOT / "bench/README.md", ROOT / "datasets/README.md"]
    return {str(path.relative_to(ROOT)): path.read_text(encoding="utf-8") for path in sorted(paths)}


def pattern_of(shown):
    """`...` stands for the rest of a line, and on a line of its own for any number of lines."""
    shown = re.sub(r"(?m)^(Engine +\w+ on ).*", r"\1...", shown)  # the reader's own device
    lines = [r"(?:.*\n)*?" if line == "...\n" else re.escape(line).replace(r"\.\.\.", ".*")
             for line in shown.splitlines(keepends=True)]
    return r"\A" + "".join(lines) + r"\Z"


@functools.lru_cache(maxsize=None)
def helps():
    """Each command's help, by its name; the overview's name is empty."""
    def page(*name):
        return subprocess.check_output([BINARY, *name, "--help"], encoding="utf-8")

    overview = page()
    names = re.findall(r"^  ([a-z]+)  +[A-Z]", overview, re.MULTILINE)
    return {"": overview, **{name: page(name) for name in names}}
