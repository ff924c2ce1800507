"""`intervene` in a model file, and the interventional class."""

import random

import pytest

import cilogic
from cilogic import InputError, parse
from cilogic.classes.dag_set import DagSet
from cilogic.core.clock import Clock
from cilogic.graphs.marked import Dag
from cilogic.sources.knowledge import NO_KNOWLEDGE
from oracles import brute, brute_knowledge
from oracles.brute_experiments import agrees, graph_text, interventional_classes, lines

FOUR = brute.names(4)
ALGORITHMS = ["melons", "pc", "cpc", "ic", "sp"]
CHAIN = "X = normal()\nY = X + normal()\nZ = Y + normal()\n"
CANCELLING = "X = normal()\nY = X + normal()\nZ = Y - X + normal()\n"


def listed(text, **options):
    return {frozenset(dag.directed) for dag in cilogic.iter_dags(parse(text), **options)}


def random_targets(rng):
    return [rng.sample(FOUR, rng.randint(1, 2)) for _ in range(rng.randint(1, 2))]


def agreeing(dags, truth, targets):
    return {dag for dag in dags if all(agrees(dag, truth, target) for target in targets)}


def classes_by_enumerate(variables, targets):
    left, classes = set(brute_knowledge.all_dags(variables)), []
    while left:
        dag = left.pop()
        classes.append(frozenset(listed(graph_text(variables, dag, targets))))
        left -= classes[-1]
    return classes


@pytest.mark.parametrize(("given", "expected"), [(0, 185), (1, 345), (2, 474), (3, 543)])
def test_classes_of_four_variables_as_some_are_set_one_at_a_time(given, expected):
    targets = [[v] for v in FOUR[:given]]
    classes = classes_by_enumerate(FOUR, targets)
    assert len(classes) == expected
    assert set(classes) == set(map(frozenset, interventional_classes(FOUR, targets)))


def test_the_class_of_a_member_and_targets():
    rng, targets = random.Random(0), [["1", "2"], ["2", "4"]]
    for members in interventional_classes(FOUR, targets):
        dag = Dag(4, [(int(a) - 1, int(b) - 1) for a, b in rng.choice(sorted(members, key=sorted))])
        found = DagSet.of_class(dag, NO_KNOWLEDGE, Clock(), [{0, 1}, {1, 3}])
        assert set(map(frozenset, found.members(FOUR))) == members
        assert found.count() == len(members)
        assert {(FOUR[a], FOUR[b]) for a, b in found.common().directed} == frozenset.intersection(*members)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_gives_the_interventional_class_of_faithful_facts(algorithm):
    rng, targets = random.Random(algorithm), [["1", "3"]]
    for members in rng.sample(interventional_classes(FOUR, targets), 10):
        truth = min(members, key=sorted)
        text = "\n".join([brute.model_text(FOUR, brute.separations(FOUR, truth), truth), *lines(targets)])
        assert listed(text, algorithm=algorithm) == members


def test_unfaithful_models_with_knowledge():
    rng, narrowed = random.Random(1), 0
    for _ in range(60):
        truth, other, targets = *(brute_knowledge.random_dag(rng, FOUR) for _ in "ab"), random_targets(rng)
        facts = brute.separations(FOUR, other) ^ set(rng.sample(brute.statements(FOUR), rng.randrange(3)))
        rules = [brute_knowledge.random_rule(rng, FOUR)]
        text = "\n".join([brute.model_text(FOUR, facts, truth), *rules, *lines(targets)])
        before = brute_knowledge.fitting(FOUR, facts, rules)
        expected = agreeing(before, truth, targets)
        assert listed(text) == expected
        assert cilogic.count(parse(text)).dags == len(expected)
        if expected:
            assert set(cilogic.learn(parse(text)).graph.directed) == frozenset.intersection(*expected)
        narrowed += 0 < len(expected) < len(before)
    assert narrowed >= 10


def test_the_sparsest_of_the_dags_that_agree():
    rng = random.Random(2)
    for _ in range(15):
        truth, other, targets = *(brute_knowledge.random_dag(rng, FOUR) for _ in "ab"), random_targets(rng)
        facts = brute.separations(FOUR, other)
        dags = agreeing(brute_knowledge.all_dags(FOUR), truth, targets)
        markov = [dag for dag in dags if brute.separations(FOUR, dag) <= facts]
        expected = {dag for dag in markov if len(dag) == min(map(len, markov))}
        assert listed("\n".join([brute.model_text(FOUR, facts, truth), *lines(targets)]), algorithm="sp") == expected


