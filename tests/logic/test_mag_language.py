"""MAGs in the definition language, and `check` where variables are hidden, against `brute_mags`."""

import random
import re
from itertools import combinations, permutations

import networkx as nx
import pytest

import cilogic
from cilogic.core.clock import Clock
from cilogic.core.facts import mask_of
from cilogic.graphs.ancestral import Mag
from cilogic.logic.circuit import TRUE
from cilogic.logic.library import built_in
from cilogic.logic.world import World
from conftest import ROOT, refusal, run, run_json
from oracles.brute_mags import heads, mag_classes, separations, statements, with_hidden_causes

NAMES = ("X1", "X2", "X3", "X4")
HIDDEN_CAUSE = "latent U\ngraph diet -> weight <- U -> sleep <- noise\n"
MAGS = {mag: found for found, members in mag_classes(4).items() for mag in members}
BY_HEADS = {heads(*mag): mag for mag in MAGS}


def status(claim, n=3, **options):
    return cilogic.prove(claim, n=n, realise_time=0, **options).results[0].status.split("_")[0]


def numbered(names):
    return tuple(map(NAMES.index, names))


def example_key(document):
    (graph,) = document["graphs"].values()
    facts = frozenset((*numbered(fact["pair"]), numbered(fact["given"])) for fact in document["independent"])
    return heads(*([numbered(edge) for edge in graph[kind]] for kind in ("directed", "bidirected"))), facts


def test_mags_and_their_classes_are_counted():
    assert run_json("find", "M: mag: faithful(M)", "-n", 3, "--count")["count"] == 56
    assert cilogic.find("M: mag: faithful(M)", n=4, count=True).count == 2492
    assert cilogic.find("exists M: mag: faithful(M)", n=3, count=True).count == 11


def test_mags_are_counted_and_listed_up_to_renaming():
    def shape(ends):
        return min(tuple(sorted((order[a], order[b]) for a, b in ends)) for order in permutations(range(4)))

    shapes = {shape(heads(*mag)) for mag in MAGS}
    listed = list(map(example_key, cilogic.iter_examples("M: mag: faithful(M)", n=4, unlabelled=True)))
    assert sorted(shape(ends) for ends, _ in listed) == sorted(shapes)
    assert all(facts == MAGS[BY_HEADS[ends]] for ends, facts in listed)
    assert cilogic.find("M: mag: faithful(M)", n=4, count=True, unlabelled=True).count == len(shapes)


def test_on_five_variables_the_term_admits_just_the_mags():
    world, rng, outcomes = World(5, {}, Clock()), random.Random(0), set()
    term = world.unknown_dag("M", kind="mag")
    separated = {claim: world.circuit.wired(term.separated(*claim[:2], mask_of(claim[2]))) for claim in statements(5)}
    for _ in range(300):
        kinds = {pair: rng.choice(">== ") for pair in combinations(rng.sample(range(5), 5), 2)}
        arrows, pairs = ([pair for pair in kinds if kinds[pair] == kind] for kind in ">=")
        fixed = [literal if edge in arrows else -literal for edge, literal in term.arrows.items()]
        fixed += [literal if edge in heads((), pairs) else -literal for edge, literal in term.both.items()]
        dag, expected = with_hidden_causes(5, arrows), separations(5, arrows, pairs)
        ancestral = not any(nx.has_path(dag, *pair) for pair in pairs)
        maximal = len({claim[:2] for claim in expected}) == 10 - len(arrows + pairs)
        found = world.satisfy(*fixed)
        assert (found is not None) == (ancestral and maximal)
        assert found is None or {claim for claim, literal in separated.items() if literal in found} == expected
        outcomes.add((ancestral, maximal))
    assert {(True, True), (True, False), (False, True)} <= outcomes


@pytest.mark.parametrize("kind", ["mag", "dag", "ug"])
def test_the_circuits_are_their_text(kind):
    world = World(4, {}, Clock())
    term = world.unknown_dag("M", kind=kind)
    calls = [("separated", (x, y, mask_of(given))) for x, y, given in statements(4)]
    calls += [(name, pair) for name in ("adjacent", "ancestor") for pair in permutations(range(4), 2)]
    calls += [("head_to_head", triple) for triple in permutations(range(4), 3)]
    quick = [world.call(built_in()[name], (term, *arguments)) for name, arguments in calls]
    world.shortcuts, world._calls = {}, {}
    for (name, arguments), literal in zip(calls, quick, strict=True):
        assert world.satisfy(-world.circuit.same(literal, world.call(built_in()[name], (term, *arguments)))) is None


