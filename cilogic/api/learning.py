"""`learn`: which DAGs fit?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cilogic.api.inputs import Input
from cilogic.api.result import Graph, NamedEdge, NamedFact, Record, Result, SourceInfo, named_edges
from cilogic.api.setting import Setting, open_setting
from cilogic.core.clock import TimeLimitError
from cilogic.core.graphs import Dag
from cilogic.discovery.labels import WEIGHT_UNIT, Label
from cilogic.discovery.melons import Discovery
from cilogic.discovery.orientation import Orientation
from cilogic.report.learning import learn_text


@dataclass(frozen=True)
class LabelledTriple(Record):
    nodes: tuple[str, str, str]
    label: str
    evidence: tuple[NamedFact, ...]
    weight: float

    @staticmethod
    def of(label: Label, names: Sequence[str]) -> "LabelledTriple":
        i, k, j = label.triple
        evidence = tuple([NamedFact.of(fact, names) for fact in label.evidence])
        return LabelledTriple((names[i], names[k], names[j]), label.kind, evidence, label.weight / WEIGHT_UNIT)

    def to_dict(self) -> dict[str, Any]:
        evidence = [fact.to_dict() for fact in self.evidence]
        return {"nodes": list(self.nodes), "label": self.label, "evidence": evidence, "weight": self.weight}


@dataclass(frozen=True)
class Conflict(Record):
    """Labels that no DAG obeys together, though one does without any one of them."""

    labels: tuple[LabelledTriple, ...]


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
    conflict: Conflict | None
    repair: Repair | None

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
    graph_only: bool = False,
    test: str | None = None,
    alpha: float = 0.05,
    time_limit: float | None = None,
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
    setting = open_setting(source, graph_only=graph_only, test=test, alpha=alpha, time_limit=time_limit)
    run = setting.discovery(scope, solver, algorithm)
    try:
        orientation = run.pose()
        orientation.decide(repair or not setting.source.exact)
        if orientation.solvable:
            orientation.describe()
        return _result(setting, run, True, run.modified_v_stable())
    except TimeLimitError:
        return _result(setting, run, False, None)


def _result(setting: Setting, run: Discovery, complete: bool, modified_v_stable: bool | None) -> LearnResult:
    names, found = setting.source.names, run.orientation
    triples = {label.triple: LabelledTriple.of(label, names) for label in run.labels}

    def shown(labels: Sequence[Label]) -> tuple[LabelledTriple, ...]:
        return tuple(triples[label.triple] for label in labels)

    def arrows(dag: Dag | None) -> tuple[NamedEdge, ...] | None:
        return None if dag is None else named_edges(sorted(dag.arrows), names)

    def repair(found: Orientation, dropped: Sequence[Label]) -> Repair:
        weight = sum(label.weight for label in dropped) / WEIGHT_UNIT
        return Repair(shown(dropped), weight, found.optimal, named_edges(found.disputed, names))

    return LearnResult(
        status=found.status if found else "unknown",
        variables=setting.model.variables,
        source=setting.info,
        algorithm=run.algorithm,
        scope=run.scope.name,
        modified_v_stable=modified_v_stable,
        graph=Graph.of(found.pattern, names) if found and found.pattern else None,
        dag=arrows(found.dag if found else None),
        rival=arrows(found.rival if found else None),
        skeleton=named_edges(run.edges, names),
        triples=tuple(triples.values()),
        conflict=Conflict(shown(found.conflict)) if found and found.conflict is not None else None,
        repair=repair(found, found.dropped) if found and found.dropped is not None else None,
        complete=complete,
        warnings=setting.warnings(run),
    )
