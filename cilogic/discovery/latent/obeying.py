"""What an expert's knowledge asks of the MAGs in a search on data."""

from dataclasses import replace

from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, Edge
from cilogic.graphs.walks import DESCENDANTS, is_separated, walk
from cilogic.sources.knowledge import Knowledge, breaches


class Rules:
    """The knowledge, and those of the expert's facts that the first graph shows. No later graph may lose one."""

    def __init__(self, knowledge: Knowledge, first: Dag) -> None:
        self.knowledge, answers = knowledge, knowledge.answers
        self.shown = {claim: answer for claim, answer in answers.items() if is_separated(first, *claim) == answer}
        stated = {(x, y) for (x, y, _), independent in answers.items() if independent}
        self.apart = (stated | knowledge.forbidden_edges) - knowledge.required_edges.keys()
        """The pairs that may have no edge of any kind."""
        self.bind = knowledge.constrains_graph or bool(answers)

    def allow(self, mag: Mag) -> bool:
        return (
            self.apart.isdisjoint(mag.edges)
            and not breaches(mag, self.knowledge)
            and all(is_separated(mag, *claim) == answer for claim, answer in self.shown.items())
        )


def without_barred_paths(dag: Dag, knowledge: Knowledge, clock: Clock) -> Dag:
    """Cut each directed path that runs against tiers, as far as the other rules allow.

    A DAG may have such a path through variables that are in no tier, but a MAG may not.
    """
    others = replace(knowledge, tiers=())
    while knowledge.tiers and (path := _barred_path(dag, knowledge)):
        clock.check()
        cuts = (Dag(dag.size, dag.arrows - {arrow}) for arrow in path)
        cut = next((cut for cut in cuts if not breaches(cut, others)), None)
        if cut is None:
            break
        dag = cut
    return dag


def _barred_path(dag: Dag, knowledge: Knowledge) -> list[Edge]:
    for b, above in enumerate(dag.ancestors):
        for a in members_of(above & ~(1 << b)):
            if any(tiers.forbids(a, b) for tiers in knowledge.tiers):
                return walk(dag, a, b, DESCENDANTS)
    return []
