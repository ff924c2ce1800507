"""Which curves and interactions the rows ask for. Lines and indicators are always in the model."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from cilogic.core.clock import Clock
from cilogic.effects.estimate.influence import NOISE
from cilogic.effects.estimate.models.terms import MOST_KNOTS, Factor, Term, curves_of, whitening, width_of
from cilogic.numeric.covariance import Floats

ALPHA = 0.005
"""The level at which a term enters. It is lenient, since a needless term costs little and a missing one biases."""
LARGE = 1000
"""Past so many rows the level falls in proportion, as it does under BIC."""
ROWS_A_TERM = 10
"""The added terms have at most one coefficient for so many rows: the usual rule against overfitting."""
MOST_ADDED = 300
"""This many added coefficients give twenty covariates a spline each."""
MOST_BENT, MOST_CROSSED = 40, 30
"""So many covariates are tried in curves, and so many columns in pairs. That keeps the search near a second."""
SPANNED = 1e-7
"""A column with less than this share left repeats the model. Sweeping a matrix of products loses half the digits."""


def candidates(lines: Sequence[Term], sample: Floats, whole: Floats) -> tuple[list[Term], list[Term]]:
    """Return the terms to try in the covariates alone, and those with the cause. `lines` starts with the cause's."""
    cause, *others = (term[0] for term in lines)
    if sum(factor.width for factor in others) > MOST_CROSSED:
        others.sort(key=lambda factor: -_tie(factor, sample))
    others = [factor for factor in others if factor.width <= MOST_CROSSED][:MOST_BENT]

    def curves(factors: Sequence[Factor]) -> list[Factor]:
        numbers = [factor for factor in factors if factor.kind == "line"]
        return [curve for line in numbers for curve in curves_of(line, sample[line.variable], whole[line.variable])]

    bent, widths = curves(others), np.cumsum([factor.width for factor in others])
    crossed = [factor for factor, total in zip(others, widths, strict=True) if total <= MOST_CROSSED]
    alone: list[Term] = [*((curve,) for curve in bent), *combinations(crossed, 2)]
    modifiers = [(cause, factor) for factor in others if cause.width * factor.width <= MOST_CROSSED]
    modifiers += [(cause, curve) for curve in bent if cause.width * curve.width < MOST_KNOTS]
    return alone, [*((curve,) for curve in curves([cause])), *modifiers]


def _tie(factor: Factor, sample: Floats) -> float:
    """Return the factor's largest correlation with the cause or the outcome, which are the first two variables."""
    with np.errstate(invalid="ignore", divide="ignore"):
        ties = np.corrcoef(sample[:2], factor.expand(sample[factor.variable])[:MOST_CROSSED].astype(float))
    return float(np.nan_to_num(abs(ties[:2, 2:])).max())


def selected(
    base: Sequence[Term],
    tried: Sequence[Term],
    design: Callable[[Sequence[Term]], Floats],
    residuals: Floats,
    variances: Floats,
    worth: float,
    clock: Clock,
) -> list[Term]:
    """Add terms one at a time, the most significant first, by score tests on the residuals of the `base` model.

    A row counts as `worth` independent ones.
    """
    from scipy.special import fdtrc

    rows, root = round(worth * len(residuals)), np.sqrt(variances)
    room = min(MOST_ADDED, (rows - width_of(base)) // ROWS_A_TERM)
    if not tried or room < 1:
        return []
    known, columns = design(base) * root[:, None], design([*tried, ()]) * root[:, None]
    columns[:, -1] = residuals / root
    columns /= np.maximum(np.linalg.norm(columns, axis=0), np.finfo(float).tiny)
    explained = whitening(known.T @ known).T @ (known.T @ columns)
    left, degrees = columns.T @ columns - explained.T @ explained, rows - len(explained)
    ends = np.cumsum([width_of([term]) for term in tried]).tolist()
    blocks, chosen = dict(enumerate(map(slice, [0, *ends], ends))), list[Term]()
    while blocks and left[-1, -1] > NOISE:
        clock.check()
        bases = {t: _new_part(left[block, block]) for t, block in blocks.items()}
        sizes = np.array([part.shape[1] for part in bases.values()])
        gains = np.array([np.square(left[-1, blocks[t]] @ part).sum() for t, part in bases.items()])
        ratios = gains / np.maximum(sizes, 1) * (degrees - sizes) / np.maximum(left[-1, -1] - gains, NOISE)
        chances = np.where((sizes > 0) & (sizes <= room), fdtrc(sizes, degrees - sizes, ratios), 1)
        best = int(np.lexsort((-ratios, chances))[0])
        if not chances[best] < ALPHA * min(1, LARGE / rows):
            break
        t = list(blocks)[best]
        swept = left[:, blocks.pop(t)] @ bases[t]
        left, degrees, room = left - swept @ swept.T, degrees - sizes[best], room - sizes[best]
        chosen.append(tried[t])
    return chosen


def _new_part(products: Floats) -> Floats:
    if len(products) == 1:
        return np.asarray(products**-0.5) if products[0, 0] > SPANNED else np.empty((1, 0))
    sizes, vectors = np.linalg.eigh(products)
    return np.asarray(vectors[:, sizes > SPANNED] / np.sqrt(sizes[sizes > SPANNED]))
