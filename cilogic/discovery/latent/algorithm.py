"""The sparsest MAG, which allows hidden causes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cilogic.classes.mag_class import MagClass
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, option
from cilogic.core.facts import all_statements
from cilogic.discovery.explanation import PairReasons, separations
from cilogic.discovery.latent.data import improving_mags
from cilogic.discovery.latent.exact import MOST_VARIABLES, SparsestMags
from cilogic.discovery.latent.unscored import tested_dags
from cilogic.discovery.problem import Problem, Scope
from cilogic.discovery.solution import Evidence, Reasons, Search, Solution
from cilogic.discovery.sparsest.algorithm import WEAK_EDGE, WORDING, SparsestDag, by_score
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, Edge, adjacency, undirected
from cilogic.graphs.pags import pag_of
from cilogic.sources.data import DataSource
from cilogic.sources.knowledge import breaches
from cilogic.sources.partial import closed


class SparsestMag(SparsestDag):
    title = "Sparsest MAG"
    wording = WORDING._replace(
        if_rejected=f"{WEAK_EDGE}, a hidden cause of many variables, selection, feedback, or curved dependence.",
        basis="a search, with {test}",
    )
    needs_score = checked = False

    def stages(self, problem: Problem, clock: Clock) -> Iterator[Solution]:
        if problem.data:
            yield from _on_data(problem, problem.data, clock)
        else:
            yield _on_facts(problem, clock)

    def scope(self, problem: Problem, asked: Scope | None, place: str) -> Scope:
        if problem.data:
            return super().scope(problem, asked, place)
        latent = option("latent", True)
        if asked == "local":
            raise InputError(
                f"{option('scope', 'local')}: on exact facts, {latent} tries every set. Leave {option('scope')} out."
            )
        if problem.size > MOST_VARIABLES and not _own_mag(problem, Clock()):
            raise InputError(
                f"{latent}: {place} has {problem.size} variables, past the limit of {MOST_VARIABLES} for exact facts. "
                f"Use fewer, a sample of the model, or {option('graph_only', True)} with no selection and no knowledge "
                "against the graph."
            )
        return "all"

    def explain(self, solution: Solution, pair: Edge, clock: Clock) -> PairReasons:
        """Give the pair's own statement, and for each head the separation of a collider that makes it, if one does."""
        mag = solution.member
        if mag is None:
            return PairReasons("conflict", pair)
        around, pairs, quotes = adjacency(mag.edges), [pair], []
        for a, b in sorted(mag.heads & {pair, pair[::-1]}):
            pairs += [undirected(a, c) for c in sorted(around[b] - around[a] - {a}) if (c, b) in mag.heads][:1]
            quotes += solution.problem.knowledge.forbidding(b, a)
        reasons = Reasons((), quotes, separations(solution, pairs, clock))
        return PairReasons("marked" if pair in mag.edges else "absent", pair, reasons)


def _own_mag(problem: Problem, clock: Clock) -> Mag | None:
    """A graph's oracle is faithful to its MAG, so every other Markov class has more edges."""
    mag = problem.source.graph and problem.source.graph.mag
    return mag and MagClass(mag, problem.knowledge, clock).first


def _on_facts(problem: Problem, clock: Clock) -> Solution:
    mag = _own_mag(problem, clock)
    if mag:
        return Solution.best(problem, partial(iter, [mag]), Search(True), clock)
    problem = replace(problem, source=closed(problem.source, clock))
    facts = list(problem.source.facts(list(all_statements(range(problem.size))), clock))
    found = SparsestMags(problem.size, facts, problem.knowledge, clock)
    if found.in_the_way:
        return Solution.against(problem, found.in_the_way)
    return Solution.best(problem, found.classes, Search(all(fact.independent is not None for fact in facts)), clock)


def _on_data(problem: Problem, data: DataSource, clock: Clock) -> Iterator[Solution]:
    """Yield the last MAG of the search, or at a time limit the best so far."""
    last: deque[tuple[Mag, Search]] = deque(maxlen=1)
    try:
        last.extend(_mags(problem, data, clock))
        if not last:
            solution = Solution.against(problem, problem.knowledge.quotes)
        else:
            mag, search = last[0]
            solution = Solution.best(problem, partial(iter, [mag]), search, clock)
    except TimeLimitError:
        if last:
            mag, search = last[0]
            yield Solution(problem, Evidence(search=search), "best_found", member=mag, graph=pag_of(mag))
        raise
    yield solution


def _mags(problem: Problem, data: DataSource, clock: Clock) -> Iterator[tuple[Mag, Search]]:
    """The search starts from the sparsest DAG, which is the best MAG in hand until it has a better one."""
    dag = None
    for start in by_score(problem, clock) if problem.score_type else tested_dags(problem, data, clock):
        dag, search = start.member, start.evidence.search
        if dag and search:
            mag = Mag(dag.size, dag.directed)
            if not breaches(mag, problem.knowledge):
                yield mag, search._replace(optimal=False, loss=None)
    if isinstance(dag, Dag):
        yield from improving_mags(problem, dag, clock)
