"""Adjustment by brute force: every graph that fits, every set, and every path. Graphs are as in `brute_mags`."""

import random
from functools import partial
from itertools import combinations, pairwise, permutations, product

import networkx as nx
import numpy as np

import cilogic
from oracles import brute_mags
from oracles.brute import powerset


def forbidden_nodes(dag, x, y):
    causal = {v for path in nx.all_simple_paths(dag, x, y) for v in path[1:]}
    return {x, y}.union(causal, *(nx.descendants(dag, v) for v in causal))


def instrumental_sets(dag, observed, x, y, selected=()):
    """Return each instrument with each set that makes it one, by the definition."""
    cut = nx.restricted_view(dag, (), [path[:2] for path in map(tuple, nx.all_simple_paths(dag, x, y))])
    allowed = set(range(observed)) - forbidden_nodes(dag, x, y)
    return {
        (z, frozenset(given))
        for z in allowed
        for given in powerset(allowed - {z})
        if nx.is_d_separator(cut, z, y, {*given, *selected}) and not nx.is_d_separator(dag, z, x, {*given, *selected})
    }


def valid_sets(dag, observed, x, y, selected=()):
    """Apply the adjustment criterion as it is worded, path by path."""
    paths = list(nx.all_simple_paths(dag.to_undirected(), x, y))
    below = {v: nx.descendants(dag, v) | {v} for v in dag}
    causal = [path for path in paths if all(dag.has_edge(*step) for step in pairwise(path))]
    forbidden = forbidden_nodes(dag, x, y)
    if forbidden.intersection(selected):
        return set()

    def is_open(path, given):
        triples = zip(path, path[1:], path[2:], strict=False)
        return all(
            below[b] & given if dag.has_edge(a, b) and dag.has_edge(c, b) else b not in given for a, b, c in triples
        )

    others = [path for path in paths if path not in causal]
    sets = map(frozenset, powerset([v for v in range(observed) if v not in forbidden]))
    return {adjust for adjust in sets if not any(is_open(path, adjust.union(selected)) for path in others)}


def is_visible(mag, x, v):
    arrows, heads = mag[0], brute_mags.heads(*mag)
    near = {a for pair in heads for a in pair if v in pair}
    parents = [u for u, w in arrows if w == v and u != x]
    chains = (chain for count in range(len(parents) + 1) for chain in permutations(parents, count))
    return any(
        all((a, b) in heads and (b, a) in heads for a, b in pairwise([*chain, x]))
        and any(b == (*chain, x)[0] and a not in near for a, b in heads)
        for chain in chains
    )


def mag_sets(size, mag, x, y):
    plain = brute_mags.with_hidden_causes(size, *mag)
    firsts = {path[1] for path in nx.all_simple_paths(plain, x, y)}
    return valid_sets(plain, size, x, y) if all(is_visible(mag, x, v) for v in firsts) else set()


def random_arrows(rng, size, most):
    order = rng.sample(range(size), size)
    pairs = list(combinations(order, 2))
    return rng.sample(pairs, min(len(pairs), rng.randint(size - 1, most)))


def colliders(arrows):
    joined = set(map(frozenset, arrows))
    return {(a, b, c) for a, b in arrows for c, d in arrows if b == d and a < c and frozenset((a, c)) not in joined}


def acyclic(edges):
    turned = (
        [edge[::way] for edge, way in zip(edges, ways, strict=True)] for ways in product((1, -1), repeat=len(edges))
    )
    return (arrows for arrows in turned if nx.is_directed_acyclic_graph(nx.DiGraph(arrows)))


def random_rules(rng, size, truth):
    """Return lines that the true graph obeys, and a function that says whether another graph does."""
    pairs = list(permutations(range(size), 2))
    rules = [("~>", *rng.choice(pairs)) for _ in range(rng.randrange(2))]
    rules += [("->", *rng.choice(truth)[:: rng.choice((1, -1))]) for _ in range(rng.randint(1, 2)) if truth]

    def holds(arrows):
        dag = brute_mags.with_hidden_causes(size, arrows)
        return [nx.has_path(dag, a, b) if sign == "~>" else dag.has_edge(a, b) for sign, a, b in rules]

    wanted = holds(truth)
    lines = [
        f"{'require' if yes else 'forbid'} V{a} {sign} V{b}" for yes, (sign, a, b) in zip(wanted, rules, strict=True)
    ]
    return lines, lambda arrows: holds(arrows) == wanted


def graph_lines(size, arrows, sign="->"):
    return [f"graph V{v}" for v in range(size)] + [f"graph V{a} {sign} V{b}" for a, b in arrows]


def class_case(rng, size, knowledge):
    truth = random_arrows(rng, size, 9)
    members = [arrows for arrows in acyclic(truth) if colliders(arrows) == colliders(truth)]
    common = set.intersection(*map(set, members))
    lines = graph_lines(size, common) + graph_lines(size, set(truth) - common, "--")
    rules, obeys = random_rules(rng, size, truth) if knowledge else ([], lambda _: True)
    dags = [brute_mags.with_hidden_causes(size, arrows) for arrows in members if obeys(arrows)]
    return lines + rules, {}, [(dag, partial(valid_sets, dag, size)) for dag in dags]


