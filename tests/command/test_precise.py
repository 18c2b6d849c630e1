"""verify notices shaders without precise, on a driver where that matters."""

import json

from support import main
from verifying import VerifyTest


class Precise(VerifyTest):
    def test_without_precise(self):
        """Only where the compiler takes the liberty, which the bits of a fit show."""
        self.need("raster")
        self.edit("common/rule.glsl", "precise ", "")
        self.glcluster("generate", "-n", 2000, "-d", 29, "-o", "in.npy")
        run = ["score", "in.npy", self.write("labels", "0\n1\n" * 1000), "--json"]
        scores = [json.loads(self.glcluster(*run, *more).stdout)["scores"]
                  for more in ([], ["--shaders", "mine"])]
        if scores[0] == scores[1]:
            self.skipTest("this driver computes the same without precise")
        failed = self.failed("raster", "--shaders", "mine")
        self.assertTrue(failed & {"no fused multiply-add", "order of summation", "any floats"})
        self.assertNotIn("small integers", failed)


if __name__ == "__main__":
    main()
