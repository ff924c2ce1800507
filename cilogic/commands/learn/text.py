"""The result of `learn` as text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cilogic.commands.learn import chances
from cilogic.commands.learn.first_lines import algorithm_used, cautions, ground_of, headline
from cilogic.commands.learn.result import EdgeShares, Explanation, LearnRecord, NamedReasons
from cilogic.core.names import counted, listing, printable, written
from cilogic.graphs.graph import MarkedEdge, NamedEdge, edge_texts
from cilogic.report.records import LabelledTriple
from cilogic.report.wording import (
    EDGE_KINDS,
    MOST_EDGES,
    columns,
    fact_text,
    label_text,
    left_out,
    number,
    paragraphs,
    reading,
    rows_text,
    source_text,
    table,
    wrapped,
)

MOST_LABELS, MOST_REASONS = 6, 20
"""A label takes two or three lines, so a list of them is cut sooner than the reasons that the user must see whole."""
MOST_LINES = 40
"""A line takes a row of its own, and so many fill a screen."""
OFTEN = 0.25
"""A pair with no edge is shown if it has one in this share of the resamples."""
CAUSES = "A cause may act through other variables, and may share a hidden cause with its effect too."


def learn_text(result: LearnRecord) -> str:
    first_lines = [line for sentence in (headline(result), *cautions(result)) for line in wrapped(sentence)]
    if result.firm is not None:
        tiers = chances.tiers_to_write(result)
        return paragraphs(
            first_lines,
            explanation(result),
            [f"{chances.FIRM_TITLE}:", *columns(edge_texts(result.firm))] if result.firm else [],
            _lines(result),
            wrapped(chances.misfit(result)),
            [*wrapped(chances.TIERS), f"  {tiers}"] if tiers else [],
            _bootstrap(result),
            basis(result),
        )
    return paragraphs(
        first_lines,
        explanation(result),
        _graph(result),
        _failures(result),
        _conflict(result),
        _repair(result),
        _rivals(result),
        _bootstrap(result),
        basis(result),
    )


def _lines(result: LearnRecord) -> list[str]:
    """List the likely edges that are not firm, and then the variables that have no likely edge."""
    rows, alone = chances.line_rows(result), isolated(result)
    lines = [f"{chances.LINES_TITLE}:", *table([chances.LINE_HEADINGS, *rows[:MOST_LINES]])] if rows else []
    last = wrapped(f"No likely edge: {listing(alone)}") if alone and result.likely else []
    return [*lines, *left_out(rows, MOST_LINES), *last]


def _graph(result: LearnRecord) -> list[str]:
    graph, alone = result.graph, isolated(result)
    last = wrapped(f"No edges: {listing(alone)}", 2) if alone else []
    if result.pag is not None:
        return [*_pag_lines(result.pag), *last]
    if graph is not None:
        title = "Graph (an arrow is common to all DAGs that fit):"
        if result.repair:
            title = "Graph (an arrow is common to all optimal repairs):"
        if algorithm_used(result).shows_one_class:
            title = "Graph (an arrow is common to its class):"
        possible = result.edges.possible if result.edges else []
        edges = edge_texts(graph.directed, [edge for edge in graph.undirected if edge not in possible])
        edges += [f"{edge} (possible)" for edge in edge_texts([], possible)]
    elif result.dag is not None:
        title, edges = "One DAG (the work was cut short before the common arrows):", edge_texts(result.dag)
    elif not algorithm_used(result).label_rule:
        return []
    else:
        title = "Edges not yet removed:" if result.status == "unknown" else "Skeleton:"
        edges = edge_texts([], result.skeleton)
    return [title, *columns(edges), *last]


def shown_pairs(result: LearnRecord) -> Sequence[NamedEdge]:
    """Return the firm arrows and then the lines, or with no probabilities the edges of the graph."""
    return result.skeleton if result.firm is None else [*result.firm, *(found.pair for found in result.lines)]


def isolated(result: LearnRecord) -> list[str]:
    linked = {name for pair in shown_pairs(result) for name in pair}
    return [name for name in result.present if name not in linked]


def _labels(triples: Sequence[LabelledTriple], most: int = MOST_LABELS) -> list[str]:
    lines = [line for triple in triples[:most] for line in wrapped(label_text(triple), 2)]
    return lines + left_out(triples, most)


def _reasons(reasons: NamedReasons) -> list[str]:
    quotes = [f"{quote.place}: {quote.text}" for quote in reasons.knowledge]
    others = [printable(text) for text in quotes + [fact_text(fact) for fact in reasons.facts]]
    lines = [line for text in others[:MOST_REASONS] for line in wrapped(text, 2)]
    return _labels(reasons.labels, MOST_REASONS) + lines + left_out(others, MOST_REASONS)


def _failures(result: LearnRecord) -> list[str]:
    if result.search or not (result.fit and result.fit.worst):
        return []
    title = f"The graph implies {counted(result.fit.tests, 'testable independence')}. The data reject, worst first:"
    return [title, *(line for fact in result.fit.worst for line in wrapped(fact_text(fact), 2))]


def _conflict(result: LearnRecord) -> list[str]:
    conflict = result.conflict
    if conflict is None:
        return []
    size = len(conflict.labels) + len(conflict.knowledge) + len(conflict.facts)
    verdict = "Both cannot hold." if size == 2 else "These cannot all hold in one DAG; without any one, the rest can."
    if not algorithm_used(result).label_rule and not conflict.labels:
        return ["The knowledge in the way:", *_reasons(conflict)]
    if not conflict.labels and not conflict.facts:
        verdict = "No DAG with this skeleton obeys that, even with every label dropped, so there is no repair."
    elif conflict.labels and result.repair is None and result.complete:
        verdict += " Add --repair to drop the fewest labels."
    return ["A minimal conflict:", *_reasons(conflict), *wrapped(verdict, 2)]


def _fits_nothing(result: LearnRecord) -> bool:
    """Whether the facts alone, by the paper's rule, leave no DAG."""
    conflict = result.conflict
    by_the_paper = algorithm_used(result).label_rule == "opening"
    return bool(by_the_paper and conflict and conflict.labels and not conflict.knowledge)


