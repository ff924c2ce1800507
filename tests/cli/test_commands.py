import json
import os
import pickle
import signal
import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import cilogic
import samples
from cilogic.core.facts import all_statements
from conftest import CASES, ROOT, refusal, run, run_json

AMBIGUOUS = "2 _||_ 3 | 1, 4\n2 _||_ 4 | 1, 3\n3 _||_ 4 | 1, 2\n3 _||_ 4 | 2"


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "cilogic", *map(str, arguments)], capture_output=True, text=True, **options
    )


@pytest.fixture(scope="module")
def endless(tmp_path_factory):
    """Forty noisy copies of one factor: nothing separates them, so the search is exponential."""
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("data") / "endless.csv"
    noise = np.linalg.qr(rng.standard_normal((20_000, 41)))[0]
    pd.DataFrame(100 * (noise[:, :1] + noise[:, 1:])).add_prefix("q").round(4).to_csv(path, index=False)
    return path


@pytest.mark.parametrize("name", ["learn", "facts", "count"])
def test_the_json_equals_the_function_s_result(write, name):
    for path in (write(AMBIGUOUS), CASES / "clashing-colliders.csv"):
        result = getattr(cilogic, name)(path)
        assert run_json(name, path) == result.to_dict()
        assert run(name, path).stdout == f"{result}\n"


def test_enumerate_prints_one_object_a_line(write):
    path = write(AMBIGUOUS)
    for flags, count in (([], 2), (["--dags"], 5), (["--dags", "--limit", 3], 3)):
        lines = run("enumerate", path, "--json", *flags).stdout.splitlines()
        assert len(set(lines)) == len(lines) == count
        assert all(json.loads(line).keys() == {"directed", "undirected"} for line in lines)


@pytest.mark.parametrize("name", ["learn", "count", "enumerate"])
def test_an_unrepaired_conflict_names_the_flag(write, name):
    assert "--repair" in run(name, write("1 _||_ 4\n1 _||_ 4 | 2, 3\n2 _||_ 3 | 1")).output


@pytest.mark.parametrize("name", ["learn", "count", "enumerate"])
def test_a_time_limit_exits_with_3(endless, name):
    assert run(name, endless, "--time-limit", 0.5, "--alpha", 0.2).exit_code == 3


def test_a_time_limit_leaves_what_is_known(counted_time):
    """Eight copies of one factor, and a stranger whose edges are gone before the limit stops the later sizes of set."""
    rng = np.random.default_rng(0)
    copies, stranger = rng.standard_normal((2000, 8)) + rng.standard_normal((2000, 1)), rng.standard_normal(2000)
    stranger -= copies @ np.linalg.lstsq(copies, stranger)[0]
    result = cilogic.learn(
        pd.DataFrame(copies, columns=list("ABCDEFGH")).assign(Z=stranger), algorithm="melons", time_limit=0.9
    )
    assert (result.status, result.complete, result.dag) == ("unknown", False, None)
    assert list(result.skeleton) == list(combinations("ABCDEFGH", 2))


def test_progress_shows_and_ctrl_c_prints_what_is_known(endless):
    arguments = [sys.executable, "-m", "cilogic", "learn", endless, "--alpha", "0.2", "--json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("Working") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate()
    assert (process.returncode, json.loads(output)["complete"]) == (130, False)
    assert "Traceback" not in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["learn", "absent.csv"], "absent.csv: cannot read it"),
        (["learn", CASES], "cannot read it"),
        (["learn", CASES / "chain.csv", "--alpha", 5], "--alpha: 5.0 is not between 0 and 1"),
        (["learn", CASES / "chain.csv", "--alpha", "nan"], "--alpha: nan"),
        (["learn", CASES / "chain.csv", "--test", "g2"], "column 'rain' is continuous"),
        (["learn", CASES / "chain.csv", "--scope", "some"], "Choose from all, local"),
        (["learn", CASES / "chain.csv", "--time-limit", -1], "--time-limit"),
        (["learn", CASES / "three-rows.csv"], "at least 4 rows"),
        (["count"], "as in --variables 4"),
        (["count", "--variables", 30], "past the limit of 7"),
    ],
)
def test_bad_options_are_refused(arguments, message):
    assert message in refusal(*arguments)


def test_limits_are_refused_at_once(endless):
    assert "the limit is 20 variables" in refusal("learn", endless, "--scope", "all")
    assert "past the limit of 20" in refusal("learn", endless, "--scope", "all", "--algorithm", "melons")
    assert "16 variables" in refusal("facts", endless)


def test_the_text_stays_readable_at_100_variables():
    lines = str(cilogic.learn(samples.gaussian(100, 2000, 0)[0], alpha=0.01)).splitlines()
    assert len(lines) < 70
    assert max(map(len, lines)) <= 100


def test_a_toy_model_loads_no_heavy_package(write):
    outcome = command("learn", write(AMBIGUOUS), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split("|")[-1].strip() for line in outcome.stderr.splitlines()}
    assert "pysat" in loaded
    assert loaded.isdisjoint(
        {"numba", "pandas", "ortools", "scipy", "matplotlib", "networkx", "cilogic.commands.prove"}
    )


def test_the_wheel_runs_outside_the_checkout_and_compiles_once(tmp_path):
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--target", tmp_path, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    where = subprocess.check_output(
        [sys.executable, "-c", "import cilogic; print(cilogic.__file__)"], cwd=tmp_path, text=True
    )
    assert where.startswith(str(tmp_path))
    small = command("learn", CASES / "chain.csv", cwd=tmp_path)
    samples.gaussian(100, 500, 0, degree=1)[0].to_csv(tmp_path / "wide.csv", index=False)
    first, second = (command("learn", "wide.csv", "--algorithm", "melons", cwd=tmp_path) for _ in range(2))
    assert first.stdout == second.stdout
    assert "markov" in command("check", ROOT / "examples" / "example1.ci", cwd=tmp_path).stdout
    assert small.stdout.startswith("Found 2 likely edges")
    assert [outcome.stderr.count("Compiling") for outcome in (small, first, second)] == [0, 1, 0]


@pytest.mark.parametrize("flags", [["--scope", "local"], ["--repair"], ["--alpha", "0.01"], ["--header-row", "2"]])
def test_counting_all_dags_refuses_the_flags_of_an_input(flags):
    assert f"{flags[0]}: with --variables" in refusal("count", "--variables", 3, *flags)


def test_facts_meets_its_time_limit_before_two_million_statements_are_listed(monkeypatch, counted_time):
    unlisted = all_statements(range(16))
    monkeypatch.setattr("cilogic.commands.facts.function.all_statements", lambda variables: unlisted)
    assert not cilogic.facts(cilogic.parse("graph " + " -> ".join("ABCDEFGHIJKLMNOP")), time_limit=0.3).complete
    assert next(unlisted)[:2] == (0, 1)


def test_ask_says_when_no_dag_fits():
    assert str(cilogic.ask(CASES / "square.graph.txt")) == "Nothing to ask: no DAG fits."


def test_a_result_of_check_is_frozen_and_can_go_to_another_process():
    result = cilogic.check(ROOT / "examples" / "xor.ci")
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(TypeError):
        result.assumptions["markov"] = None


def test_a_seed_may_come_from_numpy():
    path = cilogic.parse("graph A -- B -- C -- D")
    assert list(cilogic.iter_dags(path, sample=9, seed=np.int64(3))) == list(cilogic.iter_dags(path, sample=9, seed=3))
    assert cilogic.ask(path, seed=np.int64(3)).dags == 4
