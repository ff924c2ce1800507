"""`compare` against brute force's separations and classes, and our own JSON as a graph."""

import json
import random
from itertools import combinations

import pytest

import cilogic
from cilogic.core.clock import TimeLimitError
from conftest import ROOT, refusal, run, run_json
from oracles import brute, brute_mags

NAMES = "ABCDE"
GARDEN = ROOT / "examples" / "garden.csv"


def model(size, arrows, pairs=()):
    edges = [f"{NAMES[a]} {sign} {NAMES[b]}" for sign, part in (("->", arrows), ("<->", pairs)) for a, b in part]
    return cilogic.parse(f"graph {', '.join([*NAMES[:size], *edges])}")


def compared(first, second):
    return cilogic.compare(cilogic.parse(f"graph {first}"), cilogic.parse(f"graph {second}"))


def require_witness(result, first, second):
    assert result.equivalent == (first == second) == (result.witness is None)
    assert result.reference.own_variables or result.equivalent == (result.distance == 0)
    if witness := result.witness:
        claim = (*map(NAMES.index, witness.pair), tuple(map(NAMES.index, witness.given)))
        assert claim in (first - second if witness.implied_by == "reference" else second - first)


def test_dags_are_compared_by_their_classes():
    rng = random.Random(0)
    classes = {}
    for dag in brute.all_dags(tuple(range(4))):
        classes.setdefault(brute.class_of(dag), []).append(frozenset(dag))
    for _ in range(150):
        sides = (
            rng.choices(list(classes.values()), k=2) if rng.random() < 0.8 else [rng.choice(list(classes.values()))] * 2
        )
        dags, (a, b) = list(map(rng.choice, sides)), (frozenset.intersection(*side) for side in sides)
        result = cilogic.compare(*(model(4, dag) for dag in dags))
        require_witness(result, *(brute_mags.separations(4, dag) for dag in dags))
        old, new = ({frozenset(arrow) for arrow in dag} for dag in dags)
        changed = {frozenset(arrow) for arrow in a ^ b} & old & new
        found = [
            {frozenset(map(NAMES.index, p)) for p in pairs} for pairs in (result.missing, result.extra, result.changed)
        ]
        assert found == [old - new, new - old, changed] and result.distance == sum(map(len, found))
        for shares, (x, y) in ((result.edges, (old, new)), (result.arrows, (a, b))):
            assert (shares.recall, shares.precision) == tuple(len(x & y) / len(z) if z else None for z in (x, y))
        assert result.same == (dags[0] == dags[1])


def test_graphs_with_hidden_causes_and_other_variables():
    rng = random.Random(1)
    for _ in range(200):
        order = rng.sample(range(5), 5)
        arrows, pairs = ([pair for pair in combinations(order, 2) if rng.random() < p] for p in (0.4, 0.15))
        size, moved = rng.choice([4, 5]), arrows[:1] if rng.random() < 0.7 else []
        other = [[edge for edge in part if max(edge) < size] for part in (arrows[len(moved) :], pairs + moved)]
        first = {c for c in brute_mags.separations(5, arrows, pairs) if max(*c[:2], *c[2]) < size}
        result = cilogic.compare(model(5, arrows, pairs), model(size, *other))
        require_witness(result, first, set(brute_mags.separations(size, *other)))
        assert result.reference.own_variables == tuple(NAMES[size:])


def test_only_the_edges_among_the_shared_variables_are_counted():
    result = compared("a -> b -> c -> d", "s -> a, s -> b, s -> c, s -> d, a -> b")
    assert (result.edges.recall, result.missing, result.extra) == (1 / 3, (("b", "c"), ("c", "d")), ())
    assert (result.equivalent, result.witness.implied_by) == (False, "reference")
    through = compared("A -> B -> C", "A -> B -> D -> C")
    assert through.equivalent and through.missing == (("B", "C"),) and "Missing from B" in str(through)
    beside = compared("A, B", "A <- S -> B")
    assert (beside.equivalent, beside.distance) == (False, 0) and "are alike, but paths" in str(beside)


def test_the_counts_are_those_of_the_graphs_with_the_other_variables_deleted():
    rng = random.Random(2)
    for _ in range(60):
        dags = [[pair for pair in combinations(rng.sample(range(n), n), 2) if rng.random() < 0.5] for n in (5, 4)]
        whole = cilogic.compare(cilogic.learn(model(5, dags[0])).graph, model(4, dags[1]))
        part = cilogic.compare(model(4, [arrow for arrow in dags[0] if 4 not in arrow]), model(4, dags[1]))
        for field in ("missing", "extra", "changed", "edges", "arrows"):
            assert getattr(whole, field) == getattr(part, field)


def test_with_hidden_nodes_equivalence_is_said_to_be_of_independencies_alone():
    verma = "A -> B -> C -> D, B <-> D"
    result = compared(verma, f"{verma}, A -> D")
    assert result.equivalent and "Only independencies were compared" in str(result)
    assert "Only independencies" not in str(compared(verma, verma)) + str(compared("A -> B", "A <- B"))


def test_an_edge_that_was_not_drawn_is_explained():
    result = compared("A -> B -> C", "A -> B -> C, B <-> C")
    assert result.extra == (("A", "C"),) and "No set separates A and C in graph B" in str(result)


def test_a_discriminating_path_tells_two_mags_apart():
    result = compared("A -> B <-> C <-> D, B -> D", "A -> B <-> C -> D, B -> D")
    assert (result.witness.pair, result.witness.given, result.classes) == (("A", "D"), ("B",), "mag")


