"""Variables in rows, with arrows pointing down and each tier in a band.

Each variable and each passing edge has a slot of its own in a row. The routes here are vertical within a row and bend
only between rows, so they meet no box but their own. Most then give way to a straighter one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from cilogic.graphs.layering import Pair, Rows, positions, ranks, untangled
from cilogic.report.pictures.layout.geometry import APART, HEAD, SPREADS, Box, Layout, Route, Size

PORT = 10.0
"""The least distance between two edges' ends on one box, which keeps their heads apart."""
LANE = 14.0
"""The width of a passing edge's slot, which is wider than its highlight."""
BETWEEN_ROWS = 34.0
"""The least gap between rows: an arrowhead, and a line of type beside the shaft."""
BAND_MARGIN = 9.0
"""How far a band reaches past its boxes. Twice this leaves a clear strip between two bands."""


def iter_layered(
    sizes: Mapping[str, Size], arrows: Sequence[Pair], lines: Sequence[Pair], bands: Mapping[str, Sequence[str]]
) -> Iterator[Layout]:
    """Yield one drawing at each spread."""
    pairs, rank = [*arrows, *lines], ranks(list(sizes), arrows, lines, list(bands.values()))
    ends = Counter((a, rank[a] < rank[b]) for pair in pairs for a, b in (pair, pair[::-1]))
    rows: Rows = [[] for _ in range(max(rank.values()) + 1)]
    slots: list[Size] = []

    def new_slot(row: int, width: float = 0.0, height: float = 0.0) -> int:
        rows[row].append(len(slots))
        slots.append((width, height))
        return len(slots) - 1

    nodes = {
        name: new_slot(rank[name], max(width, PORT * (1 + max(ends[name, True], ends[name, False]))), height)
        for name, (width, height) in sizes.items()
    }
    chains: dict[Pair, list[int]] = {}
    for pair in pairs:
        upper, lower = sorted(pair, key=rank.__getitem__)
        chains[pair] = [nodes[upper], *map(new_slot, range(rank[upper] + 1, rank[lower])), nodes[lower]]

    above: dict[int, list[int]] = defaultdict(list)
    below: dict[int, list[int]] = defaultdict(list)
    for a, b in (link for chain in chains.values() for link in pairwise(chain)):
        below[a].append(b)
        above[b].append(a)
    rows = untangled(rows, above, below)
    x = positions(rows, above, below, [width + APART if width else LANE for width, _ in slots])

    for spread in SPREADS:
        boxes: dict[int, Box] = {}
        spans: dict[int, tuple[float, float]] = {}
        top = 0.0
        for members in rows:
            height = max(slots[slot][1] for slot in members)
            for slot in members:
                boxes[slot], spans[slot] = Box(spread * x[slot], top + height / 2, *slots[slot]), (top, top + height)
            reach = max((abs(x[slot] - x[other]) for slot in members for other in below[slot]), default=0.0)
            # Edges that go far need room to slope. Labels need more room across than down.
            top += height + spread**0.5 * (BETWEEN_ROWS + min(0.12 * reach, 110))
        routes = _routes(chains, boxes, spans)
        heights = {title: [y for name in band for y in spans[nodes[name]]] for title, band in bands.items()}
        yield Layout(
            {name: boxes[slot] for name, slot in nodes.items()},
            {(a, b): route if rank[a] < rank[b] else route[::-1] for (a, b), route in routes.items()},
            bands={title: (min(ys) - BAND_MARGIN, max(ys) + BAND_MARGIN) for title, ys in heights.items()},
        )


def _ports(chains: Mapping[Pair, list[int]], boxes: Mapping[int, Box], end: int, next_to: int) -> dict[Pair, float]:
    """Spread the edges' ends along one side of each box, in the order of where they head."""
    meeting: dict[int, list[Pair]] = defaultdict(list)
    for pair in sorted(chains, key=lambda pair: boxes[chains[pair][next_to]].x):
        meeting[chains[pair][end]].append(pair)
    return {
        pair: boxes[slot].x + (at - (len(pairs) - 1) / 2) * min(2 * PORT, boxes[slot].width / (len(pairs) + 1))
        for slot, pairs in meeting.items()
        for at, pair in enumerate(pairs)
    }


def _routes(
    chains: Mapping[Pair, list[int]], boxes: Mapping[int, Box], spans: Mapping[int, tuple[float, float]]
) -> dict[Pair, Route]:
    starts, stops = _ports(chains, boxes, 0, 1), _ports(chains, boxes, -1, -2)
    routes = {}
    for pair, (first, *between, last) in chains.items():
        points = [
            (starts[pair], boxes[first].y + boxes[first].height / 2),
            (starts[pair], spans[first][1] + HEAD),
            *((boxes[slot].x, y) for slot in between for y in spans[slot]),
            (stops[pair], spans[last][0] - HEAD),
            (stops[pair], boxes[last].y - boxes[last].height / 2),
        ]
        routes[pair] = points[:1]
        for (x0, y0), (x1, y1) in pairwise(points):
            bend = 0.4 * (y1 - y0)
            routes[pair] += [(x0, y0 + bend), (x1, y1 - bend), (x1, y1)]
    return routes
