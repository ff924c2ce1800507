"""Formulas and hedges against brute force and published counts."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest

from cilogic import Graph
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.effects.identify.criterion import Question
from cilogic.effects.identify.formulas import algebra
from cilogic.effects.identify.formulas.diagram import Diagram
from cilogic.effects.identify.formulas.districts import formula_in, hedge_in
from cilogic.effects.identify.formulas.values import gaussian_slope, outcome_means
from cilogic.effects.identify.formulas.verdict import identify
from cilogic.graphs.ancestral import mag_of, projection
from cilogic.graphs.marked import MarkedGraph
from cilogic.graphs.pags import pag_of
from cilogic.report.latex import escaping
from cilogic.sources.distributions.gaussian import GaussianDistribution, LinearEquation
from cilogic.sources.knowledge import Knowledge
from oracles.brute_formulas import RandomModel, has_hedge, is_hedge, mixed_graphs, reaching

NAMES = "ABCDEFGH"
NAPKIN = Graph([("W", "Z"), ("Z", "X"), ("X", "Y")], bidirected=[("W", "X"), ("W", "Y")])


def drawn(size, arrows, ties, **hidden):
    return Graph.of(MarkedGraph.mixed(size, arrows, ties), NAMES[:size], "drawn", **hidden)


def identified(graph, cause, outcome, clock=None):
    x, y = (v if isinstance(v, int) else graph.nodes.index(v) for v in (cause, outcome))
    return identify(graph, Question(x, y, len(graph.observed), graph.selection), Knowledge(), clock or Clock())


def random_graph(rng, size, ties):
    """A chain with some more arrows, whose last two nodes are often a hard case."""
    pairs = list(combinations(range(size), 2))
    return [(a, b) for a, b in pairs if rng.random() < (0.8 if b == a + 1 else 0.2)], rng.sample(pairs, ties)


def value(formula, probabilities):
    joint = np.full((2,) * len(formula.variables), Fraction(0))
    for state, probability in probabilities.items():
        joint[tuple(state[v] for v in formula.variables)] += probability
    means = outcome_means(formula, joint, np.array([0, 1], object), Clock())
    low, high = means.numbers.ravel()
    return high - low if means.known.all() else None


@pytest.mark.parametrize(("size", "published"), [(3, (158, 200)), (4, (25_920, 34_752))])
def test_the_count_of_identifiable_effects(size, published):
    question, clock = Question(0, 1, size), Clock()
    diagrams = [Diagram.of(MarkedGraph.mixed(size, *edges)) for edges in mixed_graphs(size)]
    assert (sum(hedge_in(one, question, NAMES, clock) is None for one in diagrams), len(diagrams)) == published


def test_there_is_a_formula_or_else_a_true_hedge():
    rng = random.Random(0)
    graphs = [(3, *edges, 0, 1) for edges in mixed_graphs(3)]
    graphs += [(6, *random_graph(rng, 6, 5), rng.randrange(5), 5) for _ in range(200)]
    for size, arrows, ties, x, y in graphs:
        found = identified(drawn(size, arrows, ties), x, y)
        assert found.identified is (not has_hedge(size, arrows, ties, x, y))
        if hedge := found.hedge:
            outer, inner = ({*map(NAMES.index, part)} for part in (hedge.nodes, hedge.inner))
            own = [[tuple(map(NAMES.index, edge)) for edge in edges] for edges in (hedge.directed, hedge.bidirected)]
            assert {*own[0]} <= {*arrows}
            assert reaching(inner, own[0], outer) == outer
            assert {*own[1]} <= {*ties}
            assert is_hedge(outer, inner, range(size), arrows, own[1], x, y)


def hard_cases(seed, count, size=6, selected=0):
    """Graphs in which a formula gives the effect and no adjustment does. Last comes the node that may select."""
    rng = random.Random(seed)
    while count:
        arrows, ties = random_graph(rng, size, rng.randint(2, 4))
        x, y = rng.randrange(size - 1), size - 1
        arrows += [(v, size) for v in rng.sample(range(size - 1), selected)]
        graph = drawn(size + bool(selected), arrows, ties, selected=(NAMES[size],) if selected else ())
        formula = identified(graph, x, y).formula
        if formula and formula.text(NAMES).count("P(") > 3:
            count -= 1
            yield formula, graph, (len(graph.nodes), arrows, ties), rng


@pytest.mark.parametrize("selected", [0, 2])
def test_each_formula_equals_the_effect_of_intervening(selected):
    kinds = Counter()
    for formula, graph, edges, rng in hard_cases(1, 40, selected=selected):
        model, x, y = RandomModel(*edges, rng), formula.cause, formula.outcome
        general = formula_in(Diagram.of(graph.numbered), Question(x, y, 6, graph.selection), Clock())
        joint = model.joint(selected=graph.selection)
        assert value(formula, joint) == value(general, joint) == model.effect(x, y, graph.selection)
        kinds[formula.front_door is None] += 1
    assert len(kinds) == 2


def test_with_impossible_outcomes_a_value_is_right_or_is_withheld():
    kinds = Counter()
    for formula, _, edges, rng in hard_cases(2, 60, size=5):
        model = RandomModel(*edges, rng, zeros=True)
        found = value(formula, model.joint())
        assert found in (None, model.effect(formula.cause, formula.outcome))
        kinds[found is None] += 1
    assert len(kinds) == 2


def test_in_a_gaussian_it_is_the_sum_over_the_directed_paths():
    for formula, _, (size, arrows, ties), rng in hard_cases(3, 40):
        hidden = range(size, size + len(ties))
        arrows = [*arrows, *((u, v) for u, pair in zip(hidden, ties, strict=True) for v in pair)]
        weights = [{a: Fraction(rng.randint(1, 9), 4) for a, b in arrows if b == v} for v in range(hidden.stop)]
        equations = [LinearEquation(v, weights[v]) for v in (*hidden, *range(size))]
        covariance = GaussianDistribution([*map(str, range(hidden.stop))], equations).covariance
        paths = Counter({formula.cause: 1})
        for v in range(formula.cause + 1, size):
            paths[v] = sum(weight * paths[u] for u, weight in weights[v].items())
        part = [[covariance[a][b] for b in formula.variables] for a in formula.variables]
        assert gaussian_slope(formula, part, Clock()) == paths[formula.outcome]


def test_the_gradient_is_that_of_finite_differences():
    rng = np.random.default_rng(0)
    for formula, *_ in [(identified(NAPKIN, "X", "Y").formula,), *hard_cases(4, 10)]:
        shape, amounts = (2,) * len(formula.variables), np.array([0.0, 1.0])
        # Where the graph holds, the weights of the spare variables do not matter. A uniform table is such a place.
        joint = np.ones(shape) if formula.spare else 1 + rng.random(shape)
        step = 1e-6 * rng.normal(size=shape)
        at, up, down = (outcome_means(formula, joint + h, amounts, Clock()) for h in (0, step, -step))
        weights = rng.normal(size=at.numbers.shape)
        rise = ((up.numbers - down.numbers) * weights).sum() / 2
        assert (at.gradient(weights) * step).sum() == pytest.approx(rise, rel=1e-4, abs=1e-13)


def test_hidden_nodes_are_projected_out():
    rng = random.Random(5)
    for _ in range(50):
        order = rng.sample(range(8), 8)
        arrows, ties = ([(order[a], order[b]) for a, b in edges] for edges in random_graph(rng, 8, 2))
        graph = MarkedGraph.mixed(8, arrows, ties)
        found, expected = Diagram.of(graph).projected(0b11111), projection(graph, 5)
        assert (found.parents[:5], found.siblings[:5]) == (expected.parent_masks, expected.siblings)


@pytest.mark.parametrize("kind", ["mag", "pag"])
def test_what_is_said_of_a_class_holds_of_the_graphs_in_it(kind):
    """Four nodes have too many graphs for a quick test, so these are the ones with few edges."""
    classes, rng, said = {}, random.Random(6), Counter()
    for arrows, ties in mixed_graphs(4):
        if len(arrows) + len(ties) <= 4:
            mag = mag_of(MarkedGraph.mixed(4, arrows, ties))
            classes.setdefault(mag if kind == "mag" else pag_of(mag), []).append((arrows, ties))
    for marks in rng.sample([marks for marks in classes if len(marks.edges) <= 3], 70):
        found = identified(Graph.of(marks, NAMES[:4], kind), 0, 1)
        said[found.identified] += 1
        if found.hedge:
            assert any(has_hedge(4, *edges, 0, 1) for edges in classes[marks])
        elif found.formula:
            for edges in rng.sample(classes[marks], min(4, len(classes[marks]))):
                model = RandomModel(4, *edges, rng)
                assert value(found.formula, model.joint()) == model.effect(0, 1)
    assert said[True]
    assert said[False]


def test_selection_that_spoils_a_formula_leaves_the_question_open():
    door = [("X", "M"), ("M", "Y")]
    for selecting in ([("M", "S")], [("U", "X"), ("U", "S"), ("V", "S"), ("V", "M")]):
        graph = Graph(door + selecting, bidirected=[("X", "Y")], latent=["U", "V"], selected=["S"])
        assert identified(graph, "X", "Y").identified is None


def test_the_words_are_the_users():
    graph = Graph([("x", "tar %"), ("tar %", "y")], bidirected=[("x", "y")])
    formula, prime = identified(graph, "x", "y").formula, "\N{PRIME}"
    assert formula.text(graph.nodes) == (
        f'P(y | do(x)) = Σ["tar %"] P("tar %" | x) Σ[x{prime}] P(x{prime}) P(y | "tar %", x{prime})'
    )
    assert r"\sum_{\textit{tar \%}} P(\textit{tar \%} \mid \textit{x})" in formula.latex(graph.nodes, escaping.text)
    bow = identified(Graph([("x", "y")], bidirected=[("x", "y")]), "x", "y").hedge
    assert str(bow) == "No formula can tell x → y from the hidden causes in x ↔ y: they form a hedge."


def long_napkin(length):
    chain = ["X", *(f"V{i}" for i in range(length)), "Y"]
    return Graph([("W", "Z"), ("Z", "X"), *pairwise(chain)], bidirected=[*NAPKIN.bidirected, ("W", "V0")])


def test_a_large_graph_has_a_short_formula():
    graph = long_napkin(1000)
    assert len(identified(graph, "X", "Y").formula.variables) <= 5


def test_it_hears_the_clock_and_the_limit(monkeypatch):
    with pytest.raises(TimeLimitError):
        identified(NAPKIN, "X", "Y", Clock(1e-9))
    monkeypatch.setattr(algebra, "MOST_TERMS", 1)
    assert identified(NAPKIN, "X", "Y").identified is None
