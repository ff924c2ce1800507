"""Warnings about columns that make tests mislead."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from cilogic.core.names import listing
from cilogic.data.table import Table
from cilogic.numeric.covariance import SINGULAR

MOST_FOR_RANK = 250
"""Past this many columns only pairs are searched for exact linear relations, since a full search is cubic."""


def of_table(table: Table, aside: NDArray[np.bool_]) -> list[str]:
    warnings = list(table.notes)
    if table.constant.any():
        warnings.append(f"Constant or empty, so set aside with no edges: {listing(table.named(table.constant))}.")
    if named := table.named(aside & ~table.constant):
        warnings.append(f"Text that looks like identifiers, so set aside with no edges: {listing(named)}.")
    if counters := [table.names[v] for v in np.flatnonzero(_counts_rows(table))]:
        warnings.append(f"These count the rows, as identifiers do: {listing(counters)}. Leave them out with --columns.")
    if gaps := table.named(table.incomplete & ~table.constant):
        complete = table.complete_rows
        used = (
            f"every test used the {complete:,} complete ones, and any others that have all its variables"
            if complete > 1
            else f"{'only one' if complete else 'none'} is complete, and each test used those that have all its variables"
        )
        warnings.append(
            f"Missing cells in {listing(gaps)} are left out test by test; a score fills them in, as if missing at "
            f"random. Of the {table.rows:,} rows, {used}."
        )
    return warnings


def _counts_rows(table: Table) -> NDArray[np.bool_]:
    """Mark the columns that hold the numbers of the rows, shuffled. In order, they are left out as the table is read."""
    head = table.values[:, :8]
    marks: NDArray[np.bool_] = (
        (np.floor(head) == head).all(axis=1) & (table.levels == 0) & ~table.constant & bool(head.size)
    )
    for v in np.flatnonzero(marks):
        column = table.values[v]
        numbers = column.min() + np.arange(table.rows)
        marks[v] = numbers[0] in (0, 1) and (column != numbers).any() and (np.sort(column) == numbers).all()
    return marks


def of_correlation(names: tuple[str, ...], correlation: NDArray[np.float64], rows: int) -> list[str]:
    """Name the groups of columns that satisfy an exact linear relation."""
    size = len(names)
    related = np.zeros(size, dtype=np.bool_)
    for v in range(0, size, 256):
        related[v : v + 256] = np.count_nonzero(np.abs(correlation[v : v + 256]) > 1 - SINGULAR, axis=1) > 1
    if size <= MOST_FOR_RANK and size < rows:
        varying = np.flatnonzero(~np.isnan(correlation.diagonal()))
        spectrum, vectors = np.linalg.eigh(correlation[np.ix_(varying, varying)])
        related[varying] |= (np.abs(vectors[:, spectrum < SINGULAR]) > 1e-4).any(axis=1)
    involved = list(dict.fromkeys(names[v] for v in np.flatnonzero(related)))
    return [_determined(involved)] if len(involved) > 1 else []


def of_codes(names: tuple[str, ...], codes: NDArray[np.int32], levels: NDArray[np.int64]) -> list[str]:
    """Name the identifiers, and the columns that are the same up to the names of their levels."""
    identifier = (levels > codes.shape[1] / 2) & (levels > 10)
    warnings = [_determined([names[v] for v in group]) for group in copies_among(codes, (levels > 1) & ~identifier)]
    if identifier.any():
        named = listing([names[v] for v in np.flatnonzero(identifier)])
        warnings.append(
            f"Nearly every row has its own value, as with identifiers, in: {named}. Leave them out with --columns."
        )
    return warnings


def copies_among(codes: NDArray[np.int32], chosen: NDArray[np.bool_]) -> list[list[int]]:
    """Return the groups of columns that are the same up to the names of their levels."""
    groups = [np.flatnonzero(chosen).tolist()]
    # The first rows tell most columns apart, so that few are compared whole.
    for rows in (256, codes.shape[1]):
        twins = defaultdict(list)
        for v in chain.from_iterable(groups):
            first_row: dict[int, int] = {}
            twins[tuple(map(first_row.setdefault, codes[v, :rows].tolist(), range(rows)))].append(v)
        groups = [group for group in twins.values() if len(group) > 1]
    return groups


def _determined(names: Sequence[str]) -> str:
    return (
        f"These columns determine one another: {listing(names)}. A test given a set that determines one of its pair "
        "is untestable and removes no edge. Leave the redundant ones out."
    )
