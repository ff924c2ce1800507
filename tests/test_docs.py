"""Every example in the README and the docs is run, in a copy of `examples/`.

A `console` block holds commands after `$ ` and their output, where `...` stands for any text. A `pycon` block is a
doctest. A block whose opening line ends in `file=NAME` is saved under that name first, or if it is a `diff`,
applied to that file.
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

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def patch(path, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("```(console|pycon)", page.read_text())], ids=name_of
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
        if file and language == "diff":
            patch(tmp_path / file, body)
        elif file:
            (tmp_path / file).write_text(body)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs
        elif language == "console":
            assert body.startswith("$ "), body
            for command, expected in COMMAND.findall(body):
                program, *arguments = shlex.split(command)
                assert program == "cilogic"
                outcome = run(*arguments)
                shown = f"{command}\n{outcome.output}"
                assert outcome.exit_code in (0, 1), shown
                assert doctest.OutputChecker().check_output(expected, outcome.output, FLAGS), shown


def test_the_demo_runs_the_first_examples_of_the_readme():
    demo = re.search(r"^demo:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1]
    first = next(body for language, _, body in BLOCK.findall(PAGES[0].read_text()) if language == "console")
    assert demo.splitlines() == [f"\t$(BIN)/{command}" for command, _ in COMMAND.findall(first)]


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def links_of(page):
    """Return the file and the anchor of each link within the project."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


def anchors_of(page):
    """Return the anchors that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_a_file_and_its_heading(page):
    broken = [
        (target, anchor)
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    readme, *pages = PAGES
    assert {page.resolve() for page in pages} - {target for target, _ in links_of(readme)} == set()


def named_in(page):
    return set(re.findall(r"`([\w-]+)[ `]", (ROOT / "docs" / "reference" / page).read_text()))


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_of, value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def test_the_reference_names_every_flag():
    commands = typer.main.get_command(application([])).commands.values()
    flags = {flag for command in commands for option in command.params for flag in option.opts if flag[0] == "-"}
    assert "--time-limit" in flags
    assert flags - named_in("commands.md") == set()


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
    assert keys_of(run_json(*command.split())) - {"markov"} - named_in("results.md") == set()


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
