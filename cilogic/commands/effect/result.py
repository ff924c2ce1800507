"""The result of `effect`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from cilogic.commands.shared.fit import Fit
from cilogic.core.record import Record, Result
from cilogic.data.collection import Collection
from cilogic.data.table import Table
from cilogic.discovery import solution
from cilogic.discovery.solution import Solution
from cilogic.effects.estimate.doubts import Doubt
from cilogic.effects.estimate.estimates import Contrast, Effect, levels_of
from cilogic.effects.estimate.instruments import Strength
from cilogic.effects.estimate.missing import Missing
from cilogic.effects.identify import answer
from cilogic.effects.identify.formulas.districts import Hedge
from cilogic.effects.identify.formulas.terms import Formula
from cilogic.effects.identify.formulas.verdict import Identification, adjustment_formula, no_effect_formula
from cilogic.effects.identify.instruments import Instrument
from cilogic.effects.identify.own import OwnSet, named_path
from cilogic.effects.total import Estimand, Method, Study, TotalEffect
from cilogic.graphs.graph import MarkedEdge, NamedEdge, marked_edges, named_edges
from cilogic.graphs.marked import Edge
from cilogic.report.latex import escaping
from cilogic.report.records import SourceInfo
from cilogic.sources.model import Model

Names = tuple[str, ...]
Status = Literal["identified", "instrument", "zero", "ambiguous", "unidentified", "conflict", "unknown"]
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
        path = named_path(found.path, names)
        adjust = _named(found.sets[0], names) if found.sets else None
        return Possibility(found.kind, adjust, marked_edges(found.shared(settling), names), path or None)


@dataclass(frozen=True, repr=False)
class EffectRecord(Result):
    cause: str
    outcome: str
    status: Status
    """In that order: one formula serves; only an instrument does; no effect; the graphs disagree; no formula was found;
    no graph fits; a limit was reached. A path that learning from data left out does not make it `zero`."""
    identified: bool | None
    """Whether one formula, such as an adjustment, serves every graph that fits. None if that is not known."""
    method: Method | None
    """How the effect is found. `experiment` is from the rows in which the cause was set."""
    estimate: float | None
    """The answer of the first line. With a graph learnt from data, it allows for the doubt about the graph."""
    interval: tuple[float, float] | None
    """Its 95% interval."""
    among: str
    """Whom the effect is for: `all`, `treated`, or `overlap` where some rows have no counterpart in the other arm."""
    contrasts: tuple[Contrast, ...]
    """For a cause of more than two unordered levels, each level against the baseline."""
    answer: Effect | None
    """All that is known of that estimate: its set, its rows, its model, and why it is missing if it is."""
    path_probability: float | None
    """With a graph learnt from data, the probability of a directed path from the cause to the outcome."""
    reverse_probability: float | None
    """That of a directed path from the outcome to the cause."""
    robustness: float | None
    """The share of the remaining variance of cause and outcome that a hidden cause would need, to bring the estimate to 0."""
    formula: str | None
    """The estimand."""
    formula_latex: str | None
    """The same, as LaTeX mathematics."""
    front_door: Names
    """The mediators, if the formula is the front door."""
    hedge: Hedge | None
    """The structure that proves that no formula exists."""
    undecided: str | None
    """Why there is neither a formula nor a hedge, where no set is valid."""
    instruments: tuple[Instrument, ...]
    """The instruments that the graph has."""
    strength: Strength | None
    """How well the instruments that were used move the cause."""
    own_set: OwnSet | None
    """The verdict on `adjust`, or on the variables that a dagitty graph marks as adjusted."""
    sets: tuple[Names, ...]
    """The minimal sets that serve every graph that fits, up to `limit`."""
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
    for_unselected: bool
    """Whether the answer also holds for the cases that they leave out."""
    source: SourceInfo
    """What the input's facts rest on."""
    fit: Fit | None
    """The test of the graph against the data or the distribution, if one was made."""
    doubt: Doubt | None
    """The largest failure of that test that bears on this effect."""
    missing: Missing | None
    """What was done about missing cells."""
    cluster: str | None
    """The column of clusters, which the interval counts in place of rows."""
    serial: bool
    """Whether the interval allows for dependence between neighbouring rows."""
    past_fixed: bool
    """Whether the cause lies in the past. The effect is then that with the rest of the past held fixed."""
    cut_off: int
    """How many rows were left out, since what an experiment set in them hides this effect."""
    curved: tuple[NamedEdge, ...]
    """The cause and the outcome, if the effect is too far from a line for one slope to describe."""
    unmet: Names
    """What learning assumes and the model file denies: `no hidden cause`, `no selection`."""

    @property
    def is_estimated(self) -> bool:
        """Whether the graph was learnt from a sample."""
        return self.learnt is not None and self.source.kind == "data"

    @property
    def has_gaps(self) -> bool:
        """Whether the estimate lacks some rows, and the table has missing cells to account for that."""
        whole = self.source.rows or 0
        lacks_rows = self.answer is not None and (self.answer.rows or 0) + len(self.answer.wild) + self.cut_off < whole
        return lacks_rows and (self.source.complete_rows or 0) < whole and self.method != "experiment"

    @property
    def adjustment_used(self) -> Names:
        """The set of the estimate, or with no numbers the one to use."""
        if self.answer and self.answer.adjust is not None:
            return self.answer.adjust
        if self.own_set and self.own_set.valid:
            return self.own_set.adjust
        return self.possibilities[0].adjust or ()

    @property
    def instruments_used(self) -> tuple[Names, Names]:
        """Under the method `instrument`, the instruments of the answer and the set that they are given."""
        first = self.instruments[0]
        return (self.strength.used, self.strength.given) if self.strength else ((first.instrument,), first.given)

    @classmethod
    def of(
        cls, found: TotalEffect, study: Study, graphs: Model | Solution, model: Model, warnings: Sequence[str]
    ) -> Self:
        names, numbers, (cause, outcome) = study.names, study.numbers, study.pair
        estimand, sizes, said = found.estimand, found.sizes, found.estimand.answer
        first, averaged, verdict = sizes.first or Effect(), sizes.averaged, estimand.identification or Identification()
        formula = _formula(found, study)
        door = estimand.formula.front_door if estimand.formula else None
        learnt = graphs if isinstance(graphs, Solution) else None
        status, collection = _status(found), numbers.collection if isinstance(numbers, Table) else Collection()
        return cls(
            cause=cause,
            outcome=outcome,
            status=status,
            identified=_identified(status, estimand),
            method=_method(found),
            estimate=first.estimate,
            interval=first.interval,
            among=first.among or study.target.among,
            contrasts=first.contrasts,
            answer=sizes.first,
            path_probability=averaged.path_probability if averaged else None,
            reverse_probability=averaged.reverse_probability if averaged else None,
            robustness=sizes.robustness,
            formula=formula.text(names) if formula else None,
            formula_latex=formula.latex(names, escaping.text) if formula else None,
            front_door=_named(door.mediators, names) if door else (),
            hedge=verdict.hedge,
            undecided=verdict.doubt,
            instruments=estimand.instruments,
            strength=sizes.strength,
            own_set=estimand.own_set,
            sets=tuple(_named(adjust, names) for adjust in found.sets),
            all_sets=found.all_sets,
            optimal=None if said.optimal is None else _named(said.optimal, names),
            possibilities=tuple(Possibility.of(one, said.settling, names) for one in said.possibilities),
            effects=tuple(sizes.each),
            all_graphs=said.exhaustive,
            settle=named_edges(said.settling, names),
            cause_levels=levels_of(numbers, cause, study.target.baseline) if numbers else None,
            outcome_levels=levels_of(numbers, outcome) if numbers else None,
            graph_kind=_kind(graphs),
            learnt=learnt.status if learnt else None,
            selected=_named(sorted(study.question.selected), names),
            for_unselected=estimand.for_unselected,
            source=SourceInfo.of(study.source),
            fit=Fit.of(found.fit, names) if found.fit else None,
            doubt=found.doubt,
            missing=sizes.missing,
            cluster=collection.cluster_column,
            serial=collection.timed and collection.clusters is None,
            past_fixed=study.question.cause in study.question.past and len(study.question.past) > 1,
            cut_off=sizes.cut_off,
            curved=tuple(sizes.curved),
            unmet=model.unmet(learnt.problem.latent) if learnt else (),
            complete=found.complete,
            warnings=tuple(warnings),
        )


