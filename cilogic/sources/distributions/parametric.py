"""Linear Gaussian equations whose weights are polynomials in some parameters."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple, NoReturn

import numpy as np

from cilogic.core.errors import InputError
from cilogic.core.facts import Given, Statement, subsets
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.polynomials import (
    Polynomial,
    Weight,
    changes_sign,
    never_zero,
    polynomial,
    polynomial_text,
    ring,
)
from cilogic.sources.source import Source

MOST_TERMS = 20_000
"""Factoring a minor cannot be interrupted, so none may be long."""
MOST_TERMS_IN_ALL = 5_000_000
"""Every minor is kept, so this bounds the memory."""


class ParametricEquation(NamedTuple):
    weights: Mapping[int, Weight]
    variance: Fraction


class Factor(NamedTuple):
    """A factor of a minor that is irreducible over the rationals, and may have real zeros."""

    text: str
    decided: bool
    """It takes both signs. Its real zeros are then Zariski dense, so at almost all of them only its multiples vanish."""


class ParametricGaussian(Distribution):
    """Answers for generic values. There is one equation for each variable, in name order, with a positive variance.

    The precision matrix K is then positive definite for all real values, and x ⊥ y | S holds exactly where the minor
    K[xR, yR] vanishes, R being the other variables. K is sparse, and its entries are shorter than the covariance's.
    Hidden variables have the last equations, and no names. A latent one is always in R, and a `selected` one never.
    """

    def __init__(
        self,
        names: Sequence[str],
        parameters: Sequence[str],
        equations: Sequence[ParametricEquation],
        place: str,
        selected: Collection[int] = (),
    ) -> None:
        super().__init__(names)
        self.levels = (0,) * len(names)
        self.parameters, self._place, self._ring = tuple(parameters), place, ring(len(parameters))
        self._precision = [[self._ring.constant(0) for _ in equations] for _ in equations]
        self._varying = [v for v in range(len(equations)) if v not in selected]
        for v, (weights, variance) in enumerate(equations):
            noise = {u: polynomial(weight, self._ring) for u, weight in {**weights, v: -1}.items()}
            for a, b in product(noise, repeat=2):
                self._precision[a][b] += noise[a] * noise[b] * polynomial(1 / variance, self._ring)
        self._minors: dict[tuple[Given, Given], Polynomial] = {((), ()): self._ring.constant(1)}
        self._terms = 0
        self._factors: dict[str, Factor | None] = {}

    def independent(self, claim: Statement) -> bool:
        return self._condition(claim).is_zero()

    def factors(self, claim: Statement) -> list[Factor]:
        """Return the factors at whose zeros a generic dependence is an independence, the shortest first."""
        found = (self._factor(part) for part, _ in self._condition(claim).factor()[1])
        return sorted(filter(None, found), key=lambda factor: (len(factor.text), factor.text))

    def when(self, claim: Statement) -> str | None:
        """Return the product of the statement's `factors` in Python's syntax, if it has any."""
        texts = [factor.text for factor in self.factors(claim)]
        return "*".join(f"({text})" if " " in text and len(texts) > 1 else text for text in texts) or None

    def warnings(self) -> list[str]:
        return [
            f"It is not decided where, if anywhere, {factor.text} is 0 for real values."
            for factor in self._factors.values()
            if factor and not factor.decided
        ]

    def sample(self, rows: int, rng: np.random.Generator) -> NoReturn:
        self.refuse("drawing a sample")

    def refuse(self, task: str) -> NoReturn:
        raise InputError(
            f"{self._place}: {task} needs numbers, and the model has parameters. "
            f"Write a number for each, such as {self.parameters[0][:60]!r}, and remove the `parameter` line."
        )

    def _condition(self, claim: Statement) -> Polynomial:
        x, y, given = claim
        free = [v for v in self._varying if v not in given]
        return self._minor(tuple(v for v in free if v != y), tuple(v for v in free if v != x))

    def _minor(self, rows: Given, columns: Given) -> Polynomial:
        """Expand along the first row, which needs no division and shares the smaller minors."""
        if (rows, columns) not in self._minors:
            total = self._ring.constant(0)
            for at, column in enumerate(columns):
                if entry := self._precision[rows[0]][column]:
                    total += (-1) ** at * entry * self._minor(rows[1:], columns[:at] + columns[at + 1 :])
            self._terms += len(total)
            if len(total) > MOST_TERMS or self._terms > MOST_TERMS_IN_ALL:
                raise InputError(
                    f"{self._place}: the minors pass the limit of {MOST_TERMS:,} terms each, or {MOST_TERMS_IN_ALL:,} "
                    "in all. Write numbers for some of the parameters."
                )
            self._minors[rows, columns] = total
        return self._minors[rows, columns]

    def _factor(self, part: Polynomial) -> Factor | None:
        text = polynomial_text(part, self.parameters)
        if text not in self._factors:
            self._factors[text] = None if self._never_zero(part) else Factor(text, changes_sign(part))
        return self._factors[text]

    def _never_zero(self, part: Polynomial) -> bool:
        if any(degree % 2 for degree in part.degrees()):
            return False
        # Principal minors are positive, so their factors have no real zero.
        principal = (self._minor(tuple(kept), tuple(kept)) for kept in subsets(self._varying))
        return any((minor % part).is_zero() for minor in principal) or never_zero(part)


class SpecialCase(Source):
    """A model at almost every real zero of a factor, where it has the `added` independencies too."""

    kind = Distribution.kind

    def __init__(self, generic: ParametricGaussian, added: Collection[Statement]) -> None:
        super().__init__(generic.names)
        self._generic, self._added = generic, frozenset(added)

    def independent(self, claim: Statement) -> bool:
        return claim in self._added or self._generic.independent(claim)
