"""What a graph implies and what the input says against it, as several commands report it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cilogic.core.facts import fact_line
from cilogic.core.record import Record
from cilogic.report.records import NamedFact
from cilogic.validation import fit

UNMET = {
    "no hidden cause": (
        "The model has a hidden common cause, which this method rules out: an arrow may be false. Add --latent."
    ),
    "no selection": "The model has selection, which this method rules out: an edge or a mark may be false.",
}
"""The caution for each assumption of learning that a model file can deny."""


@dataclass(frozen=True)
class Fit(Record):
    """The test of a graph against the input."""

    rejected: bool | None
    """Whether a statement that the graph implies fails, after Holm's correction. None if none could be tested."""
    tests: int
    """How many statements were tested."""
    worst: tuple[NamedFact, ...]
    """Up to five that fail, the worst first."""

    @staticmethod
    def of(found: fit.Fit, names: Sequence[str]) -> "Fit":
        worst = tuple(NamedFact.of(fact, names) for fact in found.worst)
        return Fit(bool(worst) if found.tests else None, found.tests, worst)


def statement_text(fact: NamedFact) -> str:
    """Return the independence that a graph implies, whatever its test found."""
    return fact_line(fact.pair, fact.given, sign="⊥")
