"""`ask --experiments` on large classes. A plan of the wrong size ends the run."""

import time

import networkx as nx

import cilogic
from benchmarks import PUBLIC_DATA
from benchmarks.classes import chordal_text, expect
from benchmarks.harness import has_public_data, heading, row


def smallest_cover(name):
    """What is left of a chordal graph by a largest independent set, which simplicial nodes make (Gavril, 1972)."""
    graph = nx.parse_edgelist((PUBLIC_DATA / "chordal" / name).read_text().splitlines()[1:])
    cover = 0
    while graph:
        v = next(v for v in graph if all(set(graph[v]) - {u} <= set(graph[u]) for u in graph[v]))
        cover += graph.degree[v]
        graph.remove_nodes_from([v, *graph[v]])
    return cover


def planned(text):
    model, start = cilogic.parse(text), time.process_time()
    return cilogic.ask(model, experiments=True), time.process_time() - start


def main():
    if not has_public_data():
        return
    heading(
        "Chordal graph",
        "Nodes",
        "Edges",
        "Targets in the plan",
        "Share left by the best",
        "CPU seconds",
        "With one arrow required",
    )
    for line in (PUBLIC_DATA / "chordal" / "EXPECTED.tsv").read_text().splitlines()[1:]:
        name, nodes, edges, size = line.split("\t")
        result, seconds = planned(chordal_text(name))
        expect((result.dags, len(result.plan)), (int(size), smallest_cover(name)))
        best, second = result.experiments[:2]
        _, with_arrow = planned(f"{chordal_text(name)}\nrequire {best.target} -> {second.target}")
        row(name, nodes, edges, len(result.plan), best.worst / result.dags, seconds, with_arrow)
