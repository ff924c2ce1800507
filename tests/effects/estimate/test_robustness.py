"""The robustness value, against the paper's figure and against a hidden cause that is built to have it."""

import numpy as np
import pytest

from cilogic.effects.estimate.robustness import robustness_value
from effect_cases import CONFOUNDED, confounded, of_xy, slope


def test_darfur():
    assert robustness_value(4.18445 / 783**0.5) == pytest.approx(0.139, abs=5e-4)


def left_of(target, *columns):
    design = np.column_stack([np.ones(len(target)), *columns])
    rest = np.asarray(target - design @ np.linalg.lstsq(design, target, rcond=None)[0])
    return rest / np.linalg.norm(rest)


@pytest.mark.parametrize("two_levels", [False, True])
def test_a_hidden_cause_of_that_strength_brings_the_estimate_to_zero(two_levels):
    data, rng = confounded(3000), np.random.default_rng(1)
    if two_levels:
        data["X"] = 7 * (rng.random(3000) < 0.4)
    data["Y"] = 1000 * (0.05 * data["X"] + data["Z"] + rng.normal(size=3000))
    share = of_xy(data, graph=CONFOUNDED).robustness
    x, y, z = data["X"], data["Y"], data["Z"]
    apart = share**0.5 * left_of(y, x, z) + (1 - share) ** 0.5 * left_of(rng.normal(size=3000), x, y, z)
    hidden = share**0.5 * left_of(x, z) + (1 - share) ** 0.5 * apart
    assert abs(slope(data, z, hidden)) < 0.03 * slope(data, z)
