"""A small distribution of the class that keeps the premises and breaks the claim."""

import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain

from cilogic.core.clock import Clock
from cilogic.core.facts import mask_of
from cilogic.graphs.marked import Dag
from cilogic.sources.distributions.gaussian import GaussianDistribution, LinearEquation
from cilogic.verify.implies.graphs import TooManyWalksError, faithful_dag
from cilogic.verify.implies.question import Question, holds_in
from cilogic.verify.implies.tables import (
    copy_factors,
    irreducible_factors,
    network_weights,
    parity_factors,
    sum_weights,
)
from cilogic.verify.inference.classes import ClassName
from cilogic.verify.realise.discrete_candidates import Factor
from cilogic.verify.realise.products import product_weights, rows_of, smallest_cover
from cilogic.verify.realise.realisation import MOST_ROWS
from cilogic.verify.realise.texts import distribution_of, equations_text, fit_equations, table_text

FEW_STATES = 3000
"""Here a DAG is only one way to a counterexample, so the search for it gives up early."""
FEWEST_STATES = 300
"""Enough for a walk through a sparse graph, and so few that a claim which follows loses little time."""
TRIES = 20
"""Random weights seldom cancel, and each try draws them from a wider range."""


def is_plainly_possible(question: Question, over: ClassName, clock: Clock) -> bool:
    """Return whether a few coins, or a DAG that is soon found, have the independencies and the one dependence."""
    return any(_coin_factors(question, over)) or _some_dag(question, clock, FEWEST_STATES) is not None


def _coin_factors(question: Question, over: ClassName) -> Iterator[Factor]:
    if over not in ("gaussian", "dag"):
        yield from parity_factors(question, noisy=over == "positive")
    if over not in ("gaussian", "dag", "positive"):
        yield from copy_factors(question)


def counterexample(question: Question, over: ClassName, clock: Clock) -> str | Dag | None:
    """Return model-file text, or a DAG where the names fit no equation. None means only that none was found."""
    if over == "gaussian":
        dag = _some_dag(question, clock)
        return dag if dag is None or not fit_equations(question.names) else _equations(question, dag)
    size, every = len(question.names), (1 << len(question.dependent)) - 1
    factors = list(_coin_factors(question, over))
    if over != "positive":
        factors += irreducible_factors(question)
    for place, fact in enumerate(question.dependent):
        if not any(factor.dependent >> place & 1 for factor in factors):
            dag = _some_dag(question._replace(dependent=[fact]), clock)
            if dag is None:
                return None
            factors += _networks(question, dag, place, over)
    cover = smallest_cover(factors, every, clock)
    if cover is None or rows_of(cover) > MOST_ROWS:
        return None
    return table_text(question.names, product_weights(cover, size))


def _some_dag(question: Question, clock: Clock, most_states: int = FEW_STATES) -> Dag | None:
    with suppress(TooManyWalksError):
        return faithful_dag(question, most_states, clock)
    return None


def _networks(question: Question, dag: Dag, place: int, over: ClassName) -> Iterator[Factor]:
    """Yield the first table on the DAG in which dependence number `place` does not cancel."""
    small = [] if over == "positive" else [sum_weights(dag)]
    for weights in chain(small, (network_weights(dag, seed) for seed in range(TRIES))):
        answers = holds_in(distribution_of(question.names, weights), question.dependent)
        dependent = mask_of(at for at, holds in enumerate(answers) if not holds)
        if dependent >> place & 1:
            yield Factor(dependent, len(weights), partial(dict, weights))
            return


def _equations(question: Question, dag: Dag) -> str | None:
    rng = random.Random(0)
    for most in range(1, TRIES):
        equations = [
            LinearEquation(v, {u: Fraction(rng.randint(1, most)) for u in sorted(dag.parents[v])}, variance=Fraction(1))
            for v in dag.order
        ]
        if question.is_met_by(GaussianDistribution(question.names, equations)):
            return equations_text(question.names, equations)
    return None
