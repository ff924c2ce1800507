import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from math import prod

import numpy as np
import pytest

import cilogic
from conftest import ROOT, refusal
from oracles import brute
from runaway import RUNAWAY

EXAMPLES = ROOT / "examples"
SECOND_HALF = "13| 13|2 23| 23|1 23|14"


def independencies(source):
    found = (fact for fact in cilogic.facts(source).facts if fact.independent)
    return {brute.key(*(name[1:] for name in fact.pair), (name[1:] for name in fact.given)) for fact in found}


def arrows(model):
    names = model.content.names
    return " ".join(sorted(names[a][1:] + names[b][1:] for a, b in model.dag.arrows))


def table_twin(table, n):
    """The definition, in every cell of the full product."""

    def chance(outcome, variables):
        return sum(p for other, p in table.items() if all(other[int(v) - 1] == outcome[int(v) - 1] for v in variables))

    cells = list(product(*map(set, zip(*table, strict=True))))
    return {
        (pair, c)
        for pair, c in brute.statements(brute.names(n))
        if all(chance(o, pair | c) * chance(o, c) == prod(chance(o, c | {v}) for v in pair) for o in cells)
    }


def projection_twin(loadings):
    """Each variable is a vector of standard noises. Independence is orthogonality, once the condition is projected out."""

    def orthogonal(pair, given):
        vectors = dict(loadings)
        for v in given:
            if (axis := vectors[v]).any():
                vectors = {name: u - axis * (u @ axis) / (axis @ axis) for name, u in vectors.items()}
        return vectors[min(pair)] @ vectors[max(pair)] == 0

    return {claim for claim in brute.statements(tuple(loadings)) if orthogonal(*claim)}


@pytest.mark.parametrize("seed", range(40))
def test_linear_models_against_projections(seed):
    rng, lines, loadings = random.Random(seed), [], {}
    for at, v in enumerate(rng.sample(brute.names(5), 5)):
        weights = {u: Fraction(rng.choice(["0", "0", "1", "-1", "1/2", "3"])) for u in loadings}
        spread = rng.choice([0, 1, 1, 2])
        noise = np.array([Fraction(spread * (place == at)) for place in range(5)])
        loadings[v] = noise + sum(weight * loadings[u] for u, weight in weights.items())
        lines.append(f"X{v} = normal(variance={spread**2})" + "".join(f" + {w}*X{u}" for u, w in weights.items()))
    model = cilogic.parse("\n".join(lines))
    assert independencies(model) == projection_twin(loadings)
    assert model.content.covariance == tuple(tuple(loadings[a] @ loadings[b] for b in "12345") for a in "12345")


@pytest.mark.parametrize("seed", range(30))
def test_sparse_tables_against_the_definition(seed):
    rng = random.Random(seed)
    outcomes = rng.sample(list(product(range(2), range(3), range(2), range(2))), rng.randint(1, 8))
    weights = {outcome: rng.choice([1, 1, 1, 10**20]) for outcome in outcomes}
    table = {outcome: Fraction(weight, sum(weights.values())) for outcome, weight in weights.items()}
    rows = [f"{' '.join(map(str, outcome))} {p}" for outcome, p in table.items()]
    assert independencies(cilogic.parse("\n".join(["table X1, X2, X3, X4", *rows]))) == table_twin(table, 4)


