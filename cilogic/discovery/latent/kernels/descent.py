"""Improves a mixed graph one pair at a time, and remembers each district's misfit."""

import math
from typing import Any, NamedTuple

import numpy as np

from cilogic.discovery.latent.kernels.mixed import (
    BOTH,
    INTO,
    NONE,
    OUT,
    Mixed,
    heads_at,
    is_queued,
    mirrored,
    mixed_of,
    set_kind,
    spread,
)
from cilogic.discovery.latent.kernels.ricf import FINISHED, WORK, Fit, district_misfit
from cilogic.numeric.kernels import compiled

Array = Any
MOST_STEPS, MOST_WORK = 1024, 200_000_000
"""One call makes at most so many changes, and stops soon after so many multiplications."""
TIE = 0.05
"""A few times the tolerance of a fit, so that no change is made for what is only its error."""
UNCHECKED = -1.0
DROPS, TURNS, ALL = 0, 1, 2


class State(NamedTuple):
    graph: Mixed
    fit: Fit
    prices: Array
    """Of an arrow at [0][v][u], of a two-headed edge at [1][v][u], and of its joining two districts at [2][v][u]."""
    allowed: Array
    """For each pair, the bit `1 << kind` of each kind that it may have."""
    most_heads: int
    keys: Array
    """A table of fixed size. A fit that was given up has its key negated."""
    misfits: Array
    """Of each district, with the price of joining it."""
    steps: Array
    """The changes to make, as rows (v, u, kind). Afterwards, those that undo what was done, if taken backwards."""
    made: Array
    waiting: Array
    near: Array


def state_of(fit: Fit, prices: Array, allowed: Array, most_heads: int, rng: np.random.Generator) -> State:
    """Return the state of the graph with no edges."""
    size = len(allowed)
    slots = 1 << min(22, (32 * size * min(size, 12) ** 2).bit_length())
    return State(
        graph=mixed_of(size, rng),
        fit=fit,
        prices=prices,
        allowed=allowed,
        most_heads=most_heads,
        keys=np.zeros(slots, np.int64),
        misfits=np.zeros(slots),
        steps=np.zeros((MOST_STEPS, 3), np.int64),
        made=np.zeros(1, np.int64),
        waiting=np.zeros(size, np.int64),
        near=np.zeros(size, np.int64),
    )


