"""A formula in the observed probabilities, and how it is written. Sets of variables are bit masks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from cilogic.core.facts import Given, members_of
from cilogic.core.names import written

Product: TypeAlias = "tuple[Probability | Sum | Ratio, ...]"
"""Terms that are multiplied. Each lies between 0 and 1 in every model of the graph, and the empty product is 1."""


@dataclass(frozen=True)
class Probability:
    of: int
    given: int = 0
    length = 1

    @property
    def free(self) -> int:
        return self.of | self.given


@dataclass(frozen=True)
class Sum:
    """Its variables are its own: one of the same name outside it is another, as x and x′ are in the front door."""

    over: int
    body: Product

    @cached_property
    def free(self) -> int:
        return free_in(self.body) & ~self.over

    @cached_property
    def length(self) -> int:
        return length_of(self.body)


@dataclass(frozen=True)
class Ratio:
    above: Product
    below: Product

    @cached_property
    def free(self) -> int:
        return free_in(self.above + self.below)

    @cached_property
    def length(self) -> int:
        return length_of(self.above + self.below)


def free_in(product: Product) -> int:
    """Return the variables that are not summed over."""
    free = 0
    for term in product:
        free |= term.free
    return free


def length_of(product: Product) -> int:
    """Return how many probabilities it takes to write a product."""
    return sum(term.length for term in product)


class FrontDoor(NamedTuple):
    mediators: Given
    covariates: Given


class Notation(NamedTuple):
    """Templates for the parts of a formula."""

    effect: str
    bar: str
    prime: str
    sum: str
    ratio: str
    group: str
    spare: str


TEXT = Notation("P({} | do({})) = {}", " | ", "\N{PRIME}", "Σ[{}] {}", "({}) / ({})", "({})", ", for any {}")
LATEX = Notation(
    r"P({} \mid \mathrm{{do}}({})) = {}",
    r" \mid ",
    "'",
    r"\sum_{{{}}} {}",
    r"\frac{{{}}}{{{}}}",
    r"\left({}\right)",
    r"\quad\textrm{{for any }}{}",
)


@dataclass(frozen=True)
class Formula:
    """The outcome's distribution when the cause is set."""

    cause: int
    outcome: int
    product: Product
    front_door: FrontDoor | None = None

    @property
    def spare(self) -> int:
        """The variables that are left over, as the napkin's Z is. The value is the same whatever theirs are."""
        return free_in(self.product) & ~(1 << self.cause | 1 << self.outcome)

    @cached_property
    def variables(self) -> Given:
        """All those that it needs, with the cause and the outcome."""
        return members_of(_mentioned(self.product) | 1 << self.cause)

    def text(self, names: Sequence[str]) -> str:
        return self._written([*map(written, names)], TEXT)

    def latex(self, names: Sequence[str], escaped: Callable[[str], str]) -> str:
        """Return it for LaTeX's mathematics mode. `escaped` makes a name safe as LaTeX's text."""
        return self._written([rf"\textit{{{escaped(name)}}}" for name in names], LATEX)

    def _written(self, names: Sequence[str], notation: Notation) -> str:
        right = _written(self.product, names, free_in(self.product) | 1 << self.cause, notation)
        spare = notation.spare.format(_listed(self.spare, names)) if self.spare else ""
        return notation.effect.format(names[self.outcome], names[self.cause], right) + spare


def _mentioned(product: Product) -> int:
    found = free_in(product)
    for term in product:
        if not isinstance(term, Probability):
            found |= _mentioned(term.body if isinstance(term, Sum) else term.above + term.below)
    return found


def _listed(variables: int, names: Sequence[str]) -> str:
    return ", ".join(names[v] for v in members_of(variables))


def _written(product: Product, names: Sequence[str], taken: int, notation: Notation) -> str:
    """A sum reaches to the end of its product. A variable of its own gains a prime if the name is `taken`."""
    parts = []
    for place, term in enumerate(sorted(product, key=lambda term: not isinstance(term, Probability)), 1):
        if isinstance(term, Probability):
            given = notation.bar + _listed(term.given, names) if term.given else ""
            parts.append(f"P({_listed(term.of, names)}{given})")
        elif isinstance(term, Ratio):
            sides = (_written(side, names, taken, notation) for side in (term.above, term.below))
            parts.append(notation.ratio.format(*sides))
        else:
            own = [name + notation.prime if (term.over & taken) >> v & 1 else name for v, name in enumerate(names)]
            whole = notation.sum.format(_listed(term.over, own), _written(term.body, own, taken | term.over, notation))
            parts.append(whole if place == len(product) else notation.group.format(whole))
    return " ".join(parts) or "1"
