"""`effect` from end to end: drawn and learnt graphs, its limits and its refusals."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic import InputError, effect, parse
from conftest import ROOT, refusal, run, run_json
from effect_cases import CONFOUNDED, GARDEN, confounded, flat, of_xy, slope


def test_the_time_limit_keeps_the_sets_found(counted_time):
    paths = "\n".join(f"graph X <- A{v} -> B{v} -> Y" for v in range(40))
    result = of_xy(f"graph X -> Y\n{paths}", limit=10**30, time_limit=0.5)
    assert (result.complete, result.identified, result.all_sets, bool(result.sets)) == (False, True, False, True)
    assert effect(GARDEN, cause="rain", outcome="soil", time_limit=1e-9).status == "unknown"


def test_a_constant_cause_is_refused_and_not_said_to_have_no_effect():
    with pytest.raises(InputError, match="`cause`: 'X' is constant"):
        of_xy(confounded().assign(X=1.0))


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


@pytest.mark.parametrize("how", [{}, {"algorithm": "sp"}, {"latent": True}])
def test_a_learnt_graph_recovers_the_effect(how):
    model = parse("A = normal()\nB = normal()\nX = A + B + normal()\nY = 2*X + normal()")
    result = of_xy(cilogic.sample(model, 2000, seed=1), **how)
    assert result.effects[0].estimate == pytest.approx(2, abs=0.05)
    assert result.interval[0] <= 2 <= result.interval[1]
    is_drawn = "latent" not in how
    assert (result.path_probability is not None) == is_drawn
    assert ("allows for doubt about the graph" if is_drawn else "If the learnt graph is right") in flat(result)


def test_a_path_that_learning_left_out_is_not_no_effect():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["X", "Y"])
    for options in ({}, {"draws": 0}, {"knowledge": "tiers X < Y"}):
        result = of_xy(rows, **options)
        assert [found.kind for found in result.possibilities] == ["zero"]
        assert result.status != "zero" and "no effect" not in flat(result).lower()
        assert result.interval[0] < 0 < result.interval[1]
    barred = of_xy(rows, knowledge="tiers Y < X")
    assert barred.status == "zero"
    assert flat(barred).startswith("The knowledge rules out any effect of X on Y")


def test_a_likely_reverse_direction_comes_before_the_mean():
    a, b, x, y = np.random.default_rng(2).normal(size=(4, 150))
    y += 0.6 * (a + b)
    result = of_xy(pd.DataFrame({"A": a, "B": b, "X": x + y, "Y": y}))
    assert result.reverse_probability > 0.5 and result.estimate > 0
    assert flat(result).startswith("It is likelier that Y leads to X than the reverse. The ")


@pytest.mark.parametrize("how", [{"graph": CONFOUNDED}, {"knowledge": "tiers Z < X < Y", "draws": 0}])
def test_gaps_are_spoken_of_once(how):
    data = confounded()
    data.loc[:3, "Y"] = np.nan
    result = of_xy(data, **how)
    assert "were imputed" in flat(result) and not result.warnings


def test_no_effect_is_identified_though_no_set_is_valid():
    result = of_xy("graph X <-> Y")
    assert (result.status, result.identified, result.formula) == ("zero", True, "P(Y | do(X)) = P(Y)")


def test_a_valid_set_of_ones_own_is_used_and_an_invalid_one_is_not():
    data, graph = confounded().assign(W=np.random.default_rng(1).normal(size=400)), "graph X <- Z -> Y, W -> X -> Y"
    for adjust, valid, used in (("Z,W", True, ("W", "Z")), ("W", False, ("Z",)), ([], False, ("Z",))):
        result = of_xy(data, graph=parse(graph), adjust=adjust)
        assert (result.own_set.valid, result.answer.adjust) == (valid, used)


def test_a_wild_row_is_named():
    data = confounded()
    data.loc[7, "Y"] = 9999
    assert "Left out 1 row with a value far from all the others: 7." in flat(of_xy(data, graph=CONFOUNDED))


def test_a_formula_is_exact_on_a_model():
    """X moves the chance of M by 1/2, and M that of Y by 1/2."""
    model = "U = choice([0, 1])\nX = U ^ choice([0, 0, 1])\nM = X ^ choice([0, 0, 0, 1])\nY = M * U\nlatent U"
    result = of_xy(model)
    assert (result.method, result.effects[0].fraction, result.estimate) == ("formula", "1/4", 0.25)


@pytest.mark.parametrize("options", [{"among": "treated"}, {"baseline": "0"}, {"draws": 9, "algorithm": "sp"}])
def test_options_for_data_are_refused_without_any(options):
    with pytest.raises(InputError, match=next(iter(options))):
        of_xy("graph X -> Y", **options)


def test_no_graph_fits():
    assert (
        effect(ROOT / "examples" / "hidden-cause.ci", cause="diet", outcome="mood", algorithm="melons").status
        == "conflict"
    )


def test_the_command_and_its_picture(tmp_path):
    arguments = ["effect", GARDEN, "--cause", "soil", "--outcome", "harvest"]
    assert run_json(*arguments) == effect(GARDEN, cause="soil", outcome="harvest").to_dict()
    assert run(*arguments, "--plot", tmp_path / "effect.svg").exit_code == 0
    assert "in the likeliest set" in (tmp_path / "effect.svg").read_text()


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
        ("graph soil -> sun", "--cause soil --outcome sun --draws 50", "--draws: it says how to learn"),
        ("graph soil -> sun", "--cause soil --outcome sun --among treated", "does not have two levels"),
        ("graph soil -> sun", "--cause soil --outcome sun --among some", "treated"),
        ("graph soil -> sun", "--cause soil --outcome sun --baseline 1", "has no levels"),
        ("graph soil -> sun", "--cause soil --outcome sun --adjust rain", "leaves out 'rain'"),
        ("graph soil -> sun <- rain", "--cause soil --outcome sun --adjust rian", "Did you mean 'rain'?"),
        ("graph soil -> sun", "--cause soil --outcome sun --report page.txt", "does not end in .html"),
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
