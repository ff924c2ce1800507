"""Adjustment sets against brute force and published answers."""

import random
from itertools import combinations, permutations

import networkx as nx
import pytest

from cilogic import InputError, effect, parse
from conftest import run_json
from effect_cases import CONFOUNDED, flat, of_xy
from oracles.brute_effects import agrees, several_case


@pytest.mark.parametrize("knowledge", [False, True])
@pytest.mark.parametrize(
    ("kind", "cases", "most"), [("class", 12, 6), ("hidden", 20, 6), ("pag", 4, 5), ("several", 5, 5), ("mags", 6, 4)]
)
def test_it_agrees_with_brute_force(kind, cases, most, knowledge):
    assert len({status for seed in range(cases) for status in agrees(kind, knowledge, seed, most)}) > 1


def test_dagittys_own_examples(public_data):
    found = run_json("effect", public_data / "dagitty" / "shrier-platt2008.dagitty")
    assert (found["cause"], found["outcome"], len(found["sets"])) == ("WarmUpExercises", "Injury", 7)
    assert ["Coach", "FitnessLevel"] in found["sets"]
    found = run_json("effect", public_data / "dagitty" / "m-bias.dagitty")
    assert (found["sets"], found["optimal"], found["effects"]) == ([[]], [], [])


def test_the_limit_cuts_a_list_that_could_never_end():
    paths = "\n".join(f"graph X <- A{v} -> B{v} -> Y" for v in range(40))
    result = of_xy(f"graph X -> Y\n{paths}", limit=5)
    assert (len(set(result.sets)), result.all_sets, result.complete) == (5, False, True)
    assert "--limit cut the list" in str(result)
    assert of_xy(CONFOUNDED, limit=1).all_sets


def test_too_many_cases_are_not_passed_off_as_all(monkeypatch):
    monkeypatch.setattr("cilogic.effects.total.MOST_CASES", 8)
    names = ["X", "Y", *(f"V{v}" for v in range(9))]
    clique = "\n".join(f"graph {a} -- {b}" for a, b in combinations(names, 2))
    result = of_xy(clique, limit=1)
    assert (result.identified, result.all_graphs) == (False, False)
    assert "does not cover all" in flat(result)


def test_classes_too_many_to_list_are_answered_by_their_common_arrows(monkeypatch):
    """With room for one cell, whatever is still claimed of all the graphs must hold in each."""
    monkeypatch.setattr("cilogic.effects.total.MOST_CASES", 1)
    claimed = set()
    for seed in range(12):
        lines, options, graphs = several_case(random.Random(seed), 5, False)
        model = parse("\n".join(lines))
        for x, y in random.Random(seed).sample(list(permutations(range(5), 2)), 6):
            result = effect(model, cause=f"V{x}", outcome=f"V{y}", limit=1, **options)
            if result.status in ("identified", "zero"):
                claimed.add((result.status, bool(result.sets)))
                adjust = frozenset(int(name[1:]) for name in result.possibilities[0].adjust or ())
                assert {nx.has_path(dag, x, y) for dag, _ in graphs} == {result.status == "identified"}
                assert result.status == "zero" or all(adjust in sets(x, y) for _, sets in graphs)
    assert claimed >= {("identified", False), ("zero", False)}


def test_an_open_path_is_named():
    assert "the path X ← U → M → Y stays open" in flat(of_xy("graph X -> M -> Y, X <- U -> M \n latent U"))
    assert "the path X ↔ Y stays open" in flat(of_xy("graph X -> Y, X <-> Y"))


def test_an_arrow_of_a_mag_must_be_visible(write):
    hidden, shown = write("mag { X -> Y }", "a.dagitty"), write("mag { W -> X -> Y }", "b.dagitty")
    assert (of_xy(hidden).status, of_xy(shown).sets) == ("unidentified", ((),))


def test_a_drawn_pag_and_its_knowledge():
    assert of_xy("graph A o-> X <-o B, X -> Y").sets == ((),)
    assert of_xy("graph A o-o X o-o Y").status == "ambiguous"
    assert of_xy("graph A o-o X o-o Y \n forbid X ~> A").status == "identified"


def test_selection_is_conditioned_on_or_refused():
    assert of_xy("graph X -> Y, X <- A -> S <- B -> Y \n select S").sets == (("A",), ("B",))
    with pytest.raises(InputError, match="selected by 'S', which lies on or below a causal path"):
        of_xy("graph X -> Y -> S \n select S")
