"""Other tools read the graphs that cilogic writes, and must find the same nodes and edges.

Each reader returns a graph's names and its arcs, in which an undirected edge goes both ways.
"""

import json
import random
import shutil
import subprocess
import tempfile
from itertools import combinations
from pathlib import Path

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
DAGITTY = """
for (path in commandArgs(TRUE)) {
  graph <- dagitty::dagitty(paste(readLines(path, encoding = "UTF-8"), collapse = intToUtf8(10)))
  writeLines(jsonlite::toJSON(list(names(graph), dagitty::edges(graph))))
}
"""


def ends(a, b, at_a, at_b):
    """Each reader gives the names, and for each end of an edge (the other end, this end, its mark)."""
    return [(b, a, at_a), (a, b, at_b)]


def causal_learn(paths):
    """A row of its matrix has the marks at one variable."""
    output = subprocess.check_output([peers_python(), "-X", "utf8", "-c", CAUSAL_LEARN, *paths])
    marks = {-1: "tail", 1: "arrow", 2: "circle"}
    for names, rows in json.loads(output.splitlines()[-1]):
        yield names, [(a, b, marks[rows[j][i]]) for i, a in enumerate(names) for j, b in enumerate(names) if rows[j][i]]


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
