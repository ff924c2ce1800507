"""The least rows, and the test level, at which the chances that the deciding tests fail sum to a given risk."""

import math
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement
from cilogic.planning.deciding import Demands
from cilogic.planning.effects import Effect

FEWEST_ROWS, MOST_ROWS = 10, 10**12
MOST_INFLATION = 1.25
"""Williams's correction grows without end as a stratum gets rare, though a stratum with no rows adds nothing."""
LEVELS_TRIED = 9


class Plan(NamedTuple):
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
        self._present = np.array([effect(claim) for claim in self.claims], np.float64).reshape(-1, 4).T
        self._absent = np.array([effect(claim) for claim in sorted(demands.accept)], np.float64).reshape(-1, 4).T

    def misses(self, rows: int, alpha: float) -> NDArray[np.float64]:
        """Return the chance that each dependency's test accepts."""
        from scipy.special import chndtr

        strength, freedom, spent, _ = self._present
        critical = _critical(freedom, alpha)
        # Past this cap a miss has a chance below 10⁻⁸⁰, and the series only gets slower.
        noncentrality = np.minimum(np.maximum(0, rows - spent) * strength, (np.sqrt(critical) + 20) ** 2)
        return np.asarray(chndtr(critical, freedom, noncentrality))

    def false_alarms(self, rows: int, alpha: float) -> float:
        """Return the expected number of needed independencies that are rejected, or have too few rows for a test."""
        from scipy.special import chdtrc

        _, freedom, spent, excess = self._absent
        inflation = np.minimum(MOST_INFLATION, 1 + excess / (rows * freedom))
        return float(np.where(rows > spent, chdtrc(freedom, _critical(freedom, alpha) / inflation), 1).sum())

    def error(self, rows: int, alpha: float) -> float:
        misses = self.misses(rows, alpha)[self._members]
        lost = np.multiply.reduceat(misses, self._starts).sum() if len(misses) else 0.0
        return float(lost) + self.false_alarms(rows, alpha)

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

    def best_plan(self, risk: float, clock: Clock, level: float | None = None) -> Plan | None:
        """Try `level`, or else the round levels just below that at which false alarms alone would use up the risk."""
        ceiling = risk / max(1, self._absent.shape[1])
        rounded = (float(f"{digit}e-{power}") for power in count(1) for digit in (7, 5, 3, 2, 1))
        below = (alpha for alpha in rounded if alpha <= min(0.2, ceiling * (1 + 1e-9)))
        levels = [next(below) for _ in range(LEVELS_TRIED)] if level is None else [level]
        return min(
            (Plan(rows, alpha) for alpha in levels if (rows := self.least_rows(alpha, risk, clock))), default=None
        )


def _critical(freedom: NDArray[np.float64], alpha: float) -> NDArray[np.float64]:
    from scipy.special import chdtri

    distinct, which = np.unique(freedom, return_inverse=True)
    return np.asarray(chdtri(distinct, alpha)[which])
