"""What the cases say together: the sets that serve them all, each possible effect, and the edges that tell those apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal, NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Given, mask_of, members_of
from cilogic.effects.identify.cases import Case, Cases
from cilogic.effects.identify.criterion import Path
from cilogic.effects.identify.minimal import minimal_sets
from cilogic.graphs.marked import Edge, MarkedGraph
from cilogic.graphs.walks import DESCENDANTS, POSSIBLE_ANCESTORS, POSSIBLE_DESCENDANTS, UP, reach

Kind = Literal["adjust", "zero", "open"]
Status = Literal["identified", "zero", "ambiguous", "unidentified", "conflict", "unknown"]
STATUS_OF: dict[Kind, Status] = {"adjust": "identified", "zero": "zero", "open": "unidentified"}


class Possibility(NamedTuple):
    """The cases that have one effect."""

    kind: Kind
    cases: list[Case]
    sets: Sequence[Given] = ()
    """A few sets that serve them all, the most precise first."""

    @property
    def path(self) -> Path:
        return min((case.open_path for case in self.cases), key=len) if self.kind == "open" else ()

    def shared(self, edges: Sequence[Edge]) -> MarkedGraph:
        """Return those of the edges that have the same marks in all the cases, and a head."""
        graphs = [case.marks for case in self.cases]
        ends = {end for a, b in edges for end in ((a, b), (b, a))}
        heads = ends.intersection(*(graph.heads for graph in graphs))
        maybe = {end for end in ends for graph in graphs if end in graph.heads or end in graph.circles}
        return MarkedGraph.of((), heads, {(b, a) for a, b in heads if (b, a) in maybe - heads})


@dataclass(frozen=True)
class Answer:
    """Unless it is `exhaustive`, no set is said to serve, since a graph that was left out may refuse it."""

    identified: bool | None = None
    exhaustive: bool = False
    possibilities: Sequence[Possibility] = ()
    optimal: Given | None = None
    settling: Sequence[Edge] = ()
    minimal: Iterator[Given] | None = None
    """A stream of the minimal sets that serve every graph. None where they cannot be listed."""
    conflict: bool = False
    """Whether no graph fits."""

    @property
    def status(self) -> Status:
        kinds = [found.kind for found in self.possibilities]
        if self.conflict:
            return "conflict"
        if not self.exhaustive:
            return "ambiguous" if len(kinds) > 1 and self.identified is False else "unknown"
        if len(kinds) == 1:
            return STATUS_OF[kinds[0]]
        return "identified" if self.identified else "ambiguous"


def answer_of(found: Cases, most: int, clock: Clock) -> Answer:
    """Return what up to `most` cases say."""
    cases = list[Case]()
    if found.common and not found.whole:
        cases.append(next(found.listed))
        if sure := _from_common_arrows(found.common, cases[0]):
            return sure
    for case in islice(found.listed, most + 1 - len(cases)):
        clock.tick("going through the graphs", len(cases))
        cases.append(case)
    exhaustive, cases = found.whole and len(cases) <= most, cases[:most]
    sets = _serving(cases, clock)
    first = next(sets, None)
    possibilities = _grouped(cases, first, clock)
    answer = Answer(None, exhaustive, possibilities, settling=_settling(possibilities, clock))
    if first is None:
        return replace(answer, identified=False, minimal=iter(()))
    if not exhaustive:
        return answer
    return replace(answer, identified=True, optimal=_optimal(cases), minimal=chain([first], sets))


def _from_common_arrows(common: MarkedGraph, case: Case) -> Answer | None:
    """Answer for classes too many to list, if the arrows that they share fix the cause's parents or the optimal set."""
    x, y, *_ = case.criterion.question
    loose = {v for edge in common.undirected for v in edge}
    parents = tuple(sorted(common.neighbours.get((x, UP), ())))
    by_parents = [] if x in loose or y in parents else [parents]
    below = reach(common, x, POSSIBLE_DESCENDANTS)
    if y not in below:
        return Answer(True if by_parents else None, True, [Possibility("zero", [case])])
    causal = (below & reach(common, y, POSSIBLE_ANCESTORS, [x])) - {x}
    optimal = case.criterion.optimal if loose.isdisjoint(causal) else None
    sets = by_parents if optimal is None else [optimal, *by_parents]
    is_sure = sets and y in reach(common, x, DESCENDANTS)
    return Answer(True, True, [Possibility("adjust", [case], sets)], optimal) if is_sure else None


