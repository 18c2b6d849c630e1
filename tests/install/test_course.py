"""docs/teaching/walkthrough.md, followed in an installed tree."""

import re
import shutil
import subprocess

from support import BUILD, InstallTest, main, run

CLOUDS = ("256 points around (0.80, 0.30)\n256 points around (0.40, 0.80)\n"
          "512 points around (0.20, 0.20)\n")


class Course(InstallTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        prefix = cls.folder / "prefix"
        run("cmake", "--install", BUILD, "--prefix", prefix)
        cls.command = prefix / "bin/glcluster"
        cls.course = shutil.copytree(prefix / "share/glcluster", cls.folder / "course")

    def test_its_links_lead_somewhere(self):
        pages = [self.course / "README.md", *self.course.glob("docs/**/*.md")]
        links = [page.parent / link for page in pages
                 for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text())]
        self.assertGreater(len(links), 100)
        self.assertEqual([link for link in links if not link.exists()], [])

    def test_the_small_program(self):
        run("cc", "examples/stencil_kmeans.c", "-lEGL", "-lOpenGL", "-o", "egl", cwd=self.course)
        self.assertEqual(run(self.course / "egl"), CLOUDS)

    def test_the_small_program_as_windows_and_macos_build_it(self):
        run("cc", "-DUSE_GLFW", "examples/stencil_kmeans.c", "-lglfw", "-lGLEW", "-lGL",
            "-o", "glfw", cwd=self.course)
        self.assertEqual(run("xvfb-run", "--server-num=280", "--auto-servernum",
                             self.course / "glfw"), CLOUDS)

    def test_editing_the_shaders(self):
        mine = shutil.copytree(self.course / "shaders", self.course / "mine")
        shader = mine / "raster/assign.frag"
        fit = [self.command, "kmeans", "datasets/iris.csv", "-k", "3", "--shaders", "mine"]
        run(*fit, cwd=self.course)
        shader.write_text(shader.read_text() + "a mistake")
        done = subprocess.run(fit, cwd=self.course, capture_output=True, text=True)
        self.assertIn("raster/assign.frag does not compile", done.stderr)


if __name__ == "__main__":
    main("cc", "xvfb-run")
