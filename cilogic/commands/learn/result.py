"""The result of `learn`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from cilogic.commands.shared.fit import Fit
from cilogic.core.collector import uncollected
from cilogic.core.errors import InputError
from cilogic.core.facts import Fact
from cilogic.core.record import Record, Result
from cilogic.discovery import solution as stages
from cilogic.discovery.explanation import PairReasons
from cilogic.discovery.lons.labels import WEIGHT_UNIT
from cilogic.graphs.marked import Edge
from cilogic.planning.bootstrap import Tally
from cilogic.report.records import (
    GraphRecord,
    LabelledTriple,
    MarkedEdge,
    NamedEdge,
    NamedFact,
    NamedQuote,
    SourceInfo,
    marked_edges,
    marked_networkx,
    named_edges,
)
from cilogic.sources.model import Model
from cilogic.validation import fit as effects

if TYPE_CHECKING:
    import networkx
    import pandas


@dataclass(frozen=True)
class Edges(Record):
    """Under a partial oracle, the pairs that are adjacent in all possible DAGs, in some, and in none."""

    certain: tuple[NamedEdge, ...]
    possible: tuple[NamedEdge, ...]
    impossible: tuple[NamedEdge, ...]

    @staticmethod
    def of(edges: Sequence[Edge], uncertain: Sequence[Edge], names: Sequence[str]) -> "Edges":
        certain = [edge for edge in edges if edge not in uncertain]
        impossible = [pair for pair in combinations(range(len(names)), 2) if pair not in edges]
        return Edges(*(named_edges(pairs, names) for pairs in (certain, uncertain, impossible)))


@dataclass(frozen=True)
class Repair(Record):
    dropped: tuple[LabelledTriple, ...]
    weight: float
    optimal: bool
    edges: tuple[NamedEdge, ...]
    """The edges of the labels that this or another optimal repair drops."""

    @staticmethod
    def of(repair: stages.Repair, names: Sequence[str]) -> "Repair":
        dropped = tuple(LabelledTriple.of(label, names) for label in repair.dropped)
        weight = sum(label.weight for label in repair.dropped) / WEIGHT_UNIT
        return Repair(dropped, weight, repair.optimal, named_edges(repair.edges, names))


@dataclass(frozen=True)
class NamedReasons(Record):
    """Things that together rule something out, and would not without any one of them."""

    labels: tuple[LabelledTriple, ...]
    knowledge: tuple[NamedQuote, ...]
    facts: tuple[NamedFact, ...]

    @staticmethod
    def of(reasons: stages.Reasons, names: Sequence[str]) -> "NamedReasons":
        return NamedReasons(
            tuple(LabelledTriple.of(label, names) for label in reasons.labels),
            tuple(NamedQuote(*quote) for quote in reasons.quotes),
            tuple(NamedFact.of(fact, names) for fact in reasons.facts),
        )


@dataclass(frozen=True)
class Explanation(NamedReasons):
    pair: NamedEdge
    kind: str
    """`absent`, `arrow`, `undirected`, `possible`, `marked` for an edge of a PAG, or `conflict` where there is no DAG."""
    dags: tuple[tuple[NamedEdge, ...], ...]
    loss: float | None = None
    """Under `sp` on data, how much worse the score of `dag` is without its edge there, or with one."""

    @staticmethod
    def of_pair(found: PairReasons, names: Sequence[str]) -> "Explanation":
        reasons, (pair,) = NamedReasons.of(found.reasons, names), named_edges([found.pair], names)
        dags = tuple(named_edges(dag.directed, names) for dag in found.dags if dag)
        return Explanation(reasons.labels, reasons.knowledge, reasons.facts, pair, found.kind, dags, found.loss)


@dataclass(frozen=True)
class EdgeShares(Record):
    """The shares of the resamples with the edge, with the arrow from the pair's first name, and with the other."""

    pair: NamedEdge
    edge: float
    forward: float
    backward: float


@dataclass(frozen=True)
class Bootstrap(Record):
    resamples: int
    seed: int
    edges: tuple[EdgeShares, ...]

    @staticmethod
    def of(tally: Tally, learnt: Sequence[Edge], names: Sequence[str]) -> "Bootstrap":
        """Give the shares of each pair that is an edge in the result or in a resample."""
        total, seed, edges, arrows = tally
        shares = (
            EdgeShares((names[a], names[b]), edges[a, b] / total, arrows[a, b] / total, arrows[b, a] / total)
            for a, b in sorted({*learnt, *edges})
        )
        return Bootstrap(total, seed, tuple(shares))


@dataclass(frozen=True)
class Search(Record):
    """How the sparsest DAG was found. Only data have a score, in which less is better and no edges give 0."""

    optimal: bool
    score: float | None
    penalty: float | None
    edge_cost: float | None

    @staticmethod
    def of(found: stages.Search, penalty: float) -> "Search":
        return Search(found.optimal, found.score, None if found.score is None else penalty, found.edge_cost)


