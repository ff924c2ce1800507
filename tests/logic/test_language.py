import pytest
from hypothesis import given
from hypothesis import strategies as st

import cilogic
from cilogic.core.clock import Clock
from cilogic.graphs.marked import Dag
from cilogic.logic.circuit import TRUE
from cilogic.logic.library import built_in, read_definitions
from cilogic.logic.world import World
from conftest import ROOT, refusal, run, run_json
from oracles import brute

EXAMPLE = ROOT / "examples" / "example1.ci"


def numbered(variables, dag):
    return Dag(len(variables), frozenset((variables.index(a), variables.index(b)) for a, b in dag))


def world_of(variables, facts):
    keys = {
        (*sorted(map(variables.index, pair)), sum(1 << variables.index(v) for v in c)): (pair, c) in facts
        for pair, c in brute.statements(variables)
    }
    return World(len(variables), keys, Clock())


def test_each_shortcut_equals_its_text_on_every_dag():
    """The text is copied under another name, where no shortcut applies, and a solver looks for a DAG that tells them apart."""
    text = (ROOT / "encodings" / "graphs.cil").read_text()
    for name in ("ancestor", "separated", "edges"):
        text = text.replace(f"{name}(", f"slow_{name}(")
    same = read_definitions(
        text
        + """
define same(G: dag):
    edges(G) = slow_edges(G) and forall i, j:
        (ancestor(G, i, j) iff slow_ancestor(G, i, j))
        and forall C without i, j: separated(G, i, j | C) iff slow_separated(G, i, j | C)
""",
        "copy",
    )["same"]
    for size in (2, 3, 4, 5):
        world = World(size, {}, Clock())
        agree = world.call(same, (world.unknown_dag("G"),))
        assert world.satisfy(-agree) is None
        assert world.satisfy(agree) is not None


@given(brute.dags(3, 6))
def test_the_circuit_for_d_separation_equals_networkx(case):
    variables = case[0]
    world = world_of(variables, brute.separations(*case))
    term, arrows = world.unknown_dag("G"), numbered(*case).arrows
    fixed = [literal if arrow in arrows else -literal for arrow, literal in term.arrows.items()]
    assert world.satisfy(world.call(built_in()["faithful"], (term,)), *fixed) is not None


