"""The user's own set, and adjustment under selection, against brute force and exact models."""

import random
import re
from collections import defaultdict
from fractions import Fraction
from itertools import pairwise, permutations, product

import networkx as nx
import pytest

from cilogic import InputError, effect, learn, load, parse
from cilogic.core.clock import Clock
from cilogic.effects.identify.cases import of_drawn
from cilogic.effects.identify.criterion import Criterion, Question
from cilogic.effects.identify.own import judged
from cilogic.formats.models.drawings import SIGNS
from oracles.brute import powerset
from oracles.brute_effects import CASES, graph_lines, random_arrows


def judge(model, cause, outcome, adjust, most=5000):
    graph, clock = model.graph, Clock()
    x, y, *own = map(graph.nodes.index, (cause, outcome, *adjust))
    cases = of_drawn(graph, model.knowledge, Question.about(graph, x, y), most, clock, tuple(own))
    return judged(cases, tuple(own), graph.nodes, most, clock)


def is_open_in(dag, reason, given):
    """Whether the path that the reason names is one of the graph, not causal, and open."""
    nodes, signs = re.findall(r"V(\d)", path := reason.split("the path")[1]), re.findall("[→←↔]", path)
    nodes = list(map(int, nodes))
    for (a, b), sign in zip(pairwise(nodes), signs, strict=True):
        above = set(dag.predecessors(a)) & set(dag.predecessors(b))
        if not {"→": dag.has_edge(a, b), "←": dag.has_edge(b, a), "↔": above}[sign]:
            return False
    passes = (
        ({v} | nx.descendants(dag, v)) & given if before != "←" and after != "→" else v not in given
        for v, (before, after) in zip(nodes[1:-1], pairwise(signs), strict=True)
    )
    return all(passes) and set(signs) != {"→"} and len(set(nodes)) == len(nodes)


@pytest.mark.parametrize("knowledge", [False, True])
@pytest.mark.parametrize(("kind", "cases"), [("class", 8), ("hidden", 15), ("pag", 4)])
def test_every_set_is_judged_as_by_brute_force(kind, cases, knowledge):
    verdicts = set()
    for seed in range(cases):
        rng = random.Random(seed)
        lines, _, graphs = CASES[kind](rng, 5, knowledge)
        model, selected = parse("\n".join(lines)), {5} if "select V5" in lines else set()
        if kind == "pag":
            model = with_circles(lines)
        for x, y in rng.sample(list(permutations(range(5), 2)), 3):
            valid = set.intersection(*(sets(x, y) for _, sets in graphs))
            for adjust in map(frozenset, powerset(set(range(5)) - {x, y})):
                try:
                    found = judge(model, f"V{x}", f"V{y}", [f"V{v}" for v in adjust])
                except InputError:
                    assert selected and not valid
                    continue
                assert (found.valid, found.reason is None) == (adjust in valid,) * 2, (lines, x, y, found)
                verdicts.add(found.valid)
                if not found.valid and re.search("stays open|opens the", found.reason):
                    assert any(is_open_in(dag, found.reason, adjust | selected) for dag, _ in graphs), (lines, found)
    assert verdicts == {True, False}


def with_circles(lines):
    """Return the class of the MAG that the lines draw, with their rules."""
    pag = learn(parse("\n".join(line for line in lines if line.startswith("graph"))), latent=True).pag
    edges = [f"graph {edge.pair[0]} {SIGNS[edge.marks]} {edge.pair[1]}" for edge in pag]
    rules = [line for line in lines if not line.startswith("graph")]
    return parse("\n".join(["kind pag", *graph_lines(5, ()), *edges, *rules]))


@pytest.mark.parametrize(
    ("text", "adjust", "reason"),
    [
        ("graph X -> M -> Y, M -> D", "D", "D is affected by the mediator M, along M → D"),
        ("graph X -> Y -> D", "D", "D is affected by the outcome, along Y → D"),
        ("graph X -> Y, X <- Z -> Y, A", "A", "the path X ← Z → Y stays open"),
        ("graph X -> Y, X <-> C <-> Y, C -> D", "D", "adjusting for D opens the path X ↔ C ↔ Y"),
        ("graph X -> Y, X -> S <- A -> Y \n select S", "", "the path X → S ← A → Y stays open"),
        ("graph X -> Y, X <- U -> Y \n latent U", "U", "U is hidden, so it cannot be adjusted for"),
        ("graph X -> Y", "X", "X is the cause itself"),
        ("kind mag \n graph X -> Y", "", "a hidden common cause is not ruled out, so the path X ↔ Y may be open"),
        ("graph X -- Y", "", "in a graph that fits, the path X ← Y stays open"),
    ],
)
def test_the_reason_is_in_the_users_names(text, adjust, reason):
    found = judge(parse(text), "X", "Y", adjust)
    assert (found.valid, found.reason) == (False, reason)


