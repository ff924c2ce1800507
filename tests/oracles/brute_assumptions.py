"""The 22 assumptions and the four algorithms, by brute force from their definitions. Nothing comes from cilogic.

Values are those of `brute`. Each assumption is a generator of all its violations, so one text gives both the verdict
and the test of a witness. A violation is a pair: the quantified names' values, and the CI facts that it must cite.
Definitions are numbered as in Teh, Sadeghi and Soo (2024). Those that range over all DAGs stop at five variables.
"""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import combinations, permutations, product
from typing import NamedTuple

from oracles.brute import admissible, class_of, edges_of, key, powerset, skeleton, statements, triples

# Graphs


class EquivalenceClass(NamedTuple):
    edges: frozenset
    colliders: frozenset
    dags: frozenset
    separated: int


@cache
def bits(variables):
    return {statement: 1 << place for place, statement in enumerate(statements(variables))}


def mask_of(variables, facts):
    return sum(map(bits(variables).__getitem__, facts))


@cache
def questions(variables):
    """The statements, grouped by first variable and conditioning set, with sets of variables as bit masks."""
    node, grouped = {v: 1 << place for place, v in enumerate(variables)}, defaultdict(list)
    for (pair, given), bit in bits(variables).items():
        grouped[node[min(pair)], sum(node[v] for v in given)].append((node[max(pair)], bit))
    return node, grouped


def separation_mask(variables, dag):
    """Two nodes are d-connected if some walk has all its colliders, and no other node, in the conditioning set."""
    node, grouped = questions(variables)
    parents, children = [0], [0]  # Indexed by a set of nodes.
    for v in variables:
        above, below = sum(node[a] for a, b in dag if b == v), sum(node[b] for a, b in dag if a == v)
        parents += [found | above for found in parents]
        children += [found | below for found in children]
    mask = 0
    for (start, given), targets in grouped.items():
        rising, falling, before = start, 0, None
        while before != (rising, falling):
            before = rising, falling
            rising |= parents[rising & ~given | falling & given]
            falling |= children[(rising | falling) & ~given]
        for target, bit in targets:
            if not target & (rising | falling):
                mask |= bit
    return mask


@lru_cache(4096)
def separations(variables, dag):
    mask = separation_mask(variables, dag)
    return frozenset(statement for statement, bit in bits(variables).items() if mask & bit)


@cache
def forward_arrows(variables):
    return [frozenset(combinations(order, 2)) for order in permutations(variables)]


@cache
def classes_on(variables, edges):
    """The DAGs with this skeleton, grouped by their colliders."""
    arrows, corners = frozenset(arrow for edge in edges for arrow in permutations(edge)), triples(edges)
    grouped = defaultdict(set)
    for dag in {arrows & forward for forward in forward_arrows(variables)}:
        grouped[frozenset((i, k, j) for i, k, j in corners if (i, k) in dag and (j, k) in dag)].add(dag)
    return [
        EquivalenceClass(edges, colliders, frozenset(dags), separation_mask(variables, next(iter(dags))))
        for colliders, dags in grouped.items()
    ]


@cache
def all_classes(variables):
    return [found for pairs in powerset(combinations(variables, 2)) for found in classes_on(variables, edges_of(pairs))]


@lru_cache(64)
def markov_classes(variables, facts):
    dependent = ~mask_of(variables, facts)
    return [found for found in all_classes(variables) if not found.separated & dependent]


@lru_cache(64)
def admissible_classes(variables, facts):
    candidates = classes_on(variables, skeleton(variables, facts))
    return [found for found in candidates if admissible(variables, facts, next(iter(found.dags)))]


def ancestors(dag, nodes):
    found = set(nodes)
    while more := {a for a, b in dag if b in found} - found:
        found |= more
    return found - set(nodes)


def paths(variables, edges, *, shielded=False):
    """Each i ~ k ~ j, both ways round: the v-configurations, or the paths around triangles."""
    for i, k, j in permutations(variables, 3):
        if {i, k} in edges and {k, j} in edges and ({i, j} in edges) == shielded:
            yield i, k, j


