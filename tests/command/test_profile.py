"""--profile, and its count of the labels that the old precision changes."""

import numpy as np

from support import PAIRS, CommandTest, main


class Profile(CommandTest):
    def test_the_modern_profile_changes_no_label(self):
        # A lattice is full of ties, and its offset and odd step do not survive rounding.
        random = np.random.default_rng(0)
        rows = 1e9 + 0.1 * random.integers(7, size=(20000, 3))
        rows[random.random(rows.shape) < 0.01] = np.nan
        np.save("rows.npy", rows)
        for scale, missing in [("none", "drop"), ("zscore", "mean"), ("minmax", "drop")]:
            report = self.fit("rows.npy", "-k", 40, "--max-iter", 1, "--scale", scale,
                              "--missing", missing, "--profile", "modern")
            self.assertEqual((report["profile"], report["labels_changed"]), ("modern", 0))

    def test_the_count_is_that_of_an_exact_prediction(self):
        self.need("raster")
        # One far row stretches the depth range, so that 24 bits cannot tell the others apart.
        rows = np.random.default_rng(0).random((2000, 2))
        rows[-1] = 3000
        np.save("rows.npy", rows)
        options = ["rows.npy", "-k", 9, "--max-iter", 2, "--profile", 2007]
        report = self.fit(*options, "--labels", "old.npy", "--model", "m", engine="raster")
        self.glcluster("predict", "m", "rows.npy", "--engine", "cpu", "--labels", "new.npy")
        changed = (np.load("old.npy") != np.load("new.npy")).sum()
        self.assertGreater(changed, 0)
        self.assertEqual(report["labels_changed"], changed)
        self.assertIn(f"changes {changed:,} of 2,000 labels",
                      self.kmeans(*options, engine="raster").stdout)

    def test_a_pipe_and_the_cpu_engine(self):
        report = self.fit("-", "-k", 2, "--profile", 2007, input=PAIRS)
        self.assertEqual(report["labels_changed"], 0)
        self.assertNotIn("labels_changed", self.fit("-", "-k", 2, input=PAIRS))
        self.refuses(["kmeans", "-", "-k", 2, "--profile", 2007, "--engine", "compute"], 2, "2007",
                     input=PAIRS)


if __name__ == "__main__":
    main()
