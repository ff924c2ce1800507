"""Levels that lie on one scale, as ratings do. As numbers they cost one weight an edge, and not a whole table."""

import math
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data.design import MOST_LEVELS
from cilogic.data.scores.kernels.counts import PRIOR_ROWS
from cilogic.data.table import Table
from cilogic.data.treatment.association import Associations, z_of
from cilogic.data.treatment.logistic import logit_chances
from cilogic.numeric.covariance import Floats

LEAST_LOSS = 0.005
"""A scale that loses less of a pair's variance than this is good enough, however many rows show the loss."""
FEWEST_ITEMS, FEWEST_POINTS, LEAST_IN_ORDER = 4, 4, 0.7
"""So many columns of so many levels, whose order explains this share of what their levels do, are no accident of coding."""
LEAST_ON_SCALES = 0.75
"""Among numbers a category is scored worse than in a table of probabilities, so few may be left."""
MOST_VOTERS = 30
"""So many columns settle the choice for a table of any width."""


class Scale(NamedTuple):
    scores: Floats
    """Of each level, with a mean of 0 and a variance of 1."""
    price: float
    """Of having taken them from the data, as −2 times a log likelihood. It is 0 for the order that was given."""


def scaled(table: Table) -> tuple[Table, NDArray[np.bool_], NDArray[np.bool_]]:
    """Return the table with numbers for the levels that lie on a scale; which keep their order; and which get one."""
    none = np.zeros(len(table.names), dtype=np.bool_)
    open_ = table.many_levels & ~table.constant & [name in table.guessed for name in table.names]
    if not open_.any() or (table.levels[table.many_levels] > MOST_LEVELS).any():
        return table, none, none
    found = Associations(table)
    open_ &= found.usable
    linked = (found.z > found.bar).any(axis=1)
    scales = {v: _best_scale(table, found, v) for v in np.flatnonzero(table.many_levels & found.usable).tolist()}
    fits, in_order = none.copy(), none.copy()
    ratings = _ratings(table, found, open_ & linked)
    for v in np.flatnonzero(open_ & linked).tolist():
        fits[v] = _loses_nothing(table, found, v, scales[v])
        if ratings[v] and not fits[v]:
            fits[v], scales[v] = True, Scale(_in_given_order(table, v), 0)
        in_order[v] = scales[v].price == 0
    # Beside numbers alone, the means of any levels pass for a scale, and those of three often rise with their codes.
    chosen = fits & ((found.z[:, fits] > found.bar).any(axis=1) | (in_order & (table.levels > 3)))
    if (chosen & in_order).sum() > (open_ & linked).sum() / 2:
        alone = open_ & ~linked & ~table.nominal
        chosen, in_order = chosen | alone, in_order | alone
    if not chosen.any() or not (table.continuous.any() or _beats_tables(table, found, scales, chosen)):
        return table, none, none
    values = table.values.copy()
    for v in np.flatnonzero(chosen).tolist():
        values[v] = np.append(scales[v].scores, np.nan)[table.codes[v]]
    table = replace(table, values=values, levels=table.levels * ~chosen, nominal=table.nominal & ~chosen)
    return table, chosen & in_order, chosen & ~in_order


def _shares(table: Table, v: int) -> Floats:
    counts = np.bincount(table.codes[v] + 1, minlength=table.levels[v] + 1)[1:]
    return np.asarray(counts / counts.sum())


def _in_given_order(table: Table, v: int) -> Floats:
    shares = _shares(table, v)
    return _unit(_normal_means(shares, np.arange(len(shares))), shares)


