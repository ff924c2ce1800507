"""From a user's options to a problem, and from that to its solution. Every command that learns comes through here."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.collector import uncollected
from cilogic.core.errors import InputError, option
from cilogic.discovery.algorithm import Algorithm
from cilogic.discovery.options import Learning
from cilogic.discovery.problem import Problem
from cilogic.discovery.registry import ALGORITHMS, algorithm_of, algorithms_for, defaults_for
from cilogic.discovery.solution import Solution
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.source import Source

Given = Mapping[str, object]
"""The options that the user set, by keyword."""

OPTIONAL = ("knowledge", "penalty", "repair", "solver")
"""What an algorithm may leave out of its `takes`."""
FOR_LABELS = ("repair", "solver")
"""What acts only on the labels of triples."""


def pose(source: Source, place: str, knowledge: Knowledge, options: Learning, given: Given) -> Problem:
    """Check the options against the source and the algorithm, and fill in the defaults.

    With no algorithm named, it is the first of the defaults that can use all of the options.
    """
    if options.latent and knowledge.experiments:
        raise InputError(
            f"{knowledge.experiments[0].quote.place}: `intervene` needs a model with no hidden cause, and "
            f"{option('latent', True)} allows them. Leave one of them out."
        )
    names = [options.algorithm] if options.algorithm else defaults_for(options.latent, on_data=not source.exact)
    problems, refusals = [], []
    for name in names:
        try:
            problems.append(_posed(name, source, place, knowledge, options, given))
        except InputError as refusal:
            refusals.append(refusal)
    if not problems:
        raise refusals[0]
    return min(problems, key=lambda problem: len(problem.notes))


def _posed(name: str, source: Source, place: str, knowledge: Knowledge, options: Learning, given: Given) -> Problem:
    algorithms = algorithms_for(options.latent)
    if name not in algorithms:
        raise InputError(
            f"{option('algorithm', name)}: {option('latent', True)} has a search of its own, for the sparsest MAG. "
            "Leave one of them out."
        )
    problem = Problem(
        source,
        name,
        knowledge,
        kind="mag" if options.latent else "dag",
        solver=options.solver or Problem.solver,
        repair=options.repair,
        penalty=float(options.penalty or 1),
        seed=options.seed,
    )
    algorithm = algorithms[name]
    _require_collection(algorithm, problem)
    _require_taken(algorithm, {*given, "knowledge"} if knowledge.constrains_graph else given.keys() - {"knowledge"})
    _require_source(algorithm, problem, place, has_penalty=options.penalty is not None)
    if options.scope and options.scope not in algorithm.scopes:
        raise InputError(
            f"{option('scope', options.scope)}: {algorithm.title} has only the scope {algorithm.scopes[0]}. "
            f"Leave {option('scope')} out, or use another {option('algorithm')}."
        )
    return replace(problem, scope=algorithm.scope(problem, options.scope, place), notes=tuple(_unused(problem, given)))


def _unused(problem: Problem, given: Given) -> Iterator[str]:
    """Yield a note on each of the user's options that the algorithm allows, and that cannot change what it finds."""
    algorithm, data = algorithm_for(problem), problem.data
    by_score = data and algorithm.needs_score
    if given.get("draws") and not by_score:
        yield f"--draws plays no part, since {algorithm.title} gives no probabilities here."
    for keyword in FOR_LABELS:
        if keyword in given and not algorithm.label_rule:
            yield f"--{keyword} plays no part, since {algorithm.title} labels no triples."
    if data and by_score:
        if not data.test.has_p_values:
            yield f"--test {data.test.name} plays no part, since a score chooses the graph."
        elif "alpha" in given:
            yield "--alpha does not change the graph, which a score chooses; --penalty does."


def _require_taken(algorithm: Algorithm, given: Collection[str]) -> None:
    for keyword in OPTIONAL:
        if keyword in given and keyword not in algorithm.takes:
            other = next(name for name, one in ALGORITHMS.items() if keyword in one.takes)
            raise InputError(
                f"{option(keyword)}: {algorithm.title} does not take it. Leave it out, or use "
                f"{option('algorithm', other)}."
            )


def _require_collection(algorithm: Algorithm, problem: Problem) -> None:
    """Refuse a method that would take no account of how the rows were collected."""
    if problem.data is None:
        return
    test = problem.data.test
    collection = test.table.collection
    if collection.lags and problem.latent:
        raise InputError(
            f"{option('latent', True)} cannot be used with {option('lags')}, since a hidden cause may act at any "
            f"earlier step. Leave it out, and test a graph that has hidden causes with `validate`."
        )
    if collection.intervened is None:
        return
    if problem.latent:
        method = option("latent", True)
    elif not algorithm.needs_score:
        method = algorithm.title
    elif not problem.score_type:
        method = option("test", test.name)
    else:
        return
    raise InputError(
        f"{option('intervened')}: {method} cannot use experiments, since pooled rows break its tests. Use "
        f"{option('algorithm', 'sp')} with a test that has a score, or keep only the rows in which nothing was set."
    )


def _require_source(algorithm: Algorithm, problem: Problem, place: str, has_penalty: bool) -> None:
    chosen, data = option("algorithm", problem.algorithm), problem.data
    if ("data" if data else "facts") not in algorithm.sources:
        held, needed = ("data", "exact facts") if data else ("exact facts", "data")
        raise InputError(
            f"{chosen}: {place} holds {held}, and {algorithm.title} needs {needed}. Use another algorithm."
        )
    if has_penalty and not data:
        raise InputError(f"{option('penalty')}: {place} holds exact facts, which put no cost on edges. Leave it out.")
    # A linear score would drop the very edges that such a test was chosen to find.
    if data and not problem.score_type and (algorithm.needs_score or has_penalty):
        raise InputError(
            f"{option('penalty') if has_penalty else chosen} needs a score of whole graphs, and "
            f"{option('test', data.test.name)} has none. Leave it out, or use {option('test', 'rank')}, whose score "
            "follows curves that only rise or only fall."
        )


def algorithm_for(problem: Problem) -> Algorithm:
    return algorithm_of(problem.algorithm, problem.latent)


def learn(problem: Problem, clock: Clock, until: Callable[[Solution], bool] | None = None) -> Solution:
    """Run the stages to their end, or `until` a solution is enough. At a time limit, return the last that was reached."""
    solution = Solution(problem)
    try:
        with nullcontext() if problem.source.exact else uncollected():
            for solution in algorithm_for(problem).stages(problem, clock):
                if until and until(solution):
                    break
    except TimeLimitError as error:
        return replace(solution, interruption=error)
    return solution


def is_oriented(solution: Solution) -> bool:
    """Return whether the graphs that fit are in hand, which is all that counting and listing them need."""
    return solution.graphs is not None
