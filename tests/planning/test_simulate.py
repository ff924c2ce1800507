import math
import socket
import threading
import time
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cilogic
import samples
from cilogic.commands.shared.opening import open_input
from cilogic.core.clock import Clock, Monitor, monitored
from cilogic.core.facts import Statement
from cilogic.planning.simulation import wilson_interval
from conftest import CASES, ROOT, refusal, run, run_json

SEM_1, OR_3 = ROOT / "examples" / "sem1.ci", ROOT / "examples" / "or3.ci"
GAMMA = 1 - 5 / (2 * math.e)


def estimate(table):
    """Φ of one table, from the product's signed distance to a threshold that a tiny ε makes zero."""
    cells = [(x, y) for (x, y), count in np.ndenumerate(table) for _ in range(count)]
    # A second stratum, too small to count, shows each variable's two levels without adding to the statistic.
    frame = pd.DataFrame([(x, y, 0) for x, y in cells] + [(0, 0, 1), (1, 1, 1)], columns=["x", "y", "z"])
    (score,) = open_input(frame, test="canonne", epsilon=1e-9).source.scores([Statement(0, 1, (2,))], Clock())
    return score / len(cells)


@pytest.mark.parametrize(
    ("table", "value"), [([[2, 0], [0, 2]], 2 / 3), ([[1, 1], [1, 1]], -1 / 3), ([[2, 1, 0], [0, 1, 3]], 4 / 35)]
)
def test_the_estimator_gives_the_published_values(table, value):
    assert estimate(table) == pytest.approx(value, abs=1e-12)


def test_the_estimator_is_unbiased_over_all_samples():
    chances = np.array([[0.1, 0.3], [0.45, 0.15]])
    target = ((chances - np.outer(chances.sum(axis=1), chances.sum(axis=0))) ** 2).sum()
    for rows in (4, 6):
        tables = [counts for counts in product(range(rows + 1), repeat=4) if sum(counts) == rows]
        mean = sum(
            stats.multinomial.pmf(counts, rows, chances.ravel()) * estimate(np.reshape(counts, (2, 2)))
            for counts in tables
        )
        assert mean == pytest.approx(target, abs=1e-12)


