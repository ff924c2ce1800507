"""The parts of the bound, as `budget` reports them."""

from dataclasses import dataclass

from cilogic.core.record import Record
from cilogic.planning.bound.workload import Kind, Regime


@dataclass(frozen=True)
class Samples(Record):
    """A number of rows, which may be past the largest float."""

    log10_samples: float | None
    """Its logarithm. None for no rows at all."""
    samples: float | None
    """The number itself. None past 10³⁰⁰."""


@dataclass(frozen=True)
class Corollary(Samples):
    """A closed-form bound on Equation (5)."""

    numbers: tuple[int, ...]
    """The corollaries that give it: 1, 3, 4, or 3 and 4."""


@dataclass(frozen=True)
class Saving(Samples):
    """The rows that one line of knowledge, or one question, saves."""

    share: float
    """Their share of the rows that were needed before."""
    place: str
    """The file and the line's number."""
    text: str


@dataclass(frozen=True)
class Expertise(Record):
    """What the knowledge takes off Equation (5)."""

    without: Samples
    """The rows needed without it."""
    saved: Samples
    share: float
    """`saved` as a share of `without`."""
    lines: tuple[Saving, ...]
    """What each line saves, the most first. A test that several lines settle counts once."""


@dataclass(frozen=True)
class Questions(Record):
    """The questions and experiments that save the most rows within a cost."""

    cost_limit: float
    cost: float
    optimal: bool
    """Whether no other choice saves more. False if the time limit came first."""
    chosen: tuple[Saving, ...]
    """Each one, with what it saves beyond those above it."""
    saved: Samples
    share: float
    """`saved` as a share of Equation (5)."""
    after: Samples
    """The rows that are still needed."""


@dataclass(frozen=True)
class Allocation(Record):
    """The part of α that Equation (5) gives to a group of tests."""

    levels: Kind
    """The level counts of their pairs, the smaller first."""
    regime: Regime
    """Which case of Lemma 1 they fall under."""
    tests: int
    share: float
    """Their share of α."""
    log10_alpha: float
    """The logarithm of the α of the whole group."""
    log10_alpha0: float
    """That of Theorem 1's α₀: the α of one test of the first regime, for a pair with these level counts."""


@dataclass(frozen=True)
class Confidence(Record):
    """What one bound says of a number of rows."""

    log10_alpha: float | None
    """The logarithm of the bound on the chance of error, which may exceed 1. None if no test is left."""
    confidence: float
    """1 − α, or 0 where α exceeds 1."""


@dataclass(frozen=True)
class Bought(Record):
    """The confidence that a given number of rows buy."""

    rows: int
    equation5: Confidence
    guaranteed: Confidence
    """By the sum of the tests' error bounds."""
