"""What formulas mean: connectives, sets, numbers and quantifiers over each kind of graph."""

import operator
from itertools import combinations, permutations, product

import pytest

import cilogic
from conftest import ROOT, run_json
from oracles.brute_mag_conditions import BY_HEADS, MAGS, numbered
from oracles.brute_mags import heads

EXAMPLE = ROOT / "examples" / "example1.ci"


RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


SETS = [set(members) for size in range(4) for members in combinations(range(3), size)]


def status(claim, n=3, **options):
    return cilogic.prove(claim, n=n, realise_time=0, **options).results[0].status.split("_")[0]


def holds_on_three(formula):
    return cilogic.find(formula, n=3, count=True).count > 0


def example_key(document):
    (graph,) = document["graphs"].values()
    facts = frozenset((*numbered(fact["pair"]), numbered(fact["given"])) for fact in document["independent"])
    return heads(*([numbered(edge) for edge in graph[kind]] for kind in ("directed", "bidirected"))), facts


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


@pytest.mark.parametrize("sign", RELATIONS)
def test_sets_and_numbers_compare_as_in_python(sign):
    related = RELATIONS[sign]
    for b_is, fixed in (("size(B) = 2", {0, 1}), ("B = {}", set())):
        subsets = sum(related(a, fixed) for a in SETS)
        sums = sum(related(len(a - fixed) - 2 - len(a), 1 - 3 + len(fixed) - 1) for a in SETS)
        assert holds_on_three(
            f"forall B where {b_is}: count(A: A {sign} B) = {subsets} "
            f"and count(A: size(A - B) - 2 - size(A) {sign} 1 - 3 + size(B) - 1) = {sums}"
        )


def test_unknown_numbers_add_and_subtract():
    graphs = list(product(range(2), repeat=3))
    expected = sum(sum(first) - sum(second) + 1 < 0 for first in graphs for second in graphs)
    formula = "exists U: ug, W: ug: edges(U) - edges(W) + 1 < 0"
    assert expected > 0 and holds_on_three(formula) and not holds_on_three(formula.replace("+ 1", "+ 3"))


def test_a_quantifier_takes_the_kind_of_the_graph_that_it_is_like(write):
    own = write(
        "define has_mixed_rival(G: graph): exists H: like G: has_bidirected(H) or exists i, j: edge(H, i, j)", "a.cil"
    )
    claim = "M: mag, U: ug: (exists i, j: true) implies has_mixed_rival(M) and has_mixed_rival(U) and not has_mixed_rival(G)"
    assert status(claim, definitions=own) == "proved"
    assert status("M: mag: exists G: dag: equivalent(G, M)") == "proved"
    assert status("M: mag: exists G: dag: equivalent(G, M)", n=4) == "refuted"


def test_mags_and_their_classes_are_counted():
    assert run_json("find", "M: mag: faithful(M)", "-n", 3, "--count")["count"] == 56
    assert cilogic.find("M: mag: faithful(M)", n=4, count=True).count == 2492
    assert cilogic.find("exists M: mag: faithful(M)", n=3, count=True).count == 11


def test_mags_are_counted_and_listed_up_to_renaming():
    def shape(ends):
        return min(tuple(sorted((order[a], order[b]) for a, b in ends)) for order in permutations(range(4)))

    shapes = {shape(heads(*mag)) for mag in MAGS}
    listed = list(map(example_key, cilogic.iter_examples("M: mag: faithful(M)", n=4, unlabelled=True)))
    assert sorted(shape(ends) for ends, _ in listed) == sorted(shapes)
    assert all(facts == MAGS[BY_HEADS[ends]] for ends, facts in listed)
    assert cilogic.find("M: mag: faithful(M)", n=4, count=True, unlabelled=True).count == len(shapes)


def test_each_undirected_graph_has_its_own_structure():
    assert cilogic.find("exists U: ug: faithful(U)", n=4, count=True).count == 2**6
