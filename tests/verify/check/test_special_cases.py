"""Parameters in linear equations, against the same equations with numbers."""

import random
import re
from fractions import Fraction

import pytest

import cilogic
from conftest import run

TRIANGLE = "X = normal()\nY = b*X + normal()\nZ = a*X + c*Y + normal()"
DIAMOND = (
    "A = normal(variance=2)\nB = a*A + normal()\nC = b*A/3 + normal(mean=a)\nD = c*B + (1 - d)*C + normal(variance=1/2)"
)


def model(equations, names="a, b, c, d"):
    return cilogic.parse(f"parameter {names}\n{equations}")


def at(equations, point):
    return cilogic.parse(re.sub(r"\b[a-d]\b", lambda name: f"({point[name[0]]})", equations))


def generic_point():
    rng = random.Random(0)
    return {name: Fraction(rng.randrange(1, 10**6), 1009) for name in "abcd"}


def point_on(when):
    """Solve for a parameter in which the polynomial is linear."""
    point = generic_point()
    for name in point:
        low, high = (eval(when, {}, point | {name: Fraction(value)}) for value in (0, 1))
        if low != high and eval(when, {}, root := point | {name: Fraction(low) / (low - high)}) == 0:
            return root
    raise AssertionError(when)


def independent(source):
    return {(fact.pair, fact.given) for fact in cilogic.facts(source).facts if fact.independent}


def verdicts(assumptions):
    return {name: found.verdict.value for name, found in assumptions.items()}


def test_two_paths_cancel():
    (case,) = [case for case in cilogic.check(model(TRIANGLE)).to_dict()["cases"] if case["when"] == "a + b*c"]
    assert [(fact["pair"], fact["given"]) for fact in case["facts"]] == [(["X", "Z"], [])]
    assert case["assumptions"]["adjacency_faithful"]["verdict"] == "fails"


@pytest.mark.parametrize("equations", [TRIANGLE, DIAMOND, TRIANGLE + "\ngraph X -> Y -> Z"])
def test_each_case_agrees_with_numbers_on_it(equations):
    result, generic = cilogic.check(model(equations)), independent(model(equations))
    assert generic == independent(at(equations, generic_point()))
    assert verdicts(result.assumptions) == verdicts(cilogic.check(at(equations, generic_point())).assumptions)
    assert len(result.cases) >= 6
    facts = cilogic.facts(model(equations)).facts
    for case in result.cases:
        point = point_on(case.when)
        plain = at(equations, point)
        assert independent(plain) == generic | {(fact.pair, fact.given) for fact in case.facts}
        expected = verdicts(cilogic.check(plain).assumptions).items() - verdicts(result.assumptions).items()
        assert verdicts(case.assumptions) == dict(expected)
        assert {(f.pair, f.given) for f in facts if f.when and eval(f.when, {}, point) == 0} | generic == independent(
            plain
        )


@pytest.mark.parametrize(
    ("weight", "cases"),
    [
        ("a**2 + 1", []),
        ("a**4 - a + 1", []),
        ("a**2 + a*b + b**2 + 1", []),
        ("(a - 1)**2 * (b**2 + 2)", [("a - 1", True)]),
        ("a**2 - 2", [("a**2 - 2", True)]),
        ("a**2 + b**2 - 1", [("a**2 + b**2 - 1", True)]),
        ("a**2 + b**2", [("a**2 + b**2", False)]),
        ("a - a", []),
    ],
)
def test_real_zeros(weight, cases):
    result = cilogic.check(model(f"X = normal()\nY = ({weight})*X + normal()"), only="faithful")
    assert [(case.when, case.decided) for case in result.cases] == cases
    assert all((case.assumptions is not None) == case.decided for case in result.cases)
    assert bool(result.warnings) == any(not decided for _, decided in cases)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Y = X/a + normal()", "not a polynomial"),
        ("Y = a**99999*X + normal()", "not a polynomial"),
        ("Y = 2**a*X + normal()", "not a polynomial"),
        ("Y = a/0*X + normal()", "divides by zero"),
        ("Y = (a + b + c + 1)**4*X + normal()", "past the limit"),
        ("Y = a*normal()", "depends on a parameter"),
        ("Y = normal(variance=a)", "depends on a parameter"),
        ("Y = a*X", "no noise"),
        ("a = normal()", "is a parameter"),
        ("parameter a", "listed twice"),
        ('parameter "p q"', "cannot be written"),
        ("parameter " + ", ".join(f"p{i}" for i in range(27)), "limit of 30"),
        ("\n".join(f"V{i} = normal()" for i in range(10)), "limit of 10"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(cilogic.InputError, match=message):
        model(f"X = normal()\n{text}")


def test_an_undeclared_weight_points_to_the_declaration():
    with pytest.raises(cilogic.InputError, match=r":2: unknown variable 'b'.*declare it on a 'parameter' line"):
        cilogic.parse("X = normal()\nY = b*X + normal()")


def test_parameters_need_linear_equations():
    for text in ("X = bernoulli(a)", "graph X -> Y"):
        with pytest.raises(cilogic.InputError, match="for linear equations"):
            model(text)


def test_the_limit_on_minors(monkeypatch):
    monkeypatch.setattr("cilogic.sources.distributions.parametric.MOST_TERMS", 2)
    with pytest.raises(cilogic.InputError, match="minors pass the limit"):
        cilogic.facts(model(TRIANGLE))


def test_what_needs_numbers_is_refused():
    source = model(TRIANGLE)
    for call in (lambda m: cilogic.sample(m, 9, seed=0), lambda m: cilogic.simulate(m, rows=100), cilogic.budget):
        with pytest.raises(cilogic.InputError, match="needs numbers"):
            call(source)


@pytest.mark.parametrize(
    "text",
    [
        "parameter = normal()\nY = parameter + normal()",
        "parameter not _||_ Y",
        "table X, Y\nparameter, a, 1/2\nb, b, 1/2",
    ],
)
def test_parameter_is_still_a_name_and_a_value(text):
    (fact,) = cilogic.facts(cilogic.parse(text)).to_dict()["facts"]
    assert fact["independent"] is False and "when" not in fact


def test_an_expert_s_fact_is_in_no_case(write):
    result = cilogic.check(model(TRIANGLE), knowledge=write("X not _||_ Z", "k.ci"), only="faithful")
    assert len(result.cases) == 5 and "a + b*c" not in [case.when for case in result.cases]


def test_every_view_has_the_cases(write, tmp_path):
    path, page = write(f"parameter a, b, c\n{TRIANGLE}", "m.ci"), tmp_path / "page.html"
    assert "X not ⊥ Z, unless a + b*c = 0" in run("facts", path).stdout
    result = cilogic.check(path, only="faithful", report=page)
    assert "Where a + b*c = 0" in str(result) and "a + b*c" in page.read_text(encoding="utf-8")
    assert result.to_latex().count("Where") == 6
