"""The page in headless Chromium, used through driver.js."""

import base64
import html
import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np

from lessons import HERE, LessonTest, clouds, dist2, main, octets

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         *(["--no-sandbox"] if os.geteuid() == 0 else [])]


class Page(LessonTest):
    def setUp(self):
        if not BROWSER:
            self.skipTest("chromium is not on PATH")
        super().setUp()

    def use_page(self, size):
        driver = (HERE / "driver.js").read_text(encoding="utf-8")
        self.write("driven.html", f"{self.read('lesson.html')}<script>{driver}</script>")
        done = subprocess.run([BROWSER, *FLAGS, f"--user-data-dir={Path('profile').resolve()}",
                               f"--window-size={size}", "--dump-dom",
                               Path("driven.html").resolve().as_uri()],
                              capture_output=True, encoding="utf-8", timeout=120)
        title = re.search("<title>({.*})</title>", done.stdout)
        self.assertTrue(title, f"the driver did not finish\n{done.stderr}")
        seen = json.loads(html.unescape(title[1]))
        self.assertEqual((seen["errors"], seen["overflows"], seen["requests"]), ([], [], 0))
        self.assertEqual(seen["forwards"], seen["backwards"][::-1])
        self.assertNotRegex("".join(seen["forwards"]), "undefined|NaN")
        self.assertIn("Pixel (2, 1)", seen["texelClick"])
        self.assertIn("Pixel (0, 0)", seen["pointClick"])
        return seen

    def test_histories_markup_and_slides(self):
        x = clouds(60, 3)
        names = ["</script><img src=x>", "<!--<script>", "<i>&amp;{{style.css}}"]
        np.savetxt("<i>.csv", x, "%.9g", ",", header=",".join(names), comments="")
        options = ["<i>.csv", "-k", 3, "--header", "yes"]
        fit = self.fit(*options, "--centers", "centers.npy")
        self.explain(*options)
        seen = self.use_page("1366,768")
        self.assertEqual(len(seen["forwards"]), 1 + 6 * fit["assignments"])
        self.assertEqual([step.splitlines()[0] for step in seen["forwards"][1:7]],
                         [f"Iteration 1: {action}" for action in (
                             "clear depth and stencil", "draw center 0", "draw center 1",
                             "draw center 2", "read the stencil back", "move the centers")])
        self.assertIn("glStencilFunc(GL_ALWAYS, 1, 0xFF)", seen["forwards"][3])
        self.assertIn("gl_FragDepth", seen["shader"])

        distances = np.transpose([dist2(x, center) for center in np.load("centers.npy")])
        self.assertEqual(len(seen["histories"]), len(x))
        for history, expected in zip(seen["histories"], distances):
            _, shown, verdicts, stencils = zip(*history["rows"])
            winners = [np.argmin(expected[:c + 1]) for c in range(3)]
            np.testing.assert_allclose(np.array(shown, float), expected, 1e-5)
            self.assertEqual(list(map(int, stencils)), winners)
            self.assertEqual(["pass" in verdict for verdict in verdicts],
                             [winner == c for c, winner in enumerate(winners)])

        self.assertEqual(seen["strayElements"], 0)
        self.assertIn("<i>.csv", seen["about"])
        for name in names:
            self.assertIn(name, seen["pointClick"])

        png = base64.b64decode(seen["saved"][1].split(",")[1])
        self.assertEqual(seen["saved"][0], f"step-{len(seen['forwards']):03}.png")
        self.assertEqual(struct.unpack(">8s8xII", png[:24]), (b"\x89PNG\r\n\x1a\n", 1920, 1080))

    def test_2007_with_passes_and_a_far_row(self):
        self.need_2007()
        x = clouds(40, 36)
        x[-1, 0] = 30000
        last = self.explain("-k", 4, "--profile", 2007, "--max-iter", 1, x=x)["sweeps"][-1]
        seen = self.use_page("1024,768")
        self.assertIn("center 0, pass 1 of 2, a partial sum", seen["forwards"][2])
        wrong = octets(last["labels"]) != octets(last["ruleLabels"])
        self.assertTrue(wrong.any())
        self.assertEqual(["Mislabeled" in h["text"] for h in seen["histories"]], list(wrong))
        self.assertIn(f"mislabels {wrong.sum()} point", seen["forwards"][-1])


if __name__ == "__main__":
    main()
