"""The search over orders takes the same steps in plain Python and compiled, and can change over at any turn."""

import math

import numpy as np
import pytest

import samples
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import Questioning
from cilogic.core.clock import Clock
from cilogic.data.scores.registry import score_for
from cilogic.discovery.sparsest import climb
from cilogic.discovery.sparsest.kernels import orders
from cilogic.numeric.tiers import Tiers, viewed


def score_of(kind, size):
    frame = samples.numbered("mixed" if kind == "collinear" else kind, size, 300, 1)
    if kind == "collinear":
        numbers = frame.select_dtypes("number")
        frame = frame.assign(sum=numbers.sum(axis=1), twin=frame.iloc[:, 0], gap=numbers.diff(axis=1).iloc[:, 1])
    test = {"categorical": "chi2", "gaussian": "fisherz"}.get(kind, "mixed")
    return score_for(open_input(frame, Questioning(test=test)).source.test, 1, np.random.default_rng(0), Clock())


class Scripted(Tiers):
    """Changes to compiled code after so many plain turns."""

    def __init__(self, turns):
        super().__init__(orders.advance)
        self.turns, self.use_compiled = turns, not turns

    def expect(self, seconds, idle, clock):
        self.turns -= 1
        self.use_compiled = not self.turns


@pytest.mark.parametrize("kind", ["gaussian", "categorical", "mixed", "collinear"])
def test_the_turn_at_which_compiled_code_takes_over_changes_nothing(kind, monkeypatch):
    score, ends = score_of(kind, 9), []
    for turns in (0, 3, 30, math.inf):
        tiers, search = Scripted(turns), climb.Climb(8, np.random.default_rng(0), Clock())
        monkeypatch.setattr(climb, "tiers_of", lambda *_, tiers=tiers: tiers)
        ends.append((search(score, score.prices).arrows, search.order))
        assert tiers.use_compiled == (turns < math.inf)
    assert ends[0][0] and all(end == ends[0] for end in ends)


@pytest.mark.parametrize("parents", [[], [3], [4, 0], [0, 2, 3]])
@pytest.mark.parametrize("kind", ["gaussian", "categorical", "mixed"])
def test_the_plain_form_of_a_score_gives_what_its_definition_gives(kind, parents):
    score, fast, slow, parents = score_of(kind, 6), np.empty(6), np.empty(6), np.array(parents, dtype=np.int64)
    prices = np.where(np.arange(6) == 5, np.inf, score.prices[1])
    viewed(score.kernel(4)).toggles(1, *map(viewed, (parents, prices, fast)))
    score.toggles(1, parents, prices, slow)
    assert np.minimum(fast, 0) == pytest.approx(np.minimum(slow, 0), abs=1e-6)
    assert fast[parents] == pytest.approx(slow[parents], abs=1e-6)
