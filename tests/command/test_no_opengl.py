"""A machine with no EGL driver and no display."""

import json
import os

from support import PAIRS, CommandTest, main

HEADLESS = {key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")}
BARE = {**HEADLESS, "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}


class NoOpenGl(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.csv", PAIRS)

    def test_the_error_says_what_would_work(self):
        for engine in (["--engine", "raster"], ["--engine", "compute"]):
            self.refuses(["kmeans", "in.csv", "-k", 2, "--labels", "l.csv", *engine], 1,
                         "libegl", "--engine cpu", env=BARE)

    def test_glfw_is_never_quietly_replaced(self):
        self.refuses(["kmeans", "in.csv", "-k", 2, "--context", "glfw"], 1, "GLFW", env=HEADLESS)

    def test_what_needs_none_still_runs(self):
        for engine in ("cpu", "fastest", "auto"):
            self.assertEqual(self.fit("in.csv", "-k", 2, engine=engine, env=BARE)["engine"], "cpu")
        self.assertEqual(self.glcluster("generate", "-n", 3, env=BARE).stdout.count("\n"), 3)

    def test_devices_says_what_to_install(self):
        self.assertRegex(self.glcluster("devices", env=BARE).stdout, r"(?s) cpu .*apt install")
        listing = json.loads(self.glcluster("devices", "--json", env=BARE).stdout)
        self.assertEqual(listing["devices"], [])


if __name__ == "__main__":
    main()
