"""A driver that is silently wrong ends every method, with its name."""

import os
import shutil
from pathlib import Path

import numpy as np

from support import BINARY, main
from verifying import VerifyTest

FAULTY_GL = Path(BINARY).with_name("faulty_gl.so")
QUERY = "select * from R, S where R.a = S.a window 50"


def rarely(value, one_in=64):
    """GLSL that is true for a few of a float's values."""
    return f"(floatBitsToUint({value}) >> 4) % {one_in}u == 5u"


# A few results of each formula come out wrong.
RULE = ("#endif\n    return dist2;",
        f"#endif\n    return {rarely('dist2')} ? dist2 / 64.0 : dist2;")
FUZZY = ("return (sum.x + sum.y) + (sum.z + sum.w);",
         "return row % 64 == 5 ? float(cluster) : (sum.x + sum.y) + (sum.z + sum.w);")
MIXTURE = ("if (u_weighted) weight", "if (row % 64 == 5) weight = 0.0;\nif (u_weighted) weight")
BOIDS = ("int nearness =", "if (dist2 % 64 == 5) dist2 = 0;\nint nearness =")
NEAR = {"raster": RULE,
        "compute": ("if (CELL <= u_limits.y)", f"if (CELL <= u_limits.y && !({rarely('CELL')}))")}
JOIN = {"raster": ("if (key == NO_KEY", "if (position_at(0) % 64u == 5u || key == NO_KEY"),
        "compute": ("if (cell < u_cells.z) {", "if (cell < u_cells.z && cell % 64u != 5u) {")}

METHODS = {
    "kmeans": ("kmeans in.npy -k 4 --init first", RULE),
    "seeding": ("kmeans in.npy -k 4 --max-iter 1", RULE),
    "cosine": ("kmeans in.npy -k 4 --metric cosine --init first", RULE),
    "predict": ("predict fit.model in.npy", RULE),
    "dbscan": ("dbscan in.npy --eps 0.6", NEAR),
    "hac by partners": ("hac in.npy -k 4 --linkage single", RULE),
    "hac by matrix": ("hac in.npy -k 4 --linkage average", RULE),
    "cast": ("cast in.npy --radius 2", RULE),
    "kmedoids": ("kmedoids in.npy -k 4", RULE),
    "kcenters": ("kcenters in.npy -k 4", RULE),
    "som": ("som in.npy --grid 3x2", RULE),
    "fcm": ("fcm in.npy -k 4 --init first", FUZZY),
    "gmm": ("gmm in.npy -k 4 --init first", MIXTURE),
    "documents": ("documents texts.csv -k 3", RULE),
    "flock": ("documents texts.csv -k 3 --method flock --steps 20", BOIDS),
    "stream": ("stream in.npy -k 4", RULE),
    "clustream": ("stream in.npy -k 4 --method clustream", RULE),
    "join": ("join", JOIN),
    "score": ("score in.npy labels", RULE),
}


