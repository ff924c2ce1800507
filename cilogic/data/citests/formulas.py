"""Scalar mathematics, written once: the plain tests call these functions, and the kernels compile them."""

import math
from typing import Any

from cilogic.numeric.covariance import SINGULAR
from cilogic.numeric.kernels import hot

GAMMA = 1 - 5 / (2 * math.e)
"""The constant γ of the threshold in Algorithm 2 of Wadhwa and Dong (2021)."""
FEWEST_IN_A_STRATUM = 4
"""`canonne_estimate` divides by K − 3."""


@hot
def testable(covariance: float, variance_x: float, variance_y: float, spare_rows: int) -> bool:
    left = variance_x * variance_y - covariance**2
    return (spare_rows > 0) & (variance_x > 0) & (left > SINGULAR * max(variance_x, variance_y))


@hot
def z_of_covariance(
    covariance: float, variance_x: float, variance_y: float, spare_rows: int, low: float, high: float
) -> float:
    """Return |z| from residual moments on the correlation scale; NaN if they are singular or the rows too few."""
    product = variance_x * variance_y
    if not testable(covariance, variance_x, variance_y, spare_rows):
        return math.nan
    # r ≤ atanh r ≤ r ÷ (1 − r²), so squares settle all but the statements near a bound.
    scaled = covariance**2 * spare_rows
    if scaled > high * high * product:
        return math.inf
    if scaled * product < (low * (product - covariance**2)) ** 2:
        return 0.0
    return math.atanh(abs(covariance) / math.sqrt(product)) * math.sqrt(spare_rows)


@hot
def z_of_blocks(free_rows: int, height: int, width: int, determined: int, log_ratio: float) -> float:
    """Return the z of the likelihood ratio between blocks of ranks `height` and `width`, with Bartlett's correction."""
    if free_rows - height - width < 2:
        return math.nan
    # Where x determines a part of y, the ratio is infinite; the least variance that counts stands in for zero.
    log_ratio -= determined * math.log(SINGULAR)
    return z_of_chi_square((free_rows - 1 - (height + width + 1) / 2) * log_ratio, height * width)


@hot
def canonne_estimate(k: Any, s: Any, q: Any, u: Any, v: Any) -> Any:
    """Return K·Φ from the sums over a stratum of K rows. Φ is unbiased for ‖P − Pₓ⊗Pᵧ‖², and can be negative.

    The sums are floats, since K⁴ overflows a 64-bit integer from about 55,000 rows.
    """
    return ((k - 1) * (k - 2) * s - 2 * (k - 1) * q + u * v) / ((k - 1) * (k - 2) * (k - 3))


@hot
def canonne_threshold(rows: float, epsilon: float, pairs: int, support: float) -> float:
    """Return τ, where x and y have `pairs` pairs of levels and the conditioning set has `support` values."""
    e = epsilon / math.sqrt(pairs)
    return GAMMA / 2 * min(rows * e**2, (rows * e) ** 4 / support**3)


@hot
def z_of_chi_square(statistic: float, freedom: int) -> float:
    """Return the z whose two tails hold the statistic's p-value, or NaN with no freedom. Logs avoid underflow."""
    if freedom < 1:
        return math.nan
    if statistic <= 0:
        return 0.0
    if freedom == 1:
        return math.sqrt(statistic)
    return z_of_log_p(_log_upper_gamma(freedom / 2, statistic / 2))


@hot
def surely_beyond(statistic: float, freedom: int, z: float) -> bool:
    """Return whether a cheap bound puts the statistic past z.

    The tail past k + 2√(kt) + 2t is at most e⁻ᵗ (Laurent and Massart, 2000), and this t makes that less than z's tails.
    """
    t = z * z / 2 + z + 0.25
    return freedom > 0 and statistic > freedom + 2 * math.sqrt(freedom * t) + 2 * t


@hot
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


@hot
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
