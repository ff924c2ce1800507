"""The distribution of a discrete expression, once the variables in it have values.

Every noise term is fresh, so the parts of an expression are then independent, and their laws combine pair by pair.
A sum of 60 coins has 61 values, and its 2⁶⁰ tosses are never listed.
"""

import ast
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from cilogic.formats.models.distributions.equation_syntax import Equation, arguments, called
from cilogic.formats.models.distributions.exact_numbers import Number, bounded, calculate
from cilogic.formats.tokens import Line
from cilogic.sources.distributions.discrete import Value

Law: TypeAlias = dict[Value, int]
"""The possible values, with positive weights in proportion to their probabilities."""

MOST_STEPS = 300_000
"""Each is a step of plain Python, so a file is read or refused within seconds."""
MOST_IN_A_TUPLE = 200
"""Tuples of tuples can double in size with each equation."""

_ORDERINGS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class StepLimit:
    """The steps left for one file. They are paid for before they are taken."""

    def __init__(self) -> None:
        self._left = MOST_STEPS

    def spend(self, steps: int, line: Line) -> None:
        self._left -= steps
        if self._left < 0:
            line.fail(
                f"listing the outcomes of {line.text[:60]!r} passes the limit of {MOST_STEPS:,} steps. "
                "Use fewer noise terms, values or parents."
            )


def shown(value: Value) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value))})"
    return repr(value) if isinstance(value, str) else str(value)


def _entries(value: Value) -> int:
    return len(value) + sum(map(_entries, value)) if isinstance(value, tuple) else 0


