"""Why a formula has its value: the bindings and facts that settle it, in the user's names."""

from collections.abc import Sequence
from typing import Any

from cilogic.core.facts import Statement, elementary_keys, fact_line, members_of, statement, statement_of
from cilogic.core.names import counted, written
from cilogic.logic.circuit import FALSE, TRUE, least_of
from cilogic.logic.graphs import DagTerm, Graph
from cilogic.logic.grounder import Env, environment, with_kinds
from cilogic.logic.orders import order_text
from cilogic.logic.reading.checker import PRIMITIVES
from cilogic.logic.sets import Set, possibly_in, surely_in
from cilogic.logic.syntax import CONNECTIVES, GRAPHS, Binder, Definition, Node
from cilogic.logic.world import World

# How a built-in notion reads when it holds and when it fails. None looks inside its definition; "" says nothing.
PHRASES: dict[str, tuple[str | None, str | None]] = {
    "arrow": ("{0} has {1} → {2}", "{0} lacks {1} → {2}"),
    "edge": ("{0} has {1} -- {2}", "{0} lacks {1} -- {2}"),
    "bidirected": ("{0} has {1} ↔ {2}", "{0} lacks {1} ↔ {2}"),
    "recovers": ("the algorithm recovers {0}", "the algorithm does not recover {0}"),
    "before": ("{1} is before {2} in {0}", "{1} is not before {2} in {0}"),
    "topological": ("{1} is a topological order of {0}", None),
    "adjacent": ("{1} and {2} are adjacent in {0}", "{1} and {2} are not adjacent in {0}"),
    "ancestor": ("{1} is an ancestor of {2} in {0}", "{1} is no ancestor of {2} in {0}"),
    "ancestor_of_set": ("{1} is an ancestor of {2} in {0}", "{1} is no ancestor of {2} in {0}"),
    "v_configuration": ("{0} has the v-configuration {1} -- {2} -- {3}", None),
    "triangle": ("{0} has the triangle {1}, {2}, {3}", None),
    "head_to_head": ("{1} → {2} ← {3}", "its arrows do not meet at {2}"),
    "collider": ("{1} → {2} ← {3} is a collider of {0}", "{1} -- {2} -- {3} is no collider of {0}"),
    "noncollider": ("{1} -- {2} -- {3} is a non-collider of {0}", "{1} -- {2} -- {3} is no non-collider of {0}"),
    "separated": ("{0} d-separates {1} and {2} given {3}", "{0} does not d-separate {1} and {2} given {3}"),
    "subgraph": ("{0} is a subgraph of {1}", ""),
    "keeps_separations": ("{0} has every d-separation of {1}", None),
    "equivalent": ("{0} and {1} are Markov equivalent", "{0} and {1} are not Markov equivalent"),
    "separable": (None, "no set separates {0} and {1}"),
    "separable_without": (None, "no set without {2} separates {0} and {1}"),
    "unshielded": ("the skeleton has the v-configuration {0} -- {1} -- {2}", None),
    "markov": ("{0} is Markov", None),
    "admissible": ("{0} is admissible", None),
    "follows_rule": ("{0} fits the facts", None),
    "some_admissible": (None, "no DAG is admissible"),
    "some_admissible_like": ("some_admissible holds", "no DAG is admissible"),
    "modified_v_stable_like": ("modified_v_stable holds", None),
}
REWORDED = {
    "ug": {"d-separat": "separat"},
    "mag": {
        "d-separat": "m-separat",
        "no DAG": "no MAG",
        "some_admissible holds": "some MAG is admissible",
        "modified_v_stable holds": "modified_v_stable holds among MAGs",
    },
}
THE_GRAPH = "the graph"


class UnsettledError(Exception):
    """The reasons pass through an unknown statement, as where one case fails if it holds and another if it does not."""


