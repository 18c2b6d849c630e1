#!/usr/bin/env python3
"""Measures `glcluster documents`: its topics and speed against scikit-learn's, and its memory."""

import argparse
import csv
import gzip
import json
import os
import shutil
import statistics
import sys
import tarfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from threadpoolctl import threadpool_limits

from harness import data, options
from harness.checks import Failure, check_equal
from harness.command import Glcluster, Run
from harness.shapes import Shape
from harness.table import Column, Row, Table, spread

RESTARTS = 10
COPIES = 10
NMI_TARGETS = {"bbc": 0.85, "10kgnad": 0.34}
MEMORY_TARGET = 2e9
WIDE = Shape("wide", 100_000, 100_000, 20)
WIDE_WORDS = 150  # in each document

TARGET = Column("target", "target", 6)
ENGINE = Column("engine", "engine", 7)
COLUMNS = {
    "quality": (Column("weighting", "weighting", 9), Column("nmi", "NMI", 5, ".3f"),
                Column("least", "least", 5, ".3f"), Column("most", "most", 5, ".3f"),
                Column("peer_nmi", "sklearn", 7, ".3f"), TARGET),
    "speed": (ENGINE, Column("seconds", "seconds", 7, ".3f"), Column("spread", "spread", 6, ".0%"),
              Column("peer_seconds", "sklearn", 7, ".3f"), Column("ratio", "ratio", 5, ".1f"),
              TARGET),
    "linear": (ENGINE, Column("seconds", "seconds", 7, ".3f"), Column("once", "once", 6, ".3f"),
               Column("ratio", "ratio", 5, ".1f"), Column("read_ratio", "reading", 7, ".1f"),
               Column("step_ratio", "a step", 6, ".1f"), TARGET),
    "memory": (ENGINE, Column("terms", "terms", 7, ","), Column("nonzeros", "non-zeros", 10, ","),
               Column("nmi", "NMI", 5, ".3f"), Column("seconds", "seconds", 7, ".1f"),
               Column("peak_mb", "peak MB", 7, ".0f"), TARGET),
}


@dataclass(frozen=True)
class Corpus:
    name: str
    path: Path
    k: int
    classes: list[str]

    def dataset(self, kind: str = "real") -> data.Dataset:
        return data.Dataset(Shape(self.name, len(self.classes), 0, self.k), kind, self.path)


def shared_file(name: str) -> Path:
    path = Path(os.environ.get("GLC_DATA", ""), "text", name)
    if not path.is_file():
        sys.exit(f"set GLC_DATA to a folder that holds text/{name}, or ask for --parts memory")
    return path


