"""Tables that are more than points: places on the globe, distances, and columns to keep private."""

import json
import re

import numpy as np

from support import CommandTest, main

DISTANCES = ",a,b,c,d,e\na,0,1,3,7,15\nb,1,0,2,6,14\nc,3,2,0,4,12\nd,7,6,4,0,8\ne,15,14,12,8,0\n"
PLACES = [(60, 10.00), (60, 10.01), (60, 10.02), (50, 20)]  # 556 m apart, at this latitude
NAMES = [("latitude", "longitude"), ("LAT", "LON"), ("pickup_lat", "pickup_lng"), ("Lat.", "Long."),
         ("decimalLatitude", "decimalLongitude"), ("startLat", "startLng"), ("GPSLat", "GPSLon")]


class Meaning(CommandTest):
    def run_on_cpu(self, *arguments):
        return self.glcluster(*arguments, "--engine", "cpu").stdout

    def write_places(self, names, step):
        lines = [",".join(map(str, line[::step])) for line in (names, *PLACES)]
        return self.write("places.csv", "\n".join(lines) + "\n")

    def description(self, picture):
        return re.search("<desc>(.*)</desc>", self.read(picture), re.S)[1]

    def test_the_header_says_which_is_latitude(self):
        dbscan = ("dbscan", "places.csv", "--metric", "haversine", "--eps", 0.7, "--min-points", 2)
        cases = [(names, step) for names in (*NAMES, ("y", "lon"), ("Y", "X")) for step in (1, -1)]
        for names, step in (*cases, (("along", "plate"), 1)):
            self.write_places(names, step)
            self.assertEqual(self.run_on_cpu(*dbscan, "--labels", "-").split(),
                             ["0", "0", "0", "-1"], (names, step))
        self.write_places(("start_lat", "end_lat"), 1)
        self.refuses((*dbscan, "--engine", "cpu"), 1, "start_lat", "end_lat", "both latitudes")

    def test_longitude_goes_across(self):
        pictures = []
        for step in (1, -1):
            self.run_on_cpu("kmeans", self.write_places(NAMES[0], step), "-k", 2, "--plot", "m.svg")
            self.assertRegex(self.description("m.svg"), r"(?s)longitude.*latitude")
            pictures.append(self.read("m.svg"))
        self.assertEqual(*pictures)

    def test_a_matrix_of_distances_gets_the_question(self):
        self.write("d.csv", DISTANCES)
        self.write("p.csv", DISTANCES.replace("a,0,1,", "a,0,2,"))
        for command in ("hac", "kmedoids"):
            job = (command, "-k", 2, "--engine", "cpu", "--json")
            self.refuses((*job, "d.csv"), 1, "--precomputed", "--metric euclidean")
            for answer in (("d.csv", "--metric", "euclidean"), ("d.csv", "--precomputed"),
                           ("p.csv",)):
                self.assertEqual(json.loads(self.glcluster(*job, *answer).stdout)["k"], 2)
        self.refuses(("dbscan", "d.csv", "--eps", 2), 1, "hac or kmedoids", "--metric euclidean")
        self.run_on_cpu("dbscan", "d.csv", "--eps", 2, "--metric", "euclidean")
        self.refuses(("hac", "p.csv", "-k", 2, "--precomputed"), 1, "row 2", "symmetric")

    def test_distances_give_the_tree_of_their_points(self):
        self.run_on_cpu("hac", self.write("d.csv", DISTANCES), "--precomputed", "--linkage",
                        "average", "--tree", "d.npy")
        np.testing.assert_allclose(np.load("d.npy")[:, 2], [1, 2.5, 17 / 3, 12.25], rtol=1e-15)
        x = np.random.default_rng(0).uniform(size=(40, 3))
        np.save("x.npy", x)
        np.save("d.npy", np.linalg.norm(x[:, None] - x, axis=2))
        for linkage in ("single", "complete", "average", "centroid", "ward"):
            self.run_on_cpu("hac", "x.npy", "--linkage", linkage, "--tree", "a.npy")
            self.run_on_cpu("hac", "d.npy", "--linkage", linkage, "--tree", "b.npy",
                            "--precomputed")
            np.testing.assert_allclose(np.load("b.npy"), np.load("a.npy"), rtol=1e-5)

    def test_an_ignored_column_changes_no_output(self):
        def outputs(secrets, *choice):
            lines = [f"{secret},{name},{x}\n" for secret, name, x in zip(secrets, "abc", (1, 2, 9))]
            self.write("people.csv", "ssn,name,x\n" + "".join(lines))
            self.run_on_cpu("hac", "people.csv", *choice, "-k", 2, "--dendrogram", "d.svg",
                            "--heat-map", "h.svg", "--plot", "p.svg", "--centers", "c.csv")
            return [self.read(name) for name in ("d.svg", "h.svg", "p.svg", "c.csv")]

        ours, theirs = ("111-11", "222-22", "333-33"), ("444-44", "555-55", "666-66")
        for choice in (("--ignore", "ssn"), ("--columns", "x")):
            self.assertEqual(outputs(ours, *choice), outputs(theirs, *choice))
        self.assertNotEqual(outputs(ours)[0], outputs(theirs)[0])
        flipped = self.write("t.csv", "ssn,a,b,c\nx111,1,2,3\nx222,4,5,7\n")
        job = ("hac", flipped, "--transpose", "-k", 2)
        self.assertIn("x111", self.run_on_cpu(*job))
        self.assertNotIn("x111", self.run_on_cpu(*job, "--ignore", "ssn"))


if __name__ == "__main__":
    main()