class FaultyDriver(VerifyTest):
    def setUp(self):
        super().setUp()
        if not FAULTY_GL.exists():
            self.skipTest(f"{FAULTY_GL.name} is built on Linux, without sanitizers")
        self.random = np.random.default_rng(1)
        np.save("in.npy", self.random.normal(size=(400, 4)))

    def write_other_inputs(self):
        words = ["".join(self.random.choice(list("bdgkpt"), 5)) for _ in range(60)]
        texts = [" ".join(self.random.choice(words[i % 3 * 15:][:30], 12)) for i in range(200)]
        self.write("texts.csv", "text\n" + "\n".join(texts) + "\n")
        self.write("keys.csv", "a\n" + "".join(f"{i % 7}\n" for i in range(300)))
        self.write("labels", "0\n1\n" * 200)
        self.kmeans("in.npy", "-k", 4, "--model", "fit.model")

    def faulty(self, fault, old="", new=""):
        return {**os.environ, "LD_PRELOAD": str(FAULTY_GL), "FAULTY_GL": fault,
                "FAULTY_OLD": old, "FAULTY_NEW": new}

    def blames_driver(self, engine, line, environment):
        self.need(engine)
        arguments = ["join", QUERY, "R=keys.csv", "S=keys.csv"] if line == "join" else line.split()
        done = self.glcluster(*arguments, "--engine", engine, status=1, env=environment)
        self.assertRegex(done.stderr, r"error: .*the driver of \S.* gives wrong results")
        return done.stderr

    def every_method(self, fault):
        self.write_other_inputs()
        for engine in ("raster", "compute"):
            for name, (line, edit) in METHODS.items():
                with self.subTest(f"{name} on {engine}"):
                    edit = edit[engine] if isinstance(edit, dict) else edit
                    self.blames_driver(engine, line, self.faulty(fault, *edit))

    def test_a_driver_that_does_nothing(self):
        self.every_method("idle")
        self.blames_driver("raster", "kmeans in.npy -k 4 --profile 2007", self.faulty("idle"))

    def test_a_driver_that_is_seldom_wrong(self):
        self.every_method("miscompile")

    def test_a_large_job_is_sampled(self):
        np.save("in.npy", self.random.normal(size=(60000, 8)).astype(np.float32))
        job = "kmeans in.npy -k 24 --init first --max-iter 1 --prune off"
        for engine, line, edit in [("raster", job, RULE), ("compute", job, RULE),
                                   ("compute", job + " --memory 1M", RULE),
                                   ("compute", "fcm in.npy -k 24 --init first", FUZZY),
                                   ("compute", "fcm in.npy -k 24 --init first --memory 1M", FUZZY),
                                   ("raster", "gmm in.npy -k 4 --init first", MIXTURE)]:
            with self.subTest(f"{line} on {engine}"):
                message = self.blames_driver(engine, line, self.faulty("miscompile", *edit))
                self.assertNotIn("of 60000", message)

    def test_wrong_sums_centers_and_inertia(self):
        for what, edit in [
                ("clusters' sums",
                 ("ROWS_AT_ONCE >= end)", "ROWS_AT_ONCE >= end || rows[r] == 77)")),
                ("centers", ("= quotient(sum, weight)", "= 1.0001 * quotient(sum, weight)")),
                ("distances", ("= row_dist2(", "= float(row == 7) + row_dist2("))]:
            with self.subTest(what):
                self.assertIn(f"{what} failed", self.blames_driver(
                    "compute", "kmeans in.npy -k 4 --init first", self.faulty("miscompile", *edit)))

    def test_other_rounding_is_no_fault(self):
        self.write_other_inputs()
        edit = (RULE[0], f"#endif\n    return {rarely('dist2', 7)} ? dist2 * 1.0000002 : dist2;")
        for engine in ("raster", "compute"):
            self.need(engine)
            for name in ("seeding", "dbscan", "hac by partners", "kmedoids", "kcenters", "score"):
                self.glcluster(*METHODS[name][0].split(), "--engine", engine,
                               env=self.faulty("miscompile", *edit))

    def test_an_edited_shader_is_named_in_one_warning(self):
        self.need("raster")
        self.edit("common/rule.glsl", *RULE)
        done = self.kmeans("in.npy", "-k", 4, "--shaders", "mine", engine="raster")
        self.assertEqual(
            done.stderr.count("warning: the results are wrong with the edited common/rule.glsl"), 1)

    def test_zink_on_a_software_device_is_right_or_refuses(self):
        lavapipe = list(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
        zink = {**os.environ, "LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "zink",
                "VK_ICD_FILENAMES": ":".join(map(str, lavapipe)), "ZINK_INLINE_UNIFORMS": "1"}
        job = ["in.npy", "-k", "2:4", "--labels", "-"]
        if not lavapipe or "zink" not in self.glcluster("devices", env=zink).stdout:
            self.skipTest("zink on lavapipe is not installed")
        done = self.kmeans(*job, engine="compute", env=zink, status=1)
        self.assertIn("ZINK_INLINE_UNIFORMS=0", done.stderr)
        done = self.kmeans(*job, engine="compute", env={**zink, "ZINK_INLINE_UNIFORMS": "0"})
        self.assertEqual(done.stdout, self.kmeans(*job).stdout)

    def test_a_reset_is_noticed_under_glfw(self):
        if not shutil.which("xvfb-run"):
            self.skipTest("GLFW needs a display, such as xvfb-run's")
        done = self.kmeans("in.npy", "-k", 4, "--context", "glfw", engine="raster", status=1,
                           wrapper=["xvfb-run", "-a", "env", f"LD_PRELOAD={FAULTY_GL}",
                                    "FAULTY_GL=reset"])
        self.assertIn("was lost", done.stdout + done.stderr)


if __name__ == "__main__":
    main()
