"""What a graph implies and what the input says against it, as several commands report it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cilogic.core.facts import fact_line
from cilogic.core.names import counted, listing, written
from cilogic.core.record import Record
from cilogic.data.citests.curves import pair_listing
from cilogic.graphs.graph import NamedEdge, named_edges
from cilogic.report.records import NamedFact
from cilogic.sources.source import Source
from cilogic.validation import fit, misfits

UNMET = {
    "no hidden cause": (
        "The model has a hidden common cause, which this method rules out: an arrow may be false. Add --latent."
    ),
    "no selection": "The model has selection, which this method rules out: an edge or a mark may be false.",
}
"""The caution for each assumption of learning that a model file can deny."""
FOR_CURVES = "--test kernel follows curves."


@dataclass(frozen=True)
class Misfit(Record):
    """A place where the data and the graph differ by enough to change an edge."""

    kind: misfits.Kind
    """A pair with no edge is dependent (`missing`), or is so along a `curve`; or curves explain an edge (`spurious`)."""
    pair: NamedEdge
    """The two variables."""
    given: tuple[str, ...]
    """The conditioning set."""
    size: float
    """The partial correlation that would give the same p-value: from 0 to 1."""

    @staticmethod
    def of(found: misfits.Misfit, names: Sequence[str]) -> "Misfit":
        x, y, given = found.claim
        return Misfit(found.kind, (names[x], names[y]), tuple(names[v] for v in given), found.size)


@dataclass(frozen=True)
class Fit(Record):
    """The test of a graph against the input."""

    rejected: bool | None
    """Whether a statement that the graph implies fails, after Holm's correction. None if none could be tested."""
    tests: int
    """How many statements were tested."""
    worst: tuple[NamedFact, ...]
    """Up to five that fail, the worst first."""
    misfits: tuple[Misfit, ...] = ()
    """For a learnt graph, what could change an edge, the largest first. The text reports only these."""

    @staticmethod
    def of(found: fit.Fit, names: Sequence[str]) -> "Fit":
        worst = tuple(NamedFact.of(fact, names) for fact in found.worst)
        sized = tuple(Misfit.of(misfit, names) for misfit in found.misfits)
        return Fit(bool(worst) if found.tests else None, found.tests, worst, sized)

    @property
    def curved(self) -> tuple[NamedEdge, ...]:
        """The pairs whose edge a curve could add or remove."""
        return tuple(misfit.pair for misfit in self.misfits if misfit.kind != "missing")


def misfit_lines(found: Fit | None) -> list[str]:
    """Give the largest misfit by its place and size, and the remedy if one is known."""
    if found is None or not found.misfits:
        return []
    first, others = found.misfits[0], len(found.misfits) - 1
    a, b = map(written, first.pair)
    size = f"{'partial ' if first.given else ''}correlation of {first.size:.2f}"
    given = f" given {listing(first.given)}" if first.given else ""
    place = {
        "missing": f"An edge may be missing: {a} and {b} are dependent{given} (a {size})",
        "curve": f"An edge may be missing: {a} and {b} are dependent along a curve{given} (as strong as a {size})",
        "spurious": f"The edge between {a} and {b} may be false (a {size}): curves in {listing(first.given)} explain it",
    }[first.kind]
    more = f"; --json has {counted(others, 'smaller misfit')}" if others else ""
    return [f"{place}{more}."] if first.kind == "missing" else [f"{place}{more}.", FOR_CURVES]


def curve_warnings(source: Source) -> list[str]:
    """Name the curves that a linear test takes for independence, for the commands that test no graph."""
    pairs = named_edges(fit.unseen_curves(source), source.names)
    return [f"Dependent, but not linearly: {pair_listing(pairs)}. {FOR_CURVES}"] if pairs else []


def statement_text(fact: NamedFact) -> str:
    """Return the independence that a graph implies, whatever its test found."""
    return fact_line(fact.pair, fact.given, sign="⊥")
