"""Other tools read the graphs that cilogic writes, and must find the same nodes and edges; and cilogic draws and
compares whatever causal-learn's PC and FCI give on small samples.

Each reader returns a graph's names and its arcs, in which an undirected edge goes both ways.
"""

import json
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path

import networkx as nx

import cilogic
from benchmarks.harness import heading, peers_python, row
from cilogic.formats.graphs.writers import graph_writer
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import MarkedGraph

NAMES = ["X1", "X10", "höhe", "雨", "<script>", 'a"b', "a&b", "p44/42", "1.", "a#b", "Graph", "x-y"]
GRAPHS = 200
KINDS = [("tail", "arrow"), ("tail", "tail"), ("arrow", "arrow"), ("circle", "arrow"), ("circle", "circle")]
CAUSAL_LEARN = """
import json, sys
from causallearn.utils.TXT2GeneralGraph import txt2generalgraph
graphs = map(txt2generalgraph, sys.argv[1:])
print(json.dumps([[graph.get_node_names(), graph.graph.tolist()] for graph in graphs]))
"""
SAMPLES = 60
LEARNT = """
import json, sys
import numpy as np
from causallearn.search.ConstraintBased.FCI import fci
from causallearn.search.ConstraintBased.PC import pc
from causallearn.utils.GraphUtils import GraphUtils
found = []
for seed in range(int(sys.argv[1])):
    rng = np.random.default_rng(seed)
    size, rows = int(rng.integers(6, 13)), int(rng.choice([50, 100, 300]))
    arrows = np.triu(rng.random((size, size)) < 3.5 / size, 1)
    weights = arrows * rng.uniform(0.4, 1.2, arrows.shape) * rng.choice([-1, 1], arrows.shape)
    data = rng.normal(size=(rows, size)) @ np.linalg.inv(np.eye(size) - weights)
    # Each way of settling a clash of colliders that needs no further test. 1 leaves two-headed edges.
    graphs = {"PC": pc(data, uc_priority=seed % 3, show_progress=False).G, "FCI": fci(data, show_progress=False)[0]}
    for name, graph in graphs.items():
        texts = {".txt": str(graph), ".dot": GraphUtils.to_pydot(graph).to_string()}
        found.append([name, np.argwhere(arrows).tolist(), graph.get_node_names(), graph.graph.tolist(), texts])
print(json.dumps(found))
"""
DAGITTY = """
for (path in commandArgs(TRUE)) {
  graph <- dagitty::dagitty(paste(readLines(path, encoding = "UTF-8"), collapse = intToUtf8(10)))
  writeLines(jsonlite::toJSON(list(names(graph), dagitty::edges(graph))))
}
"""


def ends(a, b, at_a, at_b):
    """Each reader gives the names, and for each end of an edge (the other end, this end, its mark)."""
    return [(b, a, at_a), (a, b, at_b)]


def matrix_ends(names, rows):
    """A row of causal-learn's matrix has the marks at one variable."""
    marks = {-1: "tail", 1: "arrow", 2: "circle"}
    return [(a, b, marks[rows[j][i]]) for i, a in enumerate(names) for j, b in enumerate(names) if rows[j][i]]


def causal_learn(paths):
    output = subprocess.check_output([peers_python(), "-X", "utf8", "-c", CAUSAL_LEARN, *paths])
    for names, rows in json.loads(output.splitlines()[-1]):
        yield names, matrix_ends(names, rows)


def graphviz(paths):
    """The names and the marks are those that it draws: a polygon for a head, and an ellipse for a circle."""

    def mark(steps):
        shapes = {step["op"] for step in steps}
        return "circle" if "e" in shapes else "arrow" if "P" in shapes else "tail"

    for path in paths:
        graph = json.loads(subprocess.check_output(["dot", "-Tjson", path]))
        texts = [step["text"] for node in graph["objects"] for step in node["_ldraw_"] if step["op"] == "T"]
        # Some versions draw one backslash, and list it as two.
        names = [text.replace("\\\\", "\\") for text in texts]
        edges = [
            (names[edge["tail"]], names[edge["head"]], mark(edge.get("_tdraw_", ())), mark(edge.get("_hdraw_", ())))
            for edge in graph.get("edges", ())
        ]
        yield names, [end for edge in edges for end in ends(*edge)]


def dagitty(paths):
    marks = {"-": "tail", "<": "arrow", ">": "arrow", "@": "circle"}
    for line in subprocess.check_output(["Rscript", "-e", DAGITTY, *paths]).splitlines():
        names, edges = json.loads(line)
        yield names, [end for e in edges for end in ends(e["v"], e["w"], marks[e["e"][0]], marks[e["e"][-1]])]


def has_dagitty():
    return shutil.which("Rscript") and not subprocess.call(["Rscript", "-e", "library(dagitty)"])


