"""Files that earlier versions wrote still open, and seeded fits still give their results.

A failure here breaks docs/reference/compatibility.md: mend the code, never the stored files.
"""

import json
import os
from pathlib import Path

import numpy as np

import cases
from support import CommandTest, main, usable_engines

EXPECTED = json.loads(cases.EXPECTED.read_text())


class Stored(CommandTest):
    def setUp(self):
        super().setUp()
        cases.lay_out()

    def reproduces(self, name, line, engine="cpu"):
        done = self.glcluster(*line.split(), "--engine", engine, "--seed", 7, "--json")
        result, expected = json.loads(done.stdout), EXPECTED[name]
        self.assertEqual(result["sizes"], expected["sizes"])
        if cases.is_soft(line):
            self.assertAlmostEqual(result["inertia"] / expected["inertia"], 1, delta=1e-4)
        else:
            for key in {"hash", "iterations", "inertia"} & set(expected):
                self.assertEqual(result[key], expected[key], key)

    def test_seeded_fits(self):
        for name, line in {**cases.MODELS, **cases.OTHER_FITS}.items():
            with self.subTest(name):
                self.reproduces(name, line)

    def test_the_rows_that_choose_eps(self):
        """They are sampled in the k-d tree's order, so that order is a result too."""
        self.glcluster("generate", "-n", 5000, "-d", 3, "-k", 15, "--sigma", 0.02, "-o", "many.npy")
        done = self.glcluster("dbscan", "many.npy", "--engine", "cpu", "--json")
        result = json.loads(done.stdout)
        self.assertEqual((result["eps"], result["hash"]), (0.0163, "55dad3c6df3625a2"))

    def test_models_predict(self):
        for name, line in cases.MODELS.items():
            with self.subTest(name):
                soft = ["--memberships", "m.npy"] if cases.is_soft(line) else []
                self.glcluster("predict", f"{name}.model", line.split()[1], "--engine", "cpu",
                               "--labels", "labels.csv", *soft)
                self.assertEqual(cases.read_labels("labels.csv"), EXPECTED[name]["labels"])
                if soft:
                    np.testing.assert_allclose(np.load("m.npy")[::25],
                                               EXPECTED[name]["memberships"], atol=1e-4)

    def test_fits_resume(self):
        for name, (line, _) in cases.FIT_CHECKPOINTS.items():
            with self.subTest(name):
                line += f" --checkpoint {name}.checkpoint --resume"
                # A fit that passed the file over would reach the same result, but not refuse this.
                self.refuses([*line.split(), "--engine", "cpu", "--seed", 8], 2, "seed")
                self.reproduces(name, line)

    def test_a_fit_resumes_on_any_engine(self):
        line, _ = cases.FIT_CHECKPOINTS["kmeans-iterating"]
        for engine in usable_engines() - {"cpu"}:
            cases.lay_out()
            self.reproduces("kmeans-iterating",
                            f"{line} --checkpoint kmeans-iterating.checkpoint --resume", engine)

    def test_streams_go_on(self):
        for rows in ("tail.csv --continue", "all.csv --resume"):
            cases.lay_out()
            for name, (options, taken) in cases.STREAM_CHECKPOINTS.items():
                with self.subTest(name, rows=rows):
                    cases.lay_out_stream(taken)
                    self.reproduces(name, f"stream {rows} {options} --checkpoint {name}.checkpoint")

    def test_a_benchmark_compares_with_a_new_one(self):
        bare = {key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")}
        self.glcluster("bench", "--quick", "-o", "new.json",
                       env={**bare, "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull})
        self.glcluster("compare", "bench.json", "bench-2.json", "new.json")
        one, two, new = ({fit["hash"] for fit in json.loads(self.read(name))["fits"]
                          if (fit["name"], fit["engine"]) == ("tiny", "cpu")}
                         for name in ("bench.json", "bench-2.json", "new.json"))
        self.assertTrue(one == two == new and all(new) and new)

    def test_no_file_is_forgotten(self):
        names = {"notes.txt", "reference.json", "reference-2.json", "bench.json", "bench-2.json"}
        names |= {f"{name}.model" for name in cases.MODELS}
        names |= {f"{name}.checkpoint"
                  for name in (*cases.FIT_CHECKPOINTS, *cases.STREAM_CHECKPOINTS)}
        self.assertEqual({path.name for path in Path(cases.STORED).iterdir()}, names)


if __name__ == "__main__":
    main()
