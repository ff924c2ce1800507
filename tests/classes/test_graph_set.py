"""Sets of DAGs and of MAGs answer the same questions, as brute force does."""

import random
from collections import Counter

import pytest
from scipy.stats import chisquare

from cilogic.classes.dag_set import ListedClasses
from cilogic.classes.mag_set import MagSet
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.sources.knowledge import NO_KNOWLEDGE
from oracles.brute_mags import heads, mag_classes

CHAIN, COLLIDER = [(0, 1), (1, 2)], [(0, 1), (2, 1)]


def graph_set(latent, *classes):
    graph, kind = (Mag, MagSet) if latent else (Dag, ListedClasses)
    listed = [graph(3, arrows) for arrows in classes]
    return kind(listed[0], NO_KNOWLEDGE, Clock(), lambda: iter(listed))


def by_brute_force(latent, *classes):
    wanted = {frozenset(arrows) for arrows in classes}
    chosen = [mags for mags in mag_classes(3).values() if wanted & {frozenset(heads(*mag)) for mag in mags}]
    return sorted(sorted(heads(arrows, pairs)) for mags in chosen for arrows, pairs in mags if latent or not pairs)


@pytest.mark.parametrize("latent", [False, True])
@pytest.mark.parametrize("classes", [[CHAIN], [COLLIDER], [CHAIN, COLLIDER], [COLLIDER, [(0, 1)]]])
def test_counts_members_and_common_marks(latent, classes):
    graphs, expected = graph_set(latent, *classes), by_brute_force(latent, *classes)
    assert (graphs.count(), graphs.count_classes()) == (len(expected), len(classes))
    assert sorted(map(sorted, graphs.members(range(3)))) == expected
    shared, some = set.intersection(*map(set, expected)), set().union(*expected)
    assert (graphs.common().heads, graphs.common().circles) == (shared, some - shared if latent else set())


@pytest.mark.parametrize("latent", [False, True])
def test_samples_are_uniform_over_classes_of_different_sizes(latent):
    graphs, rng = graph_set(latent, CHAIN, COLLIDER), random.Random(0)
    drawn = Counter(tuple(graphs.sample(rng)) for _ in range(400))
    assert sorted(map(list, drawn)) == by_brute_force(latent, CHAIN, COLLIDER)
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_a_listing_that_was_cut_short_is_not_taken_for_whole():
    limits = [TimeLimitError()]

    def listed():
        yield Dag(3, CHAIN)
        if limits:
            raise limits.pop()
        yield Dag(3, COLLIDER)

    graphs = ListedClasses(Dag(3, CHAIN), NO_KNOWLEDGE, Clock(), listed)
    with pytest.raises(TimeLimitError):
        graphs.count()
    assert graphs.count() == 4