class Evaluator:
    """Works out one equation for one set of its parents' values. A branch that cannot be taken is not looked at."""

    def __init__(self, equation: Equation, parents: Mapping[str, Value], steps: StepLimit) -> None:
        self.equation, self.line, self.parents, self.steps = equation, equation.line, parents, steps

    def law(self, node: ast.expr) -> Law:
        match node:
            case ast.Name():
                return {self.parents[node.id]: 1}
            case ast.Constant():
                return {self.equation.literals[node]: 1}
            case ast.BinOp():
                return self._apply(
                    lambda a, b: calculate(node.op, self._number(a, node), self._number(b, node), self.line),
                    [self.law(node.left), self.law(node.right)],
                )
            case ast.UnaryOp(op=ast.Not()):
                return self._apply(lambda a: int(not a), [self.law(node.operand)])
            case ast.UnaryOp():
                sign = -1 if isinstance(node.op, ast.USub) else 1
                return self._apply(lambda a: sign * self._number(a, node), [self.law(node.operand)])
            case ast.BoolOp():
                return self._connective(node)
            case ast.IfExp():
                test = self._apply(lambda a: int(bool(a)), [self.law(node.test)])
                return self._mix([(self.law(node.body if a else node.orelse), weight) for a, weight in test.items()])
            case ast.Compare():
                return self._apply(lambda *a: self._chain(node, a), list(map(self.law, [node.left, *node.comparators])))
            case ast.Tuple():
                return self._apply(lambda *a: self._tuple(node, a), list(map(self.law, node.elts)))
            case ast.Subscript():
                return self._apply(lambda a, b: self._entry(node, a, b), [self.law(node.value), self.law(node.slice)])
            case ast.Call():
                (argument,) = arguments(node).values()
                return self._bernoulli(node, argument) if called(node) == "bernoulli" else self._choice(node, argument)
        return self.equation.refuse(node, "has no value. Write a number, a variable or a tuple.")

    def _apply(self, function: Callable[..., Value], laws: Sequence[Law]) -> Law:
        cases = math.prod(map(len, laws))
        if cases == 1:
            return {function(*[value for law in laws for value in law]): 1}
        self.steps.spend(cases * len(laws), self.line)
        law: Law = {}
        for values, weights in zip(product(*laws), product(*(part.values() for part in laws)), strict=True):
            value = function(*values)
            law[value] = law.get(value, 0) + math.prod(weights)
        return self._reduced(law)

    def _mix(self, parts: Sequence[tuple[Law, Number]]) -> Law:
        """Return the law of picking one part, by weight, and drawing from it."""
        if len(parts) == 1:
            return parts[0][0]
        self.steps.spend(sum(len(part) for part, _ in parts), self.line)
        totals = [sum(part.values()) * share.denominator for part, share in parts]
        scale = 1
        for total in totals:
            scale = int(bounded(math.lcm(scale, total), self.line))
        law: Law = {}
        for (part, share), total in zip(parts, totals, strict=True):
            for value, weight in part.items():
                law[value] = law.get(value, 0) + weight * share.numerator * (scale // total)
        return self._reduced(law)

    def _reduced(self, law: Law) -> Law:
        common = math.gcd(*law.values())
        bounded(sum(law.values()) // common, self.line)
        return law if common == 1 else {value: weight // common for value, weight in law.items()}

    def _connective(self, node: ast.BoolOp) -> Law:
        """As in Python, the value is the first operand that settles the matter."""
        settles = isinstance(node.op, ast.Or)
        law = self.law(node.values[0])
        for operand in node.values[1:]:
            settled: list[tuple[Law, Number]] = [({a: 1}, weight) for a, weight in law.items() if bool(a) == settles]
            if len(settled) == len(law):
                break
            rest = sum(weight for a, weight in law.items() if bool(a) != settles)
            law = self._mix([*settled, (self.law(operand), rest)])
        return law

    def _bernoulli(self, node: ast.Call, argument: ast.expr) -> Law:
        parts: list[tuple[Law, Number]] = []
        for value, weight in self.law(argument).items():
            p = self._probability(value, node)
            sides = enumerate((p.denominator - p.numerator, p.numerator))
            parts.append(({side: share for side, share in sides if share}, weight))
        return self._mix(parts)

    def _choice(self, node: ast.Call, argument: ast.expr) -> Law:
        if not isinstance(argument, ast.Dict):
            values = (part for part in ast.iter_child_nodes(argument) if isinstance(part, ast.expr))
            return self._mix([(self.law(value), 1) for value in values])
        chances, total = [], Fraction(0)
        for chance in argument.values:
            value, *others = self.law(chance)
            if others:
                self.equation.refuse(chance, "is a probability with noise in it. Give the noise its own variable.")
            chances.append(self._probability(value, node))
            total = Fraction(bounded(total + chances[-1], self.line))
        if total != 1:
            self.equation.refuse(node, f"has probabilities that sum to {total}, not 1. Write them exactly, as in 1/3.")
        return self._mix([(self.law(key), p) for key, p in zip(argument.keys, chances, strict=True) if key and p])

    def _chain(self, node: ast.Compare, values: Sequence[Value]) -> int:
        return int(all(self._holds(node, *link) for link in zip(node.ops, values, values[1:], strict=False)))

    def _holds(self, node: ast.Compare, relation: ast.cmpop, a: Value, b: Value) -> bool:
        if isinstance(relation, ast.Eq | ast.NotEq):
            return (a == b) == isinstance(relation, ast.Eq)
        if isinstance(relation, ast.In | ast.NotIn):
            if not isinstance(b, tuple):
                self.equation.refuse(node, f"looks inside {shown(b)}. Put a tuple after `in`.")
            return (a in b) == isinstance(relation, ast.In)
        return _ORDERINGS[type(relation)](self._number(a, node), self._number(b, node))

    def _tuple(self, node: ast.Tuple, value: Value) -> Value:
        entries = _entries(value)
        if entries > MOST_IN_A_TUPLE:
            self.equation.refuse(node, f"has {entries} entries in all, past the limit of {MOST_IN_A_TUPLE}. Use fewer.")
        return value

    def _entry(self, node: ast.Subscript, value: Value, place: Value) -> Value:
        if not isinstance(value, tuple):
            self.equation.refuse(node, f"indexes {shown(value)}, which is not a tuple. Remove the index.")
        if not isinstance(place, int) or not -len(value) <= place < len(value):
            self.equation.refuse(node, f"asks for entry {shown(place)} of {shown(value)}. Count the entries from 0.")
        return value[place]

    def _number(self, value: Value, node: ast.expr) -> Number:
        if isinstance(value, tuple | str):
            fix = "Pick an entry, as in `X[0]`." if isinstance(value, tuple) else "Compare text with `==`."
            self.equation.refuse(node, f"needs a number, and gets {shown(value)}. {fix}")
        return value

    def _probability(self, value: Value, node: ast.expr) -> Number:
        number = self._number(value, node)
        if not 0 <= number.numerator <= number.denominator:
            self.equation.refuse(node, f"has the probability {number}. Use one from 0 to 1.")
        return number
