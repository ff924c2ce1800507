import random
from collections import Counter
from itertools import combinations, product

import pytest
from scipy.stats import chisquare

import cilogic
from cilogic.core.errors import InternalError
from cilogic.discovery.lons.partial.audit import CompletionAudit
from cilogic.graphs.marked import Dag
from cilogic.sources.knowledge import NO_KNOWLEDGE
from discovery.lons.partial_oracles import FOUR, THREE, hiding, model, random_cases
from oracles import brute
from oracles import brute_knowledge as twin
from oracles.brute_assumptions import ASSUMPTIONS, OF_THE_DISTRIBUTION

VERDICTS = {True: "holds", False: "fails", None: "undetermined"}


def made(variables, listed, hidden):
    return hiding(variables, brute.short(listed), brute.short(hidden))


# Each has several completions. The values are the status and `modified_v_stable`.
MADE = [
    (made(FOUR, "12|", "12|34"), "unique", True),
    (made(FOUR, "14| 14|23 23|1", "23|4"), "conflict", True),
    (made(FOUR, "23|14 24|13 34|12 34|2", "34|"), "ambiguous", None),
    (made(FOUR, "13| 13|2", "13|24"), "ambiguous", False),
    (made(THREE, "", "12|"), "ambiguous", True),
]


def cases(seed, number):
    return [*(case for case, _, _ in MADE), *random_cases(seed, number)]


def oracles_on_three():
    """Every partial oracle on three variables, up to renaming them in a cycle."""
    everything, turn, seen = brute.statements(THREE), dict(zip("123", "231", strict=True)), set()
    for answers in product([True, False, None], repeat=len(everything)):
        stated = {s: answer for s, answer in zip(everything, answers, strict=True) if answer is not None}
        if frozenset(stated.items()) not in seen:
            yield THREE, stated
            for _ in range(2):
                stated = {brute.key(*map(turn.get, p), map(turn.get, c)): a for (p, c), a in stated.items()}
                seen.add(frozenset(stated.items()))


def arrows(pairs):
    return frozenset(map(tuple, pairs))


def stated_in(facts):
    return {brute.key(*fact["pair"], fact["given"]): fact["independent"] for fact in facts}


def without(stated, statement):
    return {s: answer for s, answer in stated.items() if s != statement}


def stability(variables, stated):
    return twin.agreed(
        brute.status(twin.fitting(variables, f)) != "ambiguous" for f in twin.completions(variables, stated)
    )


def agree_with_brute_force(source, variables, stated, rules=(), solver="sat"):
    expected, result = twin.possible(variables, stated, rules), cilogic.learn(source, solver=solver)
    assert result.status == brute.status(expected)
    assert result.modified_v_stable is stability(variables, stated)
    counts = cilogic.count(source, solver=solver)
    assert (counts.dags, counts.classes) == (len(expected), len(twin.patterns(expected)))
    assert Counter(arrows(dag.directed) for dag in cilogic.iter_dags(source, solver=solver)) == Counter(expected)
    listed = [(arrows(g.directed), brute.edges_of(g.undirected)) for g in cilogic.iter_classes(source, solver=solver)]
    assert Counter(listed) == Counter(twin.patterns(expected))
    if not expected:
        assert (result.dag, result.graph) == (None, None)
        assert stated_in(result.to_dict()["conflict"]["facts"]).items() <= stated.items()
        return
    skeletons = set(map(brute.edges_of, expected))
    certain, somewhere = frozenset.intersection(*skeletons), frozenset.union(*skeletons)
    assert brute.edges_of(result.edges.certain) == certain
    assert brute.edges_of(result.edges.possible) == somewhere - certain
    assert brute.edges_of(result.edges.impossible) == brute.edges_of(combinations(variables, 2)) - somewhere
    assert brute.edges_of(result.skeleton) == somewhere
    assert arrows(result.dag) in expected
    assert arrows(result.graph.directed) == frozenset.intersection(*expected)


def test_the_twin_finds_the_published_numbers_of_semigraphoids():
    assert [len(twin.semigraphoids(variables)) for variables in (THREE, FOUR)] == [22, 26424]


@pytest.mark.parametrize(("case", "status", "stable"), MADE)
def test_the_twin_gives_the_made_cases_their_status(case, status, stable):
    assert len(twin.completions(*case)) > 1
    assert (brute.status(twin.possible(*case)), stability(*case)) == (status, stable)


