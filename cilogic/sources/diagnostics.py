"""Warnings about columns that make tests mislead."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cilogic.core.names import listing
from cilogic.sources.kernels.fisherz import SINGULAR
from cilogic.sources.table import Table

MOST_FOR_RANK = 250
"""Past this many columns only pairs are searched for exact linear relations, since a full search is cubic."""


def of_table(table: Table) -> list[str]:
    warnings = list(table.notes)
    if table.constant.any():
        warnings.append(f"Constant, so set aside with no edges: {listing(table.named(table.constant))}.")
    return warnings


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
    return [_determined([names[v] for v in np.flatnonzero(related)])] if related.any() else []


def of_codes(names: tuple[str, ...], codes: NDArray[np.int32], levels: NDArray[np.int64]) -> list[str]:
    """Name the identifiers, and the columns that are the same up to the names of their levels."""
    identifier = (levels > codes.shape[1] / 2) & (levels > 10)
    twins = defaultdict(list)
    for v in np.flatnonzero((levels > 1) & ~identifier):
        twins[codes[v].tobytes()].append(names[v])
    warnings = [_determined(group) for group in twins.values() if len(group) > 1]
    if identifier.any():
        warnings.append(identifiers([names[v] for v in np.flatnonzero(identifier)]))
    return warnings


def of_sparsity(names: Sequence[str], test: str) -> list[str]:
    if not names:
        return []
    advice = "G² rejects too often there; try --test chi2." if test == "g2" else "Their p-values are rough."
    return [f"Some tests of {listing(names)} ran on sparse tables, with under 5 rows a cell on average. {advice}"]


def identifiers(names: Sequence[str]) -> str:
    return f"Nearly every row has its own value, as with identifiers, in: {listing(names)}. Leave such columns out."


def _determined(names: Sequence[str]) -> str:
    return (
        f"These columns determine one another: {listing(names)}. A test given a set that determines one of its pair "
        "is untestable and removes no edge. Leave the redundant ones out."
    )