class Findings(NamedTuple):
    """What `learn` works out from a finished solution. At a time limit, the later ones are missing."""

    fit: effects.Fit = effects.Fit()
    pair: PairReasons | None = None
    modified_v_stable: bool | None = None
    weakest: Sequence[Fact] = ()
    tally: Tally | None = None
    complete: bool = False


@dataclass(frozen=True, repr=False)
class LearnRecord(Result):
    status: str
    variables: tuple[str, ...]
    source: SourceInfo
    algorithm: str
    scope: str
    modified_v_stable: bool | None
    graph: GraphRecord | None
    dag: tuple[NamedEdge, ...] | None
    rival: tuple[NamedEdge, ...] | None
    skeleton: tuple[NamedEdge, ...]
    triples: tuple[LabelledTriple, ...]
    conflict: NamedReasons | None
    repair: Repair | None
    edges: Edges | None
    explanation: Explanation | None = None
    bootstrap: Bootstrap | None = None
    search: Search | None = None
    fit: Fit | None = None
    curved: tuple[NamedEdge, ...] = ()
    """The pairs that depend on each other in a way that a linear test cannot follow."""
    latent: bool = False
    mag: tuple[MarkedEdge, ...] | None = None
    pag: tuple[MarkedEdge, ...] | None = None
    rival_mag: tuple[MarkedEdge, ...] | None = None
    unmet: tuple[str, ...] = ()
    """What the method assumes and the model file itself denies: `no hidden cause`, `no selection`."""

    @classmethod
    def of(
        cls,
        solution: stages.Solution,
        findings: Findings,
        model: Model,
        graph: GraphRecord | None,
        warnings: Sequence[str],
    ) -> Self:
        problem, evidence, latent = solution.problem, solution.evidence, solution.problem.latent
        names, member, rival = problem.source.names, solution.member, solution.rival
        with uncollected():
            triples = tuple([LabelledTriple.of(label, names) for label in evidence.labels])
        return cls(
            status=solution.status,
            variables=model.variables,
            source=SourceInfo.of(problem.source),
            algorithm=problem.algorithm,
            scope=problem.scope,
            modified_v_stable=findings.modified_v_stable,
            graph=graph,
            dag=named_edges(member.directed, names) if member and not latent else None,
            rival=named_edges(rival.directed, names) if rival and not latent else None,
            skeleton=named_edges(solution.edges, names),
            triples=triples,
            conflict=NamedReasons.of(evidence.conflict, names) if evidence.conflict else None,
            repair=Repair.of(evidence.repair, names) if evidence.repair else None,
            edges=None if evidence.uncertain is None else Edges.of(solution.edges, evidence.uncertain, names),
            explanation=Explanation.of_pair(findings.pair, names) if findings.pair else None,
            bootstrap=Bootstrap.of(findings.tally, solution.edges, names) if findings.tally else None,
            search=Search.of(evidence.search, problem.penalty) if evidence.search else None,
            fit=Fit.of(findings.fit, names) if problem.data else None,
            curved=named_edges(problem.data.test.curved if problem.data else (), names),
            latent=latent,
            mag=marked_edges(member, names) if member and latent else None,
            pag=marked_edges(solution.graph, names) if solution.graph and latent else None,
            rival_mag=marked_edges(rival, names) if rival and latent else None,
            unmet=model.unmet(latent),
            complete=findings.complete,
            warnings=tuple(warnings),
        )

    @property
    def has_graph(self) -> bool:
        return self.graph is not None or self.pag is not None

    def to_networkx(self, *, dag: bool = False) -> "networkx.DiGraph":
        """Return `graph` as `Graph.to_networkx` does, or `pag` as `MixedGraph`'s does, with the isolated variables too.

        With `dag` it is one member of the class: `dag`, or `mag`. The arrows that `graph` lacks are then arbitrary.
        """
        if not self.has_graph:
            raise InputError(
                f"the result has no graph, since its status is {self.status}. See `conflict`, or pass repair=True."
            )
        if self.graph is None:
            graph = marked_networkx((self.mag if dag else self.pag) or ())
        else:
            graph = (GraphRecord(self.dag or (), ()) if dag else self.graph).to_networkx()
        graph.add_nodes_from(self.variables)
        return graph

    def to_matrix(self, *, dag: bool = False) -> "pandas.DataFrame":
        """Return the graph of `to_networkx` as a matrix, in which rows are causes and columns effects.

        A → B is 1 in row A and column B, and A -- B is 1 both ways. With hidden causes, the entry in row A and
        column B is the mark at B: 0 for no edge, 1 for a circle, 2 for an arrowhead and 3 for a tail.
        """
        import pandas

        matrix, place = np.zeros((len(self.variables),) * 2, dtype=int), {v: at for at, v in enumerate(self.variables)}
        for a, b, mark in self.to_networkx(dag=dag).edges(data="mark"):
            matrix[place[a], place[b]] = {"arrow": 2, "tail": 3}.get(mark, 1)
        return pandas.DataFrame(
            matrix, pandas.Index(self.variables, name="from"), pandas.Index(self.variables, name="to")
        )
