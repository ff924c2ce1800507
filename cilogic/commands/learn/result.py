"""The result of `learn`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress
from typing import TYPE_CHECKING, Self

import numpy as np

from cilogic.commands.shared.fit import Fit
from cilogic.core.collector import uncollected
from cilogic.core.errors import InputError
from cilogic.core.record import Record, Result
from cilogic.discovery import solution as numbered
from cilogic.discovery.explanation import PairKind, PairReasons
from cilogic.discovery.lons.labels import WEIGHT_UNIT
from cilogic.discovery.posterior.arrows import FIRM
from cilogic.discovery.problem import Scope
from cilogic.graphs.graph import Graph, MarkedEdge, NamedEdge, marked_edges, named_edges
from cilogic.graphs.marked import Edge
from cilogic.planning.bootstrap import Tally
from cilogic.report.chances import EdgeProbability, likely_edges
from cilogic.report.pictures.arrangement import NamedTiers, named_tiers
from cilogic.report.records import LabelledTriple, NamedFact, NamedQuote, SourceInfo
from cilogic.sources.model import Model

if TYPE_CHECKING:
    import networkx
    import pandas


@dataclass(frozen=True)
class Edges(Record):
    """Under a partial oracle, the pairs that are adjacent in all possible DAGs, in some, and in none."""

    certain: tuple[NamedEdge, ...]
    """Adjacent in every possible DAG."""
    possible: tuple[NamedEdge, ...]
    """Adjacent in some, and not in others."""
    impossible: tuple[NamedEdge, ...]
    """Adjacent in none."""

    @staticmethod
    def of(edges: Sequence[Edge], uncertain: Sequence[Edge], names: Sequence[str]) -> "Edges":
        certain = [edge for edge in edges if edge not in uncertain]
        impossible = [pair for pair in combinations(range(len(names)), 2) if pair not in edges]
        return Edges(*(named_edges(pairs, names) for pairs in (certain, uncertain, impossible)))


@dataclass(frozen=True)
class Repair(Record):
    """The labels to drop so that some DAG fits."""

    dropped: tuple[LabelledTriple, ...]
    """The labels that it drops."""
    weight: float
    """Their total weight."""
    optimal: bool
    """Whether no repair weighs less, which is proved."""
    edges: tuple[NamedEdge, ...]
    """The edges of the labels that some optimal repair drops, unless the knowledge forces their direction."""

    @staticmethod
    def of(repair: numbered.Repair, names: Sequence[str]) -> "Repair":
        dropped = tuple(LabelledTriple.of(label, names) for label in repair.dropped)
        weight = sum(label.weight for label in repair.dropped) / WEIGHT_UNIT
        return Repair(dropped, weight, repair.optimal, named_edges(repair.edges, names))


@dataclass(frozen=True)
class NamedReasons(Record):
    """Things that together rule something out, and would not without any one of them."""

    labels: tuple[LabelledTriple, ...]
    """The labelled triples among them."""
    knowledge: tuple[NamedQuote, ...]
    """The lines of knowledge among them."""
    facts: tuple[NamedFact, ...]
    """The facts among them."""

    @staticmethod
    def of(reasons: numbered.Reasons, names: Sequence[str]) -> "NamedReasons":
        return NamedReasons(
            tuple(LabelledTriple.of(label, names) for label in reasons.labels),
            tuple(NamedQuote(*quote) for quote in reasons.quotes),
            tuple(NamedFact.of(fact, names) for fact in reasons.facts),
        )


@dataclass(frozen=True)
class Explanation(NamedReasons):
    """Why a pair has its edge and direction, or has none."""

    pair: NamedEdge
    """The pair. An arrow's tail comes first."""
    kind: PairKind
    """What it has. `marked` is an edge of a PAG, and `conflict` says that no graph fits."""
    dags: tuple[tuple[NamedEdge, ...], ...]
    """Where the pair is left open, a DAG for each case."""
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
    """The pair, in name order."""
    edge: float
    """The share with any edge between them."""
    forward: float
    """The share with a head at the second."""
    backward: float
    """The share with a head at the first."""


@dataclass(frozen=True)
class Bootstrap(Record):
    """How often each edge came back on resamples of the rows."""

    resamples: int
    """How many were finished."""
    seed: int
    """The seed of their draws."""
    edges: tuple[EdgeShares, ...]
    """The shares of each pair that has an edge in the result or in a resample."""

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
    """Whether the graph is proved the best."""
    score: float | None
    """Its score, or null for exact facts and for a search by tests."""
    penalty: float | None
    """The factor on the cost of an edge, where there is a score."""
    edge_cost: float | None
    """What an edge adds to the score."""

    @staticmethod
    def of(found: numbered.Search, penalty: float) -> "Search":
        return Search(found.optimal, found.score, None if found.score is None else penalty, found.edge_cost)


