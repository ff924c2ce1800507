"""The size of an effect in a distribution, as a fraction."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from cilogic.core.facts import Given
from cilogic.core.names import counted, written
from cilogic.effects.estimate.influence import DETERMINED, NoEstimateError
from cilogic.effects.estimate.target import Target
from cilogic.sources.distributions.discrete import DiscreteDistribution


class Exact(NamedTuple):
    values: tuple[Fraction, ...]
    """One for each level but the baseline, or one for a number."""
    levels: tuple[str, ...] = ()
    among: str = "all"
    unmatched: Fraction = Fraction(0)


def from_equations(covariance: Sequence[Sequence[Fraction]], x: int, y: int, adjust: Given) -> Exact:
    order = [x, y, *adjust]
    matrix = [[covariance[a][b] for b in order] for a in order]
    while len(matrix) > 2:
        *last, pivot = matrix.pop()
        matrix = [[a - row[-1] * b / pivot if pivot else a for a, b in zip(row, last, strict=False)] for row in matrix]
    if not matrix[0][0]:
        raise NoEstimateError(DETERMINED)
    return Exact((matrix[0][1] / matrix[0][0],))


def from_probabilities(joint: DiscreteDistribution, x: int, y: int, adjust: Given, target: Target) -> Exact:
    """Average the differences in y's mean over the strata that hold every level of x."""
    names = [str(value) for value in joint.values[x]]
    order = target.order(joint.names[x], names)
    amounts = [0, 1] if joint.levels[y] == 2 else [v for v in joint.values[y] if isinstance(v, int | Fraction)]
    if len(amounts) != joint.levels[y] or len(names) < 2:
        v = x if len(names) < 2 else y
        raise NoEstimateError(f"{written(joint.names[v])} has {counted(joint.levels[v], 'level')}, not two")
    chances, sums = (defaultdict[Given, list[Fraction]](lambda: [Fraction(0)] * len(names)) for _ in range(2))
    for (level, code, *rest), probability in joint.marginal([x, y, *adjust]).items():
        chances[tuple(rest)][order.index(level)] += probability
        sums[tuple(rest)][order.index(level)] += probability * amounts[code]
    treated = target.among == "treated"
    sizes = {stratum: own[1] if treated else sum(own, Fraction(0)) for stratum, own in chances.items()}
    mixed = [stratum for stratum, own in chances.items() if all(own)]
    if not mixed:
        raise NoEstimateError(DETERMINED)
    matched = sum((sizes[stratum] for stratum in mixed), Fraction(0))
    base, *means = (sum(sizes[s] * sums[s][a] / chances[s][a] for s in mixed) / matched for a in range(len(names)))
    unmatched = 1 - matched / sum(sizes.values())
    among = "overlap" if unmatched and not treated else target.among
    return Exact(tuple(mean - base for mean in means), tuple(names[a] for a in order), among, unmatched)
