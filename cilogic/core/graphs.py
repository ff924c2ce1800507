"""Graphs on the variables 0, …, n−1."""

import heapq
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

Edge = tuple[int, int]
Triple = tuple[int, int, int]
"""A v-configuration i ~ k ~ j, with i < j and k in the middle."""


class Pattern(NamedTuple):
    """A partially directed graph. Both lists are sorted, and an undirected edge has its lower end first."""

    directed: tuple[Edge, ...]
    undirected: tuple[Edge, ...]

    @staticmethod
    def of(edges: Iterable[Edge], arrows: Iterable[Edge]) -> "Pattern":
        """Return the skeleton `edges` with `arrows` drawn on it."""
        directed = sorted(arrows)
        return Pattern(tuple(directed), tuple(sorted(set(edges) - {undirected(*arrow) for arrow in directed})))


@dataclass(frozen=True)
class Dag:
    """A directed acyclic graph. Whoever builds one has ruled out cycles, with `cycles` if need be."""

    size: int
    arrows: frozenset[Edge]

    @cached_property
    def parents(self) -> list[set[int]]:
        return _successors(self.size, ((b, a) for a, b in self.arrows))

    @cached_property
    def children(self) -> list[set[int]]:
        return _successors(self.size, self.arrows)

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(sorted(undirected(*arrow) for arrow in self.arrows))

    @cached_property
    def order(self) -> list[int]:
        """The first topological order, by name."""
        waiting = [len(parents) for parents in self.parents]
        ready = [v for v in range(self.size) if not waiting[v]]
        order = []
        while ready:
            order.append(heapq.heappop(ready))
            for child in self.children[order[-1]]:
                waiting[child] -= 1
                if not waiting[child]:
                    heapq.heappush(ready, child)
        return order

    @cached_property
    def position(self) -> dict[int, int]:
        return {v: place for place, v in enumerate(self.order)}

    def is_collider(self, triple: Triple) -> bool:
        i, k, j = triple
        return (i, k) in self.arrows and (j, k) in self.arrows

    def connected(self, x: int, given: Collection[int]) -> set[int]:
        """Return the variables that `given` does not d-separate from x. Linear time.

        Observing a collider's descendant opens the path:

        >>> dag = Dag(4, frozenset({(0, 2), (1, 2), (2, 3)}))
        >>> 1 in dag.connected(0, []), 1 in dag.connected(0, [3])
        (False, True)
        """
        # A walk may repeat variables, so one that bounces at an observed descendant passes the collider above it.
        seen = {(x, False)}
        stack = [(x, False)]
        while stack:
            v, from_parent = stack.pop()
            steps = [] if v in given else [(child, True) for child in self.children[v]]
            if from_parent == (v in given):
                steps += [(parent, False) for parent in self.parents[v]]
            for step in steps:
                if step not in seen:
                    seen.add(step)
                    stack.append(step)
        return {v for v, _ in seen if v not in given}

    def cpdag(self) -> Pattern:
        """Return the arrows common to this DAG's Markov equivalence class (Chickering, 1995). O(edges × degree).

        >>> Dag(4, frozenset({(0, 1), (1, 2), (3, 2)})).cpdag()
        Pattern(directed=((1, 2), (3, 2)), undirected=((0, 1),))
        """
        compelled: list[set[int]] = [set() for _ in range(self.size)]
        for y in self.order:
            parents = self.parents[y]
            if parents:
                x = max(parents, key=self.position.__getitem__)
                reversible = compelled[x] <= parents and parents - {x} <= self.parents[x]
                compelled[y] = compelled[x] if reversible else parents
        return Pattern.of(self.edges, ((x, y) for y in range(self.size) for x in compelled[y]))


def undirected(a: int, b: int) -> Edge:
    return (a, b) if a < b else (b, a)


def _successors(size: int, arrows: Iterable[Edge]) -> list[set[int]]:
    after: list[set[int]] = [set() for _ in range(size)]
    for a, b in arrows:
        after[a].add(b)
    return after


