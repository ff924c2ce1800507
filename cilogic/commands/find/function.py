"""`find`: what is the smallest example, and how many are there?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from cilogic.commands.find.latex import find_latex
from cilogic.commands.find.result import FindRecord
from cilogic.commands.find.text import find_text
from cilogic.commands.shared.claims import UNFINISHED, Claiming, Realising
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, option
from cilogic.core.options import Help, Options, command
from cilogic.formats.models.writing import example_text
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import MarkedGraph
from cilogic.logic.library import read_formula
from cilogic.logic.overlap import overlap_warnings
from cilogic.logic.syntax import Definition
from cilogic.verify.inference.classes import OVER
from cilogic.verify.prove.counting import counts, examples
from cilogic.verify.prove.proofs import smallest_example
from cilogic.verify.prove.search import Example, variable_names

UNSETTLED = "These examples break no known rule of the class, but some may be no distribution's."


@dataclass(frozen=True, repr=False)
class FindResult(FindRecord):
    def __str__(self) -> str:
        return find_text(self)

    def to_latex(self) -> str:
        """Return the example or the count as a LaTeX fragment."""
        return find_latex(self)


@dataclass(frozen=True, kw_only=True)
class _Formula(Options):
    formula: Annotated[str, Help("A formula, in which a free DAG means 'some'.", "FORMULA")] = field(kw_only=False)


@dataclass(frozen=True, kw_only=True)
class ExampleOptions(Claiming, _Formula):
    unlabelled: Annotated[bool, Help("Count or list them up to renaming.")] = False


@dataclass(frozen=True, kw_only=True)
class FindOptions(Realising, ExampleOptions):
    count: Annotated[bool, Help("Count the examples on exactly N variables.")] = False


@command(FindOptions)
def find(options: FindOptions) -> FindResult:
    """Find a smallest example on up to `n` variables, or `count` those on exactly `n`: `unlabelled`, up to renaming.

    A free DAG means "some", and is counted with the facts.

    >>> find("true", n=3, count=True).count
    22
    >>> find("true", n=3, count=True, unlabelled=True).count
    10
    """
    clock = Clock(options.time_limit)
    if options.unlabelled and not options.count:
        raise InputError(
            f"{option('unlabelled')}: it applies to a count or a list. Add {option('count', True)}, or leave it out."
        )
    definition = read_formula(options.formula, options.own_definitions())
    result = _count(definition, options, clock) if options.count else _smallest(definition, options, clock)
    return replace(result, warnings=overlap_warnings([definition]) + result.warnings)


def _count(definition: Definition, options: FindOptions, clock: Clock) -> FindResult:
    n, over, unlabelled = options.n, options.over, options.unlabelled
    total, settled = 0, n <= OVER[over].exact_up_to
    try:
        for so_far in counts(definition, n, over, unlabelled, clock):
            total = so_far
    except TimeLimitError:
        exact = None if settled else False
        return FindResult(over, 0, at_least=total, exact=exact, unlabelled=unlabelled, complete=False)
    return FindResult(over, n, count=total, exact=settled or not total, unlabelled=unlabelled)


def _smallest(definition: Definition, options: FindOptions, clock: Clock) -> FindResult:
    reach = smallest_example(definition, options.n, options.over, options.realise_time, clock)
    found = reach.found
    if found is None:
        return FindResult(options.over, reach.size, complete=reach.size == options.n)
    result = FindResult(options.over, reach.size, example_text(found), realised=found.distribution is not None)
    return replace(result, complete=False, warnings=(UNFINISHED,)) if found.cut_short else result


@command(ExampleOptions)
def iter_examples(options: ExampleOptions) -> Iterator[dict[str, Any]]:
    """Yield each example that `find` counts, as `find --all` prints it. At `time_limit` it raises `TimeLimitError`.

    >>> list(iter_examples("exists i, j: indep(i, j)", n=2))
    [{'variables': ['X1', 'X2'], 'independent': [{'pair': ['X1', 'X2'], 'given': []}], 'graphs': {}}]
    """
    n, over, unlabelled, clock = options.n, options.over, options.unlabelled, Clock(options.time_limit)
    definition = read_formula(options.formula, options.own_definitions())
    for warning in overlap_warnings([definition]):
        clock.monitor.notice(f"Warning: {warning}")
    if n > OVER[over].exact_up_to:
        clock.monitor.notice(f"Warning: {UNSETTLED}")
    return (_document(example) for example in examples(definition, n, over, unlabelled, clock))


def _document(example: Example) -> dict[str, Any]:
    names = variable_names(example.size)
    facts = [
        {"pair": [names[x], names[y]], "given": [names[v] for v in given]}
        for x, y, given in sorted(example.independent)
    ]
    graphs = {name: _graph_document(graph, names) for name, graph in example.dags.items()}
    return {"variables": list(names), "independent": facts, "graphs": graphs}


def _graph_document(graph: MarkedGraph, names: Sequence[str]) -> dict[str, Any]:
    kinds = {"directed": graph.directed, "undirected": graph.undirected}
    if isinstance(graph, Mag):
        kinds["bidirected"] = graph.two_headed
    return {kind: [[names[a], names[b]] for a, b in edges] for kind, edges in kinds.items()}
