"""Facts and graphs, written as the text of a model file."""

from collections.abc import Iterable, Mapping, Sequence

from cilogic.core.errors import InternalError
from cilogic.core.facts import Key, Statement, all_statements, statement_line, statement_of
from cilogic.core.names import written
from cilogic.formats.models.independencies import independence_lines
from cilogic.formats.models.model_file import parse_model
from cilogic.graphs.ancestral import Mag, with_latent_causes
from cilogic.graphs.marked import Dag, MarkedGraph
from cilogic.logic.orders import Order, order_text
from cilogic.sources.model import Model
from cilogic.sources.source import Source
from cilogic.verify.implies.decision import Refutation
from cilogic.verify.implies.question import Question
from cilogic.verify.prove.exhibits import Exhibit
from cilogic.verify.prove.search import variable_names


def graph_line(graph: MarkedGraph, names: Sequence[str]) -> str:
    """Return a `graph` line that names every variable."""
    shown, linked = list(map(written, names)), {v for edge in graph.edges for v in edge}
    edges = [
        f"{shown[a]} {sign} {shown[b]}"
        for sign, pairs in (("->", graph.directed), ("<->", graph.two_headed), ("--", graph.undirected))
        for a, b in pairs
    ]
    return "graph " + ", ".join(edges + [name for v, name in enumerate(shown) if v not in linked])


def graph_lines(graph: Dag | Mag, names: Sequence[str]) -> list[str]:
    """Return a true graph as a DAG, in which each two-headed edge is a latent cause of its ends."""
    dag, hidden = with_latent_causes(graph, names)
    line = graph_line(dag, [*names, *hidden])
    return [f"latent {', '.join(hidden)}", line] if hidden else [line]


def structure_text(independent: Iterable[Statement], names: Sequence[str]) -> str:
    """Return a complete list of facts."""
    facts = [statement_line(claim, names) for claim in sorted(independent)]
    return "\n".join(["variables " + ", ".join(map(written, names)), *facts, "otherwise dependent"]) + "\n"


def completion_text(answers: Mapping[Key, bool], graph: Dag | Mag | None, names: Sequence[str]) -> str:
    facts = structure_text([statement_of(key) for key, independent in answers.items() if independent], names)
    return facts if graph is None else facts + "".join(f"{line}\n" for line in graph_lines(graph, names))


def example_text(found: Exhibit) -> str:
    """Write an example with its first DAG or MAG, and any other graphs and its independencies as comments."""
    example, names = found.example, variable_names(found.example.size)
    first = next((graph for graph in example.dags.values() if isinstance(graph, Dag | Mag)), None)
    if example.independent is None:
        lines = [] if first else [f"variables {', '.join(names)}"]
    else:
        lines = [(found.distribution or structure_text(example.independent, names)).rstrip("\n")]
    lines += graph_lines(first, names) if first else []
    lines += [
        f"# {name} is the {order_text(graph, names) if isinstance(graph, Order) else graph_line(graph, names)}"
        for name, graph in example.dags.items()
        if graph is not first
    ]
    if example.independent is not None:
        lines += independence_lines(example.independent, first, names, listed=not found.distribution)
    return _confirmed("\n".join(lines) + "\n", names, example.independent, first)


def realisation_text(distribution: str, model: Model, independent: frozenset[Statement]) -> str:
    """Write a distribution under the order of variables and the graph of the `model` that it realises."""
    names = model.content.names
    lines = [f"variables {', '.join(map(written, model.variables))}"]
    lines += [graph_line(model.dag, names)] if model.dag else []
    return _confirmed("\n".join([*lines, distribution]), names, independent)


def refutation_text(found: Refutation, question: Question) -> str:
    """Write a counterexample to an implication, having read it back and checked each fact in exact arithmetic."""
    example, names = found.example, question.names
    if isinstance(example, frozenset):
        text = structure_text(map(statement_of, example), names)
    else:
        text = example if isinstance(example, str) else graph_line(example, names) + "\n"
    source = parse_model(text, "the counterexample").content
    if not isinstance(source, Source) or source.names != tuple(names) or not question.is_met_by(source):
        raise InternalError("a counterexample breaks a premise, or keeps the claim")
    return text


def _confirmed(
    text: str, names: tuple[str, ...], independent: frozenset[Statement] | None, graph: Dag | Mag | None = None
) -> str:
    """Return the text, having read it back as a user's file would be."""
    model = parse_model(text, "the example")
    source, claims = model.content, all_statements(range(len(names)))
    read = model.mag if isinstance(graph, Mag) else model.dag
    if not isinstance(source, Source) or (graph is not None and read != graph):
        raise InternalError("an example's text has another graph")
    if source.names != names or independent not in (None, set(filter(source.independent, claims))):
        raise InternalError("an example's text has other facts")
    return text
