"""The paths of every command."""

from inspect import Parameter

import pytest

import cilogic
from cilogic.cli.commands import COMMANDS
from cilogic.core.errors import flag
from conftest import refusal

PATHS = [(name, one.name) for name, command in COMMANDS.items() for one in command.declared() if one.is_path]


def test_every_file_that_is_written_is_known_as_a_path():
    assert {"plot", "report", "output", "dimacs", "certificate", "definitions"} <= {keyword for _, keyword in PATHS}


@pytest.mark.parametrize(("name", "keyword"), PATHS)
def test_an_empty_path_is_refused(name, keyword):
    words = []
    for one in COMMANDS[name].declared():
        if one.name == keyword or one.default is Parameter.empty:
            words += [] if one.is_argument else [flag(one.name)]
            words.append("" if one.name == keyword else "1")
    assert "the path is empty" in refusal(name, *words)


def test_an_empty_path_is_refused_in_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cilogic.InputError, match="`certificate`: the path is empty"):
        cilogic.prove("true", n=2, certificate="")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("name", "offered"), [("learn", True), ("draw", False)])
def test_too_large_a_picture_offers_output_only_where_it_exists(write, tmp_path, name, offered):
    model = write("graph " + " -> ".join(f"V{v}" for v in range(151)))
    message = refusal(name, model, "--plot", tmp_path / "large.svg")
    assert ("limit of 150" in message, "--output" in message) == (True, offered)
