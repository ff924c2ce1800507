import json
import random
import re
from itertools import pairwise
from typing import NamedTuple

import networkx as nx
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import cilogic
from conftest import ROOT
from discovery.lons.test_on_facts import assert_minimal, assert_optimal_repair
from oracles import brute
from oracles import brute_assumptions as twin
from oracles.brute_assumptions import ASSUMPTIONS, OF_THE_DISTRIBUTION


def arrows(chains):
    """Read `123 43` as 1 -> 2 -> 3 <- 4."""
    return frozenset(arrow for chain in chains.split() for arrow in pairwise(chain))


class Worked(NamedTuple):
    """A model, whose independencies are its graph's separations and those listed."""

    size: int
    graph: str | None
    listed: str
    fails: str = ""
    holds: str = ""

    @property
    def case(self):
        variables, facts = brute.names(self.size), brute.short(self.listed)
        if self.graph is None:
            return variables, facts, None
        return variables, facts | brute.separations(variables, arrows(self.graph)), arrows(self.graph)

    @property
    def verdicts(self):
        return dict.fromkeys(self.fails.split(), False) | dict.fromkeys(self.holds.split(), True)


EXAMPLE_2, FIVE_FACTS = "124 14 34", "13| 13|2 23| 23|1 23|14"
SECOND_HALF = Worked(4, EXAMPLE_2, FIVE_FACTS, "smr v_stable singleton_transitive", "lons_consistent")
WORKED = {
    "example1": Worked(4, "123 43", "13|", "v_stable ous orientation_faithful", "modified_v_stable lons_consistent"),
    "sem1": Worked(4, "13 14 23 24", "12| 12|34 34|12", "ods orientation_faithful", "v_stable lons_consistent smr"),
    "sem1-extra-edge": Worked(4, "134 14 23 24", "12| 12|34", "smr", "lons_consistent"),
    "example2-first": Worked(4, "1234 14", "13|2 24|13 12|4", "adjacency_faithful lons_consistent", "smr"),
    "example2-second": SECOND_HALF,
    "xor": Worked(3, "13 23", "12| 13| 23|", "adjacency_faithful composition smr", "markov v_ous"),
    "triangle": Worked(3, "123 13", "13|", "adjacency_faithful p_minimal", "sgs_minimal"),
    "diamond": Worked(4, "124 134", "14| 14|23 23|1", "v_ous lons_consistent", "adjacency_faithful smr"),
    "hexagon": Worked(6, "1236 1456", "16|", "ous", "restricted_faithful lons_consistent"),
    "ambiguous": Worked(4, None, "23|14 24|13 34|12 34|2", "modified_v_stable", "semigraphoid"),
    "sem2-printed": Worked(4, EXAMPLE_2, f"{FIVE_FACTS} 12|34 13|24 14|2 14|23", "adjacency_faithful", "markov"),
    "sem2-corrected": SECOND_HALF,
}

# In each of these, 2 alone separates 1 from 4, and so does 3 alone. PC keeps whichever it meets first.
TIE_IS_HARMLESS = Worked(4, "1234", "").case
TIE_DECIDES = Worked(4, "123 24", "14|3").case
TIE_NEVER_HELPS = Worked(4, "124 134", "14|2 14|3").case
# Three copies of one variable: intersection fails, and each order has several minimal graphs.
COPIES = brute.names(3), brute.short("12|3 13|2 23|1"), arrows("123")


@st.composite
def markov_cases(draw):
    """A DAG's separations, with a few further independencies or with all those of a second DAG."""
    variables, dag = draw(brute.dags())
    few = st.frozensets(st.sampled_from(brute.statements(variables)), max_size=4)
    second = brute.dags(len(variables), len(variables)).map(lambda drawn: brute.separations(*drawn))
    return variables, brute.separations(variables, dag) | draw(few | second), dag


