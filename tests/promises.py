"""Records what a release offers and answers, and compares the present code with that record.

`released/` has a folder for each release:

    files/              the inputs, with the files that the release wrote; never edited
    commands.txt        what to ask of them
    surface.json        the public names, parameters, commands and flags
    answers.jsonl       each command's exit status and JSON; never edited
    corrections.jsonl   the values that were wrong, each with its reason

    python tests/promises.py record RELEASE             once, with that release installed
    python tests/promises.py correct "reason" PATTERN   for each changed answer whose command matches the regex
"""

import argparse
import dataclasses
import inspect
import json
import math
import re
import shlex
import sys
from contextlib import chdir
from enum import Enum
from pathlib import Path
from typing import get_args

import pytest
from typer.main import get_command

import cilogic
from cilogic.cli.main import application
from conftest import counted_time, run

RELEASED = Path(__file__).parent / "released"
METHODS = ("to_dict", "to_networkx", "_repr_svg_", "_repr_html_")
REFUSED = 2
LOST = object()


def releases():
    return sorted(path.parent for path in RELEASED.glob("*/surface.json"))


def surface():
    root = get_command(application([]))
    commands = {name: _flags(command) for name, command in {"cilogic": root, **root.commands}.items()}
    return {"names": {name: _described(getattr(cilogic, name)) for name in cilogic.__all__}, "commands": commands}


def _described(thing):
    if not inspect.isclass(thing):
        return {"parameters": _parameters(thing)} if callable(thing) else {}
    if issubclass(thing, Enum):
        return {"members": {name: member.value for name, member in thing.__members__.items()}}
    if issubclass(thing, Exception):
        public = {*cilogic.__all__}
        bases = [base for base in thing.__mro__[1:-2] if base.__module__ == "builtins" or base.__name__ in public]
        return {"bases": {base.__name__: True for base in bases}}
    fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
    fields += [name for name, member in inspect.getmembers(thing, inspect.isdatadescriptor) if name[0] != "_"]
    if thing is cilogic.Model:
        return {"fields": {name: True for name in fields if name == "variables"}}
    methods = {name: {"parameters": _parameters(getattr(thing, name))} for name in METHODS if hasattr(thing, name)}
    constructor = {"parameters": _parameters(thing)} if thing is cilogic.Graph else {}
    return {"fields": dict.fromkeys(fields, True), "methods": methods, **constructor}


def _parameters(function):
    found = {}
    for position, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if parameter.kind is parameter.VAR_KEYWORD:
            for options in get_args(parameter.annotation):
                for key in options.__annotations__:
                    found[key] = {"kind": "KEYWORD_ONLY", "required": key in options.__required_keys__}
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            found[name] = {"kind": parameter.kind.name, "required": parameter.default is parameter.empty}
            if parameter.kind is not parameter.KEYWORD_ONLY:
                found[name]["position"] = position
            if not found[name]["required"]:
                found[name]["default"] = parameter.default
    return found


def _flags(command):
    """Arguments go by their position, and flags by each of their spellings."""
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    found = {}
    for parameter in command.params:
        default = parameter.default
        # A flag that has become repeatable holds the same default in a list.
        if isinstance(default, list | tuple) and len(default) < 2:
            default = next(iter(default), None)
        entry = {"required": parameter.required} | ({} if parameter.required else {"default": default})
        if parameter in arguments:
            found[f"argument {arguments.index(parameter) + 1}"] = entry
        else:
            for spelling in parameter.opts + parameter.secondary_opts:
                found[spelling] = entry | {"takes_value": not (parameter.is_flag or parameter.count)}
    return found


def surface_breaks(old, new):
    """Return what was lost or changed, and the additions that an old program would have to supply."""
    return [*map(describe, differences(old, new)), *_newly_required(old, new)]


def _newly_required(old, new, path=()):
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            yield from _newly_required(old[key], value, (*path, key))
        elif isinstance(value, dict) and value.get("required") is True:
            yield f"{'.'.join((*path, key))} is new and required"


def call(command):
    """Return what the Python function gives for a command line. `sample`, which is no command, is written as one."""
    name, *words = shlex.split(command)
    arguments = [] if words[0].startswith("-") else [words.pop(0)]
    options = {}
    while words:
        option = words.pop(0).lstrip("-").replace("-", "_")
        options[option] = _typed(words.pop(0)) if words and not words[0].startswith("-") else True
    if name == "enumerate":
        of_dags = options.pop("dags", False) or "sample" in options
        return tuple((cilogic.iter_dags if of_dags else cilogic.iter_classes)(*arguments, **options))
    return getattr(cilogic, name)(*arguments, **options)


def _typed(word):
    return json.loads(word) if re.fullmatch(r"[\d.]+", word) else word


