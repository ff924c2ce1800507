"""Wadhwa and Dong's bounds, by listing every test."""

import math

from cilogic.core.facts import all_statements

GAMMA = 0.0803013970713942


def listed(levels, epsilon=0.1):
    """Return M and Lemma 1's m·α for each test."""
    tests = {}
    for claim in all_statements(range(len(levels))):
        strata, e = math.prod(levels[v] for v in claim.given), epsilon / math.sqrt(levels[claim.x] * levels[claim.y])
        if strata <= e ** (-8 / 3):
            h = e**-2
        else:
            h = strata ** (3 / 8) / e if strata <= e**-8 else strata ** (5 / 14) / e ** (8 / 7)
        tests[claim] = strata, 16 * h / GAMMA
    return tests


def summed_errors(tests, m):
    return sum(size * (k / m) ** 2 / 4 + k / m / 2 * math.sqrt(size / min(size, m)) for size, k in tests.values())


def fact(x, y, given):
    return f"X{x + 1} _||_ X{y + 1}" + (" | " + ", ".join(f"X{v + 1}" for v in given) if given else "")
