"""What a result of `learn` holds about each of its edges, gathered edge by edge."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cilogic.core.names import written
from cilogic.report.wording import Document, edge_texts

_LABEL_ORDER = ["collider", "noncollider", "unassigned"]


@dataclass(frozen=True)
class EdgeEvidence:
    text: str
    notes: list[str]
    weakest: Document | None
    shares: list[str]
    triples: list[tuple[Document, bool]]
    """The triples that touch the edge, each with whether the repair dropped it. Dropped ones lead, then colliders."""


def edge_evidence(result: Document) -> list[EdgeEvidence]:
    """Return the evidence for each edge of the graph or the skeleton, in linear time but for sorting."""
    graph = result["graph"] or {"directed": result["dag"] or [], "undirected": []}
    arrows = {frozenset(arrow): arrow for arrow in graph["directed"]}
    pairs = {frozenset(edge): edge for edge in [*result["skeleton"], *graph["directed"], *graph["undirected"]]}
    weakest = {frozenset(found["pair"]): found["weakest"] for found in result.get("evidence") or []}
    resampled = {frozenset(found["pair"]): found for found in (result.get("bootstrap") or {}).get("edges", [])}
    notes, triples = _notes(result), _triples(result)
    return [
        EdgeEvidence(
            text=(edge_texts([arrows[pair]]) if pair in arrows else edge_texts([], [edge]))[0],
            notes=notes[pair],
            weakest=weakest.get(pair),
            shares=_shares(resampled.get(pair)) if result.get("bootstrap") else [],
            triples=triples[pair],
        )
        for pair, edge in pairs.items()
    ]


def often_resampled(result: Document) -> list[str]:
    """Return the shares of the pairs that have no edge here, but have one in a quarter of the resamples."""
    graph = result["graph"] or {"directed": [], "undirected": []}
    linked = {frozenset(edge) for edge in [*result["skeleton"], *graph["directed"], *graph["undirected"]]}
    return [
        "; ".join(_shares(found))
        for found in sorted((result.get("bootstrap") or {}).get("edges", []), key=lambda found: -found["edge"])
        if found["edge"] >= 0.25 and frozenset(found["pair"]) not in linked
    ]


def _notes(result: Document) -> defaultdict[frozenset[str], list[str]]:
    refined = result.get("refined") or {}
    marked: dict[str, Iterable[Sequence[str]]] = {
        "only possible": (result["edges"] or {}).get("possible", []),
        "rests on the repair": (result["repair"] or {}).get("edges", []),
        **{f"{change} by the search": refined.get(change, []) for change in ("added", "removed", "turned")},
    }
    notes = defaultdict(list)
    for note, edges in marked.items():
        for edge in edges:
            notes[frozenset(edge)].append(note)
    return notes


def _triples(result: Document) -> defaultdict[frozenset[str], list[tuple[Document, bool]]]:
    dropped = {tuple(triple["nodes"]) for triple in (result["repair"] or {}).get("dropped", [])}
    marked = [(triple, tuple(triple["nodes"]) in dropped) for triple in result["triples"]]
    touching = defaultdict(list)
    for triple, gone in sorted(marked, key=lambda item: (not item[1], _LABEL_ORDER.index(item[0]["label"]))):
        i, k, j = triple["nodes"]
        for end in (i, j):
            touching[frozenset((end, k))].append((triple, gone))
    return touching


def _shares(found: Document | None) -> list[str]:
    if found is None:
        return ["the edge in 0%"]
    a, b = map(written, found["pair"])
    return [
        f"the edge in {found['edge']:.0%}",
        f"{a} → {b} in {found['forward']:.0%}",
        f"{b} → {a} in {found['backward']:.0%}",
    ]
