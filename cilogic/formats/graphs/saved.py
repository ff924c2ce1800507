"""Our own JSON: a result of `learn`, or one graph as `enumerate` prints it or `--output` writes it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NoReturn, get_args

from cilogic.core.errors import InputError, option
from cilogic.formats.grammars import line_at
from cilogic.formats.models.drawings import SIGNS
from cilogic.formats.models.model_file import build_model
from cilogic.formats.models.syntax import Draft
from cilogic.graphs.graph import Graph, Kind
from cilogic.graphs.marked import Dag
from cilogic.sources.model import Model
from cilogic.sources.source import Source

OPENING = r'\{\s*"\w+"\s*:'
Signed = tuple[str, str, str]
_NODE_KEYS = ("nodes", "latent", "selected")
_ADVICE = "Save one with `cilogic learn DATA --json`"


def read_saved(text: str, place: str) -> Model:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        cause = (
            "more follows the first result. Keep one" if error.msg == "Extra data" else f"this is no JSON. {_ADVICE}"
        )
        raise InputError(f"{place}:{error.lineno}:{error.colno}: {cause}.") from None
    except (RecursionError, ValueError):
        document = None
    return saved_model(document, place)


def saved_model(document: Any, place: str) -> Model:
    """Return the graph of a result, or a bare graph."""
    keys = document.keys() if isinstance(document, dict) else set()
    if {"variables", "graph", "status"} <= keys:
        return _learnt(document, place)
    if keys - {"kind", *_NODE_KEYS} in ({"directed", "undirected"}, {"edges"}):
        return _bare(document, place)
    raise InputError(f"{place}: this is no result of `learn`, and no graph. {_ADVICE}, or a table as CSV.")


def _bare(document: Mapping[str, Any], place: str) -> Model:
    marked = "edges" in document
    kind = document.get("kind", "pag" if marked else "class")
    if kind not in get_args(Kind):
        _refuse(kind, "kind of graph", place)
    nodes, latent, selected = (_names(document.get(key, []), place) for key in _NODE_KEYS)
    edges = _marked(document["edges"], place) if marked else _plain(document, place)
    return build_model(plain_draft(place, [*nodes, *latent, *selected], edges, kind, latent, selected))


def _learnt(document: Mapping[str, Any], place: str) -> Model:
    names = _names(document["variables"], place)
    several = bool(document.get("rival") or document.get("rival_mag"))
    if document.get("pag") is not None:
        model = _model(place, names, _marked(document["pag"], place), pag=True)
    elif document["graph"] is not None:
        model = _model(place, names, _plain(document["graph"], place))
        common = model.require_graph()
        dag = document.get("dag") and _model(place, names, _pairs(document["dag"], "->", place)).dag
        if dag and dag.size == len(common.nodes) and not _is_class_of(common, dag):
            model, several = _model(place, names, _class_edges(dag, common)), True
    else:
        raise InputError(
            f"{place}: the result has no graph, since its status is {str(document['status'])[:20]!r}. "
            f"Learn again, with {option('repair', True)} after a conflict or with more time."
        )
    notes = []
    if several:
        notes.append(f"{place} leaves several classes open, and only that of its first graph is used.")
    if document.get("complete") is False:
        notes.append(f"{place} was cut short, so its graph may not be the final one.")
    if isinstance(model.content, Source):
        model.content.notes = notes
    return model


def _is_class_of(common: Graph, dag: Dag) -> bool:
    """The arrows common to several classes may stand for another class than any of them, or for none."""
    return common.dag is not None and common.dag.cpdag() == dag.cpdag()


def _class_edges(dag: Dag, common: Graph) -> Iterator[Signed]:
    fixed, names = dag.cpdag().heads | common.numbered.heads, common.nodes
    return ((names[a], "->" if (a, b) in fixed else "--", names[b]) for a, b in dag.directed)


def _model(place: str, names: Iterable[str], edges: Iterable[Signed], pag: bool = False) -> Model:
    return build_model(plain_draft(place, names, edges, "pag" if pag else "class"))


def plain_draft(
    place: str,
    names: Iterable[str],
    edges: Iterable[Signed],
    kind: Kind,
    latent: Iterable[str] = (),
    selected: Iterable[str] = (),
) -> Draft:
    draft, line = Draft(place), line_at(place, 1)
    draft.nodes = dict.fromkeys(names, line)
    draft.take_kind(kind)
    for a, sign, b in edges:
        draft.add_edge(a, sign, b, line)
    for name in latent:
        draft.hide(name, "latent", line)
    for name in selected:
        draft.hide(name, "selection", line)
    return draft


def _names(names: Any, place: str) -> list[str]:
    if not (isinstance(names, list) and all(isinstance(name, str) and name for name in names)):
        _refuse(names, "list of variables", place)
    return names


def _plain(graph: Any, place: str) -> list[Signed]:
    if not isinstance(graph, dict):
        _refuse(graph, "graph", place)
    return _pairs(graph.get("directed"), "->", place) + _pairs(graph.get("undirected"), "--", place)


def _pairs(pairs: Any, sign: str, place: str) -> list[Signed]:
    return [(a, sign, b) for a, b in (_two(pair, place) for pair in _list(pairs, "list of edges", place))]


def _marked(edges: Any, place: str) -> Iterator[Signed]:
    signs: dict[tuple[str, str], str] = {(first, second): sign for (first, second), sign in SIGNS.items()}
    for edge in _list(edges, "list of edges", place):
        if not isinstance(edge, dict) or (sign := signs.get(_two(edge.get("marks"), place))) is None:
            _refuse(edge, "marked edge", place)
        a, b = _two(edge.get("pair"), place)
        yield a, sign, b


def _two(pair: Any, place: str) -> tuple[str, str]:
    if not (isinstance(pair, list) and len(pair) == 2 and all(isinstance(name, str) and name for name in pair)):
        _refuse(pair, "pair", place)
    return pair[0], pair[1]


def _list(value: Any, what: str, place: str) -> list[Any]:
    return value if isinstance(value, list) else _refuse(value, what, place)


def _refuse(value: Any, what: str, place: str) -> NoReturn:
    raise InputError(f"{place}: {json.dumps(value)[:60]} is no {what}. Correct it, or save the result again.")
