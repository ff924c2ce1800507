"""The loops over conditioning sets, for any test. They run as they stand, or compiled, so both paths ask the same.

Each walk takes a test, rows of scratch space, a row of `control`, and the range of tasks to do. It reaches the test
through `focus`, `push`, `score` and `decide`, which compile to a kernel's own methods where it has them. Progress is
counted in tasks, or in sets where a walk is told the `work` of each task. `later[v, x]` says that v is in a later tier
than x, and is empty where there are no tiers.
"""

import math
from typing import Any

from cilogic.numeric.kernels import DONE, STOP, hot, method

WITHOUT, WITHIN, OPENED = 0, 1, 2
TIE = 1e-9
"""Scores this close differ by rounding, so the first set stands on either path."""
Array = Any


@method
def focus(self: Any, variables: Array) -> None:
    """Promise that until the next call, every statement will be about these variables alone. The set becomes empty."""


@method
def push(self: Any, depth: int, variable: int) -> None:
    """Make `variable` member number `depth` of a test's conditioning set, which drops the later members."""
    self.push(depth, variable)


@method
def score(self: Any, x: int, y: int, depth: int, low: float, high: float) -> float:
    """Test x and y given the first `depth` members. Return the z of the p-value, or NaN if it is untestable.

    To save a logarithm, a test may return 0 for a z that is surely below `low`, and infinity for one above `high`.
    """
    return float(self.score(x, y, depth, low, high))


@method
def decide(
    self: Any, depth: int, unchanged: int, outside: Any, threshold: float, complements: Any, verdicts: Any
) -> None:
    """Write the verdict on each pair of `outside` given the first `depth` members, of which some are `unchanged`."""
    place = 0
    for a in range(len(outside)):
        for b in range(a + 1, len(outside)):
            z = score(self, outside[a], outside[b], depth, threshold, threshold)
            verdicts[place] = -1 if math.isnan(z) else z < threshold
            place += 1


def score_each(test: Any, scratch: Array, control: Array, first: int, last: int, rows: Array, scores: Array) -> None:
    """Score statements, each a row (x, y, size, members…). A set keeps the work done for the start of the last one."""
    held, size = scratch[0], 0
    for task in range(first, last):
        if control[STOP]:
            return
        row, shared = rows[task], 0
        while shared < min(size, row[2]) and held[shared] == row[3 + shared]:
            shared += 1
        size = row[2]
        for depth in range(shared, size):
            held[depth] = row[3 + depth]
            push(test, depth, held[depth])
        scores[task] = score(test, row[0], row[1], size, 0.0, math.inf)
        control[DONE] += 1


def against_earlier(
    test: Any,
    scratch: Array,
    control: Array,
    first: int,
    last: int,
    order: Array,
    arrows: Array,
    threshold: float,
    scores: Array,
) -> None:
    """Score each variable against each earlier one given its parents. A score below `threshold` may be given as 0."""
    parents = scratch[0]
    for place in range(first, last):
        v = order[place]
        size = _gather(arrows[v], v, v, parents)
        for depth in range(size):
            push(test, depth, parents[depth])
        for u in order[:place]:
            if not arrows[v, u] and not control[STOP]:
                scores[v, u] = score(test, v, u, size, threshold, math.inf)
        control[DONE] += 1


def separate(
    test: Any,
    scratch: Array,
    control: Array,
    first: int,
    last: int,
    alive: Array,
    pools: Array,
    later: Array,
    work: Array,
    size: int,
    upper: bool,
    threshold: float,
    separated: Array,
    unanswered: Array,
    answered: Array,
) -> None:
    """For each x, try each set from its pool against all its partners at once. They must be in that pool too."""
    pool, partners, places, given = scratch[0], scratch[1], scratch[2], scratch[3]
    for x in range(first, last):
        left, goal, any_answer = 0, control[DONE] + work[x], False
        for y in range(x) if upper else range(x + 1, len(alive)):
            if alive[x, y] and not separated[x, y]:
                partners[left] = y
                left += 1
        count = _gather(pools[x], x, x, pool) if left and size else 0
        if size:
            pool[count] = x
            focus(test, pool[: count + 1])
        for depth in range(size):
            places[depth] = depth
        changed = 0 if count >= size else -1
        while left and changed >= 0 and not control[STOP]:
            for depth in range(changed, size):
                given[depth] = pool[places[depth]]
                push(test, depth, given[depth])
            kept = 0
            for partner in range(left):
                y = partners[partner]
                z = math.inf
                tried = _contains(given, size, y) or (upper and _inside(given, size, pools[y]))
                if not tried and not _too_late(given, size, later, x, y):
                    z = score(test, x, y, size, threshold, threshold)
                    any_answer |= not math.isnan(z)
                if z < threshold:
                    separated[x, y] = separated[y, x] = True
                    continue
                if math.isnan(z):
                    unanswered[x, y] = unanswered[y, x] = True
                partners[kept] = y
                kept += 1
            left = kept
            changed = _next_combination(places, size, count)
            control[DONE] += 1
        control[DONE] = goal
        answered[x] |= any_answer


