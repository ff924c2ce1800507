"""Equations with `normal` noise, as a Gaussian distribution."""

import ast
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, NoReturn, cast

from cilogic.formats.models.distributions.equation_syntax import Equation, arguments
from cilogic.formats.models.distributions.exact_numbers import Number, bounded, calculate
from cilogic.formats.tokens import Line
from cilogic.sources.distributions.gaussian import GaussianDistribution, LinearEquation
from cilogic.sources.distributions.parametric import ParametricEquation, ParametricGaussian
from cilogic.sources.distributions.polynomials import Polynomial, Weight, polynomial, ring

MOST_COVARIANCE_DIGITS = 10_000
"""Every statement multiplies such numbers, many times over."""
MOST_DEGREE, MOST_TERMS = 4, 10
"""A minor multiplies many weights together, so each must be small."""


class _Form(NamedTuple):
    """A constant, plus weighted variables, plus noise of some variance."""

    constant: Weight
    weights: dict[str, Weight]
    variance: Number = 0

    @property
    def random(self) -> bool:
        return bool(self.weights or self.variance)


def gaussian_distribution(equations: Sequence[Equation], names: Sequence[str]) -> GaussianDistribution:
    index = {name: v for v, name in enumerate(names)}
    digits: dict[str, float] = {}
    linear = []
    for equation in equations:
        form = _form(equation, equation.body)
        mean, numbers = cast(Number, form.constant), cast(dict[str, Number], form.weights)
        # Weights multiply along a path, so a covariance can be far longer than any number in the file.
        paths = (digits[parent] + 2 * _digits(weight) for parent, weight in numbers.items())
        digits[equation.name] = max([_digits(form.variance), *paths])
        if digits[equation.name] > MOST_COVARIANCE_DIGITS:
            equation.line.fail(
                f"the variance of {equation.name!r} passes the limit of {MOST_COVARIANCE_DIGITS:,} digits. "
                "Use simpler weights."
            )
        weights = {index[parent]: Fraction(weight) for parent, weight in numbers.items()}
        linear.append(LinearEquation(index[equation.name], weights, Fraction(mean), Fraction(form.variance)))
    return GaussianDistribution(names, linear)


def parametric_distribution(
    equations: Mapping[str, Equation], names: Sequence[str], place: str, observed: int, selected: Sequence[int]
) -> ParametricGaussian:
    linear = {}
    for name, equation in equations.items():
        form = _form(equation, equation.body)
        if not form.variance:
            equation.line.fail(
                f"{name!r} has no noise of its own, which a model with parameters needs. Add `normal()`."
            )
        weights = {names.index(parent): weight for parent, weight in form.weights.items()}
        linear[name] = ParametricEquation(weights, Fraction(form.variance))
    parameters = equations[names[0]].parameters
    return ParametricGaussian(names[:observed], parameters, [linear[name] for name in names], place, selected)


def _digits(number: Number) -> float:
    return math.log10(max(abs(number.numerator), number.denominator))


def _form(equation: Equation, node: ast.expr) -> _Form:
    match node:
        case ast.Constant() if isinstance(number := equation.literals[node], int | Fraction):
            return _Form(number, {})
        case ast.Name(id=name) if name in equation.parameters:
            return _Form(ring(len(equation.parameters)).gen(equation.parameters.index(name)), {})
        case ast.Name(id=name):
            return _Form(0, {name: 1})
        case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign, operand=operand):
            return _scaled(equation, _form(equation, operand), -1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, right=right):
            return _combined(equation, node, _form(equation, left), _form(equation, right))
        case ast.Call():
            given = {name: _form(equation, argument) for name, argument in arguments(node).items()}
            variance = given.get("variance", _Form(1, {}))
            if not isinstance(variance.constant, int | Fraction):
                _refuse_variance(equation)
            if variance.random or variance.constant < 0:
                equation.refuse(node, "has a variance that is negative or random. Use a number that is 0 or more.")
            return _sum(equation, given.get("mean", _Form(0, {})), _Form(0, {}, variance.constant))
    return _refuse_nonlinear(equation, node)


def _combined(equation: Equation, node: ast.BinOp, a: _Form, b: _Form) -> _Form:
    if not a.random and not b.random:
        return _Form(_calculate(node.op, a.constant, b.constant, equation.line), {})
    match node.op:
        case ast.Add():
            return _sum(equation, a, b)
        case ast.Sub():
            return _sum(equation, a, _scaled(equation, b, -1))
        case ast.Mult() if not (a.random and b.random):
            return _scaled(equation, a, b.constant) if a.random else _scaled(equation, b, a.constant)
        case ast.Div() if not b.random:
            return _scaled(equation, a, _calculate(node.op, 1, b.constant, equation.line))
    return _refuse_nonlinear(equation, node)


def _sum(equation: Equation, a: _Form, b: _Form) -> _Form:
    line = equation.line
    added = {name: _calculate(ast.Add(), a.weights.get(name, 0), weight, line) for name, weight in b.weights.items()}
    return _Form(
        _calculate(ast.Add(), a.constant, b.constant, line), a.weights | added, bounded(a.variance + b.variance, line)
    )


def _scaled(equation: Equation, form: _Form, factor: Weight) -> _Form:
    line = equation.line
    weights = {name: _calculate(ast.Mult(), weight, factor, line) for name, weight in form.weights.items()}
    scaled = _Form(_calculate(ast.Mult(), form.constant, factor, line), weights)
    if isinstance(factor, int | Fraction):
        return scaled._replace(variance=bounded(form.variance * factor * factor, line))
    return _refuse_variance(equation) if form.variance else scaled


def _refuse_variance(equation: Equation) -> NoReturn:
    equation.line.fail(
        f"the noise of {equation.name!r} depends on a parameter. Parameters are for weights, as in `a*X + normal()`; "
        "give the variance a number."
    )


def _refuse_nonlinear(equation: Equation, node: ast.expr) -> NoReturn:
    equation.refuse(
        node,
        "is not linear, so the model would not be Gaussian. Add up numbers times variables, as in "
        "`2*X - Y/3 + normal()`, or use `bernoulli` and `choice` throughout.",
    )


def _calculate(operation: ast.operator, a: Weight, b: Weight, line: Line) -> Weight:
    """Calculate with numbers or with polynomials in the parameters."""
    if not isinstance(a, int | Fraction):
        return _bounded_weight(_symbolic(operation, a, b, line), line)
    if not isinstance(b, int | Fraction):
        return _bounded_weight(_symbolic(operation, polynomial(a, b.context()), b, line), line)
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


def _bounded_weight(weight: Polynomial, line: Line) -> Weight:
    """Return a weight that is within the limits, as a number if its parameters cancel."""
    if weight.total_degree() > MOST_DEGREE or len(weight) > MOST_TERMS:
        line.fail(
            f"{line.text[:60]!r} has a weight past the limit of degree {MOST_DEGREE} or {MOST_TERMS} terms. "
            "Give the weight a parameter of its own."
        )
    numbers: list[Number] = [bounded(Fraction(int(term.p), int(term.q)), line) for term in weight.coeffs()]
    return sum(numbers) if weight.is_constant() else weight
