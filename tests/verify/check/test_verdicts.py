"""The verdicts and witnesses of `check`, against brute force and the papers' worked examples."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cilogic
from oracles import brute
from oracles import brute_assumptions as twin
from oracles.brute_assumptions import ASSUMPTIONS, OF_THE_DISTRIBUTION
from verify.check.worked_cases import (
    CASES,
    COPIES,
    EXAMPLE_2,
    FAMILIES,
    SECOND_HALF,
    WORKED,
    agree_with_brute_force,
    arrows,
    assert_algorithms,
    assert_verdicts,
    example_file,
    model_of,
    numbered,
)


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
