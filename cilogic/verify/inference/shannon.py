"""Proofs by Shannon's inequalities: identities between mutual informations, none of which is negative (Yeung, 1997).

A linear program finds the weights. They count only once they are fractions and the identity holds exactly.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.facts import Key, all_statements, key_of
from cilogic.verify.inference.triples import Triple

Weights = dict[Triple, Fraction]
DENOMINATORS = (10**2, 10**4, 10**6)
"""Bounds on the weights' denominators, tried in turn, since a small one rounds away the solver's error."""


@cache
def elementary_triples(size: int) -> list[Triple]:
    return [Triple.of(key_of(claim)) for claim in all_statements(range(size))]


def identity_for(claim: Triple, premises: Sequence[Triple], size: int, clock: Clock) -> Weights | None:
    """Write the claim's information as a sum in which only premises have a positive weight. It is then 0 if they are.

    >>> identity_for(Triple(1, 6, 0), [Triple(1, 2, 4), Triple(1, 4, 0)], 3, Clock())
    {Triple(left=1, right=2, given=4): Fraction(1, 1), Triple(left=1, right=4, given=0): Fraction(1, 1)}
    """
    return _solved(premises, elementary_triples(size), claim, (), size, clock)


def identity_against(independent: Collection[Key], size: int, clock: Clock) -> Weights | None:
    """Return a sum that is always 0, in which only independencies have a positive weight, and a dependence has one below."""
    premises, terms = sorted(map(Triple.of, independent)), elementary_triples(size)
    return _solved(premises, terms, Triple(0, 0, 0), set(terms) - set(premises), size, clock)


def _solved(
    plus: Sequence[Triple], minus: Sequence[Triple], total: Triple, needed: Collection[Triple], size: int, clock: Clock
) -> Weights | None:
    """There is a row for each set's entropy. The empty set has none, so its row asks for weight on what is `needed`."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    terms, signs = [*plus, *minus], np.repeat([1, -1], [len(plus), len(minus)])
    left, right, given = np.array(terms).reshape(-1, 3).T
    rows = np.concatenate([left | given, right | given, left | right | given, given, 0 * given])
    values = np.concatenate([signs, signs, -signs, -signs * (given > 0), [term in needed for term in terms]])
    matrix = coo_array((values, (rows, np.tile(np.arange(len(terms)), 5))), (1 << size, len(terms)))
    wanted = np.zeros(1 << size)
    for members, sign in total.entropies():
        wanted[members] += sign
    wanted[0] = bool(needed)
    if not plus or not wanted.any():
        return None
    clock.tick("solving a linear program")
    # A premise costs more than another term, so that few are used.
    found = linprog(2 + signs, A_eq=matrix, b_eq=wanted, options={"time_limit": min(clock.remaining, 1e9)})
    clock.check()
    if not found.success:
        return None
    used = np.flatnonzero(found.x > 1e-9).tolist()
    for most in DENOMINATORS:
        exact = {terms[at]: int(signs[at]) * Fraction(found.x[at]).limit_denominator(most) for at in used}
        exact = {term: weight for term, weight in exact.items() if weight}
        if adds_up(exact, total) and (not needed or any(term in needed for term in exact)):
            return exact
    return None


def adds_up(weights: Weights, total: Triple) -> bool:
    """Return whether the identity holds, set by set, in exact arithmetic."""
    sums: dict[int, Fraction] = {}
    for term, weight in (*weights.items(), (total, Fraction(-1))):
        for members, sign in term.entropies():
            sums[members] = sums.get(members, Fraction(0)) + sign * weight
    return not any(value for members, value in sums.items() if members)
