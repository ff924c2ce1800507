"""With no test named, each column is read as what it is."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

import cilogic
import samples
from cilogic.data.treatment.logistic import logit_chances
from cilogic.data.treatment.pipeline import treat
from distortions import WILD_ROW, cut, distorted, linear
from oracles.brute import cpdag


def treated(source, **options):
    return treat(cilogic.load(source, **options).content)


def collider(rows=1500):
    """Return a Gaussian sample whose class has every arrow fixed, and those arrows."""
    a, b, c, d = np.random.default_rng(0).normal(size=(4, rows))
    c += 0.7 * a - 0.7 * b
    return pd.DataFrame({"a": a, "b": b, "c": c, "d": d + 0.6 * c}), [("a", "c"), ("b", "c"), ("c", "d")]


def as_words(frame):
    return cut(frame, None).map(["", "never", "seldom", "at times", "often", "always"].__getitem__)


def with_wild_row(frame):
    frame.iloc[WILD_ROW] = [40, 40, 40, -40]
    return frame


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda frame: cut(frame, None), "Read a, b, c, d as ordered levels."),
        (as_words, "Read a, b, c, d as levels on one scale, in an order found from the data."),
        (np.exp, "Read a, b, c, d by rank, being far from normal."),
        (with_wild_row, f"Set aside row {WILD_ROW}, far from all other rows."),
        (lambda frame: frame, None),
    ],
)
@pytest.mark.parametrize("gaps", [False, True])
def test_the_true_class_is_found_and_one_line_says_how(change, said, gaps):
    frame, arrows = collider()
    frame = change(frame)
    result = cilogic.learn(frame.mask(np.random.default_rng(1).random(frame.shape) < 0.03 * gaps), draws=0)
    assert (cpdag(result.dag), result.source.treatment) == (cpdag(arrows), said)


@pytest.mark.parametrize("title", ["Gaussian", "Linear, with skewed noise", "Nominal codes"])
def test_a_table_that_needs_nothing_is_left_alone(title):
    assert [treated(distorted(title, seed)[0]).line for seed in range(8)] == [""] * 8


def test_levels_that_copy_one_another_stay_categories():
    assert treated(samples.categorical(8, 1000, 0)).line == ""


def test_a_long_tail_is_not_cut():
    assert [treated(distorted("Log-normal", seed)[0]).set_aside for seed in range(8)] == [()] * 8


def test_the_order_of_words_is_found():
    frame = collider()[0]
    for scores, name in zip(treated(as_words(frame)).table.values, frame, strict=True):
        assert abs(pd.Series(scores).corr(cut(frame, None)[name], method="spearman")) == pytest.approx(1)


def test_a_nominal_column_among_ratings_stays_one():
    rng = np.random.default_rng(0)
    frame, region = linear(rng, 6, 2000)[0], rng.integers(4, size=2000)
    frame = cut(frame.assign(X1=frame.X1 + 2 * (region == 1), X2=frame.X2 + 2 * (region == 2)), rng)
    table = treated(frame.assign(region=region)).table
    assert table.named(table.many_levels) == ["region"]


def test_ratings_keep_their_order_though_some_people_favour_the_ends():
    rng = np.random.default_rng(0)
    answers = (rng.normal(size=(3000, 1)) + 1.3 * rng.normal(size=(3000, 6))) * rng.choice([0.6, 1.5], (3000, 1))
    frame = cut(pd.DataFrame(answers).add_prefix("q"), rng).assign(age=rng.normal(size=3000))
    assert not treated(frame).table.many_levels.any()


def test_a_wild_row_is_named_by_its_line_in_the_file(tmp_path):
    frame = collider(200)[0]
    frame.loc[WILD_ROW, "c"] = 12345.5
    lines = ["A title", "", *frame.to_csv(index=False).splitlines()]
    lines.insert(6, "")
    (tmp_path / "a.csv").write_text("\n".join(lines))
    (line,) = (number for number, text in enumerate(lines, 1) if "12345.5" in text)
    part = cilogic.validate(cilogic.load(tmp_path / "a.csv"), graph=cilogic.parse("graph a -> c -> d"))
    for source in (cilogic.learn(tmp_path / "a.csv", draws=0).source, part.source):
        assert (source.set_aside, source.rows) == ((line,), 199)
        assert f"line {line}," in source.treatment


def test_a_row_can_be_wild_with_no_wild_cell():
    frame = distorted("Log-normal", 0)[0].set_axis([f"p{row}" for row in range(1000)])
    frame.loc["p3"] = frame.max()
    assert treated(frame).set_aside == ("p3",)


def test_what_the_user_states_is_kept():
    frame = collider()[0]
    assert cilogic.learn(with_wild_row(np.exp(frame)), test="fisherz", draws=0).source.treatment is None
    table = treated(cut(frame, None), categorical="a").table
    assert table.named(table.many_levels) == ["a"]


def test_ranks_do_not_hide_a_column_of_totals():
    frame = np.exp(collider()[0]).assign(total=lambda f: f.a + f.b)
    assert "determine one another: a, b, total" in " ".join(cilogic.learn(frame, draws=0).warnings)


def test_an_effect_is_in_the_units_that_were_given():
    """The slope of d in c is 0.6 d / c at each row. Between their ranks it would be about 0.64."""
    frame = np.exp(collider()[0])
    result = cilogic.effect(frame, graph=cilogic.parse("graph a -> c <- b, c -> d"), cause="c", outcome="d")
    assert result.effects[0].estimate == pytest.approx(np.mean(0.6 * frame.d / frame.c), abs=0.15)


def test_the_bootstrap_resamples_the_treated_table():
    assert cilogic.learn(as_words(collider(500)[0]), bootstrap=2, draws=0).bootstrap is not None


@pytest.mark.parametrize("direct", [0, 1.5])
def test_two_yes_no_columns_are_joined_only_by_an_effect(direct):
    rng = np.random.default_rng(0)
    age = rng.normal(size=4000)
    retired = 3 * age + rng.logistic(size=4000) > 0
    frame = pd.DataFrame(
        {"age": age, "retired": retired, "glasses": 3 * age + direct * retired + rng.logistic(size=4000) > 0}
    )
    assert len(cilogic.learn(frame, draws=0).skeleton) == (3 if direct else 2)
    assert len(cilogic.learn(frame, test="fisherz", draws=0).skeleton) == 3


def test_the_logit_agrees_with_a_general_optimiser():
    rng = np.random.default_rng(0)
    features, counts = rng.normal(size=(20, 3, 4)), rng.integers(50, size=(20, 3)).astype(float)
    best = optimize.minimize(lambda w: -(counts * special.log_softmax(features @ w, axis=1)).sum(), np.zeros(4)).x
    np.testing.assert_allclose(logit_chances(features, counts), special.softmax(features @ best, axis=1), atol=2e-3)
