"""Remembers each variable's score with each set of parents, and what it would add or drop next."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data.scores.base import Score
from cilogic.data.scores.kernels.own_rows import toggles
from cilogic.numeric.covariance import Floats
from cilogic.numeric.kernels import compiled, hot

Array = Any
TIE = 1e-6
"""Costs this close differ by rounding."""
DROP, START, COUNT = 0, 1, 2
WANTS, ENTRIES = 0, 1


class Memo(NamedTuple):
    """A table of fixed size, by Zobrist hash. A new entry replaces whatever has its slot."""

    score: Any
    prices: Floats
    sizes: Floats
    capacity: float
    most_parents: int
    codes: NDArray[np.int64]
    """A random key for each variable as a parent, and one as a child."""
    keys: NDArray[np.int64]
    costs: Floats
    moves: NDArray[np.int64]
    """Three numbers for each entry: the best parent to drop or −1, and where its list lies in `wanted`."""
    wanted: NDArray[np.int32]
    """A ring of lists, each of the variables that would improve an entry, the best first."""
    written: NDArray[np.int64]
    scratch: Floats


def memo_of(score: Score, prices: Floats, most_parents: int, rng: np.random.Generator) -> Memo:
    size = len(prices)
    slots = 1 << min(21, (512 * size).bit_length())
    return Memo(
        score=score if score.kernel_cost is None else score.kernel(most_parents),
        prices=prices,
        sizes=score.sizes,
        capacity=float(score.capacity),
        most_parents=most_parents,
        codes=rng.integers(1, 1 << 62, (2, size)),
        keys=np.zeros(slots, np.int64),
        costs=np.empty(slots),
        moves=np.empty(3 * slots, np.int64),
        wanted=np.empty(16 * slots, np.int32),
        written=np.zeros(2, np.int64),
        scratch=np.empty((2, size)),
    )


@hot
def entry(memo: Any, v: int, parents: Array, key: int) -> int:
    """Return the slot that holds v with these parents, which it is sure to do until the next call."""
    slot = key & (len(memo.keys) - 1)
    if memo.keys[slot] != key or memo.written[WANTS] - memo.moves[3 * slot + START] > len(memo.wanted):
        _fill(memo, v, parents, key, slot)
    return slot


@hot
def wanted_by(memo: Any, slot: int) -> slice:
    """Return where an entry's list lies in `wanted`."""
    start = memo.moves[3 * slot + START] & (len(memo.wanted) - 1)
    return slice(start, start + memo.moves[3 * slot + COUNT])


@compiled
def _fill(memo: Any, v: int, parents: Array, key: int, slot: int) -> None:
    changes, prices, room = memo.scratch[0], memo.scratch[1], memo.capacity - memo.sizes[v]
    usual, sizes, may_grow = memo.prices[v], memo.sizes, len(parents) < memo.most_parents
    for u in parents:
        room -= sizes[u]
    for u in range(len(prices)):
        prices[u] = usual[u] if sizes[u] <= room and may_grow else math.inf
    for u in parents:
        prices[u] = usual[u]
    cost, drop, gain = toggles(memo.score, v, parents, prices, changes), -1, -TIE
    for u in parents:
        if changes[u] < gain - TIE or (changes[u] < gain + TIE and drop > u):
            drop, gain = u, changes[u]
        cost, changes[u] = cost + prices[u], math.inf
    wanted, written = memo.wanted, memo.written
    if written[WANTS] % len(wanted) + len(changes) > len(wanted):
        written[WANTS] += len(wanted) - written[WANTS] % len(wanted)
    start, count = written[WANTS] % len(wanted), 0
    for u in range(len(changes)):
        if changes[u] < -TIE:
            place = start + count
            while place > start and changes[wanted[place - 1]] > changes[u] + TIE:
                wanted[place] = wanted[place - 1]
                place -= 1
            wanted[place] = u
            count += 1
    memo.keys[slot], memo.costs[slot] = key, cost
    moves = memo.moves
    moves[3 * slot + DROP], moves[3 * slot + START], moves[3 * slot + COUNT] = drop, written[WANTS], count
    written[WANTS] += count
    written[ENTRIES] += 1
