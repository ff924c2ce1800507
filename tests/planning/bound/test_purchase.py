"""What knowledge saves, and the best questions to buy."""

import random
from itertools import combinations

import pytest

from cilogic import budget
from oracles.brute_bound import fact, listed


def test_overlapping_lines_count_once(write):
    lines = ["max conditioning 1", "require X1 -> X2", "require X1 -- X2", "X1 not _||_ X2", "X3 _||_ X4"]
    result = budget(variables=4, levels=2, knowledge=write("\n".join([*lines, "forbid X1 -> X3"])))
    tests = {line.text: round(24 * line.share) for line in result.expertise.lines}
    assert tests == dict(zip(lines, [6, 3, 0, 0, 1], strict=True)) | {"forbid X1 -> X3": 0}
    assert (result.tests, result.expertise.share) == (14, pytest.approx(10 / 24))


@pytest.mark.parametrize("seed", range(12))
def test_the_choice_equals_brute_force(seed, write):
    rng = random.Random(seed)
    levels = rng.choices([2, 3, 40], k=5)
    tests = {t: k / 0.05 for t, (_, k) in listed(levels).items() if len(t.given) < 3 and t != (0, 1, ())}
    offers = []
    for claim in rng.sample(sorted(tests), 8):
        kinds = [
            (f"ask {fact(*claim)}", {claim}),
            (f"ask X{claim.x + 1} -- X{claim.y + 1}", {t for t in tests if t[:2] == claim[:2]}),
            (f"experiment X{claim.x + 1}", {t for t in tests if claim.x in t[:2]}),
        ]
        offers.append((*rng.choice(kinds), rng.randint(1, 8) / 2))
    sets = [s for n in range(9) for s in combinations(offers, n) if sum(cost for *_, cost in s) <= 5]
    best = max(sum(tests[t] for t in set().union(*(covered for _, covered, _ in s))) for s in sets)
    questions = write("\n".join(f"{text} cost {cost}" for text, _, cost in offers), "questions.txt")
    known = write("max conditioning 2\nX1 _||_ X2")
    choice = budget(levels=levels, questions=questions, cost_limit=5, knowledge=known).questions
    assert (choice.optimal, choice.saved.samples) == (True, pytest.approx(best, rel=1e-9))
    assert choice.after.samples == pytest.approx(sum(tests.values()) - best, rel=1e-9)


def test_the_choice_beats_greedy(write):
    unknown = {(0, 1), (0, 2), (0, 3), (1, 4), (2, 5), (3, 6)}
    known = write("\n".join(f"forbid X{a + 1} -- X{b + 1}" for a, b in set(combinations(range(7), 2)) - unknown))
    questions = write("\n".join(f"experiment X{v} cost 1" for v in range(1, 8)), "questions.txt")
    choice = budget(variables=7, levels=2, knowledge=known, questions=questions, cost_limit=3).questions
    assert [line.text.split()[1] for line in choice.chosen] == ["X2", "X3", "X4"]
    assert choice.after.samples == 0
