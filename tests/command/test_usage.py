"""Help, and mistakes on the command line."""

import re

from support import PAIRS, CommandTest, main

FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")
# What a first sentence can only say by pointing at the option above it.
LEANING = re.compile(r"^(It|Its|They|Then|That|This|Those|Of those|Also|And|Or)\b|^\w+ (it|them)\b"
                     r"|\b(too|instead)$|\bso many\b|\bthe other \w+s,")


class Help(CommandTest):
    def commands(self):
        return re.findall(r"^  ([a-z]+)  ", self.glcluster("--help").stdout, re.MULTILINE)

    def options(self, name):
        """The text of each option of a command, by its synopsis and without its default."""
        page = self.glcluster("help", name).stdout
        found = re.findall(r"^  (-\S+(?: \S+)*)(.*(?:\n   .*)*)", page, re.MULTILINE)
        return {synopsis: " ".join(text.split()).split(" Default: ")[0] for synopsis, text in found}

    def test_version(self):
        self.assertRegex(self.glcluster("--version").stdout, r"^glcluster \d+\.\d+\.\d+\n$")

    def test_overview(self):
        overview = self.glcluster("--help").stdout
        self.assertLessEqual({"kmeans", "generate", "devices", "help"}, set(self.commands()))
        self.assertEqual(self.glcluster("help").stdout, overview)
        self.assertEqual(self.glcluster(status=2).stderr, overview)

    def test_every_command_has_a_page_that_fits_a_terminal(self):
        for name in self.commands():
            page = self.glcluster("help", name).stdout
            self.assertEqual(self.glcluster(name, "--help").stdout, page)
            self.assertIn("Examples:", page)
            self.assertLessEqual(max(map(len, page.splitlines())), 80, name)

    def test_no_option_leans_on_its_neighbor(self):
        """Each stands among different ones in each command, and in the man page."""
        for name in self.commands():
            for synopsis, text in self.options(name).items():
                with self.subTest(f"{name} {synopsis}"):
                    self.assertNotRegex(text, r"(?i)\b(likewise|ditto|as above|see above)\b")
                    self.assertNotRegex(re.split(r"\.(?: |$)", text)[0], LEANING)
                    self.assertTrue(text.endswith("."), text)
                    first = text.split()[0]
                    self.assertTrue(first.istitle() or first in re.split("[ |]", synopsis), text)

    def test_an_option_names_only_flags_of_its_command(self):
        for name in self.commands():
            options = self.options(name)
            taken = set(FLAG.findall(" ".join(options)))
            for synopsis, text in options.items():
                with self.subTest(f"{name} {synopsis}"):
                    self.assertLessEqual(set(FLAG.findall(text)), taken)

    def test_defaults_are_shown(self):
        self.assertRegex(self.glcluster("kmeans", "-h").stdout, r"--max-iter N .*Default: 300")


