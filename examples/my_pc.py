"""The PC algorithm, with one bug. docs/guide/algorithm.md finds and mends it."""

from itertools import combinations, permutations


def pc(independent, variables):
    near = {x: [y for y in variables if y != x] for x in variables}
    separator = {}
    for size in range(len(variables) - 1):
        for x, y in combinations(variables, 2):
            for given in combinations([z for z in near[x] if z != y], size):
                if y in near[x] and independent(x, y, given):
                    near[x].remove(y)
                    near[y].remove(x)
                    separator[x, y] = separator[y, x] = given

    arrows = {(x, y) for x in variables for y in near[x]}  # An undirected edge goes both ways.
    for z in variables:
        for x, y in combinations(near[z], 2):
            if y not in near[x] and z not in separator[x, y]:
                arrows -= {(z, x), (z, y)}

    def forced(x, y):  # Meek's three rules for turning x -- y into x -> y.
        into = {v: [u for u in near[v] if (v, u) not in arrows] for v in (x, y)}
        beside = [z for z in into[y] if (x, z) in arrows and (z, x) in arrows]
        return (
            any(z not in near[y] for z in into[x])
            or any((x, z) in arrows and (z, x) not in arrows for z in into[y])
            or any(w not in near[z] for z, w in combinations(beside, 2))
        )

    for _ in range(len(arrows)):
        for x, y in permutations(variables, 2):
            if (x, y) in arrows and (y, x) in arrows and forced(x, y):
                arrows.remove((y, x))
    return arrows
