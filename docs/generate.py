"""Writes the pages of the reference that come from the source: `python docs/generate.py`. A test keeps them current."""

import ast
import dataclasses
import inspect
import re
import textwrap
from enum import Enum
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import get_args, get_type_hints

import cilogic
from cilogic.cli.commands import COMMANDS
from cilogic.core.errors import flag
from cilogic.core.record import Record, Result

FOLDER = Path(__file__).parent / "reference"
NOTICE = "<!-- Written by docs/generate.py from the source. -->"
MANY = 4
"""An option that so many commands take is described once, and not under each."""
MEMBERS = {
    "Graph": (
        *(
            "directed",
            "undirected",
            "bidirected",
            "circled",
            "nodes",
            "kind",
            "latent",
            "selected",
            "observed",
            "edges",
        ),
        *("parents", "is_separated", "to_networkx", "to_dict"),
    ),
    "Model": ("variables", "graph"),
}
"""What is public of the classes that cilogic also uses itself."""

COMMANDS_PAGE = """# Commands

Each command is a [function](python.md) of the same name, and each flag is a keyword: `--header-row 2` is `header_row=2`.
Only `--json`, `--latex`, `--dags` and `--all` belong to the terminal alone. [Results](results.md) lists the keys of the JSON.

A flag whose value ends in `…` takes a list, and may be repeated. Any other flag refuses two different values."""

PYTHON_PAGE = """# Python

Only the names on this page are public. A function's keywords are the [flags of its command](commands.md),
and `help` lists them.

An input is a path, a DataFrame, a NumPy array (columns X1, X2, …), a `networkx.DiGraph`, a `Graph`, a result of `learn`, or a
`Model`. A [result](results.md) is frozen, prints as its command's text, has an attribute for each key of its JSON, and gives
that JSON by `to_dict()`. At `time_limit` a function returns a result whose `complete` is false, and a generator raises
`TimeLimitError`."""

RESULTS_PAGE = """# Results

Each field is an attribute in Python and a key under `--json`, where stdout holds only JSON. Variables are their names, and an
edge is `[from, to]`. `variables` keeps the input's order, and other lists are in an order that depends only on the names.

A DAG or a class of them has the keys `directed` and `undirected`, and any other graph has `edges`, each a `pair` with `marks`.
`enumerate` prints one graph a line. `find --all` prints one example a line, with `variables`, `independent` (each a `pair` and
`given`) and `graphs`. Every other result also has these fields."""


def table(headings, rows):
    rows = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)


def usage(one):
    return one.help.shown if one.is_argument else flag(one.name)


def option_row(one):
    shown = usage(one) if one.is_argument else f"{usage(one)} {one.help.shown}".strip()
    has_default = one.default not in (None, inspect.Parameter.empty) and one.default is not False
    return [f"`{shown}`", one.help.text + (f" By default, {one.default}." if has_default else "")]


def commands_page():
    declared = {name: command.declared() for name, command in COMMANDS.items()}
    every = [tuple(option_row(one)) for options in declared.values() for one in options if not one.is_argument]
    common = [row for row in dict.fromkeys(every) if every.count(row) >= MANY]
    yield COMMANDS_PAGE
    for name, options in declared.items():
        yield f"## {name}\n\n{import_module(f'cilogic.commands.{name}').__doc__}"
        yield table(["Takes", "Meaning"], [row for row in map(option_row, options) if tuple(row) not in common])
        shared = [f"`{usage(one)}`" for one in options if tuple(option_row(one)) in common]
        yield f"[Also](#shared-flags) {', '.join(shared)}."
    yield "## Shared flags\n\n" + table(["Flag", "Meaning"], common)


def prose(thing):
    """Return a docstring as Markdown, without the parameters."""
    text = (inspect.getdoc(thing) or "").split("\nParameters\n")[0].strip()
    return "\n\n".join(f"```pycon\n{part}\n```" if part.startswith(">>>") else part for part in text.split("\n\n"))


