"""Edges between placed boxes, as straight as they can be, and each label beside its edge.

A coarse raster of the page says what is where, so trying a route or a label costs only its own size.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.graphs.layering import Pair
from cilogic.report.pictures.layout.geometry import HEAD, Box, Label, Layout, Route, Size, along

CELL = 2.0
"""The raster's grain, which is small beside every clearance."""
CLEARANCE = 6.0
"""How far a line keeps from a box or another line. Nearer, it would seem to end there, or to merge."""
BESIDE = 3.5
"""From a label to its own line: past the highlight, and nearer than any other line may come."""
BOWS = (0.0, 10.0, -10.0, 22.0, -22.0, 38.0, -38.0, 60.0, -60.0, 90.0, -90.0, 130.0, -130.0)
"""How far an edge may bow to one side. The steps grow, since a wide detour needs no fine aim."""
AIMS = ((0.0, 0.12, 0.0), (1.0, 0.0, 0.0), (1.0, 0.45, 0.0), (2.0, 0.0, 6.0), (2.0, 0.0, -6.0))
"""Where in its boxes an edge aims: a price, a share of the way across, and for a straight edge a shift to one side."""
BENT, BOWING, SMOOTHED, WINDING, BLOCKED = 16.0, 0.4, 45.0, 150.0, 1e6
"""The cost of any bend, of a point of bow, of the lanes smoothed and as they are, and of meeting a box.

A square crossing costs about 7, so a straight edge would rather cross two others than bend.
"""
SHARED = 30
"""The cost of ending where another edge ends, so that their marks overlap. It is worth a slight bend."""
SECOND_LOOK = 80
"""Up to so many edges, each is routed again once it can see all the others. More would take seconds."""


class _Trace(NamedTuple):
    pair: Pair
    route: Route
    cells: NDArray[np.intp]
    """The cells on it or near it."""
    cost: float
    label: Label | None = None
    """Where its label would go, which the edges that are routed later try to keep clear of."""


class Routed(NamedTuple):
    layout: Layout
    faults: int
    """How many edges meet a box, or lack their label."""
    clutter: float
    """The mean cost of an edge, from its bends and crossings."""


def routed(placed: Layout, pairs: Sequence[Pair], labels: Mapping[Pair, Size], *, making_way: bool) -> Routed:
    """Route the edges and place their labels. The routes in `placed` are a last resort.

    Edges that are `making_way` will bend to leave room for another's label.
    """
    page, nodes, is_small = _Page(placed), placed.nodes, len(pairs) <= SECOND_LOOK
    order = sorted(dict.fromkeys(pairs), key=lambda pair: abs(_centre(nodes[pair[0]]) - _centre(nodes[pair[1]])))
    traces: dict[Pair, _Trace] = {}
    for pair in [*order, *order[::-1]] if is_small else order:
        if pair in traces:
            page.mark(traces[pair], -1)
        best, least = [], np.inf
        for price, route in _iter_routes(nodes[pair[0]], nodes[pair[1]], placed.routes.get(pair)):
            if price < least and (cost := price + page.cost(route, pair)) < least:
                best, least = route, cost
        label = page.place_for(pair, best, labels[pair]) if making_way and is_small and pair in labels else None
        traces[pair] = _Trace(pair, best, page.cells_near(best), least, label)
        page.mark(traces[pair], 1)

    written = {pair: label for pair in order if pair in labels and (label := page.write(traces[pair], labels[pair]))}
    faults = sum(trace.cost >= BLOCKED or (pair in labels and pair not in written) for pair, trace in traces.items())
    layout = replace(placed, routes={pair: trace.route for pair, trace in traces.items()}, labels=written)
    return Routed(layout, faults, sum(trace.cost for trace in traces.values()) / max(1, len(traces)))


def _centre(box: Box) -> complex:
    return complex(box.x, box.y)


