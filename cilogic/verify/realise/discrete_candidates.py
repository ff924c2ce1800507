"""Small discrete distributions, screened in bulk in whole numbers. Each batch is seeded by its number."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import Statement, mask_of, statement
from cilogic.verify.realise.target import MarkovDag, Target, statements_on

Weights = dict[tuple[int, ...], int]
Array = NDArray[Any]

_SPACES = ((2, 1), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (2, 5), (5, 2))
"""Vector spaces, as the size of the field and the dimension. Each has at most 64 points, to fit in one word."""
_MOST_COINS = 6
"""Their 64 outcomes fit in one word."""
_MOST_PERMUTED = 4
"""The statements on four variables fit in one word, so all 24 renamings of a batch are one product of matrices."""
_BITS_IN_BYTE = np.array([byte.bit_count() for byte in range(256)], np.int16)


class Factor(NamedTuple):
    """A distribution that can be one factor of an independent product."""

    dependent: int
    """Its dependencies, as a bit mask over `statements_on`."""
    rows: int
    weights: Callable[[], Weights]
    """Works out the positive whole weight of each of its `rows` outcomes."""
    field: int = 0
    """If each value is two linear forms, as the digits of a number, the size of their field."""


@lru_cache(maxsize=256)
def linear_factors(size: int, batch: int) -> list[Factor]:
    """Return distributions in which each variable is up to two linear forms of a uniform point of a finite space."""
    rng, count = np.random.default_rng(batch), min(2048, 32 << 2 * size, 1 << 17 - size)
    field, dimension = _SPACES[batch % len(_SPACES)]
    forms = rng.integers(1, field**dimension, (count, size, 2))
    forms *= rng.random((count, size, 2)) < rng.uniform((0.3, 0), (1.3, 0.4), (count, 1, 2))
    return _linear_factors(forms, field, dimension)


@lru_cache(maxsize=256)
def parity_factors(markov_dag: MarkovDag, batch: int) -> list[Factor]:
    """Return distributions in which each variable is up to two bits, each a fair coin or a parity of its parents'."""
    rng, size = np.random.default_rng(batch), len(markov_dag.order)
    count = min(4096, 32 << 2 * size, 1 << 17 - size)
    forms, coins = np.zeros((count, size, 2), np.int64), np.zeros(count, np.int64)
    fresh, second = rng.uniform(0.1, 0.6, count), rng.uniform(0, 0.7, count)
    for v, bit in product(markov_dag.order, range(2)):
        inherited = forms[:, list(markov_dag.parents[v])].reshape(count, -1)
        parity = np.bitwise_xor.reduce(inherited * (rng.random(inherited.shape) < 0.6), axis=1)
        present = rng.random(count) < (second if bit else 1)
        is_coin = present & (coins < _MOST_COINS) & (rng.random(count) < np.where(parity, fresh / 2, fresh))
        forms[:, v, bit] = np.where(is_coin, 1 << coins, parity * present)
        coins += is_coin
    return _linear_factors(forms, 2, _MOST_COINS)


@lru_cache(maxsize=256)
def gate_factors(markov_dag: MarkovDag, batch: int) -> list[Factor]:
    """Return binary networks in which each variable is the parity or product of some parents, perhaps with noise."""
    rng, size = np.random.default_rng(batch), len(markov_dag.order)
    count, bits = min(1024, 32 << 2 * size, 1 << 15 - size), np.indices((*[2] * size, 1))
    tables = np.ones((*[2] * size, count), np.int64)
    for v, parents in enumerate(markov_dag.parents):
        used = rng.random((size, count)) < 0.75
        ones = sum((bits[u] * used[u] for u in parents), np.zeros(count, np.int64))
        inputs = used[list(parents)].sum(axis=0)
        gate = np.where((rng.random(count) < 0.25) & (inputs > 0), ones == inputs, ones % 2)
        flips = np.where(inputs > 0, rng.choice((0, 1, 1), count), rng.choice((0, 1, 2, 2, 2), count))
        tables *= np.where(bits[v] == gate, 4 - flips, flips)
    return _factors(tables)


def _linear_factors(forms: Array, field: int, dimension: int) -> list[Factor]:
    """Screen candidates, which give each variable two forms by their places among the points of the space."""
    count, size, _ = forms.shape
    points = np.array(list(product(range(field), repeat=dimension)))
    values = points @ points.T % field
    kernels = np.array([mask_of(np.flatnonzero(form == 0).tolist()) for form in values], np.uint64)
    own = kernels[forms[:, :, 0]] & kernels[forms[:, :, 1]]
    # A set's entropy is the logarithm of the index of its common kernel, so the kernels' sizes decide each statement.
    common = np.full((1, count), kernels[0])
    for v in range(size):
        common = np.concatenate([common, common & own[:, v]])
    sizes = _BITS_IN_BYTE[common.view(np.uint8)].reshape(-1, count, 8).sum(axis=2, dtype=np.int16)
    xz, yz, xyz, z = np.array([_margins(claim) for claim in statements_on(size)]).T
    dependent, rows = sizes[xz] * sizes[yz] != sizes[xyz] * sizes[z], len(points) // sizes[-1]
    return [
        Factor(mask, int(rows[at]), partial(_linear_weights, values, forms[at], field), field)
        for mask, at in _smallest(dependent, rows).items()
    ]


