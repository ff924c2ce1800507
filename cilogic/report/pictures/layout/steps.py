"""A series: a band for each step in time, from the earliest down, and a column for each variable."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from cilogic.core.names import split_lag
from cilogic.graphs.layering import Pair, ranks
from cilogic.report.pictures.layout.geometry import APART, SPREADS, Box, Layout, Size
from cilogic.report.pictures.layout.layers import BAND_MARGIN, BETWEEN_ROWS

BETWEEN_STEPS = 2 * BETWEEN_ROWS
"""Arrows from the past cross several columns, and need room to slope."""
SWEEPS = 8
"""The order of the columns hardly changes after so many."""


def iter_steps(sizes: Mapping[str, Size], arrows: Sequence[Pair], lines: Sequence[Pair]) -> Iterator[Layout]:
    """Yield one drawing at each spread. Within a step, an arrow points down."""
    steps: dict[int, list[str]] = {}
    widths: dict[str, float] = {}
    for name, (width, _) in sizes.items():
        variable, lag = split_lag(name)
        steps.setdefault(lag, []).append(name)
        widths[variable] = max(widths.get(variable, 0.0), width + APART)
    order = _columns(list(widths), [(split_lag(a)[0], split_lag(b)[0]) for a, b in [*arrows, *lines]])
    ends = accumulate(widths[variable] for variable in order)
    x = {variable: end - widths[variable] / 2 for variable, end in zip(order, ends, strict=True)}
    height = max(height for _, height in sizes.values())

    for spread in SPREADS:
        layout, top, pitch = Layout(), 0.0, height + spread**0.5 * BETWEEN_ROWS
        for lag, names in sorted(steps.items(), reverse=True):
            down, level = ([pair for pair in pairs if set(pair) <= set(names)] for pairs in (arrows, lines))
            row = ranks(names, down, level)
            for name in names:
                layout.nodes[name] = Box(spread * x[split_lag(name)[0]], top + pitch * row[name], *sizes[name])
            bottom, margin = top + pitch * max(row.values()), height / 2 + BAND_MARGIN
            layout.bands[f"t − {lag}" if lag else "t"] = top - margin, bottom + margin
            top = bottom + height + spread * BETWEEN_STEPS
        yield layout


def _columns(variables: list[str], pairs: Sequence[Pair]) -> list[str]:
    """Shorten the edges, by moving each variable to the mean place of itself and its neighbours."""
    near = {v: sorted({v, *(end for pair in pairs if v in pair for end in pair)}) for v in variables}
    for _ in range(SWEEPS):
        place = {v: at for at, v in enumerate(variables)}
        mean = {v: sum(place[u] for u in near[v]) / len(near[v]) for v in variables}
        variables = sorted(variables, key=mean.__getitem__)
    return variables
