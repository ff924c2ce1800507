"""Work that is cut short, or runs where it cannot write: it ends cleanly, and says what it knows."""

import os
import subprocess
import sys
from itertools import combinations, islice, permutations

import numba
import numpy as np
import pandas as pd
import pytest

import cilogic
import samples
from cilogic.commands.shared.opening import open_input
from cilogic.core.clock import Clock, Monitor, monitored
from cilogic.core.facts import all_statements
from cilogic.data.citests.moments import design_of
from cilogic.discovery.lons import orientation
from cilogic.discovery.lons.annealing import annealed
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.lons.problem import Problem
from cilogic.graphs.marked import Dag, v_configurations
from cilogic.numeric import jit
from cilogic.planning.workers import Workers
from cilogic.sources.knowledge import Knowledge, Quote, Rule, Tiers
from conftest import ROOT


class Listener(Monitor):
    def __init__(self):
        self.tasks, self.notices = [], []

    def progress(self, task, done, total):
        self.tasks.append(task)

    def notice(self, message):
        self.notices.append(message)


def test_a_limit_ends_the_workers_without_a_word():
    """The workers hold the pipes, so the run ends only when they have."""
    command = [sys.executable, "-m", "cilogic", "simulate", ROOT / "examples" / "sem1.ci", "--rows", "50"]
    outcome = subprocess.run(
        [*command, "--trials", "1000000", "--jobs", "2", "--time-limit", "0.5"], capture_output=True, text=True
    )
    assert outcome.returncode == 3
    assert all(line.startswith("Working") for line in outcome.stderr.splitlines())


def test_a_huge_sample_is_drawn_where_the_limit_can_end_it(monkeypatch, counted_time):
    monkeypatch.setattr("cilogic.planning.simulation.HEAVY_CELLS", 1000)
    monkeypatch.setattr("cilogic.planning.simulation.DataSource", lambda *_: pytest.fail("drawn in this process"))
    assert not cilogic.simulate(ROOT / "examples" / "sem1.ci", rows=2000, trials=10_000, time_limit=0.1).complete


def test_a_worker_that_dies_is_a_plain_error():
    with pytest.raises(cilogic.InputError, match="memory"):
        list(Workers().run(lambda number, clock: os._exit(1), 1, "dying", Clock(), heavy=True))


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    def refuse(self):
        raise PermissionError

    def double(number):
        return 2 * number

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)
    with monitored(listener := Listener()):
        assert jit.entry_point(double)(21) == 42
    assert "NUMBA_CACHE_DIR" in listener.notices[0]


@pytest.mark.parametrize("levels", [3, 40])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_counted_moments_equal_those_of_indicators(monkeypatch, levels, missing):
    monkeypatch.setattr("cilogic.data.citests.moments.MOST_ROWS", 500)
    rng = np.random.default_rng(0)
    words = {name: [f"w{code:02}" for code in rng.integers(levels, size=1500)] for name in "AB"}
    frame = pd.DataFrame(words | {"C": rng.standard_normal(1500)}).mask(rng.random((1500, 3)) < missing)
    table = open_input(frame).source.test.table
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
    source = open_input(frame.mask(np.random.default_rng(0).random(frame.shape) < missing)).source
    claims, source.walker.compiled = list(all_statements(range(5))), True
    expected = [source.test.score(*claim) for claim in claims]
    assert list(source.scores(claims, Clock())) == pytest.approx(expected, rel=1e-8)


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
    problem = Problem(7, edges, labels, knowledge if informed else Knowledge())

    def obeys(dag):
        return not informed or ((a, b) in dag.arrows and not {(1, 0), (2, 0), (3, 0)} & set(dag.arrows))

    orientations = {tuple((u, v) if at[u] < at[v] else (v, u) for u, v in edges) for at in permutations(range(7))}
    least = min(lost(labels, dag) for arrows in orientations if obeys(dag := Dag(7, arrows)))
    found = list(islice(annealed(problem, Dag(7, edges)), 31))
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
        reached.extend(orientation.orient(Problem(20, edges, labels), "sat", True, Clock()))
    (notice,) = listener.notices
    assert "--time-limit" in notice
    assert "Ctrl-C" in notice
    assert len({task for task in listener.tasks if task.startswith("repairing")}) > 3
    assert lost(labels, reached[-1].dag) < 0.9 * lost(labels, Dag(20, edges))


def test_a_seeded_sample_of_repairs_is_the_same_on_a_slow_machine(monkeypatch):
    frame = samples.gaussian(14, 300, seed=2, degree=5)[0]

    def drawn(step):
        times = iter(np.arange(0, 1e6) * step)
        with monkeypatch.context() as patch:
            patch.setattr("time.monotonic", lambda: next(times))
            return list(cilogic.iter_dags(frame, repair=True, sample=5, seed=1, test="fisherz"))

    monkeypatch.setattr("cilogic.data.citests.walker.PLAIN_NANOSECONDS", np.inf)
    assert drawn(0) == drawn(10)
