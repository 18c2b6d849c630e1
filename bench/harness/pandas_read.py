"""A program: reads a CSV file with pandas, and prints what that took and found as JSON.

Usage: pandas_read.py FILE ENGINE THREADS. Imports are not timed, and the peak is taken before the
answer is worked out.
"""

import json
import resource
import sys
import time

import numpy as np
import pandas

if __name__ == "__main__":
    path, engine, threads = sys.argv[1:]
    if engine == "pyarrow":
        import pyarrow.csv
        pyarrow.set_cpu_count(int(threads))
    fastest = {"na_filter": False} if engine == "c" else {}
    began = time.perf_counter()
    frame = pandas.read_csv(path, header=None, engine=engine, dtype=np.float32, **fastest)
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    means, inertia = [], 0.0
    for name in frame:
        column = frame[name].to_numpy(np.float64)
        means.append(column.mean())
        inertia += column.var() * len(column)
    print(json.dumps({"version": pandas.__version__, "seconds": seconds,
                      "peak_bytes": peak * (1 if sys.platform == "darwin" else 1024),
                      "n": len(frame), "means": means, "inertia": inertia}))
