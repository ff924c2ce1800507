"""The covariances of a table with categories and missing cells."""

import numpy as np
import pandas as pd
import pytest

import samples
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import Questioning
from cilogic.core.clock import Clock
from cilogic.core.facts import all_statements
from cilogic.data.design import design_of


@pytest.mark.parametrize("levels", [3, 40])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_counted_moments_equal_those_of_indicators(monkeypatch, levels, missing):
    monkeypatch.setattr("cilogic.data.design.MOST_ROWS", 500)
    rng = np.random.default_rng(0)
    words = {name: [f"w{code:02}" for code in rng.integers(levels, size=1500)] for name in "AB"}
    frame = pd.DataFrame(words | {"C": rng.standard_normal(1500)}).mask(rng.random((1500, 3)) < missing)
    table = open_input(frame, Questioning()).source.test.table
    moments, rows = design_of(table, table.constant, indicators=True).moments([0, 1, 2])
    expected = pd.get_dummies(frame.dropna(), drop_first=True, dtype=float)
    expected = expected[sorted(expected)].corr().to_numpy()
    assert rows == len(frame.dropna())
    assert moments / np.sqrt(np.outer(moments.diagonal(), moments.diagonal())) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("missing", [0.05, 0.4])
def test_the_kernel_agrees_whether_it_takes_rows_out_or_adds_them_up(missing):
    frame = samples.gaussian(5, 2000, seed=0)[0]
    frame = frame.assign(
        X1=pd.qcut(frame["X1"], 6, labels=list("abcdef")), X2=pd.qcut(frame["X2"], 3, labels=list("abc"))
    )
    source = open_input(frame.mask(np.random.default_rng(0).random(frame.shape) < missing), Questioning()).source
    claims, source.walker.compiled = list(all_statements(range(5))), True
    expected = [source.test.score(*claim) for claim in claims]
    assert list(source.scores(claims, Clock())) == pytest.approx(expected, rel=1e-8)