def test_the_twin_meets_every_status_and_stability():
    assert {brute.status(twin.possible(*case)) for case in cases(1, 40)} == {"unique", "ambiguous", "conflict"}
    assert {stability(*case) for case in cases(1, 40)} == {True, False, None}


def test_every_partial_oracle_on_three_variables():
    for case in oracles_on_three():
        if twin.completions(*case):
            agree_with_brute_force(model(*case), *case)
            continue
        with pytest.raises(cilogic.InputError):
            cilogic.learn(model(*case))


def test_possible_dags_equal_brute_force(solver):
    for case in cases(1, 40 if solver == "sat" else 4):
        agree_with_brute_force(model(*case), *case, solver=solver)


def test_possible_dags_under_knowledge_equal_brute_force(solver):
    rng = random.Random(2)
    for variables, stated in cases(2, 60 if solver == "sat" else 4):
        if twin.satisfiable(variables, rules := twin.random_rules(rng, variables, 3)):
            agree_with_brute_force(model(variables, stated, rules), variables, stated, rules, solver)


def test_a_function_that_returns_none_is_a_partial_oracle():
    for variables, stated in cases(3, 8):
        source = cilogic.oracle(lambda i, j, given, stated=stated: stated.get(brute.key(i, j, given)), variables)
        agree_with_brute_force(source, variables, stated)


def test_a_conflict_names_a_minimal_set_of_facts(solver):
    variables, stated = MADE[1][0]
    blamed = stated_in(cilogic.learn(model(variables, stated), solver=solver).to_dict()["conflict"]["facts"])
    assert blamed.items() <= stated.items()
    assert not twin.possible(variables, blamed)
    for statement in blamed:
        assert any(twin.fitting(variables, facts) for facts in twin.completions(variables, without(blamed, statement)))


def test_facts_with_no_completion_are_quoted_minimally():
    clashing, innocent = ["1 _||_ 2", "1 _||_ 3 | 2", "1 not _||_ 3"], "2 not _||_ 4"
    with pytest.raises(cilogic.InputError) as caught:
        cilogic.learn(cilogic.parse("\n".join(["otherwise unknown", innocent, *clashing])))
    assert all(line in str(caught.value) for line in clashing)
    assert innocent not in str(caught.value)


def test_too_many_variables_are_refused():
    with pytest.raises(cilogic.InputError, match="12"):
        cilogic.learn(model(brute.names(13), {brute.key("1", "2"): True}))


def test_facts_show_what_the_axioms_add_and_why():
    derived = set()
    for variables, stated in cases(4, 25):
        completions, listed = twin.completions(variables, stated), cilogic.facts(model(variables, stated)).to_dict()
        expected = {s: twin.agreed(s in facts for facts in completions) for s in brute.statements(variables)}
        assert (stated_in(listed["facts"]), len(listed["facts"])) == (expected, len(expected))
        for fact in listed["facts"]:
            statement = brute.key(*fact["pair"], fact["given"])
            assert (fact.get("origin") == "axioms") == (statement not in stated and expected[statement] is not None)
            if fact.get("origin") == "axioms":
                derived.add(fact["independent"])
                assert stated_in(fact["because"]).items() <= stated.items()
                assert not twin.completions(
                    variables, stated_in(fact["because"]) | {statement: not fact["independent"]}
                )
    assert derived == {True, False}


def assert_verdicts(variables, stated, dag, names):
    """Return the verdicts."""
    completions = twin.completions(variables, stated)
    report = cilogic.check(model(variables, stated, dag=dag), only=list(names)).to_dict()["assumptions"]
    expected = {
        name: VERDICTS[twin.agreed(ASSUMPTIONS[name](variables, f, dag) for f in completions)] for name in names
    }
    assert {name: entry["verdict"] for name, entry in report.items()} == expected
    for name in (name for name in names if expected[name] == "undetermined"):
        for side in ("holds", "fails"):
            shown = stated_in(cilogic.facts(cilogic.parse(report[name]["completions"][side])).to_dict()["facts"])
            facts = frozenset(statement for statement in shown if shown[statement])
            assert facts in completions
            assert VERDICTS[ASSUMPTIONS[name](variables, facts, dag)] == side
    return set(expected.values())


