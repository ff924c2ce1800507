"""Polynomials in a model's parameters: their text, and whether they have real zeros. FLINT is loaded on first use."""

import random
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from flint import fmpq_mpoly, fmpq_mpoly_ctx

Polynomial: TypeAlias = "fmpq_mpoly"
Weight: TypeAlias = "int | Fraction | fmpq_mpoly"

LINES = 40
"""The random lines along which a change of sign is sought. Too few would leave a factor undecided, never wrong."""
MOST_TERMS_TO_SQUARE = 200
"""A discriminant has about the square of this many terms, and must then be factored."""


def ring(parameters: int) -> "fmpq_mpoly_ctx":
    from flint import fmpq_mpoly_ctx

    return fmpq_mpoly_ctx.get(("p", parameters), "lex")


def polynomial(weight: Weight, within: "fmpq_mpoly_ctx") -> Polynomial:
    if isinstance(weight, int | Fraction):
        return within.constant(weight.numerator) / weight.denominator
    return weight


def polynomial_text(factor: Polynomial, names: Sequence[str]) -> str:
    """Write a polynomial in Python's syntax, up to its sign: low degrees first, and the constant last.

    >>> a, b, c = ring(3).gens()
    >>> polynomial_text(2 * b**2 * c - a + 1, "abc")
    'a - 2*b**2*c - 1'
    """
    terms = sorted(factor.terms(), key=lambda term: (not any(term[0]), sum(term[0])))
    text = ""
    for powers, coefficient in terms:
        parts = [name if power == 1 else f"{name}**{power}" for name, power in zip(names, powers, strict=True) if power]
        size = [] if parts and abs(coefficient) == 1 else [str(abs(coefficient))]
        text += (" + " if (coefficient > 0) == (terms[0][1] > 0) else " - ") + "*".join(size + parts)
    return text.removeprefix(" + ")


def changes_sign(factor: Polynomial) -> bool:
    """Look for a proof that a polynomial takes both signs. With one parameter, finding none proves that it does not.

    The proof is an odd degree, or a real root of odd multiplicity along a line.
    """
    from flint import fmpq_poly

    if any(degree % 2 for degree in (factor.total_degree(), *factor.degrees())):
        return True
    (t,), rng = ring(1).gens(), random.Random(0)
    for line in range(LINES):
        reach = 1 + line // 8
        steps = [rng.randint(-reach, reach) if line else 1 for _ in factor.degrees()]
        along = factor.compose(*(step * t + rng.randint(-reach, reach) for step in steps), ctx=ring(1)).to_dict()
        coefficients = [along.get((power,), 0) for power in range(factor.total_degree() + 1)]
        # FLINT isolates the roots, and gives each real one an imaginary part of exactly zero.
        roots: list[Any] = fmpq_poly(coefficients).numer().complex_roots()
        if any(times % 2 and root.imag.is_zero() for root, times in roots):
            return True
    return False


def never_zero(factor: Polynomial) -> bool:
    """Look for a proof that an irreducible polynomial has no real zero.

    >>> a, b = ring(2).gens()
    >>> never_zero(a**2 + a * b + b**2 + 1), never_zero(a**2 + b**2)
    (True, False)
    """
    degrees, terms = factor.degrees(), factor.to_dict()
    constant = terms.get((0,) * len(degrees))
    if not constant or any(degree % 2 for degree in degrees):
        return False
    if all(term * constant > 0 and not any(power % 2 for power in powers) for powers, term in terms.items()):
        return True
    if sum(map(bool, degrees)) == 1:
        return not changes_sign(factor)
    if 2 not in degrees or len(factor) > MOST_TERMS_TO_SQUARE:
        return False
    # A quadratic in one parameter has no real zero where its discriminant is negative.
    discriminant = factor.discriminant(degrees.index(2))
    negative = discriminant.to_dict().get((0,) * len(degrees), 0) < 0
    return negative and all(never_zero(part) for part, _ in discriminant.factor()[1])
