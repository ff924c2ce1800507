"""Knowledge about paths, which no price can say: ancestors, and an expert's facts. It is met by changing prices."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement
from cilogic.discovery.rules import ArrowEncoding
from cilogic.graphs.marked import Dag, Edge, undirected
from cilogic.graphs.walks import DESCENDANTS, OPEN, is_separated, reach, walk
from cilogic.numeric.covariance import Floats
from cilogic.solve.cnf import Cnf
from cilogic.solve.queries import first_solution
from cilogic.sources.knowledge import Knowledge, breaches


def require_paths(dag: Dag, prices: Floats, knowledge: Knowledge, required: float, clock: Clock) -> bool:
    """Require arrows that meet every rule at once, near those of `dag`. Return whether any DAG obeys the rules.

    Forbidding other arrows can then never break a rule.
    """
    ends = sorted({v for path in knowledge.required_paths for v in path})
    old = list(dict.fromkeys([*knowledge.required_edges, *dag.edges]))
    # A path seldom needs a new edge that touches no end, so all pairs come only as a second try.
    for touched in (ends, range(dag.size)):
        new = {undirected(a, b) for a, b in product(touched, range(dag.size)) if a != b}.difference(old)
        edges = sorted(new, key=lambda edge: (sum(v in ends for v in edge), edge)) + old
        cnf = Cnf()
        literal = cnf.group([arrow for edge in edges for arrow in (edge, edge[::-1])], str)
        encoding = ArrowEncoding(cnf, literal, knowledge, "sat", clock)
        unwanted = sorted(
            (arrow for arrow in literal if arrow not in dag.arrows), key=lambda a: prices[a[::-1]] < np.inf
        )
        solution = first_solution(encoding.solver, encoding.not_all(unwanted), list(encoding.rules))
        if solution is not None:
            found = Dag(dag.size, encoding.arrows(solution))
            steps = [step for a, b in knowledge.required_paths for step in walk(found, a, b, DESCENDANTS)]
            for a, b in steps + [arrow for arrow in found.arrows if undirected(*arrow) in knowledge.required_edges]:
                prices[b, a], prices[a, b] = required, np.inf
            return True
    return False


def with_required(dag: Dag, prices: Floats) -> Dag:
    """Put in the required arrows that a limit on parents kept out, and drop those that would then close a cycle."""
    whole = _required(prices)
    if whole.arrows <= dag.arrows:
        return dag
    for arrow in sorted(dag.arrows):
        whole = extended(whole, *arrow) or whole
    return whole


def _required(prices: Floats) -> Dag:
    return Dag(len(prices), ((a, b) for b, a in np.argwhere(prices < 0).tolist()))


def extended(dag: Dag, a: int, b: int) -> Dag | None:
    """Return the DAG with the arrow a → b, unless that closes a cycle."""
    return None if a in reach(dag, b, DESCENDANTS) else Dag(dag.size, dag.arrows | {(a, b)})


def mend(dag: Dag, prices: Floats, knowledge: Knowledge, required: float, loss: Callable[[int, int], float]) -> bool:
    """Forbid the weakest arrow on each path that may not be, and join each pair that must be. Return whether any did.

    The required arrows alone obey the rules, before and after.
    """

    def least_loss_first(arrows: Iterable[Edge]) -> list[Edge]:
        return sorted((arrow for arrow in arrows if 0 < prices[arrow[::-1]] < np.inf), key=lambda a: round(loss(*a), 6))

    before = prices.copy()
    for path in barred_paths(dag, knowledge):
        arrows = [step if step in dag.arrows else step[::-1] for step in path]
        if all(prices[b, a] < np.inf for a, b in arrows) and (free := least_loss_first(arrows)):
            prices[free[0][::-1]] = np.inf
    for (x, y, given), independent in knowledge.answers.items():
        if not independent and is_separated(dag, x, y, given):
            for a, b in least_loss_first([(x, y), (y, x)]):
                wider = extended(_required(prices), a, b)
                if wider and not breaches(wider, knowledge):
                    prices[b, a], prices[a, b] = required, np.inf
    return not np.array_equal(prices, before)


def barred_paths(dag: Dag, knowledge: Knowledge) -> Iterator[list[Edge]]:
    """Yield for each forbidden path and stated independence the steps of a walk against it, or none."""
    yield from (walk(dag, a, b, DESCENDANTS) for a, b in knowledge.forbidden_paths)
    yield from (walk(dag, x, y, OPEN, given) for (x, y, given), answer in knowledge.answers.items() if answer)


def unshown_facts(dag: Dag, knowledge: Knowledge) -> list[Statement]:
    return sorted(claim for claim, answer in knowledge.answers.items() if is_separated(dag, *claim) != answer)
