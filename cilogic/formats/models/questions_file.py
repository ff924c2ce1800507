"""Candidate questions and experiments, one to a line, each with its cost.

ask A -- B, A -- C   cost 2
ask A _||_ B | C     cost 0.5
experiment A         cost 10
"""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from cilogic.core.errors import InputError, suggestion
from cilogic.core.facts import Statement, statement
from cilogic.formats.text import read_text
from cilogic.formats.tokens import Line
from cilogic.graphs.marked import Edge, undirected
from cilogic.planning.bound.purchase import Candidate
from cilogic.sources.knowledge import Quote


def read_questions(path: Path, names: Sequence[str]) -> list[Candidate]:
    index = {name: v for v, name in enumerate(names)}
    lines = (Line(text, str(path), number) for number, text in enumerate(read_text(path).split("\n"), 1))
    candidates = [_candidate(line, index) for line in lines if not line.ended]
    if not candidates:
        raise InputError(f"{path}: there are no questions. Add a line such as `ask A -- B cost 1`.")
    return candidates


def _candidate(line: Line, index: Mapping[str, int]) -> Candidate:
    def variables(names: Sequence[str]) -> list[int]:
        for name in names:
            if name not in index:
                line.fail(f"unknown variable {name!r}. {suggestion(name, index)}")
        if len(set(names)) < len(names):
            line.fail(f"{line.text!r} names a variable twice in one question. Name each once.")
        return [index[name] for name in names]

    pairs: list[Edge] = []
    claims: list[Statement] = []
    if line.need("ask", "experiment") == "experiment":
        pairs = [undirected(v, other) for v in variables(line.names()) for other in index.values() if other != v]
    elif line.has("_||_"):
        first, second, *given = variables([*_pair(line, "_||_"), *(line.names() if line.take("|") else [])])
        claims = [statement(first, second, given)]
    else:
        while not pairs or line.take(","):
            pairs.append(undirected(*variables(_pair(line, "--"))))
    return Candidate(_cost(line), tuple(pairs), tuple(claims), Quote(line.place, " ".join(line.text.split())))


def _pair(line: Line, sign: str) -> list[str]:
    first = line.name()
    line.need(sign)
    return [first, line.name()]


def _cost(line: Line) -> Fraction:
    line.need("cost")
    text = line.raw.split()[-1]
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,4})?", text) or line.name() != text or not line.ended:
        line.fail(
            f"{line.text[-60:]!r} does not end in a cost. Use a number from 0 to below a billion, with at most four "
            "decimals, as in `cost 2.5`."
        )
    return Fraction(text)
