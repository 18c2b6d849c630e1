#!/usr/bin/env python3
"""Measures k-means over MPI ranks on this machine, and fits a cost model to the times."""

import json
import os
import statistics
import subprocess
import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from harness import data, options
from harness.checks import Failure, check_equal
from harness.command import Glcluster, fit_arguments
from harness.shapes import SHAPES
from harness.table import Column, Table, spread

ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
               "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_pml": "ob1",
               "OMPI_MCA_btl": "self,vader", "OMPI_MCA_hwloc_base_binding_policy": "none",
               "OMPI_MCA_btl_vader_single_copy_mechanism": "none", **os.environ}
D, K = 28, 128  # of the `paper` shape
TARGET = 0.8
# Assumed, not measured: a 100 Gbit/s network, and the steps of a recursive-doubling reduction.
NETWORK_LATENCY, NETWORK_RATE, EXCHANGES = 5e-6, 12.5e9, 4
GPUS, PREDICTED_ROWS = 128, (10**8, 10**9, 10**10)

COLUMNS = (Column("engine", "engine", 7), Column("k", "k", 5, "d"), Column("d", "d", 3, "d"),
           Column("ranks", "ranks", 5, "d"), Column("ms", "ms/iter", 9, ".3f"),
           Column("spread", "spread", 6, ".0%"), Column("efficiency", "efficiency", 10, ".0%"),
           Column("hash", "hash", 16))


def fit(args: Namespace, dataset: data.Dataset, engine: str, ranks: int,
        iterations: int) -> dict[str, Any]:
    """By default without pruning, so that every iteration is the same work."""
    arguments = fit_arguments(dataset.source(), dataset.shape.k, engine, 1, iterations)
    words = [args.mpirun, "-n", ranks, args.binary, *arguments, "--prune", args.prune]
    done = subprocess.run(list(map(str, words)), env=ENVIRONMENT, capture_output=True, text=True,
                          stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        raise Failure(f"exit {done.returncode}: {done.stderr.strip()}")
    report: dict[str, Any] = json.loads(done.stdout)
    check_equal("the ranks", report["ranks"], ranks)
    return report


def series(table: Table, args: Namespace, dataset: data.Dataset, engine: str, counts: list[int],
           iterations: int, runs: int, hashes: dict[object, str]) -> dict[int, float]:
    """Seconds for each assignment, by ranks. They include the inertia and gathering the labels."""
    seconds: dict[int, float] = {}
    for ranks in counts:
        with table.row(dataset, engine=engine, ranks=ranks) as row:
            reports = [fit(args, dataset, engine, ranks, iterations) for _ in range(runs)]
            for report in reports:
                check_equal("the hash", report["hash"],
                            hashes.setdefault((dataset.shape, iterations), report["hash"]))
            times = [report["seconds"]["fit"] / report["assignments"] for report in reports]
            seconds[ranks] = statistics.median(times)
            row.update(ms=1e3 * seconds[ranks], spread=spread(times), hash=reports[0]["hash"],
                       renderer=reports[0]["renderer"])
            if engine == "cpu" and 1 in seconds and dataset.shape.name == "paper":
                row["efficiency"] = seconds[1] / (ranks * seconds[ranks])
    return seconds


def terms(n: float, d: int, k: int, ranks: int) -> list[float]:
    """What the model's four constants multiply."""
    return [n * k * d / ranks, n / ranks, float(np.log2(ranks)), k * d * (ranks > 1)]


def fit_model(points: list[tuple[list[float], float]]) -> tuple[list[float], float]:
    """Least squares of relative error, with no negative constant; and the worst such error."""
    design = np.array([[term / seconds for term in row] for row, seconds in points])
    scale = np.maximum(design.max(axis=0), 1e-300)
    used = np.ones(len(scale), dtype=bool)
    while True:
        constants = np.zeros(len(scale))
        constants[used] = np.linalg.lstsq((design / scale)[:, used], np.ones(len(points)),
                                          rcond=None)[0] / scale[used]
        if constants.min() >= 0:
            return list(constants), float(np.abs(design @ constants - 1).max())
        used[np.argmin(constants * scale)] = False


def predict(constants: list[float], step: float, sum_bytes: int) -> None:
    """`step` is a GPU's seconds for each row, center and column."""
    print(f"\nPrediction, not a measurement: {GPUS} such GPUs, d = {D}, k = {K}, rows resident. "
          f"Assumed:\n{EXCHANGES} reductions an iteration, {1e6 * NETWORK_LATENCY:g} us a hop, "
          f"{NETWORK_RATE / 1e9:g} GB/s a rank, {sum_bytes} bytes a sum.")
    network = (EXCHANGES * NETWORK_LATENCY * np.log2(GPUS) + 2 * K * D * sum_bytes / NETWORK_RATE)
    for n in PREDICTED_ROWS:
        work, _, *rest = terms(n, D, K, GPUS)
        seconds = step * work + float(np.dot(constants[2:], rest)) + network
        print(f"  n = {n:>14,}: {1e3 * seconds:8.2f} ms an iteration, "
              f"efficiency {step * work / seconds:.0%}")


def main() -> int:
    parser = options.common_parser(__doc__, runs=1, shapes=())
    options.add_list(parser, "--engines", ("cpu", "compute"))
    options.add_list(parser, "--ranks", ("1", "2", "4", "8", "16"), default=("1", "2", "4", "8"))
    parser.add_argument("--prune", choices=("off", "on"), default="off", help="as in the command")
    parser.add_argument("--mpirun", default="mpirun", help="the launcher")
    args = parser.parse_args()
    glcluster = Glcluster(args.binary, args.threads)
    counts = sorted({1, *map(int, args.ranks)})
    table = Table("ranks", args, COLUMNS, prune=args.prune,
                  target=f"cpu at {TARGET:.0%} efficiency on 8 single-threaded ranks")

    def prepare(name: str, n: int, d: int = D, k: int = K) -> data.Dataset:
        shape = replace(SHAPES["paper"], name=name, n=n, d=d, k=k)
        return data.prepare(glcluster, args.cache, shape, "uniform")

    hashes: dict[object, str] = {}
    large = prepare("paper", 2_000_000 // args.divide)
    points = []
    # The small jobs are mostly exchange: one of few sums, and one of many.
    for dataset, iterations in ((large, 20), (prepare("few", 20_000, 2, 16), 200),
                                (prepare("many", 4_096, 128, 256), 50)):
        shape = dataset.shape
        ranks = counts if dataset is large or len(counts) < 3 else [*counts[:2], counts[-1]]
        seconds = series(table, args, dataset, "cpu", ranks, iterations, args.runs, hashes)
        points += [(terms(shape.n, shape.d, shape.k, p), t) for p, t in seconds.items()]
    on_gpu = {}
    if "compute" in args.engines:
        on_gpu = series(table, args, large, "compute", [p for p in counts if p <= 4], 20, args.runs,
                        hashes)
    status = table.finish()
    if status == 0 and len(counts) > 1:
        constants, error = fit_model(points)
        a, b, c, e = constants
        print(f"\ncpu, P ranks, seconds an iteration (worst error {error:.0%}):\n"
              f"  {a:.3g} n k d / P + {b:.3g} n / P + {c:.3g} log2 P + {e:.3g} k d [P > 1]")
        if on_gpu:
            step = on_gpu[1] / terms(large.shape.n, D, K, 1)[0]
            print(f"compute, one rank: {step:.3g} n k d")
            predict(constants, step, sum_bytes=32)
    return status


if __name__ == "__main__":
    sys.exit(main())