def test_verdicts_on_the_distribution_equal_brute_force():
    chosen = [case for case in oracles_on_three() if twin.completions(*case)] + cases(5, 12)
    assert set().union(*(assert_verdicts(*case, None, OF_THE_DISTRIBUTION) for case in chosen)) == {*VERDICTS.values()}


def test_verdicts_on_a_graph_equal_brute_force():
    rng, seen = random.Random(6), set()
    for variables, stated in cases(6, 16):
        candidates = sorted(twin.possible(variables, stated), key=sorted)
        dag = rng.choice(candidates) if candidates and rng.random() < 0.8 else twin.random_dag(rng, variables)
        seen |= assert_verdicts(variables, stated, dag, ASSUMPTIONS)
    assert seen == {*VERDICTS.values()}


def test_possible_dags_are_sampled_uniformly():
    """A DAG that fits under several completions is no likelier than another."""
    stated = {brute.key("1", "2"): False}
    expected = twin.possible(THREE, stated)
    drawn = cilogic.iter_dags(model(THREE, stated), sample=60 * len(expected), seed=1)
    seen = Counter(arrows(dag.directed) for dag in drawn)
    assert set(seen) == expected
    assert chisquare(list(seen.values())).pvalue > 1e-4


def test_each_answer_leaves_the_dags_that_ask_promised(write):
    kinds = set()
    for variables, stated in cases(7, 12):
        if not (expected := twin.possible(variables, stated)):
            continue
        source = model(variables, stated)
        result = cilogic.ask(source, limit=100)
        assert (result.dags, result.sampled) == (len(expected), False)
        remainders = [[answer.dags for answer in question.answers] for question in result.questions]
        ranks = [(max(pair), sum(pair)) for pair in remainders]
        assert ranks == sorted(ranks)
        assert cilogic.ask(source, limit=2).questions == result.questions[:2]
        for question in result.questions:
            kinds.add(question.kind)
            assert len({answer.line for answer in question.answers}) == 2
            for answer in question.answers:
                if question.kind == "statement":
                    assert twin.read_fact(answer.line).keys() == {brute.key(*question.pair, question.given)} - {*stated}
                    remaining = twin.possible(variables, stated | twin.read_fact(answer.line))
                else:
                    remaining = twin.possible(variables, stated, [answer.line])
                assert answer.dags == len(remaining) == cilogic.count(source, knowledge=write(answer.line)).dags
    assert kinds == {"statement", "direction"}


def test_a_possible_edge_is_explained_by_a_dag_with_it_and_one_without(solver):
    case = made(THREE, "", "12| 12|3")
    reason = cilogic.learn(model(*case), explain="1,2", solver=solver).explanation
    assert reason.kind == "possible"
    assert set(map(arrows, reason.dags)) <= twin.possible(*case)
    assert sorted({"1", "2"} in brute.edges_of(dag) for dag in reason.dags) == [False, True]


def test_the_audit_passes_exactly_the_semigraphoids_with_a_dag_that_fits():
    rng, place, audit = random.Random(0), FOUR.index, CompletionAudit(4, [], NO_KNOWLEDGE, 4)
    semigraphoids, outcomes = {frozenset(twin.structure(FOUR, code)) for code in twin.semigraphoids(FOUR)}, Counter()
    for code in rng.sample(twin.semigraphoids(FOUR), 400):
        facts = frozenset(twin.structure(FOUR, code)) ^ set(rng.sample(brute.statements(FOUR), rng.randrange(2)))
        dag = rng.choice(list(brute.orientations(brute.skeleton(FOUR, facts))))
        keys = [(*sorted(map(place, pair)), sum(1 << place(v) for v in given)) for pair, given in facts]
        try:
            outcome = audit(Dag(4, frozenset((place(a), place(b)) for a, b in dag)), keys) and "passed"
        except InternalError as error:
            outcome = "axiom" if "semigraphoid" in str(error) else "label"
        fits = "passed" if brute.admissible(FOUR, facts, dag) else "label"
        assert outcome == (fits if facts in semigraphoids else "axiom")
        outcomes[outcome] += 1
    assert min(outcomes[name] for name in ("passed", "axiom", "label")) > 10