def _serving(cases: Sequence[Case], clock: Clock) -> Iterator[Given]:
    hopeless = any(case.unseen for case in cases)
    return iter(()) if hopeless else minimal_sets([case.criterion for case in cases], clock)


def _optimal(cases: Sequence[Case]) -> Given | None:
    found = {case.criterion.optimal for case in cases}
    return found.pop() if len(found) == 1 else None


def _grouped(cases: Sequence[Case], serving: Given | None, clock: Clock) -> list[Possibility]:
    zero = [case for case in cases if not case.criterion.causal]
    blocked = [case for case in clock.watched(cases) if case.criterion.causal and not case.open_path]
    unblocked = [case for case in cases if case.criterion.causal and case.open_path]
    groups: list[Possibility] = []
    if serving is None:
        for case in clock.watched(blocked):
            _place(case, groups, clock)
    elif blocked:
        groups.append(Possibility("adjust", blocked, _best_first(_optimal(blocked), serving)))
    groups.sort(key=lambda group: (len(group.sets[0]), group.sets[0]))
    return groups + [group for group in (Possibility("zero", zero), Possibility("open", unblocked)) if group.cases]


def _best_first(optimal: Given | None, minimal: Given) -> list[Given]:
    return [minimal] if optimal is None or optimal == minimal else [optimal, minimal]


def _place(case: Case, groups: list[Possibility], clock: Clock) -> None:
    """Cases that one set serves have one effect."""
    own = _best_first(case.criterion.optimal, next(_serving([case], clock)))
    for place, group in enumerate(groups):
        if case.cell is None or any(other.cell != case.cell for other in group.cases) or own[0] == group.sets[0]:
            kept = [adjust for adjust in group.sets if case.criterion.accepts(adjust)]
            kept = kept or [adjust for adjust in own if all(other.criterion.accepts(adjust) for other in group.cases)]
            if kept:
                groups[place] = Possibility("adjust", [*group.cases, case], kept)
                return
    groups.append(Possibility("adjust", [case], own))


def _settling(groups: Sequence[Possibility], clock: Clock) -> list[Edge]:
    """Return few edges whose marks tell which possibility holds. Sets of cases are bit masks."""
    if len(groups) < 2:
        return []
    cases = [case for group in groups for case in group.cases]
    graphs, question = [case.marks for case in cases], cases[0].criterion.question
    # For each case, those of other possibilities that the chosen edges do not yet tell from it.
    rivals = list[int]()
    for group in groups:
        own = mask_of(range(len(rivals), len(rivals) + len(group.cases)))
        rivals += [mask_of(range(len(cases))) & ~own] * len(group.cases)
    varying = {end for graph in graphs for end in (graph.heads ^ graphs[0].heads) | (graph.circles ^ graphs[0].circles)}
    ends = sorted(varying, key=lambda end: (question.cause not in end, end))
    sides = {end: _sides(graphs, end) for end in clock.watched(ends)}
    chosen = list[Edge]()
    while any(rivals) and sides:
        clock.check()
        gains = {end: sum((rivals[i] & no).bit_count() for i in members_of(yes)) for end, (yes, no) in sides.items()}
        best = max(gains, key=gains.__getitem__)
        if not gains[best]:
            # Only several marks together tell these cases apart, as a collider is told from a chain.
            chosen += (end for end, (yes, _) in sides.items() if any(rivals[i] & ~yes for i in members_of(yes)))
            break
        yes, no = sides.pop(best)
        rivals = [mask & ~(no if yes >> i & 1 else yes if no >> i & 1 else 0) for i, mask in enumerate(rivals)]
        chosen.append(best)
    return list(dict.fromkeys((min(end), max(end)) for end in chosen))


def _sides(graphs: Sequence[MarkedGraph], end: Edge) -> tuple[int, int]:
    """Return the graphs that surely have a head at the end, and those that surely have none."""
    yes = mask_of(i for i, graph in enumerate(graphs) if end in graph.heads)
    undirected = (min(end), max(end))
    maybe = mask_of(i for i, graph in enumerate(graphs) if end in graph.circles or undirected in graph.undirected)
    return yes, mask_of(range(len(graphs))) & ~yes & ~maybe
