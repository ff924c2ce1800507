"""Sets by a rule, and orders: each is held to brute force, with the graphs and facts known and unknown."""

import random
from itertools import combinations, permutations
from math import factorial

import pytest

import cilogic
from cilogic.core.clock import Clock
from cilogic.graphs.marked import Dag
from cilogic.logic.arrays import Arrays, DagTables
from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.grounder import environment
from cilogic.logic.library import built_in, read_definitions, read_formula
from cilogic.logic.orders import Order
from cilogic.logic.world import World
from conftest import ROOT, refusal
from oracles import brute
from oracles import brute_assumptions as slow

VARIABLES = (0, 1, 2, 3)
ALL = set(VARIABLES)
OWN = read_definitions(
    """
define screened(i, A, C): indep(i, A | C)
define roots(G: dag): {k: parents(G, k) = {}}
define outside_of(A): count(k without A: true)
define is_family(A): exists H: dag: exists k: parents(H, k) = A and size(A) = edges(H) and size(A) = 2
""",
    "own.cil",
)


def random_case(seed):
    """The facts are a DAG's, some with noise. The graph is that DAG or the order's, and the order often fits."""
    rng = random.Random(seed)
    order = tuple(rng.sample(VARIABLES, 4))
    dag = frozenset(pair for pair in combinations(order, 2) if rng.random() < 0.5)
    noise = {claim for claim in brute.statements(VARIABLES) if seed % 2 and rng.random() < 0.1}
    facts = slow.separations(VARIABLES, dag) ^ noise
    order = order if seed % 3 else tuple(rng.sample(VARIABLES, 4))
    return facts, dag if seed % 5 else slow.permutation_dag(facts, order), order


CASES = [random_case(seed) for seed in range(30)]


def keys_of(facts):
    return {(*sorted(pair), sum(1 << v for v in c)): (pair, c) in facts for pair, c in brute.statements(VARIABLES)}


def early(order, i):
    return set(order[: order.index(i)])


NUMBERS = {
    "count(i, j: j in parents(G, i) & predecessors(O, i))": lambda p, g, o: sum(a in early(o, b) for a, b in g),
    "count(i, j: children(G, i) <= children(G, j) + {j})": lambda p, g, o: sum(
        {b for a, b in g if a == i} <= {b for a, b in g if a == j} | {j} for i, j in permutations(ALL, 2)
    ),
    "count(i: parents(G, i) < predecessors(O, i))": lambda p, g, o: sum(slow.parents(g, i) < early(o, i) for i in ALL),
    "count(A: size(ancestors(G, A)) > size(descendants(G, A) - roots(G)))": lambda p, g, o: sum(
        len(slow.ancestors(g, a)) > len(slow.descendants(g, a)) for a in brute.powerset(ALL)
    ),
    "count(i: ancestors(G, parents(G, i)) != {})": lambda p, g, o: sum(
        bool(slow.ancestors(g, slow.parents(g, i))) for i in ALL
    ),
    "outside_of(roots(G))": lambda p, g, o: len({b for _, b in g}),
    "count(i, C without roots(G): true)": lambda p, g, o: (m := len({b for _, b in g})) * 2**m // 2,
    "count(i, j: indep(i, j | parents(G, i)))": lambda p, g, o: sum(
        (j, i) in g or brute.key(i, j, slow.parents(g, i)) in p for i, j in permutations(ALL, 2)
    ),
    "count(i, j: separated(G, i, j | predecessors(O, i)))": lambda p, g, o: sum(
        j in early(o, i) or brute.key(i, j, early(o, i)) in slow.separations(VARIABLES, g)
        for i, j in permutations(ALL, 2)
    ),
    "count(i, j: indep(parents(G, i), {j} + predecessors(O, j) | roots(G)))": lambda p, g, o: sum(
        slow.independent_sets(p, slow.parents(g, i), early(o, j) | {j}, ALL - {b for _, b in g})
        for i, j in permutations(ALL, 2)
    ),
    "count(i: screened(i, {k without i: indep(i, k)} | parents(G, i)))": lambda p, g, o: sum(
        slow.independent_sets(p, {i}, {k for k in ALL - {i} if brute.key(i, k) in p}, slow.parents(g, i)) for i in ALL
    ),
    "count(i: is_family(parents(G, i)))": lambda p, g, o: sum(len(slow.parents(g, i)) == 2 for i in ALL),
}
FORMULAS = {
    "directed_local_markov(G)": lambda p, g, o: slow.directed_local_markov(VARIABLES, p, g),
    "ordered_markov(G, O)": slow.ordered_markov,
    "permutation_dag(G, O)": lambda p, g, o: slow.permutation_dag(p, o) == g,
    "exists P: order: permutation_dag(G, P)": lambda p, g, o: any(
        slow.permutation_dag(p, other) == g for other in permutations(ALL)
    ),
}


@pytest.mark.parametrize("text", [*NUMBERS, *FORMULAS])
def test_each_equals_brute_force_with_everything_known_and_with_nothing(text):
    unknown = World(4, {}, Clock())
    terms = unknown.unknown_dag("G"), unknown.unknown_dag("O", kind="order")
    seen = set()
    for facts, dag, order in CASES if text in FORMULAS else CASES[:8]:
        expected = (NUMBERS | FORMULAS)[text](facts, dag, order)
        claim = f"{text} = {expected}" if text in NUMBERS else f"({text}) iff {str(expected).lower()}"
        formula, graphs = read_formula(f"G: dag, O: order: {claim}", OWN), (Dag(4, dag), Order(order))
        known = World(4, keys_of(facts), Clock())
        assert known.call(formula, tuple(map(known.term, graphs))) == TRUE
        held = [unknown.facts[key] * value for key, value in known.facts.items()]
        for term, graph in zip(terms, graphs, strict=True):
            held += [literal if arrow in graph.heads else -literal for arrow, literal in term.arrows.items()]
        assert unknown.satisfy(*held) is not None
        assert unknown.satisfy(*held, -unknown.call(formula, terms)) is None
        seen.add(expected)
    assert len(seen) > 1


