"""Where `effect` gets its graphs: drawn, or by learning; and which variables it is asked about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, get_args

from cilogic.commands.shared.inputs import Input, load, model_of
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import OneInput, Questioning
from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.names import counted
from cilogic.core.options import Help, Options
from cilogic.data.table import Table
from cilogic.effects.estimate.adjusted import level_names
from cilogic.effects.estimate.collected import in_order, set_in
from cilogic.effects.estimate.estimates import Numbers, Target
from cilogic.effects.identify.criterion import Question
from cilogic.effects.total import Study
from cilogic.formats.tables.options import Reading, TableOptions, name_list
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.expert import without_expert
from cilogic.sources.knowledge import Knowledge, breaches
from cilogic.sources.model import Model
from cilogic.sources.subset import restricted

Among = Literal["all", "treated"]


@dataclass(frozen=True, kw_only=True)
class Asked(Options):
    cause: Annotated[str | None, Help("The variable that is changed. By default, a dagitty graph's exposure.", "X")] = (
        None
    )
    outcome: Annotated[str | None, Help("The variable that responds. By default, a dagitty graph's outcome.", "Y")] = (
        None
    )
    among: Annotated[Among, Help("Whom the effect is for.", words=get_args(Among))] = "all"
    baseline: Annotated[
        str | None, Help("The level of the cause that the others are compared with. By default, its first.", "LEVEL")
    ] = None
    adjust: Annotated[
        str | Sequence[str] | None,
        Help("Judge this set, and use it if it is valid. By default, what a dagitty graph marks as adjusted.", "A,B"),
    ] = None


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
    # An experiment on any column may bear on the effect, so then all are read.
    needed = frozenset(() if options.intervened else observed)
    model = model_of(options.source, options.part(TableOptions, needed=needed))
    model = _without_other_experiments(model, observed)
    part = restricted(model, observed, drawn.place)
    if isinstance(model.content, Table) and part is not model:
        model = replace(part, knowledge=model.knowledge.rules_on(model.content.names, observed))
    # The table has been read, so the options for reading it go back to their defaults.
    return open_input(model, options.part(Questioning, **vars(Reading()))), drawn


def _without_other_experiments(model: Model, observed: Sequence[str]) -> Model:
    """A variable that the graph leaves out may lie on a causal path, so the rows in which it was set cannot be used."""
    table = model.content
    if not isinstance(table, Table):
        return model
    rows = set_in(table, set(table.names).difference(observed))
    if rows.all():
        raise InputError(f"{option('intervened')}: every row sets a variable that the graph lacks. Add those to it.")
    if not rows.any():
        return model
    note = f"Left out {counted(int(rows.sum()), 'row')} in which an experiment set a variable that the graph lacks."
    return replace(model, content=replace(table.without(rows), notes=(*table.notes, note)))


def study_of(opened: Opened, drawn: Model | None, asked: Asked, seed: int, draws: int | None) -> Study:
    source, graph, marks = opened.source, drawn.graph if drawn else None, drawn or opened.model
    names, observed = (graph.nodes, graph.observed) if graph else (source.names, source.names)
    x = _variable(opened, drawn, "cause", _one_name("cause", asked.cause, marks.exposures, "exposure", observed))
    y = _variable(opened, drawn, "outcome", _one_name("outcome", asked.outcome, marks.outcomes, "outcome", observed))
    if x == y:
        raise InputError(f"{option('outcome')}: {names[y]!r} is the cause too. Name two different variables.")
    question = Question.about(graph, x, y) if graph else Question(x, y, len(names))
    knowledge = opened.knowledge.rules_on(source.names, observed)
    if drawn and drawn is not opened.model:
        knowledge += drawn.knowledge

    own = None
    if asked.adjust is not None or marks.adjusted:
        chosen = marks.adjusted if asked.adjust is None else filter(None, name_list(asked.adjust))
        own = tuple(sorted({_node(opened, drawn, "adjust", name) for name in chosen}))
    numbers = _numbers(opened, names[x], names[y])
    if isinstance(numbers, Table):
        past = numbers.named(numbers.collection.past)
        question = question._replace(past=frozenset(v for v, name in enumerate(observed) if name in past))
    if y in question.past:
        raise InputError(
            f"{option('outcome')}: {names[y]!r} is settled before the present, and only effects on the present are "
            "known. Name a variable of the present, and lag the cause."
        )
    return Study(question, names, knowledge, source, numbers, _target(asked, numbers, names[x]), own, draws, seed)


def _one_name(keyword: str, name: str | None, marked: Sequence[str], role: str, observed: Sequence[str]) -> str:
    """Return the name that was given, or else the one that a dagitty graph marks."""
    if name is None and len(marked) != 1:
        why = f"the graph marks {len(marked)} variables as `{role}`" if marked else "it is missing"
        example = option(keyword, (marked or observed)[0])
        raise InputError(f"{option(keyword)}: {why}. Name one variable, as in {example}.")
    return marked[0] if name is None else str(name)


def _variable(opened: Opened, drawn: Model | None, keyword: str, name: str) -> int:
    """Return the number of a variable that was measured."""
    v = _node(opened, drawn, keyword, name)
    if drawn and name not in drawn.require_graph().observed:
        raise InputError(f"{option(keyword)}: {name[:60]!r} is hidden in the graph. Name an observed variable.")
    if drawn is None and v in opened.source.isolated:
        raise InputError(
            f"{option(keyword)}: {name[:60]!r} is constant, or looks like identifiers, so the data say nothing of it. "
            "Name another variable."
        )
    return v


def _node(opened: Opened, drawn: Model | None, keyword: str, name: str) -> int:
    names, content = drawn.require_graph().nodes if drawn else opened.source.names, opened.model.content
    if name in names:
        return names.index(name)
    if name in content.names or (isinstance(content, Table) and name in content.left_out):
        where = drawn.place if drawn else option("columns")
        raise InputError(f"{option(keyword)}: {where} leaves out {name[:60]!r}. Add it there.")
    raise InputError(f"{option(keyword)}: unknown variable {name[:60]!r}. {suggestion(name, names)}")


def _target(asked: Asked, numbers: Numbers | None, cause: str) -> Target:
    target = Target(asked.among, None if asked.baseline is None else str(asked.baseline))
    if numbers is None and target != Target():
        given = option("baseline", asked.baseline) if asked.among == "all" else option("among", asked.among)
        raise InputError(f"{given}: it is for an estimate, and the input has no numbers. Give data, or leave it out.")
    if isinstance(numbers, Table) and target != Target():
        # Refuse a level that is not there before any graph is learnt.
        target.order(cause, level_names(numbers, numbers.names.index(cause)))
    return target


def _numbers(opened: Opened, cause: str, outcome: str) -> Numbers | None:
    """Return what gives the size of an effect. A table has the user's own values, without the rows set aside."""
    data, content = without_expert(opened.source), opened.model.content
    if isinstance(data, DataSource):
        return in_order(data.test.as_read, cause, outcome)
    return content if isinstance(content, Distribution) else None


def drawn_warnings(opened: Opened, drawn: Model, knowledge: Knowledge) -> Iterator[str]:
    graph = drawn.require_graph()
    yield from dict.fromkeys([*drawn.notes, *opened.source.warnings()])
    if not graph.is_class and breaches(graph.numbered, knowledge):
        yield "The graph breaks the knowledge, and is taken as it was drawn."
    if opened.knowledge.facts or opened.knowledge.bounds:
        yield "Stated facts and `max conditioning` do not change a graph that is drawn."
