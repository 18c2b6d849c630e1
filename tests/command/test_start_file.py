"""--init FILE."""

import numpy as np
from support import PAIRS, CommandTest, main


class StartFile(CommandTest):
    def test_saved_centers_are_a_fixed_point(self):
        rows = np.random.default_rng(2).random((300, 2)) * [1, 50] + [1.7e9, 0]
        body = "".join(f"{x:.17g},{y:.17g}\n" for x, y in rows)
        semicolons = body.replace(",", ";").replace(".", ",")
        cases = [(body, []), ("x,y\n" + body, []), ("x,y\n" + body, ["--scale", "zscore"]),
                 ("x,y\n" + body, ["--columns", "y"]), ("=x,-y\n" + body, []),
                 ("a,a\n" + body, []), ("2019,2020\n" + body, ["--header", "yes"]),
                 ("2019,total\n" + body, ["--header", "yes"]), ("x,\n" + body, []),
                 ("x;y\n" + semicolons, ["--separator", ";", "--decimal", ","])]
        for text, options in cases:
            self.write("in.csv", text)
            for name in ("centers.csv", "centers.npy"):
                with self.subTest(first_line=text.split("\n")[0], options=options, name=name):
                    first = self.fit("in.csv", *options, "-k", 4, "--tol", 0, "--centers", name)
                    again = self.fit("in.csv", *options, "--init", name, "--max-iter", 1)
                    self.assertEqual((again["k"], again["hash"]), (4, first["hash"]))

    def test_a_single_center(self):
        for text in (PAIRS, "1,2\n3,4\n", "x\n1\n2\n"):
            first = self.fit(self.write("in.csv", text), "-k", 1, "--centers", "c.csv")
            self.assertEqual(self.fit("in.csv", "--init", "c.csv")["hash"], first["hash"])

    def test_centers_that_look_like_something_else(self):
        for text in ("0,1,2\n0.5,3.5,1.5\n", "1,5\n2,25\n", "1,500\n2,250\n", "1.125\n2.375\n",
                     "2019,2020,2021\n0.5,0.25,4\n1.5,7,1\n", "0,7\n1,9\n2,4\n3,1\n"):
            with self.subTest(text):
                np.save("in.npy", np.loadtxt(text.splitlines(), delimiter=",", ndmin=2))
                k = text.count("\n")
                first = self.fit("in.npy", "-k", k, "--init", "first", "--centers", "c.csv")
                self.assertEqual(self.read("c.csv"), text)
                self.assertEqual(self.fit("in.npy", "--init", "c.csv")["hash"], first["hash"])

    def labels_from(self, start):
        self.write("in.csv", "x,y\n0,9\n9,0\n")
        return self.kmeans("in.csv", "--init", "-", "--labels", "-", input=start).stdout.split()

    def test_names_decide_whatever_their_order_and_case(self):
        self.assertEqual(self.labels_from("Y,size,note,X\n0,5,a,9\n9,5,b,0\n"), ["1", "0"])

    def test_without_names_position_decides(self):
        self.assertEqual(self.labels_from("0,9\n9,0\n"), ["0", "1"])

    def test_too_many_rows(self):
        self.write("start.csv", "1,2\n" * 65537)
        self.refuses(["kmeans", self.write("in.csv", PAIRS), "--init", "start.csv"], 1,
                     "start.csv", "65,536")


if __name__ == "__main__":
    main()
