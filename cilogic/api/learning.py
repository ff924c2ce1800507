"""`learn`: which DAGs fit?"""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any, Unpack

from cilogic.api.bootstrapping import Bootstrap, edge_shares, resampling
from cilogic.api.explaining import Explanation, Reasons, chosen_pair, explanation
from cilogic.api.inputs import Input, PathLike
from cilogic.api.outputs import Outputs
from cilogic.api.refining import Refined, refined_keys, search_warnings
from cilogic.api.result import Graph, LabelledTriple, NamedEdge, NamedFact, Record, Result, SourceInfo, named_edges
from cilogic.api.setting import InputOptions, Setting, open_setting
from cilogic.core.clock import TimeLimitError
from cilogic.core.collector import uncollected
from cilogic.core.errors import InputError
from cilogic.core.graphs import Dag, Edge
from cilogic.discovery.labels import WEIGHT_UNIT
from cilogic.discovery.melons import Discovery
from cilogic.discovery.possible import PossibleDags
from cilogic.discovery.refinement import OrderSearch
from cilogic.discovery.solutions import Solutions
from cilogic.formats.graph_output import graph_writer
from cilogic.formats.output import write_whole
from cilogic.planning.workers import Workers
from cilogic.report import html, pictures
from cilogic.report.learning import learn_text

if TYPE_CHECKING:
    import networkx


@dataclass(frozen=True)
class Edges(Record):
    """Under a partial oracle, the pairs that are adjacent in all possible DAGs, in some, and in none."""

    certain: tuple[NamedEdge, ...]
    possible: tuple[NamedEdge, ...]
    impossible: tuple[NamedEdge, ...]


@dataclass(frozen=True)
class Repair(Record):
    dropped: tuple[LabelledTriple, ...]
    weight: float
    optimal: bool
    edges: tuple[NamedEdge, ...]
    """The edges of the labels that this or another optimal repair drops."""


@dataclass(frozen=True, repr=False)
class LearnResult(Result):
    """The DAGs that fit. `dag` and `graph` describe the repaired problem after a repair, and the search's under `refine`."""

    status: str
    variables: tuple[str, ...]
    source: SourceInfo
    algorithm: str
    scope: str
    modified_v_stable: bool | None
    graph: Graph | None
    dag: tuple[NamedEdge, ...] | None
    rival: tuple[NamedEdge, ...] | None
    skeleton: tuple[NamedEdge, ...]
    triples: tuple[LabelledTriple, ...]
    conflict: Reasons | None
    repair: Repair | None
    edges: Edges | None
    refined: Refined | None = None
    explanation: Explanation | None = None
    bootstrap: Bootstrap | None = None

    def __str__(self) -> str:
        return learn_text(self.to_dict())

    def to_networkx(self) -> "networkx.DiGraph":
        """Return `graph` as `Graph.to_networkx` does, with the isolated variables too."""
        if self.graph is None:
            raise InputError(
                f"the result has no graph, since its status is {self.status}. See `conflict`, or pass repair=True."
            )
        graph = self.graph.to_networkx()
        graph.add_nodes_from(self.variables)
        return graph

    def _repr_svg_(self) -> str | None:
        return (
            pictures.learn_picture(self.to_dict(), "svg").decode()
            if len(self.variables) <= pictures.MOST_VARIABLES
            else None
        )


