"""The best questions and experiments to buy under a cost limit: weighted maximum coverage, by CP-SAT."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import Statement
from cilogic.graphs.marked import Edge
from cilogic.planning.bound.logarithms import ZERO, log_less, log_sum
from cilogic.planning.bound.settled import Settled
from cilogic.planning.bound.workload import Workload
from cilogic.sources.knowledge import Quote

RESOLUTION = 1 << 40
"""The solver's weights are whole numbers, of which the largest is this: 12 digits, with room in 64 bits for their sum."""
Shares = Mapping[frozenset[int], float]
"""The logarithm of the weight of the tests that exactly these candidates settle."""


class Candidate(NamedTuple):
    """A question or an experiment, with the pairs and the single statements that it would settle."""

    cost: Fraction
    pairs: tuple[Edge, ...]
    statements: tuple[Statement, ...]
    quote: Quote


class Purchase(NamedTuple):
    chosen: dict[int, float]
    """Each candidate to buy, with the logarithm of the weight that it adds to those before it."""
    optimal: bool
    settled: Settled
    """What is settled once they are answered."""


def best_purchase(workload: Workload, settled: Settled, candidates: Sequence[Candidate], limit: Fraction) -> Purchase:
    """Return the affordable set that settles the most weight, or the best one found when the clock runs out."""
    shares = _shares(workload, settled, candidates, limit)
    chosen, optimal = _cover(shares, [c.cost for c in candidates], limit, workload.clock) if shares else (set(), True)
    # The solver may spend what is left on candidates that add nothing.
    for index in sorted(chosen, key=lambda index: -candidates[index].cost):
        if all(len(owners & chosen) > 1 for owners in shares if index in owners):
            chosen.remove(index)
    if sum(candidates[index].cost for index in chosen) > limit:
        raise InternalError("the chosen questions cost more than the limit")
    gains = defaultdict(list)
    for owners, weight in shares.items():
        if bought := owners & chosen:
            gains[min(bought)].append(weight)
    answered = [candidates[index] for index in chosen]
    broad = Settled(settled.most, {p: c.quote for c in answered for p in c.pairs} | dict(settled.pairs), {})
    claims = {claim: c.quote for c in answered for claim in c.statements} | dict(settled.statements)
    after = broad._replace(statements={claim: quote for claim, quote in claims.items() if broad.leaves(claim)})
    return Purchase({index: log_sum(gains[index]) for index in sorted(chosen)}, optimal, after)


def _shares(workload: Workload, settled: Settled, candidates: Sequence[Candidate], limit: Fraction) -> Shares:
    by_pair: dict[Edge, set[int]] = defaultdict(set)
    by_claim: dict[Statement, set[int]] = defaultdict(set)
    for index, candidate in enumerate(candidates):
        if candidate.cost <= limit:
            for pair in set(candidate.pairs) - settled.pairs.keys():
                by_pair[pair].add(index)
            for claim in filter(settled.leaves, candidate.statements):
                by_claim[claim].add(index)
    parts, apart = defaultdict(list), defaultdict(list)
    for claim in (*settled.statements, *by_claim):
        weight = workload.weight_of(claim, settled.most)
        apart[claim.x, claim.y].append(weight)
        if claim in by_claim:
            parts[frozenset(by_claim[claim] | by_pair.get((claim.x, claim.y), set()))].append(weight)
    for pair, owners in by_pair.items():
        sets = workload.sets(workload.kind(*pair), settled.most)
        if len(apart[pair]) < sets.tests:
            parts[frozenset(owners)].append(log_less(sets.weight, log_sum(apart[pair])))
    totals = {owners: log_sum(weights) for owners, weights in parts.items()}
    return {owners: total for owners, total in totals.items() if total > ZERO}


def _cover(shares: Shares, costs: Sequence[Fraction], limit: Fraction, clock: Clock) -> tuple[set[int], bool]:
    from ortools.sat.python import cp_model

    from cilogic.solve.cpsat import run_cpsat

    model, top = cp_model.CpModel(), max(shares.values())
    buy = {index: model.new_bool_var("") for index in sorted(frozenset[int]().union(*shares))}
    unit = math.lcm(*(costs[index].denominator for index in buy))
    prices = [int(costs[index] * unit) for index in buy]
    model.add(cp_model.LinearExpr.weighted_sum(list(buy.values()), prices) <= min(int(limit * unit), sum(prices)))
    covered = [model.new_bool_var("") for _ in shares]
    for flag, owners in zip(covered, shares, strict=True):
        model.add_bool_or([~flag, *(buy[index] for index in sorted(owners))])
    values = [max(1, round(RESOLUTION * math.exp(weight - top))) for weight in shares.values()]
    model.maximize(cp_model.LinearExpr.weighted_sum(covered, values))
    engine = cp_model.CpSolver()
    engine.parameters.linearization_level = 2  # The bound comes from the clauses' linear relaxation.
    status = run_cpsat(engine, model, clock)
    if status == cp_model.UNKNOWN:
        return set(), False
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise InternalError(f"CP-SAT ended with the status {engine.status_name(status)}")
    return {index for index, flag in buy.items() if engine.value(flag)}, status == cp_model.OPTIMAL
