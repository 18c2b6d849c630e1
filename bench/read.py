#!/usr/bin/env python3
"""Times reading a 1 GB CSV file against pandas, and checks that a float32 .npy is not copied."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import data, options
from harness.checks import Failure, Rows, check_close, check_equal
from harness.command import LAUNCHER, Glcluster, Source
from harness.shapes import Shape
from harness.table import Column, Row, Table, spread

SHAPE = Shape("read", 5_200_000, 28, 128)  # a little over 1 GB as text
PANDAS_ENGINES = ("c", "pyarrow")
PANDAS_READ = Path(__file__).with_name("harness") / "pandas_read.py"
MIB = 1 << 20

COLUMNS = (
    Column("format", "format", 6),
    Column("file_mib", "file MiB", 8, ".1f"),
    Column("reader", "reader", 21),
    Column("seconds", "read s", 7, ".3f"),
    Column("spread", "spread", 6, ".0%"),
    Column("peak_mib", "peak MiB", 8, ".1f"),
    Column("anonymous_mib", "anonymous", 9, ".1f"),
    Column("time_ratio", "time", 5, ".2f"),
    Column("memory_ratio", "memory", 6, ".2f"),
    Column("target", "target", 6),
)


@dataclass(frozen=True)
class Answer:
    """What one cluster shows of a table: every value counts towards it."""
    n: int
    means: list[float]
    inertia: float

    def check(self, expected: "Answer") -> None:
        check_equal("the shape read", (self.n, len(self.means)), (expected.n, len(expected.means)))
        for column, (found, mean) in enumerate(zip(self.means, expected.means), 1):
            check_close(f"the mean of column {column}", found, mean, 1e-6)
        check_close("the inertia", self.inertia, expected.inertia, 1e-6)


@dataclass(frozen=True)
class Reading:
    reader: str
    answer: Answer
    seconds: float
    peak_bytes: int


def expected_answer(rows: Rows, file_format: str) -> Answer:
    """From the generated rows, not from the text, which rounds and repeats the first of them."""
    n, d = rows.shape
    means, inertia = [], 0.0
    for j in range(d):
        if file_format == "npy":
            column = rows[:, j].astype(np.float64)
        else:
            column = np.resize(rows[:data.TEXT_BLOCK_VALUES // d, j].astype(np.float64).round(4), n)
        means.append(float(column.mean()))
        inertia += float(column.var()) * n
    return Answer(n, means, inertia)


def read_with_glcluster(glcluster: Glcluster, source: Source) -> Reading:
    with tempfile.TemporaryDirectory() as folder:
        centers = Path(folder, "centers.npy")
        run = glcluster.fit(source, 1, "cpu", "--centers", centers, iterations=1)
        answer = Answer(run.report["n"], np.load(centers)[0].tolist(), run.report["inertia"])
    return Reading("glcluster", answer, run.seconds("read"), run.peak_bytes)


def read_with_pandas(path: Path, engine: str, threads: int) -> Reading:
    done = subprocess.run([*LAUNCHER, sys.executable, str(PANDAS_READ), str(path), engine,
                           str(threads)], capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"exit {done.returncode} from pandas: {done.stderr.strip()[-200:]}")
    report = json.loads(done.stdout.splitlines()[0])
    return Reading(f"pandas {report['version']} {engine}",
                   Answer(report["n"], report["means"], report["inertia"]),
                   report["seconds"], report["peak_bytes"])


def summarize(readings: list[Reading], expected: Answer) -> Row:
    for reading in readings:
        reading.answer.check(expected)
    seconds = [reading.seconds for reading in readings]
    return {"reader": readings[0].reader, "seconds": statistics.median(seconds),
            "spread": spread(seconds),
            "peak_mib": max(reading.peak_bytes for reading in readings) / MIB}


def anonymous_bytes(glcluster: Glcluster, path: Path) -> int:
    """The most memory that no file backs, sampled during a fit. Only Linux tells."""
    words = (glcluster.binary, "kmeans", path, "-k", 1, "--max-iter", 1, "--engine", "cpu",
             "--threads", glcluster.threads)
    samples = []
    with subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL) as child:
        status = Path(f"/proc/{child.pid}/status")
        while status.exists() and child.poll() is None:
            time.sleep(0.001)
            samples += [int(line.split()[1]) * 1024 for line in status.read_text().splitlines()
                        if line.startswith("RssAnon:")]
    check_equal("the exit status", child.returncode, 0)
    if len(samples) < 3:
        raise Failure("too few samples of RssAnon; this needs Linux, and a longer run")
    return max(samples)


def measure_csv(table: Table, glcluster: Glcluster, dataset: data.Dataset, runs: int) -> None:
    source = dataset.source("csv")
    expected = expected_answer(dataset.load(), "csv")
    known = {"format": "csv", "file_mib": source.path.stat().st_size / MIB}
    read_with_glcluster(glcluster, source)  # brings the file into the page cache for all
    with table.row(dataset, **known) as ours:
        ours.update(summarize([read_with_glcluster(glcluster, source) for _ in range(runs)],
                              expected))
    for engine in PANDAS_ENGINES:
        with table.row(dataset, **known, reader=f"pandas {engine}") as row:
            row.update(summarize([read_with_pandas(source.path, engine, glcluster.threads)
                                  for _ in range(runs)], expected))
            if "seconds" in ours:
                row["time_ratio"] = ours["seconds"] / row["seconds"]
                row["memory_ratio"] = ours["peak_mib"] / row["peak_mib"]
                met = row["time_ratio"] <= 1 and row["memory_ratio"] < 1
                row["target"] = "met" if met else "missed"


def measure_npy(table: Table, glcluster: Glcluster, dataset: data.Dataset, runs: int) -> None:
    expected = expected_answer(dataset.load(), "npy")
    size = dataset.npy.stat().st_size
    with table.row(dataset, format="npy", file_mib=size / MIB) as row:
        row.update(summarize([read_with_glcluster(glcluster, dataset.source())
                              for _ in range(runs)], expected))
        anonymous = anonymous_bytes(glcluster, dataset.npy)
        row.update(anonymous_mib=anonymous / MIB, memory_ratio=anonymous / size,
                   target="met" if anonymous < size / 4 else "missed")


def main() -> int:
    args = options.common_parser(__doc__, runs=3, shapes=()).parse_args()
    glcluster = Glcluster(args.binary, args.threads)
    table = Table("read", args, COLUMNS,
                  target="CSV: no slower than pandas, in less memory; "
                         ".npy: anonymous memory under a quarter of the file")
    dataset = data.prepare(glcluster, args.cache, SHAPE.divided(args.divide))
    measure_csv(table, glcluster, dataset, args.runs)
    measure_npy(table, glcluster, dataset, args.runs)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