def learn(
    source: Input,
    /,
    *,
    algorithm: str = "melons",
    scope: str | None = None,
    solver: str = "sat",
    repair: bool = False,
    refine: bool = False,
    explain: str | Sequence[str] | None = None,
    bootstrap: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    plot: PathLike | None = None,
    report: PathLike | None = None,
    output: PathLike | None = None,
    **options: Unpack[InputOptions],
) -> LearnResult:
    """Find every DAG that obeys the V-OUS and collider-stable rule (Teh, Sadeghi and Soo, 2024, Definition 10).

    A conflict in data is always repaired; one in exact facts only with `repair`. The time is exponential in the
    variables under `scope="all"`, and in the largest degree under `scope="local"`.

    A triple can be unassigned and the class still unique, because a DAG has no two-headed edge:

    >>> from cilogic import parse
    >>> result = learn(parse("graph A -> B -> C <- D \\n markov \\n A _||_ C"))
    >>> result.status, [triple.label for triple in result.triples]
    ('unique', ['unassigned', 'collider'])
    """
    files, workers = Outputs("learn", locals()), Workers(jobs, scheduler)
    setting = open_setting(source, **options)
    run, variables = setting.discovery(scope, solver, algorithm), setting.model.variables
    files.require_drawable(len(variables))
    writer = None if output is None else graph_writer("--output", files.paths["output"], variables)
    pair = None if explain is None else chosen_pair(explain, setting.source.names)
    task = None if bootstrap is None else resampling(setting, run, bootstrap, seed, refine)
    if refine and setting.source.exact:
        raise InputError(
            f"--refine: {setting.model.place} holds exact facts, and the search mends errors of tests. Leave it out."
        )
    known: dict[str, Any] = {}
    evidence = search = None
    with suppress(TimeLimitError):
        with nullcontext() if setting.source.exact else uncollected():
            found = run.pose()
            run.problem()
            found.decide(repair or not setting.source.exact)
            if found.solvable:
                found.describe()
        known["explanation"] = pair and explanation(run, found, pair)
        known["modified_v_stable"] = run.modified_v_stable()
        if refine and found.dag and found.pattern:
            search = OrderSearch(setting.source, found.dag, setting.knowledge, setting.clock)
            search.run()
        evidence = report and _edge_evidence(run)
        shares = known["bootstrap"] = edge_shares(task, bootstrap, workers, run) if task and bootstrap else None
        known["complete"] = (shares and shares.resamples) == bootstrap
    refined = search.dag if search else None
    if refined and found.pattern:
        known |= refined_keys(refined, found.pattern, setting.knowledge, setting.source.names)
    with uncollected():
        result = replace(_result(setting, run), **known)
    finished = result.complete or result.refined
    notes = search_warnings(bool(search), refined, setting.source) if refine and finished else []
    if writer and result.graph and not (result.edges and result.edges.possible):
        write_whole(files.paths["output"], writer(result.graph.directed, result.graph.undirected))
    elif writer:
        notes.append(f"{output} was not written, since no one skeleton with a graph is known.")
    result = replace(result, warnings=(*result.warnings, *notes))
    files.write(lambda: result.to_dict() | {"evidence": evidence}, pictures.learn_picture, html.learn_page)
    return result


def _edge_evidence(run: Discovery) -> list[dict[str, Any]]:
    names, weakest = run.source.names, run.weakest_dependences()
    return [
        {
            "pair": [names[a], names[b]],
            "weakest": NamedFact.of(weakest[a, b], names).to_dict() if (a, b) in weakest else None,
        }
        for a, b in run.edges
    ]


def _result(setting: Setting, run: Discovery) -> LearnResult:
    """Return what the run has established. The later steps add to it."""
    names, found, edges = setting.source.names, run.solutions, run.edges

    def arrows(dag: Dag | None) -> tuple[NamedEdge, ...] | None:
        return None if dag is None else named_edges(sorted(dag.arrows), names)

    return LearnResult(
        status=found.status if found else "unknown",
        variables=setting.model.variables,
        source=setting.info,
        algorithm=run.algorithm,
        scope=run.scope.name,
        modified_v_stable=None,
        graph=Graph.of(found.pattern, names) if found and found.pattern else None,
        dag=arrows(found.dag if found else None),
        rival=arrows(found.rival if found else None),
        skeleton=named_edges(edges, names),
        triples=tuple([LabelledTriple.of(label, names) for label in run.labels]),
        conflict=Reasons.of(found.conflict, names) if found and found.conflict else None,
        repair=_repair(found, names) if found else None,
        edges=_edges(edges, found.uncertain, names) if isinstance(found, PossibleDags) and found.pattern else None,
        complete=False,
        warnings=setting.warnings(run),
    )


def _repair(found: Solutions, names: Sequence[str]) -> Repair | None:
    if found.dropped is None:
        return None
    dropped = tuple(LabelledTriple.of(label, names) for label in found.dropped)
    weight = sum(label.weight for label in found.dropped) / WEIGHT_UNIT
    return Repair(dropped, weight, found.optimal, named_edges(found.disputed, names))


def _edges(edges: Sequence[Edge], uncertain: Sequence[Edge], names: Sequence[str]) -> Edges:
    certain = [edge for edge in edges if edge not in uncertain]
    impossible = [pair for pair in combinations(range(len(names)), 2) if pair not in edges]
    return Edges(*(named_edges(pairs, names) for pairs in (certain, uncertain, impossible)))