def hidden_case(rng, size, knowledge):
    """One graph with latent nodes and two-headed edges. With `knowledge`, a node may select the cases instead."""
    arrows = random_arrows(rng, size + 2, 11)
    pairs = [tuple(rng.sample(range(size + 2), 2)) for _ in range(rng.randrange(3))]
    dag = brute_mags.with_hidden_causes(size + 2, arrows, pairs)
    selected = [size] if knowledge and len(nx.ancestors(dag, size) & set(range(size))) < size else []
    lines = graph_lines(size + 2, arrows) + graph_lines(0, pairs, "<->")
    lines += [f"{'select' if selected else 'latent'} V{size}", f"latent V{size + 1}"]
    return lines, {}, [(dag, partial(valid_sets, dag, size, selected=selected))]


def pag_case(rng, size, knowledge):
    edges = sorted(tuple(sorted(arrow)) for arrow in random_arrows(rng, size, min(size + 2, 7)))
    triples = [(a, b, c) for a, b, c in permutations(range(size), 3) if a < c and (a, c) not in edges]
    mags = []
    while not mags:
        kinds = dict(zip(edges, rng.choices("><=", (2, 2, 1), k=len(edges)), strict=True))
        mags = [(mag, found) for mag, found in [as_mag(size, kinds)] if found]
    (truth, facts), mags = mags[0], []

    def unshielded(mag):
        heads = brute_mags.heads(*mag)
        return {(a, b, c) for a, b, c in triples if (a, b) in heads and (c, b) in heads}

    wanted = unshielded(truth)
    for choice in product("><=", repeat=len(edges)):
        kinds = dict(zip(edges, choice, strict=True))
        if unshielded(drawn(kinds)) == wanted and as_mag(size, kinds)[1] == facts:
            mags.append(drawn(kinds))
    rules, obeys = random_rules(rng, size, truth[0]) if knowledge else ([], lambda _: True)
    lines = graph_lines(size, truth[0]) + graph_lines(0, truth[1], "<->") + rules
    kept = [mag for mag in mags if obeys(mag[0])]
    return (
        lines,
        {"latent": True},
        [(brute_mags.with_hidden_causes(size, *mag), partial(mag_sets, size, mag)) for mag in kept],
    )


def drawn(kinds):
    arrows = [edge if kind == ">" else edge[::-1] for edge, kind in kinds.items() if kind != "="]
    return arrows, [edge for edge, kind in kinds.items() if kind == "="]


def as_mag(size, kinds):
    """Return the graph, with its separations if it is a MAG."""
    arrows, pairs = mag = drawn(kinds)
    dag = brute_mags.with_hidden_causes(size, arrows)
    if not nx.is_directed_acyclic_graph(dag) or any(nx.has_path(dag, *end) for end in brute_mags.heads((), pairs)):
        return mag, None
    found = brute_mags.separations(size, *mag)
    maximal = {claim[:2] for claim in found} == set(combinations(range(size), 2)) - set(kinds)
    return mag, (found, "a MAG") if maximal else None


def random_facts(rng, size):
    joined = {frozenset(arrow) for arrow in random_arrows(rng, size, 8)}
    lines = ["variables " + ", ".join(f"V{v}" for v in range(size))]
    for a, b in combinations(range(size), 2):
        rest = [v for v in range(size) if v not in (a, b)]
        for given in [] if {a, b} in joined else rng.sample(list(powerset(rest)), 2):
            lines.append(f"V{a} _||_ V{b}" + (" | " + ", ".join(f"V{v}" for v in given) if given else ""))
    return lines + [f"forbid V{a} {rng.choice(('->', '~>'))} V{b}" for a, b in [rng.sample(range(size), 2)]]


def several_case(rng, size, knowledge):
    """Facts that several classes fit, or several repairs. `iter_dags` has tests of its own."""
    while True:
        lines = random_facts(rng, size)[: None if knowledge else -1]
        options = {"repair": True, "algorithm": rng.choice(("melons", "cpc", "sp"))}
        listed = cilogic.iter_dags(cilogic.parse("\n".join(lines)), **options)
        arrows = [[(int(a[1:]), int(b[1:])) for a, b in found.directed] for found in listed]
        if len({frozenset(colliders(one)) for one in arrows}) > 1:
            dags = [brute_mags.with_hidden_causes(size, one) for one in arrows]
            return lines, options, [(dag, partial(valid_sets, dag, size)) for dag in dags]


