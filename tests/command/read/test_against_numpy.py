"""The reader against NumPy. Usage: test_against_numpy.py TABLE_DUMP arrays|data"""
import csv
import gzip
import io
import os
import pathlib
import subprocess
import sys
import tempfile

import numpy as np

DUMP = sys.argv[1]

# How numpy.loadtxt reads each table under GLC_DATA.
TABLES = {
    "benchmark/a3.data.gz": {},
    "benchmark/birch1.data.gz": {},
    "benchmark/s1.data.gz": {},
    "benchmark/s1.labels0.gz": {},
    "benchmark/unbalance.data.gz": {},
    "classic/faithful.tsv": {},
    "classic/iris.data": dict(delimiter=",", usecols=range(4)),
    "classic/letter-recognition.data": dict(delimiter=",", usecols=range(1, 17)),
    "classic/optdigits.tes": dict(delimiter=","),
    "classic/wine.data": dict(delimiter=","),
    "formats/USArrests.csv": dict(delimiter=",", skiprows=1, usecols=range(1, 5)),
    "formats/faithful-preamble.dat": dict(skiprows=26, usecols=(1, 2)),
    "formats/faithful-short-header.csv": dict(delimiter=",", skiprows=1, usecols=(1, 2)),
    "formats/iris_df.csv": dict(delimiter=",", skiprows=1, usecols=range(4, 8)),
    "formats/seeds_dataset.txt": {},
    "formats/winequality-red.csv": dict(delimiter=";", skiprows=1),
    "genes/Spellman.csv.gz": dict(delimiter=",", skiprows=1),
    "genes/cho.txt": {},
    "genes/iyer.txt": {},
}
ARFF_SHAPES = {
    "benchmark/aggregation.arff": (788, 2),
    "benchmark/cluto-t4-8k.arff": (8000, 2),
    "benchmark/cluto-t7-10k.arff": (10000, 2),
    "formats/Corel5k-test-sparse.arff": (500, 873),
    "formats/labor.arff": (57, 8),
    "formats/water-treatment.arff": (527, 38),
}
REFUSED = {
    "text/10kgnad-test.csv.gz": "no column holds numbers",
    "text/bbc.tar.gz": "NUL bytes",
}


def check(expected, path, *options, piped=None):
    out = subprocess.run([DUMP, str(path), *options], input=piped, capture_output=True)
    assert out.returncode == 0, out.stderr
    got = np.loadtxt(io.BytesIO(out.stdout), skiprows=1, ndmin=2)
    expected = expected.astype(np.float64).reshape(len(expected), -1)
    assert np.array_equal(got, expected, equal_nan=True), path


def check_arrays(folder):
    random = np.random.default_rng(2007)
    for code in "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8".split():
        for byte_order in "<>":
            dtype = np.dtype(byte_order + code)
            array = np.frombuffer(random.bytes(60 * dtype.itemsize), dtype).reshape(20, 3).copy()
            array[~np.isfinite(array)] = 0
            for layout in (array, np.asfortranarray(array), array[:, 0]):
                path = folder / f"{byte_order == '<'}-{code}.npy"
                np.save(path, layout)
                check(layout, path)

    tall = np.arange(80000, dtype=np.int32).reshape(-1, 2)
    for version, array in zip((1, 2, 3), (tall % 3 == 0, tall, np.asfortranarray(tall))):
        stream = io.BytesIO()
        np.lib.format.write_array(stream, array, version=(version, 0))
        check(array, "-", piped=gzip.compress(stream.getvalue(), 1))

    doubles = random.normal(size=(500, 4)) * 10.0 ** random.integers(-30, 30, (500, 4))
    np.savetxt(folder / "saved.txt", doubles, header="a b c d")
    check(doubles, folder / "saved.txt")


def load_arff(path):
    """The attributes that hold only numbers, but the class. Here a sparse row leaves out zeros."""
    lines = [line.strip() for line in path.read_text().splitlines()]
    names = [line.split()[1] for line in lines if line.lower().startswith("@attribute")]
    width = len(names)
    rows = []
    for line in (line for line in lines if line and line[0] not in "%@"):
        if line[0] == "{":
            given = dict(pair.split() for pair in line[1:-1].split(","))
            rows.append([given.get(str(j), "0") for j in range(width)])
        else:
            rows.append(next(csv.reader([line.replace("?", "nan")], quotechar="'")))
    numeric = []
    for column in (c for name, c in zip(names, zip(*rows)) if name != "class"):
        try:
            numeric.append([float(cell) for cell in column])
        except ValueError:
            pass
    return np.array(numeric).T


def check_other_formats(data):
    for name, shape in ARFF_SHAPES.items():
        expected = load_arff(data / name)
        assert expected.shape == shape, (name, expected.shape)
        check(expected, data / name, "--missing", "drop")

    path = data / "formats/heart_scale"
    heart = np.zeros((270, 14))
    for row, line in zip(heart, path.read_text().splitlines()):
        row[13], *pairs = line.split()
        for index, value in (pair.split(":") for pair in pairs):
            row[int(index) - 1] = value
    check(heart[:, :13], path)
    check(heart, "-", "--truth", "label", piped=path.read_bytes())

    path = data / "formats/siftsmall_query.fvecs"
    check(np.fromfile(path, "<f4").reshape(100, 129)[:, 1:], path)

    path = data / "genes/Spellman.csv.gz"
    check(np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:].T, path, "--transpose", "yes")

    for path in data.glob("benchmark/*.labels0.gz"):
        labels = subprocess.check_output([DUMP, path, "--print", "labels"])
        assert labels.split() == gzip.decompress(path.read_bytes()).split(), path


def check_data(data):
    check_other_formats(data)
    for name, how in TABLES.items():
        check(np.loadtxt(data / name, **how), data / name)
    for name in ("clusterable_data.npy", "wine-fortran.npy"):
        check(np.load(data / "formats" / name), data / "formats" / name)

    path = data / "streams/AirQualityUCI.csv"
    lines = path.read_text().replace(",", ".").splitlines()[1:9358]
    air = np.loadtxt(lines, delimiter=";", usecols=range(2, 15))
    check(np.where(air == -200, np.nan, air), path, "--na", "-200", "--missing", "drop")

    path = data / "streams/kddcup.data_10_percent.gz"
    kdd = np.loadtxt(path, delimiter=",", usecols=(0, *range(4, 41)))
    shape = subprocess.run([DUMP, path, "--print", "shape"], capture_output=True).stdout.split()
    assert [float(word) for word in shape] == [*kdd.shape, np.cumsum(kdd)[-1]], shape

    for pattern, cause in REFUSED.items():
        paths = list(data.glob(pattern))
        assert paths, pattern
        for path in paths:
            out = subprocess.run([DUMP, path], capture_output=True, text=True)
            assert out.returncode == 1 and cause in out.stderr.split(path.name)[-1], out.stderr


if sys.argv[2] == "arrays":
    with tempfile.TemporaryDirectory() as temporary:
        check_arrays(pathlib.Path(temporary))
elif os.environ.get("GLC_DATA"):
    check_data(pathlib.Path(os.environ["GLC_DATA"]))
else:
    print("skipped: GLC_DATA does not name the folder of larger data sets")
    sys.exit(77)
