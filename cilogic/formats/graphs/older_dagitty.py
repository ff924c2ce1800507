"""dagitty's older syntax: a line for each variable, a blank line, then each variable's children or a 0/1 matrix."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from cilogic.core.errors import suggestion
from cilogic.formats.grammars import line_at
from cilogic.formats.models.model_file import build_model
from cilogic.formats.models.syntax import Draft
from cilogic.formats.tokens import Line
from cilogic.sources.model import Model

_POSITION = r"@[-+\d.e]+,[-+\d.e]+"
_STATUS = r"[0-9EOAUS]+"
OPENING = rf"\S+(?: \S+)*?[ \t]+{_STATUS}[ \t]+{_POSITION}\s"

Row = tuple[list[str], Line]


def is_older(text: str) -> bool:
    """Whether the text has none of the newer syntax's symbols, and either a status or two parts."""
    return not re.search(r'[{\[;"#]|->|<-|--|//', text) and bool(
        re.match(rf"\S+[ \t]+{_STATUS}(?!\S)", text.lstrip()) or re.search(rf"\n[^\S\n]*\n|{_POSITION}", text.strip())
    )


def read_older(text: str, place: str) -> Model:
    rows = [(raw.split(), line_at(place, number)) for number, raw in enumerate(text.split("\n"), 1) if raw.strip()]
    gap = next((at for at in range(1, len(rows)) if rows[at][1].number > rows[at - 1][1].number + 1), len(rows))
    draft = Draft(place)
    for words, line in rows[:gap]:
        _declare(draft, words, line)
    matrix = rows[gap:] and all(word in ("0", "1") for words, _ in rows[gap:] for word in words)
    for a, b, line in (_matrix if matrix else _lists)(rows[gap:], list(draft.nodes)):
        if not matrix and (b, a) in draft.arrows:
            del draft.arrows[b, a]
            draft.add_edge(b, "<->", a, line)
        elif draft.two_headed.keys().isdisjoint({(a, b), (b, a)}):
            draft.add_edge(a, "->", b, line)
    return build_model(draft)


def _declare(draft: Draft, words: list[str], line: Line) -> None:
    position = ""
    if len(words) > 1 and re.fullmatch(_POSITION, words[-1]):
        *words, position = words
    *parts, status = words if len(words) > 1 else [*words, "1"]
    if not re.fullmatch(_STATUS, status):
        line.fail(f"{status!r} is not a status. Write 1, E, O or A after the name, and a blank line before the edges.")
    name = unquote(" ".join(parts))
    if name in draft.nodes:
        line.fail(f"the variable {name!r} is listed twice. List it once, and put a blank line before the edges.")
    draft.nodes[name] = line
    draft.take_position(name, position.removeprefix("@"))
    if "U" in status or "S" in status:
        draft.hide(name, "selection" if "S" in status else "latent", line)
    if "E" in status:
        draft.exposures.append(name)
    if "O" in status:
        draft.outcomes.append(name)
    if "A" in status:
        draft.adjusted.append(name)


def _lists(rows: list[Row], names: list[str]) -> Iterator[tuple[str, str, Line]]:
    """A name may have spaces in it, and ends at the first word that completes a known one."""
    known = set(names)
    for words, line in rows:
        found, pending = list[str](), ""
        for word in (word for word in words if not re.fullmatch(_POSITION, word)):
            pending += unquote(word)
            if pending in known:
                found.append(pending)
                pending = ""
            else:
                pending += " "
        if pending:
            line.fail(f"unknown variable {pending.strip()!r}. {suggestion(pending.split(' ')[0], names)}")
        yield from ((found[0], child, line) for child in found[1:])


def _matrix(rows: list[Row], names: list[str]) -> Iterator[tuple[str, str, Line]]:
    for words, line in rows:
        if not len(words) == len(rows) == len(names):
            line.fail(f"the matrix is not {len(names)} by {len(names)}. Give each variable a row and a column.")
    for a, (words, line) in zip(names, rows, strict=True):
        yield from ((a, b, line) for b, word in zip(names, words, strict=True) if word == "1")
