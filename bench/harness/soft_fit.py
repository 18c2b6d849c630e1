"""What the benchmarks of fuzzy c-means and mixtures share: repeated fits, checked by a peer's."""

from statistics import median
from typing import Callable

import numpy as np
from numpy.typing import NDArray

from .checks import Failure, Rows, check_equal
from .library import Data, Library, Result
from .table import Column, Row, spread

TARGETS = {"cpu": 2, "compute": 20, "raster": None}  # times the peer; compute's is for a GPU
TOLERANCE = 1e-4  # of a center, in its column's standard deviations

TIME_COLUMNS = (
    Column("seconds", "seconds", 8, ".4f"),
    Column("spread", "spread", 6, ".0%"),
    Column("peer_seconds", "peer s", 7, ".3f"),
    Column("speedup", "speedup", 7, ".1f"),
    Column("target", "target", 6, "d"),
    Column("error", "error", 8, ".1e"),
)


def time_fits(library: Library, engine: str, rows: Rows, fit: Callable[[Data], Result],
              iterations: int, runs: int, expected: NDArray[np.float64],
              start_apart: bool = False) -> Row:
    """Each run makes its data set, uploads it, iterates and labels. One more compiles shaders."""
    seconds, hashes = [], set()
    with library.context(engine) as context:
        for _ in range(1 + runs):
            with context.data(rows) as loaded:
                result = fit(loaded)
            apart = {"start_seconds": result.seconds["init"]} if start_apart else {}
            seconds.append(loaded.wall + result.wall - sum(apart.values()))
            hashes.add(result.hash)
    check_equal("the number of different results", len(hashes), 1)
    check_equal("the iterations", result.iterations, iterations)
    error = float(np.max(np.abs(result.clustering.centers - expected) / rows.std(axis=0)))
    if not error <= TOLERANCE:
        raise Failure(f"a center is {error:.1e} standard deviations from the peer's")
    return {"renderer": result.renderer, "seconds": median(seconds[1:]),
            "spread": spread(seconds[1:]), "error": error, **apart}
