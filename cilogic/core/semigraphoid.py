"""The semigraphoid axioms as rules: ij|L and ik|jL give ik|L and ij|kL. A test holds them to `encodings/axioms.cil`.

They are Horn clauses, so forward chaining finds all that a set of independencies implies.
"""

from collections.abc import Container, Iterable, Iterator

from cilogic.core.facts import Key

Derivations = dict[Key, tuple[Key, ...]]
"""Independencies, each with the two that it follows from, or with none if it was assumed."""


def _key(a: int, b: int, given: int) -> Key:
    return (a, b, given) if a < b else (b, a, given)


def rules_using(premise: Key, size: int) -> Iterator[tuple[Key, Key, Key]]:
    """Yield the other premise and the two conclusions of each rule that has this premise."""
    a, b, given = premise
    for i, j in ((a, b), (b, a)):
        for k in range(size):
            if k != i and k != j:
                rest = given & ~(1 << k)
                plain, wider = _key(i, k, rest), _key(i, k, rest | 1 << j)
                other, derived = (wider, plain) if rest == given else (plain, wider)
                yield other, derived, (a, b, given ^ 1 << k)


def consequences(
    assumed: Iterable[Key], closed: Container[Key], stop: Container[Key], size: int
) -> tuple[Derivations, Key | None]:
    """Return what `assumed` adds to a `closed` set, and the first member of `stop` among it, where chaining ends."""
    new: Derivations = dict.fromkeys(assumed, ())
    queue = list(new)
    for premise in queue:
        if premise in stop:
            return new, premise
        for other, *conclusions in rules_using(premise, size):
            if other in new or other in closed:
                for conclusion in conclusions:
                    if conclusion not in new and conclusion not in closed:
                        new[conclusion] = (premise, other)
                        queue.append(conclusion)
    return new, None
