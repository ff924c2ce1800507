"""Numbers in text for people: right to their digits, and never written as 1.79e+03."""

import re
from pathlib import Path

import numpy as np
import pytest

import cilogic
from cilogic.report.wording import number

EXAMPLES = Path(__file__).parents[2] / "examples"
EXPONENT = re.compile(r"\de\+?\d+\b")
"""A large number. A tiny p-value or level may keep its negative exponent."""


def test_a_number_reads_back_to_its_digits():
    rng = np.random.default_rng(0)
    for value, digits in zip(
        rng.normal(size=500) * 10.0 ** rng.integers(-20, 20, 500), rng.integers(1, 9, 500), strict=True
    ):
        text = number(value, digits)
        assert "e" not in text
        assert float(text.replace(",", "").replace("×10^", "e")) == pytest.approx(
            value, rel=5.01 * 10.0**-digits, abs=0
        )


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Each unit of dose adds 1,790 to the cost, and each of cost takes 2,000 from the debt."""
    dose, *noise = np.random.default_rng(0).normal(size=(3, 500))
    cost = 1790 * dose + 900 * noise[0]
    path = tmp_path_factory.mktemp("numbers") / "costs.csv"
    np.savetxt(path, np.c_[dose, cost, 1e6 * noise[1] - 2000 * cost], "%.4f", ",", header="dose,cost,debt", comments="")
    return path


@pytest.mark.parametrize(("outcome", "shown"), [("cost", r"is 1,[78]\d\d \("), ("debt", r"is -3,\d{3},\d{3} \(")])
def test_an_effect_is_written_out_in_text_and_picture(outcome, shown, table, tmp_path):
    graph, plot = cilogic.parse("graph dose -> cost -> debt"), tmp_path / "effect.svg"
    text = str(cilogic.effect(table, graph=graph, cause="dose", outcome=outcome, plot=plot))
    assert re.search(shown, " ".join(text.split()))
    assert not EXPONENT.search(" ".join([text, *re.findall(r">([^<]*)</text>", plot.read_text())]))


CALLS = {
    "learn": lambda table, page: cilogic.learn(table, penalty=1000, report=page),
    "validate": lambda table, page: cilogic.validate(
        table, graph=cilogic.parse("graph cost <- dose -> debt"), report=page
    ),
    "budget": lambda _, page: cilogic.budget(EXAMPLES / "xor.ci", epsilon=0.001, constant=2_000_000, report=page),
}


@pytest.mark.parametrize("command", CALLS)
def test_no_text_or_report_has_a_large_exponent(command, table, tmp_path):
    text = repr(CALLS[command](table, tmp_path / "page.html"))
    page = re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", (tmp_path / "page.html").read_text())
    assert not EXPONENT.findall(text + page)
