"""The one grounder: from a checked tree to a literal of the circuit, over any mix of known and unknown facts and DAGs.

A tree is compiled once into closures. A variable is its number, a set one of `sets.py`, and a graph a term of `graphs.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

from cilogic.core.clock import Clock
from cilogic.core.errors import option
from cilogic.core.facts import Key, elementary_keys, members_of
from cilogic.logic.circuit import FALSE, TRUE, Circuit, Number
from cilogic.logic.graphs import SHORTCUTS, DagTerm
from cilogic.logic.sets import Members, Set, Sets, has, small_first, surely_in, written_out
from cilogic.logic.syntax import CONNECTIVES, GRAPHS, Binder, Definition, Node, Type

Env = dict[str, Any]
MOST_IN_A_SUM = 100_000
"""A sum has one literal for each unit, and definitions that add each other could double that without end."""


class Grounder(ABC):
    def __init__(self, circuit: Circuit, size: int, facts: Mapping[Key, int], clock: Clock) -> None:
        self.circuit, self.size, self.facts, self.clock = circuit, size, facts, clock
        self.shortcuts, self.sets = SHORTCUTS, Sets(circuit, size)
        self._calls: dict[tuple[Definition, tuple[Any, ...]], Any] = {}

    @abstractmethod
    def some_dags(self, quantifier: Node, env: Env) -> int:
        """Return the literal for "some DAGs are a `case` of this quantifier"."""

    def recovers(self, node: Node, graph: DagTerm) -> int:
        """Return the literal for "the algorithm, run on the facts, returns this DAG's class"."""
        node.place.fail(f"`recovers` speaks of an algorithm, and none is given. Name one with {option('algorithm')}.")

    def ground(self, node: Node, env: Env) -> Any:
        return _compiled(node)(self, env)

    def outline(self, term: Node, env: Env) -> Any:
        """Return an argument's value without asking a graph or a fact. A set that would ask them counts as empty."""
        value = 0 if term.is_computed_set or term.computed_sets() else self.ground(term, env)
        return 0 if isinstance(value, Members) else value

    def fact(self, i: int, j: int, given: int) -> int:
        return self.facts[(i, j, given) if i < j else (j, i, given)]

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
        free = (1 << self.size) - 1 & ~surely_in(self.ground(quantifier.operands[0], env))
        return self._bind(quantifier.binders, free, dict(env))

    def _bind(self, binders: Sequence[Binder], free: int, env: Env) -> Iterator[Env]:
        """What is bound together is distinct: no variable twice, and no set that meets another binding."""
        name, is_set, rest = binders[0].name, binders[0].type == "set", binders[1:]
        for value in small_first(free) if is_set else members_of(free):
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


def _require_elementary(node: Node, i: int, j: int, given: Set) -> None:
    if i == j or written_out(given) & (1 << i | 1 << j):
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
        used = node.names()
        return lambda g, env: sign * _some_dags(g, *with_kinds(node, env), used)
    if node.operator == "rule":
        return partial(_by_rule, node)
    if node.operator == "count":
        return lambda g, env: g.circuit.count(g.case(node, bound) for bound in g.bindings(node, env))
    return lambda g, env: -sign * g.circuit.all(-g.case(node, bound) for bound in g.bindings(node, env))


def _some_dags(g: Grounder, quantifier: Node, env: Env, used: set[str]) -> int:
    """Other worlds are asked about a quantifier over graphs, so it is split into cases whose sets are constants."""
    cases = {
        name: g.sets.cases(value) if name in used else [(0, TRUE)]
        for name, value in env.items()
        if isinstance(value, Members)
    }
    ways = []
    for choice in product(*cases.values()):
        constants = {name: value for name, (value, _) in zip(cases, choice, strict=True)}
        ways.append(g.circuit.all([*(literal for _, literal in choice), g.some_dags(quantifier, env | constants)]))
    return g.circuit.any(ways)


def _by_rule(rule: Node, g: Grounder, env: Env) -> Members:
    literals = {bound[rule.binders[0].name]: g.case(rule, bound) for bound in g.bindings(rule, env)}
    return Members(tuple(literals.get(v, FALSE) for v in range(g.size)))


