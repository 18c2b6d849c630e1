"""Judges every label of a clustering in float64: on the GPU where PyTorch has CUDA."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from .checks import BLOCK_VALUES, Clustering, Failure, Rows

GPU_BLOCK_VALUES = 1 << 27


@cache
def has_cuda() -> bool:
    if not find_spec("torch"):
        return False
    import torch
    return bool(torch.cuda.is_available())


@dataclass(frozen=True)
class Verdict:
    inertia: float
    not_nearest: int  # rows with a center nearer than their own, by more than float32 can blur


class Referee:
    """Its arithmetic is spelled so that it runs on NumPy's arrays and PyTorch's tensors alike."""

    def __init__(self, rows: Rows, device: str = "") -> None:
        self._device = device or ("cuda" if has_cuda() else "")
        self._rows = self._put(rows)
        # A distance by the rule has d / 4 + 5 roundings of half an epsilon, and two are compared.
        self._slack = 1 + (rows.shape[1] / 4 + 6) * float(np.finfo(np.float32).eps)

    def _put(self, array: Any) -> Any:
        if not self._device:
            return array
        import torch
        return torch.from_numpy(array).to(self._device)

    def judge(self, clustering: Clustering) -> Verdict:
        k = len(clustering.centers)
        if not np.isfinite(clustering.centers).all():
            raise Failure("a center is not finite")
        if clustering.labels.min() < 0 or clustering.labels.max() >= k:
            raise Failure("a label names no center")
        centers, labels = self._put(clustering.centers), self._put(clustering.labels)
        half_norms = (centers * centers).sum(1) / 2
        values = GPU_BLOCK_VALUES if self._device else BLOCK_VALUES
        step = max(1, values // max(centers.shape))
        inertia, not_nearest = 0.0, 0
        for first in range(0, len(labels), step):
            block = self._rows[first:first + step]
            rows = block.double() if self._device else block.astype(np.float64)
            nearest = (half_norms - rows @ centers.T).argmin(1)
            own = ((rows - centers[labels[first:first + step]]) ** 2).sum(1)
            least = ((rows - centers[nearest]) ** 2).sum(1)
            inertia += float(own.sum())
            not_nearest += int((own > least * self._slack).sum())
        return Verdict(inertia, not_nearest)
