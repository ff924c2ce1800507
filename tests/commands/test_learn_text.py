"""What `learn` says on data: only firm arrows are arrows, and each doubt is voiced once."""

import re
import shlex
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic.commands.learn.page import learn_page
from cilogic.commands.learn.result import EdgeProbability
from cilogic.commands.shared.fit import Misfit
from conftest import ROOT, refusal, run, run_json

GARDEN = ROOT / "examples" / "garden.csv"


@pytest.fixture(scope="module")
def garden():
    return cilogic.learn(GARDEN)


def stating(result, *chances):
    return result.with_probabilities(tuple(EdgeProbability((a, b), *both) for a, b, *both in chances))


def flat(text):
    return " ".join(str(text).split())


def chain(names, rows=500):
    noise = np.random.default_rng(0).normal(size=(rows, len(names)))
    return pd.DataFrame(noise.cumsum(axis=1), columns=names)


def test_arrows_are_paired_off_and_rare_edges_left_out():
    arrows = {(1, 0): 0.7, (0, 1): 0.2, (2, 0): 0.005, (0, 2): 0.005, (2, 1): 0.009}
    assert [found.to_dict() for found in EdgeProbability.listed(arrows, "ABC")] == [
        {"pair": ["A", "B"], "forward": 0.2, "backward": 0.7},
        {"pair": ["A", "C"], "forward": 0.005, "backward": 0.005},
    ]


def test_the_json_has_the_probabilities_and_their_firm_arrows():
    document = run_json("learn", GARDEN)
    arrows = {}
    for found in document["probabilities"]:
        a, b = found["pair"]
        arrows |= {(a, b): found["forward"], (b, a): found["backward"]}
    assert {*map(tuple, document["firm"])} == {arrow for arrow, chance in arrows.items() if chance >= 0.9}
    assert ["soil", "growth"] in document["firm"]
    assert arrows["rain", "puddles"] == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("flags", [["--draws", 0], ["--algorithm", "melons"], ["--latent"]])
def test_without_draws_both_keys_are_null(flags, garden):
    document = run_json("learn", GARDEN, *flags)
    assert (document["probabilities"], document["firm"]) == (None, None)
    if flags[0] == "--draws":
        assert [document[key] for key in ("dag", "graph")] == [garden.to_dict()[key] for key in ("dag", "graph")]


def test_negative_draws_are_refused():
    assert "--draws: -1 is too small" in refusal("learn", GARDEN, "--draws=-1")


def test_too_few_draws_are_warned_of():
    assert "With 2 draws, an arrow may be firm by luck" in cilogic.learn(GARDEN, draws=2).warnings[0]


def test_only_firm_arrows_are_arrows(garden):
    chances = [("growth", "soil", 0.1, 0.9), ("rain", "soil", 0.1, 0.899), ("puddles", "rain", 0.26, 0.24)]
    result = stating(garden, *chances, ("harvest", "sun", 0.49, 0))
    text = flat(result)
    assert text.startswith("Found 1 firm arrow and 2 other likely edges on 7 variables, assuming no hidden")
    assert "soil -- rain 99% toward rain, 89% against 10% puddles -- rain 50% neither way" in text
    assert "harvest --" not in text
    assert {*re.search(r"No likely edge: (.*)", str(result))[1].split(", ")} == {"harvest", "sprinkler", "sun"}
    for view in (text, learn_page(result, "cilogic learn")):
        assert set(re.findall(r"(\w+) → (\w+)", view)) == {("soil", "growth")}


def test_a_table_that_fits_gets_no_doubt_and_no_claim_of_proof(garden):
    assert garden.warnings == ()
    assert str(garden).count("hidden") == 1
    assert not re.search("Unique|proved|reject|--[a-z]", str(garden))


def test_the_tiers_line_holds_no_order_and_runs_once_it_is_given_one(tmp_path):
    chain(["it's", "b c", "a"]).to_csv(table := tmp_path / "chain.csv", index=False)
    (offer,) = [line for line in run("learn", table).stdout.splitlines() if "--knowledge" in line]
    flag, line = shlex.split(offer)
    assert line == '''tiers a, "b c", "it's"'''
    assert "`<`" in refusal("learn", table, flag, line)
    ordered = cilogic.learn(table, knowledge=line.replace(",", " <"))
    assert set(ordered.firm) == {("a", "b c"), ("b c", "it's")}
    assert ordered.tiers == ((("a",), ("b c",), ("it's",)),)
    assert "tiers" not in str(ordered)


def test_a_misfit_is_told_once_with_one_remedy_at_most(garden):
    curved = replace(garden, fit=replace(garden.fit, misfits=(Misfit("curve", ("rain", "sun"), (), 0.4),)))
    undirected = stating(curved, ("rain", "soil", 0.5, 0.5))
    for result, remedy in ((curved, "--test"), (undirected, "--knowledge")):
        for view in (flat(result), flat(learn_page(result, "").partition("<body>")[2])):
            assert view.count("rain and sun") == 1
            assert re.findall(r"--[a-z]+", view) == [remedy]


@pytest.mark.parametrize(("kind", "told"), [("missing", "rain and sun"), ("spurious", "rain and soil")])
def test_a_misfit_that_the_likely_edges_mend_is_not_told(kind, told, garden):
    misfits = tuple(Misfit(kind, ("rain", other), ("growth",), 0.4) for other in ("sun", "soil"))
    for order in (misfits, misfits[::-1]):
        result = stating(replace(garden, fit=replace(garden.fit, misfits=order)), ("rain", "soil", 1, 0))
        assert re.findall(r"rain and \w+", flat(result)) == [told]


def test_the_treatment_of_the_columns_is_told_once():
    result = cilogic.learn(np.exp(chain(["a", "b", "c"])))
    assert flat(repr(result)).count(result.source.treatment) == 1
    assert flat(learn_page(result, "")).count(result.source.treatment) == 1


def test_a_curve_is_not_repeated_as_a_warning():
    x, noise = np.linspace(-3, 3, 500), np.random.default_rng(0).normal(size=500)
    result = cilogic.learn(pd.DataFrame({"x": x, "y": x**2 + noise}))
    assert repr(result).count("--test kernel") == 1


def test_explain_leads_with_the_chances_and_shows_no_arrow_that_is_not_firm():
    text = flat(cilogic.learn(GARDEN, explain="rain,puddles"))
    assert re.search(r"is >?99% likely, and leans neither way\. In the best single DAG", text)
    assert not re.search("rain → puddles|puddles → rain", text)


def test_a_hundred_variables_take_about_a_screen(garden):
    names = [f"x{number}" for number in range(100)]
    lines = [(a, b, 0.5, 0.5) for a, b in pairwise(names)]
    text = str(stating(replace(garden, variables=tuple(names)), *lines))
    assert len(text.splitlines()) < 60
    assert max(map(len, text.splitlines())) <= 100
    assert "and 59 more; --json has them all" in text
