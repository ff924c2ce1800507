"""`check`: which assumptions hold?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Annotated

from cilogic.commands.check.latex import check_latex
from cilogic.commands.check.page import check_page
from cilogic.commands.check.picture import check_picture
from cilogic.commands.check.result import Assumption, CheckRecord, Hidden, NamedCase, NamedRecovery
from cilogic.commands.check.text import check_text
from cilogic.commands.shared.definitions import Defining, cautions_in, chosen_names
from cilogic.commands.shared.inputs import Input, load
from cilogic.commands.shared.opening import open_facts
from cilogic.commands.shared.options import OneInput, Plotted, Reported
from cilogic.commands.shared.outputs import Outputs
from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.frozen_map import FrozenMap
from cilogic.core.names import listing
from cilogic.core.options import Help, command
from cilogic.graphs.graph import Graph
from cilogic.logic.hiding import hiding_warnings
from cilogic.logic.library import built_in
from cilogic.logic.overlap import overlap_warnings
from cilogic.logic.recovery import Recovers
from cilogic.logic.syntax import Definition
from cilogic.sources.model import Model
from cilogic.verify.check.examination import examine, known_assumptions, why_not

MOST_VARIABLES = 12
"""Twelve have 67,584 statements, and each further variable more than doubles them."""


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
    files, opened = Outputs("check", options), open_facts(options.source, options)
    names = opened.source.names
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"{opened.model.place}: {len(names)} variables is past the limit of {MOST_VARIABLES} for `check`, "
            "which asks every statement. Use fewer."
        )
    truth = opened.model.truth if options.graph is None else _true_graph(load(options.graph), names)
    if truth is None and options.algorithm is not None:
        raise InputError(
            f"{option('algorithm')}: it needs a true graph to recover. Add `graph` lines, or {option('graph', 'FILE')}."
        )
    subject, own = options.subject(opened.clock), options.own_definitions(names)
    chosen, by_name = _chosen(options, own, truth), options.only is not None
    alpha = opened.info.alpha
    found = examine(
        opened.source, truth, chosen, opened.knowledge, opened.clock, alpha=alpha, by_name=by_name, subject=subject
    )
    graph = (truth.dag or truth.mag) if truth else None
    used = [chosen[name] for name in found.findings]
    warnings = tuple(warning for warning in opened.warnings() if warning != found.impossible)
    result = CheckResult(
        opened.model.variables,
        opened.info,
        truth.directed if truth and truth.dag else None,
        Assumption.each(found.findings, graph, names),
        FrozenMap({name: NamedRecovery.of(recovery, names) for name, recovery in found.recoveries.items()}),
        found.correction,
        None if found.cases is None else tuple(NamedCase.of(case, graph, names) for case in found.cases),
        Hidden.of(truth, found.not_applicable) if truth and not truth.dag else None,
        found.impossible or None,
        cautions_in(own.values()),
        subject.name if subject else None,
        complete=found.complete,
        warnings=warnings + overlap_warnings(used) + hiding_warnings(used, own.values()),
    )
    files.write(result, check_picture, check_page)
    return result


def _true_graph(model: Model, names: Sequence[str]) -> Graph:
    if model.truth is None:
        raise InputError(
            f"{option('graph')}: {model.place} holds no DAG. Give a file with `graph` lines and only arrows."
        )
    model.truth.require_member()
    for name in model.variables:
        if name not in names:
            raise InputError(f"{model.place}: unknown variable {name!r}. {suggestion(name, names)}")
    if missing := [name for name in names if name not in model.variables]:
        raise InputError(
            f"{model.place}: the graph lacks {listing(missing)}. Add them, as in `graph {listing(missing, 2)}`."
        )
    return model.truth


def _chosen(options: CheckOptions, own: Mapping[str, Definition], truth: Graph | None) -> dict[str, Definition]:
    if options.only is None:
        # The algorithm gets its answer in any case, so `recovers` need not be listed too.
        listed = {name: one for name, one in known_assumptions(own).items() if not isinstance(one.body, Recovers)}
        return {name: definition for name, definition in listed.items() if truth or not definition.parameters}
    known = known_assumptions({**built_in(), **own})
    chosen = {name: known[name] for name in chosen_names(options.only, known, "assumption")}
    for name, definition in chosen.items():
        if truth is None and definition.parameters:
            raise InputError(
                f"{option('only')}: {name!r} needs a true graph. Add `graph` lines, or {option('graph', 'FILE')}."
            )
        if truth and (why := why_not(definition, truth)):
            raise InputError(f"{option('only')}: {name!r} does not apply to {truth.place}: {why}. Leave it out.")
    return chosen
