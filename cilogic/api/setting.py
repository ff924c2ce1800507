"""An input with the options that say how to question it, checked before any long work starts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import comb
from pathlib import Path
from typing import Unpack

from cilogic.api.inputs import Input, PathLike, ReadOptions, load
from cilogic.api.result import NamedFact, SourceInfo, named_edges
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, require_choice
from cilogic.core.graphs import Edge
from cilogic.core.names import counted
from cilogic.discovery.arrows import require_consistent
from cilogic.discovery.learner import Learner
from cilogic.discovery.melons import ALGORITHMS, Discovery, needs_no_search
from cilogic.discovery.skeleton import ALL_BY_DEFAULT, Scope
from cilogic.formats.knowledge_file import read_knowledge
from cilogic.report.wording import edge_texts, fact_text
from cilogic.solve.backends import BACKENDS
from cilogic.sources import partial
from cilogic.sources.choice import DEFAULT_EPSILON, Choice
from cilogic.sources.expert import with_expert
from cilogic.sources.graph import GraphOracle, NoExtension
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.listed import PartialList
from cilogic.sources.model import Model
from cilogic.sources.source import Source
from cilogic.sources.table import Table

MOST_FOR_ALL = 20
MOST_OVERRULED = 10


class InputOptions(ReadOptions, total=False):
    """The keyword options of every function that questions an input. `open_setting` has their defaults."""

    knowledge: PathLike | None
    graph_only: bool
    test: str | None
    alpha: float
    epsilon: float | None
    time_limit: float | None


@dataclass(frozen=True)
class Setting:
    model: Model
    source: Source
    knowledge: Knowledge
    choice: Choice
    info: SourceInfo
    clock: Clock

    def discovery(self, scope: str | None, solver: str, algorithm: str = "melons") -> Discovery:
        require_choice("--algorithm", algorithm, ALGORITHMS)
        require_choice("--solver", solver, BACKENDS)
        if algorithm == "ic" and scope == "local":
            raise InputError("--scope local: IC tries every set. Leave --scope out, or use --algorithm pc.")
        chosen = self._scope("all" if algorithm == "ic" else scope)
        return Discovery(self.source, chosen, solver, self.clock, algorithm, self.knowledge)

    def learner(self, choice: Choice, scope: str | None, solver: str, algorithm: str) -> Learner:
        return Learner(choice, self.discovery(scope, solver, algorithm).scope, solver, algorithm, self.knowledge)

    def _scope(self, name: str | None) -> Scope:
        size, direct = len(self.source.names), needs_no_search(self.source, self.knowledge)
        if name is None:
            name = "all" if direct or (self.source.exact and size <= ALL_BY_DEFAULT) else "local"
        require_choice("--scope", name, ("all", "local"))
        most = min(size, size if self.knowledge.most is None else self.knowledge.most)
        if name == "all" and not direct and _statements(size, most) > _statements(MOST_FOR_ALL, MOST_FOR_ALL):
            raise InputError(
                f"--scope all: {self.model.place} has {size} variables, past the limit of {MOST_FOR_ALL}, since each "
                "one doubles the sets to try. Use --scope local, or a small `max conditioning`."
            )
        return Scope(name, most)

    def warnings(self, run: Discovery | None = None, explain_none: bool = False) -> tuple[str, ...]:
        """Return what the user should know, and with `explain_none` why no DAG fits."""
        warnings = self.source.warnings()
        if run is None:
            if self.knowledge.constrains_graph or self.knowledge.bounds:
                warnings.append(
                    "Rules about the graph and `max conditioning` play no part here, since this is about the facts."
                )
            return tuple(warnings)
        if doubtful := run.doubtful:
            warnings.append(
                f"Some statements were untestable, and removed no edge. That concerns {counted(len(doubtful), 'edge')} "
                f"of the skeleton: {self._shown(doubtful)}."
            )
        warnings += self._overruled(run)
        if explain_none and run.solutions and not isinstance(self.source, NoExtension):
            repair = (
                "; --repair takes the optimal repairs instead"
                if run.solutions.conflict and run.solutions.conflict.labels
                else ""
            )
            warnings.append(f"No DAG fits. `learn` shows the conflict{repair}.")
        return tuple(warnings)

    def _overruled(self, run: Discovery) -> Iterator[str]:
        """Say where the knowledge and the source disagree about an edge."""
        if run.search is None or run.solutions is None or not self.knowledge.constrains_graph:
            return
        tested, subject = set(run.search.edges), "the data" if self.info.kind == "data" else "the facts"
        added = sorted(self.knowledge.required_edges.keys() - tested)
        try:
            separations = run.separations(added[:MOST_OVERRULED])
        except TimeLimitError:
            separations = {}
        for edge, fact in separations.items():
            evidence = fact_text(NamedFact.of(fact, self.source.names).to_dict())
            quote = self.knowledge.required_edges[edge]
            yield f"{self._shown([edge])} stays as required ({quote}), though {subject} separate the pair: {evidence}."
        if rest := [edge for edge in added if edge not in separations]:
            yield f"Kept as required, though {subject} give no such edge: {self._shown(rest)}."
        if removed := sorted(edge for edge in tested if self.knowledge.removing(*edge)):
            yield f"Removed as forbidden, though {subject} do not separate the pair: {self._shown(removed)}."

    def _shown(self, edges: Sequence[Edge]) -> str:
        rest = f" and {len(edges) - 6:,} more" if len(edges) > 6 else ""
        return ", ".join(edge_texts([], named_edges(edges[:6], self.source.names))) + rest


def _statements(size: int, most: int) -> int:
    return comb(size, 2) * sum(comb(max(0, size - 2), members) for members in range(min(most, MOST_FOR_ALL) + 1))


def open_setting(
    source: Input,
    *,
    knowledge: PathLike | None = None,
    graph_only: bool = False,
    test: str | None = None,
    alpha: float = 0.05,
    epsilon: float | None = None,
    time_limit: float | None = None,
    **reading: Unpack[ReadOptions],
) -> Setting:
    clock, choice = Clock(time_limit), Choice(test, alpha, epsilon)
    model = load(source, **reading)
    names = model.content.names
    if graph_only and not isinstance(model.content, GraphOracle | NoExtension):
        if model.graph is None:
            raise InputError(
                f"--graph-only: {model.place} has no true graph. Add `graph` lines, or leave the flag out."
            )
        model = replace(model, content=GraphOracle(names, model.graph))
    if isinstance(model.content, PartialList) and len(names) > partial.MOST_VARIABLES:
        raise InputError(
            f"{model.place}: {len(names)} variables is past the limit of {partial.MOST_VARIABLES} for `otherwise unknown`. "
            "Use fewer, or complete the list."
        )
    known = model.knowledge if knowledge is None else model.knowledge + read_knowledge(Path(knowledge), names)
    require_consistent(known, len(names), Clock())
    if isinstance(model.content, Table):
        answers, info = tested(model.content, choice, model.place)
    elif test is not None:
        raise InputError(f"--test {test}: {model.place} holds exact facts, and no data to test. Leave --test out.")
    else:
        answers, info = model.content, SourceInfo(model.content.kind)
    if epsilon is not None and test != "canonne":
        raise InputError(f"--epsilon: {epsilon} is for --test canonne alone. Add that, or use --alpha.")
    return Setting(model, with_expert(answers, known), known, choice, info, clock)


def tested(table: Table, choice: Choice, place: str) -> tuple[Source, SourceInfo]:
    from cilogic.sources.data import DataSource

    source = DataSource(table, choice, place)
    alpha, epsilon = (None, choice.epsilon or DEFAULT_EPSILON) if choice.name == "canonne" else (choice.alpha, None)
    return source, SourceInfo(
        "data", source.test.name, source.test.reason, alpha, table.rows, epsilon, table.complete_rows
    )