def random_graph(rng, pool):
    names = rng.sample(pool, rng.randint(1, len(pool)))
    kinds, marks = rng.choice([KINDS[:2], [KINDS[0], *KINDS[2:]]]), []
    for pair in combinations(range(len(names)), 2):
        marks += ends(*rng.sample(pair, 2), *rng.choice(kinds)) if rng.random() < 1 / 3 else []
    return names, marks


def compare(title, reader, ending, *more_names, arranged=list):
    graphs = [random_graph(random.Random(seed), [*NAMES, *more_names]) for seed in range(GRAPHS)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{number}{ending}" for number in range(GRAPHS)]
        for path, (names, marks) in zip(paths, graphs, strict=True):
            graph = MarkedGraph.of(
                *([(a, b) for a, b, mark in marks if mark == kind] for kind in ("tail", "arrow", "circle"))
            )
            kind = "pag" if graph.circles or graph.two_headed else "class"
            path.write_text(graph_writer("--output", path, names)(Graph.of(graph, names, kind)), encoding="utf-8")
        read = [[arranged(names), sorted(marks)] for names, marks in reader(paths)]
    written = [[arranged(names), sorted((names[a], names[b], mark) for a, b, mark in marks)] for names, marks in graphs]
    row(title, GRAPHS, sum(found == graph for found, graph in zip(read, written, strict=True)))
    if read != written:
        raise SystemExit(f"{title} read a different graph.")


def inseparable(marks):
    """In a graph of arrows and two-headed edges, the pairs that even their ancestors do not separate (by networkx)."""
    at = {(a, b): mark for a, b, mark in marks}
    dag = nx.DiGraph()
    for a, b in at:
        if at[a, b] == "arrow":
            dag.add_edge(frozenset((a, b)) if at[b, a] == "arrow" else a, b)
    names = {a for a, _ in at}
    for a, b in combinations(names, 2):
        if not nx.is_d_separator(dag, a, b, (nx.ancestors(dag, a) | nx.ancestors(dag, b)) & names - {a, b}):
            yield frozenset((a, b))


def drawn_and_compared(path, truth, marks):
    """Hold `draw` to the peer's own matrix, and `compare` to the two skeletons."""
    pictures = Path(f"{path}.drawn.svg"), Path(f"{path}.compared.svg")
    drawn, compared = cilogic.draw(path, plot=pictures[0]), cilogic.compare(truth, path, plot=pictures[1])
    found = [end for edge in drawn.edges for end in ends(*edge.pair, *edge.marks)]
    true, learnt = {frozenset(pair) for pair in truth.directed}, {frozenset(end[:2]) for end in marks}
    if not drawn.fault and all(edge.marks in (KINDS[0], KINDS[2]) for edge in drawn.edges):
        learnt.update(inseparable(marks))
    wrong = [set(map(frozenset, pairs)) for pairs in (compared.missing, compared.extra)]
    return {
        "graphs": True,
        "faulty": drawn.fault is not None,
        "drawn": sorted(found) == sorted(marks) and "</svg>" in pictures[0].read_text(),
        "compared": wrong == [true - learnt, learnt - true] and "</svg>" in pictures[1].read_text(),
    }


def learnt_graphs(folder):
    output = subprocess.check_output([peers_python(), "-c", LEARNT, str(SAMPLES)])
    counts = {}
    for number, (algorithm, arrows, names, rows, texts) in enumerate(json.loads(output.splitlines()[-1])):
        truth = Graph([(names[a], names[b]) for a, b in arrows], nodes=names)
        for ending, text in texts.items():
            path = folder / f"{algorithm}-{number}{ending}"
            path.write_text(text, encoding="utf-8")
            found = drawn_and_compared(path, truth, matrix_ends(names, rows))
            counts.setdefault(f"{algorithm}, as {ending}", Counter()).update({key: int(found[key]) for key in found})
    heading("causal-learn's", "Graphs", "With no class", "Drawn with its marks", "Compared with the truth")
    for title, count in counts.items():
        row(title, *count.values())
    if any(not count["graphs"] == count["drawn"] == count["compared"] for count in counts.values()):
        raise SystemExit("A graph of causal-learn's was misread.")


def main():
    heading("Reader", "Graphs", "Graphs read the same")
    compare("causal-learn", causal_learn, ".txt", "a\\b")
    if shutil.which("dot"):
        compare("Graphviz", graphviz, ".dot", "a\\b", "body mass", "node", "a&lt;b")
    else:
        row("Graphviz", 0, "not installed")
    if has_dagitty():
        # dagitty does not keep the order of the names.
        compare("dagitty", dagitty, ".dagitty", "body mass", arranged=sorted)
    else:
        row("dagitty", 0, "not installed")
    with tempfile.TemporaryDirectory() as folder:
        learnt_graphs(Path(folder))
