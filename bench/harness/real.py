"""The rows of the real shapes.

They come in blocks with seeds of their own, so the threads do not change them, and a divided
shape is the beginning of the whole one.
"""

import gzip
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .checks import Rows
from .shapes import Shape

Image = NDArray[np.uint8]
Draw = Callable[[Generator, int], Rows]  # so many random rows
Sample = Callable[[Image, Generator, int], Rows]  # the same, of one photograph

BLOCK_ROWS = 25_000
LEVELS = 256
TOPICS = 5_000

# The color photographs of at least 300 x 300 that scikit-image has without a download.
PHOTOGRAPHS = ("astronaut.png", "chelsea.png", "coffee.png", "hubble_deep_field.jpg", "ihc.png",
               "motorcycle_left.png", "motorcycle_right.png", "retina.jpg", "rocket.jpg")
FASHION_FOLDER = "/usr/share/datasets/fashion-mnist"
FASHION_FILE = "train-images-idx3-ubyte.gz"
IDX_HEADER_BYTES = 16


def _squares(side: int, image: Image, random: Generator, n: int) -> Rows:
    squares = np.lib.stride_tricks.sliding_window_view(image, (side, side, 3))
    y, x = (random.integers(extent, size=n) for extent in squares.shape[:2])
    levels = squares[y, x].reshape(n, -1)
    rows: Rows = (levels + random.random(levels.shape, dtype=np.float32)) / LEVELS
    return rows


def _descriptors(image: Image, random: Generator, n: int) -> Rows:
    import cv2
    places = random.uniform((0, 0, 2), (image.shape[1] - 1, image.shape[0] - 1, 5), (n, 3))
    points = [cv2.KeyPoint(x, y, size, 0) for x, y, size in places.tolist()]
    _, levels = cv2.SIFT.create().compute(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), points)
    return np.asarray(levels, dtype=np.float32) / np.float32(LEVELS)


def _from_photographs(sample: Sample) -> Draw:
    from PIL.Image import open as open_image
    images = [np.asarray(open_image(str(files("skimage") / "data" / name)).convert("RGB"))
              for name in PHOTOGRAPHS]

    def draw(random: Generator, n: int) -> Rows:
        source = random.integers(len(images), size=n)
        parts = [sample(image, random, int((source == i).sum())) for i, image in enumerate(images)]
        rows: Rows = np.concatenate(parts)[random.permutation(n)]
        return rows

    return draw


def _embeddings(d: int) -> Draw:
    model = np.random.default_rng(0)
    topics = 0.7 * model.standard_normal((TOPICS, d), dtype=np.float32)
    rotation = np.linalg.qr(model.standard_normal((d, d)))[0]
    transform = (np.arange(1, d + 1)[:, None] ** -0.4 * rotation).astype(np.float32)

    def draw(random: Generator, n: int) -> Rows:
        rows: Rows = random.standard_normal((n, d), dtype=np.float32)
        rows += topics[random.integers(TOPICS, size=n)]
        rows = rows @ transform
        rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
        return rows

    return draw


def _fashion(shape: Shape) -> Rows:
    path = Path(os.environ.get("FASHION_MNIST", FASHION_FOLDER), FASHION_FILE)
    levels = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=IDX_HEADER_BYTES)
    images = np.random.default_rng(0).permutation(levels.reshape(-1, shape.d))
    return images[:shape.n].astype(np.float32) / np.float32(LEVELS)


def _blocks(shape: Shape, threads: int) -> Iterator[Rows]:
    if shape.name == "fashion":
        yield _fashion(shape)
        return
    samples: dict[str, Sample] = {"pixels": partial(_squares, 1), "patches": partial(_squares, 4),
                                  "sift": _descriptors}
    draw = _from_photographs(samples[shape.name]) if shape.name in samples else _embeddings(shape.d)

    def block(first: int) -> Rows:
        return draw(np.random.default_rng((1, first)), BLOCK_ROWS)[:shape.n - first]

    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(block, range(0, shape.n, BLOCK_ROWS))


def write(shape: Shape, file: BinaryIO, threads: int) -> None:
    """Writes the rows as .npy."""
    write_header: Callable[..., None] = np.lib.format.write_array_header_1_0  # NumPy 1 has no types
    write_header(file, {"descr": "<f4", "fortran_order": False, "shape": (shape.n, shape.d)})
    for block in _blocks(shape, threads):
        file.write(np.ascontiguousarray(block, dtype="<f4").data)
