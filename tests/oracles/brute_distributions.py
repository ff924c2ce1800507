"""The facts of a table or of equations, worked out from the model's text alone."""

import math
import re
import shlex
from collections import Counter
from fractions import Fraction

from oracles import brute


def independencies(text):
    lines = [line for line in text.splitlines() if line and not line.startswith(("#", "variables ", "graph "))]
    if not lines[0].startswith("table ") and "normal(" not in text:
        lines = table_of_equations(lines)
    variables, holds = table_twin(lines) if lines[0].startswith("table ") else gaussian_twin(lines)
    return {(pair, c) for pair, c in brute.statements(variables) if holds(*sorted(pair), sorted(c))}


def table_of_equations(lines):
    """Python itself runs the discrete equations, once for each way that their draws can fall."""
    rows = [({}, Fraction(1))]
    for line in lines:
        name, body = line.split(" = ")
        code = compile(re.sub(r"(\d+)/(\d+)", r"Fraction(\1, \2)", body), name, "eval")
        rows = [(row | {name: value}, chance * share) for row, chance in rows for value, share in runs(code, row)]
    cells = [" ".join([*(str(value).replace(" ", "") for value in row.values()), str(chance)]) for row, chance in rows]
    return [f"table {', '.join(rows[0][0])}", *cells]


def runs(code, row):
    waiting = [((), Fraction(1))]
    while waiting:
        drawn, chance = waiting.pop()
        replay, laws = list(drawn), []

        def choice(law, replay=replay, laws=laws):
            if replay:
                return replay.pop(0)
            laws.append(law if isinstance(law, dict) else dict.fromkeys(law, Fraction(1, len(law))))
            return next(iter(law))

        noises = {"choice": choice, "bernoulli": lambda p, choice=choice: choice({0: 1 - p, 1: p})}
        value = eval(code, {"Fraction": Fraction, **noises, **row})
        if laws:
            waiting += [((*drawn, draw), chance * share) for draw, share in laws[0].items() if share]
        else:
            yield value, chance


def table_twin(lines):
    variables = [name.rstrip(",") for name in shlex.split(lines[0])[1:]]
    chances = [Fraction(line.split()[-1]) for line in lines[1:]]
    assert sum(chances) == 1
    scale = math.lcm(*(chance.denominator for chance in chances))
    rows = [
        (dict(zip(variables, line.split()[:-1], strict=True)), int(chance * scale))
        for line, chance in zip(lines[1:], chances, strict=True)
    ]

    def holds(i, j, c):
        strata = {}
        for row, weight in rows:
            strata.setdefault(tuple(row[v] for v in c), Counter())[row[i], row[j]] += weight
        return all(map(has_rank_one, strata.values()))

    return variables, holds


def has_rank_one(cells):
    left, right, total = Counter(), Counter(), cells.total()
    for (a, b), weight in cells.items():
        left[a] += weight
        right[b] += weight
    return all(cells[a, b] * total == left[a] * right[b] for a in left for b in right)


def gaussian_twin(lines):
    """Each variable is a vector over the noises, and conditioning is Gram-Schmidt."""
    vectors, variances = {}, []
    for at, line in enumerate(lines):
        name, body = line.split(" = ")
        noise = re.search(r"normal\((?:variance=(\d+))?\)", body)
        variances.append(int(noise[1] or 1) if noise else 0)
        vector = [Fraction(v == at) for v in range(len(lines))]
        for sign, weight, parent in re.findall(r"(-?) ?(?:(\d+)\*)?(\w+)", body.split("normal")[0]):
            vector = [a + int(sign + (weight or "1")) * b for a, b in zip(vector, vectors[parent], strict=True)]
        vectors[name] = vector

    def dot(u, v):
        return sum(a * b * variance for a, b, variance in zip(u, v, variances, strict=True))

    def holds(i, j, c):
        rest = [vectors[v] for v in (i, j, *c)]
        while len(rest) > 2:
            if norm := dot(last := rest.pop(), last):
                shares = [dot(u, last) / norm for u in rest]
                rest = [[a - s * b for a, b in zip(u, last, strict=True)] for u, s in zip(rest, shares, strict=True)]
        return dot(*rest) == 0

    return list(vectors), holds
