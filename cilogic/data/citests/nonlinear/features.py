"""Fourier features of Gaussian kernels (Rahimi and Recht, 2007). Each array has one row a feature."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data.table import MOST_INTEGER_LEVELS
from cilogic.data.treatment.skew import normal_scores
from cilogic.numeric.covariance import Floats

Rows = NDArray[np.intp]
SEED = 2019
"""Any fixed value: the features must be the same on every run, whatever the user's seed."""
TESTED, MOST_TESTED = 5, 16
"""How many features stand for a tested number, and at most for a tested category."""
FREQUENCIES = np.array([0.157, 0.489, 0.887, 1.534, 2.4]) * 0.8
"""Fixed points of the kernel's spectrum. So few random ones would make the power a matter of luck."""
LINE = 0.7
"""The weight of the scores themselves among the waves, without which a weak straight line is mostly missed."""
CLIP = 3.0
"""Values within about so many spreads of the median stay as they are, and farther ones are drawn in."""


class Column(NamedTuple):
    """A column on the scales that the features use. Missing cells hold 0, and are never read."""

    scores: Floats
    """Normal scores, which no outlier can stretch."""
    values: Floats
    """The values with the far ones drawn in. They keep the gaps between clusters."""
    plain: Floats
    """The values about their median, in units of their spread."""
    codes: Rows
    levels: int
    """0 for a number with many values."""
    nominal: bool
    """Whether it has more than two levels, in no order."""
    tested: Floats
    """The features that stand for it at either end of a statement."""


def column_of(cells: Floats, categorical: bool, nominal: bool) -> Column:
    seen, codes = ~np.isnan(cells), np.zeros(len(cells), dtype=np.intp)
    distinct, codes[seen] = np.unique(cells[seen], return_inverse=True)
    scores, plain = _standard(normal_scores(cells)), cells - np.median(cells[seen])
    plain /= np.quantile(np.abs(plain[seen & (plain != 0)]), 0.8)
    values = _standard(np.arcsinh(plain / CLIP))
    levels = len(distinct) if categorical or len(distinct) <= MOST_INTEGER_LEVELS else 0
    tested = _of_levels(codes, levels) if nominal or levels == 2 else _of_number(scores, seen)
    return Column(scores, values, np.nan_to_num(plain), codes, levels, nominal and levels > 2, tested)


def crossed(columns: Sequence[Column], rows: Rows) -> Column:
    """Return one category for conditioning, with a level for each combination of these columns' in the rows."""
    codes = np.zeros_like(columns[0].codes)
    for column in columns:
        codes[rows] = np.unique(codes[rows] * column.levels + column.codes[rows], return_inverse=True)[1]
    return columns[0]._replace(codes=codes, levels=int(codes.max()) + 1, nominal=True)


def _standard(cells: Floats) -> Floats:
    standard: Floats = np.nan_to_num((cells - np.nanmean(cells)) / np.nanstd(cells))
    return standard


def _of_number(scores: Floats, seen: NDArray[np.bool_]) -> Floats:
    """Return the leading principal components of the waves and the line."""
    phases = FREQUENCIES[:, None] * scores
    both = np.concatenate([np.cos(phases), np.sin(phases), LINE * scores[None]])
    leading: Floats = np.linalg.eigh(np.cov(both[:, seen]))[1][:, -TESTED:].T @ both
    return leading


def _of_levels(codes: Rows, levels: int) -> Floats:
    """Return indicators, or for many levels random mixtures of them."""
    if levels <= MOST_TESTED:
        return np.eye(levels)[int(levels == 2) :, codes]
    return np.linalg.qr(_draws(levels, MOST_TESTED, 0))[0].T[:, codes]


@cache
def _draws(height: int, width: int, stream: int) -> Floats:
    return np.random.default_rng([SEED, stream]).standard_normal((height, width))


def waves(phases: Floats) -> list[NDArray[np.float32]]:
    """Single precision is several times as fast here, and any function of the set is as valid as another."""
    single = phases.astype(np.float32)
    return [np.cos(single), np.sin(single)]


def own_features(column: Column, rows: Rows, harmonics: int) -> list[NDArray[np.floating]]:
    """Return features of one member of a conditioning set, which follow its effect closely however large the set."""
    if column.levels:
        return [np.eye(column.levels)[1:, column.codes[rows]]]
    steps, both = 0.7 * np.arange(1, harmonics + 1)[:, None], np.stack([column.scores[rows], column.values[rows]])
    return [both, *waves(steps * both[0]), *waves(steps[: harmonics // 2] * both[1])]


def own_width(column: Column, harmonics: int) -> int:
    return column.levels - 1 if column.levels else 2 + 2 * harmonics + 2 * (harmonics // 2)


def joint_features(columns: Sequence[Column], rows: Rows, pairs: int) -> list[NDArray[np.float32]]:
    """Return random waves across the whole set, from kernels of several widths. Each level has its own random phase."""
    phases = np.zeros((pairs, len(rows)))
    for place, column in enumerate(columns):
        draws = _draws(pairs, column.levels or 1, place + 1)
        phases += draws[:, column.codes[rows]] * 1.5 if column.levels else draws * column.values[rows]
    return waves(phases * (np.linspace(0.5, 2.0, pairs)[:, None] / math.sqrt(len(columns))))
