"""The sparsest MAG, which allows hidden causes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from cilogic.classes.mag_class import MagClass
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.facts import all_statements, statement
from cilogic.discovery.explanation import PairReasons, separations
from cilogic.discovery.latent.data import improving_mags
from cilogic.discovery.latent.exact import MOST_VARIABLES, SparsestMags
from cilogic.discovery.lons.stages import stages
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Evidence, Reasons, Search, Solution
from cilogic.discovery.sparsest.algorithm import WEAK_EDGE, WORDING, SparsestDag, by_score
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, Edge, adjacency, undirected
from cilogic.graphs.pags import pag_of
from cilogic.sources.data import DataSource
from cilogic.sources.knowledge import Knowledge, breaches


class SparsestMag(SparsestDag):
    title = "Sparsest MAG"
    wording = WORDING._replace(
        if_rejected=f"{WEAK_EDGE}, a hidden cause of many variables, selection, feedback, or curved dependence.",
        basis="a search, with {test}",
    )
    needs_score = checked = False
    most_variables = MOST_VARIABLES

    def own_graph(self, problem: Problem, clock: Clock) -> Mag | None:
        mag = problem.source.graph.mag if problem.source.graph else None
        return MagClass(mag, problem.knowledge, clock).first if mag else None

    def on_facts(self, problem: Problem, clock: Clock) -> Solution:
        facts = list(problem.source.facts(list(all_statements(range(problem.size))), clock))
        found = SparsestMags(problem.size, facts, problem.knowledge, clock)
        if found.in_the_way:
            return Solution.against(problem, found.in_the_way)
        return Solution.best(problem, found.classes, Search(all(fact.independent is not None for fact in facts)), clock)

    def on_data(self, problem: Problem, data: DataSource, clock: Clock) -> Iterator[Solution]:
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


def _mags(problem: Problem, data: DataSource, clock: Clock) -> Iterator[tuple[Mag, Search]]:
    """The search starts from the sparsest DAG, which is the best MAG in hand until it has a better one."""
    dag = None
    for start in by_score(problem, clock) if problem.score_type else _tested_dags(problem, data, clock):
        dag, search = start.member, start.evidence.search
        if dag and search:
            mag = Mag(dag.size, dag.directed)
            if not breaches(mag, problem.knowledge):
                yield mag, search._replace(optimal=False, loss=None)
    if isinstance(dag, Dag):
        yield from improving_mags(problem, dag, clock)


def _tested_dags(problem: Problem, data: DataSource, clock: Clock) -> Iterator[Solution]:
    """With no score, yield Me-LoNS's repaired DAG, and then that with one more arrow while the data reject it.

    Like the sparsest DAG, the last covers a hidden cause with extra arrows, which the search for a MAG can then remove.
    """
    *_, by_labels = stages("opening", replace(problem, kind="dag", repair=True), clock)
    dag = by_labels.member
    while isinstance(dag, Dag):
        yield Solution(problem, Evidence(search=Search(False)), "best_found", member=dag)
        dag = _mended(dag, data, problem.knowledge, clock)


def _mended(dag: Dag, data: DataSource, knowledge: Knowledge, clock: Clock) -> Dag | None:
    """Add the arrow whose absence the data reject most, among those that the knowledge allows."""
    scores = np.nan_to_num(data.implied_scores(dag, clock), nan=-1)
    bar = data.stricter(max(1, int(np.count_nonzero(scores >= 0)))).threshold
    for place in np.argsort(-scores, axis=None, kind="stable")[: np.count_nonzero(scores >= bar)].tolist():
        clock.check()
        v, u = divmod(place, dag.size)
        separated = any(independent and {u, v} == {x, y} for (x, y, _), independent in knowledge.answers.items())
        if separated or len(dag.parents[v]) > knowledge.largest_set(dag.size):
            continue
        wider = Dag(dag.size, [*dag.arrows, (u, v)])
        if not breaches(wider, knowledge) and data.test.cautious_score(*statement(u, v, dag.parents[v])) >= bar:
            return wider
    return None