def test_a_long_discriminating_path_tells_two_mags_apart():
    world, arrows, pairs = World(5, {}, Clock()), [(0, 1), (1, 4), (2, 4)], [(1, 2), (2, 3)]
    graphs = [(arrows, [*pairs, (3, 4)]), ([*arrows, (3, 4)], pairs), ([*arrows, (3, 4), (3, 2)], pairs[:1])]
    for one, other in combinations(graphs, 2):
        found = world.call(built_in()["equivalent"], (world.term(Mag(5, *one)), world.term(Mag(5, *other))))
        assert (found == TRUE) == (separations(5, *one) == separations(5, *other))


def test_a_quantifier_takes_the_kind_of_the_graph_that_it_is_like(write):
    own = write(
        "define has_mixed_rival(G: graph): exists H: like G: has_bidirected(H) or exists i, j: edge(H, i, j)", "a.cil"
    )
    claim = "M: mag, U: ug: (exists i, j: true) implies has_mixed_rival(M) and has_mixed_rival(U) and not has_mixed_rival(G)"
    assert status(claim, definitions=own) == "proved"
    assert status("M: mag: exists G: dag: equivalent(G, M)") == "proved"
    assert status("M: mag: exists G: dag: equivalent(G, M)", n=4) == "refuted"


def test_the_new_words_are_still_free(write):
    words = "define mag: true\ndefine like: mag\ndefine bidirected(G: dag, i, j): like and arrow(G, i, j)\n"
    assert status("forall i, j: bidirected(G, i, j) iff arrow(G, i, j)", definitions=write(words, "a.cil")) == "proved"
    assert status("forall U: ug: forall i: mag", definitions=write(words, "a.cil")) == "proved"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("forall i, j: not bidirected(M, i, j)", "Start the formula with `M: mag:`"),
        ("forall H: like G: markov(H)", "'G' is no graph that was declared"),
        ("M: graph: markov(M)", "a free graph needs one kind"),
        ("M: mag: forall i, j: edge(M, i, j)", "expected a ug"),
    ],
)
def test_a_mistake_is_named(claim, message):
    assert message in refusal("prove", claim, "-n", 2)


class Brute:
    """The paper's definitions for MAGs on four variables, from a set of independencies."""

    def __init__(self, facts):
        self.facts, self.apart = facts, {claim[:2] for claim in facts}

    def holds(self, i, j, given):
        return (min(i, j), max(i, j), tuple(sorted(given))) in self.facts

    def cases(self):
        """Each i, k, j and C, with whether i and j are independent given C, and given k too."""
        for i, k, j, other in permutations(range(4)):
            for given in ({other}, set()):
                yield i, k, j, given, self.holds(i, j, given), self.holds(i, j, given | {k})

    def unshielded(self):
        for case in self.cases():
            if [tuple(sorted(pair)) in self.apart for pair in combinations(case[:3], 2)] == [False, True, False]:
                yield case

    def has_skeleton(self, mag):
        return {claim[:2] for claim in MAGS[mag]} == self.apart

    def markov(self, mag):
        return MAGS[mag] <= self.facts

    def v_stable(self):
        return not any(without and within for *_, without, within in self.unshielded())

    def natural(self, mag):
        dag = with_hidden_causes(4, mag[0])
        return self.has_skeleton(mag) and all(
            (within or not without or not nx.descendants(dag, k) & {i, j})
            and (without or not within or nx.descendants(dag, k) & {i, j, *given})
            for i, k, j, given, without, within in self.cases()
        )

    def labelled(self, mag):
        """Each v-configuration, as whether it is a collider and the answers for each set."""
        triples = {}
        for i, k, j, _, *answers in self.unshielded():
            triples.setdefault((i, k, j), []).append(answers)
        return [({(i, k), (j, k)} <= heads(*mag), answers) for (i, k, j), answers in triples.items()]

    def follows_rule(self, mag):
        return self.has_skeleton(mag) and all(
            any(without for without, _ in answers) if collider else [True, False] not in answers
            for collider, answers in self.labelled(mag)
        )

    def pc_output(self, mag):
        labels = self.labelled(mag)
        return self.has_skeleton(mag) and all(collider == any(a for a, _ in answers) for collider, answers in labels)

    def restricted(self, mag):
        labels = self.labelled(mag)
        return self.has_skeleton(mag) and not any(case[collider] for collider, answers in labels for case in answers)

    def classes_by_rule(self):
        return {MAGS[mag] for mag in MAGS if self.follows_rule(mag)}

    def minimality(self, mag):
        rivals, own = [other for other in MAGS if self.markov(other)], MAGS[mag]
        marked = {other: {*other[0], *map(frozenset, other[1])} for other in (mag, *rivals)}
        return {
            "sgs_minimal": not any(marked[other] < marked[mag] for other in rivals),
            "p_minimal": not any(MAGS[other] > own for other in rivals),
            "frugal": not any(len(marked[other]) < len(marked[mag]) for other in rivals),
            "smr": all(MAGS[other] == own or len(marked[other]) > len(marked[mag]) for other in rivals),
        }


