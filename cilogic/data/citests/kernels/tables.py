"""Fills a dense table of counts, indexed by stratum, x and y, in whichever of two ways costs less.

A small table comes from bitsets, by population counts. A larger one comes from one pass over stratum codes, which tests
with the same first members share. That pass runs over the distinct rows of the variables in focus, with weights.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.numeric.kernels import compiled, population_count

Array = Any
MOST_BITSET_LEVELS = 8
"""With more, a column's bitsets would take more memory than its bytes."""
MOST_PATTERNS = 1 << 20
"""Of the variables in focus. It bounds each thread's table of them to 4 MB."""
FOCUSED, DISTINCT, READY = 0, 1, 2
UNPACKED, UNPACKABLE = -1, 0


class Columns(NamedTuple):
    """What all threads share."""

    narrow: NDArray[np.uint8]
    levels: NDArray[np.int64]
    """0 for a column that `narrow` cannot hold: it has missing cells, or too many levels."""
    bits: NDArray[np.uint64]
    starts: NDArray[np.int64]
    """The row of `bits` for each column's first level, or −1. Row 0 marks every row."""


def columns_of(codes: NDArray[np.int32], levels: NDArray[np.int64]) -> Columns:
    narrow, widths = codes.astype(np.uint8), np.where(levels <= MOST_BITSET_LEVELS, levels, 0)
    starts = np.where(widths > 0, 1 + np.cumsum(widths) - widths, -1)
    rows = codes.shape[1]
    bits = np.zeros((1 + widths.sum(), -(-rows // 64) * 8), dtype=np.uint8)
    bits[0, : -(-rows // 8)] = np.packbits(np.ones(rows, dtype=np.bool_))
    for level in range(widths.max()):
        bits[starts[widths > level] + level, : -(-rows // 8)] = np.packbits(narrow[widths > level] == level, axis=1)
    return Columns(narrow, levels, bits.view(np.uint64), starts)


class Tables(NamedTuple):
    """One thread's scratch."""

    columns: Columns
    counts: NDArray[np.int32]
    """The table. It is zero between uses."""
    state: NDArray[np.int64]
    """How many variables are in focus; how many distinct rows they have; and how many rows of `codes` are current."""
    focus: NDArray[np.int64]
    packed: NDArray[np.uint8]
    weights: NDArray[np.int32]
    codes: NDArray[np.uint32]
    seen: NDArray[np.int32]
    masks: NDArray[np.uint64]


def tables_of(columns: Columns, most_cells: int, depth: int) -> Tables:
    size, rows = columns.narrow.shape
    return Tables(
        columns,
        np.zeros(most_cells, dtype=np.int32),
        np.zeros(3, dtype=np.int64),
        np.zeros(size, dtype=np.int64),
        np.empty((size, rows), dtype=np.uint8),
        np.empty(rows, dtype=np.int32),
        np.zeros((depth + 2, rows), dtype=np.uint32),
        np.zeros(min(MOST_PATTERNS, 16 * rows), dtype=np.int32),
        np.empty((2, columns.bits.shape[1]), dtype=np.uint64),
    )


@compiled
def fill(tables: Any, members: Array, x: int, y: int) -> int:
    """Count the table of x and y given `members`. Return its number of strata, or 0 if it cannot be dense."""
    levels, starts, state = tables.columns.levels, tables.columns.starts, tables.state
    cells, has_bits = levels[x] * levels[y], starts[x] >= 0 and starts[y] >= 0
    for member in members:
        cells = min(cells * levels[member], len(tables.counts) + 1)
        has_bits &= starts[member] >= 0
    if not 0 < cells <= len(tables.counts):
        return 0
    rows = tables.columns.narrow.shape[1]
    # A population count takes a word of 64 rows in about a quarter of the time that a pass takes for one row.
    if has_bits and cells * rows < 256 * (state[DISTINCT] if state[DISTINCT] > 0 else rows // 4):
        _count_bits(tables, members, x, y, cells // (levels[x] * levels[y]))
    else:
        _count_rows(tables, members, x, y)
    return int(cells // (levels[x] * levels[y]))


@compiled
def _count_bits(tables: Any, members: Array, x: int, y: int, strata: int) -> None:
    _, levels, bits, starts = tables.columns
    stratum_mask, row_mask, cell = tables.masks[0], tables.masks[1], 0
    for stratum in range(strata):
        mask, rest = bits[0], stratum
        for place in range(len(members) - 1, -1, -1):
            level = bits[starts[members[place]] + rest % levels[members[place]]]
            rest //= levels[members[place]]
            if place < len(members) - 1:
                _intersect(mask, level, stratum_mask)
            mask = stratum_mask if place < len(members) - 1 else level
        for a in range(levels[x]):
            left = _intersect(mask, bits[starts[x] + a], row_mask)
            for b in range(levels[y] - 1):
                count = _overlap(row_mask, bits[starts[y] + b]) if left else 0
                tables.counts[cell + b] = count
                left -= count
            cell += levels[y]
            tables.counts[cell - 1] = left


@compiled
def _intersect(a: Array, b: Array, both: Array) -> int:
    count = 0
    for word in range(len(both)):
        common = a[word] & b[word]
        both[word] = common
        count += population_count(common)
    return count


@compiled
def _overlap(a: Array, b: Array) -> int:
    count = 0
    for word in range(len(a)):
        count += population_count(a[word] & b[word])
    return count


@compiled
def _count_rows(tables: Any, members: Array, x: int, y: int) -> None:
    state, levels, counts = tables.state, tables.columns.levels, tables.counts
    if state[DISTINCT] == UNPACKED:
        state[DISTINCT], state[READY] = _pack(tables), 0
    weighted = state[DISTINCT] > 0
    values = tables.packed if weighted else tables.columns.narrow
    rows = state[DISTINCT] if weighted else values.shape[1]
    for depth in range(state[READY], len(members)):
        _extend(tables.codes[depth], levels[members[depth]], values[members[depth]], tables.codes[depth + 1], rows)
    state[READY] = max(state[READY], len(members))
    cells, weights = tables.codes[-1], tables.weights
    _extend(tables.codes[len(members)], levels[x], values[x], cells, rows)
    _extend_in_place(cells, levels[y], values[y], rows)
    if weighted:
        for row in range(rows):
            counts[cells[row]] += weights[row]
    else:
        for row in range(rows):
            counts[cells[row]] += 1


@compiled
def _extend(codes: Array, levels: int, column: Array, longer: Array, rows: int) -> None:
    radix = np.uint32(levels)
    for row in range(rows):
        longer[row] = codes[row] * radix + column[row]


@compiled
def _extend_in_place(codes: Array, levels: int, column: Array, rows: int) -> None:
    """Apart from `_extend`, since a loop is vectorised only if its arrays are known not to overlap."""
    radix = np.uint32(levels)
    for row in range(rows):
        codes[row] = codes[row] * radix + column[row]


@compiled
def _pack(tables: Any) -> int:
    """Merge the rows that agree on the variables in focus. Return how many are left, or `UNPACKABLE`."""
    narrow, levels, seen, keys = tables.columns.narrow, tables.columns.levels, tables.seen, tables.codes[-1]
    variables, rows, span = tables.focus[: tables.state[FOCUSED]], narrow.shape[1], 1
    for v in variables:
        span = min(span * levels[v], len(seen) + 1)
    if not 0 < span <= len(seen):
        return UNPACKABLE
    _extend(tables.codes[0], 1, narrow[variables[0]], keys, rows)
    for v in variables[1:]:
        _extend_in_place(keys, levels[v], narrow[v], rows)
    distinct = 0
    for row in range(rows):
        key = keys[row]
        if not seen[key]:
            keys[distinct] = key
            for v in variables:
                tables.packed[v, distinct] = narrow[v, row]
            distinct += 1
        seen[key] += 1
    for place in range(distinct):
        tables.weights[place], seen[keys[place]] = seen[keys[place]], 0
    return distinct
