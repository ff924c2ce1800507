"""The statements that a graph implies, against networkx's d-separation."""

import random
from itertools import combinations

import networkx as nx

import cilogic
from oracles import brute
from validation_cases import model


def test_there_is_one_true_statement_for_each_pair_that_can_be_separated():
    rng = random.Random(0)
    for _ in range(150):
        names = rng.sample("ABCDEFG", 7)
        arrows, pairs = ([pair for pair in combinations(names, 2) if rng.random() < p] for p in (0.3, 0.06))
        latent, selected = rng.sample("FG", rng.randrange(3)), ["E"] * rng.randrange(2)
        hidden = "".join(f"latent {name}\n" for name in latent) + "select E" * len(selected)
        result = cilogic.validate(model(names, arrows, pairs, hidden))
        dag = brute.digraph(names, [*arrows, *((pair, v) for pair in pairs for v in pair)])
        observed = set(names) - {*latent, *selected}
        separable = [
            (a, b)
            for a, b in combinations(sorted(observed), 2)
            if nx.find_minimal_d_separator(dag, a, b, included={*selected}, restricted={*observed, *selected} - {a, b})
            is not None
        ]
        assert [test.pair for test in result.tests] == separable
        assert all(
            {*t.given} <= observed and nx.is_d_separator(dag, *t.pair, {*t.given, *selected}) for t in result.tests
        )
        joined = {frozenset(edge) for edge in arrows + pairs if set(edge) <= observed}
        assert result.inseparable == len(list(combinations(observed, 2))) - len(joined) - len(separable)
        assert result.rejected is None