@lru_cache(maxsize=512)
def table_factors(size: int, batch: int) -> list[Factor]:
    """Return tables made by dropping a few equal weights into cells. On few variables, all their permutations too."""
    rng, small = np.random.default_rng(batch), size <= _MOST_PERMUTED
    levels = [3 if v < (0, 1, 0, 2)[batch % 4] * small else 2 for v in range(size)]
    cells = int(np.prod(levels))
    count = (1 << 17) // cells if small else 1 << 18 - size >> size - 3
    drops = rng.integers(3, 13, count)
    places = rng.integers(0, cells, drops.sum()) * count + np.repeat(np.arange(count), drops)
    factors = _factors(np.bincount(places, minlength=cells * count).astype(np.int16).reshape(*levels, count))
    if not small:
        return factors
    found: dict[int, Factor] = {}
    masks = np.array([factor.dependent for factor in factors])
    bits = masks[:, None] >> np.arange(len(statements_on(size))) & 1
    moved = {order: (bits @ (1 << places)).tolist() for order, places in _relabellings(size).items()}
    for at, factor in enumerate(factors):
        for order, images in moved.items():
            if images[at] not in found:
                found[images[at]] = Factor(images[at], factor.rows, partial(_permuted, factor.weights, order))
    return list(found.values())


def network_factors(target: Target, batch: int) -> list[Factor]:
    """Return binary Bayesian networks, with small conditional weights, that have all the target's independencies."""
    rng, size = np.random.default_rng(batch), target.size
    markov_dag = target.markov_dags[batch // 4 % len(target.markov_dags)]
    total, least = ((4, 1), (2, 0), (6, 1), (4, 0))[batch % 4]
    unfaithful, kept = target.unfaithful(markov_dag), max(16, 1 << 11 >> size)
    count = 1 << 16 - size if unfaithful else kept
    tables = np.ones((*[2] * size, count), np.int64)
    for v, parents in enumerate(markov_dag.parents):
        ones = rng.integers(least, total - least + 1, (*(2 if u in parents else 1 for u in range(size)), count))
        tables *= np.concatenate([total - ones, ones], axis=v)
    for claim in unfaithful:
        tables = tables[..., ~_dependent(tables, [claim])[0]]
        if not tables.size:
            return []
    return _factors(tables[..., :kept])


def _margins(claim: Statement) -> tuple[int, int, int, int]:
    x, y, z = 1 << claim.x, 1 << claim.y, mask_of(claim.given)
    return x | z, y | z, x | y | z, z


def _dependent(tables: Array, claims: Iterable[Statement]) -> Array:
    """Decide each statement in each table. The last axis of `tables` numbers them."""
    size = tables.ndim - 1
    margins = {(1 << size) - 1: tables}

    def margin(kept: int) -> Array:
        if kept not in margins:
            missing = (~kept & kept + 1).bit_length() - 1
            margins[kept] = margin(kept | 1 << missing).sum(axis=missing, keepdims=True, dtype=tables.dtype)
        return margins[kept]

    parts = (map(margin, _margins(claim)) for claim in claims)
    return np.array([(xz * yz != xyz * z).any(axis=tuple(range(size))) for xz, yz, xyz, z in parts])


def _factors(tables: Array) -> list[Factor]:
    size = tables.ndim - 1
    tables = np.ascontiguousarray(tables)
    rows = np.count_nonzero(tables, axis=tuple(range(size)))
    return [
        Factor(mask, int(rows[at]), partial(_table_weights, tables[..., at].copy()))
        for mask, at in _smallest(_dependent(tables, statements_on(size)), rows).items()
    ]


def _smallest(dependent: Array, rows: Array) -> dict[int, int]:
    """Return, for each structure among the columns of `dependent`, the column with the fewest rows."""
    order = np.argsort(rows, kind="stable")
    packed = np.ascontiguousarray(np.packbits(dependent, axis=0, bitorder="little").T[order])
    first = np.sort(np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1])
    return {int.from_bytes(packed[at].tobytes(), "little"): int(order[at]) for at in first}


@cache
def _relabellings(size: int) -> dict[tuple[int, ...], Array]:
    """Return where each statement goes when each variable v becomes `order[v]`."""
    place = {claim: at for at, claim in enumerate(statements_on(size))}
    return {
        order: np.array([place[statement(order[x], order[y], (order[v] for v in given))] for x, y, given in place])
        for order in permutations(range(size))
    }


def _permuted(weights: Callable[[], Weights], order: Sequence[int]) -> Weights:
    return {tuple(row[order.index(v)] for v in range(len(order))): weight for row, weight in weights().items()}


def _table_weights(table: Array) -> Weights:
    return {tuple(cell): int(table[tuple(cell)]) for cell in np.argwhere(table).tolist()}


def _linear_weights(values: Array, forms: Array, field: int) -> Weights:
    return dict.fromkeys(map(tuple, (values[forms[:, 0]] + field * values[forms[:, 1]]).T.tolist()), 1)
