"""Small files under the names that the examples use."""

import gzip
import json
import shutil

import numpy as np

from pages import ROOT

TOPICS = {"sport": "goal match team league coach player season stadium referee striker",
          "money": "bank market share profit price trade budget loan investor currency",
          "space": "orbit rocket planet moon launch telescope comet galaxy crew satellite"}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())


def csv(header, rows):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    return "".join(line + "\n" for line in lines if line)


def tables(folder, random):
    iris = (ROOT / "datasets/iris.csv").read_text().splitlines()
    numbered = csv("id," + iris[0], enumerate(iris[1:], 1))
    for name in ("data.csv", "new.csv", "today.csv", "tomorrow.csv", "huge.csv", "huge.csv.gz",
                 "big.csv.gz", "sensor.csv", "genes.csv", "points.csv"):
        write(folder / name, numbered)
    write(folder / "labels.csv", csv("", ([i // 50] for i in range(150))))
    write(folder / "stops.csv", csv("lat,lon", random.normal(50, 0.005, (50, 2))))
    write(folder / "kddcup.data_10_percent.gz", csv("", random.integers(0, 99, (100, 42))))
    for name, shape in {"big": (1200, 2), "points": (200, 4), "frames": (40, 12),
                        "vectors": (300, 32)}.items():
        np.save(folder / f"{name}.npy", random.random(shape, dtype=np.float32))


def streams(folder, random):
    for name, header in {"r": "id,a,b", "s": "id,d,e", "t": "id,f,g", "a": "time,x,y",
                         "b": "time,x,y"}.items():
        rows = ([i, *random.integers(0, 5, 2)] for i in range(20))
        write(folder / f"{name}.csv", csv(header, rows))
    write(folder / "log.csv", csv("stream,id,x", (["RS"[i % 2], i % 7, i % 5] for i in range(200))))


def texts(folder, random):
    posts = [(topic, " ".join(["the", *random.choice(words.split(), 12), "and", "with", "this"]))
             for topic, words in TOPICS.items() for _ in range(8)]
    for name in ("articles", "archive", "today", "bbc"):
        for i, (topic, text) in enumerate(posts):
            write(folder / name / topic / f"{i}.txt", text)
    write(folder / "posts.csv", csv("title,body", posts))
    write(folder / "10kgnad-test.csv.gz", csv("", posts))
    write(folder / "tomorrow.jsonl", "".join(json.dumps({"text": t}) + "\n" for _, t in posts))
    tickets = ({"text": t, "embedding": random.normal(size=8).tolist()} for _, t in posts)
    write(folder / "tickets.jsonl", "".join(json.dumps(ticket) + "\n" for ticket in tickets))


def make(folder):
    random = np.random.default_rng(0)
    for files in (tables, streams, texts):
        files(folder, random)
    for name in ("mine", "theirs", "one", "all", "checks"):
        shutil.copy(ROOT / "bench/results/llvmpipe-mesa22.bench.json", folder / f"{name}.json")
    shutil.copy(ROOT / "tests/command/pictures/baseline.jpg", folder / "photo.jpg")
    shutil.copy(ROOT / "docs/images/wine.png", folder / "other.png")
    for name in ("bench/results", "datasets", "examples", "shaders"):
        shutil.copytree(ROOT / name, folder / name)
