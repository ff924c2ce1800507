"""The one grounder: from a checked tree to a literal of the circuit, over any mix of known and unknown facts and DAGs.

A tree is compiled once into closures. A variable is its number, a set a bit mask, and a graph a term of `graphs.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import Any

from cilogic.core.clock import Clock
from cilogic.core.errors import option
from cilogic.core.facts import Key, elementary_keys, mask_of, members_of, subsets
from cilogic.logic.circuit import FALSE, TRUE, Circuit, Number
from cilogic.logic.graphs import SHORTCUTS, DagTerm
from cilogic.logic.syntax import CONNECTIVES, GRAPHS, Binder, Definition, Node, Type

Env = dict[str, Any]
MOST_IN_A_SUM = 100_000
"""A sum has one literal for each unit, and definitions that add each other could double that without end."""


class Grounder(ABC):
    def __init__(self, circuit: Circuit, size: int, facts: Mapping[Key, int], clock: Clock) -> None:
        self.circuit, self.size, self.facts, self.clock = circuit, size, facts, clock
        self.shortcuts = SHORTCUTS
        self._calls: dict[tuple[Definition, tuple[Any, ...]], Any] = {}

    @abstractmethod
    def some_dags(self, quantifier: Node, env: Env) -> int:
        """Return the literal for "some DAGs are a `case` of this quantifier"."""

    def recovers(self, node: Node, graph: DagTerm) -> int:
        """Return the literal for "the algorithm, run on the facts, returns this DAG's class"."""
        node.place.fail(f"`recovers` speaks of an algorithm, and none is given. Name one with {option('algorithm')}.")

    def ground(self, node: Node, env: Env) -> Any:
        return _compiled(node)(self, env)

    def call(self, definition: Definition, arguments: tuple[Any, ...] = ()) -> Any:
        value = self._calls.get((definition, arguments))
        if value is None:
            if definition.built_in and definition.name in self.shortcuts:
                value = getattr(arguments[0], definition.name)(*arguments[1:])
            else:
                value = self.ground(definition.body, environment(definition, arguments))
            self._calls[definition, arguments] = value
        return value

    def case(self, quantifier: Node, env: Env) -> int:
        """Return the literal for "these bindings settle the quantifier": an example, or for `forall` a counterexample."""
        guard = self.ground(quantifier.operands[1], env)
        if guard == FALSE:
            return FALSE
        body = self.ground(quantifier.operands[2], env)
        return self.circuit.both(guard, -body if quantifier.operator == "forall" else body)

    def bindings(self, quantifier: Node, env: Env) -> Iterator[Env]:
        """Yield the ways to bind a quantifier's variables and sets, small sets first. Each reuses one dictionary."""
        self.clock.check()
        free = (1 << self.size) - 1 & ~self.ground(quantifier.operands[0], env)
        return self._bind(quantifier.binders, free, dict(env))

    def _bind(self, binders: Sequence[Binder], free: int, env: Env) -> Iterator[Env]:
        """What is bound together is distinct: no variable twice, and no set that meets another binding."""
        name, is_set, rest = binders[0].name, binders[0].type == "set", binders[1:]
        for value in _submasks(free) if is_set else members_of(free):
            env[name] = value
            if rest:
                self.clock.check()
                yield from self._bind(rest, free & ~(value if is_set else 1 << value), env)
            else:
                yield env


def environment(definition: Definition, arguments: Sequence[Any]) -> Env:
    return {binder.name: value for binder, value in zip(definition.parameters, arguments, strict=True)}


def with_kinds(quantifier: Node, env: Env) -> tuple[Node, Env]:
    """Return a quantifier over graphs with each `like` settled. A graph that only lends its kind leaves the bindings."""
    if not any(binder.like for binder in quantifier.binders):
        return quantifier, env
    kinds = tuple(env[binder.like].kind if binder.like else binder.type for binder in quantifier.binders)
    settled, unused = _settled(quantifier, kinds)
    return settled, {name: value for name, value in env.items() if name not in unused}


@cache
def _settled(quantifier: Node, kinds: tuple[Type, ...]) -> tuple[Node, set[str]]:
    binders = tuple(b._replace(type=kind, like="") for b, kind in zip(quantifier.binders, kinds, strict=True))
    unused = {binder.like for binder in quantifier.binders}.difference(*map(Node.names, quantifier.operands))
    return replace(quantifier, binders=binders, compiled=None), unused


@cache
def _submasks(mask: int) -> list[int]:
    return [mask_of(members) for members in subsets(members_of(mask))]


def _require_elementary(node: Node, i: int, j: int, given: int) -> None:
    if i == j or given & (1 << i | 1 << j):
        node.place.fail(
            "a statement needs two different variables and a set that holds neither. "
            "Bind the variables together, and the set as in `forall C without i, j`."
        )


Compiled = Callable[[Grounder, Env], Any]


def _compiled(node: Node) -> Compiled:
    if node.compiled is None:
        parts = [_compiled(operand) for operand in node.operands]
        if node.binders:
            node.compiled = _quantifier(node, parts)
        elif node.operator in CONNECTIVES:
            node.compiled = _connective(node, parts)
        else:
            node.compiled = _atom(node, parts)
    return node.compiled


