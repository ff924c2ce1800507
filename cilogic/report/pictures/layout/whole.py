"""The layout of a whole graph: its parts, each opened up until its edges and labels are clear."""

from collections.abc import Iterable, Mapping, Sequence

from cilogic.core.names import split_lag
from cilogic.graphs.layering import Pair, iter_components
from cilogic.report.pictures.arrangement import Arrangement
from cilogic.report.pictures.layout.geometry import APART, Layout, Size
from cilogic.report.pictures.layout.layers import iter_layered
from cilogic.report.pictures.layout.pinned import iter_pinned
from cilogic.report.pictures.layout.routing import SECOND_LOOK, routed
from cilogic.report.pictures.layout.steps import iter_steps

TIDY = 20.0
"""With no more clutter than this, about one bend for each edge, a drawing gains little from more room."""


def laid_out(
    sizes: Mapping[str, Size],
    arrows: Sequence[Pair],
    lines: Sequence[Pair],
    labels: Mapping[Pair, Size],
    arrangement: Arrangement,
) -> Layout:
    """Place boxes of at least these sizes, with the top left corner at 0. A label that finds no room is left out."""
    pairs = [*arrows, *lines]
    if len(sizes.keys() & arrangement.positions.keys()) > 1:
        return Layout().add(_clearest(iter_pinned(sizes, pairs, arrangement.positions), pairs, labels), 0, 0)
    if any(split_lag(name)[1] for name in sizes):
        return Layout().add(_clearest(iter_steps(sizes, arrows, lines), pairs, labels), 0, 0)

    shown = {title: [name for name in band if name in sizes] for title, band in arrangement.bands.items()}
    bands = {title: band for title, band in shown.items() if band}
    banded = [name for band in bands.values() for name in band]
    parts = []
    # The bands run across the page, so whatever is in them is one part.
    for names in iter_components(list(sizes), pairs, together=banded):
        own = {name: sizes[name] for name in names}
        down, level = ([pair for pair in edges if pair[0] in own] for edges in (arrows, lines))
        drawings = iter_layered(own, down, level, bands if own.keys() & banded else {})
        parts.append(_clearest(drawings, [*down, *level], labels))

    area = sum((part.size[0] + APART) * (part.size[1] + APART) for part in parts)
    width = max([320.0, 1.3 * area**0.5, *(part.size[0] for part in parts)])
    whole, rest = Layout(), sorted((part for part in parts if not part.bands), key=lambda part: -part.size[1])
    _shelve(whole, [part for part in parts if part.bands], width)
    _shelve(whole, [part for part in rest if part.routes], width)
    _shelve(whole, [part for part in rest if not part.routes], width)
    return whole


def _clearest(drawings: Iterable[Layout], pairs: Sequence[Pair], labels: Mapping[Pair, Size]) -> Layout:
    """Return the first drawing that is tidy and has no fault, or else the best for its width."""
    tight, looser, *loosest = drawings
    tried = []
    # A little more room is better than a bend, and a bend is better than much more room.
    for placed, making_way in [(tight, False), (looser, False), *((placed, True) for placed in (looser, *loosest))]:
        found = routed(placed, pairs, labels, making_way=making_way)
        if not found.faults and (found.clutter <= TIDY or len(pairs) > SECOND_LOOK):
            return found.layout
        tried.append(found)
    return min(tried, key=lambda found: (found.faults, found.clutter * found.layout.size[0])).layout


def _shelve(whole: Layout, parts: Sequence[Layout], width: float) -> None:
    """Put parts side by side, in rows below what is there."""
    x, y = 0.0, whole.size[1] + APART if whole.nodes else 0.0
    for part in parts:
        if x and x + part.size[0] > width:
            x, y = 0.0, whole.size[1] + APART / 2
        whole.add(part, x, y)
        x += part.size[0] + APART
