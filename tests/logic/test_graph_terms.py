"""The circuits of unknown graphs, against their text and against brute force."""

import random
from itertools import combinations, permutations

import networkx as nx
import pytest
from hypothesis import given

import cilogic
from cilogic.core.clock import Clock
from cilogic.core.facts import mask_of
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.logic.circuit import TRUE
from cilogic.logic.library import built_in, read_definitions
from cilogic.logic.world import World
from conftest import ROOT
from oracles import brute
from oracles.brute_mags import heads, separations, statements, with_hidden_causes


def numbered(variables, dag):
    return Dag(len(variables), frozenset((variables.index(a), variables.index(b)) for a, b in dag))


def world_of(variables, facts):
    keys = {
        (*sorted(map(variables.index, pair)), sum(1 << variables.index(v) for v in c)): (pair, c) in facts
        for pair, c in brute.statements(variables)
    }
    return World(len(variables), keys, Clock())


def test_each_shortcut_equals_its_text_on_every_dag():
    """The text is copied under another name, where no shortcut applies, and a solver looks for a DAG that tells them apart."""
    text = (ROOT / "encodings" / "graphs.cil").read_text()
    for name in ("ancestor", "separated", "edges"):
        text = text.replace(f"{name}(", f"slow_{name}(")
    same = read_definitions(
        text
        + """
define same(G: dag):
    edges(G) = slow_edges(G) and forall i, j:
        (ancestor(G, i, j) iff slow_ancestor(G, i, j))
        and forall C without i, j: separated(G, i, j | C) iff slow_separated(G, i, j | C)
""",
        "copy",
    )["same"]
    for size in (2, 3, 4, 5):
        world = World(size, {}, Clock())
        agree = world.call(same, (world.unknown_dag("G"),))
        assert world.satisfy(-agree) is None
        assert world.satisfy(agree) is not None


@given(brute.dags(3, 6))
def test_the_circuit_for_d_separation_equals_networkx(case):
    variables = case[0]
    world = world_of(variables, brute.separations(*case))
    term, arrows = world.unknown_dag("G"), numbered(*case).arrows
    fixed = [literal if arrow in arrows else -literal for arrow, literal in term.arrows.items()]
    assert world.satisfy(world.call(built_in()["faithful"], (term,)), *fixed) is not None


@given(brute.structures(3, 4))
def test_learn_finds_the_dags_that_follow_the_text_of_the_rule(case):
    variables, facts, _ = case
    world, rule = world_of(variables, facts), built_in()["follows_rule"]
    expected = {
        dag for dag in brute.all_dags(variables) if world.call(rule, (world.term(numbered(variables, dag)),)) == TRUE
    }
    assert {
        frozenset(dag.directed) for dag in cilogic.iter_dags(cilogic.parse(brute.model_text(variables, facts)))
    } == expected


def test_on_five_variables_the_term_admits_just_the_mags():
    world, rng, outcomes = World(5, {}, Clock()), random.Random(0), set()
    term = world.unknown_dag("M", kind="mag")
    separated = {claim: world.circuit.wired(term.separated(*claim[:2], mask_of(claim[2]))) for claim in statements(5)}
    for _ in range(300):
        kinds = {pair: rng.choice(">== ") for pair in combinations(rng.sample(range(5), 5), 2)}
        arrows, pairs = ([pair for pair in kinds if kinds[pair] == kind] for kind in ">=")
        fixed = [literal if edge in arrows else -literal for edge, literal in term.arrows.items()]
        fixed += [literal if edge in heads((), pairs) else -literal for edge, literal in term.both.items()]
        dag, expected = with_hidden_causes(5, arrows), separations(5, arrows, pairs)
        ancestral = not any(nx.has_path(dag, *pair) for pair in pairs)
        maximal = len({claim[:2] for claim in expected}) == 10 - len(arrows + pairs)
        found = world.satisfy(*fixed)
        assert (found is not None) == (ancestral and maximal)
        assert found is None or {claim for claim, literal in separated.items() if literal in found} == expected
        outcomes.add((ancestral, maximal))
    assert {(True, True), (True, False), (False, True)} <= outcomes


@pytest.mark.parametrize("kind", ["mag", "dag", "ug"])
def test_the_circuits_are_their_text(kind):
    world = World(4, {}, Clock())
    term = world.unknown_dag("M", kind=kind)
    calls = [("separated", (x, y, mask_of(given))) for x, y, given in statements(4)]
    calls += [(name, pair) for name in ("adjacent", "ancestor") for pair in permutations(range(4), 2)]
    calls += [("head_to_head", triple) for triple in permutations(range(4), 3)]
    quick = [world.call(built_in()[name], (term, *arguments)) for name, arguments in calls]
    world.shortcuts, world._calls = {}, {}
    for (name, arguments), literal in zip(calls, quick, strict=True):
        assert world.satisfy(-world.circuit.same(literal, world.call(built_in()[name], (term, *arguments)))) is None


def test_a_long_discriminating_path_tells_two_mags_apart():
    world, arrows, pairs = World(5, {}, Clock()), [(0, 1), (1, 4), (2, 4)], [(1, 2), (2, 3)]
    graphs = [(arrows, [*pairs, (3, 4)]), ([*arrows, (3, 4)], pairs), ([*arrows, (3, 4), (3, 2)], pairs[:1])]
    for one, other in combinations(graphs, 2):
        found = world.call(built_in()["equivalent"], (world.term(Mag(5, *one)), world.term(Mag(5, *other))))
        assert (found == TRUE) == (separations(5, *one) == separations(5, *other))
