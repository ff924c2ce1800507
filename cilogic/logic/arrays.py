"""Evaluates a formula on all its bindings at once, where every fact and DAG is known.

Each variable or set is an array with one row for each binding. A quantifier multiplies the rows, and a guard drops some.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Key, members_of
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, masks_into
from cilogic.logic.grounder import Env, environment
from cilogic.logic.orders import Order
from cilogic.logic.syntax import Node

Rows = NDArray[Any]


class UnsupportedError(Exception):
    """The formula has a part, such as a number or a quantifier over DAGs, that only the grounder knows."""


class Arrays:
    def __init__(self, size: int, answers: Mapping[Key, bool | None], clock: Clock) -> None:
        self.size, self.clock = size, clock
        self.independent = np.zeros((size, size, 1 << size), dtype=np.bool_)
        for (x, y, given), answer in answers.items():
            self.independent[x, y, given] = self.independent[y, x, given] = answer

    def value(self, node: Node, env: Env, count: int = 1) -> Any:
        """Return the node's value in each of `count` rows. A DAG is its `DagTables`, the same in all."""
        if node.operator == "rule":
            return self._by_rule(node, env, count)
        if node.binders:
            return self._quantifier(node, env, count)
        if node.operator in ("and", "or", "implies"):
            return self._connective(node, env, count)
        parts = [self.value(operand, env, count) for operand in node.operands]
        match node.operator:
            case "name":
                return env[node.word]
            case "singleton":
                return 1 << env[node.word]
            case "+" if node.word != "number":
                return reduce(np.bitwise_or, parts, np.zeros(count, dtype=np.int32))
            case "-" if node.word != "number":
                return parts[0] & ~reduce(np.bitwise_or, parts[1:])
            case "&":
                return reduce(np.bitwise_and, parts)
            case "outside":
                return parts[0] & parts[1] == 0
            case "true" | "false" | "edge":
                return np.full(count, node.operator == "true")
            case "not":
                return ~parts[0]
            case "iff":
                return parts[0] == parts[1]
            case "in":
                return parts[1] >> parts[0] & 1 == 1
            case "arrow" | "before":
                return DagTables.arrow(*parts)
            case "bidirected":
                return DagTables.bidirected(*parts)
            case "indep" if all(end.operator == "name" and end.word.islower() for end in node.operands[:2]):
                return self.independent[tuple(parts)]
            case "indep_of_sets":
                rows = self.clock.watched(zip(*(part.tolist() for part in parts), strict=True))
                return np.array([self._of_sets(*row) for row in rows], dtype=np.bool_)
            case "call" if node.target and node.target.built_in:
                if node.word in SHORTCUTS:
                    return SHORTCUTS[node.word](*parts)
                return self.value(node.target.body, environment(node.target, parts), count)
        raise UnsupportedError

    def _of_sets(self, left: int, right: int, given: int) -> bool:
        """No built-in definition has a statement whose sets overlap."""
        sets = np.arange(1 << self.size)
        sets = sets[(sets & given == given) & (sets & ~(left | right | given) == 0)]
        pairs = product(members_of(left), members_of(right))
        return all(self.independent[i, j, sets[sets & (1 << i | 1 << j) == 0]].all() for i, j in pairs)

    def _by_rule(self, node: Node, env: Env, count: int) -> Any:
        origins, env = self._cases(node, env, count)
        masks = np.zeros(count, dtype=np.int32)
        np.bitwise_or.at(masks, origins, 1 << env[node.binders[0].name])
        return masks

    def _connective(self, node: Node, env: Env, count: int) -> Any:
        """Each operand is evaluated only in the rows that the earlier ones leave open."""
        rows = np.arange(count)
        for place, operand in enumerate(node.operands):
            goes_on = node.operator == "and" or (node.operator == "implies" and place == 0)
            rows = rows[self.value(operand, _taken(env, rows), len(rows)) == goes_on]
        return _marked(rows, count) == (node.operator == "and")

    def _quantifier(self, node: Node, env: Env, count: int) -> Any:
        if node.operator not in ("forall", "exists") or any(b.type not in ("variable", "set") for b in node.binders):
            raise UnsupportedError
        return _marked(self._cases(node, env, count)[0], count) == (node.operator == "exists")

    def _cases(self, node: Node, env: Env, count: int) -> tuple[Rows, Env]:
        """Return the row that each case comes from, and its bindings. A case of `forall` is a counterexample."""
        excluded, guard, body = node.operands
        used, origins = self.value(excluded, env, count).astype(np.int16), np.arange(count)
        for binder in node.binders:
            self.clock.check()
            values = np.arange(1 << self.size if binder.type == "set" else self.size, dtype=np.int16)
            masks = values if binder.type == "set" else 1 << values
            rows, chosen = np.nonzero(used[:, None] & masks == 0)
            env = _taken(env, rows) | {binder.name: values[chosen]}
            used, origins = used[rows] | masks[chosen], origins[rows]
        rows = np.flatnonzero(self.value(guard, env, len(origins)))
        cases = rows[self.value(body, _taken(env, rows), len(rows)) == (node.operator != "forall")]
        return origins[cases], _taken(env, cases)


def _taken(env: Env, rows: Rows) -> Env:
    return {name: value if isinstance(value, DagTables) else value[rows] for name, value in env.items()}


def _marked(rows: Rows, count: int) -> Any:
    return np.bincount(rows, minlength=count) > 0


class DagTables:
    """A known DAG, MAG or order, with the graph notions that are faster as tables than as their text."""

    def __init__(self, dag: Dag | Mag | Order) -> None:
        self.singletons = 1 << np.arange(dag.size)
        self.parents = _of_each_set(dag.size, dag.directed)
        self.children = _of_each_set(dag.size, [(b, a) for a, b in dag.directed])
        self.siblings = _of_each_set(dag.size, [*dag.two_headed, *((b, a) for a, b in dag.two_headed)])

    def arrow(self, i: Rows, j: Rows) -> Any:
        return self.parents[1 << j] >> i & 1 == 1

    def bidirected(self, i: Rows, j: Rows) -> Any:
        return self.siblings[1 << j] >> i & 1 == 1

    def ancestor(self, i: Rows, j: Rows) -> Any:
        above = self.parents[self.singletons]
        for _ in self.singletons:
            above |= self.parents[above]
        return above[j] >> i & 1 == 1

    def separated(self, i: Rows, j: Rows, given: Rows) -> Any:
        return self._connected[i, given] >> j & 1 == 0

    @cached_property
    def _connected(self) -> Any:
        """For each variable and given set, where its open walks lead: `up` against an arrow, or `down` into a head."""
        up, given = np.meshgrid(self.singletons, np.arange(len(self.parents)), indexing="ij")
        down = np.zeros_like(up)
        while True:
            lower = down | self.children[(up | down) & ~given] | self.siblings[up & ~given | down & given]
            higher = up | self.parents[up & ~given | lower & given]
            if np.array_equal(up, higher) and np.array_equal(down, lower):
                return up | down
            up, down = higher, lower


def _of_each_set(size: int, ends: Sequence[tuple[int, int]]) -> Rows:
    """Return for each set the variables a that have an end (a, b) at one of its members."""
    table = np.zeros(1, dtype=np.int32)
    for mask in masks_into(size, ends):
        table = np.append(table, table | mask)
    return table


SHORTCUTS: Mapping[str, Callable[..., Rows]] = {"ancestor": DagTables.ancestor, "separated": DagTables.separated}
