"""The Python interface, as an editor and a type checker see it."""

import inspect
from typing import Literal, get_args, get_origin

import grimp
import networkx
import pytest
from mypy import api as mypy

import cilogic
from cilogic.cli.commands import COMMANDS
from conftest import CASES, ROOT, refusal


def test_every_public_name_loads():
    assert [getattr(cilogic, name).__name__ for name in cilogic.__all__] == cilogic.__all__
    assert not hasattr(cilogic, "lern")


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_every_keyword(name):
    function = getattr(cilogic, COMMANDS[name].function)
    parameters = inspect.signature(function).parameters
    assert "time_limit" in parameters
    assert all(one.kind is not one.VAR_KEYWORD and f"\n{one.name}: " in function.__doc__ for one in parameters.values())


@pytest.mark.parametrize("name", COMMANDS)
def test_the_words_that_a_type_checker_allows_are_those_of_the_registry(name):
    for one in COMMANDS[name].declared():
        literals = [kind for kind in (one.type, *get_args(one.type)) if get_origin(kind) is Literal]
        if one.help.words:
            assert {word for kind in literals for word in get_args(kind)} == set(one.help.words)


def test_a_type_checker_finds_a_wrong_word_and_a_wrong_keyword(monkeypatch, write):
    monkeypatch.chdir(ROOT)
    program = [
        "import cilogic",
        "cilogic.learn('a.csv', algorithm='sp', alpha=0.01, columns=['a', 'b']).variables",
        "cilogic.learn('a.csv', algorithm='spp')",
        "cilogic.learn('a.csv', colums='a,b')",
        "cilogic.prove('true', 3).resluts",
    ]
    report, _, _ = mypy.run([str(write("\n".join(program), "program.py"))])
    assert {line.split(":")[1] for line in report.splitlines() if "error:" in line} == {"3", "4", "5"}


@pytest.mark.parametrize(
    ("keywords", "in_python", "flags", "at_terminal"),
    [
        ({"header_row": 0}, "`header_row`: 0", ["--header-row", 0], "--header-row: 0"),
        ({"epsilon": 0.2}, 'test="canonne"', ["--epsilon", 0.2], "--test canonne"),
        ({"algorithm": "spp"}, "`algorithm`: unknown", ["--algorithm", "spp"], "--algorithm: unknown"),
    ],
)
def test_an_error_names_the_keyword_in_python_and_the_flag_at_the_terminal(keywords, in_python, flags, at_terminal):
    assert at_terminal in refusal("learn", CASES / "chain.csv", *flags)
    with pytest.raises(cilogic.InputError, match=in_python) as error:
        cilogic.learn(CASES / "chain.csv", **keywords)
    assert "--" not in str(error.value)


def test_no_files_import_each_other():
    graph = grimp.build_graph("cilogic", cache_dir=None)
    imports = networkx.DiGraph((a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a))
    assert len(imports) > 100
    assert [ring for ring in networkx.strongly_connected_components(imports) if len(ring) > 1] == []