def _iter_routes(first: Box, second: Box, winding: Route | None) -> Iterator[tuple[float, Route]]:
    """Yield routes with their prices: arcs between the boxes, aimed at their middles or at their near ends."""
    across, way = second.x - first.x, _centre(second) - _centre(first)
    for bow in BOWS:
        for price, share, shift in AIMS[: 3 if bow else None]:
            beside = 1j * shift * way / abs(way)
            start, stop = _aim(first, share * across) + beside, _aim(second, -share * across) + beside
            quarter = (stop - start) / 4
            if abs(bow) <= 1.6 * abs(quarter):
                aside = 1j * bow * quarter / abs(quarter)
                start, stop = _exit(first, start, aside + quarter), _exit(second, stop, aside - quarter)
                points = (start, (3 * start + stop) / 4 + aside, (start + 3 * stop) / 4 + aside, stop)
                yield price + (BENT + BOWING * abs(bow) if bow else 0), [(point.real, point.imag) for point in points]
    if winding:
        # The ends, and the middle of each row that it passes.
        joints = np.array(winding[::3])
        lanes = np.vstack([joints[0], (joints[2:-2:2] + joints[3:-2:2]) / 2, joints[-1]])
        yield 3.0, [(x, y) for x, y in np.linspace(joints[0], joints[-1], 4).tolist()]
        if len(lanes) > 2:
            yield SMOOTHED, _spline(lanes, through=False)
            yield SMOOTHED + 10, _spline(lanes, through=True)
            yield SMOOTHED + 30, _spline(np.delete(joints, [1, -2], axis=0), through=False)
        yield WINDING, winding


def _spline(points: NDArray[np.float64], *, through: bool) -> Route:
    """Return the cubic B-spline that the points steer, or the natural spline through them."""
    inner, averaging = np.arange(1, len(points) - 1), np.eye(len(points))
    averaging[inner, inner - 1], averaging[inner, inner], averaging[inner, inner + 1] = 1 / 6, 4 / 6, 1 / 6
    steering = np.linalg.solve(averaging, points) if through else points
    joints = averaging @ steering
    curves = np.stack([(2 * steering[:-1] + steering[1:]) / 3, (steering[:-1] + 2 * steering[1:]) / 3, joints[1:]], 1)
    return [(x, y) for x, y in [joints[0].tolist(), *curves.reshape(-1, 2).tolist()]]


def _aim(box: Box, shift: float) -> complex:
    most = max(0.0, box.width / 2 - HEAD)
    return _centre(box) + min(most, max(-most, shift))


def _exit(box: Box, inside: complex, heading: complex) -> complex:
    """Return where a ray leaves the box."""
    across = box.width / 2 - (inside.real - box.x) * (1 if heading.real > 0 else -1)
    down = box.height / 2 - (inside.imag - box.y) * (1 if heading.imag > 0 else -1)
    return inside + heading / max(abs(heading.real) / across, abs(heading.imag) / down)


