"""The 18,478 structures of four discrete variables (Šimeček, 2006), and implications to hold to them."""

import random
from itertools import combinations

import numpy as np

NAMES = "ABCD"
STATEMENTS = [
    (x, y, given)
    for x, y in combinations(NAMES, 2)
    for u, v in [sorted(set(NAMES) - {x, y})]
    for given in ((), (u,), (v,), (u, v))
]


def read(folder):
    """Return a row for each structure, which marks its independencies."""
    return np.array(
        [[mark == "0" for mark in line] for line in (folder / "structures" / "discrete-4.txt").read_text().split()]
    )


def line(place):
    x, y, given = STATEMENTS[place]
    return f"{x} _||_ {y} | {', '.join(given)}"


def semigraphoid_closure(places):
    def place(x, y, given):
        return STATEMENTS.index((*sorted((x, y)), tuple(sorted(given))))

    held = set(places)
    for x, y, given in (STATEMENTS[at] for at in places):
        for i, j in ((x, y), (y, x)):
            for k in set(NAMES) - {i, j, *given}:
                if place(i, k, (*given, j)) in held:
                    held |= {place(i, k, given), place(i, j, (*given, k))}
    return held if held == set(places) else semigraphoid_closure(sorted(held))


def implications(structures, count, seed=0):
    """Yield premises, a claim and the catalogue's verdict. Every other one follows, but not by the semigraphoid axioms."""
    rng = random.Random(seed)
    while count:
        premises = rng.sample(range(24), rng.randint(3, 5) if count % 2 else rng.randint(1, 7))
        follows = structures[structures[:, premises].all(axis=1)].all(axis=0)
        beyond = sorted(set(np.flatnonzero(follows).tolist()) - semigraphoid_closure(premises))
        if claims := beyond if count % 2 else sorted(set(range(24)) - set(premises)):
            claim, count = rng.choice(claims), count - 1
            yield "; ".join(map(line, premises)), line(claim), bool(follows[claim])


def ring(size):
    """Return Studený's cyclic rule on so many variables."""
    pairs = [(f"B{v}", f"B{v % (size - 1) + 1}") for v in range(1, size)]
    return "; ".join(f"A _||_ {b} | {following}" for b, following in pairs), "A _||_ B2 | B1"
