"""Graphs that Python passes: a `Graph`, or a `networkx.DiGraph`. Each is checked as if a file drew it."""

from collections.abc import Mapping
from typing import Any

from cilogic.formats.grammars import line_at
from cilogic.formats.graphs.attributes import Item, listed_model, node_names
from cilogic.formats.graphs.saved import plain_draft
from cilogic.formats.models.drawings import signed_edges
from cilogic.formats.models.model_file import build_model
from cilogic.graphs.graph import Graph
from cilogic.sources.model import Model

DIGRAPH = "the DiGraph"


def graph_model(graph: Graph) -> Model:
    draft = plain_draft("the Graph", graph.nodes, signed_edges(graph), graph.kind, graph.latent, graph.selected)
    if graph.is_malformed:
        draft.fault = graph.fault
    return build_model(draft)


def digraph_model(graph: Any) -> Model:
    """networkx keeps a file's defaults apart: as `node_default` and `edge_default`, or from DOT as `node` and `edge`."""
    settings, line, ids = graph.graph, line_at(DIGRAPH, 1), [str(node) for node in graph]
    line.place = DIGRAPH
    for_nodes, for_edges = (
        _texts(settings.get(part)) | _texts(settings.get(f"{part}_default")) for part in ("node", "edge")
    )
    nodes = [
        Item(for_nodes | _texts(data) | {"id": key}, line) for key, data in zip(ids, graph.nodes.values(), strict=True)
    ]
    # From GML, networkx names each node by its label, and drops that attribute.
    named = [
        (name, Item({"label": name, **node.attributes}, line))
        for name, node in zip(node_names(ids, nodes), nodes, strict=True)
    ]
    edges = [
        Item(for_edges | _texts(data) | {"source": str(a), "target": str(b)}, line)
        for a, b, data in graph.edges(data=True)
    ]
    return listed_model(DIGRAPH, Item(_texts(settings.get("graph")) | _texts(settings), line), named, edges, True)


def _texts(attributes: object) -> dict[str, str]:
    """Return attributes as a file has them. pydot keeps the quotation marks, and pandas gives NaN for no value."""
    pairs = attributes.items() if isinstance(attributes, Mapping) else ()
    texts = {str(key).lower(): str(value).strip('"') for key, value in pairs}
    return {key: text for key, text in texts.items() if text not in ("None", "nan", "<NA>")}