def witnesses(
    test: Any,
    scratch: Array,
    control: Array,
    first: int,
    last: int,
    triples: Array,
    pools: Array,
    later: Array,
    work: Array,
    most: int,
    threshold: float,
    scores: Array,
    sets: Array,
    gaps: Array,
) -> None:
    """For each triple, walk the subsets of both pools depth first, so that each set costs one `push`."""
    pool, places, given = scratch[0], scratch[1], scratch[2]
    for task in range(first, last):
        i, k, j, goal = triples[task, 0], triples[task, 1], triples[task, 2], control[DONE] + work[task]
        for end, other in ((i, j), (j, i)):
            count = _gather(pools[end], other, k, pool)
            pool[count], pool[count + 1], pool[count + 2] = k, i, j
            focus(test, pool[: count + 3])
            size = -1 if end == j and _inside(pool, count, pools[i]) else 0
            while size >= 0 and not control[STOP]:
                if (end == i or not _inside(given, size, pools[i])) and not _too_late(given, size, later, i, j):
                    # A score matters only if it is the least so far, or could be half of a stronger opening.
                    opening = threshold - _strength(scores[task], threshold)
                    before = score(test, i, j, size, 0.0, max(scores[task, WITHOUT], opening))
                    push(test, size, k)
                    after = score(test, i, j, size + 1, 0.0, math.inf if before < opening else scores[task, WITHIN])
                    _record(before, after, threshold, given, size, scores[task], sets[task], gaps[task])
                size = _next_subset(places, size, count, most)
                if size > 0:
                    given[size - 1] = pool[places[size - 1]]
                    push(test, size - 1, given[size - 1])
                control[DONE] += 1
        control[DONE] = goal


def decide_all(
    test: Any,
    scratch: Array,
    control: Array,
    first: int,
    last: int,
    fixed: int,
    threshold: float,
    complements: Array,
    starts: Array,
    verdicts: Array,
) -> None:
    """Decide every statement: 1 independent, 0 dependent, −1 untestable. A task is a subset of the `fixed` first variables.

    The set with bit mask m has its verdicts from `starts[m]` on, pair by pair. Each set costs one `push`.
    """
    outside, places, masks, size = scratch[0], scratch[1], scratch[2], len(test.present)
    for task in range(first, last):
        base = 0
        for v in range(fixed):
            if task >> v & 1:
                push(test, base, v)
                base += 1
        masks[0], extra = task, 0
        while extra >= 0 and not control[STOP]:
            count, depth = 0, base + extra
            for v in range(size):
                outside[count] = v
                count += ~masks[extra] >> v & 1
            unchanged = depth - 1 if extra else 0
            decide(
                test, depth, unchanged, outside[:count], threshold, complements[task], verdicts[starts[masks[extra]] :]
            )
            extra = _next_subset(places, extra, size - fixed, size - 2 - base)
            if extra > 0:
                masks[extra] = masks[extra - 1] | 1 << fixed + places[extra - 1]
                push(test, base + extra - 1, fixed + places[extra - 1])
        control[DONE] += 1


@hot
def _strength(scores: Array, threshold: float) -> float:
    """Return the weaker margin of the best opening so far, or 0."""
    return float(max(0.0, min(threshold - scores[2], scores[3] - threshold)))


@hot
def _record(
    before: float, after: float, threshold: float, given: Array, size: int, scores: Array, sets: Array, gaps: Array
) -> None:
    """Fold one set's scores, without k and with it, into a triple's witnesses."""
    for side, z in ((WITHOUT, before), (WITHIN, after)):
        if math.isnan(z):
            gaps[side] = True
        elif z + TIE < scores[side]:
            scores[side] = z
            _store(given, size, sets[side])
    if before < threshold <= after and min(threshold - before, after - threshold) > _strength(scores, threshold) + TIE:
        scores[2], scores[3] = before, after
        _store(given, size, sets[OPENED])


@hot
def _store(given: Array, size: int, row: Array) -> None:
    row[0] = size
    for depth in range(size):
        row[1 + depth] = given[depth]


@hot
def _gather(marks: Array, a: int, b: int, members: Array) -> int:
    """List the marked variables other than a and b, and return how many there are."""
    count = 0
    for v in range(len(marks)):
        if marks[v] and v != a and v != b:
            members[count] = v
            count += 1
    return count


@hot
def _contains(members: Array, size: int, variable: int) -> bool:
    found = False
    for depth in range(size):
        found |= members[depth] == variable
    return found


@hot
def _inside(members: Array, size: int, marks: Array) -> bool:
    inside = True
    for depth in range(size):
        inside &= marks[members[depth]]
    return inside


@hot
def _too_late(members: Array, size: int, later: Array, x: int, y: int) -> bool:
    found = False
    if len(later):
        for depth in range(size):
            found |= later[members[depth], x] and later[members[depth], y]
    return found


@hot
def _next_combination(places: Array, size: int, count: int) -> int:
    """Step to the next `size` of `count` places. Return the first member that changed, or −1 at the end."""
    changed = size - 1
    while changed >= 0 and places[changed] == count - size + changed:
        changed -= 1
    if changed >= 0:
        places[changed] += 1
        for depth in range(changed + 1, size):
            places[depth] = places[depth - 1] + 1
    return changed


@hot
def _next_subset(places: Array, size: int, count: int, most: int) -> int:
    """Step to the next subset, depth first. Only its last member is new. Return its size, or −1 at the end."""
    following = places[size - 1] + 1 if size else 0
    if size < most and following < count:
        places[size] = following
        return size + 1
    while size and places[size - 1] == count - 1:
        size -= 1
    if not size:
        return -1
    places[size - 1] += 1
    return size
