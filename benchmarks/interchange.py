"""causal-learn reads the Tetrad graphs that cilogic writes, and must find the same nodes and edges."""

import json
import random
import subprocess
import tempfile
from itertools import combinations
from pathlib import Path

from benchmarks.harness import heading, peers_python, row
from cilogic.formats.graph_output import graph_writer

NAMES = ["X1", "X10", "höhe", "雨", "<script>", 'a"b', "a\\b", "p44/42", "1.", "a#b", "Graph", "x-y"]
GRAPHS = 200
PEER = """
import json, sys
from causallearn.utils.TXT2GeneralGraph import txt2generalgraph
graphs = map(txt2generalgraph, sys.argv[1:])
print(json.dumps([[graph.get_node_names(), graph.graph.tolist()] for graph in graphs]))
"""


def random_graph(rng):
    names = rng.sample(NAMES, rng.randint(1, len(NAMES)))
    kinds = {pair: rng.randrange(6) for pair in combinations(names, 2)}
    return names, *([pair for pair in kinds if kinds[pair] == kind] for kind in (0, 1))


def matrix(names, directed, undirected):
    """causal-learn's convention: -1 at a tail, and 1 at a head."""
    ends = {(b, a): 1 for a, b in directed} | {(b, a): -1 for a, b in undirected}
    ends |= dict.fromkeys(directed + undirected, -1)
    return [[ends.get((a, b), 0) for b in names] for a in names]


def main():
    graphs = [random_graph(random.Random(seed)) for seed in range(GRAPHS)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{number}.txt" for number in range(GRAPHS)]
        for path, (names, *edges) in zip(paths, graphs, strict=True):
            path.write_text(graph_writer("--output", path, names)(*edges), encoding="utf-8")
        read = json.loads(subprocess.check_output([peers_python(), "-X", "utf8", "-c", PEER, *paths]).splitlines()[-1])
    same = sum(found == [graph[0], matrix(*graph)] for found, graph in zip(read, graphs, strict=True))
    heading("Reader", "Graphs", "Edges", "Graphs read the same")
    row("causal-learn", GRAPHS, sum(len(arrows) + len(edges) for _, arrows, edges in graphs), same)
    if same != GRAPHS:
        raise SystemExit("causal-learn read a different graph.")
