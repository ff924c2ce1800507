"""Counting and listing large equivalence classes. A wrong size ends the run."""

import json
import subprocess
from functools import partial
from itertools import combinations
from math import factorial

import cilogic
from benchmarks import PUBLIC_DATA
from benchmarks.harness import REPEATS, TURNS, has_public_data, heading, peers_python, row, timed

# cliquepicking 0.3.2 panics on a complete graph numbered from 0. Numbering from 1 adds an isolated node, and no DAG.
PEER = f"""
import itertools, json, time
import cliquepicking

edges, runs = list(itertools.permutations(range(1, 9), 2)), []
for _ in range({REPEATS}):
    start = time.perf_counter()
    dags = cliquepicking.mec_list_dags(edges)
    runs.append((len(dags), time.perf_counter() - start))
    del dags
print(json.dumps(min(runs)))
"""


def graph_text(edges):
    return "graph " + ", ".join(f"X{a} -- X{b}" for a, b in edges)


def chordal_text(name):
    ends = (PUBLIC_DATA / "chordal" / name).read_text().split()[2:]
    return graph_text(zip(ends[::2], ends[1::2], strict=True))


def expect(found, expected):
    if found != expected:
        raise SystemExit(f"Expected {expected}, and found {found}.")


def chordal_sizes():
    heading("Chordal graph", "Nodes", "Edges", "DAGs", "Seconds to count")
    for line in (PUBLIC_DATA / "chordal" / "EXPECTED.tsv").read_text().splitlines()[1:]:
        name, nodes, edges, size = line.split("\t")
        result, seconds = timed(partial(cilogic.count, cilogic.parse(chordal_text(name))))
        expect(result.dags, int(size))
        row(name, nodes, edges, result.dags if result.dags < 10**9 else float(result.dags), seconds)


def first_dag():
    name = "interval-n=64-nr=1.gr"
    model = cilogic.parse(chordal_text(name))
    heading("Chordal graph", "Seconds to the first DAG")
    row(name, timed(lambda: next(iter(cilogic.iter_dags(model))))[1])


def census():
    result, seconds = timed(lambda: cilogic.count(variables=6))
    expect((result.dags, result.classes), (3_781_503, 1_067_825))
    heading("Variables", "DAGs", "Classes", "Seconds")
    row(6, result.dags, result.classes, seconds)


def listing():
    model = cilogic.parse(graph_text(combinations(range(8), 2)))

    def streamed():
        return timed(lambda: sum(1 for _ in cilogic.iter_dags(model)))

    def listed():
        """As for the peer, freeing the list is not timed."""
        dags, seconds = timed(lambda: list(cilogic.iter_dags(model)))
        return len(dags), seconds

    def turn():
        peer = json.loads(subprocess.check_output([peers_python(), "-c", PEER]))
        return [peer, *(min(work() for _ in range(REPEATS)) for work in (streamed, listed))]

    best = [min(runs) for runs in zip(*(turn() for _ in range(TURNS)), strict=True)]
    heading("Listing the complete graph on 8 nodes", "DAGs", f"Seconds, best of {TURNS * REPEATS}", "Speed-up")
    for name, (dags, seconds) in zip(
        ("cliquepicking, as a list", "cilogic, streamed", "cilogic, as a list"), best, strict=True
    ):
        expect(dags, factorial(8))
        row(name, dags, seconds, best[0][1] / seconds)


def main():
    if has_public_data():
        chordal_sizes()
        first_dag()
    listing()
    census()