def test_a_partial_oracle():
    rng, three = random.Random(3), brute.names(3)
    for _ in range(10):
        truth, targets = brute_knowledge.random_dag(rng, three), [[rng.choice(three)]]
        stated = {claim: claim in brute.separations(three, truth) for claim in rng.sample(brute.statements(three), 2)}
        text = "\n".join([brute_knowledge.partial_text(three, stated, truth), *lines(targets)])
        assert listed(text) == agreeing(brute_knowledge.possible(three, stated), truth, targets)


def test_an_experiment_adds_no_edge():
    assert listed(CANCELLING + "intervene X") == {frozenset({("X", "Y"), ("Z", "Y")})}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_line_is_the_reason(algorithm):
    model = parse(CHAIN + "intervene X")
    assert ":4: intervene X" in str(cilogic.learn(model, algorithm=algorithm, explain="Y,Z"))
    for rule in "forbid X -> Y", "require Y -> X", "require Z ~> X":
        result = cilogic.learn(model, algorithm=algorithm, knowledge=[rule])
        assert result.status == "conflict"
        assert ":4: intervene X" in str(result)
        assert rule in str(result)


def test_a_repair_keeps_the_experiment():
    assert ":4: intervene Y" in str(cilogic.learn(parse(CANCELLING + "intervene Y")))
    assert listed(CANCELLING + "intervene Y", repair=True) == {frozenset({("X", "Y"), ("Y", "Z")})}


def test_an_experiment_settles_an_effect():
    asked = {"cause": "X", "outcome": "Z", "algorithm": "melons"}
    assert cilogic.effect(parse(CHAIN), **asked).estimate is None
    assert cilogic.effect(parse(CHAIN + "intervene X"), **asked).estimate == 1
    asked = {"cause": "Y", "outcome": "X", "graph": parse("graph X o-o Y o-o Z")}
    assert cilogic.effect(parse(CHAIN), **asked).estimate is None
    assert cilogic.effect(parse(CHAIN + "intervene Y"), **asked).estimate == 0


@pytest.mark.parametrize(
    "text",
    [
        "graph intervene -> B",
        "intervene = normal()\nB = intervene + normal()",
        "variables intervene, B\nintervene not _||_ B",
        "table intervene, B\nintervene, x, 1/2\nwait, y, 1/2",
        "table intervene B\nintervene 0 50%\nwait 1 50%",
    ],
)
def test_the_word_is_still_a_name_and_a_value(text):
    assert parse(text).variables == ("intervene", "B")
    assert cilogic.count(parse(text)).dags == 2


def test_the_line_may_follow_a_table():
    text = "graph intervene -> B\ntable intervene, B\n0, 0, 1/2\n1, 1, 1/2\nintervene intervene"
    assert listed(text) == {frozenset({("intervene", "B")})}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A _||_ B\nintervene A", ":2: `intervene` needs a true graph"),
        ("graph A -- B\nintervene A", "needs a true graph"),
        ("graph A o-> B <-o C\nintervene A", "needs a true graph"),
        ("graph A -> B -> C -> A\nintervene A", "needs a true graph"),
        ("graph Rain -> B\nintervene Rian", "unknown variable 'Rian'.*Rain"),
        ("graph A -> B\nintervene A, A", "listed twice"),
        ("graph A <-> B\nintervene A", "has hidden ones"),
        ("graph A <- U -> B\nlatent U\nintervene A", "has hidden ones"),
        ("graph A -> S <- B\nselect S\nintervene S", "has hidden ones"),
    ],
)
def test_bad_lines(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_commands_that_cannot_use_the_line_say_so():
    model = parse(CHAIN + "intervene X")
    with pytest.raises(InputError, match="knowledge has none"):
        cilogic.count(parse(CHAIN), knowledge=["intervene X"])
    with pytest.raises(InputError, match="intervene"):
        cilogic.implies(model, "X _||_ Z")
    with pytest.raises(InputError, match=":4: `intervene` needs a model with no hidden cause"):
        cilogic.count(model, latent=True)
    assert "`intervene`" in cilogic.facts(model).warnings[0]
    for result in cilogic.validate(model), cilogic.compare(model, model), cilogic.effect(model, cause="X", outcome="Z"):
        assert any("`intervene`" in warning for warning in result.warnings)
