"""The command-line options that every benchmark takes."""

import argparse
import os
from collections.abc import Collection
from pathlib import Path

from .shapes import SHAPES

BUILD = Path(__file__).resolve().parents[2] / "build"


def positive(text: str) -> int:
    value = int(text)
    if value < 1:
        raise argparse.ArgumentTypeError(f"{value} is not 1 or more")
    return value


def positives(text: str) -> list[int]:
    return [positive(item) for item in text.split(",")]


def executable(text: str) -> Path:
    if not (os.path.isfile(text) and os.access(text, os.X_OK)):
        raise argparse.ArgumentTypeError(f"{text} is not a program; ./dev build makes it")
    return Path(text).resolve()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def add_list(parser: argparse.ArgumentParser, flag: str, choices: Collection[str],
             default: Collection[str] = ()) -> None:
    """Adds an option that takes some of `choices`, separated by commas; by default, all."""
    def parse(text: str) -> list[str]:
        names = text.split(",")
        for name in names:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"'{name}' is none of {', '.join(choices)}")
        return names

    parser.add_argument(flag, type=parse, default=",".join(default or choices), metavar="LIST",
                        help=f"some of {', '.join(choices)}")


def common_parser(description: str, runs: int,
                  shapes: Collection[str] = ("kdd", "narrow", "paper")) -> argparse.ArgumentParser:
    """`shapes` is the default of --shapes; with none, the script has workloads of its own."""
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("binary", nargs="?", type=executable, default=str(BUILD / "glcluster"),
                        help="the glcluster command")
    if shapes:
        add_list(parser, "--shapes", dict.fromkeys([*shapes, *SHAPES]), default=shapes)
    else:
        parser.set_defaults(shapes=[])
    parser.add_argument("--divide", type=positive, default=1, metavar="N",
                        help="divide the rows of the shapes that have a million or more")
    parser.add_argument("--runs", type=positive, default=runs, metavar="N",
                        help="runs behind each figure")
    parser.add_argument("--threads", type=positive, default=usable_cores(), metavar="N",
                        help="host threads, for glcluster and its peers alike")
    parser.add_argument("--cache", type=Path, default=BUILD / "bench-data", metavar="FOLDER",
                        help="where generated data is kept between runs")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also save the results here")
    return parser
