import random
import subprocess
import sys
from collections import Counter
from itertools import combinations, permutations

import pytest
from scipy.stats import chisquare

import cilogic
from conftest import CASES, refusal, run_json
from oracles import brute
from oracles import brute_knowledge as twin
from oracles.brute_assumptions import separations

FOUR = brute.names(4)
AMBIGUOUS = brute.short("23|14 24|13 34|12 34|2")


def model(variables, facts, rules=()):
    return cilogic.parse("\n".join([brute.model_text(variables, facts), *rules]))


def random_cases(seed, number):
    """Structures near a DAG's, with knowledge that some DAG satisfies."""
    rng = random.Random(seed)
    while number:
        variables = brute.names(rng.choice([3, 4, 4, 5, 5]))
        flipped = frozenset(rng.sample(brute.statements(variables), rng.choice([0, 0, 1, 2, 4])))
        facts = separations(variables, twin.random_dag(rng, variables)) ^ flipped
        rules = twin.random_rules(rng, variables)
        if twin.satisfiable(variables, rules):
            number -= 1
            yield variables, facts, rules


def arrows(pairs):
    return frozenset(map(tuple, pairs))


def pattern(graph):
    return arrows(graph.directed), brute.edges_of(graph.undirected)


def assert_lists(source, expected, **options):
    counts = cilogic.count(source, **options)
    assert (counts.dags, counts.classes) == (len(expected), len(twin.patterns(expected)))
    assert Counter(arrows(dag.directed) for dag in cilogic.iter_dags(source, **options)) == Counter(expected)
    assert Counter(map(pattern, cilogic.iter_classes(source, **options))) == Counter(twin.patterns(expected))


def assert_minimal(reason, candidates, rules, labels):
    """The reason's labels and knowledge rule out every candidate, and need each of their members to do so."""
    blamed = {tuple(triple["nodes"]): triple["label"] for triple in reason["labels"]}
    lines = {line["text"] for line in reason["knowledge"]}
    assert blamed.items() <= labels.items()
    assert lines <= set(rules)
    offences = [brute.broken(dag, blamed) | {line for line in lines if not twin.obeys(dag, line)} for dag in candidates]
    assert all(offences)
    assert all({member} in offences for member in [*blamed, *lines])


def test_the_twin_agrees_with_published_counts_and_definition_9():
    assert [len(twin.all_dags(brute.names(n))) for n in (3, 4, 5)] == [25, 543, 29281]
    for variables, facts, _ in random_cases(0, 30):
        assert twin.fitting(variables, facts) == brute.fitting(variables, facts)


def test_the_twin_meets_every_status_and_both_kinds_of_conflict():
    seen = {(brute.status(twin.fitting(*case)), bool(twin.repaired(*case))) for case in random_cases(1, 200)}
    assert seen == {("unique", True), ("ambiguous", True), ("conflict", True), ("conflict", False)}


def test_learning_under_knowledge_equals_brute_force(solver):
    for variables, facts, rules in random_cases(1, 200 if solver == "sat" else 25):
        source, expected = model(variables, facts, rules), twin.fitting(variables, facts, rules)
        edges, labels = twin.posed(variables, facts, rules)
        result = cilogic.learn(source, solver=solver)
        assert brute.edges_of(result.skeleton) == edges, rules
        assert {triple.nodes: triple.label for triple in result.triples} == labels, rules
        assert result.status == brute.status(expected), rules
        assert result.modified_v_stable is (brute.status(twin.fitting(variables, facts)) != "ambiguous")
        assert_lists(source, expected, solver=solver)
        if expected:
            assert arrows(result.dag) in expected
            assert pattern(result.graph) == twin.pattern(expected)
        else:
            assert (result.dag, result.graph, result.repair) == (None, None, None)
            assert_minimal(result.to_dict()["conflict"], twin.orientations(variables, edges), rules, labels)


def test_a_repair_drops_the_fewest_labels_and_no_knowledge(solver):
    for case in random_cases(2, 250 if solver == "sat" else 40):
        if twin.fitting(*case):
            continue
        source, best, (_, labels) = model(*case), twin.repaired(*case), twin.posed(*case)
        result = cilogic.learn(source, solver=solver, repair=True)
        assert result.status == "conflict"
        assert_lists(source, best, solver=solver, repair=True)
        if best:
            assert arrows(result.dag) in best
            assert {triple.nodes for triple in result.repair.dropped} == brute.broken(arrows(result.dag), labels)
            assert pattern(result.graph) == twin.pattern(best)
        else:
            assert (result.dag, result.graph, result.repair) == (None, None, None)


