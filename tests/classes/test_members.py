"""Counting, listing and sampling a class, and extending a pattern, against brute force."""

import random
import tracemalloc
from collections import Counter, deque
from itertools import combinations, islice, pairwise, permutations
from math import factorial

import pytest
from scipy.stats import chisquare

from cilogic.classes.members import Members
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.graphs.extension import chordless_cycle, extension
from cilogic.graphs.marked import MarkedGraph

NAMES = [str(v) for v in range(3000)]


def complete(size):
    return list(combinations(range(size), 2))


def v_structures(arrows, edges):
    adjacent = set(map(frozenset, edges))
    return {(a, b, c) for a, b in arrows for c, d in arrows if b == d and a < c and frozenset((a, c)) not in adjacent}


def extensions(edges, colliders, required):
    """Direct the edges along every order of the nodes, and keep the DAGs that fit."""
    nodes = sorted({v for edge in edges for v in edge})
    places = (dict(zip(nodes, order, strict=True)) for order in permutations(range(len(nodes))))
    dags = {frozenset((a, b) if place[a] < place[b] else (b, a) for a, b in edges) for place in places}
    return {dag for dag in dags if dag >= set(required) and v_structures(dag, edges) == colliders}


def random_dag(rng, size, chordal):
    arrows, density = set(), rng.uniform(0.3, 0.95)
    for v in range(1, size):
        last = rng.randrange(max(0, v - 3), v)
        pool = [a for a, b in sorted(arrows) if b == last] if chordal else range(v)
        arrows |= {(u, v) for u in pool if rng.random() < density} | ({(last, v)} if chordal else set())
    numbers = rng.sample(range(40), size)
    return [(numbers[a], numbers[b]) for a, b in sorted(arrows)]


def random_arrows(rng, edges, most):
    return [edge[:: rng.choice((1, -1))] for edge in rng.choices(edges, k=rng.randint(0, most) if edges else 0)]


def listed(members):
    return [sorted((int(a), int(b)) for a, b in dag) for dag in members.stream(NAMES)]


def test_members_equal_brute_force():
    rng, sizes = random.Random(1), Counter()
    for case in range(500):
        arrows = random_dag(rng, rng.randint(1, 6), chordal=case % 3)
        whole = extensions(arrows, v_structures(arrows, arrows), [])
        for most in (0, 2, 3, 6):
            required = random_arrows(rng, arrows, most)
            expected = {dag for dag in whole if dag >= set(required)}
            members = Members(arrows, required, Clock())
            assert members.count() == len(expected)
            assert sorted(listed(members)) == sorted(map(sorted, expected))
            if expected:
                assert members.common == MarkedGraph.of(
                    map(tuple, map(sorted, arrows)), frozenset.intersection(*expected)
                )
                assert members.sample(rng) in list(map(sorted, expected))
            else:
                assert members.common is None
            sizes[min(len(expected), 2)] += 1
    assert min(sizes[size] for size in range(3)) > 100


def test_counting_and_listing_agree_on_larger_graphs():
    rng = random.Random(2)
    for _ in range(150):
        arrows = random_dag(rng, rng.randint(7, 14), chordal=True)
        required = random_arrows(rng, arrows, 3)
        members = Members(arrows, required, Clock())
        if members.count() < 5000:
            dags = list(map(frozenset, members.stream(NAMES)))
            assert len(dags) == len(set(dags)) == members.count()
            assert all((str(a), str(b)) in dag for dag in dags for a, b in required)


def test_only_the_fourth_rule_finds_this_arrow():
    members = Members([(0, 1), (0, 2), (0, 3), (1, 2), (2, 3)], [(1, 2), (2, 3)], Clock())
    assert members.common == MarkedGraph.of([(0, 1), (0, 2)], [(0, 3), (1, 2), (2, 3)])


@pytest.mark.parametrize("required", [[(0, 1), (1, 0)], [(0, 1), (2, 1)], [(0, 2)], [(0, 9)]])
def test_a_class_with_no_member_has_no_sample(required):
    members = Members([(0, 1), (1, 2)], required, Clock())
    assert (members.common, members.count(), listed(members)) == (None, 0, [])
    with pytest.raises(ValueError, match="no member"):
        members.sample(random.Random(0))


