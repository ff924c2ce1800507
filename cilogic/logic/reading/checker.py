"""The type checker. It also resolves names, and refuses recursion."""

from collections.abc import Iterable, Mapping, Sequence

from cilogic.core.names import counted
from cilogic.logic.reading.hints import about_name
from cilogic.logic.syntax import GRAPHS, KINDS, Binder, Definition, Node, Type

PRIMITIVES: dict[str, tuple[Type, ...]] = {
    "indep": ("set", "set", "set"),
    "arrow": ("mag", "variable", "variable"),
    "bidirected": ("mag", "variable", "variable"),
    "edge": ("ug", "variable", "variable"),
    "before": ("order", "variable", "variable"),
    "size": ("set",),
    "recovers": ("dag",),
}
RESERVED = ("indep", "arrow")
"""A definition may hide the other primitives, so a new one takes no name from a stored file."""
MOST_DEPTH = 120
"""The grounder recurses a few calls for each level, and must stay within Python's stack."""
MOST_NUMBER = 1000
"""A number is a circuit in unary, with one literal for each unit."""

Scope = Mapping[str, Type]
_TAKES: Mapping[Type, tuple[Type, ...]] = {"graph": ("dag", "ug", "mag", "graph"), "mag": ("dag", "mag")}
_GIVES: Mapping[str, Type] = {"count": "number", "size": "number", "rule": "set"}
_HINTS = {
    "dag": " Declare a DAG as in `G: dag`.",
    "ug": " Declare an undirected graph as in `forall U: ug: …`.",
    "mag": " Declare a DAG as in `G: dag`, or a MAG as in `M: mag`.",
    "graph": " Declare one as in `G: dag`, `M: mag` or `U: ug`.",
    "order": " Declare an order as in `O: order`.",
    "variable": " A variable's name starts in lower case.",
    "set": " A set's name starts with a capital.",
    "number": " `edges(G)`, `size(C)` and `count(…)` are numbers.",
    "formula": "",
}


def check_file(definitions: Sequence[Definition], outer: Mapping[str, Definition]) -> dict[str, Definition]:
    """Check definitions, which may come in any order and may use or hide those of `outer`. Return them by name."""
    own: dict[str, Definition] = {}
    for definition in definitions:
        if definition.name in own or definition.name in RESERVED:
            definition.place.fail(f"{definition.name!r} is already defined. Choose another name.")
        own[definition.name] = definition
    checker = _Checker({**outer, **own})
    for definition in definitions:
        checker.definition(definition)
    return own


def check_formula(declared: Sequence[Binder], formula: Node, text: str, outer: Mapping[str, Definition]) -> Definition:
    """Check a formula. Its parameters are those `declared`, and each unknown name that stands for a DAG or an order."""
    for binder in declared:
        if binder.type not in KINDS:
            binder.place.fail(f"a free graph needs one kind. {_one_kind(binder)}")
    checker = _Checker(outer, free={})
    body = checker.expect(formula, "formula", _extended({}, declared))
    parameters = (*declared, *(checker.free or {}).values())
    return Definition(text, parameters, body, formula.place, is_theorem=True, type="formula")


