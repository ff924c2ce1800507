"""An input, opened with the options that say how to question it. All are checked before any long work starts."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Unpack

from cilogic.commands.shared.inputs import Input, ReadOptions, load
from cilogic.commands.shared.warnings import UNUSED_RULES
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, suggestion
from cilogic.core.names import listing
from cilogic.data.citests.registry import Choice
from cilogic.data.table import Table
from cilogic.discovery.method import Method
from cilogic.discovery.pipeline import MethodOptions, choose_method
from cilogic.discovery.rules import require_consistent
from cilogic.formats.knowledge import Stated, read_knowledge
from cilogic.formats.tables.options import name_list
from cilogic.graphs.marked import Edge, undirected
from cilogic.report.records import SourceInfo
from cilogic.sources.data import DataSource
from cilogic.sources.expert import with_expert
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.model import Model, as_its_graph, source_of
from cilogic.sources.source import Source


class InputOptions(ReadOptions, total=False):
    """The keyword options of every function that questions an input. `open_input` has their defaults."""

    knowledge: Stated | None
    graph_only: bool
    test: str | None
    alpha: float
    epsilon: float | None
    time_limit: float | None


@dataclass(frozen=True)
class Opened:
    model: Model
    source: Source
    knowledge: Knowledge
    choice: Choice
    """On data it names the test, even if the user did not."""
    clock: Clock

    @property
    def info(self) -> SourceInfo:
        return SourceInfo.of(self.source)

    def method(self, **options: Unpack[MethodOptions]) -> Method:
        return choose_method(self.source, self.model.place, self.knowledge, **options)

    def pair(self, flag: str, text: str | Sequence[str]) -> Edge:
        names, pair = self.source.names, name_list(text)
        if len(pair) != 2 or pair[0] == pair[1]:
            raise InputError(f"{flag}: {repr(text)[:60]} is not a pair. Name two variables, as in {flag} A,B.")
        for name in pair:
            if name not in names:
                raise InputError(f"{flag}: unknown variable {name[:60]!r}. {suggestion(name, names)}")
        return undirected(*map(names.index, pair))

    def warnings(self) -> tuple[str, ...]:
        """Return the warnings of a command that is about the facts alone."""
        unused = self.knowledge.constrains_graph or self.knowledge.bounds
        return (*self.source.warnings(), *([UNUSED_RULES] if unused else []))


def open_input(
    source: Input,
    *,
    knowledge: Stated | None = None,
    graph_only: bool = False,
    test: str | None = None,
    alpha: float = 0.05,
    epsilon: float | None = None,
    time_limit: float | None = None,
    **reading: Unpack[ReadOptions],
) -> Opened:
    clock, choice = Clock(time_limit), Choice(test, alpha, epsilon)
    model = load(source, **reading)
    model = as_its_graph(model) if graph_only else model
    model, known = (model, model.knowledge) if knowledge is None else _with_knowledge(model, knowledge)
    require_consistent(known, len(model.content.names), Clock())
    answers = source_of(model, choice)
    if epsilon is not None and SourceInfo.of(answers).epsilon is None:
        raise InputError(f"--epsilon: {epsilon} is for --test canonne alone. Add that, or use --alpha.")
    choice = replace(choice, name=answers.test.name) if isinstance(answers, DataSource) else choice
    return Opened(model, with_expert(answers, known), known, choice, clock)


def _with_knowledge(model: Model, stated: Stated) -> tuple[Model, Knowledge]:
    """Read knowledge about all the input's columns, and keep what concerns only the chosen ones."""
    content, size = model.content, len(model.content.names)
    if not isinstance(content, Table) or not content.left_out:
        return model, model.knowledge + read_knowledge(stated, content.names)
    names = content.names + content.left_out
    whole = read_knowledge(stated, names)
    rules = tuple(rule for rule in whole.rules if max(rule.a, rule.b) < size)
    tiers = tuple(order._replace(rank={v: r for v, r in order.rank.items() if v < size}) for order in whole.tiers)
    facts = {claim: fact for claim, fact in whole.facts.items() if max(claim.x, claim.y, *claim.given) < size}
    mentioned = {
        *(v for rule in whole.rules for v in (rule.a, rule.b)),
        *(v for order in whole.tiers for v in order.rank),
        *(v for x, y, given in whole.facts for v in (x, y, *given)),
    }
    if unused := [names[v] for v in sorted(mentioned) if v >= size]:
        subject = stated if isinstance(stated, str | os.PathLike) else "the knowledge"
        note = f"What {subject} says of the columns that --columns leaves out is not used: {listing(unused)}."
        model = replace(model, content=replace(content, notes=(*content.notes, note)))
    return model, model.knowledge + replace(whole, rules=rules, tiers=tiers, facts=facts)
