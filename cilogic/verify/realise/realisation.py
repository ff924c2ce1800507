"""A distribution with exactly the facts of a structure: the search, the exact check, and the model-file text."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, InternalError
from cilogic.core.facts import Statement, all_statements, key_of, statement_line, statement_of
from cilogic.core.names import counted
from cilogic.graphs.marked import Dag
from cilogic.sources.distributions.gaussian import GaussianDistribution
from cilogic.sources.partial import closed
from cilogic.sources.source import Source
from cilogic.verify.inference.classes import ABSTRACT, GAUSSOID, OVER, ClassName, Over
from cilogic.verify.inference.rules import TITLES, broken_rule
from cilogic.verify.realise.discrete_candidates import (
    Factor,
    Weights,
    gate_factors,
    linear_factors,
    network_factors,
    parity_factors,
    table_factors,
)
from cilogic.verify.realise.discrete_equations import discrete_equations, written_length
from cilogic.verify.realise.gaussian_candidates import MENUS, equations_along, gaussian_candidate
from cilogic.verify.realise.products import product_weights, rows_of, smallest_cover
from cilogic.verify.realise.target import MarkovDag, Target, statements_on
from cilogic.verify.realise.texts import distribution_of, equations_text, fit_equations, table_text

MOST_VARIABLES = 8
"""Every order of the variables is tried, and eight have 40,320."""
MOST_ROWS = 20_000
"""A table is printed whole, and checked in exact arithmetic."""
_ROUNDS = 121
"""So many take a few seconds. Rounds are counted, not seconds, so that every machine gives the same answer."""
_LINEAR_BATCHES = 48
"""Six for each vector space. Small spaces have few structures, so further batches would mostly repeat them."""
_PLAIN_BATCHES = 4
"""The first round has so many of parities and of gates, whose equations are the shortest, and nothing else."""
_SHORT_TABLE = 10
"""A table of so few rows is not worth shrinking, and is easier to read than equations that go by cases."""
_PATIENCE = 4
"""Rounds spent on looking for a smaller table, once there is one, where the names fit no equation."""
_MOST_WORK = 300_000
"""A model file is read in so many steps, and an equation takes less than one for each character and outcome."""
_OTHER_GRAPH = "# These equations give the distribution only. They do not follow the graph.\n"


class Realisation(NamedTuple):
    text: str | None
    """Equations or a table, with no `graph` line. None if no distribution was found."""
    impossible: bool
    """Whether the structure breaks a rule, which `reason` names along with the distributions that obey it."""
    reason: str


def independencies(source: Source, place: str, clock: Clock) -> frozenset[Statement]:
    """Return the statements that hold, of a source that answers every one."""
    facts = list(closed(source, clock).facts(list(all_statements(range(len(source.names)))), clock))
    for fact in facts:
        if fact.independent is None:
            raise InputError(
                f"{place}: `{statement_line(fact.statement, source.names)}` has no answer, and `realise` needs "
                "one for every statement. List the facts in a model file, with `otherwise dependent`."
            )
    return frozenset(fact.statement for fact in facts if fact.independent)


def find_distribution(
    names: Sequence[str],
    independent: frozenset[Statement],
    clock: Clock,
    over: ClassName = "any",
    dag: Dag | None = None,
) -> Realisation:
    """Look for a distribution of the class with just these independencies. The effort is bounded, and not by time.

    Equations follow `dag` if it is Markov to the facts, and else come under a comment which says that they do not.

    >>> print(find_distribution("ABC", frozenset({Statement(0, 2, ())}), Clock()).text)
    A = normal()
    C = normal()
    B = A + C + normal()
    <BLANKLINE>
    """
    clock.check()
    if reason := _obstacle(names, independent, over, clock):
        return Realisation(None, True, reason)
    if len(names) <= MOST_VARIABLES and (found := _search(names, Target(len(names), independent, dag), over, clock)):
        return found
    return Realisation(None, False, "No distribution with these facts was found, which does not mean that none exists.")


def _obstacle(names: Sequence[str], independent: frozenset[Statement], over: ClassName, clock: Clock) -> str | None:
    """Say which rule the structure breaks. Where any distribution would do, those of discrete ones are the known rules."""
    rule = broken_rule(set(map(key_of, independent)), len(names), OVER["discrete" if over in ABSTRACT else over], clock)
    if rule is None:
        return None
    (*first, last), then = ([f"`{statement_line(statement_of(key), names)}`" for key in keys] for keys in rule[1:])
    kind = "" if rule.name == "semigraphoid" else "discrete " if over in ABSTRACT else "such "
    start = f"No {kind}distribution has these facts: by {TITLES[rule.name]}"
    return f"{start}, {', '.join(first)} and {last} imply {' or '.join(then)}."


def _search(names: Sequence[str], target: Target, over: ClassName, clock: Clock) -> Realisation | None:
    # A singular Gaussian may break intersection, and no other axiom of a gaussoid.
    broken = broken_rule(set(map(key_of, target.independent)), target.size, Over("", GAUSSOID[2:]), clock)
    gaussian = over not in ("discrete", "positive") and fit_equations(names) and not broken
    factors: dict[int, Factor] = {}
    cover: list[Factor] | None = None
    patience = 0 if fit_equations(names) else _PATIENCE
    for turn in range(_ROUNDS):
        clock.tick("looking for a distribution", turn, _ROUNDS)
        if gaussian and (text := _equations(names, target, turn, over, clock)):
            return Realisation(text, False, "These linear Gaussian equations have exactly the given facts.")
        if over == "gaussian":
            continue
        grown = turn == 0
        for factor in _fitting_factors(target, turn, clock):
            smaller = factor.dependent not in factors or factor.rows < factors[factor.dependent].rows
            if smaller and (over != "positive" or _is_positive(factor)):
                factors[factor.dependent], grown = factor, True
        better = _shortest_cover(names, factors.values(), target, clock) if grown else None
        if better is not None and rows_of(better) <= (MOST_ROWS if cover is None else rows_of(cover) - 1):
            cover = better
        if cover is not None:
            if rows_of(cover) <= _SHORT_TABLE or patience == 0:
                break
            patience -= 1
    return None if cover is None else _discrete(names, cover, target, clock)


def _shortest_cover(
    names: Sequence[str], factors: Collection[Factor], target: Target, clock: Clock
) -> list[Factor] | None:
    """Return the factors with the shortest equations or, where those will not serve, with the smallest table."""

    @cache
    def length(factor: Factor) -> float:
        clock.check()
        return written_length(factor, target.markov_dags[0])

    if fit_equations(names):
        cover = smallest_cover(factors, target.dependent, clock, length)
        if cover is None or rows_of(cover) <= MOST_ROWS:
            return cover
    return smallest_cover(factors, target.dependent, clock)


def _equations(names: Sequence[str], target: Target, turn: int, over: ClassName, clock: Clock) -> str | None:
    """Try one round's candidates. Equations are easier to read than a table, so the first round has many batches."""
    for batch in range(2 * MENUS) if turn == 0 else [2 * MENUS + turn - 1]:
        equations = gaussian_candidate(target, batch, clock)
        if equations is None:
            continue
        gaussian = GaussianDistribution(names, equations)
        in_class = over in ABSTRACT or all(equation.variance for equation in equations)
        if in_class and _has_facts(gaussian, target, clock):
            if target.own_dag:
                return equations_text(names, equations_along(target.own_dag, gaussian))
            return (_OTHER_GRAPH if target.dag else "") + equations_text(names, equations)
    return None


