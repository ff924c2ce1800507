"""Each fast path of a score gives what its `local` gives."""

import numpy as np
import pytest

import samples
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import Questioning
from cilogic.core.clock import Clock
from cilogic.data.scores.base import Score
from cilogic.data.scores.registry import score_for


@pytest.fixture(params=["gaussian", "categorical", "mixed"])
def score(request):
    test = open_input(samples.numbered(request.param, 5, 200, 1), Questioning()).source.test
    return score_for(test, 1.5, np.random.default_rng(0), Clock())


def test_the_misfits_of_sets(score):
    fast, slow = score.families(4, Clock()), Score.families(score, 4, Clock())
    for v in range(5):
        without = np.arange(32) >> v & 1 == 0
        assert (fast(v) - fast(v)[0])[without] == pytest.approx(slow(v)[without], abs=1e-6)


@pytest.mark.parametrize("parents", [[], [3], [4, 0], [0, 2, 3]])
def test_the_kernel(score, parents):
    fast, slow, parents = np.empty(5), np.empty(5), np.array(parents, dtype=np.int64)
    # Compiled, it passes over infinity times zero without a word.
    with np.errstate(invalid="ignore"):
        score.kernel(4).toggles(1, parents, score.prices[1], fast)
    score.toggles(1, parents, score.prices[1], slow)
    left_out = np.isinf(fast)
    assert fast[~left_out] == pytest.approx(slow[~left_out], abs=1e-6)
    assert (slow[left_out] >= 0).all()
    assert not left_out[parents].any()
