"""The first lines of `learn`: the answer in plain words, and then every reason to doubt it."""

from collections import Counter
from collections.abc import Iterator

from cilogic.commands.learn.chances import extent, summary
from cilogic.commands.learn.result import LearnRecord
from cilogic.commands.shared.fit import UNMET, misfit_lines
from cilogic.core.names import counted
from cilogic.data.citests.curves import pair_listing
from cilogic.data.scores.registry import SCORES
from cilogic.discovery.algorithm import Algorithm, Ground
from cilogic.discovery.registry import algorithm_of
from cilogic.graphs.graph import NamedEdge, edge_texts
from cilogic.report.records import LabelledTriple
from cilogic.report.wording import triple_text

STRONG = 1e-4
"""A collider is strong if its middle makes the ends dependent with a p-value below this."""
UNWEIGHED = "No other class scores as well. That does not say which of its arrows to trust."


def headline(result: LearnRecord) -> str:
    """Return the answer in a sentence or two."""
    start = "" if result.complete or result.status == "unknown" else "Cut short. "
    if result.fit is None or not result.has_graph:
        return start + status_text(result)
    if result.firm is not None:
        return start + summary(result)
    size = extent(result)
    if result.graph:
        edges = len(result.graph.directed + result.graph.undirected)
        detail = f"{len(result.graph.directed):,} with a direction"
    else:
        edges, kinds = len(result.skeleton), Counter(edge.marks for edge in result.pag or ())
        detail = (
            f"{kinds['tail', 'arrow']:,} from a cause to its effect and {kinds['arrow', 'arrow']:,} from a hidden cause"
        )
    graph = f"{counted(edges, 'edge')} on {size}"
    found = f"{start}Found {graph}" + (f", {detail}" if edges else "")
    if result.search:
        return f"{found}." if result.latent else f"{found}, assuming no hidden common cause."
    if result.fit.rejected:
        return f"{start}The data reject the graph that was found, with {graph}: some of it is wrong."
    if result.fit.rejected is None:
        return f"{found}. No test of the whole graph could be made."
    return f"{found}. {'Linear tests' if result.curved else 'The data'} do not reject this graph."


def cautions(result: LearnRecord) -> Iterator[str]:
    yield from (UNMET[assumption] for assumption in result.unmet)
    if result.fit is None or not result.has_graph or result.firm is not None:
        return
    if result.search:
        yield UNWEIGHED if result.status == "unique" else status_text(result)
        yield from misfit_lines(result.fit)
        return
    if result.curved:
        yield f"The tests miss a dependence that is not linear, between {pair_listing(result.curved)}. Use --test kernel."
    if result.fit.rejected:
        yield from _why_rejected(result)
    if result.status != "unique":
        yield status_text(result)


def _why_rejected(result: LearnRecord) -> Iterator[str]:
    clash = _strong_clash(result)
    if clash:
        edge, first, second = *edge_texts([], [clash[0]]), *map(triple_text, clash[1:])
        yield f"Two strong colliders clash on {edge}, as a hidden common cause would make them: {first} and {second}."
        instead = "" if _is_unscored(result) else ", and then --algorithm sp usually fits better"
        yield f"Add --latent to allow one. Wrong tests can clash too{instead}."
    elif _is_unscored(result):
        yield "The cause may be a wrong test along the way (try another --alpha), or a hidden variable (try --latent)."
    else:
        yield algorithm_used(result).wording.if_rejected


def algorithm_used(result: LearnRecord) -> Algorithm:
    return algorithm_of(result.algorithm, result.latent)


def ground_of(result: LearnRecord) -> Ground:
    if result.fit is None:
        return "facts"
    return "score" if result.search and result.search.score is not None else "tests"


def _is_unscored(result: LearnRecord) -> bool:
    return result.source.test not in SCORES


def _strong_clash(result: LearnRecord) -> tuple[NamedEdge, LabelledTriple, LabelledTriple] | None:
    """Return an edge that two strong colliders direct both ways, with the weightiest such pair."""
    demands: dict[NamedEdge, LabelledTriple] = {}
    for triple in sorted(result.triples, key=lambda triple: -triple.weight):
        strong = any(fact.independent is False and (fact.p or 0) < STRONG for fact in triple.evidence)
        if triple.label != "collider" or not strong:
            continue
        i, k, j = triple.nodes
        for end in (i, j):
            if (k, end) in demands:
                return (min(end, k), max(end, k)), demands[k, end], triple
            demands.setdefault((end, k), triple)
    return None


def status_text(result: LearnRecord) -> str:
    status, repair = result.status, result.repair
    if result.edges is not None:
        certain, possible = len(result.edges.certain), len(result.edges.possible)
        classes = (
            "Unique: the possible DAGs form one class"
            if status == "unique"
            else "Ambiguous: the possible DAGs form several classes"
        )
        return f"{classes}, with {counted(certain, 'certain edge')} and {possible} more possible."
    if repair and result.triples:
        findings = counted(sum(triple.label != "unassigned" for triple in result.triples), "finding")
        which = "the optimal repair" if repair.optimal else "the best repair found, not proven optimal,"
        return f"Conflict: no DAG obeys the {findings} on directions, so {which} drops {len(repair.dropped):,}."
    size = f"{counted(len(result.skeleton), 'edge')} on {extent(result)}"
    answer = algorithm_used(result).answer(status, ground_of(result), size, "MAG" if result.latent else "DAG")
    return answer.replace("Markov equivalence class", "interventional class") if result.source.experiments else answer
