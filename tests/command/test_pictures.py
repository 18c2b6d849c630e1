"""PNG and JPEG as tables, and --recolor.

The files in pictures/ are BLOCKS with each pixel as a square of 8 x 8, saved by Pillow at quality
100. gray.jpg holds only the green channel.
"""

import gzip
import json
import struct
import zlib
from pathlib import Path

import numpy as np
from support import CommandTest, main

JPEGS = {path.stem: path.read_bytes() for path in (Path(__file__).parent / "pictures").iterdir()}
BLOCKS = np.array([[[200, 30, 40], [20, 180, 60], [30, 50, 220]],
                   [[240, 230, 20], [10, 10, 10], [250, 250, 250]]])
SQUARES = BLOCKS.repeat(8, 0).repeat(8, 1)
GRAY, RGB, INDEXED, GRAY_ALPHA, RGBA = 0, 2, 3, 4, 6
ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2))
TURNS = {1: lambda a: a, 2: np.fliplr, 3: lambda a: np.rot90(a, 2), 4: np.flipud,
         5: lambda a: a.swapaxes(0, 1), 6: lambda a: np.rot90(a, -1),
         7: lambda a: np.rot90(a, 2).swapaxes(0, 1), 8: np.rot90}


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def packed(row, bits):
    return np.packbits(row.reshape(-1, 1) >> np.arange(bits)[::-1] & 1).tobytes()


def png(samples, kind=RGB, bits=8, before=b"", after=b"", interlaced=False, size=None):
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    rows = b"".join(b"\0" + packed(row, bits) for part in passes for row in part if row.size)
    header = struct.pack(">IIBBBBB", *(size or samples.shape[1::-1]), bits, kind, 0, 0, interlaced)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + before +
            chunk(b"IDAT", zlib.compress(rows)) + after + chunk(b"IEND", b""))


def chunks_of(path):
    data, found = Path(path).read_bytes()[8:], {}
    while data:
        size = int.from_bytes(data[:4], "big")
        found[data[4:8]] = found.get(data[4:8], b"") + data[8:8 + size]
        data = data[12 + size:]
    return found


def rgba_of(path):
    """The pixels of a PNG that --recolor wrote, whose rows have no filter."""
    found = chunks_of(path)
    width, height, bits, kind = struct.unpack(">IIBB", found[b"IHDR"][:10])
    rows = np.frombuffer(zlib.decompress(found[b"IDAT"]), np.uint8).reshape(height, -1)
    assert not rows[:, 0].any()
    values = np.unpackbits(rows[:, 1:], 1).reshape(height, -1, bits) @ 2 ** np.arange(bits)[::-1]
    if kind == INDEXED:
        colors = np.frombuffer(found[b"PLTE"], np.uint8).reshape(-1, 3)
        alphas = list(found.get(b"tRNS", b"").ljust(len(colors), b"\xff"))
        return np.column_stack([colors, alphas])[values[:, :width]]
    values = np.dstack([values.reshape(height, width, -1), np.full((height, width), 255)])
    return values[..., [0, 1, 2, 3] if kind & RGB else [0, 0, 0, 1]]


