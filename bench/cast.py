"""CAST on 128,000 rows by correlation, and on fewer, to show that its memory is linear."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import library as glc
from harness.checks import Failure, Rows, check_equal
from harness.command import Glcluster
from harness.data import Dataset
from harness.options import add_list, common_parser
from harness.shapes import Shape
from harness.table import Column, Table
from numpy.typing import NDArray

ROWS, DIMENSIONS, CLOUDS, THRESHOLD = 128_000, 16, 50, 0.7
ROUNDING = 1e-6
MOST_BYTES_A_ROW = 1000  # a matrix of float32 has 512,000
COLUMNS = (Column("engine", "engine", 7), Column("k", "k", 6, ","),
           Column("moves", "moves", 8, ","), Column("seconds", "fit s", 8, ".2f"),
           Column("peak_mb", "peak MB", 8, ".1f"), Column("bytes_a_row", "more B/row", 11, ".0f"),
           Column("matrix_mb", "matrix MB", 10, ",.0f"))


def check_stable(rows: Rows, labels: NDArray[np.int32]) -> None:
    """No member could leave a cluster, nor a later row join. In float64, from each one's mean."""
    units = rows.astype(np.float64)
    units -= units.mean(axis=1, keepdims=True)
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    for cluster in range(labels.max() + 1):
        inside = labels == cluster
        affinity = units @ units[inside].mean(axis=0)
        if not (affinity[inside].min() >= THRESHOLD - ROUNDING
                and affinity[~inside].max(initial=-1) <= THRESHOLD + ROUNDING):
            raise Failure(f"cluster {cluster} is not stable")
        units, labels = units[~inside], labels[~inside]


def main() -> int:
    parser = common_parser(__doc__, runs=1, shapes=())
    add_list(parser, "--engines", glc.ENGINES, default=("cpu", "compute"))
    args = parser.parse_args()
    glcluster = Glcluster(args.binary, args.threads)
    table = Table("cast", args, COLUMNS)
    hashes: dict[int, str] = {}
    with tempfile.TemporaryDirectory() as folder:
        path, labels = Path(folder, "rows.npy"), Path(folder, "labels.npy")
        for engine in args.engines:
            before: tuple[int, ...] = ()
            for n in (ROWS // args.divide // 4, ROWS // args.divide):
                glcluster.call("generate", "-n", n, "-d", DIMENSIONS, "-k", CLOUDS, "-o", path)
                data = Dataset(Shape("genes", n, DIMENSIONS, CLOUDS), "mixture", path)
                with table.row(data, engine=engine) as row:
                    runs = [glcluster.call("cast", path, "--threshold", THRESHOLD, "--engine",
                                           engine, "--threads", args.threads, "--labels", labels,
                                           "--json") for _ in range(args.runs)]
                    report = min((json.loads(output) for output, _ in runs),
                                 key=lambda report: float(report["seconds"]["fit"]))
                    peak = max(peak for _, peak in runs)
                    check_stable(np.load(path), np.load(labels))
                    check_equal("the hash", report["hash"], hashes.setdefault(n, report["hash"]))
                    growth = (peak - before[1]) / (n - before[0]) if before else None
                    before = n, peak
                    row.update(k=report["k"], moves=report["additions"] + report["removals"],
                               seconds=report["seconds"]["fit"], peak_mb=peak / 1e6,
                               bytes_a_row=growth, matrix_mb=4 * n * n / 1e6,
                               renderer=report["renderer"])
                    if growth and growth > MOST_BYTES_A_ROW:
                        raise Failure(f"memory grew by {growth:.0f} bytes a row")
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
