"""Does each part of a claim that has no counterexample say something, or is there no case for it to be wrong about?"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.graphs import DagTerm
from cilogic.logic.grounder import Env, environment, with_kinds
from cilogic.logic.syntax import CONNECTIVES, GRAPHS, Definition, Node, Place
from cilogic.logic.world import World


class Needs(NamedTuple):
    """The fewest variables on which a formula's quantifiers have the bindings that it takes to fail, and to hold."""

    to_fail: int = 0
    to_hold: int = 0


class Gap(NamedTuple):
    """A part of a claim that no case reached."""

    part: Node
    needs: int | None
    """The number of variables that it needs, or None if it is its premises that never hold."""


def conclusions(node: Node) -> list[Node]:
    """Return what a formula goes on to assert. A built-in definition is one whole: its premises are not the user's."""
    if node.operator in ("forall", "implies"):
        return node.operands[-1:]
    if node.operator == "and":
        return node.operands
    return [node.target.body] if node.target and not node.target.built_in else []


class Vacuity:
    def __init__(self, world: World, claim: Definition) -> None:
        self.world, self.claim = world, claim
        self._cases_of, self._needs_of = cache(self._cases_in), cache(self._needs_in)
        self._asserted = {claim.body}
        stack = [claim.body]
        while stack:
            new = set(conclusions(stack.pop())) - self._asserted
            self._asserted |= new
            stack += new

    def examined(self, terms: Sequence[DagTerm], before: frozenset[Place]) -> frozenset[Place]:
        """Add to the conclusions that were examined `before` those that some case of this size reaches."""
        if all(node.place in before for node in self._asserted):
            return before
        is_possible = cache(lambda literal: self.world.satisfy(literal) is not None)
        cases = self._cases_of(self.claim, tuple(terms))
        return before | {node.place for node, case in cases.items() if node.place not in before and is_possible(case)}

    def gaps(self, examined: Collection[Place]) -> list[Gap]:
        """Return the largest parts that are no `examined` conclusion, or that would take more variables to matter."""
        found: dict[Node, Gap] = {}

        @cache
        def enter(definition: Definition, arguments: tuple[Any, ...], holds: bool) -> None:
            visit(definition.body, environment(definition, arguments), holds)

        def visit(node: Node, env: Env, holds: bool) -> None:
            """A counterexample would have to make the node hold, or else fail."""
            holds = holds or node.operator == "count"
            needs = self._needs(node, env)[holds]
            too_few = needs > self.world.size
            is_conclusion = node in self._asserted and not holds
            is_gap = node.place not in examined if is_conclusion else too_few
            if is_gap:
                found.setdefault(node, Gap(node, needs if too_few else None))
            elif node.target and not node.target.built_in:
                enter(node.target, self._outlines(node, env), holds)
            else:
                inner = self._lowest_binding(node, env) if node.binders else env
                for operand, value in _values_wanted(node, holds):
                    visit(operand, inner, value)

        enter(self.claim, (0,) * len(self.claim.parameters), False)
        return list(found.values())

    def _cases_in(self, definition: Definition, arguments: tuple[Any, ...]) -> dict[Node, int]:
        return self._cases(definition.body, environment(definition, arguments))

    def _cases(self, node: Node, env: Env) -> dict[Node, int]:
        """Return, for the node and each conclusion in it, the literal for "some binding gets through to its end"."""
        circuit = self.world.circuit
        if not conclusions(node):
            return {node: TRUE if self._needs(node, env).to_fail <= self.world.size else FALSE}
        ways = defaultdict(list, {node: [FALSE]})
        for premise, conclusion, cases in self._ways(node, env):
            ways[node].append(circuit.both(premise, cases[conclusion]))
            for part, case in cases.items():
                ways[part].append(circuit.both(premise, case))
        return {part: circuit.any(literals) for part, literals in ways.items()}

    def _ways(self, node: Node, env: Env) -> Iterator[tuple[int, Node, dict[Node, int]]]:
        """Yield each way from the node to a conclusion: the premise's literal, the conclusion, and its cases."""
        if node.target:
            yield TRUE, node.target.body, self._cases_of(node.target, self._arguments(node, env))
        elif node.operator == "and":
            yield from ((TRUE, part, self._cases(part, env)) for part in node.operands)
        else:
            premise, conclusion = node.operands[-2:]
            for bound in self._bindings(node, env):
                if (holds := self.world.ground(premise, bound)) != FALSE:
                    yield holds, conclusion, self._cases(conclusion, bound)

    def _bindings(self, node: Node, env: Env) -> Iterator[Env]:
        if not node.binders:
            yield env
        elif node.binders[0].type in GRAPHS:
            yield env | {b.name: self.world.unknown_dag(b.name, kind=b.type) for b in with_kinds(node, env)[0].binders}
        else:
            yield from self.world.bindings(node, env)

    def _arguments(self, call: Node, env: Env) -> tuple[Any, ...]:
        return tuple(self.world.ground(operand, env) for operand in call.operands)

    def _outlines(self, call: Node, env: Env) -> tuple[Any, ...]:
        return tuple(self.world.outline(operand, env) for operand in call.operands)

    def _needs_in(self, definition: Definition, arguments: tuple[Any, ...]) -> Needs:
        return self._needs(definition.body, environment(definition, arguments))

    def _needs(self, node: Node, env: Env) -> Needs:
        if node.target:
            return self._needs_of(node.target, self._outlines(node, env))
        if node.binders:
            return self._quantifier_needs(node, env)
        if node.operator not in CONNECTIVES:
            return Needs()
        fail, hold = zip(*(self._needs(part, env) for part in node.operands), strict=True)
        match node.operator:
            case "not":
                return Needs(hold[0], fail[0])
            case "and":
                return Needs(min(fail), max(hold))
            case "or":
                return Needs(max(fail), min(hold))
            case "implies":
                return Needs(max(hold[0], fail[1]), min(fail[0], hold[1]))
        return Needs(min(max(hold[0], fail[1]), max(fail[0], hold[1])), min(max(hold), max(fail)))

    def _quantifier_needs(self, node: Node, env: Env) -> Needs:
        """A `count` holds where it has a case, as an `exists` does."""
        bound = self._lowest_binding(node, env)
        guard, body = (self._needs(part, bound) for part in node.operands[1:])
        least = max([guard.to_hold, *(bound[b.name] + 1 for b in node.binders if b.type == "variable")])
        return Needs(max(least, body.to_fail), 0) if node.operator == "forall" else Needs(0, max(least, body.to_hold))

    def _lowest_binding(self, node: Node, env: Env) -> Env:
        """Bind each variable to the lowest number that is free, however high, and leave each set empty."""
        excluded = self.world.outline(node.operands[0], env)
        free = (v for v in count() if not excluded >> v & 1)
        return env | {binder.name: next(free) if binder.type == "variable" else 0 for binder in node.binders}


def _values_wanted(node: Node, holds: bool) -> list[tuple[Node, bool]]:
    """Return the node's operands, each with a value that helps the node to hold, or else to fail."""
    match node.operator:
        case "not":
            return [(node.operands[0], not holds)]
        case "implies" | "forall":
            premise, conclusion = node.operands[-2:]
            return [(premise, not holds), (conclusion, holds)]
        case "iff":
            return [(operand, value) for operand in node.operands for value in (False, True)]
    return [(operand, holds) for operand in node.operands]
