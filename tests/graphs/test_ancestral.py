"""MAGs, their projections and their PAGs, against brute force."""

import random
from itertools import combinations

import networkx as nx
import pytest

from cilogic.core.errors import InternalError
from cilogic.graphs.ancestral import Mag, mag_of, projection, separator
from cilogic.graphs.marked import MarkedGraph
from cilogic.graphs.pags import mag_in, pag_of
from cilogic.graphs.walks import is_separated
from oracles.brute_mags import common_marks, mag_classes, separations, statements, with_hidden_causes


def test_every_class_on_four_variables_has_its_common_marks_and_gives_back_a_member():
    classes = mag_classes(4)
    assert (len(classes), sum(map(len, classes.values()))) == (248, 2492)
    for members in classes.values():
        mags = [Mag(4, *mag) for mag in members]
        (pag,) = set(map(pag_of, mags))
        assert (pag.heads, pag.circles) == common_marks(members)
        assert mag_in(4, pag) in mags


@pytest.mark.parametrize("seed", range(40))
def test_a_projection_keeps_separations_and_ancestors(seed):
    rng = random.Random(seed)
    order = rng.sample(range(8), 8)
    arrows = [pair for pair in combinations(order, 2) if rng.random() < 0.3]
    pairs = [pair for pair in combinations(range(8), 2) if rng.random() < 0.08]
    whole, drawn = with_hidden_causes(8, arrows, pairs), MarkedGraph.mixed(8, arrows, pairs)
    mag = mag_of(projection(drawn, 5))
    expected = {(x, y, given) for x, y, given in statements(5) if nx.is_d_separator(whole, x, y, set(given))}
    assert separations(5, mag.directed, mag.two_headed) == expected
    assert {claim for claim in statements(5) if is_separated(drawn, *claim)} == expected
    assert all(nx.has_path(whole, *end[::-1]) is False for end in mag.heads)
    assert all(nx.has_path(whole, *arrow) for arrow in mag.directed)
    apart = set(combinations(range(5), 2)) - set(mag.edges)
    assert all((*pair, separator(mag, *pair)) in expected for pair in apart)


@pytest.mark.parametrize(
    ("arrows", "pairs"), [([(0, 1), (1, 2)], [(0, 2)]), ([(1, 3), (2, 0)], [(0, 1), (1, 2), (2, 3)])]
)
def test_a_graph_that_is_not_ancestral_or_not_maximal_is_no_mag(arrows, pairs):
    with pytest.raises(InternalError):
        Mag(4, arrows, pairs)
