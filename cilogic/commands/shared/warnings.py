"""What the user should know about how an outcome came about."""

from collections.abc import Iterator, Sequence

from cilogic.core.clock import Clock
from cilogic.core.names import counted
from cilogic.discovery.explanation import overruled, unneeded_alone
from cilogic.discovery.outcome import Outcome
from cilogic.discovery.sparsest.paths import unshown_facts
from cilogic.graphs.marked import Edge
from cilogic.report.records import NamedFact, named_edges
from cilogic.report.wording import edge_texts, fact_text
from cilogic.sources.data import DataSource
from cilogic.sources.expert import without_expert
from cilogic.sources.graph import NoExtension

MOST_EDGES = 6
UNUSED_RULES = "Rules about the graph and `max conditioning` play no part here, since this is about the facts."


def outcome_warnings(outcome: Outcome, clock: Clock) -> list[str]:
    warnings = outcome.source.warnings()
    if not outcome.source.exact and (edges := outcome.skeleton.untestable):
        warnings.append(
            f"Some statements were untestable, and removed no edge. That concerns {counted(len(edges), 'edge')} "
            f"of the skeleton: {_shown(edges, outcome)}."
        )
    return [*warnings, *outcome.method.knowledge.notes, *_of_knowledge(outcome, clock), *_of_search(outcome)]


def why_none_fits(outcome: Outcome) -> list[str]:
    """For the commands that do not show a conflict themselves."""
    conflict = outcome.orientation.conflict
    if outcome.orientation.dags or outcome.mags or outcome.interruption or isinstance(outcome.source, NoExtension):
        return []
    repair = "; --repair takes the optimal repairs instead" if conflict and conflict.labels else ""
    return [f"No {'MAG' if outcome.method.latent else 'DAG'} fits. `learn` shows the conflict{repair}."]


def _of_knowledge(outcome: Outcome, clock: Clock) -> Iterator[str]:
    separated, kept, removed = overruled(outcome, clock)
    subject = "the facts" if outcome.source.exact else "the data"
    for edge, fact in separated.items():
        quote, evidence = outcome.method.knowledge.required_edges[edge], NamedFact.of(fact, outcome.source.names)
        pair = _shown([edge], outcome)
        yield f"{pair} stays as required ({quote}), though {subject} separate the pair: {fact_text(evidence)}."
    if kept:
        yield f"Kept as required, though {subject} give no such edge: {_shown(kept, outcome)}."
    if removed:
        yield f"Removed as forbidden, though {subject} do not separate the pair: {_shown(removed, outcome)}."


def _of_search(outcome: Outcome) -> Iterator[str]:
    source, method, dag, search = outcome.source, outcome.method, outcome.final_dag, outcome.search
    if search and dag and not source.exact and (claims := unshown_facts(dag, method.knowledge)):
        unshown = "; ".join(fact_text(NamedFact.of(source.fact(claim), source.names)) for claim in claims[:MOST_EDGES])
        yield f"The search found no graph that obeys the rules and also shows what is stated: {unshown}."
    data = without_expert(source)
    if search and isinstance(data, DataSource) and (data.test.table.incomplete & ~data.test.aside).any():
        yield "The score fills in the missing cells from the rest of their rows, as if they were missing at random."
    if search and dag and (edges := unneeded_alone(dag, source, method.knowledge)):
        yield (
            f"Joined, though the pair alone tests independent: {_shown(edges, outcome)}. Paths that cancel would do "
            "that, and so would a hidden common cause, which makes some of the arrows there false. --latent allows for one."
        )
    if search and source.exact and not search.optimal:
        yield "Statements with no answer were taken as dependencies. If some are not, a sparser graph may fit."
    if search and source.exact and method.knowledge.bounds:
        yield "`max conditioning` plays no part here, since the sparsest graph must obey every statement."
    if method.refine and not search and not outcome.interruption:
        yield (
            "--refine found no DAG that obeys the knowledge, so the result is that of the paper's rule."
            if dag
            else "--refine did not run, since there is no DAG to start from."
        )


def _shown(edges: Sequence[Edge], outcome: Outcome) -> str:
    rest = f" and {len(edges) - MOST_EDGES:,} more" if len(edges) > MOST_EDGES else ""
    return ", ".join(edge_texts([], named_edges(edges[:MOST_EDGES], outcome.source.names))) + rest
