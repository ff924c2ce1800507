"""Arithmetic on weights, which are numbers or polynomials in the parameters, that cannot run away."""

import ast
from fractions import Fraction

from cilogic.formats.models.distributions.exact_numbers import Number, bounded, calculate
from cilogic.formats.tokens import Line
from cilogic.sources.distributions.polynomials import Polynomial, Weight, polynomial

MOST_DEGREE, MOST_TERMS = 4, 10
"""A minor multiplies many weights together, so each must be small."""


def combine(operation: ast.operator, a: Weight, b: Weight, line: Line) -> Weight:
    if not isinstance(a, int | Fraction):
        return _bounded(_symbolic(operation, a, b, line), line)
    if not isinstance(b, int | Fraction):
        return _bounded(_symbolic(operation, polynomial(a, b.context()), b, line), line)
    return calculate(operation, a, b, line)


def _symbolic(operation: ast.operator, a: Polynomial, b: Weight, line: Line) -> Polynomial:
    match operation:
        case ast.Add():
            return a + polynomial(b, a.context())
        case ast.Sub():
            return a - polynomial(b, a.context())
        case ast.Mult():
            return a * polynomial(b, a.context())
        case ast.Div() if isinstance(b, int | Fraction):
            return a * polynomial(calculate(operation, 1, b, line), a.context())
        case ast.Pow() if isinstance(b, int) and 0 <= b <= MOST_DEGREE:
            return a**b
    return line.fail(
        f"{line.text[:60]!r} has a weight that is not a polynomial of degree {MOST_DEGREE} or less. With parameters, "
        f"use + - *, division by a number, and ** with an exponent from 0 to {MOST_DEGREE}."
    )


def _bounded(weight: Polynomial, line: Line) -> Weight:
    """Return a weight that is within the limits, as a number if its parameters cancel."""
    if weight.total_degree() > MOST_DEGREE or len(weight) > MOST_TERMS:
        line.fail(
            f"{line.text[:60]!r} has a weight past the limit of degree {MOST_DEGREE} or {MOST_TERMS} terms. "
            "Give the weight a parameter of its own."
        )
    numbers: list[Number] = [bounded(Fraction(int(term.p), int(term.q)), line) for term in weight.coeffs()]
    return sum(numbers) if weight.is_constant() else weight
