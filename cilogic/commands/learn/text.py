"""The result of `learn` as text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cilogic.commands.learn import pag_text as ancestral
from cilogic.commands.learn.first_lines import cautions, headline, status_text
from cilogic.commands.learn.result import EdgeShares, Explanation, LearnRecord, NamedReasons, Refined
from cilogic.core.names import counted, listing, printable, written
from cilogic.discovery.pipeline import algorithm_of
from cilogic.report.records import LabelledTriple, NamedEdge
from cilogic.report.wording import (
    MOST_EDGES,
    columns,
    edge_texts,
    fact_text,
    label_text,
    left_out,
    paragraphs,
    source_text,
    table,
    wrapped,
)

MOST_LABELS = 6
OFTEN = 0.25
"""A pair with no edge is shown if it has one in this share of the resamples."""


def learn_text(result: LearnRecord) -> str:
    return paragraphs(
        [line for sentence in (headline(result), *cautions(result)) for line in wrapped(sentence)],
        explanation(result),
        _graph(result),
        _refined(result),
        _failures(result),
        _conflict(result),
        _repair(result),
        _rivals(result),
        _bootstrap(result),
        basis(result),
    )


def changes(refined: Refined) -> dict[str, tuple[NamedEdge, ...]]:
    return {"added": refined.added, "removed": refined.removed, "turned": refined.turned}


def _refined(result: LearnRecord) -> list[str]:
    if result.refined is None or result.graph is None:
        return []
    arrows = result.graph.directed
    lines = [f"The paper's rule, before the search. {status_text(result)}"]
    for change, edges in changes(result.refined).items():
        shown = edge_texts([edge for edge in edges if edge in arrows], [edge for edge in edges if edge not in arrows])
        lines += [f"{change.capitalize()} by the search:", *columns(shown)] if edges else []
    return lines


def _graph(result: LearnRecord) -> list[str]:
    graph, alone = result.graph, isolated(result.variables, _drawn(result))
    last = wrapped(f"No edges: {listing(alone)}", 2) if alone else []
    if result.pag is not None:
        return [*ancestral.pag_lines(result.pag), *last]
    if graph is not None:
        title = "Graph (an arrow is common to all DAGs that fit):"
        if result.repair:
            title = "Graph (an arrow is common to all optimal repairs):"
        if result.search:
            title = "Graph (an arrow is common to its class):"
        if result.refined:
            title = "Graph, from the search and not the paper's rule (an arrow is common to its class):"
        possible = result.edges.possible if result.edges else []
        edges = edge_texts(graph.directed, [edge for edge in graph.undirected if edge not in possible])
        edges += [f"{edge} (possible)" for edge in edge_texts([], possible)]
    elif result.dag is not None:
        title, edges = "One DAG (the work was cut short before the common arrows):", edge_texts(result.dag)
    elif result.algorithm == "sp":
        return []
    else:
        title = "Edges not yet removed:" if result.status == "unknown" else "Skeleton:"
        edges = edge_texts([], result.skeleton)
    return [title, *columns(edges), *last]


def _drawn(result: LearnRecord) -> Sequence[NamedEdge]:
    return (result.dag or ()) if result.refined else result.skeleton


def isolated(variables: Sequence[str], edges: Sequence[NamedEdge]) -> list[str]:
    linked = {name for edge in edges for name in edge}
    return [name for name in variables if name not in linked]


def _labels(triples: Sequence[LabelledTriple], most: int = MOST_LABELS) -> list[str]:
    lines = [line for triple in triples[:most] for line in wrapped(label_text(triple), 2)]
    return lines + left_out(triples, most)


def _reasons(reasons: NamedReasons) -> list[str]:
    quotes = [f"{quote.place}: {quote.text}" for quote in reasons.knowledge]
    others = [printable(text) for text in quotes + [fact_text(fact) for fact in reasons.facts]]
    lines = [line for text in others[:20] for line in wrapped(text, 2)]
    return _labels(reasons.labels, 20) + lines + left_out(others, 20)


def _failures(result: LearnRecord) -> list[str]:
    if not (result.fit and result.fit.worst):
        return []
    title = f"The graph implies {counted(result.fit.tests, 'testable independence')}. The data reject, worst first:"
    return [title, *(line for fact in result.fit.worst for line in wrapped(fact_text(fact), 2))]


def _conflict(result: LearnRecord) -> list[str]:
    conflict = result.conflict
    if conflict is None:
        return []
    size = len(conflict.labels) + len(conflict.knowledge) + len(conflict.facts)
    verdict = "Both cannot hold." if size == 2 else "These cannot all hold in one DAG; without any one, the rest can."
    if result.algorithm == "sp" and not conflict.labels:
        return ["The knowledge in the way:", *_reasons(conflict)]
    if not conflict.labels and not conflict.facts:
        verdict = "No DAG with this skeleton obeys that, even with every label dropped, so there is no repair."
    elif conflict.labels and result.repair is None and result.complete:
        verdict += " Add --repair to drop the fewest labels."
    return ["A minimal conflict:", *_reasons(conflict), *wrapped(verdict, 2)]


def _fits_nothing(result: LearnRecord) -> bool:
    """Whether the facts alone, by the paper's rule, leave no DAG."""
    conflict = result.conflict
    return bool(conflict and conflict.labels and not conflict.knowledge and result.algorithm == "melons")


def explanation(result: LearnRecord) -> list[str]:
    found = result.explanation
    if found is None:
        return []
    if result.pag is not None:
        return ancestral.why_lines(found, result.pag)
    if result.algorithm == "sp":
        return _why_sparsest(found, result)
    if result.refined is None:
        return _why(found, result)
    pair = set(found.pair)
    change = next((change for change, edges in changes(result.refined).items() if pair in map(set, edges)), None)
    after = f"The search then {change} that edge." if change else "The search left that pair as it was."
    return ["By the paper's rule, before the search:", *_why(found, result), after]