@st.composite
def adjacency_faithful_cases(draw):
    """Further independencies only where no edge is, so that the skeleton is right and the labels decide."""
    variables, dag = draw(brute.dags(4, 5))
    apart = [statement for statement in brute.statements(variables) if statement[0] not in brute.edges_of(dag)]
    extra = draw(st.sets(st.sampled_from(apart), min_size=1, max_size=4)) if apart else set()
    return variables, brute.separations(variables, dag) | extra, dag


@st.composite
def arbitrary_cases(draw):
    """Facts that owe nothing to the graph or to any axiom."""
    variables, dag = draw(brute.dags())
    return variables, draw(st.frozensets(st.sampled_from(brute.statements(variables)), min_size=2)), dag


FAMILIES = {
    "markov": markov_cases(),
    "adjacency faithful": adjacency_faithful_cases(),
    "near a graph": brute.structures(),
    "arbitrary": arbitrary_cases(),
}
CASES = st.one_of(*FAMILIES.values())


def model_of(variables, facts, dag=None):
    return cilogic.parse(brute.model_text(variables, facts, dag))


def numbered(result):
    """A result's JSON, with X1, X2, … named as in `brute`."""
    return json.loads(re.sub(r'"X(\d)"', r'"\1"', json.dumps(result.to_dict())))


def example_file(name):
    return ROOT / "examples" / f"{name}.ci"


def assert_verdicts(report, names, variables, facts, dag):
    expected = {name: "holds" if ASSUMPTIONS[name](variables, facts, dag) else "fails" for name in names}
    assert {name: entry["verdict"] for name, entry in report["assumptions"].items()} == expected
    for name, entry in report["assumptions"].items():
        if entry["verdict"] == "holds":
            assert entry["witness"] is None, name
        else:
            assert twin.is_witness(name, variables, facts, dag, entry["witness"]), (name, entry["witness"])
            assert entry["witness"]["text"], name
            assert all(fact["origin"] for fact in entry["witness"]["facts"]), name


def assert_algorithms(report, variables, facts, dag):
    expected = twin.outcomes(variables, facts)
    assert set(report["algorithms"]) == set(expected)
    for name, choices in expected.items():
        entry = report["algorithms"][name]
        assert entry["recovers"] is twin.recovers(choices, dag), name
        returned = [(twin.frozen(graph["directed"]), brute.edges_of(graph["undirected"])) for graph in entry["returns"]]
        possible = {twin.pattern(found) for classes in choices for found in classes}
        assert set(returned) <= possible, name
        assert min(2, *map(len, choices)) <= len(set(returned)) == len(returned) <= 2, name
        if entry["recovers"] is None:
            assert "separating set" in entry["note"]


def agree_with_brute_force(variables, facts, dag):
    report = cilogic.check(model_of(variables, facts, dag)).to_dict()
    assert_verdicts(report, ASSUMPTIONS, variables, facts, dag)
    assert_algorithms(report, variables, facts, dag)
    return report


# The twin, against published numbers and networkx


@pytest.mark.parametrize(("size", "dags", "classes"), [(3, 25, 11), (4, 543, 185), (5, 29281, 8782)])
def test_twin_lists_every_dag_and_class(size, dags, classes):
    found = twin.all_classes(brute.names(size))
    assert sum(len(each.dags) for each in found) == dags
    assert len(found) == len({each.separated for each in found}) == classes


@given(brute.dags(3, 6))
def test_twin_separates_as_networkx_does(case):
    assert twin.separations(*case) == brute.separations(*case)


def test_twin_counts_the_published_structures_on_three_variables():
    variables, counts = brute.names(3), []
    structures = brute.powerset(brute.statements(variables))
    for axiom in ("semigraphoid", "intersection", "composition", "singleton_transitive"):
        structures = [facts for facts in structures if ASSUMPTIONS[axiom](variables, facts, None)]
        counts.append(len(structures))
    assert counts == [22, 18, 14, 11]


