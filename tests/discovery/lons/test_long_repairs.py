"""Repairs that take long: annealing, what the user is told, and that no answer depends on the machine's speed."""

from itertools import combinations, islice, permutations

import numpy as np
import pytest

import cilogic
import samples
from cilogic.core.clock import Clock, Monitor, monitored
from cilogic.discovery.lons import orientation
from cilogic.discovery.lons.annealing import annealed
from cilogic.discovery.lons.labelled import LabelledSkeleton
from cilogic.discovery.lons.labels import Label
from cilogic.graphs.marked import Dag, v_configurations
from cilogic.sources.knowledge import Knowledge, Quote, Rule, Tiers


class Listener(Monitor):
    def __init__(self):
        self.tasks, self.notices = [], []

    def progress(self, task, done, total):
        self.tasks.append(task)

    def notice(self, message):
        self.notices.append(message)


def random_labels(size, density):
    rng = np.random.default_rng(0)
    edges = [pair for pair in combinations(range(size), 2) if rng.random() < density]
    kinds = ("collider", "noncollider")
    return edges, [Label(t, kinds[rng.integers(2)], (), int(rng.integers(500, 1000))) for t in v_configurations(edges)]


def lost(labels, dag):
    return sum(label.weight for label in labels if not label.holds_in(dag))


@pytest.mark.parametrize("informed", [False, True])
def test_annealing_reaches_the_best_of_all_orders(monkeypatch, informed):
    monkeypatch.setattr("cilogic.discovery.lons.annealing.CHECKS_A_ROUND", 2000)
    edges, labels = random_labels(7, 0.55)
    quote, (a, b) = Quote("here", "a rule"), edges[-1]
    knowledge = Knowledge((Rule(True, "->", a, b, quote),), (Tiers({0: 0, 1: 1, 2: 1, 3: 1}, frozenset(), quote),))
    labelled = LabelledSkeleton(7, edges, labels, knowledge if informed else Knowledge())

    def obeys(dag):
        return not informed or ((a, b) in dag.arrows and not {(1, 0), (2, 0), (3, 0)} & set(dag.arrows))

    orientations = {tuple((u, v) if at[u] < at[v] else (v, u) for u, v in edges) for at in permutations(range(7))}
    least = min(lost(labels, dag) for arrows in orientations if obeys(dag := Dag(7, arrows)))
    found = list(islice(annealed(labelled, Dag(7, edges)), 31))
    assert all(map(obeys, found))
    assert min(lost(labels, dag) for dag in found) == least < lost(labels, Dag(7, edges))


def test_a_long_repair_says_so_and_improves(monkeypatch):
    class Impatient(Listener):
        def notice(self, message):
            super().notice(message)
            self.cancelled = True

    monkeypatch.setattr(orientation, "LONG_TURNS", orientation.EASY_TURNS + 3)
    edges, labels = random_labels(20, 0.35)
    reached = []
    with monitored(listener := Impatient()), pytest.raises(cilogic.TimeLimitError):
        reached.extend(orientation.orient(LabelledSkeleton(20, edges, labels), "sat", True, Clock()))
    (notice,) = listener.notices
    assert "--time-limit" in notice
    assert "Ctrl-C" in notice
    assert len({task for task in listener.tasks if task.startswith("repairing")}) > 3
    assert lost(labels, reached[-1].member) < 0.9 * lost(labels, Dag(20, edges))


def test_a_seeded_sample_of_repairs_is_the_same_on_a_slow_machine(monkeypatch):
    frame = samples.gaussian(14, 300, seed=2, degree=5)[0]

    def drawn(step):
        times = iter(np.arange(0, 1e6) * step)
        with monkeypatch.context() as patch:
            patch.setattr("time.monotonic", lambda: next(times))
            return list(cilogic.iter_dags(frame, repair=True, sample=5, seed=1, test="fisherz"))

    monkeypatch.setattr("cilogic.data.citests.walker.PLAIN_NANOSECONDS", np.inf)
    assert drawn(0) == drawn(10)
