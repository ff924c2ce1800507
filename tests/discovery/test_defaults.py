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
        ({"alpha": 0.01, "penalty": 2}, "sp"),
        ({"alpha": 0.01, "draws": 50}, "sp"),
        ({"test": "rank"}, "sp"),
        ({"scope": "all"}, "sp"),
        ({"scope": "local"}, "sp"),
        ({"bootstrap": 2}, "sp"),
        ({"alpha": 0.05}, "melons"),
        ({"alpha": 0.01, "draws": 0}, "melons"),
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


def test_exact_facts_and_simulate_keep_melons():
    model = cilogic.parse(EQUATIONS)
    assert cilogic.learn(model).algorithm == "melons"
    assert cilogic.simulate(model, rows=50, trials=1).algorithm == "melons"


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"algorithm": "sp", "repair": True}, "repair plays no part"),
        ({"algorithm": "sp", "solver": "sat"}, "solver plays no part"),
        ({"latent": True, "repair": True}, "repair plays no part"),
        ({"penalty": 2, "alpha": 0.01}, "alpha does not change the graph"),
        ({"algorithm": "pc", "draws": 50}, "draws plays no part"),
        ({"test": "kernel", "draws": 50}, "draws plays no part"),
    ],
)
def test_an_option_that_the_algorithm_cannot_use_is_named(frame, options, note):
    assert note in " ".join(cilogic.learn(frame, **options).warnings)


@pytest.mark.parametrize("options", [{}, {"repair": True}, {"alpha": 0.01}, {"draws": 1000}, {"penalty": 2}])
def test_an_option_that_is_used_gets_no_note(frame, options):
    assert cilogic.learn(frame, **options).warnings == ()


def test_a_covariance_and_the_other_commands_follow_the_same_rule(frame, write):
    path = write("300\nA B C\n1\n0 1\n1 1 3\n", "covariance.txt")
    for command in (cilogic.learn, cilogic.count, cilogic.ask):
        assert [command(source).algorithm for source in (frame, path)] == ["sp", "sp"]
        assert command(frame, repair=True).algorithm == "melons"
    assert cilogic.ask(frame, algorithm="pc").algorithm == "pc"
    assert "plays no part" not in " ".join(cilogic.ask(frame).warnings)


def test_listing_and_effects_follow_the_score_where_tests_would_keep_a_weak_edge():
    """On 400 rows a correlation of 0.11 has p = 0.03, and gains 4.9 where an edge costs more than log 400 = 6."""
    x, noise = np.linalg.qr(np.c_[np.ones(400), np.random.default_rng(0).normal(size=(400, 2))])[0].T[1:]
    weak = pd.DataFrame({"X": x, "Y": 0.11 * x + np.sqrt(1 - 0.11**2) * noise})
    for options, dags, kinds in (({}, 1, ["zero"]), ({"repair": True}, 2, ["adjust", "zero"])):
        assert len(list(cilogic.iter_dags(weak, **options))) == dags
        result = cilogic.effect(weak, cause="X", outcome="Y", **options)
        assert [found.kind for found in result.possibilities] == kinds
