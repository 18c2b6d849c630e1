"""The commands, flags, choices, defaults and JSON keys of surface.txt, which must all stay.

`test_surface.py --record` adds the new ones to that file, and removes nothing.
"""

import json
import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

from support import CommandTest, main

STORED = Path(__file__).resolve().with_name("surface.txt")
RESULT = STORED.parents[2] / "bench/results/nvidia-h100.bench.json"
HEADING = "# COMMAND, then --flag, --flag=choice, --flag:default and .key:type. Only ever add.\n"
TYPES = {bool: "bool", int: "number", float: "number", str: "text", list: "list", dict: "object"}

FIT = "rows.csv --truth kind --engine cpu"
JOIN = "--engine cpu select+*+from+R,S+where+R.x=S.x+window+5 R=rows.csv S=rows.csv"
# Between them, these print every key. + stands for a space within an argument.
RUNS = [f"kmeans {FIT} -k 2:3 --metric cosine", f"kmeans {FIT} -k 2 --profile modern --model m",
        *(f"{name} {FIT} -k 2:3" for name in ("fcm", "gmm", "kmedoids", "som", "kcenters", "hac")),
        f"gmm {FIT} -k 2:3 --criterion aic", "kmedoids square.csv --precomputed -k 2 --engine cpu",
        f"hdbscan {FIT}",
        f"dbscan {FIT} --eps 2", f"cast {FIT} --radius 4", f"predict m {FIT}",
        "neighbors rows.csv -k 2 --queries rows.csv --engine cpu",
        "score rows.csv kind --truth kind --engine cpu", "stream rows.csv -k 2 --engine cpu",
        "documents posts.csv -k 2 --truth kind --engine cpu --model topics",
        "predict topics posts.csv --engine cpu", f"join {JOIN} --count", f"join {JOIN}",
        "compare a.json a.json", "verify --engine cpu"]
RUNS_WITH_OPENGL = ["devices", "reproduce jiang2014 --figure 8"]


def stored():
    surface = defaultdict(set)
    for line in STORED.read_text().splitlines()[1:]:
        name, *items = line.split()
        surface[name].update(items)
    return surface


def record(found):
    surface = stored()
    for name, items in found.items():
        surface[name] |= items
    STORED.write_text(HEADING + "".join(
        f"{name} {line}\n" for name, items in sorted(surface.items())
        for line in textwrap.wrap(" ".join(sorted(items)), 88, break_on_hyphens=False)))


def flags(page):
    yield "--help"
    for synopsis, rest in re.findall(r"^  (-\S+(?: \S+)*)(.*(?:\n   .*)*)", page, re.MULTILINE):
        flag, *words = synopsis.replace(",", "").split()
        yield flag
        for word in "|".join(words).split("|"):
            if word and word == word.lower():
                yield word if word.startswith("-") else f"{flag}={word}"
        yield from (f"{flag}:{preset}" for preset in re.findall(r"Default:\s+(\S+)", rest))


def keys(value, path=""):
    """A key that is null says nothing of its type, so it is pinned without one."""
    if isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}" + ("" if item is None else f":{TYPES[type(item)]}")
            yield from keys(item, f"{path}.{key}")


class Surface(CommandTest):
    recording = False

    def hold(self, found, prefix, names):
        if self.recording:
            record(found)
        for name in names:
            pinned = {item for item in stored()[name] if item.startswith(prefix)}
            present = found[name] | {item.split(":")[0] for item in found[name]}
            with self.subTest(name):
                self.assertTrue(pinned, "nothing is pinned; use --record")
                self.assertEqual(sorted(pinned - present), [], "these are gone")

    def hold_keys(self, runs):
        found = defaultdict(set)
        for run in runs:
            name, *arguments = (word.replace("+", " ") for word in run.split())
            for line in self.glcluster(name, *arguments, "--json").stdout.splitlines():
                found[name].update(keys(json.loads(line)))
        self.hold(found, ".", found)

    def test_flags(self):
        listed = re.findall(r"^  ([a-z]+)  ", self.glcluster("--help").stdout, re.MULTILINE)
        names = set(listed) | set(stored())
        self.hold({name: set(flags(self.glcluster("help", name).stdout)) for name in names},
                  "-", names)

    def test_keys(self):
        self.write("rows.csv", "x,y,kind\n" + "".join(
            f"{i % 2 * 20 + i % 3},{1 + i % 5},{'ab'[i % 2]}\n" for i in range(30)))
        self.write("square.csv", "0,1,5,6\n1,0,4,5\n5,4,0,1\n6,5,1,0\n")
        self.write("posts.csv", "text,kind\n" + "red apple pie,a\nfast blue car,b\n"
                   "sweet apple cake,a\nold blue truck,b\n" * 2)
        self.write("a.json", RESULT.read_bytes())
        self.hold_keys(RUNS)

    def test_keys_that_need_opengl(self):
        self.need("compute")
        self.hold_keys(RUNS_WITH_OPENGL)


if __name__ == "__main__":
    if "--record" in sys.argv:
        sys.argv.remove("--record")
        Surface.recording = True
    main()
