"""The .deb from CPack, unpacked rather than installed, so that no test needs root."""

import gzip

from support import BUILD, SONAME, SOURCE, VERSION, InstallTest, main, run


class Deb(InstallTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder, cwd=cls.folder)
        cls.deb, = cls.folder.glob(f"glcluster_{VERSION}_*.deb")
        cls.root = cls.folder / "root"
        run("dpkg-deb", "--raw-extract", cls.deb, cls.root)

    def test_the_command_runs(self):
        self.check_command(self.root / "usr/bin/glcluster")

    def test_it_depends_on_what_is_linked_and_only_recommends_opengl(self):
        depends, recommends = (run("dpkg-deb", "--field", self.deb, field)
                               for field in ("Depends", "Recommends"))
        for package in ("libc6", "libjansson", "libcsv", "zlib1g", "libpng", "libjpeg", "libexif",
                        "fonts-dejavu-core"):
            self.assertIn(package, depends)
        self.assertNotRegex(depends, r"-dev\b|lib(e|open)?gl")
        for package in ("libglew", "libglfw3", "libegl-mesa0", "libgl1-mesa-dri"):
            self.assertIn(package, recommends)

    def test_the_loader_will_find_the_library(self):
        self.assertTrue(next(self.root.glob(f"usr/lib/**/{SONAME}")).exists())
        self.assertIn("ldconfig", (self.root / "DEBIAN/postinst").read_text())

    def test_the_licence_manual_and_completion_are_where_debian_looks(self):
        share = self.root / "usr/share"
        for installed, original in (("doc/glcluster/copyright", SOURCE / "LICENSE"),
                                    ("bash-completion/completions/glcluster",
                                     BUILD / "glcluster.bash")):
            self.assertEqual((share / installed).read_bytes(), original.read_bytes())
        self.assertEqual(gzip.decompress((share / "man/man1/glcluster.1.gz").read_bytes()),
                         (BUILD / "glcluster.1").read_bytes())

    def test_root_owns_every_file_and_all_may_read_it(self):
        for line in run("dpkg-deb", "--contents", self.deb).splitlines():
            self.assertRegex(line, r"^(l.{9}|.rw.r-.r-.) root/root .* \./usr/")


if __name__ == "__main__":
    main("cpack", "dpkg-deb", "dpkg-shlibdeps", "file")
