"""`--latent` on exact sources, against brute force, and its views."""

import json
import random
from itertools import combinations, permutations

import networkx as nx
import pytest

import cilogic
from cilogic.graphs.ancestral import is_mag, mag_of, projection
from cilogic.graphs.marked import MarkedGraph
from cilogic.graphs.pags import pag_of
from discovery.latent.mag_agreement import NAMES, agree, agree_with_brute_force, drawn, listed, sparsest
from oracles.brute_mags import (
    heads,
    mag_classes,
    orientations,
    separations,
    statements,
    with_hidden_causes,
)

CONFOUNDED = "graph diet -> weight <-> sleep <- noise, sleep -> mood"


@pytest.mark.parametrize(("size", "mags", "classes"), [(3, 56, 11), (4, 2492, 248), (5, 328_924, 24_259)])
def test_the_published_counts(size, mags, classes):
    result = cilogic.count(variables=size, latent=True)
    assert (result.mags, result.classes) == (mags, classes)
    assert str(result).startswith(f"{mags:,} MAGs in {classes:,} Markov")


def test_the_sparsest_mags_of_any_facts_equal_brute_force():
    rng = random.Random(0)
    cases = [frozenset(claim for claim in statements(4) if rng.random() < share) for share in (0.1, 0.3, 0.6) * 8]
    assert set(map(agree_with_brute_force, cases)) == {"unique", "ambiguous"}


def random_rules(rng, size):
    """Return lines of knowledge, and what tells whether a MAG obeys them."""
    order, lines, checks = rng.sample(range(size), size), [], []
    for a, b in rng.sample(list(permutations(range(size), 2)), 2):
        relation = rng.choice(["->", "--", "~>"])
        required = order.index(a) < order.index(b) and rng.random() < 0.5
        lines.append(f"{'require' if required else 'forbid'} {NAMES[a]} {relation} {NAMES[b]}")
        checks.append((required, relation, a, b))
    if rng.random() < 0.5:
        lines.append(f"tiers {NAMES[order[0]]} < {NAMES[order[-1]]}")
        checks.append((False, "~>", order[-1], order[0]))

    def obeys(mag):
        dag = with_hidden_causes(size, mag[0])
        truth = {
            "->": dag.has_edge,
            "--": lambda a, b: not heads(*mag).isdisjoint([(a, b), (b, a)]),
            "~>": lambda a, b: nx.has_path(dag, a, b),
        }
        return all(truth[relation](a, b) == required for required, relation, a, b in checks)

    return "\n".join(lines), obeys


@pytest.mark.parametrize("seed", range(40))
def test_knowledge_is_obeyed_and_leaves_the_sparsest_that_obey_it(seed):
    rng = random.Random(seed)
    independent, members = rng.choice(list(mag_classes(4).items()))
    lines, obeys = random_rules(rng, 4)
    try:
        agree(drawn(4, *members[0], lines), sparsest(4, independent, obeys))
    except cilogic.InputError as error:
        assert "contradicts itself" in str(error)
        assert not any(obeys(mag) and not mag[1] for mags in mag_classes(4).values() for mag in mags)


@pytest.mark.parametrize(
    ("arrows", "pairs"),
    [
        ([(1, 4), (2, 4)], [(0, 1), (1, 2), (2, 3), (3, 4)]),  # a discriminating path, and its collider
        ([(1, 4), (2, 4), (3, 4), (3, 2)], [(0, 1), (1, 2)]),  # the same with no collider
        ([(0, 1), (0, 2), (1, 3), (2, 4), (3, 4)], []),  # a tail that only a long path forces
    ],
)
def test_a_class_on_five_variables_equals_brute_force(arrows, pairs):
    edges, own = sorted(tuple(sorted(edge)) for edge in arrows + pairs), separations(5, arrows, pairs)
    members = [mag for mag, found in orientations(5, edges) if found == own]
    agree(drawn(5, arrows, pairs), [members])


@pytest.mark.parametrize("seed", range(3))
def test_the_solver_on_six_variables_finds_the_class_of_a_hidden_graph(seed):
    rng = random.Random(seed)
    arrows = [pair for pair in combinations(rng.sample(range(8), 8), 2) if rng.random() < 0.3]
    whole = with_hidden_causes(8, arrows)
    independent = [(x, y, given) for x, y, given in statements(6) if nx.is_d_separator(whole, x, y, set(given))]
    solved = cilogic.learn(listed(6, independent), latent=True)
    assert solved.status == "unique"
    assert solved.pag == cilogic.learn(drawn(8, arrows, [], "latent G, H"), latent=True).pag


