"""gmm, against a float64 EM and against scikit-learn's values."""

import json
from pathlib import Path

import numpy as np

from support import ENGINES, CommandTest, main

# GaussianMixture(k, tol=0, max_iter=10) of scikit-learn, started from the clusters that
# `kmeans --init first` finds: file, columns, k, and the BIC for full and diagonal covariances.
SCIKIT_LEARN = (
    ("classic/faithful.tsv", "1-2", 2, 2322.19174, 2346.06492),
    ("classic/iris.data", "1-4", 3, 587.936202, 746.775476),
    ("classic/wine.data", "2-14", 3, 7430.92024, 7017.76569),
    ("classic/optdigits.tes", "1-64", 10, 204661.697, 85157.4465),
)


def maximize(x, shares, full):
    totals = shares.sum(0)
    means = shares.T @ x / totals[:, None]
    identity = np.eye(x.shape[1])
    spreads = np.array([(r * (x - m).T) @ (x - m) / r.sum() for r, m in zip(shares.T, means)])
    return totals / totals.sum(), means, spreads * (1 if full else identity) + 1e-6 * identity


def expect(x, mixture):
    """The shares, and each row's log-likelihood."""
    logs = np.array([np.log(p) - (np.linalg.slogdet(2 * np.pi * c)[1]
                                  + ((x - m).T * np.linalg.solve(c, (x - m).T)).sum(0)) / 2
                     for p, m, c in zip(*mixture)]).T
    likelihoods = np.logaddexp.reduce(logs, axis=1)
    return np.exp(logs - likelihoods[:, None]), likelihoods


def em(x, mixture, full, iterations):
    for _ in range(iterations):
        mixture = maximize(x, expect(x, mixture)[0], full)
    return mixture


def blobs(n, d, k, apart):
    random = np.random.default_rng(d)
    owners = np.arange(n) % k
    shapes = np.eye(d) + random.normal(size=(k, d, d)) / d
    x = np.einsum("nij,nj->ni", shapes[owners], random.normal(size=(n, d)))
    return (x + apart * random.normal(size=(k, d))[owners]).astype(np.float32).astype(float)


