"""`cmake --install`, into a folder that is then moved."""

import shlex

from support import BUILD, SONAME, SOURCE, VERSION, InstallTest, main, run

LANGUAGES = [("cc", "c", "-std=c11"), ("c++", "c++", "-std=c++11")]


class Tree(InstallTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.library = next(cls.prefix.rglob("libglcluster.so"))
        cls.headers = sorted((cls.prefix / "include/glcluster").iterdir())
        cls.consumer = cls.copy_consumer()

    def test_the_command_runs(self):
        self.check_command(self.prefix / "bin/glcluster")

    def test_cmake_finds_it(self):
        build = self.folder / "build"
        run("cmake", "-S", self.consumer, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}",
            f"-DGLCLUSTER_VERSION={VERSION}")
        self.assertIn(f"glcluster_DIR:PATH={self.prefix}/", (build / "CMakeCache.txt").read_text())
        run("cmake", "--build", build)
        self.check_program(build / "from_c")
        self.check_program(build / "from_cpp")

    def test_pkg_config_finds_it(self):
        env = {"PKG_CONFIG_LIBDIR": str(self.library.parent / "pkgconfig"), "PKG_CONFIG_PATH": "",
               "LD_LIBRARY_PATH": str(self.library.parent)}
        flags = shlex.split(run("pkg-config", "--cflags", "--libs", f"glcluster = {VERSION}",
                                env=env))
        for compiler, source in (("cc", "kmeans.c"), ("c++", "kmeans.cpp")):
            run(compiler, self.consumer / source, *flags, "-o", self.folder / "program")
            self.check_program(self.folder / "program", env)

    def test_each_header_stands_alone_without_opengl(self):
        self.assertEqual([header.name for header in self.headers],
                         sorted(header.name for header in SOURCE.glob("include/glcluster/*.h")))
        for compiler, language, standard in LANGUAGES:
            for header in self.headers:
                included = run(compiler, "-x", language, standard, "-Wall", "-Wextra", "-Wpedantic",
                               "-Werror", "-fsyntax-only", "-MD", "-MF", "-",
                               f"-I{self.prefix}/include", "-",
                               input=f"#include <glcluster/{header.name}>\n", cwd=self.folder)
                self.assertIn(str(header), included)
                self.assertNotRegex(included, r"/(E?GL|GLFW|KHR)\w*/")

    def test_the_library_is_versioned(self):
        self.assertEqual(self.library.resolve().name, f"libglcluster.so.{VERSION}")
        self.assertIn(f"[{SONAME}]", run("readelf", "--dynamic", self.library))

    def test_nothing_leads_back_to_the_checkout(self):
        texts = [path.read_text() for pattern in ("*.cmake", "*.pc")
                 for path in self.prefix.rglob(pattern)]
        texts += [run("readelf", "--dynamic", binary)
                  for binary in (self.library, self.prefix / "bin/glcluster")]
        for text in texts:
            self.assertNotIn(f"{SOURCE}/", text)
            self.assertNotIn(str(BUILD), text)


if __name__ == "__main__":
    main("c++", "pkg-config", "readelf")