def _fitting_factors(target: Target, turn: int, clock: Clock) -> Iterator[Factor]:
    """Yield one round's candidates that have all the target's independencies."""
    if not target.dependent:
        return
    for batch in _batches(target, turn):
        clock.check()
        yield from (factor for factor in batch if not factor.dependent & ~target.dependent)


def _batches(target: Target, turn: int) -> Iterator[list[Factor]]:
    if turn == 0:
        for batch in range(_PLAIN_BATCHES):
            yield parity_factors(target.markov_dags[0], batch)
            yield gate_factors(target.markov_dags[0], batch)
        return
    turn -= 1
    for batch in range(4 * turn, min(4 * turn + 4, _LINEAR_BATCHES)):
        yield linear_factors(target.size, batch)
    yield table_factors(target.size, turn)
    yield network_factors(target, turn)


def _has_facts(source: Source, target: Target, clock: Clock) -> bool:
    for claim in statements_on(target.size):
        clock.check()
        if source.independent(claim) != (claim in target.independent):
            return False
    return True


def _is_positive(factor: Factor) -> bool:
    return factor.rows == math.prod(len(set(column)) for column in zip(*factor.weights(), strict=True))


def _discrete(names: Sequence[str], cover: Sequence[Factor], target: Target, clock: Clock) -> Realisation:
    weights = product_weights(cover, target.size)
    if not _has_facts(distribution_of(names, weights), target, clock):
        raise InternalError("the table that was built to realise a structure has other facts")
    markov_dag = target.markov_dags[0]
    lines = discrete_equations(names, cover, markov_dag)
    text = "".join(lines.values())
    table_is_plainer = " if " in text and len(weights) <= _SHORT_TABLE
    if fit_equations(names) and not table_is_plainer and _work(lines, weights, markov_dag) <= _MOST_WORK:
        remark = _OTHER_GRAPH if target.dag and not target.own_dag else ""
        return Realisation(remark + text, False, "These discrete equations have exactly the given facts.")
    reason = f"This table of {counted(len(weights), 'row')} has exactly the given facts."
    return Realisation(table_text(names, weights), False, reason)


def _work(lines: Mapping[int, str], weights: Weights, markov_dag: MarkovDag) -> int:
    """Bound the steps that reading the equations takes."""
    families = {v: (v, *markov_dag.parents[v]) for v in lines}
    return sum(len(line) * len({tuple(row[u] for u in families[v]) for row in weights}) for v, line in lines.items())