def _why_sparsest(found: Explanation, result: LearnRecord) -> list[str]:
    if found.kind == "conflict":
        return []
    a, b = map(written, found.pair)
    absent = found.kind == "absent"
    where = "In the class shown, which is one of several, " if result.rival is not None else ""
    lines = [f"{where}{a} and {b} have {'no' if absent else 'an'} edge."]
    if found.loss is not None:
        change = f"{'worse' if found.loss >= 0 else 'better'} by {abs(found.loss):,.1f}"
        lines[0] += f" {'With one' if absent else 'Without it'}, the score would be {change}, the edge's cost included."
    lines = [
        *wrapped(lines[0]),
        "Given the other parents of the later one:",
        *_reasons(NamedReasons((), (), found.facts)),
    ]
    if absent:
        return lines + (["It is forbidden:", *_reasons(replace(found, facts=()))] if found.knowledge else [])
    return lines + _why(replace(found, facts=()), result)


def _why(found: Explanation, result: LearnRecord) -> list[str]:
    a, b = map(written, found.pair)
    if found.kind == "absent":
        otherwise = "  one of them is constant" if result.edges is None else "  no possible DAG has one"
        return [f"{a} and {b} have no edge, because:", *(_reasons(found) or [otherwise])]
    if found.kind == "arrow":
        return [f"{a} → {b} is forced by these, and each is needed:", *_reasons(found)]
    if found.kind == "conflict":
        return [f"{a} -- {b} is an edge of the skeleton. It has no direction, since no DAG fits."]
    first, second = (columns(edge_texts(dag) or ["no edges"]) for dag in found.dags)
    if found.kind == "possible":
        return [f"{a} -- {b} is only possible. A DAG with it:", *first, "One without:", *second]
    return [f"{a} -- {b} can run either way. A DAG with {a} → {b}:", *first, f"One with {b} → {a}:", *second]


def _repair(result: LearnRecord) -> list[str]:
    if result.repair is None:
        return []
    heaviest = sorted(result.repair.dropped, key=lambda triple: -triple.weight)
    lines = [f"Dropped by the repair (total weight {result.repair.weight:g}):", *_labels(heaviest)]
    if result.repair.edges and not result.refined:
        lines += ["Edges whose direction rests on the repair:", *columns(edge_texts([], result.repair.edges))]
    return lines


def rivals_title(result: LearnRecord) -> str:
    if result.algorithm != "sp":
        return "Two DAGs that fit and are not equivalent"
    return (
        f"Two DAGs that {'score the same' if result.source.kind == 'data' else 'are sparsest'} and are not equivalent"
    )


def _rivals(result: LearnRecord) -> list[str]:
    if result.mag is not None and result.rival_mag is not None:
        return ancestral.rival_lines(result.mag, result.rival_mag)
    if result.dag is None or result.rival is None or result.refined:
        return []
    first, second = set(result.dag), set(result.rival)

    def collides(arrows: set[NamedEdge], nodes: Sequence[str]) -> bool:
        return {(nodes[0], nodes[1]), (nodes[2], nodes[1])} <= arrows

    differing = [t for t in result.triples if collides(first, t.nodes) != collides(second, t.nodes)]
    return [
        f"{rivals_title(result)}. The first:",
        *columns(edge_texts(result.dag) or ["no edges"]),
        "The second:",
        *columns(edge_texts(result.rival) or ["no edges"]),
        *(["They differ at:", *_labels(differing)] if differing and not result.edges else []),
    ]


def _bootstrap(result: LearnRecord) -> list[str]:
    if result.bootstrap is None:
        return []
    drawn = set(map(frozenset, _drawn(result)))
    rows = [
        [
            *edge_texts([], [found.pair]),
            *(f"{share:.0%}" for share in (found.edge, found.forward, found.backward)),
            "" if frozenset(found.pair) in drawn else "not in the graph",
        ]
        for found in commonest_first(result)
        if frozenset(found.pair) in drawn or found.edge >= OFTEN
    ]
    title = f"Shares of {counted(result.bootstrap.resamples, 'resample')} (seed {result.bootstrap.seed})"
    title += ", with a head at the right end and at the left:" if result.latent else ":"
    return [title, *table([["Pair", "Edge", "→", "←", ""], *rows[:MOST_EDGES]]), *left_out(rows, MOST_EDGES)]


def commonest_first(result: LearnRecord) -> list[EdgeShares]:
    return sorted(result.bootstrap.edges, key=lambda found: -found.edge) if result.bootstrap else []


def basis(result: LearnRecord) -> list[str]:
    kinds = Counter(triple.label for triple in result.triples)
    link = "checked by" if result.algorithm == "sp" and result.fit else "on"
    lines = wrapped(
        f"{algorithm_of(result.algorithm, result.latent).title}, {link} {source_text(result.source)}; scope {result.scope}."
    )
    if (search := result.search) and search.score is not None:
        lines.append(
            f"Score {search.score:,.1f} (less is better; no edges give 0). An edge costs {search.edge_cost:.3g}."
        )
    if kinds:
        lines.append(
            f"Labels: {counted(kinds['collider'], 'collider')}, {counted(kinds['noncollider'], 'non-collider')}, "
            f"{kinds['unassigned']:,} unassigned."
        )
    if result.modified_v_stable is not None:
        vacuous = ", vacuously, since no DAG fits" if _fits_nothing(result) else ""
        lines.append(f"Modified V-stability {'holds' + vacuous if result.modified_v_stable else 'fails'}.")
    return lines