class Witness:
    """The reasons why `definition` has a constant value in `world`."""

    def __init__(self, world: World, names: Sequence[str], definition: Definition, arguments: Sequence[Graph]) -> None:
        self.world, self.names = world, names
        self.bindings: dict[str, Any] = {}
        self.facts: dict[Statement, bool] = {}
        self.clauses: list[str] = []
        # A term of its own for each DAG, so that one which equals another still goes by its own name.
        terms = [DagTerm.of(world.circuit, dag) for dag in arguments]
        self._graphs = {term: binder.name for term, binder in zip(terms, definition.parameters, strict=True)}
        if first := next((term for term in terms if term.kind != "order"), None):
            self._graphs[first] = THE_GRAPH
        self._explain(definition.body, environment(definition, terms))

    @property
    def text(self) -> str:
        return "; ".join(dict.fromkeys(filter(None, self.clauses)))

    def _explain(self, node: Node, env: Env) -> None:
        value = self.world.ground(node, env)
        if not {TRUE, FALSE}.issuperset([value] if isinstance(value, int) else value):
            raise UnsettledError
        if not node.binders:
            for part in node.computed_sets():
                self._say_members(part, env)
        if node.binders:
            self._quantifier(node, env, value)
        elif node.operator in ("call", "arrow", "edge", "bidirected", "before", "recovers"):
            self._call(node, env, value)
        elif node.operator == "indep":
            i, j, given = (self.world.ground(operand, env) for operand in node.operands)
            given = _settled(given)
            if given & (1 << i | 1 << j):
                return
            claim = statement(i, j, members_of(given))
            self.facts[claim] = value == TRUE
            pair, condition = ([self.names[v] for v in part] for part in (claim[:2], claim.given))
            self.clauses.append(fact_line(pair, condition, value == TRUE, "⊥"))
        elif node.operator == "indep_of_sets":
            self._of_sets(value == TRUE, *(_settled(self.world.ground(operand, env)) for operand in node.operands))
        elif node.operator in ("true", "false"):
            if value == FALSE:
                self.clauses.append("it is `false`")
        elif node.operator in CONNECTIVES or node.word == "number":
            for operand in self._decisive(node, env, value):
                self._explain(operand, env)

    def _say_members(self, node: Node, env: Env) -> None:
        members = self._shown("set", self.world.ground(node, env))
        if node.target:
            arguments = zip(node.target.parameters, node.operands, strict=True)
            shown = [self._shown(binder.type, self.world.ground(operand, env)) for binder, operand in arguments]
            self.clauses.append(f"{_usage(node, shown)} is {members}")
        else:
            self.clauses.append(f"`{node.text}` is {members}")

    def _of_sets(self, holds: bool, left: int, right: int, given: int) -> None:
        left, right = left & ~given, right & ~given
        if left & right:
            self.clauses.append(f"{self._shown('set', left & right)} is on both sides of a statement")
            return
        keys = list(elementary_keys(left, right, given))
        if not keys:
            return
        shown = keys if holds else [min(key for key in keys if self.world.facts[key] == FALSE)]
        self.facts |= dict.fromkeys(map(statement_of, shown), holds)
        first, second, rest = (
            ", ".join(written(self.names[v]) for v in members_of(mask)) for mask in (left, right, given)
        )
        sides = f"{first} ⊥ {second}" if holds else f"{first} not ⊥ {second}"
        self.clauses.append(f"{sides} | {rest}" if rest else sides)

    def _decisive(self, node: Node, env: Env, value: int) -> list[Node]:
        """Return the one operand that settles a connective, or all of them where it takes all."""
        match node.operator, value == TRUE:
            case ("and", False) | ("or", True):
                settling = [value] * len(node.operands)
            case ("implies", True):
                settling = [FALSE, TRUE]
            case _:
                return node.operands
        for operand, wanted in zip(node.operands, settling, strict=True):
            if self.world.ground(operand, env) == wanted:
                return [operand]
        return node.operands

    def _call(self, node: Node, env: Env, value: Any) -> None:
        arguments = [self.world.ground(operand, env) for operand in node.operands]
        target = node.target
        types = [binder.type for binder in target.parameters] if target else PRIMITIVES[node.operator]
        shown = list(map(self._shown, types, arguments))
        if target and target.type == "number":
            number = least_of(value) + value.count(TRUE)
            is_edges = target.built_in and target.name == "edges"
            self.clauses.append(
                f"{shown[0]} has {counted(number, 'edge')}" if is_edges else f"{_usage(node, shown)} is {number}"
            )
            return
        phrase = PHRASES.get(node.word, (None, None))[value == FALSE] if not target or target.built_in else None
        if phrase is not None:
            if arguments and isinstance(arguments[0], DagTerm):
                phrase = _worded_for(phrase, *arguments)
            said = [*self.clauses, phrase.format(*shown)]
            if target and target.name.startswith("separable"):
                # The phrase sums up one dependence for each set, and the facts list them.
                for bound in self.world.bindings(target.body, environment(target, arguments)):
                    self._explain(target.body.operands[2], bound)
            self.clauses = said
        elif target and _is_summed_up(target, value):
            self.clauses.append(f"{_usage(node, shown)} {'holds' if value == TRUE else 'fails'}")
        elif target:
            self._explain(target.body, environment(target, arguments))

    def _quantifier(self, node: Node, env: Env, value: Any) -> None:
        if node.operator == "count" or not _has_a_case(node, value):
            outcome = "holds" if value == TRUE else "fails" if value == FALSE else f"is {value.count(TRUE)}"
            self.clauses.append(f"`{node.text}` {outcome}{self._where()}")
            return
        if node.binders[0].type in GRAPHS:
            dags = self.world.example(*with_kinds(node, env)) or []
            env = env | {b.name: DagTerm.of(self.world.circuit, dag) for b, dag in zip(node.binders, dags, strict=True)}
        elif case := next((b for b in self.world.bindings(node, env) if self.world.case(node, b) == TRUE), None):
            env = case
        else:
            raise UnsettledError
        for binder in node.binders:
            self._bind(binder, env[binder.name])
        said = len(self.clauses)
        for part in node.operands[1:]:
            self._explain(part, env)
        if said == len(self.clauses):
            self.clauses.append(f"`{node.text}` {'holds' if value == TRUE else 'fails'}{self._where()}")

    def _where(self) -> str:
        plain = {name: value for name, value in self.bindings.items() if name not in self._graphs.values()}
        shown = [f"{name} = {written(v) if isinstance(v, str) else _braces(v)}" for name, v in plain.items()]
        return " with " + ", ".join(shown) if shown else ""

    def _bind(self, binder: Binder, value: Any) -> None:
        name = binder.name
        while name in self.bindings:
            name += "'"
        if binder.type == "order":
            self._graphs[value] = name
            self.bindings[name] = tuple(self.names[v] for v in value.known.sequence)
            self.clauses.append(f"{name} is the {order_text(value.known, self.names)}")
        elif binder.type in GRAPHS:
            self._graphs[value] = name
            pairs, sign = (value.known.edges, "--") if value.kind == "ug" else (value.known.directed, "→")
            edges = [(a, sign, b) for a, b in pairs] + [(a, "↔", b) for a, b in value.known.two_headed]
            # A two-headed edge is bound as an arrow each way.
            ends = sorted(value.known.heads) if value.kind == "mag" else pairs
            self.bindings[name] = tuple((self.names[a], self.names[b]) for a, b in ends)
            arrows = ", ".join(f"{written(self.names[a])} {mark} {written(self.names[b])}" for a, mark, b in edges)
            self.clauses.append(f"{name} is {arrows or 'the empty graph'}")
        else:
            self.bindings[name] = (
                self.names[value] if binder.type == "variable" else tuple(self.names[v] for v in members_of(value))
            )

    def _shown(self, type_: str, value: Any) -> str:
        if type_ in GRAPHS:
            return self._graphs[value]
        if type_ == "variable":
            return written(self.names[value])
        return _braces([self.names[v] for v in members_of(_settled(value))])


def _settled(value: Set) -> int:
    if surely_in(value) != possibly_in(value):
        raise UnsettledError
    return surely_in(value)


def _worded_for(phrase: str, graph: DagTerm, *arguments: Any) -> str:
    """Put a phrase about DAGs in the words of the graph's kind."""
    for old, new in REWORDED.get(graph.kind, {}).items():
        phrase = phrase.replace(old, new)
    if "{1} → {2} ← {3}" in phrase:
        for old, pair in (("→", arguments[:2]), ("←", arguments[1:])):
            if graph.bidirected(*pair) == TRUE:
                phrase = phrase.replace(old, "↔")
    return phrase


def _has_a_case(quantifier: Node, value: int) -> bool:
    return (quantifier.operator == "exists") == (value == TRUE)


def _is_summed_up(definition: Definition, value: int) -> bool:
    """A definition with no single case to show is better named than spelt out."""
    body = definition.body
    if body.binders:
        return not _has_a_case(body, value)
    return value == TRUE and body.operator == "and"


def _braces(names: Sequence[str]) -> str:
    return "{" + ", ".join(map(written, names)) + "}"


def _usage(node: Node, shown: Sequence[str]) -> str:
    return f"{node.word}({', '.join(shown)})" if shown else node.word
