"""Boxes, routes, and a layout of them."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.graphs.graph import Point
from cilogic.graphs.layering import Pair

Size = tuple[float, float]
Route = list[Point]
"""A point, then three for each cubic Bézier curve."""

HEAD = 8.0
"""An arrowhead's length."""
APART = 18.0
"""The gap between boxes in a row, through which an edge can pass."""
SPREADS = (1.0, 1.2, 1.5, 1.9, 2.4)
"""The factors by which a crowded drawing is opened up, in turn. Past the last its type would be too small on a page."""


@dataclass(frozen=True)
class Box:
    """A rectangle, by its centre and size."""

    x: float
    y: float
    width: float
    height: float

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def corners(self, margin: float = 0.0) -> NDArray[np.float64]:
        """Return the top left and the bottom right."""
        across, down = self.width / 2 + margin, self.height / 2 + margin
        return np.array([(self.x - across, self.y - down), (self.x + across, self.y + down)])


class Label(NamedTuple):
    box: Box
    heading: Point
    """Which way its edge runs there, from the pair's first variable."""


@dataclass
class Layout:
    """Boxes, and routes that run from their pair's first variable."""

    nodes: dict[str, Box] = field(default_factory=dict)
    routes: dict[Pair, Route] = field(default_factory=dict)
    labels: dict[Pair, Label] = field(default_factory=dict)
    bands: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The top and bottom of each band, under its title."""

    def add(self, part: "Layout", left: float, top: float) -> "Layout":
        """Take in a part, with its top left corner there."""
        dx, dy = map(float, (left, top) - part.corners()[0])
        self.nodes |= {name: box.moved(dx, dy) for name, box in part.nodes.items()}
        self.routes |= {pair: [(x + dx, y + dy) for x, y in route] for pair, route in part.routes.items()}
        self.labels |= {pair: Label(box.moved(dx, dy), heading) for pair, (box, heading) in part.labels.items()}
        self.bands |= {title: (upper + dy, lower + dy) for title, (upper, lower) in part.bands.items()}
        return self

    def route(self, pair: Pair) -> Route:
        """Return the route from the pair's first variable, whichever way round it was laid out."""
        return self.routes[pair] if pair in self.routes else self.routes[pair[1], pair[0]][::-1]

    def corners(self) -> NDArray[np.float64]:
        """Return the top left and the bottom right of all that it holds."""
        boxes = [*self.nodes.values(), *(label.box for label in self.labels.values())] or [Box(0, 0, 0, 0)]
        bands = [[(boxes[0].x, y) for y in band] for band in self.bands.values()]
        points = np.vstack([*(box.corners() for box in boxes), *map(along, self.routes.values()), *bands])
        return np.array([points.min(axis=0), points.max(axis=0)])

    @property
    def size(self) -> Size:
        width, height = np.ptp(self.corners(), axis=0)
        return float(width), float(height)


def along(route: Route, step: float = 2.0) -> NDArray[np.float64]:
    """Return points on a route, from end to end, about `step` apart."""
    pieces = []
    for at in range(0, len(route) - 1, 3):
        curve = route[at : at + 4]
        length = sum(abs(complex(x1 - x0, y1 - y0)) for (x0, y0), (x1, y1) in pairwise(curve))
        weights = _bernstein(2 + int(length / step))
        pieces.append((weights[1:] if at else weights) @ curve)
    return np.vstack(pieces)


@lru_cache(maxsize=1024)
def _bernstein(steps: int) -> NDArray[np.float64]:
    t = np.linspace(0, 1, steps)[:, None]
    return np.asarray(t ** (0, 1, 2, 3) * (1 - t) ** (3, 2, 1, 0) * (1, 3, 3, 1))