def answer(command):
    """Return the exit status and JSON of a command, run from a release's `files`. A refusal has only its status."""
    name, *words = shlex.split(command)
    if name == "sample":
        frame = call(command)
        return {"status": 0, "json": {"columns": list(frame.columns), "rows": frame.astype(object).values.tolist()}}
    outcome = run(name, *words, "--json")
    if outcome.exit_code == REFUSED:
        return {"status": REFUSED}
    lines = [json.loads(line) for line in outcome.stdout.splitlines()]
    return {"status": outcome.exit_code, "json": lines if name == "enumerate" or len(lines) != 1 else lines[0]}


def differences(old, new, path=()):
    """Yield the path, the old value and the new one, wherever `new` does more than add keys and warnings."""
    if isinstance(old, dict) and isinstance(new, dict) and not _has_other_shape(old, new, path):
        for key, value in old.items():
            yield from differences(value, new.get(key, LOST), (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and path[-1:] == ("warnings",):
        if any(warning not in new for warning in old):
            yield path, old, new
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, (*path, index))
    elif type(old) is float and type(new) in (float, int):
        if not math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-9):
            yield path, old, new
    elif type(old) is not type(new) or old != new:
        yield path, old, new


def _has_other_shape(old, new, path):
    """A witness's bindings and a fact's origin decide which keys there are, so these change as a whole."""
    return old.keys() != new.keys() if path[-1:] == ("bindings",) else old.get("origin") != new.get("origin")


def describe(difference):
    path, old, new = difference
    return f"{_dotted(path)} " + ("is lost" if new is LOST else f"was {old!r:.300}, and is {new!r:.300}")


def _dotted(path):
    return ".".join(map(str, path))


def expected_answers(release):
    """Return each command's recorded answer, with the corrections applied in their order."""
    answers = {line.pop("command"): line for line in _read_lines(release / "answers.jsonl")}
    for correction in _read_lines(release / "corrections.jsonl"):
        if not (correction.get("reason") or "").strip():
            raise ValueError(f"the correction of `{correction['command']}` gives no reason")
        for path, value in correction["changes"].items():
            *parents, last = (int(step) if step.isdigit() else step for step in path.split("."))
            place = answers[correction["command"]]
            for step in parents:
                place = place[step]
            place[last] = value
    return {command: {"status": REFUSED} if old["status"] == REFUSED else old for command, old in answers.items()}


def record(release):
    if (release / "answers.jsonl").exists():
        sys.exit(f"{release.name} is already recorded. To change an answer, use `correct`.")
    lines = [{"command": command, **_answer_in(release, command)} for command in _commands(release)]
    # One line for each parameter or flag.
    text = re.sub(r"\{[^{}]*\}", lambda match: json.dumps(json.loads(match[0])), json.dumps(surface(), indent=1))
    (release / "surface.json").write_text(text + "\n", encoding="utf-8")
    _append_lines(release / "answers.jsonl", lines)
    _append_lines(release / "corrections.jsonl", [])


def correct(release, reason, pattern):
    """Record the present values of the matching answers that have changed. Return their commands."""
    if not reason.strip():
        sys.exit("Say why the release's answer was wrong.")
    corrections = []
    for command, old in expected_answers(release).items():
        if re.search(pattern, command):
            new = _answer_in(release, command)
            found = list(differences({"status": old["status"]} if new["status"] == REFUSED else old, new))
            if lost := [describe(difference) for difference in found if difference[2] is LOST]:
                sys.exit(f"`{command}`: {lost[0]}. That breaks programs, and is no correction.")
            if changes := {_dotted(path): value for path, _, value in found}:
                corrections.append({"command": command, "reason": reason, "changes": changes})
    _append_lines(release / "corrections.jsonl", corrections)
    return [correction["command"] for correction in corrections]


def _commands(release):
    """Yield the lines of `commands.txt`. One whose input has a `*` stands for each file that matches."""
    for line in (release / "commands.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            files, source = release / "files", line.split()[1]
            paths = [path.relative_to(files).as_posix() for path in sorted(files.glob(source))] if "*" in source else []
            yield from (line.replace(source, path, 1) for path in paths or [source])


def _answer_in(release, command):
    with chdir(release / "files"), pytest.MonkeyPatch.context() as monkeypatch:
        counted_time.__wrapped__(monkeypatch)
        return answer(command)


def _read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def _append_lines(path, lines):
    with path.open("a", encoding="utf-8", newline="\n") as file:
        for line in lines:
            rounded = json.loads(json.dumps(line), parse_float=lambda digits: float(f"{float(digits):.12g}"))
            print(json.dumps(rounded, ensure_ascii=False, separators=(",", ":")), file=file)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("record").add_argument("release")
    correcting = actions.add_parser("correct")
    correcting.add_argument("reason")
    correcting.add_argument("pattern")
    given = parser.parse_args()
    if given.action == "record":
        record(RELEASED.resolve() / given.release)
        return
    for release in releases():
        commands = correct(release.resolve(), given.reason, given.pattern)
        print(f"{release.name}: {len(commands)} corrected", *commands, sep="\n  ")


if __name__ == "__main__":
    main()
