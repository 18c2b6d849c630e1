"""The standard fit beside the peers', then the ratios against the fastest of them."""

from typing import Optional

import numpy as np

from harness import data, peers
from harness.command import FIT_ITERATIONS
from harness.table import Column, Row

from .bench import REAL_ITERATIONS, Bench, Workload, milliseconds, verdict

CLOCKS = ("host", "resident", "no_copy")

# The fastest peer's time over ours, on the mixtures of kdd, narrow and paper, of index, of wide.
GOALS = {("compute", "resident"): (3, 1, 1), ("compute", "host"): (2, 1.2, 1.2),
         ("cpu", "host"): (5, 5, 1)}

# The same on the real shapes, for each key of GOALS in turn.
REAL_GOALS = {"pixels": (4, 3, 20), "patches": (1.5, 2, 5), "sift": (1, 1.5, 5),
              "fashion": (3, 2.5, 5), "embeddings": (0.3, 1, 5)}

COLUMNS = (
    Column("engine", "engine", 7),
    Column("program", "program", 10),
    Column("iterations", "iter", 4, "d"),
    Column("inertia_excess", "inertia", 8, "+.1e"),
    Column("not_nearest", "not nearest", 11, ","),
    Column("repeats", "repeats", 7),
    Column("host_ms", "host ms", 9, ".1f"),
    Column("host_spread", "spread", 6, ".0%"),
    Column("resident_ms", "resident", 8, ".2f"),
    Column("resident_spread", "spread", 6, ".0%"),
    Column("no_copy_ms", "no copy", 8, ".2f"),
    Column("host_ratio", "x host", 6, ".2f"),
    Column("resident_ratio", "x res.", 6, ".2f"),
)

RATIO_COLUMNS = (
    Column("engine", "engine", 7),
    Column("iterations", "iter", 4, "d"),
    Column("clock", "clock", 8),
    Column("ms", "ours ms", 9, ".2f"),
    Column("peer", "fastest peer", 12),
    Column("peer_ms", "peer ms", 9, ".2f"),
    Column("ratio", "ratio", 6, ".2f"),
    Column("no_copy_ratio", "no copy", 7, ".2f"),
    Column("goal", "goal", 4, "g"),
    Column("target", "target", 6),
)


def goal(dataset: data.Dataset, engine: str, clock: str, limit: int) -> Optional[float]:
    real = REAL_GOALS.get(dataset.shape.name)
    if (engine, clock) not in GOALS or limit != (REAL_ITERATIONS[0] if real else FIT_ITERATIONS):
        return None
    if real:
        return dict(zip(GOALS, real))[engine, clock]
    if dataset.kind == "uniform":
        return None if (engine, dataset.shape.name) == ("compute", "index") else 1
    return GOALS[engine, clock][{"index": 1, "wide": 2}.get(dataset.shape.name, 0)]


def measure_peer(bench: Bench, name: str, work: Workload, ours: Row,
                 warm: dict[str, peers.Peer]) -> Row:
    """`warm` keeps the peers that have been warmed up on these rows."""
    peer = warm.get(name) or peers.load(name, bench.args.threads, bench.args.torch_device)
    start = data.first_distinct(work.rows, work.dataset.shape.k)
    with peers.as_failure():
        if name not in warm:
            peer.warm_up(work.rows, start)
            warm[name] = peer
        fits = [peer.fit(work.rows, start, ours["iterations"]) for _ in range(bench.args.runs)]
    first = fits[0].clustering
    found = work.referee.judge(first)
    row = {"iterations": fits[0].iterations, "inertia": found.inertia,
           "inertia_excess": found.inertia / ours["inertia"] - 1, "not_nearest": found.not_nearest}
    if len(fits) > 1:
        same = all(np.array_equal(fit.clustering.labels, first.labels) for fit in fits[1:])
        row["repeats"] = "yes" if same else "no"
    for clock in CLOCKS:
        if getattr(fits[0], clock) is not None:
            row |= milliseconds(clock, [getattr(fit, clock) for fit in fits])
            row[f"{clock}_ratio"] = row[f"{clock}_ms"] / ours[
                "host_ms" if clock == "host" else "resident_ms"]
    return row


def race(bench: Bench, work: Workload, engine: str, limit: int,
         warm: dict[str, peers.Peer]) -> list[Row]:
    """Returns the rows for the table of ratios."""
    with bench.table.row(work.dataset, engine=engine, program="glcluster", limit=limit) as ours:
        with bench.library.context(engine) as context:
            ours.update(bench.measure(context, work, limit))
    if "ran_on" not in ours:
        return []
    rivals = [name for name in bench.args.peers
              if peers.PEERS[name].gpu == (ours["ran_on"] != "cpu")]
    theirs = []
    for name in rivals:
        with bench.table.row(work.dataset, engine=engine, program=name, limit=limit) as row:
            row.update(measure_peer(bench, name, work, ours, warm))
            theirs.append(row)
    ratios = [against_fastest(work.dataset, ours, theirs, clock)
              for clock in ("resident", "host") if theirs and f"{clock}_ms" in ours]
    for ratio in ratios:
        if len(theirs) < len(rivals) and ratio["target"] == "met":
            ratio["target"] = "open"  # the peer that failed might have been the fastest
    return ratios


def against_fastest(dataset: data.Dataset, ours: Row, theirs: list[Row], clock: str) -> Row:
    fastest = min(theirs, key=lambda row: float(row[f"{clock}_ms"]))
    ratio, wanted = fastest[f"{clock}_ratio"], goal(dataset, ours["engine"], clock, ours["limit"])
    row = {"engine": ours["engine"], "limit": ours["limit"], "iterations": ours["iterations"],
           "clock": clock, "ms": ours[f"{clock}_ms"],
           "peer": fastest["program"], "peer_ms": fastest[f"{clock}_ms"], "ratio": ratio,
           "goal": wanted, "target": wanted and verdict(ratio >= wanted)}
    if clock == "resident":
        row["no_copy_ratio"] = min(peer["no_copy_ratio"] for peer in theirs)
    return row


def run(bench: Bench) -> None:
    bench.table.section("fit", COLUMNS)
    ratios = []
    for work in bench.workloads():
        warm: dict[str, peers.Peer] = {}
        ratios += [(work.dataset, row) for engine in bench.args.engines
                   for limit in bench.limits(work)
                   for row in race(bench, work, engine, limit, warm)]
    if ratios:
        bench.table.section("ratios", RATIO_COLUMNS)
    for dataset, figures in ratios:
        with bench.table.row(dataset) as row:
            row.update(figures)
