"""glcluster without peers: where a fit's time goes, how it grows, and how it starts."""

import json
import subprocess
import time
from dataclasses import replace
from itertools import product
from statistics import median

from harness import data
from harness.checks import Failure, check_equal
from harness.command import Glcluster, fit_arguments
from harness.library import SECONDS
from harness.referee import Referee
from harness.shapes import REAL_SHAPES
from harness.table import Column, Row

from .bench import Bench, Workload, check_answer, milliseconds, verdict

GROWTH_LIMIT = 12  # for ten times the rows, of which the fewer may fit in a cache
COLD_PARTS = ("read", "setup", "upload", "fit", "total")

# For k-means++ on compute, on an H100: a fifth of what release 1.0.0 took.
START_GOALS_MS = {"pixels": 134 / 5, "patches": 185 / 5, "sift": 908 / 5, "fashion": 140 / 5,
                  "embeddings": 4515 / 5}

ENGINE, ITERATIONS = Column("engine", "engine", 7), Column("iterations", "iter", 4, "d")

PROFILE_COLUMNS = (
    ENGINE, Column("prune", "prune", 5), ITERATIONS, Column("hash", "hash", 16),
    Column("host_ms", "host ms", 9, ".2f"), Column("resident_ms", "resident", 8, ".2f"),
    *(Column(f"{part}_ms", part, 8, ".2f") for part in ("data", *SECONDS)),
    Column("gain", "gain", 6, ".2f"),
)

LINEAR_COLUMNS = (
    ENGINE, ITERATIONS, Column("tenth_ms", "n/10 ms", 9, ".2f"),
    Column("host_ms", "n ms", 9, ".2f"), Column("growth", "growth", 6, ".2f"),
    Column("resident_growth", "resident", 8, ".2f"), Column("target", "target", 6),
)

START_COLUMNS = (
    ENGINE, ITERATIONS, Column("hash", "hash", 16), Column("host_ms", "host ms", 9, ".1f"),
    Column("host_spread", "spread", 6, ".0%"), Column("start_ms", "start ms", 9, ".1f"),
    Column("start_spread", "spread", 6, ".0%"), Column("goal", "goal", 5, ".0f"),
    Column("target", "target", 6),
)

COLD_COLUMNS = (
    ENGINE, ITERATIONS, Column("first_ms", "first ms", 9, ".0f"),
    Column("wall_ms", "later ms", 9, ".0f"), Column("wall_spread", "spread", 6, ".0%"),
    *(Column(f"{part}_ms", part, 8, ".1f") for part in COLD_PARTS),
)


def profile(bench: Bench) -> None:
    bench.table.section("profile", PROFILE_COLUMNS)
    for work in bench.workloads():
        for engine, limit in product(bench.args.engines, bench.limits(work)):
            plain_ms = None
            for prune in sorted(bench.args.prune):  # off first
                with bench.table.row(work.dataset, engine=engine, prune=prune, limit=limit) as row:
                    with bench.library.context(engine, prune == "on") as context:
                        row.update(bench.measure(context, work, limit))
                    if prune == "off":
                        plain_ms = row["fit_ms"]
                    elif plain_ms:
                        row["gain"] = plain_ms / row["fit_ms"]


def growth(bench: Bench, engine: str, tenth: Workload, whole: Workload) -> Row:
    """Both sizes stop at the iteration where the first of them converges."""
    iterations = []
    with bench.library.context(engine) as context:
        for work in (tenth, whole):
            with context.data(work.rows) as rows:
                iterations.append(rows.fit(work.dataset.shape.k).iterations)
        small, large = (bench.measure(context, work, min(iterations)) for work in (tenth, whole))
    row = large | {"tenth_ms": small["host_ms"], "growth": large["host_ms"] / small["host_ms"]}
    if "resident_ms" in large and "resident_ms" in small:
        row["resident_growth"] = large["resident_ms"] / small["resident_ms"]
    return row | {"target": verdict(max(row["growth"], row.get("resident_growth", 0))
                                    <= GROWTH_LIMIT)}


def linear(bench: Bench) -> None:
    bench.table.section("linear", LINEAR_COLUMNS)
    for whole in bench.workloads():
        shape = replace(whole.dataset.shape, n=whole.dataset.shape.n // 10)
        rows = whole.rows[:shape.n]
        tenth = Workload(replace(whole.dataset, shape=shape), rows, Referee(rows))
        for engine in bench.args.engines:
            with bench.table.row(whole.dataset, engine=engine) as row:
                row.update(growth(bench, engine, tenth, whole))


def default_fit(bench: Bench, work: Workload, engine: str) -> Row:
    shape, fits, walls = work.dataset.shape, [], []
    with bench.library.context(engine) as context:
        for _ in range(1 + bench.args.runs):  # the first warms up
            with context.data(work.rows) as rows:
                fits.append(rows.run("kmeans", k=shape.k))
            walls.append(rows.wall + fits[-1].wall)
    first = fits[0]
    for fit in fits[1:]:
        check_equal("the hash", fit.hash, first.hash)
    row: Row = {"renderer": first.renderer, "hash": first.hash, "iterations": first.iterations,
                "inertia": check_answer(first, work.referee), **milliseconds("host", walls[1:]),
                **milliseconds("start", [fit.seconds["init"] for fit in fits[1:]])}
    if engine == "compute" and "H100" in first.renderer and shape in REAL_SHAPES.values():
        goal = START_GOALS_MS[shape.name]
        return row | {"goal": goal, "target": verdict(row["start_ms"] <= goal)}
    return row


def start(bench: Bench) -> None:
    bench.table.section("start", START_COLUMNS)
    for work in bench.workloads(["mixture"]):
        for engine in bench.args.engines:
            with bench.table.row(work.dataset, engine=engine) as row:
                row.update(default_fit(bench, work, engine))


def whole_command(bench: Bench, dataset: data.Dataset, engine: str) -> Row:
    arguments = fit_arguments(dataset.source(), dataset.shape.k, engine, bench.args.threads)
    walls, reports = [], []
    for _ in range(1 + bench.args.runs):
        began = time.perf_counter()
        done = subprocess.run([bench.args.binary, *map(str, arguments)], capture_output=True,
                              text=True)
        walls.append(time.perf_counter() - began)
        if done.returncode != 0:
            raise Failure(f"exit {done.returncode}: {done.stderr.strip()}")
        reports.append(json.loads(done.stdout))

    rows = dataset.load()
    with bench.library.context(engine) as context, context.data(rows) as loaded:
        result = loaded.fit(dataset.shape.k)
    bench.checked(Workload(dataset, rows, Referee(rows)), result)
    for report in reports:
        check_equal("the command's hash", report["hash"], result.hash)
    return {"renderer": reports[0]["renderer"], "hash": result.hash, "first_ms": 1000 * walls[0],
            "iterations": result.iterations, **milliseconds("wall", walls[1:]),
            **{f"{part}_ms": 1000 * median(report["seconds"][part] for report in reports[1:])
               for part in COLD_PARTS}}


def cold(bench: Bench) -> None:
    bench.table.section("cold", COLD_COLUMNS)
    glcluster = Glcluster(bench.args.binary, bench.args.threads)
    for shape in bench.shapes():
        dataset = data.prepare(glcluster, bench.args.cache, shape)
        for engine in bench.args.engines:
            with bench.table.row(dataset, engine=engine) as row:
                row.update(whole_command(bench, dataset, engine))
