"""What was stored, and by which command. Cases are only ever added."""

import random
import shutil
from pathlib import Path

HERE = Path(__file__).resolve().parent
STORED = HERE / "stored"
EXPECTED = HERE / "expected.json"

# Seeded fits. Each of these left NAME.model, which must label the same rows alike.
MODELS = {
    "kmeans": "kmeans iris.csv -k 3",
    "kmeans-cosine": "kmeans iris.csv -k 3 --metric cosine --weights petal_width",
    # Row 4 has no values. The fit's sizes and inertia are those of 1.0.0 without that row.
    "kmeans-scaled": "kmeans penguins.csv -k 3 --scale zscore --missing mean --na 2007",
    "kmeans-framed": "kmeans iris.csv -k 3 --shift 5,3,4,1 --unit 0.25",
    "fcm": "fcm iris.csv -k 3 -m 1.7",
    "fcm-mahalanobis": "fcm iris.csv -k 3 --distance mahalanobis",
    "fcm-gk": "fcm iris.csv -k 3 --distance gk",
    "gmm": "gmm iris.csv -k 3",
    "gmm-diagonal": "gmm penguins.csv -k 3 --columns 3-6 --scale minmax --missing drop "
                    "--covariance diagonal",
    "kmedoids": "kmedoids iris.csv -k 3 --metric manhattan",
    "kmedoids-pearson": "kmedoids iris.csv -k 3 --metric pearson",
    "kcenters": "kcenters iris.csv -k 4 --metric chebyshev",
    "kcenters-rmsd": "kcenters digits.csv -k 4 --columns 20-28 --metric rmsd",
    "som": "som iris.csv --grid 3x2 --topology hexagonal",
    "stream": "stream iris.csv -k 3 --block 32",
    "documents": "documents notes.txt -k 3",
    "documents-tficf": "documents notes.txt -k 3 --reference reference.json",
    "documents-2": "documents notes.txt -k 3 --reference reference-2.json",  # format version 2
    "kmeans-robust": "kmeans penguins.csv -k 3 --scale robust --missing median",  # model format 2
    "kmeans-onehot": "kmeans penguins.csv -k 3 --categories onehot --missing median --restarts 1",
}

# Seeded fits that have no model.
OTHER_FITS = {
    "hac": "hac iris.csv -k 3",
    "dbscan": "dbscan iris.csv --eps 0.5 --min-points 5",
    "cast": "cast iris.csv --threshold 0.95",
    "flock": "documents notes.txt -k 3 --method flock",
}

# NAME.checkpoint was taken when about this share of the fit's steps were done.
FIT_CHECKPOINTS = {
    "kmeans-seeding": ("kmeans iris.csv -k 12", 0.2),
    "kmeans-iterating": ("kmeans iris.csv -k 4 --init first --tol 0", 0.5),
    "kmeans-restarted": ("kmeans iris.csv -k 5 --restarts 3", 0.8),
    "kmeans-finished": ("kmeans iris.csv -k 3 --scale zscore", 1),
    "fcm-iterating": ("fcm iris.csv -k 3 --distance gk --restarts 2", 0.8),
    "gmm-iterating": ("gmm iris.csv -k 3 --restarts 2", 0.85),
}

# NAME.checkpoint holds so many of the rows of all.csv. Until there are 4,096 a stream only keeps
# them, to choose its frame; later it has summaries, and here an unfinished block.
STREAM_CHECKPOINTS = {
    "stream-early": ("-k 3 --block 128", 40),
    "stream-stream": ("-k 3 --method stream --block 128 --scale zscore", 4500),
    "stream-clustream": ("-k 3 --method clustream --block 128 --beta 4 --horizon 1500", 4500),
    "stream-window": ("-k 3 --method window --block 128 --window 400", 4500),
    "stream-local-search": ("-k 3 --method local-search --block 128", 4500),
    "stream-birch": ("-k 3 --method birch --threshold 0.3", 4500),
    "stream-statistics": ("-k 3 --block 128 --missing mean", 4500),  # format version 2
    "stream-extremes": ("-k 3 --block 128", 4500),  # format version 2
}


def lay_out():
    """Copies the inputs and the stored files to the current folder, where runs may change them."""
    for path in [*STORED.iterdir(), *(HERE.parents[1] / "datasets").glob("*.csv")]:
        shutil.copyfile(path, path.name)


def lay_out_stream(taken):
    """Three drifting squares, in all.csv, and cut in two as head.csv and tail.csv."""
    draw = random.Random(1).random  # Python promises this sequence
    rows = [f"{i % 3 + draw():.4f},{i / 4000 + draw():.4f}\n" for i in range(4800)]
    for name, part in [("all", rows), ("head", rows[:taken]), ("tail", rows[taken:])]:
        Path(f"{name}.csv").write_text("x,y\n" + "".join(part))


def is_soft(line):
    """These sum floats, so machines agree within rounding and not in their hashes."""
    return line.startswith(("fcm", "gmm"))


def read_labels(path):
    """As one string, with - for a row that has none. Of a table, the last column."""
    cells = [line.split(",")[-1] for line in Path(path).read_text().splitlines()]
    return "".join(cell[0] for cell in cells if cell.lstrip("-").isdigit())