class _Page:
    """For each cell, the box that is on it or near it, and how many lines, ends of lines and hoped-for labels are."""

    def __init__(self, placed: Layout) -> None:
        margin = max(BOWS) + 60  # Room for the widest bow, and a label beside it.
        self.origin = (placed.corners()[0] - margin).tolist()
        self.shape = tuple(int((side + 2 * margin) / CELL) for side in placed.size)
        self.numbers = {name: at for at, name in enumerate(placed.nodes, 1)}
        self.boxes, self.taken = np.zeros(self.shape, np.int16), np.zeros(self.shape, np.bool_)
        self.lines = np.zeros(self.boxes.size, np.int16)
        self.ends, self.wanted = np.zeros(self.shape, np.int16), np.zeros(self.shape, np.int16)
        for name, box in placed.nodes.items():
            self.boxes[self._window(box, CLEARANCE)] = self.numbers[name]
            self.taken[self._window(box, CELL)] = True
        reach = range(-int(CLEARANCE / CELL), int(CLEARANCE / CELL) + 1)
        self.disc = [x * self.shape[1] + y for x in reach for y in reach if abs(complex(x, y)) <= CLEARANCE / CELL]

    def _window(self, box: Box, margin: float = 0.0) -> tuple[slice, slice]:
        x, y = (box.x - self.origin[0]) / CELL, (box.y - self.origin[1]) / CELL
        across, down = (box.width / 2 + margin) / CELL, (box.height / 2 + margin) / CELL
        return slice(int(x - across), int(x + across) + 1), slice(int(y - down), int(y + down) + 1)

    def _cells(self, route: Route) -> NDArray[np.intp]:
        x, y = ((along(route, CELL) - self.origin) / CELL).astype(np.intp).T
        return np.asarray(x * self.shape[1] + y)

    def cells_near(self, route: Route) -> NDArray[np.intp]:
        return np.unique(self._cells(route)[:, None] + self.disc)

    def mark(self, trace: _Trace, times: int) -> None:
        self.lines[trace.cells] += times
        for x, y in (trace.route[0], trace.route[-1]):
            self.ends[self._window(Box(x, y, 0, 0), CLEARANCE)] += times
        if trace.label:
            self.wanted[self._window(trace.label.box, CLEARANCE + CELL)] += times

    def cost(self, route: Route, pair: Pair) -> float:
        """Count the steps that are near another line. Those near the head count more, and so does a shared end."""
        cells, ends = self._cells(route), int(HEAD / CELL) + 1
        boxes, lines = self.boxes.ravel()[cells], self.lines[cells]
        own = (boxes == self.numbers[pair[0]]) | (boxes == self.numbers[pair[1]])
        grazing = max(0, int(own.sum()) - 4 * CLEARANCE / CELL)
        crowding = lines.sum() + 3 * lines[-ends:].sum() + SHARED * self.ends.ravel()[cells[[0, -1]]].sum()
        in_the_way = 2 * self.wanted.ravel()[cells].sum()
        return float(BLOCKED * np.count_nonzero(boxes[~own]) + 3 * grazing + crowding + in_the_way)

    def place_for(self, pair: Pair, route: Route, size: Size) -> Label | None:
        """Return the place beside a route that is nearest to its middle: well clear of the lines, or just clear."""
        points = along(route, 2 * CELL)
        places = ((label, margin) for margin in (CLEARANCE, 0.0) for label in _iter_labels(points, size))
        return next((label for label, margin in places if self._is_free(label.box, pair, points, margin)), None)

    def write(self, trace: _Trace, size: Size) -> Label | None:
        """Give an edge's label its place for good, if there is one."""
        self.mark(trace, -1)
        label = self.place_for(trace.pair, trace.route, size)
        self.mark(trace, 1)
        if label:
            self.taken[self._window(label.box, CELL)] = True
        return label

    def _is_free(self, box: Box, pair: Pair, own: NDArray[np.float64], margin: float) -> bool:
        """Whether a label there touches nothing, and its middle is nearer to its own line than to any other."""
        others = self.lines.reshape(self.shape)
        if self.taken[self._window(box)].any() or others[self._window(box, margin)].any():
            return False
        # Close to a third variable, it would seem to speak of that.
        if set(self.boxes[self._window(box, margin)].ravel().tolist()) - {0, *map(self.numbers.get, pair)}:
            return False
        nearest = float(np.hypot(*(own - (box.x, box.y)).T).min())
        if others[self._window(Box(box.x, box.y, 0, 0), max(0, nearest + CELL - CLEARANCE))].any():
            return False
        low, high = box.corners(BESIDE / 2)
        return not ((low < own) & (own < high)).all(axis=1).any()


def _iter_labels(points: NDArray[np.float64], size: Size) -> Iterator[Label]:
    """Yield places on each side of a line, from its middle outwards, and not beside the marks at its ends."""
    ends = int(HEAD / CELL / 2) + 1
    for at in sorted(range(ends, len(points) - ends), key=lambda at: abs(2 * at + 1 - len(points))):
        step = points[at + 1] - points[at - 1]
        dx, dy = map(float, step / np.hypot(*step))
        away = BESIDE + (abs(dy) * size[0] + abs(dx) * size[1]) / 2
        for side in (away, -away):
            yield Label(Box(float(points[at, 0]) + side * dy, float(points[at, 1]) - side * dx, *size), (dx, dy))
