"""The user's own set: whether it is valid in every graph that fits, and if not, why."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from cilogic.core.clock import Clock
from cilogic.core.facts import Given
from cilogic.core.names import listing, written
from cilogic.core.record import Record
from cilogic.effects.identify.cases import Case, Cases
from cilogic.effects.identify.criterion import Criterion, Path, Question
from cilogic.graphs.graph import MarkedEdge
from cilogic.graphs.walks import DESCENDANTS, DOWN, TWO_HEADED, UP, reach, walk

SIGNS = {DOWN: "→", UP: "←", TWO_HEADED: "↔"}


@dataclass(frozen=True)
class OwnSet(Record):
    """The set that the user proposed."""

    adjust: tuple[str, ...]
    """Its members."""
    valid: bool | None
    """Whether it gives the effect in every graph that fits. None if there are too many to examine."""
    reason: str | None = None
    """If it is not valid, the variable or the path at fault."""


def judged(cases: Cases, adjust: Given, names: Sequence[str], most: int, clock: Clock) -> OwnSet:
    """Judge the set in up to `most` cases, which must have been made with it as their `own`."""
    named, examined = tuple(names[v] for v in adjust), 0
    for case in clock.watched(islice(cases.listed, most + 1)):
        examined += 1
        if reason := _unusable(case.criterion.question, adjust, names):
            return OwnSet(named, False, reason)
        if reason := _fault(case, adjust, names):
            return OwnSet(named, False, f"in a graph that fits, {reason}" if cases.is_class else reason)
    return OwnSet(named, True if cases.whole and examined <= most else None)


def _unusable(question: Question, adjust: Given, names: Sequence[str]) -> str | None:
    for v in adjust:
        if v in (question.cause, question.outcome):
            return f"{written(names[v])} is the {'cause' if v == question.cause else 'outcome'} itself"
        if v >= question.observed and v not in question.selected:
            return f"{written(names[v])} is hidden, so it cannot be adjusted for"
    return None


def _fault(case: Case, adjust: Given, names: Sequence[str]) -> str | None:
    criterion = case.criterion
    if barred := criterion.forbidden.intersection(adjust):
        return _why_forbidden(criterion, min(barred & criterion.causal or barred), names)
    if case.unseen:
        unseen = path_text(named_path(case.unseen, names))
        return f"a hidden common cause is not ruled out, so the path {unseen} may be open"
    path = criterion.path_left_by(adjust)
    if not path:
        return None
    shown = path_text(named_path(path, names))
    if opening := _opening(criterion, path, adjust):
        return f"adjusting for {listing([names[v] for v in opening])} opens the path {shown}"
    return f"the path {shown} stays open"


def _why_forbidden(criterion: Criterion, v: int, names: Sequence[str]) -> str:
    graph, (x, y, *_) = criterion.graph, criterion.question
    if v in criterion.causal:
        steps = walk(graph, x, v, DESCENDANTS) + walk(graph, v, y, DESCENDANTS)
        what = "is a mediator, on the causal path"
    else:
        steps = min(filter(None, (walk(graph, u, v, DESCENDANTS) for u in sorted(criterion.causal))), key=len)
        above = steps[0][0]
        what = f"is affected by the {'outcome' if above == y else f'mediator {written(names[above])}'}, along"
    return f"{written(names[v])} {what} {path_text(named_path(tuple((step, DOWN) for step in steps), names))}"


def _opening(criterion: Criterion, path: Path, adjust: Given) -> list[int]:
    """Return the members of the set at or below those colliders of the path that selection leaves closed."""
    opening = set[int]()
    for ((_, v), arriving), (_, leaving) in pairwise(path):
        if arriving[1] == leaving[0] == "arrow":
            below = reach(criterion.back_door, v, DESCENDANTS)
            if below.isdisjoint(criterion.question.selected):
                opening |= below.intersection(adjust)
    return sorted(opening)


def named_path(path: Path, names: Sequence[str]) -> tuple[MarkedEdge, ...]:
    return tuple(MarkedEdge((names[a], names[b]), marks) for (a, b), marks in path)


def path_text(path: Sequence[MarkedEdge]) -> str:
    return written(path[0].pair[0]) + "".join(f" {SIGNS[step.marks]} {written(step.pair[1])}" for step in path)
