"""The report of `learn`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from cilogic.commands.learn import chances, first_lines
from cilogic.commands.learn import text as learning
from cilogic.commands.learn.picture import learn_picture
from cilogic.commands.learn.result import EdgeShares, LearnRecord
from cilogic.core.names import written
from cilogic.graphs.graph import edge_texts
from cilogic.report.html import embedded, page
from cilogic.report.pictures.scenes import MOST_VARIABLES
from cilogic.report.records import LabelledTriple, NamedFact
from cilogic.report.wording import reading

_LABEL_ORDER = ["collider", "noncollider", "unassigned"]


def learn_page(result: LearnRecord, command: str, weakest: Iterable[NamedFact] = ()) -> str:
    """Return the report of `learn`. `weakest` holds, for each edge, the test that came nearest to removing it."""
    return page(
        "learn",
        result,
        command,
        algorithm=first_lines.algorithm_used(result),
        headline=first_lines.headline(result),
        cautions=list(first_lines.cautions(result)),
        picture=embedded(learn_picture(result, "svg")) if len(result.variables) <= MOST_VARIABLES else None,
        chances=chances,
        edges=_edge_evidence(result, weakest),
        missed=_often_resampled(result),
        alone=learning.isolated(result),
        rivals_title=learning.rivals_title(result),
        rival_mags=learning.rival_mags(result),
        causes=learning.CAUSES,
        explanation=learning.explanation(result),
        basis=" ".join(line.strip() for line in learning.basis(result)),
    )


@dataclass(frozen=True)
class EdgeEvidence:
    text: str
    reading: str
    notes: list[str]
    weakest: NamedFact | None
    shares: list[str]
    triples: list[tuple[LabelledTriple, bool]]
    """The triples that touch the edge, each with whether the repair dropped it. Dropped ones lead, then colliders."""


def _edge_evidence(result: LearnRecord, weakest: Iterable[NamedFact]) -> list[EdgeEvidence]:
    """Return the evidence for each edge that is shown, in linear time but for sorting."""
    directed = result.graph.directed if result.graph else result.dag or ()
    arrows = {frozenset(arrow): arrow for arrow in (directed if result.firm is None else result.firm)}
    facts = {frozenset(fact.pair): fact for fact in weakest}
    resampled = {frozenset(found.pair): found for found in learning.commonest_first(result)}
    notes, triples = _notes(result), _triples(result)
    texts = {pair: edge_texts([arrow])[0] for pair, arrow in arrows.items()}
    texts |= {frozenset(edge.pair): str(edge) for edge in result.pag or ()}
    readings = {frozenset(edge.pair): reading(edge) for edge in result.pag or ()}
    readings |= {frozenset(found.pair): chances.how_likely(found) for found in result.likely}
    return [
        EdgeEvidence(
            text=texts.get(pair) or edge_texts([], [edge])[0],
            reading=readings.get(pair, ""),
            notes=notes[pair],
            weakest=facts.get(pair),
            shares=_shares(resampled.get(pair), result.latent) if result.bootstrap else [],
            triples=triples[pair],
        )
        for pair, edge in {frozenset(edge): edge for edge in learning.shown_pairs(result)}.items()
    ]


def _often_resampled(result: LearnRecord) -> list[str]:
    """Return the shares of the pairs that have no edge here, but have one in a quarter of the resamples."""
    linked = set(map(frozenset, learning.shown_pairs(result)))
    missed = (found for found in learning.commonest_first(result) if frozenset(found.pair) not in linked)
    return ["; ".join(_shares(found, result.latent)) for found in missed if found.edge >= learning.OFTEN]


def _notes(result: LearnRecord) -> defaultdict[frozenset[str], list[str]]:
    marked = {
        "only possible": result.edges.possible if result.edges else (),
        "rests on the repair": result.repair.edges if result.repair else (),
    }
    notes = defaultdict(list)
    for note, edges in marked.items():
        for edge in edges:
            notes[frozenset(edge)].append(note)
    return notes


def _triples(result: LearnRecord) -> defaultdict[frozenset[str], list[tuple[LabelledTriple, bool]]]:
    dropped = {triple.nodes for triple in result.repair.dropped} if result.repair else set()
    marked = [(triple, triple.nodes in dropped) for triple in result.triples]
    touching = defaultdict(list)
    for triple, gone in sorted(marked, key=lambda item: (not item[1], _LABEL_ORDER.index(item[0].label))):
        i, k, j = triple.nodes
        for end in (i, j):
            touching[frozenset((end, k))].append((triple, gone))
    return touching


def _shares(found: EdgeShares | None, latent: bool) -> list[str]:
    if found is None:
        return ["the edge in 0%"]
    a, b = map(written, found.pair)
    forward, backward = (f"a head at {b}", f"a head at {a}") if latent else (f"{a} → {b}", f"{b} → {a}")
    return [f"the edge in {found.edge:.0%}", f"{forward} in {found.forward:.0%}", f"{backward} in {found.backward:.0%}"]
