"""The search for a MAG on data."""

from collections.abc import Iterator

import numpy as np

from cilogic.core.clock import Clock
from cilogic.discovery.latent.obeying import Rules, without_barred_paths
from cilogic.discovery.latent.pruning import thinner_mags
from cilogic.discovery.latent.scored import better_mags
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Search
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.graphs.pags import mag_in, pag_of


def improving_mags(problem: Problem, dag: Dag, clock: Clock) -> Iterator[tuple[Mag, Search]]:
    """Yield ever better MAGs that obey the knowledge, starting from the sparsest DAG. The last is the answer.

    At a time limit it first yields its best so far. If it finds no MAG that obeys, it yields nothing.
    """
    start = without_barred_paths(dag, problem.knowledge, clock)
    rules = Rules(problem.knowledge, start)
    if not rules.allow(Mag(start.size, start.arrows)):
        return
    if problem.score_type and problem.score_type.is_gaussian:
        score = problem.score(np.random.default_rng(problem.seed), clock)
        for mag, total in better_mags(score, start, rules, problem.seed, clock):
            # Equivalent MAGs fit alike, so the answer claims no hidden cause that it can do without.
            plain = mag_in(mag.size, pag_of(mag))
            yield plain if plain and rules.allow(plain) else mag, Search(False, total, score.edge_cost)
    else:
        yield from ((mag, Search(False)) for mag in thinner_mags(problem.source, dag, start, rules, clock))
