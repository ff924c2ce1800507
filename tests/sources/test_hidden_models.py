"""Models with latent and selection variables. Expected values come from networkx on the full DAG, and from plain sums."""

import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

import cilogic
from cilogic.core.errors import InputError
from cilogic.sources.model import as_its_graph
from conftest import ROOT

LETTERS = "ABCDEFG"


def independencies(model, **options):
    return {(*fact.pair, *fact.given) for fact in cilogic.facts(model, **options).facts if fact.independent}


def claims(names):
    for x, y in combinations(sorted(names), 2):
        rest = sorted(set(names) - {x, y})
        yield from ((x, y, *given) for size in range(len(rest) + 1) for given in combinations(rest, size))


def separations(dag, observed, selected=()):
    return {(x, y, *z) for x, y, *z in claims(observed) if nx.is_d_separator(dag, x, y, {*z, *selected})}


def random_case(seed, size=6):
    """Return a DAG with its nodes in a causal order, and its observed, latent and selected nodes."""
    rng = random.Random(seed)
    order = rng.sample(LETTERS[:size], size)
    dag = nx.DiGraph()
    dag.add_nodes_from(order)
    dag.add_edges_from(pair for pair in combinations(order, 2) if rng.random() < 0.4)
    hidden, latents = rng.sample(order, 2), rng.randint(0, 2)
    return dag, sorted(set(order) - set(hidden)), hidden[:latents], hidden[latents:]


def hiding(latent, selected, value=""):
    return "".join([*(f"\nlatent {v}" for v in latent), *(f"\nselect {v}{value}" for v in selected)])


def graph_text(dag):
    return "graph " + ", ".join([*dag, *(f"{a} -> {b}" for a, b in dag.edges)])


def linear_text(dag, weights):
    terms = {v: [f"{weights[u, v]}*{u}" for u in dag.pred[v]] for v in dag}
    return "\n".join(f"{v} = " + " + ".join([*terms[v], "normal(mean=1)"]) for v in dag)


@pytest.mark.parametrize("seed", range(25))
def test_graphs_and_linear_equations_have_the_separations_of_the_full_dag(seed):
    dag, observed, latent, selected = random_case(seed)
    expected, hidden, rng = separations(dag, observed, selected), hiding(latent, selected), random.Random(seed)
    numbers = cilogic.parse(linear_text(dag, {edge: rng.randint(2, 10**6) for edge in dag.edges}) + hidden)
    symbols = {edge: "".join(edge).lower() + "_" for edge in dag.edges}
    generic = "parameter " + ", ".join(["unused", *symbols.values()]) + "\n" + linear_text(dag, symbols)
    for model in (cilogic.parse(graph_text(dag) + hidden), numbers, cilogic.parse(generic + hidden)):
        assert sorted(model.variables) == observed
        assert model.dag is None
        assert independencies(model) == independencies(model, graph_only=True) == expected


@pytest.mark.parametrize("seed", range(10))
def test_a_two_headed_edge_is_a_hidden_cause(seed):
    dag, observed, latent, selected = random_case(seed)
    pairs = random.Random(seed).sample(list(combinations(dag, 2)), 2)
    text = graph_text(dag) + "".join(f", {a} <-> {b}" for a, b in pairs) + hiding(latent, selected)
    dag.add_edges_from((pair, v) for pair in pairs for v in pair)
    assert independencies(cilogic.parse(text)) == separations(dag, observed, selected)


@pytest.mark.parametrize("seed", range(6))
def test_a_linear_model_is_sampled_with_each_selected_variable_at_its_mean(seed):
    dag, observed, latent, selected = random_case(seed)
    model = cilogic.parse(linear_text(dag, dict.fromkeys(dag.edges, 1)) + hiding(latent, selected))
    effects = np.linalg.inv(np.eye(6) - nx.to_numpy_array(dag, observed + latent + selected).T)
    free = 6 - len(selected)
    covariance = np.linalg.inv(np.linalg.inv(effects @ effects.T)[:free, :free])[:4, :4]
    copy = pickle.loads(pickle.dumps(model.content))
    assert np.allclose(np.array(copy.covariance, float), covariance)
    frame, scale = cilogic.sample(model, 40_000, seed=seed)[observed], np.sqrt(covariance.diagonal())
    assert np.allclose((frame.mean() - effects.sum(axis=1)[:4]) / scale, 0, atol=0.03)
    assert np.allclose((frame.cov() - covariance) / np.outer(scale, scale), 0, atol=0.04)


