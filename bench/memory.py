#!/usr/bin/env python3
"""Measures the command's peak host memory, on each engine and from each file format."""

import sys
from dataclasses import replace
from pathlib import Path

from harness import data, options
from harness.checks import check_equal
from harness.command import Glcluster
from harness.shapes import SHAPES, Shape
from harness.table import Column, Row, Table

ENGINES = ("cpu", "compute", "raster")
ITERATIONS = 2  # the second one is the first to update from moved rows
MIB = 1 << 20

COLUMNS = (
    Column("format", "format", 6),
    Column("engine", "engine", 7),
    Column("peak_mib", "peak MiB", 8, ".1f"),
    Column("driver_mib", "driver", 7, ".1f"),
    Column("own_mib", "own", 7, ".1f"),
    Column("budget_mib", "budget", 7, ".1f"),
    Column("ratio", "ratio", 5, ".2f"),
    Column("target", "target", 6),
)


def budget_bytes(shape: Shape) -> float:
    return 1.5 * 4 * shape.n * shape.d + 16 * shape.n


def driver_bytes(glcluster: Glcluster, cache: Path, shape: Shape, engine: str) -> int:
    """The peak of a tiny job of the same d and k: libraries, the context and compiled shaders."""
    tiny = data.prepare(glcluster, cache, replace(shape, name="tiny", n=2 * shape.k))
    # A first run may fill the driver's shader cache, and so peak higher than any later one.
    return min(glcluster.fit(tiny.source(), shape.k, engine, iterations=ITERATIONS).peak_bytes
               for _ in range(2))


def measure(glcluster: Glcluster, dataset: data.Dataset, file_format: str, engine: str,
            driver: int, count: int) -> Row:
    shape = dataset.shape
    runs = [glcluster.fit(dataset.source(file_format), shape.k, engine, iterations=ITERATIONS)
            for _ in range(count)]
    report = runs[0].report
    check_equal("the shape read", (report["n"], report["d"]), (shape.n, shape.d))
    peak = max(run.peak_bytes for run in runs)
    ratio = (peak - driver) / budget_bytes(shape)
    return {"renderer": report["renderer"], "hash": report["hash"], "peak_mib": peak / MIB,
            "driver_mib": driver / MIB, "own_mib": (peak - driver) / MIB,
            "budget_mib": budget_bytes(shape) / MIB, "ratio": ratio,
            "target": "met" if ratio < 1 else "missed"}


def main() -> int:
    parser = options.common_parser(__doc__, runs=1)
    options.add_list(parser, "--engines", ENGINES)
    options.add_list(parser, "--formats", data.FORMATS)
    args = parser.parse_args()
    glcluster = Glcluster(args.binary, args.threads)
    table = Table("memory", args, COLUMNS,
                  target="peak - driver under 1.5 times the float32 data plus 16 bytes a row")
    for name in args.shapes:
        dataset = data.prepare(glcluster, args.cache, SHAPES[name].divided(args.divide))
        drivers: dict[str, int] = {}
        hashes: dict[str, str] = {}
        for file_format in args.formats:
            for engine in args.engines:
                with table.row(dataset, format=file_format, engine=engine) as row:
                    if engine not in drivers:
                        drivers[engine] = driver_bytes(glcluster, args.cache, dataset.shape, engine)
                    row.update(measure(glcluster, dataset, file_format, engine, drivers[engine],
                                       args.runs))
                    check_equal("the hash", row["hash"],
                                hashes.setdefault(file_format, row["hash"]))
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
