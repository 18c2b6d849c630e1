"""Every recorded buffer, against NumPy. No browser is needed."""

import shutil

import numpy as np

from lessons import HERE, LessonTest, clouds, dist2, floats, main, octets


def points_of(run):
    planes = [floats(texture).reshape(-1, 4) for texture in run["textures"]]
    return np.hstack(planes)[:len(run["rowNumbers"]), :len(run["names"])]


def centers_of(run, sweep):
    return floats(sweep["centers"]).reshape(run["k"], -1)


def by_rule(x, center):
    """The rule of docs/internals/arithmetic.md, in float32."""
    e = np.pad(x - center, ((0, 0), (0, -x.shape[1] % 4)))
    lanes = np.zeros((len(x), 4), "f4")
    for j in range(0, e.shape[1], 4):
        lanes += e[:, j:j + 4] * e[:, j:j + 4]
    return (lanes[:, 0] + lanes[:, 1]) + (lanes[:, 2] + lanes[:, 3])


class Buffers(LessonTest):
    def check_draw(self, run, x, center, step, scale, depth, stencil):
        n = len(x)
        offered = floats(step["fragments"])
        if run["legacy"]:
            np.testing.assert_allclose(offered[:n], dist2(x, center) * scale, 1e-5, 1.01 * 2**-24)
        else:
            np.testing.assert_array_equal(offered[:n], np.minimum(by_rule(x, center) * scale, 1))
        passed = (offered < depth) & (stencil <= step["center"])
        self.assertEqual(step["passed"], passed.sum())
        self.assertEqual(step["state"]["stencilFunc"],
                         [0x206 if run["legacy"] else 0x207, step["center"], 255])
        self.assertEqual(step["state"]["depthFunc"], 0x201)
        self.assertEqual(floats(step["uniforms"])[4], scale)
        np.testing.assert_array_equal(floats(step["depth"]), np.minimum(depth, offered))
        np.testing.assert_array_equal(octets(step["stencil"]),
                                      np.where(passed, step["center"], stencil))

    def check_partial(self, run, x, center, step):
        textures = run["passes"][step["pass"]]
        first, end = 4 * textures["first"], 4 * (textures["first"] + textures["textures"])
        lanes = floats(step["partial"]).reshape(-1, 4)[:len(x)]
        np.testing.assert_allclose(lanes[:, 0] if run["legacy"] else lanes.sum(axis=1),
                                   dist2(x[:, :end], center[:end]), 1e-5)
        np.testing.assert_array_equal(floats(step["uniforms"])[:4], center[first:first + 4])

    def check_sweep(self, run, x, sweep):
        centers = centers_of(run, sweep)
        for step in sweep["steps"]:
            if step["kind"] == "clear":
                scale = np.float32(step["scale"])
                depth, stencil = floats(step["depth"]), octets(step["stencil"])
                padding = np.arange(len(depth)) >= len(x)
                np.testing.assert_array_equal(depth, ~padding | run["legacy"])
                np.testing.assert_array_equal(stencil, 255 * (padding & run["legacy"]))
                self.assertEqual(step["depthBits"], 24 if run["legacy"] else 32)
            elif step["kind"] == "accumulate":
                self.check_partial(run, x, centers[step["center"]], step)
            elif step["kind"] == "draw":
                self.check_draw(run, x, centers[step["center"]], step, scale, depth, stencil)
                depth, stencil = floats(step["depth"]), octets(step["stencil"])
            else:
                np.testing.assert_array_equal(octets(step["bytes"]), stencil & 127)  # as GL_BYTE
        nearest = np.argmin([by_rule(x, center) for center in centers], axis=0)
        np.testing.assert_array_equal(octets(sweep["ruleLabels"]), nearest)
        np.testing.assert_array_equal(octets(sweep["labels"]),
                                      stencil[:len(x)] if run["legacy"] else nearest)

    def check(self, run, x):
        np.testing.assert_array_equal(points_of(run), x)
        for sweep in run["sweeps"]:
            self.check_sweep(run, x, sweep)
        for sweep, following in zip(run["sweeps"], run["sweeps"][1:]):
            labels = octets(sweep["labels"])
            means = [x[labels == c].mean(axis=0, dtype="f8") for c in range(run["k"])]
            np.testing.assert_allclose(centers_of(run, following), means, 1e-6, 1e-12)

    def kinds(self, run):
        return [step["kind"] for step in run["sweeps"][0]["steps"]]

    def test_the_run_is_that_of_kmeans(self):
        x = clouds(200, 6)
        self.write("start.csv", "0,0,0,0,0,0\n1,1,1,1,1,1\n-1,0,1,0,-1,0\n")
        for options in (["-k", 5, "--seed", 3], ["--init", "start.csv", "--scale", "zscore"]):
            run = self.explain(*options, x=x)
            fit = self.fit("x.npy", *options, "--labels", "labels.npy")
            self.assertEqual(len(run["sweeps"]), fit["assignments"])
            self.assertEqual(self.kinds(run), ["clear", *["draw"] * fit["k"], "readback"])
            np.testing.assert_array_equal(octets(run["sweeps"][-1]["labels"]),
                                          np.load("labels.npy"))
            self.check(run, points_of(run) if "--scale" in options else x)

    def test_a_start_from_a_pipe(self):
        self.write("two.csv", "1\n2\n")
        self.glcluster("explain", "two.csv", "--init", "-", "-o", "lesson.html", input="0\n3\n")
        self.assertIn('"k":2', self.read("lesson.html"))

    def test_wide_rows_accumulate(self):
        x = clouds(50, 258)
        run = self.explain("-k", 2, x=x)
        self.assertGreater(self.kinds(run).count("accumulate"), 2)
        self.check(run, x)

    def test_opengl_es_records_the_same_buffers(self):
        x = clouds(50, 258)
        self.check(self.explain("-k", 3, "--context", "gles", x=x), x)

    def test_wide_rows_accumulate_in_2007(self):
        self.need_2007()
        x = clouds(50, 65)
        run = self.explain("-k", 2, "--profile", 2007, x=x)
        self.assertEqual(self.kinds(run).count("accumulate"), 4)
        self.check(run, x)

    def test_24_bits_mislabel_some_of_the_example(self):
        self.need_2007()
        run = self.explain("--profile", 2007)
        self.check(run, points_of(run))
        for sweep in (run["sweeps"][0], run["sweeps"][-1]):
            self.assertNotEqual(sweep["labels"], sweep["ruleLabels"])

    def test_a_second_draw_against_underflow_is_shown_and_fits(self):
        x = clouds(1024, 2) * np.float32(1000)
        x[0, 0] = 3e-12
        run = self.explain("-k", 12, "--tol", 0, "--shift", "none", "--unit", 1, x=x)
        self.assertEqual(self.kinds(run).count("clear"), 2)
        self.check(run, x[np.array(run["rowNumbers"]) - 1])

    def test_a_sample_keeps_its_row_numbers(self):
        x = clouds(20000, 3)
        x[::7, 1] = np.nan
        run = self.explain("-k", 2, "--missing", "drop", x=x)
        self.assertIn("sample of 1,024 of the 17,142 rows", self.done.stderr)
        self.assertGreater(run["rowNumbers"][-1], 19000)
        self.check(run, x[np.array(run["rowNumbers"]) - 1])

    def test_edited_shaders_are_run_and_shown(self):
        shutil.copytree(HERE.parents[2] / "shaders", "mine")
        shader = "mine/raster/assign.frag"
        self.write(shader, self.read(shader).replace("* u_scale;", "* u_scale * 0.5;"))
        shipped, edited = self.explain(), self.explain("--shaders", "mine")
        self.assertIn(b"u_scale * 0.5", octets(edited["shaders"]["raster/assign.frag"]).tobytes())
        depths = [floats(run["sweeps"][0]["steps"][1]["depth"]) for run in (shipped, edited)]
        np.testing.assert_array_equal(depths[0] / 2, depths[1])


