"""A parameter means what the command's flag does, and messages name parameters."""

import os
import re
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs

from glcluster import (DBSCAN, HDBSCAN, AgglomerativeClustering, FuzzyCMeans, GaussianMixture,
                       Genie, KCenters, KMeans, KMedoids, NearestNeighbors, SelfOrganizingMap,
                       StreamKMeans)

X = make_blobs(200, centers=5, random_state=3)[0]

FLAGS = {"n_init": "--restarts", "min_samples": "--min-points", "m": "--fuzzifier",
         "n_epochs": "--epochs", "n_neighbors": "-k", "gini_threshold": "--gini",
         "covariance_type": "--covariance", "cluster_selection_method": "--selection",
         "cluster_selection_epsilon": "--selection-eps"}
SPELLINGS = {"k-means++": "kmeans++", "minkowski": "euclidean", "auto": "1"}
# GaussianMixture keeps scikit-learn's defaults.
OWN_DEFAULTS = {"gmm": {"tol", "max_iter"}}


def glcluster(line, folder=None):
    return subprocess.run([os.path.abspath(os.environ["GLCLUSTER"]), *line.split()], cwd=folder,
                          check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("estimator, name", [
    (KMeans, "kmeans"), (FuzzyCMeans, "fcm"), (GaussianMixture, "gmm"), (KMedoids, "kmedoids"),
    (KCenters, "kcenters"), (SelfOrganizingMap, "som"), (DBSCAN, "dbscan"), (HDBSCAN, "hdbscan"),
    (AgglomerativeClustering, "hac"), (Genie, "hac"), (StreamKMeans, "stream"),
    (NearestNeighbors, "neighbors")])
def test_the_defaults_are_the_commands(estimator, name):
    options = re.findall(r"^  (-[\w-]+)(.*(?:\n   .*)*)", glcluster(f"help {name}"), re.MULTILINE)
    defaults = {flag: text.split()[-1] for flag, text in options if "Default:" in text}
    compared, different = 0, set()
    for parameter, value in estimator().get_params().items():
        theirs = defaults.get(FLAGS.get(parameter, "--" + parameter.replace("_", "-")))
        if theirs is None or value is None or parameter == "engine":
            continue
        compared += 1
        if isinstance(value, str):
            same = SPELLINGS.get(value, value) == theirs
        else:
            same = value == float(theirs)
        if not same:
            different.add(parameter)
    assert compared and different == OWN_DEFAULTS.get(name, set())


@pytest.mark.parametrize("estimator, arguments", [
    (DBSCAN(0.7, min_samples=6), "dbscan --eps 0.7 --min-samples 6"),
    (HDBSCAN(8), "hdbscan --min-cluster-size 8"),
    (HDBSCAN(8, 3, cluster_selection_method="leaf"),
     "hdbscan --min-cluster-size 8 --min-samples 3 --selection leaf"),
    (AgglomerativeClustering(7), "hac -k 7"),
    (AgglomerativeClustering(None, linkage="average", distance_threshold=2),
     "hac --linkage average --height 2"),
    (Genie(7, gini_threshold=0.2), "hac -k 7 --linkage genie --gini 0.2"),
    (KCenters(7, first=3), "kcenters -k 7 --first-row 4"),
    (KMeans(9, init="first", tol=0.01), "kmeans -k 9 --init first --tol 0.01"),
    (KMeans(9, n_init=4, max_iter=2, random_state=5),
     "kmeans -k 9 --restarts 4 --max-iter 2 --seed 5")])
def test_the_labels_are_the_commands(estimator, arguments, tmp_path):
    np.save(tmp_path / "x.npy", X)
    labels = glcluster(f"{arguments} x.npy --engine cpu --labels -", tmp_path).split()
    assert len(set(labels)) > 2
    assert_array_equal(estimator.fit_predict(X), list(map(int, labels)))


def test_the_neighbors_are_the_commands(tmp_path):
    np.save(tmp_path / "x.npy", X)
    glcluster("neighbors x.npy --engine cpu --indices i.npy --distances d.npy", tmp_path)
    distances, indices = NearestNeighbors().fit(X).kneighbors()
    assert_array_equal(indices, np.load(tmp_path / "i.npy"))
    assert_allclose(distances, np.load(tmp_path / "d.npy"), rtol=1e-6)


def test_messages_advise_only_what_python_can_do():
    with pytest.raises(ValueError, match="too far from the other rows for float32; correct it$"):
        KMeans(2).fit(X).predict([[1e300, 0]])
    with pytest.warns(UserWarning, match="about equally; try a fuzzifier m nearer to 1"):
        FuzzyCMeans(3, random_state=0).fit(np.random.RandomState(0).normal(size=(300, 100)))
