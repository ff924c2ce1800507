"""Equations with `bernoulli` and `choice` noise, as a joint distribution that grows one variable at a time."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.formats.models.distributions.equation_syntax import Equation
from cilogic.formats.models.distributions.expression_laws import Evaluator, Law, StepLimit
from cilogic.formats.tokens import Line
from cilogic.sources.distributions.discrete import Column, DiscreteDistribution, Support, cells_of

MOST_OUTCOMES = 1_000_000
"""Each statement sorts the outcomes, which past this takes a good part of a second."""
MOST_JOINT_DIGITS = 100_000_000
"""Keeps the outcomes and their exact weights within a few hundred megabytes."""


def discrete_distribution(equations: Sequence[Equation], names: Sequence[str]) -> DiscreteDistribution:
    columns: dict[str, Column] = {}
    weights, total = np.ones(1, object), 1
    steps = StepLimit()
    for equation in equations:
        members, cells = cells_of((columns[parent] for parent in equation.parents), len(weights))
        laws = _laws(equation, columns, members, steps)
        sizes = np.array([len(law) for law in laws])
        outcomes, scale = int(sizes[cells].sum()), 1
        totals = [sum(law.values()) for law in laws]
        for part in set(totals):
            scale = math.lcm(scale, part)
            require_room(outcomes, len(columns) + 1, total * scale, equation.line)
        old, new = _branches(sizes, cells)
        if outcomes > len(weights):
            shares = [
                weight * (scale // part) for law, part in zip(laws, totals, strict=True) for weight in law.values()
            ]
            weights, total = weights[old] * np.array(shares, object)[new], total * scale
            columns = {name: column.at(old) for name, column in columns.items()}
        columns[equation.name] = Column.of([value for law in laws for value in law]).at(new)
    return DiscreteDistribution(names, Support([columns[name] for name in names], weights))


def require_room(outcomes: int, variables: int, denominator: int, line: Line) -> None:
    """Refuse a joint distribution that is too large to hold."""
    if outcomes > MOST_OUTCOMES:
        line.fail(
            f"the distribution reaches {outcomes:,} outcomes here, past the limit of {MOST_OUTCOMES:,}. "
            "Use fewer variables or values, or a `graph` with no distribution."
        )
    if outcomes * (variables + math.log10(denominator)) > MOST_JOINT_DIGITS:
        line.fail(
            f"the {outcomes:,} outcomes and their probabilities pass the limit of {MOST_JOINT_DIGITS:,} digits. "
            "Use fewer variables, or simpler probabilities."
        )


def _laws(equation: Equation, columns: Mapping[str, Column], members: NDArray[Any], steps: StepLimit) -> list[Law]:
    """Return the equation's law in each of the outcomes `members`."""
    steps.spend(len(members) * equation.size, equation.line)
    parents = {name: (columns[name].values, columns[name].codes[members].tolist()) for name in equation.parents}
    cases = ({name: values[codes[at]] for name, (values, codes) in parents.items()} for at in range(len(members)))
    return [Evaluator(equation, case, steps).law(equation.body) for case in cases]


def _branches(sizes: NDArray[Any], cells: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Split each outcome by the values of its cell's law.

    Return, for each new outcome, the old one and the place of its value in all the laws laid end to end.
    """
    counts = sizes[cells]
    old = np.repeat(np.arange(len(cells)), counts)
    return old, np.arange(len(old)) + (sizes.cumsum()[cells] - counts.cumsum())[old]
