"""What a model file means: its statements checked against one another, and made into a model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product

from cilogic.core.errors import InputError, suggestion
from cilogic.core.facts import Statement, statement, statement_line, subsets
from cilogic.core.names import in_name_order
from cilogic.formats.models.distributions.building import build_distribution, distribution_variables, require_no_values
from cilogic.formats.models.drawings import graph_of
from cilogic.formats.models.knowledge_syntax import StatedKnowledge
from cilogic.formats.models.syntax import Draft, StatedFact, read_draft
from cilogic.formats.tokens import Line, shortened
from cilogic.graphs.graph import Graph
from cilogic.sources.closure import closed_list
from cilogic.sources.graph import GraphOracle
from cilogic.sources.knowledge import Experiment, Knowledge, Quote, Rule, Tiers
from cilogic.sources.listed import ListedFacts, PartialList
from cilogic.sources.model import Model, Statements
from cilogic.sources.source import Source

MOST_STATED = 2_000_000
"""A fact about two sets stands for exponentially many statements, and each is kept in memory."""


def parse_model(text: str, place: str) -> Model:
    return build_model(read_draft(text, place))


def build_model(draft: Draft) -> Model:
    distribution = bool(draft.equations or draft.table)
    everything = distribution_variables(draft) if distribution else _variables(draft)
    variables = _observed(draft, everything)
    names = in_name_order(variables)
    require_all_known(draft.knowledge.mentions(), names)
    graph, marks_kept = graph_of(draft, (*names, *in_name_order(draft.hidden)))
    experiments = tuple(_experiment(target, line, graph) for target, line in draft.experiments)
    knowledge = marks_kept + graph_knowledge(draft.knowledge, names) + Knowledge(experiments=experiments)
    source = build_distribution(draft, names) if distribution else _source(draft, names, graph)
    facts = [(fact.left, fact.right, fact.given, fact.independent) for fact in draft.facts]
    return Model(
        variables,
        draft.place,
        source,
        graph,
        knowledge,
        graph_is_derived=not draft.nodes,
        stated=Statements(facts, bool(draft.markov), bool(draft.otherwise) and not draft.partial),
        exposures=tuple(draft.exposures),
        outcomes=tuple(draft.outcomes),
        adjusted=tuple(draft.adjusted),
    )


def _observed(draft: Draft, variables: Sequence[str]) -> tuple[str, ...]:
    known = dict.fromkeys(variables)
    for name, (_, line, _) in draft.hidden.items():
        if not (draft.nodes or draft.equations or draft.table):
            line.fail(f"{name!r} is hidden, and there is no graph, equation or table to hide it in. Add one.")
        require_known(name, known, line)
    in_facts = ((name, fact.line) for fact in draft.facts for name in fact.left + fact.right + fact.given)
    for name, line in (*in_facts, *draft.knowledge.mentions()):
        if name in draft.hidden:
            line.fail(
                f"{name!r} is hidden, on line {draft.hidden[name].line.number}, and facts and knowledge are about "
                "observed variables. Remove one of the two."
            )
    if len(draft.hidden) == len(variables):
        raise InputError(f"{draft.place}: every variable is hidden. Leave at least one observed.")
    return tuple(name for name in variables if name not in draft.hidden)


def _variables(draft: Draft) -> tuple[str, ...]:
    # A `variables` line that overlaps the graph is the full list; one that does not only adds isolated variables.
    if not draft.variables.keys().isdisjoint(draft.nodes):
        for name, line in draft.nodes.items():
            if name not in draft.hidden:
                require_known(name, draft.variables, line)
    mentioned = (name for fact in draft.facts for name in fact.left + fact.right + fact.given)
    variables = tuple(draft.variables | draft.nodes or dict.fromkeys(mentioned))
    if not variables and not draft.hidden:
        raise InputError(f"{draft.place}: the model is empty. Write a line such as `graph A -> B` or `A _||_ B`.")
    return variables


def require_known(name: str, known: Mapping[str, object], line: Line) -> None:
    if name not in known:
        line.fail(f"unknown variable {name!r}. {suggestion(name, known)}")


def require_all_known(mentions: Iterable[tuple[str, Line]], names: Sequence[str]) -> None:
    """Name several unknown names at once, since a file that was written for other data has many."""
    known, unknown = set(names), dict[str, Line]()
    for name, line in mentions:
        if name not in known:
            unknown.setdefault(name, line)
    if unknown:
        lines = [
            f"{line.place}: " + shortened(f"unknown variable {name!r}. {suggestion(name, names)}", 110)
            for name, line in islice(unknown.items(), 3)
        ]
        rest = [f"There are {len(unknown):,} unknown names in all."] if len(unknown) > len(lines) else []
        raise InputError("\n".join(lines + rest))


def quote_of(line: Line) -> Quote:
    return Quote(line.place, line.text)


def graph_knowledge(stated: StatedKnowledge, names: Sequence[str]) -> Knowledge:
    index = {name: v for v, name in enumerate(names)}
    rules = tuple(
        Rule(required, relation, index[a], index[b], quote_of(line)) for required, relation, a, b, line in stated.rules
    )
    tiers = tuple(
        Tiers(
            {index[name]: rank for rank, tier in enumerate(order) for name in tier.names},
            frozenset(rank for rank, tier in enumerate(order) if tier.closed),
            Quote(order[0].line.place, " < ".join(dict.fromkeys(tier.line.text for tier in order))),
        )
        for order in stated.tiers
    )
    return Knowledge(rules, tiers, tuple((size, quote_of(line)) for size, line in stated.bounds))


def _experiment(target: Sequence[str], line: Line, graph: Graph | None) -> Experiment:
    if graph is None or graph.is_class or graph.fault:
        line.fail(
            "`intervene` needs a true graph, to say what the experiment shows. Give equations, or `graph` lines "
            "with arrows alone and no cycle."
        )
    if graph.kind != "dag" or graph.dag is None:
        line.fail(
            "`intervene` needs a DAG of observed variables, and this graph has hidden ones. Remove this line, or each "
            "`latent`, `select`, `<->` and `kind`."
        )
    index = {name: v for v, name in enumerate(graph.nodes)}
    for name in target:
        require_known(name, index, line)
    return Experiment.on(graph.dag, [index[name] for name in target], quote_of(line))


def _source(draft: Draft, names: Sequence[str], graph: Graph | None) -> Source:
    require_no_values(draft)
    if draft.markov and graph is None:
        draft.markov.fail("`markov` speaks of the graph, and there is none. Add a `graph` line.")
    if graph is not None and draft.facts and not draft.markov and not draft.otherwise:
        draft.facts[0].line.fail(
            "the file has a graph and facts, and does not say how they combine. Add `markov` to keep the graph's "
            "d-separations, or `otherwise dependent` to take the listed facts alone."
        )
    if graph is not None and not draft.facts and (not draft.otherwise or (draft.markov and not draft.partial)):
        return GraphOracle(graph)
    stated = stated_facts(draft.facts, names)
    if graph is not None and draft.markov:
        oracle = GraphOracle(graph)
        for claim, fact in stated.items():
            if not fact.independent and oracle.independent(claim):
                fact.line.fail(
                    f"{fact.line.text!r} contradicts `markov` on line {draft.markov.number}, since the graph "
                    "d-separates them. Remove one of the two lines, or change the graph."
                )
    answers, markov = {claim: fact.independent for claim, fact in stated.items()}, graph if draft.markov else None
    if draft.otherwise and draft.rest == "closed":
        try:
            return closed_list(names, answers, markov)
        except InputError as error:
            draft.otherwise.fail(str(error))
    return (PartialList if draft.partial else ListedFacts)(names, answers, markov)


def stated_facts(facts: Sequence[StatedFact], names: Sequence[str]) -> dict[Statement, StatedFact]:
    """Return the elementary statements of `facts`, each with the first fact that gives it."""
    index = {name: v for v, name in enumerate(names)}
    stated: dict[Statement, StatedFact] = {}
    total = 0
    for fact in facts:
        total += len(fact.left) * len(fact.right) << len(fact.left + fact.right) - 2
        if total > MOST_STATED:
            fact.line.fail(
                f"the facts pass the limit of {MOST_STATED:,} elementary statements. Use a graph and `markov`."
            )
    for fact in facts:
        for claim in _elementary(fact, index):
            first = stated.setdefault(claim, fact)
            if first.independent != fact.independent:
                fact.line.fail(
                    f"{statement_line(claim, names)!r} is stated both ways, here and on line {first.line.number}. "
                    "Remove one of them."
                )
    return stated


def _elementary(fact: StatedFact, index: Mapping[str, int]) -> Iterator[Statement]:
    for name in fact.left + fact.right + fact.given:
        require_known(name, index, fact.line)
    left, right, given = ([index[name] for name in part] for part in (fact.left, fact.right, fact.given))
    for x, y in product(left, right):
        for more in subsets([v for v in left + right if v not in (x, y)]):
            yield statement(x, y, [*given, *more])
