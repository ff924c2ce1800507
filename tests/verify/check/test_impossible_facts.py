"""Facts that no distribution has."""

from itertools import combinations
from pathlib import Path

import pytest

import cilogic
from cilogic.core.errors import InputError
from cilogic.core.facts import Statement, all_statements
from cilogic.sources.closure import closed_list

UNCLOSED = Path(__file__).parents[2] / "cases" / "unclosed.ci"
SIX = ["A _||_ B", "A _||_ C", "B _||_ C", "A _||_ B | C", "A _||_ C | B", "B _||_ C | A"]


@pytest.mark.parametrize("only", ["frugal", None])
def test_the_first_lines_name_what_the_axioms_add(only):
    result = cilogic.check(UNCLOSED, only=only)
    assert str(result).startswith("No distribution has these facts")
    assert "derive A ⊥ C and A ⊥ B | C" in result.impossible
    assert "No distribution has" in result.to_latex()
    assert not result.warnings


@pytest.mark.parametrize("command", [cilogic.learn, cilogic.facts])
def test_other_commands_warn(command):
    assert any(warning.startswith("No distribution has") for warning in command(UNCLOSED).warnings)


def test_the_lists_on_three_variables_that_pass_are_the_22_semigraphoids():
    lists = ["\n".join(["variables A, B, C", *some]) for size in range(7) for some in combinations(SIX, size)]
    assert sum(cilogic.check(cilogic.parse(text), only="composition").impossible is None for text in lists) == 22


def test_an_expert_can_break_a_graphs_facts_and_mend_a_list(write):
    denial, mending = write("A not _||_ C", "denial.ci"), write("A _||_ C\nA _||_ B | C", "mending.ci")
    assert "derive A ⊥ C" in cilogic.check(cilogic.parse("graph A, B -> C"), knowledge=denial, only="ous").impossible
    mended = cilogic.check(UNCLOSED, knowledge=mending, only="frugal")
    assert (mended.impossible, mended.warnings, mended.assumptions["frugal"].verdict.value) == (None, (), "fails")


def test_a_function_is_held_to_the_axioms():
    def function(x, y, given):
        return (x, y, set(given)) in [("A", "B", set()), ("A", "C", {"B"})]

    assert cilogic.check(cilogic.oracle(function, variables=list("ABC")), only="composition").impossible


def test_a_semigraphoid_that_breaks_studenys_rule_is_no_discrete_distributions():
    model = cilogic.parse("a _||_ b | c, d\nc _||_ d | a\nc _||_ d | b\na _||_ b")
    assert cilogic.check(model, only="semigraphoid").impossible.startswith("No discrete")


def test_closing_a_list_adds_what_follows_and_refuses_a_denial_of_it():
    stated = {Statement(0, 1, ()): True, Statement(0, 2, (1,)): True}
    source = closed_list("ABC", stated, None)
    assert all(source.independent(claim) == (claim.x == 0) for claim in all_statements(range(3)))
    with pytest.raises(InputError, match=r"A not _\|\|_ C"):
        closed_list("ABC", stated | {Statement(0, 2, ()): False}, None)
