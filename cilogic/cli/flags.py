"""From a declared option to a flag, and from the flag's values back to the option's."""

from inspect import Parameter
from types import NoneType
from typing import Annotated, Any, get_args

from typer import Argument, Option

from cilogic.core.errors import InputError, flag
from cilogic.core.options import Declared, Help


def switch(name: str, text: str) -> Declared:
    """Declare a flag that only the command line has."""
    return Declared(name, bool, False, Help(text), positional=False)


def parameter(one: Declared) -> Parameter:
    """Return the option as Typer reads it. A flag collects all its values, since Typer would keep only the last."""
    kind, default = _terminal_type(one), one.default
    if one.is_argument:
        shown = one.help.shown if default is Parameter.empty else f"[{one.help.shown}]"
        info = Argument(metavar=shown, help=one.help.text, show_default=False)
    elif kind is bool:
        info = Option(flag(one.name), help=one.help.text)
    else:
        info = Option(flag(one.name), metavar=one.help.shown, help=one.help.text)
        kind, default = list[kind], default if default in (None, Parameter.empty) else [default]  # type: ignore[valid-type]
    return Parameter(one.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info])


def _terminal_type(one: Declared) -> Any:
    """Return what the typed word becomes. An option that takes several types in Python reads its own text."""
    kinds = [kind for kind in get_args(one.type) or [one.type] if kind is not NoneType]
    return kinds[0] if kinds in ([bool], [int], [float]) else str


def value_of(one: Declared, given: Any) -> Any:
    """Join the values of a flag that takes a list. Any other flag takes only one."""
    if given is not None and one.is_path:
        given = list(map(one.path, given)) if isinstance(given, list) else one.path(given)
    if not isinstance(given, list):
        return given
    if one.help.value.endswith("…"):
        return given if one.is_path else ",".join(given)
    first, *others = dict.fromkeys(given)
    if others:
        raise InputError(
            f"{flag(one.name)}: it takes one value, and was given {str(first)!r} and {str(others[0])!r}. Keep one."
        )
    return first
