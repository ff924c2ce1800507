"""Knowledge as text or as a graph, a result as a DAG or a matrix, and plain pictures."""

import re

import networkx as nx
import numpy as np
import pytest

import cilogic
from conftest import ROOT, run, run_json

CHAIN = cilogic.parse("graph A -> B -> C")
GARDEN = ROOT / "examples" / "garden.csv"
SIGNED = "A = normal()\nB = 3*A + normal()\nC = 4*A - B/2 + normal()\nD = normal()\nE = C - D + normal()"


@pytest.mark.parametrize(
    "knowledge",
    [
        "tiers C < B",
        "require C -> B",
        "# late\ntiers C < B\n" + "#" * 5000,
        ["tiers C < B", "forbid A -- C"],
        ("forbid B ~> C",),
    ],
)
def test_knowledge_as_text_or_lines(knowledge, tmp_path):
    result = cilogic.learn(CHAIN, knowledge=knowledge, report=tmp_path / "r.html")
    assert result.graph.directed == (("B", "A"), ("C", "B"))


def test_a_file_whose_name_looks_like_a_rule_is_still_a_file(write, monkeypatch, tmp_path):
    write("require A -> B", "tiers C")
    monkeypatch.chdir(tmp_path)
    assert cilogic.learn(CHAIN, knowledge="tiers C").graph.directed == (("A", "B"), ("B", "C"))


@pytest.mark.parametrize(
    ("knowledge", "message"),
    [
        (["tiers A < B", "tiers A < Z"], "<knowledge>:2: unknown variable 'Z'"),
        (3, "no path, text or list"),
        ("k.ci", "k.ci"),
    ],
)
def test_bad_knowledge_is_named(knowledge, message):
    with pytest.raises(cilogic.InputError, match=message):
        cilogic.learn(CHAIN, knowledge=knowledge)


@pytest.mark.parametrize(
    ("text", "warned"),
    [("dag { C -> B }", False), ("digraph { C -> B }", False), ("dag { U [latent] C -> B U -> A U -> C }", True)],
)
def test_a_graph_as_knowledge_requires_its_arrows(write, text, warned):
    result = cilogic.learn(CHAIN, knowledge=write(text, "mine.txt"))
    assert result.graph.directed == (("B", "A"), ("C", "B"))
    assert any("only the arrows" in warning for warning in result.warnings) == warned


def test_a_graph_as_knowledge_may_not_name_a_stranger(write):
    with pytest.raises(cilogic.InputError, match="unknown variable 'Z'"):
        cilogic.learn(CHAIN, knowledge=write("dag { C -> Z }", "mine.dagitty"))


def test_a_matrix_has_causes_in_its_rows():
    result = cilogic.learn(cilogic.parse("graph D -> C <- B, B -> A, E"))
    matrix = result.to_matrix()
    assert list(matrix.index) == list(matrix.columns) == [*"DCBAE"]
    assert {pair for pair, one in matrix.stack().items() if one} == {("D", "C"), ("B", "C"), ("A", "B"), ("B", "A")}
    dag = result.to_networkx(dag=True)
    assert nx.is_directed_acyclic_graph(dag) and (len(dag), dag.size(), result.to_matrix(dag=True).sum(axis=None)) == (
        5,
        3,
        3,
    )


def test_a_matrix_of_a_pag_has_the_mark_at_its_column():
    matrix = cilogic.learn(cilogic.parse("graph A -> C <- B, C -> D"), latent=True).to_matrix()
    assert [matrix.loc[pair] for pair in map(tuple, ("CA", "AC", "DC", "CD", "AB"))] == [1, 2, 3, 2, 0]


def texts(path):
    return re.findall(r"<text[^>]*>([^<]*)</text>", path.read_text())


def test_a_plain_picture_has_the_signs_of_the_weights_and_no_evidence(tmp_path):
    frame = cilogic.sample(cilogic.parse(SIGNED), 2000, seed=1)
    assert np.corrcoef(frame.B, frame.C)[0, 1] > 0  # Only the regression on both parents shows the minus.
    cilogic.learn(frame, algorithm="sp", knowledge="tiers A < B < C", plot=tmp_path / "a.svg", style="plain")
    assert sorted(texts(tmp_path / "a.svg")) == sorted([*"ABCDE+++−−", "Tier 1", "Tier 2", "Tier 3"])


def test_a_plain_picture_of_a_repaired_graph_has_no_colour(tmp_path):
    assert run("learn", GARDEN, "--plot", tmp_path / "a.svg", "--style", "plain").exit_code == 0
    assert not any("repair" in text or "conflict" in text for text in texts(tmp_path / "a.svg"))
    assert "dasharray" not in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "message"), [(["--style", "plain"], "Add --plot"), (["--style", "nice"], "evidence")]
)
def test_a_style_is_checked(flags, message):
    outcome = run("learn", GARDEN, *flags)
    assert (outcome.exit_code, message in outcome.stderr) == (2, True)


def test_a_graph_is_drawn_as_it_stands(write, tmp_path):
    path = write("dag { U [latent] A -> B -> C A <-> B U -> C }", "mine.dagitty")
    document = run_json("draw", path, "--plot", tmp_path / "a.svg")
    assert document["latent"] == ["U"]
    assert {("".join(edge["pair"]), edge["marks"][0]) for edge in document["edges"]} == {
        ("AB", "tail"), ("AB", "arrow"), ("BC", "tail"), ("UC", "tail")
    }  # fmt: skip
    assert {"U", "not observed"} <= set(texts(tmp_path / "a.svg"))
    assert "holds no graph" in run("draw", GARDEN).stderr