def collides(dag, i, k, j):
    return (i, k) in dag and (j, k) in dag


@cache
def sets_without(variables, *excluded):
    return powerset(set(variables) - set(excluded))


# The Markov properties of a DAG, and orders. An order is a tuple of the variables.


def parents(dag, i):
    return {a for a, b in dag if b == i}


def descendants(dag, nodes):
    return ancestors({(b, a) for a, b in dag}, nodes)


def independent_sets(facts, left, right, given):
    left, right = set(left) - set(given), set(right) - set(given)
    return not left & right and all(
        key(i, j, more | set(given)) in facts for i in left for j in right for more in powerset((left | right) - {i, j})
    )


def directed_local_markov(variables, facts, dag):
    return all(
        independent_sets(facts, {i}, set(variables) - descendants(dag, {i}) - {i}, parents(dag, i)) for i in variables
    )


def ordered_markov(facts, dag, order):
    return all(
        parents(dag, i) <= set(order[:place]) and independent_sets(facts, {i}, order[:place], parents(dag, i))
        for place, i in enumerate(order)
    )


def permutation_dag(facts, order):
    return frozenset(
        (i, j) for i, j in combinations(order, 2) if key(i, j, set(order[: order.index(j)]) - {i}) not in facts
    )


# Assumptions of the distribution


def axiom(rule):
    """Make an assumption of a rule, which gives its premises and its conclusions, each a choice of statements."""

    @cache
    def instances(variables):
        return [
            ({"i": i, "j": j, "k": k, "L": rest}, *rule(i, j, k, rest))
            for i, j, k in permutations(variables, 3)
            for rest in sets_without(variables, i, j, k)
        ]

    def violations(variables, facts, dag):
        for bindings, premises, conclusions in instances(variables):
            if premises <= facts:
                yield from ((bindings, premises | choice) for choice in conclusions if not choice & facts)

    return violations


@axiom
def semigraphoid(i, j, k, rest):
    return {key(i, j, rest), key(i, k, rest | {j})}, [{key(i, k, rest)}, {key(i, j, rest | {k})}]


@axiom
def intersection(i, j, k, rest):
    return {key(i, j, rest | {k}), key(i, k, rest | {j})}, [{key(i, j, rest)}]


@axiom
def composition(i, j, k, rest):
    return {key(i, j, rest), key(i, k, rest)}, [{key(i, j, rest | {k})}]


@axiom
def singleton_transitive(i, j, k, rest):
    return {key(i, j, rest), key(i, j, rest | {k})}, [{key(i, k, rest), key(j, k, rest)}]


def answering(variables, facts, corners, without_k, with_k):
    """The triples and sets C at which `i _||_ j | C` and `i _||_ j | C, k` have these two answers."""
    for i, k, j in corners:
        for c in sets_without(variables, i, j, k):
            smaller, larger = key(i, j, c), key(i, j, c | {k})
            if (smaller in facts, larger in facts) == (without_k, with_k):
                yield {"i": i, "k": k, "j": j, "C": c}, {smaller, larger}


def v_stable(variables, facts, dag):
    """Definition 7."""
    return answering(variables, facts, paths(variables, skeleton(variables, facts)), True, True)


def modified_v_stable(variables, facts, dag):
    """Definition 11, in the form of Remark 4."""
    for first, second in permutations(admissible_classes(variables, facts), 2):
        yield from (({"G": g, "H": h}, set()) for g, h in product(first.dags, second.dags))


# Assumptions of the distribution and a DAG


def each(offending):
    for pair, c in offending:
        yield from (({"i": i, "j": j, "C": c}, {(pair, c)}) for i, j in permutations(pair))


def first_of(*conjuncts):
    """A conjunction, whose violations are those of its first conjunct that fails."""

    def violations(variables, facts, dag):
        for conjunct in conjuncts:
            failed = False
            for violation in conjunct(variables, facts, dag):
                failed = True
                yield violation
            if failed:
                return

    return violations


def markov(variables, facts, dag):
    """Definition 1."""
    return each(separations(variables, dag) - facts)


def faithful(variables, facts, dag):
    """Definition 2."""
    return each(separations(variables, dag) ^ facts)


