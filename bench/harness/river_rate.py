"""A program: feeds the first rows of a .npy file to river's CluStream, and prints the time as JSON.

Usage: river_rate.py FILE ROWS K MICRO_CLUSTERS. It prints null if river is not installed.
"""

import json
import sys
import time

import numpy as np

if __name__ == "__main__":
    try:
        import river.cluster
    except ImportError:
        print("null")
        sys.exit()
    count, k, micro_clusters = map(int, sys.argv[2:])
    rows = [dict(enumerate(row)) for row in np.load(sys.argv[1], mmap_mode="r")[:count].tolist()]
    # As in glcluster's run, nothing is deleted, and there is no k-means along the way.
    model = river.cluster.CluStream(n_macro_clusters=k, max_micro_clusters=micro_clusters,
                                    time_window=2 * count, time_gap=2 * count, seed=0)
    began = time.perf_counter()
    for row in rows:
        model.learn_one(row)
    seconds = time.perf_counter() - began
    print(json.dumps({"version": river.__version__, "rate": len(rows) / seconds}))
