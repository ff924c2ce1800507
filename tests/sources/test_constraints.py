"""What lines of knowledge compile to."""

from itertools import permutations

import numpy as np
import pytest

import cilogic
from cilogic.graphs.marked import Dag
from cilogic.sources.knowledge import breaches


@pytest.mark.parametrize(
    "line",
    [
        *(f"{verb} A {relation} C" for verb in ("require", "forbid") for relation in ("->", "--", "~>")),
        "tiers B < A",
        "tiers C < A, B",
    ],
)
def test_an_arrow_is_barred_if_no_dag_that_obeys_the_line_has_it(line):
    knowledge = cilogic.parse(f"variables A, B, C\n{line}\notherwise dependent").knowledge
    possible = np.zeros((3, 3), dtype=bool)
    for a, b, c in permutations(range(3)):
        for kept in range(8):
            arrows = [arrow for bit, arrow in enumerate([(a, b), (a, c), (b, c)]) if kept >> bit & 1]
            if not breaches(Dag(3, arrows), knowledge):
                for u, v in arrows:
                    possible[v, u] = True
    assert (knowledge.barred(3) == ~possible).all()