def colliders(mag):
    ends = heads(*mag)
    return {(i, k, j) for i, k in ends for j, m in ends if m == k and i != j and not {(i, j), (j, i)} & ends}


REFUTES = {
    "proposition_1": lambda p, g, h: p.markov(g) and p.v_stable() and p.natural(g) and p.natural(h),
    "proposition_6": lambda p, g, h: p.v_stable() and p.follows_rule(g) and p.pc_output(h),
    "proposition_8": lambda p, g, h: Brute(MAGS[g]).has_skeleton(h) and colliders(g) == colliders(h),
    "v_stable_implies_modified": lambda p, g, h: p.v_stable() and p.follows_rule(g) and p.follows_rule(h),
    "restricted_implies_theorem_1": lambda p, g: p.markov(g) and p.restricted(g),
    "proposition_1_implies_theorem_1": lambda p, g: p.markov(g) and p.v_stable() and p.natural(g),
}


def independencies(text):
    return {(*numbered(f.pair), numbered(f.given)) for f in cilogic.facts(cilogic.parse(text)).facts if f.independent}


def mags_in(text):
    for line in re.findall("graph (.*)", text):
        ends = [numbered(pair) for pair in re.findall(r"(X\d) <?-> (X\d)", line)]
        ends += [numbered(pair)[::-1] for pair in re.findall(r"(X\d) <-> (X\d)", line)]
        pairs = [numbered(found[1:]) for found in re.findall(r"(U\d) -> (X\d), \1 -> (X\d)", line)]
        yield BY_HEADS[heads(ends, pairs)]


def test_the_papers_results_for_mags(counted_time):
    results = cilogic.prove("encodings/ancestral.cil", n=4, realise_time=600).results
    assert {proof.name for proof in results if proof.status != "proved" or proof.vacuous} == set(REFUTES)
    for proof in (proof for proof in results if proof.name in REFUTES):
        assert (proof.status, proof.variables) == ("refuted", 4)
        brute = Brute(independencies(proof.counterexample))
        mags = list(mags_in(proof.counterexample))
        assert REFUTES[proof.name](brute, *mags), proof.name
        assert MAGS[mags[0]] != MAGS[mags[1]] if mags[1:] else len(brute.classes_by_rule()) > 1


def test_the_counterexamples_of_the_docs():
    g, h = BY_HEADS[heads([(0, 1), (2, 1), (1, 3), (2, 3)], [])], BY_HEADS[heads([(0, 1), (1, 3)], [(1, 2), (2, 3)])]
    table = re.search(r"file=both.ci\n(.*?)```", (ROOT / "docs" / "papers.md").read_text(), re.DOTALL)[1]
    assert MAGS[g] == {(0, 2, ()), (0, 3, (1, 2))} and MAGS[h] == {(0, 2, ()), (0, 3, (1,))}
    assert independencies(table) == MAGS[g] | MAGS[h]
    for name, refutes in REFUTES.items():
        brute = Brute(MAGS[g] | MAGS[h] if name == "proposition_1" else MAGS[g])
        assert refutes(brute, *[g] if name.endswith("theorem_1") else [g, h]) and len(brute.classes_by_rule()) > 1


def test_a_counterexample_has_its_latent_variables_in_every_view(tmp_path):
    claim = "M: mag, H: mag: faithful(M) and has_bidirected(H) implies exists G: dag: faithful(G)"
    result = cilogic.prove(claim, n=4, certificate=tmp_path)
    text = result.results[0].counterexample
    assert "latent U1" in text and (tmp_path / "claim-3.drat").exists()
    assert cilogic.check(cilogic.parse(text)).assumptions["faithful"].verdict.value == "holds"
    assert "{U1}" in result.to_latex() and "stealth-stealth" in result.to_latex()


def test_check_judges_a_mag_as_brute_force_does():
    rng, seen = random.Random(1), set()
    for mag in rng.sample([mag for mag in MAGS if mag[1]], 24):
        facts = MAGS[mag] | rng.choice(
            [frozenset(), {rng.choice(list(statements(4)))}, *rng.sample(list(MAGS.values()), 2)]
        )
        lines = [f"{NAMES[x]} _||_ {NAMES[y]} | {', '.join(NAMES[v] for v in c)}".rstrip("| ") for x, y, c in facts]
        lines += [
            f"graph {NAMES[a]} {sign} {NAMES[b]}"
            for sign, part in zip(("->", "<->"), mag, strict=True)
            for a, b in part
        ]
        model = cilogic.parse("\n".join(["variables X1, X2, X3, X4", *lines, "otherwise dependent"]))
        brute = Brute(facts)
        expected = {"markov": True, "faithful": facts == MAGS[mag], "restricted_faithful": brute.restricted(mag)}
        expected |= brute.minimality(mag)
        found = cilogic.check(model, only=list(expected)).assumptions
        assert {name: found[name].verdict.value == "holds" for name in expected} == expected
        seen |= set(expected.items())
    assert len(seen) == 13