@pytest.mark.parametrize(
    ("text", "twin"),
    [
        ("X1 ^ {c}", lambda a, b, c, d: a ^ c),
        ("X2 or {c} or {c}", lambda a, b, c, d: b or c or d),
        ("{c} and X2 and not {c}", lambda a, b, c, d: c and b and not d),
        ("X1 / X2 if X2 else {c} - {c}", lambda a, b, c, d: Fraction(a, b) if b else c - d),
        ("-X2 ** 2 // 3 if {c} else (X2 + {c}) % 2", lambda a, b, c, d: -(b**2) // 3 if c else (b + d) % 2),
        ("X1 <= {c} + {c} < X2", lambda a, b, c, d: a <= c + d < b),
        ("((X1, {c}), (X2, 7))[{c}]", lambda a, b, c, d: ((a, c), (b, 7))[d]),
        ("X2 in (X1, 2 * {c})", lambda a, b, c, d: b in (a, 2 * c)),
        ("bernoulli(X1 * 0.1)", lambda a, b, c, d: a * c),
        ("choice({{'#': 0.1, 'b': 0.9, 'never': 0}})", lambda a, b, c, d: "#" if c else "b"),
    ],
)
def test_expressions_against_every_toss(text, twin):
    first = "X1 = bernoulli(1/3)\nX2 = choice([0, 1, 2, 2])\nX3 = "
    found = cilogic.parse(first + text.format(c="bernoulli(0.1)")).content
    coin, expected = [1] + [0] * 9, Counter()
    for a, b, c, d in product([0, 0, 1], [0, 1, 2, 2], coin, coin):
        expected[a, b, twin(a, b, c, d)] += Fraction(1, 1200)
    assert found.values[2] == tuple(sorted({outcome[2] for outcome in expected}))
    for order in permutations(range(3)):
        coded = {tuple(found.values[v].index(outcome[v]) for v in order): p for outcome, p in expected.items()}
        assert found.marginal(order) == coded


@pytest.mark.parametrize(
    ("name", "graph", "facts", "dags", "classes"),
    [
        ("example1", "12 23 43", "+ 13|", 2, 1),
        ("sem1", "13 14 23 24", "12| 12|34 34|12", 1, 1),
        ("sem1-extra-edge", "13 14 23 24 34", "12| 12|34", 2, 1),
        ("example2-first", "12 14 23 34", "13|2 24|13 12|4", 2, 1),
        ("example2-second", "12 14 24 34", SECOND_HALF, 2, 1),
        ("xor", "13 23", "12| 13| 23|", 1, 1),
        ("triangle", "12 13 23", "13|", 1, 1),
        ("diamond", "12 13 24 34", "14| 14|23 23|1", 0, 0),
        ("hexagon", "12 14 23 36 45 56", "+ 16|", None, 1),
        ("sem2-corrected", "12 14 24 34", SECOND_HALF, 2, 1),
        ("sem2-printed", "12 14 24 34", SECOND_HALF + " 12|34 13|24 14|2 14|23", None, None),
    ],
)
def test_the_worked_examples(name, graph, facts, dags, classes):
    model = cilogic.load(EXAMPLES / f"{name}.ci")
    variables, expected = brute.names(len(model.variables)), brute.short(facts.removeprefix("+"))
    if facts.startswith("+"):
        expected |= brute.separations(variables, frozenset(map(tuple, graph.split())))
    assert (arrows(model), independencies(model)) == (graph, expected)
    fitting, counted = brute.fitting(variables, expected), cilogic.count(model)
    assert counted.dags == (len(fitting) if dags is None else dags)
    assert counted.classes == (len(set(map(brute.class_of, fitting))) if classes is None else classes)


@pytest.mark.parametrize(
    "text",
    [
        "X1 = normal()\nX2 = {}*X1 + normal()",
        "X1 = bernoulli(0.5)\nX2 = bernoulli(0.5 + {}*X1)",
    ],
)
def test_a_tiny_dependence_is_a_dependence(text):
    assert independencies(cilogic.parse(text.format("1e-30"))) == set()
    assert independencies(cilogic.parse(text.format("(0.1 + 0.2 - 0.3)"))) == brute.short("12|")


def test_a_table_as_people_type_it():
    rows = 'no,\t2.0, 0.25\n\n,,\n"not sure" | -1 | 1 / 2  # most\nyes\t2\t25%\nnever 9 0'
    model = cilogic.parse(f"table X2, X1\n{rows}")
    assert (model.variables, model.graph) == (("X2", "X1"), None)
    assert model.content.values == ((-1, 2), ("no", "not sure", "yes"))
    assert model.content.marginal([0, 1]) == {(1, 0): 0.25, (0, 1): 0.5, (1, 2): 0.25}


@pytest.mark.parametrize("text", ["table X1 X2\n0 0 1", "X1 = normal()\nX2 = X1"])
def test_graph_lines_give_the_true_graph(text):
    assert arrows(cilogic.parse(text + "\ngraph X2 -> X1")) == "21"


def test_a_hundred_sparse_variables():
    rng = random.Random(1)
    parents = {v: rng.sample(range(max(0, v - 8), v), min(v, rng.choice([0, 1, 1, 2]))) for v in range(100)}
    lines = [
        f"X{v} = normal()" + "".join(f" + 0.{rng.randint(101, 999)}*X{u}" for u in us) for v, us in parents.items()
    ]
    learned = cilogic.learn(cilogic.parse("\n".join(lines))).to_dict()
    assert brute.edges_of(learned["skeleton"]) == brute.edges_of(
        (f"X{u}", f"X{v}") for v in parents for u in parents[v]
    )


def test_a_sum_of_many_coins_has_few_outcomes():
    assert cilogic.parse("X = " + " + ".join(["bernoulli(1/2)"] * 60)).content.levels == (61,)


def test_gaussian_samples_have_the_moments():
    model = cilogic.parse("Y = normal(mean=3, variance=4)\nX = 1 - Y/2 + 3*normal()")
    frame = cilogic.sample(model, 100_000, seed=1)
    assert list(frame.columns) == ["Y", "X"]
    assert np.allclose(frame.mean(), [3, -0.5], atol=0.05)
    assert np.allclose(frame.cov(), [[4, -2], [-2, 10]], rtol=0.05)
    assert frame.equals(cilogic.sample(model, 100_000, seed=1))


def test_discrete_samples_have_the_frequencies():
    frame = cilogic.sample(cilogic.parse("Y = choice({5: 0.2, 0.5: 0.8})\nX = (-Y, bernoulli(1/2))"), 50_000, seed=1)
    expected = {(5, 0): 0.1, (5, 1): 0.1, (0.5, 2): 0.4, (0.5, 3): 0.4}
    assert frame.value_counts(normalize=True).to_dict() == pytest.approx(expected, abs=0.01)
    with pytest.raises(cilogic.InputError, match="no distribution"):
        cilogic.sample(EXAMPLES / "ambiguous.ci", 10, seed=1)


def test_toy_models_load_no_heavy_package():
    learning = "".join(f"cilogic.learn({str(EXAMPLES / name)!r}); " for name in ("sem1.ci", "xor.ci"))
    code = f"import sys, cilogic; {learning}print({{'pandas', 'numba', 'scipy'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X = choice({0: 0.33, 1: 0.66})", "sum to 99/100, not 1"),
        ("X = bernoulli(1.5)", "the probability 3/2"),
        ("Y = X\nX = normal()", "model.ci:1: 'X' is used before its equation on line 2"),
        ("X = X + normal()", "its own equation"),
        ("Rain = normal()\nY = rain", "Did you mean 'Rain'?"),
        ("X = normal()\nX = normal()", "already has an equation"),
        ("X = normal()\nY = X*X + normal()", "model.ci:2: 'X*X' is not linear"),
        ("X = normal()\nY = bernoulli(1/2)", "model.ci:2: the model mixes Gaussian"),
        ("X = normal(0, 2)", "variance=2"),
        ("X = normal(variance=-1)", "negative"),
        ("X = normal()/0", "divides by zero"),
        ("X = 1/bernoulli(1/2)", "divides by zero"),
        ("X = choice([1, 2]) ^ 2", "write `**`"),
        ("X = (0, 1)[2]", "entry 2 of (0, 1)"),
        ("X = (0, 1) * 9", "needs a number"),
        ("X = 2X", "cannot read"),
        ("X = 1 << 2", "not part of the language"),
        ("X ~ normal()", "is not an equation"),
        ("X = 1\nY = 1\nX _||_ Y", "model.ci:3: 'X _||_ Y' cannot go with a distribution"),
        ("X = 1\nmarkov", "cannot go with a distribution"),
        ("table X\n0 1\notherwise dependent", "cannot go with a distribution"),
        ("X = 1\ngraph X -> Y", "'Y' has no equation"),
        ("table X\n0 1\nY = X", "Keep one of them"),
        ("table X", "no rows"),
        ("table X\n0 0.5\n1 0.4", "model.ci:1: the probabilities sum to 9/10"),
        ("table X\n0 0.5\n0.0 0.5", "model.ci:3: the row '0.0 0.5' repeats the outcome of line 2"),
        ("table X, Y\n0 1", "2 entries, not 3"),
        ("table X\n0 -1", "not a probability"),
        ("table X\n0 1/0", "divides by zero"),
    ],
)
def test_bad_distributions_get_their_place_and_fix(write, text, message):
    assert message in refusal("facts", write(text))


@pytest.mark.parametrize(("text", "limit"), RUNAWAY, ids=lambda text: text[:30])
def test_runaway_input_is_refused_by_its_limit(text, limit):
    with pytest.raises(cilogic.InputError, match=limit):
        cilogic.parse(text)