class Gmm(CommandTest):
    def gmm(self, *arguments, engine="cpu"):
        self.need(engine)
        done = self.glcluster("gmm", "--engine", engine, "--json", "--centers", "c.npy", *arguments)
        return {**json.loads(done.stdout), "centers": np.load("c.npy").tolist()}

    def start_of(self, x, k, full):
        np.save("x.npy", x)
        self.kmeans("x.npy", "-k", k, "--labels", "start.npy")
        return maximize(x, np.eye(k)[np.load("start.npy")], full)

    def test_every_engine_follows_float64(self):
        x = blobs(4500, 6, 3, 1)
        for kind in ("full", "diagonal"):
            full = kind == "full"
            mixture = em(x, self.start_of(x, 3, full), full, 5)
            shares, likelihoods = expect(x, mixture)
            free = 2 + 3 * (6 + (21 if full else 6))
            for engine in ENGINES:
                with self.subTest(kind=kind, engine=engine):
                    fit = self.gmm("x.npy", "-k", 3, "--covariance", kind, "--tol", 0,
                                   "--max-iter", 5, "--variance-floor", 1e-6, "--labels", "l.npy",
                                   "--memberships", "p.npy", "--model", "m", "--memory", "2M",
                                   engine=engine)
                    covariances = mixture[2] if full else mixture[2].diagonal(0, 1, 2)
                    for found, expected in ((fit["proportions"], mixture[0]),
                                            (fit["centers"], mixture[1]),
                                            (fit["covariances"], covariances),
                                            (np.load("p.npy"), shares)):
                        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-4)
                    deviance = -2 * likelihoods.sum()
                    np.testing.assert_allclose(
                        [-2 * fit["log_likelihood"], fit["bic"], fit["aic"]],
                        deviance + free * np.array([0, np.log(len(x)), 2]), rtol=1e-6)
                    np.testing.assert_array_equal(np.load("l.npy"), np.load("p.npy").argmax(1))
                    self.glcluster("predict", "m", "x.npy", "--labels", "again.npy",
                                   "--engine", engine)
                    np.testing.assert_array_equal(np.load("l.npy"), np.load("again.npy"))

    def test_rows_beyond_the_memory(self):
        x = blobs(150001, 6, 3, 2)
        x = x[np.argsort(x[:, 0])]  # so that no block can stand in for another
        mixture = em(x, self.start_of(x, 3, True), True, 1)
        shares, likelihoods = expect(x, mixture)
        for engine in ENGINES:
            with self.subTest(engine=engine):
                fit = self.gmm("x.npy", "-k", 3, "--max-iter", 1, "--variance-floor", 1e-6,
                               "--labels", "l.npy", "--memberships", "p.npy", "--memory", "4M",
                               engine=engine)
                for found, expected in zip((fit["proportions"], fit["centers"], fit["covariances"],
                                            np.load("p.npy")), (*mixture, shares)):
                    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-4)
                self.assertAlmostEqual(fit["log_likelihood"] / likelihoods.sum(), 1, delta=1e-6)
                np.testing.assert_array_equal(np.load("l.npy"), np.load("p.npy").argmax(1))

    def test_real_data_gives_scikit_learns_values(self):
        for name, columns, k, *bics in SCIKIT_LEARN:
            for kind, bic in zip(("full", "diagonal"), bics):
                for engine in ENGINES if "iris" in name else ["cpu"]:
                    with self.subTest(name=name, kind=kind, engine=engine):
                        fit = self.gmm(self.data(name), "--columns", columns, "-k", k, "--init",
                                       "first", "--covariance", kind, "--tol", 0, "--max-iter", 10,
                                       "--variance-floor", 1e-6, engine=engine)
                        self.assertAlmostEqual(fit["bic"] / bic, 1, delta=1e-5)

    def test_repeated_values_keep_the_floor(self):
        self.write("x.csv", "0\n0\n12345\n12345\n")
        for engine, kind in zip(ENGINES, ("full", "diagonal", "full")):
            fit = self.gmm("x.csv", "-k", 2, "--covariance", kind, engine=engine)
            self.assertEqual(sorted(fit["centers"]), [[0], [12345]])
            np.testing.assert_allclose(np.ravel(fit["covariances"]), 1e-6)
        self.assertEqual(self.gmm("x.csv", "-k", "1:4", "--merge")["k"], 2)

    def test_a_flat_component_is_as_thin_as_the_floor(self):
        x = np.round(100 * blobs(300, 2, 1, 0))
        np.save("x.npy", np.c_[x, x.sum(1)])
        for engine in ENGINES:
            fit = self.gmm("x.npy", "-k", 1, engine=engine)
            self.assertAlmostEqual(np.linalg.eigvalsh(fit["covariances"][0])[0], 1e-6, delta=1e-8)

    def test_units_change_nothing_else(self):
        x = blobs(300, 2, 2, 3)
        np.save("x.npy", x)
        plain = self.gmm("x.npy", "-k", 2)
        for unit, more in ((1e-20, ()), (1e25, ()), (50, ("--scale", "zscore"))):
            np.save("x.npy", (x + 1000) * unit)
            fit = self.gmm("x.npy", "-k", 2, *more)
            self.assertAlmostEqual(fit["log_likelihood"] + x.size * np.log(unit),
                                   plain["log_likelihood"], delta=0.1)
            np.testing.assert_allclose(np.sort(np.ravel(fit["covariances"])) / unit ** 2,
                                       np.sort(np.ravel(plain["covariances"])), atol=0.02)

    def test_weights_count_as_repeated_rows(self):
        x, weights = blobs(201, 2, 2, 2), np.arange(201) % 4
        np.save("weighted.npy", np.c_[x, weights])
        np.save("repeated.npy", x.repeat(weights, 0))
        np.save("start.npy", x[:2])
        expected = self.gmm("repeated.npy", "--init", "start.npy")
        for engine in ENGINES:
            fit = self.gmm("weighted.npy", "--weights", 3, "--init", "start.npy", engine=engine)
            np.testing.assert_allclose(fit["centers"], expected["centers"], atol=1e-4)
            self.assertAlmostEqual(fit["bic"], expected["bic"], delta=0.01)

    def test_weights_that_sum_to_one_still_pay_for_parameters(self):
        x = blobs(200, 2, 2, 9)
        np.save("plain.npy", x)
        np.save("shares.npy", np.c_[x, np.full(200, 1 / 200)])
        fit = self.gmm("shares.npy", "--weights", 3, "-k", "1:4")
        self.assertEqual(fit["k"], 2)
        self.assertAlmostEqual(fit["bic"], self.gmm("plain.npy", "-k", 2)["bic"], delta=0.01)

    def test_runs_repeat_on_any_number_of_threads(self):
        np.save("x.npy", blobs(9000, 6, 4, 1))
        for engine in ENGINES:
            for threads in (1, 3):
                self.gmm("x.npy", "-k", 4, "--max-iter", 2, "--threads", threads,
                         "--model", f"m{threads}", engine=engine)
            self.assertEqual(Path("m1").read_bytes(), Path("m3").read_bytes())

    def test_merging_joins_the_closest_pair(self):
        x = blobs(900, 3, 3, 5)
        p, means, spreads = em(x, self.start_of(x, 4, True), True, 1)

        def merged(a, b):
            share = p[[a, b]] / (p[a] + p[b])
            mean = share @ means[[a, b]]
            spread = sum(s * (spreads[c] + np.outer(means[c] - mean, means[c] - mean))
                         for s, c in zip(share, (a, b)))
            loss = sum(p[c] * np.log(np.linalg.det(spread) / np.linalg.det(spreads[c]))
                       for c in (a, b))
            rest = [(p[c], means[c], spreads[c]) for c in range(4) if c not in (a, b)]
            return loss, list(zip(*rest, (p[a] + p[b], mean, spread)))

        start = min((merged(a, b) for b in range(4) for a in range(b)), key=lambda m: m[0])[1]
        fit = self.gmm("x.npy", "-k", "3:4", "--merge", "--max-iter", 1)
        self.assertAlmostEqual(fit["log_likelihood"], expect(x, em(x, start, True, 1))[1].sum(),
                               delta=0.01)
        self.assertEqual(self.gmm("x.npy", "-k", "1:9", "--merge", "--plot", "p.svg")["k"], 3)
        self.assertIn("BIC", self.read("p.svg"))

    def test_a_criterion_without_a_range_gets_a_note(self):
        np.save("x.npy", blobs(40, 2, 2, 5))
        for arguments, noted in (([2], False), ([2, "--criterion", "aic"], True),
                                 (["1:2", "--criterion", "aic"], False)):
            done = self.glcluster("gmm", "x.npy", "--engine", "cpu", "-k", *arguments)
            self.assertEqual("--criterion has no effect" in done.stderr, noted, arguments)

    def test_refusals(self):
        np.save("x.npy", blobs(20, 2, 2, 1))
        np.save("wide.npy", np.eye(3, 3000))
        gmm = ("gmm", "--engine", "cpu")
        self.refuses((*gmm, "x.npy", "-k", 2, "--merge"), 2, "range")
        self.refuses((*gmm, "x.npy", "-k", 2, "--variance-floor", 0), 2, "--variance-floor")
        self.refuses((*gmm, "x.npy", "-k", 21), 2, "1..20")
        self.refuses((*gmm, "wide.npy", "-k", 2), 2, "--covariance diagonal")


if __name__ == "__main__":
    main()
