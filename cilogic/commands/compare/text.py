"""The text of `compare`."""

from collections.abc import Iterator, Sequence

from cilogic.commands.compare.result import Agreement, CompareRecord, by_pair
from cilogic.commands.shared.fit import statement_text
from cilogic.core.names import counted, listing, printable
from cilogic.data.citests.curves import pair_listing
from cilogic.graphs.graph import MarkedEdge, NamedEdge
from cilogic.report.wording import columns, left_out, paragraphs, table, wrapped

MOST_PAIRS = 40
"""So many rows fill a screen."""


def compare_text(result: CompareRecord) -> str:
    opening = [
        line for sentence in (headline(result), *limits(result), *_cautions(result)) for line in wrapped(sentence)
    ]
    a, b = result.reference, result.other
    roles = [f"A, the reference: {printable(a.place)}", f"B: {printable(b.place)}"]
    if result.same:
        return paragraphs(opening, roles)
    return paragraphs(
        opening,
        roles,
        _edges("Missing from B", result.missing, a.compared),
        _edges("Extra in B", result.extra, b.compared),
        _beside("Changed", result.changed, a.compared, b.compared),
        _beside("Alike in the classes, but drawn differently", result.redrawn, a.drawn, b.drawn),
        _shares(result),
    )


def headline(result: CompareRecord) -> str:
    partly = result.reference.own_variables or result.other.own_variables
    scope = f" on the {counted(len(result.variables), 'variable')} that they share" if partly else ""
    counts = f"{len(result.missing):,} missing, {len(result.extra):,} extra and {len(result.changed):,} changed"
    if result.same:
        return "The same: the two graphs have the same variables, edges and marks."
    if result.equivalent:
        return f"Equivalent{scope}, but not the same: no test of independence can tell these graphs apart."
    if result.equivalent is None:
        return f"The graphs differ in {counted(result.distance, 'pair')}{scope}: {counts}."
    if not result.distance:
        return f"Not equivalent{scope}: the edges among them are alike, but paths through the other variables are not."
    return f"Not equivalent{scope}: their classes differ in {counted(result.distance, 'pair')}, {counts}."


def limits(result: CompareRecord) -> Iterator[str]:
    """Say what the headline does not cover."""
    for label, graph in (("A", result.reference), ("B", result.other)):
        if graph.fault:
            yield f"Graph {label} stands for no class, so it is taken as drawn, and equivalence has no meaning."
    hides = result.classes == "mag" or result.reference.own_variables or result.other.own_variables
    if result.equivalent and hides and not result.same:
        yield (
            "Only independencies were compared. With hidden nodes, the graphs may differ in other constraints, "
            "such as Verma's, that data could test."
        )


def _cautions(result: CompareRecord) -> Iterator[str]:
    if witness := result.witness:
        one, other = "AB" if witness.implied_by == "reference" else "BA"
        yield f"Graph {one} implies {statement_text(witness)}, and graph {other} does not."
    if not result.complete:
        yield "Cut short before a statement was found that tells them apart."
    for label, graph, own in (("A", result.reference, result.missing), ("B", result.other, result.extra)):
        drawn = by_pair(graph.drawn)
        if undrawn := [pair for pair in own if frozenset(pair) not in drawn]:
            yield f"No set separates {pair_listing(undrawn)} in graph {label}, which counts as an edge."
        if graph.own_variables:
            role = "" if result.equivalent is None else ", and hidden for equivalence"
            yield f"Only in graph {label}, and so left out of the counts{role}: {listing(graph.own_variables)}."
        if graph.hidden and result.reference.hidden != result.other.hidden:
            yield f"Hidden in graph {label}: {listing(graph.hidden)}."


def _edges(title: str, pairs: Sequence[NamedEdge], edges: Sequence[MarkedEdge]) -> list[str]:
    found = by_pair(edges)
    return [f"{title}:", *columns([str(found[frozenset(pair)][0]) for pair in pairs])] if pairs else []


def _beside(title: str, pairs: Sequence[NamedEdge], *graphs: Sequence[MarkedEdge]) -> list[str]:
    sides = list(map(by_pair, graphs))
    rows = [
        [" and ".join(map(str, side.get(frozenset(pair), ()))) or "no edge" for side in sides]
        for pair in pairs[:MOST_PAIRS]
    ]
    return [f"{title}:", *table([["In A", "In B"], *rows]), *left_out(pairs, MOST_PAIRS)] if pairs else []


def _shares(result: CompareRecord) -> list[str]:
    def cells(agreement: Agreement) -> list[str]:
        shares = agreement.precision, agreement.recall
        return [f"{agreement.shared:,}", *("none to count" if share is None else _share(share) for share in shares)]

    rows = [
        ["", "In both", "Precision", "Recall"],
        ["Edges", *cells(result.edges)],
        ["Arrowheads", *cells(result.arrows)],
    ]
    kind = "MAGs (their PAGs)" if result.classes == "mag" else "DAGs"
    how = f"as classes of {kind}" if result.equivalent is not None else "taking what has no class as drawn"
    return [f"B against A, {how}:", *table(rows)] if result.distance else []


def _share(share: float) -> str:
    """Round a share, but never up to all."""
    return f"{min(share, 0.99) if share < 1 else share:.2f}"