def exif(orientation, order=">"):
    mark = b"MM" if order == ">" else b"II"
    return mark + struct.pack(order + "HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)


def with_segment(jpeg, marker, data):
    return jpeg[:2] + struct.pack(">BBH", 255, marker, len(data) + 2) + data + jpeg[2:]


def noise(*shape, top=256):
    return np.random.default_rng(0).integers(0, top, shape)


class Reading(CommandTest):
    def check(self, picture, expected, tolerance=0):
        self.glcluster("convert", self.write("picture", picture), "-o", "rows.npy")
        np.testing.assert_allclose(np.load("rows.npy"), expected.reshape(-1, 3), 0, tolerance)

    def test_every_kind_of_png(self):
        colors, gray, deep = noise(9, 11, 3), noise(9, 11, 1), noise(9, 11, 3, top=65536)
        self.check(png(colors), colors)
        self.check(png(colors, interlaced=True), colors)
        self.check(png(colors, before=chunk(b"gAMA", struct.pack(">I", 100000))), colors)
        self.check(png(deep, bits=16), deep / 257, 1e-4)
        self.check(png(gray, GRAY), gray.repeat(3, 2))
        self.check(png(gray % 4, GRAY, 2), gray.repeat(3, 2) % 4 * 85)
        self.check(png(gray % 6, INDEXED, 4, chunk(b"PLTE", packed(BLOCKS, 8))),
                   BLOCKS.reshape(6, 3)[gray % 6])

    def test_a_transparent_pixel_has_no_values(self):
        gray = noise(4, 5, 1, top=3)
        expected = np.where(gray == 1, np.nan, gray).repeat(3, 2)
        self.check(png(np.dstack([gray, gray != 1]), GRAY_ALPHA), expected)
        self.check(png(gray, GRAY, before=chunk(b"tRNS", b"\0\1")), expected)
        self.check(png(gray.repeat(3, 2), before=chunk(b"tRNS", b"\0\1" * 3)), expected)
        table = chunk(b"PLTE", b"\0\0\0\1\1\1\2\2\2") + chunk(b"tRNS", b"\x80\0")
        self.check(png(gray, INDEXED, before=table), expected)

    def test_every_kind_of_jpeg(self):
        for name in ("baseline", "progressive", "cmyk"):
            self.check(JPEGS[name], SQUARES, 2)
        self.check(JPEGS["gray"], SQUARES[..., [1, 1, 1]], 1)
        self.check(gzip.compress(JPEGS["baseline"] + b"a phone's own trailer"), SQUARES, 2)

    def test_orientations(self):
        for value, turn in TURNS.items():
            self.check(png(BLOCKS, before=chunk(b"eXIf", exif(value))), turn(BLOCKS))
            self.check(with_segment(JPEGS["baseline"], 0xe1, b"Exif\0\0" + exif(value, "<")),
                       turn(SQUARES), 2)
        self.check(png(BLOCKS, after=chunk(b"eXIf", exif(6))), TURNS[6](BLOCKS))
        self.check(png(BLOCKS, before=chunk(b"eXIf", exif(9))), BLOCKS)

    def test_damage_is_an_error(self):
        def refuses(picture, *words):
            self.write("bad", picture)
            self.refuses(["convert", "bad", "-o", "rows.npy"], 1, "bad: ", *words)

        whole = png(noise(9, 11, 3))
        for picture in (whole, JPEGS["baseline"], JPEGS["progressive"]):
            for end in (30, len(picture) - 20, len(picture) - 2):
                refuses(picture[:end], "truncated")
        refuses(whole[:100] + bytes([whole[100] ^ 1]) + whole[101:], "damaged")
        refuses(png(BLOCKS, size=(3, 3)), "damaged")
        refuses(JPEGS["baseline"][:-20] + b"\xff\xd9", "damaged")
        refuses(png(BLOCKS, before=chunk(b"acTL", struct.pack(">II", 2, 0))), "animated PNG")

        refuses(png(BLOCKS, size=(2 ** 31 - 1,) * 2), "2,147,483,647 x", "250,000,000")
        at = JPEGS["baseline"].index(b"\xff\xc0") + 5
        for side in (20000, 65535):
            refuses(JPEGS["baseline"][:at] + struct.pack(">HH", side, side) +
                    JPEGS["baseline"][at + 4:], f"{side:,} x {side:,}", "250,000,000")


class Recoloring(CommandTest):
    def recolor(self, picture, k, *options, method="kmeans"):
        self.done = self.glcluster(method, self.write("in.png", picture), "-k", k, "--engine",
                                   "cpu", "--recolor", "out.png", *options)
        return rgba_of("out.png")

    def test_each_pixel_has_its_centers_color(self):
        picture = png(noise(20, 30, 3), before=chunk(b"eXIf", exif(6)))
        for method, k, kind in (("kmeans", 5, INDEXED), ("kmeans", 300, RGB), ("fcm", 2, INDEXED),
                                ("gmm", 3, INDEXED), ("kmedoids", 3, INDEXED),
                                ("kcenters", 17, INDEXED)):
            found = self.recolor(picture, k, "--labels", "l.npy", "--centers", "c.npy",
                                 method=method)
            expected = np.floor(np.load("c.npy") + 0.5)[np.load("l.npy")].reshape(30, 20, 3)
            np.testing.assert_array_equal(found[..., :3], expected)
            self.assertEqual(chunks_of("out.png")[b"IHDR"][9], kind)
            self.assertNotIn(b"eXIf", chunks_of("out.png"))

    def test_few_colors_come_back_unchanged(self):
        for colors in (BLOCKS, SQUARES, BLOCKS[:1, :1]):
            np.testing.assert_array_equal(self.recolor(png(colors), 16)[..., :3], colors)
        found = self.recolor(png(SQUARES), 6, "--columns", "blue,red,green", "--scale", "zscore")
        np.testing.assert_array_equal(found[..., :3], SQUARES)

    def test_alpha_is_kept_and_hidden_pixels_spend_no_color(self):
        for levels, kind in ((3, INDEXED), (256, RGBA)):
            alpha = noise(16, 24, top=levels) * (255 // (levels - 1))
            alpha[::8] = 0
            shown = alpha > 0
            colors = np.where(shown[..., None], SQUARES, noise(16, 24, 3))
            found = self.recolor(png(np.dstack([colors, alpha]), RGBA), 6)
            np.testing.assert_array_equal(found[..., 3], alpha)
            np.testing.assert_array_equal(found[shown][:, :3], SQUARES[shown])
            self.assertEqual(len(np.unique(found[..., :3].reshape(-1, 3), axis=0)), 6)
            self.assertEqual((chunks_of("out.png")[b"IHDR"][9], self.done.stderr), (kind, ""))

    def test_the_color_space_is_kept(self):
        def kept(picture):
            self.recolor(picture, 4)
            return zlib.decompress(chunks_of("out.png")[b"iCCP"].split(b"\0", 1)[1][1:])

        icc = bytes(range(256))
        self.assertEqual(kept(png(SQUARES, before=chunk(b"iCCP", b"p\0\0" + zlib.compress(icc)))),
                         icc)
        for name, kind in (("baseline", INDEXED), ("gray", GRAY)):
            self.assertEqual(kept(with_segment(JPEGS[name], 0xe2, b"ICC_PROFILE\0\1\1" + icc)), icc)
            self.assertEqual(chunks_of("out.png")[b"IHDR"][9], kind)
        self.recolor(with_segment(JPEGS["cmyk"], 0xe2, b"ICC_PROFILE\0\1\1" + icc), 4)
        self.assertNotIn(b"iCCP", chunks_of("out.png"))
        self.recolor(png(SQUARES, before=chunk(b"gAMA", b"\0\1\x86\xa0")), 4)
        self.assertEqual(chunks_of("out.png")[b"gAMA"], b"\0\1\x86\xa0")

    def test_predict_applies_a_palette(self):
        self.recolor(png(SQUARES), 6, "--model", "m")
        other = noise(130, 140, 3)  # more than one batch
        with open(self.write("other.png", png(other)), "rb") as source:
            done = self.glcluster("predict", "m", "-", "--engine", "cpu", "--recolor", "out.png",
                                  stdin=source)
        distances = ((other[:, :, None] - BLOCKS.reshape(6, 3)) ** 2).sum(3)
        np.testing.assert_array_equal(((rgba_of("out.png")[..., :3] - other) ** 2).sum(2),
                                      distances.min(2))
        self.assertEqual(done.stderr, "")

    def test_the_summary_shows_the_palette_and_no_advice_on_tables(self):
        ramp = np.zeros((1, 256, 3), int)
        ramp[..., 0], ramp[..., 1] = range(256), np.arange(256) % 2
        self.recolor(png(ramp), 2)
        self.assertEqual(self.done.stderr, "")
        picture = png(BLOCKS[:1, [0, 0, 0, 1]])
        self.recolor(picture, 2)
        self.assertRegex(self.done.stdout, r"(?s)75(\.0)?%.*#c81e28.*25(\.0)?%.*#14b43c")
        self.recolor(picture, 2, "--json", "--init", "first")
        self.assertEqual(json.loads(self.done.stdout)["palette"], ["#c81e28", "#14b43c"])

    def test_refusals(self):
        self.write("in.png", png(SQUARES))
        self.write("table.csv", "red,green,blue\n1,2,3\n4,5,6\n")
        fit = ["kmeans", "--engine", "cpu", "-k", 2, "--recolor"]
        self.refuses([*fit, "out.png", "table.csv"], 2, "PNG or JPEG", "table.csv")
        self.refuses([*fit, "out.jpg", "in.png"], 2, "out.jpg", ".png")
        self.refuses([*fit, "./in.png", "in.png"], 2, "--recolor", "in.png")
        self.refuses([*fit, "out.png", "in.png", "--ignore", "red"], 2, "red, green and blue")
        self.refuses([*fit, "out.png", "in.png", "--metric", "cosine"], 2, "cosine")
        self.refuses([*fit, "out.png", "in.png", "--subspaces", 3], 2, "--subspaces")
        self.write("clear.png", png(np.zeros((2, 2, 4), int), RGBA))
        self.refuses([*fit, "out.png", "clear.png"], 1, "clear.png", "transparent")


if __name__ == "__main__":
    main()
