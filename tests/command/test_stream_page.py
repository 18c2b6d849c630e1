"""stream --report, from a sample of the rows."""

import json
import re
import signal
import subprocess

from support import CommandTest, main
from test_documents_page import Page

STREAM = ("stream", "-k", 2, "--engine", "cpu", "--report", "r.html")


def rows(first, end):
    """Every fourth row is far from the others, and `late` tells the last 15,000 of 60,000."""
    return "".join(f"{100 * (i % 4 == 0) + i % 3},{i % 5},{'late' if i >= 45000 else 'early'},"
                   f"ward{i % 2}\n" for i in range(first, end))


class StreamPage(CommandTest):
    HEADER = "x,y,when,secret\n"

    def page(self):
        return Page(self.read("r.html"))

    def share_of_late(self):
        return int(re.search(r"late\s*\d+%\s*all: (\d+)%", self.page().text)[1])

    def test_the_sample_is_fair_and_the_sizes_are_exact(self):
        self.write("t.csv", self.HEADER + rows(0, 60000))
        self.glcluster(*STREAM, "t.csv", "--ignore", "secret")
        page = self.page()
        for words in "45,000 rows", "15,000 rows", "sample of 10,000 rows":
            self.assertIn(words, page.text)
        self.assertNotIn("ward1", page.text)
        self.assertAlmostEqual(self.share_of_late(), 25, delta=2)  # four standard errors
        # The examples go by their numbers in the input.
        at = next(i for i, row in enumerate(page.rows) if row[0] == "Row")
        heading, *examples = zip(*page.rows[at:at + 4])
        self.assertEqual((heading, len(examples)), (("Row", "when", "x", "y"), 3))
        for number, when, x, y in examples:
            i = int(number.replace(",", "")) - 1
            self.assertEqual([x, y, when], rows(i, i + 1).split(",")[:3])
        self.glcluster(*STREAM, "-", "--ignore", "secret", input=self.read("t.csv"))
        self.assertEqual(self.page().rows, page.rows)

    def test_a_window_is_described_by_its_own_rows(self):
        self.write("t.csv", self.HEADER + rows(0, 60000))
        self.glcluster(*STREAM, "t.csv", "--method", "window", "--window", 30000)
        self.assertIn("the latest 30,000", self.page().text)
        self.assertAlmostEqual(self.share_of_late(), 50, delta=1)

    def test_the_summary_tells_a_cluster_that_the_sample_missed(self):
        self.write("t.csv", self.HEADER + "9000000,1,early,ward0\n" + rows(0, 200000))
        summary = self.glcluster(*STREAM[:5], "t.csv").stdout
        self.assertRegex(summary, r" 1 +<0.1% +x 9,000,000 ")

    def test_an_interrupt_writes_the_page(self):
        process = self.start(*STREAM, "-", "--every", 100, stdin=subprocess.PIPE,
                             stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8")
        process.stdin.write(self.HEADER + rows(0, 100))
        process.stdin.flush()
        self.assertEqual(json.loads(process.stdout.readline())["rows"], 100)
        process.send_signal(signal.SIGINT)
        process.wait()
        self.assertIn("was interrupted after 100 rows", self.page().text)

    def test_a_later_run_says_which_rows_it_saw(self):
        job = (*STREAM, "t.csv", "--checkpoint", "c")
        self.write("t.csv", self.HEADER + rows(0, 400))
        self.glcluster(*job)
        self.glcluster(*job, "--resume")
        self.assertIn("No rows came in this run", self.page().text)
        self.write("t.csv", self.HEADER + rows(400, 440))
        self.glcluster(*job, "--continue")
        for words in "330 rows", "40 rows of this run":
            self.assertIn(words, self.page().text)


if __name__ == "__main__":
    main()
