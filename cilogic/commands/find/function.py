"""`find`: what is the smallest example, and how many are there?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from cilogic.commands.find.latex import find_latex
from cilogic.commands.find.result import FindRecord
from cilogic.commands.find.text import find_text
from cilogic.commands.shared.claims import UNFINISHED, Claiming, Realising
from cilogic.commands.shared.definitions import cautions_in
from cilogic.commands.shared.traces import trace_fields, unused_warnings
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, option
from cilogic.core.options import Help, Options, command
from cilogic.formats.models.writing import example_text
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import MarkedGraph
from cilogic.logic.hiding import hiding_warnings
from cilogic.logic.library import read_formula
from cilogic.logic.orders import Order
from cilogic.logic.overlap import overlap_warnings
from cilogic.logic.syntax import Definition
from cilogic.verify.inference.classes import OVER
from cilogic.verify.prove.counting import counts, examples
from cilogic.verify.prove.proofs import smallest_example
from cilogic.verify.prove.search import Example, is_about_graphs_alone, variable_names

UNSETTLED = "These examples break no known rule of the class, but some may be no distribution's."
GRAPH_NOUNS = {"dag": "a DAG", "mag": "a MAG", "ug": "an undirected graph", "order": "an order"}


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

    A free DAG means "some", and is counted with the facts, or alone if the formula asks nothing of them.

    >>> find("G: dag: true", n=3, count=True).count
    25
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
    own = options.own_definitions()
    definition = read_formula(options.formula, own)
    result = _count(definition, options, clock) if options.count else _smallest(definition, options, clock)
    warnings = overlap_warnings([definition]) + hiding_warnings([definition], own.values()) + result.warnings
    warnings += unused_warnings(own, [definition])
    return replace(result, cautions=cautions_in([*own.values(), definition]), warnings=warnings)


def _count(definition: Definition, options: FindOptions, clock: Clock) -> FindResult:
    n, over, graphs_alone = options.n, options.searched, is_about_graphs_alone(definition, counted=True)
    parts = [] if graphs_alone else ["a set of independencies"]
    parts += [f"{GRAPH_NOUNS[binder.type]} {binder.name}" for binder in definition.parameters]
    result = FindResult(over, 0, unlabelled=options.unlabelled, counted=" with ".join(parts), graphs_alone=graphs_alone)
    total, settled = 0, graphs_alone or n <= OVER[over].exact_up_to
    try:
        for so_far in counts(definition, n, over, options.unlabelled, clock):
            total = so_far
    except TimeLimitError:
        return replace(result, at_least=total, exact=None if settled else False, complete=False)
    return replace(result, variables=n, count=total, exact=settled or not total)


def _smallest(definition: Definition, options: FindOptions, clock: Clock) -> FindResult:
    reach = smallest_example(definition, options.n, options.over, options.realise_time, clock)
    found, graphs_alone = reach.found, is_about_graphs_alone(definition)
    result = FindResult(options.searched, reach.size, graphs_alone=graphs_alone)
    if found is None:
        return replace(result, covers="discrete" if reach.narrowed else None, complete=reach.size == options.n)
    result = replace(result, example=example_text(found), realised=bool(found.distribution), obstacle=found.obstacle)
    result = replace(result, **trace_fields(found.example))
    return replace(result, complete=False, warnings=(UNFINISHED,)) if found.cut_short else result


@command(ExampleOptions)
def iter_examples(options: ExampleOptions) -> Iterator[dict[str, Any]]:
    """Yield each example that `find` counts, as `find --all` prints it. At `time_limit` it raises `TimeLimitError`.

    >>> list(iter_examples("exists i, j: indep(i, j)", n=2))
    [{'variables': ['X1', 'X2'], 'independent': [{'pair': ['X1', 'X2'], 'given': []}], 'graphs': {}}]
    """
    n, over, unlabelled, clock = options.n, options.searched, options.unlabelled, Clock(options.time_limit)
    own = options.own_definitions()
    definition = read_formula(options.formula, own)
    warnings = overlap_warnings([definition]) + hiding_warnings([definition], own.values())
    warnings += unused_warnings(own, [definition])
    for warning in cautions_in([*own.values(), definition]) + warnings:
        clock.monitor.notice(f"Warning: {warning}")
    if n > OVER[over].exact_up_to and not is_about_graphs_alone(definition, counted=True):
        clock.monitor.notice(f"Warning: {UNSETTLED}")
    return (_document(example) for example in examples(definition, n, over, unlabelled, clock))


def _document(example: Example) -> dict[str, Any]:
    names = variable_names(example.size)
    facts = [
        {"pair": [names[x], names[y]], "given": [names[v] for v in given]}
        for x, y, given in sorted(example.independent or ())
    ]
    graphs = {name: _graph_document(graph, names) for name, graph in example.dags.items()}
    return {"variables": list(names), "independent": None if example.independent is None else facts, "graphs": graphs}


def _graph_document(graph: MarkedGraph, names: Sequence[str]) -> dict[str, Any]:
    if isinstance(graph, Order):
        return {"order": [names[v] for v in graph.sequence]}
    kinds = {"directed": graph.directed, "undirected": graph.undirected}
    if isinstance(graph, Mag):
        kinds["bidirected"] = graph.two_headed
    return {kind: [[names[a], names[b]] for a, b in edges] for kind, edges in kinds.items()}
