"""What a label from data weighs, by the rule in docs/reference/methods/learning.md and SciPy's p-values."""

from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cilogic
import samples
from oracles import brute

ALPHA = 0.1
THRESHOLD = stats.norm.isf(ALPHA / 2)


def z_scores(frame):
    """Fisher's z of a partial correlation, from the inverse of the correlation matrix."""
    matrix, place = np.corrcoef(frame.to_numpy().T), list(frame).index

    @cache
    def z(i, j, given):
        chosen = [place(v) for v in (i, j, *given)]
        precision = np.linalg.inv(matrix[np.ix_(chosen, chosen)])
        r = precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
        return abs(np.arctanh(r)) * np.sqrt(len(frame) - len(given) - 3)

    return z


def by_the_rule(algorithm, scores):
    """Return the label, its weight and what decides the weight, from the z of each set without k and with k."""
    without, within = map(min, zip(*scores, strict=True))
    witness = max(min(THRESHOLD - before, after - THRESHOLD) for before, after in scores)
    if algorithm == "cpc" and without < THRESHOLD < within:
        return "collider", min(THRESHOLD - without, within - THRESHOLD), "margin"
    if algorithm == "melons" and witness > 0:
        lead = max((within - without, "lead"), (0.05, "least lead"))
        return "collider", *min((witness, "margin"), lead)
    if within < THRESHOLD < without:
        return "noncollider", min(THRESHOLD - within, without - THRESHOLD), "noncollider"
    return "unassigned", 0, "unassigned"


@pytest.mark.parametrize("scope", ["all", "local"])
@pytest.mark.parametrize(("algorithm", "branches"), [("melons", 5), ("cpc", 3)])
def test_weights_follow_the_rule(algorithm, branches, scope):
    met = Counter()
    for seed in range(25):
        frame = samples.gaussian(6, 120, seed)[0]
        result, z = cilogic.learn(frame, algorithm=algorithm, scope=scope, alpha=ALPHA), z_scores(frame)
        edges = brute.edges_of(result.skeleton)
        for triple in result.triples:
            i, k, j = triple.nodes
            pools = [{v for v in frame if scope == "all" or {v, end} in edges} - {i, j, k} for end in (i, j)]
            scores = [(z(i, j, c), z(i, j, c | {k})) for pool in pools for c in brute.powerset(pool)]
            label, weight, branch = by_the_rule(algorithm, scores)
            assert (triple.label, triple.weight) == (label, pytest.approx(weight, abs=0.001))
            met[branch] += 1
    assert len(met) == branches


@pytest.mark.parametrize("algorithm", ["pc", "ic"])
def test_a_label_of_pc_weighs_what_its_first_separating_set_does(algorithm):
    met = set()
    for seed in range(5):
        frame = samples.gaussian(6, 120, seed)[0]
        z = z_scores(frame)
        for triple in cilogic.learn(frame, algorithm=algorithm, scope="all", alpha=ALPHA).triples:
            i, k, j = triple.nodes
            first = next(c for c in brute.powerset(set(frame) - {i, j}) if z(i, j, c) < THRESHOLD)
            assert triple.label == ("noncollider" if k in first else "collider")
            assert triple.weight == pytest.approx(THRESHOLD - z(i, j, first), abs=0.001)
            met.add(triple.label)
    assert met == {"collider", "noncollider"}


@pytest.mark.parametrize(("algorithm", "noncollider"), [("melons", 1), ("pc", 0.001), ("ic", 0.001)])
def test_labels_without_p_values(algorithm, noncollider):
    rng = np.random.default_rng(0)
    a, b = rng.integers(2, size=(2, 20_000))
    c = (a | b) ^ (rng.random(len(a)) < 0.1)
    frame = pd.DataFrame({"A": a, "B": b, "C": c, "D": c ^ (rng.random(len(a)) < 0.2)})
    found = {"".join(t.nodes): t.weight for t in cilogic.learn(frame, test="canonne", algorithm=algorithm).triples}
    assert found == {"ACB": 1, "ACD": noncollider, "BCD": noncollider}


def test_a_label_from_exact_facts_weighs_one():
    facts = brute.separations(brute.names(4), frozenset({("1", "3"), ("2", "3"), ("3", "4")}))
    for text in (brute.model_text(brute.names(4), facts), "graph 1 -> 3 <- 2, 3 -> 4"):
        assert [triple.weight for triple in cilogic.learn(cilogic.parse(text)).triples] == [1, 1, 1]


def test_of_the_conflicts_between_two_labels_the_strongest_is_shown():
    choices = 0
    for seed in range(25):
        result = cilogic.learn(samples.gaussian(10, 100, seed)[0], algorithm="melons")
        heads = {t: {(end, t.nodes[1]) for end in t.nodes[::2]} for t in result.triples if t.label == "collider"}
        clashes = [
            min(s.weight, t.weight) for s, t in combinations(heads, 2) if any(a[::-1] in heads[t] for a in heads[s])
        ]
        if clashes:
            assert len(result.conflict.labels) == 2
            assert min(label.weight for label in result.conflict.labels) == max(clashes)
            choices += len(set(clashes)) > 1
    assert choices > 3
