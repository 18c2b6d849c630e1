"""A range of k finds the clusters that were drawn."""

import json

import numpy as np

from support import CommandTest, main


class ChoosingK(CommandTest):
    def chosen(self, command, centers, sizes, spread, *options):
        noise = np.random.default_rng(0).normal(size=(sum(sizes), 2))
        np.save("x.npy", np.repeat(centers, sizes, axis=0) + noise * spread)
        done = self.glcluster(command, "x.npy", "-k", "2:8", "--engine", "cpu", "--json", *options)
        return json.loads(done.stdout)

    def test_ovals_are_not_split(self):
        ovals = ([(0, 0), (60, 0), (0, 60)], [150] * 3, (6, 1))
        for command in ("kmeans", "fcm", "kmedoids", "gmm", "hac"):
            self.assertEqual(self.chosen(command, *ovals)["k"], 3, command)
        for command, criterion in (("fcm", "mdl"), ("kmedoids", "bic"), ("gmm", "aic")):
            report = self.chosen(command, *ovals, "--criterion", criterion)
            best = min(report["sweep"], key=lambda step: step["scores"][criterion])
            self.assertEqual((report["chosen_by"], report["k"]), (criterion, best["k"]))
        report = self.chosen("gmm", *ovals, "--criterion", "silhouette")
        self.assertEqual((report["chosen_by"], report["k"]), ("silhouette", 3))

    def test_whole_numbers_are_not_components(self):
        noise = np.random.default_rng(0).normal(size=(600, 2))
        np.save("x.npy", np.round(0.7 * noise + np.repeat([(0, 0), (7, 0), (0, 7)], 200, axis=0)))
        for options in ((), ("--covariance", "diagonal"), ("--scale", "zscore"), ("--merge",)):
            done = self.glcluster("gmm", "x.npy", "-k", "1:10", "--engine", "cpu", "--json",
                                  *options)
            report = json.loads(done.stdout)
            self.assertEqual(report["k"], 3, options)
            self.assertLess(min(step["scores"]["bic"] for step in report["sweep"]), report["bic"])

    def test_clusters_in_two_far_groups_are_found(self):
        groups = ([(0, 0), (16, 0), (100, 0), (100, 16)], [80] * 4, 1)
        for command in ("kmeans", "fcm", "kmedoids", "hac"):
            report = self.chosen(command, *groups)
            highest = max(report["sweep"], key=lambda step: step["scores"]["silhouette"])
            self.assertEqual((highest["k"], report["k"]), (2, 4), command)


if __name__ == "__main__":
    main()