class _Checker:
    def __init__(self, known: Mapping[str, Definition], free: dict[str, Binder] | None = None) -> None:
        self.known, self.free = known, free
        self.open: list[str] = []
        self.depth = 0

    def definition(self, definition: Definition) -> Type:
        if definition.type is None:
            self.open.append(definition.name)
            for binder in definition.parameters:
                if binder.like:
                    binder.place.fail(f"`like` belongs in a quantifier. {_one_kind(binder)}")
            found = self.infer(definition.body, _extended({}, definition.parameters))
            if found != "formula" and (found not in ("number", "set") or definition.is_theorem):
                definition.body.place.fail(f"{definition.name!r} is {_one(found)}. Make it a formula.")
            for binder in definition.parameters:
                if definition.is_theorem and binder.type not in KINDS:
                    binder.place.fail(
                        "a theorem's parameters are DAGs, `mag`s, `ug`s or `order`s. "
                        f"Write `{binder.name}: dag`, or use `forall`."
                    )
            definition.type = found
            self.open.pop()
        return definition.type

    def expect(self, node: Node, wanted: Type, scope: Scope) -> Node:
        if wanted in ("dag", "mag", "graph", "order") and self.free is not None and self._is_free(node, scope):
            first_use = Binder(node.word, "order" if wanted == "order" else "dag", node.place)
            return _as_type(node, self.free.setdefault(node.word, first_use).type, wanted)
        return _as_type(node, self.infer(node, scope), wanted)

    def _is_free(self, node: Node, scope: Scope) -> bool:
        return node.operator == "name" and node.word not in {*scope, *self.known}

    def infer(self, node: Node, scope: Scope) -> Type:
        self.depth += 1
        if self.depth <= MOST_DEPTH:
            found = self._infer(node, scope)
            below = [*node.operands, *([node.target.body] if node.target else [])]
            node.depth = 1 + max((operand.depth for operand in below), default=0)
        if max(self.depth, node.depth) > MOST_DEPTH:
            node.place.fail(
                f"with its definitions written out, this nests deeper than the limit of {MOST_DEPTH}. Flatten it."
            )
        self.depth -= 1
        return found

    def _operands(self, node: Node, types: Iterable[Type], scope: Scope) -> None:
        node.operands = [
            self.expect(operand, wanted, scope) for operand, wanted in zip(node.operands, types, strict=True)
        ]

    def _infer(self, node: Node, scope: Scope) -> Type:
        match node.operator:
            case "name" if node.word in scope:
                return scope[node.word]
            case "name" | "call":
                return self._call(node, scope)
            case "number":
                if len(node.word) > 9 or int(node.word) > MOST_NUMBER:
                    node.place.fail(f"{node.word[:20]} is past the limit of {MOST_NUMBER}. Use a smaller number.")
                return "number"
            case "+" | "-" | "&":
                return self._sum(node, scope)
            case "members":
                members = [self.expect(operand, "variable", scope) for operand in node.operands]
                node.operator, node.operands = "+", [_as_type(member, "variable", "set") for member in members]
                return "set"
            case "in":
                self._operands(node, ["variable", "set"], scope)
            case "=" | "!=" | "<" | "<=" | ">" | ">=":
                self._comparison(node, scope)
            case "forall" | "exists" | "count" | "rule":
                return self._quantifier(node, scope)
            case _:
                self._operands(node, ["formula"] * len(node.operands), scope)
        return "formula"

    def _sum(self, node: Node, scope: Scope) -> Type:
        """The first term says whether it is of numbers or of sets."""
        if not node.operands:
            return "set"
        first, *rest = node.operands
        found = self.infer(first, scope)
        if node.operator == "&" and found == "formula":
            node.place.fail("unexpected '&'. Write `and`, since `&` is for sets.")
        kind: Type = "number" if found == "number" and node.operator != "&" else "set"
        if kind == "number":
            node.word = "number"
        node.operands = [_as_type(first, found, kind), *(self.expect(term, kind, scope) for term in rest)]
        return kind

    def _comparison(self, node: Node, scope: Scope) -> None:
        left = self.infer(node.operands[0], scope)
        if left not in ("number", "set") and (node.operator not in ("=", "!=") or left != "variable"):
            node.place.fail(
                f"`{node.operator}` cannot compare {_one(left)}. Use `iff` for formulas and `equivalent` for DAGs."
            )
        node.operands[1] = self.expect(node.operands[1], left, scope)
        node.word = left

    def _quantifier(self, node: Node, scope: Scope) -> Type:
        excluded, guard, body = node.operands
        node.binders = tuple(_of_one_kind(binder, scope) for binder in node.binders)
        if node.operator == "rule" and node.binders[0].type != "variable":
            node.binders[0].place.fail(f"a set's members are variables.{_HINTS['variable']}")
        graphs = [binder.type in GRAPHS for binder in node.binders]
        if any(graphs) and (not all(graphs) or excluded.operands or node.operator == "count"):
            node.place.fail(
                "a quantifier over DAGs or orders is `forall` or `exists`, with only those and no `without`. Split it."
            )
        inner = _extended(scope, node.binders)
        excluded = self.expect(excluded, "set", scope)
        guard, body = (self.expect(part, "formula", inner) for part in (guard, body))
        if any(part.operator != "singleton" for part in excluded.operands):
            # Which variables a set holds may be unknown, and then only a guard can keep them out.
            outside = Node("outside", node.place, [_bound_by(node), excluded])
            guard = Node("and", guard.place, [outside, guard], text=guard.text, depth=guard.depth + 1)
        node.operands = [excluded, guard, body]
        return _GIVES.get(node.operator, "formula")

    def _call(self, node: Node, scope: Scope) -> Type:
        name, target = node.word, self.known.get(node.word)
        if name in self.open:
            circle = " -> ".join([*self.open[self.open.index(name) :], name])
            node.place.fail(f"{name!r} is defined through itself ({circle}). A definition cannot be recursive.")
        if target is None and name not in PRIMITIVES:
            hint = about_name(name, node.operator == "call", [*scope, *PRIMITIVES, *self.known])
            node.place.fail(f"unknown name {name!r}. {hint}")
        types = [binder.type for binder in target.parameters] if target else list(PRIMITIVES[name])
        if not target and types[0] in ("mag", "ug") and node.operands and scope.get(node.operands[0].word) == "graph":
            types[0] = "graph"
        if target and target.built_in and name == "local_markov" and node.operands:
            graph = node.operands[0].word
            if scope.get(graph, "dag") == "dag":
                node.place.fail(f"{name!r} is about a `ug`. For a DAG, write `directed_local_markov({graph})`.")
        may_mean_mags = not target.built_in if target else name == "bidirected"
        if self.free is not None and may_mean_mags:
            self._refuse_free_mags(node, types, scope)
        if types[len(node.operands) :] == ["set"] and (target or name == "indep"):
            node.operands.append(Node("+", node.place))
        if len(types) != len(node.operands):
            shown = [binder.name for binder in target.parameters] if target else types
            usage = f"{name}({', '.join(shown)})" if types else name
            node.place.fail(
                f"{name!r} takes {counted(len(types), 'argument')}, not {len(node.operands)}. Write `{usage}`."
            )
        self._operands(node, types, scope)
        node.operator, node.target = "call" if target else name, target
        if node.operator == "indep":
            # Between two variables it is one statement, which every loop over statements wants to be quick.
            if all(side.operator == "singleton" for side in node.operands[:2]):
                node.operands[:2] = [side.operands[0] for side in node.operands[:2]]
            else:
                node.operator = "indep_of_sets"
        if target:
            return self.definition(target)
        return _GIVES.get(name, "formula")

    def _refuse_free_mags(self, call: Node, types: Sequence[Type], scope: Scope) -> None:
        """A free graph is a DAG, and a claim that was meant for MAGs must not be proved for DAGs alone."""
        for operand, wanted in zip(call.operands, types, strict=False):
            if wanted == "mag" and self._is_free(operand, scope):
                operand.place.fail(
                    f"{call.word!r} is about MAGs, and a free graph is a DAG. "
                    f"Start the formula with `{operand.word}: mag:`, or with `{operand.word}: dag:`."
                )


