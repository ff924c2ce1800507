"""`--algorithm sp` on exact facts, against the d-separations of every DAG."""

import random

import cilogic
import samples
from conftest import refusal
from oracles import brute, brute_assumptions, brute_knowledge

FOUR, FIVE = brute.names(4), brute.names(5)


def sp(source, **options):
    return cilogic.learn(source, algorithm="sp", **options)


def drawn(result):
    return set(result.graph.directed), brute.edges_of(result.graph.undirected)


def prose(result):
    return " ".join(str(result).split())


def sparsest(variables, facts, rules=()):
    markov = [dag for found in brute_assumptions.markov_classes(variables, facts) for dag in found.dags]
    dags = brute_knowledge.obeying(markov, rules)
    fewest = min(map(len, dags), default=0)
    return {dag for dag in dags if len(dag) == fewest}


def agree_with_brute_force(variables, facts, rules=(), text=None):
    model = cilogic.parse("\n".join([text or brute.model_text(variables, facts), *rules]))
    result, expected = sp(model), sparsest(variables, facts, rules)
    listed = [frozenset(dag.directed) for dag in cilogic.iter_dags(model, algorithm="sp")]
    assert (set(listed), len(listed), result.status) == (expected, len(expected), brute.status(expected))
    if expected:
        own = {dag for dag in expected if brute.class_of(dag) == brute.class_of(frozenset(result.dag))}
        assert frozenset(result.dag) in own
        assert drawn(result) == brute_knowledge.pattern(own)
        assert frozenset(result.rival) in expected - own if expected - own else result.rival is None
    else:
        blamed = {quote.text for quote in result.conflict.knowledge}
        assert not sparsest(variables, facts, blamed)
        assert all(sparsest(variables, facts, blamed - {rule}) for rule in blamed)
    return model, expected


def test_real_structures_equal_brute_force(public_data):
    for facts in random.Random(1).sample(brute.catalogue(public_data / "structures" / "discrete-4.txt"), 80):
        agree_with_brute_force(FOUR, facts)


def random_facts(rng, variables):
    """A DAG's separations with some statements flipped, which mostly breaks the axioms."""
    flipped = rng.sample(brute.statements(variables), rng.randrange(7))
    return brute_assumptions.separations(variables, brute_knowledge.random_dag(rng, variables, 0.4)) ^ set(flipped)


def test_any_facts_and_knowledge_equal_brute_force(cases=90):
    rng, statuses = random.Random(2), set()
    for case in range(cases):
        variables = FOUR if case % 8 else FIVE
        rules = brute_knowledge.random_rules(rng, variables) if case % 3 else []
        if brute_knowledge.satisfiable(variables, rules):
            model, expected = agree_with_brute_force(variables, random_facts(rng, variables), rules)
            patterns, counts = brute_knowledge.patterns(expected), cilogic.count(model, algorithm="sp")
            found = [
                (set(g.directed), brute.edges_of(g.undirected)) for g in cilogic.iter_classes(model, algorithm="sp")
            ]
            assert (counts.dags, counts.classes, len(found)) == (len(expected), len(patterns), len(patterns))
            assert all(pattern in found for pattern in patterns)
            statuses.add(counts.status)
    assert statuses == {"unique", "ambiguous", "conflict"}


def test_a_graph_and_knowledge_equal_brute_force(cases=50):
    rng = random.Random(3)
    for _ in range(cases):
        dag, rules = brute_knowledge.random_dag(rng, FOUR), brute_knowledge.random_rules(rng, FOUR, 3)
        if brute_knowledge.satisfiable(FOUR, rules):
            text = "graph " + ", ".join([*FOUR, *(f"{a} -> {b}" for a, b in sorted(dag))])
            model, _ = agree_with_brute_force(FOUR, brute.separations(FOUR, dag), rules, text)
            assert str(sp(model, explain=rng.sample(FOUR, 2)))


def copies(size):
    return cilogic.parse("\n".join(["X1 = bernoulli(1/2)", *(f"X{v + 1} = X1" for v in range(1, size))]))


def test_where_intersection_fails_every_tree_is_sparsest():
    """Cayley counts 5³ trees, and each has five roots."""
    counts = cilogic.count(copies(5), algorithm="sp")
    assert (counts.classes, counts.dags, counts.status) == (125, 625, "ambiguous")
    assert "In the class shown, which is one of several" in prose(sp(copies(5), explain="X1,X2"))


def test_a_large_graph_is_its_own_answer(write):
    truth = samples.gaussian(200, 1, 0)[1]
    model = write("graph " + ", ".join(f"{a} -> {b}" for a, b in truth))
    result = sp(model)
    assert (result.status, set(result.graph.directed)) == ("unique", set(filter(None, brute.cpdag(truth).values())))
    against = write("forbid {} -- {}".format(*truth[0]), "against.ci")
    assert "limit of 12" in refusal("learn", model, "--algorithm", "sp", "--knowledge", against)


def test_a_partial_oracle_gives_the_sparsest_dag_that_surely_fits():
    rng = random.Random(4)
    for _ in range(12):
        facts = brute.separations(FOUR, brute_knowledge.random_dag(rng, FOUR, 0.4))
        stated = {claim: claim in facts for claim in rng.sample(brute.statements(FOUR), 12)}
        completions = brute_knowledge.completions(FOUR, stated)
        result = sp(cilogic.parse(brute_knowledge.partial_text(FOUR, stated)))
        assert frozenset(result.dag) in sparsest(FOUR, frozenset.intersection(*completions))
        assert (result.status == "best_found") == (len(completions) > 1)
