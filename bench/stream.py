#!/usr/bin/env python3
"""Measures the stream methods on the cpu engine: rate, time, memory and quality."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import IO, Any, Optional

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import Birch, KMeans, MiniBatchKMeans
from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin

from harness import data, options
from harness.checks import Clustering, Failure, Rows, check_equal
from harness.command import Glcluster, Run
from harness.peers.scikit import ScikitLearn
from harness.shapes import SHAPES, Shape
from harness.table import Column, Row, Table, spread

METHODS = ("stream", "clustream", "window", "local-search", "birch")
K, BETA, SEEDS = 5, 10, 5
RATE_TARGET = 500_000
BATCH_SIZES = tuple(1 << power for power in range(10, 18))
EPOCH = 10_000  # rows between drifts
DRIFTING = Shape("drift", 10 * EPOCH, 8, K)
PIPED = Shape("drift", 100_000_000, 8, K)
BIRCH1 = "benchmark/birch1.{}.gz"
MIB = 1 << 20

COLUMNS = (
    Column("method", "method", 12),
    Column("measure", "measure", 13),
    Column("value", "ours", 10, ".4g"),
    Column("spread", "spread", 6, ".0%"),
    Column("against", "against", 29),
    Column("other", "theirs", 10, ".4g"),
    Column("ratio", "ratio", 8, ".4g"),
    Column("goal", "goal", 15),
    Column("target", "target", 6),
)


def verdict(met: bool, goal: str) -> Row:
    return {"goal": goal, "target": "met" if met else "missed"}


def compared(value: float, against: str, other: float, limit: Optional[float] = None) -> Row:
    row = {"value": value, "against": against, "other": other, "ratio": value / other}
    return row if limit is None else row | verdict(value / other <= limit, f"ratio <= {limit:g}")


def nearest(rows: Rows, centers: Any) -> Clustering:
    exact: NDArray[np.float64] = np.asarray(centers, dtype=np.float64)
    return Clustering(pairwise_distances_argmin(rows.astype(np.float64), exact), exact)


def ssq(rows: Rows, centers: Any) -> float:
    return nearest(rows, centers).inertia(rows)


def batch_ssq(rows: Rows) -> float:
    model = KMeans(K, n_init=10, random_state=0).fit(rows.astype(np.float64))
    return ssq(rows, model.cluster_centers_)


def drift_options(shape: Shape) -> list[object]:
    return ["generate", "-n", shape.n, "-d", shape.d, "-k", shape.k, "--drift", EPOCH]


@dataclass(frozen=True)
class Bench:
    args: argparse.Namespace
    glcluster: Glcluster
    table: Table

    def kdd(self) -> data.Dataset:
        dataset = data.prepare(self.glcluster, self.args.cache, SHAPES["kdd"])
        return replace(dataset, shape=replace(dataset.shape, k=K))

    def stream(self, dataset: data.Dataset, method: str, *more: object,
               stdin: Optional[IO[bytes]] = None) -> list[Run]:
        """One Run for each line that is printed. The last must account for every row."""
        output, peak = self.glcluster.call(
            "stream", dataset.npy, "-k", dataset.shape.k, "--method", method, "--engine", "cpu",
            "--threads", self.args.threads, "--json", *more, stdin=stdin)
        lines = [Run(json.loads(line), peak) for line in output.splitlines() if line]
        check_equal("the rows taken", lines[-1].report["rows"], dataset.shape.n)
        check_equal("the clusters", lines[-1].report["k"], dataset.shape.k)
        return lines

    def checked(self, dataset: data.Dataset, rows: Rows, method: str,
                seed: int = 0) -> tuple[Run, float]:
        """A run and its SSQ. Its own inertia keeps each row with its summary, so is no less."""
        run = self.stream(dataset, method, "--seed", seed)[-1]
        found = ssq(rows, run.report["centers"])
        check_equal("the rows in clusters", sum(run.report["sizes"]), len(rows))
        if not found <= run.report["inertia"] * (1 + 1e-5):
            raise Failure(f"the SSQ is {found:g}, above the inertia {run.report['inertia']:g}")
        return run, found


def rate(bench: Bench) -> None:
    dataset, args = bench.kdd(), bench.args
    rows = dataset.load()
    with bench.table.row(dataset, method="clustream", measure="rows a second") as row:
        runs = [bench.checked(dataset, rows, "clustream")[0] for _ in range(args.runs)]
        rates = [len(rows) / run.seconds("total") for run in runs]
        row.update(verdict(median(rates) >= RATE_TARGET, f"ours >= {RATE_TARGET:,}"),
                   value=median(rates), spread=spread(rates), against="river: not installed",
                   engine="cpu", renderer=runs[0].report["renderer"])
        words = [args.river_python, Path(data.__file__).with_name("river_rate.py"), dataset.npy,
                 args.river_rows, K, BETA * K]
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
        if done.returncode != 0:
            raise Failure(f"river failed: {done.stderr.strip()}")
        if river := json.loads(done.stdout):
            row.update(compared(median(rates), f"river {river['version']}, "
                                f"{args.river_rows:,} rows", river["rate"]))


def mini_batch(rows: Rows, size: int, seed: int) -> tuple[float, float]:
    """The seconds and the SSQ of one pass."""
    model = MiniBatchKMeans(K, batch_size=size, n_init=1, compute_labels=False, random_state=seed)
    began = time.perf_counter()
    for first in range(0, len(rows), size):
        model.partial_fit(rows[first:first + size])
    return time.perf_counter() - began, ssq(rows, model.cluster_centers_)


def speed(bench: Bench) -> None:
    dataset = bench.kdd()
    rows = dataset.load()
    with bench.table.row(dataset, method="stream", measure="seconds") as timing:
        ours, turns = [], []
        for seed in range(bench.args.runs):  # in turns, so that a noisy minute falls on both
            ours.append(bench.checked(dataset, rows, "stream", seed))
            turns.append([mini_batch(rows, size, seed) for size in BATCH_SIZES])
        their_seconds, their_ssq = np.median(turns, axis=0).T
        seconds = [run.seconds("fit") for run, _ in ours]
        timing.update(compared(median(seconds),
                               f"MiniBatchKMeans, batch {BATCH_SIZES[their_seconds.argmin()]}",
                               float(their_seconds.min()), 2), spread=spread(seconds))
    if "value" in timing:
        with bench.table.row(dataset, method="stream", measure="SSQ") as row:
            row.update(compared(median(found for _, found in ours),
                                f"MiniBatchKMeans, batch {BATCH_SIZES[their_ssq.argmin()]}",
                                float(their_ssq.min()), 1))


def piped_peak(bench: Bench, dataset: data.Dataset, method: str) -> float:
    words = [bench.glcluster.binary, *drift_options(dataset.shape), "--npy", "--quiet",
             "--threads", 1]
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE) as source:
        return bench.stream(dataset, method, stdin=source.stdout)[-1].peak_bytes / MIB


def memory(bench: Bench) -> None:
    shape = PIPED.divided(bench.args.divide)
    long = data.Dataset(shape, "pipe", Path("-"))
    short = replace(long, shape=replace(shape, n=shape.n // 10))
    for method in bench.args.methods:
        with bench.table.row(long, method=method, measure="peak MiB") as row:
            peaks = [piped_peak(bench, short, method) for _ in range(bench.args.runs)]
            row.update(compared(piped_peak(bench, long, method), f"{short.shape.n:,} rows, highest",
                                max(peaks), 1.05), spread=spread(peaks), each=peaks)


def kdd_quality(bench: Bench) -> None:
    dataset = bench.kdd()
    rows = dataset.load()
    batch = batch_ssq(rows)
    for method, limit in (("stream", 1.03), ("local-search", 1.1), ("birch", None)):
        with bench.table.row(dataset, method=method, measure="worst SSQ") as row:
            found = [bench.checked(dataset, rows, method, seed)[1] for seed in range(SEEDS)]
            row.update(compared(max(found), "KMeans, best of ten", batch, limit),
                       spread=spread(found), each=found)


def drift_quality(bench: Bench) -> None:
    dataset = data.Dataset(DRIFTING, "mixture", bench.args.cache / "drift.npy")
    with bench.table.row(dataset, method="clustream", measure="worst SSQ") as row:
        bench.args.cache.mkdir(parents=True, exist_ok=True)
        bench.glcluster.call(*drift_options(DRIFTING), "-o", dataset.npy)
        rows = dataset.load()
        lines = bench.stream(dataset, "clustream", "--horizon", EPOCH, "--every", EPOCH)
        centers = {line.report["rows"]: line.report["centers"] for line in lines}
        pairs = [(ssq(rows[end - EPOCH:end], centers[end]), batch_ssq(rows[end - EPOCH:end]))
                 for end in range(EPOCH, len(rows) + 1, EPOCH)]
        found, batch = max(pairs, key=lambda pair: pair[0] / pair[1])
        row.update(compared(found, "KMeans of the last epoch", batch, 1.2), each=pairs)


def birch_quality(bench: Bench) -> None:
    files = [Path(os.environ.get("GLC_DATA", ""), BIRCH1.format(part))
             for part in ("data", "labels0")]
    if not all(file.is_file() for file in files):
        print(f"birch1 is not run: GLC_DATA names no folder with {BIRCH1.format('data')}")
        return
    points, truth = map(np.loadtxt, files)
    rows = ((points - points.mean(axis=0)) / points.std(axis=0)).astype(np.float32)
    dataset = data.Dataset(Shape("birch1", len(rows), 2, 100), "real",
                           bench.args.cache / "birch1.npy")
    bench.args.cache.mkdir(parents=True, exist_ok=True)
    np.save(dataset.npy, rows)
    with bench.table.row(dataset, method="birch", measure="adjusted Rand") as row:
        centers = bench.stream(dataset, "birch", "--threshold", 0.1)[-1].report["centers"]
        ours = adjusted_rand_score(truth, nearest(rows, centers).labels)
        theirs = adjusted_rand_score(truth, Birch(threshold=0.1, n_clusters=100).fit_predict(rows))
        row.update(compared(ours, "Birch", theirs) | verdict(ours >= 0.74, "ours >= 0.74"))


PARTS: dict[str, Callable[[Bench], None]] = {
    "rate": rate, "speed": speed, "kdd": kdd_quality, "drift": drift_quality,
    "birch1": birch_quality, "memory": memory}


def main() -> int:
    parser = options.common_parser(__doc__, runs=5, shapes=())
    options.add_list(parser, "--parts", PARTS)
    options.add_list(parser, "--methods", METHODS)
    parser.add_argument("--river-python", default=sys.executable, metavar="PROGRAM",
                        help="a Python that has river")
    parser.add_argument("--river-rows", type=options.positive, default=2_000, metavar="N",
                        help="the rows that river is timed on")
    args = parser.parse_args()
    args.shapes = ["kdd"]
    table = Table("stream", args, COLUMNS, peer=ScikitLearn(args.threads).describe())
    bench = Bench(args, Glcluster(args.binary, args.threads), table)
    for part in args.parts:
        PARTS[part](bench)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
