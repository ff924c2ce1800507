"""Counting and sampling the orientations of a chordal graph that have no cycle and no v-structure.

Each has a topological order that begins with a maximal clique. Picking that clique directs some edges and leaves
smaller chordal graphs, the parts, which are independent (Wienöbst, Bannach and Liśkiewicz, 2021). With required
arrows, only the clique's orders that respect them count (Sharma, 2023).
"""

import random
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, combinations, product
from typing import NamedTuple

from cilogic.classes.bitsets import Nodes, cardinality_search, is_clique
from cilogic.classes.meek import ClosedGraph
from cilogic.classes.orders import Orders
from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.graphs.marked import Edge


class Branch(NamedTuple):
    """What lies across an edge of the clique tree, seen from the picked clique."""

    separator: Nodes
    part: Nodes
    """The nodes at which the whole separator points. The edges among them are left undirected."""
    onward: list[Edge]
    """The tree's edges that lead on from there."""


class CliqueTree:
    """The maximal cliques of a connected chordal graph, where those that hold any one node form a subtree."""

    def __init__(self, nodes: Nodes, around: Sequence[Nodes]) -> None:
        self.cliques: list[Nodes] = [0]
        self.links: list[list[int]] = [[]]
        self.banned: list[list[Nodes]] = [[]]
        """For each clique, the starts of its orders that a clique nearer the root has counted already."""
        home: dict[int, int] = {}
        # Cliques with one separator hang in a chain, which keeps the work on a star linear.
        latest: dict[Nodes, int] = {}
        down: list[Edge] = []
        for v, before in cardinality_search(nodes, around, nodes.bit_length() - 1):
            if before != self.cliques[-1]:
                parent = latest.get(before) or max([home[u] for u in members_of(before)])
                latest[before] = child = len(self.cliques)
                self.cliques.append(before)
                self.links.append([parent])
                self.links[parent].append(child)
                self.banned.append([s for s in self.banned[parent] if s & before == s != before] + [before])
                down.append((parent, child))
            self.cliques[-1] |= 1 << v
            home[v] = len(self.cliques) - 1
        self.branches = {edge: self._branch(*edge) for edge in down[::-1] + [(b, a) for a, b in down]}
        """Each comes after the branches that lead on from it."""

    def _branch(self, near: int, far: int) -> Branch:
        cliques = self.cliques
        separator = cliques[near] & cliques[far]
        nodes, inside = 0, [(near, far)]
        onward: list[Edge] = []
        for before, here in inside:
            nodes |= cliques[here]
            for after in self.links[here]:
                if after != before:
                    shared = cliques[here] & cliques[after]
                    (inside if shared & separator == separator != shared else onward).append((here, after))
        return Branch(separator, nodes ^ separator, onward)


class CliquePicker:
    """Counts and samples on connected sets of a graph's nodes. Polynomial time, apart from what `Orders` takes."""

    def __init__(self, graph: ClosedGraph, clock: Clock) -> None:
        self._around, self._clock = graph.around, clock
        self._orders = Orders(graph, clock)
        self._trees: dict[Nodes, CliqueTree] = {}
        self._totals: dict[Nodes, list[int]] = {}
        """For each part, the running total of orientations over its cliques."""

    def count(self, part: Nodes) -> int:
        stack: list[tuple[Nodes, CliqueTree | None]] = [(part, None)]
        while stack:
            nodes, tree = stack.pop()
            if nodes in self._totals:
                continue
            if tree:
                self._trees[nodes], self._totals[nodes] = tree, list(accumulate(self._weights(tree)))
            elif is_clique(nodes, self._around):
                self._totals[nodes] = [self._orders.count(nodes)]
            else:
                self._clock.tick("Counting DAGs", len(self._totals))
                tree = CliqueTree(nodes, self._around)
                stack.append((nodes, tree))
                stack += [(inner, None) for _, inner, _ in tree.branches.values() if inner & (inner - 1)]
        return self._totals[part][-1]

    def sample(self, part: Nodes, rng: random.Random) -> list[Edge]:
        """Return the arrows of one orientation, each with the same probability."""
        self.count(part)
        arrows: list[Edge] = []
        parts = [part]
        for nodes in parts:
            if nodes not in self._trees:
                arrows += combinations(self._orders.sample(nodes, (), rng), 2)
                continue
            tree, totals = self._trees[nodes], self._totals[nodes]
            picked = bisect_right(totals, rng.randrange(totals[-1]))
            arrows += combinations(self._orders.sample(tree.cliques[picked], tree.banned[picked], rng), 2)
            edges = [(picked, other) for other in tree.links[picked]]
            for edge in edges:
                separator, inner, onward = tree.branches[edge]
                arrows += product(members_of(separator), members_of(inner))
                edges += onward
                if inner & (inner - 1):
                    parts.append(inner)
        return arrows

    def _weights(self, tree: CliqueTree) -> list[int]:
        """Return how many orientations are counted under each clique."""
        beyond: dict[Edge, int] = {}
        for edge, (separator, part, onward) in tree.branches.items():
            ways = self._totals[part][-1] if part & (part - 1) else 1
            for following in onward:
                ways *= beyond[following]
            beyond[edge] = 0 if self._orders.enters(part, separator) else ways
        weights = []
        for here, clique in enumerate(tree.cliques):
            ways = 1
            for other in tree.links[here]:
                ways *= beyond[here, other]
            weights.append(ways and ways * self._orders.count(clique, tree.banned[here]))
        return weights
