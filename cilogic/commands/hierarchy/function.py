"""`hierarchy`: which assumptions imply which?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import permutations
from typing import Annotated

from cilogic.commands.hierarchy.latex import hierarchy_latex
from cilogic.commands.hierarchy.page import hierarchy_page
from cilogic.commands.hierarchy.picture import hierarchy_picture
from cilogic.commands.hierarchy.result import HierarchyRecord, Separation
from cilogic.commands.hierarchy.text import hierarchy_text
from cilogic.commands.shared.claims import UNFINISHED, Claiming, Realising
from cilogic.commands.shared.definitions import cautions_in
from cilogic.commands.shared.options import Plotted, Reported
from cilogic.commands.shared.outputs import Outputs
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.options import Help, Options, command
from cilogic.discovery.registry import ALGORITHMS
from cilogic.formats.models.writing import example_text
from cilogic.logic.hiding import hiding_warnings
from cilogic.logic.library import OF_A_DAG, built_in, read_formula
from cilogic.logic.overlap import overlap_warnings
from cilogic.logic.recovery import Recovers
from cilogic.logic.syntax import Definition
from cilogic.planning.workers import Workers
from cilogic.verify.algorithms.recorded import Recorded, recorded_in
from cilogic.verify.algorithms.subject import BuiltIn
from cilogic.verify.hierarchy.hasse import covers, groups_of
from cilogic.verify.hierarchy.pairs import Counterexample, Pair, Question
from cilogic.verify.hierarchy.survey import survey

ALWAYS, NEVER = "true", "false"
"""The ends of every hierarchy. They find the assumptions that say nothing, and those that nothing meets."""


@dataclass(frozen=True, repr=False)
class HierarchyResult(HierarchyRecord):
    def __str__(self) -> str:
        return hierarchy_text(self)

    def to_latex(self) -> str:
        """Return the Hasse diagram and the counterexamples as a LaTeX fragment."""
        return hierarchy_latex(self)


@dataclass(frozen=True, kw_only=True)
class _Names(Options):
    names: Annotated[
        str | Iterable[str] | None,
        Help("Assumptions, or our algorithms, split by commas. By default, the assumptions on a graph.", "NAMES"),
    ] = field(default=None, kw_only=False)


@dataclass(frozen=True, kw_only=True)
class HierarchyOptions(Reported, Plotted, Realising, Workers, Claiming, _Names):
    n: Annotated[int, Help("The most variables.", "N")]
    assume: Annotated[str, Help("The premise of every implication, about the graph G.", "FORMULA")] = "markov(G)"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.names is not None:
            names = self.names.split(",") if isinstance(self.names, str) else self.names
            object.__setattr__(self, "names", ",".join(dict.fromkeys(name.strip() for name in names)))


@command(HierarchyOptions)
def hierarchy(options: HierarchyOptions) -> HierarchyResult:
    """Decide every implication among some assumptions, for all facts and DAGs on up to `n` variables.

    Each one that fails gets a counterexample on as few variables as any. One that holds may fail on more variables.

    >>> [hierarchy("faithful,smr", n=n).implies for n in (3, 4)]
    [(('faithful', 'smr'), ('smr', 'faithful')), (('faithful', 'smr'),)]
    """
    outputs, clock, n = Outputs("hierarchy", options), Clock(options.time_limit), options.n
    own = options.own_definitions()
    assumed = _assumed(options.assume, own)
    kind = assumed.parameters[0].type if assumed.parameters else "dag"
    compared = _compared(options, assumed, own, kind)
    calls = {name: f"{name}(G)" if definition.parameters else name for name, definition in compared.items()}
    stated = calls | {ALWAYS: ALWAYS, NEVER: NEVER}
    formulas = {name: read_formula(f"G: {kind}: {text}", own | compared) for name, text in stated.items()}
    question = Question(formulas, assumed, options.over, options.realise_time)
    names, pairs = tuple(calls), list(permutations(calls, 2))
    ends = [pair for name in names for pair in ((ALWAYS, name), (name, NEVER))]
    with options.part(Workers).pool(clock) as pool:
        findings = survey(question, pairs + ends, n, pool.start, pool.width, clock)

    implies = tuple(pair for pair in pairs if findings.proved[pair] == n)
    refuted = {pair: findings.refuted[pair] for pair in pairs if pair in findings.refuted}
    unknown = tuple(pair for pair in pairs if pair not in implies and pair not in refuted)
    groups, used = groups_of(names, set(implies)), [assumed, *formulas.values()]
    unfinished = [UNFINISHED] if any(one.found.cut_short for one in refuted.values()) else []
    result = HierarchyResult(
        variables=n,
        names=names,
        assume=assumed.name,
        covers="discrete" if findings.narrowed else options.searched,
        implies=implies,
        equivalent=tuple(group for group in groups if len(group) > 1),
        edges=tuple(covers(groups, set(implies))),
        separations=_separations(refuted),
        unknown=unknown,
        reached=tuple(findings.proved[pair] for pair in unknown),
        algorithms={
            name: recorded_in(one)[0].subject.name for name, one in compared.items() if isinstance(one.body, Recovers)
        },
        trivial=tuple(name for name in names if findings.proved[ALWAYS, name] == n),
        vacuous=tuple(name for name in names if findings.proved[name, NEVER] == n),
        cautions=cautions_in([*own.values(), assumed]),
        complete=not (unknown or unfinished),
        warnings=(*unfinished, *overlap_warnings(used), *hiding_warnings(used, own.values())),
    )
    outputs.write(result, hierarchy_picture, hierarchy_page)
    return result


def _assumed(text: str, own: Mapping[str, Definition]) -> Definition:
    assumed = read_formula(text, own)
    for binder in assumed.parameters:
        if binder.name != "G":
            raise InputError(
                f"{option('assume')}: {binder.name} is free, and only the graph G may be. Call it G, or quantify over it."
            )
    return assumed


def _compared(
    options: HierarchyOptions, assumed: Definition, own: Mapping[str, Definition], kind: str
) -> dict[str, Definition]:
    """Return the assumptions and algorithms to compare. The default leaves out those that are assumed."""
    known = {name: definition for name, definition in {**built_in(), **own}.items() if _is_about(definition, kind)}
    premises = assumed.body.operands if assumed.body.operator == "and" else [assumed.body]
    stated = {premise.word for premise in premises}
    if options.names is None:
        names = [name for name in [*OF_A_DAG, *own] if name in known and known[name].parameters and name not in stated]
    else:
        names = str(options.names).split(",")
    if options.algorithm is not None and "recovers" not in {*names, *stated}:
        names.append("recovers")
    for name in names:
        if name in ALGORITHMS and name not in known:
            known[name] = Recorded(BuiltIn(name)).definition
        if name == "recovers" and name not in own:
            raise InputError(f"`recovers` needs an algorithm. Name one with {option('algorithm')}.")
        if name not in known:
            hint = suggestion(name, [*known, *ALGORITHMS])
            raise InputError(f"{name!r} is no algorithm, and no assumption about the facts or one {kind}. {hint}")
    if len(names) < 2:
        raise InputError("There is nothing to compare. Name two or more assumptions, split by commas.")
    return {name: known[name] for name in names}


def _is_about(definition: Definition, kind: str) -> bool:
    """Return whether it is a formula about the facts, and at most one graph, which may be of that kind."""
    kinds = [binder.type for binder in definition.parameters]
    fits = kinds in ([], [kind], ["graph"]) or (kinds, kind) == (["mag"], "dag")
    return fits and definition.type == "formula" and not definition.is_theorem


def _separations(refuted: Mapping[Pair, Counterexample]) -> tuple[Separation, ...]:
    """Each text is read back and checked, so one that serves many pairs is written once."""
    distinct = {id(one): one.found for one in refuted.values()}
    texts = {key: example_text(found) for key, found in distinct.items()}
    return tuple(
        Separation(
            holds,
            fails,
            texts[id(one)],
            one.size,
            "refuted" if one.is_real else "refuted_abstractly",
            one.fails[fails],
            one.found.example.independent is None,
        )
        for (holds, fails), one in refuted.items()
    )
