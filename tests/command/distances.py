"""Each metric in float64, from many rows to one. RMSD is by Kabsch's method, not QCP."""

import numpy as np


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def centered(rows):
    return rows - rows.mean(axis=-1, keepdims=True)


def kabsch(rows, center):
    x, c = rows.reshape(len(rows), -1, 3), center.reshape(-1, 3)
    x, c = x - x.mean(axis=1, keepdims=True), c - c.mean(axis=0)
    u, _, vt = np.linalg.svd(x.transpose(0, 2, 1) @ c)
    u[:, :, 2] *= np.sign(np.linalg.det(u @ vt))[:, None]
    return np.sqrt(((x @ u @ vt - c) ** 2).sum(axis=2).mean(axis=1))


DISTANCES = {
    "euclidean": lambda rows, center: np.linalg.norm(rows - center, axis=1),
    "manhattan": lambda rows, center: np.abs(rows - center).sum(axis=1),
    "chebyshev": lambda rows, center: np.abs(rows - center).max(axis=1),
    "cosine": lambda rows, center: 1 - unit(rows) @ unit(center),
    "pearson": lambda rows, center: 1 - unit(centered(rows)) @ unit(centered(center)),
    "rmsd": kabsch,
}


def silhouette(rows, labels, metric):
    apart = np.array([DISTANCES[metric](rows, row) for row in rows])
    members = labels[:, None] == np.unique(labels)
    sums, sizes = apart @ members, members.sum(axis=0)
    others = (members @ sizes) - 1
    own = sums[members] / np.maximum(others, 1)
    nearest = np.where(members, np.inf, sums / sizes).min(axis=1)
    return np.where(others > 0, (nearest - own) / np.maximum(own, nearest), 0).mean()