def _one_kind(binder: Binder) -> str:
    return f"Write `{binder.name}: dag`, `{binder.name}: mag` or `{binder.name}: ug`."


def _of_one_kind(binder: Binder, scope: Scope) -> Binder:
    if binder.like:
        if scope.get(binder.like) not in GRAPHS:
            binder.place.fail(f"{binder.like!r} is no graph that was declared before this. {_one_kind(binder)}")
        return binder._replace(type=scope[binder.like])
    if binder.type == "graph":
        binder.place.fail(f"a quantifier needs one kind of graph. {_one_kind(binder)} `like G` gives the kind of G.")
    return binder


def _bound_by(quantifier: Node) -> Node:
    """Return the set of all that it binds."""
    names = [_as_type(Node("name", b.place, word=b.name), b.type, "set") for b in quantifier.binders]
    return Node("+", quantifier.place, names)


def _as_type(node: Node, found: Type, wanted: Type) -> Node:
    if (found, wanted) == ("variable", "set"):
        return Node("singleton", node.place, [node], node.word)
    if found not in _TAKES.get(wanted, (wanted,)):
        shown = "a dag or mag" if wanted == "mag" else _one(wanted)
        node.place.fail(f"expected {shown}, but {node.word or node.operator!r} gives {_one(found)}.{_HINTS[wanted]}")
    return node


def _one(type_: Type) -> str:
    return "an order" if type_ == "order" else f"a {type_}"


def _extended(scope: Scope, binders: Iterable[Binder]) -> Scope:
    inner = dict(scope)
    for binder in binders:
        if binder.name in inner:
            binder.place.fail(f"{binder.name!r} is already in use here. Choose another name.")
        inner[binder.name] = binder.type
    return inner
