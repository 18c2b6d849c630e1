#!/usr/bin/env python3
"""Times a whole fit on the cpu engine against scikit-learn's Lloyd, from rows in memory."""

import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from harness import data, options
from harness.checks import Clustering, Rows, check_close, check_equal, check_nearest
from harness.command import Glcluster, Run
from harness.peers import ScikitLearn
from harness.shapes import DISTRIBUTIONS, SHAPES
from harness.table import Column, Row, Table, spread

OWN_TOLERANCE = 1e-6
# The peer's float32 dot products settle near ties otherwise, and the two fits then drift apart.
PEER_TOLERANCE = 1e-3

COLUMNS = (
    Column("iterations", "iter", 4, "d"),
    Column("peer_iterations", "peer", 4, "d"),
    Column("same_labels", "same labels", 11, ".3%"),
    Column("inertia_excess", "inertia", 8, "+.0e"),
    Column("seconds", "ours s", 7, ".3f"),
    Column("spread", "spread", 6, ".0%"),
    Column("peer_seconds", "peer s", 7, ".3f"),
    Column("peer_spread", "spread", 6, ".0%"),
    Column("speedup", "speedup", 7, ".2f"),
    Column("target", "target", 6),
)


def checked_fit(glcluster: Glcluster, dataset: data.Dataset, rows: Rows) -> tuple[Run, Clustering]:
    with tempfile.TemporaryDirectory() as folder:
        labels, centers = Path(folder, "labels.npy"), Path(folder, "centers.npy")
        run = glcluster.fit(dataset.source(), dataset.shape.k, "cpu",
                            "--labels", labels, "--centers", centers)
        clustering = Clustering(np.load(labels), np.load(centers).astype(np.float64))
    check_nearest(rows, clustering)
    check_close("our inertia", run.report["inertia"], clustering.inertia(rows), OWN_TOLERANCE)
    return run, clustering


def measure(glcluster: Glcluster, peer: ScikitLearn, dataset: data.Dataset, count: int) -> Row:
    rows = dataset.load()
    start = data.first_distinct(rows, dataset.shape.k)
    first, clustering = checked_fit(glcluster, dataset, rows)
    iterations, inertia = first.report["iterations"], first.report["inertia"]
    peer_fit = peer.fit(rows, start, iterations)
    peer_inertia = peer_fit.clustering.inertia(rows)
    check_close("the peer's inertia", peer_inertia, inertia, PEER_TOLERANCE)

    runs, theirs = [first], [peer_fit.seconds]
    for _ in range(count - 1):  # in turns, so that a noisy minute falls on both
        runs.append(glcluster.fit(dataset.source(), dataset.shape.k, "cpu"))
        check_equal("a later run's hash", runs[-1].report["hash"], first.report["hash"])
        theirs.append(peer.fit(rows, start, iterations).seconds)
    ours = [run.seconds("upload", "init", "fit") for run in runs]
    speedup = median(theirs) / median(ours)
    return {"renderer": first.report["renderer"], "hash": first.report["hash"],
            "iterations": iterations, "peer_iterations": peer_fit.iterations,
            "same_labels": float(np.mean(clustering.labels == peer_fit.clustering.labels)),
            "inertia_excess": peer_inertia / inertia - 1,
            "seconds": median(ours), "spread": spread(ours),
            "peer_seconds": median(theirs), "peer_spread": spread(theirs),
            "speedup": speedup, "target": "met" if speedup >= 1 else "missed"}


def main() -> int:
    parser = options.common_parser(__doc__, runs=3)
    options.add_list(parser, "--distributions", DISTRIBUTIONS)
    args = parser.parse_args()
    glcluster = Glcluster(args.binary, args.threads)
    peer = ScikitLearn(args.threads)
    table = Table("cpu_fit", args, COLUMNS, peer=peer.describe(), target="a speedup of 1 or more")
    for name in args.shapes:
        shape = SHAPES[name].divided(args.divide)
        for distribution in args.distributions:
            dataset = data.prepare(glcluster, args.cache, shape, distribution)
            with table.row(dataset, engine="cpu") as row:
                row.update(measure(glcluster, peer, dataset, args.runs))
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