def adjacency_faithful(variables, facts, dag):
    """Definition 5."""
    edges = edges_of(dag)
    return each((pair, c) for pair, c in facts if pair in edges)


def misleading(variables, facts, dag, *, shielded):
    for i, k, j in paths(variables, edges_of(dag), shielded=shielded):
        for c in sets_without(variables, i, j):
            if (k in c) == collides(dag, i, k, j) and key(i, j, c) in facts:
                yield {"i": i, "k": k, "j": j, "C": c}, {key(i, j, c)}


def orientation_faithful(variables, facts, dag):
    return misleading(variables, facts, dag, shielded=False)


def triangle_faithful(variables, facts, dag):
    return misleading(variables, facts, dag, shielded=True)


def ous(variables, facts, dag):
    """Definition 3.1."""
    corners = ((i, k, j) for i, j in permutations(variables, 2) for k in ancestors(dag, {i, j}))
    return answering(variables, facts, corners, True, False)


def ods(variables, facts, dag):
    """Definition 3.2."""
    for bound, grounds in answering(variables, facts, permutations(variables, 3), False, True):
        if bound["k"] not in ancestors(dag, {bound["i"], bound["j"], *bound["C"]}):
            yield bound, grounds


def v_ous(variables, facts, dag):
    """Definition 8.1."""
    corners = (path for path in paths(variables, edges_of(dag)) if not collides(dag, *path))
    return answering(variables, facts, corners, True, False)


def collider_stable(variables, facts, dag):
    """Definition 8.2."""
    for i, k, j in paths(variables, edges_of(dag)):
        if collides(dag, i, k, j):
            candidates = {key(i, j, c) for c in sets_without(variables, i, j, k)}
            if not candidates & facts:
                yield {"i": i, "k": k, "j": j}, candidates


def same_skeleton(variables, facts, dag):
    """Definition 9.1. A witness may leave the separating set unbound, but must cite it."""
    for bound, grounds in adjacency_faithful(variables, facts, dag):
        yield bound, grounds
        yield {"i": bound["i"], "j": bound["j"]}, grounds
    for pair in skeleton(variables, facts) - edges_of(dag):
        for i, j in permutations(pair):
            yield {"i": i, "j": j}, {key(i, j, c) for c in sets_without(variables, i, j)}


def rivals(classes):
    return (({"H": dag}, set()) for found in classes for dag in found.dags)


def lons_consistent(variables, facts, dag):
    classes = admissible_classes(variables, facts)
    if not classes:
        yield {}, set()
    yield from rivals(found for found in classes if dag not in found.dags)


def markov_subgraphs(variables, facts, dag):
    return (({"H": h}, set()) for h in reversed(powerset(dag)) if h != dag and separations(variables, h) <= facts)


def more_separating(variables, facts, dag):
    own = separation_mask(variables, dag)
    return rivals(h for h in markov_classes(variables, facts) if h.separated != own and h.separated & own == own)


def sparser(variables, facts, dag):
    return rivals(h for h in markov_classes(variables, facts) if len(h.edges) < len(dag))


def as_sparse(variables, facts, dag):
    return rivals(h for h in markov_classes(variables, facts) if len(h.edges) <= len(dag) and dag not in h.dags)


VIOLATIONS = {
    "semigraphoid": semigraphoid,
    "intersection": intersection,
    "composition": composition,
    "singleton_transitive": singleton_transitive,
    "v_stable": v_stable,
    "modified_v_stable": modified_v_stable,
    "markov": markov,
    "faithful": faithful,
    "adjacency_faithful": adjacency_faithful,
    "orientation_faithful": orientation_faithful,
    "restricted_faithful": first_of(adjacency_faithful, orientation_faithful),
    "triangle_faithful": triangle_faithful,
    "ous": ous,
    "ods": ods,
    "v_ous": v_ous,
    "collider_stable": collider_stable,
    "admissible": first_of(same_skeleton, v_ous, collider_stable),
    "lons_consistent": lons_consistent,
    "sgs_minimal": first_of(markov, markov_subgraphs),
    "p_minimal": first_of(markov, more_separating),
    "frugal": first_of(markov, sparser),
    "smr": first_of(markov, as_sparse),
}


