"""Each command of the terminal: the options of its function in `cilogic`, and how to print the answer."""

import json
from collections.abc import Callable, Iterable
from inspect import Signature, signature
from typing import Any, NamedTuple

import typer

import cilogic
from cilogic.cli.ending import REFUTED
from cilogic.cli.flags import parameter, switch, value_of
from cilogic.cli.terminal import Terminal, attended
from cilogic.core.errors import InputError, writing_to
from cilogic.core.options import Declared, declared_by

NAMES = (
    *("check", "count", "enumerate", "facts", "realise", "implies", "prove", "find", "hierarchy"),
    *("learn", "validate", "effect", "compare", "draw", "ask", "budget", "simulate"),
)
JSON = switch("json", "Print only JSON on stdout.")
LATEX = switch("latex", "Print LaTeX in place of the text.")


def _print_result(function: Callable[..., Any], flags: dict[str, Any], terminal: Terminal) -> None:
    as_json, as_latex = flags.pop("json"), flags.pop("latex", False)
    if as_json and as_latex:
        raise InputError("--latex and --json each replace the text. Give only one of them.")
    result = function(**flags)
    if as_json:
        _print_each([json.dumps(result.to_dict(), allow_nan=False)], terminal)
    else:
        _print_each([result.to_latex() if as_latex else result], terminal)
    for warning in result.warnings:
        terminal.notice(f"Warning: {warning}")
    if result.refutes:
        raise typer.Exit(REFUTED)
    if not result.complete:
        raise terminal.stop()


def _print_each(lines: Iterable[object], terminal: Terminal) -> None:
    for line in lines:
        terminal.clear()
        try:
            with writing_to("standard output"):
                print(line, flush=True)
        except BrokenPipeError:  # The reader, such as `head`, has had enough.
            return


def _enumerate(iter_dags: Callable[..., Any], flags: dict[str, Any], terminal: Terminal) -> None:
    as_json, dags, sample = flags.pop("json"), flags.pop("dags"), flags.pop("sample")
    graphs = iter_dags(sample=sample, **flags) if dags or sample is not None else cilogic.iter_classes(**flags)
    _print_each((json.dumps(graph.to_dict()) if as_json else graph for graph in graphs), terminal)


def _find(find: Callable[..., Any], flags: dict[str, Any], terminal: Terminal) -> None:
    if not flags.pop("all"):
        _print_result(find, flags, terminal)
        return
    for name in ("count", "latex"):
        if flags[name]:
            raise InputError(f"--all prints each example as a line of JSON, so it cannot go with --{name}. Give one.")
    examples = cilogic.iter_examples(**{one.name: flags[one.name] for one in declared_by(cilogic.iter_examples)})
    _print_each(map(json.dumps, examples), terminal)


class Command(NamedTuple):
    function: str
    run: Callable[[Callable[..., Any], dict[str, Any], Terminal], None] = _print_result
    switches: tuple[Declared, ...] = ()

    def declared(self) -> list[Declared]:
        function = getattr(cilogic, self.function)
        has_latex = hasattr(signature(function).return_annotation, "to_latex")
        return [*self.switches, *declared_by(function), *([LATEX] if has_latex else []), JSON]

    def callback(self) -> Callable[..., None]:
        """Return the function from whose signature Typer makes the command."""
        declared = self.declared()

        def call(**given: Any) -> None:
            with attended() as terminal:
                flags = {one.name: value_of(one, given[one.name]) for one in declared}
                self.run(getattr(cilogic, self.function), flags, terminal)

        parameters = list(map(parameter, declared))
        vars(call)["__signature__"] = Signature(parameters)
        call.__annotations__ = {one.name: one.annotation for one in parameters}
        return call


COMMANDS = {name: Command(name) for name in NAMES} | {
    "enumerate": Command("iter_dags", _enumerate, (switch("dags", "List the DAGs or MAGs, not their classes."),)),
    "find": Command("find", _find, (switch("all", "List the examples on exactly N variables, as JSON lines."),)),
}
