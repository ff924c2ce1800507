"""The value of a formula: on a table of probabilities, with its gradient, and on a Gaussian's covariance."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product as pairs_of
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.effects.identify.formulas.terms import Formula, Probability, Product, Sum

Array = NDArray[Any]
Form = dict[tuple[int, int], Fraction]
"""A symmetric matrix K, less some zeros. It stands for the function exp(−vᵀKv / 2), up to a constant."""


class Value(NamedTuple):
    """Arrays with one axis for each of the formula's variables, of length 1 where the value does not depend on it."""

    numbers: Array
    known: Array
    """False where it needs a probability given something impossible. The number there is 0."""
    gradient: Callable[[Array], Array]
    """From a weight for each number, the derivative of their weighted sum by each joint probability."""


def outcome_means(formula: Formula, joint: Array, amounts: Array, clock: Clock) -> Value:
    """Return the outcome's mean when the cause is set, along the cause's axis. `joint` holds floats or fractions.

    Zero times an unknown term is zero. That is sound, since every term lies between 0 and 1 in the positive models
    nearby, where the formula holds. Spare variables are averaged over the values at which the formula is known.
    """

    def axes(variables: int) -> tuple[int, ...]:
        return tuple(axis for axis, v in enumerate(formula.variables) if variables >> v & 1)

    def margin(variables: int) -> Value:
        numbers = joint.sum(axes(~variables), keepdims=True)
        return Value(numbers, np.ones(numbers.shape, np.bool_), lambda weights: weights)

    def value(product: Product) -> Value:
        terms = []
        for term in clock.watched(product):
            if isinstance(term, Probability):
                terms.append(_divided(margin(term.free), margin(term.given)))
            elif isinstance(term, Sum):
                terms.append(_summed(value(term.body), axes(term.over)))
            else:
                terms.append(_divided(value(term.above), value(term.below)))
        return reduce(_times, terms) if terms else _constant(np.ones((1,) * joint.ndim, joint.dtype))

    outcome, spare = axes(1 << formula.outcome), axes(formula.spare)
    amounts = amounts.reshape([-1 if axis in outcome else 1 for axis in range(joint.ndim)])
    means = _summed(_times(value(formula.product), _constant(amounts)), outcome)
    weights = _constant(margin(formula.spare).numbers * means.known * np.ones_like(margin(1 << formula.cause).numbers))
    return _divided(_summed(_times(means, weights), spare), _summed(weights, spare))


def _constant(numbers: Array) -> Value:
    return Value(numbers, np.ones(numbers.shape, np.bool_), lambda _: np.zeros(()))


def _passed(weights: Array, to: Value) -> Array:
    """Apply the chain rule to an operand that was broadcast."""
    spread = tuple(axis for axis, size in enumerate(to.numbers.shape) if size == 1)
    return to.gradient(weights.sum(spread, keepdims=True))


def _times(a: Value, b: Value) -> Value:
    known = a.known & b.known | a.known & (a.numbers == 0) | b.known & (b.numbers == 0)
    return Value(a.numbers * b.numbers, known, lambda w: _passed(w * b.numbers, a) + _passed(w * a.numbers, b))


def _divided(a: Value, b: Value) -> Value:
    known = a.known & (b.numbers != 0)
    inverse = known / (b.numbers + ~known)
    numbers = a.numbers * inverse
    return Value(numbers, known, lambda w: _passed(w * inverse, a) - _passed(w * numbers * inverse, b))


def _summed(a: Value, axes: tuple[int, ...]) -> Value:
    known = np.asarray(a.known.all(axes, keepdims=True))
    numbers = a.numbers.sum(axes, keepdims=True) * known
    return Value(numbers, known, lambda w: a.gradient(np.broadcast_to(w * known, a.numbers.shape)))


def gaussian_slope(formula: Formula, covariance: Sequence[Sequence[Fraction]], clock: Clock) -> Fraction:
    """Return the effect in a Gaussian, from the covariance of the formula's variables.

    Each term is a Gaussian kernel, so a product adds forms and an integral is a Schur complement.
    It raises `ZeroDivisionError` if some variables of a term determine another, so that it has no density.
    """
    place = formula.variables.index

    def margin(variables: int) -> Form:
        # The Schur complement of Σ in [[Σ, I], [I, 0]] is −Σ⁻¹. The rows of Σ are numbered ~v.
        members = members_of(variables)
        form = {(~a, ~b): covariance[place(a)][place(b)] for a, b in pairs_of(members, repeat=2)}
        form |= {pair: Fraction(1) for v in members for pair in ((v, ~v), (~v, v))}
        return _added({}, reduce(_integrated, clock.watched(~v for v in members), form), -1)

    def form_of(product: Product) -> Form:
        form: Form = {}
        for term in product:
            if isinstance(term, Probability):
                form = _added(_added(form, margin(term.free)), margin(term.given), -1)
            elif isinstance(term, Sum):
                form = _added(form, reduce(_integrated, clock.watched(members_of(term.over)), form_of(term.body)))
            else:
                form = _added(_added(form, form_of(term.above)), form_of(term.below), -1)
        return form

    form = form_of(formula.product)
    return -form.get((formula.outcome, formula.cause), Fraction(0)) / form[formula.outcome, formula.outcome]


def _added(form: Form, other: Form, sign: int = 1) -> Form:
    total = defaultdict(Fraction, form)
    for pair, entry in other.items():
        total[pair] += sign * entry
    return total


def _integrated(form: Form, v: int) -> Form:
    row, inverse = {b: entry for (a, b), entry in form.items() if a == v and b != v and entry}, 1 / form[v, v]
    rest = {pair: entry for pair, entry in form.items() if v not in pair}
    return _added(rest, {(a, b): row[a] * row[b] * inverse for a, b in pairs_of(row, repeat=2)}, -1)
