"""One tool's work, from a DataFrame to its finished result. This file also runs in the peers' environment."""

import json
import re
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd


def marked(names, tails):
    """Return a graph from a matrix that marks each edge's tail: an undirected edge is listed both ways."""
    return {"edges": [(names[a], names[b]) for a, b in np.argwhere(tails)]}


def cilogic(frame, **options):
    import cilogic

    result = cilogic.learn(frame, **options).to_dict()
    return lambda: {"edges": result["dag"], "status": result["status"]}


def causal_learn_pc(frame, alpha, test="fisherz"):
    from causallearn.search.ConstraintBased.PC import pc

    name = {"fisherz": "fisherz", "chi2": "chisq", "g2": "gsq"}[test]
    matrix = pc(frame.to_numpy(), alpha, name, stable=True, show_progress=False).G.graph
    return lambda: marked(frame.columns, (matrix == -1) | (matrix == 1) & (matrix.T == 1))


def peak_memory():
    """Return the bytes of the whole process at its peak, from Linux. `getrusage` would count the parent's peak too."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def measure(contestant, frame, repeats, options):
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        answer = contestant(frame, **options)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return {"answer": answer(), "wall": min(walls), "cpu": min(cpus), "memory": peak_memory()}


def main(name, paths, repeats, options):
    contestant = globals()[name]
    # A small first run pays for imports and compilation, which are reported apart.
    contestant(pd.read_parquet(paths[0]).iloc[:, :5], **options)
    print(json.dumps([measure(contestant, pd.read_parquet(path), repeats, options) for path in paths]))


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
