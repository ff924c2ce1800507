"""`learn`: which DAGs fit?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Unpack

from cilogic.api.explaining import Explanation, Reasons, chosen_pair, explanation
from cilogic.api.inputs import Input
from cilogic.api.result import Graph, LabelledTriple, NamedEdge, Record, Result, SourceInfo, named_edges
from cilogic.api.setting import InputOptions, Setting, open_setting
from cilogic.core.clock import TimeLimitError
from cilogic.core.graphs import Dag, Edge
from cilogic.discovery.labels import WEIGHT_UNIT
from cilogic.discovery.melons import Discovery
from cilogic.discovery.possible import PossibleDags
from cilogic.discovery.solutions import Solutions
from cilogic.report.learning import learn_text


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
    """The DAGs that fit. After a repair, `dag` and `graph` describe the repaired problem."""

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
    explanation: Explanation | None

    def __str__(self) -> str:
        return learn_text(self.to_dict())


def learn(
    source: Input,
    /,
    *,
    algorithm: str = "melons",
    scope: str | None = None,
    solver: str = "sat",
    repair: bool = False,
    explain: str | Sequence[str] | None = None,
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
    setting = open_setting(source, **options)
    run = setting.discovery(scope, solver, algorithm)
    pair = None if explain is None else chosen_pair(explain, setting.source.names)
    explained, stable, complete = None, None, False
    with suppress(TimeLimitError):
        found = run.pose()
        run.problem()
        found.decide(repair or not setting.source.exact)
        if found.solvable:
            found.describe()
        explained = pair and explanation(run, found, pair)
        stable, complete = run.modified_v_stable(), True
    return _result(setting, run, explained, stable, complete)


def _result(
    setting: Setting, run: Discovery, explained: Explanation | None, stable: bool | None, complete: bool
) -> LearnResult:
    names, found, edges = setting.source.names, run.solutions, run.edges

    def arrows(dag: Dag | None) -> tuple[NamedEdge, ...] | None:
        return None if dag is None else named_edges(sorted(dag.arrows), names)

    return LearnResult(
        status=found.status if found else "unknown",
        variables=setting.model.variables,
        source=setting.info,
        algorithm=run.algorithm,
        scope=run.scope.name,
        modified_v_stable=stable,
        graph=Graph.of(found.pattern, names) if found and found.pattern else None,
        dag=arrows(found.dag if found else None),
        rival=arrows(found.rival if found else None),
        skeleton=named_edges(edges, names),
        triples=tuple([LabelledTriple.of(label, names) for label in run.labels]),
        conflict=Reasons.of(found.conflict, names) if found and found.conflict else None,
        repair=_repair(found, names) if found else None,
        edges=_edges(edges, found.uncertain, names) if isinstance(found, PossibleDags) and found.pattern else None,
        explanation=explained,
        complete=complete,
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
