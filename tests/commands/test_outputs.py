import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import cilogic
from conftest import CASES, ROOT, refusal, run, run_json

GARDEN = ROOT / "examples" / "garden.csv"


def test_one_call_writes_a_picture_a_report_and_a_graph(tmp_path):
    files = {
        flag: tmp_path / name for flag, name in (("--plot", "g.png"), ("--report", "g.html"), ("--output", "g.ci"))
    }
    assert run("learn", GARDEN, *(word for pair in files.items() for word in pair)).exit_code == 0
    assert set(tmp_path.iterdir()) == set(files.values())
    assert files["--plot"].read_bytes().startswith(b"\x89PNG")
    assert "cilogic learn " in files["--report"].read_text()
    assert cilogic.learn(files["--output"]).graph == cilogic.learn(GARDEN).graph


def test_an_output_never_replaces_an_input(tmp_path):
    data = shutil.copy(CASES / "chain.csv", tmp_path / "data.txt")
    (tmp_path / "link.txt").symlink_to(data)
    assert "is an input" in refusal("learn", data, "--output", tmp_path / "link.txt")
    assert data.read_text() == (CASES / "chain.csv").read_text()


@pytest.mark.parametrize(
    ("flag", "name"), [("--plot", "no/g.png"), ("--plot", "g.gif"), ("--report", "g.txt"), ("--output", "g.xyz")]
)
def test_a_bad_path_is_refused_before_the_work(tmp_path, flag, name):
    asked = []
    with pytest.raises(cilogic.InputError, match=f"`{flag[2:]}`"):
        cilogic.learn(cilogic.oracle(lambda *question: asked.append(question), "AB"), **{flag[2:]: tmp_path / name})
    assert (asked, list(tmp_path.iterdir())) == ([], [])


def test_networkx_keeps_both_kinds_of_edge_and_isolated_variables():
    result = cilogic.learn(cilogic.parse("graph A -> B <- C -> D, E"))
    graph = result.to_networkx()
    assert (set(graph), set(graph.edges)) == (set("ABCDE"), {("A", "B"), ("C", "B"), ("C", "D"), ("D", "C")})
    assert cilogic.learn(graph).graph == result.graph


def test_bootstrap_shares_equal_learning_from_each_resample():
    frame, arrows, edges = pd.read_csv(GARDEN), Counter(), Counter()
    for number in range(12):
        result = cilogic.learn(frame.iloc[np.random.default_rng([4, number]).integers(len(frame), size=len(frame))])
        arrows.update(result.graph.directed)
        edges.update(result.skeleton)
    shares = run_json("learn", GARDEN, "--bootstrap", 12, "--seed", 4)["bootstrap"]
    expected = {pair: [count / 12, arrows[pair] / 12, arrows[pair[::-1]] / 12] for pair, count in edges.items()}
    assert {
        tuple(found["pair"]): [found["edge"], found["forward"], found["backward"]] for found in shares["edges"]
    } == expected
    assert cilogic.learn(GARDEN, bootstrap=12, seed=4, jobs=2).to_dict()["bootstrap"] == shares


def test_only_a_table_can_be_resampled():
    assert "no rows to draw from" in refusal("learn", ROOT / "examples" / "sem1.ci", "--bootstrap", 5)
