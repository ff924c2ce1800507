"""Slow twins, written from the papers' definitions. They import nothing from cilogic.

Variables are "1", "2", …; a DAG is a frozenset of arrows; a structure is the set of its independencies.
"""

from functools import cache
from itertools import chain, combinations, permutations, product

import networkx as nx
from hypothesis import strategies as st


def names(n):
    return tuple(str(v + 1) for v in range(n))


def powerset(items):
    items = sorted(items)
    return [frozenset(c) for c in chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))]


def key(i, j, given=()):
    return frozenset((i, j)), frozenset(given)


def statements(variables):
    return [key(i, j, c) for i, j in combinations(variables, 2) for c in powerset(set(variables) - {i, j})]


def short(text):
    """Read `12|34 13|` as a structure."""
    return frozenset(key(word[0], word[1], word[3:]) for word in text.split())


def fact_lines(facts, sign="_||_"):
    return sorted(f"{min(pair)} {sign} {max(pair)} | {', '.join(sorted(given))}" for pair, given in facts)


def model_text(variables, facts, dag=None):
    graph = [] if dag is None else ["graph " + ", ".join([*variables, *(f"{a} -> {b}" for a, b in sorted(dag))])]
    return "\n".join([f"variables {', '.join(variables)}", *graph, "otherwise dependent", *fact_lines(facts)])


def digraph(variables, dag):
    graph = nx.DiGraph(list(dag))
    graph.add_nodes_from(variables)
    return graph


@cache
def orientations(edges):
    """Every DAG with this skeleton."""
    choices = (frozenset(arrows) for arrows in product(*(permutations(sorted(edge)) for edge in edges)))
    return [dag for dag in choices if nx.is_directed_acyclic_graph(nx.DiGraph(list(dag)))]


@cache
def all_dags(variables):
    pairs = list(combinations(variables, 2))
    return [dag for edges in powerset(pairs) for dag in orientations(frozenset(map(frozenset, edges)))]


@cache
def separations(variables, dag):
    graph = digraph(variables, dag)
    return frozenset(
        (pair, c) for pair, c in statements(variables) if nx.is_d_separator(graph, min(pair), max(pair), set(c))
    )


def edges_of(arrows):
    return frozenset(map(frozenset, arrows))


def skeleton(variables, facts):
    return edges_of(combinations(variables, 2)) - {pair for pair, _ in facts}


def triples(edges):
    nodes = sorted(set().union(*edges))
    return [
        (i, k, j)
        for i, k, j in permutations(nodes, 3)
        if i < j and {frozenset((i, k)), frozenset((k, j))} <= edges and frozenset((i, j)) not in edges
    ]


@cache
def colliders(dag):
    return frozenset((i, k, j) for i, k, j in triples(edges_of(dag)) if (i, k) in dag and (j, k) in dag)


def class_of(dag):
    return edges_of(dag), colliders(dag)


def cpdag(arrows):
    """Map each adjacent pair to the arrow that its whole class has, or to None. Quick on hundreds of variables.

    The colliders' arrows are closed under the first three rules of Meek (1995).
    """
    graph = nx.DiGraph(list(arrows))
    near = {v: set(nx.all_neighbors(graph, v)) for v in graph}
    into = {v: {a for a, b in permutations(graph.pred[v], 2) if b not in near[a]} for v in graph}

    def forced(a, b):
        beside = [c for c in into[b] & near[a] if c not in into[a] and a not in into[c]]
        return (
            any(c not in near[b] for c in into[a])
            or any(a in into[c] for c in into[b])
            or any(d not in near[c] for c, d in combinations(beside, 2))
        )

    # The rules are sound, so they can force an edge only the way that this DAG has it.
    while found := [(a, b) for a, b in graph.edges if a not in into[b] and forced(a, b)]:
        for a, b in found:
            into[b].add(a)
    return {frozenset((a, b)): (a, b) if a in into[b] else None for a, b in graph.edges}


def labels(variables, facts, edges=None, local=False, most=99):
    """Definition 10, over every set or over the neighbours' subsets."""
    edges = skeleton(variables, facts) if edges is None else edges
    found = {}
    for i, k, j in triples(edges):
        pools = [{v for v in variables if frozenset((v, end)) in edges or not local} - {i, j, k} for end in (i, j)]
        answers = [
            (key(i, j, c) in facts, key(i, j, c | {k}) in facts)
            for pool in pools
            for c in powerset(pool)
            if len(c) <= most
        ]
        if (True, False) in answers:
            found[i, k, j] = "collider"
        elif (False, True) in answers and (True, True) not in answers:
            found[i, k, j] = "noncollider"
        else:
            found[i, k, j] = "unassigned"
    return found


def broken(dag, labelled):
    return {
        t for t, label in labelled.items() if label != "unassigned" and (t in colliders(dag)) != (label == "collider")
    }


def admissible(variables, facts, dag):
    """Definition 9, which never mentions labels."""
    if edges_of(dag) != skeleton(variables, facts):
        return False
    for i, k, j in triples(edges_of(dag)):
        separating = [c for c in powerset(set(variables) - {i, j, k}) if key(i, j, c) in facts]
        if not (separating if (i, k, j) in colliders(dag) else all(key(i, j, c | {k}) in facts for c in separating)):
            return False
    return True


def fitting(variables, facts):
    return {dag for dag in orientations(skeleton(variables, facts)) if admissible(variables, facts, dag)}


def status(dags):
    return {0: "conflict", 1: "unique"}.get(len({class_of(dag) for dag in dags}), "ambiguous")


def pc_stable(variables, independent):
    edges = set(edges_of(combinations(variables, 2)))
    for size in range(len(variables)):
        around = {v: {u for u in variables if frozenset((u, v)) in edges} for v in variables}
        for edge in list(edges):
            if any(independent(*sorted(edge), c) for end in edge for c in combinations(around[end] - edge, size)):
                edges.remove(edge)
    return frozenset(edges)


def catalogue(path):
    """The structures of discrete distributions on four variables, where 0 is independent."""
    order = statements(names(4))
    return [frozenset(s for s, bit in zip(order, line, strict=True) if bit == "0") for line in path.read_text().split()]


@st.composite
def dags(draw, least=3, most=5):
    variables = names(draw(st.integers(least, most)))
    order = draw(st.permutations(variables))
    return variables, frozenset(pair for pair in combinations(order, 2) if draw(st.booleans()))


@st.composite
def structures(draw, least=3, most=5):
    """A DAG's separations with some statements flipped, so that most are near a graph and many break the axioms."""
    variables, dag = draw(dags(least, most))
    flipped = draw(st.sets(st.sampled_from(statements(variables)), max_size=6))
    return variables, separations(variables, dag) ^ frozenset(flipped), dag
