"""bnlearn's model strings, such as `[A][B][C|A:B]`, and its lists of arcs."""

import re
from collections.abc import Iterable

from cilogic.formats.grammars import line_at, parse_tree
from cilogic.formats.models.model_file import build_model
from cilogic.formats.models.syntax import Draft
from cilogic.sources.model import Model

_GRAMMAR = r"""
start: family+ | _PRINTED family+ "\""
family: "[" NAME ("|" NAME (":" NAME)*)? "]"
_PRINTED.2: /(?:\[1\]\s+)?"/
NAME: /[^\[\]|:\s][^\[\]|:\n]*/
%ignore /\s+/
"""


def arrows_model(arrows: Iterable[tuple[str, str]], place: str) -> Model:
    """Return the graph of the rows under a header `from, to`. A pair that is listed both ways has an undirected edge.

    >>> print(arrows_model([("A", "B"), ("B", "C"), ("C", "B")], "arcs.csv").graph)
    A → B, B -- C
    """
    draft = Draft(place)
    for number, (a, b) in enumerate(arrows, 2):
        line = line_at(place, number)
        if not a or not b:
            line.fail("this arrow lacks an end. Name both, or remove the row.")
        if draft.arrows.pop((b, a), None):
            draft.add_edge(b, "--", a, line)
        elif draft.edges.keys().isdisjoint({(a, b), (b, a)}):
            draft.add_edge(a, "->", b, line)
    return build_model(draft)


def is_model_string(body: str) -> bool:
    return re.fullmatch(r'(?:(?:\[1\]\s+)?")?(?:\[[^\[\]]+\]\s*)+(?:\[[^\[\]]*|"\s*)?', body) is not None


def read_bnlearn(text: str, place: str) -> Model:
    draft = Draft(place)
    uncommented = re.sub(r"(?m)^[ \t]*(?:#|//).*", "", text)
    for family in parse_tree(_GRAMMAR, uncommented, place, "A model string looks like `[A][B][C|A:B]`.").children:
        child, *parents = (name.strip() for name in family.children)
        line = line_at(place, family.children[0].line)
        if child in draft.variables:
            line.fail(f"the node {child!r} is listed twice. List it once, with all its parents.")
        draft.variables[child] = draft.nodes[child] = line
        for parent in parents:
            draft.add_edge(parent, "->", child, line)
    return build_model(draft)
