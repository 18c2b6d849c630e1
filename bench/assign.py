#!/usr/bin/env python3
"""Times one unpruned assignment step on the GPU engines, beside bare probes on an NVIDIA H100."""

import sys
from statistics import median

from harness import data, options
from harness.checks import check_equal
from harness.command import Glcluster, Run
from harness.shapes import SHAPES
from harness.table import Column, Row, Table, spread

# A compute step is short, so it takes more of them to outweigh the first, cold one.
ITERATIONS = {"raster": 25, "compute": 50}
STEP_PARTS = {"raster": ("assign", "readback"), "compute": ("assign",)}

# The targets, in ms: programs that do nothing but the stencil passes and their readback, or the
# distance rule in a compute shader. They hold for the full shapes on that GPU alone.
PROBE_GPU = "H100"
PROBE_MS = {
    "raster": {"kdd": 4.2 + 1.0, "narrow": 37 + 23, "paper": 360 + 22},
    "compute": {"kdd": 0.081, "narrow": 0.38, "paper": 4.0},
}
ALLOWED_RATIO = 1.1

COLUMNS = (
    Column("engine", "engine", 7),
    Column("steps", "steps", 5, "d"),
    Column("step_ms", "step ms", 9, ".3f"),
    Column("spread", "spread", 6, ".0%"),
    Column("readback_ms", "readback", 8, ".3f"),
    Column("iteration_ms", "fit/step", 9, ".3f"),
    Column("probe_ms", "probe ms", 8, ".3f"),
    Column("ratio", "ratio", 6, ".2f"),
    Column("target", "target", 6),
)


def ms_per_step(runs: list[Run], *parts: str) -> list[float]:
    return [1000 * run.seconds(*parts) / run.report["assignments"] for run in runs]


def measure(glcluster: Glcluster, dataset: data.Dataset, engine: str, count: int) -> Row:
    def fit(on: str) -> Run:
        return glcluster.fit(dataset.source(), dataset.shape.k, on, "--prune", "off",
                             iterations=ITERATIONS[engine])

    reference = fit("cpu").report
    runs = [fit(engine) for _ in range(count)]
    for run in runs:
        for key in ("hash", "inertia", "iterations"):
            check_equal(f"{engine}'s {key}", run.report[key], reference[key])

    steps = ms_per_step(runs, *STEP_PARTS[engine])
    row = {"renderer": runs[0].report["renderer"], "hash": reference["hash"],
           "steps": runs[0].report["assignments"], "step_ms": median(steps),
           "spread": spread(steps), "iteration_ms": median(ms_per_step(runs, "fit"))}
    if "readback" in STEP_PARTS[engine]:
        row["readback_ms"] = median(ms_per_step(runs, "readback"))
    return row


def beside_probe(row: Row) -> Row:
    probe = PROBE_MS[row["engine"]].get(row["shape"])
    if probe is None or row["n"] != SHAPES[row["shape"]].n:
        return {}
    ratio = row["step_ms"] / probe
    verdict = "met" if ratio <= ALLOWED_RATIO else "missed"
    return {"probe_ms": probe, "ratio": ratio,
            "target": verdict if PROBE_GPU in row["renderer"] else None}


def main() -> int:
    parser = options.common_parser(__doc__, runs=3)
    options.add_list(parser, "--engines", ITERATIONS)
    args = parser.parse_args()
    glcluster = Glcluster(args.binary, args.threads)
    table = Table("assign", args, COLUMNS,
                  target=f"at most {ALLOWED_RATIO} times the probe, on an {PROBE_GPU}")
    for name in args.shapes:
        dataset = data.prepare(glcluster, args.cache, SHAPES[name].divided(args.divide))
        for engine in args.engines:
            with table.row(dataset, engine=engine) as row:
                row.update(measure(glcluster, dataset, engine, args.runs))
                row.update(beside_probe(row))
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
