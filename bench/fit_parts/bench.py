"""What the parts share: the workloads, the peers, and glcluster's checked and timed fits."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Optional

from harness import data
from harness.checks import Rows, check_close, check_equal
from harness.command import FIT_ITERATIONS
from harness.library import Context, Library, Result
from harness.referee import Referee
from harness.shapes import REAL_SHAPES, SHAPES, Shape
from harness.table import Row, Table, spread

INERTIA_TOLERANCE = 1e-6
REAL_ITERATIONS = (25, 100)


@dataclass(frozen=True)
class Workload:
    dataset: data.Dataset
    rows: Rows
    referee: Referee


def milliseconds(name: str, seconds: Sequence[float]) -> Row:
    return {f"{name}_ms": 1000 * median(seconds), f"{name}_spread": spread(seconds)}


def verdict(met: bool) -> str:
    return "met" if met else "missed"


def check_answer(result: Result, referee: Referee) -> float:
    """Returns the inertia in float64."""
    found = referee.judge(result.clustering)
    check_equal("the count of labels that are not the nearest center", found.not_nearest, 0)
    check_close("our inertia", result.inertia, found.inertia, INERTIA_TOLERANCE)
    return found.inertia


@dataclass(frozen=True)
class Bench:
    args: argparse.Namespace
    library: Library
    table: Table
    # Each fit's first answer, as hash, inertia and iterations, and its inertia in float64.
    _answers: dict[object, tuple[object, float]] = field(default_factory=dict)

    def shapes(self) -> list[Shape]:
        return [(REAL_SHAPES | SHAPES)[name].divided(self.args.divide) for name in self.args.shapes]

    def limits(self, work: Workload) -> Sequence[int]:
        """The most iterations of each standard fit."""
        usual = REAL_ITERATIONS if work.dataset.shape.name in REAL_SHAPES else (FIT_ITERATIONS,)
        return self.args.iterations or usual

    def workload(self, shape: Shape, distribution: str) -> Workload:
        dataset, rows = data.in_memory(self.library, self.args.cache, shape, distribution)
        return Workload(dataset, rows, Referee(rows))

    def workloads(self, distributions: Optional[Sequence[str]] = None) -> Iterator[Workload]:
        for shape in self.shapes():
            kinds = distributions or self.args.distributions
            for kind in ["real"] if shape.name in REAL_SHAPES else kinds:
                yield self.workload(shape, kind)

    def checked(self, work: Workload, result: Result, iterations: int = FIT_ITERATIONS) -> float:
        """Judges the first answer to a fit. Every later one, on any engine, must equal it."""
        fit, answer = (work.dataset, iterations), (result.hash, result.inertia, result.iterations)
        if fit not in self._answers:
            self._answers[fit] = answer, check_answer(result, work.referee)
        first, inertia = self._answers[fit]
        check_equal("the hash, inertia and iterations", answer, first)
        return inertia

    def measure(self, context: Context, work: Workload, iterations: int = FIT_ITERATIONS) -> Row:
        """The standard fit, warmed up: from host memory, then again on the rows that it left."""
        k, made, first, again = work.dataset.shape.k, [], [], []
        with context.data(work.rows) as rows:
            warm_up = rows.fit(k, iterations)
        inertia = self.checked(work, warm_up, iterations)
        for _ in range(self.args.runs):
            with context.data(work.rows) as rows:
                made.append(rows.wall)
                first.append(rows.fit(k, iterations))
                if warm_up.engine != "cpu":
                    again.append(rows.fit(k, iterations))
        for result in first + again:
            self.checked(work, result, iterations)

        row = {"ran_on": warm_up.engine, "renderer": warm_up.renderer, "hash": warm_up.hash,
               "iterations": warm_up.iterations, "inertia": inertia, "not_nearest": 0,
               "repeats": "yes", "data_ms": 1000 * median(made),
               **milliseconds("host", [wall + fit.wall for wall, fit in zip(made, first)])}
        for part in warm_up.seconds:
            fits = first if part == "upload" else again or first
            row[f"{part}_ms"] = 1000 * median(fit.seconds[part] for fit in fits)
        return row | (milliseconds("resident", [fit.wall for fit in again]) if again else {})
