"""Where `effect` gets its graphs: drawn, or by learning; and which variables it is asked about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cilogic.commands.shared.inputs import Input, load, model_of
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import OneInput, Questioning
from cilogic.core.errors import InputError, option, suggestion
from cilogic.data.table import Table
from cilogic.effects.identify.criterion import Question
from cilogic.effects.total import Study
from cilogic.formats.tables.options import Reading, TableOptions
from cilogic.graphs.graph import Graph
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.knowledge import Knowledge, breaches
from cilogic.sources.model import Model
from cilogic.sources.subset import restricted


@dataclass(frozen=True)
class Setting:
    """An opened input, and the model whose graph was drawn for it. With none, a graph is to be learnt."""

    opened: Opened
    drawn: Model | None = None

    @property
    def graph(self) -> Graph | None:
        return self.drawn.graph if self.drawn else None

    @property
    def names(self) -> tuple[str, ...]:
        return self.graph.nodes if self.graph else self.opened.source.names

    @property
    def observed(self) -> tuple[str, ...]:
        return self.graph.observed if self.graph else self.names

    @property
    def knowledge(self) -> Knowledge:
        """The rules of the input, of `knowledge` and of the graph's file, numbered as `names`."""
        known = self.opened.knowledge.rules_on(self.opened.source.names, self.observed)
        return known if self.drawn is None or self.drawn is self.opened.model else known + self.drawn.knowledge

    def study(self, cause: str | None, outcome: str | None) -> Study:
        model, content = self.drawn or self.opened.model, self.opened.model.content
        x = self._variable("cause", cause, model.exposures, "exposure")
        y = self._variable("outcome", outcome, model.outcomes, "outcome")
        if x == y:
            raise InputError(f"{option('outcome')}: {self.names[y]!r} is the cause too. Name two different variables.")
        question = Question.about(self.graph, x, y) if self.graph else Question(x, y, len(self.names))
        numbers = content if isinstance(content, Table | Distribution) else None
        return Study(question, self.names, self.knowledge, self.opened.source, numbers)

    def _variable(self, keyword: str, name: str | None, marked: tuple[str, ...], role: str) -> int:
        place = option(keyword)
        if name is None and len(marked) != 1:
            why = f"the graph marks {len(marked)} variables as `{role}`" if marked else "it is missing"
            raise InputError(
                f"{place}: {why}. Name one variable, as in {option(keyword, (marked or self.observed)[0])}."
            )
        name = marked[0] if name is None else str(name)
        if name in self.observed:
            if self.drawn is None and self.observed.index(name) in self.opened.source.isolated:
                raise InputError(
                    f"{place}: {name[:60]!r} is constant, or looks like identifiers, so the data say nothing of it. "
                    "Name another variable."
                )
            return self.observed.index(name)
        content = self.opened.model.content
        if name in self.names:
            raise InputError(f"{place}: {name[:60]!r} is hidden in the graph. Name an observed variable.")
        if name in content.names or (isinstance(content, Table) and name in content.left_out):
            where = self.drawn.place if self.drawn else option("columns")
            raise InputError(f"{place}: {where} leaves out {name[:60]!r}. Add it there.")
        raise InputError(f"{place}: unknown variable {name[:60]!r}. {suggestion(name, self.observed)}")

    def warnings(self) -> Iterator[str]:
        if self.drawn is None:
            return
        graph = self.drawn.require_graph()
        yield from dict.fromkeys([*self.drawn.notes, *self.opened.source.warnings()])
        if not graph.is_class and breaches(graph.numbered, self.knowledge):
            yield "The graph breaks the knowledge, and is taken as it was drawn."
        if self.opened.knowledge.facts or self.opened.knowledge.bounds:
            yield "Stated facts and `max conditioning` do not change a graph that is drawn."


def setting_of(options: OneInput, graph: Input | None, learns: bool) -> Setting:
    """An input's own graph is taken, unless the user asks to learn one."""
    if graph is None:
        opened = open_input(options.source, options)
        if learns or opened.model.graph is None:
            return Setting(opened)
        opened.model.graph.require_member()
        return Setting(opened, opened.model)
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
    return Setting(open_input(model, options.part(Questioning, **vars(Reading()))), drawn)
