"""The tests that are left to the data, in groups, with the sums that the bounds need. All sums are logarithms.

A test of a pair with ℓᵢ and ℓⱼ levels, given a set with M strata, has e = ε/√(ℓᵢℓⱼ) and the weight
h = max(e⁻², min(M^(3/8)/e, M^(5/14)/e^(8/7))). Its regime is 1, 2 or 3, as the first, second or third term is h.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Literal, NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement
from cilogic.planning.bound.conditioning import Pool, count_sets, log_moment, most_strata, sets_by_strata
from cilogic.planning.bound.logarithms import ZERO, log_less, log_of, log_sum
from cilogic.planning.bound.settled import Settled

Kind = tuple[int, int]
"""The level counts of a pair, the smaller first."""
Regime = Literal[1, 2, 3]
ALL_STRATA = 5_000
"""With no more kinds of set than this, each M is counted, however large."""
ROOM = 1_000_000
"""How many kinds of set are counted, over all kinds of pair. Each is an entry in a dict of long integers."""


class Batch(NamedTuple):
    """Tests of one kind of pair: those with one M, or all those past the last M that is counted."""

    kind: Kind
    regime: Regime
    tests: int
    weight: float
    """Σ h."""
    spread: float
    """Σ M·h²."""
    sparse: float
    """Σ h·√M."""
    strata: float
    """The largest M."""
    mixed: bool = False


class PairTests:
    """The tests of any one pair of a kind."""

    def __init__(self, kind: Kind, pool: Pool, most: int, epsilon: float, room: int, clock: Clock) -> None:
        self.kind, self._pool, self._most, self._clock = kind, pool, most, clock
        self.log_e = math.log(epsilon) - math.log(kind[0] * kind[1]) / 2
        # The third regime starts past M = e⁻⁸, which is computed exactly, since M may lie on the boundary.
        self._third = math.floor(Fraction(kind[0] * kind[1]) ** 4 / Fraction(str(epsilon)) ** 8)
        self._largest = most_strata(pool, most)
        few = math.prod(min(size, most) + 1 for size in pool.values()) <= min(room, ALL_STRATA)
        self._counts, self._cap = sets_by_strata(pool, most, self._largest if few else self._third, room, clock)
        self.tests = count_sets(sum(pool.values()), most)
        self._moments: dict[float, float] = {}
        self.exact = self._cap >= min(self._third, self._largest)

    def log_h(self, strata: int) -> float:
        log_m, log_e = math.log(strata), self.log_e
        return max(-2 * log_e, min(3 / 8 * log_m - log_e, 5 / 14 * log_m - 8 / 7 * log_e))

    @cached_property
    def weight(self) -> float:
        return log_sum(batch.weight for batch in self.batches(1, Counter()))

    def batches(self, pairs: int, known: Counter[int]) -> Iterator[Batch]:
        """Yield the tests of so many pairs, less the known ones, which are counted by M."""
        for strata, sets in self._counts.items():
            if tests := pairs * sets - known[strata]:
                log_m, log_h = math.log(strata), self.log_h(strata)
                regime: Regime = 3 if strata > self._third else 2 if strata**3 > self._third else 1
                weight = math.log(tests) + log_h
                yield Batch(self.kind, regime, tests, weight, weight + log_h + log_m, weight + log_m / 2, log_m)
        beyond = {strata: count for strata, count in known.items() if strata > self._cap}
        if tests := pairs * (self.tests - self._counts.total()) - sum(beyond.values()):
            yield self._rest(pairs, tests, beyond)

    def _rest(self, pairs: int, tests: int, known: Pool) -> Batch:
        """The third regime's term is at least h in the second regime too, so a lowered cap errs on the safe side."""
        counted = [(math.log(strata), math.log(pairs * sets)) for strata, sets in self._counts.items()]
        counted += [(math.log(strata), math.log(count)) for strata, count in known.items()]

        def moment(power: float) -> float:
            if power not in self._moments:
                self._moments[power] = log_moment(self._pool, self._most, power, self._clock)
            whole = math.log(pairs) + self._moments[power]
            rest = log_less(whole, log_sum(count + power * log_m for log_m, count in counted))
            return max(rest, math.log(tests) + power * math.log(self._cap + 1))

        def total(of_h: int, of_m: float) -> float:
            third = moment(5 / 14 * of_h + of_m) - 8 / 7 * of_h * self.log_e
            first = moment(of_m) - 2 * of_h * self.log_e if self._cap**3 < self._third else ZERO
            return log_sum([first, third])

        return Batch(self.kind, 3, tests, total(1, 0), total(2, 1), total(1, 0.5), log_of(self._largest), mixed=True)


class Workload:
    """All the tests among some variables. The cost grows with the distinct level counts, and barely with the tests."""

    def __init__(self, levels: Sequence[int], epsilon: float, clock: Clock) -> None:
        self.levels, self.epsilon, self.clock = levels, epsilon, clock
        self._pool = pool = Counter(levels)
        kinds = combinations_with_replacement(sorted(pool), 2)
        counts = {(a, b): math.comb(pool[a], 2) if a == b else pool[a] * pool[b] for a, b in kinds}
        self.pairs = +Counter(counts)
        self._sets: dict[tuple[Kind, int], PairTests] = {}

    @property
    def exact(self) -> bool:
        """False if some sum so far is only an upper bound."""
        return all(sets.exact for sets in self._sets.values())

    def kind(self, x: int, y: int) -> Kind:
        a, b = sorted((self.levels[x], self.levels[y]))
        return a, b

    def strata(self, claim: Statement) -> int:
        return math.prod(self.levels[v] for v in claim.given)

    def sets(self, kind: Kind, most: int) -> PairTests:
        if (kind, most) not in self._sets:
            self.clock.tick("counting tests", len(self._sets))
            room = max(200, ROOM // max(10, len(self.pairs)))
            self._sets[kind, most] = PairTests(kind, self._pool - Counter(kind), most, self.epsilon, room, self.clock)
        return self._sets[kind, most]

    def weight_of(self, claim: Statement, most: int) -> float:
        return self.sets(self.kind(claim.x, claim.y), most).log_h(self.strata(claim))

    def weight_up_to(self, most: int) -> float:
        """Return Σ h over all the tests whose sets have at most `most` members."""
        return log_sum(math.log(pairs) + self.sets(kind, most).weight for kind, pairs in self.pairs.items())

    def left(self, settled: Settled) -> list[Batch]:
        known: dict[Kind, Counter[int]] = defaultdict(Counter)
        for claim in settled.statements:
            known[self.kind(claim.x, claim.y)][self.strata(claim)] += 1
        pairs = self.pairs - Counter(self.kind(*pair) for pair in settled.pairs)
        return [b for kind, count in pairs.items() for b in self.sets(kind, settled.most).batches(count, known[kind])]
