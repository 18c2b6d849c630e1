"""flash-kmeans, whose Triton kernels run on tensor cores."""

import flash_kmeans
import torch
# Not the package's own name for it, which falls back to plain PyTorch when an import fails.
from flash_kmeans.kmeans_triton_impl import batch_kmeans_Euclid

from ..checks import Rows
from .torch_loop import Tensor, TorchLoop

TRIAL_ITERATIONS = 5


class FlashKmeans(TorchLoop):
    """With its own choice of tiles, on rows as they are or padded: whichever is faster."""

    def __init__(self, device: str, precision: str) -> None:
        super().__init__(device)
        self._type = getattr(torch, precision)
        self._padding = 0

    def describe(self) -> str:
        return f"flash-kmeans {flash_kmeans.__version__}, {super().describe()}"

    def upload(self, rows: Rows) -> Tensor:
        points = super().upload(rows).to(self._type)
        return torch.nn.functional.pad(points, (0, self._padding)) if self._padding else points

    def lloyd(self, rows: Tensor, centers: Tensor, iterations: int) -> tuple[Tensor, Tensor]:
        labels, centers, _ = batch_kmeans_Euclid(rows[None], len(centers), max_iters=iterations,
                                                 tol=0.0, init_centroids=centers[None])
        return labels[0], centers[0]

    def warm_up(self, rows: Rows, start: Rows) -> None:
        d = rows.shape[1]
        seconds = {}
        for padding in {0, max(16, 1 << (d - 1).bit_length()) - d}:
            self._padding = padding
            super().warm_up(rows, start)
            seconds[padding] = self.fit(rows, start, TRIAL_ITERATIONS).no_copy or 0.0
        self._padding = min(seconds, key=seconds.__getitem__)