@pytest.mark.parametrize("text", list(FORMULAS)[:3])
def test_arrays_equal_brute_force(text):
    definition = built_in()[text.split("(")[0]]
    for facts, dag, order in CASES:
        tables = [DagTables(Dag(4, dag)), DagTables(Order(order))][: len(definition.parameters)]
        (holds,) = Arrays(4, keys_of(facts), Clock()).value(definition.body, environment(definition, tables))
        assert holds == FORMULAS[text](facts, dag, order)


def test_sets_by_their_members():
    claim = "forall i, j, k: {i, j} & {j, k} = {j} and {i, j, i} = i + j and {i} & j = { } and size({i, k}) = 2"
    world = World(3, {}, Clock())
    assert world.call(read_formula(claim)) == TRUE
    assert world.call(read_formula("exists i, j: {i} = {j}")) == FALSE


def test_orders_are_counted_and_listed():
    assert cilogic.find("O: order: true", n=4, count=True).count == factorial(4)
    assert cilogic.find("O: order, P: order: true", n=3, count=True, unlabelled=True).count == factorial(3)
    assert cilogic.find("topological(G, O)", n=3, count=True).count == factorial(3) * 2**3
    listed = [tuple(found["graphs"]["O"]["order"]) for found in cilogic.iter_examples("O: order: true", n=3)]
    assert sorted(listed) == list(permutations(["X1", "X2", "X3"]))


def test_the_theorems_on_orders_hold():
    results = cilogic.prove("encodings/orders.cil", n=4, jobs=1).results
    assert [(proof.status, proof.vacuous, proof.variables) for proof in results] == [("proved", False, 4)] * 7


def test_three_of_them_need_intersection(write):
    text = (ROOT / "encodings" / "orders.cil").read_text().replace("intersection and ", "")
    results = cilogic.prove(write(text, "weaker.cil"), n=3, jobs=1, realise_time=0).results
    assert [proof.status == "proved" for proof in results] == [True, True, True, False, False, False, True]


def test_a_counterexample_shows_its_order():
    (proof,) = cilogic.prove("topological(G, O) or edges(G) = 0", n=3).results
    arrow = proof.counterexample.split("graph ")[1].split("\n")[0].split(" -> ")
    assert f"# O is the order {arrow[1]}, {arrow[0]}" in proof.counterexample


def test_a_witness_shows_sets_and_orders(write):
    model = cilogic.parse("graph A -> B, C\nvariables A, B, C\nA _||_ C\nB _||_ C\notherwise dependent")
    own = write(
        "define local(G: dag): directed_local_markov(G)\n"
        "define any_order(G: dag): forall O: order: topological(G, O)\n"
        "define cut(G: dag): forall i: not indep(i, {k: arrow(G, k, i)} | parents(G, i))",
        "own.cil",
    )
    found = cilogic.check(model, definitions=own, only="local,any_order,cut").assumptions
    assert "parents(the graph, B) is {A}; B not ⊥ C | A" in found["local"].witness.text
    order = found["any_order"].witness.bindings["O"]
    assert order.index("B") < order.index("A")
    assert f"O is the order {', '.join(order)}" in found["any_order"].witness.text
    assert "`{k: arrow(G, k, i)}` is {}" in found["cut"].witness.text


def test_a_files_own_words_keep_their_meaning(write):
    own = write(
        "define order: true\ndefine before(i, j): i != j\ndefine parents(G: dag, i): count(k: arrow(G, k, i))\n"
        "define ancestors: {k: order} != {}\ndefine recovers: forall i: order\n"
        "theorem t(G: dag): recovers and ancestors and forall i, j: before(i, j) and parents(G, i) < 2",
        "own.cil",
    )
    result = cilogic.prove(own, n=2)
    assert (result.results[0].status, result.warnings) == ("proved", ())


def test_sets_bound_together_never_meet():
    (warning,) = cilogic.prove("forall A, B: A & B = {}", n=2).warnings
    assert "A and B are bound together" in warning
    assert not cilogic.prove("forall A: forall i, B without A: i in {k: not k in A}", n=2).warnings


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("forall A: {A} = A", "expected a variable"),
        ("{K: true} = {}", "a set's members are variables"),
        ("forall k: k in {k: true}", "'k' is already in use"),
        ("O: order: markov(O)", "expected a graph, but 'O' gives an order"),
        ("markov(G) and forall i, j: before(G, i, j)", "expected an order, but 'G' gives a dag"),
        ("forall i: indep(i, i | parents(G, i))", "two different variables"),
        ("forall i: forall A: indep(i, A | parents(G, i))", "must not overlap"),
        ("markov(G) iff local_markov(G)", "write `directed_local_markov(G)`"),
        ("forall i: parents(G, i)", "expected a formula, but 'parents' gives a set"),
    ],
)
def test_mistakes_are_named(claim, message):
    assert message in refusal("prove", claim, "-n", 2)
