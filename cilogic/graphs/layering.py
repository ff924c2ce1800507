"""The rows of a layered drawing, and the order and position of what is in each.

This is the method of Sugiyama, Tagawa and Toda: ranks, barycentre sweeps against crossings, then coordinates.
"""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

Pair = tuple[str, str]
Rows = list[list[int]]
Links = Mapping[int, Sequence[int]]


def iter_components(names: Sequence[str], pairs: Sequence[Pair], together: Sequence[str] = ()) -> Iterator[list[str]]:
    """Yield each connected component, breadth first from its best-connected variable. Those `together` share one."""
    near: dict[str, list[str]] = {name: [] for name in names}
    for a, b in pairs:
        near[a].append(b)
        near[b].append(a)
    for name in together:
        near[name] += together
    seen = set()
    for start in sorted(names, key=lambda name: -len(near[name])):
        if start in seen:
            continue
        seen.add(start)
        found = [start]
        for name in found:
            fresh = [other for other in dict.fromkeys(near[name]) if other not in seen]
            seen.update(fresh)
            found += fresh
        yield found


def ranks(
    names: Sequence[str], arrows: Sequence[Pair], lines: Sequence[Pair], tiers: Sequence[Sequence[str]] = ()
) -> dict[str, int]:
    """Give each variable a row, so that no edge lies within one, and each tier has rows of its own, in order.

    Arrows point down, unless they close a cycle or go against the tiers.

    >>> ranks(["A", "B", "C", "D"], [("A", "B"), ("B", "C"), ("D", "C")], [])
    {'A': 0, 'B': 1, 'C': 2, 'D': 1}
    >>> ranks(["A", "B", "C", "D"], [("A", "B"), ("B", "C"), ("D", "C")], [], [["A", "D"], ["C"]])
    {'A': 0, 'B': 1, 'C': 2, 'D': 0}
    """
    order = _arrow_order(names, arrows)
    level = _levels(order, arrows, lines, tiers)
    order.sort(key=level.__getitem__)
    parents: dict[str, list[str]] = defaultdict(list)
    children: dict[str, list[str]] = defaultdict(list)
    near: dict[str, list[str]] = defaultdict(list)
    for a, b in arrows:
        upper, lower = sorted((a, b), key=order.index)
        parents[lower].append(upper)
        children[upper].append(lower)
    for a, b in [*arrows, *lines]:
        near[a].append(b)
        near[b].append(a)
    rank: dict[str, int] = {}
    span: dict[int, range] = {}
    for at, members in groupby(order, level.__getitem__):
        first = 1 + max(rank.values(), default=-1)
        for name in members:
            rank[name] = max([first, *(rank[other] + 1 for other in near[name] if other in rank)])
        span[at] = range(first, 1 + max(rank.values())) if tiers else range(-len(names), 2 * len(names))
    for name in order[::-1] * 4:
        others, rows = [rank[other] for other in near[name]], span[level[name]]
        low = max([rows[0], *(rank[other] + 1 for other in parents[name])])
        high = min([rows[-1], *(rank[other] - 1 for other in children[name])])
        free = [rank[name], *(row for row in range(low, high + 1) if row not in others)]
        rank[name] = min(free, key=lambda row: sum(abs(row - other) for other in others))
    used = sorted(set(rank.values()))
    return {name: used.index(rank[name]) for name in names}


def with_leans(arrows: Sequence[Pair], leans: Sequence[Pair]) -> list[Pair]:
    """Add to the arrows each lean in turn, unless it would close a cycle, and so might turn an arrow upwards.

    >>> with_leans([("A", "B")], [("B", "C"), ("C", "A")])
    [('A', 'B'), ('B', 'C')]
    """
    kept = list(arrows)
    for a, b in leans:
        below = {b}
        while fresh := {head for tail, head in kept if tail in below} - below:
            below |= fresh
        if a not in below:
            kept.append((a, b))
    return kept


def _levels(
    order: Sequence[str], arrows: Sequence[Pair], lines: Sequence[Pair], tiers: Sequence[Sequence[str]]
) -> dict[str, int]:
    """Give the tiers the odd levels. Any other variable goes between them, where its arrows point down and are short."""
    level = {name: 2 * at + 1 for at, tier in enumerate(tiers) for name in tier}
    loose = [name for name in order if name not in level]
    # The latest level that still lets every path into a tier point down.
    latest = dict.fromkeys(loose, 2 * len(tiers)) | {name: at - 1 for name, at in level.items()}
    for name in loose[::-1]:
        latest[name] = min([latest[name], *(latest[b] for a, b in arrows if a == name)])
    for name in loose:
        earliest = max((level[a] + level[a] % 2 for a, b in arrows if b == name and a in level), default=0)
        near = [level[other] for pair in (*arrows, *lines) if name in pair for other in pair if other in level]
        gaps = range(min(earliest, latest[name]), latest[name] + 1, 2)
        level[name] = min(reversed(gaps), key=lambda gap: sum(abs(gap - other) for other in near))
    return level


