"""The single changes to a rejected graph that mend most."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cilogic.core.facts import Statement
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, adjacency, undirected
from cilogic.graphs.walks import DESCENDANTS, is_separated, reach
from cilogic.validation.trials import ROW_COST, Tester, Trial

MOST_SUGGESTED = 5
"""More alternatives than this are no help in choosing."""
MOST_LEADS = 40
"""Only the largest failures prompt changes: one wrong edge makes many, and shows most in those."""
FEWEST_TRIED = 3
"""However slow a trial is, the worst failure gets as many changes as there are edges to add to a pair."""
WORK = 2e9
"""About how many nanoseconds the search may take, unless the first trial took more than half of that."""


class Link(NamedTuple):
    """The arrow a → b, or a hidden common cause of the two."""

    a: int
    b: int
    hidden: bool = False


class Change(NamedTuple):
    new: Link
    old: Link | None = None


class Mend(NamedTuple):
    change: Change
    mends: int
    """The fall in the number of failures. One whose pair only becomes untestable is not mended."""
    share: float
    """The share of the misfit that goes, on the same terms."""
    remaining: int
    lost: int
    """How many fewer statements the changed graph implies."""


def tried_changes(graph: MarkedGraph, trial: Trial, failed: Sequence[Statement], tester: Tester) -> Iterator[Mend]:
    """Change the graph so that it no longer implies one of the worst failures, and test the changed graph in full."""
    done = set[Change]()
    limit = tester.work + max(WORK, 2 * tester.work)
    for change, claim in tester.clock.watched(_candidates(graph, failed[:MOST_LEADS], trial.implied.size)):
        if len(done) >= FEWEST_TRIED and tester.work > limit:
            return
        if change in done or _is_against_time(change.new, tester.past):
            continue
        tester.work += ROW_COST * graph.size / 4
        changed = _changed(graph, change)
        if changed is None or is_separated(changed, claim.x, claim.y, {*claim.given, *tester.selected}):
            continue
        done.add(change)
        with tester.clock.step("trying changes", len(done), 0):
            after = tester.trial(changed, trial)
        yield _mend(change, trial, after)


def _is_against_time(link: Link, past: Collection[int]) -> bool:
    """Whether it points into the past, or lies within it."""
    return link.b in past and (link.a in past or not link.hidden)


def _mend(change: Change, before: Trial, after: Trial) -> Mend:
    size = before.implied.size
    v, u = np.divmod(after.unanswered, size)
    stuck = np.isin(before.failures, np.concatenate([v * size + u, u * size + v]))
    mends = len(before.failures) - len(after.failures) - int(stuck.sum())
    share = 1 - (after.weights.sum() + before.weights[stuck].sum()) / before.weights.sum()
    return Mend(change, mends, float(share), len(after.failures), before.implied.count - after.implied.count)


def best(tried: Sequence[Mend]) -> list[Mend]:
    """Return the changes that mend all, by fewest edges, or else those that mend most for each new edge.

    A hidden cause can make several pairs inseparable, and each counts as an edge. It must beat the arrows on its
    pair, and any arrow that mends all.
    """
    plain = [mend for mend in tried if not mend.change.new.hidden]

    def merit(mend: Mend) -> tuple[float, int]:
        return -1 if mend.share == 1 else -mend.share / max(1, mend.lost), mend.lost

    def is_needless(mend: Mend) -> bool:
        new = mend.change.new
        arrows = Link(new.a, new.b), Link(new.b, new.a)
        rivals = (other for other in plain if other.share == 1 or other.change.new in arrows)
        return new.hidden and any(merit(other) <= merit(mend) for other in rivals)

    useful = [mend for mend in tried if mend.mends > 0 and mend.share > 0 and not is_needless(mend)]
    whole = [mend for mend in useful if mend.share == 1]
    return sorted(whole or useful, key=lambda mend: (*merit(mend), mend.change.new.hidden))[:MOST_SUGGESTED]


def _candidates(graph: MarkedGraph, failed: Sequence[Statement], observed: int) -> list[tuple[Change, Statement]]:
    """Return each change with the failure that prompts it, the most promising first, in case not all can be tried."""
    around, found = adjacency(graph.edges), []
    for rank, claim in enumerate(failed, 1):
        a, b = sorted((claim.x, claim.y), key=graph.dag.position.__getitem__)
        added = Link(a, b), Link(b, a), Link(claim.x, claim.y, hidden=True)
        found += [(rank * delay, Change(link), claim) for link, delay in zip(added, (1, 2, 3), strict=True)]
        for end, far in ((a, b), (b, a)):
            for v in sorted(v for v in around[end] if v < observed):
                delay = 2 if v in around[far] else 6
                found += [(rank * delay, change, claim) for change in _replacements(graph, *undirected(end, v))]
    return [(change, claim) for _, change, claim in sorted(found, key=lambda entry: entry[0])]


def _replacements(graph: MarkedGraph, a: int, b: int) -> Iterator[Change]:
    present = {
        Link(a, b): graph.parent_masks[b] >> a & 1,
        Link(b, a): graph.parent_masks[a] >> b & 1,
        Link(a, b, hidden=True): graph.siblings[a] >> b & 1,
    }
    return (Change(new, old) for old in present if present[old] for new in present if not present[new])


def _changed(graph: MarkedGraph, change: Change) -> MarkedGraph | None:
    """Return the graph after a change, or None if that would make a cycle."""
    new, old = change
    edges: dict[bool, set[Edge]] = {False: set(graph.directed), True: set(graph.two_headed)}
    if old:
        edges[old.hidden].remove((old.a, old.b))
    may_cycle = not new.hidden and graph.ancestors[new.a] >> new.b & 1
    if may_cycle and (old is None or new.a in reach(Dag(graph.size, edges[False]), new.b, DESCENDANTS)):
        return None
    edges[new.hidden].add((new.a, new.b))
    return MarkedGraph.mixed(graph.size, edges[False], edges[True])