@pytest.mark.parametrize("name", WORKED)
def test_twin_gives_the_worked_verdicts(name):
    worked = WORKED[name]
    assert {assumption: ASSUMPTIONS[assumption](*worked.case) for assumption in worked.verdicts} == worked.verdicts


def test_twin_rejects_what_is_no_witness():
    def accepts(bindings, cited):
        facts = [{"pair": ["1", "4"], "given": list(c), "independent": answer} for c, answer in cited.items()]
        return twin.is_witness("v_ous", *WORKED["diamond"].case, {"bindings": bindings, "facts": facts})

    bindings, cited = {"i": "1", "k": "2", "j": "4", "C": []}, {"": True, "2": False}
    assert accepts(bindings, cited)
    assert not accepts(bindings | {"C": ["3"]}, cited)
    assert not accepts(bindings, {"": True})
    assert not accepts(bindings, cited | {"3": True})


# Verdicts and witnesses


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=25)
@given(data=st.data())
def test_check_equals_brute_force(family, data):
    agree_with_brute_force(*data.draw(FAMILIES[family]))


def test_real_structures_with_a_markov_graph_equal_brute_force(public_data):
    rng, variables = random.Random(1), brute.names(4)
    for facts in rng.sample(brute.catalogue(public_data / "structures" / "discrete-4.txt"), 15):
        dags = sorted(sorted(dag) for found in twin.markov_classes(variables, facts) for dag in found.dags)
        agree_with_brute_force(variables, facts, frozenset(min(rng.sample(dags, 10), key=len)))


def test_rivals_are_found_where_intersection_fails():
    verdicts = agree_with_brute_force(*COPIES)["assumptions"]
    assert [verdicts[name]["verdict"] for name in ("intersection", "frugal", "smr")] == ["fails", "holds", "fails"]


@settings(max_examples=15)
@given(CASES)
def test_without_a_graph_only_the_distribution_is_judged(case):
    variables, facts, _ = case
    report = cilogic.check(model_of(variables, facts)).to_dict()
    assert_verdicts(report, OF_THE_DISTRIBUTION, variables, facts, None)
    assert not report["algorithms"]


@settings(max_examples=15)
@given(CASES, st.lists(st.sampled_from(list(ASSUMPTIONS)), min_size=1, max_size=3, unique=True))
def test_only_gives_the_named_verdicts_and_no_algorithms(case, names):
    report = cilogic.check(model_of(*case), only=names).to_dict()
    assert_verdicts(report, names, *case)
    assert not report["algorithms"]


# Worked examples


@pytest.mark.parametrize("name", WORKED)
def test_example_files_have_exactly_the_worked_independencies(name):
    variables, facts, _ = WORKED[name].case
    listed = numbered(cilogic.facts(example_file(name)))["facts"]
    answers = {brute.key(*fact["pair"], fact["given"]): fact["independent"] for fact in listed}
    assert answers == {statement: statement in facts for statement in brute.statements(variables)}


@pytest.mark.parametrize("name", WORKED)
def test_example_files_give_the_worked_verdicts(name):
    worked = WORKED[name]
    if worked.size > 5:
        names = [assumption for assumption in ASSUMPTIONS if assumption not in ("p_minimal", "frugal", "smr")]
        report = numbered(cilogic.check(example_file(name), only=names))
    else:
        names = ASSUMPTIONS if worked.graph else OF_THE_DISTRIBUTION
        report = numbered(cilogic.check(example_file(name)))
    assert {each: report["assumptions"][each]["verdict"] == "holds" for each in worked.verdicts} == worked.verdicts
    assert_verdicts(report, names, *worked.case)
    if worked.graph and worked.size <= 5:
        assert_algorithms(report, *worked.case)


def test_example_2_with_its_three_printed_facts_is_not_markov():
    report = agree_with_brute_force(brute.names(4), brute.short("13| 23| 23|14"), arrows(EXAMPLE_2))
    (fact,) = report["assumptions"]["markov"]["witness"]["facts"]
    assert brute.key(*fact["pair"], fact["given"]) in brute.short("13|2 23|1")