def _method(found: TotalEffect) -> Method | None:
    if found.sizes.by_experiment:
        return "experiment"
    is_adjusted = found.sizes.first is not None and found.sizes.first.adjust is not None
    return found.estimand.method or ("adjustment" if is_adjusted else None)


def _status(found: TotalEffect) -> Status:
    if found.sizes.by_experiment:
        return "identified"
    method, status, averaged = found.estimand.method, found.estimand.answer.status, found.sizes.averaged
    if method:
        return "instrument" if method == "instrument" else "identified"
    if status != "zero" or averaged is None:
        return status
    # The learnt graph has no path. Only the knowledge can rule one out, since a weak edge may have been missed.
    if averaged.is_barred:
        return "zero"
    return "identified" if averaged.effect.adjust is not None and not averaged.may_be_reversed else "ambiguous"


def _identified(status: Status, estimand: Estimand) -> bool | None:
    if status in ("identified", "zero"):
        return True
    if status in ("conflict", "unknown"):
        return None
    if status == "ambiguous":
        return False
    return estimand.identification.identified if estimand.identification else None


def _formula(found: TotalEffect, study: Study) -> Formula | None:
    """Return the estimand. That of an adjustment has the set of the estimate."""
    status, first, possibilities = _status(found), found.sizes.first, found.estimand.answer.possibilities
    if found.sizes.by_experiment:
        return None
    if status == "zero":
        return no_effect_formula(study.question)
    if found.estimand.method != "adjustment" or (first and first.among in ("treated", "overlap")):
        return found.estimand.formula
    if first and first.adjust is not None:
        return adjustment_formula(study.question, tuple(map(study.names.index, first.adjust)))
    return adjustment_formula(study.question, possibilities[0].sets[0])


def _kind(graphs: Model | Solution) -> GraphKind:
    if isinstance(graphs, Solution):
        return "pag" if graphs.problem.latent else "class"
    kind = graphs.require_graph().kind
    return "hidden" if kind == "drawn" else kind


def _named(members: Iterable[int], names: Sequence[str]) -> Names:
    return tuple([names[v] for v in members])
