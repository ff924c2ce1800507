"""Sums and ratios of probabilities, simplified as they are made, by the chain rule and the graph's separations."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.effects.identify.formulas.diagram import Diagram
from cilogic.effects.identify.formulas.terms import Probability, Product, Ratio, Sum, free_in, length_of

MOST_TERMS = 10_000
"""A formula can double in length at each step of its derivation, and one of more probabilities fills a book."""


class TooLongError(Exception):
    """The formula would be past `MOST_TERMS`."""


@dataclass(frozen=True)
class Algebra:
    diagram: Diagram
    selected: int
    """Every probability is given these, and none writes them."""
    clock: Clock

    def probability(self, of: int, given: int) -> Probability:
        """Return P(of | given), less the conditions that make no difference."""
        return Probability(of, given & self.diagram.connected(of, given | self.selected))

    @cached_property
    def _position(self) -> dict[int, int]:
        return {v: place for place, v in enumerate(self.diagram.order)}

    def summed(self, over: int, product: Product) -> Product:
        """Return the sum, with each variable that can be summed out gone, and each term outside that can be."""
        over, product = _unnested(over, _cancelled(product))
        before = None
        while over != before:
            before = over
            for v in self.clock.watched(sorted(members_of(over), key=self._position.__getitem__)[::-1]):
                inside, outside = _split(product, 1 << v)
                rest = self._without(v, inside)
                if rest is not None:
                    over, product = over & ~(1 << v), outside + rest
        while over:
            joined, wider = 0, over & -over
            while wider != joined:
                joined = wider
                inside, outside = _split(product, joined)
                wider |= free_in(inside) & over
            over, product = over & ~joined, (*outside, Sum(joined, _chained(inside)))
        return product

    def ratio(self, above: Product, below: Product) -> Product:
        """Return the ratio, with common terms cancelled."""
        if length_of(above + below) > MOST_TERMS:
            raise TooLongError
        top, bottom = list(above), []
        for term in below:
            if term in top:
                top.remove(term)
            else:
                bottom.append(term)
        match top, bottom:
            case _, []:
                return tuple(top)
            case [Probability(both, given)], [Probability(of, same)] if given == same and not of & ~both:
                return (self.probability(both & ~of, given | of),)
        return (Ratio(tuple(top), tuple(bottom)),)

    def _without(self, v: int, product: Product) -> "Product | None":
        """Return the sum over v of terms that all hold it, if it can be written with no sum around it."""
        match product:
            case [Ratio(above, below)] if not free_in(below) >> v & 1:
                return self.ratio(self.summed(1 << v, above), below)
        terms = [term for term in product if isinstance(term, Probability)]
        if len(terms) < len(product):
            return None
        joint, *others = sorted(terms, key=lambda term: min(map(self._position.__getitem__, members_of(term.of))))
        for term in self.clock.watched(others):
            given = (joint.given | term.given) & ~joint.of
            if term.of & joint.free or not (self._extends(joint, given) and self._extends(term, given | joint.of)):
                return None
            joint = Probability(joint.of | term.of, given)
        if not joint.of >> v & 1:
            return None
        return () if joint.of == 1 << v else (self.probability(joint.of & ~(1 << v), joint.given),)

    def _extends(self, term: Probability, given: int) -> bool:
        """Whether the probability is the same with these further conditions."""
        return not self.diagram.connected(term.of, term.given | self.selected) & given & ~term.given


def _split(product: Product, variables: int) -> tuple[Product, Product]:
    """Return the terms that hold any of the variables, and the rest."""
    return tuple(t for t in product if t.free & variables), tuple(t for t in product if not t.free & variables)


def _cancelled(product: Product) -> Product:
    """Write b × a / b as a."""
    for term in product:
        if isinstance(term, Ratio) and Counter(term.below) <= Counter(product):
            rest = list(product)
            for part in (term, *term.below):
                rest.remove(part)
            return _cancelled((*rest, *term.above))
    return product


def _unnested(over: int, product: Product) -> tuple[int, Product]:
    """Join the inner sums to the outer one, but for those whose variables have a namesake outside them."""
    terms: Product = ()
    for term in product:
        if isinstance(term, Sum) and term.free & over and not term.over & (over | free_in(product)):
            over, terms = over | term.over, terms + term.body
        else:
            terms += (term,)
    return over, terms


def _chained(product: Product) -> Product:
    """Write P(a | c) P(b | a, c) as P(a, b | c)."""
    terms: Product = ()
    for term in product:
        match terms, term:
            case [*_, Probability() as last], Probability(of, given) if given == last.free:
                terms = (*terms[:-1], Probability(last.of | of, last.given))
            case _:
                terms += (term,)
    return terms
