"""Rational numbers as a model file writes them, and arithmetic on them that cannot run away."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from cilogic.formats.tokens import Line

Number: TypeAlias = int | Fraction

MOST_DIGITS = 1000
"""Far more than a model needs, and few enough that exact arithmetic stays quick."""
_TOO_LARGE = 10**MOST_DIGITS
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE](?P<exponent>[+-]?[0-9]+))?")
_OPERATIONS: dict[type[ast.operator], Callable[[Any, Any], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


def decimal(text: str, line: Line) -> Number | None:
    """Read a decimal from its digits, so that 0.1 is 1/10. Return None if the text is not one."""
    if len(text) > 2 * MOST_DIGITS and text[:MOST_DIGITS].lstrip("+-").replace(".", "").isdigit():
        _refuse_size(line)
    match = _DECIMAL.fullmatch(text)
    if not match:
        return None
    if len(text) > 2 * MOST_DIGITS or abs(int(match["exponent"] or 0)) > 2 * MOST_DIGITS:
        _refuse_size(line)
    return bounded(int(text) if text.isdigit() else Fraction(text), line)


def bounded(number: Number, line: Line) -> Number:
    """Return a number that is within the limit, as an `int` if it is whole."""
    if abs(number.numerator) >= _TOO_LARGE or number.denominator >= _TOO_LARGE:
        _refuse_size(line)
    return number.numerator if number.denominator == 1 else number


def calculate(operation: ast.operator, a: Number, b: Number, line: Line) -> Number:
    try:
        if isinstance(operation, ast.Pow):
            return _power(a, b, line)
        if isinstance(operation, ast.BitXor):
            if a not in (0, 1) or b not in (0, 1):
                line.fail(f"`^` is the xor of 0/1 values, and here it has {a} and {b}. For a power, write `**`.")
            return int(a != b)
        return bounded(_OPERATIONS[type(operation)](a, b), line)
    except ZeroDivisionError:
        line.fail(f"{line.text[:60]!r} divides by zero. Change the divisor, or guard it: `A / B if B else 0`.")


def _power(base: Number, exponent: Number, line: Line) -> Number:
    if exponent.denominator != 1:
        line.fail(f"the exponent {exponent} is not whole, so the power may not be rational. Use a whole number.")
    bits = max(abs(base.numerator), base.denominator).bit_length() - 1
    if bits * abs(exponent.numerator) > _TOO_LARGE.bit_length():
        _refuse_size(line)
    return bounded(Fraction(base) ** exponent.numerator, line)


def _refuse_size(line: Line) -> NoReturn:
    line.fail(f"{line.text[:60]!r} needs a number past the limit of {MOST_DIGITS:,} digits. Use simpler numbers.")
