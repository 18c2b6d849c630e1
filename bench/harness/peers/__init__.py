"""Other programs' k-means, each at its best settings. A peer is imported only when asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Optional, Protocol

from ..checks import Clustering, Failure, Rows

WARM_UP_ITERATIONS = 2


@dataclass(frozen=True)
class PeerFit:
    clustering: Clustering
    iterations: int
    host: float  # seconds from rows in host memory to labels in host memory
    resident: Optional[float] = None  # from rows on the GPU to labels in host memory
    no_copy: Optional[float] = None  # from rows on the GPU to labels on the GPU


class Peer(Protocol):
    def describe(self) -> str:
        """Its version and settings."""

    def warm_up(self, rows: Rows, start: Rows) -> None:
        """Does what only a first fit of this shape would pay for."""

    def fit(self, rows: Rows, start: Rows, iterations: int) -> PeerFit:
        """Lloyd's algorithm on all rows, for at most `iterations`."""


@dataclass(frozen=True)
class Entry:
    package: str  # what must be installed
    module: str
    maker: str  # a class of that module, which takes the threads or the device, then `variant`
    variant: tuple[str, ...] = ()
    gpu: bool = False


PEERS = {
    "flash-fp16": Entry("flash_kmeans", "flash", "FlashKmeans", ("float16",), gpu=True),
    "flash-fp32": Entry("flash_kmeans", "flash", "FlashKmeans", ("float32",), gpu=True),
    "torch": Entry("torch", "torch_loop", "TorchLoop", gpu=True),
    "lloyd": Entry("sklearn", "scikit", "ScikitLearn", ("lloyd",)),
    "elkan": Entry("sklearn", "scikit", "ScikitLearn", ("elkan",)),
    "faiss": Entry("faiss", "faiss_cpu", "Faiss"),
    "intelex": Entry("sklearnex", "intelex", "Intelex"),
}


@contextmanager
def as_failure() -> Iterator[None]:
    """A peer may raise anything, and that must not end the run."""
    try:
        yield
    except Exception as error:
        raise Failure(f"{type(error).__name__}: {error}") from error


def installed(name: str) -> bool:
    return find_spec(PEERS[name].package) is not None


def load(name: str, threads: int, device: str) -> Peer:
    entry = PEERS[name]
    with as_failure():
        maker = getattr(import_module(f".{entry.module}", __name__), entry.maker)
        peer: Peer = maker(device if entry.gpu else threads, *entry.variant)
    return peer