def explanation(result: LearnRecord) -> list[str]:
    found = result.explanation
    if found is None:
        return []
    if result.pag is not None:
        return _why_marked(found, result.pag)
    return _why_in_class(found, result) if algorithm_used(result).shows_one_class else _why(found, result)


def _why_in_class(found: Explanation, result: LearnRecord) -> list[str]:
    if found.kind == "conflict":
        return []
    a, b = map(written, found.pair)
    absent = found.kind == "absent"
    where = "In the class shown, which is one of several, " if result.rival is not None else ""
    if result.firm is not None:
        where = f"{chances.pair_chances(result, found.pair)} In the best single DAG, "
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
    if result.firm is not None and not (found.kind == "arrow" and found.pair in result.firm):
        return lines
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
    lines = [f"Dropped by the repair (total weight {number(result.repair.weight, 6)}):", *_labels(heaviest)]
    if result.repair.edges:
        lines += ["Edges whose direction rests on the repair:", *columns(edge_texts([], result.repair.edges))]
    return lines


def rivals_title(result: LearnRecord) -> str:
    alike = algorithm_used(result).wording.rivals.get(ground_of(result), "fit")
    return f"Two {'MAG' if result.latent else 'DAG'}s that {alike} and are not equivalent"


def _rivals(result: LearnRecord) -> list[str]:
    if result.rival_mag is not None:
        return rival_mags(result)
    if result.dag is None or result.rival is None:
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
    drawn = set(map(frozenset, shown_pairs(result)))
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
    treatment = wrapped(result.source.treatment or "") + wrapped(result.source.dependence or "")
    if result.firm is not None:
        source = result.source
        if (source.reason or "").startswith("as asked"):
            return wrapped(f"Checked by {source_text(source)}.") + treatment
        return wrapped(f"From {rows_text(source)} ({source.reason}).") + treatment
    kinds = Counter(triple.label for triple in result.triples)
    algorithm, search = algorithm_used(result), result.search
    link = algorithm.wording.with_tests if result.fit else "on"
    lines = wrapped(f"{algorithm.title}, {link} {source_text(result.source)}; scope {result.scope}.") + treatment
    if search and search.score is not None:
        lines.append(
            f"Score {search.score:,.1f} (less is better; no edges give 0). An edge costs {number(search.edge_cost or 0)}."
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


def _pag_lines(pag: Sequence[MarkedEdge]) -> list[str]:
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


def rival_mags(result: LearnRecord) -> list[str]:
    first, second = (columns([*map(str, edges or ())] or ["no edges"]) for edges in (result.mag, result.rival_mag))
    return [f"{rivals_title(result)}. The first:", *first, "The second:", *second]


def _why_marked(found: Explanation, pag: Sequence[MarkedEdge]) -> list[str]:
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
