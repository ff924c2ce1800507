"""Every example in the README and the docs is run, in a copy of `examples/`.

A `console` block holds commands after `$ ` and their output, where `...` stands for any text. A `pycon` block is a
doctest. A block whose opening line ends in `file=NAME` is saved under that name first.
"""

import doctest
import json
import re
import shlex
import shutil
from types import SimpleNamespace

import pytest
import typer

from cilogic.cli.main import application
from conftest import ROOT, run, run_json

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("```(console|pycon)", page.read_text())], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch, counted_time):
    for folder in ("examples", "encodings"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    # Progress shows once a command has lasted a second, which would make the output depend on the machine.
    for module in ("cli.terminal", "verify.check.verdicts"):
        monkeypatch.setattr(f"cilogic.{module}.time", SimpleNamespace(monotonic=float))
    names = {}
    for language, file, body in BLOCK.findall(page.read_text()):
        if file:
            (tmp_path / file).write_text(body)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs
        elif language == "console":
            for command, expected in re.findall(r"^\$ cilogic (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
                output = run(*shlex.split(command)).output
                assert doctest.OutputChecker().check_output(expected, output, FLAGS), f"cilogic {command}\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)[^)]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def named_in(*pages):
    text = " ".join((ROOT / "docs" / f"{page}.md").read_text() for page in pages)
    return set(re.findall(r"`([\w-]+)[ `]", text))


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_of, value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def test_the_reference_names_every_flag():
    commands = typer.main.get_command(application([])).commands.values()
    flags = {flag for command in commands for option in command.params for flag in option.opts if flag[0] == "-"}
    assert "--time-limit" in flags
    assert flags - named_in("commands") == set()


@pytest.mark.parametrize(
    "command",
    [
        "learn garden.csv --explain rain,soil --bootstrap 2",
        "learn hidden-cause.ci --latent",
        "draw hidden-cause.ci",
        "validate xor.ci",
        "compare hidden-cause.ci hidden-cause.ci",
        "facts xor.ci",
        "count xor.ci",
        "enumerate xor.ci",
        "check xor.ci --only markov",
        "prove true -n 1",
        "find true -n 1",
        "realise xor.ci",
        "ask garden.csv",
        "effect garden.csv --cause soil --outcome harvest",
        "budget or3.ci --rows 100",
        "simulate or3.ci --rows 50 --trials 1",
    ],
)
def test_the_reference_names_every_key(command, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    assert (
        keys_of(run_json(*command.split())) - {"markov"} - named_in("commands", "budget", "practical", "effect")
        == set()
    )


def test_the_notebook_runs_and_its_results_show_themselves(monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    names, drawn = {}, []
    for cell in json.loads((ROOT / "examples" / "tour.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            *statements, last = cell["source"]
            exec("".join(statements), names)
            result = eval(last, names)
            assert repr(result).startswith(str(result))
            drawn += [getattr(result, method)() for method in ("_repr_svg_", "_repr_html_") if hasattr(result, method)]
    assert ["<svg" in picture for picture in drawn] == [True] * 3
