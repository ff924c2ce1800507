"""Where `effect` gets its graphs: from a drawing, or by learning."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cilogic.commands.shared.inputs import Input, load, model_of
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import OneInput, Questioning
from cilogic.core.errors import InputError, suggestion
from cilogic.data.table import Table
from cilogic.discovery.rules import breaches
from cilogic.effects.identify.criterion import Question
from cilogic.formats.tables.options import Reading, TableOptions
from cilogic.graphs.walks import DESCENDANTS, reach
from cilogic.sources.drawing import Drawing
from cilogic.sources.graph import NoExtension
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.subset import restricted


@dataclass(frozen=True)
class Setting:
    """An opened input, and the graph that was drawn for it. With none, one is to be learnt."""

    opened: Opened
    drawing: Drawing | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.drawing.names if self.drawing else self.opened.source.names

    @property
    def observed(self) -> tuple[str, ...]:
        return self.drawing.observed if self.drawing else self.names

    @property
    def knowledge(self) -> Knowledge:
        """The rules of the input, of --knowledge and of the graph's file, numbered as `names`."""
        known = self.opened.knowledge.rules_on(self.opened.source.names, self.observed)
        is_own = self.drawing is None or self.drawing.model is self.opened.model
        return known + self.drawing.model.knowledge if self.drawing and not is_own else known

    def question(self, cause: str | None, outcome: str | None) -> Question:
        model = self.drawing.model if self.drawing else self.opened.model
        x = self._variable("--cause", cause, model.exposures, "exposure")
        y = self._variable("--outcome", outcome, model.outcomes, "outcome")
        if x == y:
            raise InputError(f"--outcome: {self.names[y]!r} is the cause too. Name two different variables.")
        selected = self.drawing.selected if self.drawing else frozenset()
        for v in sorted(selected & reach(self.drawing.graph, x, DESCENDANTS)) if self.drawing else ():
            raise InputError(
                f"{model.place}: the cases are selected by {self.names[v]!r}, which {self.names[x]!r} affects, so changing "
                "the cause changes who is seen. `effect` takes only selection that the cause does not affect."
            )
        return Question(x, y, len(self.observed), selected)

    def _variable(self, flag: str, name: str | None, marked: tuple[str, ...], role: str) -> int:
        if name is None and len(marked) != 1:
            why = f"the graph marks {len(marked)} variables as `{role}`" if marked else "it is missing"
            raise InputError(f"{flag}: {why}. Name one variable, as in {flag} {(marked or self.observed)[0]}.")
        name = marked[0] if name is None else str(name)
        if name in self.observed:
            if self.drawing is None and self.observed.index(name) in self.opened.source.isolated:
                raise InputError(
                    f"{flag}: {name[:60]!r} is constant, or looks like identifiers, so the data say nothing of it. "
                    "Name another variable."
                )
            return self.observed.index(name)
        content = self.opened.model.content
        if name in self.names:
            raise InputError(f"{flag}: {name[:60]!r} is hidden in the graph. Name an observed variable.")
        if name in (*content.names, *(content.left_out if isinstance(content, Table) else ())):
            where = self.drawing.model.place if self.drawing else "--columns"
            raise InputError(f"{flag}: {where} leaves out {name[:60]!r}. Add it there.")
        raise InputError(f"{flag}: unknown variable {name[:60]!r}. {suggestion(name, self.observed)}")

    def warnings(self) -> Iterator[str]:
        if self.drawing is None:
            return
        yield from dict.fromkeys([*self.drawing.notes, *self.opened.source.warnings()])
        knowledge = self.knowledge
        if self.drawing.kind in ("dag", "hidden", "mag") and breaches(self.drawing.graph, knowledge):
            yield "The graph breaks the knowledge, and is taken as it was drawn."
        if self.opened.knowledge.facts or self.opened.knowledge.bounds:
            yield "Stated facts and `max conditioning` do not change a graph that is drawn."


def setting_of(options: OneInput, graph: Input | None, learns: bool) -> Setting:
    """An input's own graph is taken, unless the user asks to learn one."""
    if graph is None:
        opened = open_input(options.source, options)
        model = opened.model
        is_drawn = not learns and (model.graph or model.diagram or model.drawn)
        return Setting(opened, _with_members(Drawing.of(model)) if is_drawn else None)
    if options.graph_only:
        raise InputError("--graph-only: it takes the input's own graph, and --graph another. Leave one of them out.")
    drawing = _with_members(Drawing.of(load(graph)))
    model = model_of(options.source, options.part(TableOptions, needed=frozenset(drawing.observed)))
    part = restricted(model, drawing.observed, drawing.model.place)
    if isinstance(model.content, Table) and part is not model:
        model = replace(part, knowledge=model.knowledge.rules_on(model.content.names, drawing.observed))
    return Setting(open_input(model, options.part(Questioning, **vars(Reading()))), drawing)


def _with_members(drawing: Drawing) -> Drawing:
    if isinstance(content := drawing.model.content, NoExtension):
        raise InputError(f"{content.reason} Direct or add an edge.")
    return drawing
