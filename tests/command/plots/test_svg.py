"""The command's SVG is well-formed, whole and true to NumPy, whatever the columns are called."""
import re
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ElementTree
from pathlib import Path

try:
    import numpy as np
except ImportError:
    sys.exit(77)


def describe(header, rows, *options):
    """Plots the rows, checks the SVG's structure and returns its description."""
    with tempfile.TemporaryDirectory() as folder:
        table, plot = Path(folder, "rows.csv"), Path(folder, "plot.svg")
        np.savetxt(table, rows, delimiter=",", header=header, comments="", encoding="utf-8")
        subprocess.run([sys.argv[1], "kmeans", table, "-k", "3", "--engine", "cpu", "--quiet",
                        "--plot", plot, *options], check=True)
        text = plot.read_text(encoding="utf-8")
    root = ElementTree.fromstring(text)
    ids = {element.get("id") for element in root.iter()}
    references = set(re.findall(r'(?:href="|url\()#([^")]+)', text))
    assert references and references <= ids
    assert not any(element.tag.endswith("script") for element in root.iter())
    return root.find("{http://www.w3.org/2000/svg}desc").text


random = np.random.default_rng(0)
name = "<script>Größe & ]]></script>"
assert name in describe(f"{name},{'é' * 1000}", random.normal(size=(50, 2)))
assert describe("time", 1.7e9 + random.normal(size=(50, 1))).endswith("time; Cluster")

x = random.normal(size=(3000, 12)) @ random.normal(size=(12, 12)) * np.arange(1, 13)
for scale, seen in [("none", x), ("zscore", x / x.std(axis=0))]:
    variances = np.linalg.eigvalsh(np.cov(seen.T))[::-1]
    shares = re.findall(r"([\d.]+)% of", describe(",".join("abcdefghijkl"), x, "--scale", scale))
    np.testing.assert_allclose([float(share) for share in shares],
                               100 * variances[:2] / variances.sum(), atol=0.051)