def settle(state: Any, count: int, reach: float) -> float:
    """Make those of the first `count` steps that are legal, improve the graph around them, and return the change.

    It drops edges. If it has then lost less than `reach`, it turns them too, and if it has then gained, it adds them
    too. The first step stands until the last of these. With `UNCHECKED`, the steps are made as they are, and that is all.
    """
    steps, made, change, until = state.steps, state.made, 0.0, state.fit.report[WORK] + MOST_WORK
    made[0] = 0
    for step in range(count):
        v, u, kind = steps[step][0], steps[step][1], steps[step][2]
        more = 0.0 if reach == UNCHECKED else _change(state, v, u, kind, math.inf)
        if more < math.inf:
            _make(state, v, u, kind)
            change += more
    if reach == UNCHECKED:
        return change
    for level in range(ALL + 1):
        if (level == TURNS and change > reach) or (level == ALL and change > -TIE):
            break
        for step in range(made[0]):
            state.waiting[steps[step][0]] = state.waiting[steps[step][1]] = 1
        end = 0
        while end < 2 * made[0] and made[0] < MOST_STEPS:
            v = steps[end // 2][end % 2]
            end += 1
            if state.waiting[v]:
                state.waiting[v] = 0
                change += _improve(state, v, level, until)
    return change


@compiled
def _make(state: Any, v: int, u: int, kind: int) -> None:
    step = state.steps[state.made[0]]
    step[0], step[1], step[2] = v, u, state.graph.kinds[v][u]
    state.made[0] += 1
    state.waiting[v] = state.waiting[u] = 1
    set_kind(state.graph, v, u, kind)


@compiled
def _improve(state: Any, v: int, level: int, until: int) -> float:
    """Make the best change at v, if one gains. A new edge goes to a neighbour's neighbour."""
    count, first = spread(state.graph, v, INTO | OUT | BOTH, 2 if level == ALL else 1), state.steps[0]
    for place in range(count):
        state.near[place] = state.graph.queue[place]
    best, best_u, best_kind = 0.0, v, NONE
    for place in range(1, count):
        u = state.near[place]
        is_kept = level < ALL and min(u, v) == min(first[0], first[1]) and max(u, v) == max(first[0], first[1])
        if is_kept or state.fit.report[WORK] > until:
            continue
        for kind in range(NONE + 1 if level == DROPS else (OUT | BOTH) + 1):
            change = _change(state, v, u, kind, best - TIE)
            if change < math.inf:
                best, best_u, best_kind = change, u, kind
    if best_u != v:
        _make(state, v, best_u, best_kind)
    return best


@compiled
def _change(state: Any, v: int, u: int, kind: int, bound: float) -> float:
    """Return what giving a pair this kind of edge would change, or infinity if that is illegal or not below `bound`."""
    graph, old = state.graph, int(state.graph.kinds[v][u])
    if kind == old or not state.allowed[v][u] >> kind & 1:
        return math.inf
    # The second district is the one that may be given up early, so it should be the one that changes.
    if (kind | old) & INTO:
        v, u, kind, old = u, v, mirrored(kind), mirrored(old)
    before = _cost(state, v, u, math.inf)
    set_kind(graph, v, u, kind)
    change = _cost(state, v, u, before + bound) - before
    if not change < bound or _is_illegal(state, v, u, kind & ~old) or _is_illegal(state, u, v, mirrored(kind & ~old)):
        change = math.inf
    set_kind(graph, v, u, old)
    return change


@compiled
def _is_illegal(state: Any, v: int, u: int, new: int) -> bool:
    """Whether what is `new` of the edge from u gives v too many heads, or closes a cycle."""
    if new & (INTO | BOTH) and heads_at(state.graph, v) > state.most_heads:
        return True
    return new & INTO > 0 and is_queued(state.graph, u, spread(state.graph, v, OUT, len(state.near)))


@compiled
def _cost(state: Any, v: int, u: int, goal: float) -> float:
    """Return the price of a pair's edge and the misfit of its districts, or any amount above `goal` if it is."""
    graph, kind = state.graph, state.graph.kinds[v][u]
    cost = (state.prices[0][v][u] if kind & (INTO | OUT) else 0.0) + (state.prices[1][v][u] if kind & BOTH else 0.0)
    state.fit.report[WORK] += 100 + 10 * (graph.degrees[v] + graph.degrees[u])
    for start in (v, u):
        count = spread(graph, start, BOTH, len(state.near))
        if count > len(state.fit.widths):
            return math.inf
        is_last, key = is_queued(graph, u, count), 0
        for i in range(count):
            key ^= graph.keys[graph.queue[i]]
        slot, left = key & (len(state.keys) - 1), goal - cost if is_last else math.inf
        if state.keys[slot] != key and not (state.keys[slot] == -key and state.misfits[slot] > left):
            if not _load(graph, state.fit, count):
                return math.inf
            joining = _joining(state, count)
            state.misfits[slot] = joining + district_misfit(state.fit, count, left - joining)
            state.keys[slot] = key if state.fit.report[FINISHED] else -key
        cost += state.misfits[slot]
        if is_last:
            break
    return float(cost)


@compiled
def _joining(state: Any, count: int) -> float:
    """Return the price of joining the loaded district: that of its dearest spanning tree, by Prim's algorithm.

    So an edge between two districts adds its own pair's price, and no edge makes a district cheaper.
    """
    members, joined, total = state.graph.queue, 1, 0.0
    for _ in range(count - 1):
        dearest, newest = 0.0, 0
        for i in range(count):
            outside = state.fit.siblings[i] & ~joined if joined >> i & 1 else 0
            for j in range(count):
                if outside >> j & 1 and state.prices[2][members[i]][members[j]] >= dearest:
                    dearest, newest = state.prices[2][members[i]][members[j]], j
        joined, total = joined | 1 << newest, total + dearest
    return total


@compiled
def _load(graph: Any, fit: Any, count: int) -> bool:
    """Write out the district in `queue`. Return whether there is room for it, and rows enough."""
    spanned = count
    for i in range(count):
        v, width, siblings = graph.queue[i], 0, 0
        for place in range(graph.degrees[v]):
            u = graph.around[v][place]
            if graph.kinds[v][u] & INTO:
                if width + 1 == len(fit.terms[i]):
                    return False
                fit.terms[i][width] = u
                width += 1
        for j in range(count):
            siblings |= (1 if graph.kinds[v][graph.queue[j]] & BOTH else 0) << j
        fit.terms[i][width], fit.widths[i], fit.siblings[i] = v, width, siblings
        spanned += width
    return bool(count == 1 or 2 * spanned <= fit.rows)
