"""The generated man page, rendered by groff and compared with --help."""

import re
import subprocess
import unittest

from support import BUILD, VERSION, command_names, flags_in, main, run


def render(width):
    return subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-P-cbou", f"-rLL={width}n",
                           BUILD / "glcluster.1"], capture_output=True, encoding="utf-8",
                          check=True)


class ManPage(unittest.TestCase):
    def test_it_renders_without_warnings(self):
        page = render(78)
        self.assertEqual(page.stderr, "")
        self.assertIn(f"glcluster {VERSION}", page.stdout)
        self.assertLessEqual(max(map(len, page.stdout.splitlines())), 80)

    def test_it_says_what_help_says(self):
        page = " ".join(render(2000).stdout.split())
        for name in command_names():
            text = run(BUILD / "glcluster", "help", name)
            description = text.split("\n\n")[1]
            examples = re.findall(r"^  (glcluster .*)", text, re.MULTILINE)
            options = re.findall(r"^  -.*(?:\n   .*)*", text, re.MULTILINE)
            self.assertTrue(examples and (options or not flags_in(text)))
            for passage in (description, *examples, *options):
                self.assertIn(" ".join(passage.split()), page)


if __name__ == "__main__":
    main("groff")
