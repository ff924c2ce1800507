"""Sums and differences of numbers held as natural logarithms, since float64 overflows at 834 binary variables."""

import math
from collections.abc import Iterable

ZERO = -math.inf
LN_10 = math.log(10)


def log_of(number: int) -> float:
    return math.log(number) if number else ZERO


def log_sum(terms: Iterable[float]) -> float:
    listed = list(terms)
    top = max(listed, default=ZERO)
    return top if top == ZERO else top + math.log(math.fsum(math.exp(term - top) for term in listed))


def log_less(whole: float, part: float) -> float:
    """Return the difference, or zero where rounding has made the part as large as the whole."""
    return whole + math.log(-math.expm1(part - whole)) if part < whole else ZERO


def as_log10(value: float) -> float | None:
    """Return a logarithm as JSON holds it: to base 10, and None for that of zero."""
    return None if value == ZERO else value / LN_10


def share_of(part: float, whole: float) -> float:
    return 0.0 if part == ZERO else math.exp(min(0.0, part - whole))