def test_a_knowledge_file_applies_to_a_graphs_own_oracle(solver, write):
    rng, variables = random.Random(3), brute.names(5)
    for _ in range(80 if solver == "sat" else 10):
        dag, rules = twin.random_dag(rng, variables, 0.7), twin.random_rules(rng, variables, 2)
        if twin.satisfiable(variables, rules):
            source = cilogic.parse("graph " + ", ".join([*variables, *(f"{a} -> {b}" for a, b in sorted(dag))]))
            expected = twin.fitting(variables, separations(variables, dag), rules)
            assert_lists(source, expected, solver=solver, knowledge=write("\n".join(rules)))


def test_meeks_fourth_rule(solver):
    """With 3 -> 1, acyclicity gives 4 -> 1, and so a collider that the facts deny. The first three rules miss it."""
    source = model(FOUR, brute.short("34|12"), ["require 4 -> 2", "require 2 -> 3"])
    expected = arrows(["42", "23", "13"]), brute.edges_of(["12", "14"])
    assert pattern(cilogic.learn(source, solver=solver).graph) == expected
    assert list(map(pattern, cilogic.iter_classes(source, solver=solver))) == [expected]
    assert cilogic.count(source, solver=solver).dags == 3


def test_a_conflict_gives_the_place_of_its_knowledge(write):
    path = write("# Both ends are causes.\nrequire 1 -> 2\nforbid 1 -- 4\nrequire 3 -> 2", "expert.ci")
    conflict = cilogic.learn(cilogic.parse("graph 1 -> 2 -> 3, 4"), knowledge=path).conflict
    assert [triple.nodes for triple in conflict.labels] == [("1", "2", "3")]
    assert sorted((line.place.split("/")[-1], line.text) for line in conflict.knowledge) == [
        ("expert.ci:2", "require 1 -> 2"),
        ("expert.ci:4", "require 3 -> 2"),
    ]


@pytest.mark.parametrize(
    "rules",
    [
        ["require 1 -> 2", "forbid 1 -> 2"],
        ["require 1 -> 2", "forbid 2 -- 1"],
        ["require 1 -- 2", "forbid 1 -> 2", "forbid 2 ~> 1"],
        ["require 1 ~> 2", "require 2 ~> 3", "require 3 -> 1"],
        ["require 1 -> 2", "require 2 ~> 3", "forbid 1 ~> 3"],
        ["tiers 1 < 2, 3", "require 3 -> 1"],
        ["tiers 1, 2 < 3, 4", "require 4 ~> 1"],
    ],
    ids="; ".join,
)
def test_knowledge_that_contradicts_itself_is_quoted(rules):
    with pytest.raises(cilogic.InputError) as caught:
        cilogic.learn(model(FOUR, (), [*rules, "forbid 3 -> 4"]))
    assert all(rule in str(caught.value) for rule in rules)
    assert "forbid 3 -> 4" not in str(caught.value)


def test_knowledge_is_refused_whenever_no_dag_satisfies_it():
    rng = random.Random(4)
    drawn = [twin.random_rules(rng, FOUR, 8) for _ in range(100)]
    impossible = [rules for rules in drawn if not twin.satisfiable(FOUR, rules)]
    assert len(impossible) > 10
    for rules in impossible:
        with pytest.raises(cilogic.InputError) as caught:
            cilogic.count(model(FOUR, (), rules))
        assert not twin.satisfiable(FOUR, [rule for rule in rules if rule in str(caught.value)])


