"""The least rows, and the test level, at which the chances that the deciding tests fail sum to a given risk."""

import math
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement
from cilogic.planning.practical.deciding import Demands
from cilogic.planning.practical.strengths import Effect

FEWEST_ROWS, MOST_ROWS = 10, 10**12
"""Below the first no χ² approximation holds, and nobody collects the second."""
MOST_INFLATION = 1.25
"""Williams's correction grows without end as a stratum gets rare, though a stratum with no rows adds nothing."""
LEVELS_TRIED = 9
"""They span nearly two powers of ten, and a still stricter level only costs power."""


class Design(NamedTuple):
    """A study: its rows, and the level of its tests."""

    rows: int
    alpha: float


class ErrorCurve:
    """The predicted chance that some demand is not met, by rows and test level."""

    def __init__(self, demands: Demands, effect: Callable[[Statement], Effect]) -> None:
        self.claims = demands.dependencies
        place = {claim: number for number, claim in enumerate(self.claims)}
        groups = sorted(sorted(map(place.__getitem__, group)) for group in demands.reject)
        self._members = np.array([member for group in groups for member in group], np.intp)
        self._starts = np.cumsum([0, *map(len, groups)])[:-1]
        mendable = sorted(demands.mendable)
        guards = [(number, claim) for number, own in enumerate(mendable) for claim in sorted(demands.mendable[own])]
        self._guarded = np.array([number for number, _ in guards], np.intp)
        self._present, self._absent, self._mendable, self._guards = (
            np.array([effect(claim) for claim in claims], np.float64).reshape(-1, 4).T
            for claims in (self.claims, sorted(demands.accept), mendable, [claim for _, claim in guards])
        )

    def misses(self, rows: int, alpha: float) -> NDArray[np.float64]:
        """Return the chance that each dependency's test accepts."""
        return _misses(self._present, rows, alpha)

    def false_alarms(self, rows: int, alpha: float) -> float:
        """Return the expected number of needed independencies that are rejected, or have too few rows for a test."""
        from scipy.special import chdtrc

        _, freedom, spent, excess = self._absent
        inflation = np.minimum(MOST_INFLATION, 1 + excess / (rows * freedom))
        return float(np.where(rows > spent, chdtrc(freedom, _critical(freedom, alpha) / inflation), 1).sum())

    def error(self, rows: int, alpha: float) -> float:
        misses = self.misses(rows, alpha)[self._members]
        lost = np.multiply.reduceat(misses, self._starts).sum() if len(misses) else 0.0
        unguarded = np.bincount(self._guarded, _misses(self._guards, rows, alpha), self._mendable.shape[1])
        upsets = _misses(self._mendable, rows, alpha) @ np.minimum(1, upset_chance(alpha) + unguarded)
        return float(lost + upsets) + self.false_alarms(rows, alpha)

    def least_rows(self, alpha: float, risk: float, clock: Clock) -> int | None:
        """Bisect, as the predicted error falls with the rows. None if `MOST_ROWS` are too few."""
        low, high = FEWEST_ROWS - 1, MOST_ROWS
        if not self.error(high, alpha) <= risk:
            return None
        while high - low > max(1, low // 1000):
            clock.tick("predicting rows")
            middle = max(low + 1, math.isqrt(low * high))
            low, high = (low, middle) if self.error(middle, alpha) <= risk else (middle, high)
        return high

    def best_design(self, risk: float, clock: Clock, level: float | None = None) -> Design | None:
        """Try `level`, or else the round levels just below that at which false alarms alone would use up the risk."""
        ceiling = risk / max(1, self._absent.shape[1])
        rounded = (float(f"{digit}e-{power}") for power in count(1) for digit in (7, 5, 3, 2, 1))
        below = (alpha for alpha in rounded if alpha <= min(0.2, ceiling * (1 + 1e-9)))
        levels = [next(below) for _ in range(LEVELS_TRIED)] if level is None else [level]
        needed = {alpha: self.least_rows(alpha, risk, clock) for alpha in levels}
        return min((Design(rows, alpha) for alpha, rows in needed.items() if rows), default=None)


@cache
def upset_chance(alpha: float) -> float:
    """Return the chance that a false collider outweighs a true one, if the dependence that was missed is next to nothing.

    With z the threshold, the false one weighs at most its lead |Z₁| − |Z₂|, and the true one z − |Z₃|.
    """
    from scipy.special import erf, ndtri

    # |Z₁| + |Z₃| < t in a square of side t√2. The mean over Z₂ is taken at evenly spaced quantiles.
    sums = -ndtri(alpha / 2) - ndtri((np.arange(1000) + 0.5) / 2000)
    return float(1 - np.mean(erf(sums / 2) ** 2))


def _misses(effects: NDArray[np.float64], rows: int, alpha: float) -> NDArray[np.float64]:
    from scipy.special import chndtr

    strength, freedom, spent, _ = effects
    critical = _critical(freedom, alpha)
    # Past this cap a miss has a chance below 10⁻⁸⁰, and the series only gets slower.
    noncentrality = np.minimum(np.maximum(0, rows - spent) * strength, (np.sqrt(critical) + 20) ** 2)
    return np.asarray(chndtr(critical, freedom, noncentrality))


def _critical(freedom: NDArray[np.float64], alpha: float) -> NDArray[np.float64]:
    from scipy.special import chdtri

    distinct, which = np.unique(freedom, return_inverse=True)
    return np.asarray(chdtri(distinct, alpha)[which])
