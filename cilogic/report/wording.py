"""The phrases that all reports share. A name is shown as a model file writes it, so it cannot drive the terminal."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence, Sized
from typing import NamedTuple

from cilogic.core.facts import fact_line
from cilogic.core.names import counted, listing, written
from cilogic.data.citests.registry import TESTS
from cilogic.graphs.graph import MarkedEdge, edge_texts
from cilogic.graphs.marked import Mark
from cilogic.report.records import LabelledTriple, NamedFact, SourceInfo

WIDTH = 100
"""A fact with its p-value fits on a line this long, and the line fits a usual terminal."""
MOST_EDGES = 400
"""In columns these fill about two screens. The JSON has the rest."""
_UNBROKEN = re.compile(r" (?:not ⊥|⊥|o?→|←|--|↔|o-o) | \| (?:\S+, ){0,3}(?=\S+)|\(p . ")
ORIGINS = {
    "distribution": "the exact distribution",
    "graph": "the graph's d-separations",
    "listed": "the listed facts",
    "oracle": "the function's answers",
}


class EdgeKind(NamedTuple):
    reading: str
    legend: str


EDGE_KINDS: dict[tuple[Mark, Mark], EdgeKind] = {
    ("tail", "arrow"): EdgeKind("{0} causes {1}", "causes"),
    ("arrow", "arrow"): EdgeKind(
        "{0} shares a hidden cause with {1}, and neither causes the other", "shares a hidden cause with"
    ),
    ("circle", "arrow"): EdgeKind(
        "{1} does not cause {0}, which causes it or shares a hidden cause with it", "is not caused by"
    ),
    ("circle", "circle"): EdgeKind(
        "either causes the other, or they share a hidden cause", "linked, in a way not known"
    ),
    ("tail", "tail"): EdgeKind("either causes the other", "undirected edge"),
    ("tail", "circle"): EdgeKind("{0} causes {1}, or the selection of the cases", "causes it, or the selection"),
}


def number(value: float, digits: int = 3) -> str:
    """Write a number for people: so many significant digits, but every whole one, and no `e`.

    Only one that would need a run of zeros too long to count gets a power of ten.

    >>> number(1786.4), number(-0.00001234), number(2.5), number(999.96), number(3e20)
    ('1,786', '-0.0000123', '2.5', '1,000', '3×10^20')
    """
    if not value or not math.isfinite(value):
        return f"{value:.0f}" if value else "0"
    size = math.log10(abs(value))
    if not -7 <= size < 15:
        return ("-" if value < 0 else "") + power_of_ten(size, digits)
    text = f"{value:,.{max(0, digits - 1 - math.floor(size))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def power_of_ten(log10: float, digits: int = 3) -> str:
    """Write a number from its logarithm, since it may be past the range of a float.

    >>> power_of_ten(400.5), power_of_ten(19.99999)
    ('3.16×10^400', '1×10^20')
    """
    mantissa, carry = f"{10 ** (log10 % 1):.{digits - 1}e}".split("e")
    return f"{number(float(mantissa), digits)}×10^{math.floor(log10) + int(carry)}"


def fact_text(fact: NamedFact) -> str:
    """Return a fact in the syntax of a model file, with its p-value if it has one."""
    line = fact_line(fact.pair, fact.given, fact.independent is not False, "⊥")
    if fact.origin in ("expert", "axioms"):
        return f"{line} (by the {fact.origin})"
    if fact.p is None:
        return line
    return f"{line} (p = {fact.p:.2g})" if fact.p > 1e-300 else f"{line} (p < 1e-300)"


def triple_text(triple: LabelledTriple) -> str:
    i, k, j = map(written, triple.nodes)
    if triple.label == "collider":
        return f"{i} → {k} ← {j}"
    return f"{i} -- {k} -- {j} is {'no collider' if triple.label == 'noncollider' else 'unassigned'}"


def label_text(triple: LabelledTriple) -> str:
    """Return a label with the facts behind it."""
    facts = [fact_text(fact) for fact in triple.evidence]
    if triple.label == "noncollider" and len(facts) == 2:
        nearest = f"; the nearest is {facts[1]}" if triple.evidence[1].origin == "data" else ""
        middle = written(triple.nodes[1])
        return f"{triple_text(triple)} because {facts[0]}, and no set without {middle} separates them{nearest}"
    link = " but " if triple.label == "collider" else " and "
    return triple_text(triple) + (f" because {link.join(facts)}" if facts else "")


def reading(edge: MarkedEdge) -> str:
    """Say what an edge of a MAG or PAG means."""
    return EDGE_KINDS[edge.marks].reading.format(*map(written, edge.pair))


def whole_set(names: Sequence[str]) -> str:
    """List every member of a set, for a page that has the room."""
    return listing(names, len(names)) or "nothing"


def graph_line(directed: Iterable[Sequence[str]], undirected: Iterable[Sequence[str]] = ()) -> str:
    return ", ".join(edge_texts(directed, undirected)) or "no edges"


def columns(items: Sequence[str]) -> list[str]:
    """Lay short items out in indented columns, and count those past what a person would read."""
    shown = items[:MOST_EDGES]
    cell = max(map(len, shown), default=0) + 3
    across = max(1, (WIDTH - 2) // cell)
    lines = [
        "  " + "".join(item.ljust(cell) for item in shown[at : at + across]) for at in range(0, len(shown), across)
    ]
    return [line.rstrip() for line in lines] + left_out(items, MOST_EDGES)


def left_out(items: Sized, most: int) -> list[str]:
    """Return the line that counts the items past the first `most`, if there are any."""
    return [f"  … and {len(items) - most:,} more; --json has them all"] if len(items) > most else []


def wrapped(text: str, indent: int = 0) -> list[str]:
    """Wrap a sentence. Indented ones hang, so that a list of them stays a list."""
    lines = _lines(text, WIDTH - indent - (4 if indent else 0))
    return [" " * (indent + 4 if indent and at else indent) + line for at, line in enumerate(lines)]


def _lines(text: str, width: int) -> list[str]:
    """Break text into lines, but not inside an edge, a fact or a p-value."""
    glued = _UNBROKEN.sub(lambda match: match[0].replace(" ", "\0"), text)
    return [
        line.replace("\0", " ") for line in textwrap.wrap(glued, width, break_on_hyphens=False, break_long_words=False)
    ]


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Align rows of cells. The last cell wraps in its own column."""
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)][:-1]
    lines = []
    for row in rows:
        start = "  " + "".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False))
        rest = _lines(row[-1], max(40, WIDTH - len(start)))
        lines += [(start + "".join(rest[:1])).rstrip(), *(" " * len(start) + line for line in rest[1:])]
    return lines


def source_text(source: SourceInfo) -> str:
    """Say what the facts rest on."""
    if source.kind != "data":
        return ORIGINS[source.kind]
    return f"{method_text(source)} on {rows_text(source)} ({source.reason})"


def rows_text(source: SourceInfo) -> str:
    """Count the rows, and say how they were collected.

    >>> rows_text(SourceInfo("data", rows=90, clusters=9, lags=1, experiments=(("A",), ("A", "B"))))
    '90 rows in 9 clusters, with 1 lag and 2 experiments'
    """
    clusters = f" in {counted(source.clusters, 'cluster')}" if source.clusters else ""
    sizes = {"lag": source.lags, "experiment": len(source.experiments)}
    held = " and ".join(counted(size, noun) for noun, size in sizes.items() if size)
    return counted(source.rows or 0, "row") + clusters + (f", with {held}" if held else "")


def method_text(source: SourceInfo) -> str:
    return TESTS[source.test or ""].wording(source.alpha, source.epsilon)


def paragraphs(*blocks: Sequence[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)
