"""Checks of answers. No figure is shown for an answer that fails one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]

BLOCK_VALUES = 1 << 18  # float64 temporaries of this size stay in the cache


class Failure(Exception):
    """A run failed or gave a wrong answer."""


@dataclass(frozen=True)
class Clustering:
    labels: NDArray[np.int32]
    centers: NDArray[np.float64]

    def inertia(self, rows: Rows) -> float:
        """Recomputed in float64, so that no program is judged by its own arithmetic."""
        step = max(1, BLOCK_VALUES // rows.shape[1])
        total = 0.0
        for first in range(0, len(rows), step):
            block = slice(first, first + step)
            total += float(np.square(rows[block] - self.centers[self.labels[block]]).sum())
        return total


def check_close(what: str, found: float, expected: float, tolerance: float) -> None:
    if not abs(found - expected) <= tolerance * abs(expected):  # NaN fails
        raise Failure(f"{what} is {found:.9g}, expected {expected:.9g} within {tolerance:g}")


def check_equal(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise Failure(f"{what} is {found}, expected {expected}")
