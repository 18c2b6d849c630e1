"""Running the glcluster command."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Optional

from .checks import Failure

LAUNCHER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("peak.py")))
FIT_ITERATIONS = 50


@dataclass(frozen=True)
class Source:
    """An input file, and the options that read it."""
    path: Path
    options: tuple[str, ...] = ()


def fit_arguments(source: Source, k: int, engine: str, threads: int,
                  iterations: int = FIT_ITERATIONS) -> list[object]:
    """The standard fit: Lloyd from the first k distinct rows, until no label moves."""
    return ["kmeans", source.path, *source.options, "-k", k, "--engine", engine,
            "--threads", threads, "--init", "first", "--tol", 0, "--empty", "keep",
            "--max-iter", iterations, "--json"]


@dataclass(frozen=True)
class Run:
    report: dict[str, Any]  # what --json printed
    peak_bytes: int

    def seconds(self, *parts: str) -> float:
        """The sum of some entries of the report's `seconds`."""
        seconds: dict[str, float] = self.report["seconds"]
        for part in parts:
            if part not in seconds:
                raise Failure(f"the {self.report['engine']} engine reports no seconds.{part}")
        return sum(seconds[part] for part in parts)


@dataclass(frozen=True)
class Glcluster:
    binary: Path
    threads: int

    def call(self, *arguments: object, stdin: Optional[IO[bytes]] = None) -> tuple[str, int]:
        """Returns the standard output and the peak resident bytes of one run."""
        words = [str(word) for word in (self.binary, *arguments)]
        done = subprocess.run([*LAUNCHER, *words], stdin=stdin, capture_output=True, text=True)
        if done.returncode != 0:
            raise Failure(f"exit {done.returncode} from {' '.join(words)}: {done.stderr.strip()}")
        output, _, peak = done.stdout.rstrip().rpartition("\n")
        return output, int(peak)

    def fit(self, source: Source, k: int, engine: str, *options: object,
            iterations: int = FIT_ITERATIONS) -> Run:
        output, peak = self.call(*fit_arguments(source, k, engine, self.threads, iterations),
                                 *options)
        return Run(json.loads(output), peak)
