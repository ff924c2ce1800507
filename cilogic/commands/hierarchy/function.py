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
from cilogic.formats.models.writing import example_text
from cilogic.logic.hiding import hiding_warnings
from cilogic.logic.library import OF_A_DAG, built_in, read_formula
from cilogic.logic.overlap import overlap_warnings
from cilogic.logic.syntax import GRAPHS, Definition
from cilogic.planning.workers import Workers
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
        Help("The assumptions to compare, split by commas. By default, those that take a graph.", "NAMES"),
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

    >>> hierarchy("faithful,smr,frugal", n=3).edges
    (('faithful', 'smr'), ('smr', 'frugal'))
    """
    outputs, clock, n = Outputs("hierarchy", options), Clock(options.time_limit), options.n
    own = options.own_definitions()
    assumed = _assumed(options.assume, own)
    calls = _calls(options, assumed, own)
    kind = assumed.parameters[0].type if assumed.parameters else "dag"
    stated = calls | {ALWAYS: ALWAYS, NEVER: NEVER}
    formulas = {name: read_formula(f"G: {kind}: {text}", own) for name, text in stated.items()}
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


def _calls(options: HierarchyOptions, assumed: Definition, own: Mapping[str, Definition]) -> dict[str, str]:
    """Return the formula that states each assumption of G. The default leaves out those that are assumed."""
    known = {
        name: f"{name}(G)" if definition.parameters else name
        for name, definition in {**built_in(), **own}.items()
        if _is_assumption(definition)
    }
    if options.names is None:
        premises = assumed.body.operands if assumed.body.operator == "and" else [assumed.body]
        stated = {premise.word for premise in premises}
        mine = [name for name in own if name in known and own[name].parameters]
        return {name: known[name] for name in [*OF_A_DAG, *mine] if name not in stated}
    names = str(options.names).split(",")
    for name in names:
        if name not in known:
            raise InputError(f"{name!r} is no assumption about the facts or one graph. {suggestion(name, known)}")
    if len(names) < 2:
        raise InputError(f"There is nothing to compare {names[0]!r} with. Name two or more, split by commas.")
    return {name: known[name] for name in names}


def _is_assumption(definition: Definition) -> bool:
    kinds = [binder.type for binder in definition.parameters]
    return definition.type == "formula" and not definition.is_theorem and len(kinds) <= 1 and {*kinds} <= {*GRAPHS}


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
