"""The parts of `learn`'s text that are about a PAG."""

from collections.abc import Sequence

from cilogic.commands.learn.result import Explanation
from cilogic.core.names import printable, written
from cilogic.graphs.graph import MarkedEdge
from cilogic.report.wording import EDGE_KINDS, MOST_EDGES, columns, fact_text, left_out, reading, table, wrapped

CAUSES = "A cause may act through other variables, and may share a hidden cause with its effect too."


def pag_lines(pag: Sequence[MarkedEdge]) -> list[str]:
    """Read each edge out, those that say the most first."""
    edges = sorted(pag, key=lambda edge: list(EDGE_KINDS).index(edge.marks))
    rows = table([[str(edge), reading(edge)] for edge in edges[:MOST_EDGES]])
    note = wrapped(CAUSES, 2) if any("tail" in edge.marks for edge in pag) else []
    return [
        "Graph, with hidden causes allowed (o is a mark that its class leaves open):",
        *rows,
        *left_out(edges, MOST_EDGES),
        *note,
    ]


def rival_lines(title: str, mag: Sequence[MarkedEdge], rival: Sequence[MarkedEdge]) -> list[str]:
    first, second = (columns([*map(str, edges)] or ["no edges"]) for edges in (mag, rival))
    return [f"{title}. The first:", *first, "The second:", *second]


def why_lines(found: Explanation, pag: Sequence[MarkedEdge]) -> list[str]:
    own, *colliders = (wrapped(fact_text(fact), 2) for fact in found.facts)
    edge = next((edge for edge in pag if set(edge.pair) == set(found.pair)), None)
    if edge is None:
        return [
            f"{' and '.join(map(written, found.pair))} have no edge. Given the set that separates them in the graph:",
            *own,
        ]
    lines = [
        *wrapped(f"{edge}: {reading(edge)}."),
        "Given the set that would separate them without it:",
        *own,
    ]
    if colliders:
        lines += ["A head is common where its variable is left out of the set that separates two of its neighbours:"]
        lines += [line for fact in colliders for line in fact]
    if found.knowledge:
        lines += ["The knowledge forbids a tail:", *(printable(f"  {q.place}: {q.text}") for q in found.knowledge)]
    if len(colliders) + len(found.knowledge) < sum(mark != "circle" for mark in edge.marks):
        lines += ["Any other mark there would make a new collider or a cycle, or break the knowledge."]
    return lines
