"""Which algorithm runs where the user names none."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from conftest import refusal

EQUATIONS = "A = normal()\nB = normal()\nC = A + B + normal()"


@pytest.fixture(scope="module")
def frame():
    a, b, c = np.random.default_rng(0).normal(size=(3, 300))
    return pd.DataFrame({"A": a, "B": b, "C": a + b + c})


@pytest.mark.parametrize(
    ("options", "algorithm"),
    [
        ({}, "sp"),
        ({"penalty": 2}, "sp"),
        ({"alpha": 0.01}, "sp"),
        ({"test": "rank"}, "sp"),
        ({"scope": "all"}, "sp"),
        ({"scope": "local"}, "sp"),
        ({"bootstrap": 2}, "sp"),
        ({"repair": True}, "melons"),
        ({"solver": "sat"}, "melons"),
        ({"solver": "cpsat"}, "melons"),
        ({"test": "kernel"}, "melons"),
        ({"algorithm": "pc"}, "pc"),
    ],
)
def test_on_rows_it_is_sp_unless_an_option_needs_labels(frame, options, algorithm):
    assert cilogic.learn(frame, **options).algorithm == algorithm


def test_a_test_with_no_p_values_selects_melons(frame):
    assert cilogic.learn(frame > 0).algorithm == "sp"
    assert cilogic.learn(frame > 0, test="canonne", epsilon=0.2).algorithm == "melons"


def test_a_scope_past_the_limit_of_sp_selects_melons_if_that_can_take_it(write):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 21))).add_prefix("X")
    assert cilogic.learn(wide, scope="all", knowledge=write("max conditioning 1")).algorithm == "melons"
    with pytest.raises(cilogic.InputError, match="the limit is 20 variables"):
        cilogic.learn(wide, scope="all")


def test_options_that_no_algorithm_joins_are_refused_in_the_users_terms(frame, write):
    path = write(frame.to_csv(index=False), "rows.csv")
    assert "--penalty needs a score" in refusal("learn", path, "--test", "kernel", "--penalty", 2)


def test_exact_facts_and_simulate_keep_melons(frame):
    model = cilogic.parse(EQUATIONS)
    assert cilogic.learn(model).algorithm == "melons"
    assert cilogic.simulate(model, rows=50, trials=1).algorithm == "melons"
