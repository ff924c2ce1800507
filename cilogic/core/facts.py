"""Elementary statements, and the answers to them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, product
from typing import Literal, NamedTuple

from cilogic.core.names import written

Given = tuple[int, ...]
Key = tuple[int, int, int]
"""A statement as (x, y, mask), with x < y, for work on all the statements of a few variables."""
Origin = Literal["data", "distribution", "graph", "listed", "oracle", "expert", "axioms", "completion"]


class Statement(NamedTuple):
    """The statement that x is independent of y given a set. Build it with `statement`, which sorts its parts."""

    x: int
    y: int
    given: Given


class Fact(NamedTuple):
    """A source's answer to one statement."""

    statement: Statement
    independent: bool | None
    origin: Origin
    p: float | None = None
    margin: float = 1.0
    """The strength of the answer. For a test, its distance from the threshold on the z scale."""
    because: tuple["Fact", ...] = ()
    """For a fact that the axioms add, stated facts that imply it."""


def statement(x: int, y: int, given: Iterable[int] = ()) -> Statement:
    return Statement(x, y, tuple(sorted(given))) if x < y else Statement(y, x, tuple(sorted(given)))


def subsets(pool: Sequence[int], most: int | None = None) -> Iterator[Given]:
    """Yield the subsets of `pool` with at most `most` members, the small ones first."""
    largest = len(pool) if most is None else min(most, len(pool))
    return chain.from_iterable(combinations(pool, size) for size in range(largest + 1))


def all_statements(variables: Sequence[int]) -> Iterator[Statement]:
    """Yield each of the n(n−1)·2ⁿ⁻³ elementary statements once, by pair and then by set."""
    for x, y in combinations(variables, 2):
        for given in subsets([v for v in variables if v not in (x, y)]):
            yield statement(x, y, given)


def mask_of(members: Iterable[int]) -> int:
    """Return a set of variables as a bit mask."""
    return sum(1 << member for member in members)


def members_of(mask: int) -> Given:
    """Return the variables in a bit mask, in order."""
    members = []
    while mask:
        lowest = mask & -mask
        members.append(lowest.bit_length() - 1)
        mask ^= lowest
    return tuple(members)


def submasks(mask: int) -> Iterator[int]:
    part = mask
    while part:
        yield part
        part = part - 1 & mask
    yield 0


def elementary_keys(left: int, right: int, given: int) -> Iterator[Key]:
    """Yield the elementary statements that a statement about sets stands for (Matúš, 1992)."""
    for x, y in product(members_of(left), members_of(right)):
        for more in submasks((left | right) & ~(1 << x | 1 << y)):
            yield min(x, y), max(x, y), given | more


def key_of(claim: Statement) -> Key:
    return claim.x, claim.y, mask_of(claim.given)


def statement_of(key: Key) -> Statement:
    return Statement(key[0], key[1], members_of(key[2]))


def fact_line(pair: Sequence[str], given: Sequence[str], independent: bool = True, sign: str = "_||_") -> str:
    """Return a fact as a line of a model file.

    >>> fact_line(["B", "D"], ["C"], independent=False)
    'B not _||_ D | C'
    """
    condition = " | " + ", ".join(map(written, given)) if given else ""
    return f"{written(pair[0])} {sign if independent else 'not ' + sign} {written(pair[1])}{condition}"


def statement_line(claim: Statement, names: Sequence[str], independent: bool = True) -> str:
    """Return a statement about numbered variables as a line of a model file."""
    return fact_line((names[claim.x], names[claim.y]), [names[v] for v in claim.given], independent)
