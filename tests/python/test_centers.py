"""KMedoids, KCenters and StreamKMeans against SciPy, and all models against the command."""

import os
import pickle
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from glcluster import (FuzzyCMeans, GaussianMixture, KCenters, KMeans, KMedoids, SelfOrganizingMap,
                       StreamKMeans)

X = np.random.RandomState(0).normal(size=(200, 4))


@pytest.mark.parametrize("estimator, arguments", [
    (KMeans(6), "kmeans"),
    (KMeans(6, init="random", refine=True, metric="cosine"),
     "kmeans --init random --restarts 10 --refine --metric cosine"),
    (KMedoids(6, metric="manhattan"), "kmedoids --metric manhattan"),
    (KCenters(6), "kcenters"),
    (GaussianMixture(6, n_init=2), "gmm --restarts 2 --tol 1e-3 --variance-floor 1e-6"),
    (FuzzyCMeans(6, m=1.2), "fcm -m 1.2"),
    (SelfOrganizingMap(2, 3, topology="hexagonal"), "som --topology hexagonal"),
    (StreamKMeans(6), "stream"),
    (StreamKMeans(6, method="clustream", horizon=80), "stream --method clustream --horizon 80"),
    (StreamKMeans(6, method="birch", threshold=0.5), "stream --method birch --threshold 0.5")])
def test_a_seed_gives_the_commands_labels(estimator, arguments, tmp_path):
    np.save(tmp_path / "x.npy", X)
    for line in (f"{arguments} x.npy -k 6 --seed 7 --model m.glc",
                 "predict m.glc x.npy --labels labels.npy"):
        subprocess.run([os.path.abspath(os.environ["GLCLUSTER"]), *line.split(), "--engine", "cpu"],
                       cwd=tmp_path, check=True, capture_output=True)
    expected = np.load(tmp_path / "labels.npy").ravel()
    assert_array_equal(estimator.set_params(random_state=7).fit_predict(X), expected)
    assert (estimator.set_params(random_state=8).fit_predict(X) != expected).any()


@pytest.mark.parametrize("metric", ["manhattan", "precomputed"])
def test_no_swap_improves_the_medoids(metric):
    table = cdist(X, X, "cityblock")
    rows = table if metric == "precomputed" else X
    fit = KMedoids(3, metric=metric, random_state=0).fit(rows)
    distances = table[:, fit.medoid_indices_]
    assert_array_equal(fit.labels_, distances.argmin(axis=1))
    assert_array_equal(fit.predict(rows[:20]), fit.labels_[:20])
    assert_allclose(fit.transform(rows), distances, atol=1e-5)
    assert_allclose([fit.inertia_, -fit.score(rows)], distances.min(axis=1).sum(), rtol=1e-6)
    for leaving in range(3):
        others = np.delete(distances, leaving, axis=1).min(axis=1)
        assert np.minimum(table, others).sum(axis=1).min() > fit.inertia_ * (1 - 1e-6)


def test_each_center_is_the_farthest_row():
    fit = KCenters(None, radius=2.5, first=3).fit(X)
    chosen = [3]
    while (nearest := cdist(X, X[chosen]).min(axis=1)).max() > 2.5:
        chosen.append(nearest.argmax())
    assert_array_equal(fit.center_indices_, chosen)
    assert_allclose([fit.radius_, -fit.score(X)], nearest.max(), rtol=1e-6)
    fit.cluster_centers_[0] += 1
    with pytest.raises(ValueError, match="cluster_centers_ was changed"):
        fit.predict(X)


@pytest.mark.parametrize("method", ["stream", "local-search", "clustream", "birch", "window"])
def test_pieces_give_the_whole_streams_centers(method):
    rows, truth = make_blobs(5000, centers=3, cluster_std=0.3, random_state=1)
    whole = StreamKMeans(3, method=method, random_state=0).fit(rows)
    pieces = StreamKMeans(3, method=method, random_state=0)
    for piece in np.split(rows, [100, 4500]):
        pieces = pickle.loads(pickle.dumps(pieces.partial_fit(piece)))
        with pytest.raises(ValueError):
            pieces.partial_fit([[0, 0], [np.inf, 0]])
    assert pieces.n_samples_seen_ == len(rows)
    numbers = pieces.predict(whole.cluster_centers_)
    assert_array_equal(pieces.cluster_centers_[numbers], whole.cluster_centers_)
    assert_array_equal(pieces.labels_, numbers[whole.labels_[4500:]])
    assert adjusted_rand_score(truth, whole.labels_) == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_clusters_keep_their_numbers_between_pieces(dtype):
    rows, _, means = make_blobs(2000, centers=5, cluster_std=0.1, random_state=1,
                                return_centers=True)
    stream = StreamKMeans(5, method="window", window=300, random_state=0)
    numbers = {tuple(stream.partial_fit(piece).predict(means))
               for piece in np.split(rows.astype(dtype), 10)}
    assert len(numbers) == 1


def test_no_parameter_is_ignored():
    with pytest.raises(ValueError, match="needs a random init"):
        KMedoids(3, init=X[:3], n_init=2).fit(X)
    with pytest.raises(ValueError, match="first=200"):
        KCenters(first=200).fit(X)
    with pytest.raises(ValueError, match="window is for method='window'"):
        StreamKMeans(window=50).fit(X)
    with pytest.raises(ValueError, match="keeps the parameters"):
        StreamKMeans(3).partial_fit(X).set_params(n_clusters=4).partial_fit(X)
