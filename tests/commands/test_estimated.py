"""On data, `count`, `enumerate`, `ask` and `effect` say that their graphs are an estimate."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from conftest import run


def collider(rows, weight):
    """Return rows whose correlations are exactly those of A → C ← B, with this weight on both arrows."""
    a, b, noise = np.linalg.qr(np.c_[np.ones(rows), np.random.default_rng(0).normal(size=(rows, 3))])[0].T[1:]
    return pd.DataFrame({"A": a, "B": b, "C": weight * (a + b) + noise})


@pytest.mark.parametrize("command", ["count", "enumerate", "ask"])
def test_only_an_answer_from_data_is_called_an_estimate(command, write):
    rows, graph = write(collider(500, 1).to_csv(index=False), "rows.csv"), write("graph A -> C <- B")
    assert "may leave out the true graph" in run(command, rows).output
    assert "may leave out the true graph" not in run(command, graph).output


def test_an_effect_from_one_learnt_graph_says_that_others_may_suit():
    result = cilogic.effect(collider(500, 1), cause="A", outcome="C", draws=0)
    assert "Other graphs may suit the sample nearly as well" in " ".join(str(result).split())


def test_arrows_that_barely_win_are_asked_about():
    """The collider beats a chain by only 2.1 in the score, so its one DAG is no settled answer."""
    result = cilogic.ask(collider(300, 0.3))
    assert (result.dags, result.questions) == (1, ())
    assert {doubt.arrow for doubt in result.doubts} == {("A", "C"), ("B", "C")}
    assert "require A -> C" in str(result) and "Nothing to ask" not in str(result)


def test_arrows_that_are_sure_or_stated_are_not(write):
    assert cilogic.ask(collider(2000, 1)).doubts == ()
    assert cilogic.ask(collider(300, 0.3), knowledge=write("require A -> C\nrequire B -> C")).doubts == ()