class Mistakes(CommandTest):
    def setUp(self):
        super().setUp()
        self.fine = ["kmeans", self.write("in.csv", PAIRS), "-k", 2, "--engine", "cpu"]

    def test_the_nearest_word_is_suggested(self):
        self.refuses(["kmaens"], 2, "'kmaens'", "did you mean 'kmeans'")
        self.refuses(["help", "device"], 2, "did you mean 'devices'")
        for typed, meant in [("--centres", "--centers"), ("--max_iter=3", "--max-iter"),
                             ("--tolerance", "--tol"), ("--k", "-k"), ("-json", "--json")]:
            self.refuses([*self.fine, typed], 2, f"did you mean {meant}?")
        self.refuses([*self.fine, "--engine", "rastr"], 2, "cpu or fastest", "mean 'raster'")
        self.refuses([*self.fine, "--init", "k-means++"], 2, "did you mean 'kmeans++'")
        self.assertNotIn("mean ", self.glcluster(*self.fine, "--zebra", status=2).stderr)

    def test_fair_guesses_are_answered(self):
        self.refuses([*self.fine, "-o", "out.csv"], 2, "no option -o", "--labels OUT")
        self.refuses([*self.fine, "--n-clusters", 2], 2, "did you mean -k?")
        self.refuses([*self.fine, "--engine", "gpu"], 2, "raster and compute run on the GPU")

    def test_an_option_of_another_command(self):
        self.refuses([*self.fine, "--sigma", 1], 2, "kmeans has no option --sigma",
                     "it is for generate")
        self.refuses(["hac", "in.csv", "--weights", "x"], 2, "it is for kmeans, gmm")
        self.refuses([*self.fine, "--distance", "far.csv"], 2, "did you mean --distances?")

    def test_no_advice_to_ignore_a_column_that_is_needed(self):
        self.glcluster(*self.fine, "--model", "m")
        for cell in ("", "inf", "word"):
            self.write("new.csv", f"{PAIRS}1,{cell}\n")
            self.refuses(["kmeans", "new.csv", "-k", 2], 1, "line 6", "--ignore")
            for run in (["neighbors", "in.csv", "-k", 1, "--queries"], ["predict", "m"]):
                message = self.glcluster(*run, "new.csv", "--engine", "cpu", status=1).stderr
                self.assertIn("line 6", message)
                self.assertNotIn("--ignore", message)

    def test_the_flag_that_needs_the_memory_is_named(self):
        self.need("raster")
        self.glcluster("generate", "-n", 200000, "-d", 8, "-o", "x.npy")
        fit = ["kmeans", "x.npy", "-k", 8, "--engine", "raster", "--memory", "1M", "--max-iter", 1]
        self.refuses([*fit, "--update", "gpu"], 1, "out of GPU memory", "leave out --update gpu")
        self.glcluster(*fit)

    def test_numbers_are_strict(self):
        bad = {"-k": ["0", "-1", "2x", "2.5", " 2", "0x2", "65537", "4294967298"],
               "--seed": ["-1", "18446744073709551616"],
               "--tol": ["-1", "nan", "inf", "1e999", "0,5", "0x1p-3", "1e"],
               "--unit": ["0", "-2"], "--max-iter": ["0"], "--restarts": ["0"],
               "--threads": ["1025"], "--device": ["-1"], "--shift": ["1,", "a,b", "nan,0"],
               "--memory": ["0", "-1G", "G", "1X", "1GBs", "1iB", "1e30"]}
        for flag, values in bad.items():
            for value in values:
                self.refuses([*self.fine, flag, value], 2, f"{flag} is '{value}'", "expected")

    def test_spellings_that_work(self):
        self.write("-odd.csv", PAIRS)
        for arguments in (["in.csv", "-k2"], ["-k=2", "--tol=0", "in.csv"],
                          ["in.csv", "-k", 3, "-k", 2, "--scale", "ZScore"],
                          ["in.csv", "-k", 2, "--seed", 2**64 - 1, "--shift", "-1,2e0"],
                          *(["in.csv", "-k", 2, "--memory", m] for m in ("1.5G", "64mb", "2GiB")),
                          ["-k", 2, "--", "-odd.csv"]):
            self.assertIn("2 clusters", self.kmeans(*arguments).stdout)

    def test_something_missing_or_extra(self):
        self.refuses(["kmeans", "-k", 2], 2, "needs a FILE")
        self.refuses(["kmeans", "in.csv"], 2, "-k")
        self.refuses([*self.fine, "more.csv"], 2, "'in.csv' and 'more.csv'")
        self.refuses(["generate", "out.csv"], 2, "'out.csv'")
        self.refuses(["generate", "-output"], 2, "did you mean --output")
        for rest in (["--labels"], ["--labels", "--json"], ["--labels", ""]):
            self.refuses([*self.fine, *rest], 2, "--labels needs a value")
        self.refuses([*self.fine, "--json=no"], 2, "takes no value")
        self.refuses([*self.fine, "--ignore", "x", "--ignore", "y"], 2, "twice", "commas")
        self.refuses([*self.fine, "--shift", "1,2,3"], 2, "3 numbers", "2 columns")
        self.refuses([*self.fine, "--columns", "z"], 2, "--columns", "'z'")
        self.refuses(["kmeans", "-", "--init", "-"], 2, "standard input")


if __name__ == "__main__":
    main()
