"""An expert's knowledge: lines of our format, a file in ours or in Tetrad's, or a graph whose arrows are required."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.names import written
from cilogic.formats.graphs import dot, tetrad
from cilogic.formats.models.knowledge_file import knowledge_of
from cilogic.formats.models.knowledge_syntax import KEYWORDS
from cilogic.formats.models.syntax import read_draft
from cilogic.formats.registry import File, read_model
from cilogic.formats.tables.options import TableOptions
from cilogic.formats.text import read_text
from cilogic.graphs.graph import Graph
from cilogic.sources.knowledge import Knowledge, Quote, Rule

Stated = str | os.PathLike[str] | Iterable[str]
"""A path, the text of such a file, or its lines."""
_TEXT = re.compile(rf"^\s*({'|'.join(KEYWORDS)})\s|\n|_\|\|_|->|~>", re.IGNORECASE)


def read_knowledge(stated: Stated, names: Sequence[str]) -> Knowledge:
    if not isinstance(stated, str | os.PathLike):
        return _of_text("\n".join(_lines(stated)), "<knowledge>", names)
    # `Path.exists` raises on text that is too long for a name.
    if _TEXT.search(text := os.fspath(stated)) and not os.path.exists(text):  # noqa: PTH110
        return _of_text(text, "<knowledge>", names)
    file, text = File(Path(stated)), read_text(Path(stated))
    opening = f"(?:{dot.DAGITTY_OPENING}|{dot.DOT_OPENING})"
    if file.ending != ".ci" and (file.opens(opening) or dot.opens_a_line(opening, text) or tetrad.is_graph(text)):
        return _of_graph(read_model(file.path, TableOptions()).require_graph(), names)
    return _of_text(text, str(file.path), names)


def _lines(stated: object) -> list[str]:
    lines = list(stated) if isinstance(stated, Iterable) else [stated]
    if not all(isinstance(line, str) for line in lines):
        raise InputError(
            f"{option('knowledge')}: {repr(stated)[:60]} is no path, text or list of lines, such as ['tiers A < B']."
        )
    return [*map(str, lines)]


def _of_text(text: str, place: str, names: Sequence[str]) -> Knowledge:
    draft = tetrad.read_knowledge(text, place, names) if tetrad.is_knowledge(text) else read_draft(text, place)
    return knowledge_of(draft, names)


def _of_graph(graph: Graph, names: Sequence[str]) -> Knowledge:
    """Require each arrow between observed variables. A missing edge says nothing."""
    if graph.is_malformed:
        graph.require_member()
    place, index, observed = graph.place, {name: v for v, name in enumerate(names)}, set(graph.observed)
    for name in graph.observed:
        if name not in index:
            raise InputError(f"{place}: unknown variable {name!r}. {suggestion(name, names)} Or mark it as latent.")
    arrows = [(a, b) for a, b in graph.directed if a in observed and b in observed]
    rules = (Rule(True, "->", index[a], index[b], Quote(place, f"{written(a)} -> {written(b)}")) for a, b in arrows)
    note = f"Of {place}, only the arrows between observed variables are used as knowledge, and not its other edges."
    notes = (note,) if len(arrows) < len(graph.edges) else ()
    return Knowledge(tuple(rules), notes=notes, positions=graph.positions or {})
