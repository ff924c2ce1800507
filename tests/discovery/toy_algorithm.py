"""An algorithm as a stranger would add it: this file, and one line in the registry."""

from functools import partial
from itertools import combinations

from cilogic.core.facts import statement
from cilogic.discovery.algorithm import Algorithm
from cilogic.discovery.solution import Search, Solution
from cilogic.graphs.marked import Dag


class ByName(Algorithm):
    """Takes the names' order for the causal order, and joins each pair that the other earlier variables leave dependent."""

    title = "Name order"

    def stages(self, problem, clock):
        claims = [statement(u, v, set(range(v)) - {u}) for u, v in combinations(range(problem.size), 2)]
        arrows = [fact.statement[:2] for fact in problem.source.facts(claims, clock) if not fact.independent]
        yield Solution.best(problem, partial(iter, [Dag(problem.size, arrows)]), Search(optimal=False), clock)
