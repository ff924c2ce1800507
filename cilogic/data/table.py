"""A table of data as numbers, with each column's type."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.data.collection import Collection

MOST_INTEGER_LEVELS = 10
"""Whole numbers with up to so many values are a category: ratings and codes seldom have more, and counts do."""


@dataclass(frozen=True, eq=False)
class Table:
    """Columns in name order."""

    names: tuple[str, ...]
    values: NDArray[np.float64]
    """One row of this array for each column. A missing cell is NaN.

    Levels rise in their own order: that of their codes, of a pandas category, or else of their text, coded 0, 1, …
    """
    levels: NDArray[np.int64]
    """How many values a categorical column takes; 0 for a continuous one."""
    nominal: NDArray[np.bool_]
    """Whether a column's numbers are only codes, with no order. An ordered pandas category is not nominal."""
    constant: NDArray[np.bool_]
    incomplete: NDArray[np.bool_]
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    """The input's other columns, which `--columns` did not choose or which are no variables."""
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By column, the text of each level, from the lowest code up."""
    units: Mapping[str, float] = field(default_factory=dict)
    """By column, what its numbers were divided by, if anything."""
    guessed: frozenset[str] = frozenset()
    """The columns whose type was told from their cells. Only their levels may be put on a scale."""
    row_names: NDArray[Any] | None = None
    """Each row's line in its file, or its label in a DataFrame's index. Without them, rows count from 1."""
    row_word: str = "row"
    """What those names are: "line" in a text file."""
    collection: Collection = field(default_factory=Collection)

    def __post_init__(self) -> None:
        if not len(self.collection.past):
            present = np.zeros(len(self.names), dtype=np.bool_)
            object.__setattr__(self, "collection", replace(self.collection, past=present))

    @property
    def rows(self) -> int:
        return int(self.values.shape[1])

    @property
    def complete_rows(self) -> int:
        """The rows with no missing cell, constant columns aside."""
        return self.rows - int(np.isnan(self.values[self.incomplete & ~self.constant]).any(axis=0).sum())

    @property
    def identifiers(self) -> NDArray[np.bool_]:
        """The columns of text in which nearly every row has its own value."""
        return self.nominal & (self.levels > max(self.rows / 2, MOST_INTEGER_LEVELS))

    @property
    def continuous(self) -> NDArray[np.bool_]:
        return np.equal(self.levels, 0) & ~self.constant

    @property
    def many_levels(self) -> NDArray[np.bool_]:
        """The categorical columns with more than two levels, identifiers aside."""
        return np.logical_and(self.levels > 2, ~self.identifiers)

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        """Each column's levels as 0, 1, …, with −1 for a missing cell."""
        codes = np.empty(self.values.shape, dtype=np.int32)
        for v, (column, low) in enumerate(zip(self.values, self.values.min(axis=1), strict=True)):
            # Most columns are already a run of whole numbers, and need no sorting.
            if column.max() - low + 1 == self.levels[v]:
                np.subtract(column, low, out=codes[v], casting="unsafe")
            else:
                codes[v] = np.where(np.isnan(column), -1, np.unique(column, return_inverse=True)[1])
        return codes

    def named(self, chosen: NDArray[np.bool_]) -> list[str]:
        return [self.names[v] for v in np.flatnonzero(chosen)]

    def resampled(self, rng: np.random.Generator, repeats: bool = True) -> "Table":
        """Draw as many rows again, with replacement; without `repeats`, keep each once. The columns keep their types."""
        drawn = rng.integers(self.rows, size=self.rows)
        return self.with_rows(drawn if repeats else np.unique(drawn))

    def without(self, rows: NDArray[np.bool_]) -> "Table":
        """Drop these rows, and any level that only they have."""
        return self.with_rows(np.flatnonzero(~rows)).recounted(self.values) if rows.any() else self

    def recounted(self, before: NDArray[np.float64]) -> "Table":
        """Drop the levels, and their labels, that the columns had `before` and that no row has any more."""
        levels, labels = self.levels.copy(), dict(self.labels)
        for v in np.flatnonzero(levels):
            kept, name = np.isin(np.unique(before[v]), self.values[v]), self.names[v]
            levels[v] = kept.sum()
            if name in labels:
                labels[name] = tuple(compress(labels[name], kept))
        return replace(self, levels=levels, labels=labels, constant=_constant(self.values))

    def with_rows(self, rows: NDArray[np.int64]) -> "Table":
        values, names = self.values.take(rows, axis=1), None if self.row_names is None else self.row_names[rows]
        collection = self.collection.of_rows(rows)
        return replace(self, values=values, constant=_constant(values), row_names=names, collection=collection)

    def only(self, columns: NDArray[np.intp]) -> "Table":
        return replace(
            self,
            names=tuple(self.names[v] for v in columns),
            values=self.values[columns],
            levels=self.levels[columns],
            nominal=self.nominal[columns],
            constant=self.constant[columns],
            incomplete=self.incomplete[columns],
            collection=self.collection.of_columns(columns),
        )

    def row_name(self, row: int) -> int | str:
        name = row + 1 if self.row_names is None else self.row_names[row]
        return int(name) if isinstance(name, int | np.integer) else str(name)


def _constant(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray(~(np.fmin.reduce(values, axis=1) < np.fmax.reduce(values, axis=1)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Covariance(Table):
    """A table of which only the correlations and the number of rows are known."""

    correlation: NDArray[np.float64]
    sample_size: int

    @staticmethod
    def of(names: tuple[str, ...], correlation: NDArray[np.float64], sample_size: int) -> "Covariance":
        """A constant variable has NaN for its correlations."""
        none, levels = np.zeros(len(names), dtype=np.bool_), np.zeros(len(names), dtype=np.int64)
        constant = np.isnan(correlation.diagonal())
        return Covariance(
            names,
            np.empty((len(names), 0)),
            levels,
            none,
            constant,
            none,
            correlation=correlation,
            sample_size=sample_size,
        )

    @property
    def rows(self) -> int:
        return self.sample_size