def articles(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/*.txt"), key=str)


def bbc(cache: Path, copies: int = 1) -> Corpus:
    folder = cache / f"bbc-{copies}"
    if not folder.is_dir():
        partial = cache / f"{folder.name}.part"
        shutil.rmtree(partial, ignore_errors=True)
        with tarfile.open(shared_file("bbc.tar.gz")) as archive:
            for member in archive:
                name = Path(member.name)
                file = archive.extractfile(member) if name.suffix == ".txt" else None
                if file is None:
                    continue
                text = file.read()
                (partial / name.parent.name).mkdir(parents=True, exist_ok=True)
                for copy in range(copies):
                    (partial / name.parent.name / f"{copy}-{name.name}").write_bytes(text)
        partial.rename(folder)
    return Corpus("bbc", folder, 5, [path.parent.name for path in articles(folder)])


def german() -> Corpus:
    path = shared_file("10kgnad-test.csv.gz")
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        classes = [row[0] for row in csv.reader(file, delimiter=";", quotechar="'")]
    return Corpus("10kgnad", path, 9, classes)


def wide(cache: Path) -> Corpus:
    """Half of a document's words are any of the terms, and half are from 500 of its topic's."""
    path = cache / "documents-wide.txt"
    topics = np.arange(WIDE.n) % WIDE.k
    if not path.is_file():
        generator = np.random.default_rng(0)
        words = np.array([f"w{term}" for term in range(WIDE.d)])
        with data.whole_file(path) as file:
            for topic in topics:
                common = generator.integers(WIDE.d, size=WIDE_WORDS // 2)
                own = 500 * topic + generator.integers(500, size=WIDE_WORDS // 2)
                terms = np.concatenate([common, own])
                file.write(" ".join(words[terms].tolist()).encode() + b"\n")
    return Corpus("wide", path, WIDE.k, [str(topic) for topic in topics])


@dataclass(frozen=True)
class Outcome:
    seconds: float
    nmi: float


def nmi(corpus: Corpus, labels: Any) -> float:
    check_equal("the number of labels", len(labels), len(corpus.classes))
    return float(normalized_mutual_info_score(corpus.classes, labels))


def ours(args: argparse.Namespace, corpus: Corpus, seed: int, *more: object) -> tuple[Outcome, Run]:
    """The whole process is timed, with the launcher that measures its memory."""
    labels = args.cache / "documents-labels.npy"
    start = time.perf_counter()
    output, peak = Glcluster(args.binary, args.threads).call(
        "documents", corpus.path, "-k", corpus.k, "--restarts", RESTARTS, "--seed", seed,
        "--threads", args.threads, "--labels", labels, "--json", *more)
    seconds = time.perf_counter() - start
    return Outcome(seconds, nmi(corpus, np.load(labels))), Run(json.loads(output), peak)


def peer(args: argparse.Namespace, corpus: Corpus, seed: int) -> Outcome:
    """Python is running and has imported everything, which the time leaves out."""
    with threadpool_limits(args.threads):
        start = time.perf_counter()
        texts = [path.read_text(encoding="utf-8") for path in articles(corpus.path)]
        vectors = TfidfVectorizer(stop_words="english", min_df=2, max_df=0.9, sublinear_tf=True,
                                  dtype=np.float32).fit_transform(texts)
        labels = KMeans(corpus.k, n_init=RESTARTS, random_state=seed).fit(vectors).labels_
        seconds = time.perf_counter() - start
    return Outcome(seconds, nmi(corpus, labels))


def verdict(met: bool) -> str:
    return "met" if met else "missed"


def named(run: Run) -> Row:
    return {"engine": run.report["engine"], "renderer": run.report["renderer"]}


def require_topics(outcome: Outcome) -> None:
    if not outcome.nmi > 0.7:
        raise Failure(f"the NMI is {outcome.nmi:.3f}, so the topics were not found")


def quality(args: argparse.Namespace, table: Table) -> None:
    for corpus in (bbc(args.cache), german()):
        rival = None
        if corpus.name == "bbc":  # scikit-learn has no German stop words
            rival = statistics.median(peer(args, corpus, seed).nmi for seed in range(args.runs))
        for weighting in ("sublinear", "tfidf"):
            with table.row(corpus.dataset(), weighting=weighting) as row:
                scores = [ours(args, corpus, seed, "--weighting", weighting)[0].nmi
                          for seed in range(args.runs)]
                median = statistics.median(scores)
                bar = max(NMI_TARGETS[corpus.name], (rival or 0) - 0.02)
                row.update(nmi=median, least=min(scores), most=max(scores), peer_nmi=rival,
                           target=verdict(median >= bar))


def speed(args: argparse.Namespace, table: Table) -> None:
    corpus = bbc(args.cache)
    with table.row(corpus.dataset()) as row:
        peer(args, corpus, 0)  # warms its libraries, and the page cache
        own, rival = [], []
        for seed in range(args.runs):
            outcome, run = ours(args, corpus, seed)
            require_topics(outcome)
            own.append(outcome.seconds)
            rival.append(peer(args, corpus, seed).seconds)
        ratio = statistics.median(rival) / statistics.median(own)
        row.update(named(run), seconds=statistics.median(own), spread=spread(own),
                   peer_seconds=statistics.median(rival), ratio=ratio, target=verdict(ratio >= 3))


def median_times(args: argparse.Namespace, copies: int) -> tuple[list[float], Run]:
    """Of the whole job, of reading, and of one iteration. The vocabulary is that of one copy."""
    corpus = bbc(args.cache, copies)
    times = []
    for seed in range(args.runs):
        outcome, run = ours(args, corpus, seed, "--min-df", 2 * copies)
        require_topics(outcome)
        times.append((outcome.seconds, run.seconds("read"),
                      run.seconds("fit") / run.report["assignments"]))
    return [statistics.median(column) for column in zip(*times)], run


def linear(args: argparse.Namespace, table: Table) -> None:
    with table.row(bbc(args.cache, COPIES).dataset("copies")) as row:
        once, small = median_times(args, 1)
        many, large = median_times(args, COPIES)
        check_equal("the non-zeros", large.report["nonzeros"], COPIES * small.report["nonzeros"])
        row.update(named(large), seconds=many[0], once=once[0], ratio=many[0] / once[0],
                   read_ratio=many[1] / once[1], step_ratio=many[2] / once[2],
                   target=verdict(many[0] / once[0] <= 1.2 * COPIES))


def memory(args: argparse.Namespace, table: Table) -> None:
    corpus = wide(args.cache)
    hashes: set[str] = set()
    for engine in args.engines:
        with table.row(corpus.dataset("random"), engine=engine) as row:
            outcome, run = ours(args, corpus, 0, "--engine", engine, "--language", "none",
                                "--restarts", 1, "--max-iter", 10)
            require_topics(outcome)
            check_equal("the number of terms", run.report["d"], WIDE.d)
            hashes.add(run.report["hash"])
            check_equal("the number of different results", len(hashes), 1)
            row.update(named(run), terms=run.report["d"], nonzeros=run.report["nonzeros"],
                       nmi=outcome.nmi, seconds=outcome.seconds, peak_mb=run.peak_bytes / 1e6,
                       target=verdict(run.peak_bytes <= MEMORY_TARGET))


PARTS = {"quality": quality, "speed": speed, "linear": linear, "memory": memory}


def main() -> int:
    parser = options.common_parser(__doc__, runs=5, shapes=())
    options.add_list(parser, "--parts", PARTS)
    options.add_list(parser, "--engines", ("cpu", "compute"))
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    table = Table("documents", args, ())
    for part in args.parts:
        table.section(part, COLUMNS[part])
        PARTS[part](args, table)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