def adjacency(edges: Iterable[Edge]) -> defaultdict[int, set[int]]:
    """Return each variable's neighbours."""
    neighbours: defaultdict[int, set[int]] = defaultdict(set)
    for a, b in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)
    return neighbours


def children_of(arrows: Iterable[Edge]) -> defaultdict[int, list[int]]:
    """Return each variable's children."""
    children: defaultdict[int, list[int]] = defaultdict(list)
    for a, b in arrows:
        children[a].append(b)
    return children


def v_configurations(edges: Iterable[Edge]) -> list[Triple]:
    """Return each i ~ k ~ j whose ends are not adjacent, sorted."""
    neighbours = adjacency(edges)
    return sorted(
        (i, k, j)
        for k, around in neighbours.items()
        for i, j in combinations(sorted(around), 2)
        if j not in neighbours[i]
    )


def reach(successors: Mapping[int, Iterable[int]], start: int, goal: int | None = None) -> dict[int, int]:
    """Map each variable that a non-empty path from `start` reaches to the one before it. Stops early at `goal`."""
    before: dict[int, int] = {}
    queue = deque([start])
    while queue and goal not in before:
        v = queue.popleft()
        for after in successors.get(v, ()):
            if after not in before:
                before[after] = v
                queue.append(after)
    return before


def shortest_path(successors: Mapping[int, Iterable[int]], start: int, goal: int) -> list[Edge]:
    """Return the arrows of a shortest non-empty path, or none. With `start` as the goal, that is a cycle."""
    before = reach(successors, start, goal)
    if goal not in before:
        return []
    path = [(before[goal], goal)]
    while path[-1][0] != start:
        path.append((before[path[-1][0]], path[-1][0]))
    return path[::-1]


def cycles(arrows: Collection[Edge]) -> Iterator[list[Edge]]:
    """Yield short directed cycles with no variable in common: at least one, unless the graph is acyclic.

    >>> list(cycles([(0, 1), (1, 2), (2, 0), (2, 3)]))
    [[(0, 1), (1, 2), (2, 0)]]
    """
    children = children_of(arrows)
    parents = children_of((b, a) for a, b in arrows)
    waiting = {v: len(before) for v, before in parents.items()}

    def peel(gone: list[int]) -> None:
        while gone:
            for child in children.get(gone.pop(), ()):
                if child in waiting:
                    waiting[child] -= 1
                    if not waiting[child]:
                        del waiting[child]
                        gone.append(child)

    peel([v for v in children if v not in waiting])
    while waiting:
        # Each variable that is left has a parent that is left, so walking up must come round.
        v, seen = min(waiting), set()
        while v not in seen:
            seen.add(v)
            v = next(parent for parent in parents[v] if parent in waiting)
        cycle = shortest_path(children, v, v)
        yield cycle
        gone = [a for a, _ in cycle if a in waiting]
        for a in gone:
            del waiting[a]
        peel(gone)


def strong_components(arrows: Collection[Edge]) -> list[set[int]]:
    """Group the variables that reach one another (Kosaraju's two passes). Linear time."""
    children, parents = children_of(arrows), children_of((b, a) for a, b in arrows)
    finished, seen = [], set()
    for root in list(children):
        stack = [] if root in seen else [(root, iter(children[root]))]
        seen.add(root)
        while stack:
            child = next((child for child in stack[-1][1] if child not in seen), None)
            if child is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(child)
                stack.append((child, iter(children[child])))
    components = []
    for root in reversed(finished):
        component = [root] if root in seen else []
        seen.discard(root)
        for v in component:
            above = [parent for parent in dict.fromkeys(parents[v]) if parent in seen]
            seen.difference_update(above)
            component += above
        components += [set(component)] if component else []
    return components


def path_text(path: Sequence[Edge], names: Sequence[str]) -> str:
    """Return a path as `A -> B -> C`, from names as they are to be shown."""
    return " -> ".join([names[path[0][0]], *(names[b] for _, b in path)])
