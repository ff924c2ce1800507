"""Random changes near one variable, of kinds that no descent makes since their first step gains nothing."""

from collections.abc import Callable
from itertools import combinations
from random import Random
from typing import Any

from cilogic.discovery.latent.kernels.mixed import BOTH, INTO, NONE, OUT, mirrored

Step = tuple[int, int, int]
"""Two variables, and the kind of edge that they get, as the first sees it."""
KINDS = (INTO, OUT, BOTH, INTO | BOTH, OUT | BOTH)
MOST_CHILDREN, MOST_CHANGES = 5, 24
"""A kick must stay local. A hidden cause of five variables already changes ten pairs."""


def kick(graph: Any, v: int, rng: Random) -> list[Step]:
    """Return changes at one of v's edges, or none if it has none."""
    near = _around(graph, v)
    return rng.choice(_KICKS)(graph, v, rng.choice(near), rng)[:MOST_CHANGES] if near else []


def _around(graph: Any, v: int) -> list[int]:
    return sorted(map(int, graph.around[v][: graph.degrees[v]]))


def _other_kind(graph: Any, v: int, u: int, rng: Random) -> Step:
    return v, u, rng.choice([kind for kind in KINDS if kind != graph.kinds[v][u]])


def _share_heads(graph: Any, v: int, u: int, rng: Random) -> list[Step]:
    """Reverse or change the edge, and give each end the other's parents and siblings, so that little fit is lost."""
    kinds, old = graph.kinds, int(graph.kinds[v][u])
    steps = [(v, u, mirrored(old)) if old in (INTO, OUT) and rng.random() < 0.5 else _other_kind(graph, v, u, rng)]
    for a, b in ((v, u), (u, v)):
        steps += [
            (b, w, int(kinds[a][w])) for w in _around(graph, a) if w != b and kinds[a][w] != OUT and not kinds[b][w]
        ]
    return steps


def _shake(graph: Any, v: int, u: int, rng: Random) -> list[Step]:
    others = [w for w in _around(graph, v) if w != u and rng.random() < 0.5]
    return [_other_kind(graph, v, u, rng), *((v, w, rng.choice(KINDS)) for w in others)]


def _bypass(graph: Any, v: int, u: int, rng: Random) -> list[Step]:
    """Join v to a neighbour of u, in place of u or as well."""
    w = rng.choice(_around(graph, u))
    return (
        [_other_kind(graph, v, u, rng)] if w == v else [(v, w, rng.choice(KINDS)), (v, u, rng.choice((NONE, *KINDS)))]
    )


def _hide_cause(graph: Any, v: int, u: int, rng: Random) -> list[Step]:
    """Give a few variables a hidden common cause, in place of the arrows among them or as well."""
    kinds, kept = graph.kinds, rng.choice((NONE, INTO | OUT))
    others = [w for w in _around(graph, v) if w != u and (kinds[u][w] or kinds[v][w] & BOTH) and rng.random() < 0.7]
    children = [v, u, *rng.sample(others, min(len(others), MOST_CHILDREN - 2))]
    return [(a, b, int(kinds[a][b]) & kept | BOTH) for a, b in combinations(children, 2)]


_KICKS: tuple[Callable[[Any, int, int, Random], list[Step]], ...] = (
    *[_hide_cause] * 4,
    *[_share_heads] * 2,
    _shake,
    _bypass,
)
