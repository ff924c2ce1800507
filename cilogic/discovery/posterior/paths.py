"""Knowledge of paths in the draws: ancestors, and an expert's facts. No one variable's parents can settle those."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.scores.base import Score
from cilogic.discovery.sparsest.paths import barred_paths, extended, unshown_facts
from cilogic.graphs.marked import Dag, Edge, undirected
from cilogic.graphs.walks import ANCESTORS, DESCENDANTS, reach
from cilogic.numeric.covariance import Floats
from cilogic.sources.knowledge import Knowledge, breaches

FEWEST_OBEYING = 0.1
"""If a smaller share of the draws obeys, the data are against the knowledge, and those few are too few to count."""
MOST_CHANGES = 30
"""To one draw. One that needs more is going round in circles between two rules."""
MOST_TRIED = 50
"""Of the arrows that would complete a path, so many are scored."""


def order_limits(best: Dag, fixed: Iterable[Edge], knowledge: Knowledge) -> tuple[Dag, list[int]]:
    """Return the pairs whose order is settled, and an order of the best DAG that keeps to them.

    There is no path from a to b just when the DAG has an order that puts b first.
    """
    limits, whole = [*fixed, *knowledge.required_paths], best
    for a, b in knowledge.forbidden_paths:
        # Where b may not lead to a either, putting b first would settle the other variables' arrows for no reason.
        if (b, a) not in knowledge.forbidden_paths and (wider := extended(whole, b, a)):
            limits, whole = [*limits, (b, a)], wider
    return Dag(best.size, limits), whole.order


def obeying(
    dags: Sequence[Dag],
    best: Dag,
    score: Score,
    prices: Floats,
    knowledge: Knowledge,
    rng: np.random.Generator,
    clock: Clock,
) -> list[Dag]:
    """Return the draws that obey, which is exact. If they are few, change each of the others until it does."""
    unmet = unshown_facts(best, knowledge)
    knowledge = replace(knowledge, facts={claim: said for claim, said in knowledge.facts.items() if claim not in unmet})
    if not (knowledge.ancestries or knowledge.facts):
        return list(dags)

    @cache
    def obeys(dag: Dag) -> bool:
        return not (breaches(dag, knowledge) or unshown_facts(dag, knowledge))

    cost = cache(score.unpriced)

    def pick(dag: Dag, arrows: list[Edge]) -> Edge:
        """Draw an arrow to add or drop, by the weight of the DAG that results."""
        losses = []
        for a, b in clock.watched(arrows):
            parents = frozenset(dag.parents[b])
            losses.append(cost(b, parents ^ {a}) - cost(b, parents) + prices[b, a] * (-1 if a in parents else 1))
        return arrows[int((rng.gumbel(size=len(arrows)) - np.array(losses) / 2).argmax())]

    def mended(dag: Dag) -> Dag | None:
        for _ in clock.watched(range(MOST_CHANGES)):
            if obeys(dag):
                return dag
            arrows = _changes(dag, best, prices, knowledge, rng)
            if not arrows:
                break
            dag = Dag(dag.size, dag.arrows ^ {pick(dag, arrows)})
        return None

    kept = list(filter(obeys, clock.watched(dags)))
    return kept if len(kept) >= FEWEST_OBEYING * len(dags) else [dag for dag in map(mended, dags) if dag]


def _changes(dag: Dag, best: Dag, prices: Floats, knowledge: Knowledge, rng: np.random.Generator) -> list[Edge]:
    """Return the arrows of which dropping or adding any one would cut a barred path, or complete a missing one."""
    if path := next(filter(None, barred_paths(dag, knowledge)), None):
        steps = {step if step in dag.arrows else step[::-1] for step in path}
        return sorted(arrow for arrow in steps if undirected(*arrow) not in knowledge.required_edges)
    missing = [(a, b) for a, b in knowledge.required_paths if b not in reach(dag, a, DESCENDANTS)]
    if missing:
        pairs = set(product(reach(dag, missing[0][0], DESCENDANTS), reach(dag, missing[0][1], ANCESTORS)))
    else:
        pairs = {pair for x, y, _ in unshown_facts(dag, knowledge)[:1] for pair in ((x, y), (y, x))}

    def addable(arrows: Iterable[Edge]) -> list[Edge]:
        return sorted((a, b) for a, b in arrows if prices[b, a] < np.inf and not dag.ancestors[a] >> b & 1)

    arrows = addable(pairs) or addable(best.arrows - dag.arrows)
    return [arrows[place] for place in rng.permutation(len(arrows))[:MOST_TRIED]]
