"""What a pilot says about an effect. Its plain estimate is too large, as noise alone makes a statistic positive."""

from cilogic.planning.practical.strengths import Effect

ASSURANCE = 0.95
"""The usual level of a confidence limit."""
NORMAL_FROM = 1e4
"""Past this a statistic is normal with variance 4·noncentrality, and the exact inverse is slow."""


def p_value(seen: Effect, rows: int) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(seen.freedom, seen.statistic(rows)))


def corrected(seen: Effect, rows: int) -> Effect:
    """Remove the bias: a noncentral χ² has the mean noncentrality + freedom.

    >>> corrected(Effect(0.25, 5), 100).strength
    0.2
    """
    return seen._replace(strength=max(0.0, seen.statistic(rows) - seen.freedom) / max(1, rows - seen.spent))


def least_plausible(seen: Effect, rows: int) -> Effect:
    """Return the effect's one-sided lower confidence limit, at the level `ASSURANCE`."""
    from scipy.special import chndtrinc

    if p_value(seen, rows) >= 1 - ASSURANCE:
        return seen._replace(strength=0.0)
    statistic = seen.statistic(rows)
    if statistic > NORMAL_FROM:
        least = statistic - seen.freedom - 1.645 * 2 * statistic**0.5  # 1.645 is the normal's quantile at `ASSURANCE`.
    else:
        least = float(chndtrinc(statistic, seen.freedom, ASSURANCE))
    return seen._replace(strength=max(0.0, least) / (rows - seen.spent))
