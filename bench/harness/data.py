"""The benchmarks' rows, made once and kept in a cache folder."""

import gzip
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Optional

import numpy as np

from . import real
from .checks import Rows
from .command import Glcluster, Source
from .library import Library
from .options import usable_cores
from .shapes import REAL_SHAPES, Shape

FORMATS = ("npy", "csv", "csv.gz")
KDD_FILE = "streams/kddcup.data_10_percent.gz"
KDD_CONTINUOUS = (1, 5, 6, *range(8, 12), *range(13, 21), *range(23, 42))
TEXT_BLOCK_VALUES = 1 << 20


def real_kdd() -> Optional[Path]:
    folder = os.environ.get("GLC_DATA")
    return Path(folder, KDD_FILE) if folder and Path(folder, KDD_FILE).is_file() else None


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Opens a file that gets its name only once it is complete."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def first_distinct(rows: Rows, k: int) -> Rows:
    """The start that `--init first` takes."""
    distinct: dict[tuple[float, ...], None] = {}
    for row in rows:
        distinct[tuple(row)] = None
        if len(distinct) == k:
            break
    return np.array(list(distinct), dtype=np.float32)


@dataclass(frozen=True)
class Dataset:
    shape: Shape
    kind: str  # "real", or the distribution of synthetic rows
    npy: Path

    def load(self) -> Rows:
        rows: Rows = np.load(self.npy)
        return rows

    def source(self, file_format: str = "npy") -> Source:
        if file_format == "npy":
            return Source(self.npy)
        path = self.npy.with_suffix(f".{file_format}")
        kdd = real_kdd()
        if (self.shape.name, self.kind) == ("kdd", "real") and kdd:
            return _kdd_text(kdd, path)
        if not path.exists():
            _write_text(np.load(self.npy, mmap_mode="r"), path)
        return Source(path)


def _dataset(cache: Path, shape: Shape, distribution: str) -> Dataset:
    """Real rows are cached here. KDD's, where GLC_DATA has them, replace kdd's mixture."""
    kdd = real_kdd() if (shape.name, distribution) == ("kdd", "mixture") else None
    kind = "real" if kdd or shape.name in REAL_SHAPES else distribution
    path = cache / f"{shape.name}-{kind}-{shape.n}x{shape.d}-k{shape.k}.npy"
    if kind == "real" and not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        if kdd:
            _write_kdd(kdd, path)
        else:
            _write_real(shape, path)
    return Dataset(shape, kind, path)


def prepare(glcluster: Glcluster, cache: Path, shape: Shape,
            distribution: str = "mixture") -> Dataset:
    """The rows of a shape, in a file."""
    dataset = _dataset(cache, shape, distribution)
    if not dataset.npy.exists():
        cache.mkdir(parents=True, exist_ok=True)
        glcluster.call("generate", "-n", shape.n, "-d", shape.d, "-k", shape.k,
                       "--distribution", distribution, "--seed", 0, "-o", dataset.npy)
    return dataset


def in_memory(library: Library, cache: Path, shape: Shape,
              distribution: str) -> tuple[Dataset, Rows]:
    """The same rows as `prepare` gives, with no file for synthetic ones."""
    dataset = _dataset(cache, shape, distribution)
    if dataset.kind == "real":
        return dataset, dataset.load()
    return dataset, library.generate(shape, distribution)


def _write_real(shape: Shape, path: Path) -> None:
    try:
        with whole_file(path) as file:
            real.write(shape, file, usable_cores())
    except (ImportError, OSError) as error:
        raise SystemExit(f"cannot make {shape.name}: {error}; "
                         "bench/README.md says what the real shapes need") from error


def _write_kdd(kdd: Path, path: Path) -> None:
    rows = np.loadtxt(kdd, delimiter=",", usecols=[column - 1 for column in KDD_CONTINUOUS])
    spread = rows.std(axis=0)
    spread[spread == 0] = 1
    with whole_file(path) as file:
        np.save(file, ((rows - rows.mean(axis=0)) / spread).astype(np.float32))


def _kdd_text(kdd: Path, path: Path) -> Source:
    """The published file, unpacked to `path` unless that ends in .gz."""
    options = ("--columns", ",".join(map(str, KDD_CONTINUOUS)), "--scale", "zscore")
    if path.suffix == ".gz":
        return Source(kdd, options)
    if not path.exists():
        with whole_file(path) as file:
            file.write(gzip.decompress(kdd.read_bytes()))
    return Source(path, options)


def _write_text(rows: Rows, path: Path) -> None:
    """A table of the same shape that repeats its first rows: printing them all takes minutes."""
    def encode(block: Rows) -> bytes:
        text = io.BytesIO()
        np.savetxt(text, block, fmt="%.4f", delimiter=",")
        return gzip.compress(text.getvalue(), 1) if path.suffix == ".gz" else text.getvalue()

    block_rows = max(1, TEXT_BLOCK_VALUES // rows.shape[1])
    repeats, rest = divmod(len(rows), block_rows)
    with whole_file(path) as file:
        file.writelines([encode(rows[:block_rows])] * repeats + [encode(rows[:rest])])
