#!/usr/bin/env python3
"""Times streamed k-means iterations against the best plain upload of the same bytes.

An iteration's figures are the difference of a long and a short fit, which leaves out compiling,
page faults and the final pass. They include the resident head's work and the update."""

import subprocess
import sys
from pathlib import Path
from statistics import median

from harness import data, options
from harness.checks import Failure
from harness.command import Glcluster
from harness.shapes import SHAPES
from harness.table import Column, Row, Table

SHORT, LONG = 2, 32  # iterations

COLUMNS = (
    Column("prune", "prune", 5),
    Column("iteration_ms", "ms", 8, ".2f"),
    Column("sent_mb", "sent MB", 8, ".1f"),
    Column("rate", "GB/s", 6, ".2f"),
    Column("upload_rate", "upload", 6, ".2f"),
    Column("share", "share", 6, ".0%"),
    Column("link_rate", "link", 6, ".2f"),
)


def upload_rates(helper: Path, size: int, threads: int) -> tuple[float, float]:
    """GB/s: the better of two ways from ordinary memory, and the link without the host's copy."""
    done = subprocess.run([str(helper), str(size), str(threads)], capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"{helper}: {done.stderr.strip()}")
    sub_data, ring, link = (float(word) / 1e9 for word in done.stdout.split())
    return max(sub_data, ring), link


def measure(glcluster: Glcluster, dataset: data.Dataset, prune: str, runs: int,
            expected: str) -> Row:
    shape = dataset.shape
    flags = ("--memory", shape.n * shape.d * 4 // 2, "--prune", prune)
    times = []
    for _ in range(runs):
        short, long = (glcluster.fit(dataset.source(), shape.k, "compute", *flags, iterations=count)
                       for count in (SHORT, LONG))
        if long.report["hash"] != expected:
            raise Failure("the streamed fit differs from the resident one")
        steps = long.report["assignments"] - short.report["assignments"]
        if steps == 0:
            raise Failure("the fit converged too soon to time")
        times.append((long.seconds("fit") - short.seconds("fit")) / steps)
    sent = (long.report["streamed_bytes"] - short.report["streamed_bytes"]) / steps
    return {"engine": "compute", "renderer": long.report["renderer"], "sent_mb": sent / 1e6,
            "iteration_ms": 1e3 * median(times), "rate": sent / median(times) / 1e9}


def main() -> int:
    parser = options.common_parser(__doc__, runs=1, shapes=("paper",))
    options.add_list(parser, "--data", ("mixture", "uniform"), default=("mixture",))
    args = parser.parse_args()
    glcluster = Glcluster(args.binary, args.threads)
    helper = args.binary.parent / "glc_bench_upload"
    table = Table("blocks", args, COLUMNS)
    for name in args.shapes:
        shape = SHAPES[name].divided(args.divide)
        for dataset in (data.prepare(glcluster, args.cache, shape, kind) for kind in args.data):
            resident = glcluster.fit(dataset.source(), shape.k, "compute", iterations=LONG)
            for prune in ("off", "on"):
                with table.row(dataset, prune=prune) as row:
                    row.update(measure(glcluster, dataset, prune, args.runs,
                                       resident.report["hash"]))
                    if prune == "off":
                        upload, link = upload_rates(helper, int(1e6 * row["sent_mb"]), args.threads)
                        row.update(upload_rate=upload, link_rate=link, share=row["rate"] / upload)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
