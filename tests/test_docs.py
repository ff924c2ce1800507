"""Every example in the README and the docs is run, in a copy of `examples/`.

A `console` block holds commands after `$ ` and their output, where `...` stands for any text. A `pycon` block is a
doctest. A block whose opening line ends in `file=NAME` is saved under that name first.
"""

import doctest
import json
import re
import shlex
import shutil

import pytest
from conftest import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("```(console|pycon)", page.read_text())], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    for folder in ("examples", "encodings"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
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
