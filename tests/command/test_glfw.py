"""--context glfw, on a virtual display."""

import json
import shutil

from support import CommandTest, main

XVFB = ("xvfb-run", "--auto-servernum")


class Glfw(CommandTest):
    def setUp(self):
        super().setUp()
        if not shutil.which(XVFB[0]):
            self.skipTest("xvfb-run is not installed")

    def test_a_hidden_window_gives_the_same_bits(self):
        self.glcluster("generate", "-d", 5, "-o", "in.npy")
        expected = self.fit("in.npy", "-k", 8)["hash"]
        for engine in ("raster", "compute"):
            result = self.fit("in.npy", "-k", 8, "--context", "glfw", "--quiet", engine=engine,
                              wrapper=XVFB)
            self.assertEqual((result["engine"], result["hash"]), (engine, expected))

    def test_it_is_listed(self):
        listing = json.loads(self.glcluster("devices", "--json", wrapper=XVFB).stdout)
        self.assertIn("glfw", [device["context"] for device in listing["devices"]])


if __name__ == "__main__":
    main()