def test_the_estimator_does_not_overflow():
    k = 200_000
    s = 2 * (k // 2) * (k // 2 - 1)
    exact = Fraction(
        (k - 1) * (k - 2) * s - 2 * (k - 1) * k * (k // 2 - 1) ** 2 + s * s, k * (k - 1) * (k - 2) * (k - 3)
    )
    assert estimate([[k // 2, 0], [0, k // 2]]) == pytest.approx(float(exact), rel=1e-9)


def u_statistic(xs, ys):
    """The unbiased estimator from its definition, as an average over all ordered draws of four rows."""
    draws = list(permutations(range(len(xs)), 4))
    terms = ((xs[a] == xs[b]) * (int(ys[a] == ys[b]) - 2 * (ys[a] == ys[c]) + (ys[c] == ys[d])) for a, b, c, d in draws)
    return sum(terms) / len(draws)


def test_algorithm_2_equals_its_definition():
    frame, epsilon, answers = samples.discrete(4, 12, 1, 2), 0.9, set()
    for fact in cilogic.facts(frame, test="canonne", epsilon=epsilon).facts:
        strata = [part for _, part in frame.groupby(list(fact.given))] if fact.given else [frame]
        parts = [len(part) * u_statistic(*(part[v].tolist() for v in fact.pair)) for part in strata if len(part) >= 4]
        m, e = len(frame), epsilon / 2
        threshold = GAMMA / 2 * min(m * e**2, (m * e) ** 4 / (2 ** len(fact.given)) ** 3)
        assert (fact.independent, fact.p) == (sum(parts) <= threshold if parts else None, None)
        answers.add(fact.independent)
    assert answers >= {True, False}


@pytest.mark.parametrize(("successes", "trials"), [(0, 5), (7, 20), (400, 400)])
def test_the_interval_equals_scipy_s(successes, trials):
    assert wilson_interval(successes, trials) == pytest.approx(
        tuple(stats.binomtest(successes, trials).proportion_ci(method="wilson"))
    )


@pytest.mark.parametrize(
    ("model", "options", "rows", "share"),
    [
        (OR_3, {"algorithm": "ic", "test": "canonne"}, 300, 1 - 0.277),
        (OR_3, {"algorithm": "ic", "test": "canonne"}, 3000, 1 - 0.131),
        (ROOT / "examples" / "or4.ci", {"algorithm": "ic", "test": "canonne"}, 100, 1 - 0.366),
        (SEM_1, {}, 10_000, 0.88),
        (SEM_1, {"algorithm": "cpc"}, 10_000, 0.05),
    ],
)
def test_recovery_matches_independent_measurements(model, options, rows, share):
    (point,) = cilogic.simulate(model, rows=rows, trials=400, seed=1, **options).results
    assert point.recovered == pytest.approx(share, abs=0.06)


def test_a_seed_gives_the_same_numbers_for_any_jobs():
    alone = run_json("simulate", OR_3, "--rows", "20,40", "--trials", 60, "--seed", 3)
    assert 0 < alone["results"][0]["recovered"] < 1
    assert cilogic.simulate(OR_3, rows=[20, 40], trials=60, seed=3, jobs=2).to_dict() == alone
    assert cilogic.simulate(OR_3, rows=40, trials=60, seed=3).to_dict()["results"] == alone["results"][1:]


def test_a_cluster_that_loses_a_worker_gives_the_same_numbers(monkeypatch):
    from distributed import Client, LocalCluster

    monkeypatch.setattr("cilogic.planning.workers.SECONDS_TO_CONNECT", 600)
    options = {"rows": 2000, "trials": 600, "seed": 5}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        pending_at_loss = []

        def lose_a_worker():
            while not (
                waiting := [task for task in list(cluster.scheduler.tasks.values()) if task.state == "processing"]
            ):
                time.sleep(0.01)
            pending_at_loss.extend(waiting)
            next(iter(cluster.workers.values())).process.process._process.kill()

        killer = threading.Thread(target=lose_a_worker, daemon=True)
        before = set(client.nthreads())
        killer.start()
        remote = cilogic.simulate(SEM_1, scheduler=cluster.scheduler_address, **options)
        assert pending_at_loss
        assert before - set(client.nthreads())
    assert remote == cilogic.simulate(SEM_1, **options)


def test_a_scheduler_that_does_not_answer_is_refused(monkeypatch):
    monkeypatch.setattr("cilogic.planning.workers.SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert "Start one with `dask scheduler`" in refusal("simulate", SEM_1, "--rows", 50, "--scheduler", address)


def test_a_time_limit_reports_the_trials_that_ended():
    result = cilogic.simulate(SEM_1, rows=[50, 60], trials=1_000_000, time_limit=0.5)
    assert not result.complete
    assert abs(result.results[0].trials - result.results[1].trials) <= 1


def test_the_plot_shows_the_bound(tmp_path):
    assert run("simulate", OR_3, "--rows", "20,2000", "--trials", 10, "--plot", tmp_path / "error.svg").exit_code == 0
    assert "Equation (5)" in (tmp_path / "error.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["simulate", SEM_1, "--rows", "1e3"], "whole numbers"),
        (["simulate", SEM_1, "--rows", 50, "--test", "canonne"], "is continuous"),
        (["simulate", SEM_1, "--rows", 50, "--plot", "error.gif"], ".svg, .png or .pdf"),
        (["simulate", CASES / "chain.csv", "--rows", 50], "needs a distribution"),
        (["learn", CASES / "chain.csv", "--test", "canonne"], "is continuous"),
        (
            ["learn", CASES / "text-levels.csv", "--test", "canonne", "--epsilon", 2],
            "--epsilon: 2.0 is not between 0 and 1",
        ),
    ],
)
def test_bad_requests_are_refused(arguments, message):
    assert message in refusal(*arguments)


def test_progress_counts_the_trials_and_not_their_parts():
    heard = set()

    class Listener(Monitor):
        def progress(self, task, done, total):
            heard.add((task, done, total))

    with monitored(Listener()):
        cilogic.simulate(OR_3, rows=50, trials=2)
    assert heard == {("simulating", 0, 2), ("simulating", 1, 2), ("counting tests", 0, None)}


@pytest.mark.filterwarnings("error")
def test_one_size_with_no_bound_is_plotted_without_a_warning(tmp_path):
    cilogic.simulate(cilogic.parse("A = bernoulli(1/2)"), rows=100, trials=2, plot=tmp_path / "error.svg")
    assert "No error seen" in (tmp_path / "error.svg").read_text()


def test_the_time_limit_holds_for_a_slow_bound(write):
    blocks = [
        f"variable V{k} {{ type discrete [ {k} ] {{ {', '.join(f's{j}' for j in range(k))} }}; }}\n"
        f"probability ( V{k} ) {{ table 1{', 0' * (k - 1)}; }}\n"
        for k in range(2, 45)
    ]
    result = cilogic.simulate(write("".join(blocks), "varied.bif"), rows=50, trials=1, time_limit=0.1)
    assert (result.complete, result.results[0].log10_bound) == (False, None)


def test_a_fraction_of_a_row_is_refused():
    with pytest.raises(cilogic.InputError, match="whole numbers"):
        cilogic.simulate(OR_3, rows=50.7)