def verdict_of(violations):
    return lambda variables, facts, dag=None: not any(violations(tuple(variables), frozenset(facts), dag))


ASSUMPTIONS = {name: verdict_of(violations) for name, violations in VIOLATIONS.items()}
OF_THE_DISTRIBUTION = tuple(ASSUMPTIONS)[:6]


def frozen(value):
    """A JSON name, set or DAG as `brute` holds it."""
    return value if isinstance(value, str) else frozenset(v if isinstance(v, str) else tuple(v) for v in value)


def is_witness(name, variables, facts, dag, witness):
    """Whether a JSON witness binds a violation, cites the facts that make it one, and cites nothing false."""
    bindings = {bound: frozen(value) for bound, value in witness["bindings"].items()}
    cited = [(key(*fact["pair"], fact["given"]), fact["independent"]) for fact in witness["facts"]]
    if any(statement not in bits(variables) or (statement in facts) is not answer for statement, answer in cited):
        return False
    if name == "p_minimal" and "H" in bindings:
        gained = key(bindings.pop("i"), bindings.pop("j"), bindings.pop("C"))
        if gained not in separations(variables, bindings["H"]) - separations(variables, dag):
            return False
    mentioned = {statement for statement, _ in cited}
    return any(bound == bindings and grounds <= mentioned for bound, grounds in VIOLATIONS[name](variables, facts, dag))


# Algorithms


def separating_sets(facts, i, j):
    """By size, and then by name."""
    return sorted((c for pair, c in facts if pair == {i, j}), key=lambda c: (len(c), sorted(c)))


def first_set_labels(variables, facts):
    return {
        (i, k, j): "noncollider" if k in separating_sets(facts, i, j)[0] else "collider"
        for i, k, j in triples(skeleton(variables, facts))
    }


def conservative_labels(variables, facts):
    found = {}
    for i, k, j in triples(skeleton(variables, facts)):
        has_k = [k in c for c in separating_sets(facts, i, j)]
        found[i, k, j] = "noncollider" if all(has_k) else "unassigned" if any(has_k) else "collider"
    return found


def obeying(variables, facts, labels):
    """The classes on sk(P) that obey these labels."""
    assigned = {triple: label == "collider" for triple, label in labels.items() if label != "unassigned"}
    return [
        found
        for found in classes_on(variables, skeleton(variables, facts))
        if all((triple in found.colliders) == collider for triple, collider in assigned.items())
    ]


def pc_labellings(variables, facts):
    """The labels under every choice of one smallest separating set for each pair."""
    corners, choices = triples(skeleton(variables, facts)), []
    for ends in {(i, j) for i, _, j in corners}:
        sets, own = separating_sets(facts, *ends), [triple for triple in corners if triple[::2] == ends]
        smallest = [c for c in sets if len(c) == len(sets[0])]
        choices.append({tuple((t, "noncollider" if t[1] in c else "collider") for t in own) for c in smallest})
    return [dict(item for part in choice for item in part) for choice in product(*choices)]


def outcomes(variables, facts):
    """For each algorithm, the classes that it returns under each of its choices."""
    candidates = markov_classes(variables, facts)
    fewest = min(len(found.edges) for found in candidates)
    return {
        "melons": [admissible_classes(variables, facts)],
        "pc": [obeying(variables, facts, labels) for labels in pc_labellings(variables, facts)],
        "cpc": [obeying(variables, facts, conservative_labels(variables, facts))],
        "sp": [[found for found in candidates if len(found.edges) == fewest]],
    }


def recovers(choices, dag):
    """Whether exactly the true class is returned, or None if that depends on the choice."""
    answers = {[(found.edges, found.colliders) for found in classes] == [class_of(dag)] for classes in choices}
    return answers.pop() if len(answers) == 1 else None


def pattern(found):
    """A class's CPDAG: the arrows that all its DAGs share, and the other edges."""
    shared = frozenset.intersection(*found.dags)
    return shared, found.edges - edges_of(shared)
