"""Facts and graphs, written as the text of a model file."""

from collections.abc import Iterable, Sequence

from cilogic.core.facts import Statement, statement_line
from cilogic.core.graphs import Dag
from cilogic.core.names import written


def graph_line(dag: Dag, names: Sequence[str]) -> str:
    """Return a `graph` line that names every variable."""
    shown = list(map(written, names))
    alone = [shown[v] for v in range(dag.size) if not dag.parents[v] and not dag.children[v]]
    return "graph " + ", ".join([f"{shown[a]} -> {shown[b]}" for a, b in sorted(dag.arrows)] + alone)


def structure_text(independent: Iterable[Statement], names: Sequence[str]) -> str:
    """Return a complete list of facts."""
    facts = [statement_line(claim, names) for claim in sorted(independent)]
    return "\n".join(["variables " + ", ".join(map(written, names)), *facts, "otherwise dependent"]) + "\n"