@pytest.mark.parametrize("seed", range(10))
def test_discrete_models_are_summed_and_conditioned_exactly(seed):
    dag, observed, latent, selected = random_case(seed)
    equations = [f"{v} = bernoulli(({' + '.join(['1', *dag.pred[v]])})/7)" for v in dag]
    rows, seen = [], Counter()
    for values in product((0, 1), repeat=6):
        case, chance = dict(zip(dag, values, strict=True)), Fraction(1)
        for v in dag:
            one = Fraction(1 + sum(case[u] for u in dag.pred[v]), 7)
            chance *= one if case[v] else 1 - one
        rows.append(" ".join(map(str, [*values, chance])))
        if all(case[v] == 1 for v in selected):
            seen[tuple(case[v] for v in observed)] += chance
    for lines in (equations, ["table " + ", ".join(dag), *rows]):
        model = cilogic.parse("\n".join(lines) + hiding(latent, selected, " = 1"))
        assert model.content.marginal(range(4)) == {case: chance / seen.total() for case, chance in seen.items()}
        assert sorted(cilogic.sample(model, 5, seed=1)) == observed


@pytest.mark.parametrize("choice", ["S = 0", "S=0", "S= 0", '"S" = 0 # healthy', "S = 0/2"])
def test_selection_under_a_table_drops_the_values_that_are_never_seen(choice):
    model = cilogic.parse(f"table A, B, S\nx 0 1 1/2\ny 0 0 1/4\nz 1 0 1/4\nselect {choice}")
    assert model.content.values == (("y", "z"), (0, 1))


@pytest.mark.parametrize("choice", ["S = 'in, out'", 'S = "in, out"', "T = True", "T = 1, S = 'in, out'"])
def test_selected_values_are_written_as_in_the_equations(choice):
    text = "A = choice([1, 2, 3])\nS = 'in, out' if A > 1 else 'no'\nT = A > 1\nlatent S, T\nselect "
    assert cilogic.parse(text + choice).content.values == ((2, 3),)


def test_facts_go_with_a_graph_that_has_hidden_nodes():
    text = "variables A, B, C\ngraph A -> B <- U -> C\nlatent U\nmarkov\nA _||_ B"
    assert independencies(cilogic.parse(text)) == {("A", "C"), ("A", "B")}
    assert independencies(as_its_graph(cilogic.parse(text))) == {("A", "C")}
    assert cilogic.learn(cilogic.parse(text)).skeleton == (("B", "C"),)


def test_a_graph_may_have_latent_nodes_that_the_table_lacks():
    model = cilogic.parse("table A, B\n0 0 1/2\n1 1 1/2\ngraph A <- U -> B\nlatent U")
    assert (model.variables, model.mag.two_headed) == (("A", "B"), ((0, 1),))


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("latent = normal()\nselect = latent + normal()", ("latent", "select")),
        ("latent _||_ select", ("latent", "select")),
        ("graph latent -> select", ("latent", "select")),
        ("table A\nlatent 1/2\nselect 50%", ("A",)),
        ("table A, B\nlatent B 0.25\nselect, A, 1 / 4\nselect A=1 .25\nLatent-class B 2.5e-1", ("A", "B")),
        ("table A, B, C\nselect x = 1", ("A", "B", "C")),
        ("graph A <-o-> B", ("A", "o", "B")),
        ("graph o-> A, B <-o, C --o", ("o", "A", "B", "C")),
        ("graph A <-o -> B <-old", ("A", "o", "B", "old")),
    ],
)
def test_the_new_words_take_nothing_from_older_files(text, variables):
    model = cilogic.parse(text)
    assert model.variables == variables
    assert model.graph is None or model.graph.kind in ("dag", "class")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph A -> Cause\nlatent Cuase", ":2: unknown variable 'Cuase'. Did you mean 'Cause'"),
        ("graph A -> B\nlatent A, B", "every variable is hidden"),
        ("latent U", ":1: .* no graph, equation or table"),
        ("graph A <- U -> B\nlatent U\nmarkov\nA _||_ B | U", ":4: 'U' is hidden, on line 2"),
        ("graph A <- U -> B\nlatent U\nforbid U -> A", ":3: 'U' is hidden"),
        ("graph A -> U <- B\nlatent U\nmarkov\nA not _||_ B", ":4: .* contradicts `markov`"),
        ("graph A -> S\nselect S = 1", ":2: .* write `select S`"),
        ("A = normal()\nS = A\nselect S = 1", ":3: .* write `select S`"),
        ("A = bernoulli(1/2)\nS = A\nselect S", ":3: .* `select S = 1`. It takes 0"),
        ("A = bernoulli(1/2)\nS = A\nselect S = 2", ":3: 'S' is never 2"),
        ("A = bernoulli(1/2)\nS = A\nT = A\nselect S = 1, T = 0", ":4: 'T' is never 0"),
        ("A = bernoulli(1/2)\nS = A\nselect S = 1\nselect S = 0", ":4: 'S' is already selected"),
        ("A = bernoulli(1/2)\nS = A\nselect S =", ":3: .* lacks a value"),
        ("table A, U\n0 0 1\nlatent V", ":3: unknown variable 'V'"),
        ("graph A <-> A", "joins a variable to itself"),
        ("graph A -- B <-> C", "no direction"),
        ("graph A -- B <- U\nlatent U", "no direction"),
    ],
)
def test_bad_hidden_models_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        cilogic.facts(cilogic.parse(text))


