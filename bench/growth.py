#!/usr/bin/env python3
"""Times the command's jobs on tables, JSON and pictures at one size and at ten times that size."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness.checks import check_equal
from harness.command import Glcluster
from harness.data import Dataset
from harness.options import add_list, common_parser
from harness.shapes import Shape
from harness.table import Column, Table
from PIL import Image

ROWS, D, K = 200_000, 8, 8
WIDTH = 500  # of the picture
MOST_GROWTH = 12
FIT = f"-k {K} --init first --tol 0 --max-iter 5 --restarts 1"
# Each job's command line; {0} is the folder of its files.
JOBS = {"csv": f"kmeans {{0}}/rows.csv {FIT}",
        "report": f"kmeans {{0}}/rows.csv {FIT} --report {{0}}/out.html",
        "categories": f"kmeans {{0}}/rows.csv {FIT} --categories onehot",
        "json": f"kmeans {{0}}/rows.jsonl {FIT}",
        "recolor": f"kmeans {{0}}/rows.png {FIT} --recolor {{0}}/out.png",
        "labels": f"stream {{0}}/rows.csv -k {K} --labels {{0}}/out.csv"}

COLUMNS = (Column("job", "job", 10), Column("seconds", "seconds", 8, ".3f"),
           Column("peak_mib", "peak MiB", 8, ".1f"), Column("growth", "growth", 6, ".1f"),
           Column("target", "target", 6))


def write_inputs(folder: Path, n: int) -> None:
    """A mixture with one text column of 20 values, as CSV and JSON Lines, and a noisy picture."""
    random = np.random.default_rng(0)
    rows = random.random((K, D))[random.integers(K, size=n)] + random.normal(0, 0.1, (n, D))
    table = np.c_[rows, random.integers(20, size=n)]
    names = [f"x{j}" for j in range(D)]
    np.savetxt(folder / "rows.csv", table, "%.4f," * D + "shop%d", comments="",
               header=",".join([*names, "shop"]))
    np.savetxt(folder / "rows.jsonl", table,
               "{" + "".join(f'"{name}":%.4f,' for name in names) + '"shop":"shop%d"}')
    pixels = (255 * rows[:, :3].clip(0, 1)).astype(np.uint8)
    Image.fromarray(pixels.reshape(-1, WIDTH, 3)).save(folder / "rows.png")


def measure(glcluster: Glcluster, job: str, folder: Path, n: int) -> tuple[float, int]:
    """The whole process's seconds and peak bytes."""
    words = [word.format(folder) for word in JOBS[job].split()]
    began = time.perf_counter()
    output, peak = glcluster.call(*words, "--engine", "cpu", "--threads", glcluster.threads,
                                  "--json")
    seconds = time.perf_counter() - began
    check_equal("the number of rows clustered", json.loads(output)["n"], n)
    return seconds, peak


def main() -> int:
    parser = common_parser(__doc__, runs=3, shapes=())
    add_list(parser, "--jobs", JOBS)
    args = parser.parse_args()
    glcluster = Glcluster(args.binary, args.threads)
    table = Table("growth", args, COLUMNS, target=f"at most {MOST_GROWTH} times as long")
    small = max(ROWS // args.divide // WIDTH, 1) * WIDTH
    first: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as name:
        for n in (small, 10 * small):
            write_inputs(Path(name), n)
            for job in args.jobs:
                with table.row(Dataset(Shape("table", n, D, K), "mixture", Path()), job=job) as row:
                    runs = [measure(glcluster, job, Path(name), n) for _ in range(args.runs)]
                    seconds = float(np.median([run[0] for run in runs]))
                    row.update(seconds=seconds, peak_mib=max(run[1] for run in runs) / 2**20)
                    if n == small:
                        first[job] = seconds
                    elif job in first:
                        growth = seconds / first[job]
                        row.update(growth=growth,
                                   target="met" if growth <= MOST_GROWTH else "missed")
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
