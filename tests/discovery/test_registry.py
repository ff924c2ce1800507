"""A new algorithm works in every command that could use it, and is refused what it does not take."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic.discovery.registry import ALGORITHMS
from conftest import refusal, run
from discovery.toy_algorithm import ByName

MODEL = "graph A -> C <- B, C -> D"
EQUATIONS = "A = normal()\nB = normal()\nC = A + B + normal()\nD = 2 * C + normal()"
ARROWS = (("A", "C"), ("B", "C"), ("C", "D"))


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "toy", ByName())


@pytest.fixture
def frame():
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 2000))
    return pd.DataFrame({"A": a, "B": b, "C": a + b + c, "D": 2 * (a + b + c) + d})


def words(text):
    return " ".join(str(text).split())


def test_it_gets_a_true_first_line_a_picture_and_a_page(write, tmp_path):
    picture, page = tmp_path / "toy.svg", tmp_path / "toy.html"
    text = words(run("learn", write(MODEL), "--algorithm", "toy", "--plot", picture, "--report", page).stdout)
    first = "Best found: Name order gives this graph, with 3 edges on 4 variables, and does not prove it the best."
    assert text.startswith(first)
    assert "A → C B → C C → D" in text
    assert first in words(page.read_text())
    assert "forced" not in picture.read_text()
    assert not {"sparsest", "Labels:", "V-stability"} & set(text.split())


def test_a_wrong_order_gives_its_own_graph_and_not_another_algorithms():
    result = cilogic.learn(cilogic.parse("graph B -> A <- C"), algorithm="toy")
    assert (result.algorithm, result.dag, result.warnings) == ("toy", (("A", "B"), ("A", "C"), ("B", "C")), ())


def test_on_data_it_is_tested_explained_and_resampled(frame, tmp_path):
    result = cilogic.learn(frame, algorithm="toy", alpha=1e-4, explain="C,D", bootstrap=3, report=tmp_path / "toy.html")
    assert (result.graph.directed, result.fit.rejected) == (ARROWS, False)
    assert (result.explanation.kind, result.explanation.facts[0].independent) == ("arrow", False)
    assert {shares.pair for shares in result.bootstrap.edges if shares.forward == 1} == set(ARROWS)
    assert "Best found: Name order gives this graph" in words(result)


def test_its_graphs_are_counted_and_listed():
    chain = cilogic.parse("graph A -> B -> C")
    counted = cilogic.count(chain, algorithm="toy")
    assert (counted.dags, counted.classes, counted.status) == (3, 1, "best_found")
    assert [str(graph) for graph in cilogic.iter_classes(chain, algorithm="toy")] == ["A -- B, B -- C"]
    assert len({frozenset(dag.directed) for dag in cilogic.iter_dags(chain, algorithm="toy")}) == 3


def test_an_effect_is_estimated_on_its_graph(frame):
    (effect,) = cilogic.effect(frame, cause="A", outcome="D", algorithm="toy", alpha=1e-4).effects
    assert effect.estimate == pytest.approx(2, abs=0.3)


def test_it_is_simulated():
    result = cilogic.simulate(cilogic.parse(EQUATIONS), rows=2000, trials=5, algorithm="toy", alpha=1e-4)
    assert result.results[0].recovered == 1
    assert "Name order" in str(result)


@pytest.mark.parametrize("flags", [["--repair"], ["--penalty", 2], ["--solver", "cpsat"]])
def test_an_option_that_it_does_not_take_is_refused(write, flags):
    assert f"{flags[0]}: Name order does not take it" in refusal("learn", write(MODEL), "--algorithm", "toy", *flags)


def test_knowledge_and_a_scope_that_it_lacks_are_refused(write):
    assert "does not take it" in refusal("learn", write(f"{MODEL}\nforbid A -> C"), "--algorithm", "toy")
    assert "only the scope local" in refusal("learn", write(MODEL), "--algorithm", "toy", "--scope", "all")


def test_a_source_that_it_does_not_take_is_refused(frame, monkeypatch):
    monkeypatch.setattr(ByName, "sources", ("facts",))
    with pytest.raises(cilogic.InputError, match="holds data, and Name order needs exact facts"):
        cilogic.learn(frame, algorithm="toy")