def test_a_search_among_large_mags_is_left_out_unless_faithfulness_settles_it():
    graph = "graph A -> B, B <-> C, D -> C, E, F, G, H, I\n"
    assert cilogic.check(cilogic.parse(graph)).assumptions["smr"].verdict.value == "holds"
    unfaithful = cilogic.check(cilogic.parse(graph + "markov\nB _||_ C"))
    assert "past 8 variables" in unfaithful.hidden.not_applicable["smr"] and "smr" not in unfaithful.assumptions


def test_check_names_the_false_claims(write):
    found = run_json("check", write(HIDDEN_CAUSE))
    assert found["dag"] is None and {"pair": ["sleep", "weight"], "marks": ["arrow", "arrow"]} in found["hidden"]["mag"]
    assert set(found["hidden"]["not_applicable"]) == {"admissible", "lons_consistent"}
    assert [each["verdict"] for each in found["assumptions"].values()] == ["holds"] * 20
    true = {("diet", "weight"), ("noise", "sleep")}
    for algorithm in found["algorithms"].values():
        arrows = {tuple(arrow) for graph in algorithm["returns"] for arrow in graph["directed"]}
        wrong = {tuple(mistake["pair"]): mistake["actual"] for mistake in algorithm["mistakes"]}
        assert algorithm["recovers"] is False and wrong.keys() == arrows - true
        assert wrong["sleep", "weight"] == "confounded"


def test_a_hidden_mediator_misleads_nobody():
    result = cilogic.check(cilogic.parse("latent M\ngraph A -> M -> B <- C"))
    assert {(found.recovers, found.mistakes) for found in result.algorithms.values()} == {(True, ())}


def test_a_cancelled_cause_is_missed_and_its_neighbour_reversed():
    model = "latent U\nU = normal()\nA = normal()\nB = A + U + normal()\nC = B - A + normal()"
    wrong = {(m.pair, m.drawn, m.actual) for m in cilogic.check(cilogic.parse(model)).algorithms["melons"].mistakes}
    assert wrong == {(("C", "B"), "arrow", "reversed"), (("A", "C"), "missing", "direct")}


def test_under_selection_only_the_distribution_is_judged(write):
    path = write("select S\ngraph A -> S <- B")
    found = run_json("check", path)
    assert (len(found["assumptions"]), len(found["hidden"]["not_applicable"]), found["hidden"]["mag"]) == (6, 16, None)
    assert found["algorithms"]["pc"]["mistakes"] == [{"pair": ["A", "B"], "drawn": "undirected", "actual": "neither"}]
    assert "does not apply" in refusal("check", path, "--only", "markov")


def test_own_assumptions_apply_by_their_type(write):
    own = write("define old(G: dag): markov(G)\ndefine new(G: mag): not has_bidirected(G)", "own.cil")
    result = cilogic.check(cilogic.parse(HIDDEN_CAUSE), definitions=own)
    assert "old" in result.hidden.not_applicable and "sleep ↔ weight" in result.assumptions["new"].witness.text


def test_special_cases_and_a_graph_from_another_file(write):
    model = write("parameter a\nlatent U\nU = normal()\nZ = normal()\nX = Z + U + normal()\nY = a*U + normal()")
    (case,) = [case for case in cilogic.check(model).cases if case.when == "a"]
    assert case.assumptions["frugal"].verdict.value == "fails"
    found = cilogic.check(model, graph=write("graph Z <-> X, Y", "other.ci"), only="markov")
    assert "m-separates X and Y" in found.assumptions["markov"].witness.text


@pytest.mark.parametrize("model", [HIDDEN_CAUSE, "select S\ngraph sleep -> S <- weight"], ids=["latent", "select"])
def test_every_view_shows_what_is_hidden(write, tmp_path, model):
    page, picture = tmp_path / "check.html", tmp_path / "check.svg"
    text = run("check", write(model), "--report", page, "--plot", picture).stdout
    for view in (text, page.read_text(), run("check", write(model), "--latex").stdout):
        assert "neither causes the other" in view and "not apply" in view and "no true graph" not in view
    assert "no true graph" not in picture.read_text()