@pytest.mark.parametrize("other", ["A <- B <- C", "A -- B -- C", "A o-o B o-o C", "A <-> B -> C", "A <- B -> C -> D"])
def test_equivalent_is_not_the_same(other):
    result = compared("A -> B -> C", other)
    assert result.equivalent and not result.same and result.redrawn
    assert str(result).startswith("Equivalent") and "but not the same" in str(result)


def test_a_graph_that_stands_for_no_dag_is_taken_as_drawn():
    result = compared("A -> B -> C <- D <- A", "A -- B -- C -- D -- A")
    assert (result.equivalent, result.witness, result.changed) == (None, None, (("B", "C"), ("C", "D")))
    assert "needs a collider" in result.warnings[0]


@pytest.mark.parametrize(
    ("drawn", "classes", "changed"),
    [
        ("A o-> B <-o D, B o-o C", "mag", {"BC"}),
        ("A o-> B <-o D, B --o C", "mag", {"BC"}),
        ("A -> B <- D, B -> C -> A", "dag", set()),
        ("A <-> B <- D, B -- C", "dag", {"AB", "BC"}),
    ],
)
def test_what_pc_and_fci_get_wrong_is_compared_and_drawn_as_it_stands(drawn, classes, changed, tmp_path):
    graph, plot = cilogic.parse(f"graph {drawn}"), tmp_path / "plot.svg"
    result = cilogic.compare(cilogic.parse("graph A -> B <- D, B -> C"), graph, plot=plot)
    assert (result.equivalent, result.classes, result.edges.recall) == (None, classes, 1)
    assert {"".join(pair) for pair in result.changed} == changed and result.other.compared == result.other.drawn
    assert "Graph B stands for no class" in str(result) and "Graph B stands for no class" in plot.read_text()
    picture = cilogic.draw(graph, plot=plot)
    assert picture.edges == result.other.drawn and picture.warnings == (picture.fault,) == (result.other.fault,)
    assert "&lt;text&gt;" in plot.read_text()


@pytest.mark.parametrize("command", ["compare", "draw", "learn"])
def test_a_time_limit_stops_the_reading_of_a_large_pag(write, counted_time, command):
    path = write("graph " + " o-o ".join(f"v{v}" for v in range(1000)))
    result = run(command, *[path] * (2 if command == "compare" else 1), "--time-limit", 0.5)
    assert result.exit_code == 3 and "Cut short: the time limit passed" in result.stderr


def test_a_time_limit_stops_the_building_of_a_large_mag(counted_time):
    graph = cilogic.Graph(bidirected=[(f"v{v}", f"v{v + 1}") for v in range(1000)])
    with pytest.raises(TimeLimitError):
        cilogic.compare(graph, graph, time_limit=0.5)


def test_results_and_graphs_are_inputs(write):
    learnt = cilogic.learn(truth := cilogic.parse("graph A -> C <- B, D"))
    for graph in (learnt, learnt.graph, write(json.dumps(learnt.to_dict()), "saved.txt")):
        assert cilogic.compare(truth, graph).same
    assert cilogic.compare(truth, cilogic.parse("graph A, B, C, D").graph).edges.recall == 0
    hidden = ROOT / "examples" / "hidden-cause.ci"
    for graph in (cilogic.learn(hidden, latent=True), next(cilogic.iter_classes(hidden, latent=True))):
        assert cilogic.compare(hidden, graph).equivalent
        assert cilogic.validate(hidden, graph=graph).rejected is False


def test_the_results_of_each_release_are_read():
    saved = {path: json.loads(path.read_text()) for path in ROOT.glob("tests/released/*/files/saved/learn-*.json")}
    saved = {path: document for path, document in saved.items() if document["dag"] and not document.get("pag")}
    assert len(saved) >= 4
    for path, document in saved.items():
        dag = brute.digraph(document["variables"], document["dag"])
        result = cilogic.compare(dag, path)
        assert result.equivalent and set(result.variables) == set(document["variables"])
        assert not document["rival"] or "several classes" in result.warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "this is no JSON"),
        ("[" * 100_000, "no result of `learn`"),
        ('{"dags": 3}', "no result of `learn`"),
        ('{"edges": []}\n{"edges": []}', "saved.json:2:1: more follows the first result"),
        ('{"edges": [{"pair": ["A", "B"], "marks": ["x", "arrow"]}]}', "is no marked edge"),
        ('{"directed": [["A", 1]], "undirected": []}', "is no pair"),
        ('{"directed": [["A", "B"], ["B", "A"]], "undirected": []}', "has the cycle"),
        ('{"status": "conflict", "variables": ["A"], "graph": null}', "the result has no graph"),
        ('{"status": "unique", "variables": 3, "graph": null}', "is no list of variables"),
        ('{"directed": [["a", "b"]], "undirected": []}', "share no variable: the first has no 'a'. Did you mean 'A'?"),
    ],
    ids=range(10),
)
def test_bad_json(write, text, message):
    assert message in refusal("compare", write("graph A -> B"), write(text, "saved.json"))


def test_what_is_no_graph_or_has_selection_is_refused(write):
    assert "holds no graph" in refusal("compare", GARDEN, write("graph A -> B"))
    assert "'S' is a selection node" in refusal("compare", *[write("graph A -> S <- B\nselect S")] * 2)


def test_the_command_draws_a_union_that_has_a_cycle(write, tmp_path):
    first, second = write("graph D -> B <- A, B -> C", "a.ci"), write("graph C -> A <- D, B", "b.ci")
    assert run_json("compare", first, second) == cilogic.compare(first, second).to_dict()
    assert run("compare", first, second, "--plot", plot := tmp_path / "plot.svg").exit_code == 0
    assert "missing from B" in plot.read_text() and "extra in B" in plot.read_text()
