"""What was probably meant by a sign, a word or a kind of graph that the language lacks."""

import re
from collections.abc import Collection, Iterable

from cilogic.core.errors import suggestion

_SIGNS = {
    r"<=+>|⇔|⟺": "Write `iff`.",
    r"<-+>|↔": "Write `iff`, or for an edge `bidirected(M, i, j)`.",
    r"=+>|⇒|⟹|\b(?:if|then)\b": "Write `implies`, as in `markov(G) implies v_ous(G)`.",
    r"-+>|<-|→|←": "Write `implies`, or for an edge `arrow(G, i, j)`.",
    r"--": "Write `adjacent(G, i, j)`, or in an undirected graph `edge(U, i, j)`.",
    r"_\|+_|[⊥⫫]": "Write `indep(i, j | C)`.",
    r"&+|∧|/\\": "Write `and`, or between sets `&`.",
    r"\|\||∨|\\/": "Write `or`.",
    r"==": "Write `=`, or between formulas `iff`.",
    r"≠|<>|[/~]=|\bxor\b": "Write `!=`, or between formulas `not (… iff …)`.",
    r"!(?!=)|[~¬]": "Write `not`.",
    r"∀|\bfor\s+(?:all|each|every)\b": "Write `forall`, as in `forall i, j: …`.",
    r"∃|\bthere\s+(?:exists|is)\b": "Write `exists`, as in `exists i, j: …`.",
    r"\bsuch\s+that\b": "Write `:`, or `where` before a guard.",
    r"∈": "Write `in`.",
    r"∉|\bnot\s+in\b": "Write `not i in C`.",
    r"[≤⊆]": "Write `<=`.",
    r"[≥⊇]": "Write `>=`.",
    r"∪": "Write `+`.",
    r"[\\∖]": "Write `-`.",
    r"∅": "Write `{}`.",
    r"∩": "Write `&`.",
}
"""By regular expression. Where two signs start alike, the longer comes first."""
_WORDS = {
    "dsep dseparated dseparation msep mseparated mseparation sep": "separated(G, i, j | C)",
    "dconnected mconnected": "not separated(G, i, j | C)",
    "ci independent independence perp": "indep(i, j | C)",
    "dep dependent": "not indep(i, j | C)",
    "pa parent": "parents(G, i)",
    "ch child": "children(G, i)",
    "an anc": "ancestors(G, A)",
    "de descendant": "descendants(G, A)",
    "nd nondescendant": "nondescendants(G, A)",
    "pre pred": "predecessors(O, i)",
    "precedes earlier after": "before(O, earlier, later)",
    "adj neighbor neighbors neighbour neighbours": "adjacent(G, i, j)",
    "spouse spouses sibling siblings": "bidirected(M, i, j)",
    "immorality vstructure": "collider(G, i, k, j)",
    "markovequivalent mec": "equivalent(G, H)",
    "card cardinality len": "size(C)",
    "subset subseteq": "A <= B",
}
"""The field's other words, in lower case and with no underscore."""
_KINDS = "A graph is a `dag`, a `mag` (with hidden causes) or a `ug` (undirected). A permutation is an `order`."


def about_sign(text: str, at: int) -> str | None:
    """Explain a sign of another notation that stands at `at`, or just before.

    >>> about_sign("p => q", 3)
    "unexpected '=>'. Write `implies`, as in `markov(G) implies v_ous(G)`."
    """
    hints = list(_SIGNS.values())
    for sign in re.finditer("|".join(f"({pattern})" for pattern in _SIGNS), text):
        if sign.lastindex and sign.start() <= at and not text[sign.end() : at].strip():
            return f"unexpected {sign[0]!r}. {hints[sign.lastindex - 1]}"
    return None


def about_kind(text: str, at: int, known: Collection[str]) -> str | None:
    """Explain an error at either end of a binder such as `G: admg`, whose last word is not `known`."""
    for binder in re.finditer(r"\b(\w+)\s*(?=(:)\s*(\w+)\s*([:,)]|where\b|$))", text):
        if binder[1][0].isupper() and binder[3] not in known and at in (binder.start(2), binder.start(4)):
            return f"unknown kind of graph {binder[3]!r}. {_KINDS}"
    return None


def about_name(name: str, is_call: bool, known: Iterable[str]) -> str:
    """Say what to write in place of an unknown name."""
    plain = name.casefold().removeprefix("is_").replace("_", "")
    for words, usage in _WORDS.items():
        if is_call and plain in words.split():
            return f"Write `{usage}`."
    if not is_call and re.fullmatch(r"\w\d*", name):
        graph = f", or for a graph `forall {name}: dag: …`. {_KINDS}" if name[0].isupper() else "."
        return f"Bind it first, as in `forall {name}: …`{graph}"
    return suggestion(name, [*known, "true", "false"])