def mags_case(rng, size, knowledge):
    """Facts that several classes of MAGs fit."""
    while True:
        model = cilogic.parse("\n".join(lines := random_facts(rng, size)[: None if knowledge else -1]))
        if cilogic.learn(model, latent=True).status == "ambiguous":
            listed = (found.edges for found in cilogic.iter_dags(model, latent=True))
            kinds = (
                {tuple(int(v[1:]) for v in e.pair): ">" if "tail" in e.marks else "=" for e in one} for one in listed
            )
            graphs = [
                (brute_mags.with_hidden_causes(size, *mag), partial(mag_sets, size, mag)) for mag in map(drawn, kinds)
            ]
            return lines, {"latent": True}, graphs


CASES = {"class": class_case, "hidden": hidden_case, "pag": pag_case, "several": several_case, "mags": mags_case}


def generic_covariance(dag, size, rng):
    nodes = [*range(size), *(v for v in dag if v not in range(size))]
    weights = nx.to_numpy_array(dag, nodes) * np.array([[rng.uniform(0.3, 1.2) for _ in nodes] for _ in nodes])
    mixing = np.linalg.inv(np.eye(len(nodes)) - weights)
    return mixing.T @ mixing


def slope_and_variance(covariance, x, y, adjust):
    """Return the coefficient of x, and its asymptotic variance."""
    chosen = [x, *adjust]
    inverse = np.linalg.inv(covariance[np.ix_(chosen, chosen)])
    slopes = inverse @ covariance[chosen, y]
    return slopes[0], (covariance[y, y] - slopes @ covariance[chosen, y]) * inverse[0, 0]


def agrees(kind, knowledge, seed, most=6):
    """Hold `effect` to brute force on one random case, and return its statuses.

    The pairs are one with an effect in all the graphs, one with an effect in some, and one with none, where there are such.
    """
    rng = random.Random(f"{kind} {knowledge} {seed}")
    size = rng.randint(4, most)
    lines, options, graphs = CASES[kind](rng, size, knowledge)
    pairs = list(permutations(range(size), 2))
    if f"select V{size}" in lines:
        pairs = [(x, y) for x, y in pairs if size not in forbidden_nodes(graphs[0][0], x, y)]
    chosen = {frozenset(nx.has_path(dag, *pair) for dag, _ in graphs): pair for pair in rng.sample(pairs, len(pairs))}
    return [
        check(kind, lines, options, [(dag, sets(x, y)) for dag, sets in graphs], size, x, y) for x, y in chosen.values()
    ]


def check(kind, lines, options, graphs, size, x, y):
    result = cilogic.effect(cilogic.parse("\n".join(lines)), cause=f"V{x}", outcome=f"V{y}", limit=5000, **options)
    note = "\n".join([*lines, str(result)])

    def numbers(adjust):
        return frozenset(int(name[1:]) for name in adjust)

    serving = set.intersection(*(sets for _, sets in graphs))
    minimal = {adjust for adjust in serving if not any(other < adjust for other in serving)}
    has_effect = any(nx.has_path(dag, x, y) for dag, _ in graphs)
    assert (result.method == "adjustment", result.all_graphs, result.all_sets) == (
        has_effect and bool(serving),
        True,
        True,
    ), note
    assert bool(result.identified) == (bool(serving) or not has_effect or result.method == "formula"), note
    assert (set(map(numbers, result.sets)), len(result.sets)) == (minimal, len(minimal)), note

    causal = [(dag, sets) for dag, sets in graphs if nx.has_path(dag, x, y)]
    kinds = {"adjust" if sets else "open" for _, sets in causal} | ({"zero"} if len(causal) < len(graphs) else set())
    assert {found.kind for found in result.possibilities} == kinds, note
    given = [numbers(found.adjust) for found in result.possibilities if found.kind == "adjust"]
    assert all(sets.intersection(given) for _, sets in causal if sets), note
    assert all(any(adjust in sets for _, sets in causal) for adjust in given), note
    assert bool(result.settle) == (len(result.possibilities) > 1), note

    covariance = generic_covariance(graphs[0][0], size, random.Random(0))
    if kind not in ("several", "mags") and not result.selected:
        slopes = {round(slope_and_variance(covariance, x, y, min(sets, key=len))[0], 9) for _, sets in causal if sets}
        assert len(given) == len(slopes), note
    if result.optimal is not None:
        least = min(slope_and_variance(covariance, x, y, adjust)[1] for adjust in serving)
        assert numbers(result.optimal) in serving, note
        assert slope_and_variance(covariance, x, y, numbers(result.optimal))[1] <= least + 1e-9, note
    assert kind != "class" or (result.optimal is not None) == (result.method == "adjustment"), note
    if kind in ("class", "several") and result.status == "ambiguous":
        settled = {}
        for dag, sets in graphs:
            ends = [(int(a[1:]), int(b[1:])) for a, b in result.settle]
            ways = tuple((dag.has_edge(a, b), dag.has_edge(b, a)) for a, b in ends)
            settled.setdefault(ways, []).append(sets if nx.has_path(dag, x, y) else {"zero"})
        assert all(set.intersection(*sets) for sets in settled.values()), note
    return result.status
