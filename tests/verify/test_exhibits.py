"""Counterexamples fit to publish. Their facts are worked out again, from the text alone."""

import random
import re
from itertools import product

import pytest

import cilogic
from cilogic.core.clock import Clock
from cilogic.core.facts import all_statements
from cilogic.formats.models.independencies import ALL, EXPLAINED, UNEXPLAINED, independence_lines
from cilogic.verify.realise import discrete_candidates, realisation
from cilogic.verify.realise.discrete_equations import discrete_equations
from cilogic.verify.realise.products import product_weights
from cilogic.verify.realise.target import Target
from cilogic.verify.realise.texts import table_text
from oracles import brute
from oracles.brute_distributions import independencies

NAMES = ("X1", "X2", "X3", "X4")


def listed(text, heading):
    """Return the statements about two variables that a comment's statements about sets come to."""
    comment = re.search(f"# {heading} (.*)", text.replace("\n#   ", " "))[1]
    found = set()
    for fact in [] if comment == "none" else comment.split("; "):
        left, right, given = (set(re.findall(r"X\d", part)) for part in [*re.split(r" _\|\|_ | \| ", fact), ""][:3])
        for a, b in product(left, right):
            found |= {brute.key(a, b, given | set(more)) for more in brute.powerset(sorted((left | right) - {a, b}))}
    return found


def test_the_counterexample_to_ous_is_short_and_says_what_the_graph_leaves_unexplained():
    text = cilogic.prove("markov(G) and restricted_faithful(G) implies ous(G)", n=5).results[0].counterexample
    assert len(text.splitlines()) <= 12 and max(map(len, text.splitlines())) <= 110 and " if " not in text
    facts, arrows = independencies(text), frozenset(re.findall(r"(X\d) -> (X\d)", text))
    explained = brute.separations((*NAMES, "X5"), arrows)
    assert listed(text, EXPLAINED) == explained < facts
    assert listed(text, UNEXPLAINED) == facts - explained
    for child, body in re.findall(r"^(X\d) = (.*)", text, re.MULTILINE):
        assert {(parent, child) for parent in re.findall(r"X\d", body)} <= arrows


def test_statements_about_sets_come_to_exactly_the_facts():
    rng, names = random.Random(0), (*NAMES, "X5")
    for share in (0, 0.3, 0.6, 0.9, 0.97, 1):
        facts = {claim for claim in all_statements(range(5)) if rng.random() < share}
        text = "\n".join(independence_lines(facts, None, names, listed=False))
        assert listed(text, ALL) == {brute.key(names[x], names[y], [names[v] for v in given]) for x, y, given in facts}
    assert text.count(";") <= 4


@pytest.mark.parametrize("kind", ["linear_factors", "table_factors"])
@pytest.mark.parametrize("batch", [1, 3, 7])
def test_any_factor_has_the_same_facts_as_equations_and_as_a_table(kind, batch):
    factors = getattr(discrete_candidates, kind)(4, batch)
    for factor in random.Random(batch).sample(factors, 12):
        table = table_text(NAMES, product_weights([factor], 4))
        holding = frozenset(filter(cilogic.parse(table).content.independent, all_statements(range(4))))
        text = "".join(discrete_equations(NAMES, [factor], Target(4, holding).markov_dags[-1]).values())
        assert independencies(text) == independencies(table), text
        assert set(filter(cilogic.parse(text).content.independent, all_statements(range(4)))) == holding


def test_equations_too_long_to_read_back_give_way_to_a_table(monkeypatch):
    marginal = frozenset(claim for claim in all_statements(range(3)) if not claim.given)
    assert " ^ " in realisation.find_distribution("ABC", marginal, Clock()).text
    monkeypatch.setattr(realisation, "_MOST_WORK", 10)
    assert realisation.find_distribution("ABC", marginal, Clock()).text.startswith("table")
