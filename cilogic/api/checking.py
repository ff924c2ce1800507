"""`check`: which assumptions hold?"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, Unpack

from cilogic.api.inputs import Input, PathLike, load
from cilogic.api.outputs import Outputs
from cilogic.api.result import Graph, NamedEdge, NamedFact, Record, Result, SourceInfo, named_edges
from cilogic.api.setting import InputOptions, open_setting
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError, suggestion
from cilogic.core.facts import Fact, statement_of
from cilogic.core.frozen_map import FrozenMap
from cilogic.core.graphs import Dag
from cilogic.core.names import listing
from cilogic.formats.model_text import graph_line, structure_text
from cilogic.formats.text import read_text
from cilogic.logic.library import ASSUMPTIONS, built_in, read_definitions
from cilogic.logic.syntax import Definition
from cilogic.report import html, pictures
from cilogic.report.checking import check_text
from cilogic.sources.model import Model
from cilogic.verify.recovery import ALGORITHMS, recovery
from cilogic.verify.verdicts import Finding, Judge, Verdict

MOST_VARIABLES = 12
SEARCHES = ("modified_v_stable", "lons_consistent", "sgs_minimal", "p_minimal", "frugal", "smr")
"""These search all DAGs, so they go last, and a time limit leaves the others decided."""


@dataclass(frozen=True)
class NamedWitness(Record):
    text: str
    bindings: Mapping[str, Any]
    facts: tuple[NamedFact, ...]


@dataclass(frozen=True)
class Assumption(Record):
    verdict: Verdict
    witness: NamedWitness | None = None
    completions: Mapping[str, str] | None = None
    """Where the verdict is undetermined, model-file text for a case in which it `holds` and one in which it `fails`."""


@dataclass(frozen=True)
class Algorithm(Record):
    recovers: bool | None
    returns: tuple[Graph, ...]
    note: str


@dataclass(frozen=True, repr=False)
class CheckResult(Result):
    variables: tuple[str, ...]
    source: SourceInfo
    dag: tuple[NamedEdge, ...] | None
    assumptions: Mapping[str, Assumption]
    algorithms: Mapping[str, Algorithm]

    def __str__(self) -> str:
        return check_text(self.to_dict())

    def _repr_html_(self) -> str:
        picture = pictures.check_picture(self.to_dict(), "svg").decode()
        return f"<pre>{escape(repr(self))}</pre>" + picture[picture.index("<svg") :]


def check(
    source: Input,
    /,
    *,
    graph: Input | None = None,
    only: str | Iterable[str] | None = None,
    definitions: PathLike | None = None,
    plot: PathLike | None = None,
    report: PathLike | None = None,
    **options: Unpack[InputOptions],
) -> CheckResult:
    """Decide each assumption of the distribution and its true graph, with a witness for each failure.

    The time is exponential in the variables. A variable can depend on a pair, and on neither of the two:

    >>> from cilogic import parse
    >>> xor = parse("A = bernoulli(1/2) \\n B = bernoulli(1/2) \\n C = A ^ B")
    >>> check(xor).assumptions["composition"].witness.text
    'A ⊥ B; A ⊥ C; A not ⊥ B | C'
    """
    files = Outputs("check", locals())
    setting = open_setting(source, **options)
    names = setting.source.names
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"{setting.model.place}: {len(names)} variables is past the limit of {MOST_VARIABLES} for `check`, "
            "which asks every statement. Use fewer."
        )
    truth = setting.model.graph if graph is None else _true_graph(load(graph), names)
    chosen = _chosen(user_definitions(definitions), only, truth is not None)
    assumptions = dict.fromkeys(chosen, Assumption(Verdict.UNKNOWN))
    algorithms = dict.fromkeys(ALGORITHMS if truth and only is None else (), Algorithm(None, (), "cut short"))
    complete = False
    with suppress(TimeLimitError):
        judge = Judge(setting.source, setting.clock)
        for done, name in enumerate(sorted(chosen, key=lambda name: name in SEARCHES)):
            setting.clock.tick(name, done, len(chosen))
            graphs = [truth] if truth and chosen[name].parameters else []
            assumptions[name] = _assumption(judge.decide(chosen[name], graphs), judge, truth)
        if truth is not None:
            for name in algorithms:
                recovers, returns, note = recovery(name, judge, truth)
                algorithms[name] = Algorithm(recovers, tuple(Graph.of(pattern, names) for pattern in returns), note)
        complete = True
    result = CheckResult(
        setting.model.variables,
        setting.info,
        None if truth is None else named_edges(sorted(truth.arrows), names),
        FrozenMap(assumptions),
        FrozenMap(algorithms),
        complete=complete,
        warnings=setting.warnings(),
    )
    files.write(result.to_dict, pictures.check_picture, html.check_page)
    return result


def user_definitions(path: PathLike | None) -> dict[str, Definition]:
    return {} if path is None else read_definitions(read_text(Path(path)), str(path))


def chosen_names(only: str | Iterable[str], known: Mapping[str, Definition], kind: str) -> list[str]:
    wanted = [name.strip() for name in (only.split(",") if isinstance(only, str) else only)]
    for name in wanted:
        if name not in known:
            raise InputError(f"--only: unknown {kind} {name!r}. {suggestion(name, known)}")
    return wanted


def _true_graph(model: Model, names: Sequence[str]) -> Dag:
    if model.graph is None:
        raise InputError(f"--graph: {model.place} holds no DAG. Give a file with `graph` lines and only arrows.")
    for name in model.variables:
        if name not in names:
            raise InputError(f"{model.place}: unknown variable {name!r}. {suggestion(name, names)}")
    if missing := [name for name in names if name not in model.variables]:
        raise InputError(
            f"{model.place}: the graph lacks {listing(missing)}. Add them, as in `graph {listing(missing, 2)}`."
        )
    return model.graph


def _chosen(own: Mapping[str, Definition], only: str | Iterable[str] | None, has_graph: bool) -> dict[str, Definition]:
    """An assumption is a formula with no parameter, or with one DAG."""
    known = {name: built_in()[name] for name in ASSUMPTIONS} | {
        name: definition
        for name, definition in own.items()
        if definition.type == "formula" and [binder.type for binder in definition.parameters] in ([], ["dag"])
    }
    if only is None:
        return {name: definition for name, definition in known.items() if has_graph or not definition.parameters}
    wanted = chosen_names(only, known, "assumption")
    for name in wanted:
        if known[name].parameters and not has_graph:
            raise InputError(f"--only: {name!r} needs a true graph. Add `graph` lines, or --graph FILE.")
    return {name: known[name] for name in wanted}


def _assumption(finding: Finding, judge: Judge, truth: Dag | None) -> Assumption:
    if finding.completions:
        graph = "" if truth is None else graph_line(truth, judge.names) + "\n"
        texts = [
            structure_text([statement_of(key) for key in facts if facts[key]], judge.names) + graph
            for facts in finding.completions
        ]
        return Assumption(finding.verdict, None, FrozenMap(dict(zip(("holds", "fails"), texts, strict=True))))
    witness = finding.witness
    if witness is None:
        return Assumption(finding.verdict)
    asked = (judge.source.fact(claim) for claim in witness.facts)
    facts = [Fact(f.statement, witness.facts[f.statement], "completion") if f.independent is None else f for f in asked]
    start = "" if witness.world is judge.world else "however the unknown statements turn out; in one case, "
    named = tuple(NamedFact.of(fact, judge.names) for fact in facts)
    return Assumption(finding.verdict, NamedWitness(start + witness.text, FrozenMap(witness.bindings), named))