def _connective(node: Node, parts: list[Compiled]) -> Compiled:
    first, last = parts[0], parts[-1]

    def implies(g: Grounder, env: Env) -> int:
        premise = first(g, env)
        return TRUE if premise == FALSE else g.circuit.either(-premise, last(g, env))

    match node.operator:
        case "not":
            return lambda g, env: -first(g, env)
        case "and":
            return lambda g, env: g.circuit.all(part(g, env) for part in parts)
        case "or":
            return lambda g, env: -g.circuit.all(-part(g, env) for part in parts)
        case "implies":
            return implies
        case _:
            return lambda g, env: g.circuit.same(first(g, env), last(g, env))


def _quantifier(node: Node, parts: list[Compiled]) -> Compiled:
    sign = -1 if node.operator == "forall" else 1
    if node.binders[0].type in GRAPHS:
        return lambda g, env: sign * g.some_dags(*with_kinds(node, env))
    if node.operator == "count":
        return lambda g, env: g.circuit.count(g.case(node, bound) for bound in g.bindings(node, env))
    return lambda g, env: -sign * g.circuit.all(-g.case(node, bound) for bound in g.bindings(node, env))


def _atom(node: Node, parts: list[Compiled]) -> Compiled:
    word, target = node.word, node.target

    def indep(g: Grounder, env: Env) -> int:
        i, j, given = parts[0](g, env), parts[1](g, env), parts[2](g, env)
        literal = g.facts.get((i, j, given) if i < j else (j, i, given))
        if literal is None:
            _require_elementary(node, i, j, given)
        return literal or FALSE

    def indep_of_sets(g: Grounder, env: Env) -> int:
        left, right, given = (part(g, env) for part in parts)
        if left & right or (left | right) & given:
            node.place.fail(
                "the three sets of a statement must not overlap. Bind them together, as in `forall A, B, C`."
            )
        return g.circuit.all(g.facts[key] for key in elementary_keys(left, right, given))

    def arithmetic(g: Grounder, env: Env) -> Number:
        numbers = [part(g, env) for part in parts]
        if sum(map(len, numbers)) > MOST_IN_A_SUM:
            node.place.fail(f"this sum can pass the limit of {MOST_IN_A_SUM:,}. Use smaller numbers.")
        return g.circuit.total(numbers, []) if node.operator == "+" else g.circuit.total(numbers[:1], numbers[1:])

    def difference(g: Grounder, env: Env) -> int:
        return reduce(lambda mask, part: mask & ~part(g, env), parts[1:], int(parts[0](g, env)))

    def union(g: Grounder, env: Env) -> int:
        mask = 0
        for part in parts:
            mask |= part(g, env)
        return mask

    def call(g: Grounder, env: Env) -> Any:
        arguments = tuple([part(g, env) for part in parts])
        if target is not None and target.built_in and word == "separated":
            _require_elementary(node, *arguments[1:])
        return target and g.call(target, arguments)

    number = [TRUE] * int(word) if node.operator == "number" else []
    atoms: dict[str, Compiled] = {
        "name": lambda g, env: env[word],
        "singleton": lambda g, env: 1 << env[word],
        "+": arithmetic if word == "number" else union,
        "-": arithmetic if word == "number" else difference,
        "size": lambda g, env: [TRUE] * parts[0](g, env).bit_count(),
        "indep_of_sets": indep_of_sets,
        "edge": lambda g, env: parts[0](g, env).edge(parts[1](g, env), parts[2](g, env)),
        "bidirected": lambda g, env: parts[0](g, env).bidirected(parts[1](g, env), parts[2](g, env)),
        "recovers": lambda g, env: g.recovers(node, parts[0](g, env)),
        "call": call,
        "indep": indep,
        "arrow": lambda g, env: parts[0](g, env).arrow(parts[1](g, env), parts[2](g, env)),
        "in": lambda g, env: TRUE if parts[1](g, env) >> parts[0](g, env) & 1 else FALSE,
        "number": lambda g, env: number,
        "true": lambda g, env: TRUE,
        "false": lambda g, env: FALSE,
    }
    return atoms.get(node.operator) or _comparison(node, *parts)


_SET_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "=": lambda a, b: a == b,
    "!=": lambda a, b: a != b,
    "<=": lambda a, b: a | b == b,
    ">=": lambda a, b: a | b == a,
    "<": lambda a, b: a | b == b != a,
    ">": lambda a, b: a | b == a != b,
}


def _comparison(node: Node, left: Compiled, right: Compiled) -> Compiled:
    sign = -1 if node.operator in ("!=", "<", ">") else 1
    if node.word != "number":
        related = _SET_RELATIONS[node.operator]
        return lambda g, env: TRUE if related(left(g, env), right(g, env)) else FALSE

    def compare(g: Grounder, env: Env) -> int:
        a, b = left(g, env), right(g, env)
        below = g.circuit.at_most(a, b) if node.operator not in ("<", ">=") else TRUE
        above = g.circuit.at_most(b, a) if node.operator not in (">", "<=") else TRUE
        return sign * g.circuit.both(below, above)

    return compare
