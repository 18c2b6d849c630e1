"""Whatever the manual points to exists."""

import posixpath
import re
import unittest

from pages import FENCE, FLAG, ROOT, helps, main, markdown

PAGES = markdown()
SOURCES = [path for folder in (".ci", "bench", "cmake", "examples", "fuzz", "include", "python",
                               "shaders", "src", "tests")
           for path in (ROOT / folder).rglob("*")
           if path.is_file() and "node_modules" not in path.parts]
OF_OTHER_PROGRAMS = {"--bind-to", "--install", "--line-buffered", "--mpi", "--no-deps", "--record",
                     "--test-dir", "--headless", "glfw3.h"}


def text_of(paths):
    return "".join(path.read_text(errors="replace") for path in paths)


def mentions(pattern, text):
    """Matches within `code`, outside the fenced blocks."""
    spans = re.findall(r"`([^`]+)`", FENCE.sub("", text))
    return {match for span in spans for match in re.findall(pattern, span)} - OF_OTHER_PROGRAMS


def links(text):
    found = re.findall(r'\]\(([^)\s]+)\)|src="([^"]+)"', FENCE.sub("", text))
    return [link for link in map("".join, found) if "://" not in link]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", path.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class References(unittest.TestCase):
    def none_missing(self, missing, pages=PAGES):
        """missing(path, text) gives what a page mentions in vain."""
        found = [f"{path}: {item}" for path, text in pages.items() for item in missing(path, text)]
        self.assertEqual(len(found), 0, "\n" + "\n".join(found))

    def test_links_and_anchors(self):
        def dead(path, text):
            for link in links(text):
                name, _, anchor = link.partition("#")
                target = (ROOT / path).parent / name if name else ROOT / path
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    yield link
        changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
        self.none_missing(dead, {**PAGES, "CHANGELOG.md": changelog})

    def test_the_index_lists_every_page(self):
        listed = {posixpath.normpath(f"docs/{link}") for link in links(PAGES["docs/README.md"])}
        self.assertEqual(set(PAGES) - listed, {"docs/README.md"})

    def test_flags(self):
        known = set(FLAG.findall("".join(helps().values())))
        scripts = set(FLAG.findall(text_of(ROOT.glob("bench/**/*.py"))))
        self.none_missing(lambda path, text: mentions(FLAG, text) - known
                          - (scripts if re.search("^bench/|/performance", path) else set()))

    def test_names_from_the_source(self):
        name = r"\b(?:glc_[a-z0-9_]*[a-z0-9]|GLC_(?!\w*NAME)\w*[A-Z0-9])\b(?!\*)"  # NAME is a blank
        code = [path for path in SOURCES if path.suffix != ".md" and "seeds" not in path.parts]
        known = set(re.findall(name, text_of([*code, ROOT / "CMakeLists.txt", ROOT / "dev"])))
        self.none_missing(lambda _, text: mentions(name, text) - known)

    def test_source_files(self):
        file = r"^[\w./]+\.(?:c|h|inc|py|sh|comp|frag|vert|glsl)$|^(?:src|shaders)/[\w/]+$"
        paths = "".join(f"{path}/\n" for path in SOURCES)
        self.none_missing(lambda _, text: [name for name in mentions(file, text)
                                           if f"/{name.rstrip('/')}/" not in paths])

    def test_the_source_names_real_pages(self):
        named = set(re.findall(r"\bdocs/[\w/-]+\.md", text_of(SOURCES)))
        self.assertEqual(named - set(PAGES), set())


if __name__ == "__main__":
    main()
