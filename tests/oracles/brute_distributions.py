"""The facts of a table or of linear equations, worked out from the model's text alone."""

import math
import re
import shlex
from collections import Counter
from fractions import Fraction

from oracles import brute


def independencies(text):
    lines = [line for line in text.splitlines() if line and not line.startswith(("#", "variables ", "graph "))]
    variables, holds = table_twin(lines) if lines[0].startswith("table ") else gaussian_twin(lines)
    return {(pair, c) for pair, c in brute.statements(variables) if holds(*sorted(pair), sorted(c))}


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
