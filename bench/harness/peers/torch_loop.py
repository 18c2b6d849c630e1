"""A plain PyTorch loop, and the timing that all peers on PyTorch share."""

import time
from typing import Any

import torch

from ..checks import Clustering, Rows
from . import WARM_UP_ITERATIONS, PeerFit

Tensor = Any

BLOCK_SCORES = 1 << 28


class TorchLoop:
    """Float32 without TF32: a matrix product, argmin and index_add_."""

    def __init__(self, device: str) -> None:
        torch.set_float32_matmul_precision("highest")
        self._device = torch.device(device)

    def describe(self) -> str:
        where = torch.cuda.get_device_name() if self._device.type == "cuda" else self._device
        return f"PyTorch {torch.__version__} on {where}"

    def upload(self, rows: Rows) -> Tensor:
        return torch.from_numpy(rows).to(self._device)

    def lloyd(self, rows: Tensor, centers: Tensor, iterations: int) -> tuple[Tensor, Tensor]:
        """The last iteration's labels, and the centers that it made from them."""
        blocks = rows.split(max(1, BLOCK_SCORES // len(centers)))
        for _ in range(iterations):
            norms = centers.square().sum(1)
            labels = torch.cat([torch.addmm(norms, block, centers.T, alpha=-2).argmin(1)
                                for block in blocks])
            sums = torch.zeros_like(centers).index_add_(0, labels, rows)
            sizes = torch.bincount(labels, minlength=len(centers))[:, None]
            centers = torch.where(sizes > 0, sums / sizes, centers)
        return labels, centers

    def warm_up(self, rows: Rows, start: Rows) -> None:
        self.fit(rows, start, WARM_UP_ITERATIONS)

    def fit(self, rows: Rows, start: Rows, iterations: int) -> PeerFit:
        began = self._now()
        points, centers = self.upload(rows), self.upload(start)
        uploaded = self._now()
        labels, centers = self.lloyd(points, centers, iterations)
        fitted = self._now()
        labels.int().to("cpu", non_blocking=True)  # into pinned memory, the quickest way
        ended = self._now()
        # Those labels are one update old. The peer is judged on its labels for the centers that it
        # returned, and gets that step for free.
        labels, _ = self.lloyd(points, centers, 1)
        clustering = Clustering(labels.int().cpu().numpy(),
                                centers[:, :rows.shape[1]].double().contiguous().cpu().numpy())
        return PeerFit(clustering, iterations, ended - began, ended - uploaded, fitted - uploaded)

    def _now(self) -> float:
        if self._device.type == "cuda":
            torch.cuda.synchronize()
        return time.perf_counter()
