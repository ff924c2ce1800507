"""The result of `learn` as text."""

from collections import Counter
from collections.abc import Sequence

from cilogic.core.names import counted, listing
from cilogic.report.wording import (
    ALGORITHM_NAMES,
    Document,
    columns,
    edge_texts,
    label_text,
    paragraphs,
    source_text,
    wrapped,
)

MOST_LABELS = 6


def learn_text(result: Document) -> str:
    return paragraphs(
        [headline(result)], _graph(result), _conflict(result), _repair(result), _rivals(result), _basis(result)
    )


def headline(result: Document) -> str:
    """Return the answer in one sentence."""
    status, repair = result["status"], result["repair"]
    size = f"{counted(len(result['skeleton']), 'edge')} on {counted(len(result['variables']), 'variable')}"
    if status == "unknown":
        return f"Cut short, so the status is unknown: at most {size} remain."
    if status == "unique":
        return f"Unique: the DAGs that fit form one Markov equivalence class, with {size}."
    if status == "ambiguous":
        return f"Ambiguous: the DAGs that fit form several Markov equivalence classes, with {size}."
    if repair is None:
        return f"Conflict: no DAG fits the labels of these {size}."
    assigned = sum(triple["label"] != "unassigned" for triple in result["triples"])
    which = "the optimal repair" if repair["optimal"] else "the best repair found, not proven optimal,"
    return f"Conflict: no DAG fits all {counted(assigned, 'label')}, so {which} drops {len(repair['dropped']):,}."


def _graph(result: Document) -> list[str]:
    graph = result["graph"]
    if graph is not None:
        title = "Graph (an arrow is common to all DAGs that fit):"
        if result["repair"]:
            title = "Graph, resting on the repair (an arrow is common to all optimal repairs):"
        edges = edge_texts(graph["directed"], graph["undirected"])
    elif result["dag"] is not None:
        title, edges = "One DAG (the work was cut short before the common arrows):", edge_texts(result["dag"])
    else:
        title = "Edges not yet removed:" if result["status"] == "unknown" else "Skeleton:"
        edges = edge_texts([], result["skeleton"])
    linked = {name for edge in result["skeleton"] for name in edge}
    alone = [name for name in result["variables"] if name not in linked]
    return [title, *columns(edges), *(wrapped(f"No edges: {listing(alone)}", 2) if alone else [])]


def _labels(triples: Sequence[Document], most: int = MOST_LABELS) -> list[str]:
    lines = [line for triple in triples[:most] for line in wrapped(label_text(triple), 2)]
    return lines + ([f"  … and {len(triples) - most:,} more; --json has them all"] if len(triples) > most else [])


def _conflict(result: Document) -> list[str]:
    if result["conflict"] is None:
        return []
    labels = result["conflict"]["labels"]
    verdict = (
        "Both cannot hold." if len(labels) == 2 else "These cannot all hold in one DAG; without any one, the rest can."
    )
    advice = " Add --repair to drop the fewest labels." if result["repair"] is None and result["complete"] else ""
    return ["A minimal conflict:", *_labels(labels, 20), *wrapped(verdict + advice, 2)]


def _repair(result: Document) -> list[str]:
    if result["repair"] is None:
        return []
    heaviest = sorted(result["repair"]["dropped"], key=lambda triple: -triple["weight"])
    return [f"Dropped by the repair (total weight {result['repair']['weight']:g}):", *_labels(heaviest)]


def _rivals(result: Document) -> list[str]:
    if result["rival"] is None:
        return []
    first, second = ({tuple(arrow) for arrow in result[key]} for key in ("dag", "rival"))

    def collides(arrows: set[tuple[str, ...]], nodes: Sequence[str]) -> bool:
        return {(nodes[0], nodes[1]), (nodes[2], nodes[1])} <= arrows

    differing = [t for t in result["triples"] if collides(first, t["nodes"]) != collides(second, t["nodes"])]
    return [
        "Two DAGs that fit and are not equivalent. The first:",
        *columns(edge_texts(result["dag"])),
        "The second:",
        *columns(edge_texts(result["rival"])),
        "They differ at:",
        *_labels(differing),
    ]


def _basis(result: Document) -> list[str]:
    kinds = Counter(triple["label"] for triple in result["triples"])
    lines = wrapped(
        f"{ALGORITHM_NAMES[result['algorithm']]}, on {source_text(result['source'])}; scope {result['scope']}."
    )
    if kinds:
        lines.append(
            f"Labels: {counted(kinds['collider'], 'collider')}, {counted(kinds['noncollider'], 'non-collider')}, "
            f"{kinds['unassigned']:,} unassigned."
        )
    if result["modified_v_stable"] is not None:
        vacuous = (
            ", vacuously, since no DAG fits"
            if (result["status"], result["algorithm"]) == ("conflict", "melons")
            else ""
        )
        lines.append(f"Modified V-stability {'holds' + vacuous if result['modified_v_stable'] else 'fails'}.")
    return lines
