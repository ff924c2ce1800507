"""`effect`: its sets against brute force and published answers, and its estimates against closed forms."""

import random
from fractions import Fraction
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cilogic
from cilogic import InputError, effect, parse
from conftest import ROOT, refusal, run, run_json
from oracles.brute_effects import agrees, several_case

CONFOUNDED = parse("graph X <- Z -> Y, X -> Y")
GARDEN = ROOT / "examples" / "garden.csv"


def of_xy(source, **options):
    return effect(parse(source) if isinstance(source, str) else source, cause="X", outcome="Y", **options)


def flat(result):
    return " ".join(str(result).split())


def confounded(rows=400, seed=0):
    z, x, y = np.random.default_rng(seed).normal(size=(3, rows))
    return pd.DataFrame({"X": 10 * (x + z), "Y": 2 * (x + z) + 3 * z + y, "Z": z})


def slope(frame, *columns):
    design = np.column_stack([frame["X"], np.ones(len(frame)), *columns])
    return np.linalg.lstsq(design, frame["Y"], rcond=None)[0][0]


@pytest.mark.parametrize("knowledge", [False, True])
@pytest.mark.parametrize(
    ("kind", "cases", "most"), [("class", 25, 6), ("hidden", 40, 6), ("pag", 6, 5), ("several", 8, 5), ("mags", 6, 4)]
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


def test_the_time_limit_keeps_the_sets_found(counted_time):
    paths = "\n".join(f"graph X <- A{v} -> B{v} -> Y" for v in range(40))
    result = of_xy(f"graph X -> Y\n{paths}", limit=10**30, time_limit=0.5)
    assert (result.complete, result.identified, result.all_sets, bool(result.sets)) == (False, True, False, True)
    assert effect(GARDEN, cause="rain", outcome="soil", time_limit=1e-9).status == "unknown"


def test_too_many_cases_are_not_passed_off_as_all(monkeypatch):
    monkeypatch.setattr("cilogic.commands.effect.function.MOST_CASES", 8)
    names = ["X", "Y", *(f"V{v}" for v in range(9))]
    clique = "\n".join(f"graph {a} -- {b}" for a, b in combinations(names, 2))
    result = of_xy(clique, limit=1)
    assert (result.identified, result.all_graphs) == (False, False)
    assert "does not cover all" in flat(result)


def test_classes_too_many_to_list_are_answered_by_their_common_arrows(monkeypatch):
    """With room for one cell, whatever is still claimed of all the graphs must hold in each."""
    monkeypatch.setattr("cilogic.commands.effect.function.MOST_CASES", 1)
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


def test_a_constant_cause_is_refused_and_not_said_to_have_no_effect():
    with pytest.raises(InputError, match="--cause: 'X' is constant"):
        of_xy(confounded().assign(X=1.0))


def test_selection_is_conditioned_on_or_refused():
    assert of_xy("graph X -> Y, X <- A -> S <- B -> Y \n select S").sets == (("A",), ("B",))
    with pytest.raises(InputError, match="selected by 'S', which 'X' affects"):
        of_xy("graph X -> Y -> S \n select S")


def test_equations_give_the_exact_sum_over_paths():
    model = "Z = normal()\nX = 2*Z + normal()\nM = X/3 + normal()\nY = 2*M + X/2 + 5*Z + normal()"
    assert of_xy(model).effects[0].fraction == str(Fraction(2, 3) + Fraction(1, 2))
    assert effect(parse(model), cause="Y", outcome="X").effects[0].to_dict()["estimate"] == 0
    wrong = of_xy(model, graph=parse("graph X -> Y, Z -> Y"))
    assert str(wrong).startswith("The distribution breaks the graph")
    symbolic = of_xy("parameter a\nX = normal()\nY = a*X + normal()")
    assert (symbolic.identified, symbolic.effects[0].estimate) == (True, None)


def test_a_discrete_model_averages_over_the_strata():
    model = "Z = bernoulli(1/4)\nA = bernoulli(1/2)\nB = bernoulli(1/3)\nX = Z ^ B\nY = X and Z and A"
    assert of_xy(model).effects[0].fraction == "1/8"


def test_a_class_gives_each_effect_and_the_edge_that_settles_it():
    result = of_xy(data := confounded(), graph=parse("graph Z -- X -- Y -- Z"))
    expected = [slope(data), slope(data, data["Z"]), 0]
    assert [found.estimate for found in result.effects] == pytest.approx(expected)
    assert set(result.settle) == {("X", "Y"), ("X", "Z")}
    assert of_xy(data, graph=parse("graph Z -- X -- Y -- Z"), knowledge="tiers Z < X < Y").sets == (("Z",),)


def test_a_graph_may_name_fewer_variables_and_knowledge_follows_the_names():
    data = confounded().assign(A=1.5, B=np.arange(400))
    result = of_xy(data, graph=parse("graph Z -- X -- Y -- Z"), knowledge="tiers A < Z < X < Y")
    assert result.effects[0].estimate == pytest.approx(slope(data, data["Z"]))


def test_a_covariance_file_keeps_its_units(write):
    data = confounded().assign(A=np.random.default_rng(1).normal(size=400))
    file = write("400\nX Y Z A\n" + data.cov().to_csv(sep=" ", header=False, index=False), "data.cov.txt")
    found = of_xy(file, graph=CONFOUNDED).effects[0]
    design = np.column_stack([data["X"], data["Z"], np.ones(400)])
    slopes, squares, *_ = np.linalg.lstsq(design, data["Y"], rcond=None)
    error = np.sqrt(squares[0] / 397 * np.linalg.inv(design.T @ design)[0, 0])
    assert found.interval == pytest.approx(stats.t.interval(0.95, 397, slopes[0], error))


def test_two_levels_have_a_baseline_and_many_become_indicators():
    rng = np.random.default_rng(0)
    z = rng.integers(3, size=600)
    x = rng.random(600) < np.array([0.2, 0.8, 0.4])[z]
    y = rng.random(600) < 0.2 + 0.3 * x + 0.4 * (z == 1)
    data = pd.DataFrame({"X": np.where(x, "pill", "none"), "Y": 5 * y + 1, "Z": z, "W": 0})
    result = of_xy(data, graph=CONFOUNDED)
    assert result.effects[0].estimate == pytest.approx(slope(pd.DataFrame({"X": x, "Y": y}), z == 1, z == 2))
    assert "the chance that Y is 6 when X is pill rather than none" in flat(result)
    many = effect(data, graph=CONFOUNDED, cause="Z", outcome="Y")
    assert (many.sets, many.effects[0].estimate, "--continuous" in flat(many)) == (((),), None, True)


def test_the_interval_of_two_groups_has_welchs_error():
    rng = np.random.default_rng(0)
    small, large = rng.normal(0, 5, 2000), rng.normal(1, 1, 8000)
    data = pd.DataFrame({"X": [0] * 2000 + [1] * 8000, "Y": [*small, *large]})
    expected = stats.ttest_ind(large, small, equal_var=False).confidence_interval()
    assert of_xy(data, graph=parse("graph X -> Y")).effects[0].interval == pytest.approx(expected, rel=1e-4)


def test_awkward_rows():
    data = confounded()
    gaps = of_xy(data.assign(Z=data["Z"].where(data.index >= 50)), graph=CONFOUNDED).effects[0]
    assert (gaps.rows, gaps.estimate) == (350, pytest.approx(slope(data[50:], data["Z"][50:])))
    assert "determines the cause" in flat(of_xy(data.assign(Z=data["X"] * 2), graph=CONFOUNDED))
    assert "cannot fit" in flat(of_xy(data[:4], graph=CONFOUNDED))
    assert "never varies" in flat(of_xy(data.assign(X=1), graph=CONFOUNDED))
    assert "single row" in flat(of_xy(data.assign(X=data.index == 0), graph=CONFOUNDED))
    twice = of_xy(data.assign(W=data["Z"]), graph=parse("graph X <- Z -> Y, X -> Y, X <- W -> Y, Z -> W"))
    assert twice.effects[0].estimate == pytest.approx(slope(data, data["Z"]))
    huge = of_xy(data.assign(Y=data["Y"] * 1e150), graph=CONFOUNDED).effects[0]
    assert huge.estimate == pytest.approx(slope(data, data["Z"]) * 1e150)


def test_a_minimal_set_stands_in_where_the_optimal_one_has_no_rows():
    data = confounded().assign(W=[0.5, 1.5, 0.7] + [np.nan] * 397)
    result = of_xy(data, graph=parse("graph X <- Z -> Y, X -> Y <- W"))
    assert (result.optimal, result.effects[0].adjust, result.effects[0].rows) == (("W", "Z"), ("Z",), 400)


def test_doubts_come_first():
    data = confounded()
    assert str(of_xy(data, graph=parse("graph X -> Y <- Z"))).startswith("The data reject the graph")
    curved = of_xy(data.assign(Y=data["X"] ** 2 + data["Y"]), graph=CONFOUNDED)
    assert "curved between X and Y" in " ".join(str(curved).split("\n\n")[0].split())


@pytest.mark.parametrize("how", [{}, {"algorithm": "sp"}, {"refine": True}, {"latent": True}])
def test_a_learnt_graph_recovers_the_effect(how):
    model = parse("A = normal()\nB = normal()\nX = A + B + normal()\nY = 2*X + normal()")
    result = of_xy(cilogic.sample(model, 2000, seed=1), **how)
    assert result.effects[0].estimate == pytest.approx(2, abs=0.05)
    assert "ignores that the graph was learnt" in flat(result)


def test_no_graph_fits():
    assert (
        effect(ROOT / "examples" / "hidden-cause.ci", cause="diet", outcome="mood", algorithm="melons").status
        == "conflict"
    )


def test_the_command_and_its_picture(tmp_path):
    arguments = ["effect", GARDEN, "--cause", "soil", "--outcome", "harvest"]
    assert run_json(*arguments) == effect(GARDEN, cause="soil", outcome="harvest").to_dict()
    assert run(*arguments, "--plot", tmp_path / "effect.svg").exit_code == 0
    assert "adjusted for" in (tmp_path / "effect.svg").read_text()


@pytest.mark.parametrize(
    ("graph", "flags", "message"),
    [
        ("graph soil -> sun", "--outcome sun", "--cause: it is missing"),
        ("graph soil -> sun", "--cause sol --outcome sun", "Did you mean 'soil'?"),
        ("graph soil -> sun", "--cause sun --outcome sun", "is the cause too"),
        ("graph soil -> sun", "--cause rain --outcome sun", "leaves out 'rain'"),
        ("graph soil -> sun -> moon", "--cause soil --outcome sun", "no variable 'moon'"),
        ("graph soil <- U -> sun \n latent U", "--cause U --outcome sun", "is hidden"),
        ("graph soil -> sun", "--cause soil --outcome sun --latent", "taken as drawn"),
        ("graph soil -> sun", "--cause soil --outcome sun --limit 0", "too small"),
        (
            "graph soil -- sun -- rain \n forbid soil -- sun",
            "--cause soil --outcome sun",
            "obeys the knowledge",
        ),
        ("graph soil -- sun -- rain -- growth -- soil", "--cause soil --outcome sun", "chordless cycle"),
    ],
)
def test_refusals(graph, flags, message, write):
    assert message in refusal("effect", GARDEN, "--graph", write(graph), *flags.split())
