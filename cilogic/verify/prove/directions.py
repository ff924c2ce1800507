"""An `iff` is proved one direction at a time, since each needs lemmas and a numbering of the variables of its own."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from cilogic.core.clock import Clock
from cilogic.logic.syntax import GRAPHS, Definition, Node
from cilogic.verify.inference.classes import ClassName
from cilogic.verify.prove.exhibits import Exhibit, exhibit
from cilogic.verify.prove.search import Search
from cilogic.verify.prove.symmetry import nests_twice

MOST_PARTS = 16
"""Each part is grounded afresh, and definitions that repeat each other could double their number without end."""


def counterexample(
    theorem: Definition, size: int, over: ClassName | None, seconds: float, clock: Clock
) -> tuple[Exhibit | None, list[Search]]:
    """Return a counterexample on `size` variables, or else the searches that ruled one out.

    If no distribution turns up for the first failure within `seconds`, the later parts have as long to give one.
    """
    searches = (Search(theorem, False, size, over, clock, part=part) for part in directions(theorem))
    proved: list[Search] = []
    for search in searches:
        found = exhibit(search, seconds)
        if found is None:
            proved.append(search)
        elif found.distribution or search.graphs_alone:
            return found, []
        else:
            return _with_distribution(searches, seconds, clock) or found._replace(cut_short=not clock.remaining), []
    return None, proved


def _with_distribution(searches: Iterable[Search], seconds: float, clock: Clock) -> Exhibit | None:
    with clock.at_most(seconds, quietly=True):
        for search in searches:
            found = exhibit(search, seconds)
            if found and found.distribution:
                return found
    return None


def directions(theorem: Definition) -> list[Definition]:
    """Return claims that all hold exactly where the theorem does. One may have further free graphs, which mean "for all".

    Unless one quantifier over graphs lies inside another, a single search is the faster, and the theorem stays whole.

    >>> from cilogic.logic.library import read_formula
    >>> len(directions(read_formula("faithful(G) iff forall H: dag where p_minimal(H): equivalent(G, H)")))
    2
    >>> len(directions(read_formula("faithful(G) iff p_minimal(G)")))
    1
    """
    return list(map(_with_graphs_freed, _split_body(theorem))) if nests_twice(theorem.body) else [theorem]


def _with_graphs_freed(part: Definition) -> Definition:
    """Turn `A implies forall G: B` into `A implies B` with G free, where G would be a third level of quantifiers."""
    premises, node = [], part.body
    while node.operator == "implies":
        premises.append(node)
        node = node.operands[1]
    if node.operator != "forall" or node.binders[0].type not in GRAPHS or not any(map(nests_twice, node.operands)):
        return part
    taken = {binder.name for binder in part.parameters}
    if any(binder.like or binder.name in taken for binder in node.binders):
        return part
    body = Node("implies", node.place, node.operands[1:])
    for outer in reversed(premises):
        body = Node("implies", outer.place, [outer.operands[0], body])
    return _with_graphs_freed(replace(part, parameters=part.parameters + node.binders, body=body))


def _split_body(definition: Definition) -> list[Definition]:
    parts = _parts(definition.body)
    return [replace(definition, body=part) for part in parts] if len(parts) > 1 else [definition]


@cache
def _parts(node: Node) -> list[Node]:
    parts = _split(node)
    return parts if 1 < len(parts) <= MOST_PARTS else [node]


def _split(node: Node) -> list[Node]:
    """Go down only through what distributes over `and`. So an `iff` in a premise, or under `exists`, stays whole."""

    def having(*operands: Node, operator: str = node.operator) -> Node:
        return replace(node, operator=operator, operands=list(operands), compiled=None)

    if node.target and not node.target.built_in:
        return [replace(node, target=part, compiled=None) for part in _split_body(node.target)]
    match node.operator:
        case "iff":
            left, right = node.operands
            return [
                having(premise, part, operator="implies")
                for premise, conclusion in ((left, right), (right, left))
                for part in _parts(conclusion)
            ]
        case "implies" | "forall":
            return [having(*node.operands[:-1], part) for part in _parts(node.operands[-1])]
        case "and":
            whole = [operand for operand in node.operands if len(_parts(operand)) == 1]
            parts = [part for operand in node.operands if operand not in whole for part in _parts(operand)]
            return [having(*whole), *parts] if whole else parts
    return [node]
