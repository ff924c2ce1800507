"""Parsing by a Lark grammar, with errors that give the place."""

from functools import cache
from typing import TYPE_CHECKING, Any

from cilogic.core.errors import InputError
from cilogic.formats.tokens import Line

if TYPE_CHECKING:
    from lark import Lark


@cache
def _parser(grammar: str) -> "Lark":
    from lark import Lark

    return Lark(grammar, parser="lalr", maybe_placeholders=False)


def parse_tree(grammar: str, text: str, place: str, advice: str) -> Any:
    from lark import UnexpectedInput

    try:
        return _parser(grammar).parse(text)
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", None) == "$END":
            raise InputError(f"{place}:{error.line}: the file ends too soon. {advice}") from None
        found = text[error.pos_in_stream :][:40].split("\n")[0]
        raise InputError(f"{place}:{error.line}:{error.column}: cannot read {found!r}. {advice}") from None


def line_at(place: str, number: int) -> Line:
    """Return a line that serves only to say where something is."""
    return Line("", place, number)
