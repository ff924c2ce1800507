"""`simulate`, against independent measurements."""

import pytest
from scipy import stats

import cilogic
from cilogic.core.clock import Monitor, monitored
from cilogic.planning.simulation import wilson_interval
from conftest import CASES, ROOT, refusal, run

SEM_1, OR_3 = ROOT / "examples" / "sem1.ci", ROOT / "examples" / "or3.ci"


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
