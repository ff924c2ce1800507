"""Tells a colon that declares a kind, as in `M: mag`, from one that starts a body, as in `forall i: mag`.

So the name of a kind is no keyword, and a new kind takes no name from a file that has a definition of that name.
"""

from collections.abc import Iterator, Sequence

from lark import Token
from lark.lark import PostLex

KIND_WORDS = ("dag", "ug", "graph", "mag", "order")
"""A new kind goes last: where either of two words could be the kind, it is the older one."""
_HEADS = ("define", "theorem", "forall", "exists", "count", "{")
"""Each of these is owed one colon, before its body."""
_AFTER_A_BINDER = (",", ":", "without", "where")


class KindMarker(PostLex):
    """Gives the tokens of each kind the types that the grammar declares for them."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        tokens = list(stream)
        for clause in _clauses(tokens):
            for at in _colons_of_kinds(clause):
                colon, word = clause[at : at + 2]
                colon.type, word.type = "_OF_KIND", "LIKE" if word == "like" else "KIND"
        return iter(tokens)


def _clauses(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Yield the tokens of each declaration and of each pair of brackets, without what inner brackets hold."""
    unclosed: list[list[Token]] = [[]]
    for token in tokens:
        if token in ("define", "theorem"):
            yield from unclosed
            unclosed = [[]]
        clause = unclosed[-1]
        if token == "{":
            clause = []
            unclosed.append(clause)
        elif token == "(":
            # The colon that `count` is owed stands inside its brackets.
            unclosed.append([clause.pop()] if clause[-1:] == ["count"] else [])
        clause.append(token)
        if token in (")", "}") and len(unclosed) > 1:
            yield unclosed.pop()
    yield from unclosed


def _colons_of_kinds(clause: Sequence[Token]) -> set[int]:
    """Return the places of the colons that declare a kind.

    The next words decide, except inside a guard. In `forall i where exists j: mag: p`, `mag` is the body of `exists`
    only because `forall` would otherwise lack its colon.
    """
    owed = 0
    kinds: set[int] = set()
    in_guards: list[int] = []
    for at, token in enumerate(clause):
        if token in _HEADS:
            owed += 1
        elif token == ":" and _reads_as_kind(clause[at + 1 : at + 3], owed):
            kinds.add(at)
            if owed > 1 and clause[at + 1] in KIND_WORDS[1:] and clause[at + 2] == ":":
                in_guards.append(at)
        elif token == ":" and owed:
            owed -= 1
            if not owed:
                in_guards.clear()
    newest_first = sorted(in_guards, key=lambda at: KIND_WORDS.index(clause[at + 1]), reverse=True)
    return kinds.difference(newest_first[:owed])


def _reads_as_kind(words: Sequence[Token], owed: int) -> bool:
    match words:
        case ["dag", *_]:
            return True
        case ["like", graph]:
            return graph.type == "NAME"
        case [word, ")"]:
            return word in KIND_WORDS and not owed
        case [word, after]:
            # A name follows only where the body's colon was forgotten, and the error should ask for that.
            return word in KIND_WORDS and (after in _AFTER_A_BINDER or after.type == "NAME")
    return False