def _arrow_order(names: Sequence[str], arrows: Sequence[Pair]) -> list[str]:
    """Put parents first. In a cycle, the variable with the fewest parents left goes next."""
    waiting: dict[str, set[str]] = {name: set() for name in names}
    for a, b in arrows:
        waiting[b].add(a)
    order = []
    while waiting:
        order.append(min(waiting, key=lambda name: len(waiting[name])))
        del waiting[order[-1]]
        for parents in waiting.values():
            parents.discard(order[-1])
    return order


def crossings(rows: Rows, below: Links) -> int:
    """Count the pairs of links that cross between neighbouring rows.

    >>> crossings([[0, 1], [2, 3]], {0: [3], 1: [2]})
    1
    """
    total = 0
    for upper, lower in pairwise(rows):
        place = {slot: at for at, slot in enumerate(lower)}
        ends: list[int] = []
        for slot in upper:
            for end in sorted(place[other] for other in below[slot]):
                total += len(ends) - bisect_right(ends, end)
                insort(ends, end)
    return total


def untangled(rows: Rows, above: Links, below: Links) -> Rows:
    """Reorder each row for few crossings. A larger drawing gets fewer sweeps."""
    rows = [list(row) for row in rows]
    best, fewest = [list(row) for row in rows], crossings(rows, below)
    place = {slot: at for row in rows for at, slot in enumerate(row)}
    for sweep in range(max(4, min(24, 30_000 // len(place)))):
        if not fewest:
            break
        links, course = (below, rows[-2::-1]) if sweep % 2 else (above, rows[1:])
        for row in course:
            centre = {
                slot: sum(place[other] for other in links[slot]) / len(links[slot]) for slot in row if links[slot]
            }
            moved = iter(sorted(centre, key=centre.__getitem__))
            row[:] = [next(moved) if slot in centre else slot for slot in row]
            place.update((slot, at) for at, slot in enumerate(row))
        for row in rows * 3:
            _swap_neighbours(row, place, (above, below), on_ties=sweep % 4 >= 2)
        if (count := crossings(rows, below)) < fewest:
            best, fewest = [list(row) for row in rows], count
    return best


def _swap_neighbours(row: list[int], place: dict[int, int], sides: Sequence[Links], *, on_ties: bool) -> None:
    for at in range(len(row) - 1):
        a, b = row[at], row[at + 1]
        gain = sum((place[p] > place[q]) - (place[p] < place[q]) for links in sides for p in links[a] for q in links[b])
        if gain > 0 or (on_ties and gain == 0):
            row[at], row[at + 1], place[a], place[b] = b, a, at + 1, at


def positions(rows: Rows, above: Links, below: Links, widths: Sequence[float]) -> dict[int, float]:
    """Return centres that keep each row's order and widths, each near the mean of those that it is linked to."""
    x: dict[int, float] = {}
    for row in rows:
        x.update(zip(row, _spaced([0.0] * len(row), [widths[slot] for slot in row]), strict=True))
    for sweep in range(max(6, min(80, 100_000 // len(x)))):
        for row in rows[::-1] if sweep % 2 else rows:
            near = [[*above[slot], *below[slot]] or [slot] for slot in row]
            wanted = [sum(x[other] for other in others) / len(others) for others in near]
            x.update(zip(row, _spaced(wanted, [widths[slot] for slot in row]), strict=True))
    left = min(x[slot] - widths[slot] / 2 for slot in x)
    return {slot: centre - left for slot, centre in x.items()}


def _spaced(wanted: Sequence[float], widths: Sequence[float]) -> list[float]:
    """Return the nearest centres, in least squares, that do not overlap (pool adjacent violators).

    >>> _spaced([0, 0, 50], [10, 10, 10])
    [-5.0, 5.0, 50.0]
    """
    offsets: list[float] = []
    pools: list[tuple[float, int]] = []
    used = 0.0
    for centre, width in zip(wanted, widths, strict=True):
        offsets.append(used + width / 2)
        used += width
        total, size = centre - offsets[-1], 1
        while pools and pools[-1][0] / pools[-1][1] > total / size:
            last = pools.pop()
            total, size = total + last[0], size + last[1]
        pools.append((total, size))
    shifts = [total / size for total, size in pools for _ in range(size)]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