@dataclass(frozen=True, repr=False)
class LearnRecord(Result):
    status: numbered.Status
    """Whether one class fits, several or none. `best_found` is a search with no proof, and `unknown` follows a limit."""
    variables: tuple[str, ...]
    """The names, in the input's order."""
    source: SourceInfo
    """What answered the statements."""
    algorithm: str
    """The algorithm that ran."""
    scope: Scope
    """Whether every conditioning set was tried, or the neighbours'. Under a score, every subset or a search."""
    modified_v_stable: bool | None
    """Whether at most one class fits the facts alone. Null where that was not decided."""
    graph: Graph | None
    """The arrows common to all DAGs that fit, or under `sp` to the class of `dag`, and the other edges.

    Lags and experiments narrow the class.
    """
    dag: tuple[NamedEdge, ...] | None
    """One DAG that fits, after any repair."""
    rival: tuple[NamedEdge, ...] | None
    """Where the status is `ambiguous`, a DAG that fits and is of another class."""
    skeleton: tuple[NamedEdge, ...]
    """The adjacent pairs. After a limit, those not yet removed."""
    triples: tuple[LabelledTriple, ...]
    """The label of each unshielded triple, with its evidence."""
    conflict: NamedReasons | None
    """Reasons that together leave no graph, if there are any."""
    repair: Repair | None
    """After a conflict, the labels that were dropped."""
    edges: Edges | None
    """Under a partial oracle, the certain, possible and impossible edges."""
    probabilities: tuple[EdgeProbability, ...] | None = None
    """Under `sp` on data, each pair with a chance of 0.01 or more of an edge. Null with 0 `draws`."""
    firm: tuple[NamedEdge, ...] | None = None
    """The arrows of probability 0.9 or more. Null where `probabilities` is."""
    explanation: Explanation | None = None
    """Under `explain`, the reasons for that pair."""
    bootstrap: Bootstrap | None = None
    """Under `bootstrap`, the shares of the resamples."""
    search: Search | None = None
    """Under `sp` and `latent`, how the graph was found."""
    fit: Fit | None = None
    """On data, the test of the graph against them."""
    curved: tuple[NamedEdge, ...] = ()
    """The pairs whose edge a curve could add or remove."""
    tiers: tuple[NamedTiers, ...] = ()
    """Each `tiers` line of the knowledge: its tiers, the earliest first."""
    positions: Mapping[str, tuple[float, float]] | None = None
    """Where a dagitty file, as the input or as the knowledge, puts the variables."""
    latent: bool = False
    """Whether hidden causes were allowed."""
    mag: tuple[MarkedEdge, ...] | None = None
    """Under `latent`, in place of `dag`."""
    pag: tuple[MarkedEdge, ...] | None = None
    """Under `latent`, in place of `graph`."""
    rival_mag: tuple[MarkedEdge, ...] | None = None
    """Under `latent`, in place of `rival`."""
    unmet: tuple[str, ...] = ()
    """What the method assumes and the model file itself denies: `no hidden cause`, `no selection`."""
    past: tuple[str, ...] = ()
    """Under `lags`, those of `variables` that are settled before the present. No edge points into them or joins two of them."""

    @classmethod
    def of(cls, solution: numbered.Solution, model: Model) -> Self:
        """Name a solution. What is worked out from it afterwards is added by `learn`."""
        problem, evidence, latent = solution.problem, solution.evidence, solution.problem.latent
        names, member, rival = problem.source.names, solution.member, solution.rival
        past = tuple(compress(names, problem.data.test.table.collection.past)) if problem.data else ()
        with uncollected():
            triples = tuple([LabelledTriple.of(label, names) for label in evidence.labels])
        return cls(
            status=solution.status,
            variables=model.variables,
            source=SourceInfo.of(problem.source),
            algorithm=problem.algorithm,
            scope=problem.scope,
            modified_v_stable=None,
            graph=Graph.of(solution.graph, names) if solution.graph and not latent else None,
            dag=named_edges(member.directed, names) if member and not latent else None,
            rival=named_edges(rival.directed, names) if rival and not latent else None,
            skeleton=named_edges(solution.edges, names),
            triples=triples,
            conflict=NamedReasons.of(evidence.conflict, names) if evidence.conflict else None,
            repair=Repair.of(evidence.repair, names) if evidence.repair else None,
            edges=None if evidence.uncertain is None else Edges.of(solution.edges, evidence.uncertain, names),
            search=Search.of(evidence.search, problem.penalty) if evidence.search else None,
            fit=Fit(None, 0, ()) if problem.data else None,
            tiers=tuple(line for line in named_tiers(problem.knowledge, names) if line[0] != past),
            positions=(model.graph and model.graph.positions) or problem.knowledge.positions or None,
            latent=latent,
            mag=marked_edges(member, names) if member and latent else None,
            pag=marked_edges(solution.graph, names) if solution.graph and latent else None,
            rival_mag=marked_edges(rival, names) if rival and latent else None,
            unmet=model.unmet(latent),
            past=past,
            complete=False,
        )

    def with_probabilities(self, probabilities: tuple[EdgeProbability, ...]) -> Self:
        leaning = (found.leaning() for found in probabilities)
        return replace(
            self, probabilities=probabilities, firm=tuple(one.pair for one in leaning if one.forward >= FIRM)
        )

    @property
    def present(self) -> list[str]:
        """The variables that are not in the `past`."""
        return [name for name in self.variables if name not in self.past]

    @property
    def likely(self) -> list[EdgeProbability]:
        """The edges that are at least as likely as not, firm or not, each turned the way that it leans."""
        return likely_edges(self.probabilities or ())

    @property
    def lines(self) -> list[EdgeProbability]:
        """The likely edges that are no firm arrows."""
        return [found for found in self.likely if found.forward < FIRM]

    @property
    def has_graph(self) -> bool:
        return self.graph is not None or self.pag is not None

    def to_networkx(self, *, dag: bool = False) -> "networkx.DiGraph":
        """Return `graph`, or under `latent` the PAG, as `Graph.to_networkx` does.

        With `dag` it is one member of the class: `dag`, or `mag`. The arrows that `graph` lacks are then arbitrary.
        """
        if not self.has_graph:
            raise InputError(
                f"the result has no graph, since its status is {self.status}. See `conflict`, or pass repair=True."
            )
        if self.graph:
            return (Graph(self.dag or (), nodes=self.variables) if dag else self.graph).to_networkx()
        edges = (self.mag if dag else self.pag) or ()
        return Graph.with_marks(edges, self.variables, "mag" if dag else "pag").to_networkx()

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
