"""The build for Windows under Wine, beside the one for Linux.

GLCLUSTER_WINDOWS names glcluster.exe and GLCLUSTER the Linux command. Wine needs a display.
"""

import contextlib
import json
import os
import pty
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent / "command"), str(HERE.parent / "formats")]

import numpy as np  # noqa: E402

import cases  # noqa: E402
from support import PAIRS, TIMEOUT, CommandTest, main  # noqa: E402

WINDOWS = ["wine", os.path.abspath(os.environ["GLCLUSTER_WINDOWS"])]
EXPECTED = json.loads(cases.EXPECTED.read_text())
CPU = ("--engine", "cpu")
FIRST = ("-k", 2, "--init", "first", *CPU)
LABELS = b"0\n1\n0\n1\n"
CENTERS = b'"x","y"\n0,1\n10,11\n'
FOREIGN = "données 数据 😀"  # no code page but UTF-8 holds it
CONTROL_C_EXIT = 0xC000013A & 0xFF
os.environ["LC_ALL"] = "C.UTF-8"  # how Wine reads arguments and file names; its code page is 1252


def on_drive(path):
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")


class WindowsTest(CommandTest):
    def windows(self, *arguments, status=0, input=b"", **options):
        done = subprocess.run([*WINDOWS, *map(str, arguments)], input=input, capture_output=True,
                              timeout=TIMEOUT, **options)
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stderr}")
        return done

    def windows_json(self, *arguments):
        return json.loads(self.windows(*arguments, "--json").stdout)

    def linux_json(self, *arguments):
        return json.loads(self.glcluster(*arguments, "--json").stdout)

    def windows_refuses(self, arguments, status, words):
        before = self.files()
        self.assertIn(words, self.windows(*arguments, status=status).stderr.decode())
        self.assertEqual(self.files(), before)

    def start_windows(self, *arguments, **options):
        process = subprocess.Popen([*WINDOWS, *map(str, arguments)], stdout=subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def wait_for(self, process, pattern):
        while not any(path.stat().st_size for path in Path().glob(pattern) if path.exists()):
            self.assertIsNone(process.poll())
            time.sleep(0.02)


class Results(WindowsTest):
    def setUp(self):
        super().setUp()
        cases.lay_out()

    def reproduces(self, name, line, engine="cpu"):
        result = self.windows_json(*line.split(), "--engine", engine, "--seed", 7)
        self.assertEqual(result["engine"], engine)
        self.assertEqual(result["sizes"], EXPECTED[name]["sizes"])
        if cases.is_soft(line):
            self.assertAlmostEqual(result["inertia"] / EXPECTED[name]["inertia"], 1, delta=1e-4)
        else:
            for key in {"hash", "iterations", "inertia"} & set(EXPECTED[name]):
                self.assertEqual(result[key], EXPECTED[name][key], key)

    def test_every_method_has_the_hashes_of_linux(self):
        for name, line in {**cases.MODELS, **cases.OTHER_FITS}.items():
            with self.subTest(name):
                self.reproduces(name, line)

    def test_so_have_the_gpu_engines(self):
        fits = {**cases.MODELS, **cases.OTHER_FITS}
        for engine in ("raster", "compute"):
            for name in ("kmeans", "gmm", "kmedoids", "stream", "documents", "hac", "dbscan"):
                with self.subTest(name, engine=engine):
                    self.reproduces(name, fits[name], engine)

    def test_verify(self):
        engines = self.windows_json("verify")["engines"]
        self.assertEqual([e["engine"] for e in engines], ["raster", "compute", "cpu"])
        for engine in engines:
            self.assertTrue(engine["checks"] and all(c["passed"] for c in engine["checks"]))

    def test_models_pass_both_ways(self):
        for name in ("kmeans-cosine", "gmm", "documents"):
            with self.subTest(name):
                line = cases.MODELS[name].split()
                self.windows(*line, *CPU, "--seed", 7, "--model", "windows.model")
                for run, model in ((self.glcluster, "windows"), (self.windows, name)):
                    run("predict", f"{model}.model", line[1], *CPU, "--labels", "labels.csv")
                    self.assertEqual(cases.read_labels("labels.csv"), EXPECTED[name]["labels"])

    def test_checkpoints_pass_both_ways(self):
        line = cases.FIT_CHECKPOINTS["kmeans-iterating"][0]
        line += " --checkpoint kmeans-iterating.checkpoint --resume"
        self.windows_refuses([*line.split(), *CPU, "--seed", 8], 2, "seed")
        self.reproduces("kmeans-iterating", line)
        self.refuses([*line.split(), *CPU, "--seed", 8], 2, "seed")
        self.assertEqual(self.linux_json(*line.split(), *CPU, "--seed", 7)["hash"],
                         EXPECTED["kmeans-iterating"]["hash"])

        options, taken = cases.STREAM_CHECKPOINTS["stream-clustream"]
        cases.lay_out_stream(taken)
        for head, tail in ((self.windows, self.linux_json), (self.glcluster, self.windows_json)):
            stream = [*options.split(), *CPU, "--seed", 7, "--checkpoint", head.__name__]
            head("stream", "head.csv", *stream)
            self.assertEqual(tail("stream", "tail.csv", *stream, "--continue")["hash"],
                             EXPECTED["stream-clustream"]["hash"])

    def test_many_rows_on_threads_and_beyond_memory(self):
        self.glcluster("generate", "-n", 200000, "-d", 8, "-k", 9, "-o", "rows.csv")
        fit = ("kmeans", "rows.csv", "-k", 40, "--max-iter", 5, "--threads", 3, *CPU)
        expected = self.linux_json(*fit)["hash"]
        for more in ((), ("--memory", "2M")):
            self.assertEqual(self.windows_json(*fit, *more)["hash"], expected)

    def test_pictures_and_pages(self):
        self.windows("kmeans", "iris.csv", "-k", 3, *CPU, "--plot", "a.png")
        picture = Path("a.png").read_bytes()
        self.assertTrue(picture.startswith(b"\x89PNG\r\n\x1a\n") and picture[-8:-4] == b"IEND")
        self.windows("explain", "-o", "a.html")
        self.assertTrue(self.read("a.html").rstrip().endswith("</html>"))

    def test_a_report(self):
        self.windows("kmeans", "iris.csv", "-k", 3, *CPU, "--report", "a.html")
        page = self.read("a.html")
        self.assertTrue("petal_length" in page and page.rstrip().endswith("</html>"))

    def test_a_photograph_is_recolored_as_on_linux(self):
        Path("a.jpg").write_bytes((HERE.parent / "command/pictures/baseline.jpg").read_bytes())
        for picture in ("a.jpg", "windows.png"):
            line = ("kmeans", picture, "-k", 4, *CPU, "--recolor")
            self.glcluster(*line, "linux.png")
            self.windows(*line, "new.png")
            self.assertEqual(Path("new.png").read_bytes(), Path("linux.png").read_bytes())
            os.replace("new.png", "windows.png")

    def test_json_with_categories(self):
        rows = [{"x": i % 7, "at": {"y": i / 3}, FOREIGN: "abc"[i % 3]} for i in range(30)]
        self.write("rows.jsonl", "".join(json.dumps(row) + "\r\n" for row in rows))
        line = ("kmeans", "rows.jsonl", "-k", 3, "--categories", "onehot", *CPU)
        windows, linux = self.windows_json(*line), self.linux_json(*line)
        self.assertEqual(windows["d"], 5)
        for key in ("columns", "hash", "centers"):
            self.assertEqual(windows[key], linux[key], key)


class Streams(WindowsTest):
    def test_generated_bytes_are_those_of_linux(self):
        line = ("generate", "-n", 2000, "-k", 3)
        self.assertEqual(self.windows(*line).stdout, self.glcluster(*line).stdout.encode())

    def test_printed_text_has_no_carriage_returns(self):
        self.assertEqual(self.windows("--help").stdout, self.glcluster("--help").stdout.encode())

    def test_the_console_shows_any_letter(self):
        self.write("pairs.csv", PAIRS.replace("x", "éж"))
        for column in ("éж", "üя"):  # in the summary, and in an error
            shown = b""
            child, terminal = pty.fork()
            if child == 0:
                os.execvp("wine", [*WINDOWS, "kmeans", "pairs.csv", *map(str, FIRST),
                                   "--columns", column])
            with contextlib.suppress(OSError), open(terminal, "rb", buffering=0) as screen:
                while text := screen.read(4096):
                    shown += text
            os.waitpid(child, 0)
            self.assertIn(column.encode(), shown)

    def test_binary_input_from_a_pipe(self):
        rows = np.frombuffer(b"\r\n\x1a\x41\x1a\r\n\x42" * 3000, "<f4").reshape(-1, 2)
        np.save("rows.npy", rows)
        self.windows("convert", "-", "-o", "copy.npy", input=Path("rows.npy").read_bytes())
        np.testing.assert_array_equal(np.load("copy.npy"), rows)

    def test_predict_answers_each_row_as_it_comes(self):
        self.glcluster("kmeans", self.write("pairs.csv", PAIRS), *FIRST, "--model", "m")
        with subprocess.Popen(self.behind_pipe("predict m - --engine cpu"), stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              bufsize=0) as process:
            for row, label in ((b"x,y\r\n10,10\r\n", b"1\n"), (b"0,0\r\n", b"0\n")):
                process.stdin.write(row)
                self.assertTrue(select.select([process.stdout], [], [], TIMEOUT)[0])
                self.assertEqual(process.stdout.readline(), label)
        self.assertEqual(process.returncode, 0)

    def test_a_file_as_standard_input(self):
        """Through cmd, since Wine cannot describe a file that a Linux shell opened."""
        self.write("pairs.csv", PAIRS)
        self.write("run.bat", f'@"{on_drive(WINDOWS[1])}" kmeans - -k 2 --init first --engine cpu '
                              '--labels l.csv < pairs.csv\r\n')
        subprocess.run(["wine", "cmd", "/c", "run.bat"], capture_output=True, check=True,
                       stdin=subprocess.DEVNULL, timeout=TIMEOUT)
        self.assertEqual(Path("l.csv").read_bytes(), LABELS)

    def behind_pipe(self, arguments):
        subprocess.run(["x86_64-w64-mingw32-gcc-posix", HERE / "windows_pipe.c", "-o", "pipe.exe"],
                       check=True)
        return ["wine", "./pipe.exe", f'"{on_drive(WINDOWS[1])}" {arguments}']

    def test_a_pipe_of_windows(self):
        rows = self.glcluster("generate", "-n", 20000, "-k", 3).stdout
        piped = subprocess.run(self.behind_pipe("stream - -k 3 --engine cpu --json"), check=True,
                               input=rows.encode(), capture_output=True, timeout=TIMEOUT)
        linux = self.glcluster("stream", "-", "-k", 3, *CPU, "--json", input=rows)
        self.assertEqual(json.loads(piped.stdout)["hash"], json.loads(linux.stdout)["hash"])


class Paths(WindowsTest):
    def setUp(self):
        super().setUp()
        self.write("pairs.csv", PAIRS)

    def test_foreign_names(self):
        Path(FOREIGN).mkdir()
        table = self.write(f"{FOREIGN}/{FOREIGN}.csv", PAIRS.replace("x", FOREIGN))
        line = ("kmeans", table, *FIRST, "--columns", FOREIGN, "--labels", f"{FOREIGN}\\é.csv",
                "--checkpoint", f"{FOREIGN}/数", "--resume", "--plot", "a.svg")
        self.assertIn(FOREIGN.encode(), self.windows(*line).stdout)
        self.assertEqual(Path(FOREIGN, "é.csv").read_bytes(), LABELS)
        self.assertEqual(set(os.listdir(FOREIGN)), {f"{FOREIGN}.csv", "é.csv", "数"})
        self.windows_refuses((*line, "--max-iter", 9), 2, "saved with --max-iter 300")
        self.windows_refuses(("kmeans", FOREIGN, *FIRST), 1, f"{FOREIGN}: this is a folder")

    def test_a_folder_of_documents(self):
        for i, text in enumerate((cases.STORED / "notes.txt").read_text().splitlines()):
            Path(FOREIGN, "ü").mkdir(parents=True, exist_ok=True)
            self.write(f"{FOREIGN}/ü/文{i}.txt", text)
        self.assertEqual(self.windows_json("documents", FOREIGN + "\\", "-k", 3, *CPU)["hash"],
                         self.linux_json("documents", FOREIGN, "-k", 3, *CPU)["hash"])

    def test_drive_letters_and_long_paths(self):
        folder = Path("a" * 100, "b" * 100, "c" * 100)
        folder.mkdir(parents=True)
        self.windows("kmeans", on_drive("pairs.csv"), *FIRST, "--centers", "Z:centers.csv",
                     "--labels", on_drive(folder / "l.csv"))
        self.assertEqual((folder / "l.csv").read_bytes(), LABELS)
        self.assertEqual(Path("centers.csv").read_bytes(), CENTERS)

    def test_outputs_are_replaced_whole_or_not_at_all(self):
        outputs = ("--labels", self.write("l.csv", "old"), "--centers", self.write("c.csv", "old"))
        self.windows_refuses(("kmeans", "pairs.csv", "-k", 9, *CPU, *outputs), 2, "k is 9")
        self.windows("kmeans", "pairs.csv", *FIRST, *outputs)
        self.assertEqual(self.files(), {"pairs.csv": PAIRS.encode(), "l.csv": LABELS,
                                        "c.csv": CENTERS})

    def test_letter_case_hides_no_collision(self):
        fit = ("kmeans", "pairs.csv", *FIRST)
        self.windows_refuses((*fit, "--labels", "PAIRS.CSV"), 2, "would overwrite the input")
        self.windows_refuses((*fit, "--labels", "é.csv", "--centers", ".\\É.csv"), 2, "both write")

    def test_the_null_device(self):
        self.windows("kmeans", "pairs.csv", *FIRST, "--labels", "NUL", "--centers", "nul")
        self.assertEqual(list(self.files()), ["pairs.csv"])


class Interrupts(WindowsTest):
    def test_ctrl_c_leaves_no_temporary(self):
        self.write("rows.csv", "old")
        process = self.start_windows("generate", "-n", 10**8, "-k", 3, "-o", "rows.csv")
        self.wait_for(process, ".glcluster-*")
        process.send_signal(signal.SIGINT)  # Wine makes it Ctrl-C
        self.assertEqual(process.wait(TIMEOUT), CONTROL_C_EXIT)
        self.wait_until_only("rows.csv")
        self.assertEqual(self.read("rows.csv"), "old")

    def wait_until_only(self, name):
        """A removed file goes when the server has closed the last handle of the process."""
        for _ in range(500):
            if os.listdir() == [name]:
                return
            time.sleep(0.02)
        self.assertEqual(os.listdir(), [name])

    def test_a_checkpoint_is_locked_until_ctrl_c(self):
        self.glcluster("generate", "-n", 20000, "-k", 3, "-o", "rows.npy")
        fit = ("kmeans", "rows.npy", "-k", 50, "--restarts", 100000, "--threads", 1, *CPU,
               "--checkpoint", "run", "--resume")
        process = self.start_windows(*fit)
        self.wait_for(process, "run")
        self.assertIn(b"in use by another run", self.windows(*fit, status=1).stderr)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(TIMEOUT), CONTROL_C_EXIT)
        os.remove("rows.npy")
        self.wait_until_only("run")


if __name__ == "__main__":
    main()