class Limits(LessonTest):
    def test_the_largest_lesson_fits(self):
        self.need_2007()
        x = np.random.default_rng(1).normal(size=(300, 512)).astype("f4")
        run = self.explain("-k", 32, "--profile", 2007, x=x)
        self.assertEqual((len(run["rowNumbers"]), len(run["passes"])), (64, 16))

    def test_a_long_run_stops_early_and_says_so(self):
        x = np.geomspace(1, 1e4, 100).reshape(-1, 1).astype("f4")
        run = self.explain("-k", 32, "--init", "first", "--tol", 0, x=np.tile(x, 130))
        self.assertTrue(run["cutShort"])
        self.assertIn("5 MB", self.done.stderr)

    def test_refusals(self):
        np.save("wide.npy", clouds(4, 513))
        self.write("two.csv", "1\n2\n")
        for arguments, words in [(["-k", 33], "at most 32"), (["-k", "2:4"], "range"),
                                 (["wide.npy", "-k", 2], "--columns"), (["two.csv"], "-k 3"),
                                 (["two.csv", "-k", 3], "rows"), (["--scale", "zscore"], "FILE")]:
            self.refuses(["explain", *arguments, "-o", "lesson.html"], 2, words)
        self.refuses(["explain", "-o", "lesson.png"], 2, ".html")


if __name__ == "__main__":
    main()
