"""The chance that tests fail, against formulas and simulation."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from scipy import stats

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement
from cilogic.planning.practical import deciding
from cilogic.planning.practical.power import ErrorCurve, upset_chance
from cilogic.planning.practical.strengths import Effect

PAIR = Statement(0, 1, ())


def test_one_correlation_needs_the_rows_of_the_textbook_formula():
    curve = ErrorCurve(deciding.Demands(reject={frozenset([PAIR])}), lambda _: Effect(math.atanh(0.3) ** 2, 1, 3))
    z = NormalDist().inv_cdf
    assert curve.least_rows(0.05, 0.2, Clock()) == math.ceil(((z(0.975) + z(0.8)) / math.atanh(0.3)) ** 2 + 3)


def test_the_chance_of_an_upset_equals_a_simulation():
    first, second, third = np.abs(np.random.default_rng(0).standard_normal((3, 10**6)))
    assert upset_chance(0.01) == pytest.approx(np.mean(first - second > stats.norm.isf(0.005) - third), rel=0.02)
