"""A χ² statistic on the z scale, computed in logarithms so that no p-value underflows."""

import math

from cilogic.sources.kernels.jit import compiled


@compiled
def z_of_chi_square(statistic: float, freedom: int) -> float:
    """Return the z whose two tails hold the statistic's p-value; NaN with no degrees of freedom."""
    if freedom < 1:
        return math.nan
    if statistic <= 0:
        return 0.0
    if freedom == 1:
        return math.sqrt(statistic)
    return z_of_log_p(_log_upper_gamma(freedom / 2, statistic / 2))


@compiled
def surely_beyond(statistic: float, freedom: int, z: float) -> bool:
    """Return whether a cheap bound puts the statistic past z.

    The tail past k + 2√(kt) + 2t is at most e⁻ᵗ (Laurent and Massart, 2000), and this t makes that less than z's tails.
    """
    t = z * z / 2 + z + 0.25
    return freedom > 0 and statistic > freedom + 2 * math.sqrt(freedom * t) + 2 * t


@compiled
def _log_upper_gamma(a: float, x: float) -> float:
    """Return the log of the regularised upper incomplete gamma function (Abramowitz and Stegun, 6.5.29 and 6.5.31)."""
    log_front = a * math.log(x) - x - math.lgamma(a)
    if x < a + 1:
        term = total = 1 / a
        while term > 1e-16 * total:
            a += 1
            term *= x / a
            total += term
        return math.log1p(-total * math.exp(log_front))
    # The continued fraction, by Lentz's ratios of successive numerators and denominators.
    fraction = upper = x + 1 - a
    lower, change, step = 0.0, 0.0, 0
    while abs(change - 1) > 1e-15:
        step += 1
        numerator, denominator = step * (a - step), x + 2 * step + 1 - a
        lower = 1 / (denominator + numerator * lower)
        upper = denominator + numerator / upper
        change = upper * lower
        fraction *= change
    return log_front - math.log(fraction)


@compiled
def z_of_log_p(log_p: float) -> float:
    """Invert the two-sided normal tail by Newton's method. Its log is concave, so the steps close in from above."""
    z, step = math.sqrt(-2 * min(log_p, 0.0)), 1.0
    while abs(step) > 1e-8:
        log_density = math.log(2 / math.pi) / 2 - z * z / 2
        if z < 35:
            log_tail = math.log(math.erfc(z / math.sqrt(2)))
        else:
            log_tail = log_density + math.log((1 - (1 - 3 / z**2) / z**2) / z)
        step = (log_tail - log_p) * math.exp(log_tail - log_density)
        z += step
    return max(z, 0.0)
