"""Variables where the user put them, on the least scale that keeps their boxes apart."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from cilogic.graphs.graph import Point
from cilogic.graphs.layering import Pair
from cilogic.report.pictures.layout.geometry import SPREADS, Box, Layout, Size

GAP = 28.0
"""The least gap between two boxes: room for an arrow with a shaft."""
STRETCHES = (1.0, 1.5, 2.0, 3.0)
"""dagitty fits each axis to its window, so only proportions along an axis count. Names are wide, so x may stretch."""
LEAST_ROOM, MOST_ROOM = 110.0, 170.0
"""Bounds on a drawing's side, over the root of its variables: room for edges, but no blowing up for two close points."""


def iter_pinned(sizes: Mapping[str, Size], pairs: Sequence[Pair], positions: Mapping[str, Point]) -> Iterator[Layout]:
    """Yield one drawing at each spread. A variable with no position, or none of its own, takes the nearest free place."""
    pinned = [name for name in sizes if name in positions]
    points = _scaled(np.array([positions[name] for name in pinned]), np.array([sizes[name] for name in pinned]))
    boxes: dict[str, Box] = {}
    for name, point in zip(pinned, points, strict=True):
        boxes[name] = _free_place(point, sizes[name], boxes)
    for name in (name for name in sizes if name not in positions):
        near = [boxes[other] for pair in pairs if name in pair for other in pair if other in boxes]
        wanted = np.mean([(box.x, box.y) for box in near], axis=0) if near else points.max(axis=0)
        boxes[name] = _free_place(wanted, sizes[name], boxes)
    for spread in SPREADS:
        yield Layout({name: Box(spread * box.x, spread * box.y, box.width, box.height) for name, box in boxes.items()})


def _scaled(points: NDArray[np.float64], sizes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Choose the stretch and scale that make the smallest drawing, on a page half as wide again as it is high."""
    points = (points - points.min(axis=0)) / (np.ptp(points, axis=0).max() or 1)
    needed = (sizes[:, None] + sizes) / 2 + GAP + 1
    drawings = []
    for stretch in STRETCHES:
        stretched = points * (stretch, 1)
        apart = (np.abs(stretched[:, None] - stretched) / needed).max(axis=2)
        drawings.append(stretched / apart[apart > 0].min(initial=1))
    best = min(drawings, key=lambda drawing: (drawing.max(axis=0) / (1.5, 1)).max())
    room = max(best.max(), 1.0) / len(points) ** 0.5
    return np.asarray(best * np.clip(room, LEAST_ROOM, MOST_ROOM) / room)


def _free_place(wanted: NDArray[np.float64], size: Size, boxes: Mapping[str, Box]) -> Box:
    """Walk outwards on a sunflower's spiral, which covers the plane evenly."""
    taken = np.array([(box.x, box.y, box.width, box.height) for box in boxes.values()]).reshape(-1, 4)
    needed = (taken[:, 2:] + size) / 2 + GAP
    spiral = (wanted + 10 * turn**0.5 * np.array([np.sin(2.4 * turn), np.cos(2.4 * turn)]) for turn in count())
    x, y = next(point for point in spiral if (np.abs(taken[:, :2] - point) >= needed).any(axis=1).all())
    return Box(float(x), float(y), *size)
