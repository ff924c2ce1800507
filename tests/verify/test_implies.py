"""`implies`, and the classes of distributions that `prove`, `find` and `realise` share with it."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import networkx as nx
import pytest

import cilogic
from cilogic.core.errors import InternalError
from cilogic.sources.distributions.discrete import DiscreteDistribution
from cilogic.verify.implies import decision
from cilogic.verify.implies.tables import IRREDUCIBLE
from cilogic.verify.inference import shannon
from conftest import refusal, run, run_json
from oracles import catalogue

STUDENY = "a _||_ b | c, d; c _||_ d | a; c _||_ d | b; a _||_ b", "c _||_ d"
INTERSECTION = "A _||_ B | C; A _||_ C | B", "A _||_ B, C"
COMPOSITION = "A _||_ B; A _||_ C", "A _||_ B, C"
TRANSITIVITY = "A _||_ B; A _||_ B | C; A not _||_ C", "B _||_ C"
INGLETON = "a _||_ b | c; a _||_ c | b; a _||_ d; b _||_ c | d", "a _||_ b"


def sets(fact):
    return (*(frozenset([side] if isinstance(side, str) else side) for side in fact["pair"]), frozenset(fact["given"]))


def entropies(fact, weight):
    x, y, z = sets(fact)
    return [(x | z, weight), (y | z, weight), (x | y | z, -weight), (z, -weight)]


def is_a_step(rule, grounds, gives):
    """Check a step against the textbook form of its axiom, in every way of reading its facts."""
    readings = [[(x, y, z), (y, x, z)] for x, y, z in map(sets, [gives, *grounds])]
    for x, y, z in readings[0]:
        first = [(right, given) for left, right, given in readings[1] if left == x]
        second = [(right, given) for left, right, given in readings[-1] if left == x]
        for (a, c), (b, d) in ((one, other) for one in first for other in second):
            if {
                "decomposition": y < a and z == c,
                "weak union": y < a and z == c | (a - y),
                "contraction": y == a | b and c == z and d == z | a,
                "intersection": y == a | b and c == z | b and d == z | a,
                "composition": y == a | b and c == d == z,
            }[rule]:
                return True
    return False


def check_proof(result):
    document = result.to_dict()
    proof, goal = document["proof"], document["proof"]["contradicts"] or document["claim"]
    held = [sets(fact) for fact in proof["premises"]]
    if proof["kind"] == "entropy":
        total = Counter()
        for fact, weight in [(goal, -1), *((step["fact"], Fraction(step["weight"])) for step in proof["steps"])]:
            assert weight < 0 or sets(fact) in held
            for members, part in entropies(fact, weight):
                total[members] += part
        assert not any(value for members, value in total.items() if members)
    elif proof["steps"]:
        for step in proof["steps"]:
            assert all(sets(fact) in held for fact in step["from"])
            assert proof["covers"] == "discrete" or is_a_step(step["rule"], step["from"], step["gives"])
            held.append(sets(step["gives"]))
        assert held[-1] == sets(goal)


def answers(text):
    return {(*fact.pair, fact.given): fact.independent for fact in cilogic.facts(cilogic.parse(text)).facts}


def test_four_discrete_variables_agree_with_the_catalogue(public_data):
    for premises, claim, follows in catalogue.implications(catalogue.read(public_data), 80, seed=1):
        result = cilogic.implies(premises, claim)
        assert result.status == ("proved" if follows else "refuted"), (premises, claim)
        if follows:
            check_proof(result)


def test_the_irreducible_tables_generate_the_published_number_of_structures():
    masks = set()
    for text in IRREDUCIBLE:
        counts = Counter(text.split())
        rows = [f"{' '.join(row)} {count}/{counts.total()}" for row, count in counts.items()]
        for names in permutations("ABCD"):
            found = answers("\n".join([f"table {', '.join(names)}", *rows]))
            masks.add(sum(found[statement] << at for at, statement in enumerate(catalogue.STATEMENTS)))
    structures = {(1 << 24) - 1}
    for mask in masks:
        structures |= {mask & other for other in structures}
    assert len(structures) == 18_478


@pytest.mark.parametrize(
    ("over", "size", "count"), [("discrete", 4, 18_478), ("gaussian", 4, 629), ("dag", 4, 185), ("gaussian", 3, 11)]
)
def test_the_classes_have_their_published_sizes(over, size, count):
    result = cilogic.find("true", n=size, count=True, over=over)
    assert (result.count, result.exact) == (count, True)


def test_a_count_that_no_rule_settles_is_an_upper_bound():
    result = cilogic.find("composition and singleton_transitive", n=4, count=True, over="positive")
    assert result.exact is False and 629 <= result.count <= 679 and str(result).startswith("At most")


@pytest.mark.parametrize(
    ("rule", "widest", "fails_over"),
    [
        (("A _||_ B, C | D", "C _||_ A | B, D"), "semigraphoid", ()),
        (STUDENY, "discrete", ("any", "semigraphoid")),
        (INGLETON, "discrete", ("semigraphoid",)),
        (INTERSECTION, "positive", ("semigraphoid", "discrete")),
        (COMPOSITION, "gaussian", ("discrete", "positive")),
        (TRANSITIVITY, "gaussian", ("discrete", "positive")),
        (("A _||_ B; C _||_ D | A, B; A _||_ D | C; B _||_ C | D; A not _||_ C", "A _||_ B | D"), "dag", ("discrete",)),
    ],
)
def test_a_rule_holds_in_its_class_and_fails_outside(rule, widest, fails_over):
    result = cilogic.implies(*rule, over=widest)
    assert result.status == "proved"
    assert result.proof.covers == widest or widest == "dag"
    check_proof(result)
    assert cilogic.implies(*rule, over="dag").status == "proved"
    for over in fails_over:
        result = cilogic.implies(*rule, over=over)
        assert result.status == ("refuted_abstractly" if widest == "discrete" else "refuted")
        if over == "positive":
            rows = [row.split()[:-1] for row in result.counterexample.splitlines()[1:]]
            assert len(rows) == math.prod(len(set(column)) for column in zip(*rows, strict=True))


def test_the_ring_is_proved_with_only_the_premises_that_it_needs():
    premises, claim = catalogue.ring(8)
    result = cilogic.implies(f"{premises}; B1 _||_ Z", claim)
    assert (result.proof.kind, len(result.proof.premises)) == ("entropy", 7)
    check_proof(result)
    assert cilogic.implies(premises.split("; ", 1)[1], claim).status == "refuted"


def test_dags_agree_with_trying_every_one():
    orders = (
        [arrow for at, arrow in enumerate(combinations(order, 2)) if mask >> at & 1]
        for order in permutations("ABCD")
        for mask in range(64)
    )
    graphs = [
        nx.DiGraph({name: [b for a, b in arrows if a == name] for name in "ABCD"})
        for arrows in set(map(frozenset, orders))
    ]
    structures = {
        tuple(nx.is_d_separator(graph, {x}, {y}, set(given)) for x, y, given in catalogue.STATEMENTS)
        for graph in graphs
    }
    rng = random.Random(0)
    for _ in range(60):
        claim, *premises = rng.sample(range(24), rng.randint(3, 6))
        signs = {place: rng.random() < 0.7 for place in [claim, *premises]}
        text = {at: catalogue.line(at).replace("_||_", "_||_" if holds else "not _||_") for at, holds in signs.items()}
        follows = all(row[claim] == signs[claim] for row in structures if all(row[at] == signs[at] for at in premises))
        result = cilogic.implies("; ".join(map(text.get, premises)), text[claim], over="dag")
        assert result.status == ("proved" if follows else "refuted")


@pytest.mark.parametrize("over", ["semigraphoid", "discrete", "positive", "gaussian", "dag"])
def test_a_counterexample_keeps_the_premises_and_breaks_the_claim(over):
    found = answers(cilogic.implies("A _||_ C | B; B _||_ D | C; D not _||_ E", "A _||_ D", over=over).counterexample)
    assert [found[key] for key in [("A", "C", ("B",)), ("B", "D", ("C",)), ("D", "E", ()), ("A", "D", ())]] == [
        True,
        True,
        False,
        False,
    ]


def test_a_file_gives_only_what_it_states(write):
    assert cilogic.implies(write("graph A -> B -> C -> D"), "A _||_ C, D | B").status == "proved"
    assert cilogic.implies(write("graph A -> B -> C -> D"), "A not _||_ B").status == "refuted"
    assert cilogic.implies(write("A _||_ B"), "A not _||_ C").status == "refuted"
    assert cilogic.implies(write("variables A, B, C\nA _||_ B\notherwise dependent"), "A not _||_ C").status == "proved"


@pytest.mark.parametrize(
    ("text", "claim", "status"),
    [
        ("A _||_ B, C", "A _||_ B | C", "proved"),
        ("variables A, B, C\nA _||_ B", "A not _||_ C", "refuted"),
        ("variables A, B, C\nA _||_ B\notherwise dependent", "A not _||_ C", "proved"),
        ("variables A, B, C\nA _||_ B\notherwise unknown", "A not _||_ C", "refuted"),
        ("graph A -> B -> C\nmarkov\nA _||_ B", "A _||_ C", "proved"),
        ("graph A -> B -> C\nA _||_ B\notherwise unknown", "A _||_ C | B", "refuted"),
        ("graph A -> B <-> C", "A _||_ C", "proved"),
        ("A = bernoulli(1/2)\nB = bernoulli(1/2)\nC = A ^ B", "A _||_ C", "proved"),
    ],
)
def test_a_model_gives_what_its_file_states(write, text, claim, status):
    result = cilogic.implies(cilogic.parse(text), claim)
    assert result.status == status
    assert result == cilogic.implies(write(text), claim)


def test_any_graph_gives_its_separations(write):
    model = cilogic.parse("graph A -> B -> C")
    dagitty = write("dag { A -> B -> C }", "a chain.dagitty")
    for chain in (model.graph, cilogic.learn(model), nx.DiGraph(["AB", "BC"]), dagitty, str(dagitty)):
        assert [cilogic.implies(chain, claim).status for claim in ("A _||_ C | B", "A _||_ C")] == ["proved", "refuted"]


def test_an_oracle_gives_each_answer_that_it_has():
    answers = {("A", "B", frozenset()): True, ("A", "C", frozenset()): False}
    model = cilogic.oracle(lambda *statement: answers.get(statement), "ABC")
    assert cilogic.implies(model, "A not _||_ C | B").status == "proved"
    assert cilogic.implies(model, "B not _||_ C").status == "refuted"


def test_data_are_no_premises(write):
    assert "holds data" in refusal("implies", write("A,B\n1,2\n2,1\n3,5\n4,4\n", "rows.csv"), "A _||_ B")


def test_premises_that_contradict_one_another_are_not_passed_off_as_a_proof():
    result = cilogic.implies("A _||_ B, C; A not _||_ B", "B _||_ C")
    assert (result.status, result.proof.contradicts.pair) == ("proved", ("A", "B"))
    assert str(result).startswith("Yes, but only because the premises contradict")


def test_the_command():
    assert run_json("implies", '"a;b" _||_ c, d', '"a;b" _||_ c')["proof"]["steps"][0]["rule"] == "decomposition"
    assert run("implies", *INTERSECTION).exit_code == 1
    assert "\\begin" in run("implies", *STUDENY, "--latex").stdout
    assert "is not one fact" in refusal("implies", "A _||_ B", "A _||_ B; A _||_ C")
    assert "limit of 12" in refusal("implies", *catalogue.ring(13))
    assert "PREMISES:2" in refusal("implies", "A _||_ B; A _||_", "A _||_ B")
    assert "missing.ci" in refusal("implies", "missing.ci", "A _||_ B")


def test_a_time_limit_leaves_it_unknown(counted_time):
    result = cilogic.implies(*catalogue.ring(6), time_limit=0.01)
    assert (result.status, result.complete) == ("unknown", False)


def test_neither_a_float_nor_an_unchecked_table_passes(monkeypatch):
    monkeypatch.setattr(decision, "counterexample", lambda *_: "table A, B, C\n0 0 0 1/2\n1 1 1 1/2\n")
    with pytest.raises(InternalError, match="breaks a premise"):
        cilogic.implies(*COMPOSITION)
    monkeypatch.setattr(decision, "counterexample", lambda *_: None)
    monkeypatch.setattr(shannon, "Fraction", lambda value: Fraction(value) * (Fraction(99, 100) if value > 0 else 1))
    assert cilogic.implies(*STUDENY).proof.kind != "entropy"


RING = """forall a, b, c, d, e:
    indep(a, b | c) and indep(a, c | d) and indep(a, d | e) and indep(a, e | b) implies indep(a, c | b)"""


@pytest.mark.parametrize(
    ("claim", "size", "holds_over", "fails_over"),
    [
        ("intersection", 4, "positive", "discrete"),
        ("composition", 4, "gaussian", "positive"),
        (RING, 5, "discrete", "semigraphoid"),
    ],
)
def test_prove_knows_the_classes(claim, size, holds_over, fails_over):
    assert cilogic.prove(claim, n=size, over=holds_over).results[0].status == "proved"
    found = cilogic.prove(claim, n=size, over=fails_over, realise_time=0 if size == 5 else 600).results[0]
    assert found.status == ("refuted_abstractly" if size == 5 else "refuted")
    assert size == 5 or isinstance(cilogic.parse(found.counterexample).content, DiscreteDistribution)


@pytest.mark.parametrize("premises", [INGLETON[0], catalogue.ring(5)[0]])
def test_realise_knows_the_same_rules(premises):
    result = cilogic.realise(cilogic.parse(premises.replace("; ", "\n")))
    assert result.impossible and result.reason.startswith("No discrete distribution")
