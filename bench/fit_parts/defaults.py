"""Both sides' default fit, from k-means++: its time, and its inertia over many seeds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import sqrt
from statistics import mean, variance

from harness import data, peers
from harness.referee import Referee
from harness.table import Column, Row

from .bench import Bench, Workload, check_answer, verdict

SPEEDUP_GOAL = 3
STANDARD_ERRORS = 3

TIME_COLUMNS = (
    Column("engine", "engine", 7), Column("iterations", "iter", 5, ".1f"),
    Column("peer_iterations", "peer", 5, ".1f"), Column("inertia_excess", "inertia", 8, "+.2%"),
    Column("ms", "ours ms", 9, ".1f"), Column("peer_ms", "peer ms", 9, ".1f"),
    Column("ratio", "ratio", 7, ".2f"), Column("target", "target", 6),
)

INERTIA_COLUMNS = (
    Column("engine", "engine", 7), Column("seeds", "seeds", 5, "d"),
    Column("inertia", "our mean", 12, ".7g"), Column("peer_inertia", "peer mean", 12, ".7g"),
    Column("inertia_excess", "excess", 8, "+.2%"), Column("errors", "std. errors", 11, "+.2f"),
    Column("ratio", "x time", 7, ".2f"), Column("target", "target", 6),
)


@dataclass(frozen=True)
class Fit:
    seconds: float
    iterations: int
    inertia: float


def our_fits(bench: Bench, work: Workload, engine: str, seeds: int) -> list[Fit]:
    fits = []
    with bench.library.context(engine) as context:
        for seed in (0, *range(seeds)):  # the first warms up
            with context.data(work.rows) as rows:
                result = rows.run("kmeans", k=work.dataset.shape.k, seed=seed)
            fits.append(Fit(rows.wall + result.wall, result.iterations,
                            check_answer(result, work.referee)))
    return fits[1:]


def their_fits(bench: Bench, work: Workload, seeds: int) -> list[Fit]:
    k = work.dataset.shape.k
    with peers.as_failure():
        from harness.peers.scikit import ScikitLearn
        peer = ScikitLearn(bench.args.threads)
        peer.warm_up(work.rows, data.first_distinct(work.rows, k))
        fits = [peer.default_fit(work.rows, k, seed) for seed in range(seeds)]
    return [Fit(fit.host, fit.iterations, work.referee.judge(fit.clustering).inertia)
            for fit in fits]


def means(fits: list[Fit], prefix: str = "") -> Row:
    return {f"{prefix}ms": 1000 * mean(fit.seconds for fit in fits),
            f"{prefix}iterations": mean(fit.iterations for fit in fits),
            f"{prefix}inertia": mean(fit.inertia for fit in fits),
            f"{prefix}inertias": [fit.inertia for fit in fits]}


def compare(bench: Bench, work: Workload, seeds: int, judge: Callable[[Row], Row]) -> None:
    theirs: Row = {}
    for engine in bench.args.engines:
        with bench.table.row(work.dataset, engine=engine, seeds=seeds) as row:
            row.update(means(our_fits(bench, work, engine, seeds)))
            if "lloyd" in bench.args.peers:
                theirs = theirs or means(their_fits(bench, work, seeds), "peer_")
                row.update(theirs, ratio=theirs["peer_ms"] / row["ms"],
                           inertia_excess=row["inertia"] / theirs["peer_inertia"] - 1)
                row.update(judge(row))


def judge_inertia(row: Row) -> Row:
    """By the standard error of the difference of two independent means."""
    error = sqrt((variance(row["inertias"]) + variance(row["peer_inertias"])) / row["seeds"])
    excess = row["inertia"] - row["peer_inertia"]
    return {"errors": excess / error if error else None,
            "target": verdict(excess <= STANDARD_ERRORS * error)}


def speed(bench: Bench) -> None:
    bench.table.section("default", TIME_COLUMNS)
    for work in bench.workloads(["mixture"]):
        compare(bench, work, bench.args.runs,
                lambda row: {"target": verdict(row["ratio"] >= SPEEDUP_GOAL)})


def quality(bench: Bench) -> None:
    bench.table.section("seeds", INERTIA_COLUMNS)
    for whole in bench.workloads(["mixture"]):
        # Rows from all over, since the real ones are in order of time.
        rows = whole.rows[::max(1, len(whole.rows) // bench.args.seed_rows)]
        rows = rows[:bench.args.seed_rows].copy()
        dataset = replace(whole.dataset, shape=replace(whole.dataset.shape, n=len(rows)))
        compare(bench, Workload(dataset, rows, Referee(rows)), bench.args.seeds, judge_inertia)
