"""Ancestral graphs by brute force. A graph is its arrows and its two-headed pairs; networkx decides separation."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product

import networkx as nx


def statements(size):
    for x, y in combinations(range(size), 2):
        rest = [v for v in range(size) if v not in (x, y)]
        yield from ((x, y, given) for members in range(size - 1) for given in combinations(rest, members))


def with_hidden_causes(size, arrows, pairs=()):
    dag = nx.DiGraph([*arrows, *((pair, v) for pair in pairs for v in pair)])
    dag.add_nodes_from(range(size))
    return dag


def separations(size, arrows, pairs=()):
    dag = with_hidden_causes(size, arrows, pairs)
    return frozenset((x, y, given) for x, y, given in statements(size) if nx.is_d_separator(dag, x, y, set(given)))


def heads(arrows, pairs):
    return frozenset([*arrows, *pairs, *((b, a) for a, b in pairs)])


def orientations(size, edges):
    """Yield each MAG with these edges, and its separations."""
    apart = set(combinations(range(size), 2)) - set(edges)
    for kinds in product("><=", repeat=len(edges)):
        arrows = tuple(e if kind == ">" else e[::-1] for e, kind in zip(edges, kinds, strict=True) if kind != "=")
        pairs = tuple(e for e, kind in zip(edges, kinds, strict=True) if kind == "=")
        dag = with_hidden_causes(size, arrows)
        if nx.is_directed_acyclic_graph(dag) and not any(nx.has_path(dag, *e) for e in heads((), pairs)):
            found = separations(size, arrows, pairs)
            if {claim[:2] for claim in found} == apart:
                yield (arrows, pairs), found


@cache
def mag_classes(size):
    """Map each set of separations to its MAGs."""
    classes, pairs = defaultdict(list), list(combinations(range(size), 2))
    for count in range(len(pairs) + 1):
        for edges in combinations(pairs, count):
            for mag, found in orientations(size, edges):
                classes[found].append(mag)
    return dict(classes)


def equivalent_mags(size, arrows, pairs):
    """Return the class of a MAG. Changes of one mark at a time reach all of it (Zhang and Spirtes, 2005)."""
    first, wanted = (frozenset(arrows), frozenset(pairs)), separations(size, arrows, pairs)
    found, seen = [first], {first}
    for arrows, pairs in found:
        near = [(arrows - {edge}, pairs | {tuple(sorted(edge))}) for edge in arrows]
        near += [(arrows | {pair[::way]}, pairs - {pair}) for pair in pairs for way in (1, -1)]
        for mag in set(near) - seen:
            seen.add(mag)
            dag = with_hidden_causes(size, mag[0])
            if nx.is_directed_acyclic_graph(dag) and not any(nx.has_path(dag, *e) for e in heads((), mag[1])):
                full = with_hidden_causes(size, *mag)
                if all(nx.is_d_separator(full, x, y, set(given)) for x, y, given in wanted):
                    found.append(mag)
    return found


def common_marks(mags):
    """Return the heads that all have, and the ends at which they differ."""
    every = [heads(*mag) for mag in mags]
    return frozenset.intersection(*every), frozenset.union(*every) - frozenset.intersection(*every)
