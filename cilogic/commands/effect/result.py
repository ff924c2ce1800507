"""The result of `effect`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from cilogic.commands.shared.fit import Fit
from cilogic.core.record import Record, Result
from cilogic.discovery import solution
from cilogic.discovery.solution import Solution
from cilogic.effects.estimate.estimates import Effect, levels_of
from cilogic.effects.identify import answer
from cilogic.effects.total import Study, TotalEffect
from cilogic.graphs.graph import MarkedEdge, NamedEdge, marked_edges, named_edges
from cilogic.graphs.marked import Edge
from cilogic.report.records import SourceInfo
from cilogic.sources.model import Model

Names = tuple[str, ...]
GraphKind = Literal["dag", "hidden", "mag", "class", "pag"]


@dataclass(frozen=True)
class Possibility(Record):
    """What some of the graphs that fit say."""

    kind: answer.Kind
    """`adjust` if a set gives the effect, `zero` if there is no causal path, and `open` if no set is valid."""
    adjust: Names | None
    """Under `adjust`, the most precise set that is known to serve these graphs."""
    when: tuple[MarkedEdge, ...]
    """How these graphs mark the edges that would settle the matter, where they agree."""
    path: tuple[MarkedEdge, ...] | None
    """Under `open`, a path from the cause to the outcome that stays open."""

    @staticmethod
    def of(found: answer.Possibility, settling: Sequence[Edge], names: Sequence[str]) -> "Possibility":
        path = tuple(MarkedEdge((names[a], names[b]), marks) for (a, b), marks in found.path)
        adjust = _named(found.sets[0], names) if found.sets else None
        return Possibility(found.kind, adjust, marked_edges(found.shared(settling), names), path or None)


@dataclass(frozen=True)
class Contrast(Record):
    """One level of the cause against the baseline."""

    level: str
    estimate: float | None
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Instrument(Record):
    """A variable that moves the cause, and is tied to the outcome in no other way."""

    instrument: str
    given: Names
    """What must be adjusted for, for that to hold."""


@dataclass(frozen=True)
class OwnSet(Record):
    """The verdict on the user's own set."""

    adjust: Names
    valid: bool | None
    """Whether it gives the effect in every graph that fits. None if that is not known."""
    reason: str | None
    """Why it does not."""


@dataclass(frozen=True, repr=False)
class EffectRecord(Result):
    cause: str
    outcome: str
    status: answer.Status
    """In that order: one set serves; no effect; the graphs disagree; no set is valid; none fits; a limit was reached."""
    identified: bool | None
    """Whether one set serves every graph that fits. None if that is not known."""
    method: Literal["adjustment", "formula", "instrument"] | None
    """How the effect is found."""
    estimate: float | None
    """The answer of the first line. With a graph learnt from data, it allows for the doubt about the graph."""
    interval: tuple[float, float] | None
    """Its 95% interval."""
    among: Literal["all", "treated", "overlap"]
    """Whom the effect is for. It is `overlap` where some rows have no counterpart in the other arm."""
    contrasts: tuple[Contrast, ...]
    """For a cause of more than two unordered levels, each level against the baseline."""
    path_probability: float | None
    """With a graph learnt from data, the probability of a directed path from the cause to the outcome."""
    robustness: float | None
    """The share of the remaining variance of cause and outcome that a hidden cause would need, to bring the estimate to 0."""
    formula: str | None
    """The estimand."""
    hedge: Record | None
    """The structure that proves that no formula exists."""
    instruments: tuple[Instrument, ...]
    """The instruments that the graph has."""
    own_set: OwnSet | None
    """The verdict on `adjust`, or on the variables that a dagitty graph marks as adjusted."""
    sets: tuple[Names, ...]
    """The minimal sets that do, up to `limit`."""
    all_sets: bool
    """Whether that list is whole."""
    optimal: Names | None
    """The valid set whose regression is the most precise, if one is known."""
    possibilities: tuple[Possibility, ...]
    """Each effect that some graph gives, once."""
    effects: tuple[Effect, ...]
    """One for each possibility, in the same order, if there are data or a distribution."""
    all_graphs: bool
    """Whether the answer covers all the graphs that fit."""
    settle: tuple[NamedEdge, ...]
    """The edges whose marks tell the possibilities apart."""
    cause_levels: tuple[str, str] | None
    """The cause's baseline and other level, if it has two."""
    outcome_levels: tuple[str, str] | None
    """The outcome's baseline and other level, if it has two."""
    graph_kind: GraphKind
    """What was drawn or learnt. `hidden` is one graph with hidden nodes or two-headed edges."""
    learnt: solution.Status | None
    """The status of `learn`, or None for a graph that was drawn."""
    selected: Names
    """The selection nodes, which are conditioned on."""
    source: SourceInfo
    """What the input's facts rest on."""
    fit: Fit | None
    """The test of the graph against the data or the distribution, if one was made."""
    curved: tuple[NamedEdge, ...]
    """The pairs with a dependence that the regression, or the tests of learning, cannot follow."""
    unmet: Names
    """What learning assumes and the model file denies: `no hidden cause`, `no selection`."""

    @classmethod
    def of(
        cls, found: TotalEffect, study: Study, graphs: Model | Solution, model: Model, warnings: Sequence[str]
    ) -> Self:
        names, numbers, said = study.names, study.numbers, found.answer
        cause, outcome = names[study.question.cause], names[study.question.outcome]
        learnt = graphs if isinstance(graphs, Solution) else None
        first = found.estimates[0] if found.estimates and said.status in ("identified", "zero") else Effect()
        return cls(
            cause=cause,
            outcome=outcome,
            status=said.status,
            identified=said.identified,
            method="adjustment" if said.status == "identified" else None,
            estimate=first.estimate,
            interval=first.interval,
            among="all",
            contrasts=(),
            path_probability=None,
            robustness=None,
            formula=None,
            hedge=None,
            instruments=(),
            own_set=None,
            sets=tuple(_named(adjust, names) for adjust in found.sets),
            all_sets=found.all_sets,
            optimal=None if said.optimal is None else _named(said.optimal, names),
            possibilities=tuple(Possibility.of(one, said.settling, names) for one in said.possibilities),
            effects=tuple(found.estimates),
            all_graphs=said.exhaustive,
            settle=named_edges(said.settling, names),
            cause_levels=levels_of(numbers, cause) if numbers else None,
            outcome_levels=levels_of(numbers, outcome) if numbers else None,
            graph_kind=_kind(graphs),
            learnt=learnt.status if learnt else None,
            selected=_named(sorted(study.question.selected), names),
            source=SourceInfo.of(study.source),
            fit=Fit.of(found.fit, names) if found.fit else None,
            curved=tuple(found.curved),
            unmet=model.unmet(learnt.problem.latent) if learnt else (),
            complete=found.complete,
            warnings=tuple(warnings),
        )


def _kind(graphs: Model | Solution) -> GraphKind:
    if isinstance(graphs, Solution):
        return "pag" if graphs.problem.latent else "class"
    kind = graphs.require_graph().kind
    return "hidden" if kind == "drawn" else kind


def _named(members: Iterable[int], names: Sequence[str]) -> Names:
    return tuple([names[v] for v in members])
