"""An input, opened with the options that say how to question it. All are checked before any long work starts."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cilogic.commands.shared.fit import curve_warnings
from cilogic.commands.shared.inputs import Input, model_of
from cilogic.commands.shared.options import Questioning
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.names import listing
from cilogic.core.options import Options
from cilogic.data.citests.registry import Testing
from cilogic.data.collection import lagged_name
from cilogic.data.table import Table
from cilogic.discovery.options import Learning
from cilogic.discovery.pipeline import pose
from cilogic.discovery.problem import Problem
from cilogic.discovery.rules import require_consistent
from cilogic.formats.knowledge import Stated, read_knowledge
from cilogic.formats.tables.options import TableOptions, name_list
from cilogic.graphs.marked import Edge, undirected
from cilogic.report.records import SourceInfo
from cilogic.sources.data import DataSource
from cilogic.sources.expert import with_expert
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge, Quote, Tiers
from cilogic.sources.model import Model, as_its_graph, source_of
from cilogic.sources.source import Source

UNUSED_RULES = (
    "Rules about the graph, `intervene` and `max conditioning` play no part here, since this is about the facts."
)


@dataclass(frozen=True)
class Opened:
    model: Model
    source: Source
    knowledge: Knowledge
    testing: Testing
    """On data it names the test, even if the user did not."""
    clock: Clock

    @property
    def info(self) -> SourceInfo:
        return SourceInfo.of(self.source)

    def problem(self, options: Options, **changes: Any) -> Problem:
        """Pose the problem that the options ask for, with a command's own `changes` to them."""
        given = options.changed()
        return pose(self.source, self.model.place, self.knowledge, options.part(Learning, **changes), given)

    def pair(self, keyword: str, text: str | Sequence[str]) -> Edge:
        flag = option(keyword)
        names, pair = self.source.names, name_list(text)
        if len(pair) != 2 or pair[0] == pair[1]:
            raise InputError(
                f"{flag}: {repr(text)[:60]} is not a pair. Name two variables, as in {option(keyword, 'A,B')}."
            )
        for name in pair:
            if name not in names:
                raise InputError(f"{flag}: unknown variable {name[:60]!r}. {suggestion(name, names)}")
        return undirected(*map(names.index, pair))

    def warnings(self) -> tuple[str, ...]:
        """Return the warnings of a command that is about the facts alone."""
        implied = arrow_of_time(self.model).tiers
        stated = replace(self.knowledge, tiers=tuple(tiers for tiers in self.knowledge.tiers if tiers not in implied))
        unused = stated.constrains_graph or stated.bounds
        lines = self.info.dependence, *self.source.warnings(), *curve_warnings(self.source)
        return (*filter(None, lines), *([UNUSED_RULES] if unused else []))


def open_input(source: Input, options: Questioning) -> Opened:
    knowledge, epsilon = options.knowledge, options.epsilon
    clock, testing = Clock(options.time_limit), options.part(Testing)
    model = model_of(source, options.part(TableOptions))
    model = as_its_graph(model) if options.graph_only else model
    model, known = (model, model.knowledge) if knowledge is None else _with_knowledge(model, knowledge)
    known += arrow_of_time(model)
    require_consistent(known, len(model.content.names), Clock())
    answers = source_of(model, testing)
    if epsilon is not None and SourceInfo.of(answers).epsilon is None:
        raise InputError(
            f"{option('epsilon')}: {epsilon} is for {option('test', 'canonne')} alone. "
            f"Add that, or use {option('alpha')}."
        )
    if isinstance(answers, DataSource):
        testing = options.part(Testing, test=answers.test.name)
    return Opened(model, with_expert(answers, known), known, testing, clock)


def open_facts(source: Input, options: Questioning) -> Opened:
    """Open the input of a command that is about one distribution's facts, and about no graph."""
    opened = open_input(source, options)
    if opened.info.experiments:
        raise InputError(
            f"{option('intervened')}: facts differ from one experiment to the next, so pooled rows have none. "
            "Keep only the rows of one setting, such as those in which nothing was set, and leave the option out."
        )
    return opened


def arrow_of_time(model: Model) -> Knowledge:
    """Bar every arrow into the past, whose own causes lie further back than the table reaches."""
    table = model.content
    if not isinstance(table, Table) or not table.collection.past.any():
        return NO_KNOWLEDGE
    rank = {v: 0 if past else 1 for v, past in enumerate(table.collection.past)}
    quote = Quote(option("lags", table.collection.lags), "no arrow points into the past")
    return Knowledge(tiers=(Tiers(rank, frozenset({0}), quote),))


def _with_knowledge(model: Model, stated: Stated) -> tuple[Model, Knowledge]:
    """Read knowledge about all the input's columns, and keep what concerns only the chosen ones."""
    content, size = model.content, len(model.content.names)
    if not isinstance(content, Table) or not content.left_out:
        return model, model.knowledge + read_knowledge(stated, content.names)
    lags = range(content.collection.lags + 1)
    others = dict.fromkeys(lagged_name(name, lag) for name in content.left_out for lag in lags)
    names = (*content.names, *(name for name in others if name not in content.names))
    whole = read_knowledge(stated, names)
    kept = whole.rules_on(names, content.names)
    facts = {claim: fact for claim, fact in whole.facts.items() if max(claim.x, claim.y, *claim.given) < size}
    mentioned = {
        *(v for rule in whole.rules for v in (rule.a, rule.b)),
        *(v for order in whole.tiers for v in order.rank),
        *(v for x, y, given in whole.facts for v in (x, y, *given)),
    }
    unused = [names[v] for v in sorted(mentioned) if v >= size]
    if unused:
        subject = stated if isinstance(stated, str | os.PathLike) else "the knowledge"
        collection = content.collection
        describing = {collection.cluster_column, collection.time_column, collection.intervened_column}
        columns = "--columns leaves out" if describing.isdisjoint(unused) else "are no variables here"
        note = f"What {subject} says of the columns that {columns} is not used: {listing(unused)}."
        model = replace(model, content=replace(content, notes=(*content.notes, note)))
    return model, model.knowledge + replace(whole, rules=kept.rules, tiers=kept.tiers, facts=facts)
