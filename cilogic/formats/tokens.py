"""One line of a model file, as tokens."""

import json
import re
import unicodedata
from typing import NamedTuple, NoReturn

from cilogic.core.errors import InputError
from cilogic.core.names import LAG, split_lag

MOST_IN_A_MESSAGE = 360
"""Three lines of a wide terminal."""

_SPELLINGS = {"⊥": "_||_", "⫫": "_||_", "→": "->", "←": "<-", "↔": "<->"}
_TOKEN = re.compile(
    rf"""(?P<comment>\#.*)
      | (?P<string>"(?:[^"\\]|\\.)*")
      | (?P<symbol>_\|\|_|<->|->|<-|--|~>|[⊥⫫→←,|<])
      | (?P<word>(?:(?!_\|\|_)[^\s!-\-/:-@\[-^`{{-~⊥⫫→←])+(?:{LAG})?)
      | (?P<other>\S)""",
    re.VERBOSE,
)
_VALUE = re.compile(r"""'(?:[^'\\]|\\.)*+'(?!\w)|"(?:[^"\\]|\\.)*+"|\S+""")


def shortened(message: str, most: int = MOST_IN_A_MESSAGE) -> str:
    """Cut the middle out of each long value, and then out of the message, which keeps its cause and its fix."""

    def cut(text: str, room: int) -> str:
        return text if len(text) <= room else f"{text[: room // 2]}…{text[-room // 2 :]}"

    return cut(_VALUE.sub(lambda value: cut(value[0], 70), message), most)


class Token(NamedTuple):
    kind: str
    text: str
    column: int


class Line:
    """A cursor over a line's tokens. Keywords may be in any letter case; names keep theirs."""

    def __init__(self, text: str, file: str, number: int) -> None:
        self.whole, self.number, self.place = text, number, f"{file}:{number}"
        found = [Token(str(match.lastgroup), match[0], match.start()) for match in _TOKEN.finditer(text)]
        self.raw = text[: found.pop().column] if found and found[-1].kind == "comment" else text
        self.text = self.raw.strip()
        self.tokens = [token._replace(text=_SPELLINGS.get(token.text, token.text)) for token in found]
        self._next = 0

    def has(self, symbol: str) -> bool:
        return any(token.text == symbol for token in self.tokens)

    @property
    def ended(self) -> bool:
        return self._next == len(self.tokens)

    def take(self, *wanted: str) -> str | None:
        """Consume and return the next token if it is one of `wanted`."""
        text = None if self.ended else self.tokens[self._next].text.lower()
        if text not in wanted:
            return None
        self._next += 1
        return text

    def take_text(self, pattern: str) -> str | None:
        """Consume and return the text that matches here, if it is one or more whole tokens."""
        match = None if self.ended else re.compile(pattern).match(self.raw, self.tokens[self._next].column)
        if match is None:
            return None
        after = self._next
        while after < len(self.tokens) and self.tokens[after].column < match.end():
            after += 1
        if self.raw[match.end() : self.tokens[after].column if after < len(self.tokens) else None].strip():
            return None
        self._next = after
        return match[0]

    def need(self, *wanted: str) -> str:
        return self.take(*wanted) or self.expected(" or ".join(f"`{word}`" for word in wanted))

    def name(self) -> str:
        if self.ended or self.tokens[self._next].kind not in ("word", "string"):
            self.expected("a name")
        kind, text, _ = self.tokens[self._next]
        if kind == "word" and not all(c in "_." or unicodedata.category(c)[0] in "LMN" for c in split_lag(text)[0]):
            self.expected("a name")
        try:
            name: str = json.loads(text) if kind == "string" else text
            name.encode()
        except ValueError:
            self.expected("a JSON string")
        if not name:
            self.expected("a name")
        self._next += 1
        return name

    def names(self) -> list[str]:
        names = [self.name()]
        while self.take(","):
            names.append(self.name())
        return names

    def end(self) -> None:
        if not self.ended:
            self.expected("a comma or the end of the line")

    def expected(self, what: str) -> NoReturn:
        if self.ended:
            self.fail(f"expected {what} after {self.text[-60:]!r}. Complete the line.")
        token = self.tokens[self._next]
        raise InputError(
            f"{self.place}:{token.column + 1}: expected {what}, not {shortened(repr(token.text))}. "
            "A name with spaces or symbols goes in double quotes."
        )

    def fail(self, message: str) -> NoReturn:
        raise InputError(f"{self.place}: {shortened(message)}")
