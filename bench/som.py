#!/usr/bin/env python3
"""Times the batch map against MiniSom, and against one made of scikit-learn and SciPy."""

import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from statistics import median

import numpy as np
from harness import data, options
from harness.checks import Clustering, Rows, check_close
from harness.library import INIT_FIRST, Library, Result
from harness.shapes import Shape
from harness.table import Column, Row, Table, spread
from scipy.sparse import csc_matrix
from sklearn.metrics import pairwise_distances_argmin
from threadpoolctl import threadpool_limits

SIDE = 10
SHAPE = Shape("som", 1_000_000, 28, SIDE * SIDE)
WIDTHS = np.linspace(5, 1, 10)
MINISOM_ROWS = 4000  # it takes the rows one at a time, so its time is in proportion to them
TOLERANCE = 1e-3  # of the inertia: a near tie that falls the other way moves the later epochs

COLUMNS = (
    Column("engine", "engine", 7),
    Column("seconds", "seconds", 8, ".4f"),
    Column("spread", "spread", 6, ".0%"),
    Column("scikit_seconds", "scikit s", 8, ".2f"),
    Column("scikit_ratio", "ratio", 7, ".1f"),
    Column("minisom_seconds", "MiniSom s", 9, ".0f"),
    Column("minisom_ratio", "ratio", 7, ",.0f"),
)


def scikit_map(rows: Rows) -> Clustering:
    places = np.stack(np.divmod(np.arange(SHAPE.k), SIDE), axis=1)
    squares = np.square(places[:, None] - places).sum(axis=2)
    nodes, ones, starts = rows[:SHAPE.k], np.ones(len(rows), np.float32), np.arange(len(rows) + 1)
    for width in WIDTHS:
        labels = pairwise_distances_argmin(rows, nodes)
        sums = csc_matrix((ones, labels, starts), shape=(SHAPE.k, len(rows))) @ rows
        pull = np.exp(-squares / (2 * width**2))
        weights = pull @ np.bincount(labels, minlength=SHAPE.k)
        nodes = (pull @ sums / weights[:, None]).astype(np.float32)
    return Clustering(pairwise_distances_argmin(rows, nodes), nodes.astype(np.float64))


def minisom_map(rows: Rows) -> Clustering:
    from minisom import MiniSom

    som = MiniSom(SIDE, SIDE, SHAPE.d, learning_rate=1, decay_function=lambda *_: 1)
    som._sigma_decay_function = lambda _, epoch, epochs: WIDTHS[epoch]
    som._weights = rows[:SHAPE.k].reshape(SIDE, SIDE, -1).astype(np.float64)
    som.train_batch_offline(rows, len(WIDTHS))
    nodes = som.get_weights().reshape(SHAPE.k, -1)
    return Clustering(pairwise_distances_argmin(rows, nodes), nodes)


def timed(peer: Callable[[Rows], Clustering], rows: Rows) -> tuple[float, float]:
    """The seconds and the inertia."""
    began = time.perf_counter()
    found = peer(rows)
    return time.perf_counter() - began, found.inertia(rows)


def our_maps(library: Library, engine: str, rows: Rows, count: int) -> list[tuple[float, Result]]:
    """Each starts from the host's rows, and ends with both errors and the U-matrix."""
    runs = []
    with library.context(engine) as context:
        for _ in range(count):
            with context.data(rows) as held:
                result = held.run("som", columns=SIDE, rows=SIDE, init=INIT_FIRST,
                                  epochs=len(WIDTHS), first_width=WIDTHS[0], last_width=WIDTHS[-1])
                runs.append((held.wall + result.wall, result))
    return runs


def measure(library: Library, engine: str, rows: Rows, count: int, inertia: float) -> Row:
    runs = our_maps(library, engine, rows, 1 + count)[1:]  # the first compiles the shaders
    result = runs[0][1]
    check_close("the inertia", result.clustering.inertia(rows), inertia, TOLERANCE)
    seconds = [wall for wall, _ in runs]
    return {"seconds": median(seconds), "spread": spread(seconds), "parts": result.seconds,
            "hash": result.hash, "renderer": result.renderer}


def main() -> int:
    parser = options.common_parser(__doc__, runs=3, shapes=())
    options.add_list(parser, "--engines", ("cpu", "compute", "raster"), default=("cpu", "compute"))
    args = parser.parse_args()
    library = Library(args.binary.with_name("libglcluster.so"), args.threads)
    dataset, rows = data.in_memory(library, args.cache, SHAPE.divided(args.divide), "mixture")
    few, has_minisom = rows[:MINISOM_ROWS], find_spec("minisom") is not None
    table = Table("som", args, COLUMNS, work=f"{SIDE} x {SIDE} nodes, {len(WIDTHS)} epochs",
                  minisom=f"timed on {len(few):,} rows, and scaled to all" if has_minisom
                  else "not installed")
    with threadpool_limits(args.threads):
        minisom = timed(minisom_map, few) if has_minisom else None
        scikit_seconds, inertia = timed(scikit_map, rows)
    for engine in args.engines:
        with table.row(dataset, engine=engine) as row:
            row.update(measure(library, engine, rows, args.runs, inertia))
            row.update(scikit_seconds=scikit_seconds, scikit_ratio=scikit_seconds / row["seconds"])
            if minisom:
                few_seconds, few_inertia = minisom
                check_close("the inertia of MiniSom's rows",
                            our_maps(library, "cpu", few, 1)[0][1].inertia, few_inertia, TOLERANCE)
                scaled = few_seconds * len(rows) / len(few)
                row.update(minisom_seconds=scaled, minisom_ratio=scaled / row["seconds"])
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
