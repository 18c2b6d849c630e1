#!/usr/bin/env python3
"""Times fuzzy c-means beside scikit-fuzzy, from the same start and for the same iterations."""

import ctypes as c
import sys
import time
from statistics import median

import numpy as np
from numpy.typing import NDArray

from harness import data, options
from harness.checks import Failure, Rows, check_equal
from harness.library import INIT_FIRST, OPTIONS, Library
from harness.shapes import Shape
from harness.table import Column, Row, Table, spread

SHAPE = Shape("fuzzy", 1_000_000, 8, 16)
TARGETS = {"cpu": 2, "compute": 20, "raster": None}  # times the peer; compute's is for a GPU
TOLERANCE = 1e-4  # of a center, in its column's standard deviations

COLUMNS = (
    Column("m", "m", 4, "g"),
    Column("engine", "engine", 7),
    Column("seconds", "seconds", 8, ".4f"),
    Column("spread", "spread", 6, ".0%"),
    Column("peer_seconds", "peer s", 7, ".3f"),
    Column("speedup", "speedup", 7, ".1f"),
    Column("target", "target", 6, "d"),
    Column("error", "error", 8, ".1e"),
)


class FcmOptions(c.Structure):
    _fields_ = [("size", c.c_size_t), ("k", c.c_uint32), ("init", c.c_int), ("start", c.c_void_p),
                ("restarts", c.c_uint32), ("max_iter", c.c_uint32), ("tol", c.c_double),
                ("seed", c.c_uint64), ("fuzzifier", c.c_double)]


OPTIONS["fcm"] = FcmOptions


def run_peer(rows: Rows, m: float, iterations: int) -> tuple[NDArray[np.float64], float]:
    """It starts from memberships, so it is given those of the first rows, outside its time."""
    from scipy.spatial.distance import cdist
    from skfuzzy import cmeans

    x = rows.astype(np.float64)
    start = np.maximum(cdist(x[:SHAPE.k], x, "sqeuclidean"), 1e-30) ** (-1 / (m - 1))
    start /= start.sum(axis=0)
    began = time.perf_counter()
    found = cmeans(x.T, SHAPE.k, m, error=0, maxiter=iterations, init=start)
    seconds = time.perf_counter() - began
    check_equal("the peer's iterations", found[5], iterations)
    return found[0], seconds


def measure(library: Library, engine: str, rows: Rows, m: float, iterations: int, runs: int,
            expected: NDArray[np.float64]) -> Row:
    """Each run makes its data set, uploads it, and labels the rows. One more compiles shaders."""
    seconds, hashes = [], set()
    with library.context(engine) as context:
        for _ in range(1 + runs):
            with context.data(rows) as loaded:
                result = loaded.run("fcm", k=SHAPE.k, init=INIT_FIRST, tol=0, fuzzifier=m,
                                    max_iter=iterations)
            seconds.append(loaded.wall + result.wall)
            hashes.add(result.hash)
    check_equal("the number of different results", len(hashes), 1)
    check_equal("the iterations", result.iterations, iterations)
    error = float(np.max(np.abs(result.clustering.centers - expected) / rows.std(axis=0)))
    if not error <= TOLERANCE:
        raise Failure(f"a center is {error:.1e} standard deviations from the peer's")
    return {"renderer": result.renderer, "seconds": median(seconds[1:]),
            "spread": spread(seconds[1:]), "error": error}


def main() -> int:
    parser = options.common_parser(__doc__, runs=3, shapes=())
    options.add_list(parser, "--engines", TARGETS)
    options.add_list(parser, "--fuzzifiers", ("2", "1.7"), default=("2",))
    parser.add_argument("--iterations", type=options.positive, default=5, metavar="N")
    args = parser.parse_args()
    library = Library(args.binary.with_name("libglcluster.so"), args.threads)
    dataset, rows = data.in_memory(library, args.cache, SHAPE.divided(args.divide), "mixture")
    table = Table("fcm", args, COLUMNS, peer="scikit-fuzzy", iterations=str(args.iterations))
    for m in map(float, args.fuzzifiers):
        expected, peer_seconds = run_peer(rows, m, args.iterations)
        for engine in args.engines:
            with table.row(dataset, engine=engine, m=m) as row:
                row.update(measure(library, engine, rows, m, args.iterations, args.runs, expected))
                row.update(peer_seconds=peer_seconds, speedup=peer_seconds / row["seconds"],
                           target=TARGETS[engine])
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