@pytest.mark.parametrize("required", [[], [(1, 2)], [(3, 4), (1, 0)], [(4, 2), (4, 3)]])
def test_samples_are_uniform(required):
    arrows = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (1, 4), (2, 4), (3, 4), (1, 5), (2, 5), (4, 5)]
    expected = extensions(arrows, set(), required)
    members, rng = Members(arrows, required, Clock()), random.Random(3)
    seen = Counter(frozenset(members.sample(rng)) for _ in range(60 * len(expected)))
    assert set(seen) == expected
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_sizes_of_the_public_chordal_graphs(public_data):
    rows = [line.split("\t") for line in (public_data / "chordal" / "EXPECTED.tsv").read_text().splitlines()[1:]]
    assert rows
    for name, _, _, expected in rows:
        size, _, *ends = map(int, (public_data / "chordal" / name).read_text().split())
        edges = [(min(a, b) - 1, max(a, b) - 1) for a, b in zip(ends[::2], ends[1::2], strict=True)]
        members = Members(extension(size, MarkedGraph.of(edges, [])).arrows, [], Clock())
        assert members.count() == int(expected)
        assert len(next(members.stream(NAMES))) == len(members.sample(random.Random(0))) == len(edges)


@pytest.mark.parametrize(
    ("required", "expected"),
    [
        ([(1, 0), (2, 3), (3, 4), (5, 7), (6, 7), (6, 8)], factorial(30) * 5 // (2 * 6 * 24)),
        ([(a, b) for a, b in complete(30) if a // 10 < b // 10], factorial(10) ** 3),
        ([(a, b) for a, b in complete(28) if a // 14 < b // 14], factorial(14) ** 2 * 29 * 30),
        # The zigzag 0 -> 1 <- 2 -> … has the Euler number E(30) of orders.
        ([(a, b) if a % 2 == 0 else (b, a) for a, b in pairwise(range(30))], 441543893249023104553682821),
    ],
)
def test_knowledge_on_a_large_clique(required, expected):
    members = Members(complete(30), required, Clock())
    assert members.count() == expected
    assert set(members.sample(random.Random(0))) >= set(required)


@pytest.mark.parametrize("parent", [lambda v: v - 1, lambda v: 0, lambda v: (v - 1) // 3], ids=["path", "star", "tree"])
def test_a_tree_has_a_member_for_each_root(parent):
    tree = extension(3000, MarkedGraph.of([(parent(v), v) for v in range(1, 3000)], []))
    members = Members(tree.arrows, [], Clock())
    assert members.count() == 3000
    assert len({head for _, head in members.sample(random.Random(0))}) == 2999
    assert [len({head for _, head in dag}) for dag in islice(members.stream(NAMES), 2)] == [2999, 2999]


def test_many_parts_need_no_recursion():
    members = Members([(v, v + 1) for v in range(0, 3000, 2)], [], Clock())
    assert members.count() == 2**1500
    assert len(set(islice(members.stream(NAMES), 10))) == 10


def test_listing_keeps_few_dags():
    tracemalloc.start()
    deque(islice(Members(complete(12), [], Clock()).stream(NAMES), 100_000), maxlen=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


def test_long_work_stops_at_the_time_limit():
    rng = random.Random(4)
    required = [(a, b) for a in range(40) for b in rng.sample(range(40, 80), 4)]
    with pytest.raises(TimeLimitError):
        Members(complete(80), required, Clock(0.1)).count()
    with pytest.raises(TimeLimitError):
        deque(Members(complete(20), [], Clock(0.1)).stream(NAMES), maxlen=0)


def is_chordless_cycle(nodes, pattern):
    ring = {tuple(sorted(pair)) for pair in pairwise([*nodes, nodes[0]])}
    inside = [edge for edge in pattern.directed + pattern.undirected if set(edge) <= set(nodes)]
    return len(set(nodes)) == len(nodes) == len(inside) >= 4 and ring <= set(pattern.undirected)


def test_extensions_and_chordless_cycles_equal_brute_force():
    rng, outcomes = random.Random(5), set()
    for _ in range(300):
        size = rng.randint(3, 6)
        edges = [edge for edge in complete(size) if rng.random() < 0.6]
        pattern = MarkedGraph.of(edges, {frozenset(arrow): arrow for arrow in random_arrows(rng, edges, 4)}.values())
        expected = extensions(edges, v_structures(pattern.directed, edges), pattern.directed)
        dag, cycle = extension(size, pattern), chordless_cycle(pattern)
        assert dag.arrows in expected if dag else not expected
        if cycle:
            assert is_chordless_cycle(cycle, pattern)
        elif not pattern.directed:
            assert expected
        outcomes.add((bool(dag), bool(cycle)))
    assert outcomes == {(True, False), (False, True), (False, False)}
