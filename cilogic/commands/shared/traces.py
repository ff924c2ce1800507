"""What an algorithm did on an example, as the fields of a result and as text."""

from collections.abc import Mapping, Sequence
from typing import Any

from cilogic.core.errors import option
from cilogic.core.facts import Fact, statement_of
from cilogic.core.names import counted, printable
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Dag, v_configurations
from cilogic.logic.recovery import algorithms_in
from cilogic.logic.syntax import Definition
from cilogic.logic.world import variable_names
from cilogic.report.records import NamedFact
from cilogic.report.wording import columns, fact_text, left_out, wrapped
from cilogic.verify.prove.search import Example

MOST_ASKED = 24
"""All the facts of four variables."""


def trace_fields(example: Example) -> dict[str, Any]:
    """Return `trace`, `returned` and `fault`, or nothing if the formula speaks of no algorithm."""
    if not example.runs:
        return {}
    run, names = example.runs[0], variable_names(example.size)
    trace = tuple(NamedFact.of(Fact(statement_of(key), answer, "listed"), names) for key, answer in run.asked.items())
    returned = run.graphs(names)[0] if len(run.returned) == 1 else None
    truth = next((graph for graph in example.dags.values() if isinstance(graph, Dag)), None)
    fault = _difference(run.member, truth, names) if run.member and truth else run.fault
    return {"trace": trace, "returned": returned, "fault": fault or None}


def _difference(found: Dag, truth: Dag, names: Sequence[str]) -> str:
    """Name the first edge, or else the first collider, in which two classes differ."""
    if edge := min(set(found.edges) ^ set(truth.edges), default=None):
        part, has = f"an edge between {names[edge[0]]} and {names[edge[1]]}", edge in found.edges
    elif triples := [t for t in v_configurations(truth.edges) if found.is_collider(t) != truth.is_collider(t)]:
        part, has = "the collider {} → {} ← {}".format(*(names[v] for v in triples[0])), found.is_collider(triples[0])
    else:
        return ""
    return f"it has {part}, which the graph lacks" if has else f"it lacks {part}, which the graph has"


def outcome_text(returned: Graph | None, fault: str | None) -> str:
    if returned is None:
        return printable(f"The algorithm gave no graph: {fault}.")
    shown = f"The algorithm returned {returned}"
    return printable(f"{shown}: {fault}." if fault else f"{shown}.")


def trace_lines(trace: Sequence[NamedFact] | None, returned: Graph | None, fault: str | None) -> list[str]:
    if trace is None:
        return []
    asked = f"It asked {counted(len(trace), 'question')}, and heard in turn:" if trace else "It asked nothing."
    facts = columns([fact_text(fact) for fact in trace[:MOST_ASKED]])
    return [*wrapped(outcome_text(returned, fault)), asked, *facts, *left_out(trace, MOST_ASKED)]


def unused_warnings(own: Mapping[str, Definition], claims: Sequence[Definition]) -> tuple[str, ...]:
    """A verdict that came with an algorithm would be read as one about it."""
    given = "recovers" in own and algorithms_in(own["recovers"].body)
    if not given or any(algorithms_in(claim.body) for claim in claims):
        return ()
    return (
        f"The algorithm was never run, since the claim has no `recovers(G)`. Add it, or drop {option('algorithm')}.",
    )
