"""Real data, against Lloyd's algorithm in float64 from the first k rows.

The figures are scikit-learn 1.2.1's. For letter, whose ties scikit-learn settles by rounding, they
are those of a plain loop that gives a tie to the lowest index.
"""

from support import ENGINES, CommandTest, main


class ReferenceTest(CommandTest):
    def check(self, name, columns, iterations, inertia, sizes):
        path = self.data(name)
        answers = set()
        for engine in ENGINES:
            with self.subTest(engine):
                self.need(engine)
                result = self.fit(path, "--columns", columns, "-k", len(sizes), "--init", "first",
                                  "--tol", 0, engine=engine)
                self.assertEqual(result["engine"], engine)
                self.assertEqual(result["iterations"], iterations)
                self.assertEqual(sorted(result["sizes"]), sizes)
                self.assertAlmostEqual(result["inertia"] / inertia, 1, delta=1e-6)
                answers.add((result["hash"], result["inertia"]))
        self.assertEqual(len(answers), 1, answers)


class Classics(ReferenceTest):
    def test_iris(self):
        self.check("classic/iris.data", "1-4", 12, 78.94506583, [39, 50, 61])

    def test_faithful(self):
        self.check("classic/faithful.tsv", "1-2", 3, 8901.768721, [100, 172])

    def test_letter(self):
        self.check("classic/letter-recognition.data", "2-17", 66, 625265.2393,
                   [296, 325, 370, 405, 453, 521, 524, 534, 584, 606, 633, 642, 656, 672, 729, 741,
                    763, 823, 960, 986, 1009, 1247, 1315, 1357, 1384, 1465])

    def test_digits(self):
        self.check("classic/optdigits.tes", "1-64", 14, 1167859.384,
                   [89, 120, 154, 163, 164, 178, 179, 181, 199, 370])

    def test_s1(self):
        self.check("benchmark/s1.data.gz", "1-2", 23, 2.543100492e13,
                   [43, 46, 49, 174, 317, 328, 328, 339, 341, 346, 351, 400, 620, 634, 684])


class KddCup1999(ReferenceTest):
    def test_straight_from_its_gz(self):
        self.check("streams/kddcup.data_10_percent.gz", "1,5,6,8-11,13-20,23-41", 18,
                   2.292668411e14, [1, 23, 82, 2615, 491300])


if __name__ == "__main__":
    main()
