"""Flags that are given twice, and values that are too long to repeat."""

import pytest

from conftest import refusal, run, run_json

pytestmark = pytest.mark.usefixtures("counted_time")

DIAMOND = "graph A -> B -> D, A -> C -> D"


def test_repeated_flags_add(write):
    first, second = write("define one: true", "a.cil"), write("define two: not one", "b.cil")
    files = ["--definitions", first, "--definitions", second]
    assert list(run_json("check", write(DIAMOND), *files, "--only", "one", "--only", "two")["assumptions"]) == [
        "one",
        "two",
    ]
    assert run("prove", "one and not two", "-n", 1, *files).exit_code == 0
    assert run_json("budget", "--levels", "2,3", "--levels", 4)["levels"] == [2, 3, 4]
    again = write("define one: false", "c.cil")
    assert "a.cil:1:8" in refusal("find", "one", "-n", 1, *files, "--definitions", again)


@pytest.mark.parametrize(
    ("command", "flag"), [("learn", "--knowledge"), ("enumerate", "--limit"), ("facts", "--alpha"), ("find", "-n")]
)
def test_a_flag_with_one_value_is_refused_twice(command, flag):
    assert f"{flag}: it takes one value" in refusal(command, "input", flag, 1, flag, 2)


def test_a_refusal_names_what_it_expected_and_is_short(write):
    assert "Expected a connective or the end" in refusal("prove", "true)", "-n", 2)
    for word in ("x" * 5000, "x " * 5000, "\x01" * 900):
        message = refusal("check", write(DIAMOND), "--only", word)
        assert len(message) < 1000
        assert message.startswith("Error: --only: unknown assumption")
        assert "Choose from" in message