def _atom(node: Node, parts: list[Compiled]) -> Compiled:
    word, target = node.word, node.target

    def indep(g: Grounder, env: Env) -> int:
        i, j, given = parts[0](g, env), parts[1](g, env), parts[2](g, env)
        literal = g.facts.get((i, j, given) if i < j else (j, i, given))
        if literal is None:
            _require_elementary(node, i, j, given)
            return g.sets.statement(1 << i, 1 << j, given, g.fact)
        return literal

    def indep_of_sets(g: Grounder, env: Env) -> int:
        sets = [part(g, env) for part in parts]
        left, right, given = map(written_out, sets)
        if left & right or (left | right) & given:
            node.place.fail(
                "the three sets of a statement must not overlap. Bind them together, as in `forall A, B, C`."
            )
        if sets != [left, right, given]:
            return g.sets.statement(sets[0], sets[1], sets[2], g.fact)
        return g.circuit.all(g.facts[key] for key in elementary_keys(left, right, given))

    def arithmetic(g: Grounder, env: Env) -> Number:
        numbers = [part(g, env) for part in parts]
        if sum(map(len, numbers)) > MOST_IN_A_SUM:
            node.place.fail(f"this sum can pass the limit of {MOST_IN_A_SUM:,}. Use smaller numbers.")
        return g.circuit.total(numbers, []) if node.operator == "+" else g.circuit.total(numbers[:1], numbers[1:])

    def difference(g: Grounder, env: Env) -> Set:
        return g.sets.difference([part(g, env) for part in parts])

    def union(g: Grounder, env: Env) -> Set:
        return g.sets.union([part(g, env) for part in parts])

    def call(g: Grounder, env: Env) -> Any:
        arguments = tuple([part(g, env) for part in parts])
        if target is not None and target.built_in and word == "separated":
            graph, i, j, given = arguments
            _require_elementary(node, i, j, given)
            if isinstance(given, Members):
                return g.sets.statement(1 << i, 1 << j, given, lambda *key: g.call(target, (graph, *key)))
        return target and g.call(target, arguments)

    def arrow(g: Grounder, env: Env) -> Any:
        return parts[0](g, env).arrow(parts[1](g, env), parts[2](g, env))

    number = [TRUE] * int(word) if node.operator == "number" else []
    atoms: dict[str, Compiled] = {
        "name": lambda g, env: env[word],
        "singleton": lambda g, env: 1 << env[word],
        "+": arithmetic if word == "number" else union,
        "-": arithmetic if word == "number" else difference,
        "&": lambda g, env: g.sets.intersection([part(g, env) for part in parts]),
        "outside": lambda g, env: g.sets.apart(parts[0](g, env), parts[1](g, env)),
        "size": lambda g, env: g.sets.size(parts[0](g, env)),
        "indep_of_sets": indep_of_sets,
        "edge": lambda g, env: parts[0](g, env).edge(parts[1](g, env), parts[2](g, env)),
        "bidirected": lambda g, env: parts[0](g, env).bidirected(parts[1](g, env), parts[2](g, env)),
        "recovers": lambda g, env: g.recovers(node, parts[0](g, env)),
        "call": call,
        "indep": indep,
        "arrow": arrow,
        "before": arrow,
        "in": lambda g, env: has(parts[1](g, env), parts[0](g, env)),
        "number": lambda g, env: number,
        "true": lambda g, env: TRUE,
        "false": lambda g, env: FALSE,
    }
    return atoms.get(node.operator) or _comparison(node, *parts)


def _comparison(node: Node, left: Compiled, right: Compiled) -> Compiled:
    sign = -1 if node.operator in ("!=", "<", ">") else 1

    def of_variables(g: Grounder, env: Env) -> int:
        return sign * (TRUE if left(g, env) == right(g, env) else FALSE)

    def of_numbers(g: Grounder, env: Env) -> int:
        a, b = left(g, env), right(g, env)
        below = g.circuit.at_most(a, b) if node.operator not in ("<", ">=") else TRUE
        above = g.circuit.at_most(b, a) if node.operator not in (">", "<=") else TRUE
        return sign * g.circuit.both(below, above)

    def of_sets(g: Grounder, env: Env) -> int:
        a, b = left(g, env), right(g, env)
        below, above = g.sets.within(a, b), g.sets.within(b, a)
        if node.operator in ("=", "!="):
            return sign * g.circuit.both(below, above)
        holds, converse = (below, above) if node.operator in ("<", "<=") else (above, below)
        return holds if node.operator in ("<=", ">=") else g.circuit.both(holds, -converse)

    return {"variable": of_variables, "number": of_numbers, "set": of_sets}[node.word]
