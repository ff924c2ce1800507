"""Tells other tools' files from one another and from tables of data, and reads them."""

import re
from pathlib import Path

from cilogic.formats import bif_file, bnlearn_file, covariance_file, dot_file, graphml_file, tetrad
from cilogic.formats.model_file import build_model
from cilogic.formats.text import read_text
from cilogic.sources.model import Model

_TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".xlsx", ".parquet")
_ENDINGS = {".bif": "bif", ".dagitty": "dagitty", ".dot": "dot", ".gv": "dot", ".graphml": "graphml"}
_COMMENTS = re.compile(r"(?:\s+|(?://|#).*|/\*[\s\S]*?\*/)*")
_OPENINGS = {
    "bif": r'(?:network|variable)\s+(?:"[^"]*"|[^\s{]*)\s*\{',
    "dagitty": r"(?:dag|pdag|mag|pag)\s*\{",
    "dot": r'(?:strict\s+)?(?:di)?graph\b\s*(?:"[^"]*"|[\w.]*)\s*\{',
    "graphml": r"(?:<[?!][^>]*>\s*)*<graphml\b",
}
_READERS = {
    "bif": bif_file.read_bif,
    "bnlearn": bnlearn_file.read_bnlearn,
    "dagitty": dot_file.read_dagitty,
    "dot": dot_file.read_dot,
    "graphml": graphml_file.read_graphml,
}


def read_foreign(path: Path, start: str) -> Model | None:
    """Return the model in a file that begins with `start`, or None if it may be a table."""
    if tetrad.is_graph(start):
        return build_model(tetrad.read_graph(read_text(path), str(path)))
    if covariance_file.is_covariance(path, start):
        return covariance_file.read_covariance(read_text(path), str(path))
    kind = _kind(path.suffix.lower(), start)
    return _READERS[kind](read_text(path), str(path)) if kind else None


def _kind(ending: str, start: str) -> str | None:
    body = _COMMENTS.sub("", start, count=1)
    for kind, opening in _OPENINGS.items():
        if re.match(opening, body, re.IGNORECASE):
            return kind
    if ending in _ENDINGS or ending in _TABLE_ENDINGS:
        return _ENDINGS.get(ending)
    if re.fullmatch(r'(?:(?:\[1\]\s+)?")?(?:\[[^\[\]]+\]\s*)+(?:\[[^\[\]]*|"\s*)?', body):
        return "bnlearn"
    return "dagitty" if _is_bare_graph(body) else None


def _is_bare_graph(body: str) -> bool:
    """Whether there is an arrow, and each line has an edge or a single name. No table's rows all look like that."""
    bare = re.sub(r"\[[^\]]*\]?", "", re.sub(r'"[^"\n]*"', "name", body))
    statements = re.split(r"[\n;]", bare)
    return (
        re.search(r"->|<-|[^\W\d]\w* -- [^\W\d]", bare) is not None
        and "," not in bare
        and all(
            re.search(r"->|<-|--|[{}]", part) or re.fullmatch(r"(?:[^\W\d][\w.]*(?:=name)?)?", part.strip())
            for part in statements[: max(1, len(statements) - 1)]
        )
    )