def test_example_2_made_markov_is_modified_v_stable_but_not_v_stable():
    verdicts = agree_with_brute_force(*SECOND_HALF.case)["assumptions"]
    assert {verdicts[name]["verdict"] for name in ("markov", "modified_v_stable", "lons_consistent")} == {"holds"}
    cited = {brute.key(*fact["pair"], fact["given"]) for fact in verdicts["v_stable"]["witness"]["facts"]}
    assert cited >= brute.short("23|1 23|14")


# Algorithms


def test_on_sem_1_only_conservative_pc_fails():
    algorithms = cilogic.check(example_file("sem1")).to_dict()["algorithms"]
    recovered = {name: entry["recovers"] for name, entry in algorithms.items()}
    assert recovered == {"melons": True, "pc": True, "cpc": False, "sp": True}


@pytest.mark.parametrize(("case", "expected"), [(TIE_IS_HARMLESS, True), (TIE_DECIDES, None), (TIE_NEVER_HELPS, False)])
def test_pc_is_undecided_only_where_the_choice_of_set_matters(case, expected):
    assert agree_with_brute_force(*case)["algorithms"]["pc"]["recovers"] is expected


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({"algorithm": "melons", "scope": "all"}, brute.labels),
        ({"algorithm": "pc", "scope": "all"}, twin.first_set_labels),
        ({"algorithm": "cpc", "scope": "all"}, twin.conservative_labels),
        ({"algorithm": "ic"}, twin.first_set_labels),
    ],
    ids=["melons", "pc", "cpc", "ic"],
)
@given(case=CASES)
@example(case=TIE_DECIDES)
@example(case=WORKED["diamond"].case)
def test_each_algorithm_labels_and_orients_by_its_rule(options, rule, case):
    variables, facts, _ = case
    model, labels = model_of(variables, facts), rule(variables, facts)
    expected = {dag for found in twin.obeying(variables, facts, labels) for dag in found.dags}
    result = cilogic.learn(model, **options)
    assert (result.scope, brute.edges_of(result.skeleton)) == ("all", brute.skeleton(variables, facts))
    assert {triple.nodes: triple.label for triple in result.triples} == labels
    assert result.status == brute.status(expected)
    for fact in (fact for triple in result.triples for fact in triple.evidence):
        assert (brute.key(*fact.pair, fact.given) in facts) == fact.independent
    if expected:
        assert frozenset(result.dag) in expected
        assert set(result.graph.directed) == frozenset.intersection(*expected)
    else:
        assert (result.dag, result.graph, result.repair) == (None, None, None)
        assert_minimal(result)
        assert_optimal_repair(cilogic.learn(model, repair=True, **options))


@pytest.mark.parametrize("algorithm", ["pc", "ic"])
def test_the_first_separating_set_goes_by_name_and_not_by_column(algorithm):
    variables, facts, _ = TIE_DECIDES
    result = cilogic.learn(model_of(variables[::-1], facts), algorithm=algorithm, scope="all")
    labels = {min(triple.nodes, triple.nodes[::-1]): triple.label for triple in result.triples}
    assert labels == twin.first_set_labels(variables, facts)


@pytest.mark.parametrize("algorithm", ["pc", "cpc"])
@given(case=CASES)
def test_local_scope_never_gives_a_cycle_or_a_two_headed_edge(algorithm, case):
    variables, facts, _ = case
    result = cilogic.learn(model_of(variables, facts), algorithm=algorithm, scope="local", repair=True)
    edges = brute.pc_stable(variables, lambda i, j, c: brute.key(i, j, c) in facts)
    assert brute.edges_of(result.skeleton) == brute.edges_of(result.dag) == edges
    assert nx.is_directed_acyclic_graph(brute.digraph(variables, result.dag))
    assert set(result.graph.directed) <= set(result.dag)
