"""One tool's work, from a DataFrame to its finished result. This file also runs in the peers' environment."""

import json
import random
import re
import sys
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

FAILED = []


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


def causal_learn_boss(frame, alpha=None):
    from causallearn.search.PermutationBased.BOSS import boss

    random.seed(0)
    np.random.seed(0)

    matrix = boss(frame.to_numpy(), "local_score_BIC_from_cov", verbose=False).graph
    return lambda: marked(frame.columns, matrix == -1)


def andrey(frame, alpha):
    import andrey

    found = andrey.pc(frame, alpha=alpha)
    return lambda: marked(frame.columns, found.structure.to_numpy() == 1)


def pag_ends(names, matrix, marks):
    """Return (a, b, the mark at b) for each end of each edge, from a matrix that has that mark at [b, a]."""
    return {"ends": [(names[a], names[b], marks[matrix[b, a]]) for b, a in np.argwhere(matrix)]}


def cilogic_pag(frame, **options):
    import cilogic

    edges = cilogic.learn(frame, latent=True, **options).pag
    return lambda: {"ends": [(edge.pair[1 - k], edge.pair[k], edge.marks[k]) for edge in edges for k in (0, 1)]}


def andrey_pag(frame, search, alpha):
    import andrey

    found = getattr(andrey, search)(frame, alpha=alpha)
    return lambda: pag_ends(frame.columns, found.structure.to_numpy(), {1: "tail", 2: "arrow", 3: "circle"})


def causal_learn_oracle(frame):
    """Run FCI on the d-separations of a DAG, which is given as its matrix with the hidden variables last."""
    import networkx
    from causallearn.search.ConstraintBased.FCI import fci

    names = [name for name in frame.columns if not name.startswith("hidden")]
    dag = networkx.from_numpy_array(frame.to_numpy(), create_using=networkx.DiGraph)
    found, _ = fci(np.zeros((len(frame), len(names))), "d_separation", show_progress=False, true_dag=dag)
    return lambda: pag_ends(names, found.graph, {-1: "tail", 1: "arrow", 2: "circle"})


def flop(frame, restarts):
    import flopsearch

    matrix = flopsearch.flop(frame.to_numpy(), 2.0, restarts=restarts)
    return lambda: marked(frame.columns, matrix > 0)


def agrum(frame, search):
    import pyagrum

    pyagrum.setNumberOfThreads(1)
    learner = pyagrum.BNLearner(frame)
    getattr(learner, search)()
    arcs = learner.learnDAG().arcs()
    return lambda: {"edges": [(frame.columns[a], frame.columns[b]) for a, b in arcs]}


def pybnesian(frame, alpha, test):
    """Its G² is the test of mutual information. That fails where rounding makes a statistic negative; its χ² then runs."""
    import pybnesian

    note = ""
    if not FAILED:
        try:
            found = pybnesian.PC().estimate(pybnesian.MutualInformation(frame), alpha=alpha)
        except ValueError:
            FAILED.append(True)
    if FAILED:
        found, note = pybnesian.PC().estimate(pybnesian.ChiSquare(frame), alpha=alpha), " (χ²: its G² fails here)"
    return lambda: {"edges": [*found.arcs(), *found.edges()], "note": note}


def cilogic_verdicts(frame, alpha):
    from cilogic.commands.shared.opening import open_input
    from cilogic.commands.shared.options import Questioning

    opened = open_input(frame, Questioning(alpha=alpha))
    verdicts = opened.source.verdicts(opened.clock)
    return lambda: {"tests": len(verdicts)}


def causal_learn_tests(frame, alpha):
    from causallearn.utils.cit import CIT

    test = CIT(frame.to_numpy(), "fisherz")
    verdicts = [test(x, y, given) > alpha for x, y, given in random_statements(frame.shape[1])]
    return lambda: {"tests": len(verdicts)}


def cilogic_kernel(frame):
    """Test x against y given the other columns, from a cold start."""
    from cilogic.commands.shared.opening import open_input
    from cilogic.commands.shared.options import Questioning
    from cilogic.core.facts import statement

    p = open_input(frame, Questioning(test="kernel")).source.fact(statement(0, 1, range(2, frame.shape[1]))).p
    return lambda: {"p": p}


def causal_learn_kci(frame):
    from causallearn.utils.cit import CIT

    p = float(CIT(frame.to_numpy(dtype=float), "kci")(0, 1, list(range(2, frame.shape[1]))))
    return lambda: {"p": p}


@cache
def random_statements(size):
    rng = random.Random(0)
    pairs = (rng.sample(range(size), 2) for _ in range(10_000))
    return [(x, y, [v for v in range(size) if v not in (x, y) and rng.random() < 0.5]) for x, y in pairs]


def loaded(name, path):
    """Return the data as the tool wants them. pybnesian takes categories, and making those is not timed."""
    frame = pd.read_parquet(path)
    return frame.astype(str).astype(object).astype("category") if name == "pybnesian" else frame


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
    # A small first run pays for imports and compilation, which are reported apart. It is made to load our kernels.
    with ExitStack() as stack:
        if name.startswith("cilogic"):
            stack.enter_context(patch("cilogic.data.citests.walker.PLAIN_NANOSECONDS", 0))
            stack.enter_context(patch("cilogic.numeric.tiers.COMPILE_SECONDS", 0))
        contestant(loaded(name, paths[0]).iloc[:, :12], **options)
    print(json.dumps([measure(contestant, loaded(name, path), repeats, options) for path in paths]))


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