def _ratings(table: Table, found: Associations, candidates: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Mark the items of a questionnaire: columns of several levels, most of which rise or fall together in their order.

    Some people favour the ends of every scale. That joins all the items, and is no reason to give up their order.
    """
    marks, items = (
        np.zeros_like(candidates),
        np.flatnonzero(candidates & ~table.nominal & (table.levels >= FEWEST_POINTS)),
    )
    if len(items) < FEWEST_ITEMS:
        return marks
    vectors = {v: _in_given_order(table, v) * np.sqrt(_shares(table, v)) for v in items.tolist()}
    with_scores = np.array([vector @ found.correlation[found.block(v)] for v, vector in vectors.items()])
    for v, vector in vectors.items():
        means = with_scores[found.z[v, items] > found.bar, found.block(v)]
        marks[v] = ((means @ vector) ** 2).sum() > LEAST_IN_ORDER * (means**2).sum()
    return marks if marks.sum() > max(len(items) / 2, FEWEST_ITEMS - 1) else np.zeros_like(marks)


def _best_scale(table: Table, found: Associations, v: int) -> Scale:
    """Choose by BIC among the codes, normal scores in their order, and the order or the scores that the first axis of a
    correspondence analysis gives, against the columns that v is linked to."""
    shares, size, partners = _shares(table, v), int(table.levels[v]), found.z[v] > found.bar
    across = found.correlation[found.block(v)] * np.repeat(partners, np.diff(found.starts))
    axis = np.linalg.eigh(across @ across.T)[1][:, -1] / np.sqrt(shares)
    for_order = 2 * math.lgamma(size + 1)
    options = [
        (_normal_means(shares, np.argsort(axis)), for_order),
        (axis, for_order + (size - 2) * math.log(found.rows)),
    ]
    if not table.nominal[v]:
        options += [(_in_given_order(table, v), 0), (np.unique(table.values[v])[:size], 0)]
    scales = [Scale(_unit(scores, shares), price) for scores, price in options]

    def cost(scale: Scale) -> float:
        kept = found.by_column(((scale.scores * np.sqrt(shares)) @ across) ** 2)
        return scale.price + found.rows * float(np.log(np.maximum(1 - kept, LEAST_LOSS)).sum())

    return min(scales, key=cost)


def _normal_means(shares: Floats, order: NDArray[np.intp]) -> Floats:
    """Return the mean of a normal variable within each level, if the levels cut it in this order."""
    normal, means = NormalDist(), np.empty(len(shares))
    heights = [normal.pdf(normal.inv_cdf(share)) for share in np.cumsum(shares[order])[:-1].tolist()]
    means[order] = -np.diff([0, *heights, 0]) / shares[order]
    return means


def _unit(scores: Floats, shares: Floats) -> Floats:
    centred = scores - shares @ scores
    return np.asarray(centred / (math.sqrt(shares @ centred**2) or 1))


def _loses_nothing(table: Table, found: Associations, v: int, scale: Scale) -> bool:
    """Return whether the scores hold all that v has to do with each other column.

    Two cut normal variables whose first canonical correlation is r have r², r³, … for the others (Lancaster, 1957).
    """
    vector = scale.scores * np.sqrt(_shares(table, v))
    kept = np.minimum(found.by_column((vector @ found.correlation[found.block(v)]) ** 2), 1 - LEAST_LOSS)
    expected = kept * (1 - kept ** np.minimum(found.freedom, found.freedom[v])) / (1 - kept)
    lost = (found.strength[v] - expected) / (1 - kept)
    sure = z_of(found.rows * lost, (found.freedom[v] - 1) * found.freedom) > found.bar
    return not (sure & (lost > LEAST_LOSS)).any()


def _beats_tables(table: Table, found: Associations, scales: dict[int, Scale], chosen: NDArray[np.bool_]) -> bool:
    """Return whether a table of categories is more likely under scales than under tables of probabilities.

    Each scale is predicted from the one or two that it goes with most, so that joint effects count for the tables.
    """
    linked, numbers = (found.z > found.bar).any(axis=1), chosen | (found.usable & (table.levels == 2))
    voters = np.flatnonzero(linked & numbers)
    if len(voters) < 2 or (chosen & linked).sum() < LEAST_ON_SCALES * (table.many_levels & linked).sum():
        return False
    margin = 0.0
    for v in voters[:: math.ceil(len(voters) / MOST_VOTERS)].tolist():
        partners = [u for u in np.argsort(-found.z[v], kind="stable").tolist() if u != v and numbers[u]]
        costs = [_costs(table, [*partners[:count], v], scales, found.sample) for count in (1, 2)]
        as_table, on_scale = np.min(costs, axis=0)
        margin += as_table - on_scale - (scales[v].price if v in scales else 0)
    return margin > 0


def _costs(table: Table, family: list[int], scales: dict[int, Scale], sample: NDArray[np.int64]) -> tuple[float, float]:
    """Return −2 times the log likelihood of the last column given the others: by BDeu, and by the BIC of a logit that
    is linear in the scores (Goodman, 1979)."""
    codes, shape = table.codes[family][:, sample], table.levels[family].tolist()
    cells = np.ravel_multi_index(codes[:, (codes >= 0).all(axis=0)], shape)
    counts = np.bincount(cells, minlength=math.prod(shape)).reshape(-1, shape[-1]).astype(float)
    as_table = _log_rising(counts.sum(axis=1)) - _log_rising(counts.ravel())
    *causes, own = (scales[v].scores if v in scales else np.array([-1.0, 1.0]) for v in family)
    slopes = np.stack([grid.reshape(-1, 1) * own for grid in np.meshgrid(*causes, indexing="ij")], axis=2)
    features = np.dstack([slopes, np.tile(np.eye(len(own))[:, 1:], (len(counts), 1, 1))])
    on_scale = -(counts * np.log(np.maximum(logit_chances(features, counts), np.finfo(float).tiny))).sum()
    return 2 * as_table, 2 * on_scale + features.shape[2] * math.log(max(1, counts.sum()))


def _log_rising(counts: Floats) -> float:
    prior = PRIOR_ROWS / len(counts)
    return sum(math.lgamma(prior + count) - math.lgamma(prior) for count in counts.tolist())
