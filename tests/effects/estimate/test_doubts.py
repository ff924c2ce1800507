"""What the input says against an effect is in the first lines, if it bears on that effect."""

import numpy as np
import pandas as pd
import pytest

from cilogic import parse
from effect_cases import CONFOUNDED, confounded, of_xy


def sample(arrows, seed=0):
    """Each word is an arrow, in causal order."""
    rng = np.random.default_rng(seed)
    columns = {name: rng.normal(size=1000) for name in sorted(set(arrows) - {" "})}
    for a, b in arrows.split():
        columns[b] = columns[b] + 0.8 * columns[a]
    return pd.DataFrame(columns)


@pytest.mark.parametrize(
    ("truth", "drawn", "edge"),
    [
        ("ZX ZY XY", "Z -> X -> Y", "Z → Y"),
        ("ZW ZX WY XY", "W <- Z -> X -> Y", "W → Y"),
        ("ZX XY", "Z -> X, Z -> Y", "X → Y"),
        ("XM MY XY", "X -> Y <- M", "X → M"),
        ("ZW ZX WX ZY WY XY", "X <- Z -> Y, X <- W -> Y, X -> Y", None),
        ("ZX ZY XY", "X -> Y <- Z", None),
        ("XY YA YB AB", "X -> Y -> A, Y -> B", None),
    ],
)
def test_only_a_failure_that_could_upset_the_answer_comes_first(truth, drawn, edge):
    # The sixth graph lacks Z → X, and its set {Z} is still valid once the tiers rule out X → Z.
    knowledge = "tiers Z < X" if drawn == "X -> Y <- Z" else None
    result = of_xy(sample(truth), graph=parse(f"graph {drawn}"), knowledge=knowledge)
    assert result.fit.rejected
    assert (result.doubt and str(result.doubt.edge)) == edge
    assert ("reject" in str(result).split("\n\n")[0]) == bool(edge)


def test_doubts_come_first():
    assert str(of_xy(confounded(), graph=parse("graph X -> Y <- Z"))).startswith("The data reject the graph")


def test_a_confounder_that_acts_only_by_a_curve_is_a_doubt():
    data = sample("ZX XY")
    data["Y"] += data["Z"] ** 2
    assert set(of_xy(data, graph=parse("graph Z -> X -> Y")).doubt.pair) == {"Y", "Z"}


def test_only_the_curve_of_the_effect_itself_is_named():
    data = confounded()
    assert of_xy(data.assign(Y=data["X"] ** 2 + data["Y"]), graph=CONFOUNDED).curved == (("X", "Y"),)
    assert of_xy(data.assign(Y=5 * data["Z"] ** 2 + data["Y"]), graph=CONFOUNDED).curved == ()


def test_a_dependence_that_only_the_gaps_make_is_seldom_a_doubt():
    def doubted(truth, seed):
        data = sample(truth, seed)
        data.loc[data["Y"] > 0.3, "Z"] = np.nan
        return bool(of_xy(data, graph=parse("graph X -> Y <- Z")).doubt)

    # The second test errs in one sample of 20, as any does.
    assert sum(doubted("ZY XY", seed) for seed in range(5)) <= 1
    assert sum(doubted("ZX ZY XY", seed) for seed in range(5)) >= 4
