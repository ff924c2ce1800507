"""`check`: which assumptions hold?"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from html import escape
from typing import Annotated

from cilogic.commands.check.latex import check_latex
from cilogic.commands.check.page import check_page
from cilogic.commands.check.picture import check_picture
from cilogic.commands.check.result import (
    Algorithm,
    Assumption,
    Case,
    CheckRecord,
    Correction,
    Hidden,
    NamedMistake,
    NamedWitness,
)
from cilogic.commands.check.text import check_text
from cilogic.commands.shared.definitions import Defining, chosen_names
from cilogic.commands.shared.graph import Graph
from cilogic.commands.shared.inputs import Input, load
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import OneInput, Plotted, Reported
from cilogic.commands.shared.outputs import Outputs
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError, suggestion
from cilogic.core.facts import Fact, Statement
from cilogic.core.frozen_map import FrozenMap
from cilogic.core.names import listing
from cilogic.core.options import Help, command
from cilogic.core.verdict import Verdict
from cilogic.formats.models.writing import completion_text
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.logic.overlap import overlap_warnings
from cilogic.logic.syntax import Definition
from cilogic.report.records import NamedFact, marked_edges, named_arrows
from cilogic.sources.diagram import Diagram
from cilogic.sources.distributions.parametric import Factor, ParametricGaussian, SpecialCase
from cilogic.sources.expert import with_expert
from cilogic.sources.model import Model
from cilogic.verify.check.cases import case_findings, special_cases
from cilogic.verify.check.mistakes import mistakes
from cilogic.verify.check.recovery import ALGORITHMS, recovery
from cilogic.verify.check.verdicts import TOO_MANY_MAGS, Finding, Judge, known_assumptions, why_not

MOST_VARIABLES = 12


@dataclass(frozen=True, repr=False)
class CheckResult(CheckRecord):
    def __str__(self) -> str:
        return check_text(self)

    def to_latex(self) -> str:
        """Return the verdicts, their witnesses and the true graph as a LaTeX fragment."""
        return check_latex(self)

    def _repr_html_(self) -> str:
        picture = check_picture(self, "svg").decode()
        return f"<pre>{escape(repr(self))}</pre>" + picture[picture.index("<svg") :]


@dataclass(frozen=True, kw_only=True)
class CheckOptions(Defining, Plotted, Reported, OneInput):
    graph: Annotated[Input | None, Help("The true graph, in place of the input's own.", "FILE")] = None
    only: Annotated[str | Iterable[str] | None, Help("Check only these assumptions.", "NAME,…")] = None


@command(CheckOptions)
def check(options: CheckOptions) -> CheckResult:
    """Decide each assumption of the distribution and its true graph, with a witness for each failure.

    Where variables are hidden, the true graph is the MAG of the observed ones. The time is exponential in the
    variables. A variable can depend on a pair, and on neither of the two:

    >>> from cilogic import parse
    >>> xor = parse("A = bernoulli(1/2) \\n B = bernoulli(1/2) \\n C = A ^ B")
    >>> check(xor).assumptions["composition"].witness.text
    'A ⊥ B; A ⊥ C; A not ⊥ B | C'
    """
    files, graph, only = Outputs("check", options), options.graph, options.only
    opened = open_input(options.source, options)
    names = opened.source.names
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"{opened.model.place}: {len(names)} variables is past the limit of {MOST_VARIABLES} for `check`, "
            "which asks every statement. Use fewer."
        )
    drawn = opened.model if graph is None else _with_true_graph(load(graph), names)
    diagram, has_graph = drawn.diagram, bool(drawn.diagram or drawn.graph)
    truth = diagram.mag if diagram else drawn.graph
    wanted = _chosen(options.own_definitions(), only, has_graph)
    idle = {name: reason for name in wanted if diagram and (reason := why_not(wanted[name], diagram))}
    for name in idle if only is not None else ():
        raise InputError(f"--only: {name!r} does not apply to {drawn.place}: {idle[name]}. Leave it out.")
    chosen = {name: definition for name, definition in wanted.items() if name not in idle}
    assumptions = dict.fromkeys(chosen, Assumption(Verdict.UNKNOWN))
    algorithms = dict.fromkeys(ALGORITHMS if has_graph and only is None else (), Algorithm(None, (), "cut short"))
    complete, correction, cases = False, None, None
    with suppress(TimeLimitError):
        judge = Judge(opened.source, opened.clock, opened.info.alpha)
        correction = Correction(judge.tests, judge.level, len(judge.borderline)) if judge.tests else None
        if isinstance(truth, Mag) and only is None:
            for name in judge.long_searches(truth, isinstance(opened.model.content, ParametricGaussian)):
                idle[name] = TOO_MANY_MAGS
                del chosen[name], assumptions[name]
        for name, finding in judge.decide_each(chosen, truth):
            assumptions[name] = _assumption(finding, judge, truth)
        if algorithms:
            # The algorithms make no correction, so they are judged on the tests as they came out.
            judge = Judge(opened.source, opened.clock) if judge.borderline else judge
            for name in algorithms:
                algorithms[name] = _misled(name, judge, diagram) if diagram else _algorithm(name, judge, drawn.graph)
        if isinstance(content := opened.model.content, ParametricGaussian):
            found = special_cases(content, opened.clock, opened.knowledge.answers)
            cases = [_case(factor, added, content) for factor, added in found.items()]
            for at, (factor, added) in enumerate(found.items()):
                if factor.decided:
                    with opened.clock.step("special cases", at, len(found)):
                        changed = _changes(SpecialCase(content, added), opened, chosen, truth, assumptions)
                    cases[at] = replace(cases[at], assumptions=changed)
        complete = True
    result = CheckResult(
        opened.model.variables,
        opened.info,
        named_arrows(drawn.graph, names),
        FrozenMap(assumptions),
        FrozenMap(algorithms),
        correction,
        None if cases is None else tuple(cases),
        _hidden(diagram, idle) if diagram else None,
        complete=complete,
        warnings=opened.warnings() + overlap_warnings(chosen.values()),
    )
    files.write(result, check_picture, check_page)
    return result


def _with_true_graph(model: Model, names: Sequence[str]) -> Model:
    if model.graph is None and model.diagram is None:
        raise InputError(f"--graph: {model.place} holds no DAG. Give a file with `graph` lines and only arrows.")
    for name in model.variables:
        if name not in names:
            raise InputError(f"{model.place}: unknown variable {name!r}. {suggestion(name, names)}")
    if missing := [name for name in names if name not in model.variables]:
        raise InputError(
            f"{model.place}: the graph lacks {listing(missing)}. Add them, as in `graph {listing(missing, 2)}`."
        )
    return model


def _chosen(own: Mapping[str, Definition], only: str | Iterable[str] | None, has_graph: bool) -> dict[str, Definition]:
    known = known_assumptions(own)
    if only is None:
        return {name: definition for name, definition in known.items() if has_graph or not definition.parameters}
    wanted = chosen_names(only, known, "assumption")
    for name in wanted:
        if known[name].parameters and not has_graph:
            raise InputError(f"--only: {name!r} needs a true graph. Add `graph` lines, or --graph FILE.")
    return {name: known[name] for name in wanted}


def _hidden(diagram: Diagram, not_applicable: Mapping[str, str]) -> Hidden:
    names, mag = diagram.names, diagram.mag
    latent = tuple(names[v] for v in range(diagram.observed, len(names)) if v not in diagram.selected)
    edges = None if mag is None else marked_edges(mag, names)
    return Hidden(latent, tuple(names[v] for v in sorted(diagram.selected)), edges, FrozenMap(not_applicable))


def _algorithm(name: str, judge: Judge, truth: Dag | None) -> Algorithm:
    recovers, returns, note = recovery(name, judge, truth)
    return Algorithm(recovers, tuple(Graph.of(pattern, judge.names) for pattern in returns), note)


def _misled(name: str, judge: Judge, diagram: Diagram) -> Algorithm:
    """Judge an algorithm that assumes that nothing is hidden. It can recover only a MAG that is a DAG."""
    names, mag, projection = judge.names, diagram.mag, diagram.graph.over_first(diagram.observed)
    recovers, returns, note = recovery(name, judge, mag.dag if mag and not mag.two_headed else None, repair=True)
    wrong = dict.fromkeys(found for graph in returns for found in mistakes(graph, projection, mag is None))
    named = tuple(NamedMistake((names[a], names[b]), drawn, actual) for (a, b), drawn, actual in wrong)
    return Algorithm(recovers if mag else None, tuple(Graph.of(graph, names) for graph in returns), note, named)


def _case(factor: Factor, added: Iterable[Statement], model: ParametricGaussian) -> Case:
    facts = tuple(NamedFact.of(Fact(claim, True, model.kind), model.names) for claim in added)
    return Case(factor.text, factor.decided, facts, None)


def _changes(
    case: SpecialCase,
    opened: Opened,
    chosen: Mapping[str, Definition],
    truth: Dag | Mag | None,
    generic: Mapping[str, Assumption],
) -> Mapping[str, Assumption]:
    judge = Judge(with_expert(case, opened.knowledge), opened.clock)
    found = dict(case_findings(judge, chosen, truth))
    changed = [name for name in chosen if found[name].verdict is not generic[name].verdict]
    return FrozenMap({name: _assumption(found[name], judge, truth) for name in changed})


def _assumption(finding: Finding, judge: Judge, truth: Dag | Mag | None) -> Assumption:
    if finding.completions:
        holds, fails = (completion_text(answers, truth, judge.names) for answers in finding.completions)
        turns_on = NamedFact.of(finding.turns_on, judge.names) if finding.turns_on else None
        return Assumption(finding.verdict, None, FrozenMap({"holds": holds, "fails": fails}), turns_on)
    witness = finding.witness
    if witness is None:
        return Assumption(finding.verdict)
    start = "" if witness.world is judge.world else "however the unknown statements turn out; in one case, "
    named = tuple(NamedFact.of(fact, judge.names) for fact in judge.facts_of(witness))
    return Assumption(finding.verdict, NamedWitness(start + witness.text, FrozenMap(witness.bindings), named))
