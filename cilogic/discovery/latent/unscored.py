"""The DAG that `--latent` starts from, under a test that has no score."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.facts import statement
from cilogic.discovery.lons.stages import stages
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Evidence, Search, Solution
from cilogic.graphs.marked import Dag
from cilogic.sources.data import DataSource
from cilogic.sources.knowledge import Knowledge, breaches


def tested_dags(problem: Problem, data: DataSource, clock: Clock) -> Iterator[Solution]:
    """Yield Me-LoNS's repaired DAG, and then that with one more arrow for as long as the data reject it.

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