@pytest.mark.parametrize("more", ["", "\nmarkov\nB _||_ C"])
def test_implies_takes_the_separations_of_a_hidden_graph(tmp_path, more):
    (path := tmp_path / "m.ci").write_text("graph A -> B <- U -> C\nlatent U" + more)
    assert cilogic.implies(path, "A _||_ C").status == "proved"
    assert cilogic.implies(path, "A _||_ B").status == "refuted"


def test_commands_that_need_a_true_dag_say_so():
    with pytest.raises(InputError, match=r"hidden variables.*latent"):
        cilogic.simulate(ROOT / "examples" / "m-bias.ci", rows=100)
    assert "hidden variables" in cilogic.budget(ROOT / "examples" / "berkson.ci").practical.reason


# Other tools' files

FORK = nx.DiGraph(["ab", "ub", "uc"])
XML = '<graphml><key id="k" attr.name="{}"/><graph><node id="a"/><node id="b"/><node id="c"/>{}</graph></graphml>'
GML = "graph [ directed 1 " + "".join(f'node [ id "{v}" ] ' for v in "abc") + 'edge [ source "a" target "b" ] {} ]'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.dagitty", "dag { u [latent] a -> b <- u -> c }"),
        ("g.dagitty", "dag { u [u] a -> b <- u -> c }"),
        ("g.dagitty", "dag { a -> b <-> c }"),
        ("g.dagitty", "mag { a -> b <-> c }"),
        ("g.dagitty", "pag { a @-> b <-@ c }"),
        ("g.dagitty", "a 1\nb 1\nc 1\nu U\n\na b\nu b c"),
        ("g.dagitty", "a 1\nb 1\nc 1\n\na b\nb c\nc b"),
        ("g.dot", "digraph { a -> b; c; node [observed=no] u -> {b c} }"),
        ("g.dot", "digraph { a -> b; b -> c [dir=both] }"),
        ("g.dot", "digraph { edge [dir=both] a -> b [arrowtail=odot]; b -> c [arrowhead=odot] }"),
        ("g.txt", "Graph Nodes:\na;b;c;(u)\nGraph Edges:\n1. a --> b\n2. u --> b\n3. c <-- u"),
        ("g.txt", "Graph Nodes:\na;b;c\nGraph Edges:\n1. a --> b dd nl\n2. c <-> b"),
        ("g.txt", "Graph Nodes:\na;b;c\nGraph Edges:\n1. a o-> b\n2. b <-o c"),
        ("g.gml", GML.format('node [ id "u" latent 1 ] edge [ source "u" target "b" ] edge [ source "u" target "c" ]')),
        ("g.gml", GML.format('edge [ source "b" target "c" bidirected 1 ]')),
        ("g.graphml", XML.format("x", '<edge source="a" target="b"/><edge source="b" target="c" bidirected="true"/>')),
        ("g.ci", "graph a o-> b <-o c"),
        ("g.ci", 'graph a o→ b ←o "c"'),
        ("g.ci", "graph a → b ↔ c"),
    ],
)
def test_each_spelling_of_a_hidden_cause(write, name, text):
    model = cilogic.load(write(text, name))
    assert (model.variables, model.dag) == (("a", "b", "c"), None)
    assert independencies(model) == separations(FORK, "abc")


@pytest.mark.parametrize(
    "text",
    ["dag { s [selected] a -> s <- b; c }", "dag { s [s, latent] a -> s <- b; c }", "a 1\nb 1\nc 1\ns S\n\na s\nb s"],
)
def test_dagitty_marks_selection(write, text):
    expected = separations(nx.DiGraph({"a": ["s"], "b": ["s"], "c": []}), "abc", "s")
    assert independencies(write(text, "g.dagitty")) == expected


@pytest.mark.parametrize(
    "text", ["dag { x [exposure] y [o] x -> y }", "dag { x [source] y [target] }", "x E\ny O\n\nx y"]
)
def test_exposures_and_outcomes_are_kept(write, text):
    model = cilogic.load(write(text, "g.dagitty"))
    assert (model.exposures, model.outcomes) == (("x",), ("y",))
