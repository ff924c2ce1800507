"""Does a claim that has no counterexample say anything, or is there no case for it to be wrong about?"""

from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.graphs import DagTerm
from cilogic.logic.grounder import Env, environment, with_kinds
from cilogic.logic.syntax import GRAPHS, Definition, Node
from cilogic.logic.world import World


class Needs(NamedTuple):
    """The fewest variables on which a formula's quantifiers have the bindings that it takes to fail, and to hold."""

    to_fail: int = 0
    to_hold: int = 0


class Vacuity:
    def __init__(self, world: World, claim: Definition, terms: Sequence[DagTerm]) -> None:
        self.world, self.claim, self.terms = world, claim, tuple(terms)
        self._cases_of, self._needs_of = cache(self._cases_in), cache(self._needs_in)

    def is_vacuous(self) -> bool:
        return self.world.satisfy(self._cases_of(self.claim, self.terms)) is None

    def variables_needed(self) -> int:
        return self._needs_of(self.claim, self.terms).to_fail

    def _cases_in(self, definition: Definition, arguments: tuple[Any, ...]) -> int:
        return self._cases(definition.body, environment(definition, arguments))

    def _cases(self, node: Node, env: Env) -> int:
        """Return the literal for "some binding passes every `where` and left side on the way to a conclusion".

        A built-in definition is a conclusion, since its own premises are not the user's.
        """
        world = self.world
        if node.operator == "forall":
            if node.binders[0].type in GRAPHS:
                binders = with_kinds(node, env)[0].binders
                return self._given(node, env | {b.name: world.unknown_dag(b.name, kind=b.type) for b in binders})
            return world.circuit.any(self._given(node, bound) for bound in world.bindings(node, env))
        if node.operator == "implies":
            return self._given(node, env)
        if node.operator == "and":
            return world.circuit.any(self._cases(part, env) for part in node.operands)
        if node.target and not node.target.built_in:
            return self._cases_of(node.target, self._arguments(node, env))
        return TRUE if self._needs(node, env).to_fail <= world.size else FALSE

    def _given(self, node: Node, env: Env) -> int:
        premise, conclusion = node.operands[-2:]
        holds = self.world.ground(premise, env)
        return FALSE if holds == FALSE else self.world.circuit.both(holds, self._cases(conclusion, env))

    def _arguments(self, call: Node, env: Env) -> tuple[Any, ...]:
        return tuple(self.world.ground(operand, env) for operand in call.operands)

    def _needs_in(self, definition: Definition, arguments: tuple[Any, ...]) -> Needs:
        return self._needs(definition.body, environment(definition, arguments))

    def _needs(self, node: Node, env: Env) -> Needs:
        if node.target:
            return self._needs_of(node.target, self._arguments(node, env))
        if node.operator in ("forall", "exists"):
            return self._quantifier_needs(node, env)
        if node.operator not in ("not", "and", "or", "implies", "iff"):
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
        """Bind each variable to the lowest number that is free, however high, and leave each set empty."""
        excluded = self.world.ground(node.operands[0], env)
        free = (v for v in count() if not excluded >> v & 1)
        variables = {binder.name: next(free) for binder in node.binders if binder.type == "variable"}
        bound = env | {binder.name: 0 for binder in node.binders} | variables
        guard, body = (self._needs(part, bound) for part in node.operands[1:])
        least = max(guard.to_hold, max(variables.values(), default=-1) + 1)
        return Needs(max(least, body.to_fail), 0) if node.operator == "forall" else Needs(0, max(least, body.to_hold))
