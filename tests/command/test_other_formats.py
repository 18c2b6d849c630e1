"""Formats that are not read are named by their bytes, with a line of Python that converts them."""

import gzip
import io
import shlex
import subprocess
import sys

import numpy as np
from support import CommandTest, main

HEADER = b'{"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}'
STARTS = {
    "Parquet": b"PAR1\x15\x04\x15\0",
    "Feather": b"ARROW1\0\0\xff\xff\xff\xff",
    "Arrow stream": b"\xff\xff\xff\xff\xa8\0\0\0",
    "safetensors": len(HEADER).to_bytes(8, "little") + HEADER + bytes(4),
    ".xlsx": b"PK\3\4" + bytes(26) + b"xl/workbook.xml",
    ".ods": b"PK\3\4" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet",
    ".xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0",
    "HDF5": b"\x89HDF\r\n\x1a\n\0",
    "SQLite": b"SQLite format 3\0",
    "pickle": b"\x80\4\x95\5\0\0\0\0\0\0\0]\x94K\1a.",
    "GIF": b"GIF89a\1\0\1\0",
    "WebP": b"RIFF\x1a\0\0\0WEBPVP8L",
    "HEIC": b"\0\0\0\x18ftypheic\0",
    "TIFF": b"II*\0\x08\0\0\0",
    "BMP": b"BM\x3a\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0"}


class OtherFormatsTest(CommandTest):
    def test_named_whatever_the_name(self):
        for what, start in STARTS.items():
            with self.subTest(what):
                self.refuses(["kmeans", self.write("t.csv", start), "-k", 2, "--engine", "cpu"], 1,
                             what, "python3 -c", '"t.csv"')

    def test_every_reader(self):
        self.write("t", STARTS["Parquet"])
        for arguments in (["kmeans", "t", "-k", 2, "--encoding", "latin1"],
                          ["stream", "t", "-k", 2],
                          ["join", "select * from R, S where R.k = S.k window 9", "t"]):
            self.refuses([*arguments, "--engine", "cpu"], 1, "Parquet")
        with open("t", "rb") as piped:
            self.refuses(["convert", "-", "-o", "o.npy"], 1, "Parquet", '" FILE', stdin=piped)

    def test_the_line_does_the_job(self):
        archive = io.BytesIO()
        np.savez(archive, points=np.eye(3))
        for name, contents in (("my data.npz", archive.getvalue()),
                               ("it's $1 \"a\".gz", gzip.compress(archive.getvalue()))):
            said = self.kmeans(self.write(name, contents), "-k", 2, status=1).stderr
            line = shlex.quote(sys.executable) + said.split(": python3")[1]
            made = subprocess.run(line, shell=True, check=True, stdout=subprocess.PIPE, text=True)
            self.glcluster("convert", made.stdout.strip(), "-o", "o.npy")
            self.assertEqual(np.load("o.npy").tolist(), np.eye(3).tolist())


if __name__ == "__main__":
    main()