@given(brute.structures(3, 4))
def test_learn_finds_the_dags_that_follow_the_text_of_the_rule(case):
    variables, facts, _ = case
    world, rule = world_of(variables, facts), built_in()["follows_rule"]
    expected = {
        dag for dag in brute.all_dags(variables) if world.call(rule, (world.term(numbered(variables, dag)),)) == TRUE
    }
    assert {
        frozenset(dag.directed) for dag in cilogic.iter_dags(cilogic.parse(brute.model_text(variables, facts)))
    } == expected


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("false implies false implies false", "holds"),
        ("true or false and false", "holds"),
        ("not false and false", "fails"),
        ("false and false iff false", "holds"),
        ("edges(G) = 3 and edges(G) >= 3 and edges(G) != 2 and not edges(G) > 3", "holds"),
        ("count(i, k, j: collider(G, i, k, j)) = 2", "holds"),
        ("count(A, B: true) = 81 and count(i, C: i in C) = 0", "holds"),
        ("exists i, j: indep(i, j) and indep(i, j | {}) and ancestor(G, i, j)", "holds"),
        ("forall i: exists j: i = j", "holds"),
        ("exists i, j: i = j", "fails"),
        ("forall H: dag: exists K: dag: edges(K) > edges(H) or edges(H) = 6", "holds"),
        ("exists H: dag: forall K: dag: subgraph(K, H)", "fails"),
    ],
)
def test_what_formulas_mean(write, formula, verdict):
    result = cilogic.check(
        EXAMPLE, definitions=write(f"define mine(G: dag): {formula}", "mine.cil"), only="mine"
    ).to_dict()
    assert result["assumptions"]["mine"]["verdict"] == verdict
    assert verdict == "holds" or result["assumptions"]["mine"]["witness"]["text"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("define a(G: dag): markvo(G)", "1:19: unknown name 'markvo'. Did you mean 'markov'?"),
        ("define a: b\ndefine b: a", "2:11: 'a' is defined through itself (a -> b -> a)"),
        ("define a: forall i: markov(i)", "1:28: expected a graph, but 'i' gives a variable"),
        ("define a: markov", "'markov' takes 1 argument, not 0. Write `markov(G)`"),
        ("define a: true impiles true", "1:16: unexpected 'impiles'. Did you mean 'implies'?"),
        ("define a: true and", "the text ends too soon"),
        ("define a: true & true", "1:16: unexpected '&'"),
        ("define markov: true", "built-in assumption"),
        ("define a: forall i, j: forall C: indep(i, j | C) or true", "1:34: a statement needs two different variables"),
        ("define a:\n  forall i: true\n  and false", "3:3: this line belongs to the `forall` on line 2"),
        ("define a: " + "(" * 10_000 + "true" + ")" * 10_000, "the limit of 60"),
        ("define a: " + "not " * 10_000 + "true", "the limit of 60"),
        ("".join(f"define d{n}: d{n + 1}\n" for n in range(900)) + "define d900: true", "the limit of 120"),
        ("define d0: true\n" + "".join(f"define d{n + 1}: d{n}\n" for n in range(900)), "the limit of 120"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_definitions_get_their_line_and_column(write, text, message):
    assert message in refusal("check", EXAMPLE, "--definitions", write(text, "mine.cil"))


WORDS = "define theorem a b G H C i j : dag , ( ) | + forall exists count where without not and iff in"
WORDS += " = < 3 {} true indep markov edges \n"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=9))
def test_any_text_gives_definitions_or_a_clear_error(words):
    try:
        assert "a" in read_definitions("define a(G: dag): " + " ".join(words), "text")
    except cilogic.InputError as error:
        assert str(error).startswith("text:")


def test_the_command_takes_a_graph_and_equals_the_function(write):
    graph = write("graph X1 -> X2 -> X3 -> X4", "graph.ci")
    assert run_json("check", EXAMPLE, "--graph", graph) == cilogic.check(EXAMPLE, graph=graph).to_dict()
    assert (
        run_json("check", EXAMPLE, "--graph", graph, "--only", "markov")["assumptions"]["markov"]["verdict"] == "fails"
    )
    assert run_json("check", EXAMPLE, "--graph-only")["assumptions"]["faithful"]["verdict"] == "holds"
    assert "lacks X3, X4" in refusal("check", EXAMPLE, "--graph", write("graph X1 -> X2", "part.ci"))
    assert "Did you mean 'smr'" in refusal("check", EXAMPLE, "--only", "SMR")


def test_an_untestable_statement_decides_no_verdict(write):
    """The three columns are identical, so no statement given the third can be tested."""
    arguments = ("check", ROOT / "tests/cases/identical-columns.csv", "--graph", write("graph x -> y -> z"))
    verdicts = {name: found["verdict"] for name, found in run_json(*arguments)["assumptions"].items()}
    assert (verdicts["markov"], verdicts["adjacency_faithful"], verdicts["composition"]) == (
        "undetermined",
        "undetermined",
        "holds",
    )
    assert "rest on χ² tests at level 0.05" in run(*arguments).stdout


def test_a_time_limit_leaves_the_other_verdicts(write, counted_time):
    slow = write("define slow: forall A, B: forall C, D: forall E, F: forall H, I: true", "slow.cil")
    result = cilogic.check(EXAMPLE, definitions=slow, only="markov,slow", time_limit=0.5).to_dict()
    assert [found["verdict"] for found in result["assumptions"].values()] == ["holds", "unknown"]
    assert not result["complete"]