def test_a_large_class_is_counted_by_its_parts():
    pairs = ", ".join(f"a{v} -> b{v}" for v in range(100))
    assert cilogic.count(cilogic.parse(f"graph {pairs}"), latent=True).mags == 3**100


def test_the_text_reads_each_edge_out():
    result = cilogic.learn(cilogic.parse(CONFOUNDED), latent=True, explain="sleep,weight")
    text = " ".join(str(result).split())
    for phrase in ("sleep causes mood", "sleep shares a hidden cause with weight", "weight does not cause diet"):
        assert phrase in text
    assert {fact.pair for fact in result.explanation.facts} == {
        ("sleep", "weight"),
        ("diet", "sleep"),
        ("noise", "weight"),
    }
    document = json.loads(json.dumps(result.to_dict()))
    assert (document["dag"], document["graph"]) == (None, None)
    assert {"pair": ["diet", "weight"], "marks": ["circle", "arrow"]} in document["pag"]
    assert result.to_networkx().edges["weight", "diet"]["mark"] == "circle"


@pytest.mark.parametrize(
    ("model", "latent", "unmet"),
    [
        (CONFOUNDED, False, ("no hidden cause",)),
        (CONFOUNDED, True, ()),
        ("graph A -> M -> B\nlatent M", False, ()),
        ("graph A -> S <- B\nselect S", True, ("no selection",)),
    ],
)
def test_the_first_lines_say_what_the_model_denies(model, latent, unmet):
    result = cilogic.learn(cilogic.parse(model), latent=latent)
    assert result.unmet == unmet
    assert ("rules out" in str(result).split("\n\n")[0]) == bool(unmet)


def test_the_picture_and_the_report_show_the_marks(tmp_path):
    cilogic.learn(cilogic.parse(CONFOUNDED), latent=True, plot=tmp_path / "a.svg", report=tmp_path / "a.html")
    assert "shares a hidden cause with" in (tmp_path / "a.svg").read_text()
    assert "diet o→ weight" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: cilogic.learn(model, latent=True, algorithm="pc"), "search of its own"),
        (lambda model: cilogic.learn(model, latent=True, scope="local"), "tries every set"),
        (lambda model: cilogic.count(variables=6, latent=True), "limit of 5"),
        (lambda model: cilogic.learn(listed(9, []), latent=True), "limit of 8"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cilogic.InputError, match=message):
        call(cilogic.parse(CONFOUNDED))


def class_by_single_marks(mag):
    """Any two equivalent MAGs are joined by changes of one mark (Zhang and Spirtes, 2005)."""
    found, pag = [mag], pag_of(mag)
    for member in found:
        for end in pag.circles:
            graph = MarkedGraph.of(mag.edges, member.heads ^ {end})
            if not graph.undirected and nx.is_directed_acyclic_graph(nx.DiGraph(graph.directed)):
                changed = MarkedGraph.mixed(mag.size, graph.directed, graph.two_headed)
                if is_mag(changed) and pag_of(mag_of(changed)) == pag and mag_of(changed) not in found:
                    found.append(mag_of(changed))
    return found


@pytest.mark.parametrize("seed", range(12))
def test_a_class_on_eight_variables_has_every_member(seed):
    rng = random.Random(seed)
    arrows = [pair for pair in combinations(rng.sample(range(11), 11), 2) if rng.random() < 0.27]
    mag = mag_of(projection(MarkedGraph.mixed(11, arrows), 8))
    model = drawn(8, mag.directed, mag.two_headed)
    if (size := cilogic.count(model, latent=True).mags) > 200:
        assert len(set(cilogic.iter_dags(model, latent=True, limit=200))) == 200
    else:
        assert len(class_by_single_marks(mag)) == size == len(set(cilogic.iter_dags(model, latent=True)))


@pytest.mark.parametrize("ending", ["ci", "txt", "dagitty", "dot", "graphml"])
@pytest.mark.parametrize("knowledge", ["", "forbid diet -> weight"])
def test_a_written_pag_loads_again(tmp_path, ending, knowledge):
    first = cilogic.learn(cilogic.parse(f"{CONFOUNDED}\n{knowledge}"), latent=True, output=tmp_path / f"g.{ending}")
    assert cilogic.learn(tmp_path / f"g.{ending}", latent=True).pag == first.pag
    assert cilogic.learn(tmp_path / f"g.{ending}").unmet == ("no hidden cause",)
