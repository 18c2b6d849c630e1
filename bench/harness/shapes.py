"""The sizes of the standard workloads."""

from dataclasses import dataclass, replace

DISTRIBUTIONS = ("mixture", "uniform")


@dataclass(frozen=True)
class Shape:
    name: str
    n: int
    d: int
    k: int

    def divided(self, divisor: int) -> "Shape":
        """The shape for a small machine. Fewer than a million rows are small already."""
        if self.n < 1_000_000:
            return self
        return replace(self, n=max(self.n // divisor, self.k))


SHAPES = {shape.name: shape for shape in (
    Shape("kdd", 494_021, 34, 23),
    Shape("narrow", 10_000_000, 8, 32),
    Shape("paper", 10_000_000, 28, 128),
    Shape("wide", 16_384, 2_048, 128),
    Shape("index", 1_000_000, 128, 1_024),
)}

REAL_SHAPES = {shape.name: shape for shape in (
    Shape("pixels", 8_000_000, 3, 256),
    Shape("patches", 2_000_000, 48, 256),
    Shape("sift", 1_000_000, 128, 1_024),
    Shape("fashion", 60_000, 784, 256),
    Shape("embeddings", 1_000_000, 768, 1_024),
)}
