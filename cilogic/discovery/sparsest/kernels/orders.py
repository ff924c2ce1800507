"""A local search over orders of the variables, in which each takes its parents from those before it.

It moves one variable at a time to its best place, as BOSS does (Andrews and others, 2023), and starts each choice of
parents from the last, as FLOP does (Wienöbst, Henckel and Weichwald, 2025). A move touches only the variables that mind
it: those that have the mover as a parent, or want it. Then come random kicks, each kept if it ends no worse.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.discovery.sparsest.kernels.memo import DROP, ENTRIES, TIE, Memo, entry, wanted_by
from cilogic.numeric.covariance import Floats
from cilogic.numeric.kernels import compiled, hot

Array = Any
Whole = NDArray[np.int64]
Marks = NDArray[np.bool_]
SETTLED, HEAD, TAIL, CHANGED, KICKS = range(5)
MOST_STEPS = 1000
"""In one call, so that the clock is heard even while every family is remembered."""
MOST_TOGGLES = 1000
"""Rounding could make a variable add and drop one parent for ever."""


class State(NamedTuple):
    """Row v of the families is the variable's own, row p + v is what it had before the kick, and two more are trials."""

    memo: Memo
    order: Whole
    places: Whole
    """Twice each variable's position, so that one on trial can stand between two others."""
    parents: Whole
    sizes: Whole
    keys: Whole
    costs: Floats
    minds: Marks
    """Whether v has or wants u, at [v, u]. The last row is for a trial."""
    queue: Whole
    queued: Marks
    changed: Whole
    has_changed: Marks
    old_order: Whole
    tucked: Marks
    counts: Whole
    change: Floats
    """What the score has risen by since the kick."""
    reach: float
    """A variable is tried no farther once its move has cost this much."""


def state_of(memo: Memo, order: list[int], reach: float) -> State:
    size, rows = len(order), 2 * len(order) + 2
    return State(
        memo=memo,
        order=np.array(order),
        places=2 * np.argsort(order),
        parents=np.zeros((rows, memo.most_parents + 1), np.int64),
        sizes=np.zeros(rows, np.int64),
        keys=np.resize(memo.codes[1], rows),
        costs=np.zeros(rows),
        minds=np.zeros((size + 1, size), np.bool_),
        queue=np.zeros(size, np.int64),
        queued=np.zeros(size, np.bool_),
        changed=np.zeros(size, np.int64),
        has_changed=np.zeros(size, np.bool_),
        old_order=np.zeros(size, np.int64),
        tucked=np.zeros(size, np.bool_),
        counts=np.zeros(KICKS + 1, np.int64),
        change=np.array([-np.inf]),
        reach=reach,
    )


def best_arrows(state: State) -> list[tuple[int, int]]:
    """Return the best DAG so far, even in the middle of a kick."""
    size = len(state.order)
    rows = np.arange(size) + size * (state.has_changed & (state.change[0] > 0))
    return [(u, v) for v, row in enumerate(rows) for u in state.parents[row][: state.sizes[row]].tolist()]


def advance(state: Any, kicks: Array, entries: int) -> bool:
    """Work on until about so many more families have been scored. Return whether all is done."""
    counts, size, goal = state.counts, len(state.order), state.memo.written[ENTRIES] + entries
    for _ in range(MOST_STEPS):
        if state.memo.written[ENTRIES] >= goal:
            break
        if counts[SETTLED] < size:
            v = state.order[counts[SETTLED]]
            _mind(state, v, _settle(state, v, v), state.minds[v])
            counts[SETTLED] += 1
        elif counts[HEAD] < counts[TAIL]:
            v = state.queue[counts[HEAD] % size]
            _reinsert(state, v)
            counts[HEAD], state.queued[v] = counts[HEAD] + 1, False
        elif _keep_or_undo(state) and not counts[KICKS]:
            for v in state.order:
                _enqueue(state, v)
        elif counts[KICKS] == len(kicks):
            return True
        else:
            _kick(state, kicks[counts[KICKS]])
            counts[KICKS] += 1
    return False


@hot
def _copy(state: Any, source: int, target: int) -> None:
    for place in range(state.sizes[source]):
        state.parents[target][place] = state.parents[source][place]
    state.sizes[target], state.keys[target] = state.sizes[source], state.keys[source]
    state.costs[target] = state.costs[source]


@hot
def _remove(state: Any, row: int, place: int) -> None:
    state.keys[row] ^= state.memo.codes[0][state.parents[row][place]]
    state.sizes[row] -= 1
    state.parents[row][place] = state.parents[row][state.sizes[row]]


@hot
def _enqueue(state: Any, v: int) -> None:
    if not state.queued[v]:
        state.queued[v], state.queue[state.counts[TAIL] % len(state.queue)] = True, v
        state.counts[TAIL] += 1