@pytest.mark.parametrize(
    "text",
    [
        "dag { diet [exposure]; pressure [outcome]; weight [adjusted]; diet -> weight -> pressure; diet -> pressure }",
        "dag { diet [e]; pressure [o]; weight [a]; diet -> weight -> pressure; diet -> pressure }",
        "diet E\npressure O\nweight A\n\ndiet weight pressure\nweight pressure",
    ],
)
def test_dagittys_marks_are_kept_and_judged(write, text):
    model = load(write(text, "adjusted.dagitty"))
    found = judge(model, *model.exposures, *model.outcomes, model.adjusted)
    assert found.reason == "weight is a mediator, on the causal path diet → weight → pressure"


def test_a_set_is_not_called_valid_of_graphs_that_were_not_examined():
    model = parse("graph X -> Y <- W, X -- A -- B -- X, A -> Y, B -> Y \n forbid X -> A \n forbid X -> B")
    assert judge(model, "X", "Y", "AB").valid is True
    assert judge(model, "X", "Y", "AB", most=0).valid is None


def worlds(dag, x, y, rng):
    """Yield each draw of the noise of a random binary model: its probability, the values, and y's response to x."""
    order = list(nx.topological_sort(dag))
    keys = [(v, key) for v in order for key in product((0, 1), repeat=dag.in_degree(v))]
    rule, chance = {key: rng.randrange(2) for key in keys}, {v: Fraction(rng.randint(1, 4), 11) for v in order}

    def solved(noise, values):
        for v in order:
            values.setdefault(v, rule[v, tuple(values[u] for u in dag.predecessors(v))] ^ noise[v])
        return values

    for noise in product((0, 1), repeat=len(order)):
        probability = Fraction(1)
        for v in order:
            probability *= chance[v] if noise[v] else 1 - chance[v]
        yield probability, solved(noise, {}), solved(noise, {x: 1})[y] - solved(noise, {x: 0})[y]


def mean(pairs):
    pairs = list(pairs)
    return sum(weight * value for weight, value in pairs) / sum(weight for weight, _ in pairs)


def test_adjusting_under_selection_gives_the_effect_of_intervening():
    seen = set()
    for seed in range(120):
        rng = random.Random(seed)
        dag = nx.DiGraph(random_arrows(rng, 5, 6))
        dag.add_nodes_from(range(5))
        graph = parse("\n".join([*graph_lines(5, dag.edges), "select V4"])).graph
        for x, y in permutations(range(4), 2):
            if not (nx.has_path(dag, x, y) and nx.has_path(dag, x, 4)):
                continue
            try:
                criterion = Criterion(graph.numbered, Question.about(graph, x, y))
            except InputError:
                continue
            everyone = list(worlds(dag, x, y, rng))
            chosen = [world for world in everyone if world[1][4]]
            for adjust in filter(criterion.accepts, powerset(set(range(4)) - {x, y})):
                cells = defaultdict(lambda: ([], []))
                for probability, values, _ in chosen:
                    cells[tuple(values[v] for v in adjust)][values[x]].append((probability, values[y]))
                found = mean((sum(p for p, _ in low + high), mean(high) - mean(low)) for low, high in cells.values())
                assert found == mean((p, response) for p, _, response in chosen)
                for_all = found == mean((p, response) for p, _, response in everyone)
                assert for_all or not criterion.holds_for_all
                seen.add((criterion.holds_for_all, for_all))
    assert seen >= {(True, True), (False, False)}


def test_selection_by_the_cause_alone_needs_no_adjustment(write):
    result = effect(write("dag { x [exposure]; y [outcome]; s [selected]; x -> y; x -> s }", "selected.dagitty"))
    assert (result.status, result.sets) == ("identified", ((),))


@pytest.mark.parametrize(("kind", "seeds"), [("several", range(4)), ("mags", (1, 3, 10))])
def test_a_set_is_judged_in_every_class_that_was_learnt(kind, seeds, size=5):
    """A set seldom serves several classes of MAGs, so their seeds include two at which brute force finds one."""
    verdicts = set()
    for seed in seeds:
        rng = random.Random(seed)
        lines, options, graphs = CASES[kind](rng, size, seed % 2)
        serving = {
            pair: set.intersection(*(sets(*pair) for _, sets in graphs)) for pair in permutations(range(size), 2)
        }
        (x, y), valid = max(serving.items(), key=lambda item: (any(item[1]), rng.random()))
        for adjust in filter(None, map(frozenset, powerset(set(range(size)) - {x, y}))):
            names = [f"V{v}" for v in adjust]
            found = effect(parse("\n".join(lines)), cause=f"V{x}", outcome=f"V{y}", adjust=names, limit=5000, **options)
            assert found.own_set.valid == (adjust in valid), (lines, x, y, found.own_set)
            verdicts.add(found.own_set.valid)
    assert verdicts == {True, False}
