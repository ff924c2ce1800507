"""Which conditioning sets count on data: none that is too sparse, and none that is later than its pair."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import Questioning
from cilogic.core.clock import Monitor, monitored
from cilogic.core.facts import Statement
from cilogic.discovery.lons import pools
from conftest import CASES


def hub(children, rows, seed=0):
    rng = np.random.default_rng(seed)
    centre = rng.normal(size=rows)
    return pd.DataFrame({"hub": centre} | {f"c{v}": centre + rng.normal(size=rows) for v in range(children)})


def test_a_categorical_hub_keeps_its_edges():
    spokes = {(f"q{v}", "region") for v in range(1, 9)}
    assert spokes <= set(cilogic.learn(CASES / "hub.csv").skeleton)
    result = cilogic.learn(CASES / "hub.csv", algorithm="melons")
    assert spokes <= set(result.skeleton)
    # Sets of three are too sparse, and no larger one is tried: region has 8 partners, each with 7 choose 3 sets.
    assert any(warning.startswith("Too sparse to count: 280 tests") for warning in result.warnings)


@pytest.mark.parametrize("plain_time", [0, np.inf], ids=["kernel", "plain"])
def test_a_set_needs_ten_rows_for_each_of_its_values(plain_time, monkeypatch):
    monkeypatch.setattr("cilogic.data.citests.walker.PLAIN_NANOSECONDS", plain_time)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"v{v}": rng.binomial(2 + v, 0.2, 300) for v in range(7)}, dtype=float)
    frame = frame.mask(rng.random(frame.shape) < [0, 0, 0, 0.3, 0, 0.1, 0])
    opened = open_input(frame, Questioning(categorical=list(frame)))
    sets = [given for size in (1, 2, 3) for given in combinations(range(2, 7), size)]
    parts = [frame.iloc[:, list(given)].dropna() for given in sets]
    expected = [len(part) < 10 * len(part.drop_duplicates()) for part in parts]
    facts = opened.source.facts([Statement(0, 1, given) for given in sets], opened.clock)
    assert [fact.independent is None for fact in facts] == expected
    assert 0 < sum(expected) < len(expected)


@pytest.mark.parametrize("plain_time", [0, np.inf], ids=["kernel", "plain"])
@pytest.mark.parametrize("algorithm", [None, "melons"])
def test_a_later_variable_separates_nothing(algorithm, plain_time, monkeypatch):
    monkeypatch.setattr("cilogic.data.citests.walker.PLAIN_NANOSECONDS", plain_time)
    assert ("age", "pressure") not in cilogic.learn(CASES / "later-variable.csv", algorithm=algorithm).skeleton
    result = cilogic.learn(CASES / "later-variable.csv", algorithm=algorithm, knowledge=CASES / "later-variable.ci")
    assert (result.status, len(result.skeleton)) == ("unique", 3)


def test_a_collider_that_tiers_rule_out_makes_no_conflict(write):
    result = cilogic.learn(
        CASES / "hidden-cause.csv", algorithm="melons", knowledge=write("tiers diet, noise < sleep < weight")
    )
    assert (result.status, result.conflict) == ("unique", None)
    assert result.fit.rejected is True


def test_an_arrow_that_knowledge_forces_does_not_rest_on_the_repair(write):
    result = cilogic.learn(CASES / "hidden-cause.csv", algorithm="melons", knowledge=write("require sleep -> weight"))
    assert result.repair.edges == (("noise", "sleep"),)


class Listener(Monitor):
    def __init__(self):
        self.notices, self.steps = [], {}

    def progress(self, task, done, total):
        self.steps.setdefault(task, set()).add((done, total))

    def notice(self, message):
        self.notices.append(message)


def test_progress_moves_within_a_hub(monkeypatch):
    monkeypatch.setattr("cilogic.data.citests.walker.PLAIN_NANOSECONDS", np.inf)
    with monitored(listener := Listener()):
        cilogic.learn(hub(8, 3000), algorithm="melons", alpha=0.001)
    # The hub comes last by name, and has 8 choose 4 sets of this size.
    assert listener.steps["skeleton, sets of 4, pass 2 of 2"] == {(done, 70) for done in range(70)}
    assert listener.notices == []


@pytest.mark.parametrize(("nanoseconds", "size"), [(10**6, 3), (10**9, 2)])
def test_a_run_that_heads_for_hours_says_so_early(monkeypatch, nanoseconds, size):
    class Impatient(Listener):
        def notice(self, message):
            super().notice(message)
            self.cancelled = "hours" in message

    monkeypatch.setattr(pools, "EXACT_NANOSECONDS", nanoseconds)
    star = cilogic.oracle(lambda x, y, given: "hub" in given, ["hub", *(f"c{v}" for v in range(22))])
    with monitored(listener := Impatient()):
        result = cilogic.learn(star)
    assert re.match("This may take hours: the sets for hub draw on 22 .*max conditioning.*Ctrl-C", listener.notices[0])
    assert (result.complete, len(result.skeleton)) == (False, 22)
    assert max(listener.steps).startswith(f"skeleton, sets of {size},")
