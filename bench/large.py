#!/usr/bin/env python3
"""Clusters a billion points, over 2^31 values, and a 2 GB file within a budget of 64 MiB."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from harness import options
from harness.checks import Failure, check_equal
from harness.command import Glcluster, Source

# n, d, k, and the budgets; 0 is the default one.
PARTS = {"billion": (1_000_000_000, 2, 32, ("0",)),
         "values": (17_000_000, 128, 64, ("0",)),
         "budget": (16_000_000, 32, 32, ("0", "64M"))}
SAMPLE = 20_000
MIB = 1 << 20


@contextmanager
def gpu_watch(figures: dict[str, str]) -> Iterator[None]:
    """Samples the first NVIDIA GPU's used memory; its range is what the run added."""
    figures["gpu"] = "-"
    if not shutil.which("nvidia-smi"):
        yield
        return
    query = ["nvidia-smi", "-i", "0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    used = [int(subprocess.check_output(query))]
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen([*query, "-lms", "50"], stdout=log) as watcher:
            try:
                yield
            finally:
                watcher.terminate()
        log.seek(0)
        used += [int(word) for word in log.read().split() if word.isdigit()]
    figures["gpu"] = f"{max(used) - used[0]:,}"


def check_labels(folder: Path, report: dict[str, Any]) -> None:
    """Random rows and the last ones, where an index would overflow, against float64 distances."""
    x = np.load(folder / "x.npy", mmap_mode="r")
    labels = np.load(folder / "labels.npy", mmap_mode="r")
    centers = np.load(folder / "centers.npy")
    n = len(x)
    check_equal("the counts of labels", (len(labels), sum(report["sizes"])), (n, n))
    picks = np.append(np.random.default_rng(0).integers(n, size=SAMPLE), np.arange(n - 100, n))
    rows = x[picks].astype(np.float64)
    dist2 = np.stack([np.square(rows - center).sum(axis=1) for center in centers], axis=1)
    own = dist2[np.arange(len(picks)), labels[picks]]
    check_equal("the number of wrong labels", int((own > dist2.min(axis=1) * 1.00001).sum()), 0)
    if abs(report["inertia"] / n - own.mean()) > 6 * own.std() / np.sqrt(SAMPLE):
        raise Failure(f"the inertia is {report['inertia']:g}, and the sample's {own.mean() * n:g}")


def measure(glcluster: Glcluster, folder: Path, k: int, engine: str, budget: str,
            iterations: int) -> str:
    """Prints one checked run, and returns its hash."""
    figures: dict[str, str] = {}
    with gpu_watch(figures):
        run = glcluster.fit(Source(folder / "x.npy"), k, engine, "--labels", folder / "labels.npy",
                            "--centers", folder / "centers.npy",
                            *(("--memory", budget) if budget != "0" else ()), iterations=iterations)
    report = run.report
    check_labels(folder, report)
    print(f"  {engine:8}{'none' if budget == '0' else budget:>7}{report['iterations']:>11}"
          f"{run.seconds('upload'):9.2f}{run.seconds('fit'):8.2f}{run.seconds('total'):9.2f}"
          f"{run.peak_bytes // MIB:10,}{figures['gpu']:>9}  {report['hash']}  {report['renderer']}",
          flush=True)
    return str(report["hash"])


def main() -> int:
    parser = options.common_parser(__doc__, runs=1, shapes=())
    options.add_list(parser, "--parts", PARTS)
    options.add_list(parser, "--engines", ("cpu", "compute", "raster"), default=("compute", "cpu"))
    parser.add_argument("--iterations", type=options.positive, default=10, metavar="N",
                        help="of each fit")
    args = parser.parse_args()
    glcluster = Glcluster(args.binary, args.threads)
    args.cache.mkdir(parents=True, exist_ok=True)
    status = 0
    for part in args.parts:
        n, d, k, budgets = PARTS[part]
        print(f"{part}: {n // args.divide:,} x {d}, k = {k}\n  engine   budget iterations upload s"
              "   fit s  total s  peak MiB  GPU MiB  hash", flush=True)
        with tempfile.TemporaryDirectory(dir=args.cache) as name:  # up to 16 GB, so it is not kept
            try:
                glcluster.call("generate", "-n", n // args.divide, "-d", d, "-k", k,
                               "--threads", args.threads, "-o", Path(name) / "x.npy")
                hashes = {measure(glcluster, Path(name), k, engine, budget, args.iterations)
                          for engine in args.engines for budget in budgets * args.runs}
                check_equal("the number of different hashes", len(hashes), 1)
            except Failure as failure:
                print(f"  FAILED: {failure}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