@compiled
def _settle(state: Any, row: int, v: int) -> int:
    """Grow and shrink a row of parents among the variables before v, until no step gains. Return its slot."""
    memo, places, parents, toggled = state.memo, state.places, state.parents[row], 0
    for place in range(state.sizes[row] - 1, -1, -1):
        if places[parents[place]] > places[v]:
            _remove(state, row, place)
    while True:
        slot, toggled = entry(memo, v, parents[: state.sizes[row]], state.keys[row]), toggled + 1
        for u in memo.wanted[wanted_by(memo, slot)]:
            if places[u] < places[v]:
                parents[state.sizes[row]] = u
                state.sizes[row] += 1
                state.keys[row] ^= memo.codes[0][u]
                break
        else:
            if memo.moves[3 * slot + DROP] < 0 or toggled > MOST_TOGGLES:
                state.costs[row] = memo.costs[slot]
                return slot
            place = 0
            while parents[place] != memo.moves[3 * slot + DROP]:
                place += 1
            _remove(state, row, place)


@compiled
def _mind(state: Any, row: int, slot: int, minds: Array) -> None:
    for u in range(len(minds)):
        minds[u] = False
    for u in state.memo.wanted[wanted_by(state.memo, slot)]:
        minds[u] = True
    for u in state.parents[row][: state.sizes[row]]:
        minds[u] = True


@compiled
def _update(state: Any, v: int) -> None:
    """Let v choose its parents again. If they change, it and they may now have better places."""
    size, trial = len(state.order), 2 * len(state.order)
    _copy(state, v, trial)
    slot = _settle(state, trial, v)
    if state.keys[trial] == state.keys[v]:
        return
    if not state.has_changed[v]:
        state.has_changed[v], state.changed[state.counts[CHANGED]] = True, v
        state.counts[CHANGED] += 1
        _copy(state, v, size + v)
    state.change[0] += state.costs[trial] - state.costs[v]
    _enqueue(state, v)
    for row in (v, trial):
        for u in state.parents[row][: state.sizes[row]]:
            _enqueue(state, u)
    _copy(state, trial, v)
    _mind(state, v, slot, state.minds[v])


@compiled
def _move(state: Any, v: int, target: int) -> None:
    order, places, at = state.order, state.places, state.places[v] >> 1
    step = 1 if target > at else -1
    while at != target:
        w = order[at + step]
        order[at], order[at + step], places[w], places[v] = w, v, 2 * at, 2 * (at + step)
        at += step
        if state.minds[w][v]:
            _update(state, w)
        if state.minds[v][w]:
            _update(state, v)


@compiled
def _reinsert(state: Any, v: int) -> None:
    """Try v in each place to either side, and move it to the best."""
    order, places, size = state.order, state.places, len(state.order)
    home, other, own = places[v] >> 1, 2 * size, 2 * size + 1
    best, target = -TIE, home
    for step in (-1, 1):
        _copy(state, v, own)
        minds, change, at = state.minds[v], 0.0, home + step
        while 0 <= at < size and change < state.reach:
            w, places[v] = order[at], 2 * at + step
            if state.minds[w][v]:
                _copy(state, w, other)
                _settle(state, other, w)
                change += state.costs[other] - state.costs[w]
            if minds[w]:
                cost, key = state.costs[own], state.keys[own]
                slot = _settle(state, own, v)
                change += state.costs[own] - cost
                if key != state.keys[own]:
                    minds = state.minds[size]
                    _mind(state, own, slot, minds)
            if change < best:
                best, target = change - TIE, at
            at += step
    places[v] = 2 * home
    _move(state, v, target)


@compiled
def _kick(state: Any, draws: Array) -> None:
    """Swap a variable with one of its parents or with any other, or tuck it before a parent."""
    size = len(state.order)
    b, kind = draws[0] % size, draws[1] % 3
    a = state.parents[b][draws[2] % state.sizes[b]] if state.sizes[b] and kind else draws[2] % size
    first, last = state.places[a] >> 1, state.places[b] >> 1
    if kind == 2 and state.sizes[b]:
        _tuck(state, a, first, last)
    else:
        _move(state, b, first)
        _move(state, a, last)


@compiled
def _tuck(state: Any, a: int, first: int, last: int) -> None:
    """Move the last variable and its ancestors in the stretch to just before a (Lam, Andrews and Ramsey, 2022)."""
    order, tucked = state.order, state.tucked
    tucked[order[last]] = True
    for at in range(last, first, -1):
        if tucked[order[at]]:
            for u in state.parents[order[at]][: state.sizes[order[at]]]:
                tucked[u] = state.places[u] > state.places[a]
    for at in range(first + 1, last + 1):
        v = order[at]
        if tucked[v]:
            tucked[v] = False
            _move(state, v, state.places[a] >> 1)


@compiled
def _keep_or_undo(state: Any) -> bool:
    """End a kick or a sweep, and return whether it gained."""
    size, change = len(state.order), state.change[0]
    for at in range(size):
        v = state.old_order[at] if change > TIE else state.order[at]
        state.order[at], state.old_order[at], state.places[v] = v, v, 2 * at
    for v in state.changed[: state.counts[CHANGED]]:
        state.has_changed[v] = False
        if change > TIE:
            _copy(state, size + v, v)
            _mind(state, v, entry(state.memo, v, state.parents[v][: state.sizes[v]], state.keys[v]), state.minds[v])
    state.counts[CHANGED], state.change[0] = 0, 0.0
    return bool(change < -TIE)
