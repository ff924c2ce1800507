"""A label for each v-configuration, with the facts behind it (Teh, Sadeghi and Soo, Definition 10)."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cilogic.core.facts import Fact, statement
from cilogic.discovery.lons.sets import Witnesses
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, Triple, v_configurations
from cilogic.sources.knowledge import Knowledge

Kind = Literal["collider", "noncollider", "unassigned"]

WEIGHT_UNIT = 1000
"""Weights are whole numbers, in thousandths of a unit on the z scale. A label from exact facts weighs one unit."""
LEAST_LEAD = 0.05
"""A collider keeps a little weight even if the sets with k separate best, so that no repair drops it for nothing."""


class Label(NamedTuple):
    triple: Triple
    kind: Kind
    evidence: tuple[Fact, ...]
    weight: int = WEIGHT_UNIT
    """What a repair pays to drop it."""
    settled: bool = True
    """False where a statement with no answer could change the label."""

    def holds_in(self, dag: Dag) -> bool:
        return self.kind == "unassigned" or dag.is_collider(self.triple) == (self.kind == "collider")


def _weighed(triple: Triple, kind: Kind, *facts: Fact) -> Label:
    """A label is as strong as the weakest of its facts."""
    return Label(triple, kind, facts, max(1, round(WEIGHT_UNIT * min(fact.margin for fact in facts))))


def melons_label(triple: Triple, witnesses: Witnesses) -> Label:
    """Definition 10. A collider if adding k undoes some separation; a non-collider if only sets with k separate."""
    opened, without, within, gap_without, gap_within = witnesses
    if opened:
        label = _weighed(triple, "collider", *opened)
        if without and within and None not in (opened[0].p, without.p, within.p):
            # One witness among many sets may be luck, unless the sets with k also separate less well than the others.
            lead = max(LEAST_LEAD, without.margin + (-within.margin if within.independent else within.margin))
            return label._replace(weight=min(label.weight, round(WEIGHT_UNIT * lead)))
        return label
    if within and within.independent and without and not without.independent and not gap_without:
        return _weighed(triple, "noncollider", within, without)
    evidence = tuple(fact for fact in (without, within) if fact)
    return Label(triple, "unassigned", evidence, 0, not (gap_without or gap_within))


def graph_separation(dag: Dag, x: int, y: int) -> Fact:
    """The parents of the later of two non-adjacent variables separate it from the other."""
    return Fact(statement(x, y, dag.parents[max(x, y, key=dag.position.__getitem__)]), True, "graph")


def graph_labels(dag: Dag) -> list[Label]:
    """Return the labels of a DAG's own oracle."""
    labels = []
    for triple in v_configurations(dag.edges):
        i, k, j = triple
        separation = graph_separation(dag, i, j)
        dependence = Fact(statement(i, j, set(separation.statement.given) ^ {k}), False, "graph")
        labels.append(Label(triple, "collider" if dag.is_collider(triple) else "noncollider", (separation, dependence)))
    return labels


def as_drawn(edges: Sequence[Edge], graph: MarkedGraph) -> list[Label]:
    """Return the labels that a partially directed graph shows."""
    return [
        Label((i, k, j), "collider" if {(i, k), (j, k)} <= graph.heads else "noncollider", ())
        for i, k, j in v_configurations(edges)
    ]


def conservative_label(triple: Triple, witnesses: Witnesses) -> Label:
    """Ramsey, Zhang and Spirtes (2006). A collider if no separating set has k; otherwise as Definition 10."""
    _, without, within, _, gap_within = witnesses
    if without and without.independent and within and not within.independent and not gap_within:
        return _weighed(triple, "collider", without, within)
    return melons_label(triple, witnesses._replace(opened=None))


def first_set_label(triple: Triple, separation: Fact | None) -> Label:
    """PC and IC. A collider if the first separating set that was found lacks k."""
    if separation is None:
        return Label(triple, "unassigned", (), 0)
    if triple[1] not in separation.statement.given:
        return _weighed(triple, "collider", separation)
    label = _weighed(triple, "noncollider", separation)
    # A test with no p-value cannot say which of two labels is stronger. PC and IC draw the colliders first.
    return label._replace(weight=1) if separation.origin == "data" and separation.p is None else label


def within_tiers(labels: list[Label], knowledge: Knowledge) -> list[Label]:
    """Take back the colliders that tiers rule out. On data, one set among many can suggest a collider by chance."""

    def ruled_out(label: Label) -> bool:
        i, k, j = label.triple
        return label.kind == "collider" and any(line.forbids(i, k) or line.forbids(j, k) for line in knowledge.tiers)

    if not knowledge.tiers:
        return labels
    return [label._replace(kind="unassigned", weight=0) if ruled_out(label) else label for label in labels]