def test_an_experts_facts_override_the_source_and_are_never_asked(write):
    rng = random.Random(5)
    for variables, facts, _ in random_cases(5, 30):
        stated = {statement: rng.random() < 0.5 for statement in rng.sample(brute.statements(variables), 4)}
        merged = (facts - stated.keys()) | {statement for statement in stated if stated[statement]}

        def answer(i, j, given, stated=stated, facts=facts):
            assert brute.key(i, j, given) not in stated
            return brute.key(i, j, given) in facts

        path = write("\n".join(twin.stated_lines(stated)))
        for source in (cilogic.oracle(answer, variables), model(variables, facts)):
            assert_lists(source, twin.fitting(variables, merged), knowledge=path)
            evidence = [fact for triple in cilogic.learn(source, knowledge=path).triples for fact in triple.evidence]
            for fact in [*evidence, *cilogic.facts(source, knowledge=path).facts]:
                statement = brute.key(*fact.pair, fact.given)
                assert (fact.independent, fact.origin == "expert") == (statement in merged, statement in stated)


def test_partially_directed_graphs_stand_for_their_extensions(solver):
    rng, variables, solvable = random.Random(6), brute.names(5), set()
    for _ in range(100 if solver == "sat" else 20):
        dag = twin.random_dag(rng, variables)
        lines = {arrow for arrow in sorted(dag) if rng.random() < 0.65}
        if lines:
            chains = [f"{a} {'--' if (a, b) in lines else '->'} {b}" for a, b in sorted(dag)]
            expected = twin.extensions(variables, dag - lines, lines)
            assert_lists(cilogic.parse("graph " + ", ".join([*variables, *chains])), expected, solver=solver)
            solvable.add(bool(expected))
    assert solvable == {True, False}


def test_a_tetrad_graph_keeps_its_arrows(write):
    text = "Graph Nodes:\nA;B;C\n\nGraph Edges:\n1. A --> B\n2. B --- C\n3. A --- C\n"
    assert_lists(write(text, "triangle.graph.txt"), twin.extensions(tuple("ABC"), arrows(["AB"]), ["BC", "AC"]))


def test_a_square_has_no_extension():
    report = run_json("count", CASES / "square.graph.txt")
    assert (report["dags"], report["classes"]) == (0, 0)
    assert "chordless" in str(report["warnings"])


@pytest.mark.parametrize(
    ("size", "listed", "rules"),
    [
        (4, "", []),
        (4, "34|12", []),
        (5, "14|23 15|23 45|23", []),
        (4, "", ["require 1 -> 2", "forbid 4 -> 3"]),
        (4, "34|12", ["require 3 ~> 4"]),
        (4, "34|12", ["forbid 3 ~> 4"]),
        (4, "23|14 24|13 34|12 34|2", []),
        (4, "13| 13|2", ["tiers 1 < 4"]),
        (3, "13| 13|2", []),
    ],
)
def test_samples_are_uniform(solver, size, listed, rules):
    case = brute.names(size), brute.short(listed), rules
    expected = twin.fitting(*case)
    assert len(expected) > 1
    draws = (60 if solver == "sat" else 15) * len(expected)
    seen = Counter(arrows(dag.directed) for dag in cilogic.iter_dags(model(*case), sample=draws, seed=1, solver=solver))
    assert (set(seen), seen.total()) == (expected, draws)
    assert chisquare(list(seen.values())).pvalue > 1e-4


