"""Where `effect` gets its graphs: drawn, or by learning; and which variables it is asked about."""

from collections.abc import Iterator
from dataclasses import replace

from cilogic.commands.shared.inputs import Input, load, model_of
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import OneInput, Questioning
from cilogic.core.errors import InputError, option, suggestion
from cilogic.data.table import Table
from cilogic.effects.identify.criterion import Question
from cilogic.effects.total import Study
from cilogic.formats.tables.options import Reading, TableOptions
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.expert import without_expert
from cilogic.sources.knowledge import Knowledge, breaches
from cilogic.sources.model import Model
from cilogic.sources.subset import restricted


def open_with_graph(options: OneInput, graph: Input | None, learns: bool) -> tuple[Opened, Model | None]:
    """Open the input, and the model that draws its graph. An input's own is taken, unless the user asks to learn one."""
    if graph is None:
        opened = open_input(options.source, options)
        if learns or opened.model.graph is None:
            return opened, None
        opened.model.graph.require_member()
        return opened, opened.model
    if options.graph_only:
        raise InputError(
            f"{option('graph_only')}: it takes the input's own graph, and {option('graph')} another. "
            "Leave one of them out."
        )
    drawn = load(graph)
    drawn.require_graph().require_member()
    observed = drawn.require_graph().observed
    model = model_of(options.source, options.part(TableOptions, needed=frozenset(observed)))
    part = restricted(model, observed, drawn.place)
    if isinstance(model.content, Table) and part is not model:
        model = replace(part, knowledge=model.knowledge.rules_on(model.content.names, observed))
    # The table has been read, so the options for reading it go back to their defaults.
    return open_input(model, options.part(Questioning, **vars(Reading()))), drawn


def study_of(opened: Opened, drawn: Model | None, cause: str | None, outcome: str | None) -> Study:
    source, content, graph = opened.source, opened.model.content, drawn.graph if drawn else None
    names, observed = (graph.nodes, graph.observed) if graph else (source.names, source.names)

    def variable(keyword: str, name: str | None, marked: tuple[str, ...], role: str) -> int:
        place = option(keyword)
        if name is None and len(marked) != 1:
            why = f"the graph marks {len(marked)} variables as `{role}`" if marked else "it is missing"
            raise InputError(f"{place}: {why}. Name one variable, as in {option(keyword, (marked or observed)[0])}.")
        name = marked[0] if name is None else str(name)
        if name in observed:
            if drawn is None and observed.index(name) in source.isolated:
                raise InputError(
                    f"{place}: {name[:60]!r} is constant, or looks like identifiers, so the data say nothing of it. "
                    "Name another variable."
                )
            return observed.index(name)
        if name in names:
            raise InputError(f"{place}: {name[:60]!r} is hidden in the graph. Name an observed variable.")
        if name in content.names or (isinstance(content, Table) and name in content.left_out):
            where = drawn.place if drawn else option("columns")
            raise InputError(f"{place}: {where} leaves out {name[:60]!r}. Add it there.")
        raise InputError(f"{place}: unknown variable {name[:60]!r}. {suggestion(name, observed)}")

    x = variable("cause", cause, (drawn or opened.model).exposures, "exposure")
    y = variable("outcome", outcome, (drawn or opened.model).outcomes, "outcome")
    if x == y:
        raise InputError(f"{option('outcome')}: {names[y]!r} is the cause too. Name two different variables.")
    question = Question.about(graph, x, y) if graph else Question(x, y, len(names))
    knowledge = opened.knowledge.rules_on(source.names, observed)
    if drawn and drawn is not opened.model:
        knowledge += drawn.knowledge
    return Study(question, names, knowledge, source, _numbers(opened))


def _numbers(opened: Opened) -> Table | Distribution | None:
    """Return what gives the size of an effect. A table has the user's own values, without the rows set aside."""
    data, content = without_expert(opened.source), opened.model.content
    if isinstance(data, DataSource):
        return data.test.as_read
    return content if isinstance(content, Distribution) else None


def drawn_warnings(opened: Opened, drawn: Model, knowledge: Knowledge) -> Iterator[str]:
    graph = drawn.require_graph()
    yield from dict.fromkeys([*drawn.notes, *opened.source.warnings()])
    if not graph.is_class and breaches(graph.numbered, knowledge):
        yield "The graph breaks the knowledge, and is taken as it was drawn."
    if opened.knowledge.facts or opened.knowledge.bounds:
        yield "Stated facts and `max conditioning` do not change a graph that is drawn."