def call(name, function):
    """Return a short signature. The keywords of a command are on its own page."""
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    if len(parameters) > MANY:
        return f"{name}({', '.join([*(one.name for one in parameters if one.kind is not one.KEYWORD_ONLY), '…'])})"
    bare = [one.replace(annotation=one.empty) for one in parameters]
    return f"{name}{inspect.Signature(bare)}"


def summary(thing):
    return " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split())


def methods(kind, wanted=lambda name: name[0] != "_"):
    for name, member in inspect.getmembers(kind):
        if wanted(name) and inspect.isfunction(member):
            yield [f"`{call(name, member)}`", summary(member)]
        elif wanted(name) and isinstance(member, property):
            yield [f"`{name}`", summary(member)]


def python_page():
    public = {name: getattr(cilogic, name) for name in cilogic.__all__}
    yield PYTHON_PAGE
    yield "```pycon\n>>> from cilogic import *\n```\n\n## Functions"
    for name, function in public.items():
        if not inspect.isclass(function):
            yield f"### {name}\n\n`{call(name, function)}`\n\n{prose(function)}"
    yield "## Classes"
    for name, kind in public.items():
        if inspect.isclass(kind) and not issubclass(kind, Result):
            yield f"### {name}\n\n{prose(kind)}"
        if name in MEMBERS:
            fields = [[f"`{field}`", text] for field, text in field_docstrings(kind).items() if field in MEMBERS[name]]
            yield table(["Member", "Meaning"], [*fields, *methods(kind, MEMBERS[name].__contains__)])


def field_docstrings(kind):
    """Python drops the string under a field, so it is read from the source."""
    found = {}
    for base in reversed([base for base in kind.__mro__ if dataclasses.is_dataclass(base)]):
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(base))).body
        for field, after in pairwise(definition.body):
            if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr):
                found[field.target.id] = " ".join(after.value.value.split())
    return found


def records_in(annotation):
    if inspect.isclass(annotation) and dataclasses.is_dataclass(annotation) and issubclass(annotation, Record):
        yield annotation
    for part in get_args(annotation):
        yield from records_in(part)


def words_in(annotation):
    if inspect.isclass(annotation) and issubclass(annotation, Enum):
        yield from (member.value for member in annotation)
    for part in get_args(annotation):
        yield from [part] if isinstance(part, str) else words_in(part)


def fields_table(kind, left_out, links):
    """Return a record's fields, and add the records that they hold to `links`, by their headings."""
    hints, docstrings, rows = get_type_hints(kind), field_docstrings(kind), []
    for name in (field.name for field in dataclasses.fields(kind) if field.name not in left_out):
        meaning = [docstrings.get(name, "")]
        words = [f"`{word}`" for word in dict.fromkeys(words_in(hints[name]))]
        if not all(word in meaning[0] for word in words):
            meaning.append(f"One of {', '.join(words)}.")
        for record in records_in(hints[name]):
            if record is cilogic.Graph:
                meaning.append("See [Graph](python.md#graph).")
                continue
            if record not in links:
                title = re.sub("^Named", "", record.__name__)
                links[record] = (
                    title if title not in links.values() else f"{title} of {record.__module__.split('.')[2]}"
                )
            meaning.append(f"See [{links[record]}](#{links[record].lower().replace(' ', '-')}).")
        rows.append([f"`{name}`", " ".join(meaning).strip()])
    return table(["Field", "Meaning"], rows)


def results_page():
    links, shown = {}, set()
    yield RESULTS_PAGE
    yield fields_table(Result, (), links)
    for kind in (getattr(cilogic, name) for name in cilogic.__all__ if name.endswith("Result")):
        yield f"## {kind.__name__}"
        yield fields_table(kind, ("complete", "warnings"), links)
        views = list(methods(kind, lambda name: name.startswith("to_") and name != "to_dict"))
        if views:
            yield table(["In Python", "Meaning"], views)
        while waiting := [record for record in links if record not in shown]:
            shown.add(waiting[0])
            yield f"### {links[waiting[0]]}\n\n{fields_table(waiting[0], (), links)}"


def pages():
    made = {"commands": commands_page(), "python": python_page(), "results": results_page()}
    return {FOLDER / f"{name}.md": "\n\n".join([*parts, NOTICE]) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
