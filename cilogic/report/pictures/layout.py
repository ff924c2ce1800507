"""The geometry of a layered drawing, in points, with y growing downwards.

Each variable, each edge's label and each passing edge has a slot of its own in a row. An edge is vertical within a row
and bends only between rows, so it meets no box but its own.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from cilogic.graphs.layering import Pair, Rows, iter_components, positions, ranks, untangled

Point = tuple[float, float]
Size = tuple[float, float]

HEAD = 8.0
"""An arrowhead's length. An edge is straight for that far at each end."""
PORT = 10.0
"""The least distance between two edges' ends on one box, which keeps their heads apart."""
LANE = 12.0
"""The width of a passing edge's slot, which is wider than its highlight."""
APART = 18.0
"""The gap between boxes. It is wider than a lane, so that boxes stand out from edges."""


@dataclass(frozen=True)
class Box:
    """A rectangle, by its centre and size."""

    x: float
    y: float
    width: float
    height: float

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)


@dataclass
class Layout:
    """Boxes and routes. A route runs from its pair's first variable: a point, then three for each cubic Bézier curve."""

    width: float = 0.0
    height: float = 0.0
    nodes: dict[str, Box] = field(default_factory=dict)
    labels: dict[Pair, Box] = field(default_factory=dict)
    routes: dict[Pair, list[Point]] = field(default_factory=dict)

    def add(self, part: "Layout", dx: float, dy: float) -> None:
        self.nodes |= {name: box.moved(dx, dy) for name, box in part.nodes.items()}
        self.labels |= {pair: box.moved(dx, dy) for pair, box in part.labels.items()}
        self.routes |= {pair: [(x + dx, y + dy) for x, y in route] for pair, route in part.routes.items()}
        self.width, self.height = max(self.width, dx + part.width), max(self.height, dy + part.height)


def laid_out(
    sizes: Mapping[str, Size], arrows: Sequence[Pair], lines: Sequence[Pair], labels: Mapping[Pair, Size]
) -> Layout:
    """Place boxes of at least these sizes: the components on shelves, tallest first, then the isolated variables."""
    parts = []
    for names in iter_components(list(sizes), [*arrows, *lines]):
        own = {name: sizes[name] for name in names}
        parts.append(_component(own, [e for e in arrows if e[0] in own], [e for e in lines if e[0] in own], labels))
    area = sum((part.width + APART) * (part.height + APART) for part in parts)
    width = max(320.0, 1.3 * area**0.5, *(part.width for part in parts))
    whole = Layout()
    _shelve(whole, sorted((part for part in parts if part.routes), key=lambda part: -part.height), width)
    _shelve(whole, [part for part in parts if not part.routes], width)
    return whole


def _shelve(whole: Layout, parts: Sequence[Layout], width: float) -> None:
    x, y = 0.0, whole.height + APART if whole.nodes else 0.0
    for part in parts:
        if x and x + part.width > width:
            x, y = 0.0, whole.height + APART / 2
        whole.add(part, x, y)
        x += part.width


def _component(
    sizes: Mapping[str, Size], arrows: Sequence[Pair], lines: Sequence[Pair], labels: Mapping[Pair, Size]
) -> Layout:
    pairs = [*arrows, *lines]
    step = 2 if any(pair in labels for pair in pairs) else 1  # Labels take the odd rows.
    rank = {name: step * row for name, row in ranks(list(sizes), arrows, lines).items()}
    ends = Counter((a, rank[a] < rank[b]) for pair in pairs for a, b in (pair, pair[::-1]))
    rows: Rows = [[] for _ in range(max(rank.values()) + 1)]
    slots: list[Size] = []
    widths: list[float] = []

    def new_slot(row: int, size: Size, margin: float) -> int:
        rows[row].append(len(slots))
        slots.append(size)
        widths.append(size[0] + margin)
        return len(slots) - 1

    nodes = {
        name: new_slot(rank[name], (max(width, PORT * (1 + max(ends[name, True], ends[name, False]))), height), APART)
        for name, (width, height) in sizes.items()
    }
    chains: dict[Pair, list[int]] = {}
    labelled: dict[Pair, int] = {}
    for pair in pairs:
        upper, lower = sorted(pair, key=rank.__getitem__)
        chain = [nodes[upper]]
        for row in range(rank[upper] + 1, rank[lower]):
            if pair in labels and row == (rank[upper] + rank[lower] - 1) // 2 | 1:
                labelled[pair] = new_slot(row, labels[pair], LANE)
            else:
                new_slot(row, (0.0, 0.0), LANE)
            chain.append(len(slots) - 1)
        chains[pair] = [*chain, nodes[lower]]

    above: dict[int, list[int]] = defaultdict(list)
    below: dict[int, list[int]] = defaultdict(list)
    for a, b in (link for chain in chains.values() for link in pairwise(chain)):
        below[a].append(b)
        above[b].append(a)
    rows = untangled(rows, above, below)
    x = positions(rows, above, below, widths)

    boxes: dict[int, Box] = {}
    bands: dict[int, tuple[float, float]] = {}
    top = 0.0
    for members in rows:
        height = max(slots[slot][1] for slot in members)
        for slot in members:
            boxes[slot], bands[slot] = Box(x[slot], top + height / 2, *slots[slot]), (top, top + height)
        reach = max((abs(x[slot] - x[other]) for slot in members for other in below[slot]), default=0.0)
        top += height + 32 / step + HEAD * (step - 1) + min(0.2 * reach, 110)

    routes = _routes(chains, boxes, bands)
    return Layout(
        max(x[slot] + widths[slot] / 2 for slot in x),
        bands[rows[-1][0]][1],
        {name: boxes[slot] for name, slot in nodes.items()},
        {pair: boxes[slot] for pair, slot in labelled.items()},
        {(a, b): route if rank[a] < rank[b] else route[::-1] for (a, b), route in routes.items()},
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
    chains: Mapping[Pair, list[int]], boxes: Mapping[int, Box], bands: Mapping[int, tuple[float, float]]
) -> dict[Pair, list[Point]]:
    starts, stops = _ports(chains, boxes, 0, 1), _ports(chains, boxes, -1, -2)
    routes = {}
    for pair, (first, *between, last) in chains.items():
        points = [
            (starts[pair], boxes[first].y + boxes[first].height / 2),
            (starts[pair], bands[first][1] + HEAD),
            *((boxes[slot].x, y) for slot in between for y in bands[slot]),
            (stops[pair], bands[last][0] - HEAD),
            (stops[pair], boxes[last].y - boxes[last].height / 2),
        ]
        routes[pair] = points[:1]
        for (x0, y0), (x1, y1) in pairwise(points):
            bend = 0.4 * (y1 - y0)
            routes[pair] += [(x0, y0 + bend), (x1, y1 - bend), (x1, y1)]
    return routes
