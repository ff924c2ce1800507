"""The `cilogic` command."""

import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from cilogic.cli.commands import COMMANDS
from cilogic.cli.ending import run_to_the_end


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"cilogic {version('cilogic')}", flush=True)
        raise typer.Exit


def _root(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Exact answers about conditional independence and causal DAGs, with their evidence."""


def application(arguments: Sequence[str]) -> typer.Typer:
    """Return the program with just the command that the arguments name, if any, since loading all of them is slow."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command(name, help=import_module(f"cilogic.commands.{name}").__doc__)(COMMANDS[name].callback())
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # A count can have any number of digits.
    sys.set_int_max_str_digits(0)
    # Looking for cycles among the imported modules is much of a short command.
    gc.set_threshold(50_000)
    run_to_the_end(lambda: application(sys.argv[1:])(prog_name="cilogic"))
