"""The two promises: a program written against a release keeps working, and a file that it accepted or wrote still opens.

Only here is cilogic's own earlier output the expected value. `promises.py` says how to record a corrected answer.
"""

import json
from collections.abc import Mapping
from typing import Annotated

import networkx
import numpy as np
import pysat.solvers
import pytest
import typer

import cilogic
import promises
from conftest import run
from promises import LOST, REFUSED, describe, differences

RELEASES = promises.releases()
ANSWERS = [
    pytest.param(release, command, old, id=f"{release.name} {command}")
    for release in RELEASES
    for command, old in promises.expected_answers(release).items()
]
MAPPINGS = ("assumptions", "algorithms", "bindings", "completions")
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def attributes(value, old, key=""):
    """Read a Python result as a program would, along the keys of its recorded JSON."""
    if value is None or value is LOST:
        return value
    if isinstance(old, dict) and key in MAPPINGS:
        assert isinstance(value, Mapping), f"{key} is no longer a mapping"
        return {name: attributes(value.get(name, LOST), part) for name, part in old.items()}
    if isinstance(old, dict):
        assert "undirected" not in old or isinstance(value, cilogic.Graph), f"{key} is no longer a Graph"
        return {name: attributes(getattr(value, name, LOST), part, name) for name, part in old.items()}
    if isinstance(old, list):
        assert isinstance(value, tuple), f"{key} is no longer a tuple"
        return [*map(attributes, value, old), *value[len(old) :]]
    if key == "verdict":
        assert isinstance(value, cilogic.Verdict)
        return value.value
    return value.item() if isinstance(value, np.generic) else value


@each_release
def test_the_surface_is_kept(release):
    old = json.loads((release / "surface.json").read_text(encoding="utf-8"))
    assert promises.surface_breaks(old, promises.surface()) == []


@pytest.mark.parametrize(("release", "command", "old"), ANSWERS)
def test_the_answer_is_kept(release, command, old, monkeypatch, counted_time):
    monkeypatch.chdir(release / "files")
    assert [*map(describe, differences(old, promises.answer(command)))] == []
    if old["status"] == REFUSED:
        with pytest.raises(cilogic.InputError):
            promises.call(command)
    elif command.startswith("enumerate") and old["status"] == 3:
        with pytest.raises(cilogic.TimeLimitError):
            promises.call(command)
    elif not command.startswith("sample"):
        result = promises.call(command)
        document = [graph.to_dict() for graph in result] if isinstance(result, tuple) else result.to_dict()
        for new in (document, attributes(result, old["json"])):
            assert [*map(describe, differences(old["json"], new))] == []


@each_release
def test_every_file_command_and_status_has_an_answer(release):
    answers = promises.expected_answers(release)
    words = {word for command in answers for word in command.split()}
    files = release / "files"
    assert {path.relative_to(files).as_posix() for path in files.rglob("*.*")} <= words
    assert json.loads((release / "surface.json").read_text(encoding="utf-8"))["commands"].keys() - words == {"cilogic"}
    assert {old["status"] for old in answers.values()} == {0, 1, 2, 3}


def test_a_failed_self_check_exits_with_70(write, monkeypatch):
    """The solver is made to call every variable false, whatever the clauses say."""
    honest = pysat.solvers.Glucose4.get_model
    monkeypatch.setattr(pysat.solvers.Glucose4, "get_model", lambda self: [-abs(literal) for literal in honest(self)])
    assert run("find", "exists i, j: indep(i, j)", "-n", 2, "--json").exit_code == 70


def test_python_s_own_inputs_and_methods_are_kept():
    model = cilogic.parse("A = normal()\nB = normal()\nC = A + B + normal()")
    frame = cilogic.sample(model, 500, seed=0)
    arrows = [("A", "C"), ("B", "C")]
    asked = cilogic.oracle(lambda x, y, given: {x, y} == {"A", "B"} and given == frozenset(), ["A", "B", "C"])
    for source in (model, frame, cilogic.load(frame), asked, networkx.DiGraph(arrows)):
        result = cilogic.learn(source)
        assert result.graph == cilogic.Graph(tuple(arrows), ())
        assert sorted(result.to_networkx().edges) == sorted(result.graph.to_networkx().edges) == arrows
    assert cilogic.load(frame.to_numpy()).variables == ("X1", "X2", "X3")
    assert "<svg" in result._repr_svg_() and "<svg" in result.graph._repr_svg_()
    assert "markov" in cilogic.check(model)._repr_html_()


@pytest.mark.parametrize(
    ("change", "breaks"),
    [
        ({"added": 1, "p": 0.5 + 1e-12, "warnings": ["new", "old"]}, False),
        ({"p": 0.5 + 1e-8}, True),
        ({"dags": True}, True),
        ({"dags": 1.0}, True),
        ({"rival": LOST}, True),
        ({"pair": ["B", "A"]}, True),
        ({"pair": ["A", "B", "C"]}, True),
        ({"warnings": ["new"]}, True),
    ],
)
def test_only_additions_to_an_answer_pass(change, breaks):
    old = {"dags": 1, "p": 0.5, "rival": None, "pair": ["A", "B"], "warnings": ["old"]}
    new = {key: value for key, value in (old | change).items() if value is not LOST}
    assert any(differences(old, new)) == breaks


def test_only_additions_to_the_surface_pass(monkeypatch):
    def surface_with(function):
        app = typer.Typer(add_completion=False)
        for name in ("one", "other"):
            app.command(name)(function)
        monkeypatch.setattr(promises, "app", app)
        return promises.surface()

    def before(knowledge: str | None = None, test: str = "g2"): ...
    def repeatable(knowledge: list[str] | None = None, test: list[str] = ("g2",), latent: bool = False): ...
    def other_default(knowledge: str | None = None, test: str = "chi2"): ...
    def lost(test: str = "g2"): ...
    def required(level: Annotated[int, typer.Option()], knowledge: str | None = None, test: str = "g2"): ...

    old = surface_with(before)
    broken = [
        bool(promises.surface_breaks(old, surface_with(new))) for new in (repeatable, other_default, lost, required)
    ]
    assert broken == [False, True, True, True]


def test_a_correction_holds_only_what_changed_and_needs_a_reason(tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "commands.txt").write_text("count --variables 2\ncount --variables 3\n")
    promises.record(tmp_path)
    right = promises.expected_answers(tmp_path)
    answers, corrections = tmp_path / "answers.jsonl", tmp_path / "corrections.jsonl"
    answers.write_text(answers.read_text().replace('"dags":25', '"dags":24'))
    assert promises.correct(tmp_path, "One was missed.", "count") == ["count --variables 3"]
    assert json.loads(corrections.read_text())["changes"] == {"json.dags": 25}
    assert promises.expected_answers(tmp_path) == right

    answers.write_text(answers.read_text().replace('"classes"', '"kinds"'))
    with pytest.raises(SystemExit, match="kinds is lost"):
        promises.correct(tmp_path, "A better name.", "count")
    corrections.write_text(corrections.read_text().replace("One was missed.", " "))
    with pytest.raises(ValueError, match="gives no reason"):
        promises.expected_answers(tmp_path)
