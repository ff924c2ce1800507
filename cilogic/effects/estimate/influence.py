"""An estimate with each row's influence on it. Every interval from rows is summed here."""

import math
from dataclasses import dataclass

from cilogic.core.errors import CilogicError
from cilogic.numeric.covariance import Floats

LEVEL = 0.95
"""The coverage of an interval: the one that readers expect."""
SPARE_ROWS = 2
"""With fewer degrees of freedom, the t distribution of the interval has no mean."""
NOISE = 1e-10
"""A variable with less than this share of its variance left is taken to be determined: rounding leaves about 1e-15."""
OUT_OF_RANGE = "it is beyond the range of a float; change the units"
DETERMINED = "the adjustment set determines the cause, so no like cases differ in it"


class NoEstimateError(CilogicError):
    """The input gives no estimate. The message says why, as the note of a result."""


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    influence: Floats
    """What each row of the table adds to the estimate's error; 0 for a row that was not used."""
    degrees: float
    """Of the t distribution behind the interval."""

    @property
    def error(self) -> float:
        # Squares of the user's own units could overflow.
        largest = float(abs(self.influence).max(initial=0)) or 1.0
        return largest * math.sqrt(covariance(self.influence[None] / largest)[0, 0])

    @property
    def variance(self) -> float:
        return self.error * self.error

    @property
    def interval(self) -> tuple[float, float]:
        half = self.error * interval(0, 1, self.degrees)[1]
        return self.value - half, self.value + half

    def scaled(self, scale: float) -> "Estimate":
        return Estimate(self.value * scale, self.influence * scale, self.degrees)


def covariance(influences: Floats) -> Floats:
    """Return the covariances of estimates, given one row of influences for each. The table's rows are independent."""
    return influences @ influences.T


def interval(centre: float, variance: float, degrees: float) -> tuple[float, float]:
    from scipy.special import stdtrit

    half = float(stdtrit(degrees, (1 + LEVEL) / 2)) * math.sqrt(variance)
    return centre - half, centre + half