def test_the_seed_fixes_a_sample():
    first, again, other = (list(cilogic.iter_dags(model(FOUR, ()), sample=20, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_independent_parts_are_counted_apart():
    """Each copy is a path whose triple is unassigned: 4 DAGs in 2 classes."""
    copies = 40

    def independent(i, j, given):
        return i[1:] != j[1:] or {i[0], j[0]} == {"a", "c"}

    source = cilogic.oracle(independent, [f"{letter}{copy}" for copy in range(copies) for letter in "abc"])
    counts = cilogic.count(source, scope="local")
    assert (counts.dags, counts.classes) == (4**copies, 2**copies)


def test_a_closed_pipe_ends_a_listing_quietly(write):
    path = write("graph " + ", ".join(f"{a} -> {b}" for a, b in combinations("ABCDEFGHIJKL", 2)))
    command = [sys.executable, "-m", "cilogic", "enumerate", path, "--dags"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode in (0, 141, -13)


def test_explanations_equal_brute_force(solver):
    kinds = set()
    for variables, facts, rules in random_cases(7, 40 if solver == "sat" else 6):
        if not (expected := twin.fitting(variables, facts, rules)):
            continue
        source, (edges, labels) = model(variables, facts, rules), twin.posed(variables, facts, rules)
        for a, b in combinations(variables, 2):
            reason = cilogic.learn(source, explain=f"{a},{b}", solver=solver).to_dict()["explanation"]
            kinds.add(reason["kind"])
            if {a, b} not in edges:
                assert reason["kind"] == "absent"
                cited = {brute.key(*fact["pair"], fact["given"]) for fact in reason["facts"]}
                assert all(statement in facts and statement[0] == {a, b} for statement in cited)
                forbidden = set().union(*(twin.forbidden_arrows(line["text"]) for line in reason["knowledge"]))
                assert cited or {(a, b), (b, a)} <= forbidden
            elif forced := twin.pattern(expected)[0] & {(a, b), (b, a)}:
                assert (reason["kind"], {tuple(reason["pair"])}) == ("arrow", forced)
                against = [dag for dag in twin.orientations(variables, edges) if not forced <= dag]
                assert_minimal(reason, against, rules, labels)
            else:
                first, second = map(arrows, reason["dags"])
                assert reason["kind"] == "undirected"
                assert {first, second} <= expected
                assert ((a, b) in first) != ((a, b) in second)
    assert kinds == {"absent", "arrow", "undirected"} or solver == "cpsat"


def test_questions_about_directions_give_what_remains():
    for variables, facts, rules in [(FOUR, AMBIGUOUS, []), *random_cases(8, 40)]:
        if not (expected := twin.fitting(variables, facts, rules)):
            continue
        result = cilogic.ask(model(variables, facts, rules), limit=100)
        assert (result.dags, result.sampled) == (len(expected), False)
        open_edges = twin.pattern(expected)[1]
        assert brute.edges_of(question.pair for question in result.questions) == open_edges
        for question in result.questions:
            assert question.kind == "direction"
            assert sum(answer.dags for answer in question.answers) == len(expected)
            for answer in question.answers:
                assert answer.dags == len(twin.fitting(variables, facts, [*rules, answer.line]))
        worst = [max(answer.dags for answer in question.answers) for question in result.questions]
        assert worst == sorted(worst)


@pytest.mark.parametrize("flags", [[], ["--algorithm", "melons"]])
def test_a_required_edge_stays_although_the_data_separate_it(flags):
    report = run_json("learn", CASES / "chain.csv", "--knowledge", CASES / "required-edge.knowledge.txt", *flags)
    assert ["rain", "slip"] in report["graph"]["directed"]
    assert any(all(name in str(warning) for name in ("rain", "slip", "wet")) for warning in report["warnings"])


def test_not_adjacent_is_not_separated_by_the_empty_set():
    report = run_json("count", CASES / "chain.csv", "--knowledge", CASES / "absent-edge.knowledge.txt")
    assert (report["dags"], report["classes"]) == (3, 1)


def test_one_forbidden_arrow_orients_a_chain():
    graph = run_json("learn", CASES / "chain.csv", "--knowledge", CASES / "one-way.knowledge.txt")["graph"]
    assert (arrows(graph["directed"]), graph["undirected"]) == ({("rain", "wet"), ("wet", "slip")}, [])


def test_misspelt_knowledge_is_refused_with_the_right_names():
    message = refusal("learn", CASES / "chain.csv", "--knowledge", CASES / "misspelt.knowledge.txt")
    assert all(name in message for name in ("Wet", "wet", "Rain", "rain"))


def test_cyclic_knowledge_is_refused_with_its_lines():
    message = refusal("learn", CASES / "triangle.csv", "--knowledge", CASES / "cyclic.knowledge.txt")
    assert all(line in message for line in ("A B", "B C", "C A"))


@pytest.mark.parametrize("star", ["", "*"])
def test_a_starred_tier_has_no_edge_within_it(write, star):
    source = cilogic.parse("graph " + ", ".join(f"{a} -> {b}" for a, b in combinations("ABCD", 2)))
    text = f"/knowledge\naddtemporal\n1{star} A B\n2 C D\n\nforbiddirect\n\nrequiredirect\n"
    within = [[]] if star else [[arrow] for arrow in permutations("AB")]
    expected = {arrows(["AC", "AD", "BC", "BD", last, *first]) for first in within for last in ("CD", "DC")}
    assert_lists(source, expected, knowledge=write(text, "tiers.knowledge.txt"))
